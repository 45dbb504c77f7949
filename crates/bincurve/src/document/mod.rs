//! The jobs on documents. Each is a request that holds every choice, and gives a result.
//!
//! Documents go in as readers and come out through writers. Nothing here reads a clock or opens a
//! connection: the time and the network are arguments.

mod cms;
mod decrypt;
mod encrypt;
mod extend;
pub(crate) mod nested;
#[cfg(feature = "pades")]
mod pdf;
mod sign;
mod signer;
mod validate;
#[cfg(feature = "xades")]
mod xml;

pub use self::decrypt::{Decrypt, Decrypted};
pub use self::encrypt::{Encrypt, Encrypted};
pub use self::extend::Extend;
pub use self::sign::{Sign, Signed};
pub use self::signer::Signer;
pub use self::validate::{Extracted, Validate, Validation};
pub use crate::format::{Digests, Failure, Refusal, Source};
pub use crate::load::format::format_of;

/// For a format whose Cargo feature is off.
const NOT_BUILT: crate::Error = crate::Error::Unsupported {
    what: "this format in this build",
};
