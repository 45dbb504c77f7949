/** An input cannot be used. `code` is stable, and the wording of `message` is not. */
export class BincurveError extends Error {
  override name = "BincurveError";
  /** The cause in kebab case, such as `malformed`, `wrong-kind` or `limit-exceeded`. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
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

/** A signature could not be raised to the level that was asked for, so there is none. */
export class RefusedError extends BincurveError {
  override name = "RefusedError";
}

/** @internal The module calls this for each error that it throws. */
export function makeError(code: string, message: string): BincurveError {
  if (code.includes("password")) return new PasswordError(code, message);
  if (["unsupported", "unknown-oid", "custom-curve"].includes(code)) {
    return new UnsupportedError(code, message);
  }
  return new (code === "refused" ? RefusedError : BincurveError)(code, message);
}
