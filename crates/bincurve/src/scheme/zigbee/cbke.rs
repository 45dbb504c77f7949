//! Certificate-based key establishment: full ECMQV between two certified devices, then a link key
//! and a tag in each direction.

use bincurve_arith::ct;

use super::{Certificate, Fields, KEY_AGREEMENT};
use crate::base::wiping::{Depth, Work};
use crate::hash::mmo;
use crate::scheme::mqv;
use crate::text::chars;
use crate::{Error, PointForm, PublicKey, Result, SecretBytes, SecretKey};

/// A device's side of an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// U, which sends MACU.
    Initiator,
    /// V, which sends MACV.
    Responder,
}

/// What a device is given at the factory: its authority's key, its certificate and its own key.
#[derive(Clone, Debug)]
pub struct Device {
    ca: PublicKey,
    certificate: Certificate,
    key: SecretKey,
}

fn check_usage(certificate: &Certificate, found: &'static str) -> Result<()> {
    match certificate.fields() {
        Fields::Suite2 { key_usage, .. } if key_usage & KEY_AGREEMENT == 0 => {
            let expected = "a certificate whose key usage allows key agreement";
            Err(Error::WrongKind { expected, found })
        }
        _ => Ok(()),
    }
}

impl Device {
    /// Gives [`Error::CertificateMismatch`] unless the three belong together. A certificate of
    /// suite 2 must allow key agreement.
    pub fn new(ca: PublicKey, certificate: Certificate, key: SecretKey) -> Result<Self> {
        certificate.curve().same(key.curve())?;
        check_usage(&certificate, "that this device's does not")?;
        if certificate.extract(&ca)? != *key.public_key() {
            return Err(Error::CertificateMismatch);
        }
        Ok(Self {
            ca,
            certificate,
            key,
        })
    }

    /// The certificate, to send to the peer.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// Agrees on a key with the holder of `peer`. `ephemeral` must be fresh for each exchange.
    ///
    /// The caller must check that the certificate's subject is the peer's address and, if it has a
    /// clock, the dates. A certificate from another authority leads to a wrong tag.
    pub fn establish(
        &self,
        role: Role,
        ephemeral: &SecretKey,
        peer: &Certificate,
        peer_ephemeral: &PublicKey,
    ) -> Result<Agreement> {
        ephemeral.curve().depth(Work::Protocol).run(|| {
            self.certificate.curve().same(peer.curve())?;
            check_usage(peer, "that the peer's does not")?;
            let peer_key = peer.extract(&self.ca)?;
            let z = mqv::derive(&self.key, ephemeral, &peer_key, peer_ephemeral)?;
            let [mac_key, link_key] =
                [1u32, 2].map(|counter| mmo::digest(z.as_bytes(), &[&counter.to_be_bytes()]));

            let side = |certificate: &Certificate, key: &PublicKey| {
                (certificate.subject(), key.to_bytes(PointForm::Compressed))
            };
            let ours = side(&self.certificate, ephemeral.public_key());
            let theirs = side(peer, peer_ephemeral);
            let (our_code, their_code) = match role {
                Role::Initiator => (2, 3),
                Role::Responder => (3, 2),
            };
            let [tag, expected_tag] = [(our_code, &ours, &theirs), (their_code, &theirs, &ours)]
                .map(|(code, from, to)| {
                    mmo::hmac(&mac_key, &[&[code], &from.0, &to.0, &from.1, &to.1])
                });
            Ok(Agreement {
                link_key,
                tag,
                expected_tag,
            })
        })
    }
}

/// A link key that the peer has yet to confirm. It is wiped on drop and hidden by `Debug`.
#[derive(Clone, Debug)]
pub struct Agreement {
    link_key: SecretBytes,
    tag: SecretBytes,
    expected_tag: SecretBytes,
}

impl Agreement {
    /// The tag to send: MACU from the initiator, MACV from the responder.
    pub fn tag(&self) -> [u8; 16] {
        let mut tag = [0; mmo::LEN];
        tag.copy_from_slice(&self.tag);
        // Declassified: it is sent in the clear.
        ct::declassify(&mut tag);
        tag
    }

    /// Checks the peer's tag in constant time, and gives the link key of 16 bytes. A wrong tag is
    /// [`Error::InvalidSignature`]: the peer is not who its certificate says.
    pub fn confirm(&self, peer_tag: &[u8]) -> Result<SecretBytes> {
        Depth::SCALAR.run(|| {
            Error::check_length("a confirmation tag", mmo::LEN, peer_tag.len())?;
            chars::equal(&self.expected_tag, peer_tag)
                .then(|| self.link_key.clone())
                .ok_or(Error::InvalidSignature)
        })
    }

    /// The link key with no check of the peer, for test benches.
    pub fn unconfirmed_link_key(&self) -> SecretBytes {
        self.link_key.clone()
    }

    /// The tag that the peer must send, for test benches.
    #[doc(hidden)]
    pub fn expected_tag(&self) -> SecretBytes {
        self.expected_tag.clone()
    }
}
