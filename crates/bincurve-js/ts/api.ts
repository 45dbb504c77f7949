/** All that is public but `init`, which differs by platform. */

export { Certificate, type CertificateSource } from "./certificates.js";
export {
  type EncryptOptions,
  type SignCmsOptions,
  decrypt,
  encrypt,
  signCms,
} from "./documents.js";
export { BincurveError, PasswordError, RefusedError, UnsupportedError } from "./errors.js";
export { type Inspection, curves, inspect } from "./inspect.js";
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
export type { Document, Progress } from "./pieces.js";
export type { CertificateReport, Finding, Report, SignerReport, Verdict } from "./report.js";
export { KeyStore } from "./store.js";
export { Trust, type TrustOptions, type VerifyOptions } from "./trust.js";
