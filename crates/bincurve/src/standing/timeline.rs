//! What a signer's time-stamps come to: when the signature is known to have existed.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::SignerReport;
use super::claim::{Claim, Stamp};
use crate::path::question::Moment;
use crate::path::run::{Existence, Run};
use crate::path::search::Path;
use crate::path::{Code, Effect, Finding, Role, Verdict};
use crate::{Certificate, Error, Time};

/// An archive time-stamp that passes, and by when it shows what it covers to have existed.
#[derive(Clone, Copy)]
pub(super) struct Archive<'s, 'a> {
    stamp: &'s Stamp<'a>,
    existence: Existence,
}

/// One time-stamp, judged.
struct Judged {
    role: Role,
    /// [`Time::MIN`] if the token cannot be read.
    time: Time,
    accuracy: i64,
    findings: Vec<Finding>,
    /// Its server's.
    path: Option<Path>,
    /// Whether it stands for tokens that were not read, any of which may be wrong.
    is_past_limit: bool,
}

impl Judged {
    fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings)
    }

    /// Whether it is meant to show when the signature existed.
    fn dates_signature(&self) -> bool {
        self.role != Role::ContentTimeStamp
    }

    fn is_checked(&self) -> bool {
        self.path
            .as_ref()
            .is_some_and(|path| path.unchecked.is_none())
    }
}

pub(super) struct Timeline(Vec<Judged>);

impl Stamp<'_> {
    fn time(&self) -> Option<Time> {
        self.token.as_ref().ok().map(|token| token.time())
    }
}

impl Run<'_, '_> {
    /// Judges each time-stamp, from the newest archive one back, since each prolongs those that it
    /// covers. `archives` has those around a countersignature, and gains those that pass.
    pub(super) fn judge_stamps<'s, 'a>(
        &mut self,
        claim: &'s Claim<'a>,
        archives: &mut Vec<Archive<'s, 'a>>,
    ) -> Timeline {
        let mut stamps: Vec<_> = claim.stamps.iter().collect();
        stamps.sort_by_cached_key(|stamp| {
            let is_archive = stamp.role == Role::ArchiveTimeStamp;
            // Of two in one second, the later covers the earlier.
            let covered = claim
                .stamps_of(Role::ArchiveTimeStamp)
                .filter(|each| is_archive && covers(stamp, each));
            Reverse((
                is_archive,
                stamp.time().filter(|_| is_archive),
                covered.count(),
            ))
        });
        let inherited = archives.len();

        let mut all = Vec::new();
        for stamp in stamps {
            // The token over the content is signed, and so covered with the signature.
            let around = archives.iter().enumerate().filter(|(i, archive)| {
                stamp.role == Role::ContentTimeStamp && *i >= inherited
                    || covers(archive.stamp, stamp)
            });
            let (report, path) = self.judge_covered(stamp, &[], around.map(|each| each.1));
            let judged = Judged {
                role: stamp.role,
                time: stamp.time().unwrap_or(Time::MIN),
                accuracy: stamp.token.as_ref().map_or(0, |token| token.info.accuracy),
                findings: report.findings,
                path,
                is_past_limit: matches!(stamp.token, Err(Error::LimitExceeded { .. })),
            };
            if stamp.role == Role::ArchiveTimeStamp && judged.verdict() == Verdict::Passed {
                let time = judged.time.plus_seconds(judged.accuracy);
                let checked_time = if judged.is_checked() { time } else { self.now };
                let existence = Existence { time, checked_time };
                self.prove(&*stamp.covers, existence);
                archives.push(Archive { stamp, existence });
            }
            all.push(judged);
        }

        let content = all.iter().filter(|each| !each.dates_signature());
        let content = content
            .map(|each| (each.time.plus_seconds(-each.accuracy), each.time))
            .max();
        for each in all
            .iter_mut()
            .filter(|each| each.dates_signature() && each.path.is_some())
        {
            let later =
                content.filter(|(earliest, _)| each.time.plus_seconds(each.accuracy) < *earliest);
            (each.findings).extend(later.map(|(_, time)| Finding::new(Code::StampOrder).at(time)));
        }
        Timeline(all)
    }

    /// Judges a token that the archive time-stamps `around` it prolong.
    pub(super) fn judge_covered<'r, 's: 'r, 'a: 's>(
        &mut self,
        stamp: &Stamp,
        preferred: &[Certificate],
        around: impl Iterator<Item = &'r Archive<'s, 'a>>,
    ) -> (SignerReport, Option<Path>) {
        let existence = around.fold(Existence::at(self.now), |all, archive| {
            all.min(archive.existence)
        });
        if let Some(token) = (stamp.token.as_ref().ok()).filter(|_| existence.time < self.now) {
            let inside = token.data.material();
            let has = |der: &[u8]| {
                inside.crls.iter().any(|crl| crl.as_der() == der)
                    || inside.responses.iter().any(|each| each.as_der() == der)
            };
            if !(inside.crls.is_empty() && inside.responses.is_empty()) {
                self.prove(&has, existence);
            }
        }
        self.judge_stamp(stamp, preferred, existence)
    }
}

fn covers(archive: &Stamp, other: &Stamp) -> bool {
    (other.token.as_ref()).is_ok_and(|token| (archive.covers)(token.as_der()))
}

impl Timeline {
    fn passing(&self) -> impl Iterator<Item = &Judged> {
        self.0
            .iter()
            .filter(|each| each.verdict() == Verdict::Passed)
    }

    /// The time of the earliest of one kind that passes.
    pub fn earliest(&self, role: Role) -> Option<Time> {
        self.passing()
            .filter(|each| each.role == role)
            .map(|each| each.time)
            .min()
    }

    /// The one that fixes the time of validation.
    fn basis(&self) -> Option<&Judged> {
        let usable = self.passing().filter(|each| each.dates_signature());
        usable.min_by_key(|each| (each.time, !each.is_checked(), each.accuracy))
    }

    /// The time of validation, if a time-stamp fixes it.
    pub fn moment(&self) -> Option<Moment> {
        self.basis()
            .map(|basis| Moment::proven(basis.time, basis.accuracy))
    }

    /// Stops relying on servers whose revocation was not checked. Returns whether that moves the
    /// time of validation.
    pub fn demand_checked_servers(&mut self) -> bool {
        if self.basis().is_none_or(Judged::is_checked) {
            return false;
        }
        for each in self
            .0
            .iter_mut()
            .filter(|each| each.dates_signature() && each.verdict() == Verdict::Passed)
        {
            let unchecked = each.path.as_ref().and_then(|path| path.unchecked.as_ref());
            each.findings
                .extend(unchecked.map(|server| Finding::lacking(Code::ServerUnchecked, server)));
        }
        true
    }

    /// Whether one that could not be checked might have shown the signature to be older.
    pub fn may_be_earlier(&self) -> bool {
        let basis = self.basis().map(|basis| basis.time);
        (self.0.iter().filter(|each| each.dates_signature())).any(|each| {
            each.verdict() == Verdict::Indeterminate && basis.is_none_or(|time| each.time < time)
        })
    }

    /// The findings, and the paths of the servers of those that pass. Anyone can add a token that is
    /// not signed, so one that a signer who `stands` can do without is set aside.
    pub fn finish(self, stands: bool, findings: &mut Vec<Finding>, paths: &mut Vec<Path>) {
        let has_basis = self.basis().is_some();
        for mut each in self.0 {
            let is_spare = match each.verdict() {
                Verdict::Passed => {
                    paths.extend(each.path.take());
                    false
                }
                Verdict::Indeterminate => each.dates_signature() && stands && !each.is_past_limit,
                // An archive time-stamp may be wrong because what it covers was changed.
                Verdict::Failed => each.role == Role::TimeStamp && has_basis,
            };
            if is_spare {
                each.findings
                    .retain(|finding| Verdict::of([finding]) != Verdict::Passed);
                let time = Some(each.time).filter(|&time| time != Time::MIN);
                let note = time
                    .into_iter()
                    .fold(Finding::new(Code::StampSetAside), Finding::at);
                each.findings.insert(0, note);
            }
            findings.extend(each.findings.into_iter().map(|finding| match is_spare {
                true => finding.having(Effect::Note).within(each.role),
                false => finding.within(each.role),
            }));
        }
    }
}
