//! Getting a time-stamp (RFC 3161), and checking it as far as that needs no anchor.

use alloc::vec::Vec;

use super::SignerReport;
use crate::asn1::{self, INTEGER, write};
use crate::cms::time_stamp::{self, TimeStamp};
use crate::path::online::failure;
use crate::path::run::Run;
use crate::path::{Code, Effect, FetchPurpose, FetchRequest, Finding, Network, Role, Trust, rules};
use crate::{Hash, Time};

/// A time-stamp server.
#[derive(Clone, Copy)]
pub(crate) struct Server<'a> {
    pub url: &'a str,
    /// Whether the address comes from a certificate, so that the rule on private addresses holds.
    pub is_from_certificate: bool,
}

impl Trust {
    /// Has the server stamp a digest. The token's nonce, imprint, time and signature are checked, and its
    /// server's usage, but not whether that server is to be trusted. Also returns what could not
    /// be checked.
    pub(crate) fn request_stamp(
        &self,
        server: Server,
        (hash, digest): (Hash, &[u8]),
        now: Time,
        network: &mut Network,
    ) -> Result<(TimeStamp, Vec<Finding>), Finding> {
        let url = server.url;
        let failed = |error| failure(url, error);
        // A positive INTEGER with no leading zero, of the 64 bits that every server takes.
        let mut nonce = network.nonce().map_err(failed)?[..8].to_vec();
        nonce[0] = nonce[0] & 0x7f | 0x40;
        let body = time_stamp::request(hash, digest, &write::element(INTEGER, &[&nonce]));
        let request = FetchRequest::new(FetchPurpose::TimeStamp, url, Some(body.map_err(failed)?));
        let request = request.named_by_certificate(server.is_from_certificate);
        let reply = network.fetch(&request).map_err(|why| failure(url, why))?;
        let reply = asn1::to_der(&reply, "time-stamp").map_err(failed)?.0;
        let stamp = TimeStamp::from_der(&reply).map_err(failed)?;
        if stamp.info.nonce != Some(nonce) {
            return Err(failure(url, "the token lacks the request's nonce"));
        }
        if stamp.imprint() != Ok((hash, digest)) {
            return Err(failure(url, Code::ImprintMismatch.text()));
        }

        let (mut run, mut report) = (Run::new(self, now, None), SignerReport::new());
        for certificate in stamp.certificates() {
            run.add_certificate(certificate);
        }
        run.check_token(&stamp, &[], &mut report);
        if let Some(certificate) = &report.certificate {
            report
                .findings
                .extend(rules::time_stamp_server(certificate));
            report
                .findings
                .extend(rules::dates(certificate, stamp.time()));
        }
        let is_wrong = |each: &&Finding| {
            each.effect() == Effect::Failed
                || matches!(
                    each.code(),
                    Code::Malformed | Code::StampInFuture | Code::StampOtherServer
                )
        };
        if let Some(wrong) = report.findings.iter().find(is_wrong) {
            return Err(failure(url, wrong));
        }
        (report.findings).retain(|each| each.effect() == Effect::Indeterminate);
        let unchecked = |each: Finding| each.within(Role::TimeStamp).having(Effect::NotChecked);
        Ok((stamp, report.findings.into_iter().map(unchecked).collect()))
    }
}
