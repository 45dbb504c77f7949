//! DER, BER and object identifiers.

#[cfg(all(feature = "std", feature = "key-files"))]
pub(crate) mod ber;
mod der;
#[cfg(feature = "key-files")]
pub(crate) mod oids;

pub(crate) use self::der::*;
