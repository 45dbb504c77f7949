//! X.509 certificates (RFC 5280): their key, their signature and enough to recognise them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write};

use super::algorithm::SignatureAlgorithm;
use crate::asn1::{Algorithm, BOOLEAN, INTEGER, OCTET_STRING, OID, Reader, SEQUENCE, SET, context};
use crate::base::limits::check_file_len;
use crate::keyfile::read;
use crate::{Key, LoadOptions, Result};

const WHAT: &str = "certificate";

/// An X.509 certificate with any kind of key.
///
/// Nothing here checks dates, extensions, chains or revocation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Certificate {
    der: Vec<u8>,
    tbs: Vec<u8>,
    serial_number: Vec<u8>,
    algorithm: Vec<u8>,
    issuer: Vec<u8>,
    subject: Vec<u8>,
    validity: [String; 2],
    key: Vec<u8>,
    extensions: Vec<u8>,
    signature: Vec<u8>,
}

impl Certificate {
    /// Reads a certificate in DER, with nothing after it.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        check_file_len(der)?;
        let mut outer = Reader::whole_sequence(der, WHAT)?;
        let (tbs, algorithm) = (outer.element()?, outer.element()?);
        let signature = outer.bit_string()?;
        outer.finish()?;
        Reader::new(algorithm, WHAT).algorithm()?;

        let mut fields = Reader::whole_sequence(tbs, WHAT)?;
        let _version = fields.optional(context(0))?;
        let serial_number = fields.take(INTEGER)?;
        if fields.element()? != algorithm {
            return Err(fields.error("it names two different signature algorithms"));
        }
        let (issuer, mut validity) = (fields.element()?, fields.sequence()?);
        let (subject, key) = (fields.element()?, fields.element()?);
        let _unique_ids = (fields.optional(0x81)?, fields.optional(0x82)?);
        let extensions = fields.optional(context(3))?.unwrap_or_default();
        fields.finish()?;
        name(issuer).and(name(subject))?;
        Ok(Self {
            der: der.to_vec(),
            tbs: tbs.to_vec(),
            serial_number: serial_number.to_vec(),
            algorithm: algorithm.to_vec(),
            issuer: issuer.to_vec(),
            subject: subject.to_vec(),
            validity: [time(&mut validity)?, time(&mut validity)?],
            key: key.to_vec(),
            extensions: extensions.to_vec(),
            signature: signature.to_vec(),
        })
    }

    /// The certificate in DER.
    pub fn as_der(&self) -> &[u8] {
        &self.der
    }

    /// The subject's name, as in `C=UA, CN=Example`, for display. Control characters are escaped.
    pub fn subject(&self) -> String {
        name(&self.subject).unwrap_or_default()
    }

    /// The issuer's name, written as the subject's is.
    pub fn issuer(&self) -> String {
        name(&self.issuer).unwrap_or_default()
    }

    /// The start of validity, as in `2024-01-31T12:00:00Z`.
    pub fn not_before(&self) -> String {
        self.validity[0].clone()
    }

    /// The end of validity, written as its start is.
    pub fn not_after(&self) -> String {
        self.validity[1].clone()
    }

    /// The content of the serial number's INTEGER.
    pub fn serial_number(&self) -> &[u8] {
        &self.serial_number
    }

    /// The signature algorithm: a name such as `ecdsa-with-sha256`, or else a dotted OID.
    pub fn signature_algorithm(&self) -> String {
        let oid = self.algorithm().oid;
        SignatureAlgorithm::of(&oid).map_or_else(|_| oid.to_string(), SignatureAlgorithm::name)
    }

    /// The subject's public key.
    pub fn public_key(&self, options: &LoadOptions) -> Result<Key> {
        read::spki(&self.key, options)
    }

    /// Whether this certificate's issuer is, byte for byte, the subject of `issuer`.
    pub fn names_issuer(&self, issuer: &Certificate) -> bool {
        self.issuer == issuer.subject
    }

    /// Checks that `issuer` signed this certificate, and nothing else about it.
    pub fn verify_signature(&self, issuer: &Key) -> Result<()> {
        let algorithm = SignatureAlgorithm::of(&self.algorithm().oid)?;
        let digest = algorithm.hash().digest(&self.tbs)?;
        algorithm.verify(issuer, &digest, &self.signature)
    }

    pub(crate) fn algorithm(&self) -> Algorithm<'_> {
        let algorithm = Reader::new(&self.algorithm, WHAT).algorithm();
        algorithm.expect("it was checked when the certificate was read")
    }

    pub(crate) fn key_der(&self) -> &[u8] {
        &self.key
    }

    pub(crate) fn issuer_der(&self) -> &[u8] {
        &self.issuer
    }

    pub(crate) fn subject_key_identifier(&self) -> Option<&[u8]> {
        // 2.5.29.14.
        const ID: &[u8] = &[0x55, 0x1d, 0x0e];
        let mut extensions = Reader::whole_sequence(&self.extensions, WHAT).ok()?;
        loop {
            let mut extension = extensions.sequence().ok()?;
            if extension.take(OID).ok()? == ID {
                let _critical = extension.optional(BOOLEAN).ok()?;
                return extension.nested(OCTET_STRING).ok()?.take(OCTET_STRING).ok();
            }
        }
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Certificate({})", self.subject())
    }
}

/// Reads a UTCTime or a GeneralizedTime, and writes it as RFC 3339 does.
fn time(reader: &mut Reader) -> Result<String> {
    let tag = reader.peek().unwrap_or(SEQUENCE);
    let text = String::from_utf8_lossy(reader.take(tag)?);
    let century = match tag {
        0x17 if text.as_ref() < "50" => "20",
        0x17 => "19",
        0x18 => "",
        _ => return Err(reader.error("a date is missing")),
    };
    let t = format!("{century}{text}");
    if t.len() != 15 || !t.is_ascii() || !t.ends_with('Z') {
        // Old certificates leave out seconds or give a zone. They are shown as they are.
        return Ok(t.escape_default().collect());
    }
    let [month, day, hour, minute, second] = [4, 6, 8, 10, 12].map(|i| &t[i..i + 2]);
    let date = format!("{}-{month}-{day}T{hour}:{minute}:{second}Z", &t[..4]);
    Ok(date.escape_default().collect())
}

/// A Name, in the order that it is stored in.
fn name(der: &[u8]) -> Result<String> {
    let mut out = String::new();
    let mut parts = Reader::whole_sequence(der, WHAT)?;
    while parts.peek().is_some() {
        let mut set = parts.nested(SET)?;
        let mut separator = if out.is_empty() { "" } else { ", " };
        while set.peek().is_some() {
            let mut attribute = set.sequence()?;
            // An identifier with an arc of more than 32 bits is legal, though it cannot be shown.
            let oid = attribute
                .clone()
                .oid()
                .map_or("?".into(), |oid| oid.to_string());
            attribute.take(OID)?;
            let _ = write!(out, "{separator}{}=", attribute_name(&oid));
            let tag = attribute.peek().unwrap_or(SEQUENCE);
            for c in string(tag, attribute.take(tag)?).chars() {
                match c {
                    ',' | '+' | '\\' => out.extend(['\\', c]),
                    // Escapes what could move a terminal's cursor or reorder the text.
                    '"' | '\'' => out.push(c),
                    _ => out.extend(c.escape_debug()),
                }
            }
            separator = "+";
        }
    }
    Ok(out)
}

fn attribute_name(oid: &str) -> &str {
    match oid {
        "2.5.4.3" => "CN",
        "2.5.4.4" => "SN",
        "2.5.4.5" => "serialNumber",
        "2.5.4.6" => "C",
        "2.5.4.7" => "L",
        "2.5.4.8" => "ST",
        "2.5.4.9" => "street",
        "2.5.4.10" => "O",
        "2.5.4.11" => "OU",
        "2.5.4.12" => "title",
        "2.5.4.42" => "GN",
        "2.5.4.97" => "organizationIdentifier",
        "0.9.2342.19200300.100.1.1" => "UID",
        "0.9.2342.19200300.100.1.25" => "DC",
        "1.2.840.113549.1.9.1" => "emailAddress",
        other => other,
    }
}

/// The text of an ASN.1 string.
fn string(tag: u8, bytes: &[u8]) -> String {
    const TELETEX: u8 = 0x14;
    const BMP: u8 = 0x1e;
    match tag {
        TELETEX => bytes.iter().copied().map(char::from).collect(),
        BMP => {
            let units = bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes);
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        }
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}
