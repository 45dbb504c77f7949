//! Rewriting BER that is in memory as DER.
//!
//! Tokens, Java and older libraries write keys and stores with long or indefinite lengths, and cut
//! strings into pieces. One pass measures every element and a second writes them, so the work is
//! linear and the output never moves. As in [`Reader`](super::Reader), only tags and lengths are
//! looked at: content may be secret.

use alloc::vec::Vec;

use super::der::structure;
use super::{OCTET_STRING, header};
use crate::base::bytes::Buffer;
use crate::{Error, Result};

pub(super) const CONSTRUCTED: u8 = 0x20;
/// Far deeper than time-stamps within countersignatures go.
pub(super) const MAX_DEPTH: u64 = 64;

/// How BER states an element's length.
pub(super) enum Length {
    Short(u8),
    /// In this many more bytes.
    Long(u8),
    Indefinite,
}

impl Length {
    /// From an element's first two bytes. No format here has a tag of several bytes.
    pub fn of(tag: u8, first: u8, what: &'static str) -> Result<Self> {
        let not_ber = || Error::malformed(what, "a tag or a length is not in BER form");
        match first {
            _ if tag == 0 || tag & 0x1f == 0x1f => Err(not_ber()),
            0..0x80 => Ok(Self::Short(first)),
            0x80 if tag & CONSTRUCTED != 0 => Ok(Self::Indefinite),
            0x81..=0xfe => Ok(Self::Long(first - 0x80)),
            _ => Err(not_ber()),
        }
    }
}

struct Rewriter {
    what: &'static str,
    /// The length in DER of each constructed element's content, in the order that they open.
    lengths: Vec<usize>,
    /// How many constructed elements this pass has opened.
    opened: usize,
    /// `None` in the first pass.
    out: Option<Buffer>,
}

impl Rewriter {
    fn split<'a>(&self, input: &'a [u8], len: usize) -> Result<(&'a [u8], &'a [u8])> {
        let cut_short = || Error::malformed(self.what, "it is cut short");
        (input.split_at_checked(len)).ok_or_else(|| cut_short().before(&input[input.len()..]))
    }

    /// A tag, its length unless that is indefinite, and what follows.
    fn open<'a>(&self, input: &'a [u8]) -> Result<(u8, Option<usize>, &'a [u8])> {
        let (start, rest) = self.split(input, 2)?;
        let start = structure(start);
        let tag = start[0];
        match Length::of(tag, start[1], self.what).map_err(|error| error.before(input))? {
            Length::Short(len) => Ok((tag, Some(len.into()), rest)),
            Length::Indefinite => Ok((tag, None, rest)),
            Length::Long(count) => {
                let (digits, rest) = self.split(rest, count.into())?;
                let add = |len: usize, &digit| len.saturating_mul(256) | usize::from(digit);
                Ok((tag, Some(structure(digits).iter().fold(0, add)), rest))
            }
        }
    }

    fn emit(&mut self, bytes: &[u8]) -> usize {
        if let Some(out) = &mut self.out {
            out.extend_from_slice(bytes);
        }
        bytes.len()
    }

    /// Emits the first element, and returns its length in DER and the rest of the input. A `piece`
    /// of an OCTET STRING has no header of its own.
    fn element<'a>(
        &mut self,
        input: &'a [u8],
        piece: bool,
        depth: u64,
    ) -> Result<(usize, &'a [u8])> {
        Error::check_limit("the depth of nesting", MAX_DEPTH, depth)?;
        let (tag, len, rest) = self.open(input)?;
        let is_string = tag & !CONSTRUCTED == OCTET_STRING;
        if piece && !is_string {
            return Err(Error::malformed(
                self.what,
                "a piece of a string is not an OCTET STRING",
            ));
        }
        let start = |len| match (piece, is_string) {
            (true, _) => crate::Bytes::new(),
            (_, true) => header(OCTET_STRING, len),
            _ => header(tag, len),
        };
        let (mut content, after) = self.split(rest, len.unwrap_or(rest.len()))?;
        if tag & CONSTRUCTED == 0 {
            return Ok((self.emit(&start(content.len())) + self.emit(content), after));
        }
        let index = self.opened;
        self.opened += 1;
        match self.out {
            Some(_) => _ = self.emit(&start(self.lengths[index])),
            None => self.lengths.push(0),
        }
        let mut total = 0;
        let after = loop {
            match len {
                Some(_) if content.is_empty() => break after,
                None if *structure(self.split(content, 2)?.0) == [0, 0] => break &content[2..],
                _ => {}
            }
            let (written, rest) = self.element(content, is_string, depth + 1)?;
            (total, content) = (total + written, rest);
        };
        self.lengths[index] = total;
        Ok((start(total).len() + total, after))
    }
}

/// The first element with DER's lengths and its OCTET STRINGs in one piece, and what follows it.
pub(crate) fn to_der<'a>(ber: &'a [u8], what: &'static str) -> Result<(Buffer, &'a [u8])> {
    let mut rewriter = Rewriter {
        what,
        lengths: Vec::new(),
        opened: 0,
        out: None,
    };
    let (len, rest) = rewriter.element(ber, false, 1)?;
    (rewriter.opened, rewriter.out) = (0, Some(Buffer::new(Vec::with_capacity(len))));
    rewriter.element(ber, false, 1)?;
    Ok((rewriter.out.unwrap_or_default(), rest))
}

/// The bytes of an OCTET STRING under an implicit tag, which [`to_der`] leaves in pieces.
pub(crate) fn octets(tag: u8, content: &[u8], what: &'static str) -> Result<Buffer> {
    if tag & CONSTRUCTED == 0 {
        return Ok(Buffer::new(content.to_vec()));
    }
    let mut out = Buffer::new(Vec::with_capacity(content.len()));
    let mut pieces = super::Reader::new(content, what);
    while !pieces.is_empty() {
        out.extend_from_slice(pieces.take(OCTET_STRING)?);
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_shortened_and_pieces_joined() {
        let ber = b"\x30\x80\x02\x82\x00\x01\x07\x24\x80\x04\x01a\x24\x04\x04\x02bc\0\0\xa0\x81\x00\0\0rest";
        let (der, rest) = to_der(ber, "").unwrap();
        assert_eq!(*der, b"\x30\x0a\x02\x01\x07\x04\x03abc\xa0\x00");
        assert_eq!(rest, b"rest");
        assert!((0..ber.len() - 4).all(|len| to_der(&ber[..len], "").is_err()));
        assert_eq!(*octets(0xa0, b"\x04\x01a\x04\x01b", "").unwrap(), b"ab");
    }

    #[test]
    fn nesting_is_limited() {
        let error = to_der(&b"\x30\x80".repeat(10_000), "").unwrap_err();
        assert!(matches!(error, Error::LimitExceeded { limit: 64, .. }));
    }
}
