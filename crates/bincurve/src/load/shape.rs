//! Telling what a DER structure is, by the tags of its first fields.

use alloc::vec::Vec;

use super::item::{CMS, CRL, Kind, OCSP, OCSP_REQUEST, REQUEST, STAMP_REPLY, STAMP_REQUEST};
use crate::Result;
use crate::asn1::{
    BIT_STRING, BOOLEAN, ENUMERATED, INTEGER, OCTET_STRING, OID, Reader, SEQUENCE, context,
};
use crate::base::bytes::MAX_LEN;
use crate::text::pem::find;

/// Tells an envelope from other messages, by the identifier that follows the first length.
pub(super) fn message_kind(ber: &[u8]) -> Kind {
    const ENVELOPED_DATA: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x03";
    match find(
        &ber[..ber.len().min(6 + ENVELOPED_DATA.len())],
        ENVELOPED_DATA,
    ) {
        Some(_) => Kind::Known(crate::FileKind::Envelope),
        None => CMS,
    }
}

/// The tags of the first fields of a SEQUENCE.
fn tags(mut fields: Reader) -> Result<Vec<u8>> {
    let mut tags = Vec::new();
    while let Some(tag) = fields.peek().filter(|_| tags.len() < 9) {
        fields.element()?;
        tags.push(tag);
    }
    Ok(tags)
}

/// A status, and then a CMS message.
fn is_time_stamp_reply(mut fields: Reader) -> Result<bool> {
    Ok(fields.sequence()?.peek() == Some(INTEGER) && fields.sequence()?.peek() == Some(OID))
}

/// A version, and then a hash with its digest.
fn is_time_stamp_request(mut fields: Reader) -> Result<bool> {
    fields.element()?;
    Ok(tags(fields.sequence()?)? == [SEQUENCE, OCTET_STRING])
}

/// A list of questions, between optional fields.
fn is_ocsp_request(mut fields: Reader) -> Result<bool> {
    let tags = tags(fields.sequence()?)?;
    Ok(tags
        .iter()
        .filter(|tag| !(0xa0..=0xa2).contains(*tag))
        .eq(&[SEQUENCE]))
}

pub(super) fn classify(element: &[u8]) -> Result<Kind> {
    const TAGGED: u8 = context(0);
    let mut reader = Reader::new(element, "DER");
    if reader.peek() == Some(OID) {
        return reader.oid().map(|_| Kind::Parameters);
    }
    let mut fields = reader.sequence()?;
    Ok(match tags(fields.clone())?[..] {
        [INTEGER, SEQUENCE, OCTET_STRING, ..] => Kind::Pkcs8,
        [INTEGER, SEQUENCE] | [INTEGER, SEQUENCE, OID | INTEGER | BOOLEAN, ..]
            if is_time_stamp_request(fields.clone())? =>
        {
            STAMP_REQUEST
        }
        [INTEGER, OCTET_STRING, ..] => Kind::Sec1,
        [SEQUENCE, OCTET_STRING] => Kind::EncryptedPkcs8,
        [SEQUENCE, BIT_STRING] => Kind::Spki,
        [INTEGER, SEQUENCE, SEQUENCE, OCTET_STRING, ..] => Kind::Parameters,
        [SEQUENCE, SEQUENCE, BIT_STRING] => match tags(fields.sequence()?)?[..] {
            [INTEGER, SEQUENCE, SEQUENCE, TAGGED] | [INTEGER, SEQUENCE, SEQUENCE] => REQUEST,
            [INTEGER, SEQUENCE, SEQUENCE, 0x17 | 0x18, ..] | [SEQUENCE, ..] => CRL,
            [0xa1 | 0xa2, ..] | [TAGGED, 0xa1 | 0xa2, ..] => OCSP,
            _ => Kind::Certificate,
        },
        [INTEGER, INTEGER] if fields.take(INTEGER)?.len() <= MAX_LEN + 1 => Kind::Signature,
        [INTEGER, INTEGER, _, _, _, _] => Kind::ForeignKey("DSA keys"),
        [INTEGER, INTEGER, ..] => Kind::ForeignKey("RSA keys"),
        [INTEGER, SEQUENCE] | [INTEGER, SEQUENCE, SEQUENCE] => {
            Kind::ForeignKey(match cfg!(feature = "ciphers") {
                true => "PKCS#12 files with this version or content type",
                false => "key stores in a build without the `ciphers` feature",
            })
        }
        [OID, TAGGED] => message_kind(element),
        [ENUMERATED] | [ENUMERATED, TAGGED] | [SEQUENCE, SEQUENCE, BIT_STRING, TAGGED] => OCSP,
        [SEQUENCE, SEQUENCE] if is_time_stamp_reply(fields.clone())? => STAMP_REPLY,
        [SEQUENCE] | [SEQUENCE, TAGGED] if is_ocsp_request(fields.clone())? => OCSP_REQUEST,
        _ => return Err(reader.error("it is not a key, a certificate or a signature")),
    })
}
