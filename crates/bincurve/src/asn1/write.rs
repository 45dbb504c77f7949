//! Writing public structures in DER. Those that hold a secret use [`tlv`](super::tlv), whose
//! result is wiped.

use alloc::format;
use alloc::vec::Vec;

use super::{
    BIT_STRING, BOOLEAN, GENERALIZED_TIME, OCTET_STRING, OID, ObjectIdentifier, SEQUENCE, Time,
    UTC_TIME, context, header,
};
use crate::{Error, Result};

pub(crate) const NULL: &[u8] = &[super::NULL, 0];

/// An element whose content is `parts`, joined.
pub(crate) fn element(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let header = header(tag, parts.iter().map(|part| part.len()).sum());
    [&[&*header], parts].concat().concat()
}

pub(crate) fn sequence(fields: &[&[u8]]) -> Vec<u8> {
    element(SEQUENCE, fields)
}

pub(crate) fn sequence_of(items: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<u8> {
    let mut content = Vec::new();
    (items.into_iter()).for_each(|item| content.extend_from_slice(item.as_ref()));
    sequence(&[&content])
}

/// A SET OF under this tag, in the order that DER requires.
pub(crate) fn set_of(tag: u8, items: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<u8> {
    let items: Vec<_> = items.into_iter().collect();
    let mut parts: Vec<&[u8]> = items.iter().map(AsRef::as_ref).collect();
    parts.sort_unstable();
    element(tag, &parts)
}

/// The field `[number]`, around a whole element.
pub(crate) fn explicit(number: u8, inner: &[u8]) -> Vec<u8> {
    element(context(number), &[inner])
}

/// A non-negative INTEGER, from big-endian bytes.
pub(crate) fn unsigned(bytes: &[u8]) -> Vec<u8> {
    core::mem::take(&mut super::unsigned(bytes))
}

pub(crate) fn integer(value: u64) -> Vec<u8> {
    unsigned(&value.to_be_bytes())
}

pub(crate) fn oid(oid: &ObjectIdentifier) -> Vec<u8> {
    element(OID, &[oid.as_bytes()])
}

/// An OBJECT IDENTIFIER that a caller names.
pub(crate) fn dotted(text: &str) -> Result<Vec<u8>> {
    let reason = "it must be numbers with dots between them, such as 2.5.29.19";
    let content = super::oid_from_dotted(text).ok_or(Error::malformed("OID", reason))?;
    Ok(element(OID, &[&content]))
}

pub(crate) fn octets(bytes: &[u8]) -> Vec<u8> {
    element(OCTET_STRING, &[bytes])
}

/// A BIT STRING of whole bytes.
pub(crate) fn bits(bytes: &[u8]) -> Vec<u8> {
    element(BIT_STRING, &[&[0], bytes])
}

pub(crate) fn boolean(value: bool) -> Vec<u8> {
    element(BOOLEAN, &[&[if value { 0xff } else { 0 }]])
}

/// An AlgorithmIdentifier. The parameters are a whole element, or nothing.
pub(crate) fn algorithm(identifier: &ObjectIdentifier, parameters: &[u8]) -> Vec<u8> {
    sequence(&[&oid(identifier), parameters])
}

pub(crate) fn generalized_time(time: Time) -> Vec<u8> {
    let [year, month, day, hour, minute, second] = time.fields();
    let text = format!("{year:04}{month:02}{day:02}{hour:02}{minute:02}{second:02}Z");
    element(GENERALIZED_TIME, &[text.as_bytes()])
}

/// A time as RFC 5280 and RFC 5652 want it: a UTCTime in the years that one can hold.
pub(crate) fn time(time: Time) -> Vec<u8> {
    let long = generalized_time(time);
    match time.fields()[0] {
        // Past the tag, the length and the century.
        1950..2050 => element(UTC_TIME, &[&long[4..]]),
        _ => long,
    }
}
