//! Checking signed documents: CMS SignedData (RFC 5652), from DSTU 4145 and ECDSA signers.
//!
//! Only signatures are checked. Anyone can put any name in a certificate, so the caller must decide
//! whether to trust each signer's: nothing here checks chains, dates, time-stamps or revocation.
//!
//! ```no_run
//! use bincurve::{LoadOptions, cms::SignedData};
//!
//! let mut message = SignedData::load(&std::fs::read("contract.pdf.p7s")?)?;
//! message.update(&std::fs::read("contract.pdf")?);
//! for signer in message.verify(&[], &LoadOptions::new()) {
//!     signer.result()?;
//!     println!("signed with the key of {:?}", signer.certificate());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod content;
mod signer;

use alloc::string::ToString;
use alloc::vec::Vec;
use std::io::{BufRead, Write};

use self::content::Content;
pub use self::signer::Signer;
use crate::asn1::ber::{self, Element, Source};
use crate::asn1::{INTEGER, OID, ObjectIdentifier, Reader, SEQUENCE, SET, context};
use crate::base::limits;
use crate::{Certificate, Error, Hash, LoadOptions, Result};

const WHAT: &str = "CMS message";

/// A signed message, with the digests of its content. The content itself is not kept.
#[derive(Clone, Debug)]
pub struct SignedData {
    hashes: Vec<Hash>,
    content_type: ObjectIdentifier,
    attached: Option<Content>,
    supplied: Option<Content>,
    allow_text: bool,
    certificates: Vec<Certificate>,
    /// Each SignerInfo. There is at least one.
    signers: Vec<Vec<u8>>,
}

impl SignedData {
    pub(crate) fn read_ber(input: &mut dyn BufRead, out: &mut dyn Write) -> ber::Result<Self> {
        let source = &mut Source::new(input);
        let info = source.expect(Element::ROOT, SEQUENCE)?;
        check_signed(&Reader::new(&source.field(info, OID)?, WHAT).oid()?)?;
        let wrapper = source.expect(info, context(0))?;
        let body = source.expect(wrapper, SEQUENCE)?;
        if !matches!(source.field(body, INTEGER)?[..], [_, 1, 1 | 3 | 4 | 5]) {
            return ber::malformed("the version is unknown");
        }
        let hashes = known_hashes(&source.field(body, SET)?)?;

        let encapsulated = source.expect(body, SEQUENCE)?;
        let content_type = Reader::new(&source.field(encapsulated, OID)?, WHAT).oid()?;
        let mut attached = None;
        if let Some(explicit) = source.next(encapsulated)? {
            let Some(string) = source
                .next(explicit)?
                .filter(|_| explicit.tag == context(0))
            else {
                return ber::malformed("the content is not an OCTET STRING");
            };
            let content = attached.insert(Content::new(&hashes, false));
            source.octets(string, &mut |piece| {
                content.update(piece);
                Ok(out.write_all(piece)?)
            })?;
            source.close(explicit)?;
            source.close(encapsulated)?;
        }

        let mut next = source.next(body)?;
        let mut certificates = Vec::new();
        if let Some(set) = next.filter(|set| set.tag == context(0)) {
            // The set may hold other kinds, and one that cannot be read matters only if it signed.
            while let Some(choice) = source.next(set)? {
                certificates.extend(Certificate::from_der(&source.hold(choice)?));
            }
            next = source.next(body)?;
        }
        if let Some(revocation_lists) = next.filter(|set| set.tag == context(1)) {
            source.skip(revocation_lists)?;
            next = source.next(body)?;
        }
        let Some(set) = next.filter(|set| set.tag == SET) else {
            return ber::malformed("its set of signers is missing");
        };
        let mut signers = Vec::new();
        while let Some(signer) = source.next(set)? {
            signers.push(source.hold(signer)?);
            let limit = limits::MAX_CMS_SIGNERS as u64;
            Error::check_limit("the number of signers", limit, signers.len() as u64)?;
        }
        for open in [body, wrapper, info] {
            source.close(open)?;
        }
        source.finish()?;
        if signers.is_empty() {
            let (expected, found) = ("a signed message", "a CMS message with no signer");
            return Err(Error::WrongKind { expected, found }.into());
        }
        Ok(Self {
            hashes,
            content_type,
            attached,
            supplied: None,
            allow_text: false,
            certificates,
            signers,
        })
    }

    /// Takes the part of a mail that stands beside its signature as the message's own content.
    pub(crate) fn attach_mail_part(&mut self, part: &[u8]) -> ber::Result<()> {
        if self.attached.is_some() {
            return ber::malformed("it has content both inside and beside its signature");
        }
        // Mail is signed with CRLF, and often stored with LF.
        let content = Content::new(&self.hashes, true);
        self.attached.insert(content).update(part);
        Ok(())
    }

    /// Whether the content comes apart from the message, and must go to [`update`](Self::update).
    ///
    /// The sender decides this. To check a document that you hold, give it to `update` either way.
    pub fn is_detached(&self) -> bool {
        self.attached.is_none()
    }

    /// Also accepts a signature over the content with CRLF for each bare LF, if it is text. That is
    /// what `openssl cms -sign` signs without `-binary`. It applies to later calls of
    /// [`update`](Self::update), and forgets earlier ones.
    #[must_use]
    pub fn allow_text(mut self, allow: bool) -> Self {
        (self.allow_text, self.supplied) = (allow, None);
        self
    }

    /// Takes the next piece of the content, as `io::Write` does too. If the message has content of
    /// its own, each signature must then hold for both.
    ///
    /// Before copying from a stream, call this with no bytes: an empty stream makes no call, and
    /// would count as no content given.
    pub fn update(&mut self, data: &[u8]) {
        let start = || Content::new(&self.hashes, self.allow_text);
        self.supplied.get_or_insert_with(start).update(data);
    }

    /// Checks each signer's signature and message digest. There is at least one signer.
    ///
    /// A signer's certificate is sought in `certificates`, and only then in the message.
    #[must_use]
    pub fn verify(&self, certificates: &[Certificate], options: &LoadOptions) -> Vec<Signer> {
        let empty = Content::new(&self.hashes, false);
        let mut contents: Vec<_> = self.attached.iter().chain(&self.supplied).collect();
        if contents.is_empty() {
            contents.push(&empty);
        }
        let context = signer::Context {
            content_type: self.content_type,
            contents,
            certificates: [certificates, &self.certificates],
            options,
        };
        self.signers.iter().map(|der| context.check(der)).collect()
    }
}

crate::hash::write_by_update!(SignedData);

/// Refuses the other kinds of CMS by name.
fn check_signed(content_type: &ObjectIdentifier) -> Result<()> {
    let what = match content_type.to_string().strip_prefix("1.2.840.113549.1.") {
        Some("7.2") => return Ok(()),
        Some("7.1") => "CMS plain data, which has no signature",
        Some("7.3" | "7.4" | "9.16.1.23") => "CMS enveloped data, which is encrypted",
        Some("7.5") => "CMS digested data, which has no signature",
        Some("7.6") => "CMS encrypted data",
        Some("9.16.1.2") => "CMS authenticated data, which has a MAC and no signature",
        Some("9.16.1.9") => "CMS compressed data",
        _ => return Err(Error::unknown_oid("kind of CMS content", content_type)),
    };
    Err(Error::Unsupported { what })
}

/// The hashes that a message announces. One that is unknown matters only to a signer who used it.
fn known_hashes(set: &[u8]) -> Result<Vec<Hash>> {
    let (mut algorithms, mut hashes) = (Reader::new(set, WHAT).nested(SET)?, Vec::new());
    while algorithms.peek().is_some() {
        let hash = Hash::from_oid(&algorithms.algorithm()?.oid);
        hashes.extend(hash.filter(|hash| !hashes.contains(hash)));
    }
    Ok(hashes)
}
