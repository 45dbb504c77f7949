/** Key stores. */

import type { Store } from "./bincurve.js";
import { Certificate } from "./certificates.js";
import { BincurveError } from "./errors.js";
import { SecretKey } from "./keys.js";
import { type Own, native, textOrBytes, using } from "./module.js";
import { type Contents, type LoadOptions, type Password, opening } from "./opening.js";

/** The keys and certificates of PKCS#12, JKS, Key-6.dat or a plain key file, in the file's order. */
export class KeyStore {
  readonly keys: readonly SecretKey[];
  /** Most Ukrainian key files hold none. */
  readonly certificates: readonly Certificate[];
  /** A sentence for each key that was passed over, such as an RSA one. */
  readonly skipped: readonly string[];
  #inner: Store | undefined;

  private constructor(inner: Store) {
    this.#inner = inner;
    this.skipped = inner.skipped();
    this.keys = inner.keys().map((key) => new SecretKey(key));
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
