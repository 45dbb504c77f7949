//! Describing OCSP responses, time-stamps, and the requests for both.

use alloc::vec;
use alloc::vec::Vec;

use super::certificates::certificate;
use super::inspect::Inspection;
use crate::asn1::{INTEGER, OCTET_STRING, OID, Reader, SEQUENCE, context};
use crate::cms::time_stamp::TimeStamp;
use crate::cms::{Identifier, SignedData, oids};
use crate::load::item::{CMS, OCSP, OCSP_REQUEST, STAMP_REPLY, STAMP_REQUEST, items};
use crate::x509::algorithm::digest_hash;
use crate::x509::ocsp::{Answer, NONCE, OcspResponse, Responder, Status};
use crate::x509::{Name, extensions};
use crate::{Certificate, LoadOptions, Result, Value};

type Fields = Vec<(&'static str, Value)>;

/// Describes the file if it is one of these.
pub(super) fn describe(data: &[u8], options: &LoadOptions) -> Option<Result<Inspection>> {
    let [item] = &items(data, None).ok()?[..] else {
        return None;
    };
    let der = &item.bytes[..];
    let is_token =
        || SignedData::from_der(der).is_ok_and(|data| data.content_type() == oids::TST_INFO);
    let (kind, fields) = if item.kind == OCSP {
        (
            "ocsp response",
            OcspResponse::from_der(der).map(|found| response(&found, options)),
        )
    } else if item.kind == STAMP_REPLY || item.kind == CMS && is_token() {
        (
            "time-stamp",
            TimeStamp::from_der(der).map(|found| token(&found, options)),
        )
    } else if item.kind == STAMP_REQUEST {
        ("time-stamp request", stamp_request(der))
    } else if item.kind == OCSP_REQUEST {
        ("ocsp request", status_request(der))
    } else {
        return None;
    };
    Some(Ok(Inspection::of(kind, |out| {
        fields?
            .into_iter()
            .for_each(|(key, value)| out.push(key, value));
        Ok(())
    })))
}

fn optional(text: Option<impl alloc::string::ToString>) -> Value {
    text.map_or(Value::Null, Value::text)
}

fn certificates(list: &[Certificate], options: &LoadOptions) -> Value {
    Value::List(
        list.iter()
            .map(|each| certificate(each, options).to_value())
            .collect(),
    )
}

fn response(response: &OcspResponse, options: &LoadOptions) -> Fields {
    let fields = response.fields();
    vec![
        match &fields.responder {
            Responder::Name(name) => ("responder", Value::text(name)),
            Responder::KeyHash(hash) => ("responder_key_hash", Value::hex(hash)),
        },
        ("produced_at", Value::text(fields.produced_at)),
        (
            "nonce",
            fields.nonce.as_deref().map_or(Value::Null, Value::hex),
        ),
        (
            "signature_algorithm",
            Value::Text(fields.signed.algorithm_name()),
        ),
        (
            "answers",
            Value::List(fields.answers.iter().map(answer).collect()),
        ),
        (
            "certificates",
            certificates(response.certificates(), options),
        ),
    ]
}

fn answer(answer: &Answer) -> Value {
    let (status, time, reason) = match answer.status {
        Status::Good => ("good", None, None),
        Status::Revoked { time, reason, .. } => ("revoked", Some(time), reason),
        Status::Unknown => ("unknown", None, None),
    };
    Value::Record(vec![
        ("serial_number", Value::hex(&answer.serial_number)),
        ("status", Value::text(status)),
        ("revoked_at", optional(time)),
        ("reason", optional(reason)),
        ("this_update", Value::text(answer.this_update)),
        ("next_update", optional(answer.next_update)),
        ("hash", optional(answer.hash)),
        ("issuer_key_hash", Value::hex(&answer.issuer_key_hash)),
    ])
}

fn token(token: &TimeStamp, options: &LoadOptions) -> Fields {
    let info = &token.info;
    let mut fields = vec![
        ("time", Value::text(info.time)),
        ("hash", optional(info.hash.as_ref().ok())),
        ("imprint", Value::hex(&info.imprint)),
        ("policy", Value::text(&info.policy)),
        ("serial_number", Value::hex(&info.serial_number)),
        (
            "nonce",
            info.nonce.as_deref().map_or(Value::Null, Value::hex),
        ),
    ];
    match token
        .data
        .signer_infos()
        .flatten()
        .next()
        .map(|server| server.identifier)
    {
        Some(Identifier::Serial { issuer, serial }) => fields.extend([
            ("server_issuer", optional(Name::from_der(issuer).ok())),
            ("server_serial_number", Value::hex(serial)),
        ]),
        Some(Identifier::Key(key)) => fields.push(("server_key_identifier", Value::hex(key))),
        None => {}
    }
    fields.push(("certificates", certificates(token.certificates(), options)));
    fields
}

/// The name of the hash in an AlgorithmIdentifier, or else its OID.
fn hash(fields: &mut Reader) -> Result<Value> {
    let oid = fields.algorithm()?.oid;
    Ok(digest_hash(&oid).map_or(Value::text(oid), Value::text))
}

/// A TimeStampReq.
fn stamp_request(der: &[u8]) -> Result<Fields> {
    let mut fields = Reader::whole_sequence(der, "time-stamp request")?;
    let (_version, mut imprint) = (fields.small()?, fields.sequence()?);
    let found = vec![
        ("hash", hash(&mut imprint)?),
        ("imprint", Value::hex(imprint.take(OCTET_STRING)?)),
        (
            "policy",
            optional(
                (fields.peek() == Some(OID))
                    .then(|| fields.any_oid())
                    .transpose()?,
            ),
        ),
        (
            "nonce",
            fields.optional(INTEGER)?.map_or(Value::Null, Value::hex),
        ),
        ("certificate_wanted", Value::Flag(fields.flag()?)),
    ];
    fields.optional(context(0))?;
    imprint.finish().and(fields.finish()).map(|()| found)
}

/// An OCSPRequest.
fn status_request(der: &[u8]) -> Result<Fields> {
    const WHAT: &str = "OCSP request";
    let mut outer = Reader::whole_sequence(der, WHAT)?;
    let (mut fields, signature) = (outer.sequence()?, outer.optional(context(0))?);
    let (_version, _name) = (fields.optional(context(0))?, fields.optional(context(1))?);
    let (mut list, mut questions) = (fields.sequence()?, Vec::new());
    while questions.is_empty() || list.peek() == Some(SEQUENCE) {
        let mut id = list.sequence()?.sequence()?;
        questions.push(Value::Record(vec![
            ("hash", hash(&mut id)?),
            ("issuer_name_hash", Value::hex(id.take(OCTET_STRING)?)),
            ("issuer_key_hash", Value::hex(id.take(OCTET_STRING)?)),
            ("serial_number", Value::hex(id.take(INTEGER)?)),
        ]));
    }
    let extensions = extensions::list(fields.optional(context(2))?.unwrap_or_default(), WHAT)?;
    let nonce = extensions.iter().find(|extension| extension.oid == NONCE);
    outer.finish().and(fields.finish()).and(list.finish())?;
    Ok(vec![
        ("questions", Value::List(questions)),
        (
            "nonce",
            nonce.map_or(Value::Null, |nonce| Value::hex(nonce.value)),
        ),
        ("signed", Value::Flag(signature.is_some())),
    ])
}
