/** Reading the person's files, and making new ones. */

import { type Certificate, digest } from "bincurve";

import { savedName, shortName } from "../names.js";
import type { CertificateFacts, Reply } from "../protocol.js";

/** With this type a browser saves the content, and never shows or runs it. */
const OPAQUE = { type: "application/octet-stream" };

export async function read(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await file.arrayBuffer());
}

export function onProgress(bytesRead: number): void {
  const now = Date.now();
  if (now - lastTold < 100) return;
  lastTold = now;
  postMessage({ bytesRead } satisfies Reply);
}
let lastTold = 0;

export async function sha256(data: Blob | Uint8Array): Promise<string> {
  return Array.from(await digest(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** What `job` writes. Each piece goes to the browser at once, which may keep it on disk. */
export async function written(job: (write: (piece: Uint8Array) => void) => unknown): Promise<Blob> {
  const pieces: Blob[] = [];
  await job((piece) => pieces.push(new Blob([piece as Uint8Array<ArrayBuffer>])));
  return new Blob(pieces, OPAQUE);
}

export async function named(content: Blob, name: string): Promise<File> {
  return new File([content], savedName(name, await read(content.slice(0, 512))), OPAQUE);
}

export async function facts(certificate: Certificate): Promise<CertificateFacts> {
  const { subject, issuer, notBefore, notAfter } = certificate;
  const [der, keyIdentifier] = [
    certificate.toDer(),
    certificate.describe().subject_key_identifier ?? null,
  ];
  const name = shortName(subject);
  return { id: await sha256(der), der, name, subject, issuer, keyIdentifier, notBefore, notAfter };
}
