//! Many new keys.

use alloc::vec::Vec;
use core::ops::Range;

use bincurve_arith::{Affine, ct};

use crate::base::chunks::{FEWEST, MAX_CHUNK, in_chunks};
use crate::base::wiping::{Depth, Kept};
use crate::math::scalar::random_many;
use crate::{Curve, PublicKey, Random, Result, Scheme, SecretKey, SigningKey};

/// Makes `count` pairs (d, dG), and has `finish` turn each into a key. That must not fail.
pub(super) fn generate<K: Send>(
    curve: &Curve,
    count: usize,
    rng: &mut dyn Random,
    finish: impl Fn(SecretKey) -> Result<K> + Sync,
) -> Result<Vec<K>> {
    let (zero, group) = (curve.infinity()?, curve.group());
    if count < FEWEST {
        return (0..count)
            .map(|_| finish(SecretKey::generate_with(curve, rng)?))
            .collect();
    }
    let scalars = Depth::LANES.run(|| random_many(group.order(), count, rng))?;
    let chunk = |range: Range<usize>| {
        let (scalars, mut keys) = (&scalars[range.clone()], Vec::with_capacity(range.len()));
        group.mul_base_batch(zero.backend, scalars, |affine: &Affine| {
            let mut point = zero.with(*affine);
            // Declassified: this is the public key.
            ct::declassify(&mut point.affine);
            let (d, public) = (
                Kept::new(&scalars[keys.len()].into()),
                PublicKey::bare(point),
            );
            keys.push(finish(SecretKey { d, public }).expect("the curve suits the scheme"));
        });
        keys
    };
    Ok(in_chunks(count, MAX_CHUNK, |range| {
        Depth::LONG.run(|| chunk(range))
    }))
}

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
        generate(curve, count, rng, Ok)
    }
}

impl SigningKey {
    /// Makes `count` keys from the operating system's random generator, faster than one by one.
    #[cfg(feature = "getrandom")]
    pub fn generate_many(scheme: Scheme, curve: &Curve, count: usize) -> Result<Vec<Self>> {
        Self::generate_many_with(scheme, curve, count, &mut crate::OsRandom)
    }

    /// Makes `count` keys from the caller's random generator.
    pub fn generate_many_with(
        scheme: Scheme,
        curve: &Curve,
        count: usize,
        rng: &mut dyn Random,
    ) -> Result<Vec<Self>> {
        #[cfg(feature = "dstu")]
        if scheme == Scheme::Dstu4145 {
            crate::scheme::dstu::key::check_curve(curve)?;
        }
        generate(curve, count, rng, |pair| Self::new(scheme, pair))
    }
}
