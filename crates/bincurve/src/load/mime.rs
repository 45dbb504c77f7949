//! S/MIME (RFC 8551).
//!
//! `mail-parser` reads the headers. The signed part is cut out here, byte for byte: OpenSSL signs
//! parts that have no headers, or are binary, and a mail reader would take those for headers.

use alloc::vec::Vec;

use mail_parser::parsers::MessageStream;
use mail_parser::{ContentType, HeaderName, HeaderValue, MessageParser};

use crate::base::bytes::Buffer;
use crate::text::base64;
use crate::{Error, Result};

const WHAT: &str = "S/MIME message";
/// Headers are sought in this many bytes. Mail servers allow fewer.
const MAX_HEADERS_LEN: usize = 256 << 10;

const TEXT_FOLLOWS: &str = "text follows the signed message, and no signature covers it";
const MAIL_HEADERS: &str = "no signature covers the mail's own headers, such as From and Subject";

/// The CMS of a mail, and what stands around it.
pub(super) struct Mail<'a> {
    pub der: Buffer,
    /// The first part of `multipart/signed`.
    pub beside: Option<&'a [u8]>,
    pub warnings: Vec<&'static str>,
}

/// `None` unless the file starts with headers, and one is `Content-Type`.
pub(super) fn read(file: &[u8]) -> Option<Result<Mail<'_>>> {
    let file = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file);
    Some(Entity::split(file.trim_ascii_start())?.and_then(|entity| entity.open()))
}

struct Entity<'a> {
    content_type: ContentType<'a>,
    is_addressed: bool,
    body: &'a [u8],
}

impl<'a> Entity<'a> {
    fn split(text: &'a [u8]) -> Option<Result<Self>> {
        let parser = (MessageParser::new().header_content_type(HeaderName::ContentType))
            .default_header_ignore();
        let mut stream = MessageStream::new(&text[..text.len().min(MAX_HEADERS_LEN)]);
        let mut headers = Vec::new();
        if !stream.parse_headers(&parser, &mut headers) {
            return None;
        }
        let is_addressed = (headers.iter())
            .any(|header| matches!(header.name, HeaderName::From | HeaderName::Subject));
        let mut types = headers.into_iter().filter_map(|header| match header.value {
            HeaderValue::ContentType(content_type) => Some(content_type),
            _ => None,
        });
        let content_type = types.next()?;
        // A mail reader might go by another one, and show what was not checked.
        Some(match types.any(|other| other != content_type) {
            true => Err(Error::malformed(
                WHAT,
                "it has two different Content-Type headers",
            )),
            false => Ok(Self {
                content_type,
                is_addressed,
                body: &text[stream.offset()..],
            }),
        })
    }

    fn open(self) -> Result<Mail<'a>> {
        let mut warnings = Vec::from_iter(self.is_addressed.then_some(MAIL_HEADERS));
        if (self.content_type.ctype(), self.content_type.subtype()) != ("multipart", Some("signed"))
        {
            let (der, beside) = (self.decode()?, None);
            return Ok(Mail {
                der,
                beside,
                warnings,
            });
        }
        let two_parts = || Error::malformed(WHAT, "it must have the content, then the signature");
        let boundary = (self.content_type.attribute("boundary")).ok_or_else(two_parts)?;
        let ([content, signature], epilogue) =
            parts(self.body, boundary.as_bytes()).ok_or_else(two_parts)?;
        warnings.extend((!epilogue.trim_ascii().is_empty()).then_some(TEXT_FOLLOWS));
        let der = Entity::split(signature).ok_or_else(two_parts)??.decode()?;
        let beside = Some(content);
        Ok(Mail {
            der,
            beside,
            warnings,
        })
    }

    fn decode(&self) -> Result<Buffer> {
        let subtype = self.content_type.subtype().unwrap_or_default();
        let subtype = subtype.strip_prefix("x-").unwrap_or(subtype);
        if self.content_type.ctype() != "application"
            || !matches!(subtype, "pkcs7-mime" | "pkcs7-signature")
        {
            return Err(Error::malformed(
                WHAT,
                "it has no CMS signature or envelope",
            ));
        }
        let reason = "its CMS is not in base64, or other text follows it";
        base64::decode(self.body).map_err(|_| Error::malformed(WHAT, reason))
    }
}

/// The parts of a multipart body that has exactly two, and what follows its closing boundary.
fn parts<'a>(body: &'a [u8], boundary: &[u8]) -> Option<([&'a [u8]; 2], &'a [u8])> {
    let (mut parts, mut open, mut position) = (Vec::new(), None, 0);
    for line in body.split_inclusive(|&byte| byte == b'\n') {
        let (start, end) = (position, position + line.len());
        position = end;
        let after = (line.strip_prefix(b"--")).and_then(|rest| rest.strip_prefix(boundary));
        let Some(after @ (b"" | b"--")) = after.map(<[u8]>::trim_ascii_end) else {
            continue;
        };
        // The line end before a boundary belongs to it. Binary content may itself end in CR, so
        // the boundary before the part shows which kind of line end that is.
        if let Some((from, crlf)) = open.replace((end, line.ends_with(b"\r\n"))) {
            let part: &[u8] = &body[from..start];
            let part = part.strip_suffix(b"\n").unwrap_or(part);
            parts.push(part.strip_suffix(b"\r").filter(|_| crlf).unwrap_or(part));
        }
        if after == b"--" || parts.len() > 2 {
            return Some((parts.try_into().ok()?, &body[end..]));
        }
    }
    None
}
