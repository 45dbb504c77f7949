//! Finding the CMS message in a file or a stream.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use std::io::{self, BufRead, BufReader, Read, Write};

use super::armour::{Block, blocks};
use super::foreign;
use super::item::{Kind, items};
use super::mime::{self, Mail};
use crate::asn1::ber;
use crate::base::bytes::Buffer;
use crate::base::limits;
#[cfg(feature = "ciphers")]
use crate::cms::{Envelope, EnvelopedData};
use crate::cms::{SignedData, starts_as_ber, transport};
use crate::{Certificate, Error, Result};

const MAX_HELD_LEN: u64 = limits::MAX_CMS_LEN as u64;
pub(crate) const EXPECTED: &str = "a CMS message";
pub(crate) const NOT_CMS: Error =
    Error::malformed("file", "it is not a CMS message in BER, PEM or S/MIME");
const TRANSPORT_HEADER: &str = "no signature covers the transport wrapper's header";

impl SignedData {
    /// Reads a message in DER, BER, PEM, base64, hex, S/MIME or the transport wrapper of Ukraine's
    /// tax service.
    pub fn load(data: &[u8]) -> Result<Self> {
        ber::in_memory(Self::read_held(data, &mut io::sink()))
    }

    /// As [`load`](Self::load), from a stream. Content in the message is copied to `attached`,
    /// *before* any check. DER and BER may be of any length. Text is held in memory, up to 128 MiB.
    ///
    /// The outer error is that of a stream, and the inner one is that of the message.
    pub fn read(message: &mut dyn Read, attached: &mut dyn Write) -> io::Result<Result<Self>> {
        ber::split_fault(match start(message) {
            Ok(Start::Binary(mut input)) => {
                let found = binary(&mut input, &mut |input, _| Self::read_ber(input, attached));
                found.and_then(Self::with_wrapper)
            }
            Ok(Start::Text(file)) => Self::read_held(&file, attached),
            Err(fault) => Err(fault),
        })
    }

    fn read_held(file: &[u8], out: &mut dyn Write) -> ber::Result<Self> {
        let file = utf8(file);
        let found = held(&file, &mut |input, _| Self::read_ber(input, out))?;
        let beside = found.beside;
        let mut message = Self::with_wrapper(found)?;
        if let Some(part) = beside {
            message.attach_mail_part(part)?;
            out.write_all(part)?;
        }
        Ok(message)
    }

    fn with_wrapper(found: Found<Self>) -> ber::Result<Self> {
        let mut message = found.message;
        (message.warnings, message.wrapper) = (found.warnings, found.wrapper);
        message.add_certificates(found.certificates)?;
        Ok(message)
    }
}

#[cfg(feature = "ciphers")]
impl EnvelopedData {
    /// Reads a message in any form that [`SignedData::load`] takes.
    pub fn load(data: &[u8]) -> Result<Self> {
        let read = &mut |input: &mut dyn BufRead, _: Option<&[Certificate]>| Self::read_ber(input);
        ber::in_memory(held(&utf8(data), read).map(Self::with_wrapper))
    }

    /// As [`load`](Self::load), from a stream. The outer error is that of the stream, and the inner
    /// one is that of the message.
    pub fn read(message: &mut dyn Read) -> io::Result<Result<Self>> {
        let read = &mut |input: &mut dyn BufRead, _: Option<&[Certificate]>| Self::read_ber(input);
        ber::split_fault(streamed(message, read).map(Self::with_wrapper))
    }

    fn with_wrapper(found: Found<Self>) -> Self {
        let mut message = found.message;
        message.envelope.certificates.extend(found.certificates);
        message
    }
}

/// Takes each piece of a ciphertext, beside what has been read of its envelope and the certificates
/// of any wrapper so far.
#[cfg(feature = "ciphers")]
type Ciphertext<'a> =
    &'a mut dyn FnMut(&Envelope, Option<&[Certificate]>, &[u8]) -> ber::Result<()>;

/// Reads an envelope in any form, and keeps none of its content.
#[cfg(feature = "ciphers")]
pub(crate) fn read_envelope(message: &mut dyn Read, content: Ciphertext) -> ber::Result<Envelope> {
    let mut found = streamed(message, &mut |input, certificates| {
        Envelope::read_ber(input, &mut |so_far, piece| {
            content(so_far, certificates, piece)
        })
    })?;
    found.message.certificates.append(&mut found.certificates);
    Ok(found.message)
}

/// Reads a message that a mail has nothing beside.
#[cfg(feature = "ciphers")]
fn streamed<T>(message: &mut dyn Read, read: ReadBer<T>) -> ber::Result<Found<'static, T>> {
    match start(message)? {
        Start::Binary(mut input) => binary(&mut input, read),
        Start::Text(file) => binary(&mut &*bytes(&file)?, read),
    }
}

/// A message, and what stood around it.
struct Found<'a, T> {
    message: T,
    certificates: Vec<Certificate>,
    /// The signed part of a mail, if it is not inside the message.
    beside: Option<&'a [u8]>,
    warnings: Vec<&'static str>,
    wrapper: Option<transport::Transport>,
}

/// Reads one kind of message from DER or BER. It is shown the certificates that came before it,
/// if it is in a wrapper.
type ReadBer<'a, T> = &'a mut dyn FnMut(&mut dyn BufRead, Option<&[Certificate]>) -> ber::Result<T>;

enum Start<R> {
    Binary(R),
    /// All of a stream that cannot be read as it comes.
    Text(Buffer),
}

fn is_binary(bytes: &[u8]) -> bool {
    starts_as_ber(bytes) || transport::starts(bytes)
}

fn start(stream: &mut dyn Read) -> ber::Result<Start<impl BufRead>> {
    // More than any label, or any tag and length.
    let mut head = Vec::new();
    stream.take(32).read_to_end(&mut head)?;
    let is_binary = is_binary(&head);
    let stream = io::Cursor::new(head).chain(stream);
    if is_binary {
        return Ok(Start::Binary(BufReader::with_capacity(64 << 10, stream)));
    }
    let mut file = Buffer::default();
    stream.take(MAX_HELD_LEN + 1).read_to_end(&mut file)?;
    check_text_len(&file)?;
    Ok(Start::Text(file))
}

fn check_text_len(file: &[u8]) -> Result<()> {
    let what = "the size in bytes of a CMS message that is not in DER or BER";
    Error::check_limit(what, MAX_HELD_LEN, file.len() as u64)
}

/// Text that Windows saved in UTF-16, as UTF-8.
fn utf8(file: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(file) {
        Some((wide, 2)) => wide.decode(file).0.into_owned().into_bytes().into(),
        _ => file.into(),
    }
}

/// Reads a file that is in memory, in any form.
fn held<'a, T>(mut file: &'a [u8], read: ReadBer<T>) -> ber::Result<Found<'a, T>> {
    if is_binary(file) {
        return binary(&mut file, read);
    }
    let mail = unarmoured(file)?;
    let mut found = binary(&mut &mail.der[..], read)?;
    found.beside = mail.beside;
    found.warnings.extend(mail.warnings);
    Ok(found)
}

/// The DER, BER or transport wrapper that a file is, or that its text spells.
pub(crate) fn bytes(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    Ok(match is_binary(file) {
        true => file.into(),
        false => unarmoured(&utf8(file))?.der.to_vec().into(),
    })
}

fn unarmoured(file: &[u8]) -> Result<Mail<'_>> {
    check_text_len(file)?;
    let mail = mime::read(file).unwrap_or_else(|| {
        let (der, beside, warnings) = (block(file)?, None, Vec::new());
        Ok(Mail {
            der,
            beside,
            warnings,
        })
    });
    match (mail, foreign::name(file)) {
        (Ok(mail), _) if is_binary(&mail.der) => Ok(mail),
        (_, Some(found)) => Err(Error::WrongKind {
            expected: EXPECTED,
            found,
        }),
        (Ok(_), None) => Err(what_else(file)),
        // A few letters can pass for the start of hex.
        (Err(Error::Malformed { what: "hex", .. }), None) => Err(NOT_CMS),
        (Err(error), None) => Err(error),
    }
}

/// The bytes of PEM, base64 or hex.
fn block(file: &[u8]) -> Result<Buffer> {
    let mut blocks = blocks(file)?;
    let is_cms = |block: &Block| {
        let label = block.label.as_deref();
        matches!(label, Some("CMS" | "PKCS7" | "PKCS #7 SIGNED DATA"))
    };
    if blocks.iter().any(is_cms) {
        blocks.retain(is_cms);
        if blocks.len() > 1 {
            return Err(Error::malformed("file", "it has several CMS messages"));
        }
    }
    Ok(blocks.swap_remove(0).der)
}

/// Names a key or a certificate that was given by mistake.
fn what_else(file: &[u8]) -> Error {
    match items(file, None).as_deref() {
        Ok([first, ..]) if first.kind == Kind::EncryptedPkcs8 => Error::WrongKind {
            expected: EXPECTED,
            found: "an encrypted key container",
        },
        Ok([first, ..]) => first.kind.instead_of(EXPECTED),
        Err(error @ Error::Unsupported { .. }) => error.clone(),
        _ => NOT_CMS,
    }
}

/// Reads DER or BER, bare or in a transport wrapper.
fn binary<T>(input: &mut dyn BufRead, read: ReadBer<T>) -> ber::Result<Found<'static, T>> {
    let (mut message, mut certificates, mut warnings) = (None, Vec::new(), Vec::new());
    let mut header = transport::Transport::new();
    let is_wrapped = input.fill_buf()?.first() != Some(&crate::asn1::SEQUENCE);
    let mut visit = |mut section: transport::Section| {
        match section.label {
            label if transport::HEADERS.contains(&label) => {
                if header.take_in(&mut section)? {
                    warnings = Vec::from([TRANSPORT_HEADER]);
                }
            }
            transport::CERTIFICATE => certificates.push(section.certificate()?),
            transport::SIGNED | transport::ENVELOPED if message.is_none() => {
                message = Some(read(section.bytes, Some(&certificates))?);
            }
            label => return Err(unexpected(label).into()),
        }
        Ok(())
    };
    match input.fill_buf()? {
        [crate::asn1::SEQUENCE, ..] => message = Some(read(input, None)?),
        _ => transport::walk(input, &mut visit)?,
    }
    let message = message.ok_or(Error::malformed("transport wrapper", "it holds no message"))?;
    Ok(Found {
        message,
        certificates,
        beside: None,
        warnings,
        wrapper: is_wrapped.then_some(header),
    })
}

/// Passing over a section would leave unchecked what another program may take for the document.
fn unexpected(label: &str) -> Error {
    match label {
        transport::SIGNED | transport::ENVELOPED => {
            Error::malformed("transport wrapper", "it holds several messages")
        }
        transport::CLEAR => Error::WrongKind {
            expected: EXPECTED,
            found: "a transport wrapper with a document in the clear, neither signed nor encrypted",
        },
        _ => Error::Unsupported {
            what: "this kind of section in a transport wrapper",
        },
    }
}
