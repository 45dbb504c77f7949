//! Making certificates.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::ops::RangeInclusive;
use core::str::FromStr;

use super::extensions::{self as ids, KeyUsage};
use super::issuing::{Issuer, Overrides, Standard};
use super::name::is_printable;
use super::{Certificate, Name, Request, SignatureAlgorithm, key_identifier};
use crate::asn1::{ObjectIdentifier, PRINTABLE_STRING, SET, write};
use crate::text::chars;
use crate::{
    Error, Hash, LoadOptions, Random, Result, SaveOptions, SigningKey, Time, VerifyingKey,
};

const WHAT: &str = "certificate";

/// What a new certificate's key is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Usage {
    /// Signing documents: digitalSignature and nonRepudiation.
    Sign,
    /// Receiving encrypted messages: keyAgreement.
    KeyAgreement,
    /// Signing time-stamps, by a critical extended key usage.
    TimeStamping,
    /// Signing OCSP answers for the issuer.
    Ocsp,
}

impl Usage {
    /// Every usage.
    pub const ALL: &'static [Self] = &[
        Self::Sign,
        Self::KeyAgreement,
        Self::TimeStamping,
        Self::Ocsp,
    ];

    /// The name, as [`Certificate::usages`] lists it.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Its name, its bits of the key usage, and its extended key usage.
    fn row(self) -> (&'static str, KeyUsage, Option<&'static str>) {
        match self {
            Self::Sign => ("sign", KeyUsage::SIGN, None),
            Self::KeyAgreement => ("key-agreement", KeyUsage::KEY_AGREEMENT, None),
            Self::TimeStamping => ("time-stamping", KeyUsage::SIGN, Some(ids::TIME_STAMPING)),
            Self::Ocsp => ("ocsp", KeyUsage::DIGITAL_SIGNATURE, Some(ids::OCSP_SIGNING)),
        }
    }
}

impl FromStr for Usage {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let reason = "it must be sign, key-agreement, time-stamping or ocsp";
        (Self::ALL
            .iter()
            .copied()
            .find(|usage| chars::same_name(usage.name(), name)))
        .ok_or(Error::malformed("usage", reason))
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A certificate that is still to be signed.
///
/// It gets key identifiers, basic constraints and a key usage. Unless told otherwise, it is for
/// [`Usage::Sign`], and has a random serial number of 126 bits.
#[derive(Clone, Debug)]
#[must_use]
pub struct CertificateBuilder {
    subject: Name,
    key: VerifyingKey,
    validity: RangeInclusive<Time>,
    ca: bool,
    path_length: Option<u32>,
    usages: Vec<Usage>,
    serial_number: Option<Vec<u8>>,
    hash: Option<Hash>,
    crl_urls: Vec<String>,
    /// Each method of authorityInfoAccess, with its address.
    access: Vec<(ObjectIdentifier, String)>,
    rnokpp: Option<String>,
    edrpou: Option<String>,
    overrides: Overrides,
}

impl CertificateBuilder {
    /// A certificate for this name and key, valid from one second to another.
    pub fn new(subject: &Name, key: &VerifyingKey, validity: RangeInclusive<Time>) -> Self {
        Self {
            subject: subject.clone(),
            key: key.clone(),
            validity,
            ca: false,
            path_length: None,
            usages: Vec::new(),
            serial_number: None,
            hash: None,
            crl_urls: Vec::new(),
            access: Vec::new(),
            rnokpp: None,
            edrpou: None,
            overrides: Overrides::default(),
        }
    }

    /// A certificate for the name and the key of a request, whose signature must hold.
    pub fn for_request(
        request: &Request,
        options: &LoadOptions,
        validity: RangeInclusive<Time>,
    ) -> Result<Self> {
        let key = request.verifying_key(options)?;
        request.signed().verify(&key)?;
        Ok(Self::new(request.subject(), &key, validity))
    }

    /// Replaces the subject.
    pub fn subject(mut self, subject: &Name) -> Self {
        self.subject = subject.clone();
        self
    }

    /// Makes it a certification authority, which signs certificates and revocation lists. At most
    /// `path_length` further authorities may stand below it.
    pub fn ca(mut self, path_length: Option<u32>) -> Self {
        (self.ca, self.path_length) = (true, path_length);
        self
    }

    /// Adds a usage.
    pub fn usage(mut self, usage: Usage) -> Self {
        if !self.usages.contains(&usage) {
            self.usages.push(usage);
        }
        self
    }

    /// The serial number, big-endian. It must be positive, and fit in 20 bytes with its sign.
    pub fn serial_number(mut self, serial_number: &[u8]) -> Self {
        self.serial_number = Some(serial_number.to_vec());
        self
    }

    /// The hash of the signature. The default is as for [`Request::new`].
    pub fn hash(mut self, hash: Hash) -> Self {
        self.hash = Some(hash);
        self
    }

    /// Adds an address of the issuer's revocation list.
    pub fn crl_url(mut self, url: &str) -> Self {
        self.crl_urls.push(url.into());
        self
    }

    /// Adds an address of the issuer's OCSP server.
    pub fn ocsp_url(mut self, url: &str) -> Self {
        self.access.push((ids::OCSP_ACCESS, url.into()));
        self
    }

    /// Adds an address of the issuer's certificate.
    pub fn issuer_url(mut self, url: &str) -> Self {
        self.access.push((ids::ISSUER_ACCESS, url.into()));
        self
    }

    /// The subject's РНОКПП.
    pub fn rnokpp(mut self, code: &str) -> Self {
        self.rnokpp = Some(code.into());
        self
    }

    /// The subject's ЄДРПОУ.
    pub fn edrpou(mut self, code: &str) -> Self {
        self.edrpou = Some(code.into());
        self
    }

    /// Any extension, by its dotted OID and the DER of its value, which is not checked. It takes
    /// the place of one that the builder would make.
    pub fn extension(mut self, oid: &str, critical: bool, value: &[u8]) -> Self {
        self.overrides.set(oid, critical, Some(value));
        self
    }

    /// Leaves out the extension with this dotted OID.
    #[doc(hidden)]
    pub fn without_extension(mut self, oid: &str) -> Self {
        self.overrides.set(oid, false, None);
        self
    }

    /// Signs it with its own key.
    pub fn self_signed(&self, key: &SigningKey, rng: &mut dyn Random) -> Result<Certificate> {
        if key.verifying_key() != self.key {
            return Err(Error::WrongKind {
                expected: "the private key of the certificate's subject",
                found: "another key",
            });
        }
        self.check()?;
        self.sign_as(&self.subject, key, rng)
    }

    /// Signs it with the key of `issuer`. Whether that certificate may issue others is for a
    /// verifier to judge: see [`Certificate::is_ca`].
    pub fn issue(
        &self,
        issuer: &Certificate,
        key: &SigningKey,
        rng: &mut dyn Random,
    ) -> Result<Certificate> {
        self.check()?;
        self.sign(&Issuer::certified(issuer, key)?, rng)
    }

    /// Signs it in any name with any key, even with no subject or with its dates reversed. This is
    /// for testing verifiers.
    #[doc(hidden)]
    pub fn sign_as(
        &self,
        issuer: &Name,
        key: &SigningKey,
        rng: &mut dyn Random,
    ) -> Result<Certificate> {
        self.sign(&Issuer::named(issuer, key)?, rng)
    }

    fn check(&self) -> Result<()> {
        if self.subject.is_empty() {
            return Err(Error::malformed(
                WHAT,
                "it needs a subject, such as CN=Example",
            ));
        }
        if self.validity.is_empty() {
            return Err(Error::malformed(
                WHAT,
                "its validity would end before it starts",
            ));
        }
        Ok(())
    }

    fn sign(&self, issuer: &Issuer, rng: &mut dyn Random) -> Result<Certificate> {
        let algorithm = SignatureAlgorithm::for_key(issuer.key, self.hash)?;
        let [start, end] = [*self.validity.start(), *self.validity.end()].map(write::time);
        let mut extensions = vec![
            (
                ids::SUBJECT_KEY_IDENTIFIER,
                false,
                write::octets(&key_identifier(&self.key)?),
            ),
            issuer.authority_key_identifier(),
        ];
        extensions.extend(self.limits()?);
        extensions.extend(self.information()?);
        let tbs = write::sequence(&[
            &write::explicit(0, &write::integer(2)),
            &self.encode_serial_number(rng)?,
            &algorithm.to_der(),
            issuer.name.as_der(),
            &write::sequence(&[&start, &end]),
            self.subject.as_der(),
            &self.key.to_der(&SaveOptions::new())?,
            &self.overrides.encode(3, extensions)?,
        ]);
        Certificate::from_der(&algorithm.sign_structure(issuer.key, &tbs)?)
    }

    fn encode_serial_number(&self, rng: &mut dyn Random) -> Result<Vec<u8>> {
        let Some(stated) = &self.serial_number else {
            let mut random = [0; 16];
            rng.fill(&mut random)?;
            random[0] = random[0] & 0x3f | 0x40;
            return Ok(write::unsigned(&random));
        };
        let reason = "its serial number must be positive, and fit in 20 bytes";
        Some(write::unsigned(stated))
            .filter(|der| der.len() <= 22 && *der != write::integer(0))
            .ok_or(Error::malformed(WHAT, reason))
    }

    /// The extensions that say what the key may do.
    fn limits(&self) -> Result<Vec<Standard>> {
        let base = match self.ca {
            true => KeyUsage::KEY_CERT_SIGN | KeyUsage::CRL_SIGN,
            false if self.usages.is_empty() => KeyUsage::SIGN,
            false => KeyUsage::default(),
        };
        let bits = (self.usages.iter()).fold(base, |bits, usage| bits | usage.row().1);
        let flag = self.ca.then(|| write::boolean(true));
        let length = self.path_length.map(|length| write::integer(length.into()));
        let mut out = vec![
            (
                ids::BASIC_CONSTRAINTS,
                true,
                write::sequence_of(flag.into_iter().chain(length)),
            ),
            (ids::KEY_USAGE, true, bits.to_der()),
        ];
        let purposes = self.usages.iter().filter_map(|usage| usage.row().2);
        let purposes = purposes.map(write::dotted).collect::<Result<Vec<_>>>()?;
        if !purposes.is_empty() {
            let critical = self.usages.contains(&Usage::TimeStamping);
            out.push((
                ids::EXTENDED_KEY_USAGE,
                critical,
                write::sequence_of(purposes),
            ));
        }
        Ok(out)
    }

    /// The extensions that hold addresses and the subject's codes.
    fn information(&self) -> Result<Vec<Standard>> {
        let points = (self.crl_urls.iter()).map(|url| Ok(ids::encode_point(&encode_url(url)?)));
        let access = (self.access.iter())
            .map(|(method, url)| Ok(write::sequence(&[&write::oid(method), &encode_url(url)?])));
        let codes = [(ids::RNOKPP, &self.rnokpp), (ids::EDRPOU, &self.edrpou)];
        let codes = (codes.iter()).filter_map(|(oid, code)| Some(encode_code(oid, code.as_ref()?)));
        let lists: [(_, Vec<_>); 3] = [
            (ids::CRL_POINTS, points.collect::<Result<_>>()?),
            (ids::AUTHORITY_ACCESS, access.collect::<Result<_>>()?),
            (ids::DIRECTORY_ATTRIBUTES, codes.collect::<Result<_>>()?),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        Ok(lists
            .map(|(oid, list)| (oid, false, write::sequence_of(list)))
            .collect())
    }
}

/// An address as a GeneralName.
fn encode_url(url: &str) -> Result<Vec<u8>> {
    if !url.contains("://") || !url.bytes().all(|byte| byte.is_ascii_graphic()) {
        let reason = "it must be ASCII without spaces, and start as http:// does";
        return Err(Error::malformed("address", reason));
    }
    Ok(write::element(super::general_name::URI, &[url.as_bytes()]))
}

/// A code as one of the subjectDirectoryAttributes.
fn encode_code(oid: &ObjectIdentifier, code: &str) -> Result<Vec<u8>> {
    if !is_printable(code) {
        return Err(Error::malformed(
            "РНОКПП or ЄДРПОУ",
            "it must be digits or Latin letters",
        ));
    }
    let value = write::element(PRINTABLE_STRING, &[code.as_bytes()]);
    Ok(write::sequence(&[
        &write::oid(oid),
        &write::element(SET, &[&value]),
    ]))
}
