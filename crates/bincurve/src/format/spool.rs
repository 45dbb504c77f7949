//! Keeping a document until it can be written.

use std::io::{self, Read, Seek, SeekFrom, Write};

use super::source::pass;
use crate::asn1::ber;

/// Bytes that can be read again. Past 8 MiB they are in a temporary file, which has no name.
/// WebAssembly has no files, and keeps them all in memory.
#[derive(Debug)]
pub(crate) struct Spool {
    #[cfg(not(target_family = "wasm"))]
    store: tempfile::SpooledTempFile,
    #[cfg(target_family = "wasm")]
    store: io::Cursor<alloc::vec::Vec<u8>>,
    len: u64,
}

impl Spool {
    pub fn new() -> Self {
        Self::with_room(8 << 20)
    }

    /// One that keeps `room` bytes in memory.
    #[cfg_attr(target_family = "wasm", allow(unused_variables))]
    pub fn with_room(room: usize) -> Self {
        Self {
            #[cfg(not(target_family = "wasm"))]
            store: tempfile::SpooledTempFile::new(room),
            #[cfg(target_family = "wasm")]
            store: io::Cursor::default(),
            len: 0,
        }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// Gives `sink` all that was written, from its start.
    pub fn pass(&mut self, sink: ber::Sink) -> ber::Result<()> {
        self.rewind()?;
        pass(&mut self.store, Some(self.len), sink).map(drop)
    }

    #[cfg(not(target_family = "wasm"))]
    fn keep(&mut self, piece: &[u8]) -> io::Result<()> {
        self.store.write_all(piece).map_err(|error| {
            let place = std::env::temp_dir();
            let place = place.display();
            io::Error::other(alloc::format!(
                "cannot keep a copy in {place} (set TMPDIR): {error}"
            ))
        })
    }

    #[cfg(target_family = "wasm")]
    fn keep(&mut self, piece: &[u8]) -> io::Result<()> {
        self.store.get_mut().try_reserve(piece.len())?;
        self.store.write_all(piece)
    }
}

/// Everything is written before anything is read.
impl Write for Spool {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.keep(piece)?;
        self.len += piece.len() as u64;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.store.read(buffer)
    }
}

impl Seek for Spool {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.store.seek(place)
    }
}
