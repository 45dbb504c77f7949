//! The same keys and messages, loaded into bincurve and into OpenSSL.

use std::hint::black_box;

use bincurve::{Curve, Hash, PublicKey, SaveOptions, SecretFormat, SecretKey, Signature};
use bincurve_bench::derivers;
use bincurve_testkit::SeededRng;
use openssl::ecdsa::EcdsaSig;
use openssl::pkey::{PKey, Private};
use openssl::sha::sha256;

use crate::Result;

/// Keys, each with a 32-byte message and its signature. A key's peer is the next key.
pub struct Inputs {
    pub keys: Vec<SecretKey>,
    pub messages: Vec<Vec<u8>>,
    pub signatures: Vec<Signature>,
}

impl Inputs {
    pub fn new(curve: &Curve, count: usize) -> Result<Self> {
        let mut rng = SeededRng::new(1);
        let mut inputs = Self {
            keys: Vec::new(),
            messages: Vec::new(),
            signatures: Vec::new(),
        };
        for _ in 0..count {
            let key = SecretKey::generate_with(curve, &mut |out: &mut [u8]| {
                rng.fill(out);
                Ok(())
            })?;
            let message = rng.bytes(32);
            inputs.signatures.push(key.sign(Hash::Sha256, &message)?);
            inputs.keys.push(key);
            inputs.messages.push(message);
        }
        Ok(inputs)
    }

    pub fn peer(&self, i: usize) -> &PublicKey {
        self.keys[(i + 1) % self.keys.len()].public_key()
    }

    pub fn derive(&self, i: usize) {
        assert!(black_box(self.keys[i].derive(self.peer(i))).is_ok());
    }

    pub fn sign(&self, i: usize) {
        assert!(black_box(self.keys[i].sign(Hash::Sha256, &self.messages[i])).is_ok());
    }

    pub fn verify(&self, i: usize) {
        let key = self.keys[i].public_key();
        assert!(
            key.verify(Hash::Sha256, &self.messages[i], &self.signatures[i])
                .is_ok()
        );
    }

    /// The keys as OpenSSL holds them, once it has been seen to derive the same secrets.
    pub fn for_openssl(&self) -> Result<Vec<PKey<Private>>> {
        let mut theirs = Vec::new();
        for key in &self.keys {
            let der = key.to_der(SecretFormat::Pkcs8, &SaveOptions::new())?;
            theirs.push(PKey::private_key_from_der(&der)?);
        }
        for (i, deriver) in derivers(&theirs)?.iter_mut().enumerate() {
            if deriver.derive_to_vec()? != self.keys[i].derive(self.peer(i))?.as_bytes() {
                return Err("the libraries derive different secrets".into());
            }
        }
        Ok(theirs)
    }

    /// OpenSSL's signing and verification, once each library has accepted the other's signatures.
    pub fn openssl_ecdsa(
        &self,
        keys: &[PKey<Private>],
    ) -> Result<(impl Fn(usize), impl Fn(usize))> {
        let mut loaded = Vec::new();
        for (i, key) in keys.iter().enumerate() {
            let (key, digest) = (key.ec_key()?, sha256(&self.messages[i]));
            let theirs = Signature::from_der(&EcdsaSig::sign(&digest, &key)?.to_der()?)?;
            self.keys[i]
                .public_key()
                .verify(Hash::Sha256, &self.messages[i], &theirs)?;
            let ours = EcdsaSig::from_der(&self.signatures[i].to_der())?;
            if !ours.verify(&digest, &key)? {
                return Err("OpenSSL refuses a signature".into());
            }
            loaded.push((key, ours));
        }
        let signers: Vec<_> = loaded.iter().map(|(key, _)| key.clone()).collect();
        let digest = |i: usize| sha256(&self.messages[i]);
        Ok((
            move |i: usize| assert!(EcdsaSig::sign(&digest(i), &signers[i]).is_ok()),
            move |i: usize| {
                assert!(matches!(
                    loaded[i].1.verify(&digest(i), &loaded[i].0),
                    Ok(true)
                ))
            },
        ))
    }
}

/// OpenSSL's key agreement, with each peer loaded and checked beforehand.
pub fn openssl_derive(keys: &[PKey<Private>]) -> Result<impl FnMut(usize)> {
    let mut derivers = derivers(keys)?;
    Ok(move |i: usize| assert!(derivers[i].derive(&mut [0; 72]).is_ok()))
}
