//! Help for a person: what a file holds, and why a signature fails.

pub(crate) mod certificates;
#[cfg(any(feature = "xades", feature = "pades"))]
pub(crate) mod containers;
#[cfg(feature = "dstu")]
mod dstu;
#[cfg(feature = "pki")]
mod evidence;
pub(crate) mod explain;
pub(crate) mod inspect;
#[cfg(feature = "std")]
pub(crate) mod messages;
#[cfg(feature = "ciphers")]
mod stores;
#[cfg(feature = "zigbee")]
mod zigbee;
