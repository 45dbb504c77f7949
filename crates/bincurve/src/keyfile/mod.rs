//! Key files, read strictly and written: PKCS#8, SEC 1, SubjectPublicKeyInfo and parameters.

#[cfg(feature = "dstu")]
pub(crate) mod dstu;
#[cfg(feature = "dstu")]
pub(crate) mod dstu_parameters;
#[cfg(feature = "ciphers")]
pub(crate) mod encryption;
pub(crate) mod key;
pub(crate) mod options;
pub(crate) mod parameters;
pub(crate) mod read;
pub(crate) mod restriction;
pub(crate) mod save;
pub(crate) mod sec1;
mod traits;

#[cfg(not(feature = "ciphers"))]
pub(crate) mod encryption {
    //! What a build without the `ciphers` feature says of passwords.

    use alloc::string::String;

    use crate::base::bytes::Buffer;
    use crate::{Error, Random, Result, SaveOptions};

    const LEFT_OUT: Error = Error::Unsupported {
        what: "encrypted keys in a build without the `ciphers` feature",
    };

    pub fn decrypt_pkcs8(_: &[u8], _: Option<&[u8]>) -> Result<Buffer> {
        Err(LEFT_OUT)
    }

    pub fn decrypt_pem(_: &str, _: &[u8], _: Option<&[u8]>) -> Result<Buffer> {
        Err(LEFT_OUT)
    }

    pub fn encrypt_pkcs8(_: &[u8], _: &SaveOptions, _: &mut dyn Random) -> Result<Buffer> {
        Err(LEFT_OUT)
    }

    pub fn encrypt_pem(_: &[u8], _: &SaveOptions, _: &mut dyn Random) -> Result<(String, Buffer)> {
        Err(LEFT_OUT)
    }
}
