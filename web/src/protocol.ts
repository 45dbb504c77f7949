/** What passes between the page and its workers. Keys never do. */

import type { Finding, Format, Report } from "bincurve";

export interface CertificateFacts {
  /** Its SHA-256, in hex. */
  id: string;
  der: Uint8Array;
  name: string;
  subject: string;
  issuer: string;
  keyIdentifier: string | null;
  notBefore: Date;
  notAfter: Date;
}

/** A file of certificates or revocation data, which is not trusted for itself. */
export interface Support {
  /** Its SHA-256, in hex. */
  id: string;
  name: string;
  kind: "certificates" | "crls" | "ocsp";
  data: Blob;
  /** Whose certificate or list it is, if it is one. */
  about: string | null;
  count: number;
  nextUpdate: string | null;
  /** The CAs in it that could be trusted as roots. */
  roots: CertificateFacts[];
}

/** What a dropped file is. Whether one of the `other` kind is signed shows when it is checked. */
export type Sorted = { kind: "support"; support: Support } | { kind: "envelope" | "key" | "other" };

/** All that a verdict rests on, beside the file. A worker keeps what it made of the last version. */
export interface Basis {
  version: number;
  roots: Uint8Array[];
  others: Pick<Support, "kind" | "data">[];
  revocation: boolean;
  at: Date | undefined;
}

export interface Checked {
  report: Omit<Report, "content" | "contents">;
  /** The documents that it holds, if it passed. */
  contents: File[];
}

export type Standing = "good" | "expired" | "future" | "revoked" | "agreement" | "none";

/** A key of the open file, under one of its certificates. */
export interface Identity {
  id: string;
  entry: number;
  alias: string | null;
  keyIdentifier: string;
  certificate: CertificateFacts | null;
  standing: Standing;
}

export interface Keys {
  identities: Identity[];
  /** How many are of kinds that cannot be used. */
  unusable: number;
  /** Whether it is a PKCS#12 file with no integrity check. */
  isUnchecked: boolean;
}

export type Form = "attached" | "detached" | "asic" | "pdf";

/** New signatures on `documents`, or one more on a file that has some. */
export type Plan =
  { form: Form; documents: File[] } | { addTo: File; format: Format; document: File | undefined };

/** What a worker can be asked to do. */
export interface Jobs {
  sort(file: File): Promise<Sorted>;
  check(file: File, document: File | undefined, basis: Basis, extract: boolean): Promise<Checked>;
  digest(file: Blob): Promise<string>;
  open(file: File, password: string, keyPassword: string): Promise<void>;
  addCertificates(file: File): Promise<void>;
  keys(basis: Basis): Promise<Keys>;
  sign(identity: string, plan: Plan): Promise<Blob>;
  decrypt(file: File, basis: Basis): Promise<File>;
  close(): void;
}

export interface Call {
  job: keyof Jobs;
  parameters: unknown[];
}

export interface Failure {
  code: string;
  /** In English. */
  message: string;
  position?: number | null;
  findings?: readonly Finding[];
}

export type Reply = { result: unknown } | { failure: Failure } | { bytesRead: number };
