/** Running the library's validation, for `Trust` and for `checkSignatures`. */

import type { Validator } from "./bincurve.js";
import type { CertificateSource } from "./certificates.js";
import { BincurveError } from "./errors.js";
import {
  type Digest,
  type SignedFile,
  addDocument,
  isDigest,
  nameOf,
  newJob,
  setFile,
} from "./job.js";
import type { SecretKey } from "./keys.js";
import { isBytes, native, seconds, using } from "./module.js";
import { type Fetcher, converse } from "./network.js";
import { type Document, type Progress, Streams, Writer } from "./pieces.js";
import type { Report } from "./report.js";
import { KeyStore } from "./store.js";

export interface VerifyOptions {
  /** The document of a detached signature. If the message has its own, both must match. */
  content?: Document | Digest;
  /** The present. */
  at?: Date;
  /** The certificate of one who must have signed, or several. */
  signer?: CertificateSource | readonly CertificateSource[];
  /** Accepts a signature over `content` with CRLF for each LF. */
  text?: boolean;
  /** Accepts a time-stamp token alone. Anyone can get one, so it is no signature. */
  timeStamp?: boolean;
  /** False leaves the documents out of the report, which then takes no memory for them. */
  extract?: boolean;
  /** What the report calls the file. By default it is the name of the `File`. */
  name?: string;
  /** Counts the bytes of the file, and then those of `content`. */
  onProgress?: Progress;
}

export interface ValidateOptions extends VerifyOptions {
  /** Opens envelopes on the way. */
  key?: KeyStore | SecretKey;
  /** The name of `content`, by which a detached XML signature knows it. */
  contentName?: string;
}

/** @internal */
export const VERIFYING = {
  content: "any",
  at: "any",
  signer: "any",
  text: "boolean",
  timeStamp: "boolean",
  extract: "boolean",
  name: "string",
  onProgress: "function",
} as const;

/** @internal */
export interface Judge {
  trust: () => Validator;
  fetch?: Fetcher;
  cmsOnly: boolean;
  signaturesOnly?: boolean;
}

function demanded(signer: VerifyOptions["signer"]): readonly CertificateSource[] {
  const all = signer === undefined ? [] : [signer].flat();
  // A look-up that found nobody must not turn into no demand.
  if (signer === undefined || all.length > 0) return all;
  throw new BincurveError(
    "invalid-option",
    "signer is an empty list; leave it out to demand nobody",
  );
}

/** @internal A file of any format that cannot be read has a report. One CMS message rejects. */
export function validate(
  judge: Judge,
  file: SignedFile,
  options: ValidateOptions,
): Promise<Report> {
  return using(async (own) => {
    const { trust, fetch, cmsOnly, signaturesOnly } = judge;
    const { content, key, name = nameOf(file) } = options;
    const choices = { ...options, cmsOnly, signaturesOnly, online: fetch !== undefined };
    const job = newJob(own, choices, demanded(options.signer), "leaf");
    if (key !== undefined) job.set_keys(KeyStore.inner(own, key));
    const inquiry = own(
      new (native().Inquiry)(options.at === undefined ? undefined : seconds(options.at)),
    );
    const streams = new Streams(options.onProgress);
    trust();
    await setFile(job, streams, file, name);

    const read = async (): Promise<string> => {
      const isCms = cmsOnly || streams.run(() => job.is_cms());
      const inPieces = isCms && content !== undefined && !isBytes(content) && !isDigest(content);
      if (content !== undefined && !inPieces)
        await addDocument(job, streams, content, options.contentName);
      if (isCms)
        streams.run(() => {
          inquiry.open_cms(job, trust());
        });
      if (inPieces) {
        // An empty document is given too.
        inquiry.update(new Uint8Array());
        await streams.feed(content, (piece) => {
          inquiry.update(piece);
        });
      }
      return converse(fetch, (exchange) =>
        streams.run(() => inquiry.judge(job, trust(), exchange)),
      );
    };
    let json: string;
    let error: Report["error"] = null;
    try {
      json = await read();
    } catch (thrown) {
      if (
        cmsOnly ||
        !(thrown instanceof BincurveError) ||
        streams.threw(thrown) ||
        thrown.code === "freed"
      )
        throw thrown;
      error = { code: thrown.code, message: thrown.message };
      json = native().unreadable(name, thrown.message);
    }

    const contents = Array.from({ length: inquiry.count() }, (_, index) => {
      const out = new Writer(streams, undefined, "a document");
      return { name: streams.run(() => inquiry.extract(index, out)) ?? null, content: out.join() };
    });
    const only = contents.length === 1 ? contents[0] : undefined;
    return { ...(JSON.parse(json) as Report), contents, content: only?.content ?? null, error };
  });
}
