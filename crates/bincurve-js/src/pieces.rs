//! Streams over functions of JavaScript, so that a large message is never copied in whole.

use std::io::{self, Read, Write};

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Bytes to read, and a place for the content among them.
    #[wasm_bindgen(
        typescript_type = "{ read(into: Uint8Array): number; write(piece: Uint8Array): void }"
    )]
    pub type Pipe;

    #[wasm_bindgen(method, js_name = read)]
    fn read_into(this: &Pipe, into: &mut [u8]) -> usize;

    #[wasm_bindgen(method, js_name = write)]
    fn write_piece(this: &Pipe, piece: &[u8]);
}

impl Read for &Pipe {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        Ok(self.read_into(into))
    }
}

impl Write for &Pipe {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.write_piece(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
