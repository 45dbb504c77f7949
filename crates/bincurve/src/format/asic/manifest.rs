//! The lists of files in a container: `ASiCManifest`, which is signed, and OpenDocument's.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::container::Container;
use crate::base::limits::MAX_XML_REFERENCES;
use crate::format::Failure;
use crate::format::xades::claims::sort;
use crate::format::xades::files::{File, Files, media_type, uri_of};
use crate::format::xades::markup::{DECLARATION, digest_markup};
use crate::format::xades::names::{ASIC, DSIG, ds, unsupported};
use crate::format::xades::reference::Digest;
use crate::format::xades::text::{Text, escape};
use crate::format::xades::tree::{Node, Tree};
use crate::path::{Code, Finding};
use crate::{Error, Hash};

pub(super) const LISTING: &str = "META-INF/manifest.xml";
const OPEN_DOCUMENT: &str = "urn:oasis:names:tc:opendocument:xmlns:manifest:1.0";

/// An `ASiCManifest`, with each of its digests checked.
pub(super) struct Manifest {
    /// Its own entry.
    pub index: usize,
    /// The entry of the signature or the time-stamp that is over it.
    pub signature: usize,
    pub files: Vec<File>,
    pub hashes: Vec<Hash>,
    /// What is wrong with the files that it lists.
    pub findings: Vec<Finding>,
}

impl Manifest {
    pub fn read(container: &mut Container<'_>, index: usize) -> Result<Self, Failure> {
        let text = Text::decode(&container.load(index)?)?;
        let tree = Tree::parse(&text.string)?;
        let root = tree.top().required((ASIC, "ASiCManifest"))?;
        let signature = root.required((ASIC, "SigReference"))?;
        let mut manifest = Self {
            index,
            signature: container
                .find(Some(signature.required_attribute("URI")?))?
                .index,
            files: Vec::new(),
            hashes: Vec::new(),
            findings: Vec::new(),
        };
        let references = || root.all((ASIC, "DataObjectReference"));
        let what = "the number of a manifest's references";
        Error::check_limit(what, MAX_XML_REFERENCES, references().count() as u64)?;
        for reference in references() {
            let finding = sort(manifest.check(container, reference))?.err();
            manifest.findings.extend(finding);
        }
        if references().next().is_none() {
            let finding = Finding::new(Code::NothingSigned).with("its manifest lists no file");
            manifest.findings.push(finding);
        }
        let extensions = root.outermost((ASIC, "Extension"));
        let is_critical =
            |each: &Node<'_>| matches!(each.attribute("Critical"), Some("true" | "1"));
        if extensions.iter().any(is_critical) {
            (manifest.findings).push(unsupported("a critical extension in a manifest"));
        }
        Ok(manifest)
    }

    fn check(&mut self, container: &mut Container<'_>, reference: Node<'_>) -> Result<(), Failure> {
        let file = container.find(Some(reference.required_attribute("URI")?))?;
        self.files.push(file.clone());
        if reference.optional(ds("Transforms"))?.is_some() {
            return Err(unsupported("a transform in a manifest").into());
        }
        let Digest { hash, value } = Digest::read(reference)?;
        self.hashes
            .extend((!self.hashes.contains(&hash)).then_some(hash));
        match *container.digest(file.index, hash)?.0 == *value {
            true => Ok(()),
            false => Err(Finding::new(Code::DigestMismatch).with(file.name).into()),
        }
    }

    /// The manifest of `files` for the entry named `signature`. `root` is the archive manifest
    /// before this one.
    pub fn write(
        container: &mut Container<'_>,
        signature: &str,
        (files, root): (&[usize], Option<usize>),
        hash: Hash,
    ) -> Result<Vec<u8>, Failure> {
        let mut xml = format!(
            r#"{DECLARATION}<asic:ASiCManifest xmlns:asic="{ASIC}" xmlns:ds="{DSIG}"><asic:SigReference MimeType="{}" URI="{signature}"/>"#,
            media_type(signature),
        );
        for &index in files {
            let digest = digest_markup(hash, &container.digest(index, hash)?.0)?;
            let name = &container.entries[index].name;
            let root = if root == Some(index) {
                r#" Rootfile="true""#
            } else {
                ""
            };
            xml += &format!(
                r#"<asic:DataObjectReference MimeType="{}"{root} URI="{}">{digest}</asic:DataObjectReference>"#,
                media_type(name),
                uri_of(name),
            );
        }
        Ok((xml + "</asic:ASiCManifest>").into_bytes())
    }
}

/// What is wrong with `manifest.xml`: each file that it lists must be there.
pub(super) fn check_listing(container: &mut Container<'_>) -> Result<Vec<Finding>, Failure> {
    let Some(index) = container.index_of(LISTING) else {
        return Ok(Vec::new());
    };
    let text = Text::decode(&container.load(index)?)?;
    let tree = Tree::parse(&text.string)?;
    let entries = tree.root().all((OPEN_DOCUMENT, "file-entry"));
    let paths = entries.filter_map(|entry| entry.attribute_in(OPEN_DOCUMENT, "full-path"));
    let mut findings = Vec::new();
    for path in paths.filter(|path| !path.ends_with('/')) {
        findings.extend(sort(container.find(Some(path)))?.err());
    }
    Ok(findings)
}

/// The `manifest.xml` of a container of this media type.
pub(super) fn listing<'a>(own: &str, names: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let entry = |path: &str, media: &str| {
        let path = escape(path);
        format!(
            r#"<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{media}"/>"#
        )
    };
    let entries: String = names.map(|name| entry(name, media_type(name))).collect();
    format!(
        r#"{DECLARATION}<manifest:manifest xmlns:manifest="{OPEN_DOCUMENT}" manifest:version="1.2">{}{entries}</manifest:manifest>"#,
        entry("/", own),
    )
    .into_bytes()
}
