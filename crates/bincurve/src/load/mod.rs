//! All telling of what a file is. The layers below have one reading of each input; here files are
//! taken as people save them.
//!
//! `armour` takes off PEM, base64 or hex, `item` tells what each structure is, and the other
//! modules give the items to the strict readers.

#[cfg(feature = "key-files")]
pub(crate) mod armour;
#[cfg(feature = "key-files")]
mod ber;
#[cfg(feature = "key-files")]
mod certificates;
#[cfg(feature = "key-files")]
pub(crate) mod coordinates;
#[cfg(all(feature = "key-files", feature = "dstu"))]
mod dstu;
#[cfg(feature = "key-files")]
pub(crate) mod foreign;
#[cfg(feature = "pki")]
pub(crate) mod format;
pub(crate) mod hex;
#[cfg(feature = "pki")]
pub(crate) mod issued;
#[cfg(feature = "key-files")]
pub(crate) mod item;
#[cfg(feature = "key-files")]
pub(crate) mod keys;
#[cfg(all(feature = "std", feature = "key-files"))]
pub(crate) mod message;
#[cfg(all(feature = "std", feature = "key-files"))]
mod mime;
#[cfg(feature = "key-files")]
mod p7b;
#[cfg(feature = "key-files")]
mod shape;
#[cfg(feature = "key-files")]
pub(crate) mod signature;
#[cfg(feature = "ciphers")]
mod stores;
#[cfg(feature = "pki")]
mod trust;
