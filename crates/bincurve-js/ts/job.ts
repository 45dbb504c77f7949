/** Handing a job its inputs. */

import type { Job } from "./bincurve.js";
import { type CertificateSource, gather } from "./certificates.js";
import { type Own, check, isBytes, native, seconds, small, text, utf8 } from "./module.js";
import { type Document, type Streams, isBlob } from "./pieces.js";
import type { Finding } from "./report.js";

/** A signed or encrypted file. A string stands for its UTF-8, which suits PEM. */
export type SignedFile = Document | string;

/** A document that is known only by its digest, which serves for a detached CAdES signature. */
export interface Digest {
  digest: Uint8Array;
  /** By default the signer's. */
  hash?: string;
}

/** The header of the tax service's wrapper, which may be empty. */
export type Transport = Readonly<Record<string, string>>;

/** Told what a job found and went on from. By default the text goes to `console.warn`. */
export type OnWarning = (text: string, finding: Finding) => void;

/** @internal */
export function warn(findings: string, onWarning?: OnWarning): void {
  for (const finding of JSON.parse(findings) as Finding[]) {
    if (onWarning) onWarning(finding.text, finding);
    else console.warn(finding.text);
  }
}

/** @internal */
export function newJob(
  own: Own,
  choices: { transport?: Transport } & Record<string, unknown>,
  certificates: readonly CertificateSource[],
  which: "all" | "leaf" = "all",
): Job {
  const job = own(new (native().Job)(choices, gather(own, certificates, which), seconds()));
  const header = choices.transport;
  if (header !== undefined) {
    if (Object.prototype.toString.call(header) !== "[object Object]") {
      throw new TypeError("the option transport must be an object of the header's fields");
    }
    const values = Object.values(header).map((value) => text(value, "each field of transport"));
    job.set_transport(Object.keys(header), values);
  }
  return job;
}

/** @internal That of a `File`. */
export function nameOf(document: unknown): string | undefined {
  return isBlob(document) && "name" in document ? String(document.name) : undefined;
}

/** @internal */
export function isDigest(document: unknown): document is Digest {
  return (
    typeof document === "object" && !!document && "digest" in document && isBytes(document.digest)
  );
}

/** @internal Whether it is a stream, or is at hand and not empty. Only those are hashed in pieces. */
export function mayComeInPieces(document: Document | Digest): document is Document {
  if (isBytes(document)) return document.length > 0;
  return isBlob(document) ? document.size > 0 : !isDigest(document);
}

/** @internal */
export async function setFile(
  job: Job,
  streams: Streams,
  file: SignedFile,
  name = nameOf(file),
): Promise<void> {
  job.set_file(name, await streams.hold(utf8(file)));
}

/** @internal */
export async function addDocument(
  job: Job,
  streams: Streams,
  document: Document | Digest,
  name = nameOf(document),
): Promise<void> {
  if (isDigest(document)) {
    const { digest, hash } = check(document, { digest: "any", hash: "string" });
    job.add_digest(small(digest, "a digest"), hash);
    return;
  }
  const reader = await streams.hold(document);
  const isSpent = reader.size === 0 && !isBytes(document) && !isBlob(document);
  job.add_document(name, isSpent ? undefined : reader);
}
