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

pub(super) mod key;
pub(crate) mod point;
pub(super) mod sign;
mod signature;

pub use self::key::{PublicKey, SecretKey};
pub use self::signature::Signature;
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub use super::batch::dstu::sign_many;
#[cfg(feature = "alloc")]
pub use super::batch::dstu::{sign_many_with, verify_many};
pub use super::encoding::ByteOrder;

/// The curve with a base point of the user's own, as the standard allows. The point must be in
/// the curve's subgroup. Keys on the result carry it, and their files spell it out.
#[cfg(feature = "custom-curves")]
pub fn with_base_point(curve: &crate::Curve, x: &[u8], y: &[u8]) -> crate::Result<crate::Curve> {
    let base = PublicKey::from_coordinates(curve, x, y)?;
    curve.with_generator(&base.0.point.affine)
}
