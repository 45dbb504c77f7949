/** All the cryptography, away from the page's thread. */

import init, { BincurveError, RefusedError } from "bincurve";
import wasm from "bincurve/wasm";

import type { Call, Failure, Jobs, Reply } from "../protocol.js";
import * as checking from "./checking.js";
import * as keys from "./keys.js";

const jobs: Jobs = { ...checking, ...keys };

function describe(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof BincurveError) {
    const findings = error instanceof RefusedError ? error.findings : [];
    return { code: error.code, message, position: error.position, findings };
  }
  // A browser refuses to read a file that has changed or moved since it was chosen.
  const isStale = error instanceof DOMException || /network error/i.test(message);
  return { code: isStale ? "file-changed" : "unexpected", message };
}

async function run({ job, parameters }: Call): Promise<Reply> {
  try {
    await init(wasm);
    return { result: await (jobs[job] as (...parameters: unknown[]) => unknown)(...parameters) };
  } catch (error) {
    return { failure: describe(error) };
  }
}

addEventListener("message", (event: MessageEvent<Call>) => {
  void run(event.data).then((reply) => postMessage(reply));
});
