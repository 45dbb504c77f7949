//! Keeping a document until it can be written.

use std::io::{self, BufRead, BufReader, Seek, Write};

use tempfile::SpooledTempFile;

/// A longer document goes to a temporary file, which has no name.
const MAX_IN_MEMORY: usize = 8 << 20;

pub struct Spool(SpooledTempFile);

impl Spool {
    pub fn new() -> Self {
        Self(SpooledTempFile::new(MAX_IN_MEMORY))
    }

    /// The length of what was written, and a reader of it.
    pub fn replay(&mut self) -> io::Result<(u64, impl BufRead)> {
        let len = self.0.seek(io::SeekFrom::End(0))?;
        self.0.rewind()?;
        Ok((len, BufReader::with_capacity(64 << 10, &mut self.0)))
    }
}

impl Write for Spool {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.write(piece).map_err(|error| {
            let place = std::env::temp_dir();
            let place = place.display();
            io::Error::other(format!(
                "cannot keep a copy in {place} (set TMPDIR): {error}"
            ))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
