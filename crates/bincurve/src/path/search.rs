//! Building paths to an anchor, and choosing the most telling one.

use alloc::vec;
use alloc::vec::Vec;

use super::question::{Evidence, Moment, Question, Revoked, Subject};
use super::rules::{self, Use};
use super::run::{Item, Run};
use super::{Cause, Code, Effect, Finding, Verdict, ocsp, online};
use crate::{Certificate, Error, Time, limits};

/// A certificate, judged at one time.
pub(crate) struct Path {
    /// From the certificate to its anchor, or the certificate alone if it has no path.
    pub certificates: Vec<Certificate>,
    pub findings: Vec<Finding>,
    /// What shows each certificate but the anchor to be good, if anything does.
    pub evidence: Vec<Option<Evidence>>,
    /// The paths of the keys that signed any of that evidence in a CA's place.
    pub listers: Vec<Path>,
    /// Whether it reaches an anchor by signatures that all hold.
    pub is_traced: bool,
    /// The first certificate of whose revocation nothing is known.
    pub unchecked: Option<Certificate>,
    /// The earliest revocation of any of its certificates after the time of validation.
    pub revoked_since: Option<Time>,
    /// The earliest of those after which a key may be in other hands.
    pub lost_since: Option<Time>,
}

impl Path {
    fn new(certificates: Vec<Certificate>, findings: Vec<Finding>) -> Self {
        Self {
            evidence: vec![None; certificates.len() - 1],
            certificates,
            findings,
            listers: Vec::new(),
            is_traced: false,
            unchecked: None,
            revoked_since: None,
            lost_since: None,
        }
    }

    /// The lower the more telling. Paths whose signatures all hold come first, and then those with
    /// a signature that is shown to be wrong, so that no made-up link can soften a failure.
    pub fn rank(&self) -> Rank {
        let is_forged = |each: &Finding| each.code() == Code::CertificateSignatureInvalid;
        let is_open = !self.is_traced && !self.findings.iter().any(is_forged);
        (!self.is_traced, is_open, Verdict::of(&self.findings))
    }
}

type Rank = (bool, bool, Verdict);
const BEST: Rank = (false, false, Verdict::Passed);

/// A depth-first search, upward from one certificate.
struct Search {
    usage: Use,
    moment: Moment,
    chain: Vec<Certificate>,
    /// What is wrong with the signatures in `chain`.
    flaws: Vec<Finding>,
    best: Option<Path>,
    /// Certificates whose issuer was not found.
    dead_ends: Vec<Certificate>,
    too_long: bool,
}

impl Search {
    fn is_traced(&self) -> bool {
        self.best.as_ref().is_some_and(|path| path.is_traced)
    }

    fn subject(&self, depth: usize) -> Subject {
        match (self.usage, depth) {
            (Use::TimeStamping, _) => Subject::Clock,
            (Use::HavingStamped, _) => Subject::ClockSince,
            (Use::Any | Use::Signing, 0) => Subject::Signer,
            _ => Subject::Authority,
        }
    }
}

impl Run<'_, '_> {
    /// Judges `certificate` and its best path.
    pub(crate) fn path(&mut self, certificate: &Certificate, usage: Use, moment: Moment) -> Path {
        let certificate = &self.add_certificate(certificate);
        let mut findings = Vec::from_iter(rules::dates(certificate, moment.time));
        let own_rules = |out: &mut Vec<_>| rules::end_entity(certificate, usage, out);
        match self.is_anchor(certificate) {
            true => rules::excuse_anchor(&mut findings, own_rules),
            false => own_rules(&mut findings),
        }
        if usage != Use::Any || !self.is_anchor(certificate) {
            findings.extend(self.trust.weak_key(certificate));
        }
        findings.extend(match usage {
            Use::Signing => rules::document_signer(certificate),
            Use::TimeStamping => rules::time_stamp_server(certificate),
            _ => None,
        });

        let mut failures = Vec::new();
        let mut search = loop {
            let mut search = Search {
                usage,
                moment,
                chain: vec![certificate.clone()],
                flaws: Vec::new(),
                best: None,
                dead_ends: Vec::new(),
                too_long: false,
            };
            self.climb(&mut search);
            // Anyone can add a list, and a certificate for its key.
            let may_fetch = !search.is_traced() && usage != Use::Listing;
            if !may_fetch || !self.fetch_issuers(&search.dead_ends, &mut failures) {
                break search;
            }
        };
        let mut path = search.best.take().unwrap_or_else(|| {
            let findings = [no_path(certificate, &search), failures].concat();
            Path::new(vec![certificate.clone()], findings)
        });
        path.findings.splice(..0, findings);
        path
    }

    fn climb(&mut self, search: &mut Search) {
        let last = search.chain[search.chain.len() - 1].clone();
        if self.is_anchor(&last) {
            let path = self.judge(search);
            if (search.best.as_ref()).is_none_or(|best| path.rank() < best.rank()) {
                search.best = Some(path);
            }
            return;
        }
        if search.chain.len() == limits::MAX_PATH_LEN {
            search.too_long = true;
            return;
        }

        let (mut is_signed, mut doubtful) = (false, Vec::new());
        for issuer in self.find(|pool| pool.named(last.issuer())) {
            let is_same = |other: &Certificate| {
                other.key_der() == issuer.key_der() && other.subject() == issuer.subject()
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
            if search.best.as_ref().is_some_and(|best| best.rank() == BEST) {
                return;
            }
        }
        if !is_signed {
            search.dead_ends.push(last.clone());
        }
        // A root that is not trusted is no forgery for copying another's name and identifier.
        let is_root = |run: &mut Self| {
            last.is_self_issued() && run.check(Item::Certificate(last.clone()), &last).is_ok()
        };
        // Anyone can make up a key under which a wrong signature holds, so only a path settles it.
        if doubtful.is_empty() || search.is_traced() || is_root(self) {
            return;
        }
        for (issuer, error) in doubtful {
            let flaw = match error {
                Error::InvalidSignature => Finding::new(Code::CertificateSignatureInvalid),
                error => Finding::unusable(&error),
            };
            self.step(search, issuer, Some(flaw.subject_is(last.subject())));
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
        let (chain, mut findings) = (&search.chain, Vec::new());
        for (i, issuer) in chain.iter().enumerate().skip(1) {
            match i + 1 == chain.len() {
                true => rules::anchor(issuer, &mut findings),
                false => _ = rules::extensions(issuer, &mut findings),
            }
            findings.extend(rules::issuer(issuer));
            findings.extend(rules::path_length(issuer, &chain[1..i]));
        }
        self.check_names(chain, &mut findings);
        findings.extend(self.check_policies(&chain[..chain.len() - 1]));
        // Until here the chain may be any user's invention, and its addresses with it.
        let is_unsound =
            |each: &Finding| each.effect() == Effect::Failed || each.code() == Code::Malformed;
        let is_sound = !findings.iter().any(is_unsound);
        for pair in chain.windows(2) {
            findings.extend(rules::dates(&pair[1], search.moment.time));
            findings.extend(self.trust.weak_signature(pair[0].signed(), &pair[1]));
        }

        let mut path = Path::new(chain.clone(), search.flaws.clone());
        path.is_traced = search.flaws.is_empty();
        // What is wrong with issuers that may not be the true ones shows nothing.
        path.findings
            .extend(findings.into_iter().map(|each| match each.effect() {
                Effect::Failed if !path.is_traced => each.having(Effect::Indeterminate),
                _ => each,
            }));
        if path.is_traced && is_sound {
            self.judge_revocation(search, &mut path);
        }
        path
    }

    /// Asks about each certificate from the anchor down, until one is revoked.
    fn judge_revocation(&mut self, search: &Search, path: &mut Path) {
        let (chain, mut issuer_until) = (&search.chain, Time::MAX);
        for (i, certificate) in chain.iter().enumerate().rev() {
            let is_anchor = i + 1 == chain.len();
            let revoker = is_anchor.then(|| self.revoker_of(certificate)).flatten();
            let question = Question {
                certificate,
                above: if is_anchor {
                    revoker.as_slice()
                } else {
                    &chain[i + 1..]
                },
                issuer_until,
                moment: search.moment,
                subject: search.subject(i),
            };
            issuer_until = issuer_until.min(certificate.expiry());
            let mut status = match question.above {
                [] => continue,
                _ if is_anchor => {
                    let words = self.words(&question);
                    self.revocations(&question, &words)
                }
                _ => self.status(&question),
            };

            let since = |revoked: Option<Revoked>| revoked.map(|each| each.since);
            let earliest = |a: Option<Time>, b: Option<Time>| a.into_iter().chain(b).min();
            path.revoked_since = earliest(path.revoked_since, since(status.later));
            path.lost_since = earliest(path.lost_since, since(status.lost_later));
            let end = earliest(since(status.later), since(status.retired));
            issuer_until = end.map_or(issuer_until, |end| issuer_until.min(end.plus_seconds(-1)));
            let (is_revoked, is_retired) = (status.revoked.is_some(), status.retired.is_some());
            let is_in_doubt = !status.doubts.is_empty();

            if is_anchor {
                path.findings.extend(status.take_revocations(&question));
            } else {
                let good = self.conclude(&question, status, &mut path.findings);
                if is_in_doubt || good.is_none() && !is_retired {
                    path.unchecked = Some(certificate.clone());
                }
                if let Some(mut good) = good {
                    path.listers.append(&mut good.authority.listers);
                    path.evidence[i] = Some(good.evidence);
                }
            }
            if is_revoked {
                return;
            }
        }
    }

    /// The certificate whose key issued an anchor, if anything at hand says that the anchor is
    /// revoked. Nothing is required or fetched for an anchor.
    fn revoker_of(&mut self, anchor: &Certificate) -> Option<Certificate> {
        let lists = self.find(|pool| pool.crls_of(anchor.issuer()));
        let answers = self.find(|pool| pool.answers_on(anchor.serial_number()));
        let is_named = lists
            .iter()
            .any(|(crl, _)| crl.entries_for(anchor).next().is_some())
            || (answers.iter())
                .any(|each| matches!(each.answer().status, ocsp::Status::Revoked { .. }));
        let issuers = is_named.then(|| self.find(|pool| pool.named(anchor.issuer())))?;
        issuers.into_iter().find(|issuer| {
            issuer.may_have_issued(anchor)
                && self
                    .check(Item::Certificate(anchor.clone()), issuer)
                    .is_ok()
        })
    }
}

/// Whether `certificate` names the very key of `issuer`.
fn names_key(certificate: &Certificate, issuer: &Certificate) -> bool {
    let named = certificate.authority_key_identifier();
    named.is_some() && named == issuer.subject_key_identifier()
}

fn no_path(certificate: &Certificate, search: &Search) -> Vec<Finding> {
    let top = search.dead_ends.first().unwrap_or(certificate);
    let (finding, issuer_key) = (
        Finding::about(Code::NoPath, top),
        top.authority_key_identifier(),
    );
    let is_root = top.is_self_issued()
        && issuer_key.is_none_or(|key| Some(key) == top.subject_key_identifier());
    let finding =
        match is_root {
            _ if search.too_long => (finding.because(Cause::TooManyCertificates)).with(
                format_args!("a path may have {} certificates", limits::MAX_PATH_LEN),
            ),
            true => (finding.because(Cause::UntrustedRoot))
                .key_identifier_is(top.subject_key_identifier()),
            false => (finding.because(Cause::IssuerMissing))
                .missing_is(top.issuer())
                .key_identifier_is(issuer_key)
                .address_is(online::issuer_address(top)),
        };
    let unsupported = top.signed().algorithm().err();
    let unsupported = unsupported.map(|error| Finding::unusable(&error).subject_is(top.subject()));
    [finding].into_iter().chain(unsupported).collect()
}
