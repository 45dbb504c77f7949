//! What the signatures in an XML document say, with each of their digests checked.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::canonical::Method;
use super::evidence;
use super::files::{Content, Ledger};
use super::names::{DSIG, DSIG_11, EXCLUSIVE, ds};
use super::proof::XmlProof;
use super::reference::Reference;
use super::signature::{Signature, Sources, properties, property, property_name};
use super::tree::{Node, Tree};
use crate::base::limits::{MAX_XML_NESTING, MAX_XML_REFERENCES};
use crate::format::Failure;
use crate::path::{Code, Finding};
use crate::standing::claim::{Basis, Claim};
use crate::{Error, Result};

/// Keeps a failure to read or write apart from what is wrong with the document.
pub(crate) fn sort<T>(result: Result<T, Failure>) -> std::io::Result<Result<T, Finding>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Io(error)) => Err(error),
        Err(Failure::Input(error)) => Ok(Err(Finding::unusable(&error))),
        Err(Failure::Refused(mut refusal)) => Ok(Err(refusal.0.swap_remove(0))),
    }
}

/// A signer whose signature cannot be checked, for this reason.
pub(crate) fn unreadable(why: Finding) -> Claim<'static> {
    let mut claim = Claim::new(Basis::Unreadable(match why.code() {
        Code::Unsupported => Error::Unsupported {
            what: "this signature",
        },
        _ => Error::malformed("signature", "it cannot be checked"),
    }));
    claim.findings.push(why);
    claim
}

/// Reads signatures into a ledger.
pub(crate) struct Reading<'r, 'c> {
    pub sources: Sources<'r>,
    pub ledger: &'r mut Ledger<'c>,
}

/// What one signature's references came to.
struct Tally<'a> {
    proof: XmlProof,
    findings: Vec<Finding>,
    /// Its number among the file's signers. A countersigner has none.
    signer: Option<usize>,
    /// The references to parts of its own document.
    inner: Vec<Reference<'a>>,
    /// Whether it refers to anything but its own parts.
    has_subject: bool,
    count: u64,
}

impl Reading<'_, '_> {
    /// Adds each signature of the document as a signer, and returns how many there were.
    pub fn document(&mut self, tree: &Tree<'_>) -> Result<usize, Failure> {
        let signatures = tree.top().outermost(ds("Signature"));
        self.ledger.admit(signatures.len())?;
        self.ledger.claims.findings.extend(tree.check_ids().err());
        let mut inner = Vec::new();
        for &element in &signatures {
            let number = self.ledger.claims.signers.len() + 1;
            let (claim, _) = self.signature(element, Ok(number), &mut inner)?;
            self.ledger.claims.signers.push(claim);
        }
        if !signatures.is_empty() && has_unsigned_part(tree.root(), &inner) {
            let finding = Finding::new(Code::PartNotSigned).with("the XML around the signed parts");
            self.ledger.claims.findings.push(finding);
        }
        Ok(signatures.len())
    }

    /// Reads the signer of this number, or else one that countersigns this value. Also returns the
    /// DER of the evidence that it holds.
    pub(super) fn signature<'a>(
        &mut self,
        element: Node<'a>,
        place: Result<usize, Node<'a>>,
        inner: &mut Vec<Reference<'a>>,
    ) -> Result<(Claim<'static>, Vec<Vec<u8>>), Failure> {
        let read = Signature::read(element).and_then(|signature| {
            XmlProof::read(&signature, &self.sources).map(|proof| (signature, proof))
        });
        let (signature, proof) = match read {
            Ok(read) => read,
            Err(finding) => return Ok((unreadable(finding), Vec::new())),
        };
        let mut tally = Tally {
            proof,
            findings: Vec::new(),
            signer: place.ok(),
            inner: Vec::new(),
            has_subject: false,
            count: 0,
        };
        self.references(&signature, signature.info, 0, &mut tally)?;
        tally.check_coverage(&signature, place.err());
        // Early XAdES binds the certificate by signing `KeyInfo`.
        let covers = |node| tally.inner.iter().any(|each| each.data.covers(node));
        let signs_key = signature.signed.and(signature.key_info).is_some_and(covers);
        inner.append(&mut tally.inner);

        let mut held = tally.proof.offered.clone();
        (held.iter()).for_each(|der| self.ledger.claims.material.add_certificate(der));
        tally.proof.narrow();
        let binds = signs_key || tally.proof.binds_certificate();
        let mut claim = Claim::new(Basis::Signature(Box::new(tally.proof)));
        claim.findings = tally.findings;
        read_signed_properties(&signature, &mut claim);
        let level = evidence::read(self, &signature, &mut claim, &mut held)?;
        claim.level = binds.then_some(level);
        Ok((claim, held))
    }

    /// Checks the references of a `SignedInfo` or of a `Manifest`.
    fn references<'a>(
        &mut self,
        signature: &Signature<'a>,
        list: Node<'a>,
        depth: u64,
        tally: &mut Tally<'a>,
    ) -> Result<(), Failure> {
        Error::check_limit("the nesting of manifests", MAX_XML_NESTING, depth)?;
        tally.count += list.all(ds("Reference")).count() as u64;
        let what = "the number of a signature's references";
        Error::check_limit(what, MAX_XML_REFERENCES, tally.count)?;
        for element in list.all(ds("Reference")) {
            match sort(self.reference(signature, element, tally))? {
                Ok(Some(manifest)) => self.references(signature, manifest, depth + 1, tally)?,
                Ok(None) => {}
                Err(finding) => {
                    tally.has_subject = true;
                    tally.findings.push(finding);
                }
            }
        }
        Ok(())
    }

    /// Checks one reference, and records what it signs. Returns the manifest that it is to, if any.
    fn reference<'a>(
        &mut self,
        signature: &Signature<'a>,
        element: Node<'a>,
        tally: &mut Tally<'a>,
    ) -> Result<Option<Node<'a>>, Failure> {
        // A file is referred to even if the rest of its reference is of no use.
        let uri = element.attribute("URI");
        let is_outside = uri.is_none_or(|uri| !uri.is_empty() && !uri.starts_with('#'));
        let file = is_outside
            .then(|| self.sources.files.find(uri))
            .transpose()?;
        // Anyone can add a countersignature, and it is not always checked.
        let signed = file.as_ref().filter(|_| tally.signer.is_some());
        (self.ledger.referred).extend(signed.map(|file| file.index));

        let reference = Reference::read(element)?;
        let hash = reference.digest.hash;
        tally.proof.note_hash(hash);
        let (digest, content) = match &file {
            Some(file) if reference.data.is_plain_file() => {
                let (digest, size) = self.sources.files.digest(file.index, hash)?;
                (digest, (Content::File(file.index), size))
            }
            _ => {
                let bytes = self.sources.transformed(&reference, &Method::IMPLIED)?;
                let size = bytes.len() as u64;
                (hash.digest(&bytes)?, (Content::Made(bytes.into()), size))
            }
        };

        let target = match (file, &reference.data.part) {
            (None, Some(part)) => target(signature, &reference, part.top),
            (file, _) => Target::Document(file.map(|file| file.name)),
        };
        let holds = *digest == *reference.digest.value;
        if !holds {
            tally.proof.intact = false;
            let name = match (&target, &reference.data.part) {
                (Target::Document(Some(name)), _) => name,
                (Target::Document(None), _) | (_, None) => "the document",
                (_, Some(part)) => part.top.name().1,
            };
            (tally.findings).push(Finding::new(Code::DigestMismatch).with(name));
        }
        tally
            .inner
            .extend(reference.data.part.is_some().then_some(reference));
        match target {
            Target::Own => {}
            Target::Manifest(manifest) => return Ok(Some(manifest)),
            Target::OtherSignature { is_signer } => tally.has_subject |= is_signer,
            Target::Document(name) => {
                tally.has_subject = true;
                // Only a signer's word makes a document of something.
                if tally.signer.is_some() {
                    self.ledger.record(name, content, tally.signer)?;
                }
            }
        }
        Ok(None)
    }
}

/// What a reference is to.
enum Target<'a> {
    /// With its name, unless it is the whole file.
    Document(Option<String>),
    /// The signature's own properties or key.
    Own,
    Manifest(Node<'a>),
    /// The value of a signature, which stands for a document only if it is a signer's.
    OtherSignature {
        is_signer: bool,
    },
}

fn target<'a>(signature: &Signature<'a>, reference: &Reference<'a>, top: Node<'a>) -> Target<'a> {
    let inside = top.is(ds("Object")).then(|| top.children());
    let inside = inside.and_then(|mut all| all.next().filter(|_| all.next().is_none()));
    let subject = inside.unwrap_or(top);
    let own = [signature.qualifying, signature.key_info];
    if subject.is(ds("Manifest")) && reference.data.covers(subject) {
        Target::Manifest(subject)
    } else if own.into_iter().flatten().any(|own| subject.is_within(own))
        || subject.is(ds("SignatureProperties"))
        || subject.is(ds("SignatureProperty"))
    {
        Target::Own
    } else if top.is(ds("SignatureValue")) {
        let outermost = top.upwards().filter(|each| each.is(ds("Signature"))).last();
        let is_signer = outermost.is_some() && outermost == top.upwards().nth(1);
        Target::OtherSignature { is_signer }
    } else if top == top.tree.top() || top == top.tree.root() {
        Target::Document(None)
    } else {
        let id = ["Id", "ID", "id"].iter().find_map(|id| top.attribute(id));
        let name = id.unwrap_or(top.name().1);
        Target::Document(Some(match reference.data.is_markup() {
            true => format!("{name}.xml"),
            false => name.into(),
        }))
    }
}

impl<'a> Tally<'a> {
    /// Notes what the signature must cover and does not. `countersigned` is the value that it is on.
    fn check_coverage(&mut self, signature: &Signature<'a>, countersigned: Option<Node<'a>>) {
        let inner = &self.inner;
        let covers = |node| inner.iter().any(|each| each.data.covers(node));
        // A reference that could not be followed may be the one that is looked for.
        let is_sure = (self.findings.iter()).all(|each| each.code() == Code::DigestMismatch);
        if is_sure && signature.signed.is_some_and(|signed| !covers(signed)) {
            self.findings.push(Finding::new(Code::PropertiesNotSigned));
        }
        // Moved aside, they keep their digest, and the signer would be judged without them.
        let mut parts = inner.iter().flat_map(|each| &each.data.part);
        if signature.signed.is_none()
            && countersigned.is_none()
            && parts.any(|part| is_properties(part.top))
        {
            let detail = "the signed properties are not in their place in the signature";
            self.findings
                .push(Finding::new(Code::Ambiguous).with(detail));
        }
        let lacks = match countersigned {
            Some(value) => (!covers(value)).then_some("the signature that it countersigns"),
            None => (!self.has_subject).then_some("a document"),
        };
        let finding = |what| Finding::new(Code::NothingSigned).with(what);
        self.findings.extend(lacks.filter(|_| is_sure).map(finding));

        let touches = |object| {
            let mut parts = inner.iter().flat_map(|each| &each.data.part);
            parts.any(|part| part.top.is_within(object))
        };
        let mut objects = signature.other_objects();
        if objects.by_ref().take(64).any(|each| !touches(each)) || objects.next().is_some() {
            let finding = Finding::new(Code::PartNotSigned).with("an object in the signature");
            self.findings.push(finding);
        } else if let Some(element) = foreign_element(signature, inner) {
            let detail = format_args!("the element {} in the signature", element.name().1);
            (self.findings).push(Finding::new(Code::PartNotSigned).with(detail));
        }
    }
}

/// An element of a signature that is neither signed nor XMLDSig's or XAdES's. A program that looks
/// for an element by its name may find that one.
fn foreign_element<'a>(
    signature: &Signature<'a>,
    references: &[Reference<'a>],
) -> Option<Node<'a>> {
    let parts = references.iter().flat_map(|each| &each.data.part);
    let signed = BTreeSet::from_iter(parts.map(|part| part.top.id.index()));
    let mut pending = Vec::from_iter(signature.element.children());
    while let Some(node) = pending.pop() {
        // A countersignature answers for its own.
        let holder = node.upwards().nth(1).and_then(property_name);
        let is_counter = holder == Some("CounterSignature") && node.is(ds("Signature"));
        if is_counter || node == signature.info || signed.contains(&node.id.index()) {
            continue;
        }
        if property_name(node).is_none() && ![DSIG, DSIG_11, EXCLUSIVE].contains(&node.name().0) {
            return Some(node);
        }
        pending.extend(node.children());
    }
    None
}

/// Whether it is `SignedProperties`, or one of the two elements that hold those.
fn is_properties(node: Node<'_>) -> bool {
    let object = node.is(ds("Object")).then_some(node);
    let qualifying = properties(object, "QualifyingProperties").next();
    property_name(node) == Some("SignedProperties")
        || properties(qualifying.or(Some(node)), "SignedProperties")
            .next()
            .is_some()
}

/// Whether the document has anything but signatures and what they refer to.
fn has_unsigned_part(root: Node<'_>, references: &[Reference<'_>]) -> bool {
    let is_signature = |node: Node<'_>| node.is(ds("Signature"));
    // As `XAdESSignatures` and `document-signatures`. Any other root may say something itself.
    let is_holder = root.name().1.to_ascii_lowercase().ends_with("signatures");
    let is_bare = is_signature(root) || is_holder && root.children().all(is_signature);
    !is_bare && !references.iter().any(|each| each.data.covers(root))
}

fn read_signed_properties(signature: &Signature<'_>, claim: &mut Claim<'_>) {
    let own = || properties(signature.signed, "SignedSignatureProperties");
    match property(own(), "SigningTime") {
        Ok(time) => match time.map(|time| time.text().parse()).transpose() {
            Ok(time) => claim.signing_time = time,
            Err(error) => {
                (claim.findings).push(Finding::new(Code::SigningTimeNotChecked).with(error));
            }
        },
        Err(finding) => claim.findings.push(finding),
    }
    let lists = own().chain(properties(signature.signed, "SignedDataObjectProperties"));
    let names = lists.flat_map(Node::children).map(|each| each.name().1);
    let is_read = |name: &str| {
        name.starts_with("Signing") || name.ends_with("TimeStamp") || name == "DataObjectFormat"
    };
    let unread = names.filter(|name| !is_read(name)).take(16);
    (claim.findings).extend(unread.map(|name| Finding::new(Code::AttributeNotChecked).with(name)));
}
