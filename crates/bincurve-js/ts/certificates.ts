/** X.509 certificates. */

import type { Certificates } from "./bincurve.js";
import { PublicKey } from "./keys.js";
import { type Own, check, native, textOrBytes, using } from "./module.js";
import type { Contents } from "./opening.js";

/** A certificate, or a file of one or more: PEM, DER or `.p7b`. */
export type CertificateSource = Certificate | Contents;

type Facts = Omit<Certificate, "notBefore" | "notAfter"> & { notBefore: string; notAfter: string };

/** A certificate with any kind of key. Loading it checks nothing: `Trust` does. */
export class Certificate {
  /** As in `C=UA, CN=Example`, with control characters escaped. */
  readonly subject: string;
  readonly issuer: string;
  /** In hex. */
  readonly serialNumber: string;
  readonly notBefore: Date;
  readonly notAfter: Date;
  /** A person's tax number in Ukraine. */
  readonly rnokpp: string | null;
  /** An organisation's number in Ukraine. */
  readonly edrpou: string | null;
  /** Such as `sign` and `key-agreement`. */
  readonly usages: readonly string[];
  readonly #der: Uint8Array;

  private constructor(facts: Facts, der: Uint8Array) {
    this.subject = facts.subject;
    this.issuer = facts.issuer;
    this.serialNumber = facts.serialNumber;
    this.notBefore = new Date(facts.notBefore);
    this.notAfter = new Date(facts.notAfter);
    this.rnokpp = facts.rnokpp;
    this.edrpou = facts.edrpou;
    this.usages = facts.usages;
    this.#der = der;
  }

  /** @internal */
  static listed(list: Certificates): Certificate[] {
    const all = JSON.parse(list.describe()) as Facts[];
    return all.map((facts, index) => new Certificate(facts, list.der(index)));
  }

  /** The certificate of a file or, of a chain, the one that issued none of the others. */
  static load(data: Contents): Certificate {
    return using((own) => Certificate.listed(gather(own, [data], "leaf"))[0] as Certificate);
  }

  /** Every certificate of a file, a bundle or a signed message. */
  static loadAll(data: Contents): Certificate[] {
    return using((own) => Certificate.listed(gather(own, [data], "all")));
  }

  /** Throws for a key that bincurve cannot use, such as an RSA one. */
  publicKey(options: { allowCustomCurve?: boolean } = {}): PublicKey {
    const { allowCustomCurve = false } = check(options, { allowCustomCurve: "boolean" });
    return new PublicKey(native().certificate_key(this.#der, allowCustomCurve));
  }

  toDer(): Uint8Array {
    return this.#der.slice();
  }

  toPem(): string {
    return native().certificate_pem(this.#der);
  }
}

/** @internal The content of each file in a list. */
export function files(sources: readonly CertificateSource[], what: string): Uint8Array[] {
  if (!Array.isArray(sources)) throw new TypeError(`${what} must be an array`);
  return sources.map((source: unknown) =>
    source instanceof Certificate ? source.toDer() : textOrBytes(source, `each of ${what}`),
  );
}

/** @internal All the certificates of some files, or the leaf of each. */
export function gather(
  own: Own,
  sources: readonly CertificateSource[],
  which: "all" | "leaf",
): Certificates {
  const list = own(new (native().Certificates)());
  for (const file of files(sources, "the certificates")) list[`add_${which}`](file);
  return list;
}
