//! Cross-references, section by section (ISO 32000-1, sections 7.5.4 to 7.5.8).
//!
//! PDF libraries merge the sections, pass over freed objects and repair what is broken. A verdict
//! needs to know what each revision did, so they are read here, and nothing is repaired.

use alloc::vec::Vec;
use core::ops::Range;

use hayro_syntax::reader::Reader;

use super::value::{Dict, Value, unsigned, word};
use super::{Pdf, Result, malformed};
use crate::Error;
use crate::limits::MAX_PDF_OBJECTS;

const BROKEN: &str = "its cross-reference table is damaged";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Free,
    At {
        offset: u64,
        generation: u16,
    },
    /// In the object stream of this number.
    Packed {
        stream: u32,
        index: u32,
    },
}

impl Entry {
    pub fn generation(self) -> u16 {
        match self {
            Self::At { generation, .. } => generation,
            _ => 0,
        }
    }
}

/// A table or a stream of cross-references, with its trailer.
pub(crate) struct Section {
    pub offset: u64,
    pub trailer: Dict,
    pub is_stream: bool,
    /// Of two for one number, the later counts.
    pub entries: Vec<(u32, Entry)>,
}

impl Section {
    /// The offset of its stream of cross-references, if it is one or has one.
    pub fn stream(&self) -> Option<u64> {
        let hybrid = || self.trailer.get("XRefStm").as_u64();
        self.is_stream.then_some(self.offset).or_else(hybrid)
    }
}

/// Where the revision that ends `bytes` has its cross-references, and where its marker ends.
pub(super) fn marker(bytes: &[u8]) -> Option<(u64, usize)> {
    let start = bytes.windows(9).rposition(|text| text == b"startxref")?;
    let mut reader = Reader::new_with(bytes, start + 9);
    let offset = unsigned(&mut reader)?;
    reader.forward_while(|byte| byte.is_ascii_whitespace());
    reader.forward_tag(b"%%EOF")?;
    Some((offset, reader.offset()))
}

fn numbers(first: u64, count: u64) -> Option<Range<u32>> {
    Some(first.try_into().ok()?..first.checked_add(count)?.try_into().ok()?)
}

fn table(reader: &mut Reader) -> Option<(Vec<(u32, Entry)>, Value)> {
    let mut entries = Vec::new();
    word(reader, b"xref").then_some(())?;
    while !word(reader, b"trailer") {
        for number in numbers(unsigned(reader)?, unsigned(reader)?)? {
            let (offset, generation) = (unsigned(reader)?, unsigned(reader)?);
            let is_used = word(reader, b"n");
            (is_used || word(reader, b"f")).then_some(())?;
            entries.push((number, in_use(is_used, offset, generation)?));
        }
    }
    Some((entries, Value::read(reader)?))
}

/// Some writers mark an object as in use and give it no place.
fn in_use(is_used: bool, offset: u64, generation: u64) -> Option<Entry> {
    Some(match is_used && offset != 0 {
        true => Entry::At {
            offset,
            generation: generation.try_into().ok()?,
        },
        false => Entry::Free,
    })
}

fn rows(stream: &Value, data: &[u8]) -> Option<Vec<(u32, Entry)>> {
    let integers = |key| {
        stream
            .get(key)
            .items()
            .iter()
            .map(Value::as_u64)
            .collect::<Option<Vec<_>>>()
    };
    let widths = <[u64; 3]>::try_from(integers("W")?).ok()?;
    let [kind, first, second] = widths.map(|width| width.min(9) as usize);
    (kind.max(first).max(second) <= 8 && first > 0).then_some(())?;
    let mut index = integers("Index")?;
    if index.is_empty() {
        index.extend([0, stream.get("Size").as_u64()?]);
    }
    let (mut rows, mut entries) = (data.chunks_exact(kind + first + second), Vec::new());
    let integer = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(0, |value, &byte| value << 8 | u64::from(byte))
    };
    for &[start, count] in index.as_chunks().0 {
        for number in numbers(start, count)?.take(MAX_PDF_OBJECTS + 1 - entries.len()) {
            let (tag, row) = rows.next()?.split_at(kind);
            let (a, b) = (integer(&row[..first]), integer(&row[first..]));
            let entry = match if kind == 0 { 1 } else { integer(tag) } {
                2 => Entry::Packed {
                    stream: a.try_into().ok()?,
                    index: b.try_into().ok()?,
                },
                tag => in_use(tag == 1, a, b)?,
            };
            entries.push((number, entry));
        }
    }
    Some(entries)
}

impl Pdf<'_> {
    pub(super) fn section(&self, offset: u64) -> Result<Section> {
        let is_table = self
            .bytes
            .parse(offset, |reader| Some(word(reader, b"xref")))?;
        if is_table != Some(true) {
            return self.stream_section(offset);
        }
        let (mut entries, trailer) =
            (self.bytes.parse(offset, table)?).ok_or(malformed(BROKEN, offset))?;
        // A hybrid table shows old readers as free the objects that its stream lists.
        if let Some(offset) = trailer.get("XRefStm").as_u64() {
            let (free, used): (Vec<_>, Vec<_>) =
                entries.iter().partition(|row| row.1 == Entry::Free);
            entries = [free, self.stream_section(offset)?.entries, used].concat();
        }
        let trailer = trailer.dict().clone();
        Ok(Section {
            offset,
            trailer,
            is_stream: false,
            entries,
        })
    }

    fn stream_section(&self, offset: u64) -> Result<Section> {
        let object = self.read_object(offset, &|length| Ok(length.as_u64()))?;
        let stream = object
            .map(|object| object.value)
            .filter(|value| value.get("Type").is("XRef"));
        let stream = stream.ok_or(malformed(BROKEN, offset))?;
        let entries = rows(&stream, &self.unpack(&stream)?).ok_or(malformed(BROKEN, offset))?;
        let trailer = stream.dict().clone();
        Ok(Section {
            offset,
            trailer,
            is_stream: true,
            entries,
        })
    }
}

pub(super) fn check_count(entries: usize) -> crate::Result<()> {
    let what = "the number of a PDF's cross-references";
    Error::check_limit(what, MAX_PDF_OBJECTS as u64, entries as u64)
}
