/** The worker's script, which build.mjs puts here. */
declare const WORKER_SOURCE: string;

declare module "bincurve/wasm" {
  const module: Uint8Array<ArrayBuffer>;
  export default module;
}
