//! Writing an enveloped message (RFC 5652, section 6, and RFC 5753).

use alloc::vec;
use alloc::vec::Vec;

use super::agreement::{Agreement, write_originator_key};
use super::enveloped_data::{check_content_len, check_recipients};
use super::frame::Frame;
use super::{Identifier, oids};
use crate::asn1::{SEQUENCE, SET, context, write};
use crate::base::bytes::Buffer;
use crate::cipher::Encryption;
use crate::{
    Certificate, Cipher, Error, LoadOptions, Random, Result, SharedSecret, SigningKey, VerifyingKey,
};

/// What makes each message between two certificates' keys have a key of its own.
const UKM_LEN: usize = 64;

/// How to encrypt.
#[derive(Clone, Debug, Default)]
pub struct EncryptOptions {
    cipher: Option<Cipher>,
    sender: Option<(SigningKey, Certificate)>,
    allow_custom_curve: bool,
}

impl EncryptOptions {
    /// The recipients' usual cipher, and a fresh key in the sender's place.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cipher: GOST 28147, the default, or Kalyna for DSTU 4145 keys, and AES for the others.
    #[must_use]
    pub fn cipher(mut self, cipher: impl Into<Option<Cipher>>) -> Self {
        self.cipher = cipher.into();
        self
    }

    /// Agrees on the key with the sender's own, as Ukraine's tax service requires. The recipient
    /// then needs the sender's certificate.
    ///
    /// That is sought in `certificates`. If it is not there or may not agree on keys, the error is
    /// [`Error::UnfitCertificate`].
    pub fn sender(mut self, key: &SigningKey, certificates: &[Certificate]) -> Result<Self> {
        let public = key.verifying_key();
        let own = certificates.iter().filter(|each| each.has_key(&public));
        let Some(certificate) = own.min_by_key(|each| !each.may_agree()) else {
            return unfit(match certificates {
                [] => "the sender's key needs its certificate, and none was given",
                _ => "the sender's certificate is not that of the key",
            });
        };
        if !certificate.may_agree() {
            return unfit("the key usage of the sender's certificate does not allow key agreement");
        }
        self.sender = Some((key.clone(), certificate.clone()));
        Ok(self)
    }

    /// The certificate that [`sender`](Self::sender) found.
    pub fn sender_certificate(&self) -> Option<&Certificate> {
        self.sender.as_ref().map(|(_, certificate)| certificate)
    }

    /// Accepts a recipient whose explicit parameters match no named curve.
    #[must_use]
    pub fn allow_custom_curve(mut self, allow: bool) -> Self {
        self.allow_custom_curve = allow;
        self
    }

    /// Checks that a message can be encrypted for this certificate, as [`encrypt`] does. It does
    /// not say whose the certificate is.
    pub fn check_recipient(&self, recipient: &Certificate) -> Result<()> {
        self.recipient_key(recipient).map(drop)
    }

    fn recipient_key(&self, recipient: &Certificate) -> Result<(VerifyingKey, Cipher)> {
        let options = LoadOptions::new().allow_custom_curve(self.allow_custom_curve);
        let key = recipient.verifying_key(&options)?;
        if !recipient.may_agree() {
            return unfit(
                "the key usage of the recipient's certificate does not allow key agreement",
            );
        }
        let cipher = self.cipher.unwrap_or(Agreement::usual_cipher(key.scheme()));
        if Agreement::with(cipher).scheme() != key.scheme() {
            return unfit("GOST and Kalyna are for DSTU 4145 keys, and AES is for the others");
        }
        if let Some((sender, _)) = &self.sender {
            key.curve().same(sender.curve())?;
            if sender.scheme() != key.scheme() {
                return unfit("only one of the sender and the recipient has a DSTU 4145 key");
            }
        }
        Ok((key, cipher))
    }
}

fn unfit<T>(reason: &'static str) -> Result<T> {
    Err(Error::UnfitCertificate { reason })
}

/// Encrypts `content` so that the key of any of `recipients` opens it. The result is in DER.
///
/// The format does not protect the content from being changed, so sign it first.
pub fn encrypt(
    content: &[u8],
    recipients: &[Certificate],
    options: &EncryptOptions,
    rng: &mut dyn Random,
) -> Result<Vec<u8>> {
    check_content_len(content.len())?;
    check_recipients(recipients.len())?;
    let keys = recipients.iter().map(|each| options.recipient_key(each));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    let Some(&(_, cipher)) = keys.first() else {
        return unfit("an envelope needs a recipient's certificate, and none was given");
    };
    if keys.iter().any(|(_, other)| *other != cipher) {
        return unfit(
            "DSTU 4145 keys and others need different ciphers, and so separate envelopes",
        );
    }

    let encryption = Encryption::for_content(cipher, rng)?;
    let mut content_key = Buffer::new(vec![0; encryption.key_len()]);
    rng.fill(&mut content_key)?;
    let infos = (recipients.iter().zip(&keys)).map(|(certificate, (key, _))| {
        recipient_info(
            certificate,
            key,
            &content_key,
            Agreement::with(cipher),
            options,
            rng,
        )
    });
    let infos = write::set_of(SET, infos.collect::<Result<Vec<_>>>()?);

    let encrypted = encryption.encrypt(&content_key, content)?;
    let frame = (Frame::gap(encrypted.len() as u64).within(0x80, &[], &[]))
        .within(
            SEQUENCE,
            &[&write::oid(&oids::DATA), &encryption.to_der()],
            &[],
        )
        .within(SEQUENCE, &[&write::integer(2), &infos], &[]);
    Ok(frame.content_info(&oids::ENVELOPED_DATA).fill(&encrypted))
}

fn recipient_info(
    certificate: &Certificate,
    key: &VerifyingKey,
    content_key: &[u8],
    agreement: Agreement,
    options: &EncryptOptions,
    rng: &mut dyn Random,
) -> Result<Vec<u8>> {
    let (originator, z, ukm) = match &options.sender {
        Some((own, sender)) => {
            let mut ukm = [0; UKM_LEN];
            rng.fill(&mut ukm)?;
            (
                Identifier::write_serial(sender),
                agreement.secret(own, key)?,
                Some(ukm),
            )
        }
        None => {
            let (public, z) = ephemeral(key, agreement, rng)?;
            let public = write_originator_key(&public, certificate)?;
            (write::element(context(1), &[&public]), z, None)
        }
    };
    let ukm = ukm.as_ref().map(|ukm| &ukm[..]);
    let kek = (agreement.keys(&z, ukm).next()).expect("the right key comes first");
    let wrapped = write::octets(&agreement.wrap.wrap(&kek, content_key, rng)?);
    let pair = write::sequence(&[&Identifier::write_serial(certificate), &wrapped]);
    let fields: [&[u8]; 5] = [
        &write::integer(3),
        &write::explicit(0, &originator),
        &ukm.map_or(Vec::new(), |ukm| write::explicit(1, &write::octets(ukm))),
        &agreement.to_der(),
        &write::sequence(&[&pair]),
    ];
    Ok(write::element(context(1), &fields))
}

/// A fresh public key, and its secret with the recipient. Keys are drawn until every
/// implementation reads the secret alike, which at m = 257 takes two on average.
fn ephemeral(
    recipient: &VerifyingKey,
    agreement: Agreement,
    rng: &mut dyn Random,
) -> Result<(VerifyingKey, SharedSecret)> {
    for _ in 0..128 {
        let own = SigningKey::generate_with(recipient.scheme(), recipient.curve(), rng)?;
        let z = agreement.secret(&own, recipient)?;
        if agreement.is_unambiguous(&z) {
            return Ok((own.verifying_key(), z));
        }
    }
    Err(Error::Random)
}
