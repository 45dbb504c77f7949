/** Reports. Their keys are those of `bincurve validate --json`. */

export type Verdict = "passed" | "failed" | "indeterminate";

/** One reason for a verdict, or one thing that was not checked. */
export interface Finding {
  /** Stable, such as `no-path` or `revoked`. */
  code: string;
  effect: "failed" | "indeterminate" | "note" | "not-checked";
  /** The signer's number, from 1, in the findings of a whole report. */
  signer: number | null;
  role:
    | "time-stamp"
    | "content-time-stamp"
    | "archive-time-stamp"
    | "countersignature"
    | "ocsp-responder"
    | "crl-issuer"
    | null;
  /** The name in the certificate that it is about, or a server's address. */
  subject: string | null;
  time: string | null;
  detail: string | null;
  /** Which kind of this code it is, as a stable name, where a code has several. */
  cause: string | null;
  /** The name of the certificate that is missing. */
  missing: string | null;
  /** These three tell which certificate is meant, the last two in hex. */
  issuer: string | null;
  serial_number: string | null;
  key_identifier: string | null;
  /** Where what is missing can be had: a stranger's text. */
  address: string | null;
  /** The whole finding in English. */
  text: string;
  remedy: string | null;
}

interface Judged<V> {
  verdict: V;
  reasons: string[];
  not_checked: string[];
  /** `reasons` and `not_checked` again, for programs and translations. */
  findings: Finding[];
}

/** Times are in RFC 3339. */
export interface SignerReport<V = Verdict> extends Judged<V> {
  valid: boolean | null;
  problem: string | null;
  subject: string | null;
  common_name: string | null;
  surname: string | null;
  given_name: string | null;
  organization: string | null;
  title: string | null;
  /** What the certificate claims. */
  qualified: boolean | null;
  issuer: string | null;
  serial_number: string | null;
  rnokpp: string | null;
  edrpou: string | null;
  usages: string[];
  policies: string[];
  qc_statements: string[];
  hash: string | null;
  signature_hash: string | null;
  level: "cms" | "bes" | "t" | "c" | "x-long" | "archive" | null;
  /** The signer's own claim. */
  signing_time: string | null;
  time_stamp: string | null;
  content_time_stamp: string | null;
  archive_time_stamp: string | null;
  validation_time: string | null;
  /** The subjects, from the signer to the anchor. */
  path: string[];
  countersignatures: SignerReport<V>[];
}

export type Format = "cades" | "xades" | "pades" | "asic-s" | "asic-e";

/** One thing that is signed. */
export interface DocumentReport {
  /** A stranger's text. */
  name: string | null;
  size: number | null;
  /** The numbers, from 1, of those who signed it. */
  signers: number[];
}

export interface Report<V = Verdict> extends Judged<V> {
  file: string | null;
  format: Format | null;
  /** A time-stamp alone shows that data existed, and not that anyone signed it. */
  kind: "signed message" | "time-stamp";
  /** True only if the verdict is `passed` or, where there is none, every signature holds. */
  valid: boolean;
  signers: SignerReport<V>[];
  documents: DocumentReport[];
  /** The very bytes that were signed, of each document in the file. Empty unless it is `valid`. */
  contents: { name: string | null; content: Uint8Array }[];
  /** The one of `contents`, if there is just one. */
  content: Uint8Array | null;
  /** Why the file could not be read. */
  error: { code: string; message: string } | null;
}

export interface CertificateReport extends Judged<Verdict> {
  kind: "certificate";
  /** True only if the verdict is `passed`. */
  valid: boolean;
  subject: string;
  issuer: string;
  rnokpp: string | null;
  edrpou: string | null;
  path: string[];
}
