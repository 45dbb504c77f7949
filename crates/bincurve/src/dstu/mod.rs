//! DSTU 4145-2002, Ukraine's signature standard, in polynomial basis.
//!
//! Its keys have types of their own. The public key is Q = -dG, not dG, and a key that served
//! ECDSA too would be open to attacks across the two schemes.
//!
//! ```
//! use bincurve::{Hash, dstu};
//!
//! let key = dstu::SecretKey::generate(&"dstu4145-m257-pb".parse()?)?;
//! let signature = key.sign(Hash::Gost34311, b"message")?;
//! let bytes = signature.to_raw(key.curve(), dstu::ByteOrder::Little)?;
//!
//! let signature = dstu::Signature::from_raw(&bytes, dstu::ByteOrder::Little)?;
//! key.public_key().verify(Hash::Gost34311, b"message", &signature)?;
//! # Ok::<(), bincurve::Error>(())
//! ```
//!
//! Integers and coordinates are big-endian, as everywhere in this crate. The standard's own
//! encodings take a [`ByteOrder`].

#[cfg(feature = "key-files")]
pub(crate) mod files;
pub(crate) mod gost;
mod key;
#[cfg(feature = "key-files")]
mod parameters;
mod point;
mod scheme;
mod signature;

use core::fmt;
use core::str::FromStr;

pub use self::key::{PublicKey, SecretKey};
pub use self::signature::Signature;
use crate::{Bytes, Error, Result, chars};

/// The order of the bytes in a compressed point or a signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    /// That of Ukraine's certificates and signed documents: OID 1.2.804.2.1.1.1.1.3.1.1.
    #[default]
    Little,
    /// That of Bouncy Castle's `DSTU4145`: OID 1.2.804.2.1.1.1.1.3.1.1.1.1.
    Big,
}

impl ByteOrder {
    const BOTH: [Self; 2] = [Self::Little, Self::Big];

    fn name(self) -> &'static str {
        match self {
            Self::Little => "little",
            Self::Big => "big",
        }
    }

    /// Turns big-endian bytes to this order, or back.
    fn arrange(self, bytes: &mut [u8]) {
        if self == Self::Little {
            bytes.reverse();
        }
    }

    /// As `arrange`, on a copy of bytes that fit in [`Bytes`].
    fn arranged(self, bytes: &[u8]) -> Bytes {
        let mut out = Bytes::new();
        let copy = out.grow(bytes.len());
        copy.copy_from_slice(bytes);
        self.arrange(copy);
        out
    }
}

impl FromStr for ByteOrder {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        (Self::BOTH.into_iter())
            .find(|order| chars::same_name(order.name(), name))
            .ok_or(Error::malformed("byte order", "it must be little or big"))
    }
}

impl fmt::Display for ByteOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The curve with a base point of the user's own, as the standard allows. The point must be in
/// the curve's subgroup. Keys on the result carry it, and their files spell it out.
#[cfg(feature = "custom-curves")]
pub fn with_base_point(curve: &crate::Curve, x: &[u8], y: &[u8]) -> Result<crate::Curve> {
    let base = PublicKey::from_coordinates(curve, x, y)?;
    curve.with_generator(&base.0.point.affine)
}
