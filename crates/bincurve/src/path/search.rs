//! Building paths to an anchor, and choosing the most telling one.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::revocation::{Evidence, Need, Question};
use super::rules::{self, Use};
use super::run::{Item, Run};
use super::{Code, Effect, Finding, Verdict};
use crate::{Certificate, Error, Time, limits};

/// A certificate, judged at one time.
pub(crate) struct Path {
    /// From the certificate to its anchor, or the certificate alone if it has no path.
    pub certificates: Vec<Certificate>,
    pub findings: Vec<Finding>,
    /// What shows each certificate but the anchor to be good, if anything does.
    pub evidence: Vec<Option<Evidence>>,
}

/// Paths whose signatures all hold come first, so that a made-up link cannot soften a failure.
type Rank = (bool, Verdict);
const BEST: Rank = (false, Verdict::Passed);

/// A depth-first search, upward from one certificate.
struct Search {
    time: Time,
    need: Need,
    chain: Vec<Certificate>,
    /// What is wrong with the signatures in `chain`.
    flaws: Vec<Finding>,
    best: Option<(Rank, Path)>,
    /// Certificates whose issuer was not found.
    dead_ends: Vec<Certificate>,
    too_long: bool,
}

impl Search {
    fn rank(&self) -> Option<Rank> {
        self.best.as_ref().map(|(rank, _)| *rank)
    }
}

impl Run<'_, '_> {
    /// Judges `certificate` and its best path at `time`.
    pub(crate) fn path(&mut self, certificate: &Certificate, usage: Use, time: Time) -> Path {
        let certificate = &self.add_certificate(certificate);
        let mut findings = Vec::from_iter(rules::dates(certificate, time));
        let own_rules = |out: &mut Vec<_>| rules::end_entity(certificate, usage, out);
        match self.is_anchor(certificate) {
            true => rules::excuse_anchor(&mut findings, own_rules),
            false => own_rules(&mut findings),
        }
        if usage != Use::Any || !self.is_anchor(certificate) {
            findings.extend(self.trust.weak_key(certificate));
        }
        let mut need = Need::Required;
        if usage == Use::TimeStamping {
            findings.extend(rules::time_stamp_server(certificate));
            need = Need::Wanted;
        }

        let mut failures = Vec::new();
        let search = loop {
            let mut search = Search {
                time,
                need,
                chain: vec![certificate.clone()],
                flaws: Vec::new(),
                best: None,
                dead_ends: Vec::new(),
                too_long: false,
            };
            self.climb(&mut search);
            let is_traced = search.rank().is_some_and(|(flawed, _)| !flawed);
            if is_traced || !self.fetch_issuers(&search.dead_ends, &mut failures) {
                break search;
            }
        };
        let mut path = match search.best {
            Some((_, path)) => path,
            None => Path {
                certificates: vec![certificate.clone()],
                findings: [no_path(certificate, &search), failures].concat(),
                evidence: Vec::new(),
            },
        };
        path.findings.splice(..0, findings);
        path
    }

    fn climb(&mut self, search: &mut Search) {
        let last = search.chain[search.chain.len() - 1].clone();
        if self.is_anchor(&last) {
            let path = self.judge(search);
            let rank = (!search.flaws.is_empty(), Verdict::of(&path.findings));
            if search.rank().is_none_or(|best| rank < best) {
                search.best = Some((rank, path));
            }
            return;
        }
        if search.chain.len() == limits::MAX_PATH_LEN {
            search.too_long = true;
            return;
        }

        let (mut is_signed, mut doubtful) = (false, Vec::new());
        for issuer in self.find(|pool| pool.named(last.issuer_name())) {
            let is_same = |other: &Certificate| {
                other.key_der() == issuer.key_der() && other.subject_name() == issuer.subject_name()
            };
            let loops = !self.is_anchor(&issuer) && search.chain.iter().any(is_same);
            if loops || !issuer.may_have_issued(&last) {
                continue;
            }
            match self.check(Item::Certificate(last.clone()), &issuer) {
                Ok(()) => {
                    is_signed = true;
                    self.step(search, issuer, None);
                }
                // Without key identifiers, this may just be another key of the same name.
                Err(Error::InvalidSignature) if !names_key(&last, &issuer) => {}
                Err(error) => doubtful.push((issuer, error)),
            }
            if search.rank() == Some(BEST) {
                return;
            }
        }
        if is_signed {
            return;
        }
        search.dead_ends.push(last.clone());
        // A root that is not trusted is no forgery for copying another's name and identifier.
        let is_root = |run: &mut Self| {
            last.is_self_issued() && run.check(Item::Certificate(last.clone()), &last).is_ok()
        };
        if doubtful.is_empty() || is_root(self) {
            return;
        }
        for (issuer, error) in doubtful {
            let flaw = match error {
                Error::InvalidSignature => Finding::new(Code::CertificateSignatureInvalid),
                error => Finding::unusable(&error),
            };
            self.step(search, issuer, Some(flaw.subject_is(last.subject_name())));
        }
    }

    fn step(&mut self, search: &mut Search, issuer: Certificate, flaw: Option<Finding>) {
        let flaws = search.flaws.len();
        search.flaws.extend(flaw);
        search.chain.push(issuer);
        if self.spend(search.chain.len()) {
            self.climb(search);
        }
        search.chain.pop();
        search.flaws.truncate(flaws);
    }

    /// Judges a chain that ends in an anchor, but for its first certificate's own dates and usage.
    fn judge(&mut self, search: &Search) -> Path {
        let (chain, time) = (&search.chain, search.time);
        let mut findings = search.flaws.clone();
        for (i, issuer) in chain.iter().enumerate().skip(1) {
            match i + 1 == chain.len() {
                true => rules::excuse_anchor(&mut findings, |out| {
                    rules::extensions(issuer, out);
                }),
                false => rules::intermediate(issuer, &mut findings),
            }
            findings.extend(rules::path_length(issuer, &chain[1..i]));
        }
        // Until here the chain may be any user's invention, and its addresses with it.
        let is_unsound =
            |each: &Finding| each.effect() == Effect::Failed || each.code() == Code::Malformed;
        let mut is_traced = search.flaws.is_empty() && !findings.iter().any(is_unsound);

        let mut evidence = vec![None; chain.len() - 1];
        for (i, pair) in chain.windows(2).enumerate().rev() {
            let (certificate, issuer) = (&pair[0], &pair[1]);
            findings.extend(rules::dates(issuer, time));
            findings.extend(self.trust.weak_signature(certificate.signed(), issuer));
            if is_traced {
                let question = Question {
                    certificate,
                    issuer,
                    time,
                    is_responder: false,
                };
                let status = self.status(&question);
                is_traced = status.revoked.is_none();
                evidence[i] = self.conclude(&question, status, search.need, &mut findings);
            }
        }
        Path {
            certificates: chain.clone(),
            findings,
            evidence,
        }
    }
}

/// Whether `certificate` names the very key of `issuer`.
fn names_key(certificate: &Certificate, issuer: &Certificate) -> bool {
    let extensions = certificate.extensions().ok();
    let named = extensions.and_then(|all| all.authority_key_identifier.as_deref());
    named.is_some() && named == issuer.subject_key_identifier()
}

fn no_path(certificate: &Certificate, search: &Search) -> Vec<Finding> {
    let top = search.dead_ends.first().unwrap_or(certificate);
    let detail = match top.is_self_issued() {
        _ if search.too_long => format!("a path may have {} certificates", limits::MAX_PATH_LEN),
        true => "it ends at a root that is not one of the anchors".into(),
        false => format!("no certificate of \"{}\" leads to one", top.issuer_name()),
    };
    let unsupported = top.signed().algorithm().err();
    let unsupported =
        unsupported.map(|error| Finding::unusable(&error).subject_is(top.subject_name()));
    let finding = Finding::about(Code::NoPath, top).with(detail);
    [finding].into_iter().chain(unsupported).collect()
}
