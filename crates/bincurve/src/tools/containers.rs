//! Describing XML signatures, containers and signed PDFs. No signature is verified.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::certificates::certificate;
use crate::asn1::string::escape;
use crate::format::{Failure, Source};
use crate::load::foreign;
use crate::load::format::format_of;
use crate::load::item::items;
use crate::path::{Code, Effect, Finding, Role};
use crate::standing::claim::{Basis, Claim, Claims};
use crate::standing::{Document, Format};
use crate::{Error, Inspection, LoadOptions, Result, Value};

pub(super) fn describe(data: &[u8], options: &LoadOptions) -> Option<Result<Inspection>> {
    // These readers branch on text, so they must not see what may be a private key.
    if matches!(items(data, None), Ok(_) | Err(Error::CurveRequired))
        && foreign::name(data).is_none()
    {
        return None;
    }
    let file = &mut Source::bytes(data);
    of_format(format_of(file).ok()?, file, options)
}

/// As [`inspect`](crate::inspect), for a container, a PDF or XML. The first two may be too long for
/// memory, and are not held in it.
#[doc(hidden)]
pub fn inspect_document(mut file: Source, options: &LoadOptions) -> Result<Inspection, Failure> {
    let (expected, found) = ("a container, a PDF or XML", "another kind of file");
    let described = of_format(format_of(&mut file)?, &mut file, options);
    Ok(described.ok_or(Error::WrongKind { expected, found })??)
}

fn of_format(
    format: Format,
    file: &mut Source,
    options: &LoadOptions,
) -> Option<Result<Inspection>> {
    let (kind, described) = match format {
        #[cfg(feature = "xades")]
        Format::Xades => ("signed XML", xml(file, options)),
        #[cfg(feature = "asic")]
        Format::AsicE => ("container", container(file, options)),
        #[cfg(feature = "pades")]
        Format::Pades => ("pdf", pdf(file, options)),
        _ => return None,
    };
    Some(match described {
        Ok(fields) => Ok(Inspection::of(kind, |out| {
            fields
                .into_iter()
                .for_each(|(key, value)| out.push(key, value));
            Ok(())
        })),
        Err(Failure::Input(error)) => Err(error),
        Err(failure) => Ok(Inspection::of(kind, |out| {
            out.push("cause", Value::text(failure));
            Err(Error::malformed(kind, "it cannot be read"))
        })),
    })
}

type Fields = Vec<(&'static str, Value)>;

#[cfg(feature = "xades")]
fn xml(file: &mut Source, options: &LoadOptions) -> Result<Fields, Failure> {
    use crate::format::xades::{beside::Beside, claims};

    Ok(fields(
        &claims(file, &mut Beside::new(None, None))?.claims,
        options,
    ))
}

#[cfg(feature = "pades")]
fn pdf(file: &mut Source, options: &LoadOptions) -> Result<Fields, Failure> {
    use crate::format::pades::{Pdf, Signed};

    let pdf = Pdf::open(file.seekable()?)?;
    Ok(fields(&Signed::read(&pdf)?.claims(true), options))
}

#[cfg(feature = "asic")]
fn container(file: &mut Source, options: &LoadOptions) -> Result<Fields, Failure> {
    use crate::format::asic::{Container, Parts};

    let container = &mut Container::open(file.seekable()?)?;
    Ok(fields(
        &Parts::read(container)?.ledger(container, true)?.claims,
        options,
    ))
}

fn fields(claims: &Claims, options: &LoadOptions) -> Fields {
    let document = |Document {
                        name,
                        size,
                        signers,
                    }: &Document| {
        let signers = signers.iter().map(|&number| Value::Number(number as u64));
        Value::Record(Vec::from([
            (
                "name",
                name.as_deref().map(escape).map_or(Value::Null, Value::Text),
            ),
            ("size", size.map_or(Value::Null, Value::Number)),
            ("signers", Value::List(signers.collect())),
        ]))
    };
    let signers = claims.signers.iter().map(|claim| signer(claim, claims));
    let mut seen = alloc::collections::BTreeSet::new();
    let certificates = claims
        .material
        .certificates
        .iter()
        .filter(|each| seen.insert(each.as_der()));
    let certificates = certificates.map(|each| certificate(each, options).to_value());
    let mut fields = Vec::from([
        ("format", Value::text(claims.format)),
        (
            "documents",
            Value::List(claims.documents.iter().map(document).collect()),
        ),
        // Otherwise a file that is merely well formed might be taken for a valid one.
        ("signatures", Value::text("not checked")),
        ("signers", Value::List(signers.collect())),
        ("certificates", Value::List(certificates.collect())),
    ]);
    fields.extend(faults(&claims.findings));
    fields
}

fn signer(claim: &Claim, claims: &Claims) -> Value {
    let or_null = |value: Option<Value>| value.unwrap_or(Value::Null);
    let own = match &claim.basis {
        Basis::Signature(proof) => claims
            .material
            .certificates
            .iter()
            .find(|each| proof.names(each)),
        _ => None,
    };
    let alone = match &claim.basis {
        Basis::Token(stamp) => Some(stamp),
        _ => None,
    };
    let time = |role| {
        let stamps = claim
            .stamps
            .iter()
            .chain(alone)
            .filter(|stamp| stamp.role == role);
        or_null(
            stamps
                .flat_map(|stamp| &stamp.token)
                .map(|token| token.time())
                .min()
                .map(Value::text),
        )
    };
    let mut fields = Vec::from([
        (
            "subject",
            or_null(own.map(|own| Value::text(own.subject()))),
        ),
        ("level", or_null(claim.level.map(Value::text))),
        ("signing_time", or_null(claim.signing_time.map(Value::text))),
        ("time_stamp", time(Role::TimeStamp)),
        ("archive_time_stamp", time(Role::ArchiveTimeStamp)),
    ]);
    let outside = claim
        .findings
        .iter()
        .filter(|each| each.code() == Code::ContentMissing);
    let counters = claim.counters.iter().map(|counter| signer(counter, claims));
    for (key, list) in [
        (
            "detached_documents",
            Vec::from_iter(outside.flat_map(Finding::detail).map(Value::text)),
        ),
        ("countersignatures", counters.collect()),
    ] {
        fields.extend((!list.is_empty()).then_some((key, Value::List(list))));
    }
    fields.extend(faults(&claim.findings));
    Value::Record(fields)
}

/// What reading alone has shown to be wrong, if anything.
fn faults(findings: &[Finding]) -> Option<(&'static str, Value)> {
    let is_fault = |each: &&Finding| {
        each.effect() != Effect::NotChecked && each.code() != Code::ContentMissing
    };
    let list: Vec<_> = findings
        .iter()
        .filter(is_fault)
        .map(|each| Value::Text(each.to_string()))
        .collect();
    (!list.is_empty()).then_some(("faults", Value::List(list)))
}
