//! Keys and what they do: ECDSA, ECDH, DSTU 4145, MQV, ECQV and Zigbee.
//!
//! `any` is the one place that chooses between signature schemes.

pub(crate) mod any;
#[cfg(feature = "alloc")]
pub(crate) mod batch;
#[cfg(feature = "dstu")]
pub mod dstu;
pub(crate) mod ecdh;
mod ecdsa;
pub mod ecqv;
pub(crate) mod encoding;
mod hedged;
pub(crate) mod key;
pub mod mqv;
mod nonce;
mod prepared;
pub(crate) mod signature;
#[cfg(feature = "signature-3")]
mod traits;
#[cfg(feature = "zigbee")]
pub mod zigbee;
