/** Documents of any size, which reach the module a piece at a time. */

import { bytes } from "./module.js";

/** A document: whole, as a `Blob` or `File`, or in pieces, as from a stream. */
export type Document =
  Uint8Array | Blob | ReadableStream<Uint8Array> | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Told how many bytes have been read so far. */
export type Progress = (bytesRead: number) => void;

/** The module's memory never shrinks, so it gets no more than this at once. */
const PIECE = 1 << 20;

async function* chunks(document: Document): AsyncGenerator {
  if (ArrayBuffer.isView(document)) {
    yield document;
  } else if (typeof document !== "object" || document instanceof ArrayBuffer) {
    throw new TypeError("a document must be a Uint8Array, a Blob, a stream or an iterable");
  } else if ("getReader" in document || "stream" in document) {
    // Safari's streams cannot be iterated.
    const reader = ("getReader" in document ? document : document.stream()).getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } else {
    yield* document;
  }
}

/** @internal Gives `take` each piece of the document, and one at least. */
export async function feed(
  document: Document,
  take: (piece: Uint8Array) => void,
  onProgress?: Progress,
): Promise<void> {
  let read = 0;
  take(new Uint8Array());
  for await (const chunk of chunks(document)) {
    const whole = bytes(chunk, "each piece of a document");
    for (let start = 0; start < whole.length; start += PIECE) {
      const piece = whole.subarray(start, start + PIECE);
      take(piece);
      read += piece.length;
      onProgress?.(read);
    }
  }
}

/** @internal */
export function join(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((start, piece) => (whole.set(piece, start), start + piece.length), 0);
  return whole;
}

/** @internal A signed message for the module to read, and the content that it finds there. */
export class Pipe {
  readonly content: Uint8Array[] = [];
  readonly #message: Uint8Array;
  readonly #onProgress: Progress | undefined;
  #position = 0;
  #failure: { error: unknown } | undefined;

  constructor(message: Uint8Array, onProgress?: Progress) {
    this.#message = message;
    this.#onProgress = onProgress;
  }

  read(into: Uint8Array): number {
    const piece = this.#message.subarray(this.#position, this.#position + into.length);
    into.set(piece);
    this.#position += piece.length;
    // An exception must not pass through the module, whose stack it would leave half used.
    try {
      if (!this.#failure) this.#onProgress?.(this.#position);
    } catch (error) {
      this.#failure = { error };
    }
    return piece.length;
  }

  write(piece: Uint8Array): void {
    this.content.push(piece.slice());
  }

  /** Throws what `onProgress` threw, if it did. */
  finish(): void {
    if (this.#failure) throw this.#failure.error;
  }
}
