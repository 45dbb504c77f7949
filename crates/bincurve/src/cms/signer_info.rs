//! One signer's part of a message (RFC 5652, section 5.3), and what its attributes say.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Attributes, Identifier, oids};
use crate::asn1::{
    Algorithm, INTEGER, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, context, known,
};
use crate::x509::Name;
use crate::x509::algorithm::digest_hash;
use crate::{Certificate, Error, Hash, Result, Time};

pub(super) const WHAT: &str = "CMS signer";

/// The two attributes that bind the signer's certificate (RFC 5035), each with its default hash.
const BINDINGS: [(ObjectIdentifier, ObjectIdentifier); 2] = [
    (oids::SIGNING_CERTIFICATE, known(Hash::Sha1.oid())),
    (oids::SIGNING_CERTIFICATE_V2, known(Hash::Sha256.oid())),
];

/// The signed attributes that a [`Checker`](super::Checker) checks.
const CHECKED: [ObjectIdentifier; 5] = [
    oids::CONTENT_TYPE,
    oids::MESSAGE_DIGEST,
    oids::ALGORITHM_PROTECTION,
    oids::SIGNING_CERTIFICATE,
    oids::SIGNING_CERTIFICATE_V2,
];

/// The attributes that CAdES defines as unsigned. Among the signed ones they mean nothing.
const UNSIGNED: [ObjectIdentifier; 8] = [
    oids::ARCHIVE_INDEX,
    oids::ARCHIVE_TIME_STAMP,
    oids::COUNTERSIGNATURE,
    oids::SIGNATURE_TIME_STAMP,
    oids::CERTIFICATE_REFS,
    oids::REVOCATION_REFS,
    oids::CERTIFICATE_VALUES,
    oids::REVOCATION_VALUES,
];

/// Each countersigner goes over the signature, so a long one would multiply the work.
const MAX_SIGNATURE_LEN: u64 = 8 << 10;

/// More unchecked attributes than this are counted, and not named.
const MAX_NAMED: usize = 32;

#[derive(Clone)]
pub(crate) struct SignerInfo<'a> {
    pub identifier: Identifier<'a>,
    pub digest_algorithm: Algorithm<'a>,
    /// If it is empty, the signature is over the content itself.
    pub signed: Attributes<'a>,
    pub signature_algorithm: Algorithm<'a>,
    pub signature: &'a [u8],
    pub unsigned: Attributes<'a>,
    /// All its fields but the unsigned attributes, in DER.
    pub fields: &'a [u8],
    /// For a countersignature, the signature that it signs.
    pub(super) countersigns: Option<&'a [u8]>,
}

/// The first ESSCertID of a signing-certificate attribute.
pub(super) struct Binding<'a> {
    pub algorithm: ObjectIdentifier,
    pub digest: &'a [u8],
    /// The content of its IssuerSerial.
    issuer_serial: Option<&'a [u8]>,
    /// Whether the attribute goes on to name more certificates, or policies.
    says_more: bool,
}

impl<'a> SignerInfo<'a> {
    pub(super) fn parse(der: &'a [u8], countersigns: Option<&'a [u8]>) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, WHAT)?;
        let all = fields.rest();
        let identifier = match (fields.small()?, fields.peek()) {
            (1, Some(SEQUENCE)) => Identifier::read_serial(&mut fields)?,
            // Some Ukrainian software wraps the key identifier, and keeps version 1.
            (1 | 3, Some(tag @ 0xa0)) => {
                Identifier::Key(Reader::new(fields.take(tag)?, WHAT).take(OCTET_STRING)?)
            }
            (3, Some(tag @ 0x80)) => Identifier::Key(fields.take(tag)?),
            _ => return Err(fields.error("its version does not go with its identifier")),
        };
        let digest_algorithm = fields.algorithm()?;
        let signed = match fields.optional(context(0))? {
            Some([]) => return Err(fields.error("its set of signed attributes is empty")),
            set => Attributes::parse(set.unwrap_or_default())?,
        };
        let info = Self {
            identifier,
            digest_algorithm,
            signed,
            signature_algorithm: fields.algorithm()?,
            signature: fields.take(OCTET_STRING)?,
            fields: &all[..all.len() - fields.rest().len()],
            unsigned: Attributes::parse(fields.optional(context(1))?.unwrap_or_default())?,
            countersigns,
        };
        let what = "the size in bytes of a signature";
        Error::check_limit(what, MAX_SIGNATURE_LEN, info.signature.len() as u64)?;
        fields.finish().map(|()| info)
    }

    /// The time that the signer claims.
    pub fn signing_time(&self) -> Result<Option<Time>> {
        let value = self.signed.single(&oids::SIGNING_TIME)?;
        (value.map(|value| Reader::new(value, "signing time").time())).transpose()
    }

    /// The digest of the content that the signed attributes state, and its hash.
    pub fn stated_digest(&self) -> Result<(Hash, &'a [u8])> {
        let digest = self.required(&oids::MESSAGE_DIGEST)?.take(OCTET_STRING)?;
        Ok((digest_hash(&self.digest_algorithm.oid)?, digest))
    }

    /// Whether the signed attributes say which certificate signed, as CAdES requires.
    pub fn binds_certificate(&self) -> bool {
        BINDINGS.iter().any(|(oid, _)| self.signed.has(oid))
    }

    pub fn countersignatures(&self) -> impl Iterator<Item = Result<Self>> + use<'a> {
        let over = Some(self.signature);
        (self.unsigned.values(&oids::COUNTERSIGNATURE)).map(move |der| Self::parse(der, over))
    }

    /// A signed attribute that every signer with attributes must have.
    pub(super) fn required(&self, wanted: &ObjectIdentifier) -> Result<Reader<'a>> {
        let reason = "its signed attributes lack the content type or the message digest";
        let value = (self.signed.single(wanted)?).ok_or(Error::malformed(WHAT, reason))?;
        Ok(Reader::new(value, WHAT))
    }

    pub(super) fn bindings(&self) -> Result<Vec<Binding<'a>>> {
        let mut bindings = Vec::new();
        for (attribute, default) in BINDINGS {
            let Some(value) = self.signed.single(&attribute)? else {
                continue;
            };
            let mut fields = Reader::whole_sequence(value, WHAT)?;
            let mut list = fields.sequence()?;
            let mut first = list.sequence()?;
            bindings.push(Binding {
                algorithm: match first.peek() {
                    Some(SEQUENCE) => first.algorithm()?.oid,
                    _ => default,
                },
                digest: first.take(OCTET_STRING)?,
                issuer_serial: first.optional(SEQUENCE)?,
                says_more: !list.is_empty() || !fields.is_empty(),
            });
        }
        Ok(bindings)
    }

    /// Whether the algorithms are the ones that the signed attributes name, if they name any
    /// (RFC 6211).
    pub(super) fn has_protected_algorithms(&self) -> Result<bool> {
        let Some(value) = self.signed.single(&oids::ALGORITHM_PROTECTION)? else {
            return Ok(true);
        };
        let mut fields = Reader::whole_sequence(value, WHAT)?;
        let digest = fields.algorithm()?;
        let Some(signature) = fields.optional(context(1))? else {
            return Ok(false);
        };
        let mut signature = Reader::new(signature, WHAT);
        let signature = Algorithm {
            oid: signature.oid()?,
            parameters: signature.rest(),
        };
        let is_none = |parameters: &[u8]| matches!(parameters, [] | [5, 0]);
        let same = |a: &Algorithm, b: &Algorithm| {
            let both_none = is_none(a.parameters) && is_none(b.parameters);
            a.oid == b.oid && (both_none || a.parameters == b.parameters)
        };
        Ok(same(&digest, &self.digest_algorithm)
            && same(&signature, &self.signature_algorithm)
            && fields.is_empty())
    }

    /// What the attributes assert that neither a [`Checker`](super::Checker) nor the caller, who
    /// has `handled` some, checks. One that is among the wrong attributes is never handled.
    pub fn not_checked(&self, handled: &[ObjectIdentifier]) -> Vec<String> {
        let mut names = Vec::new();
        for (attributes, is_signed) in [(self.signed, true), (self.unsigned, false)] {
            let mut types: BTreeSet<_> = attributes.types().collect();
            types.retain(|found| {
                let is_in = |list: &[ObjectIdentifier]| list.iter().any(|oid| *found == *oid);
                is_in(&UNSIGNED) == is_signed || !(is_in(&CHECKED) || is_in(handled))
            });
            let kind = if is_signed { "signed" } else { "unsigned" };
            let name = |oid| format!("the {kind} attribute \"{}\"", Attributes::name(oid));
            names.extend(types.iter().copied().take(MAX_NAMED).map(name));
            if types.len() > MAX_NAMED {
                names.push(format!(
                    "{} more {kind} attributes",
                    types.len() - MAX_NAMED
                ));
            }
        }
        if (self.bindings().iter().flatten()).any(|binding| binding.says_more) {
            names.push("the issuers and policies in the attribute \"signing certificate\"".into());
        }
        names
    }
}

impl Binding<'_> {
    /// Whether the issuer and the serial number, if they are stated, are this certificate's.
    pub fn fits(&self, certificate: &Certificate) -> Result<bool> {
        let Some(content) = self.issuer_serial else {
            return Ok(true);
        };
        let mut fields = Reader::new(content, WHAT);
        let (mut names, serial) = (fields.sequence()?, fields.take(INTEGER)?);
        let mut fits = serial == certificate.serial_number();
        while !names.is_empty() {
            const DIRECTORY_NAME: u8 = context(4);
            if let (DIRECTORY_NAME, name) = names.any()? {
                fits &= name == certificate.issuer_der()
                    || Name::from_der(name)? == *certificate.issuer();
            }
        }
        Ok(fits)
    }
}
