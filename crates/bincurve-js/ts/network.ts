/** Time-stamps and revocation data, through the caller's function alone. */

import type { Exchange } from "./bincurve.js";
import { bytes, native, using } from "./module.js";

export interface FetchRequest {
  purpose: "time-stamp" | "ocsp" | "crl" | "issuer";
  url: string;
  /** Whether the address is from a certificate, and so a stranger's text. */
  fromCertificate: boolean;
  /** What to POST. Without it the request is a GET. */
  body?: Uint8Array<ArrayBuffer>;
  contentType?: string;
  /** A longer answer is refused, so stop reading there. */
  maxLength: number;
}

/**
 * Gives the body of the response, or throws. It must limit time and redirects and, on a server,
 * refuse private addresses.
 */
export type Fetcher = (request: FetchRequest) => Uint8Array | Promise<Uint8Array>;

/**
 * @internal Runs `job` again after each request that it makes, until it has a result. If it waits
 * for something else, `answerOther` provides that.
 */
export function converse<T>(
  fetch: Fetcher | undefined,
  job: (exchange: Exchange) => T | undefined,
  answerOther?: () => Promise<void>,
): Promise<T> {
  return using(async (own) => {
    const exchange = own(new (native().Exchange)());
    for (;;) {
      const result = job(exchange);
      if (result !== undefined) return result;
      const question = exchange.question();
      if (!question && answerOther) {
        await answerOther();
        continue;
      }
      if (!question || !fetch) throw new TypeError("this needs the option fetch");
      const { purpose, url, body, content_type, max_length, from_certificate } = own(question);
      const request = {
        purpose,
        url,
        body,
        contentType: content_type,
        maxLength: max_length,
        fromCertificate: from_certificate,
      };
      try {
        const answer = bytes(await fetch(request as FetchRequest), "what fetch gives");
        exchange.answer(answer.subarray(0, max_length + 1), "");
      } catch (error) {
        exchange.answer(undefined, error instanceof Error ? error.message : String(error));
      }
    }
  });
}
