//! DER, BER, object identifiers, strings and times.

#[cfg(all(feature = "std", feature = "key-files"))]
pub(crate) mod ber;
mod der;
mod oid;
#[cfg(feature = "key-files")]
pub(crate) mod oids;
#[cfg(feature = "key-files")]
mod relaxed;
#[cfg(feature = "key-files")]
pub(crate) mod string;
#[cfg(feature = "key-files")]
pub(crate) mod time;
#[cfg(feature = "key-files")]
pub(crate) mod write;

pub(crate) use self::der::*;
pub(crate) use self::oid::*;
#[cfg(feature = "key-files")]
pub(crate) use self::{relaxed::*, time::Time};
