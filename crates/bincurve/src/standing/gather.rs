//! The validation data that lets a signature be checked later with the anchor alone.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::claim::{Claim, Claims};
use super::judge::Inquiry;
use crate::Certificate;
use crate::path::finding::tidy;
use crate::path::question::Evidence;
use crate::path::run::Run;
use crate::path::{Code, Effect, Finding, Network, Trust, Verdict};
use crate::x509::material::Material;

/// Each certificate that a pass relied on, once, with what showed it to be good: the signer's path,
/// the OCSP responders and CRL issuers, and the paths of time-stamp servers and countersigners.
pub(crate) struct Gathered(pub Vec<(Certificate, Option<Evidence>)>);

impl Gathered {
    /// The same, with each list and each response once.
    pub fn material(&self) -> Material {
        let mut material = Material::default();
        for (certificate, evidence) in &self.0 {
            material.certificates.push(certificate.clone());
            match evidence {
                Some(Evidence::Lists(lists)) => {
                    for crl in lists {
                        let is_new = material
                            .crls
                            .iter()
                            .all(|each| each.as_der() != crl.as_der());
                        material.crls.extend(is_new.then(|| crl.clone()));
                    }
                }
                Some(Evidence::Answer(response, _)) => {
                    let mut known = material.responses.iter();
                    let is_new = known.all(|each| each.as_der() != response.as_der());
                    material.responses.extend(is_new.then(|| response.clone()));
                }
                None => {}
            }
        }
        material
    }

    fn add(&mut self, certificate: &Certificate, evidence: Option<&Evidence>) {
        match self.0.iter_mut().find(|(known, _)| known == certificate) {
            Some((_, known @ None)) => *known = evidence.cloned(),
            Some(_) => {}
            None => self.0.push((certificate.clone(), evidence.cloned())),
        }
    }
}

impl Trust {
    /// Validates `signer`, one of `claims`, and returns what that took. Unless it passes with no
    /// waiver of revocation, returns why not.
    pub(crate) fn gather(
        &self,
        claims: &Claims,
        signer: &Claim,
        inquiry: &Inquiry,
        network: Option<&mut Network>,
    ) -> Result<Gathered, Vec<Finding>> {
        let (mut run, mut paths) = (Run::new(self, inquiry.now, network), Vec::new());
        (run.clock, run.lasting) = (inquiry.clock, true);
        run.take_in(claims);
        let mut findings = run
            .judge_signer(signer, inquiry.preferred, &mut paths)
            .findings;
        if let (Verdict::Passed, Some(own)) = (Verdict::of(&findings), paths.first()) {
            let pairs = own.certificates.iter().zip(&own.evidence);
            let lacking = pairs.filter(|(_, found)| found.is_none());
            findings
                .extend(lacking.map(|(each, _)| Finding::lacking(Code::NoRevocationData, each)));
        }
        if Verdict::of(&findings) != Verdict::Passed {
            findings.retain(|finding| finding.effect() != Effect::NotChecked);
            tidy(&mut findings);
            return Err(findings);
        }

        let mut gathered = Gathered(Vec::new());
        let mut paths = VecDeque::from(paths);
        while let Some(mut path) = paths.pop_front() {
            paths.extend(path.listers.drain(..));
            let evidence = path.evidence.iter().map(Option::as_ref).chain([None]);
            for (certificate, evidence) in path.certificates.iter().zip(evidence) {
                gathered.add(certificate, evidence);
            }
            for evidence in path.evidence.iter().flatten() {
                if let Evidence::Answer(_, responder) = evidence {
                    gathered.add(responder, None);
                }
            }
        }
        Ok(gathered)
    }
}
