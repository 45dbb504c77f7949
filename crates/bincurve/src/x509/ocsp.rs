//! OCSP requests and responses (RFC 6960), as they are encoded.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::asn1::{
    ENUMERATED, INTEGER, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, context, known, write,
};
use crate::x509::algorithm::{digest_hash, hash_oid};
use crate::x509::revocation::INVALIDITY_DATE;
use crate::x509::signed::span;
use crate::x509::{AnyKey, Name, Reason, Signed, extensions};
use crate::{Certificate, Error, Hash, LoadOptions, Result, Time, VerifyingKey, limits};

const WHAT: &str = "OCSP response";
pub(crate) const BASIC: ObjectIdentifier = known("1.3.6.1.5.5.7.48.1.1");
pub(crate) const NONCE: ObjectIdentifier = known("1.3.6.1.5.5.7.48.1.2");
const ARCHIVE_CUTOFF: ObjectIdentifier = known("1.3.6.1.5.5.7.48.1.6");

/// A responder's signed word on the status of certificates. Cloning is cheap.
#[derive(Clone)]
pub struct OcspResponse(Arc<Fields>);

pub(crate) struct Fields {
    pub signed: Signed,
    pub responder: Responder,
    pub produced_at: Time,
    pub answers: Vec<Answer>,
    /// The extension's value.
    pub nonce: Option<Vec<u8>>,
    pub unknown_critical: Option<String>,
    pub certificates: Vec<Certificate>,
}

/// How a response names its signer.
pub(crate) enum Responder {
    Name(Name),
    KeyHash(Vec<u8>),
}

pub(crate) enum Status {
    Good,
    Revoked {
        time: Time,
        reason: Option<Reason>,
        invalid_since: Option<Time>,
    },
    Unknown,
}

/// A SingleResponse.
pub(crate) struct Answer {
    /// `None` if it is not a known one.
    pub hash: Option<Hash>,
    pub issuer_name_hash: Vec<u8>,
    pub issuer_key_hash: Vec<u8>,
    pub serial_number: Vec<u8>,
    pub status: Status,
    pub this_update: Time,
    pub next_update: Option<Time>,
    pub archive_cutoff: Option<Time>,
    pub unknown_critical: Option<String>,
}

impl OcspResponse {
    /// Reads an OCSPResponse, or the BasicOCSPResponse inside one, in DER.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let what = "the size in bytes of an OCSP response";
        Error::check_limit(what, limits::MAX_FILE_LEN as u64, der.len() as u64)?;
        let basic = Self::basic(der).map_err(|error| error.within(der.as_ptr_range(), 0))?;
        Signed::read((basic, span(der, basic).start), WHAT, Self::of)
    }

    /// The BasicOCSPResponse that this is, or that it holds.
    fn basic(der: &[u8]) -> Result<&[u8]> {
        let mut outer = Reader::whole_sequence(der, WHAT)?;
        let Some(status) = outer.optional(ENUMERATED)? else {
            return Ok(der);
        };
        if status != [0] {
            let (expected, found) = ("an OCSP answer", refusal(status));
            return Err(Error::WrongKind { expected, found });
        }
        let mut bytes = Reader::whole_sequence(outer.take(context(0))?, WHAT)?;
        let (kind, basic) = (bytes.oid()?, bytes.take(OCTET_STRING)?);
        bytes.finish().and(outer.finish())?;
        if kind != BASIC {
            return Err(Error::unknown_oid("kind of OCSP response", &kind));
        }
        Ok(basic)
    }

    fn of(signed: Signed) -> Result<Self> {
        let mut data = Reader::whole_sequence(signed.tbs(), WHAT)?;
        if let Some(mut version) = data.explicit(0)?
            && version.small()? != 0
        {
            return Err(data.error("the version is unknown"));
        }
        let responder = match data.optional(context(1))? {
            Some(name) => Responder::Name(Name::from_der(name)?),
            None => Responder::KeyHash(data.nested(context(2))?.take(OCTET_STRING)?.to_vec()),
        };
        let produced_at = data.time()?;
        let (mut list, mut answers) = (data.sequence()?, Vec::new());
        while !list.is_empty() {
            answers.push(Answer::parse(list.sequence()?)?);
        }
        let (mut nonce, mut unknown_critical) = (None, None);
        for extension in extensions::list(data.optional(context(1))?.unwrap_or_default(), WHAT)? {
            if extension.oid == NONCE {
                nonce = Some(extension.value.to_vec());
            } else if extension.critical {
                unknown_critical = Some(extension.oid.to_string());
            }
        }
        data.finish()?;

        let (mut trailer, mut certificates) = (Reader::new(signed.trailer(), WHAT), Vec::new());
        if let Some(list) = trailer.optional(context(0))? {
            let mut list = Reader::whole_sequence(list, WHAT)?;
            while !list.is_empty() {
                // One that cannot be read matters only if it signed.
                certificates.extend(Certificate::from_der(list.element()?));
            }
        }
        trailer.finish()?;
        Ok(Self(Arc::new(Fields {
            signed,
            responder,
            produced_at,
            answers,
            nonce,
            unknown_critical,
            certificates,
        })))
    }

    /// The BasicOCSPResponse, in DER.
    pub fn as_der(&self) -> &[u8] {
        self.0.signed.der()
    }

    /// When the responder says that it signed.
    pub fn produced_at(&self) -> Time {
        self.0.produced_at
    }

    /// The certificates that came with it. Nothing vouches for them.
    pub fn certificates(&self) -> &[Certificate] {
        &self.0.certificates
    }

    /// Checks that `key` signed this response, and nothing else about it.
    pub fn verify_signature(&self, key: &VerifyingKey) -> Result<()> {
        self.0.signed.verify(key)
    }

    /// As [`verify_signature`](Self::verify_signature), but also accepts a responder whose
    /// certificate came with the response, if `key` gave it the usage OCSPSigning.
    pub(crate) fn verify_issuer(&self, key: &AnyKey, options: &LoadOptions) -> Result<()> {
        let Err(error) = self.0.signed.verify_by(key) else {
            return Ok(());
        };
        let delegates = self
            .certificates()
            .iter()
            .filter(|each| may_answer(each))
            .take(8);
        let mut delegates = delegates.filter(|each| each.signed().verify_by(key).is_ok());
        let signed = |each: &&Certificate| {
            (each.any_key(options)).is_ok_and(|key| self.0.signed.verify_by(key).is_ok())
        };
        delegates.find(signed).map(drop).ok_or(error)
    }

    pub(crate) fn fields(&self) -> &Fields {
        &self.0
    }
}

impl core::fmt::Debug for OcspResponse {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "OcspResponse({})", self.produced_at())
    }
}

/// Whether the certificate has the extended key usage OCSPSigning.
pub(crate) fn may_answer(certificate: &Certificate) -> bool {
    let usage = (certificate.extensions().ok()).and_then(|all| all.extended_key_usage.as_ref());
    usage.is_some_and(|usage| usage.has(extensions::OCSP_SIGNING))
}

/// Whether a reply is one of the refusals with which responders meet a nonce that they do not take:
/// a malformed request, an internal error, or unauthorized.
pub(crate) fn may_refuse_nonce(der: &[u8]) -> bool {
    matches!(der, [SEQUENCE, 3, ENUMERATED, 1, 1 | 2 | 6])
}

impl Responder {
    /// Whether this is how it would name `certificate`.
    pub fn names(&self, certificate: &Certificate) -> bool {
        match self {
            Self::Name(name) => name == certificate.subject(),
            Self::KeyHash(digest) => {
                let gives = |hash: &Hash| {
                    hash.output_len() == digest.len()
                        && (hash.digest(certificate.key_bits())).is_ok_and(|own| *own == **digest)
                };
                certificate.subject_key_identifier() == Some(digest)
                    || [Hash::Sha1, Hash::Gost34311, Hash::Kupyna256]
                        .iter()
                        .any(gives)
            }
        }
    }
}

fn refusal(status: &[u8]) -> &'static str {
    match status {
        [1] => "the responder's refusal: the request is malformed",
        [2] => "the responder's refusal: an internal error",
        [3] => "the responder's refusal: try later",
        [5] => "the responder's refusal: the request must be signed",
        [6] => "the responder's refusal: unauthorized",
        _ => "the responder's refusal",
    }
}

impl Answer {
    fn parse(mut fields: Reader) -> Result<Self> {
        let mut id = fields.sequence()?;
        let hash = id.sequence()?.any_oid()?.known();
        let mut answer = Self {
            hash: hash.and_then(|oid| digest_hash(&oid).ok()),
            issuer_name_hash: id.take(OCTET_STRING)?.to_vec(),
            issuer_key_hash: id.take(OCTET_STRING)?.to_vec(),
            serial_number: id.take(INTEGER)?.to_vec(),
            status: Status::parse(&mut fields)?,
            this_update: fields.time()?,
            next_update: (fields.explicit(0)?.map(|mut time| time.time())).transpose()?,
            archive_cutoff: None,
            unknown_critical: None,
        };
        for extension in extensions::list(fields.optional(context(1))?.unwrap_or_default(), WHAT)? {
            let time = || Reader::new(extension.value, WHAT).time();
            if extension.oid == ARCHIVE_CUTOFF {
                answer.archive_cutoff = Some(time()?);
            } else if extension.oid == INVALIDITY_DATE {
                if let Status::Revoked { invalid_since, .. } = &mut answer.status {
                    *invalid_since = Some(time()?);
                }
            } else if extension.critical {
                answer.unknown_critical = Some(extension.oid.to_string());
            }
        }
        id.finish().and(fields.finish()).map(|()| answer)
    }

    /// Whether its CertID is that of `certificate` under `issuer`.
    pub fn is_about(&self, certificate: &Certificate, issuer: &Certificate) -> bool {
        let gives = |data, expected: &[u8]| {
            (self.hash).is_some_and(|hash| hash.digest(data).is_ok_and(|found| *found == *expected))
        };
        // Ukrainian responders take the key's identifier, even where another hash made it, or
        // write zeros. Who signed the answer then tells which key is meant.
        let is_key = || {
            issuer.subject_key_identifier() == Some(&self.issuer_key_hash)
                || self.issuer_key_hash.iter().all(|&byte| byte == 0)
                || gives(issuer.key_bits(), &self.issuer_key_hash)
        };
        let names = [certificate.issuer(), issuer.subject()];
        self.serial_number == certificate.serial_number()
            && is_key()
            && (names.iter()).any(|name| gives(name.as_der(), &self.issuer_name_hash))
    }
}

impl Status {
    fn parse(fields: &mut Reader) -> Result<Self> {
        match fields.any()? {
            (0x80, []) => Ok(Self::Good),
            (0x82, []) => Ok(Self::Unknown),
            (0xa1, info) => {
                let mut info = Reader::new(info, WHAT);
                let time = info.time()?;
                let code = (info.explicit(0)?.map(|mut code| code.take(ENUMERATED))).transpose()?;
                let reason = match code {
                    Some(&[code]) => Reason::from_code(code),
                    _ => None,
                };
                info.finish().map(|()| Self::Revoked {
                    time,
                    reason,
                    invalid_since: None,
                })
            }
            _ => Err(fields.error("a status is none of good, revoked and unknown")),
        }
    }
}

/// The hash by which responders know `issuer`. It only names, so SHA-1 does no harm.
fn naming_hash(certificate: &Certificate, issuer: &Certificate) -> Result<Hash> {
    let identifier = Hash::Kupyna256.digest(issuer.key_bits())?;
    Ok(match certificate.signed().algorithm()?.hash() {
        _ if issuer.subject_key_identifier() == Some(&identifier) => Hash::Kupyna256,
        hash if is_ukrainian(hash) => Hash::Gost34311,
        _ => Hash::Sha1,
    })
}

/// The OCSPResponse that holds a BasicOCSPResponse.
pub(crate) fn wrap(basic: &[u8]) -> Vec<u8> {
    let bytes = write::sequence(&[&write::oid(&BASIC), &write::octets(basic)]);
    write::sequence(&[&[ENUMERATED, 1, 0], &write::explicit(0, &bytes)])
}

/// An unsigned request about one certificate. `nonce` is the extension's value.
pub(crate) fn request(
    certificate: &Certificate,
    issuer: &Certificate,
    nonce: Option<&[u8]>,
) -> Result<Vec<u8>> {
    let hash = naming_hash(certificate, issuer)?;
    let parameters = match hash {
        Hash::Sha1 => write::NULL,
        _ => &[],
    };
    let id = write::sequence(&[
        &write::algorithm(&hash_oid(hash)?, parameters),
        &write::octets(&hash.digest(certificate.issuer().as_der())?),
        &write::octets(&hash.digest(issuer.key_bits())?),
        &write::element(INTEGER, &[certificate.serial_number()]),
    ]);
    let list = write::sequence(&[&write::sequence(&[&id])]);
    let extensions = nonce.map_or(Vec::new(), |nonce| {
        let nonce = write::sequence(&[&write::oid(&NONCE), &write::octets(nonce)]);
        write::explicit(2, &write::element(SEQUENCE, &[&nonce]))
    });
    Ok(write::sequence(&[&write::sequence(&[&list, &extensions])]))
}

/// Whether `hash` is one that Ukrainian servers work with.
pub(crate) fn is_ukrainian(hash: Hash) -> bool {
    matches!(
        hash,
        Hash::Gost34311 | Hash::Kupyna256 | Hash::Kupyna384 | Hash::Kupyna512
    )
}
