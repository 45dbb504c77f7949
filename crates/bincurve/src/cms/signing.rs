//! Signing a document as CAdES-BES (RFC 5126, section 5).

use crate::x509::proof::Proof;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::content::{Content, Text};
use super::{Attributes, Checker, Draft, Identifier, Index, SignedData, oids};
use crate::asn1::{INTEGER, SET, context, write};
use crate::x509::algorithm::{SignatureAlgorithm, hash_oid};
use crate::{Certificate, Error, Hash, LoadOptions, Result, SigningKey, Time, limits};

/// No real path is longer.
const MAX_ISSUERS: usize = 8;

/// How to sign.
#[derive(Clone, Debug, Default)]
pub struct SignOptions {
    hash: Option<Hash>,
    content_type: Option<String>,
    omit_certificates: bool,
}

impl SignOptions {
    /// Plain data under the key's usual hash, with the signer's certificate in the message.
    pub fn new() -> Self {
        Self::default()
    }

    /// The hash. The default is GOST 34.311 for DSTU 4145, and for ECDSA the SHA-2 that is as
    /// strong as the curve.
    #[must_use]
    pub fn hash(mut self, hash: Hash) -> Self {
        self.hash = Some(hash);
        self
    }

    /// The dotted OID of the content's type, if it is not plain data.
    #[must_use]
    pub fn content_type(mut self, oid: &str) -> Self {
        self.content_type = Some(oid.into());
        self
    }

    /// Whether the message carries the signer's certificate and its issuers below the root.
    #[must_use]
    pub fn embed_certificates(mut self, embed: bool) -> Self {
        self.omit_certificates = !embed;
        self
    }
}

/// A signature in the making. It takes the document in pieces, and keeps only its digest.
///
/// ```no_run
/// # use bincurve::{Certificate, SigningKey, Time, cms::{SignOptions, Signing}};
/// # fn sign(key: &SigningKey, certificate: Certificate) -> Result<(), Box<dyn std::error::Error>> {
/// let now = Time::try_from(std::time::SystemTime::now())?;
/// let mut signing = Signing::new(key, &[certificate], now, &SignOptions::new())?;
/// std::io::copy(&mut std::fs::File::open("contract.pdf")?, &mut signing)?;
/// std::fs::write("contract.pdf.p7s", signing.finish()?.to_detached())?;
/// # Ok(()) }
/// ```
pub struct Signing {
    key: SigningKey,
    algorithm: SignatureAlgorithm,
    certificate: Certificate,
    embedded: Vec<Certificate>,
    now: Time,
    /// With its tag and length.
    content_type: Vec<u8>,
    content: Content,
    earlier: Option<SignedData>,
}

impl Signing {
    /// Starts a signature that claims the time `now`.
    ///
    /// The key's certificate is sought in `certificates`, and so are its issuers. If it is not
    /// there or may not sign, the error is [`Error::UnfitCertificate`].
    pub fn new(
        key: &SigningKey,
        certificates: &[Certificate],
        now: Time,
        options: &SignOptions,
    ) -> Result<Self> {
        let algorithm = SignatureAlgorithm::for_key(key, options.hash)?;
        let certificate = own_certificate(key, certificates, now)?;
        Ok(Self {
            key: key.clone(),
            algorithm,
            certificate: certificate.clone(),
            embedded: match options.omit_certificates {
                true => Vec::new(),
                false => with_issuers(certificate, certificates),
            },
            now,
            content_type: match &options.content_type {
                Some(dotted) => write::dotted(dotted)?,
                None => write::oid(&oids::DATA),
            },
            content: Content::new(&[algorithm.hash()], Text::No),
            earlier: None,
        })
    }

    /// Makes this one more signer of `message`, whose signers, certificates and revocation data
    /// stay as they are. It forgets earlier calls of [`update`](Self::update).
    ///
    /// The document must go to `update` even if the message has it attached.
    pub fn add_to(mut self, mut message: SignedData) -> Result<Self> {
        let (limit, signers) = (limits::MAX_CMS_SIGNERS, message.signer_infos().count());
        Error::check_limit("the number of signers", limit as u64, signers as u64 + 1)?;
        message.also_hash(self.algorithm.hash());
        self.content = Content::new(&message.hashes, Text::No);
        self.content_type.clone_from(&message.content_type);
        self.earlier = Some(message);
        Ok(self)
    }

    /// The signer's certificate.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// Why verifiers may turn this signature down, in words. Show them to the user.
    pub fn warnings(&self) -> Vec<String> {
        let dates = match self.certificate.validity() {
            Ok(dates) if self.now > *dates.end() => {
                Some(format!("the certificate expired at {}", dates.end()))
            }
            Ok(dates) if self.now < *dates.start() => Some(format!(
                "the certificate is not valid until {}",
                dates.start()
            )),
            Ok(_) => None,
            Err(error) => Some(format!("the certificate's dates cannot be read: {error}")),
        };
        let is_weak = self.algorithm.hash().is_weak();
        let hash = is_weak.then(|| format!("{} is too weak for signatures", self.algorithm.hash()));
        dates.into_iter().chain(hash).collect()
    }

    /// Takes the next piece of the document, as `io::Write` does too.
    pub fn update(&mut self, data: &[u8]) {
        self.content.update(data);
    }

    /// Signs the document.
    ///
    /// After [`add_to`](Self::add_to), fails with [`Error::InvalidSignature`] if an earlier
    /// signature is wrong, or is over another document.
    pub fn finish(mut self) -> Result<Draft> {
        if let Some(earlier) = &mut self.earlier {
            check_earlier(earlier, &self.content)?;
        }
        let hash = self.algorithm.hash();
        let hash_der = write::algorithm(&hash_oid(hash)?, &[]);
        let attributes = self.attributes(&hash_der)?;
        let digest = hash.digest(&write::set_of(SET, &attributes))?;
        let signature = self.algorithm.sign(&self.key, &digest)?;
        let fields = [
            write::integer(1),
            Identifier::write_serial(&self.certificate),
            hash_der,
            write::set_of(context(0), &attributes),
            self.algorithm.to_der(),
            write::octets(&signature),
        ];
        Ok(Draft {
            earlier: self.earlier,
            content_type: self.content_type,
            content_len: self.content.len,
            hash,
            certificate: self.certificate,
            embedded: self.embedded,
            fields,
            signature,
            unsigned: Vec::new(),
        })
    }

    fn attributes(&self, hash_der: &[u8]) -> Result<[Vec<u8>; 4]> {
        let (hash, certificate) = (self.algorithm.hash(), &self.certificate);
        let issuer = write::sequence(&[&write::explicit(4, certificate.issuer_der())]);
        let serial = write::element(INTEGER, &[certificate.serial_number()]);
        let id = write::sequence(&[
            // DER leaves out a default.
            if hash == Hash::Sha256 { &[] } else { hash_der },
            &write::octets(&hash.digest(certificate.as_der())?),
            &write::sequence(&[&issuer, &serial]),
        ]);
        let binding = write::sequence(&[&write::sequence(&[&id])]);
        let digest = write::octets(&self.content.digests(hash)?[0]);
        Ok([
            Attributes::write(&oids::CONTENT_TYPE, &self.content_type),
            Attributes::write(&oids::MESSAGE_DIGEST, &digest),
            Attributes::write(&oids::SIGNING_TIME, &write::time(self.now)),
            Attributes::write(&oids::SIGNING_CERTIFICATE_V2, &binding),
        ])
    }
}

crate::hash::write_by_update!(Signing);

impl fmt::Debug for Signing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signing({:?}, ..)", self.certificate)
    }
}

/// The certificate of `key` that may sign: of several, one that is within its dates.
fn own_certificate<'a>(
    key: &SigningKey,
    certificates: &'a [Certificate],
    now: Time,
) -> Result<&'a Certificate> {
    let public = key.verifying_key();
    let is_current = |each: &Certificate| each.validity().is_ok_and(|dates| dates.contains(&now));
    let own = certificates.iter().filter(|each| each.has_key(&public));
    let reason = match own.min_by_key(|each| (!each.may_sign(), !is_current(each))) {
        Some(certificate) if certificate.may_sign() => return Ok(certificate),
        Some(_) => "the certificate's key usage does not allow signing",
        None if certificates.is_empty() => {
            "signing needs the key's certificate, and none was given"
        }
        None => "the certificate is not that of the key",
    };
    Err(Error::UnfitCertificate { reason })
}

/// A certificate and those above it, short of a root: a verifier must have that already.
fn with_issuers(certificate: &Certificate, known: &[Certificate]) -> Vec<Certificate> {
    let mut chain = alloc::vec![certificate.clone()];
    for place in 0..MAX_ISSUERS {
        let is_next = |each: &&Certificate| {
            each.may_have_issued(&chain[place]) && !each.is_self_issued() && !chain.contains(each)
        };
        let Some(issuer) = known.iter().find(is_next) else {
            break;
        };
        chain.push(issuer.clone());
    }
    chain
}

/// Refuses to join signers who signed something else. A signer whose key cannot be used here, such
/// as one with RSA, still states a digest.
fn check_earlier(message: &mut SignedData, content: &Content) -> Result<()> {
    message.supplied = Some(content.clone());
    let (checker, index) = (
        Rc::new(Checker::new(message)),
        Index::new(message.certificates()),
    );
    for info in message.signer_infos() {
        let info = info?;
        let proof = checker.proof(info.clone());
        let results = index.find(&info.identifier).iter();
        let best = (results.map(|each| proof.check(each, &LoadOptions::new()).result))
            .min_by_key(Result::is_err);
        let mut differs = best == Some(Err(Error::InvalidSignature));
        if let Ok((hash, stated)) = info.stated_digest() {
            differs |= !content.digests(hash)?.iter().any(|ours| **ours == *stated);
        }
        if differs {
            return Err(Error::InvalidSignature);
        }
    }
    Ok(())
}
