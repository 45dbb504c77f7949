//! A report as a tree of values for programs, and as text for people.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use super::report::Kind;
use super::{Document, Format, Report, SignerReport};
use crate::path::finding::quote;
use crate::path::{Cause, Effect, Finding, Role, Verdict};
use crate::x509::holder::NAME_FIELDS;
use crate::{Certificate, Error, Value};

type Fields = Vec<(&'static str, Value)>;

/// How many of a certificate's policies, statements or usages are shown for each of its signers.
const MAX_LISTED: usize = 64;

fn optional(text: Option<impl ToString>) -> Value {
    text.map_or(Value::Null, Value::text)
}

fn texts(list: impl IntoIterator<Item = impl ToString>) -> Value {
    Value::List(list.into_iter().map(Value::text).collect())
}

fn listed(list: &[String]) -> Value {
    let more = (list.len() > MAX_LISTED).then(|| format!("and {} more", list.len() - MAX_LISTED));
    texts(list.iter().take(MAX_LISTED).map(quote).chain(more))
}

/// Naming each of very many usages again for each signer would cost their product.
fn usages(certificate: &Certificate) -> Value {
    match &certificate.readable().extended_key_usage {
        Some(usage) if usage.purposes.len() > MAX_LISTED => listed(&usage.purposes),
        _ => listed(&certificate.usages()),
    }
}

/// A finding, and the number of its signer in a report on the whole message.
struct Numbered<'a>(Option<usize>, &'a Finding);

impl Numbered<'_> {
    fn is_reason(&self) -> bool {
        self.1.effect() != Effect::NotChecked
    }

    fn to_value(&self) -> Value {
        let Self(signer, finding) = *self;
        Value::Record(vec![
            ("code", Value::text(finding.code().name())),
            ("effect", Value::text(finding.effect().name())),
            (
                "signer",
                signer.map_or(Value::Null, |number| Value::Number(number as u64)),
            ),
            ("role", optional(finding.role().map(Role::name))),
            ("subject", optional(finding.subject())),
            ("time", optional(finding.time())),
            ("cause", optional(finding.cause().map(Cause::name))),
            ("missing", optional(finding.missing())),
            ("issuer", optional(finding.issuer())),
            ("serial_number", optional(finding.serial_number())),
            ("key_identifier", optional(finding.key_identifier())),
            ("address", optional(finding.address())),
            ("detail", optional(finding.detail())),
            ("text", Value::text(finding)),
            ("remedy", optional(finding.remedy())),
        ])
    }
}

impl Finding {
    /// The finding with the keys that a report's JSON gives it.
    pub fn to_value(&self) -> Value {
        Numbered(None, self).to_value()
    }
}

/// The sentences of the reasons, or of what was not checked.
fn sentences(findings: &[Numbered], reasons: bool, name_signers: bool) -> Vec<String> {
    let chosen = findings.iter().filter(|each| each.is_reason() == reasons);
    let sentences = chosen.map(|Numbered(signer, finding)| {
        let signer = signer
            .filter(|_| name_signers)
            .map(|number| format!("signer {number}: "));
        let remedy = finding
            .remedy()
            .map(|remedy| format!("; to settle it, {remedy}"));
        format!(
            "{}{finding}{}",
            signer.unwrap_or_default(),
            remedy.unwrap_or_default()
        )
    });
    sentences.collect()
}

fn finding_fields(findings: &[Numbered], name_signers: bool) -> Fields {
    vec![
        ("reasons", texts(sentences(findings, true, name_signers))),
        (
            "not_checked",
            texts(sentences(findings, false, name_signers)),
        ),
        (
            "findings",
            Value::List(findings.iter().map(Numbered::to_value).collect()),
        ),
    ]
}

impl SignerReport {
    /// What is known of the signer, apart from findings.
    fn facts(&self) -> Fields {
        let certificate = self.certificate.as_ref();
        let extensions = certificate.map(Certificate::readable);
        let serial_number = certificate.map(|each| Value::hex(each.serial_number()));
        let names = NAME_FIELDS.map(|(key, attribute)| {
            let text = certificate.and_then(|each| each.subject().get(attribute));
            (key, optional(text.map(quote)))
        });
        let qualified = certificate.map_or(Value::Null, |each| Value::Flag(each.is_qualified()));
        let mut facts = vec![
            ("subject", optional(certificate.map(Certificate::subject))),
            ("issuer", optional(certificate.map(Certificate::issuer))),
            ("serial_number", serial_number.unwrap_or(Value::Null)),
            (
                "rnokpp",
                optional(certificate.and_then(Certificate::rnokpp).map(quote)),
            ),
            (
                "edrpou",
                optional(certificate.and_then(Certificate::edrpou).map(quote)),
            ),
            ("qualified", qualified),
            ("usages", certificate.map_or(listed(&[]), usages)),
            (
                "policies",
                listed(extensions.map_or(&[], |all| &all.policies)),
            ),
            (
                "qc_statements",
                listed(extensions.map_or(&[], |all| &all.qc_statements)),
            ),
            ("hash", optional(self.hash)),
            (
                "signature_hash",
                optional(self.signature_hash.filter(|&hash| Some(hash) != self.hash)),
            ),
            ("level", optional(self.level)),
            ("signing_time", optional(self.signing_time)),
            ("content_time_stamp", optional(self.content_time_stamp)),
            ("time_stamp", optional(self.time_stamp)),
            ("archive_time_stamp", optional(self.archive_time_stamp)),
            ("validation_time", optional(self.validation_time)),
            (
                "path",
                texts(self.path.iter().map(|each| quote(each.subject()))),
            ),
        ];
        facts.splice(1..1, names);
        facts
    }

    fn valid(&self) -> Value {
        match Verdict::of(&self.findings) {
            Verdict::Passed => Value::Flag(true),
            Verdict::Failed => Value::Flag(false),
            Verdict::Indeterminate => Value::Null,
        }
    }

    fn problem(&self) -> Option<String> {
        let error = self.result.as_ref().err().map(Error::to_string);
        let gravest = self
            .findings
            .first()
            .filter(|each| Verdict::of([*each]) != Verdict::Passed);
        (self.fault.map(String::from).or(error)).or(gravest.map(Finding::to_string))
    }

    fn to_value(&self) -> Value {
        let findings: Vec<_> = self
            .findings
            .iter()
            .map(|each| Numbered(None, each))
            .collect();
        let counters = self.countersignatures.iter().map(Self::to_value);
        let mut fields = self.facts();
        fields.extend([
            ("valid", self.valid()),
            ("problem", optional(self.problem())),
            ("verdict", optional(self.verdict())),
        ]);
        fields.extend(finding_fields(&findings, false));
        fields.push(("countersignatures", Value::List(counters.collect())));
        Value::Record(fields)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        let outcome = match self.verdict() {
            Some(verdict) => ("verdict", Value::text(verdict)),
            None => ("valid", self.valid()),
        };
        for (key, value) in self.facts().into_iter().chain([outcome]) {
            let lines = match value {
                Value::Null => Vec::new(),
                // The subject shows those.
                _ if NAME_FIELDS.iter().any(|(name, _)| *name == key) => Vec::new(),
                Value::Flag(false) if key == "qualified" => Vec::new(),
                Value::List(items) if key == "path" || items.is_empty() => items,
                Value::List(items) => {
                    vec![Value::text(
                        items
                            .iter()
                            .map(Value::to_string)
                            .collect::<Vec<_>>()
                            .join(", "),
                    )]
                }
                value => vec![value],
            };
            let mut label = format!("{}:", key.replace('_', " "));
            for line in lines {
                writeln!(f, "{:indent$}{:<20}{line}", "", core::mem::take(&mut label))?;
            }
        }
        self.countersignatures.iter().try_for_each(|counter| {
            writeln!(f, "{:indent$}countersigned by:", "")?;
            counter.write(f, indent + 4)
        })
    }
}

impl Document {
    fn to_value(&self) -> Value {
        let signers = self
            .signers
            .iter()
            .map(|&number| Value::Number(number as u64));
        Value::Record(vec![
            ("name", optional(self.name.as_ref())),
            ("size", self.size.map_or(Value::Null, Value::Number)),
            ("signers", Value::List(signers.collect())),
        ])
    }
}

impl Report {
    fn numbered(&self) -> Vec<Numbered<'_>> {
        let signers = self.signers.iter().zip(1..);
        let theirs = signers.flat_map(|(signer, number)| {
            (signer.findings.iter()).map(move |finding| Numbered(Some(number), finding))
        });
        let mut all: Vec<_> = theirs
            .chain(self.own.iter().map(|each| Numbered(None, each)))
            .collect();
        all.sort_by_key(|each| each.1.effect() as u8);
        all
    }

    /// The report with the keys of `bincurve verify-cms --json`. That on a certificate also has
    /// its one signer's facts at the top.
    pub fn to_value(&self) -> Value {
        let kind = match self.kind {
            Kind::Message => "signed message",
            Kind::TimeStamp => "time-stamp",
            Kind::Certificate => "certificate",
        };
        let mut fields = vec![
            ("kind", Value::text(kind)),
            ("valid", Value::Flag(self.outcome() == Verdict::Passed)),
            ("verdict", optional(self.verdict())),
        ];
        if self.kind == Kind::Certificate {
            fields.extend(self.signers.iter().flat_map(SignerReport::facts));
        } else {
            let documents = self.documents.iter().map(Document::to_value).collect();
            fields.splice(
                ..0,
                [
                    ("file", optional(self.file())),
                    ("format", optional(self.format)),
                ],
            );
            fields.push(("documents", Value::List(documents)));
        }
        fields.extend(finding_fields(&self.numbered(), self.signers.len() > 1));
        fields.push((
            "signers",
            Value::List(self.signers.iter().map(SignerReport::to_value).collect()),
        ));
        Value::Record(fields)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.signers.len();
        for (signer, number) in self.signers.iter().zip(1..) {
            if count > 1 {
                writeln!(f, "signer {number}")?;
            }
            signer.write(f, 0)?;
            writeln!(f)?;
        }
        // A lone CMS message has one document, which all its signers signed.
        let is_plain = self.format == Some(Format::Cades) && self.documents.len() == 1;
        for document in self.documents.iter().filter(|_| !is_plain) {
            let name = quote(document.name.as_deref().unwrap_or("(no name)"));
            let size = document
                .size
                .map(|size| format!(", {size} bytes"))
                .unwrap_or_default();
            match texts(&document.signers).to_string().as_str() {
                "" => writeln!(f, "document: {name}{size}, signed by nobody")?,
                signers => writeln!(f, "document: {name}{size}, signed by signer {signers}")?,
            }
        }
        match (self.verdict(), count) {
            (Some(verdict), _) => write!(f, "the verdict is {verdict}")?,
            (None, _) if self.outcome() != Verdict::Passed => {
                f.write_str("not every signature holds")?
            }
            (None, 1) => f.write_str("the signature is valid")?,
            (None, _) => write!(f, "all {count} signatures are valid")?,
        }
        if self.kind == Kind::TimeStamp {
            f.write_str(
                "\nthis is a time-stamp: it can show that data existed, not that anyone signed it",
            )?;
        }
        let findings = self.numbered();
        for (label, reasons) in [("reason", true), ("not checked", false)] {
            for sentence in sentences(&findings, reasons, count > 1) {
                write!(f, "\n{label}: {sentence}")?;
            }
        }
        Ok(())
    }
}
