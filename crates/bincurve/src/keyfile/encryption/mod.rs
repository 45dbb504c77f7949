//! Private keys under a password: encrypted PKCS#8 (RFC 8018), and OpenSSL's older PEM.
//!
//! Decryption checks the algorithms and their cost before it asks for the password, so that
//! nobody is prompted for a file that cannot be read.

pub(crate) mod kdf;
pub(crate) mod scheme;

use alloc::format;
use alloc::string::String;

use self::scheme::{Locked, Password, lock, new_password};
use crate::asn1::{OCTET_STRING, Reader, SEQUENCE, tlv};
use crate::base::bytes::Buffer;
use crate::cipher::Encryption;
use crate::hash::password::openssl;
use crate::text::hex;
use crate::{Bytes, Cipher, Error, Random, Result, SaveOptions};

const WHAT: &str = "encrypted private key";

/// Reads an EncryptedPrivateKeyInfo.
pub(crate) fn locked_pkcs8(der: &[u8]) -> Result<Locked> {
    let mut fields = Reader::whole_sequence(der, WHAT)?;
    let (algorithm, data) = (fields.element()?, fields.take(OCTET_STRING)?);
    fields.finish()?;
    Locked::new(algorithm, data)
}

pub(crate) fn decrypt_pkcs8(der: &[u8], password: Option<&[u8]>) -> Result<Buffer> {
    locked_pkcs8(der)?.open(&Password::new(password.ok_or(Error::PasswordRequired)?))
}

/// `info` is the `DEK-Info` header: a cipher's name, a comma and the IV in hex.
pub(crate) fn decrypt_pem(info: &str, data: &[u8], password: Option<&[u8]>) -> Result<Buffer> {
    let (name, iv) = info.split_once(',').unwrap_or((info, ""));
    let encryption = Encryption::named(name)?.with_iv(&hex::decode_bytes(iv.as_bytes())?)?;
    encryption.check(data)?;
    let key = pem_key(&encryption, password.ok_or(Error::PasswordRequired)?)?;
    encryption.decrypt(&key, data)
}

/// The salt is the start of the IV.
fn pem_key(encryption: &Encryption, password: &[u8]) -> Result<Buffer> {
    let salt = (encryption.iv.get(..8)).ok_or(Error::malformed(WHAT, "its cipher has no IV"))?;
    Ok(openssl(password, salt, encryption.key_len()))
}

pub(crate) fn encrypt_pkcs8(
    der: &[u8],
    options: &SaveOptions,
    rng: &mut dyn Random,
) -> Result<Buffer> {
    let (algorithm, data) = lock(der, options.cipher.unwrap_or(Cipher::Aes), options, rng)?;
    Ok(tlv(SEQUENCE, &[&algorithm, &tlv(OCTET_STRING, &[&data])]))
}

/// The PEM headers, and the encrypted bytes.
pub(crate) fn encrypt_pem(
    der: &[u8],
    options: &SaveOptions,
    rng: &mut dyn Random,
) -> Result<(String, Buffer)> {
    if options
        .cipher
        .is_some_and(|cipher| !matches!(cipher, Cipher::Aes | Cipher::AesCbc))
        || options.rounds.is_some()
    {
        let what = "SEC 1 with another cipher than AES or with more rounds; use PKCS#8";
        return Err(Error::Unsupported { what });
    }
    let encryption = Encryption::for_keys(Cipher::Aes, rng)?;
    let key = pem_key(&encryption, new_password(options)?)?;
    let iv = format!("{:x}", Bytes::from_slice(&encryption.iv)).to_uppercase();
    let headers = format!(
        "Proc-Type: 4,ENCRYPTED\nDEK-Info: {},{iv}\n\n",
        encryption.name()
    );
    Ok((headers, encryption.encrypt(&key, der)?))
}
