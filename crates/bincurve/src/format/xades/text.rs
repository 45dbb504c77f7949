//! An XML file as text, and the way back to the encoding that it was saved in.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::Read;

use bergshamra_xml::uppsala;
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::limits::MAX_XML_LEN;
use crate::format::Failure;
use crate::path::{Code, Finding};
use crate::{Error, Result};

const BOM: &str = "\u{feff}";

/// The characters of an XML file.
#[derive(Clone)]
pub(crate) struct Text {
    pub string: String,
    /// `None` for ISO 8859-1, which `encoding_rs` takes for Windows-1252 as browsers do.
    encoding: Option<&'static Encoding>,
    has_bom: bool,
}

impl Text {
    pub fn new(string: String) -> Self {
        Self {
            string,
            encoding: Some(UTF_8),
            has_bom: false,
        }
    }

    pub fn read(reader: impl Read) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        (reader.take(MAX_XML_LEN as u64 + 1)).read_to_end(&mut bytes)?;
        Self::decode(&bytes)
    }

    /// A byte-order mark decides the encoding, and otherwise the declaration does.
    pub fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        check_len(bytes.len() as u64)?;
        let (encoding, skip) = match Encoding::for_bom(bytes) {
            Some((encoding, skip)) => (Some(encoding), skip),
            None => (declared(bytes)?, 0),
        };
        let string = encoding.map_or_else(
            || Some(decode_latin1(bytes)),
            |own| own.decode_without_bom_handling_and_without_replacement(&bytes[skip..]),
        );
        let string = string.ok_or_else(|| {
            let name = encoding.unwrap_or(UTF_8).name();
            Finding::new(Code::Malformed).with(format_args!(
                "the XML is not in {name}; its declaration must name the encoding that it has"
            ))
        })?;
        Ok(Self {
            string: string.into_owned(),
            encoding,
            has_bom: skip != 0,
        })
    }

    /// What was not edited has the bytes that it was read with.
    pub fn encode(&self) -> Cow<'_, [u8]> {
        let wide = |order: fn(u16) -> [u8; 2]| {
            let units = BOM.encode_utf16().chain(self.string.encode_utf16());
            units.flat_map(order).collect()
        };
        match self.encoding {
            None => encode_latin1_lossy(&self.string),
            Some(encoding) if encoding == UTF_16LE => wide(u16::to_le_bytes),
            Some(encoding) if encoding == UTF_16BE => wide(u16::to_be_bytes),
            _ if self.has_bom => [BOM, &self.string].concat().into_bytes().into(),
            Some(encoding) => encoding.encode(&self.string).0,
        }
    }
}

pub(crate) fn check_len(len: u64) -> Result<()> {
    Error::check_limit("the size of an XML file in bytes", MAX_XML_LEN as u64, len)
}

/// The encoding that the declaration names, which is UTF-8 if it names none.
fn declared(bytes: &[u8]) -> Result<Option<&'static Encoding>, Finding> {
    let start = bytes.split_inclusive(|&byte| byte == b'>').next();
    let start = start.filter(|start| start.starts_with(b"<?xml"));
    let alone = format!("{}<a/>", String::from_utf8_lossy(start.unwrap_or_default()));
    let declaration = (uppsala::parse(&alone).ok()).and_then(|parsed| parsed.xml_declaration);
    let Some(label) = declaration.and_then(|declaration| declaration.encoding) else {
        return Ok(Some(UTF_8));
    };
    if ["iso-8859-1", "latin1"].contains(&label.to_ascii_lowercase().as_str()) {
        return Ok(None);
    }
    // What could be read as ASCII so far is not UTF-16, though .NET often says so.
    let known = Encoding::for_label_no_replacement(label.as_bytes());
    let unknown = || Finding::new(Code::Unsupported).with(format_args!("the encoding {label}"));
    known
        .map(|known| Some(known.output_encoding()))
        .ok_or_else(unknown)
}

/// Text for an element or an attribute in double quotes.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = Vec::new();
    bergshamra_c14n::escape::escape_attr_into(&mut escaped, text);
    String::from_utf8_lossy(&escaped).into_owned()
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    let mut encoded = Vec::new();
    crate::text::base64::encode(bytes, &mut encoded);
    encoded.into_iter().map(char::from).collect()
}
