/** Signing documents, and raising their signatures. The library makes every choice. */

import type { Exchange, Validator } from "./bincurve.js";
import type { CertificateSource } from "./certificates.js";
import { BincurveError } from "./errors.js";
import {
  type Digest,
  type OnWarning,
  type SignedFile,
  type Transport,
  addDocument,
  mayComeInPieces,
  nameOf,
  newJob,
  setFile,
  warn,
} from "./job.js";
import type { SecretKey } from "./keys.js";
import { type Own, check, native, small, text, using } from "./module.js";
import { type Fetcher, converse } from "./network.js";
import { type Document, type Progress, Streams, type Write, Writer } from "./pieces.js";
import { KeyStore } from "./store.js";
import { Trust } from "./trust.js";

export type Level = "bes" | "t" | "x-long" | "archive";

/** Gives r and s, raw or in DER. `hash` names the hash that made the digest. */
export type SignDigest = (digest: Uint8Array, hash: string) => Uint8Array | Promise<Uint8Array>;

/** A key in a token or a service. Its signature is verified under the certificate before use. */
export class ExternalKey {
  readonly signDigest: SignDigest;

  constructor(signDigest: SignDigest) {
    if (typeof signDigest !== "function") throw new TypeError("signDigest must be a function");
    this.signDigest = signDigest;
  }
}

export type SigningKeys = KeyStore | SecretKey | ExternalKey;

interface RaiseOptions {
  /** The address of a time-stamp server, or `auto` for the one in the certificate. */
  tsa?: string;
  /** Asks that server. By default it is the one of `trust`. */
  fetch?: Fetcher;
  /** For `x-long` and `archive`: where the path and its revocation data come from. */
  trust?: Trust;
  onProgress?: Progress;
  onWarning?: OnWarning;
  /** Takes the result in pieces. An empty array is then returned. */
  write?: Write;
}

export interface SignDocumentOptions extends RaiseOptions {
  /** `bes` by default, or `t` with `tsa`. */
  level?: Level;
  hash?: string;
  /** Signs a time-stamp over the content too: with `tsa`, the default for CAdES with DSTU 4145. */
  contentTimeStamp?: boolean;
  /** Signs with a certificate that is out of its dates, though that can never pass. */
  allowExpired?: boolean;
}

export interface SignCmsOptions extends SignDocumentOptions {
  /** Leaves the document out of the message, which then takes no memory for it. */
  detached?: boolean;
  /** A message to add this signer to. If it holds its document, that need not be given. */
  addTo?: SignedFile;
  transport?: Transport;
  pem?: boolean;
}

export interface SignAsicOptions extends SignDocumentOptions {
  /** `xades` by default. */
  signature?: "xades" | "cades";
  /** ASiC-S, of one document, in place of ASiC-E. */
  simple?: boolean;
  /** A container to add this signer to. */
  addTo?: SignedFile;
}

export interface SignXmlOptions extends SignDocumentOptions {
  /** A signature in a file of its own, over a document of any kind. */
  detached?: boolean;
  /** What a detached signature calls the document. By default it is the name of the `File`. */
  name?: string;
  /** A signed file to add this signer to. */
  addTo?: SignedFile;
  /** Lets others sign later. The usual form for DSTU 4145 allows one signer. */
  moreSigners?: boolean;
}

export interface SignPdfOptions extends SignDocumentOptions {
  reason?: string;
  location?: string;
}

export interface ExtendOptions extends RaiseOptions {
  /** At `archive`, the archive time-stamp is renewed. */
  level: Exclude<Level, "bes">;
  /** The document of a detached signature, which `archive` needs. */
  content?: Document | Digest;
  /** Accepts a signature over `content` with CRLF for each LF. */
  text?: boolean;
  pem?: boolean;
}

const RAISING = {
  level: "string",
  tsa: "string",
  fetch: "function",
  trust: "any",
  onProgress: "function",
  onWarning: "function",
  write: "function",
} as const;
const SIGNING = {
  ...RAISING,
  hash: "string",
  contentTimeStamp: "boolean",
  allowExpired: "boolean",
} as const;

/** The anchors of a job, and whether it may fetch what they lack. */
function trustOf(own: Own, { trust, tsa, fetch }: RaiseOptions): [() => Validator, boolean] {
  if (trust !== undefined && !(trust instanceof Trust))
    throw new TypeError("trust must be a Trust");
  if (tsa !== undefined && !(fetch ?? trust?.fetch)) {
    throw new BincurveError("invalid-option", "tsa needs the option fetch");
  }
  const used = trust ?? own(new Trust([]));
  return [() => used.inner, used.fetch !== undefined];
}

/** Runs a job until all that it asks has been answered, and gives what its last run wrote. */
async function complete(
  streams: Streams,
  { fetch, trust, tsa, write, onWarning }: RaiseOptions,
  job: (exchange: Exchange, out: Writer) => string | undefined,
  answerOther?: () => Promise<void>,
): Promise<Uint8Array> {
  const ask: Fetcher = (request) => {
    const chosen = request.purpose === "time-stamp" ? (fetch ?? trust?.fetch) : trust?.fetch;
    return (chosen as Fetcher)(request);
  };
  // Only after a run is it known to be the last, so one that may ask must not write to the caller.
  const rehearses = write !== undefined && (tsa !== undefined || trust?.fetch !== undefined);
  const run = (exchange: Exchange, to?: Write): [string, Writer] | undefined => {
    const out = new Writer(streams, to);
    const findings = streams.run(() => job(exchange, out));
    return findings === undefined ? undefined : [findings, out];
  };
  const [findings, out] = await converse(
    ask,
    (exchange) => (!rehearses || run(exchange, () => undefined) ? run(exchange, write) : undefined),
    answerOther,
  );
  warn(findings, onWarning);
  return out.join();
}

type Named = [string | undefined, Document | Digest];

function sign(
  format: string,
  documents: Named[],
  keys: SigningKeys,
  certificates: readonly CertificateSource[],
  options: SignDocumentOptions & Pick<SignCmsOptions, "addTo" | "detached">,
): Promise<Uint8Array> {
  return using(async (own) => {
    const [trust, online] = trustOf(own, options);
    const job = newJob(own, { ...options, format, online }, certificates);
    if (!(keys instanceof ExternalKey)) job.set_keys(KeyStore.inner(own, keys));
    const [signer, streams] = [own(new (native().Signer)(job)), new Streams(options.onProgress)];
    if (options.addTo !== undefined) await setFile(job, streams, options.addTo);
    const needsOnlyDigests =
      format === "cades" && (options.detached || options.addTo !== undefined);
    for (const [name, document] of documents) {
      if (needsOnlyDigests && mayComeInPieces(document)) {
        streams.run(() => {
          job.hash_to_sign(signer, trust());
        });
        await streams.feed(document, (piece) => {
          job.update(piece);
        });
      } else {
        await addDocument(job, streams, document, name);
      }
    }
    const run = (exchange: Exchange, out: Writer): string | undefined => {
      // A key that was freed meanwhile signs nothing more.
      if (!(keys instanceof ExternalKey)) KeyStore.inner(own, keys);
      return job.sign(signer, trust(), exchange, out);
    };
    return complete(streams, options, run, async () => {
      const digest = signer.digest() as Uint8Array;
      const signature = await (keys as ExternalKey).signDigest(digest, signer.hash());
      signer.answer(small(signature, "what signDigest gives"));
    });
  });
}

function optional(document: Document | Digest | null, name?: string): Named[] {
  return document === null ? [] : [[name, document]];
}

/**
 * Signs a document as CAdES, in DER. The certificates choose the key of a store.
 *
 * If the level cannot be reached it rejects, and never gives a lower one.
 */
export async function signCms(
  content: Document | Digest | null,
  keys: SigningKeys,
  certificates: readonly CertificateSource[] = [],
  options: SignCmsOptions = {},
): Promise<Uint8Array> {
  check(options, {
    ...SIGNING,
    detached: "boolean",
    addTo: "any",
    transport: "any",
    pem: "boolean",
  });
  return sign("cades", optional(content), keys, certificates, options);
}

/** Puts documents in a signed ASiC container. They are `File`s, or are given by name. */
export async function signAsic(
  documents: Readonly<Record<string, Document>> | readonly Blob[],
  keys: SigningKeys,
  certificates: readonly CertificateSource[] = [],
  options: SignAsicOptions = {},
): Promise<Uint8Array> {
  check(options, { ...SIGNING, signature: "string", simple: "boolean", addTo: "any" });
  const isRecord = Object.prototype.toString.call(documents) === "[object Object]";
  if (!isRecord && !Array.isArray(documents)) {
    throw new TypeError("the documents must be an array of Files, or an object of them by name");
  }
  const named = Object.entries<Document>(documents).map(([key, each]): Named => [
    isRecord ? key : text(nameOf(each), "the name of each File"),
    each,
  ]);
  return sign(options.simple ? "asic-s" : "asic-e", named, keys, certificates, options);
}

/** Signs as XAdES: an XML document from within or, with `detached`, any document from outside. */
export async function signXml(
  content: Document | null,
  keys: SigningKeys,
  certificates: readonly CertificateSource[] = [],
  options: SignXmlOptions = {},
): Promise<Uint8Array> {
  check(options, {
    ...SIGNING,
    detached: "boolean",
    name: "string",
    addTo: "any",
    moreSigners: "boolean",
  });
  return sign("xades", optional(content, options.name), keys, certificates, options);
}

/** Signs a PDF as PAdES. The signature is appended, so earlier ones hold. */
export async function signPdf(
  content: Document,
  keys: SigningKeys,
  certificates: readonly CertificateSource[] = [],
  options: SignPdfOptions = {},
): Promise<Uint8Array> {
  check(options, { ...SIGNING, reason: "string", location: "string" });
  return sign("pades", [[undefined, content]], keys, certificates, options);
}

/** Raises every signature in a file of any format to a higher level. It takes no key. */
export function extend(file: SignedFile, options: ExtendOptions): Promise<Uint8Array> {
  return using(async (own) => {
    check(options, { ...RAISING, content: "any", text: "boolean", pem: "boolean" });
    text(options.level, "the option level");
    const [trust, online] = trustOf(own, options);
    const [job, streams] = [
      newJob(own, { ...options, online }, []),
      new Streams(options.onProgress),
    ];
    await setFile(job, streams, file);
    const { content } = options;
    if (content !== undefined) {
      if (mayComeInPieces(content) && streams.run(() => job.is_cms())) {
        streams.run(() => {
          job.hash_to_extend(trust());
        });
        await streams.feed(content, (piece) => {
          job.update(piece);
        });
      } else {
        await addDocument(job, streams, content);
      }
    }
    return complete(streams, options, (exchange, out) => job.extend(trust(), exchange, out));
  });
}
