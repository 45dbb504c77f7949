//! What the Zigbee commands share.

use bincurve::hex;
use bincurve::zigbee::Certificate;

use crate::failure::{About, Result};
use crate::input::Input;

/// Reads a certificate in binary or hex.
pub fn certificate(file: &Input) -> Result<Certificate> {
    let bytes = hex::decode_or_binary(&file.read()?).about(file)?;
    Certificate::from_bytes(&bytes).about(file)
}

/// Parses an option's value: exactly `N` bytes in hex.
pub fn hex_array<const N: usize>(text: &str) -> Result<[u8; N], String> {
    let bytes = hex::decode(text.as_bytes()).map_err(|error| error.to_string())?;
    (bytes[..].try_into()).map_err(|_| format!("it must have {N} bytes, not {}", bytes.len()))
}
