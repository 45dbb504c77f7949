//! From what a document says to its report.

use alloc::vec::Vec;

use super::claim::{Basis, Claim, Claims};
use super::report::Kind;
use super::{Report, SignerReport};
use crate::path::pool::{Nonce, Origin};
use crate::path::run::Run;
use crate::path::{Code, Finding, Network, Trust};
use crate::x509::material::Material;
use crate::{Certificate, Time};

/// What is asked about a document.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry<'a> {
    /// The time that is taken as the present.
    pub now: Time,
    /// What the caller's clock says, which `now` need not.
    pub clock: Time,
    /// Certificates that are used before any other of the same name and number.
    pub preferred: &'a [Certificate],
    /// Checks the mathematics, lists all else as not checked, and gives no verdict.
    pub signatures_only: bool,
}

impl Inquiry<'_> {
    pub fn at(now: Time) -> Self {
        Self {
            now,
            clock: now,
            preferred: &[],
            signatures_only: false,
        }
    }
}

impl Trust {
    /// Judges each signer of a document.
    pub(crate) fn judge(
        &self,
        claims: &Claims,
        inquiry: &Inquiry,
        network: Option<&mut Network>,
    ) -> Report {
        let mut run = Run::new(
            self,
            inquiry.now,
            network.filter(|_| !inquiry.signatures_only),
        );
        run.clock = inquiry.clock;
        let mut own = claims.findings.clone();
        own.extend(run.take_in(claims));
        let judge = |claim| match inquiry.signatures_only {
            true => run.check_signer(claim, inquiry.preferred),
            false => run.judge_signer(claim, inquiry.preferred, &mut Vec::new()),
        };
        let mut signers: Vec<SignerReport> = claims.signers.iter().map(judge).collect();
        for signer in signers.iter_mut().filter(|_| !inquiry.signatures_only) {
            (signer.findings).extend(self.waiver().into_iter().chain(run.overrun()));
        }
        let is_token = |claim: &Claim| matches!(claim.basis, Basis::Token(_));
        let kind = match !claims.signers.is_empty() && claims.signers.iter().all(is_token) {
            true => Kind::TimeStamp,
            false => Kind::Message,
        };
        let mut report = Report::new(kind, signers, own);
        (report.format, report.documents) = (Some(claims.format), claims.documents.clone());
        report.finish(!inquiry.signatures_only)
    }
}

impl Run<'_, '_> {
    /// Gathers all that a document holds before its first signer is judged, since any part may hold
    /// a revocation that bears on another. Returns a note of what cannot be read.
    pub(super) fn take_in(&mut self, claims: &Claims) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.take_material(&claims.material));
        let mut pending: Vec<&Claim> = claims.signers.iter().collect();
        while let Some(claim) = pending.pop() {
            self.admit_signer();
            let alone = match &claim.basis {
                Basis::Token(stamp) => Some(stamp),
                _ => None,
            };
            for token in claim
                .stamps
                .iter()
                .chain(alone)
                .flat_map(|stamp| &stamp.token)
            {
                findings.extend(self.take_material(&token.data.material()));
            }
            pending.extend(&claim.counters);
        }
        findings
    }

    fn take_material(&mut self, material: &Material) -> Option<Finding> {
        for certificate in &material.certificates {
            self.add_certificate(certificate);
        }
        for crl in &material.crls {
            self.local.add_crl(crl.clone(), Origin::Message);
        }
        for response in &material.responses {
            self.add_ocsp(response, Nonce::Sound, Origin::Message);
        }
        (material.unread.as_ref()).map(|error| Finding::new(Code::ValueNotChecked).with(error))
    }
}
