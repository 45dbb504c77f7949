//! Telling the encoding of a signature file.

use super::item::{Kind, items};
use super::text::{self, Encoding};
use crate::asn1::{OCTET_STRING, Reader, SEQUENCE};
use crate::bytes::Buffer;
use crate::{Curve, Error, Result, Signature, hex};

/// The two encodings of an ECDSA signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SignatureFormat {
    /// A SEQUENCE of two INTEGERs.
    Der,
    /// r then s, each as wide as n.
    Raw,
}

impl SignatureFormat {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Der => "der",
            Self::Raw => "raw",
        }
    }
}

/// The bytes of a signature file, without their armour.
pub(crate) fn signature_bytes(file: &[u8]) -> Result<(Buffer, Encoding)> {
    text::check_file_len(file)?;
    let mut blocks = text::blocks(file).map_err(|error| match error {
        Error::Malformed {
            what: "file",
            reason,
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

impl Signature {
    /// Reads a file that holds a DER or a raw signature, in binary, hex or base64.
    ///
    /// This is for tools whose users may not know the encoding. A protocol should state one, and
    /// call [`from_der`](Self::from_der) or [`from_raw`](Self::from_raw).
    pub fn detect(curve: &Curve, file: &[u8]) -> Result<(Self, SignatureFormat)> {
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
        if let Some(signature) = candidates().find_map(|raw| Self::from_raw(curve, raw).ok()) {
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
