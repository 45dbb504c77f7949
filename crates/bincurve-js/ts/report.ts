/** Reports. Their keys are those of `bincurve verify-cms --json`. */

export type Verdict = "passed" | "failed" | "indeterminate";

/** One reason for a verdict, or one thing that was not checked. */
export interface Finding {
  /** Stable, such as `no-path` or `revoked`. */
  code: string;
  effect: "failed" | "indeterminate" | "note" | "not-checked";
  /** The signer's number, from 1, in the findings of a whole report. */
  signer: number | null;
  role: "time-stamp" | "content-time-stamp" | "countersignature" | "ocsp-responder" | null;
  /** The name in the certificate that it is about, or a server's address. */
  subject: string | null;
  time: string | null;
  detail: string | null;
  /** The whole finding in English. */
  text: string;
  remedy: string | null;
}

interface Judged {
  verdict: Verdict;
  reasons: string[];
  not_checked: string[];
  /** `reasons` and `not_checked` again, for programs and translations. */
  findings: Finding[];
}

/** Times are in RFC 3339. */
export interface SignerReport extends Judged {
  valid: boolean | null;
  problem: string | null;
  subject: string | null;
  issuer: string | null;
  serial_number: string | null;
  rnokpp: string | null;
  edrpou: string | null;
  usages: string[];
  policies: string[];
  qc_statements: string[];
  hash: string | null;
  signature_hash: string | null;
  level: "cms" | "bes" | "t" | "c" | "x-long" | null;
  /** The signer's own claim. */
  signing_time: string | null;
  time_stamp: string | null;
  content_time_stamp: string | null;
  validation_time: string | null;
  /** The subjects, from the signer to the anchor. */
  path: string[];
  countersignatures: SignerReport[];
}

export interface Report extends Judged {
  /** A time-stamp alone shows that data existed, and not that anyone signed it. */
  kind: "signed message" | "time-stamp";
  /** True only if the verdict is `passed`. */
  valid: boolean;
  signers: SignerReport[];
  /** The document in the message, only if the verdict is `passed`. */
  content: Uint8Array | null;
}

export interface CertificateReport extends Judged {
  kind: "certificate";
  /** True only if the verdict is `passed`. */
  valid: boolean;
  subject: string;
  issuer: string;
  rnokpp: string | null;
  edrpou: string | null;
  path: string[];
}
