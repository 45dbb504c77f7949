/** Keys for ECDSA, ECDH and DSTU 4145. */

import type { Public, Secret } from "./bincurve.js";
import { BincurveError } from "./errors.js";
import { bytes, check, native, small, text, textOrBytes } from "./module.js";
import {
  type Contents,
  type LoadOptions,
  type Password,
  opening,
  passwordBytes,
} from "./opening.js";
import { Streams, checkArray } from "./pieces.js";

export type Scheme = "ecdsa" | "dstu4145";
export type ByteOrder = "little" | "big";
export type Cipher = "aes" | "aes-cbc" | "gost" | "kalyna";
export type PointForm = "uncompressed" | "compressed" | "hybrid";

export interface SchemeOptions {
  /** By default `dstu4145` on that standard's curves, and `ecdsa` on the rest. */
  scheme?: Scheme;
}

export interface SignOptions {
  /** By default `sha256`, or `gost34311` for DSTU 4145. */
  hash?: string;
  /** The message is its digest. */
  prehashed?: boolean;
  /** `der` by default. `raw` is r and s side by side. */
  format?: "der" | "raw";
  /** For DSTU 4145, `little` by default. */
  byteOrder?: ByteOrder;
}

export interface SaveOptions {
  password?: Password;
  /** With a password: `aes` by default, or a cipher that Ukrainian software reads. */
  cipher?: Cipher;
}

type SignArguments = [Uint8Array, string | undefined, boolean, boolean, string | undefined];

/** A long message is hashed in pieces, and never copied into the module. */
function signArguments(scheme: Scheme, message: Uint8Array, options: SignOptions): SignArguments {
  check(options, { hash: "string", prehashed: "boolean", format: "string", byteOrder: "string" });
  const { hash, prehashed = false, byteOrder } = options;
  const format: string = options.format ?? "der";
  if (format !== "der" && format !== "raw") {
    throw new BincurveError("invalid-option", "the format must be der or raw");
  }
  checkArray(bytes(message, "a message").length, "the message");
  if (prehashed || message.length <= 1 << 20) {
    return [small(message, "a digest"), hash, prehashed, format === "raw", byteOrder];
  }
  const streams = new Streams();
  const digest = streams.run(() => native().digest_for(scheme, hash, streams.reader(message)));
  return [digest, hash, true, format === "raw", byteOrder];
}

/** A public key that has passed every check. */
export class PublicKey {
  /** The curve's main name, such as `sect283k1`. */
  readonly curve: string;
  readonly scheme: Scheme;
  readonly #inner: Public;

  /** @internal */
  constructor(inner: Public) {
    this.#inner = inner;
    this.curve = inner.curve();
    this.scheme = inner.scheme() as Scheme;
  }

  /** @internal */
  static inner(key: PublicKey): Public {
    if (key instanceof PublicKey) return key.#inner;
    throw new TypeError("expected a PublicKey");
  }

  /** Reads a key file or a certificate. */
  static load(data: Contents, password?: Password | null, options: LoadOptions = {}): PublicKey {
    const file = textOrBytes(data, "a key file");
    return new PublicKey(native().Public.load(file, opening(password, options)));
  }

  /** Decodes a SEC 1 point, or the compressed form of DSTU 4145. */
  static fromBytes(
    curve: string,
    point: Uint8Array,
    options: SchemeOptions & { byteOrder?: ByteOrder } = {},
  ): PublicKey {
    const { scheme, byteOrder } = check(options, { scheme: "string", byteOrder: "string" });
    return new PublicKey(
      native().Public.from_bytes(
        text(curve, "a curve"),
        small(point, "a point"),
        scheme,
        byteOrder,
      ),
    );
  }

  /** False if the signature is wrong or not in the stated format. Throws for an unusable option. */
  verify(signature: Uint8Array, message: Uint8Array, options: SignOptions = {}): boolean {
    return this.#inner.verify(
      small(signature, "a signature"),
      ...signArguments(this.scheme, message, options),
    );
  }

  equals(other: PublicKey): boolean {
    return this.#inner.equals(PublicKey.inner(other));
  }

  /** The point: for ECDSA in a `form`, uncompressed by default, and for DSTU 4145 compressed. */
  toBytes(options: { form?: PointForm; byteOrder?: ByteOrder } = {}): Uint8Array {
    const { form, byteOrder } = check(options, { form: "string", byteOrder: "string" });
    return this.#inner.to_bytes(form, byteOrder);
  }

  /** A SubjectPublicKeyInfo. */
  toDer(): Uint8Array {
    return this.#inner.save(false);
  }

  /** `toDer` in PEM, as ASCII bytes. */
  toPem(): Uint8Array {
    return this.#inner.save(true);
  }
}

/** A private key. It stays in the module's memory, and is wiped by `free` or when it is collected. */
export class SecretKey {
  /** The curve's main name, such as `dstu4145-m257-pb`. */
  readonly curve: string;
  readonly scheme: Scheme;
  readonly #public: PublicKey;
  #inner: Secret | undefined;

  /** @internal */
  constructor(inner: Secret) {
    this.#inner = inner;
    this.#public = new PublicKey(inner.public_key());
    this.curve = this.#public.curve;
    this.scheme = this.#public.scheme;
  }

  /** @internal */
  static inner(key: SecretKey): Secret {
    if (key.#inner) return key.#inner;
    throw new BincurveError("freed", "the key has been freed");
  }

  /** Makes a key with Web Crypto's generator. */
  static generate(curve: string, options: SchemeOptions = {}): SecretKey {
    const { scheme } = check(options, { scheme: "string" });
    return new SecretKey(native().Secret.generate(text(curve, "a curve"), scheme));
  }

  /** Reads a file of one key. For a file of several, use `KeyStore`. */
  static load(data: Contents, password?: Password | null, options: LoadOptions = {}): SecretKey {
    const file = textOrBytes(data, "a key file");
    return new SecretKey(native().Secret.load(file, opening(password, options)));
  }

  /** The key whose scalar, from 1 to n - 1, has these big-endian bytes. */
  static fromBytes(curve: string, scalar: Uint8Array, options: SchemeOptions = {}): SecretKey {
    const { scheme } = check(options, { scheme: "string" });
    return new SecretKey(
      native().Secret.from_bytes(text(curve, "a curve"), small(scalar, "a scalar"), scheme),
    );
  }

  publicKey(): PublicKey {
    return this.#public;
  }

  /** ECDSA's signatures are deterministic (RFC 6979). */
  sign(message: Uint8Array, options: SignOptions = {}): Uint8Array {
    return SecretKey.inner(this).sign(...signArguments(this.scheme, message, options));
  }

  /** ECDH: x of the shared point. Pass it through a key-derivation function. */
  derive(peer: PublicKey, options: { cofactor?: boolean } = {}): Uint8Array {
    const { cofactor = false } = check(options, { cofactor: "boolean" });
    return SecretKey.inner(this).derive(PublicKey.inner(peer), cofactor);
  }

  /** The scalar, big-endian and as wide as n. */
  toBytes(): Uint8Array {
    return SecretKey.inner(this).to_bytes();
  }

  /** PKCS#8, encrypted if there is a password. */
  toDer(options: SaveOptions = {}): Uint8Array {
    return this.#save(false, options);
  }

  /** `toDer` in PEM, as ASCII bytes, which unlike a string can be wiped. */
  toPem(options: SaveOptions = {}): Uint8Array {
    return this.#save(true, options);
  }

  /** Wipes the key now. It cannot be used again. */
  free(): void {
    this.#inner?.free();
    this.#inner = undefined;
  }

  #save(pem: boolean, options: SaveOptions): Uint8Array {
    if (options.password === (null as unknown)) {
      throw new BincurveError("invalid-option", "the password is null; leave it out for none");
    }
    const { password, cipher } = check(options, { password: "any", cipher: "string" });
    if (cipher !== undefined && password === undefined) {
      throw new BincurveError("invalid-option", "a cipher needs a password");
    }
    // A variable that was never set must not give the key in the clear.
    if (password === undefined && Object.hasOwn(options, "password")) {
      throw new BincurveError("invalid-option", "the password is undefined; leave it out for none");
    }
    return SecretKey.inner(this).save(pem, passwordBytes(password), cipher);
  }
}
