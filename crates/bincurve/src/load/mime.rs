//! Messages that come as text: PEM, base64, hex or S/MIME (RFC 8551).

use alloc::string::String;
use alloc::vec::Vec;

use super::armour;
use crate::base::bytes::Buffer;
use crate::text::base64;
use crate::{Error, Result};

const WHAT: &str = "S/MIME message";

/// The message, and the signed part if it stands beside it in `multipart/signed`.
pub(super) fn remove(file: &[u8]) -> Result<(Buffer, Option<&[u8]>)> {
    let Some(entity) = Entity::split(file) else {
        let mut blocks = armour::blocks(file)?;
        let is_cms = |block: &armour::Block| {
            let label = block.label.as_deref();
            matches!(label, Some("CMS" | "PKCS7" | "PKCS #7 SIGNED DATA"))
        };
        if blocks.iter().any(is_cms) {
            blocks.retain(is_cms);
            if blocks.len() > 1 {
                return Err(Error::malformed("file", "it has several CMS messages"));
            }
        }
        return Ok((blocks.swap_remove(0).der, None));
    };
    if !entity.is("multipart/signed") {
        return Ok((entity.decode()?, None));
    }
    let two_parts = Error::malformed(WHAT, "it must have the content, then the signature");
    let boundary = (entity.parameter("boundary")).ok_or(two_parts.clone())?;
    let [content, signature] = parts(entity.body, boundary.as_bytes())[..] else {
        return Err(two_parts);
    };
    let signature = Entity::split(signature).ok_or(two_parts)?;
    Ok((signature.decode()?, Some(content)))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// A MIME entity.
struct Entity<'a> {
    content_type: String,
    body: &'a [u8],
}

impl<'a> Entity<'a> {
    /// `None` unless there are headers, and one is `Content-Type`.
    fn split(text: &'a [u8]) -> Option<Self> {
        let (mut headers, mut len) = (Vec::<String>::new(), 0);
        for line in lines(text) {
            len += line.len();
            match (line, headers.last_mut()) {
                (b"\n" | b"\r\n", _) => break,
                ([b' ' | b'\t', ..], Some(header)) => *header += &String::from_utf8_lossy(line),
                _ if line.contains(&b':') => headers.push(String::from_utf8_lossy(line).into()),
                _ => return None,
            }
        }
        let mut fields = headers.iter().filter_map(|header| header.split_once(':'));
        let (_, value) = fields.find(|(name, _)| name.eq_ignore_ascii_case("content-type"))?;
        Some(Self {
            content_type: value.into(),
            body: &text[len..],
        })
    }

    fn is(&self, media_type: &str) -> bool {
        let stated = self.content_type.split(';').next().unwrap_or_default();
        stated.trim().eq_ignore_ascii_case(media_type)
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        let mut pairs = (self.content_type.split(';')).filter_map(|pair| pair.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
        Some(value.trim().trim_matches('"'))
    }

    fn decode(&self) -> Result<Buffer> {
        let is_cms = ["", "x-"].iter().any(|x| {
            let types = ["mime", "signature"];
            (types.iter()).any(|kind| self.is(&alloc::format!("application/{x}pkcs7-{kind}")))
        });
        if !is_cms {
            return Err(Error::malformed(WHAT, "it has no CMS signature"));
        }
        base64::decode(self.body).map_err(|_| Error::malformed(WHAT, "its CMS is not in base64"))
    }
}

/// The parts of a multipart body. There are none if it is not closed.
fn parts<'a>(body: &'a [u8], boundary: &[u8]) -> Vec<&'a [u8]> {
    let (mut parts, mut open, mut position) = (Vec::new(), None, 0);
    for line in lines(body) {
        let after = (line.strip_prefix(b"--")).and_then(|rest| rest.strip_prefix(boundary));
        if let Some(after @ (b"" | b"--")) = after.map(<[u8]>::trim_ascii_end) {
            // The line end before a boundary belongs to it. Binary content may itself end in CR,
            // so the boundary before the part shows which kind of line end that is.
            if let Some((start, crlf)) = open {
                let part: &[u8] = &body[start..position];
                let part = part.strip_suffix(b"\n").unwrap_or(part);
                parts.push(part.strip_suffix(b"\r").filter(|_| crlf).unwrap_or(part));
            }
            if after == b"--" {
                return parts;
            }
            open = Some((position + line.len(), line.ends_with(b"\r\n")));
        }
        position += line.len();
    }
    Vec::new()
}
