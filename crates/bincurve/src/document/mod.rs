//! The jobs on documents. Each is a request that holds every choice, and gives a result.
//!
//! Documents go in as readers and come out through writers. Nothing here reads a clock or opens a
//! connection: the time and the network are arguments.

#[cfg(feature = "ciphers")]
mod decrypt;
#[cfg(feature = "ciphers")]
mod encrypt;

#[cfg(feature = "ciphers")]
pub use self::{decrypt::Decrypt, decrypt::Decrypted, encrypt::Encrypt, encrypt::Encrypted};
pub use crate::format::{Digests, Failure, Refusal, Source};
