/** The entry for Node, whose `fetch` cannot read a file. */

import { webcrypto } from "node:crypto";
import { readFile } from "node:fs/promises";

import { type ModuleSource, load } from "./module.js";

export * from "./api.js";

export default function init(source?: ModuleSource): Promise<void> {
  // Node 18 has Web Crypto, but not as a global.
  (globalThis as { crypto?: unknown }).crypto ??= webcrypto;
  return load(() => source ?? readFile(new URL("bincurve_bg.wasm", import.meta.url)));
}
