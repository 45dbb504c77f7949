//! Reading and writing DER, one element at a time.
//!
//! The `der` crate decodes long lengths. This layer adds messages that say what
//! was being read, and keeps public structure apart from content that may be secret: it branches
//! on tags and lengths, which it declassifies, and leaves the content of strings alone.

use bincurve_arith::ct;
pub(crate) use der::asn1::ObjectIdentifier;
use der::{Decode, Length};

use super::AnyOid;
#[cfg(feature = "alloc")]
use crate::base::bytes::Buffer;
use crate::{Bytes, Error, Result};

pub(crate) const BOOLEAN: u8 = 0x01;
pub(crate) const INTEGER: u8 = 0x02;
pub(crate) const BIT_STRING: u8 = 0x03;
pub(crate) const OCTET_STRING: u8 = 0x04;
pub(crate) const NULL: u8 = 0x05;
pub(crate) const OID: u8 = 0x06;
pub(crate) const ENUMERATED: u8 = 0x0a;
pub(crate) const UTF8_STRING: u8 = 0x0c;
pub(crate) const PRINTABLE_STRING: u8 = 0x13;
pub(crate) const IA5_STRING: u8 = 0x16;
pub(crate) const UTC_TIME: u8 = 0x17;
pub(crate) const GENERALIZED_TIME: u8 = 0x18;
pub(crate) const BMP_STRING: u8 = 0x1e;
pub(crate) const SEQUENCE: u8 = 0x30;
pub(crate) const SET: u8 = 0x31;

const BAD_OID: &str = "an OBJECT IDENTIFIER cannot be read";

/// The tag of the constructed field `[number]`.
pub(crate) const fn context(number: u8) -> u8 {
    0xa0 | number
}

/// An AlgorithmIdentifier.
#[derive(Clone)]
pub(crate) struct Algorithm<'a> {
    pub oid: ObjectIdentifier,
    /// A whole element, or nothing.
    pub parameters: &'a [u8],
}

/// A cursor over a run of DER elements.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    what: &'static str,
}

/// A copy of a few bytes of structure.
pub(super) fn structure(bytes: &[u8]) -> Bytes {
    let mut copy = Bytes::from_slice(bytes);
    // Declassified: tags, lengths, versions and identifiers are the same for every key of a kind.
    ct::declassify(&mut copy);
    copy
}

/// As [`structure`], for a tag or a short length, which is most of what a long list costs.
fn declassified(mut byte: u8) -> u8 {
    ct::declassify(&mut byte);
    byte
}

impl<'a> Reader<'a> {
    /// `what` names the structure in error messages.
    pub fn new(bytes: &'a [u8], what: &'static str) -> Self {
        Self { rest: bytes, what }
    }

    /// The fields of a SEQUENCE that has nothing after it.
    pub fn whole_sequence(bytes: &'a [u8], what: &'static str) -> Result<Self> {
        let mut outer = Self::new(bytes, what);
        let fields = outer.sequence()?;
        outer.finish()?;
        Ok(fields)
    }

    pub fn error(&self, reason: &'static str) -> Error {
        Error::malformed(self.what, reason).before(self.rest)
    }

    /// What has not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The next element's tag.
    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied().map(declassified)
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Moves past the next element, and returns the whole of it and its content.
    fn advance(&mut self) -> Result<(&'a [u8], &'a [u8])> {
        let cut_short = || (self.error("it is cut short")).before(&self.rest[self.rest.len()..]);
        let start = self.rest.first_chunk::<2>().ok_or_else(cut_short)?;
        let [tag, first] = start.map(declassified);
        let extra = usize::from(first.saturating_sub(0x80));
        let length = match first {
            0..=0x7f => Some(usize::from(first)),
            // Certificates are full of these, and the general decoder is slow beside them.
            0x81 | 0x82 => {
                let digits = self.rest.get(2..2 + extra).ok_or_else(cut_short)?.iter();
                let length =
                    digits.fold(0, |sum, &byte| sum << 8 | usize::from(declassified(byte)));
                Some(length).filter(|&length| length >= 0x40 << extra)
            }
            _ => {
                let length = structure(self.rest.get(1..2 + extra).ok_or_else(cut_short)?);
                Length::from_der(&length).and_then(usize::try_from).ok()
            }
        };
        let length = (length.filter(|_| tag & 0x1f != 0x1f))
            .ok_or_else(|| self.error("a tag or a length is not in DER form"))?;
        let content = self.rest[2 + extra..].get(..length).ok_or_else(cut_short)?;
        let (whole, rest) = self.rest.split_at(2 + extra + length);
        self.rest = rest;
        Ok((whole, content))
    }

    /// The next element, with its tag and length.
    pub fn element(&mut self) -> Result<&'a [u8]> {
        Ok(self.advance()?.0)
    }

    /// The tag and the content of the next element.
    pub fn any(&mut self) -> Result<(u8, &'a [u8])> {
        let (whole, content) = self.advance()?;
        Ok((declassified(whole[0]), content))
    }

    /// The content of the next element, if it has this tag.
    pub fn optional(&mut self, tag: u8) -> Result<Option<&'a [u8]>> {
        if self.peek() != Some(tag) {
            return Ok(None);
        }
        Ok(Some(self.advance()?.1))
    }

    /// The content of the next element, which must have this tag.
    pub fn take(&mut self, tag: u8) -> Result<&'a [u8]> {
        self.optional(tag)?.ok_or_else(|| {
            self.error(match tag {
                INTEGER => "an INTEGER is missing",
                BIT_STRING => "a BIT STRING is missing",
                OCTET_STRING => "an OCTET STRING is missing",
                OID => "an OBJECT IDENTIFIER is missing",
                SEQUENCE => "a SEQUENCE is missing",
                _ => "a field is missing",
            })
        })
    }

    /// A reader over the content of the next element.
    pub fn nested(&mut self, tag: u8) -> Result<Self> {
        Ok(Self::new(self.take(tag)?, self.what))
    }

    pub fn sequence(&mut self) -> Result<Self> {
        self.nested(SEQUENCE)
    }

    /// A reader over the constructed field `[number]`, if that is next.
    pub fn explicit(&mut self, number: u8) -> Result<Option<Self>> {
        Ok((self.optional(context(number))?).map(|content| Self::new(content, self.what)))
    }

    /// A public BOOLEAN that is false if it is left out.
    pub fn flag(&mut self) -> Result<bool> {
        match self.optional(BOOLEAN)? {
            None => Ok(false),
            Some(&[byte]) => Ok(declassified(byte) != 0),
            Some(_) => Err(self.error("a BOOLEAN is not one byte")),
        }
    }

    /// A public, non-negative INTEGER, big-endian and without its sign byte.
    pub fn unsigned(&mut self) -> Result<&'a [u8]> {
        let content = self.take(INTEGER)?;
        match *structure(&content[..content.len().min(2)]) {
            [0x80..=0xff, ..] => Err(self.error("an INTEGER is negative")),
            [] | [0, 0..0x80] => Err(self.error("an INTEGER is not in its shortest form")),
            [0, _] => Ok(&content[1..]),
            _ => Ok(content),
        }
    }

    /// A public, non-negative INTEGER that fits in 64 bits.
    pub fn small(&mut self) -> Result<u64> {
        let bytes = self.unsigned()?;
        if bytes.len() > 8 {
            return Err(self.error("an INTEGER is too large"));
        }
        Ok((structure(bytes).iter()).fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    /// An identifier that is of use only if the library knows it.
    pub fn oid(&mut self) -> Result<ObjectIdentifier> {
        let content = self.take(OID)?;
        // Any longer one is unknown, and only its start is shown.
        let start = structure(&content[..content.len().min(2 * ObjectIdentifier::MAX_SIZE)]);
        match AnyOid::new(&start) {
            _ if start.len() < content.len() => Err(Error::unknown_oid_bytes("algorithm", &start)),
            Some(oid) => oid.known_as("algorithm"),
            None => Err(self.error(BAD_OID)),
        }
    }

    /// Any well-formed identifier, in a structure that holds no secret.
    pub fn any_oid(&mut self) -> Result<AnyOid<'a>> {
        AnyOid::new(self.take(OID)?).ok_or_else(|| self.error(BAD_OID))
    }

    /// The bytes of a BIT STRING that has no unused bits.
    pub fn bit_string(&mut self) -> Result<&'a [u8]> {
        crate::text::chars::strip_prefix(self.take(BIT_STRING)?, &[0])
            .ok_or_else(|| self.error("a BIT STRING is not a whole number of bytes"))
    }

    pub fn algorithm(&mut self) -> Result<Algorithm<'a>> {
        let mut fields = self.sequence()?;
        let oid = fields.oid()?;
        let parameters = fields.rest;
        if !parameters.is_empty() {
            fields.element()?;
        }
        fields.finish()?;
        Ok(Algorithm { oid, parameters })
    }

    /// Checks that everything has been read.
    pub fn finish(&self) -> Result<()> {
        if self.rest.is_empty() {
            return Ok(());
        }
        Err(self.error("it has extra data at its end"))
    }
}

/// The tag and the length of an element.
pub(crate) fn header(tag: u8, len: usize) -> Bytes {
    if len < 0x80 {
        return Bytes::from_slice(&[tag, len as u8]);
    }
    let digits = &len.to_be_bytes()[len.leading_zeros() as usize / 8..];
    let mut header = Bytes::from_slice(&[tag, 0x80 | digits.len() as u8]);
    header.push(digits);
    header
}

/// An element whose content is `parts`, joined.
#[cfg(feature = "alloc")]
pub(crate) fn tlv(tag: u8, parts: &[&[u8]]) -> Buffer {
    let header = header(tag, parts.iter().map(|part| part.len()).sum());
    Buffer::new([&[&*header], parts].concat().concat())
}

/// A public, non-negative INTEGER, from big-endian bytes.
#[cfg(feature = "alloc")]
pub(crate) fn unsigned(bytes: &[u8]) -> Buffer {
    let digits = &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..];
    let needs_zero = digits.first().is_none_or(|&first| first >= 0x80);
    tlv(INTEGER, &[&[0][..usize::from(needs_zero)], digits])
}

#[cfg(feature = "alloc")]
pub(crate) fn oid(oid: &ObjectIdentifier) -> Buffer {
    tlv(OID, &[oid.as_bytes()])
}

#[cfg(feature = "alloc")]
pub(crate) fn bit_string(bytes: &[u8]) -> Buffer {
    tlv(BIT_STRING, &[&[0], bytes])
}
