/** Encrypting and decrypting documents. */

import { type CertificateSource, gather } from "./certificates.js";
import { type OnWarning, type Transport, newJob, warn } from "./job.js";
import type { Cipher, SecretKey } from "./keys.js";
import { check, using, utf8 } from "./module.js";
import { type Progress, Streams, type Write, Writer, checkArray } from "./pieces.js";
import { KeyStore } from "./store.js";

export interface DecryptOptions {
  allowCustomCurve?: boolean;
  onProgress?: Progress;
  /** Takes the result in pieces. An empty array is then returned. After an error, discard them. */
  write?: Write;
}

export interface EncryptOptions extends DecryptOptions {
  /** By default `gost` for DSTU 4145 recipients, and `aes`, which is GCM, for the others. */
  cipher?: Cipher;
  /** The sender's key, for static agreement. Without it the key is ephemeral. */
  key?: KeyStore | SecretKey;
  /** The sender's certificate, unless the store has it. Without `key` it goes in the wrapper. */
  certificates?: readonly CertificateSource[];
  transport?: Transport;
  onWarning?: OnWarning;
}

const COMMON = { allowCustomCurve: "boolean", onProgress: "function", write: "function" } as const;

/**
 * Makes an envelope in DER. In a worker the content may be a `Blob`. No envelope shows who wrote
 * it, and only AES-GCM shows a change, so sign first.
 */
export function encrypt(
  content: Uint8Array | Blob,
  recipients: readonly CertificateSource[],
  options: EncryptOptions = {},
): Uint8Array {
  check(options, {
    ...COMMON,
    cipher: "string",
    key: "any",
    certificates: "any",
    transport: "any",
    onWarning: "function",
  });
  const streams = new Streams(options.onProgress);
  const [reader, out] = [
    streams.atHand(content, "the content"),
    new Writer(streams, options.write),
  ];
  if (!options.write) checkArray(reader.size, "the content");
  using((own) => {
    const job = newJob(own, { ...options }, options.certificates ?? []);
    if (options.key !== undefined) job.set_keys(KeyStore.inner(own, options.key));
    const to = gather(own, recipients, "leaf");
    warn(
      streams.run(() => job.encrypt(reader, to, out)),
      options.onWarning,
    );
  });
  return out.join();
}

/**
 * Tries each key against each recipient. `certificates` gives the sender's, or one's own. In a
 * worker the message may be a `Blob`.
 */
export function decrypt(
  message: Uint8Array | string | Blob,
  keys: KeyStore | SecretKey,
  certificates: readonly CertificateSource[] = [],
  options: DecryptOptions = {},
): Uint8Array {
  const streams = new Streams(check(options, COMMON).onProgress);
  const [reader, out] = [
    streams.atHand(utf8(message), "a message"),
    new Writer(streams, options.write),
  ];
  using((own) => {
    const [job, store] = [newJob(own, { ...options }, certificates), KeyStore.inner(own, keys)];
    streams.run(() => {
      job.decrypt(reader, store, out);
    });
  });
  return out.join();
}
