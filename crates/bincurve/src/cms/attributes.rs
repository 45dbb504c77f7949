//! A signer's signed or unsigned attributes.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::frame::elements;
use super::oids::ATTRIBUTE_NAMES;
use crate::asn1::{AnyOid, ObjectIdentifier, Reader, SET, write};
use crate::{Error, Result};

const WHAT: &str = "CMS attribute";

/// The content of a SET of attributes, whose structure has been checked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attributes<'a>(&'a [u8]);

/// An attribute's type, and the run of its values.
fn split(attribute: &[u8]) -> Result<(AnyOid<'_>, &[u8])> {
    let mut fields = Reader::whole_sequence(attribute, WHAT)?;
    let parts = (fields.any_oid()?, fields.take(SET)?);
    fields.finish().map(|()| parts)
}

impl<'a> Attributes<'a> {
    pub(super) fn parse(content: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(content, WHAT);
        while !reader.is_empty() {
            split(reader.element()?)?;
        }
        Ok(Self(content))
    }

    /// An attribute with one value.
    pub fn write(oid: &ObjectIdentifier, value: &[u8]) -> Vec<u8> {
        write::sequence(&[&write::oid(oid), &write::element(SET, &[value])])
    }

    pub(super) fn as_bytes(self) -> &'a [u8] {
        self.0
    }

    /// Each attribute, whole.
    pub fn each(self) -> impl Iterator<Item = &'a [u8]> {
        elements(self.0)
    }

    fn iter(self) -> impl Iterator<Item = (AnyOid<'a>, &'a [u8])> {
        elements(self.0).filter_map(|attribute| split(attribute).ok())
    }

    /// The type of each attribute.
    pub fn types(self) -> impl Iterator<Item = AnyOid<'a>> {
        self.iter().map(|(oid, _)| oid)
    }

    /// Every value of every attribute of this type, with its tag and length.
    pub fn values(self, wanted: &ObjectIdentifier) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let wanted = *wanted;
        (self.iter().filter(move |(oid, _)| *oid == wanted)).flat_map(|(_, run)| elements(run))
    }

    /// The value of an attribute that may stand only once, with one value.
    pub fn single(self, wanted: &ObjectIdentifier) -> Result<Option<&'a [u8]>> {
        let mut values = self.values(wanted);
        match (values.next(), values.next()) {
            (_, Some(_)) => Err(Error::malformed(WHAT, "it has several values")),
            (None, _) if self.has(wanted) => Err(Error::malformed(WHAT, "it has no value")),
            (value, _) => Ok(value),
        }
    }

    pub fn has(self, wanted: &ObjectIdentifier) -> bool {
        self.types().any(|oid| oid == *wanted)
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// What an attribute of this type is called: in words, or else by its OID.
    pub fn name(oid: AnyOid) -> String {
        let named = ATTRIBUTE_NAMES.iter().find(|row| oid == row.0);
        named.map_or_else(|| oid.to_string(), |row| row.1.into())
    }
}
