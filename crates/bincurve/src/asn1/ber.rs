//! BER from a stream.
//!
//! Signers that stream write indefinite lengths and cut strings into pieces. The content passes
//! through without being kept. Everything else is rewritten with DER's lengths, for `asn1::Reader`.
//! That grows and moves in memory, so keys are rewritten by `relaxed` instead.

use alloc::vec::Vec;
use std::io::{self, BufRead, ErrorKind};

use super::relaxed::{CONSTRUCTED, Length, MAX_DEPTH};
use crate::Error;
use crate::asn1::{self, OCTET_STRING};

const WHAT: &str = "CMS message";
const MAX_HELD_LEN: u64 = crate::base::limits::MAX_CMS_LEN as u64;

/// Why reading stopped.
pub(crate) enum Fault {
    Io(io::Error),
    Format(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Format(error)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub(crate) type Result<T> = core::result::Result<T, Fault>;
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

pub(crate) fn malformed<T>(reason: &'static str) -> Result<T> {
    Err(Error::malformed(WHAT, reason).into())
}

/// The error of the stream outside, and that of the message inside.
pub(crate) fn split_fault<T>(result: Result<T>) -> io::Result<crate::Result<T>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Fault::Format(error)) => Ok(Err(error)),
        Err(Fault::Io(error)) => Err(error),
    }
}

/// The result of reading from a slice into memory, which only the message can make fail.
pub(crate) fn in_memory<T>(result: Result<T>) -> crate::Result<T> {
    split_fault(result).unwrap_or(Err(Error::malformed(WHAT, "it does not fit in memory")))
}

/// An element whose tag and length have been read.
#[derive(Clone, Copy)]
pub(crate) struct Element {
    pub tag: u8,
    /// Where it ends, unless its length is indefinite.
    end: Option<u64>,
    depth: u64,
}

impl Element {
    /// The whole input.
    pub const ROOT: Self = Self {
        tag: CONSTRUCTED,
        end: None,
        depth: 0,
    };
}

pub(crate) struct Source<'a> {
    input: &'a mut dyn BufRead,
    position: u64,
    /// Bytes kept in memory so far.
    held: u64,
    /// Whether something has been seen that is not DER, after which none is looked for.
    is_ber: bool,
    /// Whether an element that was held had an indefinite length, or was a string in pieces.
    is_reshaped: bool,
}

/// How much of `run` counts as held, if its elements are in DER and need no rewriting.
fn measure_der(mut run: &[u8], depth: u64) -> Option<u64> {
    let mut held = 0;
    while let [tag, first, ref rest @ ..] = *run {
        let (len, rest) = match (first, rest) {
            (0..=0x7f, _) => (usize::from(first), rest),
            (0x81, [len @ 0x80..=0xff, rest @ ..]) => (usize::from(*len), rest),
            (0x82, [high @ 1..=0xff, low, rest @ ..]) => {
                (u16::from_be_bytes([*high, *low]).into(), rest)
            }
            _ => return None,
        };
        if tag == 0 || tag & 0x1f == 0x1f || tag == OCTET_STRING | CONSTRUCTED || depth >= MAX_DEPTH
        {
            return None;
        }
        let (content, rest) = rest.split_at_checked(len)?;
        held += 2 + match tag & CONSTRUCTED {
            0 => len as u64,
            _ => measure_der(content, depth + 1)?,
        };
        run = rest;
    }
    run.is_empty().then_some(held)
}

impl<'a> Source<'a> {
    pub fn new(input: &'a mut dyn BufRead) -> Self {
        Self {
            input,
            position: 0,
            held: 0,
            is_ber: false,
            is_reshaped: false,
        }
    }

    /// Gives a fault in the structure the place that reading has reached.
    pub fn locate(&self, fault: Fault) -> Fault {
        match fault {
            Fault::Format(error) => Fault::Format(error.at(self.position)),
            other => other,
        }
    }

    /// Passes on up to `len` bytes, and returns how many there were.
    #[inline(always)]
    fn pass(&mut self, len: u64, sink: Sink) -> Result<u64> {
        let mut left = len;
        while left > 0 {
            let buffer = match self.input.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            let count = left.min(buffer.len() as u64);
            sink(&buffer[..count as usize])?;
            self.input.consume(count as usize);
            self.position += count;
            left -= count;
        }
        Ok(len - left)
    }

    #[inline(always)]
    fn pass_exactly(&mut self, len: u64, sink: Sink) -> Result<()> {
        match self.pass(len, sink)? == len {
            true => Ok(()),
            false => malformed("it is cut short"),
        }
    }

    fn byte(&mut self) -> Result<u8> {
        let mut byte = 0;
        self.pass_exactly(1, &mut |piece| {
            byte = piece[0];
            Ok(())
        })?;
        Ok(byte)
    }

    /// The next element inside `parent`. After `None`, the parent is closed.
    pub fn next(&mut self, parent: Element) -> Result<Option<Element>> {
        const OVERRUN: &str = "an element is longer than the one that holds it";
        match parent.end {
            Some(end) if self.position == end => return Ok(None),
            Some(end) if self.position > end => return malformed(OVERRUN),
            _ => {}
        }
        let (tag, first) = (self.byte()?, self.byte()?);
        if (tag, first, parent.end) == (0, 0, None) {
            return Ok(None);
        }
        let len = match Length::of(tag, first, WHAT)? {
            Length::Short(len) => Some(len.into()),
            Length::Indefinite => None,
            Length::Long(count) => Some((0..count).try_fold(0, |len: u64, _| {
                (self.byte()).map(|byte| len.saturating_mul(256) | u64::from(byte))
            })?),
        };
        let end = len.map(|len| self.position.saturating_add(len));
        if end.zip(parent.end).is_some_and(|(end, limit)| end > limit) {
            return malformed(OVERRUN);
        }
        let depth = parent.depth + 1;
        Error::check_limit("the depth of nesting", MAX_DEPTH, depth)?;
        Ok(Some(Element { tag, end, depth }))
    }

    /// The next element inside `parent`, which must have this tag.
    pub fn expect(&mut self, parent: Element, tag: u8) -> Result<Element> {
        match self.next(parent)? {
            Some(element) if element.tag == tag => Ok(element),
            _ => malformed("a field is missing"),
        }
    }

    /// Checks that `parent` has nothing more.
    pub fn close(&mut self, parent: Element) -> Result<()> {
        match self.next(parent)? {
            None => Ok(()),
            Some(_) => malformed("a structure has a field too many"),
        }
    }

    /// Checks that only padding or a line end follows.
    pub fn finish(&mut self) -> Result<()> {
        let is_padding = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
        let mut check = |piece: &[u8]| match piece.iter().all(is_padding) {
            true => Ok(()),
            false => malformed("it has extra data at its end"),
        };
        self.pass(MAX_HELD_LEN, &mut check)?;
        (self.pass(1, &mut |_| malformed("it has extra data at its end"))).map(drop)
    }

    /// Passes on the content of an element as if it were primitive.
    fn content(&mut self, element: Element, sink: Sink) -> Result<()> {
        let len = element.end.map_or(0, |end| end - self.position);
        self.pass_exactly(len, sink)
    }

    /// Passes on the content of an OCTET STRING, which may be in pieces.
    pub fn octets(&mut self, element: Element, sink: Sink) -> Result<()> {
        if element.tag == OCTET_STRING {
            return self.content(element, sink);
        }
        if element.tag != OCTET_STRING | CONSTRUCTED {
            return malformed("the content is not an OCTET STRING");
        }
        while let Some(piece) = self.next(element)? {
            self.octets(piece, sink)?;
        }
        Ok(())
    }

    /// As [`octets`](Self::octets), for a string under the implicit tag `[number]`.
    pub fn tagged_octets(&mut self, element: Element, number: u8, sink: Sink) -> Result<()> {
        if element.tag | CONSTRUCTED != asn1::context(number) {
            return malformed("the content is not an OCTET STRING");
        }
        let tag = element.tag & CONSTRUCTED | OCTET_STRING;
        self.octets(Element { tag, ..element }, sink)
    }

    /// Reads past an element.
    pub fn skip(&mut self, element: Element) -> Result<()> {
        if element.end.is_some() {
            return self.content(element, &mut |_| Ok(()));
        }
        while let Some(child) = self.next(element)? {
            self.skip(child)?;
        }
        Ok(())
    }

    /// The whole element, with the shortest lengths and its OCTET STRINGs in one piece.
    pub fn hold(&mut self, element: Element) -> Result<Vec<u8>> {
        let mut der = Vec::new();
        self.append(element, &mut der).map(|()| der)
    }

    /// [`hold`](Self::hold) on each element inside `parent`, one after another.
    pub fn hold_children(&mut self, parent: Element) -> Result<Vec<u8>> {
        let mut der = Vec::new();
        while let Some(child) = self.next(parent)? {
            self.append(child, &mut der)?;
        }
        Ok(der)
    }

    /// As [`hold_children`](Self::hold_children), with where they start if no byte of them changed.
    pub fn hold_children_at(&mut self, parent: Element) -> Result<(Vec<u8>, Option<u64>)> {
        let start = self.position;
        self.is_reshaped = false;
        let der = self.hold_children(parent)?;
        // Any other rewriting makes them shorter.
        let is_same = !self.is_reshaped && der.len() as u64 == self.position - start;
        Ok((der, is_same.then_some(start)))
    }

    fn append(&mut self, element: Element, der: &mut Vec<u8>) -> Result<()> {
        let check = |held| {
            let what = "the size in bytes of the message's certificates and signatures";
            Ok(Error::check_limit(what, MAX_HELD_LEN, held)?)
        };
        let is_string = element.tag & !CONSTRUCTED == OCTET_STRING;
        let tag = if is_string { OCTET_STRING } else { element.tag };
        self.is_reshaped |= element.end.is_none() || tag != element.tag;
        // In DER the stated length is the right one, and the content need not be moved.
        let stated = element.end.map_or(0, |end| end - self.position);
        let (stated, start) = (stated.min(MAX_HELD_LEN) as usize, der.len());
        match stated {
            0..0x80 => der.extend_from_slice(&[tag, stated as u8]),
            _ => der.extend_from_slice(&asn1::header(tag, stated)),
        }
        let content = der.len();

        self.held += 2;
        let mut held = self.held;
        check(held)?;
        if tag & CONSTRUCTED == 0 {
            let mut keep = |piece: &[u8]| {
                held += piece.len() as u64;
                check(held).map(|()| der.extend_from_slice(piece))
            };
            match is_string {
                true => self.octets(element, &mut keep)?,
                false => self.content(element, &mut keep)?,
            }
            self.held = held;
        } else if self.copy_der(element, der)? {
            check(self.held)?;
        } else {
            while let Some(child) = self.next(element)? {
                self.append(child, der)?;
            }
        }
        let len = der.len() - content;
        if len != stated {
            der.splice(start..content, asn1::header(tag, len).iter().copied());
        }
        Ok(())
    }

    /// Copies the content of a constructed element at once, if it is short, all read, and in DER.
    fn copy_der(&mut self, element: Element, der: &mut Vec<u8>) -> Result<bool> {
        let len = element
            .end
            .and_then(|end| u16::try_from(end - self.position).ok());
        let Some(len @ 1..) = len.filter(|_| !self.is_ber).map(usize::from) else {
            return Ok(false);
        };
        let buffer = match self.input.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => &[],
            buffer => buffer?,
        };
        let Some(content) = buffer.get(..len) else {
            return Ok(false);
        };
        let Some(held) = measure_der(content, element.depth) else {
            self.is_ber = true;
            return Ok(false);
        };
        der.extend_from_slice(content);
        self.input.consume(len);
        (self.position, self.held) = (self.position + len as u64, self.held + held);
        Ok(true)
    }

    /// [`hold`](Self::hold) on the next element inside `parent`, which must have this tag.
    pub fn field(&mut self, parent: Element, tag: u8) -> Result<Vec<u8>> {
        let element = self.expect(parent, tag)?;
        self.hold(element)
    }
}
