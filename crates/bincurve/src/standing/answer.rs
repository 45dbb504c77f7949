//! What can be said of a document with the trust that the caller has, however little that is.

use super::claim::Claims;
use super::judge::Inquiry;
use super::{Format, Report};
use crate::Certificate;
use crate::path::{Code, Finding, Network, Trust, Verdict};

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
        // Following each chain as far as it goes tells the caller which root to get.
        let traced = self.judge(claims, inquiry, None).signers;
        for (signer, traced) in report.signers.iter_mut().zip(traced) {
            let is_own = |each: &Finding| each.code() == Code::NoPath && each.role().is_none();
            let end = traced.findings.into_iter().find(is_own);
            let end = end.unwrap_or_else(|| Finding::new(Code::NoPath));
            signer.findings.push(end.with("no anchor was given"));
            // With a verdict, only time-stamps that pass are reported.
            (signer.time_stamp, signer.content_time_stamp) = (None, None);
            signer.archive_time_stamp = None;
        }
        report.finish(true)
    }
}

impl Report {
    /// With no anchor, anyone can add a document or cover a page, and sign that under any name. So
    /// one of the `known` must have signed all that the file shows.
    pub(crate) fn doubt_strangers(&mut self, known: &[Certificate]) {
        let shown = match self.format {
            _ if self.outcome() != Verdict::Passed => return,
            // The innermost message, and the last revision, are what the others lead to.
            Some(Format::Cades | Format::Pades) => {
                &self.documents[self.documents.len().saturating_sub(1)..]
            }
            _ => &self.documents[..],
        };
        let is_known = |number: &usize| {
            let signer = self
                .signers
                .get(number - 1)
                .and_then(|each| each.certificate());
            signer.is_some_and(|own| known.contains(own))
        };
        if let Some(document) = shown.iter().find(|each| !each.signers.iter().any(is_known)) {
            let name = document.name.as_deref().unwrap_or("a document");
            let why = format_args!("none of the given certificates signed {name}");
            self.add([Finding::new(Code::NoPath).with(why)]);
        }
    }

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
