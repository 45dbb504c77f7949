//! CAdES (ETSI EN 319 122-1 and RFC 5126): signatures in a CMS message.

mod archive;
mod claims;
mod message;
mod raise;
mod references;

pub(crate) use self::claims::prepare_to_raise;
#[cfg(feature = "pades")]
pub(crate) use self::claims::{claims, stamp_hashes};
pub(crate) use self::message::SignedContent;
#[cfg(feature = "asic")]
pub(crate) use self::raise::{embed, lacking};
pub(crate) use self::raise::{extend, sign, sign_detached, signer_hashes};
