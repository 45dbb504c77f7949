//! Nonces that stay safe when the random generator does not.
//!
//! Two answers e + dr under one nonce e give away the key d. So the nonce is a keyed hash of fresh
//! randomness and of all that the answer depends on: with a stuck generator it repeats only where
//! the whole answer does.

use bincurve_arith::{Words, words};

use crate::base::bytes::{MAX_LEN, SecretBytes};
use crate::scheme::nonce;
use crate::{Curve, Hash, Random, Result};

const FRESH_LEN: usize = 32;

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

    let group = curve.group();
    // The polynomial comes first and is of fixed width. It gives the width of the rest.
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
    let n = curve.element_bytes(group.order().n());
    let common = [&polynomial, &*equation, &generator, &n, &fresh];
    let mut extra: [&[u8]; 14] = Default::default();
    extra[..common.len()].copy_from_slice(&common);
    extra[common.len()..][..data.len()].copy_from_slice(data);
    let order = group.order();
    Ok(nonce::derive(
        hash,
        order,
        secret,
        &words::ZERO,
        &extra,
        attempt,
    ))
}
