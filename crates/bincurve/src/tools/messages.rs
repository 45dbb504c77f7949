//! Describing signed and enveloped messages, and the transport wrapper. Nothing is verified.

use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, BufRead, Read};

use super::certificates::certificate;
use crate::asn1::{ber, string};
use crate::cms::transport::{self, Section};
use crate::cms::{Attributes, Identifier, Index, SignedData, SignerInfo, starts_as_ber};
use crate::load::item::items;
use crate::x509::Name;
use crate::x509::algorithm::{SignatureAlgorithm, digest_hash};
use crate::{Certificate, Error, FileKind, Inspection, LoadOptions, Result, Value, load};

/// A document in the clear is shown if it is text, and no longer than this.
const MAX_SHOWN_LEN: u64 = 256;

pub(super) fn describe(data: &[u8], options: &LoadOptions) -> Option<Result<Inspection>> {
    // The reader of mail branches on text, so it must not see what may be a private key.
    match items(data, None) {
        Ok(items) if items[0].kind.is_secret() => return None,
        Err(Error::CurveRequired) => return None,
        _ => {}
    }
    let bytes = load::message::bytes(data).ok()?;
    if transport::starts(&bytes) {
        return Some(Ok(Inspection::of("transport", |out| {
            ber::in_memory(wrapper(out, &mut &*bytes, options))
        })));
    }
    match SignedData::load(data) {
        Ok(message) => Some(Ok(signed(&message, options))),
        Err(Error::WrongKind { .. }) => {
            ber::in_memory(enveloped(&mut &*bytes, options)).transpose()
        }
        Err(Error::UnknownOid { .. }) => None,
        Err(error) => Some(Err(error)),
    }
}

/// Whether a file that starts with these bytes is an envelope, a transport wrapper, or a signed
/// message with its document inside. Those may be too long for memory.
#[doc(hidden)]
pub fn is_streamed_message(mut head: &[u8]) -> bool {
    let mut content = Vec::new();
    let is_envelope = |read| matches!(read, Err(ber::Fault::Format(error)) if Error::found(&error) == Some(FileKind::Envelope));
    transport::starts(head)
        || starts_as_ber(head)
            && (is_envelope(SignedData::read_ber(&mut head, &mut content)) || !content.is_empty())
}

/// As [`inspect`](crate::inspect), in constant memory, for a file that [`is_streamed_message`]. The
/// outer error is that of the stream, and the inner one is that of the message.
#[doc(hidden)]
pub fn inspect_message(
    file: &mut dyn Read,
    options: &LoadOptions,
) -> io::Result<Result<Inspection>> {
    let mut head = Vec::new();
    file.take(64).read_to_end(&mut head)?;
    let input = &mut io::BufReader::with_capacity(64 << 10, head.chain(file));
    if transport::starts(&head) {
        let mut failed = Ok(());
        let found = Inspection::of("transport", |out| {
            ber::split_fault(wrapper(out, input, options)).unwrap_or_else(|error| {
                failed = Err(error);
                Ok(())
            })
        });
        return failed.map(|()| Ok(found));
    }
    ber::split_fault(match SignedData::read_ber(&mut &*head, &mut io::sink()) {
        Err(ber::Fault::Format(error)) if error.found() == Some(FileKind::Envelope) => {
            enveloped(input, options).and_then(|found| Ok(found.ok_or(error)?))
        }
        _ => SignedData::read_ber(input, &mut io::sink()).map(|message| signed(&message, options)),
    })
}

fn certificates(list: &[Certificate], options: &LoadOptions) -> Value {
    Value::List(
        (list
            .iter()
            .map(|each| certificate(each, options).to_value()))
        .collect(),
    )
}

fn identifier(identifier: &Identifier) -> Vec<(&'static str, Value)> {
    match identifier {
        Identifier::Serial { issuer, serial } => [
            (
                "issuer",
                Name::from_der(issuer).map_or(Value::Null, Value::text),
            ),
            ("serial_number", Value::hex(serial)),
        ]
        .into(),
        Identifier::Key(id) => [("key_identifier", Value::hex(id))].into(),
    }
}

/// The fields, or why there are none.
fn or_problem(fields: Result<Vec<(&'static str, Value)>>) -> Value {
    Value::Record(fields.unwrap_or_else(|error| [("problem", Value::text(error))].into()))
}

fn signed(message: &SignedData, options: &LoadOptions) -> Inspection {
    Inspection::of("signed message", |out| {
        out.push("content_type", Value::text(message.content_type()));
        out.push("detached", Value::Flag(message.is_detached()));
        if let Some(len) = message.attached_len() {
            out.push("content_length", Value::Number(len));
        }
        // Otherwise a message that is merely well formed might be taken for a valid one.
        out.push("signatures", Value::text("not checked"));
        let index = Index::new(message.certificates());
        let signers =
            (message.signer_infos()).map(|info| or_problem(info.map(|i| signer(&i, &index))));
        out.push("signers", Value::List(signers.collect()));
        out.push(
            "certificates",
            certificates(message.certificates(), options),
        );
        Ok(())
    })
}

fn signer<'a>(info: &SignerInfo<'a>, index: &Index<'a>) -> Vec<(&'static str, Value)> {
    let own = index.find(&info.identifier).first();
    let mut fields = Vec::from_iter(own.map(|own| ("subject", Value::text(own.subject()))));
    fields.extend(identifier(&info.identifier));

    let (hash_oid, signature_oid) = (info.digest_algorithm.oid, info.signature_algorithm.oid);
    let hash = digest_hash(&hash_oid);
    let algorithm = (hash.clone())
        .and_then(|hash| SignatureAlgorithm::of_signer(&info.signature_algorithm, hash));
    let algorithm = algorithm.map_or(Value::text(signature_oid), |known| {
        Value::text(known.name())
    });
    let names = |attributes: Attributes| {
        Value::List(
            attributes
                .types()
                .map(Attributes::name)
                .map(Value::Text)
                .collect(),
        )
    };
    let time = info.signing_time().ok().flatten();
    fields.extend([
        ("hash", hash.map_or(Value::text(hash_oid), Value::text)),
        ("signature_algorithm", algorithm),
        ("signing_time", time.map_or(Value::Null, Value::text)),
        ("signed_attributes", names(info.signed)),
        ("unsigned_attributes", names(info.unsigned)),
    ]);
    fields
}

#[cfg(feature = "ciphers")]
fn enveloped(input: &mut dyn BufRead, options: &LoadOptions) -> ber::Result<Option<Inspection>> {
    use crate::cms::{Envelope, Originator};

    let message = match Envelope::read_ber(input, &mut |_, _| Ok(())) {
        Err(ber::Fault::Format(Error::WrongKind { .. })) => return Ok(None),
        message => message?,
    };
    let mut recipients = Vec::new();
    for recipient in message.recipients() {
        recipients.push(or_problem(recipient.map(|recipient| {
            let (mode, sender) = match &recipient.originator {
                Originator::Ephemeral(_) => ("ephemeral", Value::Null),
                Originator::Static(sender) => ("static", Value::Record(identifier(sender))),
            };
            let to = (recipient.keys.iter()).map(|(to, _)| Value::Record(identifier(to)));
            Vec::from([
                ("to", Value::List(to.collect())),
                ("agreement", Value::text(mode)),
                ("sender", sender),
                ("kdf_hash", Value::text(recipient.agreement.hash())),
            ])
        })));
    }
    Ok(Some(Inspection::of("enveloped message", |out| {
        out.push("content_length", Value::Number(message.len));
        out.push("recipients", Value::List(recipients));
        if !message.certificates.is_empty() {
            out.push("certificates", certificates(&message.certificates, options));
        }
        out.push("cipher", Value::text(message.cipher()?.name()));
        out.push("authenticated", Value::Flag(message.authenticated));
        Ok(())
    })))
}

#[cfg(not(feature = "ciphers"))]
fn enveloped(_: &mut dyn BufRead, _: &LoadOptions) -> ber::Result<Option<Inspection>> {
    Ok(None)
}

fn wrapper(
    out: &mut Inspection,
    input: &mut dyn BufRead,
    options: &LoadOptions,
) -> ber::Result<()> {
    let (mut header, mut sections) = (Vec::new(), Vec::new());
    let walked = transport::walk(input, &mut |mut section| {
        if transport::HEADERS.contains(&section.label) {
            let text = |text: String| Value::Text(string::escape(&text));
            let field = |(name, value)| [("name", text(name)), ("value", text(value))].into();
            header.extend(section.fields()?.into_iter().map(field).map(Value::Record));
        } else {
            let mut fields = Vec::from([
                ("label", Value::text(section.label)),
                ("length", Value::Number(section.len)),
            ]);
            fields.extend(holds(section, options)?);
            sections.push(Value::Record(fields));
        }
        Ok(())
    });
    out.push("header", Value::List(header));
    out.push("sections", Value::List(sections));
    walked
}

/// What a section holds, if that can be shown.
fn holds(mut section: Section, options: &LoadOptions) -> ber::Result<Vec<(&'static str, Value)>> {
    let described = match section.label {
        transport::CERTIFICATE => Some(certificate(&section.certificate()?, options)),
        transport::SIGNED => Some(signed(
            &SignedData::read_ber(section.bytes, &mut io::sink())?,
            options,
        )),
        transport::ENVELOPED => enveloped(section.bytes, options)?,
        transport::CLEAR if section.len <= MAX_SHOWN_LEN => {
            let text = String::from_utf8(section.all()?).ok();
            let field = |text: String| ("text", Value::Text(string::escape(&text)));
            return Ok(Vec::from_iter(text.map(field)));
        }
        _ => None,
    };
    Ok(match described.map(|described| described.to_value()) {
        Some(Value::Record(fields)) => fields,
        _ => Vec::new(),
    })
}
