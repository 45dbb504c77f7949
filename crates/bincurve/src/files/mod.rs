//! Key files and certificates.
//!
//! Reading has three layers: `text` takes off the armour, `item` tells what each DER structure
//! is, and `load` makes keys of them and chooses one.

pub(crate) mod algorithm;
pub(crate) mod base64;
pub(crate) mod certificate;
pub(crate) mod detect;
#[cfg(feature = "encryption")]
mod encryption;
pub(crate) mod inspect;
pub(crate) mod item;
pub(crate) mod load;
pub(crate) mod oids;
pub(crate) mod parameters;
pub(crate) mod save;
pub(crate) mod sec1;
pub(crate) mod text;

use alloc::vec::Vec;

pub use self::certificate::Certificate;
pub use self::detect::SignatureFormat;
pub use self::inspect::{Inspection, Value, inspect};
pub use self::load::{Key, KeyFile, KeyFormat, LoadOptions};
pub use self::save::{SaveOptions, SecretFormat};
pub use self::text::Encoding;

/// A copy of a part of a private key's file that is not secret.
pub(crate) fn public(bytes: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    // Declassified: callers pass labels, algorithms, curve parameters and public keys.
    bincurve_arith::ct::declassify(copy.as_mut_slice());
    copy
}

#[cfg(not(feature = "encryption"))]
mod encryption {
    //! What a build without the `encryption` feature says of passwords.

    use alloc::string::String;

    use crate::bytes::Buffer;
    use crate::{Error, Result};

    const LEFT_OUT: Error = Error::Unsupported {
        what: "encrypted keys in a build without the `encryption` feature",
    };

    pub fn decrypt_pkcs8(_: &[u8], _: Option<&[u8]>) -> Result<Buffer> {
        Err(LEFT_OUT)
    }

    pub fn decrypt_pem(_: &str, _: &[u8], _: Option<&[u8]>) -> Result<Buffer> {
        Err(LEFT_OUT)
    }

    pub fn encrypt_pkcs8(_: &[u8], _: &[u8]) -> Result<Buffer> {
        Err(LEFT_OUT)
    }

    pub fn encrypt_pem(_: &[u8], _: &[u8]) -> Result<(String, Buffer)> {
        Err(LEFT_OUT)
    }
}
