/** Documents of any size, which reach the module and leave it a piece at a time. */

import { BincurveError } from "./errors.js";
import { bytes, isBytes } from "./module.js";

/** A document: whole, as a `Blob` or `File`, or in pieces, as from a stream. */
export type Document =
  Uint8Array | Blob | ReadableStream<Uint8Array> | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Told how many bytes have been read so far. If it throws, the job stops with that error. */
export type Progress = (bytesRead: number) => void;

/** Takes each piece of a result, which is then not held. */
export type Write = (piece: Uint8Array) => void;

/** The module's memory never shrinks, so it gets no more than this at once. */
const PIECE = 1 << 20;

/** The longest array that every engine can make. */
const MAX_ARRAY = 2 ** 31 - 1;

/** @internal */
export function checkArray(length: number, what: string): void {
  if (length <= MAX_ARRAY) return;
  throw new BincurveError("limit-exceeded", `${what} is over the limit of 2 GiB for one array`);
}

/** Only workers have it. */
declare const FileReaderSync:
  (new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }) | undefined;

/** @internal */
export function isBlob(document: unknown): document is Blob {
  return typeof document === "object" && !!document && "stream" in document && "size" in document;
}

async function* chunks(document: Document): AsyncGenerator {
  const given: unknown = document;
  if (ArrayBuffer.isView(document)) {
    yield document;
  } else if (typeof given !== "object" || !given || given instanceof ArrayBuffer) {
    throw new TypeError("a document must be a Uint8Array, a Blob, a stream or an iterable");
  } else if ("getReader" in document || "stream" in document) {
    // Safari's streams cannot be iterated.
    const reader = ("getReader" in document ? document : document.stream()).getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      reader.releaseLock();
    }
  } else {
    yield* document;
  }
}

/** @internal Gives `take` each piece of the document. */
export async function feed(document: Document, take: Write): Promise<void> {
  for await (const chunk of chunks(document)) {
    const whole = bytes(chunk, "each piece of a document");
    for (let start = 0; start < whole.length; start += PIECE) {
      take(whole.subarray(start, start + PIECE));
    }
  }
}

/**
 * @internal The readers and writers of one job. An exception must not pass through the module, so
 * the first is kept here until the module has returned.
 */
export class Streams {
  readonly #onProgress: Progress | undefined;
  #read = 0;
  #failure: { error: unknown } | undefined;

  constructor(onProgress?: Progress) {
    this.#onProgress = onProgress;
  }

  /** Calls the module. */
  run<T>(job: () => T): T {
    let result: T;
    try {
      result = job();
    } catch (error) {
      throw this.#failure ? this.#failure.error : error;
    }
    if (this.#failure) throw this.#failure.error;
    return result;
  }

  /** For the module's calls back. */
  guard(work: () => void): boolean {
    try {
      if (!this.#failure) work();
    } catch (error) {
      this.#failure = { error };
    }
    return !this.#failure;
  }

  advance(length: number): void {
    this.#read += length;
    this.#onProgress?.(this.#read);
  }

  /** Whether this came from the caller's own function or file. */
  threw(error: unknown): boolean {
    return this.#failure?.error === error;
  }

  /** Gives `take` each piece of a document, with progress. */
  feed(document: Document, take: Write): Promise<void> {
    return feed(document, (piece) => {
      take(piece);
      this.run(() =>
        this.guard(() => {
          this.advance(piece.length);
        }),
      );
    });
  }

  reader(data: Uint8Array): Reader {
    return new Reader(this, data.length, (at) => data.subarray(at));
  }

  /** Bytes or, in a worker, a `Blob`, which is read where it lies. */
  atHand(document: unknown, what: string): Reader {
    if (!isBlob(document) || typeof FileReaderSync !== "function") {
      return this.reader(bytes(document, what));
    }
    let [start, piece] = [0, new Uint8Array()];
    return new Reader(this, document.size, (at) => {
      if (at < start || at >= start + piece.length) {
        const slice = document.slice((start = at), at + PIECE);
        piece = new Uint8Array(new FileReaderSync().readAsArrayBuffer(slice));
      }
      return piece.subarray(at - start);
    });
  }

  /** What is not at hand is read into memory. */
  async hold(document: Document): Promise<Reader> {
    if (isBytes(document) || (isBlob(document) && typeof FileReaderSync === "function")) {
      return this.atHand(document, "a document");
    }
    const whole = new Writer(this, undefined, "a document that must be held");
    await feed(document, (piece) => {
      whole.take(piece);
    });
    return this.reader(whole.join());
  }
}

/** @internal Bytes for the module to read at any place. */
export class Reader {
  readonly size: number;
  readonly #streams: Streams;
  readonly #from: (at: number) => Uint8Array;
  /** A job may read a part again, which is no progress. */
  #counted = 0;

  constructor(streams: Streams, size: number, from: (at: number) => Uint8Array) {
    [this.#streams, this.size, this.#from] = [streams, size, from];
  }

  read(at: number, into: Uint8Array): boolean {
    return this.#streams.guard(() => {
      for (let done = 0; done < into.length;) {
        const piece = this.#from(at + done).subarray(0, into.length - done);
        if (piece.length === 0) throw new BincurveError("io", "the document shrank while in use");
        into.set(piece, done);
        done += piece.length;
      }
      // A look at its end, where a ZIP or a PDF has its index, is no progress either.
      const fresh = at <= this.#counted ? at + into.length - this.#counted : 0;
      if (fresh <= 0) return;
      this.#counted += fresh;
      this.#streams.advance(fresh);
    });
  }
}

/** @internal A place for the module's result: the caller's function, or else memory. */
export class Writer {
  readonly #streams: Streams;
  readonly #given: Write | undefined;
  readonly #what: string;
  #pieces: Uint8Array[] = [];
  #length = 0;

  constructor(streams: Streams, given?: Write, what = "the result") {
    [this.#streams, this.#given, this.#what] = [streams, given, what];
  }

  write(piece: Uint8Array): boolean {
    return this.#streams.guard(() => {
      this.take(piece);
    });
  }

  /** Keeps a copy, since the piece's memory is used again. */
  take(piece: Uint8Array): void {
    if (!this.#given) checkArray((this.#length += piece.length), this.#what);
    const copy = allocate(piece.length);
    copy.set(piece);
    if (this.#given) this.#given(copy);
    else this.#pieces.push(copy);
  }

  /** All that was kept. */
  join(): Uint8Array {
    const [pieces, whole] = [this.#pieces, allocate(this.#length)];
    pieces.reduce((start, piece) => (whole.set(piece, start), start + piece.length), 0);
    [this.#pieces, this.#length] = [[], 0];
    return whole;
  }
}

function allocate(length: number): Uint8Array {
  try {
    return new Uint8Array(length);
  } catch {
    throw new BincurveError("limit-exceeded", "there is not enough memory");
  }
}
