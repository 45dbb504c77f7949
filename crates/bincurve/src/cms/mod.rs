//! CMS (RFC 5652): signed and enveloped messages, for DSTU 4145 keys and for ECDSA and ECDH keys.
//!
//! These are the parts. [`document`](crate::document) has the jobs that sign and validate with them.
//!
//! Nothing here reads a clock or the system's random generator: the caller passes both in.

#[cfg(feature = "ciphers")]
mod agreement;
mod attributes;
mod check;
mod content;
#[cfg(feature = "ciphers")]
pub(crate) mod decrypt;
mod edit;
#[cfg(feature = "ciphers")]
mod encrypt;
#[cfg(feature = "ciphers")]
mod envelope;
mod frame;
mod identifier;
pub(crate) mod new_signer;
pub(crate) mod oids;
#[cfg(feature = "ciphers")]
mod recipient;
pub(crate) mod signatory;
mod signed_data;
mod signer_info;
mod signing;
mod stripped;
#[cfg(feature = "pki")]
pub(crate) mod time_stamp;
pub(crate) mod transport;
#[cfg(feature = "pki")]
pub(crate) mod values;

pub(crate) use self::attributes::Attributes;
pub(crate) use self::check::Checker;
#[cfg(feature = "pki")]
pub(crate) use self::content::{Content, Text};
#[cfg(feature = "ciphers")]
pub use self::encrypt::{EncryptOptions, encrypt};
#[cfg(feature = "ciphers")]
pub use self::envelope::EnvelopedData;
#[cfg(feature = "pki")]
pub(crate) use self::frame::elements;
pub(crate) use self::frame::starts_as_ber;
pub use self::frame::to_pem;
pub(crate) use self::identifier::{Identifier, Index};
#[cfg(feature = "ciphers")]
pub(crate) use self::recipient::Originator;
pub use self::signed_data::SignedData;
pub(crate) use self::signer_info::SignerInfo;
pub use self::signing::{Draft, Signing, SigningOptions};
pub use self::transport::Transport;
#[cfg(feature = "ciphers")]
pub(crate) use self::{encrypt::Sealer, envelope::Envelope};
