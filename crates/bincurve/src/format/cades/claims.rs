//! What a message says of its signers.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{archive, references};
use crate::Result;
use crate::asn1::ObjectIdentifier;
use crate::cms::time_stamp::TimeStamp;
use crate::cms::{Checker, Identifier, SignedData, SignerInfo, oids};
use crate::path::{Code, Finding, Role};
use crate::standing::claim::{Basis, Claim, Claims, Stamp};
use crate::standing::{Document, Format, Level, other_attributes};
use crate::x509::material::Material;

/// What a message says, once it has been given its content.
pub(crate) fn claims(data: &SignedData) -> Claims<'_> {
    let mut claims = Claims::new(Format::Cades);
    claims.material = data.material();
    let checker = Rc::new(Checker::new(data));
    let signers = data
        .signer_infos()
        .map(|info| claim(&checker, info, &claims.material));
    claims.signers = signers.collect();
    let wrapping = |warning| Finding::new(Code::WrappingNotChecked).with(warning);
    claims.findings.extend(data.warnings().iter().map(wrapping));
    claims.documents.push(Document {
        name: None,
        size: data.content_len(),
        signers: (1..=claims.signers.len()).collect(),
    });
    claims
}

/// The hashes under which time-stamps need the content, beside those that the message lists.
pub(crate) fn stamp_hashes(data: &SignedData) -> Vec<crate::Hash> {
    let mut hashes = Vec::new();
    for signer in data.signer_infos().flatten() {
        let most = crate::limits::MAX_TIME_STAMPS;
        let tokens = (signer.signed.values(&oids::CONTENT_TIME_STAMP).take(most))
            .chain(signer.unsigned.values(&oids::ARCHIVE_TIME_STAMP).take(most));
        for hash in tokens
            .flat_map(TimeStamp::from_token)
            .flat_map(|token| token.info.hash)
        {
            if !hashes.contains(&hash) {
                hashes.push(hash);
            }
        }
    }
    hashes
}

/// Has a message digest its content as its time-stamps need, and as new ones will.
pub(crate) fn prepare_to_raise(data: &mut SignedData) {
    let own = data
        .hashes()
        .iter()
        .map(|&hash| crate::format::job::stamp_hash(hash));
    for hash in [stamp_hashes(data), own.collect()].concat() {
        data.also_hash(hash);
    }
}

fn claim<'a>(checker: &Rc<Checker<'a>>, info: Result<SignerInfo<'a>>, all: &Material) -> Claim<'a> {
    let info = match info {
        Ok(info) => info,
        Err(error) => return Claim::new(Basis::Unreadable(error)),
    };
    let proof = Box::new(checker.proof(info.clone()));
    let mut claim = Claim::new(match checker.message.has_content() {
        true => Basis::Signature(proof),
        false => Basis::NoContent(proof),
    });
    claim.level = Some(level(checker.message, &info, all));
    claim.findings.extend(other_attributes(&info));
    let repeated = info.signed.single(&oids::SIGNING_TIME).err();
    claim
        .caveats
        .extend(repeated.map(|error| Finding::unusable(&error)));
    match info.signing_time() {
        Ok(time) => claim.signing_time = time,
        Err(error) => (claim.findings).push(Finding::new(Code::SigningTimeNotChecked).with(error)),
    }

    let role = Role::ContentTimeStamp;
    claim.add_stamps(role, info.signed.values(&oids::CONTENT_TIME_STAMP), |der| {
        Stamp::new(role, TimeStamp::from_token(der), |hash| {
            checker.content_digests(&info, hash)
        })
    });
    let role = Role::TimeStamp;
    claim.add_stamps(
        role,
        info.unsigned.values(&oids::SIGNATURE_TIME_STAMP),
        |der| Stamp::over(role, der, info.signature),
    );
    let tokens = info.unsigned.values(&oids::ARCHIVE_TIME_STAMP);
    claim.add_stamps(Role::ArchiveTimeStamp, tokens, |der| {
        archive::read(checker, &info, der)
    });

    references::read(&info, &mut claim);
    let mut others = oids::REFERENCE_TIME_STAMPS
        .iter()
        .chain(&oids::OLDER_ARCHIVE_TIME_STAMPS);
    let is_there = |oid: &&ObjectIdentifier| info.unsigned.has(oid) || info.signed.has(oid);
    claim.caveats.extend(others.find(is_there).map(|oid| {
        let finding = Finding::new(Code::Unsupported).within(Role::TimeStamp);
        finding.with(format_args!(
            "the attribute {oid}, an older kind above X Long"
        ))
    }));
    let counters = info.countersignatures();
    claim.counters = counters
        .map(|each| self::claim(checker, each, all))
        .collect();
    claim
}

/// The level that a signer's attributes claim.
fn level(data: &SignedData, info: &SignerInfo, all: &Material) -> Level {
    let has = |oid| info.unsigned.has(&oid);
    // ETSI's baseline has the revocation data beside the signers, for all of them.
    let has_shared_data = || {
        data.revocation_choices().next().is_some()
            && match info.identifier {
                Identifier::Serial { issuer, serial } => {
                    let mut answers = all.responses.iter().flat_map(|each| &each.fields().answers);
                    all.crls.iter().any(|crl| crl.issuer().as_der() == issuer)
                        || answers.any(|answer| answer.serial_number == serial)
                }
                Identifier::Key(_) => true,
            }
    };
    match () {
        () if !info.binds_certificate() => Level::Cms,
        () if has(oids::ARCHIVE_TIME_STAMP) => Level::Archive,
        () if !has(oids::SIGNATURE_TIME_STAMP) => Level::Bes,
        () if has(oids::CERTIFICATE_VALUES) && has(oids::REVOCATION_VALUES) => Level::XLong,
        () if has(oids::CERTIFICATE_REFS) && has(oids::REVOCATION_REFS) => Level::C,
        () if has_shared_data() => Level::XLong,
        () => Level::T,
    }
}
