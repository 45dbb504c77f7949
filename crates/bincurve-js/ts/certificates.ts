/** X.509 certificates. */

import type { Certificates } from "./bincurve.js";
import { inspect } from "./inspect.js";
import { PublicKey, SecretKey } from "./keys.js";
import { type Own, check, native, textOrBytes, using } from "./module.js";
import type { Contents } from "./opening.js";

/** A certificate, or a file of one or more: PEM, DER or `.p7b`. */
export type CertificateSource = Certificate | Contents;

type Facts = Omit<Certificate, "notBefore" | "notAfter"> & { notBefore: string; notAfter: string };

/** The keys are those of `bincurve inspect --json`. Text from the certificate is escaped. */
export interface CertificateDescription {
  subject: string;
  issuer: string;
  serial_number: string;
  not_before: string;
  not_after: string;
  signature_algorithm: string;
  subject_key_identifier?: string;
  authority_key_identifier?: string;
  common_name: string | null;
  surname: string | null;
  given_name: string | null;
  organization: string | null;
  title: string | null;
  /** What it claims. */
  qualified: boolean;
  rnokpp: string | null;
  edrpou: string | null;
  usages: string[];
  ca: boolean;
  crl_urls?: string[];
  ocsp_urls?: string[];
  issuer_urls?: string[];
  tsa_urls?: string[];
  /** Why its key cannot be used, in English. */
  problem: string | null;
  [key: string]: unknown;
}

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
  /** Whether its basic constraints make it a certification authority. */
  readonly isCa: boolean;
  /** Whether it names itself as its issuer, as a root does. */
  readonly isSelfIssued: boolean;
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
    this.isCa = facts.isCa;
    this.isSelfIssued = facts.isSelfIssued;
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

  /** Whether it is the certificate of this key. */
  isFor(key: PublicKey | SecretKey): boolean {
    const publicKey = key instanceof SecretKey ? key.publicKey() : key;
    return native().certificate_has_key(this.#der, PublicKey.inner(publicKey));
  }

  /** All that it says, as plain data: the holder's names, key identifiers and addresses. */
  describe(): CertificateDescription {
    return inspect(this.#der) as unknown as CertificateDescription;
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
