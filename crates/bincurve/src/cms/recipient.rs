//! One KeyAgreeRecipientInfo (RFC 5652, section 6.2.2).

use alloc::vec::Vec;

use super::Identifier;
use super::agreement::Agreement;
use crate::asn1::{OCTET_STRING, Reader, SEQUENCE, context};
use crate::{Error, Result};

const WHAT: &str = "CMS recipient";
/// It is hashed again for each key that is tried. Ukrainian software writes 64 bytes.
const MAX_UKM_LEN: u64 = 1024;

/// The sender's side of the agreement.
pub(crate) enum Originator<'a> {
    /// The key of a certificate.
    Static(Identifier<'a>),
    /// The content of an OriginatorPublicKey.
    Ephemeral(&'a [u8]),
}

pub(crate) struct Recipient<'a> {
    pub originator: Originator<'a>,
    pub ukm: Option<&'a [u8]>,
    pub agreement: Agreement,
    /// The content key, wrapped for each certificate.
    pub keys: Vec<(Identifier<'a>, &'a [u8])>,
}

impl<'a> Recipient<'a> {
    /// Reads a RecipientInfo. The other kinds are refused by name.
    pub(super) fn parse(der: &'a [u8]) -> Result<Self> {
        let (tag, content) = Reader::new(der, WHAT).any()?;
        if tag != context(1) {
            let what = match tag {
                SEQUENCE => "recipients with RSA keys",
                0xa2 => "recipients with a shared key",
                0xa3 => "recipients with a password",
                _ => "recipients without key agreement",
            };
            return Err(Error::Unsupported { what });
        }
        let mut fields = Reader::new(content, WHAT);
        if fields.small()? != 3 {
            return Err(fields.error("its version is unknown"));
        }
        let mut choice = fields.nested(context(0))?;
        let originator = match choice.peek() {
            Some(SEQUENCE) => Originator::Static(Identifier::read_serial(&mut choice)?),
            Some(tag @ 0x80) => Originator::Static(Identifier::Key(choice.take(tag)?)),
            _ => Originator::Ephemeral(choice.take(context(1))?),
        };
        let ukm = (fields.explicit(1)?.map(|mut ukm| ukm.take(OCTET_STRING))).transpose()?;
        let what = "the size in bytes of a recipient's keying material";
        Error::check_limit(what, MAX_UKM_LEN, ukm.map_or(0, <[u8]>::len) as u64)?;
        let agreement = Agreement::parse(&fields.algorithm()?)?;

        let (mut list, mut keys) = (fields.sequence()?, Vec::new());
        while !list.is_empty() {
            let mut pair = list.sequence()?;
            let identifier = match pair.peek() {
                Some(SEQUENCE) => Identifier::read_serial(&mut pair)?,
                _ => Identifier::Key(pair.nested(context(0))?.take(OCTET_STRING)?),
            };
            keys.push((identifier, pair.take(OCTET_STRING)?));
            super::envelope::check_recipients(keys.len())?;
        }
        fields.finish()?;
        Ok(Self {
            originator,
            ukm,
            agreement,
            keys,
        })
    }
}
