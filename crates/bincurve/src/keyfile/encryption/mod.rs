//! Private keys under a password: encrypted PKCS#8 (RFC 8018), and OpenSSL's older PEM.
//!
//! Decryption checks the algorithms and their cost before it asks for the password, so that
//! nobody is prompted for a file that cannot be read.

mod cipher;
mod kdf;

use alloc::format;
use alloc::string::String;

use self::cipher::Cipher;
use self::kdf::Kdf;
use crate::asn1::oids;
use crate::asn1::{self, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, tlv};
use crate::base::bytes::Buffer;
use crate::base::bytes::public;
use crate::text::hex;
use crate::{Bytes, Error, OsRandom, Random, Result};

const WHAT: &str = "encrypted private key";
const PBES2: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.5.13");
/// pbeWithSHAAnd3-KeyTripleDES-CBC, which Java and older OpenSSL write.
const PKCS12_3DES: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.12.1.3");

/// OWASP's figure for PBKDF2-HMAC-SHA256.
const ITERATIONS: u32 = 600_000;

pub(crate) fn decrypt_pkcs8(der: &[u8], password: Option<&[u8]>) -> Result<Buffer> {
    let mut fields = Reader::whole_sequence(der, WHAT)?;
    let algorithm = public(fields.element()?);
    let algorithm = Reader::new(&algorithm, WHAT).algorithm()?;
    let data = fields.take(OCTET_STRING)?;
    fields.finish()?;
    let parameters = || Reader::whole_sequence(algorithm.parameters, WHAT);
    match algorithm.oid {
        PBES2 => {
            let mut parameters = parameters()?;
            let (kdf, scheme) = (parameters.algorithm()?, parameters.algorithm()?);
            parameters.finish()?;
            let cipher = Cipher::from_oid(&scheme.oid)?;
            let kdf = Kdf::parse(&kdf, cipher.key_len())?;
            let iv = Reader::new(scheme.parameters, WHAT).take(OCTET_STRING)?;
            cipher.check(iv.len(), data)?;
            let key = kdf.derive(password.ok_or(Error::PasswordRequired)?, cipher.key_len())?;
            cipher.decrypt(&key, iv, data)
        }
        PKCS12_3DES => {
            let mut parameters = parameters()?;
            let (salt, rounds) = (kdf::salt(&mut parameters)?, kdf::rounds(&mut parameters)?);
            parameters.finish()?;
            let cipher = Cipher::TripleDes;
            cipher.check(cipher.block_len(), data)?;
            let password = password.ok_or(Error::PasswordRequired)?;
            let key = kdf::pkcs12(password, salt, rounds, 1, cipher.key_len());
            let iv = kdf::pkcs12(password, salt, rounds, 2, cipher.block_len());
            cipher.decrypt(&key, &iv, data)
        }
        other => Err(oids::refuse("encryption scheme", &other)),
    }
}

/// `info` is the `DEK-Info` header: a cipher's name, a comma and the IV in hex.
pub(crate) fn decrypt_pem(info: &str, data: &[u8], password: Option<&[u8]>) -> Result<Buffer> {
    let (name, iv) = info.split_once(',').unwrap_or((info, ""));
    let cipher = Cipher::from_name(name)?;
    let iv = hex::decode_bytes(iv.as_bytes())?;
    cipher.check(iv.len(), data)?;
    let password = password.ok_or(Error::PasswordRequired)?;
    cipher.decrypt(&kdf::openssl(password, &iv, cipher.key_len()), &iv, data)
}

/// A random salt or IV for encrypting under `password`.
fn fresh(password: &[u8]) -> Result<Bytes> {
    if password.is_empty() {
        return Err(Error::malformed("password", "it is empty"));
    }
    let mut bytes = Bytes::new();
    OsRandom.fill(bytes.grow(16))?;
    Ok(bytes)
}

pub(crate) fn encrypt_pkcs8(der: &[u8], password: &[u8]) -> Result<Buffer> {
    let (salt, iv) = (fresh(password)?, fresh(password)?);
    let (kdf, kdf_der) = Kdf::pbkdf2_sha256(&salt, ITERATIONS);
    let key = kdf.derive(password, Cipher::Aes256.key_len())?;
    let encrypted = tlv(OCTET_STRING, &[&cipher::encrypt_aes256(&key, &iv, der)]);
    let iv = tlv(OCTET_STRING, &[&iv]);
    let scheme = tlv(SEQUENCE, &[&asn1::oid(&cipher::AES256_CBC), &iv]);
    let parameters = tlv(SEQUENCE, &[&kdf_der, &scheme]);
    let algorithm = tlv(SEQUENCE, &[&asn1::oid(&PBES2), &parameters]);
    Ok(tlv(SEQUENCE, &[&algorithm, &encrypted]))
}

/// The PEM headers, and the encrypted bytes.
pub(crate) fn encrypt_pem(der: &[u8], password: &[u8]) -> Result<(String, Buffer)> {
    let iv = fresh(password)?;
    let key = kdf::openssl(password, &iv, Cipher::Aes256.key_len());
    let iv_hex = format!("{iv:x}").to_uppercase();
    let headers = format!("Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-256-CBC,{iv_hex}\n\n");
    Ok((headers, cipher::encrypt_aes256(&key, &iv, der)))
}
