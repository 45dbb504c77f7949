//! The files that references name, and the record of who signed what.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::io::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::base::limits::{MAX_CMS_SIGNERS, MAX_XML_LEN};
use crate::format::Failure;
use crate::path::Finding;
use crate::standing::claim::Claims;
use crate::standing::{Document, Format};
use crate::{Bytes, Error, Hash, Result};

/// One of some [`Files`].
#[derive(Clone, PartialEq)]
pub(crate) struct File {
    pub index: usize,
    pub name: String,
}

/// The entries of a container, or the documents of a detached signature.
pub(crate) trait Files {
    /// The file that a reference means. One that has no URI leaves that to its reader.
    fn find(&mut self, uri: Option<&str>) -> Result<File, Failure>;

    /// Writes the file to `out`, and returns its size.
    fn copy(&mut self, index: usize, out: &mut dyn Write) -> Result<u64, Failure>;

    /// The file's digest and its size. It is read once for each hash.
    fn digest(&mut self, index: usize, hash: Hash) -> Result<(Bytes, u64), Failure>;

    /// A file that is to be parsed or decoded.
    fn load(&mut self, index: usize) -> Result<Vec<u8>, Failure> {
        /// Takes one byte more than the limit, and drops the rest.
        struct Capped(Vec<u8>);

        impl Write for Capped {
            fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
                let room = MAX_XML_LEN + 1 - self.0.len();
                self.0.extend_from_slice(&bytes[..bytes.len().min(room)]);
                Ok(bytes.len())
            }

            fn flush(&mut self) -> std::io::Result<()> {
                Ok(())
            }
        }

        let mut kept = Capped(Vec::new());
        super::text::check_len(self.copy(index, &mut kept)?)?;
        Ok(kept.0)
    }
}

/// Whether a URI starts with a scheme or a host.
pub(crate) fn is_address(uri: &str) -> bool {
    let in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    let is_scheme = |start: &str| {
        start.starts_with(|c: char| c.is_ascii_alphabetic()) && start.chars().all(in_scheme)
    };
    uri.starts_with("//") || (uri.split_once(':')).is_some_and(|(start, _)| is_scheme(start))
}

pub(crate) fn address(uri: &str) -> Finding {
    super::names::unsupported(format_args!("a reference to the address {uri}"))
}

/// The names that a URI may mean, the likeliest first: as written, percent-decoded, and with the
/// plus signs that Java's encoder writes for spaces.
pub(crate) fn meanings(uri: &str) -> [Vec<u8>; 3] {
    let uri = uri.strip_prefix("./").unwrap_or(uri);
    let decoded = |uri: &str| percent_encoding::percent_decode_str(uri).collect();
    [uri.into(), decoded(uri), decoded(&uri.replace('+', " "))]
}

/// The URI of a file's name.
pub(crate) fn uri_of(name: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~')
        .remove(b'/');
    utf8_percent_encode(name, ENCODED).to_string()
}

/// The media type that goes with a name, for those that signed documents usually have.
pub(crate) fn media_type(name: &str) -> &'static str {
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    match extension.to_ascii_lowercase().as_str() {
        "xml" => "text/xml",
        "txt" => "text/plain",
        "csv" => "text/csv",
        "htm" | "html" => "text/html",
        "json" => "application/json",
        "pdf" => "application/pdf",
        "zip" => "application/zip",
        "p7s" => "application/pkcs7-signature",
        "tst" => "application/vnd.etsi.timestamp-token",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        _ => "application/octet-stream",
    }
}

/// The very bytes whose digest was signed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    /// Those of a file, by its index.
    File(usize),
    /// What transforms made of XML or of a file.
    Made(Arc<[u8]>),
}

/// What a file says, with the bytes of each of its documents.
pub(crate) struct Ledger<'a> {
    pub claims: Claims<'a>,
    /// One for each of the documents in `claims`.
    pub contents: Vec<Content>,
    /// The files that some signer refers to, in whatever form.
    pub referred: alloc::collections::BTreeSet<usize>,
    places: BTreeMap<(Option<String>, Content), usize>,
    held: u64,
    signatures: u64,
}

impl Ledger<'_> {
    pub fn new(format: Format) -> Self {
        Self {
            claims: Claims::new(format),
            contents: Vec::new(),
            referred: Default::default(),
            places: BTreeMap::new(),
            held: 0,
            signatures: 0,
        }
    }

    /// Counts a signer or a countersigner, before any work is spent on it.
    pub fn admit(&mut self, signatures: usize) -> Result<()> {
        self.signatures += signatures as u64;
        let what = "the number of signers";
        Error::check_limit(what, MAX_CMS_SIGNERS as u64, self.signatures)
    }

    /// Records that `signer`, counted from 1, signed this.
    pub fn record(
        &mut self,
        name: Option<String>,
        (content, size): (Content, u64),
        signer: Option<usize>,
    ) -> Result<()> {
        let next = self.contents.len();
        let place = *(self.places.entry((name.clone(), content.clone()))).or_insert(next);
        if place == next {
            self.held += size * u64::from(matches!(content, Content::Made(_)));
            self.contents.push(content);
            self.claims.documents.push(Document {
                name,
                size: Some(size),
                signers: Vec::new(),
            });
        }
        let signers = &mut self.claims.documents[place].signers;
        signers.extend(signer.filter(|signer| signers.last() != Some(signer)));
        let what = "the size in bytes of the signed parts of XML";
        Error::check_limit(what, 2 * MAX_XML_LEN as u64, self.held)
    }
}
