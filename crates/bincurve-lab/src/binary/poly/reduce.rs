//! Reduction of 2s words modulo f, where s words hold an element.
//!
//! Since z^m = Σ z^e, bits at or above m come back m − e places lower for each term of r. That
//! distance is q words and p bits.

use std::ops::Range;

use super::Polynomial;
use super::word::{Cost, Word};

/// Takes the bits at or above m out of the last word of an element.
#[inline(always)]
fn take_excess<W: Word>(m: usize, a: &mut [W]) -> W {
    let (last, u) = (&mut a[(m - 1) / W::BITS], (m - 1) % W::BITS);
    let excess = *last >> u >> 1 << 1 << u;
    *last ^= excess;
    excess
}

/// Adds `block`, whose first word lies just below word `at`. Below word 0 it has only zeros.
#[inline(always)]
fn fold<W: Word>(a: &mut [W], at: usize, block: &[W], cost: &mut Cost) {
    match at {
        0 => cost.add(a, &block[1..]),
        _ => cost.add(&mut a[at - 1..], block),
    }
}

/// Schroeppel et al. 1995: clears one word at a time, from the top.
#[inline(always)]
pub(crate) fn by_words<W: Word>(m: usize, r: &[usize], a: &mut [W]) -> Cost {
    let (w, s, mut cost) = (W::BITS, a.len() / 2, Cost::default());
    // If r comes within a word of z^m, some bits fall back into the word that they left.
    let settles_at_once = m - r[0] >= w;
    for j in (s - 1..2 * s).rev() {
        loop {
            let t = if j < s {
                take_excess(m, a)
            } else {
                std::mem::replace(&mut a[j], W::ZERO)
            };
            if !settles_at_once && t == W::ZERO {
                break;
            }
            // With whole words the last one has no excess, and z^0 lies more than j words down.
            for e in r {
                let (q, p) = ((m - e) / w, (m - e) % w);
                if q <= j {
                    cost.add(&mut a[j - q..][..1], &[t >> p]);
                    cost.shifts += p as u64;
                }
                // Below word 0 there are only zeros.
                if q < j {
                    cost.add(&mut a[j - q - 1..][..1], &[t << 1 << (w - 1 - p)]);
                    cost.shifts += (w - p) as u64;
                }
            }
            if settles_at_once {
                break;
            }
        }
    }
    cost
}

/// Whether a folded block lands clear of itself, which [`by_blocks`] needs: q ≥ ⌈s/2⌉.
pub(crate) fn blocks_fit(f: &Polynomial, w: usize) -> bool {
    (f.m - f.r[0]) / w >= f.m.div_ceil(w).div_ceil(2)
}

/// Han 1999, Algorithm 2: clears half of the upper words at a time. One block is shifted on and on,
/// through each term's p in ascending order, so the shifts add up to the largest p alone.
///
/// Unlike the printed algorithm, this carries every shift into the temporary word, covers an odd
/// s, folds the last bits for every term, and takes pentanomials.
#[inline(always)]
pub(crate) fn by_blocks<W: Word>(m: usize, ascending: &[usize], a: &mut [W]) -> Cost {
    let (w, s, mut cost) = (W::BITS, a.len() / 2, Cost::default());
    let middle = 2 * s - s / 2;
    fold_block(ascending, a, middle..2 * s, &mut cost);
    fold_block(ascending, a, s..middle, &mut cost);
    if !m.is_multiple_of(w) {
        let mut block = [W::ZERO, take_excess(m, a)];
        shift_and_fold(ascending, a, s - 1, &mut block, &mut cost);
    }
    cost
}

/// Clears these words, and adds what they stand for.
#[inline(always)]
fn fold_block<W: Word>(ascending: &[usize], a: &mut [W], words: Range<usize>, cost: &mut Cost) {
    let mut scratch = W::split(&Default::default());
    let block = &mut scratch.as_mut()[..=words.len()];
    block[1..].copy_from_slice(&a[words.clone()]);
    a[words.clone()].fill(W::ZERO);
    shift_and_fold(ascending, a, words.start, block, cost);
}

/// The block was taken from word j on, and has a temporary word below.
#[inline(always)]
fn shift_and_fold<W: Word>(
    ascending: &[usize],
    a: &mut [W],
    j: usize,
    block: &mut [W],
    cost: &mut Cost,
) {
    let mut shifted = 0;
    for distance in ascending {
        let (q, p) = (distance / W::BITS, distance % W::BITS);
        cost.shift_right(block, p - shifted);
        shifted = p;
        fold(a, j - q, block, cost);
    }
}

/// The distances m − e, in the order that [`by_blocks`] wants.
pub(crate) fn distances(f: &Polynomial, w: usize) -> Vec<usize> {
    let mut distances: Vec<usize> = f.r.iter().map(|e| f.m - e).collect();
    distances.sort_by_key(|distance| distance % w);
    distances
}
