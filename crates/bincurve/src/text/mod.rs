//! Hex, base64 and PEM, with no branch or address that depends on the value of a digit.

#[cfg(feature = "key-files")]
pub(crate) mod base64;
pub(crate) mod chars;
pub(crate) mod hex;
#[cfg(feature = "key-files")]
pub(crate) mod pem;
#[cfg(feature = "alloc")]
pub(crate) mod unicode;
#[cfg(feature = "ciphers")]
pub(crate) mod utf16;
#[cfg(feature = "key-files")]
pub(crate) mod value;
