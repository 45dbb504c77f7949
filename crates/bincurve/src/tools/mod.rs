//! Help for a person: what a file holds, and why a signature fails.

#[cfg(feature = "dstu")]
mod dstu;
pub(crate) mod explain;
pub(crate) mod inspect;
#[cfg(feature = "zigbee")]
mod zigbee;
