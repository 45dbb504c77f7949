//! Signature keys of any scheme, for callers that do not want to choose. They need no heap.

mod signing;
mod verifying;

use core::fmt;
use core::str::FromStr;

pub use self::signing::SigningKey;
pub use self::verifying::VerifyingKey;
use crate::text::chars;
use crate::{ByteOrder, Bytes, Curve, Error, Hash, Result, SignatureFormat};

/// A signature scheme. It parses from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// `ecdsa`. Its keys serve key agreement too.
    Ecdsa,
    /// `dstu4145`.
    #[cfg(feature = "dstu")]
    Dstu4145,
}

impl Scheme {
    /// Every scheme in this build.
    pub const ALL: &'static [Scheme] = &[
        Self::Ecdsa,
        #[cfg(feature = "dstu")]
        Self::Dstu4145,
    ];

    /// The scheme that a curve was made for, which a new or a raw key on it gets by default.
    pub fn for_curve(curve: &Curve) -> Self {
        match curve.standing() {
            #[cfg(feature = "dstu")]
            crate::Standing::Dstu => Self::Dstu4145,
            _ => Self::Ecdsa,
        }
    }

    /// The name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ecdsa => "ecdsa",
            #[cfg(feature = "dstu")]
            Self::Dstu4145 => "dstu4145",
        }
    }

    /// SHA-256 for ECDSA, and GOST 34.311 for DSTU 4145.
    #[cfg(feature = "sha256")]
    pub const fn default_hash(self) -> Hash {
        match self {
            Self::Ecdsa => Hash::Sha256,
            #[cfg(feature = "dstu")]
            Self::Dstu4145 => Hash::Gost34311,
        }
    }

    /// Whether the scheme writes points and signatures in either [`ByteOrder`]. If not, it writes
    /// points in any [`PointForm`](crate::PointForm).
    pub const fn has_byte_order(self) -> bool {
        match self {
            Self::Ecdsa => false,
            #[cfg(feature = "dstu")]
            Self::Dstu4145 => true,
        }
    }

    /// Checks that `digest` can be signed as the output of `hash`. With none stated, ECDSA takes
    /// the default hash, and DSTU 4145 any digest that is not empty.
    pub fn check_digest(self, hash: Option<Hash>, digest: &[u8]) -> Result<()> {
        match (self, hash) {
            #[cfg(feature = "dstu")]
            (Self::Dstu4145, None) if digest.is_empty() => {
                Err(Error::malformed("digest", "it is empty"))
            }
            #[cfg(feature = "dstu")]
            (Self::Dstu4145, None) => Ok(()),
            _ => self.hash(hash)?.check_digest(digest),
        }
    }

    /// The stated hash, or else the default one, which a build may lack.
    #[inline]
    pub(super) fn hash(self, stated: Option<Hash>) -> Result<Hash> {
        #[cfg(feature = "sha256")]
        let stated = stated.or(Some(self.default_hash()));
        stated.ok_or(Error::UnknownHash)
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = |scheme: &Scheme| chars::same_name(scheme.name(), name);
        let unknown = Error::malformed("scheme", "no scheme in this build has that name");
        Self::ALL.iter().copied().find(named).ok_or(unknown)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How a message is hashed and its signature written. The default is the scheme's own hash, and DER.
#[derive(Clone, Copy, Debug, Default)]
pub struct SignOptions {
    pub(crate) hash: Option<Hash>,
    pub(crate) prehashed: bool,
    pub(crate) format: SignatureFormat,
    pub(crate) byte_order: ByteOrder,
}

impl SignOptions {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// The hash. `None` stands for the scheme's default.
    #[must_use]
    pub fn hash(mut self, hash: impl Into<Option<Hash>>) -> Self {
        self.hash = hash.into();
        self
    }

    /// Whether the message is given as its digest, which must pass [`Scheme::check_digest`].
    #[must_use]
    pub fn prehashed(mut self, prehashed: bool) -> Self {
        self.prehashed = prehashed;
        self
    }

    /// The signature's encoding.
    #[must_use]
    pub fn format(mut self, format: SignatureFormat) -> Self {
        self.format = format;
        self
    }

    /// The signature's byte order, if the scheme [has a choice](Scheme::has_byte_order).
    #[must_use]
    pub fn byte_order(mut self, order: ByteOrder) -> Self {
        self.byte_order = order;
        self
    }

    /// The digest of `message`, which is kept in `room` if it had to be made.
    #[inline]
    pub(super) fn digest<'a>(
        &self,
        scheme: Scheme,
        message: &'a [u8],
        room: &'a mut Option<Bytes>,
    ) -> Result<&'a [u8]> {
        if self.prehashed {
            return scheme.check_digest(self.hash, message).map(|()| message);
        }
        Ok(room.insert(scheme.hash(self.hash)?.digest(message)?))
    }
}

/// The error for a key of another scheme in key agreement.
#[cfg(feature = "dstu")]
const SIGNS_ONLY: Error = Error::WrongKind {
    expected: "an ECDSA or ECDH key",
    found: "a DSTU 4145 key, which is for signatures alone",
};
