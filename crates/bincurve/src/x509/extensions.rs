//! The extensions of a certificate (RFC 5280, section 4.2), with those of Ukraine's profile.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::BitOr;

use super::{DistributionPoint, GeneralName, NameConstraints};
use crate::asn1::{
    AnyOid, BIT_STRING, INTEGER, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, SET, context,
    known, string, write,
};
use crate::{Error, Result};

const WHAT: &str = "certificate extension";

pub(super) const DIRECTORY_ATTRIBUTES: ObjectIdentifier = known("2.5.29.9");
pub(super) const SUBJECT_KEY_IDENTIFIER: ObjectIdentifier = known("2.5.29.14");
pub(super) const KEY_USAGE: ObjectIdentifier = known("2.5.29.15");
pub(super) const SUBJECT_ALTERNATIVE_NAME: ObjectIdentifier = known("2.5.29.17");
pub(super) const BASIC_CONSTRAINTS: ObjectIdentifier = known("2.5.29.19");
const NAME_CONSTRAINTS: ObjectIdentifier = known("2.5.29.30");
pub(super) const CRL_POINTS: ObjectIdentifier = known("2.5.29.31");
const POLICIES: ObjectIdentifier = known("2.5.29.32");
const POLICY_MAPPINGS: ObjectIdentifier = known("2.5.29.33");
pub(super) const AUTHORITY_KEY_IDENTIFIER: ObjectIdentifier = known("2.5.29.35");
const POLICY_CONSTRAINTS: ObjectIdentifier = known("2.5.29.36");
pub(super) const EXTENDED_KEY_USAGE: ObjectIdentifier = known("2.5.29.37");
pub(super) const FRESHEST_CRL: ObjectIdentifier = known("2.5.29.46");
const INHIBIT_ANY_POLICY: ObjectIdentifier = known("2.5.29.54");
pub(super) const AUTHORITY_ACCESS: ObjectIdentifier = known("1.3.6.1.5.5.7.1.1");
const QC_STATEMENTS: ObjectIdentifier = known("1.3.6.1.5.5.7.1.3");
const SUBJECT_ACCESS: ObjectIdentifier = known("1.3.6.1.5.5.7.1.11");
const OCSP_NO_CHECK: ObjectIdentifier = known("1.3.6.1.5.5.7.48.1.5");

pub(super) const OCSP_ACCESS: ObjectIdentifier = known("1.3.6.1.5.5.7.48.1");
pub(super) const ISSUER_ACCESS: ObjectIdentifier = known("1.3.6.1.5.5.7.48.2");
const TSA_ACCESS: ObjectIdentifier = known("1.3.6.1.5.5.7.48.3");

pub(super) const RNOKPP: ObjectIdentifier = known("1.2.804.2.1.1.1.11.1.4.1.1");
pub(super) const EDRPOU: ObjectIdentifier = known("1.2.804.2.1.1.1.11.1.4.2.1");

pub(crate) const TLS_SERVER: &str = "1.3.6.1.5.5.7.3.1";
pub(crate) const TLS_CLIENT: &str = "1.3.6.1.5.5.7.3.2";
pub(crate) const TIME_STAMPING: &str = "1.3.6.1.5.5.7.3.8";
pub(crate) const OCSP_SIGNING: &str = "1.3.6.1.5.5.7.3.9";

const PURPOSES: &[(&str, &str)] = &[
    (TLS_SERVER, "tls-server"),
    (TLS_CLIENT, "tls-client"),
    ("1.3.6.1.5.5.7.3.3", "code-signing"),
    ("1.3.6.1.5.5.7.3.4", "email"),
    (TIME_STAMPING, "time-stamping"),
    (OCSP_SIGNING, "ocsp"),
    ("1.2.804.2.1.1.1.3.9", "seal"),
];

/// An extension of any structure.
#[derive(Clone, Copy)]
pub(crate) struct Extension<'a> {
    pub oid: AnyOid<'a>,
    pub critical: bool,
    /// The content of its OCTET STRING.
    pub value: &'a [u8],
}

/// The members of a SEQUENCE OF SEQUENCE.
fn each<'a, T>(
    der: &'a [u8],
    what: &'static str,
    mut read: impl FnMut(Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let (mut members, mut out) = (Reader::whole_sequence(der, what)?, Vec::new());
    while !members.is_empty() {
        out.push(read(members.sequence()?)?);
    }
    Ok(out)
}

/// Reads a SEQUENCE of extensions, or no bytes at all. None may be there twice.
pub(crate) fn list<'a>(der: &'a [u8], what: &'static str) -> Result<Vec<Extension<'a>>> {
    if der.is_empty() {
        return Ok(Vec::new());
    }
    let extensions = each(der, what, |mut fields| {
        let extension = Extension {
            oid: fields.any_oid()?,
            critical: fields.flag()?,
            value: fields.take(OCTET_STRING)?,
        };
        fields.finish().map(|()| extension)
    })?;
    let mut oids: Vec<_> = extensions.iter().map(|each| each.oid).collect();
    oids.sort_unstable();
    if oids.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Error::malformed(what, "an extension is there twice"));
    }
    Ok(extensions)
}

/// One extension in DER. `oid` is a whole element.
pub(super) fn encode(oid: &[u8], critical: bool, value: &[u8]) -> Vec<u8> {
    let flag = if critical {
        write::boolean(true)
    } else {
        Vec::new()
    };
    write::sequence(&[oid, &flag, &write::octets(value)])
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BasicConstraints {
    pub ca: bool,
    pub path_length: Option<u64>,
}

/// The bits of keyUsage, the first being the highest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeyUsage(u8);

impl KeyUsage {
    pub const DIGITAL_SIGNATURE: Self = Self(0x80);
    pub const NON_REPUDIATION: Self = Self(0x40);
    pub const KEY_AGREEMENT: Self = Self(0x08);
    pub const KEY_CERT_SIGN: Self = Self(0x04);
    pub const CRL_SIGN: Self = Self(0x02);
    /// Either bit lets a key sign documents.
    pub const SIGN: Self = Self(Self::DIGITAL_SIGNATURE.0 | Self::NON_REPUDIATION.0);

    const NAMES: [(Self, &str); 6] = [
        (Self::SIGN, "sign"),
        (Self(0x20), "key-encipherment"),
        (Self(0x10), "data-encipherment"),
        (Self::KEY_AGREEMENT, "key-agreement"),
        (Self::KEY_CERT_SIGN, "sign-certificates"),
        (Self::CRL_SIGN, "sign-crls"),
    ];

    /// Whether it has any bit of `usage`.
    pub fn allows(self, usage: Self) -> bool {
        self.0 & usage.0 != 0
    }

    pub(super) fn to_der(self) -> Vec<u8> {
        write::element(BIT_STRING, &[&[self.0.trailing_zeros() as u8 % 8, self.0]])
    }
}

impl BitOr for KeyUsage {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ExtendedKeyUsage {
    pub critical: bool,
    /// Dotted identifiers.
    pub purposes: Vec<String>,
}

impl ExtendedKeyUsage {
    pub fn has(&self, dotted: &str) -> bool {
        self.purposes.iter().any(|purpose| purpose == dotted)
    }
}

/// How a CA limits the policies of the certificates below it. Each count is of those certificates.
#[derive(Clone, Debug, Default)]
pub(crate) struct PolicyLimits {
    /// A policy of the issuer, and one of the subject that stands for it.
    pub mappings: Vec<(String, String)>,
    pub require_explicit: Option<u64>,
    pub inhibit_mapping: Option<u64>,
    pub inhibit_any: Option<u64>,
}

/// The optional count that has this tag in place of INTEGER's.
fn count(fields: &mut Reader, tag: u8) -> Result<Option<u64>> {
    let read = |content| Reader::new(&write::element(INTEGER, &[content]), WHAT).small();
    fields.optional(tag)?.map(read).transpose()
}

/// The addresses of all of a list of distribution points.
pub(super) fn point_urls(der: &[u8]) -> Result<Vec<String>> {
    let points = each(der, WHAT, DistributionPoint::read)?;
    Ok((points
        .iter()
        .flat_map(DistributionPoint::urls)
        .map(String::from))
    .collect())
}

/// The addresses with this method in an information access extension.
fn access(der: &[u8], method: ObjectIdentifier) -> Result<Vec<String>> {
    let urls = each(der, WHAT, |mut fields| match fields.any_oid()? == method {
        true => Ok(GeneralName::read(&mut fields)?.uri().map(String::from)),
        false => Ok(None),
    })?;
    Ok(urls.into_iter().flatten().collect())
}

/// The content of the one element that `der` is.
pub(super) fn only<'a>(tag: u8, der: &'a [u8], what: &'static str) -> Result<&'a [u8]> {
    let mut reader = Reader::new(der, what);
    let content = reader.take(tag)?;
    reader.finish().map(|()| content)
}

pub(super) fn authority_key_identifier(der: &[u8]) -> Result<Option<Vec<u8>>> {
    let identifier = match der.first() {
        Some(&SEQUENCE) => Reader::whole_sequence(der, WHAT)?.optional(0x80)?,
        // jkurwa leaves out the SEQUENCE.
        _ => Some(only(OCTET_STRING, der, WHAT)?),
    };
    Ok(identifier.map(<[u8]>::to_vec))
}

/// What the extensions of a certificate say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extensions {
    pub basic_constraints: Option<BasicConstraints>,
    pub key_usage: Option<KeyUsage>,
    pub extended_key_usage: Option<ExtendedKeyUsage>,
    pub subject_key_identifier: Option<Vec<u8>>,
    pub authority_key_identifier: Option<Vec<u8>>,
    /// Dotted identifiers, as are `qc_statements` and `unknown_critical`.
    pub policies: Vec<String>,
    pub qc_statements: Vec<String>,
    pub crl_points: Vec<DistributionPoint>,
    pub delta_crl_urls: Vec<String>,
    pub ocsp_urls: Vec<String>,
    pub issuer_urls: Vec<String>,
    pub tsa_urls: Vec<String>,
    pub ocsp_no_check: bool,
    /// The value of subjectAltName, which only name constraints and time-stamps look into.
    alternative_names: Option<Vec<u8>>,
    pub name_constraints: Option<NameConstraints>,
    pub policy_limits: PolicyLimits,
    pub unknown_critical: Vec<String>,
    pub rnokpp: Option<String>,
    pub edrpou: Option<String>,
    /// Why an extension that limits the certificate's use could not be read.
    pub(super) defect: Option<Error>,
}

impl Extensions {
    /// Reads all that can be read. A faulty extension that only informs is passed over.
    pub(super) fn read(der: &[u8]) -> Self {
        let mut out = Self::default();
        let extensions = list(der, WHAT).unwrap_or_else(|error| {
            out.defect = Some(error);
            Vec::new()
        });
        for extension in extensions {
            let limits = [
                BASIC_CONSTRAINTS,
                KEY_USAGE,
                EXTENDED_KEY_USAGE,
                NAME_CONSTRAINTS,
                POLICY_CONSTRAINTS,
                POLICY_MAPPINGS,
                INHIBIT_ANY_POLICY,
            ];
            if let Err(error) = out.add(extension)
                && (extension.critical || limits.iter().any(|oid| extension.oid == *oid))
            {
                out.defect = Some(error);
            }
        }
        out
    }

    fn add(
        &mut self,
        Extension {
            oid,
            critical,
            value,
        }: Extension,
    ) -> Result<()> {
        let identifiers = || each(value, WHAT, |mut fields| Ok(fields.any_oid()?.to_string()));
        match oid.known() {
            Some(BASIC_CONSTRAINTS) => {
                let mut fields = Reader::whole_sequence(value, WHAT)?;
                let ca = fields.flag()?;
                let path_length = (fields.peek() == Some(INTEGER))
                    .then(|| fields.small())
                    .transpose()?;
                fields.finish()?;
                self.basic_constraints = Some(BasicConstraints { ca, path_length });
            }
            Some(KEY_USAGE) => {
                self.key_usage = Some(KeyUsage(match *only(BIT_STRING, value, WHAT)? {
                    [0] => 0,
                    [unused @ 0..8, bits] => bits & 0xff << unused,
                    [0..8, bits, ..] => bits,
                    _ => return Err(Error::malformed(WHAT, "the key usage is no BIT STRING")),
                }));
            }
            Some(EXTENDED_KEY_USAGE) => {
                let (mut list, mut purposes) = (Reader::whole_sequence(value, WHAT)?, Vec::new());
                while !list.is_empty() {
                    purposes.push(list.any_oid()?.to_string());
                }
                self.extended_key_usage = Some(ExtendedKeyUsage { critical, purposes });
            }
            Some(SUBJECT_KEY_IDENTIFIER) => {
                self.subject_key_identifier = Some(only(OCTET_STRING, value, WHAT)?.to_vec());
            }
            Some(AUTHORITY_KEY_IDENTIFIER) => {
                self.authority_key_identifier = authority_key_identifier(value)?
            }
            Some(POLICIES) => self.policies = identifiers()?,
            Some(QC_STATEMENTS) => self.qc_statements = identifiers()?,
            Some(CRL_POINTS) => self.crl_points = each(value, WHAT, DistributionPoint::read)?,
            Some(FRESHEST_CRL) => self.delta_crl_urls = point_urls(value)?,
            Some(AUTHORITY_ACCESS) => {
                self.ocsp_urls = access(value, OCSP_ACCESS)?;
                self.issuer_urls = access(value, ISSUER_ACCESS)?;
            }
            Some(SUBJECT_ACCESS) => self.tsa_urls = access(value, TSA_ACCESS)?,
            Some(DIRECTORY_ATTRIBUTES) => self.add_identity(value)?,
            Some(OCSP_NO_CHECK) => self.ocsp_no_check = true,
            Some(NAME_CONSTRAINTS) => self.name_constraints = Some(NameConstraints::read(value)?),
            Some(POLICY_CONSTRAINTS) => {
                let mut fields = Reader::whole_sequence(value, WHAT)?;
                self.policy_limits.require_explicit = count(&mut fields, 0x80)?;
                self.policy_limits.inhibit_mapping = count(&mut fields, 0x81)?;
                fields.finish()?;
            }
            Some(POLICY_MAPPINGS) => {
                self.policy_limits.mappings = each(value, WHAT, |mut pair| {
                    Ok((pair.any_oid()?.to_string(), pair.any_oid()?.to_string()))
                })?;
            }
            Some(INHIBIT_ANY_POLICY) => {
                self.policy_limits.inhibit_any = Some(Reader::new(value, WHAT).small()?);
            }
            Some(SUBJECT_ALTERNATIVE_NAME) => self.alternative_names = Some(value.to_vec()),
            _ if critical => self.unknown_critical.push(oid.to_string()),
            _ => {}
        }
        Ok(())
    }

    /// The subject's other names.
    pub fn alternative_names(&self) -> Result<Vec<GeneralName>> {
        let read = |der| GeneralName::read_all(Reader::whole_sequence(der, WHAT)?);
        self.alternative_names
            .as_deref()
            .map_or(Ok(Vec::new()), read)
    }

    fn add_identity(&mut self, der: &[u8]) -> Result<()> {
        let read = |mut fields: Reader| {
            let field = match fields.any_oid()?.known() {
                Some(RNOKPP) => &mut self.rnokpp,
                Some(EDRPOU) => &mut self.edrpou,
                _ => return Ok(()),
            };
            let value = fields.nested(SET)?.any().ok();
            let text = value.and_then(|(tag, content)| string::decode(tag, content));
            *field = field.take().or(text.map(|text| string::escape(&text)));
            Ok(())
        };
        each(der, WHAT, read).map(drop)
    }

    /// The key usages, then the extended ones.
    pub(super) fn usages(&self) -> Vec<String> {
        let bits = self.key_usage.unwrap_or_default();
        let basic = (KeyUsage::NAMES.iter().filter(|row| bits.allows(row.0))).map(|row| row.1);
        let extended = (self
            .extended_key_usage
            .iter()
            .flat_map(|usage| &usage.purposes))
        .map(|oid| {
            PURPOSES
                .iter()
                .find(|row| row.0 == oid)
                .map_or(&oid[..], |row| row.1)
        });
        basic.chain(extended).map(String::from).collect()
    }
}

/// A DistributionPoint that is one address.
pub(super) fn encode_point(url: &[u8]) -> Vec<u8> {
    write::sequence(&[&write::explicit(0, &write::element(context(0), &[url]))])
}
