//! Writing an enveloped message (RFC 5652, section 6, RFC 5083 and RFC 5753).

use alloc::vec;
use alloc::vec::Vec;

use super::agreement::{Agreement, write_originator_key};
use super::envelope::{ContentCipher, append, check_recipients};
use super::frame::Frame;
use super::{Identifier, oids};
use crate::asn1::ber::{self, Sink};
use crate::asn1::{ObjectIdentifier, SEQUENCE, SET, context, write};
use crate::base::bytes::Buffer;
use crate::base::wiping::Depth;
use crate::cipher::{Authenticator, Encryption, Gcm, Stream};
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

    /// The cipher: GOST 28147, the default, or Kalyna for DSTU 4145 keys, and AES-GCM, the
    /// default, or AES-CBC for the others.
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

    /// Accepts a recipient whose explicit parameters match no named curve.
    #[must_use]
    pub fn allow_custom_curve(mut self, allow: bool) -> Self {
        self.allow_custom_curve = allow;
        self
    }

    /// Checks that a message can be encrypted for this certificate, as [`encrypt`] does. It does
    /// not say whose the certificate is.
    pub(crate) fn check_recipient(&self, recipient: &Certificate) -> Result<()> {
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
/// `document::Encrypt` takes content of any length.
///
/// Only AES-GCM shows a change to the content, and no cipher shows who wrote it, so sign it first.
pub fn encrypt(
    content: &[u8],
    recipients: &[Certificate],
    options: &EncryptOptions,
    rng: &mut dyn Random,
) -> Result<Vec<u8>> {
    Depth::LONG.run(|| {
        let mut sealer = Sealer::new(recipients, options, rng)?;
        let (mut der, _) = sealer.start(content.len() as u64)?;
        let out = &mut |piece: &[u8]| append(&mut der, piece);
        let tag = ber::in_memory(
            sealer
                .update(content, out)
                .and_then(|()| sealer.finish(out)),
        )?;
        ber::in_memory(out(&tag)).map(|()| der)
    })
}

/// An envelope that is being written: its start, the ciphertext, and then its tag's field.
pub(crate) struct Sealer {
    kind: ObjectIdentifier,
    /// The version and the recipients.
    fields: Vec<u8>,
    /// The content's type and its cipher.
    content_fields: Vec<u8>,
    stream: Stream,
    authenticator: Option<Authenticator>,
}

impl Sealer {
    pub fn new(
        recipients: &[Certificate],
        options: &EncryptOptions,
        rng: &mut dyn Random,
    ) -> Result<Self> {
        check_recipients(recipients.len())?;
        let keys = recipients.iter().map(|each| options.recipient_key(each));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let Some(&(_, chosen)) = keys.first() else {
            return unfit("an envelope needs a recipient's certificate, and none was given");
        };
        if keys.iter().any(|(_, other)| *other != chosen) {
            return unfit(
                "DSTU 4145 keys and others need different ciphers, and so separate envelopes",
            );
        }

        let cipher = match chosen {
            Cipher::Aes => ContentCipher::Gcm(Gcm::fresh(rng)?),
            _ => ContentCipher::Plain(Encryption::for_content(chosen, rng)?),
        };
        let mut content_key = Buffer::new(vec![0; cipher.key_len()]);
        rng.fill(&mut content_key)?;
        let agreement = Agreement::with(chosen);
        let infos = (recipients.iter().zip(&keys)).map(|(certificate, (key, _))| {
            recipient_info(certificate, key, &content_key, agreement, options, rng)
        });
        let infos = write::set_of(SET, infos.collect::<Result<Vec<_>>>()?);

        let (kind, version, algorithm, (stream, authenticator)) = match cipher {
            ContentCipher::Plain(plain) => {
                let keyed = (plain.encrypting(&content_key)?, None);
                (oids::ENVELOPED_DATA, 2, plain.to_der().to_vec(), keyed)
            }
            ContentCipher::Gcm(gcm) => {
                let (stream, authenticator) = gcm.keyed(&content_key, &[])?;
                let keyed = (stream, Some(authenticator));
                (oids::AUTH_ENVELOPED_DATA, 0, gcm.to_der(), keyed)
            }
        };
        Ok(Self {
            kind,
            fields: [write::integer(version), infos].concat(),
            content_fields: [write::oid(&oids::DATA), algorithm].concat(),
            stream,
            authenticator,
        })
    }

    /// What comes before the ciphertext of `len` bytes of content in DER, and the length of the
    /// whole message.
    pub fn start(&self, len: u64) -> Result<(Vec<u8>, u64)> {
        let mut tag = Vec::new();
        if self.authenticator.is_some() {
            Gcm::check_len(len)?;
            tag = write::octets(&[0; 16]);
        }
        Error::check_limit("the size in bytes of a document", i64::MAX as u64, len)?;
        let len = self.stream.encrypted_len(len);
        let frame = (Frame::gap(len).within(0x80, &[], &[]))
            .within(SEQUENCE, &[&self.content_fields], &[])
            .within(SEQUENCE, &[&self.fields], &[&tag])
            .content_info(&self.kind);
        let whole = len + (frame.before.len() + tag.len()) as u64;
        Ok((frame.before, whole))
    }

    /// The start in BER, which needs no length. Each piece of the ciphertext then goes in an OCTET
    /// STRING of its own, and [`end_indefinite`](Self::end_indefinite) follows.
    pub fn start_indefinite(&self) -> Vec<u8> {
        let (sequence, tagged) = (&[SEQUENCE, 0x80][..], &[context(0), 0x80][..]);
        let outer = [sequence, &write::oid(&self.kind), tagged].concat();
        let inner = [sequence, &self.content_fields, tagged].concat();
        [&outer, sequence, &self.fields, &inner].concat()
    }

    /// Closes two elements before the tag's field, and three after it.
    pub fn end_indefinite(tag: &[u8]) -> Vec<u8> {
        [&[0; 4], tag, &[0; 6]].concat()
    }

    /// Takes the next piece of the content, and gives out what ciphertext is ready.
    pub fn update(&mut self, content: &[u8], out: Sink) -> ber::Result<()> {
        let out = &mut |piece: &[u8]| give(piece, &mut self.authenticator, out);
        self.stream.update(content, out)
    }

    /// Gives out the rest of the ciphertext, and returns the tag's field, which may be empty.
    pub fn finish(mut self, out: Sink) -> ber::Result<Vec<u8>> {
        let last = self.stream.finish().expect("only decryption can fail");
        give(&last, &mut self.authenticator, out)?;
        let field = |authenticator: Authenticator| write::octets(&authenticator.tag());
        Ok(self.authenticator.map(field).unwrap_or_default())
    }
}

fn give(ciphertext: &[u8], tag: &mut Option<Authenticator>, out: Sink) -> ber::Result<()> {
    if let Some(authenticator) = tag {
        authenticator.update(ciphertext)?;
    }
    out(ciphertext)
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
