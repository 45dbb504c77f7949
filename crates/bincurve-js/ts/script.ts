/** The entry for a plain script tag, which gives the global `bincurve`. */

import { type ModuleSource, load } from "./module.js";

export * from "./api.js";

const script = globalThis.document?.currentScript as HTMLScriptElement | null | undefined;

/** By default the module is beside the script or, in a classic worker, beside the worker. */
export function init(source?: ModuleSource): Promise<void> {
  return load(() => source ?? new URL("bincurve_bg.wasm", script?.src ?? location.href));
}
