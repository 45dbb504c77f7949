//! What every layer needs: errors, limits, byte buffers, randomness and the back end's name.

pub(crate) mod backend;
pub(crate) mod bytes;
#[cfg(feature = "alloc")]
pub(crate) mod chunks;
mod code;
pub(crate) mod error;
pub(crate) mod kind;
#[cfg(feature = "key-files")]
pub mod limits;
pub(crate) mod oid;
pub(crate) mod random;
pub(crate) mod wiping;
