//! GLS254: a group of prime order with 126 bits of strength, for protocols that choose by speed.
//!
//! ```
//! use bincurve::gls254::{Element, SecretKey, SecretScalar};
//!
//! let (alice, bob) = (SecretKey::generate()?, SecretKey::generate()?);
//! alice.public_key().verify("message", &alice.sign("message"))?;
//! assert_eq!(alice.derive(bob.public_key()), bob.derive(alice.public_key()));
//!
//! let item = Element::hash("item")?;
//! let blind = SecretScalar::random(&mut bincurve::OsRandom)?;
//! assert_eq!(item * &blind * &blind.invert()?, item);
//! # Ok::<(), bincurve::Error>(())
//! ```
//!
//! - No standard defines these formats. They are those of the `crrl` crate, version 0.9.
//! - Unlike the rest of this crate, integers here are **little-endian**.
//! - Only the batches of keys and signatures need a heap. With the `rayon` feature, long batches run on the current pool.
//! - Read `docs/gls254.md` on the security margin before choosing this group.

mod batch;
mod element;
mod key;
#[cfg(feature = "alloc")]
mod key_batch;
mod message;
mod scalar;

pub use self::batch::{hash_many, msm, msm_vartime, mul_many, sum_many};
pub use self::element::Element;
pub use self::key::{PublicKey, SecretKey};
#[cfg(feature = "alloc")]
pub use self::key_batch::{derive_many, sign_many, verify_many};
pub use self::message::Message;
pub use self::scalar::{Scalar, SecretScalar, order};

/// The bytes of an element or a public key.
pub const ELEMENT_LEN: usize = 32;
/// The bytes of a scalar or a secret key.
pub const SCALAR_LEN: usize = 32;
/// The bytes of a signature.
pub const SIGNATURE_LEN: usize = 48;

/// The arithmetic, on the back end in use.
fn arithmetic() -> crate::Result<bincurve_arith::gls254::Gls254> {
    crate::base::backend::current().map(bincurve_arith::gls254::Gls254::new)
}

/// The bytes as an array, if there are as many as `what` has.
fn sized<'a, const N: usize>(what: &'static str, bytes: &'a [u8]) -> crate::Result<&'a [u8; N]> {
    bytes.try_into().map_err(|_| crate::Error::Length {
        what,
        expected: N,
        found: bytes.len(),
    })
}
