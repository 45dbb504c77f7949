//! The armour of a file: PEM, base64, hex or none, as people save them.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::base::bytes::Buffer;
use crate::base::limits;
use crate::text::chars::{self, is, layout, strip_prefix, within};
use crate::text::pem::{BEGIN, END, find, public_string, split_label};
use crate::text::unicode::narrow;
use crate::text::{base64, hex};
use crate::{Error, Result};

pub(crate) const NOT_ARMOURED: Error =
    Error::malformed("file", "its text is not PEM, hex or base64");

/// How a file writes its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Base64 between `BEGIN` and `END` lines.
    Pem,
    /// The bytes themselves: DER, or a raw key.
    Binary,
    /// Base64 with no armour.
    Base64,
    /// Hex digits.
    Hex,
}

impl Encoding {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pem => "pem",
            Self::Binary => "binary",
            Self::Base64 => "base64",
            Self::Hex => "hex",
        }
    }
}

/// A PEM block, or the whole of a file that has none.
pub(crate) struct Block {
    pub label: Option<String>,
    pub der: Buffer,
    pub encoding: Encoding,
    /// The `DEK-Info` header of OpenSSL's older encrypted PEM.
    pub dek_info: Option<String>,
    /// Whether this was hex with an odd number of digits, which only an integer may be.
    pub odd: bool,
}

impl Block {
    fn bare(der: Buffer, encoding: Encoding) -> Self {
        Self {
            label: None,
            der,
            encoding,
            dek_info: None,
            odd: false,
        }
    }
}

/// Takes the armour off a file. The result has at least one block.
pub(crate) fn blocks(data: &[u8]) -> Result<Vec<Block>> {
    blocks_up_to(data, limits::MAX_BLOCKS)
}

/// As [`blocks`], with another limit on their number.
pub(super) fn blocks_up_to(data: &[u8], most: usize) -> Result<Vec<Block>> {
    if let Some(text) = narrow(data, chars::is_plain_text) {
        return if has_armour(&text) {
            pem_blocks(&text, most)
        } else {
            Ok(vec![unarmoured(&text)?])
        };
    }
    // A long DER structure may hold PEM as its content. No text starts as it does.
    let long_der =
        matches!(*data, [tag, length, ..] if layout(is(tag, 0x30) & within(length, 0x80, 0x84)));
    match narrow(data, |text| !long_der && has_armour(text)) {
        Some(text) => pem_blocks(&text, most),
        None => Ok(vec![Block::bare(data.to_vec().into(), Encoding::Binary)]),
    }
}

fn unarmoured(text: &[u8]) -> Result<Block> {
    let text = chars::trim(text);
    let starts = |prefix: &[u8]| strip_prefix(text, prefix).is_some();
    if text.is_empty() {
        Err(Error::malformed("file", "it is empty"))
    } else if hex::is_hex(text) {
        let (bytes, odd) = hex::decode_number(text)?;
        let block = Block::bare(bytes, Encoding::Hex);
        Ok(Block { odd, ..block })
    } else if starts(b"ssh-") || starts(b"ecdsa-sha2-") || starts(b"PuTTY-") {
        Err(Error::Unsupported { what: "SSH keys" })
    } else if starts(b"{") && find(text, b"\"kty\"").is_some() {
        let what = "keys in JSON, such as JWK";
        Err(Error::Unsupported { what })
    } else if find(text, END).is_some() {
        Err(Error::malformed(
            "PEM",
            "its BEGIN line is missing or damaged",
        ))
    } else {
        let bytes = base64::decode(text).map_err(|_| NOT_ARMOURED)?;
        Ok(Block::bare(bytes, Encoding::Base64))
    }
}

fn has_armour(text: &[u8]) -> bool {
    find(text, BEGIN).is_some()
}

fn pem_blocks(mut text: &[u8], most: usize) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    while let Some(start) = find(text, BEGIN) {
        text = &text[start + BEGIN.len()..];
        let Some((label, body)) = split_label(text) else {
            continue;
        };
        let no_end = || Error::malformed("PEM", "its END line is missing or damaged");
        let len = find(body, END).ok_or_else(no_end)?;
        let (end_label, rest) = split_label(&body[len + END.len()..]).ok_or_else(no_end)?;
        if has_armour(&body[..len]) {
            return Err(no_end());
        }
        if end_label != label {
            return Err(Error::malformed("PEM", "its BEGIN and END lines differ"));
        }
        blocks.push(pem_block(label, &body[..len])?);
        check_count(blocks.len(), most)?;
        text = rest;
    }
    if blocks.is_empty() {
        return Err(Error::malformed("PEM", "its BEGIN line is damaged"));
    }
    Ok(blocks)
}

pub(crate) fn check_count(blocks: usize, most: usize) -> Result<()> {
    let what = "the number of keys and certificates in the file";
    Error::check_limit(what, most as u64, blocks as u64)
}

fn pem_block(label: String, mut body: &[u8]) -> Result<Block> {
    let mut dek_info = None;
    // Headers come first, one to a line, and each has a colon.
    loop {
        body = chars::trim(body);
        let is_line_end = |&byte: &u8| layout(is(byte, b'\n') | is(byte, b'\r'));
        let Some(len) = body.iter().position(is_line_end) else {
            break;
        };
        if find(&body[..len], b":").is_none() {
            break;
        }
        if let Some(value) = strip_prefix(&body[..len], b"DEK-Info:") {
            dek_info = Some(public_string(value));
        }
        body = &body[len..];
    }
    // OpenPGP's armour looks like PEM, but is not base64 to its end.
    let der = base64::decode(if label.starts_with("PGP ") { b"" } else { body })?;
    Ok(Block {
        label: Some(label),
        dek_info,
        ..Block::bare(der, Encoding::Pem)
    })
}
