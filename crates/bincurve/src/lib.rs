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

// The layers, each of which imports only from those before it. docs/architecture.md describes them.
mod base;

mod text;

mod asn1;

#[cfg(feature = "ciphers")]
mod cipher;

mod hash;

mod math;

#[cfg(feature = "gls254")]
mod group;

mod scheme;

#[cfg(feature = "key-files")]
mod keyfile;

#[cfg(feature = "key-files")]
pub mod x509;

#[cfg(all(feature = "std", feature = "key-files"))]
pub mod cms;

#[cfg(feature = "ciphers")]
mod store;

#[cfg(feature = "pki")]
mod path;

#[cfg(feature = "pki")]
mod standing;

#[cfg(feature = "pki")]
mod format;

#[cfg(feature = "alloc")]
mod load;

#[cfg(feature = "pki")]
pub mod document;

#[cfg(feature = "key-files")]
mod tools;

pub use zeroize::Zeroizing;

#[cfg(feature = "key-files")]
pub use self::asn1::{string::escape, time::Time};
pub use self::base::backend::{available_backends, backend};
pub use self::base::bytes::{Bytes, SecretBytes};
pub use self::base::error::{Error, Result};
pub use self::base::kind::FileKind;
#[cfg(feature = "key-files")]
pub use self::base::limits;
pub use self::base::oid::Oid;
#[cfg(feature = "getrandom")]
pub use self::base::random::OsRandom;
#[cfg(feature = "rand_core-0_10")]
pub use self::base::random::RandCore;
pub use self::base::random::Random;
pub use self::base::wiping::wiping;
#[cfg(feature = "ciphers")]
pub use self::cipher::Cipher;
#[cfg(feature = "gls254")]
pub use self::group::gls254;
pub use self::hash::{Hash, Hasher};
#[cfg(feature = "key-files")]
pub use self::keyfile::restriction::Restriction;
#[cfg(feature = "key-files")]
pub use self::keyfile::{key::KeyFormat, options::Purpose};
#[cfg(feature = "key-files")]
pub use self::keyfile::{options::LoadOptions, save::SaveOptions, save::SecretFormat};
#[cfg(feature = "pki")]
pub use self::load::issued::Issued;
#[cfg(feature = "key-files")]
pub use self::load::{armour::Encoding, keys::KeyFile, signature::SignatureFile};
#[cfg(feature = "custom-curves")]
pub use self::math::curve::CurveParameters;
pub use self::math::curve::{Curve, Standing};
pub use self::math::field::{Field, FieldElement};
pub use self::math::point::{Point, PointForm};
pub use self::math::scalar::{Scalar, SecretScalar};
pub use self::scheme::any::{Scheme, SignOptions, SigningKey, VerifyingKey};
#[cfg(feature = "alloc")]
pub use self::scheme::batch::{
    derive_many, derive_many_cofactor, sign_many, sign_many_prehashed, verify_many,
    verify_many_prehashed,
};
#[cfg(feature = "dstu")]
pub use self::scheme::dstu;
pub use self::scheme::ecdh::SharedSecret;
pub use self::scheme::encoding::{ByteOrder, SignatureFormat};
pub use self::scheme::key::{PublicKey, SecretKey};
pub use self::scheme::signature::Signature;
#[cfg(feature = "zigbee")]
pub use self::scheme::zigbee;
pub use self::scheme::{ecqv, mqv};
#[cfg(feature = "ciphers")]
pub use self::store::{KeyStore, SkippedKey, StoredKey};
#[cfg(feature = "key-files")]
pub use self::text::value::Value;
#[cfg(any(feature = "xades", feature = "pades"))]
pub use self::tools::containers::inspect_document;
#[cfg(feature = "key-files")]
pub use self::tools::explain::{Explainer, Explanation};
#[cfg(feature = "key-files")]
pub use self::tools::inspect::{Inspection, inspect};
#[cfg(all(feature = "std", feature = "key-files"))]
pub use self::tools::messages::{inspect_message, is_streamed_message};
#[cfg(feature = "key-files")]
pub use self::x509::certificate::Certificate;

pub mod hex {
    //! Hex for secrets: no branch or memory address depends on the value of a digit.

    #[cfg(feature = "alloc")]
    pub use crate::load::hex::{decode, decode_or_binary};
    #[cfg(feature = "alloc")]
    pub use crate::text::hex::encode;
    pub use crate::text::hex::encode_into;
}

#[cfg(feature = "pki")]
pub mod pki {
    //! Deciding whether to trust a signed document or a certificate: paths (RFC 5280), revocation,
    //! time-stamps and the levels of CAdES.
    //!
    //! Nothing here reads a clock or opens a connection. The anchors, the time and the client are
    //! arguments, so a verdict can be reproduced.
    //!
    //! ```no_run
    //! use bincurve::document::{Source, Validate};
    //! use bincurve::pki::Trust;
    //!
    //! let mut trust = Trust::new();
    //! trust.load_anchors(&std::fs::read("root.cer")?)?;
    //! trust.load_certificates(&std::fs::read("CACertificates.p7b")?)?;
    //!
    //! let signature = Source::file(std::fs::File::open("contract.pdf.p7s")?);
    //! let document = Source::file(std::fs::File::open("contract.pdf")?);
    //! let now = std::time::SystemTime::now().try_into()?;
    //! let validation = Validate::new(&trust).run(signature, Some(document), now, None)?;
    //! assert!(validation.report().is_valid());
    //! # Ok::<(), Box<dyn std::error::Error>>(())
    //! ```

    pub use crate::document::nested::Message;
    pub use crate::path::{Cause, Code, Effect, Finding, Role, Trust, Verdict};
    pub use crate::path::{Fetch, FetchPurpose, FetchRequest, Network, Replay};
    pub use crate::standing::{Document, Format, Level, Report, SignerReport};
    pub use crate::x509::ocsp::OcspResponse;
}
