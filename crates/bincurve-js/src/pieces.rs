//! Streams over objects of JavaScript, so that a large document is never copied in whole.
//!
//! No exception may pass through the module, whose stack it would leave half used. So these objects
//! keep what they would throw, and say only that they failed.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use bincurve::document::Source;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Bytes to read at any place.
    #[derive(Clone)]
    #[wasm_bindgen(
        typescript_type = "{ size: number; read(at: number, into: Uint8Array): boolean }"
    )]
    pub type Reader;

    #[wasm_bindgen(method, getter)]
    fn size(this: &Reader) -> f64;

    #[wasm_bindgen(method)]
    fn read(this: &Reader, at: f64, into: &mut [u8]) -> bool;

    /// A place for a result.
    #[wasm_bindgen(typescript_type = "{ write(piece: Uint8Array): boolean }")]
    pub type Writer;

    #[wasm_bindgen(method, js_name = write)]
    fn write_piece(this: &Writer, piece: &[u8]) -> bool;
}

fn succeeded(is_done: bool) -> io::Result<()> {
    (is_done.then_some(())).ok_or_else(|| io::Error::other("JavaScript threw an exception"))
}

struct Cursor {
    reader: Reader,
    position: u64,
    size: u64,
}

impl Reader {
    fn cursor(&self) -> Cursor {
        Cursor {
            reader: self.clone(),
            position: 0,
            size: self.size() as u64,
        }
    }

    /// It does not change during a job.
    pub fn source(&self) -> Source<'static> {
        Source::unchanging(BufReader::new(self.cursor()))
    }
}

impl Read for Cursor {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self
            .size
            .saturating_sub(self.position)
            .min(into.len() as u64);
        if len > 0 {
            succeeded(
                self.reader
                    .read(self.position as f64, &mut into[..len as usize]),
            )?;
        }
        self.position += len;
        Ok(len as usize)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
            SeekFrom::End(by) => self.size.checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl Write for &Writer {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        succeeded(self.write_piece(piece)).map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
