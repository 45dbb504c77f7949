//! Raising a new signature to the levels T and X Long.

use alloc::vec::Vec;

use super::finding::tidy;
use super::online::failure;
use super::revocation::Evidence;
use super::run::Run;
use super::stamping::Stamped;
use super::{Code, Effect, Finding, Network, Purpose, Request, Role, SignerReport, TimeStamp};
use super::{Trust, Verdict, references, rules, time_stamp};
use crate::asn1::{INTEGER, write};
use crate::cms::{Draft, SignedData, oids};
use crate::format::Refusal;
use crate::{Error, Hash, LoadOptions, Time};

/// The signer's hash, where servers can be expected to know it.
fn common_hash(draft: &Draft) -> Hash {
    Some(draft.hash())
        .filter(|&hash| super::ocsp::is_ukrainian(hash))
        .unwrap_or(Hash::Sha256)
}

/// Has the server at `url` stamp the signature (RFC 3161), which makes it CAdES-T.
///
/// The token's nonce, imprint and signature are checked, and its server's usage, but not whether
/// that server is to be trusted. Returns what could not be checked, such as an RSA signature.
pub fn add_time_stamp(
    draft: &mut Draft,
    url: &str,
    network: &mut Network,
) -> Result<Vec<Finding>, Refusal> {
    let hash = common_hash(draft);
    // A positive INTEGER with no leading zero, of the 64 bits that every server takes.
    let mut nonce = network.nonce()?[..8].to_vec();
    nonce[0] = nonce[0] & 0x7f | 0x40;
    let body = time_stamp::request(
        hash,
        &hash.digest(draft.signature())?,
        &write::element(INTEGER, &[&nonce]),
    )?;
    let reply = network.fetch(&Request::new(Purpose::TimeStamp, url, Some(body)));
    let reply = reply.map_err(|why| failure(url, why))?;
    let token = time_stamp::token_of(&reply).map_err(|error| failure(url, error))?;
    let token = crate::asn1::to_der(token, "time-stamp")
        .map_err(|error| failure(url, error))?
        .0;
    let stamp = TimeStamp::from_token(&token).map_err(|error| failure(url, error))?;
    if stamp.info.nonce != Some(nonce) {
        return Err(failure(url, "the token lacks the request's nonce").into());
    }
    if stamp.info.hash != Ok(hash)
        || Stamped::Bytes(draft.signature())
            .check(&stamp.info)
            .is_some()
    {
        return Err(failure(url, Code::ImprintMismatch.text()).into());
    }

    let [server] = &stamp.data.verify(&[], &LoadOptions::new())[..] else {
        return Err(failure(url, "the token has several signers").into());
    };
    let mut report = SignerReport::new();
    report.record(server);
    if let Some(certificate) = server.certificate() {
        report
            .findings
            .extend(rules::time_stamp_server(certificate));
        report
            .findings
            .extend(rules::dates(certificate, stamp.time()));
    }
    let is_wrong =
        |each: &&Finding| each.effect() == Effect::Failed || each.code() == Code::Malformed;
    if let Some(wrong) = report.findings.iter().find(is_wrong) {
        return Err(failure(url, wrong).into());
    }
    draft.add_unsigned(&oids::SIGNATURE_TIME_STAMP, &token);
    let unchecked = report.findings.into_iter();
    Ok((unchecked.map(|each| each.within(Role::TimeStamp).having(Effect::NotChecked))).collect())
}

impl Trust {
    /// Embeds the signer's path and its revocation data in a signature that has a time-stamp, which
    /// makes it CAdES-X Long. Refuses unless both pass, with no waiver of revocation.
    pub fn extend_to_x_long(
        &self,
        draft: &mut Draft,
        now: Time,
        network: Option<&mut Network>,
    ) -> Result<(), Refusal> {
        let data = SignedData::from_der(&draft.to_detached())?;
        let own = data
            .signer_infos()
            .flatten()
            .filter(|info| info.signature == draft.signature());
        let lacking = Error::malformed(
            "signature",
            "X Long needs a time-stamp, and no references yet",
        );
        let mut own = own.filter(|info| {
            info.unsigned.has(&oids::SIGNATURE_TIME_STAMP) && references::unchecked(info).is_none()
        });
        let info = own.next().ok_or(lacking)?;

        let mut run = Run::new(self, now, network);
        run.gather_message(&data);
        let (signature, mut report) = (run.read_signer(info), SignerReport::new());
        let standing = run.judge_standing(&signature, &[draft.certificate().clone()], &mut report);
        let (path, mut others) = standing.ok_or(Error::CertificateRequired)?;
        let mut findings = report.findings;
        findings.extend(
            self.weak_hash(draft.hash())
                .into_iter()
                .chain(run.overrun()),
        );
        if Verdict::of(&findings) == Verdict::Passed {
            let lacking = path
                .certificates
                .iter()
                .zip(&path.evidence)
                .filter(|(_, found)| found.is_none());
            findings.extend(lacking.map(|(each, _)| Finding::about(Code::NoRevocationData, each)));
        }
        if Verdict::of(&findings) != Verdict::Passed {
            findings.retain(|finding| finding.effect() != Effect::NotChecked);
            tidy(&mut findings);
            return Err(Refusal(findings));
        }

        // With these, the anchor is all that a verifier needs.
        let evidence: Vec<_> = path.evidence.into_iter().flatten().collect();
        let mut inside = path.certificates.clone();
        for stamp in signature.stamps.iter().flatten() {
            inside.extend_from_slice(stamp.certificates());
        }
        for each in &evidence {
            if let Evidence::Answer(response, responder) = each {
                inside.extend_from_slice(response.certificates());
                others.push(responder.clone());
            }
        }
        others.retain(|each| {
            let is_new = !inside.contains(each);
            inside.push(each.clone());
            is_new
        });
        for (oid, value) in
            references::write(&path.certificates, &evidence, &others, common_hash(draft))?
        {
            draft.add_unsigned(&oid, &value);
        }
        Ok(())
    }
}
