//! Writing the ZIP archive of a container.

use std::io::{self, Write};

use zip::write::{SimpleFileOptions, StreamWriter, ZipFileBuilder};
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::container::{Container, MIMETYPE, failure};
use crate::Time;
use crate::format::xades::files::Files;
use crate::format::{Failure, Source};

/// Documents are often compressed already, and higher levels then only take longer.
const LEVEL: i64 = 2;

fn options(now: Time) -> SimpleFileOptions {
    let [year, month, day, hour, minute, second] = now.fields();
    let [month, day, hour, minute, second] = [month, day, hour, minute, second].map(|n| n as u8);
    let time = DateTime::from_date_and_time(year as u16, month, day, hour, minute, second);
    (SimpleFileOptions::DEFAULT.last_modified_time(time.unwrap_or(DateTime::DEFAULT)))
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(LEVEL))
}

/// Packs documents as they come, for [`Container::open`] to read back.
pub(super) fn pack(
    documents: &mut [Source<'_>],
    now: Time,
    out: impl Write,
) -> Result<(), Failure> {
    let mut zip = ZipWriter::new_stream(io::BufWriter::new(out));
    for document in documents {
        document.refuse_empty_stream()?;
        let name = document.name().unwrap_or_default();
        (zip.start_file(name, options(now).large_file(true))).map_err(failure)?;
        document.pass(&mut |piece| Ok(zip.write_all(piece)?))?;
    }
    Ok(zip.finish().map_err(failure)?.flush()?)
}

impl Container<'_> {
    /// Writes the container with its changes, and with `mimetype` first and stored.
    pub(super) fn write(&mut self, now: Time, out: &mut dyn Write) -> Result<(), Failure> {
        // Every size is known before its entry is written, so nothing is sought, and no entry needs
        // a data descriptor. Java cannot read one after a stored entry.
        let mut zip = ZipWriter::new(StreamWriter::new(io::BufWriter::new(out)));
        let first = self.index_of(MIMETYPE);
        let rest = (0..self.entries.len()).filter(|&index| Some(index) != first);
        for index in first.into_iter().chain(rest) {
            let options = match &self.entries[index].changed {
                _ if Some(index) == first => (options(now).compression_level(None))
                    .compression_method(CompressionMethod::Stored),
                Some(_) => options(now),
                None => {
                    let file = self.zip.by_index_raw(index).map_err(failure)?;
                    zip.raw_copy_file(file).map_err(failure)?;
                    continue;
                }
            };
            let mut file =
                ZipFileBuilder::new(&self.entries[index].name, options).map_err(failure)?;
            self.copy(index, &mut file)?;
            (file.finish().and_then(|file| zip.add_prepared_file(file))).map_err(failure)?;
        }
        Ok(zip.finish().map_err(failure)?.flush()?)
    }
}
