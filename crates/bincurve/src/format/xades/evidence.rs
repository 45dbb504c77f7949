//! A signature's time-stamps, validation data and countersignatures.

use alloc::rc::Rc;
use alloc::vec::Vec;
use std::io::Write;

use super::canonical::Method;
use super::claims::{Reading, sort};
use super::names::{ds, unsupported};
use super::reference::Reference;
use super::signature::{Signature, Sources, properties, property_name};
use super::tree::Node;
use crate::base::limits::{MAX_TIME_STAMPS, MAX_XML_NESTING};
use crate::cms::time_stamp::TimeStamp;
use crate::format::Failure;
use crate::path::{Code, Finding, Role};
use crate::standing::Level;
use crate::standing::claim::{Claim, Stamp};
use crate::x509::material::Material;
use crate::{Error, asn1};

/// Adds to `claim` all the evidence of a signature, and to `held` its DER, in the order in which
/// archive time-stamps come to cover it. Returns the level that it amounts to.
pub(super) fn read<'a>(
    reading: &mut Reading<'_, '_>,
    signature: &Signature<'a>,
    claim: &mut Claim<'static>,
    held: &mut Vec<Vec<u8>>,
) -> Result<Level, Failure> {
    let data = properties(signature.signed, "SignedDataObjectProperties");
    let is_stamp = |each: &Node<'_>| each.name().1.ends_with("DataObjectsTimeStamp");
    let over_content = data.flat_map(Node::children).filter(is_stamp);
    let (mut has_status, mut has_references) = (false, false);
    let mut archives = Vec::new();
    for property in over_content.chain(signature.unsigned_properties()) {
        let is_signed = signature.signed.is_some_and(|own| property.is_within(own));
        let role = match property_name(property).unwrap_or_default() {
            _ if is_signed => Role::ContentTimeStamp,
            "SignatureTimeStamp" | "SigAndRefsTimeStamp" | "SigAndRefsTimeStampV2" => {
                Role::TimeStamp
            }
            "ArchiveTimeStamp" => Role::ArchiveTimeStamp,
            "CounterSignature" => {
                countersignatures(reading, signature, property, claim, held)?;
                continue;
            }
            name @ ("CertificateValues"
            | "AttrAuthoritiesCertValues"
            | "RevocationValues"
            | "AttributeRevocationValues"
            | "TimeStampValidationData"
            | "AnyValidationData") => {
                let found = values(property, &mut reading.ledger.claims.material, held);
                has_status |= found && name != "TimeStampValidationData";
                continue;
            }
            name => {
                let code = match name.contains("Refs") && !name.contains("TimeStamp") {
                    true => Code::ReferencesNotChecked,
                    false => Code::AttributeNotChecked,
                };
                has_references |= name == "CompleteRevocationRefs";
                let note = || Finding::new(code).with(property.name().1);
                claim
                    .findings
                    .extend((claim.findings.len() < 64).then(note));
                continue;
            }
        };
        let covered = held.len();
        let mut tokens: Vec<_> = properties([property], "EncapsulatedTimeStamp").collect();
        // One with no token is reported as a token that cannot be read.
        tokens.extend(tokens.is_empty().then_some(property));
        for token in tokens {
            let (what, count) = (
                "the number of a signer's time-stamps",
                claim.stamps_of(role).count(),
            );
            Error::check_limit(what, MAX_TIME_STAMPS as u64, count as u64 + 1)?;
            let der = token
                .base64()
                .map_err(|_| Error::malformed("time-stamp", "it is not base64"));
            let der = der.and_then(|ber| Ok(asn1::to_der(&ber, "time-stamp")?.0.to_vec()));
            let token = der
                .as_deref()
                .map_err(Error::clone)
                .and_then(TimeStamp::from_token);
            held.extend(der);
            if role == Role::ArchiveTimeStamp {
                archives.push((claim.stamps.len(), covered));
            }
            let sources = &mut reading.sources;
            claim.stamps.push(stamp(role, token, |out| {
                stamped(sources, signature, property, out)
            })?);
        }
    }
    if !archives.is_empty() {
        let all: Rc<[Vec<u8>]> = held.as_slice().into();
        for (place, covered) in archives {
            let all = all.clone();
            // An OCSPResponse ends with the basic one.
            let covers = move |der: &[u8]| all[..covered].iter().any(|own| own.ends_with(der));
            claim.stamps[place].covers = Rc::new(covers);
        }
    }
    let has = |role| claim.stamps_of(role).next().is_some();
    Ok(match () {
        () if has(Role::ArchiveTimeStamp) => Level::Archive,
        () if !has(Role::TimeStamp) => Level::Bes,
        () if has_status => Level::XLong,
        () if has_references => Level::C,
        () => Level::T,
    })
}

/// A token that should be over what `write` gives.
pub(crate) fn stamp(
    role: Role,
    token: Result<TimeStamp, Error>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> std::io::Result<Stamp<'static>> {
    let mut written = Ok(());
    let mut stamp = Stamp::new(role, token, |hash| {
        let mut hasher = hash.hasher();
        written = write(&mut hasher);
        Ok([hasher.finalize()?].into())
    });
    stamp.mismatch = sort(written)?.err().or(stamp.mismatch);
    Ok(stamp)
}

/// Writes what the time-stamp in `property` is over.
fn stamped<'a>(
    sources: &mut Sources<'_>,
    signature: &Signature<'a>,
    property: Node<'a>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let method = Method::of_stamp(property)?;
    let references: Vec<_> = match property.name().1 {
        "SignatureTimeStamp" => {
            return Ok(out.write_all(&sources.element(signature.value, &method)?)?);
        }
        "SigAndRefsTimeStamp" | "SigAndRefsTimeStampV2" => {
            let before = signature
                .unsigned_properties()
                .take_while(|&each| each != property);
            let is_covered = |each: &Node<'_>| {
                let name = each.name().1.trim_end_matches("V2");
                name == "SignatureTimeStamp" || name.ends_with("Refs")
            };
            for element in [signature.value]
                .into_iter()
                .chain(before.filter(is_covered))
            {
                out.write_all(&sources.element(element, &method)?)?;
            }
            return Ok(());
        }
        "ArchiveTimeStamp" if properties([property], "Include").next().is_some() => {
            return Err(unsupported("an archive time-stamp that lists what it covers").into());
        }
        "ArchiveTimeStamp" => return sources.archived(signature, (Some(property), &method), out),
        "AllDataObjectsTimeStamp" => signature.references().collect(),
        _ => (properties([property], "Include"))
            .map(|each| {
                let uri = each.required_attribute("URI")?;
                property.tree.by_id(uri.trim_start_matches('#'))
            })
            .collect::<Result<_, _>>()?,
    };
    for reference in references {
        let reference = Reference::read(reference)?;
        if reference.data.part.as_ref().map(|part| part.top) != signature.signed {
            sources.reference(&reference, &method, out)?;
        }
    }
    Ok(())
}

/// Takes in the certificates and the revocation data below `holder`. Returns whether it had any of
/// the second.
pub(super) fn values(holder: Node<'_>, material: &mut Material, held: &mut Vec<Vec<u8>>) -> bool {
    let mut has_status = false;
    for child in holder.children() {
        let name = property_name(child).unwrap_or_default();
        let add = match name {
            "EncapsulatedX509Certificate" => Material::add_certificate,
            "EncapsulatedCRLValue" => Material::add_crl,
            "EncapsulatedOCSPValue" => Material::add_response,
            _ => {
                has_status |= values(child, material, held);
                continue;
            }
        };
        has_status |= name != "EncapsulatedX509Certificate";
        let der = child.base64().unwrap_or_default();
        add(material, &der);
        held.push(der);
    }
    has_status
}

fn countersignatures<'a>(
    reading: &mut Reading<'_, '_>,
    signature: &Signature<'a>,
    property: Node<'a>,
    claim: &mut Claim<'static>,
    held: &mut Vec<Vec<u8>>,
) -> Result<(), Failure> {
    let depth = property.upwards().filter(|each| each.is(ds("Signature")));
    let what = "the nesting of countersignatures";
    Error::check_limit(what, MAX_XML_NESTING, depth.count() as u64)?;
    for element in property.all(ds("Signature")) {
        reading.ledger.admit(1)?;
        let (counter, own) = reading.signature(element, Err(signature.value), &mut Vec::new())?;
        claim.counters.push(counter);
        held.extend(own);
    }
    Ok(())
}
