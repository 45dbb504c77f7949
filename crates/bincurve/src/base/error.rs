//! The one error type.

use core::fmt;
use core::ops::Range;

use bincurve_arith::ParamError;
use der::asn1::ObjectIdentifier;

use super::oid::Oid;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a call failed.
///
/// [`InvalidSignature`](Self::InvalidSignature) is a verdict on a signature. Every other variant
/// says that an input cannot be used. The wording of messages and of text fields may change,
/// and a variant with fields may gain more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not that of this message under this key.
    InvalidSignature,
    /// `BINCURVE_BACKEND` names no back end.
    UnknownBackend,
    /// `BINCURVE_BACKEND` names a back end that this CPU cannot run.
    UnsupportedBackend,
    /// No curve has this name.
    #[non_exhaustive]
    UnknownCurve {
        /// A name that is nearly the same.
        suggestion: Option<&'static str>,
    },
    /// The curve's Cargo feature is off.
    #[non_exhaustive]
    CurveNotBuilt {
        /// The curve.
        name: &'static str,
    },
    /// The curve is known, and unfit for keys.
    #[non_exhaustive]
    UnusableCurve {
        /// The curve.
        name: &'static str,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Two values that must share a curve do not.
    #[non_exhaustive]
    CurveMismatch {
        /// The curve of the first value, or the one that the caller stated.
        expected: &'static str,
        /// The other curve.
        found: &'static str,
    },
    /// Two field elements are in different fields.
    FieldMismatch,
    /// The key does not say which curve it is on, and neither did the caller.
    CurveRequired,
    /// Explicit parameters match no named curve, and the caller did not allow custom ones.
    CustomCurve,
    /// The parameters of a curve or a field fail a check.
    #[non_exhaustive]
    InvalidParameters {
        /// The check that they fail.
        reason: &'static str,
    },
    /// No hash in this build has this name.
    UnknownHash,
    /// A digest is not as long as its hash's output.
    #[non_exhaustive]
    DigestLength {
        /// The hash's output length, in bytes.
        expected: usize,
        /// The digest's length.
        found: usize,
    },
    /// The hash is not defined for so long a message.
    MessageTooLong,
    /// A byte string has the wrong length.
    #[non_exhaustive]
    Length {
        /// What it should hold.
        what: &'static str,
        /// The right length, in bytes.
        expected: usize,
        /// Its length.
        found: usize,
    },
    /// Two lists that go together differ in length.
    CountMismatch,
    /// A scalar is not below the order n, or a private key is zero.
    ScalarOutOfRange,
    /// A coordinate or a field element has more bits than the field.
    CoordinateOutOfRange,
    /// A point does not satisfy the curve's equation.
    NotOnCurve,
    /// A point is on the curve, but outside the subgroup of prime order.
    NotInSubgroup,
    /// The point at infinity stands where a finite point is needed.
    PointAtInfinity,
    /// An item of a batch is not the encoding of a group element.
    #[non_exhaustive]
    InvalidElement {
        /// Its place, from 0.
        index: usize,
    },
    /// Zero has no inverse.
    DivisionByZero,
    /// The public key stored with a private key is not that key's.
    KeyMismatch,
    /// A private key is not the one that an implicit certificate gives under this authority.
    CertificateMismatch,
    /// Neither a signed message nor the caller has the signer's certificate.
    CertificateRequired,
    /// A key is to sign or encrypt in someone's name, and no certificate for it is at hand.
    OwnCertificateRequired,
    /// The certificate that was given is for none of the keys.
    ForeignCertificate,
    /// A certificate cannot serve for what it was given for.
    #[non_exhaustive]
    UnfitCertificate {
        /// Why not, such as its key usage.
        reason: &'static str,
    },
    /// Neither an enveloped message nor the caller has the sender's certificate.
    SenderRequired,
    /// None of the keys opens the enveloped message.
    NotARecipient,
    /// The key opens the enveloped message, and its authentication tag is wrong.
    Altered,
    /// An input does not follow its format. [`position`](Self::position) says where.
    #[non_exhaustive]
    Malformed {
        /// What was being read.
        what: &'static str,
        /// What is wrong with it.
        reason: &'static str,
        #[doc(hidden)]
        place: Place,
    },
    /// An input is recognised, and is something that bincurve does not handle.
    #[non_exhaustive]
    Unsupported {
        /// What it is, such as "an RSA key".
        what: &'static str,
    },
    /// An input names a curve or an algorithm that bincurve does not know.
    #[non_exhaustive]
    UnknownOid {
        /// What the identifier stands for, such as "cipher".
        what: &'static str,
        /// The identifier.
        oid: Oid,
    },
    /// A file holds one thing where another is needed.
    #[non_exhaustive]
    WrongKind {
        /// What is needed, such as "a private key".
        expected: &'static str,
        /// What the file holds.
        found: &'static str,
    },
    /// A file holds several different keys or certificates.
    SeveralKeys,
    /// The key is encrypted, and no password was given.
    PasswordRequired,
    /// The password does not decrypt the key.
    WrongPassword,
    /// An input is past one of the stated limits.
    #[non_exhaustive]
    LimitExceeded {
        /// The quantity.
        what: &'static str,
        /// Its largest allowed value.
        limit: u64,
    },
    /// The choices of a request do not go together.
    #[non_exhaustive]
    InvalidOption {
        /// What is wrong.
        reason: &'static str,
    },
    /// The random generator failed.
    Random,
    /// A file holds several keys, and neither the caller nor a certificate picks one.
    EntryRequired,
    /// No key of the file has this number, name or identifier.
    UnknownEntry,
    /// A store's password is right, but a key in it has another, which was not given.
    KeyPasswordRequired,
    /// The password that was given for a key in a store does not decrypt it.
    WrongKeyPassword,
}

/// Where an input is malformed. A reader of one field does not know what holds it, so it notes an
/// address, and whoever has the whole makes an offset of that. An address is never shown or compared.
#[derive(Clone, Copy, Eq)]
pub enum Place {
    Unknown,
    Address(usize),
    Offset(u64),
}

impl Place {
    fn offset(self) -> Option<u64> {
        match self {
            Self::Offset(offset) => Some(offset),
            _ => None,
        }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.offset() == other.offset()
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.offset().fmt(f)
    }
}

impl Error {
    pub(crate) const fn malformed(what: &'static str, reason: &'static str) -> Self {
        Self::Malformed {
            what,
            reason,
            place: Place::Unknown,
        }
    }

    /// Says where an input is malformed. An outer reader knows better than an inner one.
    pub(crate) fn at(mut self, offset: u64) -> Self {
        if let Self::Malformed { place, .. } = &mut self {
            *place = Place::Offset(offset);
        }
        self
    }

    /// Says that the fault is at the start of `rest`, which [`within`](Self::within) can then find.
    pub(crate) fn before(mut self, rest: &[u8]) -> Self {
        if let (Self::Malformed { place, .. }, true) = (&mut self, cfg!(feature = "key-files")) {
            *place = Place::Address(rest.as_ptr().addr());
        }
        self
    }

    /// Gives a fault its position, if it lies in `part`, which has `start` bytes before it.
    pub(crate) fn within(self, part: Range<*const u8>, start: u64) -> Self {
        match self {
            Self::Malformed {
                place: Place::Address(address),
                ..
            } if (part.start.addr()..=part.end.addr()).contains(&address) => {
                self.at(start + (address - part.start.addr()) as u64)
            }
            _ => self,
        }
    }

    /// How many bytes of a malformed message, certificate, list or key were read before the fault
    /// showed, if that is known. Armour, a wrapper and other members of a bundle are not counted.
    pub fn position(&self) -> Option<u64> {
        match self {
            Self::Malformed { place, .. } => place.offset(),
            _ => None,
        }
    }

    pub(crate) const fn option(reason: &'static str) -> Self {
        Self::InvalidOption { reason }
    }

    pub(crate) const fn parameters(reason: &'static str) -> Self {
        Self::InvalidParameters { reason }
    }

    pub(crate) fn invalid(error: ParamError) -> Self {
        Self::parameters(match error {
            ParamError::Degree => "the field's degree must be at least 2",
            ParamError::Exponents => "the polynomial's exponents must descend from m to 0",
            ParamError::Reducible => "the reduction polynomial is not irreducible",
            ParamError::NotBuilt => "this field needs the `general` feature",
            ParamError::OutOfRange => "a value has more bits than the field",
            ParamError::Singular => "b is 0, so the curve is singular",
            ParamError::Order => "the order n is not an odd prime",
            ParamError::PointCount => "hn cannot be the number of points of this curve",
            ParamError::BaseOffCurve => "the base point is not on the curve",
            ParamError::BaseOrder => "the base point is not of the stated order",
        })
    }

    pub(crate) fn unknown_oid(what: &'static str, oid: &ObjectIdentifier) -> Self {
        Self::unknown_oid_bytes(what, oid.as_bytes())
    }

    /// From the content of an OBJECT IDENTIFIER of any size.
    pub(crate) fn unknown_oid_bytes(what: &'static str, content: &[u8]) -> Self {
        let oid = Oid::new(content);
        Self::UnknownOid { what, oid }
    }

    /// Checks the length of a byte string.
    pub(crate) fn check_length(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found {
            return Ok(());
        }
        Err(Self::Length {
            what,
            expected,
            found,
        })
    }

    /// Checks a quantity against its limit.
    pub(crate) fn check_limit(what: &'static str, limit: u64, found: u64) -> Result<()> {
        if found <= limit {
            return Ok(());
        }
        Err(Self::LimitExceeded { what, limit })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidSignature => f.write_str("the signature is invalid"),
            Self::UnknownBackend | Self::UnsupportedBackend => {
                f.write_str(match self {
                    Self::UnknownBackend => "BINCURVE_BACKEND names no back end",
                    _ => "BINCURVE_BACKEND names a back end that this CPU lacks",
                })?;
                f.write_str("; unset it, or choose one of:")?;
                crate::available_backends().try_for_each(|name| write!(f, " {name}"))
            }
            Self::UnknownCurve { suggestion: None } => {
                f.write_str("unknown curve; give a name such as K-283 or sect283k1, or an OID")
            }
            Self::UnknownCurve {
                suggestion: Some(name),
            } => write!(f, "unknown curve; did you mean {name}?"),
            Self::CurveNotBuilt { name } => {
                write!(f, "{name} is left out of this build; turn its feature on")
            }
            Self::UnusableCurve { name, reason } => {
                write!(f, "{name} cannot be used for keys: {reason}")
            }
            Self::CurveMismatch { expected, found } if expected == found => {
                f.write_str("the curves differ: they are two different custom curves")
            }
            Self::CurveMismatch { expected, found } => {
                write!(f, "the curves differ: expected {expected}, found {found}")
            }
            Self::FieldMismatch => f.write_str("the elements are in different fields"),
            Self::CurveRequired => f.write_str(
                "this is not a key file that names its curve; if it is a raw key, state the curve",
            ),
            Self::CustomCurve => f.write_str(
                "the explicit parameters match no named curve, and custom curves were not allowed",
            ),
            Self::InvalidParameters { reason } => write!(f, "invalid parameters: {reason}"),
            Self::UnknownHash => write!(f, "unknown hash; choose one of:{HashNames}"),
            Self::DigestLength { expected, found } => write!(
                f,
                "the digest has {found} bytes, but the stated hash gives {expected}"
            ),
            Self::MessageTooLong => f.write_str("the message is too long for this hash"),
            Self::Length {
                what,
                expected,
                found,
            } => write!(f, "{what} must have {expected} bytes, not {found}"),
            Self::CountMismatch => f.write_str("the lists differ in length"),
            Self::ScalarOutOfRange => f.write_str(
                "the scalar is out of range: it must be below the curve's order n, \
                 and a private key cannot be 0",
            ),
            Self::CoordinateOutOfRange => f.write_str(
                "a coordinate or field element is out of range: it has more bits than the field",
            ),
            Self::InvalidElement { index } => {
                write!(f, "item {index}: the bytes encode no element of the group")
            }
            Self::NotOnCurve => f.write_str("the point is not on the curve"),
            Self::NotInSubgroup => {
                f.write_str("the point is on the curve, but outside the prime-order subgroup")
            }
            Self::PointAtInfinity => f.write_str("the point at infinity cannot be used here"),
            Self::DivisionByZero => f.write_str("zero has no inverse"),
            Self::KeyMismatch => {
                f.write_str("the stored public key does not match the private key")
            }
            Self::CertificateMismatch => f.write_str(
                "the key is not the one that the certificate gives under this authority",
            ),
            Self::CertificateRequired => {
                f.write_str("the message lacks the signer's certificate, and it was not given")
            }
            Self::OwnCertificateRequired => f.write_str(
                "the key file holds no certificate, and none was given; download the key's \
                 certificate from the provider (CA) that issued the key",
            ),
            Self::ForeignCertificate => f.write_str(
                "the certificate is not for this key; give the key's own, from the provider (CA) \
                 that issued the key",
            ),
            Self::UnfitCertificate { reason } => f.write_str(reason),
            Self::SenderRequired => f.write_str(
                "the message was encrypted with the sender's key, whose certificate was not given",
            ),
            Self::NotARecipient => {
                f.write_str("the message is not encrypted for this key, or it is damaged")
            }
            Self::Altered => f.write_str(
                "the message was altered or damaged after it was encrypted: its tag is wrong",
            ),
            Self::Malformed {
                what,
                reason,
                place,
            } => {
                write!(f, "malformed {what}: {reason}")?;
                (place.offset()).map_or(Ok(()), |offset| write!(f, " (at byte {offset})"))
            }
            Self::Unsupported { what } => write!(f, "bincurve does not support {what}"),
            Self::UnknownOid { what, oid } => write!(f, "unsupported {what} with OID {oid}"),
            Self::WrongKind { expected, found } => write!(f, "expected {expected}, found {found}"),
            Self::SeveralKeys => f.write_str(
                "the file holds several different keys or certificates; \
                 put the one to use in a file of its own",
            ),
            Self::PasswordRequired => f.write_str("the key is encrypted and needs a password"),
            Self::WrongPassword => {
                f.write_str("the password is wrong, or the encrypted key is damaged")
            }
            Self::LimitExceeded { what, limit } => {
                write!(f, "{what} is over the limit of {limit}")
            }
            Self::EntryRequired => f.write_str(
                "the file holds several different keys, or one key under several certificates, and \
                 nothing picks one of them",
            ),
            Self::UnknownEntry => {
                f.write_str("no key of the file has that number, name or identifier")
            }
            Self::KeyPasswordRequired => f.write_str(
                "the store's password is right, but a key in it needs a password of its own",
            ),
            Self::WrongKeyPassword => f.write_str("the key's own password is wrong"),
            Self::InvalidOption { reason } => f.write_str(reason),
            Self::Random => f.write_str("the random generator failed"),
        }
    }
}

impl core::error::Error for Error {}

/// The hashes of this build, for a message. Their table gives it `Display`.
pub(crate) struct HashNames;
