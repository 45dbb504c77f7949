//! What every format needs to raise a signature above BES: time-stamps and validation data.

use alloc::vec::Vec;

use super::{Failure, Refusal};
use crate::cms::time_stamp::TimeStamp;
use crate::path::{Code, Effect, Finding, Network, Trust, Verdict};
use crate::standing::Level;
use crate::standing::claim::{Basis, Claim, Claims, Stamp};
use crate::standing::gather::Gathered;
use crate::standing::judge::Inquiry;
use crate::standing::request::Server;
use crate::{Certificate, Error, Hash, Time};

/// The address of a time-stamp server that stands for the one in the signer's certificate.
pub(crate) const AUTO: &str = "auto";

/// One signing or extending, with every default settled.
pub(crate) struct Job<'a, 'n> {
    pub level: Level,
    /// Whether a new signature gets a time-stamp over its content.
    pub content_time_stamp: bool,
    pub tsa: Option<&'a str>,
    pub trust: &'a Trust,
    /// Whether revocation data and issuers are fetched.
    pub online: bool,
    /// What the clock says, which a new signature claims as its time.
    pub now: Time,
    /// The present for validation, if it is not `now`.
    pub at: Option<Time>,
    pub network: Option<&'a mut Network<'n>>,
    /// Certificates that the caller gave for the signer, which the document need not hold.
    pub certificates: Vec<Certificate>,
    /// What the caller should be told.
    pub findings: Vec<Finding>,
}

/// The hash for the time-stamps and references of a signer with this one: the same, where servers
/// can be expected to know it.
pub(crate) fn stamp_hash(signers: Hash) -> Hash {
    let is_ukrainian = crate::x509::ocsp::is_ukrainian(signers);
    Some(signers)
        .filter(|_| is_ukrainian)
        .unwrap_or(Hash::Sha256)
}

impl Job<'_, '_> {
    /// Gets a time-stamp over a digest, for the signer with this certificate.
    pub fn stamp(
        &mut self,
        signer: Option<&Certificate>,
        hash: Hash,
        digest: &[u8],
    ) -> Result<TimeStamp, Failure> {
        let lacking = Error::option;
        let url = self
            .tsa
            .ok_or(lacking("this level needs a time-stamp server (tsa)"))?;
        let network = self.network.as_deref_mut();
        let network = network.ok_or(lacking("a time-stamp needs the network"))?;
        let is_from_certificate = url == AUTO;
        let url = match (is_from_certificate, signer) {
            (false, _) => url,
            (true, None) => return Err(Finding::new(Code::CertificateMissing).into()),
            (true, Some(signer)) => (signer.readable().tsa_urls.first())
                .ok_or_else(|| Finding::about(Code::NoTimeStampServer, signer))?,
        };
        let server = Server {
            url,
            is_from_certificate,
        };
        let (token, unchecked) =
            self.trust
                .request_stamp(server, (hash, digest), self.now, network)?;
        // From X Long on, the token is validated in full.
        self.findings
            .extend(unchecked.into_iter().filter(|_| self.level < Level::XLong));
        Ok(token)
    }

    fn inquiry(&self) -> Inquiry<'static> {
        Inquiry {
            clock: self.now,
            ..Inquiry::at(self.at.unwrap_or(self.now))
        }
    }

    /// Validates `signer`, one of `claims`, and returns the data that this took. Refuses unless it
    /// passes.
    pub fn gather(&mut self, claims: &Claims, signer: &Claim) -> Result<Gathered, Failure> {
        let inquiry = Inquiry {
            preferred: &self.certificates,
            ..self.inquiry()
        };
        let network = self.network.as_deref_mut().filter(|_| self.online);
        Ok(self
            .trust
            .gather(claims, signer, &inquiry, network)
            .map_err(Refusal)?)
    }

    /// Runs `step` with the data at hand alone.
    pub fn offline<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let online = core::mem::replace(&mut self.online, false);
        let result = step(self);
        self.online = online;
        result
    }

    /// Refuses unless a new archive time-stamp of a document passes by itself.
    pub fn check_stamp<'c>(
        &mut self,
        mut claims: Claims<'c>,
        stamp: Stamp<'c>,
    ) -> Result<(), Failure> {
        let (role, inquiry) = (stamp.role, self.inquiry());
        claims.signers = [Claim::new(Basis::Token(stamp))].into();
        let network = self.network.as_deref_mut().filter(|_| self.online);
        let report = self.trust.judge(&claims, &inquiry, network);
        let reasons = report
            .findings()
            .filter(|each| each.effect() != Effect::NotChecked);
        match report.outcome() {
            Verdict::Passed => Ok(()),
            _ => Err(Refusal(reasons.map(|each| each.clone().within(role)).collect()).into()),
        }
    }

    /// Checks the signatures that a document has already, and refuses if one is wrong. With `all`,
    /// also if one cannot be checked. Returns each signer's certificate, where it was found.
    pub fn check(&self, claims: &Claims, all: bool) -> Result<Vec<Option<Certificate>>, Failure> {
        let inquiry = Inquiry {
            preferred: &self.certificates,
            signatures_only: true,
            ..self.inquiry()
        };
        let report = self.trust.judge(claims, &inquiry, None);
        let worst = if all {
            Verdict::Passed
        } else {
            Verdict::Indeterminate
        };
        if report.outcome() > worst {
            let reasons = report
                .findings()
                .filter(|each| each.effect() != Effect::NotChecked);
            let mut reasons: Vec<_> = reasons.cloned().collect();
            crate::path::finding::tidy(&mut reasons);
            return Err(Refusal(reasons).into());
        }
        Ok(report
            .signers()
            .iter()
            .map(|each| each.certificate().cloned())
            .collect())
    }
}
