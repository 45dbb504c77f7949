/** A worker that does one job at a time, and can be stopped in the middle of it. */

import type { Call, Failure, Jobs, Reply } from "./protocol.js";

const script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export class JobError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof JobError ? error.failure : { code: "unexpected", message: String(error) };
}

export class Helper {
  #worker: Worker | undefined;
  #settle: ((reply: Reply) => void) | undefined;

  /** `onProgress` is told how many bytes have been read. */
  ask<J extends keyof Jobs>(
    job: J,
    parameters: Parameters<Jobs[J]>,
    onProgress?: (bytesRead: number) => void,
  ): Promise<Awaited<ReturnType<Jobs[J]>>> {
    if (this.#settle) throw new Error("the worker has a job");
    const worker = (this.#worker ??= new Worker(script));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#settle?.(data);
    worker.onerror = ({ message }) => this.#end({ code: "unexpected", message });
    worker.postMessage({ job, parameters } satisfies Call);
    return new Promise((resolve, reject) => {
      this.#settle = (reply) => {
        if ("bytesRead" in reply) return onProgress?.(reply.bytesRead);
        this.#settle = undefined;
        if ("failure" in reply) reject(new JobError(reply.failure));
        else resolve(reply.result as Awaited<ReturnType<Jobs[J]>>);
      };
    });
  }

  get isBusy(): boolean {
    return this.#settle !== undefined;
  }

  /** Ends the worker with all that it holds. Its job fails as `cancelled`. */
  stop(): void {
    this.#end({ code: "cancelled", message: "the job was cancelled" });
  }

  #end(failure: Failure): void {
    if (this.#worker) [this.#worker.onmessage, this.#worker.onerror] = [null, null];
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#settle?.({ failure });
  }
}
