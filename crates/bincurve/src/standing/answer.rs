//! What can be said of a document with the trust that the caller has, however little that is.

use super::Report;
use super::claim::Claims;
use super::judge::Inquiry;
use crate::path::{Code, Finding, Network, Trust};

impl Trust {
    /// As [`judge`](Self::judge), but with no anchor only the signatures are checked. That is all
    /// that a caller asks who names the signers. To anyone else it shows nothing.
    pub(crate) fn answer(
        &self,
        claims: &Claims,
        inquiry: &Inquiry,
        network: Option<&mut Network>,
    ) -> Report {
        if inquiry.signatures_only || self.has_anchors() {
            return self.judge(claims, inquiry, network);
        }
        let alone = Inquiry {
            signatures_only: true,
            ..*inquiry
        };
        let mut report = self.judge(claims, &alone, None);
        if !inquiry.preferred.is_empty() {
            return report;
        }
        for signer in &mut report.signers {
            signer
                .findings
                .push(Finding::new(Code::NoPath).with("no anchor was given"));
            // With a verdict, only time-stamps that pass are reported.
            (signer.time_stamp, signer.content_time_stamp) = (None, None);
            signer.archive_time_stamp = None;
        }
        report.finish(true)
    }
}

impl Report {
    /// Takes in the report on the message that is this one's innermost document. Those who signed
    /// that message signed what is in it.
    pub(crate) fn around(mut self, inner: Self) -> Self {
        let count = self.signers.len();
        self.documents
            .extend(inner.documents.into_iter().map(|mut document| {
                let own = document.signers.iter().map(|number| count + number);
                document.signers = (1..=count).chain(own).collect();
                document
            }));
        self.signers.extend(inner.signers);
        self.add(inner.own);
        self
    }
}
