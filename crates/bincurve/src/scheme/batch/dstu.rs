//! The batches of DSTU 4145.

use alloc::vec::Vec;

use bincurve_arith::{Words, words};

use super::sign::{Signer, sign};
use super::{Share, Subject, keys, verify};
use crate::base::chunks::Scratch;
use crate::scheme::dstu::sign::{NAME, remainder};
use crate::scheme::dstu::{PublicKey, SecretKey, Signature, key::check_curve};
use crate::scheme::hedged::{Domain, FRESH_LEN};
use crate::scheme::nonce;
use crate::{Curve, Hash, Random, Result, Scheme, SignOptions};

impl SecretKey {
    /// Makes `count` keys from the operating system's random generator, faster than one by one.
    #[cfg(feature = "getrandom")]
    pub fn generate_many(curve: &Curve, count: usize) -> Result<Vec<Self>> {
        Self::generate_many_with(curve, count, &mut crate::OsRandom)
    }

    /// Makes `count` keys from the caller's random generator.
    pub fn generate_many_with(
        curve: &Curve,
        count: usize,
        rng: &mut dyn Random,
    ) -> Result<Vec<Self>> {
        check_curve(curve)?;
        keys::generate(curve, count, rng, Self::from_pair)
    }
}

/// Signs each (key, message) as [`SecretKey::sign`] does, and returns a result for each, in order.
/// The keys may be on different curves. For digests, use [`SigningKey::sign_many`](crate::SigningKey::sign_many).
#[cfg(feature = "getrandom")]
#[must_use]
pub fn sign_many(hash: Hash, items: &[(&SecretKey, &[u8])]) -> Vec<Result<Signature>> {
    sign_many_with(hash, items, &mut crate::OsRandom)
}

/// As `sign_many`, with the caller's random generator.
#[must_use]
pub fn sign_many_with(
    hash: Hash,
    items: &[(&SecretKey, &[u8])],
    rng: &mut dyn Random,
) -> Vec<Result<Signature>> {
    let item = |i: usize| (Signer::Dstu4145(items[i].0), items[i].1);
    let options = SignOptions::new().hash(hash);
    sign(items.len(), &options, rng, &item, |_, made| {
        Ok(Signature(made.clone()))
    })
}

/// Checks each (key, message, signature) as [`PublicKey::verify`] does, and returns a result for
/// each, in order. The keys may be on different curves.
#[must_use]
pub fn verify_many(hash: Hash, items: &[(&PublicKey, &[u8], &Signature)]) -> Vec<Result<()>> {
    verify::verify(items.len(), &SignOptions::new().hash(hash), &|i| {
        let (key, message, signature) = items[i];
        let subject = Subject {
            scheme: Scheme::Dstu4145,
            key: &key.0,
            message,
        };
        (subject, Ok(signature.0.clone()))
    })
}

/// Each r, and each s = e + dr. `fresh` goes by the number of the item.
pub(super) fn halves(
    share: &Share,
    fresh: &[[u8; FRESH_LEN]],
    keys: &[Words],
    hs: &[Words],
) -> (Vec<Words>, Scratch<Words>) {
    let (curve, backend) = (share.sample.curve(), share.sample.point.backend);
    let (group, domain) = (curve.group(), Domain::new(curve));
    let seeds: nonce::Seeds = &|i, take| {
        let h = curve.element_bytes(&hs[i]);
        let extra = domain.extra(&fresh[share.indices[i]], &[NAME, &h]);
        take(&keys[i], &words::ZERO, &extra);
    };
    let mut ss = Scratch::zeros(keys.len());
    nonce::first_of_each(Hash::Sha256, group.order(), seeds, &mut ss);
    let mut rs = Vec::with_capacity(keys.len());
    group.mul_base_x_batch(backend, &ss, |x| {
        rs.push(remainder(share.sample, &hs[rs.len()], x));
    });
    group.order().add_products(backend, &mut ss, [keys, &rs]);
    (rs, ss)
}
