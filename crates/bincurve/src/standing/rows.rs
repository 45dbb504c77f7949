//! A report as rows of a table.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Report, SignerReport};
use crate::path::{Effect, Finding, Verdict};

impl Report {
    /// The names of the cells of [`rows`](Self::rows).
    pub const COLUMNS: [&str; 11] = [
        "file",
        "format",
        "verdict",
        "common_name",
        "organization",
        "rnokpp",
        "edrpou",
        "signing_time",
        "time_stamp",
        "level",
        "reasons",
    ];

    /// One row for each signer, or one for a file with none. The verdict is the whole file's, so
    /// that no row of a file that did not pass says that it did. It is empty if the signatures
    /// hold and nothing else was checked. Nothing in a cell is escaped.
    pub fn rows(&self) -> Vec<[String; 11]> {
        fn cell(text: Option<impl ToString>) -> String {
            text.map(|text| text.to_string()).unwrap_or_default()
        }

        let is_reason =
            |each: &&Finding| matches!(each.effect(), Effect::Failed | Effect::Indeterminate);
        let all: Vec<_> = self.findings().filter(is_reason).collect();
        let verdict = Some(self.outcome());
        let verdict = verdict.filter(|&own| own != Verdict::Passed || self.is_valid());
        let row = |signer: Option<&SignerReport>| {
            let certificate = signer.and_then(SignerReport::certificate);
            let name = |attribute| certificate.and_then(|each| each.subject().get(attribute));
            let own = signer
                .iter()
                .flat_map(|signer| signer.findings())
                .filter(is_reason);
            let mut reasons: Vec<_> = own
                .chain(all.first().copied())
                .map(Finding::to_string)
                .collect();
            if let [first @ .., last] = &reasons[..]
                && first.contains(last)
            {
                reasons.pop();
            }
            [
                cell(self.file()),
                cell(self.format().map(|format| format.name())),
                cell(verdict.map(Verdict::name)),
                cell(name("CN")),
                cell(name("O")),
                cell(certificate.and_then(|each| each.rnokpp())),
                cell(certificate.and_then(|each| each.edrpou())),
                cell(signer.and_then(SignerReport::signing_time)),
                cell(signer.and_then(SignerReport::time_stamp)),
                cell(signer.and_then(|signer| Some(signer.level()?.name()))),
                reasons.join("; "),
            ]
        };
        match self.signers() {
            [] => [row(None)].into(),
            signers => signers.iter().map(Some).map(row).collect(),
        }
    }
}
