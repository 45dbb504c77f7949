/** What a caller says about a key file. */

import type { Opening } from "./bincurve.js";
import { check, native, text, textOrBytes } from "./module.js";

/** The content of a file. A string stands for its UTF-8, which suits PEM. */
export type Contents = Uint8Array | string;

export type Password = Uint8Array | string;

export interface LoadOptions {
  /** The curve of a raw key. A file on another curve is refused. */
  curve?: string;
  /** Accepts explicit parameters that match no named curve, if they pass validation. */
  allowCustomCurve?: boolean;
  /** The key's password, where it differs from the store's. */
  keyPassword?: Password | null;
  /** Opens only the key of a store with this number, name or identifier. */
  entry?: number | string;
}

/** @internal */
export function passwordBytes(password: Password | null | undefined): Uint8Array | undefined {
  return password === undefined || password === null
    ? undefined
    : textOrBytes(password, "a password");
}

/** @internal The call that takes the result frees it. */
export function opening(password: Password | null | undefined, options: LoadOptions): Opening {
  // To open a file, no password is the safe reading of null.
  const { curve, allowCustomCurve, keyPassword, entry } = check(
    options.keyPassword === null ? { ...options, keyPassword: undefined } : options,
    { curve: "string", allowCustomCurve: "boolean", keyPassword: "any", entry: "any" },
  );
  return new (native().Opening)(
    passwordBytes(password),
    passwordBytes(keyPassword),
    curve,
    allowCustomCurve ?? false,
    entry === undefined
      ? undefined
      : text(typeof entry === "number" ? String(entry) : entry, "entry"),
  );
}
