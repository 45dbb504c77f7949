/** Describing files, and listing curves and codes. */

import { BincurveError } from "./errors.js";
import { bytes, native, text, textOrBytes, using, utf8 } from "./module.js";
import { type Contents, type LoadOptions, type Password, opening } from "./opening.js";
import { type Document, feed, isBlob } from "./pieces.js";

/** The keys are those of `bincurve inspect --json`. It holds no secret. */
export interface Inspection {
  /** Such as `key store`, `certificate` or `signed message`. */
  kind: string;
  /** Whether the file can be used, or null if that was not checked. No signature is. */
  valid: boolean | null;
  problem: string | null;
  [key: string]: unknown;
}

/** Says what a file holds. Throws only if it is of no known kind. */
export function inspect(
  data: Contents,
  password?: Password | null,
  options: LoadOptions = {},
): Inspection {
  const file = textOrBytes(data, "a file");
  return JSON.parse(native().inspect(file, opening(password, options))) as Inspection;
}

/** A transport wrapper's header and certificate fit in this, with the start of its message. */
const HEAD = 256 << 10;
/** A longer file is told by its start alone. */
const MAX_INSPECTED = 64 << 20;

/**
 * Tells what a file of any size is, with no password and no check: one of `inspect`'s kinds, such as
 * `signed message`, `enveloped message`, `certificate` or `key store`; or `pdf`, `xml` or `zip`,
 * which may or may not be signed; or `unknown`.
 */
export async function identify(file: Contents | Blob): Promise<string> {
  const start = async (length: number): Promise<Uint8Array> =>
    isBlob(file)
      ? new Uint8Array(await file.slice(0, length).arrayBuffer())
      : bytes(utf8(file), "a file").subarray(0, length);
  const kind = native().long_kind(await start(HEAD));
  if (kind !== undefined) return kind;
  if ((isBlob(file) ? file.size : file.length) > MAX_INSPECTED) return "unknown";
  try {
    return inspect(await start(MAX_INSPECTED)).kind;
  } catch (error) {
    if (error instanceof BincurveError) return "unknown";
    throw error;
  }
}

/** The main name of each curve. */
export function curves(): string[] {
  return JSON.parse(native().curves()) as string[];
}

export interface Codes {
  /** Every `code` that an error can have. */
  errors: string[];
  /** Every `code` that a finding can have, with its text in English. */
  findings: { code: string; text: string }[];
  /** Likewise every `cause`. */
  causes: { code: string; text: string }[];
}

/** All the stable codes, as for checking that a translation is whole. */
export function codes(): Codes {
  const { errors, ...rest } = JSON.parse(native().codes()) as Codes;
  return { errors: [...errors, "io", "refused", "not-initialised", "freed"], ...rest };
}

/** The digest of a document of any length, by any hash of the command line. */
export function digest(document: Document, hash = "sha256"): Promise<Uint8Array> {
  return using(async (own) => {
    const hasher = own(new (native().Digest)(text(hash, "a hash")));
    await feed(document, (piece) => {
      hasher.update(piece);
    });
    return hasher.value();
  });
}
