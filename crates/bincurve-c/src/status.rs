//! Status codes. They are integers, since compilers for firmware differ on the size of an enum.

use core::ffi::{c_char, c_int};

use bincurve::Error;

/// BINCURVE_OK or a failure. Later versions may add failures.
pub type Status = c_int;

/// Done. From a verification: the signature is right.
pub const BINCURVE_OK: Status = 0;
/// A signature or a confirmation tag is wrong. Every later code means that an input cannot be used.
pub const BINCURVE_INVALID_SIGNATURE: Status = 1;
/// A pointer that is needed is null.
pub const BINCURVE_NULL_POINTER: Status = 2;
/// An output buffer is too small.
pub const BINCURVE_BUFFER_TOO_SMALL: Status = 3;
/// A constant is not one that the function takes, or a pointer or a length is impossible.
pub const BINCURVE_BAD_ARGUMENT: Status = 4;
/// A key or an agreement is cleared, or was never made.
pub const BINCURVE_NOT_INITIALISED: Status = 5;
/// No curve in this build has this name.
pub const BINCURVE_UNKNOWN_CURVE: Status = 6;
/// No hash in this build has this name.
pub const BINCURVE_UNKNOWN_HASH: Status = 7;
/// Two keys are on different curves.
pub const BINCURVE_CURVE_MISMATCH: Status = 8;
/// An input has the wrong length.
pub const BINCURVE_BAD_LENGTH: Status = 9;
/// A scalar is not below the curve's order, or a private key is 0.
pub const BINCURVE_BAD_SCALAR: Status = 10;
/// A point is not a finite point of the curve's prime-order subgroup.
pub const BINCURVE_BAD_POINT: Status = 11;
/// An input does not follow its format.
pub const BINCURVE_MALFORMED: Status = 12;
/// An input uses a curve, a cipher or a kind of key that this library does not handle.
pub const BINCURVE_UNSUPPORTED: Status = 13;
/// A key is of the wrong kind: public for private, or of the other signature scheme.
pub const BINCURVE_WRONG_KIND: Status = 14;
/// A private key does not match its stored public key or its certificate.
pub const BINCURVE_KEY_MISMATCH: Status = 15;
/// A file holds several different keys.
pub const BINCURVE_SEVERAL_KEYS: Status = 16;
/// A key is encrypted, and no password was given.
pub const BINCURVE_PASSWORD_REQUIRED: Status = 17;
/// The password does not decrypt the key.
pub const BINCURVE_WRONG_PASSWORD: Status = 18;
/// A file, a message or the cost of a password hash is over its limit.
pub const BINCURVE_LIMIT_EXCEEDED: Status = 19;
/// The random generator failed.
pub const BINCURVE_RANDOM_FAILED: Status = 20;
/// The variable BINCURVE_BACKEND names no back end that this CPU can run.
pub const BINCURVE_BAD_BACKEND: Status = 21;
/// A fault in the library.
pub const BINCURVE_INTERNAL_ERROR: Status = 22;
/// No key of the file has this number, name or identifier.
pub const BINCURVE_UNKNOWN_ENTRY: Status = 23;
/// A store's password is right, but that of a key in it is missing or wrong.
pub const BINCURVE_WRONG_KEY_PASSWORD: Status = 24;
/// A certificate is not the key's, or its key usage does not allow this.
pub const BINCURVE_UNFIT_CERTIFICATE: Status = 25;
/// Nothing in a document is wrong, but something could not be checked. It must not be trusted.
pub const BINCURVE_INDETERMINATE: Status = 26;
/// The inputs are sound, and a job was not done with them. The findings of its report say why.
pub const BINCURVE_REFUSED: Status = 27;
/// A function that the caller gave failed, or a temporary file could not be written.
pub const BINCURVE_IO_FAILED: Status = 28;
/// None of the keys opens an envelope.
pub const BINCURVE_NOT_A_RECIPIENT: Status = 29;
/// An envelope was made with the sender's key, whose certificate was not given.
pub const BINCURVE_SENDER_REQUIRED: Status = 30;

/// A status other than success, which `?` can make of the library's error.
pub(crate) struct Failure(pub Status);

pub(crate) type Result<T = ()> = core::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use Error::*;
        Self(match error {
            InvalidSignature => BINCURVE_INVALID_SIGNATURE,
            UnknownBackend | UnsupportedBackend => BINCURVE_BAD_BACKEND,
            UnknownCurve { .. } | CurveNotBuilt { .. } => BINCURVE_UNKNOWN_CURVE,
            UnknownHash => BINCURVE_UNKNOWN_HASH,
            CurveMismatch { .. } => BINCURVE_CURVE_MISMATCH,
            DigestLength { .. } | Length { .. } => BINCURVE_BAD_LENGTH,
            ScalarOutOfRange => BINCURVE_BAD_SCALAR,
            CoordinateOutOfRange | NotOnCurve | NotInSubgroup | PointAtInfinity => {
                BINCURVE_BAD_POINT
            }
            InvalidElement { .. } => BINCURVE_BAD_POINT,
            Malformed { .. } | InvalidParameters { .. } | CurveRequired => BINCURVE_MALFORMED,
            WrongKind { .. } => BINCURVE_WRONG_KIND,
            KeyMismatch | CertificateMismatch => BINCURVE_KEY_MISMATCH,
            UnfitCertificate { .. } => BINCURVE_UNFIT_CERTIFICATE,
            SeveralKeys | EntryRequired => BINCURVE_SEVERAL_KEYS,
            UnknownEntry => BINCURVE_UNKNOWN_ENTRY,
            KeyPasswordRequired | WrongKeyPassword => BINCURVE_WRONG_KEY_PASSWORD,
            PasswordRequired => BINCURVE_PASSWORD_REQUIRED,
            WrongPassword => BINCURVE_WRONG_PASSWORD,
            LimitExceeded { .. } | MessageTooLong => BINCURVE_LIMIT_EXCEEDED,
            Random => BINCURVE_RANDOM_FAILED,
            #[cfg(feature = "hosted")]
            OwnCertificateRequired | ForeignCertificate => BINCURVE_UNFIT_CERTIFICATE,
            #[cfg(feature = "hosted")]
            Altered => BINCURVE_INVALID_SIGNATURE,
            #[cfg(feature = "hosted")]
            InvalidOption { .. } => BINCURVE_BAD_ARGUMENT,
            #[cfg(feature = "hosted")]
            NotARecipient => BINCURVE_NOT_A_RECIPIENT,
            #[cfg(feature = "hosted")]
            SenderRequired => BINCURVE_SENDER_REQUIRED,
            _ => BINCURVE_UNSUPPORTED,
        })
    }
}

#[cfg(feature = "hosted")]
impl From<bincurve::document::Failure> for Failure {
    fn from(failure: bincurve::document::Failure) -> Self {
        use bincurve::document::Failure::*;
        Self(match failure {
            Input(error) => return error.into(),
            Io(error) if error.kind() == std::io::ErrorKind::OutOfMemory => BINCURVE_LIMIT_EXCEEDED,
            Io(_) => BINCURVE_IO_FAILED,
            Refused(_) => BINCURVE_REFUSED,
        })
    }
}

/// A static message for any status. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn bincurve_status_message(status: Status) -> *const c_char {
    let message = match status {
        BINCURVE_OK => c"success",
        BINCURVE_INVALID_SIGNATURE => c"the signature or tag is invalid",
        BINCURVE_NULL_POINTER => c"a required pointer is null",
        BINCURVE_BUFFER_TOO_SMALL => c"the output buffer is too small",
        BINCURVE_BAD_ARGUMENT => c"a constant, a pointer or a length is not valid",
        BINCURVE_NOT_INITIALISED => c"the key or agreement is cleared, or was never made",
        BINCURVE_UNKNOWN_CURVE => c"no curve in this build has that name",
        BINCURVE_UNKNOWN_HASH => c"no hash in this build has that name",
        BINCURVE_CURVE_MISMATCH => c"the keys are on different curves",
        BINCURVE_BAD_LENGTH => c"an input has the wrong length",
        BINCURVE_BAD_SCALAR => c"the scalar is out of range",
        BINCURVE_BAD_POINT => c"the point is not a finite point of the prime-order subgroup",
        BINCURVE_MALFORMED => c"an input does not follow its format",
        BINCURVE_UNSUPPORTED => c"the curve, cipher or kind of key is not supported",
        BINCURVE_WRONG_KIND => c"the key is not of the kind that this function needs",
        BINCURVE_KEY_MISMATCH => c"the private key does not match its public key or certificate",
        BINCURVE_SEVERAL_KEYS => c"the file holds several different keys",
        BINCURVE_PASSWORD_REQUIRED => c"the key is encrypted and needs a password",
        BINCURVE_WRONG_PASSWORD => c"the password is wrong, or the encrypted key is damaged",
        BINCURVE_LIMIT_EXCEEDED => c"an input is over its limit of size or cost",
        BINCURVE_RANDOM_FAILED => c"the random generator failed",
        BINCURVE_BAD_BACKEND => c"BINCURVE_BACKEND names no back end that this CPU can run",
        BINCURVE_INTERNAL_ERROR => c"a fault in bincurve",
        BINCURVE_UNKNOWN_ENTRY => c"no key of the file has that number, name or identifier",
        BINCURVE_WRONG_KEY_PASSWORD => c"the key's own password is missing or wrong",
        BINCURVE_UNFIT_CERTIFICATE => c"the certificate is not the key's, or may not be used so",
        #[cfg(feature = "hosted")]
        BINCURVE_INDETERMINATE => c"the verdict is indeterminate",
        #[cfg(feature = "hosted")]
        BINCURVE_REFUSED => c"the job was refused; its report says why",
        #[cfg(feature = "hosted")]
        BINCURVE_IO_FAILED => c"reading or writing failed",
        #[cfg(feature = "hosted")]
        BINCURVE_NOT_A_RECIPIENT => c"the message is not encrypted for this key",
        #[cfg(feature = "hosted")]
        BINCURVE_SENDER_REQUIRED => c"the sender's certificate is needed",
        _ => c"unknown status",
    };
    message.as_ptr()
}
