//! Many verifications. Each signature is judged alone, so a bad one spoils no other.

use alloc::vec::Vec;

use bincurve_arith::{Words, ct::Public};

use super::{FEWEST_PREPARED, Share, Subject, by_table, digests, shares};
use crate::base::chunks::{MAX_CHUNK, in_chunks};
use crate::scheme::ecdsa::x_scalar;
use crate::{Error, Hash, PublicKey, Result, Scheme, SignOptions, Signature, VerifyingKey};

/// A single verification inverts no field element, so fewer than this gain nothing together.
const FEWEST: usize = 4;

/// Checks each (key, message, signature) as [`PublicKey::verify`] does, and returns a result for
/// each, in order. The keys may be on different curves.
#[must_use]
pub fn verify_many(hash: Hash, items: &[(&PublicKey, &[u8], &Signature)]) -> Vec<Result<()>> {
    verify_ecdsa(items, &SignOptions::new().hash(hash))
}

/// As [`verify_many`], given digests in place of the messages.
#[must_use]
pub fn verify_many_prehashed(
    hash: Hash,
    items: &[(&PublicKey, &[u8], &Signature)],
) -> Vec<Result<()>> {
    verify_ecdsa(items, &SignOptions::new().hash(hash).prehashed(true))
}

fn verify_ecdsa(
    items: &[(&PublicKey, &[u8], &Signature)],
    options: &SignOptions,
) -> Vec<Result<()>> {
    verify(items.len(), options, &|i| {
        let ((key, message, signature), scheme) = (items[i], Scheme::Ecdsa);
        let subject = Subject {
            scheme,
            key,
            message,
        };
        (subject, Ok(signature.clone()))
    })
}

impl VerifyingKey {
    /// Checks each (key, message, signature) as [`verify`](Self::verify) does, and returns a result
    /// for each, in order. The keys may be of different schemes and curves.
    #[must_use]
    pub fn verify_many(items: &[(&Self, &[u8], &[u8])], options: &SignOptions) -> Vec<Result<()>> {
        verify(items.len(), options, &|i| {
            let (key, message, signature) = items[i];
            let subject = Subject {
                scheme: key.scheme(),
                key: key.point(),
                message,
            };
            (subject, key.decode(signature, options))
        })
    }
}

/// Judges `count` items, which `item` gives by their number.
pub(super) fn verify<'a>(
    count: usize,
    options: &SignOptions,
    item: &(dyn Fn(usize) -> (Subject<'a>, Result<Signature>) + Sync),
) -> Vec<Result<()>> {
    in_chunks(count, MAX_CHUNK, |range| {
        let (subjects, signatures): (Vec<_>, Vec<_>) = range.map(item).unzip();
        let digests = digests(&subjects, options);
        let claim = |i: usize| {
            let digest = digests[i].as_ref()?;
            Ok::<_, &Error>((subjects[i].key, digest, signatures[i].as_ref()?))
        };
        let mut results: Vec<_> = (0..subjects.len())
            .map(|i| {
                let (key, _, signature) = claim(i).map_err(Error::clone)?;
                signature.check_range(key.curve().group().order())
            })
            .collect();
        let live = (0..subjects.len()).filter(|&i| results[i].is_ok());
        for share in shares(live.map(|i| (i, subjects[i].scheme, subjects[i].key))) {
            let claim = |i: usize| claim(i).expect("it was read");
            judge(share, &claim, &mut |i, valid| {
                results[i] = valid.then_some(()).ok_or(Error::InvalidSignature);
            });
        }
        results
    })
}

/// The key, the digest as a number, and a signature that is in range.
type Claim<'a> = (&'a PublicKey, &'a Words, &'a Signature);

/// Tells `out` whether each item's signature is right.
fn judge<'a>(share: Share, claim: &dyn Fn(usize) -> Claim<'a>, out: &mut dyn FnMut(usize, bool)) {
    let Share {
        scheme,
        sample,
        mut indices,
    } = share;
    let (group, backend) = (sample.curve().group(), sample.point.backend);
    let runs: Vec<_> = by_table(&mut indices, |i| claim(i).0).collect();
    let claims = runs.iter().flat_map(|run| run.1).map(|&i| claim(i));
    let all = multipliers(scheme, sample, &claims.collect::<Vec<_>>());
    let mut rest = &all[..];
    for (table, run) in runs {
        let scalars = rest.split_off(..run.len()).expect("each item has its pair");
        // Infinity has x = 0, which gives no r in range.
        let mut places = run.iter();
        let check = |x: &Words| {
            let Some(&i) = places.next() else { return };
            let (_key, _digest, signature) = claim(i);
            let r = match scheme {
                Scheme::Ecdsa => x_scalar(group, x),
                #[cfg(feature = "dstu")]
                Scheme::Dstu4145 => crate::scheme::dstu::sign::remainder(_key, _digest, x),
            };
            out(i, r == signature.r);
        };
        match table {
            None if run.len() >= FEWEST => {
                let points = run.iter().map(|&i| &claim(i).0.point.affine);
                group.mul_base_add_x_batch_vartime(backend, scalars, points, check);
            }
            Some(table) if run.len() >= FEWEST_PREPARED => {
                table.mul_base_add_x_batch_vartime(group, backend, scalars, check);
            }
            _ => (run.iter().zip(scalars))
                .for_each(|(&i, pair)| out(i, alone(scheme, claim(i), pair))),
        }
    }
}

/// The u and v of each uG + vQ.
fn multipliers(scheme: Scheme, sample: &PublicKey, claims: &[Claim]) -> Vec<Public<[Words; 2]>> {
    let order = sample.curve().group().order();
    match scheme {
        Scheme::Ecdsa if claims.len() < FEWEST => (claims.iter())
            .map(|(_, e, Signature { r, s })| Public(order.divide_both_vartime([e, r], s)))
            .collect(),
        Scheme::Ecdsa => {
            let mut us: Vec<_> = claims.iter().map(|claim| *claim.1).collect();
            let (mut vs, ss): (Vec<_>, Vec<_>) = claims.iter().map(|c| (c.2.r, c.2.s)).unzip();
            order.divide_batch(sample.point.backend, &mut [&mut us, &mut vs], &ss);
            us.iter().zip(&vs).map(|(&u, &v)| Public([u, v])).collect()
        }
        #[cfg(feature = "dstu")]
        Scheme::Dstu4145 => claims.iter().map(|c| Public([c.2.s, c.2.r])).collect(),
    }
}

/// The verdict on one item, without an inversion.
fn alone(scheme: Scheme, claim: Claim, Public([u, v]): &Public<[Words; 2]>) -> bool {
    let (key, _digest, signature) = claim;
    let x = key.sum_x_vartime(u, v);
    match scheme {
        Scheme::Ecdsa => x.is_modulo_n_vartime(&signature.r),
        #[cfg(feature = "dstu")]
        Scheme::Dstu4145 => {
            (x.times(_digest)).has_low_bits_vartime(&signature.r, key.curve().order_bits() - 1)
        }
    }
}
