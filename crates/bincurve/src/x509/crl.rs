//! Certificate revocation lists (RFC 5280, section 5).

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::extensions::{self, AUTHORITY_KEY_IDENTIFIER, Extension, FRESHEST_CRL, only};
use super::scope::Scope;
use super::signed::{algorithm_oid, span};
use super::{Certificate, GeneralName, Name, Reason, Reasons, Revocation, Signed};
use crate::asn1::{INTEGER, ObjectIdentifier, Reader, SEQUENCE, context, known};
use crate::{Error, Result, Time, VerifyingKey, limits};

const WHAT: &str = "revocation list";
/// An entry's issuer is read again at each look-up. This is several times a real one's length.
const MAX_ISSUER_LEN: usize = 4 << 10;

pub(super) const NUMBER: ObjectIdentifier = known("2.5.29.20");
pub(super) const DELTA_INDICATOR: ObjectIdentifier = known("2.5.29.27");
const ISSUING_POINT: ObjectIdentifier = known("2.5.29.28");
const CERTIFICATE_ISSUER: ObjectIdentifier = known("2.5.29.29");
const EXPIRED_CERTS_ON_CRL: ObjectIdentifier = known("2.5.29.60");

/// A revocation list, full or delta. It is cheap to clone, and indexed by serial number.
///
/// Nothing here checks its dates, or that its issuer may sign it.
#[derive(Clone)]
pub struct Crl(Arc<Fields>);

struct Fields {
    signed: Signed,
    issuer: Name,
    this_update: Time,
    next_update: Option<Time>,
    /// Where the entries lie in the DER.
    entries: Range<usize>,
    /// Sorted by serial number, then by place.
    index: Vec<Place>,
    extensions: ListExtensions,
}

/// Offsets in the DER, which the limit on its size keeps within 32 bits.
struct Place {
    entry: u32,
    serial_number: Range<u32>,
}

impl Place {
    fn serial_number<'a>(&self, der: &'a [u8]) -> &'a [u8] {
        &der[self.serial_number.start as usize..self.serial_number.end as usize]
    }
}

#[derive(Default)]
struct ListExtensions {
    number: Option<Vec<u8>>,
    delta_base: Option<Vec<u8>>,
    authority_key_identifier: Option<Vec<u8>>,
    expired_certs_on_crl: Option<Time>,
    delta_urls: Vec<String>,
    scope: Scope,
    unknown_critical: Vec<String>,
    /// In an indirect list: each entry from which on another CA is meant, and where its names lie.
    issuers: Vec<(u32, Range<usize>)>,
}

impl ListExtensions {
    fn add(
        &mut self,
        Extension {
            oid,
            critical,
            value,
        }: Extension,
        issuer: &Name,
    ) -> Result<()> {
        let number = || only(INTEGER, value, WHAT).map(|number| Some(significant(number).to_vec()));
        match oid.known() {
            Some(NUMBER) => self.number = number()?,
            Some(DELTA_INDICATOR) => self.delta_base = number()?,
            Some(AUTHORITY_KEY_IDENTIFIER) => {
                self.authority_key_identifier = extensions::authority_key_identifier(value)?;
            }
            Some(FRESHEST_CRL) => self.delta_urls = extensions::point_urls(value)?,
            Some(ISSUING_POINT) => self.scope = Scope::read(value, issuer)?,
            Some(EXPIRED_CERTS_ON_CRL) => {
                self.expired_certs_on_crl = Some(Reader::new(value, WHAT).time()?)
            }
            _ if critical => self.unknown_critical.push(oid.to_string()),
            _ => {}
        }
        Ok(())
    }
}

/// An integer without leading zeros, on which writers disagree. Zero keeps one byte.
fn significant(mut bytes: &[u8]) -> &[u8] {
    while let [0, _, ..] = bytes {
        bytes = &bytes[1..];
    }
    bytes
}

/// A serial number in its shortest form. It is signed: 255 is not -1.
fn shortest(mut bytes: &[u8]) -> &[u8] {
    while let [0, 0..0x80, ..] | [0xff, 0x80..=0xff, ..] = bytes {
        bytes = &bytes[1..];
    }
    bytes
}

fn issuer_names(der: &[u8]) -> Result<Vec<GeneralName>> {
    GeneralName::read_all(Reader::whole_sequence(der, WHAT)?)
}

/// Checks every entry, and indexes them.
fn index(der: &[u8], entries: &[u8], list: &mut ListExtensions) -> Result<Vec<Place>> {
    let (mut entries, mut index) = (Reader::new(entries, WHAT), Vec::new());
    let mut unknown = BTreeSet::new();
    while !entries.is_empty() {
        let entry = span(der, entries.rest()).start as u32;
        let serial_number = span(der, shortest(entries.clone().sequence()?.take(INTEGER)?));
        index.push(Place {
            entry,
            serial_number: serial_number.start as u32..serial_number.end as u32,
        });
        Revocation::read(
            &mut entries,
            &mut |Extension {
                      oid,
                      critical,
                      value,
                  }| {
                let names_issuer = oid == CERTIFICATE_ISSUER && list.scope.indirect;
                if names_issuer && value.len() <= MAX_ISSUER_LEN && issuer_names(value).is_ok() {
                    list.issuers.push((entry, span(der, value)));
                } else if critical || names_issuer {
                    unknown.insert(oid);
                }
            },
        )?;
    }
    (list.unknown_critical).extend(unknown.iter().map(ToString::to_string));
    index.sort_unstable_by_key(|place| (place.serial_number(der), place.entry));
    Ok(index)
}

impl Crl {
    /// Reads a list in DER, with nothing after it.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let what = "the revocation list's size in bytes";
        Error::check_limit(what, limits::MAX_CRL_LEN as u64, der.len() as u64)?;
        Signed::read_exact(der, WHAT, Self::of)
    }

    fn of(signed: Signed) -> Result<Self> {
        let mut fields = Reader::whole_sequence(signed.tbs(), WHAT)?;
        if fields.peek() == Some(INTEGER) && fields.small()? > 1 {
            return Err(fields.error("the version is unknown"));
        }
        // Cryptonite gives parameters in only one of the two places.
        if algorithm_oid(fields.element()?, WHAT)? != signed.algorithm_oid() {
            return Err(fields.error("it names two different signature algorithms"));
        }
        let issuer = Name::read(fields.element()?, WHAT)?;
        let (this_update, next_update) = (fields.time()?, fields.optional_time()?);
        let entries = fields.optional(SEQUENCE)?.unwrap_or(&fields.rest()[..0]);
        let mut extensions = ListExtensions::default();
        for extension in extensions::list(fields.optional(context(0))?.unwrap_or_default(), WHAT)? {
            extensions.add(extension, &issuer)?;
        }
        fields.finish()?;
        let index = index(signed.der(), entries, &mut extensions)?;
        Ok(Self(Arc::new(Fields {
            issuer,
            this_update,
            next_update,
            entries: span(signed.der(), entries),
            index,
            extensions,
            signed,
        })))
    }

    /// The list in DER.
    pub fn as_der(&self) -> &[u8] {
        self.0.signed.der()
    }

    /// The list in PEM.
    pub fn to_pem(&self) -> String {
        self.0.signed.to_pem("X509 CRL")
    }

    /// Who issued it.
    pub fn issuer(&self) -> &Name {
        &self.0.issuer
    }

    /// When it was issued.
    pub fn this_update(&self) -> Time {
        self.0.this_update
    }

    /// By when the next one is due.
    pub fn next_update(&self) -> Option<Time> {
        self.0.next_update
    }

    /// Its number, big-endian and without leading zeros.
    pub fn number(&self) -> Option<&[u8]> {
        self.0.extensions.number.as_deref()
    }

    /// For a delta list, the number of the full list whose changes it holds.
    pub fn delta_base(&self) -> Option<&[u8]> {
        self.0.extensions.delta_base.as_deref()
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.index.len()
    }

    /// Whether it has no entry.
    pub fn is_empty(&self) -> bool {
        self.0.index.is_empty()
    }

    /// The entries from this offset in the DER on. All were checked when the list was read.
    fn entries_from(&self, offset: usize) -> impl Iterator<Item = Revocation> {
        let mut entries = Reader::new(&self.as_der()[offset..self.0.entries.end], WHAT);
        core::iter::from_fn(move || Revocation::read(&mut entries, &mut drop).ok())
    }

    /// Every entry, in the list's order.
    pub fn entries(&self) -> impl Iterator<Item = Revocation> {
        self.entries_from(self.0.entries.start)
    }

    fn places<'a>(&'a self, serial_number: &'a [u8]) -> impl Iterator<Item = &'a Place> {
        let (der, wanted) = (self.as_der(), shortest(serial_number));
        let first = (self.0.index).partition_point(|place| place.serial_number(der) < wanted);
        (self.0.index[first..].iter()).take_while(move |place| place.serial_number(der) == wanted)
    }

    /// The entry, if it is about a certificate of `issuer` (section 5.3.3).
    fn entry_of(&self, place: &Place, issuer: &Name) -> Option<Revocation> {
        let issuers = &self.0.extensions.issuers;
        let is_meant = match issuers[..issuers.partition_point(|row| row.0 <= place.entry)].last() {
            Some((_, names)) => (issuer_names(&self.as_der()[names.clone()]).iter().flatten())
                .any(|name| name.directory() == Some(issuer)),
            None => *issuer == self.0.issuer,
        };
        (is_meant.then(|| self.entries_from(place.entry as usize).next())).flatten()
    }

    /// For each entry with the certificate's serial number, in the list's order, that entry if it
    /// has the same issuer too. Real lists may have several: a hold, and then a revocation.
    pub(crate) fn entries_for<'a>(
        &'a self,
        certificate: &'a Certificate,
    ) -> impl Iterator<Item = Option<Revocation>> {
        (self.places(certificate.serial_number()))
            .map(|place| self.entry_of(place, certificate.issuer()))
    }

    /// The entry that decides a serial number's status: its earliest revocation for good, or else
    /// its latest hold or [`Reason::RemoveFromCrl`]. Entries about other issuers' certificates are
    /// passed over.
    pub fn find(&self, serial_number: &[u8]) -> Option<Revocation> {
        let own =
            (self.places(serial_number)).filter_map(|place| self.entry_of(place, &self.0.issuer));
        let (lasting, passing): (Vec<_>, Vec<_>) = own.partition(Revocation::is_final);
        (lasting.into_iter().min_by_key(|entry| entry.time))
            .or(passing.into_iter().max_by_key(|entry| entry.time))
    }

    /// The revocation or hold that stands once a delta list is applied to this one, if any does.
    /// Fails if `delta` is not a delta of this list. A delta lifts a hold, but never a revocation.
    pub fn find_with(&self, delta: &Self, serial_number: &[u8]) -> Result<Option<Revocation>> {
        if !delta.is_delta_of(self) {
            return Err(Error::WrongKind {
                expected: "a delta of this revocation list",
                found: "a list with another issuer, scope or number",
            });
        }
        let entry = match self.find(serial_number) {
            Some(entry) if entry.is_final() => Some(entry),
            entry => delta.find(serial_number).or(entry),
        };
        Ok(entry.filter(|entry| entry.reason != Some(Reason::RemoveFromCrl)))
    }

    /// The signature algorithm: a name such as `ecdsa-with-sha256`, or else a dotted OID.
    pub fn signature_algorithm(&self) -> String {
        self.0.signed.algorithm_name()
    }

    /// Checks that `issuer` signed this list, and nothing else about it.
    pub fn verify_signature(&self, issuer: &VerifyingKey) -> Result<()> {
        self.0.signed.verify(issuer)
    }

    pub(crate) fn signed(&self) -> &Signed {
        &self.0.signed
    }

    pub(crate) fn authority_key_identifier(&self) -> Option<&[u8]> {
        self.0.extensions.authority_key_identifier.as_deref()
    }

    /// Where its delta lists are published.
    pub(crate) fn delta_urls(&self) -> &[String] {
        &self.0.extensions.delta_urls
    }

    /// Since when it keeps the entries of certificates that have expired, if it says so.
    pub(crate) fn expired_certs_on_crl(&self) -> Option<Time> {
        self.0.extensions.expired_certs_on_crl
    }

    /// The critical extensions, of the list or of any entry, that are not understood.
    pub(crate) fn unknown_critical(&self) -> &[String] {
        &self.0.extensions.unknown_critical
    }

    /// Whether it is about attribute certificates alone, whose serial numbers are their own.
    pub(crate) fn is_for_attributes(&self) -> bool {
        self.0.extensions.scope.only_attributes
    }

    /// The reasons for which it speaks for the certificate (section 6.3.3).
    pub(crate) fn reasons_for(&self, certificate: &Certificate) -> Reasons {
        (self.0.extensions.scope).reasons_for(&self.0.issuer, certificate)
    }

    /// Whether this list brings `base` up to date (section 5.2.4).
    pub(crate) fn is_delta_of(&self, base: &Self) -> bool {
        let numbers = [self.delta_base(), base.number(), self.number()];
        let [Some(from), Some(full), Some(to)] = numbers.map(|n| n.map(|n| (n.len(), n))) else {
            return false;
        };
        (from..to).contains(&full)
            && base.delta_base().is_none()
            && self.0.issuer == base.0.issuer
            && self.authority_key_identifier() == base.authority_key_identifier()
            && self.0.extensions.scope == base.0.extensions.scope
    }
}

impl PartialEq for Crl {
    fn eq(&self, other: &Self) -> bool {
        self.as_der() == other.as_der()
    }
}

impl Eq for Crl {}

impl fmt::Debug for Crl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Crl({}, {})", self.0.issuer, self.0.this_update)
    }
}
