//! Reading a signed message (RFC 5652, section 5.1).

use alloc::vec::Vec;
use std::io::{self, BufRead, Write};

use super::content::{Content, Text};
use super::frame::{self, WHAT, elements};
use super::{SignerInfo, oids};
use crate::asn1::ber::{self, Element, Source};
use crate::asn1::{AnyOid, INTEGER, OID, Reader, SEQUENCE, SET, context};
use crate::x509::algorithm::digest_hash;
use crate::{Bytes, Certificate, Error, Hash, Result, limits};

const EXPECTED: &str = "a signed message";

/// Content other than plain data, such as a time-stamp's, is kept up to this length.
const MAX_KEPT_LEN: u64 = 64 << 10;

/// A signed message, with the digests of its content. The content itself is not kept.
#[derive(Clone, Debug)]
pub struct SignedData {
    // Fields of bytes hold runs of whole elements, in DER.
    pub(super) version: u8,
    pub(super) digest_algorithms: Vec<u8>,
    pub(super) hashes: Vec<Hash>,
    pub(super) content_type: Vec<u8>,
    pub(crate) attached: Option<Content>,
    pub(crate) supplied: Option<Content>,
    kept: Option<Vec<u8>>,
    /// Whether a signature may be over the supplied content as text.
    pub(crate) allow_text: bool,
    /// How many of `certificates` are the message's own, and not its wrapper's.
    pub(super) own_certificates: usize,
    pub(super) certificates: Vec<Certificate>,
    pub(super) unread_certificates: Vec<u8>,
    pub(super) revocation: Vec<u8>,
    /// In a message that was read, there is at least one.
    pub(super) signers: Vec<u8>,
    /// Where they start in the input, if it has them in DER too.
    signers_at: Option<u64>,
    pub(crate) warnings: Vec<&'static str>,
    /// The tax service's wrapper, if it came in one.
    pub(crate) wrapper: Option<super::Transport>,
}

impl SignedData {
    /// Reads a message in DER or BER, with no armour. [`load`](Self::load) takes any form.
    pub fn from_der(mut der: &[u8]) -> Result<Self> {
        ber::in_memory(Self::read_ber(&mut der, &mut io::sink()))
    }

    /// Reads DER or BER to its end, and copies attached content to `out`.
    pub(crate) fn read_ber(input: &mut dyn BufRead, out: &mut dyn Write) -> ber::Result<Self> {
        let message = Self::read_unchecked(input, out)?;
        if message.signers.is_empty() {
            let (expected, found) = (EXPECTED, "a CMS message with no signer");
            return Err(Error::WrongKind { expected, found }.into());
        }
        message.check_limits()?;
        Ok(message)
    }

    fn read_unchecked(input: &mut dyn BufRead, out: &mut dyn Write) -> ber::Result<Self> {
        let source = &mut Source::new(input);
        frame::read(source, (oids::SIGNED_DATA, EXPECTED), |source, body| {
            let mut message = Self::read_head(source, body, out)?;
            message.read_tail(source, body).map(|()| message)
        })
    }

    /// Reads as far as the end of the content.
    fn read_head(source: &mut Source, body: Element, out: &mut dyn Write) -> ber::Result<Self> {
        let [_, 1, version @ (1 | 3 | 4 | 5)] = source.field(body, INTEGER)?[..] else {
            return ber::malformed("the version is unknown");
        };
        let set = source.expect(body, SET)?;
        let digest_algorithms = source.hold_children(set)?;
        let hashes = known_hashes(&digest_algorithms)?;

        let encapsulated = source.expect(body, SEQUENCE)?;
        let content_type = source.field(encapsulated, OID)?;
        let is_data = Reader::new(&content_type, WHAT).any_oid()? == oids::DATA;
        let (mut attached, mut kept) = (None, None);
        if let Some(explicit) = source.next(encapsulated)? {
            let string = source.next(explicit)?;
            let Some(string) = string.filter(|_| explicit.tag == context(0)) else {
                return ber::malformed("the content is not an OCTET STRING");
            };
            let content = attached.insert(Content::new(&hashes, Text::No));
            kept = (!is_data).then(Vec::new);
            source.octets(string, &mut |piece| {
                content.update(piece);
                kept.take_if(|_| content.len > MAX_KEPT_LEN);
                kept.iter_mut().for_each(|kept| kept.extend(piece));
                Ok(out.write_all(piece)?)
            })?;
            source.close(explicit)?;
            source.close(encapsulated)?;
        }
        Ok(Self {
            version,
            digest_algorithms,
            hashes,
            attached,
            kept,
            ..Self::blank(content_type)
        })
    }

    /// A message of this type of content, with no signer yet.
    pub(crate) fn blank(content_type: Vec<u8>) -> Self {
        let is_data = content_type[2..] == *oids::DATA.as_bytes();
        Self {
            version: if is_data { 1 } else { 3 },
            digest_algorithms: Vec::new(),
            hashes: Vec::new(),
            content_type,
            attached: None,
            supplied: None,
            kept: None,
            allow_text: false,
            own_certificates: 0,
            certificates: Vec::new(),
            unread_certificates: Vec::new(),
            revocation: Vec::new(),
            signers: Vec::new(),
            signers_at: None,
            warnings: Vec::new(),
            wrapper: None,
        }
    }

    /// Reads what follows the content.
    fn read_tail(&mut self, source: &mut Source, body: Element) -> ber::Result<()> {
        let mut next = source.next(body)?;
        if let Some(set) = next.filter(|set| set.tag == context(0)) {
            (self.certificates, self.unread_certificates) = frame::certificates(source, set)?;
            self.own_certificates = self.certificates.len();
            next = source.next(body)?;
        }
        if let Some(set) = next.filter(|set| set.tag == context(1)) {
            self.revocation = source.hold_children(set)?;
            next = source.next(body)?;
        }
        let Some(set) = next.filter(|set| set.tag == SET) else {
            return ber::malformed("its set of signers is missing");
        };
        (self.signers, self.signers_at) = source.hold_children_at(set)?;
        source.close(body)
    }

    /// Bounds the two costs that come with each signer: a verification, and a report that repeats
    /// the names in a certificate.
    pub(super) fn check_limits(&self) -> Result<()> {
        fn count(info: Result<SignerInfo>, total: &mut u64) -> Result<()> {
            *total += 1;
            Error::check_limit(
                "the number of signers",
                limits::MAX_CMS_SIGNERS as u64,
                *total,
            )?;
            (info.iter().flat_map(SignerInfo::countersignatures)).try_for_each(|c| count(c, total))
        }

        let mut signers = 0;
        (self.signer_infos()).try_for_each(|info| count(info, &mut signers))?;
        let names = self.certificates.iter().map(|each| {
            each.subject().as_der().len() + each.issuer_der().len() + each.serial_number().len()
        });
        let what = "the number of signers times the bytes of the longest names in a certificate";
        let longest = names.max().unwrap_or(0) as u64;
        Error::check_limit(what, limits::MAX_CMS_NAMES_LEN as u64, signers * longest)
    }

    /// Takes the part of a `multipart/signed` mail that stands beside the signature.
    pub(crate) fn attach_mail_part(&mut self, part: &[u8]) -> Result<()> {
        if self.attached.is_some() {
            let reason = "it has content both inside and beside its signature";
            return Err(Error::malformed(WHAT, reason));
        }
        // Mail is signed with CRLF, and often stored with LF.
        let content = Content::new(&self.hashes, Text::Yes);
        self.attached.insert(content).update(part);
        Ok(())
    }

    /// Adds the certificates that came in a wrapper.
    pub(crate) fn add_certificates(&mut self, certificates: Vec<Certificate>) -> Result<()> {
        if certificates.is_empty() {
            return Ok(());
        }
        self.certificates.extend(certificates);
        self.check_limits()
    }

    /// Whether the content comes apart from the message.
    pub fn is_detached(&self) -> bool {
        self.attached.is_none()
    }

    /// The certificates that came with the message. Anyone may have put them there.
    pub fn certificates(&self) -> &[Certificate] {
        &self.certificates
    }

    /// What the file has around the message that no signature covers, in words. Show it to the user.
    pub fn warnings(&self) -> &[&'static str] {
        &self.warnings
    }
}

/// The view that validation and `inspect` have.
impl SignedData {
    pub(crate) fn content_type(&self) -> AnyOid<'_> {
        let oid = Reader::new(&self.content_type, WHAT).any_oid();
        oid.expect("it was checked when the message was read")
    }

    /// The attached content, if it is short and of another type than plain data.
    pub(crate) fn small_content(&self) -> Option<&[u8]> {
        self.kept.as_deref()
    }

    pub(crate) fn attached_len(&self) -> Option<u64> {
        self.attached.as_ref().map(|content| content.len)
    }

    pub(super) fn contents(&self) -> impl Iterator<Item = &Content> {
        self.attached.iter().chain(&self.supplied)
    }

    pub(crate) fn has_content(&self) -> bool {
        self.contents().next().is_some()
    }

    /// The content's length, if it is known.
    pub(crate) fn content_len(&self) -> Option<u64> {
        self.contents().find_map(Content::size)
    }

    /// The digest of the content as it is and then, if that differs, as text. Empty if there is no
    /// content, or if the hash was not announced before it.
    pub(crate) fn digests(&self, hash: Hash) -> Result<Vec<Bytes>> {
        let mut all = self.contents().map(|content| content.digests(hash));
        (all.find(|found| !found.as_ref().is_ok_and(Vec::is_empty))).unwrap_or(Ok(Vec::new()))
    }

    /// The hashes by which content is digested.
    pub(crate) fn hashes(&self) -> &[Hash] {
        &self.hashes
    }

    /// The hash of the content, if all signers have the same.
    pub(crate) fn sole_hash(&self) -> Option<Hash> {
        let signers = self.signer_infos().flatten();
        let mut hashes = signers.map(|info| digest_hash(&info.digest_algorithm.oid).ok());
        let first = hashes.next()?;
        first.filter(|_| hashes.all(|other| other == first))
    }

    /// Whether the supplied content, as it is, has the digest that each signer states.
    pub(crate) fn has_stated_digests(&self) -> bool {
        let holds = |info: Result<SignerInfo>| {
            let (hash, stated) = info.ok()?.stated_digest().ok()?;
            Some(**self.supplied.as_ref()?.digests(hash).ok()?.first()? == *stated)
        };
        self.signer_infos().all(|info| holds(info) == Some(true))
    }

    /// With its tag and length.
    pub(crate) fn content_type_der(&self) -> &[u8] {
        &self.content_type
    }

    /// Adds a hash for content that is still to be given.
    pub(crate) fn also_hash(&mut self, hash: Hash) {
        if !self.hashes.contains(&hash) {
            self.hashes.push(hash);
        }
    }

    /// The members of its set of certificates, of any kind.
    pub(crate) fn certificate_choices(&self) -> impl Iterator<Item = &[u8]> {
        let read = self.certificates[..self.own_certificates].iter();
        (read.map(Certificate::as_der)).chain(elements(&self.unread_certificates))
    }

    /// The members of its set of revocation data, of any kind.
    pub(crate) fn revocation_choices(&self) -> impl Iterator<Item = &[u8]> {
        elements(&self.revocation)
    }

    pub(crate) fn signer_infos(&self) -> impl Iterator<Item = Result<SignerInfo<'_>>> {
        let locate = move |error| {
            let within = |error: Error, start| error.within(self.signers.as_ptr_range(), start);
            self.signers_at.into_iter().fold(error, within)
        };
        elements(&self.signers).map(move |der| SignerInfo::parse(der, None).map_err(locate))
    }
}

/// The hashes that a message announces. One that is unknown matters only to a signer who used it.
fn known_hashes(algorithms: &[u8]) -> Result<Vec<Hash>> {
    let mut hashes = Vec::new();
    for algorithm in elements(algorithms) {
        let oid = Reader::whole_sequence(algorithm, WHAT)?.any_oid()?.known();
        let hash = oid.and_then(|oid| digest_hash(&oid).ok());
        hashes.extend(hash.filter(|hash| !hashes.contains(hash)));
    }
    Ok(hashes)
}
