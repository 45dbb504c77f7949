//! What batches share: the cutting of their work for threads, and working memory that is wiped.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Range};

use super::wiping::Depth;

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

/// Fewer secret items than this do not repay the wiping of a batch's stack.
pub(crate) const FEWEST: usize = 5;

/// As [`in_chunks`], for secret work, after which the stack is wiped to `depth`. A few items go to
/// `alone`, which wipes for itself.
pub(crate) fn in_secret_chunks<T: Send>(
    len: usize,
    depth: Depth,
    alone: impl Fn(usize) -> T,
    work: impl Fn(Range<usize>) -> Vec<T> + Sync,
) -> Vec<T> {
    if len < FEWEST {
        return Depth::CALLER.run(|| (0..len).map(alone).collect());
    }
    in_chunks(len, MAX_CHUNK, |range| depth.run(|| work(range)))
}

/// Secret working memory of a fixed length. It is wiped on drop, with wide stores.
pub(crate) struct Scratch<T: Copy + Default>(Vec<T>);

impl<T: Copy + Default> Scratch<T> {
    pub(crate) fn zeros(len: usize) -> Self {
        Self(vec![T::default(); len])
    }

    pub(crate) fn of(values: impl ExactSizeIterator<Item = T>) -> Self {
        // Growing would leave a copy behind.
        let mut all = Vec::with_capacity(values.len());
        all.extend(values);
        Self(all)
    }
}

impl<T: Copy + Default> Deref for Scratch<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy + Default> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Copy + Default> Drop for Scratch<T> {
    fn drop(&mut self) {
        self.0.fill(T::default());
        zeroize::optimization_barrier(&self.0[..]);
    }
}
