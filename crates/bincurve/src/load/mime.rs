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
    /// The `Content-Type` headers, as they are written.
    written: Vec<&'a [u8]>,
    is_addressed: bool,
    /// Whether its transfer encoding leaves the body as it is.
    is_binary: bool,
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
        let written = |name| {
            let named = headers.iter().filter(move |header| header.name == name);
            named.map(|header| &text[header.offset_start as usize..header.offset_end as usize])
        };
        let is_binary = written(HeaderName::ContentTransferEncoding)
            .any(|value| value.trim_ascii().eq_ignore_ascii_case(b"binary"));
        let written = written(HeaderName::ContentType).collect();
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
                written,
                is_addressed,
                is_binary,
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
        if !self
            .written
            .iter()
            .all(|header| states_plainly(header, boundary.as_bytes()))
        {
            let reason =
                "its boundary is encoded or given twice, so mail readers differ on its parts";
            return Err(Error::malformed(WHAT, reason));
        }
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
        if self.is_binary {
            return Ok(Buffer::new(self.body.to_vec()));
        }
        let reason = "its CMS is not in base64, or other text follows it";
        base64::decode(self.body).map_err(|_| Error::malformed(WHAT, reason))
    }
}

/// Whether a header has one `boundary`, which is this one byte for byte and with no encoding of
/// RFC 2047 or 2231. A mail reader that took it otherwise could show text that was not checked.
fn states_plainly(header: &[u8], boundary: &[u8]) -> bool {
    const NAME: &[u8] = b"boundary";
    let mut values = (0..header.len()).filter_map(|place| {
        let (name, rest) = header[place..].split_at_checked(NAME.len())?;
        let rest = rest.trim_ascii_start();
        let is_parameter = name.eq_ignore_ascii_case(NAME) && matches!(rest, [b'=' | b'*', ..]);
        // A boundary may have that word in it, but not where a parameter could start.
        let follows_text = place > 0 && !b"; \t\r\n)".contains(&header[place - 1]);
        (is_parameter && !follows_text).then_some(rest)
    });
    let (Some([b'=', value @ ..]), None) = (values.next(), values.next()) else {
        return false;
    };
    let is_whole = match value.trim_ascii_start() {
        [b'"', quoted @ ..] => quoted
            .strip_prefix(boundary)
            .is_some_and(|rest| rest.starts_with(b"\"")),
        bare => (bare.strip_prefix(boundary))
            .is_some_and(|rest| matches!(rest.trim_ascii(), [] | [b';', ..])),
    };
    is_whole && !boundary.windows(2).any(|pair| pair == b"=?")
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
