//! Certificates, requests and revocation lists (RFC 5280 and RFC 2986): reading and making them.
//!
//! Nothing here decides whether a certificate is to be trusted.
//!
//! ```
//! use bincurve::x509::{CertificateBuilder, CrlBuilder, Request};
//! use bincurve::{Curve, LoadOptions, OsRandom, SecretKey, SigningKey, Time};
//!
//! let now: Time = "2025-01-31".parse()?;
//! let year = now..=now.plus_days(365);
//! let ca_key = SigningKey::from(SecretKey::generate(&Curve::K283)?);
//! let ca = CertificateBuilder::new(&"CN=Test CA".parse()?, &ca_key.verifying_key(), year.clone())
//!     .ca(None)
//!     .self_signed(&ca_key, &mut OsRandom)?;
//!
//! let key = SigningKey::from(SecretKey::generate(&Curve::K283)?);
//! let request = Request::new(&"C=UA, CN=Example".parse()?, &key, None)?;
//! let certificate = CertificateBuilder::for_request(&request, &LoadOptions::new(), year)?
//!     .issue(&ca, &ca_key, &mut OsRandom)?;
//!
//! let crl = CrlBuilder::new(now, Some(now.plus_days(7)))
//!     .revoke(certificate.serial_number(), now, None)
//!     .issue(&ca, &ca_key)?;
//! assert!(crl.find(certificate.serial_number()).is_some());
//! # Ok::<(), bincurve::Error>(())
//! ```

pub(crate) mod algorithm;
mod any_key;
mod builder;
pub(crate) mod bundle;
pub(crate) mod certificate;
mod crl;
mod crl_builder;
pub(crate) mod extensions;
mod general_name;
pub(crate) mod holder;
mod issuing;
#[cfg(feature = "pki")]
pub(crate) mod material;
mod name;
#[cfg(feature = "pki")]
pub(crate) mod ocsp;
mod prepare;
#[cfg(feature = "rsa-and-prime")]
mod prime;
pub(crate) mod proof;
mod request;
mod revocation;
#[cfg(feature = "rsa-and-prime")]
mod rsa;
mod scope;
mod signed;

pub(crate) use self::algorithm::{SignatureAlgorithm, key_identifier};
pub(crate) use self::any_key::AnyKey;
pub use self::builder::{CertificateBuilder, Usage};
pub use self::certificate::Certificate;
pub use self::crl::Crl;
pub use self::crl_builder::CrlBuilder;
pub(crate) use self::extensions::{Extensions, KeyUsage};
pub(crate) use self::general_name::{GeneralName, NameConstraints};
pub use self::name::{Attribute, Name};
pub use self::request::Request;
pub use self::revocation::{Reason, Revocation};
pub(crate) use self::scope::{DistributionPoint, Reasons};
pub(crate) use self::signed::Signed;
