//! What the Zigbee commands share.

use bincurve::zigbee::Certificate;
use bincurve::{LoadOptions, hex};

use crate::failure::{About, Result};
use crate::input::Input;

/// Reads a certificate in binary or hex.
pub fn certificate(file: &Input) -> Result<Certificate> {
    let data = file.read()?;
    parse(&data).about(file).map_err(|failure| {
        match bincurve::inspect(&data, &LoadOptions::new()).map(|found| found.kind()) {
            Ok("certificate") => failure.hint("this is X.509, which `bincurve verify-cert` checks"),
            Ok(kind @ ("public key" | "private key")) => failure.hint(format!("this is a {kind}")),
            _ if data.is_empty() => failure.hint("the file is empty"),
            _ => failure,
        }
    })
}

/// The certificate that a file holds in binary or hex.
pub fn parse(data: &[u8]) -> bincurve::Result<Certificate> {
    Certificate::from_bytes(&hex::decode_or_binary(data)?)
}

/// Parses an option's value: exactly `N` bytes in hex.
pub fn hex_array<const N: usize>(text: &str) -> Result<[u8; N], String> {
    let bytes = hex::decode(text.as_bytes()).map_err(|error| error.to_string())?;
    (bytes[..].try_into()).map_err(|_| format!("it must have {N} bytes, not {}", bytes.len()))
}
