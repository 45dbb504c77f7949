//! Keeping a document until it can be written.

use alloc::boxed::Box;
use core::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::source::pass;
use crate::asn1::ber;

/// Adds a keystream, from this offset in it, to the bytes.
type Mask = Box<dyn FnMut(u64, &mut [u8]) + Send + Sync>;

/// Bytes that can be read again. Past 8 MiB they are in a temporary file, which has no name.
/// WebAssembly has no files, and keeps them all in memory.
pub(crate) struct Spool {
    #[cfg(not(target_family = "wasm"))]
    store: tempfile::SpooledTempFile,
    #[cfg(target_family = "wasm")]
    store: io::Cursor<alloc::vec::Vec<u8>>,
    len: u64,
    mask: Option<Mask>,
}

impl Spool {
    pub fn new() -> Self {
        Self::for_len(None)
    }

    /// What is known to be too long for memory goes to the file from its start.
    pub fn for_len(len: Option<u64>) -> Self {
        const ROOM: usize = 8 << 20;
        Self::with_room(if len > Some(ROOM as u64) { 0 } else { ROOM })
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
            mask: None,
        }
    }

    /// Makes an empty spool fit for what was decrypted: its file is under a key that goes with it.
    pub fn secret(self) -> crate::Result<Self> {
        #[cfg(all(feature = "getrandom", not(target_family = "wasm")))]
        return Ok(Self {
            mask: Some(crate::wiping(fresh_mask)?),
            ..self
        });
        #[cfg(not(all(feature = "getrandom", not(target_family = "wasm"))))]
        Ok(self)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// Gives `sink` all that was written, from its start.
    pub fn pass(&mut self, sink: ber::Sink) -> ber::Result<()> {
        self.rewind()?;
        let len = self.len;
        pass(self, Some(len), sink).map(drop)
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

#[cfg(all(feature = "getrandom", not(target_family = "wasm")))]
fn fresh_mask() -> crate::Result<Mask> {
    use ctr::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};

    let mut key = [0; 32];
    crate::Random::fill(&mut crate::OsRandom, &mut key)?;
    let mut mode = ctr::Ctr64BE::<aes::Aes256>::new(&key.into(), &Default::default());
    Ok(Box::new(move |offset, bytes| {
        mode.seek(offset);
        mode.apply_keystream(bytes);
    }))
}

impl fmt::Debug for Spool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Spool({} bytes)", self.len)
    }
}

/// Everything is written before anything is read.
impl Write for Spool {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        match &mut self.mask {
            Some(mask) => {
                let mut masked = piece.to_vec();
                mask(self.len, &mut masked);
                self.keep(&masked)?;
            }
            None => self.keep(piece)?,
        }
        self.len += piece.len() as u64;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.store.read(buffer)?;
        if let Some(mask) = &mut self.mask {
            let start = self.store.stream_position()? - count as u64;
            mask(start, &mut buffer[..count]);
        }
        Ok(count)
    }
}

impl Seek for Spool {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.store.seek(place)
    }
}

#[cfg(all(test, feature = "getrandom"))]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn a_secret_is_not_in_the_file_and_is_read_from_any_place() {
        let text = b"a secret, ".repeat(100);
        let mut spool = Spool::with_room(50).secret().unwrap();
        (text.chunks(37)).for_each(|piece| spool.write_all(piece).unwrap());
        for start in [0, 16, 21, 999] {
            let mut back = Vec::new();
            spool.seek(SeekFrom::Start(start as u64)).unwrap();
            spool.read_to_end(&mut back).unwrap();
            assert_eq!(back, text[start..]);
        }
        let mut stored = Vec::new();
        spool.store.rewind().unwrap();
        spool.store.read_to_end(&mut stored).unwrap();
        assert!(spool.store.is_rolled() && !stored.windows(6).any(|each| each == b"secret"));
    }
}
