//! Many operations at once, sharing inversions and vector lanes.
//!
//! Work is cut into chunks, which run on the current `rayon` pool if that feature is on. Within
//! a chunk, the items on each curve go to the arithmetic together.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use bincurve_arith::{Affine, Words, ct::Public, words};

use crate::base::bytes::SecretWords;
use crate::scheme::nonce;
use crate::{
    Curve, Error, Hash, Point, PublicKey, Result, Scalar, SecretKey, SharedSecret, Signature,
};

/// Below this size a chunk shares too little to be worth a thread.
const MIN_CHUNK: usize = 256;
/// Above this size a chunk of independent items gains nothing, and outgrows the cache.
pub(crate) const MAX_CHUNK: usize = 1024;

/// Runs `work` on consecutive parts of `0..len`, and joins the results in order.
pub(crate) fn in_chunks<T: Send>(
    len: usize,
    max_chunk: usize,
    work: impl Fn(Range<usize>) -> Vec<T> + Sync,
) -> Vec<T> {
    // Even asking for the number of threads would start the global pool.
    if len <= MIN_CHUNK {
        return work(0..len);
    }
    #[cfg(feature = "rayon")]
    let threads = rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    let threads = 1;
    // Equal chunks, and the same number for each thread.
    let count = len.div_ceil(max_chunk).max(1).next_multiple_of(threads);
    let size = len.div_ceil(count).max(MIN_CHUNK);
    if size >= len {
        return work(0..len);
    }
    let chunks = 0..len.div_ceil(size);
    #[cfg(feature = "rayon")]
    use rayon::iter::{IntoParallelIterator, ParallelIterator};
    #[cfg(feature = "rayon")]
    let chunks = chunks.into_par_iter();
    let mut parts: Vec<Vec<T>> = chunks
        .map(|i| work(i * size..len.min((i + 1) * size)))
        .collect();
    // The results may be secrets, and moving them out leaves copies behind.
    let mut results = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    for part in &mut parts {
        results.append(part);
        zeroize::Zeroize::zeroize(part.spare_capacity_mut());
    }
    results
}

/// The items of a chunk that are on one curve.
struct Share<'a> {
    /// The point of any one of them.
    sample: &'a Point,
    indices: Vec<usize>,
}

/// Groups the numbered points by curve.
fn by_curve<'a>(points: impl Iterator<Item = (usize, &'a Point)>) -> Vec<Share<'a>> {
    let mut shares: Vec<Share> = Vec::new();
    for (index, sample) in points {
        match shares.iter_mut().find(|s| s.sample.curve == sample.curve) {
            Some(share) => share.indices.push(index),
            None => shares.push(Share {
                sample,
                indices: vec![index],
            }),
        }
    }
    shares
}

type Signed<'a> = (&'a PublicKey, &'a [u8], &'a Signature);

/// Checks each (key, message, signature) as [`PublicKey::verify`] does, and returns a result for
/// each, in order. The keys may be on different curves.
#[must_use]
pub fn verify_many(hash: Hash, items: &[(&PublicKey, &[u8], &Signature)]) -> Vec<Result<()>> {
    in_chunks(items.len(), MAX_CHUNK, |range| {
        verify_chunk(&items[range], &|message| hash.digest(message))
    })
}

/// As [`verify_many`], given digests in place of the messages.
#[must_use]
pub fn verify_many_prehashed(
    hash: Hash,
    items: &[(&PublicKey, &[u8], &Signature)],
) -> Vec<Result<()>> {
    let checked = |digest: &[u8]| {
        hash.check_digest(digest)?;
        Ok(crate::Bytes::from_slice(digest))
    };
    in_chunks(items.len(), MAX_CHUNK, |range| {
        verify_chunk(&items[range], &checked)
    })
}

pub(crate) fn verify_chunk(
    items: &[Signed],
    digest_of: &dyn Fn(&[u8]) -> Result<crate::Bytes>,
) -> Vec<Result<()>> {
    let mut digests = vec![Words::default(); items.len()];
    let mut results: Vec<Result<()>> = (items.iter().zip(&mut digests))
        .map(|((key, message, signature), e)| {
            let order = key.curve().group().order();
            *e = nonce::digest_scalar(order, &digest_of(message)?);
            signature.check_range(order)
        })
        .collect();
    let live = (0..items.len()).filter(|&i| results[i].is_ok());
    for share in by_curve(live.map(|i| (i, &items[i].0.point))) {
        let group = share.sample.curve.group();
        let order = group.order();
        let mut inverses: Vec<_> = share.indices.iter().map(|&i| items[i].2.s).collect();
        order.invert_batch_vartime(&mut inverses);
        let scalars: Vec<_> = (share.indices.iter().zip(&inverses))
            .map(|(&i, inverse)| Public(items[i].2.multipliers(order, &digests[i], inverse).into()))
            .collect();
        let points = share.indices.iter().map(|&i| &items[i].0.point.affine);
        let mut indices = share.indices.iter();
        group.mul_base_add_x_batch_vartime(share.sample.backend, &scalars, points, |x| {
            if let Some(&i) = indices.next() {
                results[i] = items[i].2.check_x(group, x);
            }
        });
    }
    results
}

/// Does [`SecretKey::derive`] for each pair, in constant time, and returns a result for each, in
/// order. The pairs may be on different curves.
#[must_use]
pub fn derive_many(pairs: &[(&SecretKey, &PublicKey)]) -> Vec<Result<SharedSecret>> {
    in_chunks(pairs.len(), MAX_CHUNK, |range| {
        derive_chunk(&pairs[range], |key| key.d.clone())
    })
}

/// As [`derive_many`], for [`SecretKey::derive_cofactor`].
#[must_use]
pub fn derive_many_cofactor(pairs: &[(&SecretKey, &PublicKey)]) -> Vec<Result<SharedSecret>> {
    in_chunks(pairs.len(), MAX_CHUNK, |range| {
        derive_chunk(&pairs[range], SecretKey::times_cofactor)
    })
}

fn derive_chunk(
    pairs: &[(&SecretKey, &PublicKey)],
    multiplier: fn(&SecretKey) -> SecretWords,
) -> Vec<Result<SharedSecret>> {
    let blank = |(key, peer): &(&SecretKey, &PublicKey)| {
        key.curve().same(peer.curve())?;
        Ok(SharedSecret::new(key.curve(), &words::ZERO))
    };
    let mut results: Vec<Result<SharedSecret>> = pairs.iter().map(blank).collect();
    let live = (0..pairs.len()).filter(|&i| results[i].is_ok());
    for Share { sample, indices } in by_curve(live.map(|i| (i, &pairs[i].1.point))) {
        let terms = indices
            .iter()
            .map(|&i| (multiplier(pairs[i].0).0, &pairs[i].1.point.affine));
        let mut indices = indices.iter();
        sample
            .curve
            .group()
            .shared_x_batch(sample.backend, terms, |x| {
                if let Some(&i) = indices.next() {
                    results[i] = Ok(SharedSecret::new(&sample.curve, x));
                }
            });
    }
    results
}

impl Curve {
    /// The sum of `scalars[i]` times `points[i]`, for public scalars and points.
    ///
    /// Fails if the lists differ in length, or if anything in them is on another curve.
    pub fn msm_vartime(&self, scalars: &[Scalar], points: &[Point]) -> Result<Point> {
        if scalars.len() != points.len() {
            return Err(Error::CountMismatch);
        }
        let zero = self.infinity()?;
        // The cost of each term falls as a chunk grows, so each thread takes just one.
        let sums = in_chunks(points.len(), usize::MAX, |range| {
            // Checking the curves on the way saves a sweep through memory.
            let mut outcome = Ok(());
            let terms = scalars[range.clone()]
                .iter()
                .zip(&points[range])
                .map(
                    |(k, p)| match self.same(&k.curve).and_then(|()| self.same(&p.curve)) {
                        Ok(()) => (&k.value, &p.affine),
                        Err(error) => {
                            outcome = Err(error);
                            (&words::ZERO, &Affine::INFINITY)
                        }
                    },
                );
            let sum = self.group().msm_vartime(zero.backend, terms);
            vec![outcome.map(|()| zero.with(sum))]
        });
        sums.into_iter()
            .try_fold(zero, |total, sum| total.add(&sum?))
    }
}
