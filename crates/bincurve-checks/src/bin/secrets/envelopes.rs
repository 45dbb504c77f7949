//! Opening envelopes. The recipient's key is marked, and so is all that follows from it.
//!
//! AES is left out: `aes-kw` branches on whether the key unwrapped, which is public, and cannot be
//! told so.

use bincurve::cms::{self, EncryptOptions, EnvelopedData};
use bincurve::x509::{CertificateBuilder, Usage};
use bincurve::{Cipher, Curve, LoadOptions, Result, Scheme, SigningKey, Time};
use bincurve_checks::Seeded;

use crate::memcheck::{Marked, open};

pub fn check(rng: &mut Marked) -> Result<()> {
    const CONTENT: &[u8] = b"more than one block of either of the two ciphers";
    let curve: Curve = "dstu4145-m257-pb".parse()?;
    for cipher in [Cipher::Gost, Cipher::Kalyna] {
        let key = SigningKey::generate_with(Scheme::Dstu4145, &curve, rng)?;
        // The sender's side is not under test.
        let public = &mut Seeded::new(18);
        let dates = Time::MIN..=Time::MAX;
        let builder = CertificateBuilder::new(&"CN=a".parse()?, &key.verifying_key(), dates);
        let own = [builder
            .usage(Usage::KeyAgreement)
            .self_signed(&key, public)?];
        let sealed = cms::encrypt(CONTENT, &own, &EncryptOptions::new().cipher(cipher), public)?;
        let content =
            EnvelopedData::from_der(&sealed)?.decrypt([&key], &own, &LoadOptions::new())?;
        assert_eq!(open(&content), CONTENT);
    }
    Ok(())
}
