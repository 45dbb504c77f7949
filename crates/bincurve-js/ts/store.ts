/** Key stores. */

import type { Store } from "./bincurve.js";
import { Certificate, type CertificateSource, gather } from "./certificates.js";
import { BincurveError } from "./errors.js";
import { SecretKey } from "./keys.js";
import { type Own, native, seconds, textOrBytes, using } from "./module.js";
import { type Contents, type LoadOptions, type Password, opening } from "./opening.js";

interface Labels {
  /** Its number among the file's keys, from 1. */
  entry: number;
  /** Its alias or friendly name, as the file has it. */
  name: string | null;
}

/** A key of a store. To sign with this one, give `key` and its certificate. */
export interface KeyEntry extends Labels {
  key: SecretKey;
  /** In hex. It is usually the subject key identifier of the key's certificate. */
  identifier: string;
}

/** A key that was passed over, such as an RSA one, with the error that says why. */
export interface UnusableEntry extends Labels {
  code: string;
  message: string;
}

interface Facts {
  format: string | null;
  integrity: string | null;
  entries: Omit<KeyEntry, "key">[];
  unusable: UnusableEntry[];
}

/** The keys and certificates of PKCS#12, JKS, Key-6.dat or a plain key file, in the file's order. */
export class KeyStore {
  readonly keys: readonly SecretKey[];
  /** Most Ukrainian key files hold none. */
  readonly certificates: readonly Certificate[];
  /** `keys` again, with what the file says of each. */
  readonly entries: readonly KeyEntry[];
  readonly unusable: readonly UnusableEntry[];
  /** A sentence for each of `unusable`. */
  readonly skipped: readonly string[];
  /** Such as `pkcs12` or `jks`. */
  readonly format: string | null;
  /** What protects the file from change, if anything does. */
  readonly integrity: string | null;
  #inner: Store | undefined;

  private constructor(inner: Store) {
    const { format, integrity, entries, unusable } = JSON.parse(inner.describe()) as Facts;
    this.#inner = inner;
    [this.format, this.integrity, this.unusable] = [format, integrity, unusable];
    this.skipped = unusable.map(({ entry, message }) => `entry ${String(entry)}: ${message}`);
    this.keys = inner.keys().map((key) => new SecretKey(key));
    this.entries = entries.map((facts, i) => ({ ...facts, key: this.keys[i] as SecretKey }));
    this.certificates = using((own) => Certificate.listed(own(inner.certificates())));
  }

  /** Tells the format by the content, and checks the file's integrity. */
  static load(data: Contents, password?: Password | null, options: LoadOptions = {}): KeyStore {
    const file = textOrBytes(data, "a key file");
    return new KeyStore(native().Store.load(file, opening(password, options)));
  }

  /** @internal */
  static inner(own: Own, keys: KeyStore | SecretKey): Store {
    if (keys instanceof SecretKey) return own(native().Store.of(SecretKey.inner(keys)));
    if (!(keys instanceof KeyStore)) throw new TypeError("expected a KeyStore or a SecretKey");
    if (keys.#inner) return keys.#inner;
    throw new BincurveError("freed", "the key store has been freed");
  }

  /** Wipes every key now, those in `keys` too. */
  free(): void {
    for (const key of this.keys) key.free();
    this.#inner?.free();
    this.#inner = undefined;
  }
}

/**
 * The certificate in whose name these keys would sign, or with `key-agreement` encrypt. It throws as
 * signing would: `own-certificate-required`, `foreign-certificate`, `entry-required` and the like.
 */
export function identity(
  keys: KeyStore | SecretKey,
  certificates: readonly CertificateSource[] = [],
  purpose: "sign" | "key-agreement" = "sign",
): Certificate {
  if (!["sign", "key-agreement"].includes(purpose)) {
    throw new BincurveError("invalid-option", "the purpose must be sign or key-agreement");
  }
  return using((own) => {
    const [store, given] = [KeyStore.inner(own, keys), gather(own, certificates, "all")];
    const found = own(store.identity(given, purpose === "sign", seconds()));
    return Certificate.listed(found)[0] as Certificate;
  });
}
