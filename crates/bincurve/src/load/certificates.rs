//! Finding certificates, requests and revocation lists in a file.

use alloc::vec::Vec;

use super::item::{CMS, CRL, Item, Kind, REQUEST, bundle_items, items};
use super::p7b;
use crate::x509::{Crl, Request};
use crate::{Certificate, Error, Result, limits};

/// The items of a file, which is no raw key.
pub(super) fn named(items: Result<Vec<Item>>, reason: &'static str) -> Result<Vec<Item>> {
    items.map_err(|error| match error {
        Error::CurveRequired | Error::Malformed { what: "hex", .. } => {
            Error::malformed("file", reason)
        }
        error => error,
    })
}

/// Reads each item of this kind. There must be one.
pub(super) fn all<T>(
    items: &[Item],
    kind: &Kind,
    expected: &'static str,
    read: fn(&[u8]) -> Result<T>,
) -> Result<Vec<T>> {
    let wanted = items.iter().filter(|item| item.kind == *kind);
    let found: Vec<_> = wanted
        .map(|item| read(&item.bytes))
        .collect::<Result<_>>()?;
    match found.is_empty() {
        true => Err(items[0].kind.instead_of(expected)),
        false => Ok(found),
    }
}

/// The one thing that a file holds, however many times.
fn one<T: PartialEq>(mut found: Vec<T>, expected: &'static str) -> Result<T> {
    found.dedup();
    let several = Error::WrongKind {
        expected,
        found: "several; put the one to use in a file of its own",
    };
    found.pop().filter(|_| found.is_empty()).ok_or(several)
}

pub(super) fn certificates(items: &[Item]) -> Result<Vec<Certificate>> {
    all(
        items,
        &Kind::Certificate,
        "a certificate",
        Certificate::from_der,
    )
}

pub(super) fn certificate_items(data: &[u8]) -> Result<Vec<Item>> {
    named(
        bundle_items(data, limits::MAX_BUNDLE_LEN),
        "it is not an X.509 certificate",
    )
}

impl Certificate {
    /// Reads the certificate in a file, which may be PEM, DER, base64 or hex. Of a chain or a
    /// `.p7b` it is the [one that issued none of the others](Self::leaf).
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::leaf(&certificates(&certificate_items(data)?)?).cloned()
    }

    /// Reads every certificate of a file, in its order: a chain, a `.p7b` or a signed message, in
    /// PEM, DER, base64 or hex. There is at least one. Their keys may be of any algorithm.
    pub fn load_all(data: &[u8]) -> Result<Vec<Self>> {
        let mut items = certificate_items(data)?;
        if let [message] = &items[..]
            && message.kind == CMS
            && let Some(inside) = p7b::open(message, true)?.filter(|inside| !inside.is_empty())
        {
            items = inside;
        }
        certificates(&items)
    }
}

impl Crl {
    /// Reads the one revocation list in a file, which may be PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        one(Self::load_all(data)?, "one revocation list")
    }

    /// Reads every revocation list of a file or a `.p7b`, in its order. There is at least one.
    pub fn load_all(data: &[u8]) -> Result<Vec<Self>> {
        let items = named(
            bundle_items(data, limits::MAX_CRL_LEN),
            "it is not a revocation list",
        )?;
        all(&items, &CRL, "a revocation list", Self::from_der)
    }
}

impl Request {
    /// Reads the one request in a file, which may be PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        let items = named(items(data, None), "it is not a certificate request")?;
        let requests = all(&items, &REQUEST, "a certificate request", Self::from_der)?;
        one(requests, "one certificate request")
    }
}
