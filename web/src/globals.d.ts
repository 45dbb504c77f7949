/** The worker's script, which build.mjs puts here. */
declare const WORKER_SOURCE: string;

/** The files that whoever built the page put in, each with its content in base64. */
declare const BUILT_IN: Record<"roots" | "others", { name: string; content: string }[]>;

declare module "bincurve/wasm" {
  const module: Uint8Array<ArrayBuffer>;
  export default module;
}
