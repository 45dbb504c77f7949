//! What each entry of a container is for, told by its name (EN 319 162-1).

use alloc::string::String;
use alloc::vec::Vec;

use super::container::{Container, Entry, MIMETYPE};
use super::manifest::LISTING;
use crate::format::Failure;
use crate::format::xades::files::Files;
use crate::standing::Format;

pub(super) const SIMPLE: &str = "application/vnd.etsi.asic-s+zip";
pub(super) const EXTENDED: &str = "application/vnd.etsi.asic-e+zip";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// A file that somebody must have signed.
    Document,
    Xades,
    Cades,
    TimeStamp,
    Manifest,
    ArchiveManifest,
    /// `mimetype`, `manifest.xml` or a folder.
    Frame,
    /// What the standard allows there, and bincurve does not read.
    Unread,
}

impl Entry {
    pub fn purpose(&self) -> Purpose {
        let name = self.meta_name().filter(|name| !name.contains('/'));
        let name = name.unwrap_or_default().to_ascii_lowercase();
        match name.rsplit_once('.').unwrap_or_default() {
            _ if self.name == MIMETYPE || self.name == LISTING || self.is_folder() => {
                Purpose::Frame
            }
            ("container" | "manifest" | "metadata", "xml") => Purpose::Unread,
            (stem, "xml" | "ers") if stem.contains("evidencerecord") => Purpose::Unread,
            (stem, "xml") if stem.contains("asicarchivemanifest") => Purpose::ArchiveManifest,
            (stem, "xml") if stem.contains("asicmanifest") => Purpose::Manifest,
            (stem, "xml") if stem.contains("signature") => Purpose::Xades,
            (_, "p7s") => Purpose::Cades,
            (_, "tst") => Purpose::TimeStamp,
            _ => Purpose::Document,
        }
    }
}

impl Container<'_> {
    pub(super) fn all(&self, purpose: Purpose) -> Vec<usize> {
        self.select(|entry| entry.purpose() == purpose)
    }

    /// What `mimetype` says, which is nothing if it is absent. `None` if it holds anything but a
    /// media type, and so is a file like any other.
    pub(super) fn media_type(&mut self) -> Result<Option<String>, Failure> {
        let bytes = match self.index_of(MIMETYPE) {
            Some(index) if self.entries[index].size > 255 => return Ok(None),
            Some(index) => self.load(index)?,
            None => Vec::new(),
        };
        let text = bytes
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(&bytes)
            .trim_ascii();
        let is_type = text
            .iter()
            .all(|c| c.is_ascii_alphanumeric() || b"/.+-_".contains(c))
            && (text.is_empty() || text.starts_with(b"application/"));
        Ok(is_type.then(|| String::from_utf8_lossy(text).into()))
    }

    /// Which kind `mimetype` says that it is, or else which it looks like.
    pub(super) fn format(&mut self) -> Result<Format, Failure> {
        let stated = self.media_type()?.unwrap_or_default();
        let names = ["signature.p7s", "signatures.xml", "timestamp.tst"];
        let is_simple = |entry: &Entry| entry.meta_name().is_some_and(|name| names.contains(&name));
        Ok(match &stated[..] {
            SIMPLE => Format::AsicS,
            EXTENDED => Format::AsicE,
            _ if self.all(Purpose::Document).len() == 1 && self.entries.iter().any(is_simple) => {
                Format::AsicS
            }
            _ => Format::AsicE,
        })
    }
}
