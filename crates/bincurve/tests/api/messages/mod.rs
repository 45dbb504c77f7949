//! Signed and enveloped messages, and what wraps them.

mod cost;
mod envelopes;
mod faults;
mod published;
mod signing;
mod stored;
mod wrappers;

use bincurve::cms::{SignedData, Signing, SigningOptions};
use bincurve::x509::{CertificateBuilder, Usage};
use bincurve::{Certificate, LoadOptions, Result, Scheme, SigningKey, Time};
use bincurve_testkit::SeededRng;

use crate::checked::{Checked, signers};

const DOCUMENT: &[u8] = b"a contract\n";
const ECDSA: &str = "K-233";
const DSTU: &str = "dstu4145-m257-pb";

const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;

fn now() -> Time {
    "2025-06-01".parse().unwrap()
}

fn random(seed: u64) -> impl FnMut(&mut [u8]) -> Result<()> {
    let mut rng = SeededRng::new(seed);
    move |out| {
        rng.fill(out);
        Ok(())
    }
}

/// A key, and a certificate of its own making that holds through 2025.
struct Party {
    key: SigningKey,
    certificate: Certificate,
}

impl Party {
    fn new(curve: &str, usage: Usage, seed: u64) -> Self {
        Self::with(curve, &format!("CN=Party {seed}"), seed, |builder| {
            builder.usage(usage)
        })
    }

    fn with(
        curve: &str,
        name: &str,
        seed: u64,
        adjust: impl FnOnce(CertificateBuilder) -> CertificateBuilder,
    ) -> Self {
        let (curve, rng) = (crate::curve(curve), &mut random(seed));
        let key = SigningKey::generate_with(Scheme::for_curve(&curve), &curve, rng).unwrap();
        let dates = "2025-01-01".parse().unwrap()..="2026-01-01".parse().unwrap();
        let builder = CertificateBuilder::new(&name.parse().unwrap(), &key.verifying_key(), dates);
        let certificate = adjust(builder).self_signed(&key, rng).unwrap();
        Self { key, certificate }
    }

    fn certificates(&self) -> &[Certificate] {
        std::slice::from_ref(&self.certificate)
    }

    fn signing(&self, options: &SigningOptions) -> Signing {
        Signing::new(&self.key, self.certificates(), now(), options).unwrap()
    }

    /// A message with the document attached.
    fn sign(&self, document: &[u8]) -> Vec<u8> {
        let mut signing = self.signing(&SigningOptions::new());
        signing.update(document);
        signing.finish().unwrap().to_attached(document).unwrap()
    }
}

fn verify(file: &[u8], content: Option<&[u8]>) -> Result<()> {
    signers(file, content)?.iter().try_for_each(Checked::result)
}

/// The attached content of a message whose signatures hold.
fn content(mut file: &[u8]) -> Vec<u8> {
    verify(file, None).unwrap();
    let mut content = Vec::new();
    SignedData::read(&mut file, &mut content).unwrap().unwrap();
    content
}

fn find(bytes: &[u8], part: &[u8]) -> usize {
    bytes
        .windows(part.len())
        .position(|each| each == part)
        .unwrap()
}

/// A DER element of any length.
fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let digits = &content.len().to_be_bytes()[content.len().leading_zeros() as usize / 8..];
    match content.len() {
        len @ ..0x80 => [&[tag, len as u8], &content[..]].concat(),
        _ => [&[tag, 0x80 | digits.len() as u8], digits, &content].concat(),
    }
}

/// Messages put together by hand, from an ECDSA signer with SHA-256 who is named by its key.
mod by_hand {
    use bincurve::Hash;

    use super::{Party, SEQUENCE, SET, der};

    pub const SHA256: &[u8] = b"\x30\x0b\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01";
    pub const WITH_SHA256: &[u8] = b"\x30\x0a\x06\x08\x2a\x86\x48\xce\x3d\x04\x03\x02";
    pub const KEY_ID: &[u8] = b"key id";

    pub fn party(name: &str, extension_len: usize) -> Party {
        Party::with(super::ECDSA, name, 1, |builder| {
            (builder.extension("2.5.29.14", false, &der(4, &[KEY_ID]))).extension(
                "1.2.3.4",
                false,
                &der(4, &[&vec![7; extension_len]]),
            )
        })
    }

    /// An identifier below 1.2.840.113549.1.
    pub fn pkcs(arcs: &[u8]) -> Vec<u8> {
        der(6, &[&[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1], arcs])
    }

    pub fn attribute(arcs: &[u8], value: &[u8]) -> Vec<u8> {
        der(SEQUENCE, &[&pkcs(arcs), &der(SET, &[value])])
    }

    pub fn digest(bytes: &[u8]) -> Vec<u8> {
        der(4, &[&Hash::Sha256.digest(bytes).unwrap()])
    }

    /// The content type and the message digest, then `more`.
    pub fn attributes(document: &[u8], more: &[u8]) -> Vec<u8> {
        let content_type = attribute(&[9, 3], &pkcs(&[7, 1]));
        [&content_type, &attribute(&[9, 4], &digest(document)), more].concat()
    }

    /// A signingCertificateV2 whose ESSCertID ends with `more`.
    pub fn binding(party: &Party, more: &[u8]) -> Vec<u8> {
        let id = der(SEQUENCE, &[&digest(party.certificate.as_der()), more]);
        attribute(&[9, 16, 2, 47], &der(SEQUENCE, &[&der(SEQUENCE, &[&id])]))
    }

    /// A SignerInfo that signs `signed`, and sends these attributes.
    pub fn signer(party: &Party, signed: &[u8], [sent, unsigned]: [&[u8]; 2]) -> Vec<u8> {
        let signature = party
            .key
            .as_ecdsa()
            .unwrap()
            .sign(Hash::Sha256, signed)
            .unwrap();
        let set = |tag, run: &[u8]| {
            if run.is_empty() {
                Vec::new()
            } else {
                der(tag, &[run])
            }
        };
        let (id, signature) = (der(0x80, &[KEY_ID]), der(4, &[&signature.to_der()]));
        let (sent, unsigned) = (set(0xa0, sent), set(0xa1, unsigned));
        der(
            SEQUENCE,
            &[
                &[2, 1, 3],
                &id,
                SHA256,
                &sent,
                WITH_SHA256,
                &signature,
                &unsigned,
            ],
        )
    }

    pub fn honest_signer(party: &Party, attributes: &[u8], unsigned: &[u8]) -> Vec<u8> {
        signer(party, &der(SET, &[attributes]), [attributes, unsigned])
    }

    /// A detached message.
    pub fn message(certificates: &[u8], signers: &[u8]) -> Vec<u8> {
        let (hashes, content) = (der(SET, &[SHA256]), der(SEQUENCE, &[&pkcs(&[7, 1])]));
        let (certificates, signers) = (der(0xa0, &[certificates]), der(SET, &[signers]));
        let body = der(
            SEQUENCE,
            &[&[2, 1, 3], &hashes, &content, &certificates, &signers],
        );
        der(SEQUENCE, &[&pkcs(&[7, 2]), &der(0xa0, &[&body])])
    }
}
