//! Reading objects, from the file or from an object stream.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use hayro_syntax::object::Stream;
use hayro_syntax::reader::{Reader, ReaderContext, ReaderExt};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::value::{unsigned, word};
use super::{Dict, Entry, Id, Pdf, Result, Value, malformed};
use crate::Error;
use crate::limits::MAX_PDF_OBJECT_LEN;

const UNREADABLE: &str = "an object is damaged, or is not where the cross-reference table says";

/// An object that stands in the file itself.
pub(crate) struct Placed {
    pub id: Id,
    pub value: Value,
    pub span: Range<u64>,
}

/// An object stream: its data, and each member's number and offset.
struct Unpacked(Vec<u8>, Vec<(u64, u64)>);

/// The object streams that were unpacked last, by their offsets, and their size.
#[derive(Default)]
pub(super) struct Cache(BTreeMap<u64, Rc<Unpacked>>, usize);

/// The least that reading a member of an object stream counts for, however short it is.
const MEMBER_WORK: usize = 256;

/// Reads `1 0 obj`.
fn header(reader: &mut Reader) -> Option<Id> {
    let id = (
        unsigned(reader)?.try_into().ok()?,
        unsigned(reader)?.try_into().ok()?,
    );
    word(reader, b"obj").then_some(id)
}

impl Pdf<'_> {
    /// The number in the `1 0 obj` at `offset` and where that ends, unless it is part of a `21 0 obj`.
    pub fn header(&self, offset: u64) -> Result<Option<(u32, u64)>> {
        let around = self
            .bytes
            .read(offset.saturating_sub(1)..offset.saturating_add(1))?;
        let found = self.bytes.parse(offset, |reader| {
            Some((header(reader)?.0, offset + reader.offset() as u64))
        })?;
        Ok(found.filter(|_| !around.iter().all(u8::is_ascii_digit)))
    }

    /// `length` gives the number that a stream's /Length stands for.
    pub(super) fn read_object(
        &self,
        offset: u64,
        length: &dyn Fn(&Value) -> Result<Option<u64>>,
    ) -> Result<Option<Placed>> {
        let head = self.bytes.parse(offset, |reader| {
            let id = header(reader)?;
            let value = if word(reader, b"endobj") {
                None
            } else {
                Some(Value::read(reader)?)
            };
            let is_stream = value.is_some() && word(reader, b"stream");
            if is_stream {
                reader.forward_while(|byte| byte == b' ');
                reader.read_eol()?;
            } else if value.is_some() {
                word(reader, b"endobj").then_some(())?;
            }
            Some((
                id,
                value.unwrap_or_default(),
                is_stream,
                offset + reader.offset() as u64,
            ))
        })?;
        Ok(match head {
            Some((id, Value::Dict(dict), true, start)) => {
                let end = length(dict.get("Length"))?.and_then(|len| start.checked_add(len));
                end.map(|end| Placed {
                    id,
                    value: Value::Stream(dict, start..end),
                    span: offset..end,
                })
            }
            Some((id, value, false, end)) => Some(Placed {
                id,
                value,
                span: offset..end,
            }),
            _ => None,
        })
    }

    /// The data of a stream that is plain or deflated.
    pub fn unpack(&self, stream: &Value) -> Result<Vec<u8>> {
        let Value::Stream(dict, range) = stream else {
            return Err(Error::malformed("PDF", "a stream is missing").into());
        };
        let (raw, damaged) = (
            self.bytes.read(range.clone())?,
            malformed("a stream is damaged", range.start),
        );
        self.bytes.spend(raw.len())?;
        let sole = |key| match dict.get(key) {
            Value::Array(items) if items.len() <= 1 => items.first().cloned().unwrap_or_default(),
            value => value.clone(),
        };
        let (filter, parameters) = (sole("Filter"), sole("DecodeParms"));
        if filter == Value::Null {
            return Ok(raw);
        }
        if !filter.is("FlateDecode") {
            let what = "PDFs whose structure is packed by a filter other than Flate";
            return Err(Error::Unsupported { what }.into());
        }
        let data = match decompress_to_vec_zlib_with_limit(&raw, MAX_PDF_OBJECT_LEN) {
            Ok(data) => data,
            Err(error) if error.status == TINFLStatus::HasMoreOutput => {
                let (what, limit) = (
                    "the unpacked size of an object of a PDF",
                    MAX_PDF_OBJECT_LEN as u64,
                );
                return Err(Error::LimitExceeded { what, limit }.into());
            }
            Err(_) => return Err(damaged.into()),
        };
        self.bytes.spend(data.len())?;
        if parameters
            .get("Predictor")
            .as_u64()
            .is_none_or(|predictor| predictor == 1)
        {
            return Ok(data);
        }
        // The crate undoes predictors, and has no limit of its own.
        let is_short = |key, most: usize| {
            parameters
                .get(key)
                .as_u64()
                .is_none_or(|n| n <= most as u64)
        };
        if !(is_short("Columns", data.len())
            && is_short("Colors", 4)
            && is_short("BitsPerComponent", 16))
        {
            return Err(damaged.into());
        }
        let length = Value::integer(raw.len() as u64);
        let head = Dict::of([
            ("Length", length),
            ("Filter", filter),
            ("DecodeParms", parameters),
        ]);
        let head = format!("{}stream\n", Value::Dict(head).encode());
        let whole = [head.as_bytes(), &raw, b"\nendstream"].concat();
        let stream = Reader::new(&whole).read_indirect::<Stream>(&ReaderContext::dummy());
        Ok((stream
            .and_then(|stream| stream.decoded_data().ok())
            .ok_or(damaged)?)
        .into_owned())
    }
}

/// The document as one revision has it.
#[derive(Clone, Copy)]
pub(crate) struct View<'p, 'a> {
    pub pdf: &'p Pdf<'a>,
    pub section: usize,
}

impl<'p> View<'p, '_> {
    pub fn trailer(self) -> &'p Dict {
        &self.pdf.sections[self.section].trailer
    }

    pub fn entry(self, number: u32) -> Entry {
        let mut entries = (self.pdf.history).range((number, 0)..=(number, self.section as u32));
        entries.next_back().map_or(Entry::Free, |(_, entry)| *entry)
    }

    /// The first number that no object has.
    pub fn size(self) -> u64 {
        let last = self
            .pdf
            .history
            .last_key_value()
            .map(|(key, _)| u64::from(key.0) + 1);
        (self.trailer().get("Size").as_u64()).max(last).unwrap_or(1)
    }

    /// The object of this number, or null if it is free.
    pub fn object(self, number: u32) -> Result<Value> {
        match self.entry(number) {
            Entry::Packed { stream, index } => self.member(number, stream, index),
            _ => Ok(self
                .placed(number, true)?
                .map(|placed| placed.value)
                .unwrap_or_default()),
        }
    }

    /// The object of this number, if it stands in the file itself. Only with `may_unpack` may its
    /// length be in an object stream, so that no object waits for itself.
    pub fn placed(self, number: u32, may_unpack: bool) -> Result<Option<Placed>> {
        let Entry::At { offset, generation } = self.entry(number) else {
            return Ok(None);
        };
        let length = |length: &Value| {
            Ok(match length.as_ref().map(|id| (id.0, self.entry(id.0))) {
                None => length.as_u64(),
                Some((_, Entry::At { offset, .. })) => {
                    let placed = self.pdf.read_object(offset, &|_| Ok(None))?;
                    placed.and_then(|placed| placed.value.as_u64())
                }
                Some((number, Entry::Packed { .. })) if may_unpack => self.object(number)?.as_u64(),
                Some(_) => None,
            })
        };
        let placed = self.pdf.read_object(offset, &length)?;
        let placed = placed.filter(|placed| placed.id == (number, generation));
        Ok(Some(placed.ok_or(malformed(UNREADABLE, offset))?))
    }

    fn member(self, number: u32, stream: u32, index: u32) -> Result<Value> {
        let Entry::At { offset, .. } = self.entry(stream) else {
            return Err(Error::malformed("PDF", UNREADABLE).into());
        };
        let unpacked = self.unpack_members(stream, offset)?;
        let member = unpacked
            .1
            .get(index as usize)
            .filter(|member| member.0 == u64::from(number));
        let data = member.and_then(|member| unpacked.0.get(usize::try_from(member.1).ok()?..));
        let mut reader = Reader::new(data.unwrap_or_default());
        let value = Value::read(&mut reader).ok_or(malformed(UNREADABLE, offset))?;
        (self.pdf.bytes.spend(reader.offset().max(MEMBER_WORK))).map(|()| value)
    }

    /// Whether each member of the object stream of this number is listed as being there.
    pub fn lists_members(self, stream: u32) -> Result<bool> {
        let Entry::At { offset, .. } = self.entry(stream) else {
            return Ok(false);
        };
        let unpacked = self.unpack_members(stream, offset)?;
        Ok(unpacked.1.iter().zip(0..).all(|(member, index)| {
            u32::try_from(member.0)
                .is_ok_and(|number| self.entry(number) == Entry::Packed { stream, index })
        }))
    }

    fn unpack_members(self, stream: u32, offset: u64) -> Result<Rc<Unpacked>> {
        if let Some(cached) = self.pdf.unpacked.borrow().0.get(&offset) {
            return Ok(cached.clone());
        }
        let stream = self
            .placed(stream, false)?
            .map(|placed| placed.value)
            .unwrap_or_default();
        let data = self.pdf.unpack(&stream)?;
        let members = || {
            let (first, mut reader) = (stream.get("First").as_u64()?, Reader::new(&data));
            let member = |_| {
                Some((
                    unsigned(&mut reader)?,
                    first.checked_add(unsigned(&mut reader)?)?,
                ))
            };
            (0..stream.get("N").as_u64()?).map(member).collect()
        };
        let members: Option<Vec<_>> = members();
        let unpacked = Rc::new(Unpacked(
            data,
            members.ok_or(malformed(UNREADABLE, offset))?,
        ));
        let mut cache = self.pdf.unpacked.borrow_mut();
        if cache.1 > MAX_PDF_OBJECT_LEN / 4 {
            *cache = Cache::default();
        }
        cache.1 += unpacked.0.len();
        cache.0.insert(offset, unpacked.clone());
        Ok(unpacked)
    }

    /// The value itself, or the object that it refers to.
    pub fn resolve(self, value: &Value) -> Result<Cow<'_, Value>> {
        Ok(match value {
            Value::Ref((number, _)) => Cow::Owned(self.object(*number)?),
            _ => Cow::Borrowed(value),
        })
    }

    /// The value at the end of a path of keys.
    pub fn at(self, start: &Value, path: &[&str]) -> Result<Value> {
        let mut value = self.resolve(start)?.into_owned();
        for key in path {
            value = self.resolve(value.get(key))?.into_owned();
        }
        Ok(value)
    }

    /// As [`at`](Self::at), from the catalog.
    pub fn catalog(self, path: &[&str]) -> Result<Value> {
        self.at(self.trailer().get("Root"), path)
    }
}
