/** All that is public but `init`, which differs by platform. */

export {
  Certificate,
  type CertificateDescription,
  type CertificateSource,
} from "./certificates.js";
export { type DecryptOptions, type EncryptOptions, decrypt, encrypt } from "./envelopes.js";
export { BincurveError, PasswordError, RefusedError, UnsupportedError } from "./errors.js";
export {
  type Codes,
  type Inspection,
  codes,
  curves,
  digest,
  identify,
  inspect,
} from "./inspect.js";
export type { Digest, OnWarning, SignedFile, Transport } from "./job.js";
export { PublicKey, SecretKey } from "./keys.js";
export type {
  ByteOrder,
  Cipher,
  PointForm,
  SaveOptions,
  Scheme,
  SchemeOptions,
  SignOptions,
} from "./keys.js";
export type { ModuleSource } from "./module.js";
export type { FetchRequest, Fetcher } from "./network.js";
export type { Contents, LoadOptions, Password } from "./opening.js";
export type { Document, Progress, Write } from "./pieces.js";
export type {
  CertificateReport,
  DocumentReport,
  Finding,
  Format,
  Report,
  SignerReport,
  Verdict,
} from "./report.js";
export { ExternalKey, extend, signAsic, signCms, signPdf, signXml } from "./signing.js";
export type {
  ExtendOptions,
  Level,
  SignAsicOptions,
  SignCmsOptions,
  SignDigest,
  SignDocumentOptions,
  SignPdfOptions,
  SignXmlOptions,
  SigningKeys,
} from "./signing.js";
export { type KeyEntry, KeyStore, type UnusableEntry, identity } from "./store.js";
export { type CheckOptions, Trust, type TrustOptions, checkSignatures } from "./trust.js";
export type { ValidateOptions, VerifyOptions } from "./validation.js";
