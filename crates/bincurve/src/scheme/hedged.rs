//! Nonces that stay safe when the random generator does not.
//!
//! Two answers e + dr under one nonce e give away the key d. So the nonce is a keyed hash of fresh
//! randomness and of all that the answer depends on: with a stuck generator it repeats only where
//! the whole answer does.

use bincurve_arith::{Words, words};

use crate::base::bytes::{MAX_LEN, SecretBytes};
use crate::scheme::nonce;
use crate::{Bytes, Curve, Hash, Random, Result};

pub(super) const FRESH_LEN: usize = 32;

/// A curve's parameters, as a nonce hashes them.
pub(super) struct Domain {
    /// It comes first and is of fixed width. It gives the width of the rest.
    polynomial: [u8; MAX_LEN + 1],
    rest: [Bytes; 3],
}

impl Domain {
    pub(super) fn new(curve: &Curve) -> Self {
        let group = curve.group();
        let mut polynomial = [0; MAX_LEN + 1];
        for exponent in group.field().exponents() {
            polynomial[exponent / 8] |= 1 << (exponent % 8);
        }
        let pair = |first: &Words, second: &Words| {
            let mut bytes = curve.element_bytes(first);
            bytes.push_words(second, curve.field_len());
            bytes
        };
        let equation = pair(group.a(), group.b());
        let generator = pair(&group.generator().x, &group.generator().y);
        let rest = [equation, generator, curve.element_bytes(group.order().n())];
        Self { polynomial, rest }
    }

    /// All that follows the key in the generator's seed.
    pub(super) fn extra<'a>(&'a self, fresh: &'a [u8], data: &[&'a [u8]]) -> [&'a [u8]; 14] {
        let [equation, generator, n] = &self.rest;
        let common = [&self.polynomial, &**equation, generator, n, fresh];
        let mut extra: [&[u8]; 14] = Default::default();
        extra[..common.len()].copy_from_slice(&common);
        extra[common.len()..][..data.len()].copy_from_slice(data);
        extra
    }
}

/// Offers nonces from 1 to n - 1 to `attempt`, until it takes one.
///
/// `data` is the scheme's name and then its input, in up to nine parts. They are joined, so
/// they must show where each ends.
pub(crate) fn derive<T>(
    hash: Hash,
    curve: &Curve,
    secret: &Words,
    data: &[&[u8]],
    rng: &mut dyn Random,
    attempt: impl FnMut(&Words) -> Option<T>,
) -> Result<T> {
    let mut fresh = SecretBytes::zeros(FRESH_LEN);
    rng.fill(fresh.as_mut_slice())?;
    let (domain, order) = (Domain::new(curve), curve.group().order());
    let extra = domain.extra(&fresh, data);
    Ok(nonce::derive(
        hash,
        order,
        secret,
        &words::ZERO,
        &extra,
        attempt,
    ))
}
