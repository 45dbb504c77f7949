//! Describing signed and enveloped messages, and the transport wrapper. Nothing is verified.

use alloc::string::String;
use alloc::vec::Vec;
use std::io;

use super::certificates::certificate;
use crate::asn1::{ber, string};
use crate::cms::transport::{self, Section};
use crate::cms::{Attributes, Identifier, Index, SignedData, SignerInfo};
use crate::load::item::items;
use crate::x509::Name;
use crate::x509::algorithm::{SignatureAlgorithm, digest_hash};
use crate::{Certificate, Error, Inspection, LoadOptions, Result, Value, load};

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
            wrapper(out, &bytes, options)
        })));
    }
    match SignedData::load(data) {
        Ok(message) => Some(Ok(signed(&message, options))),
        Err(Error::WrongKind { .. }) => enveloped(&bytes, options),
        Err(Error::UnknownOid { .. }) => None,
        Err(error) => Some(Err(error)),
    }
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
fn enveloped(der: &[u8], options: &LoadOptions) -> Option<Result<Inspection>> {
    use crate::cms::{Envelope, Originator};

    let message = match ber::in_memory(Envelope::read_ber(&mut &*der, &mut |_, _| Ok(()))) {
        Err(Error::WrongKind { .. }) => return None,
        Err(error) => return Some(Err(error)),
        Ok(message) => message,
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
    Some(Ok(Inspection::of("enveloped message", |out| {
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
fn enveloped(_: &[u8], _: &LoadOptions) -> Option<Result<Inspection>> {
    None
}

fn wrapper(out: &mut Inspection, mut bytes: &[u8], options: &LoadOptions) -> Result<()> {
    let (mut header, mut sections) = (Vec::new(), Vec::new());
    let walked = transport::walk(&mut bytes, &mut |mut section| {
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
    ber::in_memory(walked)
}

/// What a section holds, if that can be shown.
fn holds(mut section: Section, options: &LoadOptions) -> ber::Result<Vec<(&'static str, Value)>> {
    let described = match section.label {
        transport::CERTIFICATE => Some(certificate(&section.certificate()?, options)),
        transport::SIGNED => Some(signed(
            &SignedData::read_ber(section.bytes, &mut io::sink())?,
            options,
        )),
        transport::ENVELOPED => enveloped(&section.all()?, options).transpose()?,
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
