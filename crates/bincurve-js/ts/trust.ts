/** Deciding whether to trust a document or a certificate. */

import type { Validator } from "./bincurve.js";
import { type CertificateSource, files } from "./certificates.js";
import { BincurveError } from "./errors.js";
import type { SignedFile } from "./job.js";
import { check, native, seconds } from "./module.js";
import { type Fetcher, converse } from "./network.js";
import type { Contents } from "./opening.js";
import type { CertificateReport, Report } from "./report.js";
import { VERIFYING, type ValidateOptions, type VerifyOptions, validate } from "./validation.js";

export interface TrustOptions {
  /** More certificates for paths, which are not trusted for themselves. */
  certificates?: readonly CertificateSource[];
  crls?: readonly Contents[];
  ocsp?: readonly Contents[];
  /** False waives revocation, which the report then says. */
  revocation?: boolean;
  /** Accepts SHA-1 and curves under 112 bits. */
  allowWeak?: boolean;
  allowCustomCurve?: boolean;
  /** Gets OCSP answers, CRLs and issuers. Without it nothing is fetched. */
  fetch?: Fetcher;
}

export interface CheckOptions extends Omit<VerifyOptions, "at"> {
  /** Any that the message lacks. */
  certificates?: readonly CertificateSource[];
  allowCustomCurve?: boolean;
}

/** Anchors, other certificates and revocation data. Make one, and use it for many documents. */
export class Trust {
  /** @internal */
  readonly fetch: Fetcher | undefined;
  #inner: Validator | undefined;

  /** Only `anchors` are trusted. None is built in. */
  constructor(anchors: readonly CertificateSource[], options: TrustOptions = {}) {
    check(options, {
      certificates: "any",
      crls: "any",
      ocsp: "any",
      revocation: "boolean",
      allowWeak: "boolean",
      allowCustomCurve: "boolean",
      fetch: "function",
    });
    const { revocation = true, allowWeak = false, allowCustomCurve = false } = options;
    this.#inner = new (native().Validator)(revocation, allowWeak, allowCustomCurve);
    this.fetch = options.fetch;
    for (const file of files(anchors, "the anchors")) this.inner.add_anchors(file);
    for (const kind of ["certificates", "crls", "ocsp"] as const) {
      for (const file of files(options[kind] ?? [], kind)) this.inner[`add_${kind}`](file);
    }
  }

  /** @internal */
  get inner(): Validator {
    if (this.#inner) return this.#inner;
    throw new BincurveError("freed", "the Trust has been freed");
  }

  /** Gives its memory back now, and not when it is collected. It cannot be used again. */
  free(): void {
    this.#inner?.free();
    this.#inner = undefined;
  }

  /**
   * Gives a verdict on a signed file of any format, and on any message inside it. One that cannot be
   * read is `indeterminate`, and the report's `error` says why.
   */
  async validate(file: SignedFile, options: ValidateOptions = {}): Promise<Report> {
    check(options, { ...VERIFYING, key: "any", contentName: "string" });
    return validate({ trust: () => this.inner, fetch: this.fetch, cmsOnly: false }, file, options);
  }

  /** Gives a verdict on one CMS message. It rejects only if that cannot be read. */
  async verifyCms(message: SignedFile, options: VerifyOptions = {}): Promise<Report> {
    const judge = { trust: () => this.inner, fetch: this.fetch, cmsOnly: true };
    return validate(judge, message, check(options, VERIFYING));
  }

  /** Validates a certificate, or the leaf of a chain. */
  async verifyCertificate(
    certificate: CertificateSource,
    options: { at?: Date } = {},
  ): Promise<CertificateReport> {
    const [at, clock] = [seconds(check(options, { at: "any" }).at), seconds()];
    const file = files([certificate], "the certificates")[0] as Uint8Array;
    const json = await converse(this.fetch, (exchange) =>
      this.inner.verify_certificate(file, at, clock, this.fetch !== undefined, exchange),
    );
    return JSON.parse(json) as CertificateReport;
  }
}

/**
 * Checks the mathematics of each signature in a CMS message, and nothing else. Anyone can put any
 * name in a certificate, so `verdict` is null, and `valid` says only that the signatures hold.
 */
export async function checkSignatures(
  message: SignedFile,
  options: CheckOptions = {},
): Promise<Report<null>> {
  const { content, signer, text, timeStamp, extract, name, onProgress } = VERIFYING;
  const common = { content, signer, text, timeStamp, extract, name, onProgress };
  check(options, { ...common, certificates: "any", allowCustomCurve: "boolean" });
  const { certificates, allowCustomCurve } = options;
  const trust = new Trust([], { certificates, allowCustomCurve });
  try {
    const judge = { trust: () => trust.inner, cmsOnly: true, signaturesOnly: true };
    return (await validate(judge, message, options)) as unknown as Report<null>;
  } finally {
    trust.free();
  }
}
