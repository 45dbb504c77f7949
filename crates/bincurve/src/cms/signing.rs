//! The parts of signing, for a caller who makes a message by hand.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::content::{Content, Text};
use super::new_signer::Objection;
use super::signatory::{Key, Memo, Signatory};
use super::{Attributes, SignedData, oids};
use crate::asn1::{Reader, SET, ber, write};
use crate::{Certificate, Error, Hash, Result, SigningKey, Time};

/// How to sign.
#[derive(Clone, Debug, Default)]
pub struct SigningOptions {
    hash: Option<Hash>,
    content_type: Option<String>,
    omit_certificates: bool,
}

impl SigningOptions {
    /// Plain data under the key's usual hash, with the signer's certificate in the message.
    pub fn new() -> Self {
        Self::default()
    }

    /// The hash, if it is not the one that [`Sign`](crate::document::Sign) would take.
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
/// It makes CAdES-BES and no more. [`Sign`](crate::document::Sign) is the whole job.
///
/// ```no_run
/// # use bincurve::{Certificate, SigningKey, Time, cms::{SigningOptions, Signing}};
/// # fn sign(key: &SigningKey, certificate: Certificate) -> Result<(), Box<dyn std::error::Error>> {
/// let now = Time::try_from(std::time::SystemTime::now())?;
/// let mut signing = Signing::new(key, &[certificate], now, &SigningOptions::new())?;
/// std::io::copy(&mut std::fs::File::open("contract.pdf")?, &mut signing)?;
/// std::fs::write("contract.pdf.p7s", signing.finish()?.to_detached())?;
/// # Ok(()) }
/// ```
pub struct Signing {
    signatory: Signatory,
    embeds: bool,
    now: Time,
    message: SignedData,
    content: Content,
}

impl Signing {
    /// Starts a signature that claims the time `now`.
    ///
    /// The key's certificate is sought in `certificates`, and so are its issuers. If it is not
    /// there, may not sign or is out of its dates, the error is [`Error::UnfitCertificate`].
    pub fn new(
        key: &SigningKey,
        certificates: &[Certificate],
        now: Time,
        options: &SigningOptions,
    ) -> Result<Self> {
        let (certificate, memo) = (own_certificate(key, certificates, now)?, Memo::default());
        let signatory = Signatory::new(
            Key::Own(key.clone().into()),
            certificate,
            certificates,
            options.hash,
            memo,
        )?;
        Ok(Self {
            embeds: !options.omit_certificates,
            now,
            message: SignedData::blank(match &options.content_type {
                Some(dotted) => write::dotted(dotted)?,
                None => write::oid(&oids::DATA),
            }),
            content: Content::new(&[signatory.hash()], Text::No),
            signatory,
        })
    }

    /// Makes this one more signer of `message`, whose signers, certificates and revocation data
    /// stay as they are. It forgets earlier calls of [`update`](Self::update).
    ///
    /// The document must go to `update` even if the message has it attached.
    pub fn add_to(mut self, mut message: SignedData) -> Result<Self> {
        message.also_hash(self.signatory.hash());
        self.content = Content::new(message.hashes(), Text::No);
        self.message = message;
        Ok(self)
    }

    /// The signer's certificate.
    pub fn certificate(&self) -> &Certificate {
        &self.signatory.certificate
    }

    /// Takes the next piece of the document, as `io::Write` does too.
    pub fn update(&mut self, data: &[u8]) {
        self.content.update(data);
    }

    /// Signs the document.
    ///
    /// After [`add_to`](Self::add_to), fails with [`Error::InvalidSignature`] if an earlier
    /// signature is wrong, or is over another document.
    pub fn finish(self) -> Result<Draft> {
        let (mut message, len) = (self.message, self.content.len);
        message.supplied = Some(self.content);
        match message.objection()? {
            None => {}
            Some(Objection::Sealed) => {
                let what = "adding a signer to a message whose archive time-stamp has no index";
                return Err(Error::Unsupported { what });
            }
            Some(_) => return Err(Error::InvalidSignature),
        }
        let time = Attributes::write(&oids::SIGNING_TIME, &write::time(self.now));
        let place = ber::in_memory(message.add_signer(&self.signatory, &[time]))?;
        for certificate in self.signatory.chain.iter().filter(|_| self.embeds) {
            message.add_certificate(certificate);
        }
        Ok(Draft {
            message,
            place,
            len,
        })
    }
}

crate::hash::write_by_update!(Signing);

impl fmt::Debug for Signing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signing({:?}, ..)", self.certificate())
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
        Some(best) if best.may_sign() && is_current(best) => return Ok(best),
        Some(best) if best.may_sign() => "the certificate is out of its dates",
        Some(_) => "the certificate's key usage does not allow signing",
        None if certificates.is_empty() => {
            "signing needs the key's certificate, and none was given"
        }
        None => "the certificate is not that of the key",
    };
    Err(Error::UnfitCertificate { reason })
}

/// A message that is signed and not yet written. It holds no content.
#[derive(Clone, Debug)]
pub struct Draft {
    message: SignedData,
    /// The new signer's.
    place: usize,
    len: u64,
}

impl Draft {
    /// The new signature's value, which is what a time-stamp or a countersignature covers.
    pub fn signature(&self) -> &[u8] {
        (self.message.signer_info(self.place)).map_or(&[], |info| info.signature)
    }

    /// Gives the new signer an unsigned attribute, by its dotted OID and its one value in DER.
    pub fn add_unsigned_attribute(&mut self, oid: &str, value: &[u8]) -> Result<()> {
        let mut reader = Reader::new(value, "attribute value");
        reader.element()?;
        reader.finish()?;
        let attribute = write::sequence(&[&write::dotted(oid)?, &write::element(SET, &[value])]);
        self.message.add_unsigned(self.place, &attribute, None)
    }

    /// The message without the document, in DER.
    pub fn to_detached(&self) -> Vec<u8> {
        self.message.around(None).concat()
    }

    /// The message with the document that was signed, in DER.
    pub fn to_attached(&self, content: &[u8]) -> Result<Vec<u8>> {
        let signed = usize::try_from(self.len).unwrap_or(usize::MAX);
        Error::check_length("the document that was signed", signed, content.len())?;
        Ok(self.message.frame(Some(self.len))?.join(content))
    }
}
