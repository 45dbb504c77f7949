/** Calls to the worker, as promises. */

import type { Call, Failure, Jobs, Reply } from "./protocol.js";

export class JobError extends Error implements Failure {
  readonly code: string;

  constructor({ code, message }: Failure) {
    super(message);
    this.code = code;
  }
}

const worker = new Worker(
  URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })),
);
const waiting = new Map<number, (reply: Reply) => void>();
let calls = 0;

worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => waiting.get(data.id)?.(data));
worker.addEventListener("error", ({ message }) => {
  for (const [id, settle] of waiting) settle({ id, failure: { code: "unexpected", message } });
});

/** `onProgress` is told a percentage. */
export function ask<J extends keyof Jobs>(
  job: J,
  parameters: Parameters<Jobs[J]>,
  onProgress?: (percent: number) => void,
): Promise<Awaited<ReturnType<Jobs[J]>>> {
  const id = ++calls;
  worker.postMessage({ id, job, parameters } satisfies Call);
  return new Promise((resolve, reject) => {
    waiting.set(id, (reply) => {
      if ("progress" in reply) return onProgress?.(reply.progress);
      waiting.delete(id);
      if ("failure" in reply) reject(new JobError(reply.failure));
      else resolve(reply.result as Awaited<ReturnType<Jobs[J]>>);
    });
  });
}
