/** What passes between the page and its worker. Keys never do. */

import type { Report } from "bincurve";

export interface CertificateFacts {
  subject: string;
  issuer: string;
  notAfter: Date;
  usages: readonly string[];
}

/** A root, or a file of other certificates or revocation data. */
export interface Entry {
  id: string;
  file: string;
  kind: "certificates" | "crls" | "ocsp";
  certificates: CertificateFacts[];
}

export interface KeyFacts {
  curve: string;
  certificates: CertificateFacts[];
}

export interface Checked {
  report: Omit<Report, "content" | "contents">;
  content: Blob | null;
}

/** What the worker can be asked to do. */
export interface Jobs {
  addRoots(file: File): Promise<Entry[]>;
  addOthers(file: File): Promise<Entry[]>;
  remove(id: string): void;
  check(message: File, document: File | undefined, revocation: boolean, at: Date): Promise<Checked>;
  open(file: File, password: string, keyPassword: string): Promise<KeyFacts[]>;
  addCertificates(file: File): Promise<{ keys: KeyFacts[]; own: boolean }>;
  close(): void;
  sign(file: File, detached: boolean): Promise<{ message: Blob; outOfDates: boolean }>;
  decrypt(file: File): Promise<Blob>;
}

export interface Call {
  id: number;
  job: keyof Jobs;
  parameters: unknown[];
}

export interface Failure {
  code: string;
  /** In English. */
  message: string;
}

export type Reply = { id: number } & (
  { result: unknown } | { failure: Failure } | { progress: number }
);
