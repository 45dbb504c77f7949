//! What a container says: who signed which of its files.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::container::Container;
use super::layout::Purpose;
use super::manifest::check_listing;
use super::parts::{Part, Parts};
use crate::format::Failure;
use crate::format::xades::canonical::Work;
use crate::format::xades::claims::{Reading, sort, unreadable};
use crate::format::xades::files::{Content, Files, Ledger};
use crate::format::xades::signature::Sources;
use crate::format::xades::text::Text;
use crate::format::xades::tree::Tree;
use crate::path::{Code, Effect, Finding};
use crate::standing::Level;
use crate::standing::claim::{Basis, Claim, Stamp};
use crate::x509::proof::{Checked, Proof};
use crate::{Certificate, Error, Hash, LoadOptions};

/// A signature over a manifest, which is no better than the digests in that.
struct OverManifest<'a> {
    proof: Box<dyn Proof + 'a>,
    is_weak: bool,
    is_intact: bool,
}

impl Proof for OverManifest<'_> {
    fn number(&self) -> Option<&[u8]> {
        self.proof.number()
    }

    fn names(&self, certificate: &Certificate) -> bool {
        self.proof.names(certificate)
    }

    fn check(&self, certificate: &Certificate, options: &LoadOptions) -> Checked {
        let mut checked = self.proof.check(certificate, options);
        checked.hash = self.is_weak.then_some(Hash::Sha1).or(checked.hash);
        if checked.result.is_ok() {
            checked.result = checked.require(self.is_intact, "what it covers was changed");
        }
        checked
    }
}

impl Parts {
    /// Time-stamps stand for signers only if there is no signature, and pass only if `allow_alone`.
    pub fn ledger(
        &self,
        container: &mut Container<'_>,
        allow_alone: bool,
    ) -> Result<Ledger<'_>, Failure> {
        let mut ledger = Ledger::new(self.format);
        ledger.claims.findings.clone_from(&self.findings);
        xml_signers(container, &mut ledger)?;
        let mut used = BTreeSet::new();
        for part in &self.messages {
            let signers = part.read.as_ref().map(|message| {
                let own = message.claims();
                ledger.claims.material.append(own.material);
                ledger.claims.findings.extend(own.findings);
                let name = &container.entries[part.entry].name;
                let idle = || Finding::new(Code::FileNotSigned).with(name);
                (ledger.claims.findings).extend(own.signers.is_empty().then(idle));
                own.signers
            });
            for claim in signers.unwrap_or_else(|why| [unreadable(why.clone())].into()) {
                self.add(container, (part, claim), &mut used, &mut ledger)?;
            }
        }
        if ledger.claims.signers.is_empty() {
            for part in &self.stamps {
                let claim = (part.read.clone())
                    .map_or_else(unreadable, |stamp| Claim::new(Basis::Token(stamp)));
                self.add(container, (part, claim), &mut used, &mut ledger)?;
                used.insert(part.entry);
            }
            let alone = (!allow_alone).then(|| Finding::new(Code::TimeStampAlone));
            ledger.claims.findings.extend(alone);
        }
        if ledger.claims.signers.is_empty() {
            let (expected, found) = ("an ASiC container", "a ZIP archive with no signature");
            return Err(Error::WrongKind { expected, found }.into());
        }

        let findings = &mut ledger.claims.findings;
        for part in self.stamps.iter().chain(&self.archives) {
            findings.extend_from_slice(&part.findings);
            if !used.contains(&part.entry) {
                let name = &container.entries[part.entry].name;
                findings.push(match &part.read {
                    Ok(Stamp { mismatch: None, .. }) => Finding::new(Code::PartNotSigned)
                        .with(format_args!("{name}, a time-stamp that is no signer's")),
                    Ok(Stamp {
                        mismatch: Some(why),
                        ..
                    })
                    | Err(why) => why.clone().subject_is(name),
                });
            }
        }
        findings.extend(sort(check_listing(container))?.unwrap_or_else(|why| [why].into()));
        note_unsigned(container, &mut ledger);
        Ok(ledger)
    }

    /// Adds the signer of a part, with the archive time-stamps that cover it, which go to `used`.
    fn add<'a, T>(
        &self,
        container: &Container<'_>,
        (part, mut claim): (&Part<T>, Claim<'a>),
        used: &mut BTreeSet<usize>,
        ledger: &mut Ledger<'a>,
    ) -> Result<(), Error> {
        ledger.admit(1 + claim.counters.len())?;
        claim.findings.extend_from_slice(&part.findings);
        claim.basis = match claim.basis {
            Basis::Signature(proof) => Basis::Signature(Box::new(OverManifest {
                proof,
                is_weak: part.is_weak,
                is_intact: (part.findings.iter()).all(|each| each.code() != Code::DigestMismatch),
            })),
            other => {
                claim.caveats.extend(part.is_weak.then(weak));
                other
            }
        };
        let files = || part.files.iter().map(|file| file.index);
        for archive in &self.archives {
            let listed: BTreeSet<_> = archive.files.iter().map(|file| file.index).collect();
            let is_covered =
                (files().chain(part.over).chain([part.entry])).all(|each| listed.contains(&each));
            if let (Ok(stamp), Basis::Signature(_) | Basis::Token(_), true) =
                (&archive.read, &claim.basis, is_covered)
            {
                let mut stamp = self.covering(stamp.clone(), &listed);
                let fault = archive
                    .findings
                    .first()
                    .cloned()
                    .or(archive.is_weak.then(weak));
                stamp.mismatch = stamp.mismatch.or(fault);
                claim.stamps.push(stamp);
                claim.level = claim.level.map(|own| {
                    if own == Level::Cms {
                        own
                    } else {
                        Level::Archive
                    }
                });
                used.insert(archive.entry);
            }
        }
        ledger.claims.signers.push(claim);
        let signer = Some(ledger.claims.signers.len());
        for file in &part.files {
            let content = (
                Content::File(file.index),
                container.entries[file.index].size,
            );
            ledger.record(Some(file.name.clone()), content, signer)?;
        }
        ledger.referred.extend(files());
        Ok(())
    }

    /// An archive time-stamp covers whatever stands in the signatures and tokens that it lists.
    fn covering(&self, stamp: Stamp<'static>, listed: &BTreeSet<usize>) -> Stamp<'static> {
        let files = self
            .bytes
            .iter()
            .filter(|(entry, _)| listed.contains(entry));
        let files: Vec<Rc<[u8]>> = files.map(|(_, bytes)| bytes.clone()).collect();
        stamp.covering(move |der| {
            files
                .iter()
                .any(|file| memchr::memmem::find(file, der).is_some())
        })
    }
}

fn weak() -> Finding {
    Finding::new(Code::Weak).with("sha1, in the manifest of a time-stamp")
}

fn xml_signers(container: &mut Container<'_>, ledger: &mut Ledger<'_>) -> Result<(), Failure> {
    let work = &Work::new();
    for entry in container.all(Purpose::Xades) {
        let count = container.load(entry).and_then(|bytes| {
            let text = Text::decode(&bytes)?;
            drop(bytes);
            let sources = Sources {
                files: container,
                work,
            };
            Reading { sources, ledger }.document(&Tree::parse(&text.string)?)
        });
        let name = &container.entries[entry].name;
        match count {
            Err(limit @ Failure::Input(Error::LimitExceeded { .. })) => return Err(limit),
            Ok(0) => (ledger.claims.findings).push(Finding::new(Code::FileNotSigned).with(name)),
            count => {
                let why = sort(count)?.err().map(|why| why.subject_is(name));
                ledger.claims.signers.extend(why.map(unreadable));
            }
        }
    }
    Ok(())
}

fn note_unsigned(container: &Container<'_>, ledger: &mut Ledger<'_>) {
    // A signature that cannot be read may be the one that covers them.
    let mut signers = ledger.claims.signers.iter();
    let effect = match signers.any(|claim| matches!(claim.basis, Basis::Unreadable(_))) {
        true => Effect::Indeterminate,
        false => Effect::Failed,
    };
    let entries = container.entries.iter().enumerate();
    for (_, entry) in entries.filter(|(index, _)| !ledger.referred.contains(index)) {
        ledger.claims.findings.push(match entry.purpose() {
            Purpose::Document => Finding::new(Code::FileNotSigned)
                .having(effect)
                .with(&entry.name),
            Purpose::Unread => Finding::new(Code::PartNotSigned).with(&entry.name),
            _ => continue,
        });
    }
}
