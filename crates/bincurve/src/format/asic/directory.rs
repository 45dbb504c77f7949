//! Whether every program finds the same central directory in a ZIP archive.
//!
//! `zip` reads as many records as the archive's end counts. Python and Java go by the size that it
//! states, and so would see a record past that count, which may stand for a signed file.

use alloc::vec::Vec;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

const END: &[u8] = b"PK\x05\x06";
const END_64: &[u8] = b"PK\x06\x06";
const LOCATOR: &[u8] = b"PK\x06\x07";

/// Room for the end records, the longest comment, and as much padding.
const MAX_TAIL: usize = 1 << 17;

/// The number of entries that a ZIP64 archive says it has. Any other has too few to matter.
pub(super) fn stated_count(mut reader: impl Read + Seek) -> io::Result<u64> {
    let (len, mut tail) = (reader.seek(SeekFrom::End(0))?, Vec::new());
    reader.seek(SeekFrom::Start(len.saturating_sub(MAX_TAIL as u64)))?;
    reader.read_to_end(&mut tail)?;
    let start = memchr::memmem::rfind(&tail, END).and_then(|end| end.checked_sub(76));
    let wide = start
        .map(|start| &tail[start..])
        .filter(|wide| wide.starts_with(END_64));
    Ok(wide.map_or(0, |wide| number(&wide[24..32]).max(number(&wide[32..40]))))
}

/// Whether the `count` records at `start` are followed by the archive's only end, which describes
/// just them. The archive's own offsets are from `base`.
pub(super) fn is_whole(
    reader: impl Read + Seek,
    (base, start): (u64, u64),
    count: usize,
) -> io::Result<bool> {
    let mut reader = BufReader::new(reader);
    reader.seek(SeekFrom::Start(start))?;
    let mut size = 0;
    for _ in 0..count {
        let mut record = [0; 46];
        reader.read_exact(&mut record)?;
        // Its name, its extra fields and its comment.
        let rest: u64 = record[28..34].chunks(2).map(number).sum();
        reader.seek_relative(rest as i64)?;
        size += record.len() as u64 + rest;
    }
    let mut tail = Vec::new();
    reader.take(MAX_TAIL as u64).read_to_end(&mut tail)?;
    Ok(tail.len() < MAX_TAIL && is_end(&tail, start.saturating_sub(base), size))
}

fn is_end(tail: &[u8], offset: u64, size: u64) -> bool {
    let is_wide = tail.starts_with(END_64);
    let (wide, end) = (tail.split_at_checked(if is_wide { 76 } else { 0 })).unwrap_or_default();
    if end.len() < 22 || !end.starts_with(END) {
        return false;
    }
    let wide_agrees = || {
        wide[56..].starts_with(LOCATOR)
            && [40, 48, 64].map(|at| number(&wide[at..at + 8])) == [size, offset, offset + size]
    };
    let states = |at: usize, value: u64| {
        let stated = number(&end[at..at + 4]);
        stated == value || (is_wide && stated == u64::from(u32::MAX))
    };
    (!is_wide || wide_agrees())
        && states(12, size)
        && states(16, offset)
        && memchr::memmem::find(&end[20..], END).is_none()
}

fn number(little_endian: &[u8]) -> u64 {
    (little_endian.iter().rev()).fold(0, |high, &low| (high << 8) | u64::from(low))
}
