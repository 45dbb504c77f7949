//! The transport wrapper of Ukraine's tax service.
//!
//! It is a run of sections: an ASCII label, a zero byte, a length in four little-endian bytes, and
//! that many bytes. Nothing in it is signed or encrypted but the message that it carries.

use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, BufRead, Read};

use encoding_rs::WINDOWS_1251;

use crate::asn1::SEQUENCE;
use crate::asn1::ber;
use crate::{Certificate, Error, Result, limits};

const WHAT: &str = "transport wrapper";

/// The first is the one that is written.
pub(crate) const HEADERS: [&str; 2] = ["TRANSPORTABLE", "ZPOSTTRANSPORTABLE"];
pub(crate) const CERTIFICATE: &str = "CERTCRYPT";
pub(crate) const SIGNED: &str = "UA1_SIGN";
pub(crate) const ENVELOPED: &str = "UA1_CRYPT";
pub(crate) const CLEAR: &str = "CLEAR";
/// Labels that have no length and no bytes.
const MARKERS: [&str; 2] = ["USC_SIGN", "USC_CRYPT"];

const MAX_LABEL_LEN: u64 = 32;
/// In all, with those of wrappers inside wrappers.
const MAX_SECTIONS: u64 = 32;
const MAX_HEADER_LEN: u64 = 64 << 10;

/// The tax service's wrapper around a message that is about to be sent.
///
/// The readers of messages take it off unasked.
#[derive(Clone, Debug, Default)]
pub struct Transport {
    lines: Vec<u8>,
}

impl Transport {
    /// A wrapper with no header section, until it is given a field.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field to the header, such as `EDRPOU` or `FILENAME`. The value is written in
    /// Windows-1251. Anyone on the way can read it and change it.
    pub fn header(mut self, name: &str, value: &str) -> Result<Self> {
        let malformed = |reason| Error::malformed("transport header", reason);
        let is_plain = |byte: u8| byte.is_ascii_graphic() && byte != b'=';
        if name.is_empty() || !name.bytes().all(is_plain) {
            return Err(malformed("a name must be ASCII, with no space and no ="));
        }
        let (bytes, _, is_lossy) = WINDOWS_1251.encode(value);
        if is_lossy || value.contains(char::is_control) {
            let reason = "a value has a control character, or one that Windows-1251 lacks";
            return Err(malformed(reason));
        }
        (self.lines).extend([name.as_bytes(), b"=", &bytes, b"\r\n"].concat());
        check_header_len(self.lines.len() as u64 + 1).map(|()| self)
    }

    /// Adds the fields of a header that is being read, and says whether it has any.
    pub(crate) fn take_in(&mut self, section: &mut Section) -> ber::Result<bool> {
        check_header_len(section.len)?;
        let (bytes, known) = (section.all()?, self.lines.len());
        let lines = bytes.split(|byte| matches!(byte, 0 | b'\r' | b'\n'));
        for line in lines.filter(|line| !line.is_empty()) {
            self.lines.extend([line, b"\r\n"].concat());
        }
        Ok(self.lines.len() > known)
    }

    /// These fields, after those of an `earlier` wrapper that they do not replace.
    pub(crate) fn over(&self, earlier: Option<&Self>) -> Result<Self> {
        fn lines(wrapper: &Transport) -> impl Iterator<Item = (Option<&[u8]>, &[u8])> {
            let lines = wrapper.lines.split_inclusive(|&byte| byte == b'\n');
            lines.map(|line| (line.split(|&byte| byte == b'=').next(), line))
        }

        let kept = (earlier.into_iter().flat_map(lines))
            .filter(|(name, _)| lines(self).all(|(new, _)| new != *name));
        let lines: Vec<u8> = kept
            .flat_map(|(_, line)| line)
            .chain(&self.lines)
            .copied()
            .collect();
        check_header_len(lines.len() as u64 + 1).map(|()| Self { lines })
    }

    /// What goes before a signed message of `len` bytes in DER. Nothing goes after it.
    pub fn before_signed(&self, len: u64) -> Result<Vec<u8>> {
        Ok([self.header_section()?, open(SIGNED, len)?].concat())
    }

    /// What goes before an enveloped message of `len` bytes in DER, with the sender's
    /// certificate for key agreement.
    pub fn before_enveloped(&self, len: u64, sender: Option<&Certificate>) -> Result<Vec<u8>> {
        let mut bytes = self.header_section()?;
        if let Some(der) = sender.map(Certificate::as_der) {
            bytes.extend(open(CERTIFICATE, der.len() as u64)?);
            bytes.extend(der);
        }
        Ok([bytes, open(ENVELOPED, len)?].concat())
    }

    fn header_section(&self) -> Result<Vec<u8>> {
        if self.lines.is_empty() {
            return Ok(Vec::new());
        }
        let start = open(HEADERS[0], self.lines.len() as u64 + 1)?;
        Ok([&start[..], &self.lines, &[0]].concat())
    }
}

/// The label and the length of a section.
fn open(label: &str, len: u64) -> Result<Vec<u8>> {
    let what = "the size in bytes of a message in a transport wrapper";
    Error::check_limit(what, u32::MAX.into(), len)?;
    Ok([label.as_bytes(), &[0], &(len as u32).to_le_bytes()].concat())
}

fn check_header_len(len: u64) -> Result<()> {
    Error::check_limit(
        "the size in bytes of a transport header",
        MAX_HEADER_LEN,
        len,
    )
}

/// Whether the bytes open a section that a wrapper can start with.
pub(crate) fn starts(bytes: &[u8]) -> bool {
    let opens = |label: &&str| matches!(bytes.strip_prefix(label.as_bytes()), Some([0, ..]));
    let labels = [CERTIFICATE, SIGNED, ENVELOPED, "QLB_SIGN", "QLB_CRYPT"];
    labels.iter().chain(&HEADERS).chain(&MARKERS).any(opens)
}

/// One section, whose bytes are still to be read.
pub(crate) struct Section<'a> {
    pub label: &'a str,
    pub len: u64,
    pub bytes: &'a mut dyn BufRead,
}

pub(crate) type Visit<'a> = &'a mut dyn FnMut(Section) -> ber::Result<()>;

impl Section<'_> {
    pub fn all(&mut self) -> ber::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.bytes.read_to_end(&mut bytes)?;
        match bytes.len() as u64 == self.len {
            true => Ok(bytes),
            false => Err(CUT_SHORT.into()),
        }
    }

    /// The names and values of a header.
    pub fn fields(&mut self) -> ber::Result<Vec<(String, String)>> {
        check_header_len(self.len)?;
        let bytes = self.all()?;
        let (text, _) = WINDOWS_1251.decode_without_bom_handling(&bytes);
        let lines = text.trim_end_matches('\0').lines();
        let fields = (lines.filter(|line| !line.is_empty()))
            .map(|line| line.split_once('=').unwrap_or((line, "")));
        Ok((fields.map(|(name, value)| (name.into(), value.into()))).collect())
    }

    pub fn certificate(&mut self) -> ber::Result<Certificate> {
        let what = "the size in bytes of a certificate";
        Error::check_limit(what, limits::MAX_FILE_LEN as u64, self.len)?;
        Ok(Certificate::from_der(&self.all()?)?)
    }
}

const CUT_SHORT: Error = Error::malformed(WHAT, "it is cut short");

/// Shows `visit` each section, with the sections of a wrapper inside a wrapper in its place.
pub(crate) fn walk(input: &mut dyn BufRead, visit: Visit) -> ber::Result<()> {
    walk_counting(input, visit, &mut 0)
}

fn walk_counting(input: &mut dyn BufRead, visit: Visit, count: &mut u64) -> ber::Result<()> {
    while let Some(label) = read_label(input)? {
        *count += 1;
        let what = "the number of sections of a transport wrapper";
        Error::check_limit(what, MAX_SECTIONS, *count)?;
        if MARKERS.contains(&&*label) {
            continue;
        }
        let mut len = Vec::new();
        input.take(4).read_to_end(&mut len)?;
        let len = u32::from_le_bytes(len.try_into().map_err(|_| CUT_SHORT)?).into();
        let (label, bytes) = (&*label, &mut input.take(len));
        let is_message = [SIGNED, ENVELOPED].contains(&label);
        match bytes.fill_buf()? {
            [first, ..] if is_message && *first != SEQUENCE => walk_counting(bytes, visit, count)?,
            _ => visit(Section { label, len, bytes })?,
        }
        io::copy(bytes, &mut io::sink())?;
        if bytes.limit() > 0 {
            return Err(CUT_SHORT.into());
        }
    }
    Ok(())
}

/// The next label, or `None` at the end, where an editor may have put a line end.
fn read_label(input: &mut dyn BufRead) -> ber::Result<Option<String>> {
    let mut bytes = Vec::new();
    input.take(MAX_LABEL_LEN).read_until(0, &mut bytes)?;
    match &bytes[..] {
        [label @ .., 0] if !label.is_empty() && label.iter().all(u8::is_ascii_graphic) => {
            Ok(Some(String::from_utf8_lossy(label).into_owned()))
        }
        rest if rest.trim_ascii().is_empty() && input.fill_buf()?.is_empty() => Ok(None),
        _ => Err(Error::malformed(WHAT, "a section's label is damaged").into()),
    }
}
