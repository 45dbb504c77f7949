//! Adding a signature to XML.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::canonical::{Method, Part, Without, Work};
use super::files::{File, media_type, uri_of};
use super::markup::{DECLARATION, Draft, Leaves, Subject};
use super::names::{ASIC, ds, unsupported};
use super::signature::{Signature, Sources};
use super::text::Text;
use super::tree::{Edit, Node, Tree};
use crate::Hash;
use crate::cms::signatory::Signatory;
use crate::format::Failure;
use crate::format::job::{Job, stamp_hash};
use crate::path::Finding;

/// What a new signature is over.
#[derive(Clone, Copy)]
pub(crate) enum Over<'a> {
    /// The document that it goes into.
    Document {
        more_signers: bool,
    },
    Files(&'a [File]),
}

/// A file for the signatures of a container, with none yet.
#[cfg(feature = "asic")]
pub(crate) fn holder() -> Text {
    let root = format!(r#"<asic:XAdESSignatures xmlns:asic="{ASIC}"></asic:XAdESSignatures>"#);
    Text::new([DECLARATION, &root].concat())
}

/// Signs, and puts the signature last in `text`. If that is empty, it becomes the whole of it.
/// Returns the number of signatures before it.
pub(super) fn add(
    text: &mut Text,
    over: Over<'_>,
    sources: &mut Sources<'_>,
    (signer, job): (&Signatory, &mut Job<'_, '_>),
) -> Result<usize, Failure> {
    if text.string.is_empty() && matches!(over, Over::Files(_)) {
        let markup = signature(&Tree::parse("<none/>")?, over, sources, signer, job)?;
        text.string = [DECLARATION, &markup].concat();
        return Ok(0);
    }
    let tree = Tree::parse(&text.string)?;
    tree.check_ids()?;
    let (root, markup) = (tree.root(), signature(&tree, over, sources, signer, job)?);
    let edit = match (root.is(ds("Signature")), over) {
        (false, _) => root.appending(&markup),
        (true, Over::Document { .. }) => {
            return Err(unsupported("a second signer of a document inside a signature").into());
        }
        // A document has one root, so two signatures need an element around them.
        (true, Over::Files(_)) => {
            let first = &text.string[root.range()];
            let both = format!(
                r#"<asic:XAdESSignatures xmlns:asic="{ASIC}">{first}{markup}</asic:XAdESSignatures>"#
            );
            Edit(root.range(), both)
        }
    };
    let place = tree.top().outermost(ds("Signature")).len();
    drop(tree);
    edit.apply(&mut text.string);
    Ok(place)
}

/// The markup of a signature that is to go into `tree`.
fn signature(
    tree: &Tree<'_>,
    over: Over<'_>,
    sources: &mut Sources<'_>,
    signer: &Signatory,
    job: &mut Job<'_, '_>,
) -> Result<String, Failure> {
    let (algorithm, hash) = (signer.algorithm, signer.algorithm.hash());
    // Before anything is read or fetched.
    super::names::signature_uri(algorithm)?;
    let mut all = job.content_time_stamp.then(|| stamp_hash(hash).hasher());
    let mut subjects = Vec::new();
    match over {
        Over::Document { more_signers } => {
            let is_alone = !more_signers && tree.top().outermost(ds("Signature")).is_empty();
            let part = Part {
                top: tree.top(),
                comments: false,
                without: Without::Signatures,
            };
            let bytes = part.canonical(&Method::EXCLUSIVE, sources.work)?;
            all.iter_mut().for_each(|all| all.update(&bytes));
            subjects.push(Subject {
                uri: String::new(),
                media_type: "text/xml",
                leaves: Some(match is_alone && algorithm.is_dstu() {
                    true => Leaves::Itself,
                    false => Leaves::All,
                }),
                digest: hash.digest(&bytes)?,
            });
        }
        Over::Files(files) => {
            for File { index, name } in files {
                if let Some(all) = &mut all {
                    sources.files.copy(*index, all)?;
                }
                subjects.push(Subject {
                    uri: uri_of(name),
                    media_type: media_type(name),
                    leaves: None,
                    digest: sources.files.digest(*index, hash)?.0,
                });
            }
        }
    }
    let content_stamp = all.map(|all| {
        job.stamp(
            Some(&signer.certificate),
            stamp_hash(hash),
            &all.finalize()?,
        )
    });
    let mut draft = Draft {
        id: String::new(),
        algorithm,
        subjects,
        certificates: &signer.chain,
        time: job.now,
        content_stamp: content_stamp
            .transpose()?
            .map(|token| token.as_der().to_vec()),
    };
    draft.id = identifier(&draft, tree)?;

    let properties = draft.signed_properties()?;
    let digest = digest_of(
        &draft.signature("<ds:SignedInfo/>", &[], &properties),
        hash,
        |own| own.signed,
    )?;
    let info = draft.signed_info(&digest)?;
    let digest = digest_of(&draft.signature(&info, &[], ""), hash, |own| Some(own.info))?;
    Ok(draft.signature(&info, &signer.sign_raw(&digest)?, &properties))
}

/// The digest of a part of a signature. Its exclusive form is the same wherever that is put.
fn digest_of(
    markup: &str,
    hash: Hash,
    part: for<'a> fn(&Signature<'a>) -> Option<Node<'a>>,
) -> Result<crate::Bytes, Failure> {
    let tree = Tree::parse(markup)?;
    let part = part(&Signature::read(tree.root())?).unwrap_or(tree.root());
    Ok(hash.digest(&Part::whole(part).canonical(&Method::EXCLUSIVE, &Work::new())?)?)
}

/// An `Id` that is new to the document. It takes no randomness, so a job that is run again makes
/// the same requests.
fn identifier(draft: &Draft<'_>, tree: &Tree<'_>) -> Result<String, Finding> {
    let mut seed = [
        draft.certificates[0].as_der(),
        &draft.time.unix().to_be_bytes(),
    ]
    .concat();
    seed.extend(
        draft
            .subjects
            .iter()
            .flat_map(|subject| subject.digest.iter()),
    );
    loop {
        seed = (Hash::Sha256
            .digest(&seed)
            .map_err(|error| Finding::unusable(&error))?)
        .to_vec();
        let digits: String = seed[..16]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let id = format!("id-{digits}");
        if !tree.has_id(&id) {
            return Ok(id);
        }
    }
}
