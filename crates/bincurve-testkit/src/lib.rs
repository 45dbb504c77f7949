//! Helpers that bincurve's tests share.
//!
//! Outside test files and programs may be missing. The functions that find them then say so and
//! return `None`, and the test returns. With `CI` set they fail the test instead.

pub mod cades;
pub mod cavp;
mod outside;
mod random;
pub mod server;

pub use outside::{Program, json, on_each_backend, program, read, read_bytes, skip, vectors};
pub use random::{SeededRng, StuckRng};
pub use serde_json::Value;

/// Decodes hex, with or without `0x`. An odd number of digits gets a leading zero.
pub fn hex(text: &str) -> Vec<u8> {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    let padded = format!("{}{digits}", "0".repeat(digits.len() % 2));
    (0..padded.len())
        .step_by(2)
        .map(|i| u8::from_str_radix(&padded[i..i + 2], 16))
        .collect::<Result<_, _>>()
        .unwrap_or_else(|_| panic!("not hex: {text}"))
}

/// Encodes lower-case hex.
pub fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
