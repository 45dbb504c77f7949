/** Describing files and curves. */

import { native, textOrBytes } from "./module.js";
import { type Contents, type LoadOptions, type Password, opening } from "./opening.js";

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

/** The main name of each curve. */
export function curves(): string[] {
  return JSON.parse(native().curves()) as string[];
}
