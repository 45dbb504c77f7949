//! The stable name of each error.

use super::error::Error;

macro_rules! codes {
    ($($error:pat => $code:literal,)*) => {
        /// Every [code](Self::code).
        #[doc(hidden)]
        pub const CODES: &'static [&'static str] = &[$($code),*];

        /// A name for the cause that no later version changes, such as `wrong-password`. Python and
        /// JavaScript give the same one.
        pub fn code(&self) -> &'static str {
            match self {
                $($error => $code,)*
            }
        }
    };
}

impl Error {
    codes! {
        Self::InvalidSignature => "invalid-signature",
        Self::UnknownBackend => "unknown-backend",
        Self::UnsupportedBackend => "unsupported-backend",
        Self::UnknownCurve { .. } => "unknown-curve",
        Self::CurveNotBuilt { .. } => "curve-not-built",
        Self::UnusableCurve { .. } => "unusable-curve",
        Self::CurveMismatch { .. } => "curve-mismatch",
        Self::FieldMismatch => "field-mismatch",
        Self::CurveRequired => "curve-required",
        Self::CustomCurve => "custom-curve",
        Self::InvalidParameters { .. } => "invalid-parameters",
        Self::UnknownHash => "unknown-hash",
        Self::DigestLength { .. } => "digest-length",
        Self::MessageTooLong => "message-too-long",
        Self::Length { .. } => "length",
        Self::CountMismatch => "count-mismatch",
        Self::ScalarOutOfRange => "scalar-out-of-range",
        Self::CoordinateOutOfRange => "coordinate-out-of-range",
        Self::NotOnCurve => "not-on-curve",
        Self::NotInSubgroup => "not-in-subgroup",
        Self::PointAtInfinity => "point-at-infinity",
        Self::InvalidElement { .. } => "invalid-element",
        Self::DivisionByZero => "division-by-zero",
        Self::KeyMismatch => "key-mismatch",
        Self::CertificateMismatch => "certificate-mismatch",
        Self::CertificateRequired => "certificate-required",
        Self::OwnCertificateRequired => "own-certificate-required",
        Self::ForeignCertificate => "foreign-certificate",
        Self::UnfitCertificate { .. } => "unfit-certificate",
        Self::SenderRequired => "sender-required",
        Self::NotARecipient => "not-a-recipient",
        Self::Altered => "altered",
        Self::Malformed { .. } => "malformed",
        Self::Unsupported { .. } => "unsupported",
        Self::UnknownOid { .. } => "unknown-oid",
        Self::WrongKind { .. } => "wrong-kind",
        Self::SeveralKeys => "several-keys",
        Self::PasswordRequired => "password-required",
        Self::WrongPassword => "wrong-password",
        Self::LimitExceeded { .. } => "limit-exceeded",
        Self::InvalidOption { .. } => "invalid-option",
        Self::Random => "random",
        Self::EntryRequired => "entry-required",
        Self::UnknownEntry => "unknown-entry",
        Self::KeyPasswordRequired => "key-password-required",
        Self::WrongKeyPassword => "wrong-key-password",
    }
}
