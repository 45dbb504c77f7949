//! Telling the encoding of a signature file.

use alloc::vec::Vec;

use super::armour::{self, Encoding};
use super::item::{Kind, items};
use crate::asn1::{OCTET_STRING, Reader, SEQUENCE};
use crate::base::bytes::Buffer;
use crate::base::limits::check_file_len;
use crate::text::hex;
use crate::{ByteOrder, Curve, Error, Hash, Result, Signature, SignatureFormat, VerifyingKey};

/// The bytes of a signature file, without their armour.
pub(crate) fn signature_bytes(file: &[u8]) -> Result<(Buffer, Encoding)> {
    check_file_len(file)?;
    let mut blocks = armour::blocks(file).map_err(|error| match error {
        Error::Malformed {
            what: "file",
            reason,
            ..
        } => Error::malformed("signature file", reason),
        other => other,
    })?;
    match blocks.pop() {
        Some(block) if block.odd => Err(hex::ODD),
        Some(block) if blocks.is_empty() => Ok((block.der, block.encoding)),
        _ => Err(Error::malformed(
            "signature file",
            "it has several PEM blocks",
        )),
    }
}

fn is_octet_string(bytes: &[u8]) -> bool {
    let mut reader = Reader::new(bytes, "");
    reader.take(OCTET_STRING).is_ok() && reader.finish().is_ok()
}

/// r then s, each as wide as the field, which on some curves is a byte wider than n.
fn from_wide(curve: &Curve, raw: &[u8]) -> Option<Signature> {
    let (r, s) = raw.split_at_checked(curve.field_len())?;
    let signature = Signature::from_integers(r, s).ok()?;
    (s.len() == r.len() && signature.to_raw(curve).is_ok()).then_some(signature)
}

impl Signature {
    /// Reads a file that holds a DER or a raw signature, in binary, hex or base64. The halves of
    /// a raw one may be as wide as n or as the field.
    pub(crate) fn detect(curve: &Curve, file: &[u8]) -> Result<(Self, SignatureFormat)> {
        let (bytes, encoding) = signature_bytes(file)?;
        // An editor or `echo` may have ended a binary file with a newline.
        let endings: &[&[u8]] = match encoding {
            Encoding::Binary => &[b"", b"\n", b"\r\n"],
            _ => &[b""],
        };
        let candidates = || endings.iter().filter_map(|end| bytes.strip_suffix(*end));
        if let Some(signature) = candidates().find_map(|der| Self::from_der(der).ok()) {
            return Ok((signature, SignatureFormat::Der));
        }
        let raw = |raw| {
            Self::from_raw(curve, raw)
                .ok()
                .or_else(|| from_wide(curve, raw))
        };
        if let Some(signature) = candidates().find_map(raw) {
            return Ok((signature, SignatureFormat::Raw));
        }
        match items(file, None) {
            Ok(items) if !matches!(items[0].kind, Kind::Signature | Kind::ForeignKey(_)) => {
                Err(items[0].kind.instead_of("a signature"))
            }
            _ if bytes.first() == Some(&SEQUENCE) => {
                Self::from_der(&bytes).map(|signature| (signature, SignatureFormat::Der))
            }
            _ if candidates().any(is_octet_string) => Err(Error::WrongKind {
                expected: "an ECDSA signature",
                found: "an OCTET STRING, such as a DSTU 4145 signature",
            }),
            _ => Err(Error::Length {
                what: "a signature on this curve that is not DER",
                expected: 2 * curve.order_len(),
                found: bytes.len(),
            }),
        }
    }
}

/// A file that should hold a signature by a given key, in an encoding that nobody stated.
///
/// This is for tools whose users may not know the encoding. A protocol should state one, and call
/// [`VerifyingKey::verify`].
#[derive(Clone, Debug)]
pub struct SignatureFile {
    pub(crate) key: VerifyingKey,
    /// There is at least one.
    pub(crate) readings: Vec<Signature>,
}

impl SignatureFile {
    /// Reads a DER or a raw signature, in binary, hex or base64. If the scheme has two byte orders
    /// and none is given, both count.
    pub fn read(file: &[u8], key: &VerifyingKey, order: Option<ByteOrder>) -> Result<Self> {
        let readings = match (key, order) {
            (VerifyingKey::Ecdsa(key), _) => {
                let first = Signature::detect(key.curve(), file)?.0;
                // A narrow signature and its line end can pass for a wide one.
                let narrow = (file.strip_suffix(b"\r\n"))
                    .and_then(|raw| Signature::from_raw(key.curve(), raw).ok());
                [first].into_iter().chain(narrow).collect()
            }
            #[cfg(feature = "dstu")]
            (VerifyingKey::Dstu4145(_), order) => {
                let readings = crate::scheme::dstu::Signature::readings(file, order)?;
                readings.into_iter().map(|signature| signature.0).collect()
            }
        };
        let key = key.clone();
        Ok(Self { key, readings })
    }

    /// The values of r and s that the file can stand for, the likeliest first. There is at least one.
    pub fn readings(&self) -> &[Signature] {
        &self.readings
    }

    /// Checks the signature against a digest, which must pass [`Scheme::check_digest`](crate::Scheme::check_digest).
    pub fn verify_prehashed(&self, hash: Option<Hash>, digest: &[u8]) -> Result<()> {
        self.key.scheme().check_digest(hash, digest)?;
        let holds = |signature| self.key.verify_digest(digest, signature).is_ok();
        (self.readings.iter().any(holds).then_some(())).ok_or(Error::InvalidSignature)
    }
}
