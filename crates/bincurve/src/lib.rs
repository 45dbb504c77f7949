//! Fast, constant-time elliptic-curve cryptography over binary fields.
//!
//! ```
//! use bincurve::{Curve, Hash, SecretKey};
//!
//! let alice = SecretKey::generate(&Curve::K283)?;
//! let bob = SecretKey::generate(&"sect283k1".parse()?)?;
//!
//! let signature = alice.sign(Hash::Sha256, b"message")?;
//! alice.public_key().verify(Hash::Sha256, b"message", &signature)?;
//!
//! assert_eq!(alice.derive(bob.public_key())?, bob.derive(alice.public_key())?);
//! # Ok::<(), bincurve::Error>(())
//! ```
//!
//! - Integers and field elements cross the API as big-endian bytes.
//! - Every [`Point`] and [`PublicKey`] is in its curve's subgroup of prime order.
//! - In a release build, no branch or memory address depends on a secret. Functions whose names end
//!   in `vartime` make no such promise, and do not accept the secret types.
//! - [`Error::InvalidSignature`] means that a signature is wrong. Every other error means that
//!   an input cannot be used.
//!
//! Without the `alloc` and `std` features the crate needs no heap. Each tuned curve and each
//! family of hashes is a feature too.

#![no_std]
#![forbid(unsafe_code)]
// Helpers that only the optional parts call are left over in a smaller build.
#![cfg_attr(
    not(feature = "default"),
    allow(dead_code, unused_macros, unreachable_patterns)
)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod asn1;
mod backend;
#[cfg(feature = "alloc")]
mod batch;
mod bytes;
mod chars;
#[cfg(all(feature = "std", feature = "key-files"))]
pub mod cms;
mod curve;
#[cfg(feature = "dstu")]
pub mod dstu;
mod ecdh;
mod ecdsa;
pub mod ecqv;
mod error;
#[cfg(feature = "key-files")]
mod explain;
mod field;
#[cfg(feature = "key-files")]
mod files;
mod hash;
mod hedged;
pub mod hex;
mod key;
#[cfg(feature = "key-files")]
pub mod limits;
pub mod mqv;
mod nonce;
mod point;
mod random;
mod scalar;
mod signature;
mod traits;
#[cfg(feature = "zigbee")]
pub mod zigbee;

pub use zeroize::Zeroizing;

pub use self::backend::{available_backends, backend};
#[cfg(feature = "alloc")]
pub use self::batch::{derive_many, derive_many_cofactor, verify_many, verify_many_prehashed};
pub use self::bytes::{Bytes, SecretBytes};
#[cfg(feature = "custom-curves")]
pub use self::curve::CurveParameters;
pub use self::curve::{Curve, Standing};
pub use self::ecdh::SharedSecret;
pub use self::error::{Error, Oid, Result};
#[cfg(feature = "key-files")]
pub use self::explain::{Explainer, Explanation};
pub use self::field::{Field, FieldElement};
#[cfg(feature = "key-files")]
pub use self::files::{
    Certificate, Encoding, Inspection, Key, KeyFile, KeyFormat, LoadOptions, SaveOptions,
    SecretFormat, SignatureFormat, Value, inspect,
};
pub use self::hash::{Hash, Hasher};
pub use self::key::{PublicKey, SecretKey};
pub use self::point::{Point, PointForm};
#[cfg(feature = "getrandom")]
pub use self::random::OsRandom;
#[cfg(feature = "rand_core-0_10")]
pub use self::random::RandCore;
pub use self::random::Random;
pub use self::scalar::{Scalar, SecretScalar};
pub use self::signature::Signature;
