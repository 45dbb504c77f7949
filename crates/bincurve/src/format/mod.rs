//! The formats of signed documents. Each says what is signed, by whom and with what evidence, and
//! judges no certificate.

#[cfg(feature = "asic")]
pub(crate) mod asic;
pub(crate) mod cades;
mod failure;
pub(crate) mod job;
#[cfg(feature = "pades")]
pub(crate) mod pades;
pub(crate) mod source;
mod spool;
#[cfg(feature = "xades")]
pub(crate) mod xades;

pub use self::failure::{Failure, Refusal};
pub use self::source::{Digests, Source};
pub(crate) use self::spool::Spool;
