//! The report on a certificate alone.

use alloc::vec::Vec;

use super::report::Kind;
use super::{Report, SignerReport};
use crate::path::question::Moment;
use crate::path::rules::Use;
use crate::path::run::Run;
use crate::path::{Network, Trust};
use crate::{Certificate, Time};

impl Trust {
    /// Validates a certificate at `now`, for any use. `others` are candidates for its path.
    pub fn verify_certificate(
        &self,
        certificate: &Certificate,
        others: &[Certificate],
        now: Time,
        network: Option<&mut Network>,
    ) -> Report {
        self.verify_certificate_at(certificate, others, now, now, network)
    }

    /// The same, with `now` taken as the present while the caller's clock says `clock`. Revocation
    /// data counts if it is dated by the later of the two.
    pub fn verify_certificate_at(
        &self,
        certificate: &Certificate,
        others: &[Certificate],
        now: Time,
        clock: Time,
        network: Option<&mut Network>,
    ) -> Report {
        let mut run = Run::new(self, now, network);
        run.clock = clock;
        for other in others {
            run.add_certificate(other);
        }
        let path = run.path(certificate, Use::Any, Moment::present(now));
        let mut holder = SignerReport::new();
        (holder.certificate, holder.validation_time) = (Some(certificate.clone()), Some(now));
        (holder.path, holder.findings) = (path.certificates, path.findings);
        holder
            .findings
            .extend(self.waiver().into_iter().chain(run.overrun()));
        Report::new(Kind::Certificate, [holder].into(), Vec::new()).finish(true)
    }
}
