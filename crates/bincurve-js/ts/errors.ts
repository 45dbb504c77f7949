import type { Finding } from "./report.js";

/** An input cannot be used. `code` is stable, and the wording of `message` is not. */
export class BincurveError extends Error {
  override name = "BincurveError";
  /** The cause in kebab case, such as `malformed` or `wrong-kind`. `codes()` lists them all. */
  readonly code: string;
  /** Where a malformed file goes wrong, in bytes from its start, if that is known. */
  readonly position: number | null;

  constructor(code: string, message: string, position: number | null = null) {
    super(message);
    this.code = code;
    this.position = position;
  }
}

/** The password is missing (`password-required`) or wrong (`wrong-password`). */
export class PasswordError extends BincurveError {
  override name = "PasswordError";
}

/** An input is of a kind that bincurve does not handle, such as an RSA key. */
export class UnsupportedError extends BincurveError {
  override name = "UnsupportedError";
}

/** The inputs are sound, and the job was not done with them, as when a server does not answer. */
export class RefusedError extends BincurveError {
  override name = "RefusedError";
  /** The reasons, the weightiest first. */
  readonly findings: readonly Finding[];

  constructor(code: string, message: string, findings: readonly Finding[] = []) {
    super(code, message);
    this.findings = findings;
  }
}

/** @internal The module calls this for each error that it throws. */
export function makeError(code: string, message: string, position?: number): BincurveError {
  if (code.includes("password")) return new PasswordError(code, message);
  if (["unsupported", "unknown-oid", "custom-curve"].includes(code)) {
    return new UnsupportedError(code, message);
  }
  return new BincurveError(code, message, position);
}

/** @internal Likewise, with findings in JSON. */
export function makeRefusal(message: string, findings: string): RefusedError {
  return new RefusedError("refused", message, JSON.parse(findings) as Finding[]);
}
