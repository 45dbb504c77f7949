/** The WebAssembly module, and the checks on what is handed to it. */

import instantiate, * as exported from "./bincurve.js";
import { BincurveError } from "./errors.js";

/** The content of `bincurve.wasm`, or where to get it. */
export type ModuleSource = BufferSource | WebAssembly.Module | URL | string | Response;

let loading: Promise<unknown> | undefined;
let ready = false;

/** Loads the module once. After a failure the next call tries again. */
export async function load(source: () => ModuleSource | Promise<ModuleSource>): Promise<void> {
  try {
    await (loading ??= instantiate({ module_or_path: source() }));
  } catch (error) {
    loading = undefined;
    throw error;
  }
  ready = true;
}

/** @internal The module's exports. */
export function native(): typeof exported {
  if (!ready) throw new BincurveError("not-initialised", "await init() before any other call");
  return exported;
}

/** More than any key file, bundle or CRL may have. The module gets such a file in one piece. */
const MAX_FILE = 512 << 20;

export function isBytes(value: unknown): value is Uint8Array {
  // Unlike `instanceof`, this holds for arrays from another frame too.
  return Object.prototype.toString.call(value) === "[object Uint8Array]";
}

/** Refuses all but bytes, since the module would read a string or an ArrayBuffer as zeros. */
export function bytes(value: unknown, what: string): Uint8Array {
  if (isBytes(value)) return value;
  throw new TypeError(`${what} must be a Uint8Array`);
}

/** Bytes that are copied into the module, which would trap if it had no room for them. */
export function small(value: unknown, what: string): Uint8Array {
  const data = bytes(value, what);
  if (data.length <= MAX_FILE) return data;
  throw new BincurveError("limit-exceeded", `${what} is over the limit of 512 MiB`);
}

/** Text stands for its UTF-8. */
export function utf8<T>(value: T | string): T | Uint8Array {
  return typeof value === "string" ? new TextEncoder().encode(value) : value;
}

/** The content of a small file, or a password. */
export function textOrBytes(value: unknown, what: string): Uint8Array {
  return small(bytes(utf8(value), `${what}, unless it is a string,`), what);
}

export function text(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${what} must be a string`);
}

/** The type of each option, where `any` leaves the check to whoever uses the value. */
type Kinds<T> = Record<keyof T, "string" | "boolean" | "function" | "any">;

/**
 * Refuses an unknown option or a wrong type: a misspelt `revocation` must not pass in silence. So
 * too null, which is what a cancelled prompt gives for a password.
 */
export function check<T extends object>(options: T, kinds: Kinds<T>): T {
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw new TypeError("the options must be an object");
  }
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(kinds, name)) {
      throw new TypeError(
        `unknown option ${name}; the options are ${Object.keys(kinds).join(", ")}`,
      );
    }
    const kind = kinds[name as keyof T];
    if (value === null) throw new TypeError(`the option ${name} is null; leave it out for none`);
    if (value !== undefined && kind !== "any" && typeof value !== kind) {
      throw new TypeError(`the option ${name} must be a ${kind}`);
    }
  }
  return options;
}

/** Gives objects of the module to `work`, and frees them after it. */
export function using<T>(work: (own: Own) => T): T {
  const owned: Freed[] = [];
  const free = (): void => {
    for (const object of owned) object.free();
  };
  let result: T | undefined;
  try {
    result = work((object) => (owned.push(object), object));
    return result instanceof Promise ? (result.finally(free) as T) : result;
  } finally {
    if (!(result instanceof Promise)) free();
  }
}

interface Freed {
  free(): void;
}

export type Own = <T extends Freed>(object: T) => T;

/** Seconds since 1970. */
export function seconds(at: unknown = new Date()): number {
  if (at instanceof Date && !Number.isNaN(at.getTime())) return Math.floor(at.getTime() / 1000);
  throw new TypeError("the option at must be a valid Date");
}
