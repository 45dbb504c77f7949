/** Deciding whether to trust a document or a certificate. */

import type { Validator } from "./bincurve.js";
import { type CertificateSource, files } from "./certificates.js";
import { BincurveError } from "./errors.js";
import { check, native, seconds, textOrBytes, using } from "./module.js";
import { type Fetcher, converse } from "./network.js";
import type { Contents } from "./opening.js";
import { type Document, Pipe, type Progress, feed, join } from "./pieces.js";
import type { CertificateReport, Report } from "./report.js";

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

export interface VerifyOptions {
  /** The document of a detached signature. If the message has its own, both must match. */
  content?: Document;
  /** The present. */
  at?: Date;
  /** Counts the bytes of the message, and then those of `content`. */
  onProgress?: Progress;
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

  /** Validates a signed message or a time-stamp. It rejects only if that cannot be read. */
  verifyCms(message: Contents, options: VerifyOptions = {}): Promise<Report> {
    return using(async (own) => {
      check(options, { content: "any", at: "any", onProgress: "function" });
      const { content, onProgress } = options;
      const [at, file] = [seconds(options.at), textOrBytes(message, "a message")];
      const pipe = new Pipe(file, onProgress);
      const signed = own(new (native().Signed)(pipe));
      pipe.finish();
      const attached = !signed.needs_content();
      if (content !== undefined) {
        await feed(content, signed.update.bind(signed), (read) => onProgress?.(file.length + read));
      }
      const json = await converse(this.fetch, (exchange) =>
        this.inner.verify_cms(signed, at, this.fetch !== undefined, exchange),
      );
      const report = JSON.parse(json) as Report;
      report.content = attached && report.verdict === "passed" ? join(pipe.content) : null;
      return report;
    });
  }

  /** Validates a certificate, or the leaf of a chain. */
  async verifyCertificate(
    certificate: CertificateSource,
    options: { at?: Date } = {},
  ): Promise<CertificateReport> {
    const at = seconds(check(options, { at: "any" }).at);
    const file = files([certificate], "the certificates")[0] as Uint8Array;
    const json = await converse(this.fetch, (exchange) =>
      this.inner.verify_certificate(file, at, this.fetch !== undefined, exchange),
    );
    return JSON.parse(json) as CertificateReport;
  }
}
