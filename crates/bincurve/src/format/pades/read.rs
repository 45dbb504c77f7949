//! What a PDF says of its signers.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::changes::{self, Change};
use super::fields::{self, Cover, Field};
use super::pdf::{Pdf, Result, View};
use crate::asn1::{self, Reader, context, known};
use crate::cms::time_stamp::TimeStamp;
use crate::cms::{Content, SignedData};
use crate::format::{Failure, cades};
use crate::path::{Code, Finding, Role};
use crate::standing::claim::{Basis, Claim, Claims, Stamp};
use crate::standing::{Document, Format, Level};
use crate::x509::material::Material;
use crate::{Bytes, Error, Hash, limits};

/// The keys of the document security store, in the order of [`Material`]'s lists.
pub(super) const STORE: [&str; 3] = ["Certs", "CRLs", "OCSPs"];

#[allow(clippy::large_enum_variant, reason = "a PDF has few")]
enum Value {
    Message(crate::Result<SignedData>),
    Token(crate::Result<TimeStamp>),
}

/// One signed field.
struct Part {
    field: Field,
    value: Value,
    change: Change,
    digests: Vec<(Hash, Bytes)>,
}

/// The signatures, time-stamps and validation data of a PDF, with the digests that they need.
pub(crate) struct Signed {
    parts: Vec<Part>,
    /// The validation data, by the first section that is known to have it.
    stored: Vec<(usize, Material)>,
}

/// The CMS message of a field, without the zeros that follow it.
fn unpadded(field: &Field) -> crate::Result<&[u8]> {
    let contents = field.contents();
    let (_, rest) = asn1::to_der(contents, "PDF signature")?;
    match rest.iter().all(|&byte| byte == 0) {
        true => Ok(&contents[..contents.len() - rest.len()]),
        false => Err(Error::malformed(
            "PDF signature",
            "more than zeros follow its message",
        )),
    }
}

impl Value {
    fn of(field: &Field) -> Self {
        let kind = field.signature.get("SubFilter");
        if field.is_time_stamp() {
            return Self::Token(unpadded(field).and_then(TimeStamp::from_token));
        }
        if !kind.is("ETSI.CAdES.detached") && !kind.is("adbe.pkcs7.detached") {
            let what = "PDF signatures other than ETSI.CAdES.detached and adbe.pkcs7.detached";
            return Self::Message(Err(Error::Unsupported { what }));
        }
        let message = unpadded(field).and_then(SignedData::from_der);
        Self::Message(message.and_then(|message| match message.is_detached() {
            true => Ok(message),
            false => Err(Error::malformed(
                "PDF signature",
                "it has a document of its own",
            )),
        }))
    }

    fn hashes(&self) -> Vec<Hash> {
        match self {
            Self::Message(Ok(message)) => {
                [message.hashes(), &cades::stamp_hashes(message)].concat()
            }
            Self::Token(Ok(token)) => token.info.hash.iter().copied().collect(),
            _ => Vec::new(),
        }
    }
}

impl Signed {
    pub fn read(pdf: &Pdf) -> Result<Self> {
        let fields = fields::signed(pdf)?;
        let changes = changes::after_each(pdf, &fields)?;
        let part = |(field, change)| Part {
            value: Value::of(&field),
            field,
            change,
            digests: Vec::new(),
        };
        let mut parts: Vec<_> = fields.into_iter().zip(changes).map(part).collect();

        let wanted: Vec<_> = parts.iter().map(|part| part.value.hashes()).collect();
        for &hash in Hash::ALL {
            let wanting = parts
                .iter_mut()
                .zip(&wanted)
                .filter(|(_, hashes)| hashes.contains(&hash));
            let wanting = wanting
                .filter_map(|(part, _)| Some((part.field.cover.as_ref()?, &mut part.digests)));
            let (covers, lists): (Vec<&Cover>, Vec<_>) = wanting.unzip();
            for (list, digest) in lists.into_iter().zip(fields::digests(pdf, hash, &covers)?) {
                list.push((hash, digest));
            }
        }
        for part in &mut parts {
            if let Value::Message(Ok(message)) = &mut part.value {
                message.supplied = Some(Content::of_digests(part.digests.clone()));
            }
        }

        let stamped = parts.iter().filter(|part| part.field.is_time_stamp());
        let mut sections: BTreeSet<_> = stamped.filter_map(|part| part.field.section()).collect();
        sections.insert(pdf.latest().section);
        let (mut seen, mut stored) = (BTreeMap::new(), Vec::new());
        for section in sections {
            stored.push((section, store(pdf.view(section), &mut seen)?));
        }
        Ok(Self { parts, stored })
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The length of each signed revision, in the order of the claims' documents.
    pub fn revisions(&self) -> Vec<u64> {
        let ends = self
            .signers()
            .filter_map(|part| Some(part.field.cover.as_ref()?.end));
        BTreeSet::from_iter(ends).into_iter().collect()
    }

    /// The validation data that the latest revision has.
    pub(super) fn stored(&self) -> impl Iterator<Item = &Material> {
        self.stored.iter().map(|(_, material)| material)
    }

    /// The signatures or, in a PDF that has none, the time-stamps.
    fn signers(&self) -> impl Iterator<Item = &Part> {
        let are_tokens = self.parts.iter().all(|part| part.field.is_time_stamp());
        (self.parts.iter()).filter(move |part| part.field.is_time_stamp() == are_tokens)
    }

    /// The hash of the last signer, which a new time-stamp follows.
    pub(super) fn last_hash(&self) -> Hash {
        let last = self.signers().last().and_then(|part| part.digests.first());
        last.map_or(Hash::Sha256, |(hash, _)| *hash)
    }

    pub(super) fn last_stamp(&self) -> Option<Stamp<'_>> {
        let last = self.parts.last().filter(|part| part.field.is_time_stamp());
        last.map(|part| self.stamp(part, Role::ArchiveTimeStamp, Vec::new()))
    }

    /// Only with `allow_time_stamp` can a PDF pass that has time-stamps and no signature.
    pub fn claims(&self, allow_time_stamp: bool) -> Claims<'_> {
        let mut claims = Claims::new(Format::Pades);
        if !allow_time_stamp && self.signers().any(|part| part.field.is_time_stamp()) {
            claims.findings.push(Finding::new(Code::TimeStampAlone));
        }
        let revisions = self.revisions();
        let document = |&size| Document {
            name: None,
            size: Some(size),
            signers: Vec::new(),
        };
        claims.documents = revisions.iter().map(document).collect();
        self.stored()
            .for_each(|material| claims.material.append(material.clone()));
        for part in self.signers() {
            for mut claim in self.claims_of(part, &mut claims.material) {
                claim.findings.extend(part.fault());
                claims.signers.push(claim);
                let end = part.field.cover.as_ref().map(|cover| cover.end);
                if let Some(Ok(at)) = end.map(|end| revisions.binary_search(&end)) {
                    claims.documents[at].signers.push(claims.signers.len());
                }
            }
        }
        let stamps = self.parts.iter().filter(|part| part.field.is_time_stamp());
        let astray = stamps.filter(|part| part.field.cover.is_none());
        claims
            .findings
            .extend(astray.map(|_| Finding::new(Code::ByteRange).within(Role::ArchiveTimeStamp)));
        claims
    }

    fn claims_of<'a>(&'a self, part: &'a Part, material: &mut Material) -> Vec<Claim<'a>> {
        let message = match &part.value {
            Value::Token(_) => {
                return [Claim::new(Basis::Token(self.stamp(
                    part,
                    Role::TimeStamp,
                    Vec::new(),
                )))]
                .into();
            }
            Value::Message(Err(error)) => {
                return [Claim::new(Basis::Unreadable(error.clone()))].into();
            }
            Value::Message(Ok(message)) => message,
        };
        let mut inner = cades::claims(message);
        material.append(inner.material);
        material.append(archived(message));
        let section = part.field.section().unwrap_or(usize::MAX);
        let is_later =
            |each: &&Part| each.field.is_time_stamp() && each.field.section() > Some(section);
        let mut later: Vec<_> = self.parts.iter().filter(is_later).collect();
        // Where every signer is followed by one, the first proves the most, and the last are in date.
        if later.len() > limits::MAX_TIME_STAMPS {
            later.drain(1..=later.len() - limits::MAX_TIME_STAMPS);
        }
        let has_status =
            |material: &Material| !material.crls.is_empty() || !material.responses.is_empty();
        let mut with_status = self
            .stored
            .iter()
            .filter(|(at, each)| *at > section && has_status(each));
        let completed = with_status.next().map(|(at, _)| *at);
        let earlier_status = || self.stored().any(has_status).then_some(section + 1);
        let completed = completed.or_else(|| part.field.section().and_then(|_| earlier_status()));
        for claim in &mut inner.signers {
            claim.signing_time = claim.signing_time.or(part.field.time());
            let is_stamped = claim.stamps_of(Role::TimeStamp).next().is_some();
            // The first document time-stamp of a signature that has none of its own stands for one.
            let archives = later.iter().skip(usize::from(!is_stamped));
            let is_archived = archives
                .clone()
                .any(|each| completed.is_some() && each.field.section() >= completed);
            claim.level = claim.level.map(|level| match level {
                Level::Cms => level,
                _ if is_archived => Level::Archive,
                _ if !is_stamped && later.is_empty() => level,
                _ if completed.is_some() => Level::XLong,
                _ => Level::T,
            });
            let first = later.first().filter(|_| !is_stamped);
            claim
                .stamps
                .extend(first.map(|each| self.stamp(each, Role::TimeStamp, Vec::new())));
            claim.stamps.extend(archives.map(|each| {
                self.stamp(each, Role::ArchiveTimeStamp, [&[part], &later[..]].concat())
            }));
        }
        inner.signers
    }

    /// A document time-stamp, which covers the validation data and the `others` that came before it.
    fn stamp<'a>(&'a self, part: &'a Part, role: Role, others: Vec<&'a Part>) -> Stamp<'a> {
        let Value::Token(token) = &part.value else {
            unreachable!("only time-stamps are given");
        };
        let digests = |_| {
            Ok(part
                .digests
                .iter()
                .map(|(_, digest)| digest.clone())
                .collect())
        };
        let mut stamp = Stamp::new(role, token.clone(), digests);
        let section = part.field.section();
        stamp.covers = Rc::new(move |der| {
            let is_in = |material: &Material| {
                material
                    .certificates
                    .iter()
                    .any(|each| each.as_der() == der)
                    || material.crls.iter().any(|each| each.as_der() == der)
                    || material.responses.iter().any(|each| each.as_der() == der)
            };
            let mut stored = self.stored.iter().filter(|(at, _)| Some(*at) <= section);
            let earlier = others.iter().filter(|each| each.field.section().is_some());
            let mut earlier = earlier.filter(|each| each.field.section() < section);
            stored.any(|(_, material)| is_in(material))
                || earlier.any(|each| {
                    each.field
                        .contents()
                        .windows(der.len().max(1))
                        .any(|bytes| bytes == der)
                })
        });
        stamp
    }
}

impl Part {
    /// What the PDF around it does to this signature.
    fn fault(&self) -> Option<Finding> {
        match (&self.field.cover, self.change) {
            (None, _) => Some(Finding::new(Code::ByteRange)),
            (_, Change::Altered(how)) => Some(Finding::new(Code::ChangedAfterSigning).with(how)),
            (_, Change::Unclear(how)) => Some(Finding::new(Code::ChangeUnclear).with(how)),
            (_, Change::Drawn) => Some(
                Finding::new(Code::PartNotSigned)
                    .with("a later signer's visible signature, which may hide part of a page"),
            ),
            (_, Change::Allowed) => None,
        }
    }
}

/// What a revision's document security store has, but for the streams that were `seen`.
fn store(view: View, seen: &mut BTreeMap<u32, super::pdf::Entry>) -> Result<Material> {
    let adders = [
        Material::add_certificate,
        Material::add_crl,
        Material::add_response,
    ];
    let mut material = Material::default();
    for (key, add) in STORE.into_iter().zip(adders) {
        for (number, _) in view
            .catalog(&["DSS", key])?
            .items()
            .iter()
            .filter_map(|each| each.as_ref())
        {
            if seen.insert(number, view.entry(number)) == Some(view.entry(number)) {
                continue;
            }
            match view
                .object(number)
                .and_then(|stream| view.pdf.unpack(&stream))
            {
                Ok(der) => add(&mut material, &der),
                Err(Failure::Input(
                    error @ (Error::Malformed { .. } | Error::Unsupported { .. }),
                )) => {
                    material.note::<()>(Err(error));
                }
                Err(failure) => return Err(failure),
            }
        }
    }
    Ok(material)
}

/// The revocation data in Adobe's signed attribute.
fn archived(message: &SignedData) -> Material {
    let (attribute, mut material) = (known("1.2.840.113583.1.1.8"), Material::default());
    for signer in message.signer_infos().flatten() {
        for value in signer.signed.values(&attribute) {
            let mut read = || {
                let mut fields =
                    Reader::whole_sequence(value, "revocation data of a PDF signature")?;
                for (tag, add) in [
                    (0, Material::add_crl as fn(&mut _, &_)),
                    (1, Material::add_response),
                ] {
                    if fields.peek() == Some(context(tag)) {
                        let mut list = fields.nested(context(tag))?.sequence()?;
                        while !list.is_empty() {
                            add(&mut material, list.element()?);
                        }
                    }
                }
                Ok(())
            };
            let outcome = read();
            material.note(outcome);
        }
    }
    material
}
