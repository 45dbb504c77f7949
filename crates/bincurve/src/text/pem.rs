//! PEM (RFC 7468).

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::base64;
use super::chars::{self, is, layout, prefix_mask, strip_prefix, within};
use crate::base::bytes::{Buffer, public};
use crate::{Error, Result};

pub(crate) const BEGIN: &[u8] = b"-----BEGIN ";
pub(crate) const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";
const MAX_LABEL_LEN: usize = 48;

/// Where `marker` first stands. Nothing is revealed but where its first five bytes stand.
pub(crate) fn find(text: &[u8], marker: &[u8]) -> Option<usize> {
    // A bundle is long, so a run of places is first tested at once, by the marker's first bytes.
    const RUN: usize = 64;
    let probe = &marker[..marker.len().min(DASHES.len())];
    let may_hold = |start: usize| {
        let Some(run) = text.get(start..start + RUN + probe.len()) else {
            return true;
        };
        let mut differences = [0; RUN];
        for (shift, wanted) in probe.iter().enumerate() {
            (differences.iter_mut().zip(&run[shift..]))
                .for_each(|(sum, byte)| *sum |= byte ^ wanted);
        }
        layout(differences.iter().fold(0, |any, &sum| any | is(sum, 0)))
    };
    let runs = (0..text.len())
        .step_by(RUN)
        .filter(|&start| may_hold(start));
    (runs.flat_map(|start| start..text.len().min(start + RUN)))
        .find(|&at| layout(prefix_mask(&text[at..], marker)))
}

/// Splits `LABEL-----rest`.
pub(crate) fn split_label(text: &[u8]) -> Option<(String, &[u8])> {
    let len = find(&text[..text.len().min(MAX_LABEL_LEN)], DASHES)?;
    let (label, rest) = (&text[..len], &text[len + DASHES.len()..]);
    if chars::trim(label).is_empty() {
        return None;
    }
    chars::all(label, |byte| within(byte, b' ', b'~')).then(|| (public_string(label), rest))
}

pub(crate) fn public_string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&public(chars::trim(bytes))).into_owned()
}

/// The label and the content of a text that is one block without headers, and white space.
pub(crate) fn read(text: &[u8]) -> Result<(String, Buffer)> {
    let malformed = |reason| Error::malformed("PEM", reason);
    let (label, body) = (strip_prefix(chars::trim(text), BEGIN).and_then(split_label))
        .ok_or(malformed("it does not start with a BEGIN line"))?;
    let no_end = malformed("its END line is missing or damaged");
    let len = find(body, END).ok_or(no_end.clone())?;
    let (end_label, rest) = split_label(&body[len + END.len()..]).ok_or(no_end)?;
    if end_label != label {
        return Err(malformed("its BEGIN and END lines differ"));
    }
    if !rest.is_empty() {
        return Err(malformed("it has text after its END line"));
    }
    Ok((label, base64::decode(&body[..len])?))
}

/// As [`write()`], for content that is public.
pub(crate) fn write_public(label: &str, der: &[u8]) -> String {
    write(label, der).iter().copied().map(char::from).collect()
}

/// One PEM block, in lines of 64 characters.
pub(crate) fn write(label: &str, der: &[u8]) -> Buffer {
    write_with_headers(label, "", der)
}

pub(crate) fn write_with_headers(label: &str, headers: &str, der: &[u8]) -> Buffer {
    let first = format!("-----BEGIN {label}-----\n{headers}");
    let last = format!("-----END {label}-----\n");
    let len = first.len() + 65 * der.len().div_ceil(48) + last.len();
    let mut out = Buffer::new(Vec::with_capacity(len));
    out.extend(first.bytes());
    for line in der.chunks(48) {
        base64::encode(line, &mut out);
        out.push(b'\n');
    }
    out.extend(last.bytes());
    out
}
