//! The documents of a detached XML signature.

use alloc::string::String;
use alloc::vec::Vec;
use std::io::{self, Write};

use super::files::{File, Files, address, is_address, meanings};
use super::names::ds;
use super::tree::{Node, Tree};
use crate::base::limits::MAX_CONTAINER_PASSES;
use crate::format::{Failure, Source};
use crate::path::{Code, Finding};
use crate::{Bytes, Hash};

/// Opens the file of this name beside the signature, if there is one. The name has no folder in it.
pub(crate) type Finder<'f> = &'f dyn Fn(&str) -> io::Result<Option<Source<'static>>>;

struct Opened<'a> {
    source: Source<'a>,
    digests: Vec<(Hash, Bytes, u64)>,
    passes: u64,
}

pub(crate) struct Beside<'f, 'a> {
    /// The one that the caller gave is first.
    opened: Vec<Opened<'a>>,
    /// Whether the first answers to any name.
    first_is_any: bool,
    /// Whether one was given that no reference has yet been to.
    pub(super) is_unused: bool,
    finder: Option<Finder<'f>>,
}

/// The references of a signature and of its manifests to what is outside its document.
fn outer_references(signature: Node<'_>) -> usize {
    let references = signature.outermost(ds("Reference"));
    let is_outer = |uri: &str| !uri.is_empty() && !uri.starts_with('#');
    (references
        .iter()
        .filter(|each| each.attribute("URI").is_none_or(is_outer)))
    .count()
}

/// The most files that one signature of the document refers to.
pub(super) fn most_files(tree: &Tree<'_>) -> usize {
    let signatures = tree.top().outermost(ds("Signature"));
    signatures
        .into_iter()
        .map(outer_references)
        .max()
        .unwrap_or(0)
}

impl<'f, 'a> Beside<'f, 'a> {
    pub fn new(given: Option<Source<'a>>, finder: Option<Finder<'f>>) -> Self {
        Self {
            first_is_any: given.is_some(),
            is_unused: given.is_some(),
            opened: given.into_iter().map(Opened::new).collect(),
            finder,
        }
    }

    /// A document that is given stands for the only one of each signature, whatever its name is
    /// now. If a signature has several, it stands for the one of its own name.
    pub(super) fn suit(&mut self, tree: &Tree<'_>) {
        self.first_is_any &= most_files(tree) <= 1;
    }

    fn open(&mut self, name: &str) -> io::Result<Option<usize>> {
        let mut names = self.opened.iter().map(|each| own_name(&each.source));
        let known = names.position(|own| own == Some(name));
        let is_plain = !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':', '\0']);
        let (None, true, Some(finder)) = (known, is_plain, self.finder) else {
            return Ok(known);
        };
        Ok(finder(name)?.map(|source| {
            self.opened.push(Opened::new(source.named(name)));
            self.opened.len() - 1
        }))
    }
}

/// A source's name without its folder.
pub(crate) fn own_name<'s>(source: &'s Source<'_>) -> Option<&'s str> {
    std::path::Path::new(source.name()?).file_name()?.to_str()
}

impl<'a> Opened<'a> {
    fn new(source: Source<'a>) -> Self {
        Self {
            source,
            digests: Vec::new(),
            passes: 0,
        }
    }
}

impl Files for Beside<'_, '_> {
    fn find(&mut self, uri: Option<&str>) -> Result<File, Failure> {
        if let Some(uri) = uri.filter(|uri| is_address(uri)) {
            return Err(address(uri).into());
        }
        let names = meanings(uri.unwrap_or_default());
        let names = names.map(|name| String::from_utf8_lossy(&name).into_owned());
        let [_, decoded, _] = &names;
        if self.first_is_any {
            self.is_unused = false;
            let own = own_name(&self.opened[0].source).unwrap_or("document");
            let name = if uri.is_some() && !names.iter().any(|each| each == own) {
                decoded
            } else {
                own
            };
            return Ok(File {
                index: 0,
                name: name.into(),
            });
        }
        for name in &names {
            if let Some(index) = self.open(name)? {
                self.is_unused &= index != 0;
                return Ok(File {
                    index,
                    name: name.clone(),
                });
            }
        }
        Err(Finding::new(Code::ContentMissing).with(decoded).into())
    }

    fn copy(&mut self, index: usize, out: &mut dyn Write) -> Result<u64, Failure> {
        let Opened { source, passes, .. } = &mut self.opened[index];
        *passes += 1;
        if *passes > MAX_CONTAINER_PASSES {
            return Err(Finding::new(Code::OverBudget)
                .with("on reading a document again")
                .into());
        }
        source.seekable()?;
        source.pass(&mut |piece| Ok(out.write_all(piece)?))?;
        Ok(source.len()?.unwrap_or_default())
    }

    fn digest(&mut self, index: usize, hash: Hash) -> Result<(Bytes, u64), Failure> {
        let mut known = self.opened[index].digests.iter();
        if let Some((_, digest, size)) = known.find(|known| known.0 == hash) {
            return Ok((digest.clone(), *size));
        }
        let mut hasher = hash.hasher();
        let size = self.copy(index, &mut hasher)?;
        let digest = hasher.finalize()?;
        self.opened[index]
            .digests
            .push((hash, digest.clone(), size));
        Ok((digest, size))
    }
}
