//! Many key agreements.

use alloc::vec::Vec;

use bincurve_arith::{Words, words};

use super::{FEWEST_PREPARED, Share, by_table, shares};
use crate::base::bytes::SecretWords;
use crate::base::chunks::{Scratch, in_secret_chunks};
use crate::base::wiping::Depth;
use crate::{PublicKey, Result, Scheme, SecretKey, SharedSecret};

/// Does [`SecretKey::derive`] for each pair, in constant time, and returns a result for each, in
/// order. The pairs may be on different curves.
#[must_use]
pub fn derive_many(pairs: &[(&SecretKey, &PublicKey)]) -> Vec<Result<SharedSecret>> {
    let alone = |i: usize| pairs[i].0.derive(pairs[i].1);
    in_secret_chunks(pairs.len(), Depth::LONG, alone, |range| {
        derive_chunk(&pairs[range], |key| (*key.d).clone())
    })
}

/// As [`derive_many`], for [`SecretKey::derive_cofactor`].
#[must_use]
pub fn derive_many_cofactor(pairs: &[(&SecretKey, &PublicKey)]) -> Vec<Result<SharedSecret>> {
    let alone = |i: usize| pairs[i].0.derive_cofactor(pairs[i].1);
    in_secret_chunks(pairs.len(), Depth::LONG, alone, |range| {
        derive_chunk(&pairs[range], SecretKey::times_cofactor)
    })
}

fn derive_chunk(
    pairs: &[(&SecretKey, &PublicKey)],
    multiplier: fn(&SecretKey) -> SecretWords,
) -> Vec<Result<SharedSecret>> {
    // Growing would leave copies of the results behind.
    let mut results = Vec::with_capacity(pairs.len());
    results.extend(pairs.iter().map(|(key, peer)| {
        key.curve().same(peer.curve())?;
        Ok(SharedSecret::new(key.curve(), &words::ZERO))
    }));
    let (scalar, peer) = (|i: usize| multiplier(pairs[i].0), |i: usize| pairs[i].1);
    let live = (0..pairs.len()).filter(|&i| results[i].is_ok());
    for share in shares(live.map(|i| (i, Scheme::Ecdsa, peer(i)))) {
        let Share {
            sample,
            mut indices,
            ..
        } = share;
        let (group, backend) = (sample.curve().group(), sample.point.backend);
        for (table, run) in by_table(&mut indices, peer) {
            let mut places = run.iter();
            let mut out = |x: &Words| {
                if let Some(&i) = places.next() {
                    results[i] = Ok(SharedSecret::new(sample.curve(), x));
                }
            };
            match table {
                None if run.len() > 1 => {
                    let terms = run.iter().map(|&i| (scalar(i).0, &peer(i).point.affine));
                    group.shared_x_batch(backend, terms, out);
                }
                Some(table) if run.len() >= FEWEST_PREPARED => {
                    let scalars = Scratch::of(run.iter().map(|&i| scalar(i).0));
                    table.shared_x_batch(group, backend, &scalars, out);
                }
                _ => (run.iter()).for_each(|&i| out(&SecretWords(peer(i).shared_x(&scalar(i))))),
            }
        }
    }
    results
}
