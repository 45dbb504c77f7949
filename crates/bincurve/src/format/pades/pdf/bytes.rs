//! The bytes of a file and of the revisions that are being added to it, read a window at a time.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ops::Range;
use std::io::{self, SeekFrom};

use hayro_syntax::reader::Reader;

use super::Result;
use crate::Error;
use crate::format::source::ReadSeek;
use crate::limits::{MAX_PDF_OBJECT_LEN, MAX_PDF_WORK};

pub(crate) struct Bytes<'a> {
    input: RefCell<&'a mut dyn ReadSeek>,
    input_len: u64,
    /// What has been appended.
    pub tail: Vec<u8>,
    /// How much has been parsed or unpacked, beyond a multiple of the file's length.
    work: Cell<u64>,
}

impl<'a> Bytes<'a> {
    pub fn new(input: &'a mut dyn ReadSeek) -> io::Result<Self> {
        Ok(Self {
            input_len: input.seek(SeekFrom::End(0))?,
            input: RefCell::new(input),
            tail: Vec::new(),
            work: Cell::new(0),
        })
    }

    pub fn len(&self) -> u64 {
        self.input_len + self.tail.len() as u64
    }

    /// Changes bytes that were appended.
    pub fn overwrite(&mut self, at: u64, bytes: &[u8]) {
        self.tail[(at - self.input_len) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Counts work, since objects that overlap or unpack would let a short file take long.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.work.set(self.work.get() + bytes as u64);
        let beyond = self.work.get().saturating_sub(8 * self.len());
        Ok(Error::check_limit(
            "the work of reading a PDF",
            MAX_PDF_WORK,
            beyond,
        )?)
    }

    /// Hands `take` the part of `range` that the file has, piece by piece.
    pub fn stream(
        &self,
        range: Range<u64>,
        take: &mut dyn FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut left = range.end.min(self.input_len).saturating_sub(range.start);
        if left > 0 {
            let mut input = self.input.borrow_mut();
            input.seek(SeekFrom::Start(range.start))?;
            let mut buffer = vec![0; left.min(64 << 10) as usize];
            while left > 0 {
                let piece = &mut buffer[..left.min(64 << 10) as usize];
                input.read_exact(piece)?;
                left -= piece.len() as u64;
                take(piece)?;
            }
        }
        let [start, end] = [range.start, range.end]
            .map(|at| (at.min(self.len()).saturating_sub(self.input_len)) as usize);
        take(self.tail.get(start..end).unwrap_or_default())
    }

    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let len = range.end.min(self.len()).saturating_sub(range.start);
        Error::check_limit(
            "the size of an object of a PDF",
            MAX_PDF_OBJECT_LEN as u64,
            len,
        )?;
        let mut bytes = Vec::with_capacity(len as usize);
        self.stream(range, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// What `parse` makes of the bytes from `start` on. It gets more of them until it succeeds with
    /// some to spare, so that no token is cut.
    pub fn parse<T>(
        &self,
        start: u64,
        parse: impl Fn(&mut Reader) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut len = 512;
        loop {
            let window = self.read(start..start.saturating_add(len))?;
            self.spend(window.len())?;
            let (mut reader, is_all) = (Reader::new(&window), (window.len() as u64) < len);
            let parsed = parse(&mut reader);
            if is_all || parsed.is_some() && reader.offset() + 16 < window.len() {
                return Ok(parsed);
            }
            if len >= MAX_PDF_OBJECT_LEN as u64 {
                return Ok(None);
            }
            len = (4 * len).min(MAX_PDF_OBJECT_LEN as u64);
        }
    }
}
