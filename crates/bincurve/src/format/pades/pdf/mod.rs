//! A PDF as a history of revisions, each of which can be read as it stood. Only the objects that
//! are asked for are in memory.

mod bytes;
mod objects;
mod update;
mod value;
mod xref;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::cell::RefCell;

pub(crate) use self::bytes::Bytes;
pub(crate) use self::objects::View;
pub(crate) use self::update::Update;
pub(crate) use self::value::{Dict, Id, Value};
pub(crate) use self::xref::{Entry, Section};
use crate::Error;
use crate::format::{Failure, source::ReadSeek};
use crate::limits::MAX_PDF_REVISIONS;

pub(crate) type Result<T> = core::result::Result<T, Failure>;

/// How far from a revision's end its marker is looked for.
const MARKER_WITHIN: u64 = 1 << 20;

pub(crate) fn malformed(reason: &'static str, position: u64) -> Error {
    Error::malformed("PDF", reason).at(position)
}

pub(crate) struct Pdf<'a> {
    pub bytes: Bytes<'a>,
    /// The oldest first. Those of a linearized file's first revision are two.
    pub sections: Vec<Section>,
    /// Each object's entries, by its number and their section.
    history: BTreeMap<(u32, u32), Entry>,
    unpacked: RefCell<objects::Cache>,
}

/// How a revision ends.
pub(crate) struct End {
    /// The offset of its cross-references.
    pub start: u64,
    /// Whether only white space follows its marker.
    pub is_clean: bool,
}

impl<'a> Pdf<'a> {
    pub fn open(input: &'a mut dyn ReadSeek) -> Result<Self> {
        let mut pdf = Self {
            bytes: Bytes::new(input)?,
            sections: Vec::new(),
            history: BTreeMap::new(),
            unpacked: RefCell::default(),
        };
        let (len, head) = (pdf.bytes.len(), pdf.bytes.read(0..5)?);
        let end = pdf
            .end(len)?
            .ok_or(malformed("it is cut short: its end has no marker", len))?;
        let (mut next, mut seen) = (Some(end.start), BTreeSet::new());
        let (mut sections, mut entries) = (Vec::new(), 0);
        while let Some(offset) = next {
            if !seen.insert(offset) {
                return Err(malformed("its cross-references form a loop", offset).into());
            }
            let what = "the number of a PDF's revisions";
            Error::check_limit(what, MAX_PDF_REVISIONS as u64, seen.len() as u64)?;
            let section = pdf.section(offset).map_err(|failure| match failure {
                Failure::Input(Error::Malformed { .. }) if head != b"%PDF-" => {
                    let reason = "bytes were put before its %PDF-, so its cross-references miss; take them out";
                    malformed(reason, 0).into()
                }
                failure => failure,
            })?;
            if section.trailer.has("Encrypt") {
                return Err(Error::Unsupported {
                    what: "encrypted PDFs; remove the password first",
                }
                .into());
            }
            entries += section.entries.len();
            xref::check_count(entries)?;
            next = section
                .trailer
                .get("Prev")
                .as_u64()
                .filter(|&offset| offset != 0);
            sections.push(section);
        }
        sections
            .into_iter()
            .rev()
            .for_each(|section| pdf.push(section));
        Ok(pdf)
    }

    fn push(&mut self, section: Section) {
        let index = self.sections.len() as u32;
        let entries = section.entries.iter();
        (self.history).extend(entries.map(|&(number, entry)| ((number, index), entry)));
        self.sections.push(section);
    }

    /// The end of the file, if it were `len` long.
    pub fn end(&self, len: u64) -> Result<Option<End>> {
        for within in [256, MARKER_WITHIN] {
            let bytes = self.bytes.read(len.saturating_sub(within)..len)?;
            if let Some((start, end)) = xref::marker(&bytes) {
                let is_clean = bytes[end..]
                    .iter()
                    .all(|byte| b"\0\t\n\x0c\r ".contains(byte));
                return Ok(Some(End { start, is_clean }));
            }
        }
        Ok(None)
    }

    /// The document as it stood with the section of this index.
    pub fn view(&self, section: usize) -> View<'_, 'a> {
        View { pdf: self, section }
    }

    pub fn latest(&self) -> View<'_, 'a> {
        self.view(self.sections.len() - 1)
    }

    /// Takes the tail from `start` on as one more revision.
    fn appended(&mut self, start: u64) -> Result<()> {
        let what = "the number of a PDF's revisions";
        Error::check_limit(
            what,
            MAX_PDF_REVISIONS as u64,
            self.sections.len() as u64 + 1,
        )?;
        let section = self.section(start)?;
        self.push(section);
        Ok(xref::check_count(self.history.len())?)
    }
}
