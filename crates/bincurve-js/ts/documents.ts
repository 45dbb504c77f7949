/** Signing, encrypting and decrypting documents. */

import { type CertificateSource, gather } from "./certificates.js";
import { BincurveError } from "./errors.js";
import type { Cipher, SecretKey } from "./keys.js";
import { bytes, check, native, seconds, textOrBytes, using } from "./module.js";
import { type Fetcher, converse } from "./network.js";
import type { Contents } from "./opening.js";
import { type Document, type Progress, feed, join } from "./pieces.js";
import { KeyStore } from "./store.js";
import { Trust } from "./trust.js";

export interface SignCmsOptions {
  /** Leaves the document out of the message, which then takes no memory for it. */
  detached?: boolean;
  /** `bes` by default, or `t` with `tsa`. */
  level?: "bes" | "t" | "x-long";
  /** The address of a time-stamp server. It needs `fetch`. */
  tsa?: string;
  fetch?: Fetcher;
  /** For `x-long`: where the path and its revocation data come from. */
  trust?: Trust;
  hash?: string;
  /** A message over the same document, to add this signer to. */
  addTo?: Contents;
  onProgress?: Progress;
  /** Told that the certificate has expired, or the like. By default, `console.warn`. */
  onWarning?: (warning: string) => void;
}

/** Refuses options that do not go together, before any work. */
function checkLevel(options: SignCmsOptions): void {
  const { tsa, fetch, trust } = options;
  const level: string = options.level ?? (tsa === undefined ? "bes" : "t");
  const rules: [boolean, string][] = [
    [["bes", "t", "x-long"].includes(level), "the level must be bes, t or x-long"],
    [
      (level === "bes") === (tsa === undefined),
      "the levels t and x-long need tsa, and bes has none",
    ],
    [tsa === undefined || fetch !== undefined, "tsa needs the option fetch"],
    [
      level === "x-long" ? trust instanceof Trust : trust === undefined,
      "x-long, and no other level, takes a Trust",
    ],
  ];
  const broken = rules.find(([holds]) => !holds);
  if (broken) throw new BincurveError("invalid-option", broken[1]);
}

/**
 * Signs a document as CAdES, in DER. The certificates choose the key of a store.
 *
 * If the level cannot be reached it rejects, and never gives a lower one.
 */
export function signCms(
  content: Document,
  keys: KeyStore | SecretKey,
  certificates: readonly CertificateSource[] = [],
  options: SignCmsOptions = {},
): Promise<Uint8Array> {
  return using(async (own) => {
    check(options, {
      detached: "boolean",
      level: "string",
      tsa: "string",
      fetch: "function",
      trust: "any",
      hash: "string",
      addTo: "any",
      onProgress: "function",
      onWarning: "function",
    });
    checkLevel(options);
    const { tsa, trust, addTo, onWarning = console.warn } = options;
    // `finish` frees it. After an error the collector does.
    const signer = new (native().Signer)(
      KeyStore.inner(own, keys),
      gather(own, certificates, "all"),
      seconds(),
      options.hash,
      addTo === undefined ? undefined : textOrBytes(addTo, "addTo"),
    );
    for (const warning of signer.warnings()) onWarning(warning);
    const detached = options.detached || signer.joins_detached();
    const pieces: Uint8Array[] = [];
    const take = (piece: Uint8Array): void => {
      signer.update(piece);
      // A copy, since the caller may use its buffer again.
      if (!detached) pieces.push(new Uint8Array(piece));
    };
    await feed(content, take, options.onProgress);
    const draft = own(signer.finish());
    if (tsa !== undefined) {
      const stamp = await converse(options.fetch, (exchange) =>
        draft.add_time_stamp(tsa, exchange),
      );
      for (const warning of stamp) onWarning(warning);
    }
    if (trust) {
      const [now, online] = [seconds(), trust.fetch !== undefined];
      await converse(
        trust.fetch,
        (exchange) => draft.extend(trust.inner, now, online, exchange) || undefined,
      );
    }
    return detached ? draft.detached() : join([draft.frame(false), ...pieces, draft.frame(true)]);
  });
}

export interface EncryptOptions {
  /** By default `gost` for DSTU 4145 recipients, and `aes` for the others. */
  cipher?: Cipher;
  /** The sender's key, for static agreement. Without it the key is ephemeral. */
  key?: KeyStore | SecretKey;
  /** With `key`: its certificate, unless the store has it. */
  certificates?: readonly CertificateSource[];
}

/** Makes EnvelopedData in DER. The format does not protect integrity, so sign first. */
export function encrypt(
  content: Uint8Array,
  recipients: readonly CertificateSource[],
  options: EncryptOptions = {},
): Uint8Array {
  check(options, { cipher: "string", key: "any", certificates: "any" });
  const { cipher, key, certificates = [] } = options;
  if (!key && certificates.length > 0) {
    throw new BincurveError("invalid-option", "the sender's certificates need the option key");
  }
  return using((own) => {
    const sealer = own(new (native().Sealer)(cipher));
    if (key) sealer.sender(KeyStore.inner(own, key), gather(own, certificates, "all"));
    return sealer.encrypt(bytes(content, "the content"), gather(own, recipients, "leaf"));
  });
}

/** Tries each key against each recipient. `certificates` gives the sender's, or one's own. */
export function decrypt(
  message: Contents,
  keys: KeyStore | SecretKey,
  certificates: readonly CertificateSource[] = [],
): Uint8Array {
  const file = textOrBytes(message, "a message");
  return using((own) =>
    native().decrypt(file, KeyStore.inner(own, keys), gather(own, certificates, "all")),
  );
}
