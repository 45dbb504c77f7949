//! Raising XML signatures to a level, by adding to their unsigned properties.

use alloc::string::String;
use alloc::vec::Vec;

use super::canonical::Method;
use super::evidence;
use super::jobs::read;
use super::markup::{self, around, in_version_141, time_stamp};
use super::names::{DSIG, XADES, ds, unsupported};
use super::signature::{Signature, Sources, properties, property};
use super::text::Text;
use super::tree::{Edit, Node, Tree};
use crate::cms::time_stamp::TimeStamp;
use crate::format::Failure;
use crate::format::job::Job;
use crate::path::{Finding, Role};
use crate::standing::Level;
use crate::standing::claim::{Claim, Claims, Stamp};
use crate::x509::material::Material;
use crate::{Bytes, Certificate, Hash};

/// Raises the signatures of `text` from the one at place `first` on.
pub(super) fn raise(
    text: &mut Text,
    first: usize,
    sources: &mut Sources<'_>,
    job: &mut Job<'_, '_>,
) -> Result<(), Failure> {
    if job.level < Level::T {
        return Ok(());
    }
    let signers = job.check(
        &read(&Tree::parse(&text.string)?, sources.files)?.claims,
        false,
    )?;
    each(text, first, |place, signature, attributes| {
        if has(signature, "SignatureTimeStamp") || has(signature, "ArchiveTimeStamp") {
            return Ok(String::new());
        }
        let hash = stamp_hash(signature)?;
        let digest = hash.digest(&sources.element(signature.value, &Method::EXCLUSIVE)?)?;
        let token = job.stamp(signers[place].as_ref(), hash, &digest)?;
        Ok(time_stamp(
            "xades:SignatureTimeStamp",
            attributes,
            token.as_der(),
        ))
    })?;

    if job.level < Level::XLong {
        return Ok(());
    }
    let claims = read(&Tree::parse(&text.string)?, sources.files)?.claims;
    each(text, first, |place, signature, attributes| {
        validation_data(
            signature,
            attributes,
            (&claims, &claims.signers[place]),
            job,
        )
    })?;
    if job.level >= Level::Archive {
        each(text, first, |place, signature, attributes| {
            let hash = stamp_hash(signature)?;
            let mut hasher = hash.hasher();
            sources.archived(signature, (None, &Method::EXCLUSIVE), &mut hasher)?;
            let token = archive_stamp(
                &claims,
                signers[place].as_ref(),
                (hash, hasher.finalize()?),
                job,
            )?;
            Ok(time_stamp(
                "xadesv141:ArchiveTimeStamp",
                &in_version_141(attributes),
                token.as_der(),
            ))
        })?;
    }
    Ok(())
}

/// Gets an archive time-stamp for a document. One that does not pass by itself would protect nothing.
pub(crate) fn archive_stamp(
    claims: &Claims<'_>,
    signer: Option<&Certificate>,
    (hash, digest): (Hash, Bytes),
    job: &mut Job<'_, '_>,
) -> Result<TimeStamp, Failure> {
    let token = job.stamp(signer, hash, &digest)?;
    let stamp = Stamp::new(Role::ArchiveTimeStamp, Ok(token.clone()), |_| {
        Ok([digest].into())
    });
    let mut alone = Claims::new(claims.format);
    alone.material = claims.material.clone();
    job.check_stamp(alone, stamp).map(|()| token)
}

/// Appends what `make` gives to each signature's unsigned properties. It is told the signature's
/// place, and the attributes that an element needs there.
fn each(
    text: &mut Text,
    first: usize,
    mut make: impl FnMut(usize, &Signature<'_>, &str) -> Result<String, Failure>,
) -> Result<(), Failure> {
    let tree = Tree::parse(&text.string)?;
    let mut edits = Vec::new();
    let elements = tree.top().outermost(ds("Signature"));
    for (place, element) in elements.into_iter().enumerate().skip(first) {
        let signature = Signature::read(element)?;
        let qualifying = signature.qualifying.filter(|own| own.name().0 == XADES);
        let qualifying = qualifying
            .ok_or_else(|| unsupported("extending an XML signature that is not XAdES 1.3.2"))?;
        let outer = property([qualifying], "UnsignedProperties")?;
        let holder = signature.unsigned.or(outer).unwrap_or(qualifying);
        let declared = match ["ds", "xades"].map(|prefix| holder.namespace_of(prefix)) {
            [Some(DSIG), Some(XADES)] => String::new(),
            _ => markup::declarations(),
        };
        let inner = "xades:UnsignedSignatureProperties";
        let markup = match (signature.unsigned, outer) {
            (Some(_), _) => make(place, &signature, &declared)?,
            (None, Some(_)) => around(inner, &declared, &make(place, &signature, "")?),
            (None, None) => {
                let inner = around(inner, "", &make(place, &signature, "")?);
                around("xades:UnsignedProperties", &declared, &inner)
            }
        };
        // The schema puts these before the unsigned properties of data objects.
        let next = outer.filter(|_| signature.unsigned.is_none());
        edits.push(match next.and_then(|outer| outer.children().next()) {
            Some(next) => Edit(next.range().start..next.range().start, markup),
            None => holder.appending(&markup),
        });
    }
    drop(tree);
    (edits.into_iter().rev()).for_each(|edit| edit.apply(&mut text.string));
    Ok(())
}

fn has(signature: &Signature<'_>, name: &'static str) -> bool {
    properties(signature.unsigned, name).next().is_some()
}

fn stamp_hash(signature: &Signature<'_>) -> Result<Hash, Finding> {
    let method = signature.info.required(ds("SignatureMethod"))?;
    let hash = super::names::signature(method.required_attribute("Algorithm")?)?.hash();
    Ok(crate::format::job::stamp_hash(hash))
}

/// The certificates and revocation data that a signature needs and does not yet hold.
fn validation_data(
    signature: &Signature<'_>,
    attributes: &str,
    (claims, claim): (&Claims<'_>, &Claim<'_>),
    job: &mut Job<'_, '_>,
) -> Result<String, Failure> {
    if job.level == Level::XLong && claim.level >= Some(Level::XLong) {
        return Ok(String::new());
    }
    let mut new = job.gather(claims, claim)?.material();
    let mut held = Vec::new();
    if let Some(unsigned) = signature.unsigned {
        evidence::values(unsigned, &mut Material::default(), &mut held);
    }
    let data = (signature.key_info.into_iter()).flat_map(|info| info.all(ds("X509Data")));
    let offered = data.flat_map(|data| data.all(ds("X509Certificate")));
    held.extend(offered.flat_map(Node::base64));
    let is_new = |der: &[u8]| !held.iter().any(|own| own.ends_with(der));
    new.certificates.retain(|each| is_new(each.as_der()));
    new.crls.retain(|each| is_new(each.as_der()));
    new.responses.retain(|each| is_new(each.as_der()));

    // Each list may stand once, and before the first archive time-stamp. What comes later goes
    // into the property for the data of time-stamps.
    let is_closed = |name| has(signature, name) || has(signature, "ArchiveTimeStamp");
    let mut later = Material::default();
    if is_closed("CertificateValues") {
        later.certificates.append(&mut new.certificates);
    }
    if is_closed("RevocationValues") {
        later.crls.append(&mut new.crls);
        later.responses.append(&mut new.responses);
    }
    let (name, later) = (
        "xadesv141:TimeStampValidationData",
        markup::values(&later, ""),
    );
    Ok(markup::values(&new, attributes) + &around(name, &in_version_141(attributes), &later))
}
