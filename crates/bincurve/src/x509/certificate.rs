//! X.509 certificates (RFC 5280).

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Range, RangeInclusive};

use once_cell::race::OnceBox;

use super::signed::span;
use super::{AnyKey, Extensions, KeyUsage, Name, Signed};
use crate::asn1::{GENERALIZED_TIME, INTEGER, Reader, UTC_TIME, context, string};
use crate::keyfile::read::{spki, split_spki};
use crate::{Error, LoadOptions, Result, Time, VerifyingKey, limits};

const WHAT: &str = "certificate";

/// An X.509 certificate with any kind of key. It is cheap to clone.
///
/// Nothing here checks dates, extensions, chains or revocation.
#[derive(Clone)]
pub struct Certificate(Arc<Fields>);

/// Ranges are within the certificate's DER. The extensions and the key are decoded at their first
/// use, which for most certificates of a bundle never comes.
struct Fields {
    signed: Signed,
    serial_number: Range<usize>,
    issuer: Name,
    subject: Name,
    /// Each end, or its text if that is no date.
    validity: [Result<Time, String>; 2],
    key_der: Range<usize>,
    is_version_3: bool,
    extensions_der: Range<usize>,
    extensions: OnceBox<Extensions>,
    /// The key under the default options.
    key: OnceBox<Result<AnyKey>>,
    /// The key, if that needed leave for a custom curve.
    custom_key: OnceBox<Result<AnyKey>>,
}

fn read_time(reader: &mut Reader) -> Result<Result<Time, String>> {
    let Ok((tag @ (UTC_TIME | GENERALIZED_TIME), text)) = reader.any() else {
        return Err(reader.error("a date is missing"));
    };
    Ok(Time::from_asn1(tag, text).ok_or_else(|| string::escape(&String::from_utf8_lossy(text))))
}

impl Certificate {
    /// Reads a certificate in DER, with nothing after it.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let what = "the certificate's size in bytes";
        Error::check_limit(what, limits::MAX_FILE_LEN as u64, der.len() as u64)?;
        Signed::read_exact(der, WHAT, Self::of)
    }

    fn of(signed: Signed) -> Result<Self> {
        let mut fields = Reader::whole_sequence(signed.tbs(), WHAT)?;
        let is_version_3 = fields.optional(context(0))? == Some(&[INTEGER, 1, 2]);
        let serial_number = fields.take(INTEGER)?;
        if fields.element()? != signed.algorithm_der() {
            return Err(fields.error("it names two different signature algorithms"));
        }
        let (issuer, mut validity) = (fields.element()?, fields.sequence()?);
        let (subject, key) = (fields.element()?, fields.element()?);
        let _unique_ids = (fields.optional(0x81)?, fields.optional(0x82)?);
        let extensions = fields.optional(context(3))?.unwrap_or(fields.rest());
        fields.finish()?;
        Ok(Self(Arc::new(Fields {
            serial_number: span(signed.der(), serial_number),
            issuer: Name::read(issuer, WHAT)?,
            subject: Name::read(subject, WHAT)?,
            validity: [read_time(&mut validity)?, read_time(&mut validity)?],
            key_der: span(signed.der(), key),
            is_version_3,
            extensions_der: span(signed.der(), extensions),
            extensions: OnceBox::new(),
            key: OnceBox::new(),
            custom_key: OnceBox::new(),
            signed,
        })))
    }

    /// The certificate of a chain that issued none of the others, in whatever order they are.
    pub fn leaf(chain: &[Self]) -> Result<&Self> {
        let distinct: BTreeMap<_, _> = chain.iter().map(|each| (each.as_der(), each)).collect();
        // Who issued something: by name and key identifier, and by name alone. A certificate in
        // its own name issued another only if that one names a key which is not its own.
        let (mut by_key, mut by_name) = (BTreeSet::new(), BTreeSet::new());
        for child in distinct.values() {
            let key = child.authority_key_identifier();
            let own = key.is_none() || key == child.subject_key_identifier();
            if !(child.is_self_issued() && own) {
                by_key.insert((child.issuer(), key));
                by_name.insert(child.issuer());
            }
        }
        let issued = |each: &Self| match (each.subject(), each.subject_key_identifier()) {
            (name, None) => by_name.contains(name),
            (name, key) => by_key.contains(&(name, key)) || by_key.contains(&(name, None)),
        };
        let mut leaves =
            (distinct.values().copied()).filter(|each| distinct.len() == 1 || !issued(each));
        match (leaves.next(), leaves.next()) {
            (Some(leaf), None) => Ok(leaf),
            _ if chain.is_empty() => Err(Error::WrongKind {
                expected: "a certificate",
                found: "a bundle that has none",
            }),
            _ => Err(Error::SeveralKeys),
        }
    }

    /// The certificate in DER.
    pub fn as_der(&self) -> &[u8] {
        self.0.signed.der()
    }

    /// The certificate in PEM.
    pub fn to_pem(&self) -> String {
        self.0.signed.to_pem("CERTIFICATE")
    }

    /// The subject's name. It is displayed as in `C=UA, CN=Example`, with control characters escaped.
    pub fn subject(&self) -> &Name {
        &self.0.subject
    }

    /// The issuer's name.
    pub fn issuer(&self) -> &Name {
        &self.0.issuer
    }

    /// Each end of validity for display, even one that is no date.
    pub(crate) fn validity_texts(&self) -> [String; 2] {
        (self.0.validity.each_ref())
            .map(|end| end.as_ref().map_or_else(String::clone, Time::to_string))
    }

    /// The first and the last second of validity. Fails if either is not a real date.
    pub fn validity(&self) -> Result<RangeInclusive<Time>> {
        match self.0.validity {
            [Ok(start), Ok(end)] => Ok(start..=end),
            _ => Err(Error::malformed(WHAT, "a date cannot be read")),
        }
    }

    /// The content of the serial number's INTEGER.
    pub fn serial_number(&self) -> &[u8] {
        &self.as_der()[self.0.serial_number.clone()]
    }

    /// The signature algorithm: a name such as `ecdsa-with-sha256`, or else a dotted OID.
    pub fn signature_algorithm(&self) -> String {
        self.0.signed.algorithm_name()
    }

    /// A person's Ukrainian tax number, РНОКПП. It may be a passport's number, or empty.
    pub fn rnokpp(&self) -> Option<&str> {
        self.identity(&self.readable().rnokpp, "serialNumber", "TINUA-")
    }

    /// An organisation's code in Ukraine's register, ЄДРПОУ.
    pub fn edrpou(&self) -> Option<&str> {
        self.identity(&self.readable().edrpou, "organizationIdentifier", "NTRUA-")
    }

    /// A number from Ukraine's own extension or else, as ETSI EN 319 412-1 has it, from the subject.
    fn identity<'a>(
        &'a self,
        own: &'a Option<String>,
        name: &str,
        prefix: &str,
    ) -> Option<&'a str> {
        let in_subject = || {
            let attributes = self.0.subject.attributes().iter();
            let mut numbers = attributes.filter_map(|each| {
                (each.text()?.strip_prefix(prefix)).filter(|_| each.name() == name)
            });
            numbers.find(|number| !number.is_empty() && number.chars().all(char::is_alphanumeric))
        };
        let own = own.as_deref();
        (own.filter(|own| !own.is_empty()).or_else(in_subject)).or(own)
    }

    /// What its key usage and extended key usage list: `sign`, `key-agreement`,
    /// `sign-certificates`, `sign-crls`, `time-stamping`, `ocsp`, `seal` and the like, or a dotted
    /// OID. A certificate without those extensions lists nothing, and is not limited by them.
    pub fn usages(&self) -> Vec<String> {
        self.readable().usages()
    }

    /// Whether its basic constraints make it a certification authority.
    pub fn is_ca(&self) -> bool {
        (self.extensions()).is_ok_and(|all| all.basic_constraints.is_some_and(|basic| basic.ca))
    }

    /// The subject's public key, which must be on a binary curve. It is decoded once, however
    /// often it is asked for.
    pub fn verifying_key(&self, options: &LoadOptions) -> Result<VerifyingKey> {
        let kept = options.curve.is_none().then(|| self.any_key(options));
        match kept.transpose()?.and_then(AnyKey::binary) {
            Some(key) => Ok(key.clone()),
            None => Ok(spki(self.key_der(), options)?.verifying_key()),
        }
    }

    /// The subject's key of any kind, for checking signatures. It is decoded once.
    pub(crate) fn any_key(&self, options: &LoadOptions) -> Result<&AnyKey> {
        if options.curve.is_some() {
            self.verifying_key(options)?;
        }
        let decode = |custom| {
            let options = LoadOptions::new().allow_custom_curve(custom);
            Box::new(AnyKey::from_der(self.key_der(), &options))
        };
        let key = match self.0.key.get_or_init(|| decode(false)) {
            Err(Error::CustomCurve) if options.allow_custom_curve => {
                self.0.custom_key.get_or_init(|| decode(true))
            }
            key => key,
        };
        key.as_ref().map_err(Error::clone)
    }

    /// Whether this is the subject's key.
    pub fn has_key(&self, key: &VerifyingKey) -> bool {
        let options = LoadOptions::new().allow_custom_curve(key.curve().is_custom());
        self.verifying_key(&options).is_ok_and(|own| own == *key)
    }

    /// Whether this certificate's issuer is the subject of `issuer`, as [`Name`]s compare.
    pub fn names_issuer(&self, issuer: &Certificate) -> bool {
        self.0.issuer == issuer.0.subject
    }

    /// Checks that `issuer` signed this certificate, and nothing else about it.
    pub fn verify_signature(&self, issuer: &VerifyingKey) -> Result<()> {
        self.0.signed.verify(issuer)
    }

    pub(crate) fn signed(&self) -> &Signed {
        &self.0.signed
    }

    /// The extensions that could be read, for showing and for finding certificates.
    pub(crate) fn readable(&self) -> &Extensions {
        let der = &self.as_der()[self.0.extensions_der.clone()];
        (self.0.extensions).get_or_init(|| Box::new(Extensions::read(der)))
    }

    /// The extensions, for deciding what is allowed. Fails if one that could limit that is faulty.
    pub(crate) fn extensions(&self) -> Result<&Extensions> {
        let extensions = self.readable();
        if !self.0.is_version_3 && !self.0.extensions_der.is_empty() {
            return Err(Error::malformed(
                WHAT,
                "it has extensions, but not version 3",
            ));
        }
        extensions.defect.clone().map_or(Ok(extensions), Err)
    }

    /// The SubjectPublicKeyInfo.
    pub(crate) fn key_der(&self) -> &[u8] {
        &self.as_der()[self.0.key_der.clone()]
    }

    /// The bytes of the key's BIT STRING, or none if it is malformed.
    pub(crate) fn key_bits(&self) -> &[u8] {
        split_spki(self.key_der()).map_or(&[], |parts| parts.1)
    }

    pub(crate) fn issuer_der(&self) -> &[u8] {
        self.0.issuer.as_der()
    }

    pub(crate) fn subject_key_identifier(&self) -> Option<&[u8]> {
        self.readable().subject_key_identifier.as_deref()
    }

    pub(crate) fn authority_key_identifier(&self) -> Option<&[u8]> {
        self.readable().authority_key_identifier.as_deref()
    }

    /// The last second of validity, or the first of all time if that cannot be read.
    pub(crate) fn expiry(&self) -> Time {
        *self.0.validity[1].as_ref().unwrap_or(&Time::MIN)
    }

    pub(crate) fn is_self_issued(&self) -> bool {
        self.names_issuer(self)
    }

    /// Whether `child` names this issuer, and this key where both have an identifier.
    pub(crate) fn may_have_issued(&self, child: &Self) -> bool {
        let wanted = child.authority_key_identifier();
        child.names_issuer(self)
            && (self.subject_key_identifier().zip(wanted)).is_none_or(|(own, wanted)| own == wanted)
    }

    /// Whether its key usage has any of these bits, or is absent.
    pub(crate) fn allows(&self, usage: KeyUsage) -> bool {
        (self.extensions()).is_ok_and(|all| all.key_usage.is_none_or(|bits| bits.allows(usage)))
    }

    pub(crate) fn may_sign(&self) -> bool {
        self.allows(KeyUsage::SIGN)
    }

    pub(crate) fn may_agree(&self) -> bool {
        self.allows(KeyUsage::KEY_AGREEMENT)
    }
}

impl PartialEq for Certificate {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.as_der() == other.as_der()
    }
}

impl Eq for Certificate {}

impl Hash for Certificate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_der().hash(state);
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Certificate({})", self.0.subject)
    }
}
