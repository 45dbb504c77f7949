//! The formats of signed documents. Each says what is signed, by whom and with what evidence, and
//! judges no certificate.

pub(crate) mod cades;
mod failure;

pub use self::failure::{Failure, Refusal};
