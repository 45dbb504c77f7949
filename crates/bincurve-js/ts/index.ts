/** The entry for browsers, workers and bundlers. */

import { type ModuleSource, load } from "./module.js";

export * from "./api.js";

/** Loads the WebAssembly module, by default from beside this file. Await it before all else. */
export default function init(source?: ModuleSource): Promise<void> {
  return load(() => source ?? new URL("bincurve_bg.wasm", import.meta.url));
}
