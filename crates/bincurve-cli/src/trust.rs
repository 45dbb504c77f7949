//! The options that say whom to trust, and what a verdict does to the exit status.

use std::time::{Duration, SystemTime};

use bincurve::limits::{MAX_BUNDLE_LEN, MAX_CRL_LEN, MAX_FILE_LEN};
use bincurve::pki::{Code, Effect, Finding, Network, Report, Trust, Verdict};
use bincurve::{Error, OsRandom, Time};
use bincurve_http::Client;
use clap::Args;

use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::{output, report};

#[derive(Args)]
#[command(next_help_heading = "Trust")]
pub struct TrustOptions {
    /// Trust these anchors: a certificate, a bundle or a folder of them; may be repeated
    #[arg(long, value_name = "FILE")]
    trust: Vec<Input>,
    /// More certificates for paths, which are not trusted for themselves; a folder too, and may be repeated
    #[arg(long, value_name = "FILE")]
    certs: Vec<Input>,
    /// A CRL, complete or delta, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE", requires = "trust")]
    crl: Vec<Input>,
    /// An OCSP response, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE", requires = "trust")]
    ocsp: Vec<Input>,
    /// Take TIME as the present: a date, or as in 2024-06-01T12:00:00Z
    #[arg(long, value_name = "TIME", requires = "trust")]
    pub at: Option<Time>,
    /// Do not require revocation data
    #[arg(long, requires = "trust")]
    no_revocation: bool,
    /// Accept SHA-1, and curves of under 112 bits of strength
    #[arg(long, requires = "trust")]
    allow_weak: bool,
    /// Fetch OCSP answers, CRLs and issuers from the addresses in certificates
    #[arg(long, requires = "trust")]
    pub online: bool,
    /// Let --online and --tsa auto reach loopback, private and link-local addresses
    #[arg(long)]
    allow_private_addresses: bool,
    /// How long a server may take to answer
    #[arg(long, value_name = "SECONDS", default_value_t = Client::DEFAULT_TIMEOUT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

impl TrustOptions {
    pub fn has_anchors(&self) -> bool {
        !self.trust.is_empty()
    }

    pub fn has_certificates(&self) -> bool {
        !self.certs.is_empty()
    }

    /// clap does not insist on `--trust` beside an option that conflicts with it.
    pub fn refuse_without_anchors(&self) -> Result {
        let flags = [
            self.no_revocation,
            self.allow_weak,
            self.online,
            self.allow_private_addresses,
        ];
        let any =
            flags.contains(&true) || self.at.is_some() || self.crl.len() + self.ocsp.len() > 0;
        match any && !self.has_anchors() {
            true => Err(Failure::unusable(
                "every trust option but --certs needs --trust",
            )),
            false => Ok(()),
        }
    }

    pub fn load(&self, allow_custom_curve: bool) -> Result<Trust> {
        type Load = fn(&mut Trust, &[u8]) -> bincurve::Result<()>;
        let mut trust = (Trust::new().revocation(!self.no_revocation))
            .allow_weak(self.allow_weak)
            .allow_custom_curve(allow_custom_curve);
        let kinds: [(_, _, Load); 4] = [
            (&self.trust, MAX_BUNDLE_LEN, Trust::load_anchors),
            (&self.certs, MAX_BUNDLE_LEN, Trust::load_certificates),
            (&self.crl, MAX_CRL_LEN, Trust::load_crls),
            (&self.ocsp, MAX_FILE_LEN, Trust::load_ocsp),
        ];
        for (files, limit, load) in kinds {
            for file in files {
                let Some(members) = file.members()? else {
                    load(&mut trust, &file.read_up_to(limit)?).about(file)?;
                    continue;
                };
                // One folder may serve several options, and have notes in it.
                for file in members {
                    match load(&mut trust, &file.read_up_to(MAX_CRL_LEN)?) {
                        Err(Error::WrongKind { .. }) => {}
                        Err(Error::Malformed { what: "file", .. }) => {
                            warn(format_args!(
                                "{file}: it is passed over, as it is no certificate, CRL or OCSP response"
                            ));
                        }
                        loaded => loaded.about(file)?,
                    }
                }
            }
        }
        Ok(trust)
    }

    pub fn client(&self) -> Client {
        (Client::new().timeout(Duration::from_secs(self.timeout)))
            .allow_private_addresses(self.allow_private_addresses)
    }

    /// Gives `job` the present and, only with `--online`, the network.
    pub fn run<T>(&self, job: impl FnOnce(Time, Option<&mut Network>) -> T) -> Result<T> {
        let now = self
            .at
            .map_or_else(|| Time::try_from(SystemTime::now()), Ok)?;
        if !self.online {
            return Ok(job(now, None));
        }
        self.connect(|network| job(now, Some(network)))
    }

    /// Gives `job` the network.
    pub fn connect<T>(&self, job: impl FnOnce(&mut Network) -> T) -> Result<T> {
        let mut client = self.client();
        let result = job(&mut Network::new(&mut client, &mut OsRandom)?);
        if client.refused_private_address() {
            warn(
                "a private address was refused; for a CA of your own, add --allow-private-addresses",
            );
        }
        Ok(result)
    }

    /// Gives `failure` the options that would settle `findings`.
    pub fn hint<'a>(
        &self,
        failure: Failure,
        findings: impl Iterator<Item = &'a Finding>,
    ) -> Failure {
        let mut hints = Vec::new();
        for finding in findings.filter(|each| each.effect() == Effect::Indeterminate) {
            let hint = match finding.code() {
                Code::CertificateMissing if finding.role().is_some() => {
                    "give the time-stamp server's or countersigner's certificate with --certs FILE"
                }
                Code::CertificateMissing => "give the signer's certificate with --certs FILE",
                Code::NoPath => {
                    "give the missing certificates with --certs FILE, or the right root with --trust FILE"
                }
                Code::NoRevocationData if self.no_revocation => {
                    "leave out --no-revocation, and give --crl, --ocsp or --online"
                }
                Code::NoRevocationData if self.online => "give --crl FILE or --ocsp FILE",
                Code::NoRevocationData => {
                    "give --crl FILE, --ocsp FILE or --online; to check a document without, --no-revocation"
                }
                Code::ServerLapsed => {
                    "if you have held the document since then, name a time when the server's path held with --at TIME"
                }
                Code::ServerUnchecked => {
                    "give the CRL of the time-stamp server's CA with --crl FILE, or add --online"
                }
                Code::Weak => "--allow-weak accepts it",
                Code::CustomCurve => "if you trust where it came from, add --allow-custom-curve",
                Code::SecondPassNeeded => "give the document with --content FILE too",
                _ => continue,
            };
            hints.extend((!hints.contains(&hint)).then_some(hint));
        }
        match hints.is_empty() {
            true => failure,
            false => failure.hint(hints.join("; ")),
        }
    }

    /// Fails unless the verdict is passed.
    pub fn outcome(&self, report: &Report, file: impl std::fmt::Display) -> Result {
        let (verdict, effect) = match report.outcome() {
            Verdict::Passed => return Ok(()),
            Verdict::Failed => (Verdict::Failed, Effect::Failed),
            Verdict::Indeterminate => (Verdict::Indeterminate, Effect::Indeterminate),
        };
        let reason = report.findings().find(|finding| finding.effect() == effect);
        let reason = reason.map(Finding::to_string).unwrap_or_default();
        let mut signers = report
            .signers()
            .iter()
            .zip(1..)
            .filter(|_| report.signers().len() > 1);
        let whose =
            signers.find(|(each, _)| each.findings().iter().any(|own| own.effect() == effect));
        let reason = whose.map_or(reason.clone(), |(_, number)| {
            format!("signer {number}: {reason}")
        });
        let message = format!("{file}: the verdict is {verdict}: {reason}");
        Err(match verdict {
            Verdict::Failed => Failure::invalid(message),
            _ => self.hint(Failure::unusable(message), report.findings()),
        })
    }
}

pub fn print_report(report: &Report, json: bool) -> Result {
    match json {
        true => report::print_json(&report::json(&report.to_value())),
        false => output::print_line(report),
    }
}

/// The option of `validate` and `verify-cms` that would settle the matter.
pub fn hint(report: &Report, options: &TrustOptions) -> Option<&'static str> {
    let has = |code| report.findings().any(|finding| finding.code() == code);
    Some(match () {
        () if has(Code::ContentMissing) => "give the document with --content FILE",
        () if has(Code::MatchesAsText) => "if the line ends do not matter, add --text",
        () if report.outcome() == Verdict::Failed => return None,
        () if has(Code::TimeStampAlone) => "if a time-stamp is what you expect, add --time-stamp",
        () if has(Code::NoPath) && !options.has_anchors() => {
            "say whom you trust with --trust FILE or --cert CERT; --signatures-only checks the \
                 mathematics alone"
        }
        () => return None,
    })
}
