//! Fong's solvers of x² + x = c, for odd m and Tr(c) = 0 (Fong 2003, §4.2.2).
//!
//! Each rests on H(z^2i) = H(z^i) + z^i, up to a constant that only swaps the two roots. Adding
//! z^2i + z^i to c and z^i to the root moves c's terms to exponents whose half-traces are stored.

use bincurve_arith::Words;
use bincurve_arith::words::{ZERO, bit};

use super::{Polynomial, even_bits, flip, monomial, terms};

/// Clears word i's terms of even degree above 0, as if one by one from the top, by moving each
/// z^2j to z^j in both c and s. The higher words must have had their turn.
#[inline(always)]
pub(in crate::binary) fn move_even_terms(c: &mut Words, s: &mut Words, i: usize) {
    if i > 0 {
        let moved = even_bits(c[i]) << (32 * (i % 2));
        c[i / 2] ^= moved;
        s[i / 2] ^= moved;
    } else {
        for width in [32, 16, 8, 4, 2] {
            let moved = even_bits(c[0] >> width & ((1 << width) - 1)) << (width / 2);
            c[0] ^= moved;
            s[0] ^= moved;
        }
    }
}

/// If c has the term z^pivot: add z^2i + z^i mod f to c, and z^i to the root.
struct Rewrite {
    pivot: usize,
    i: usize,
    /// The nonzero words of z^2i + z^i mod f, with their places.
    words: Vec<(usize, u64)>,
}

/// z^2i + z^i mod f, without its constant term.
fn relation(f: &Polynomial, i: usize) -> Words {
    let mut sum = f.reduce(monomial(2 * i));
    flip(&mut sum, i, 1);
    sum[0] &= !1;
    sum
}

impl Rewrite {
    fn new(f: &Polynomial, pivot: usize, i: usize) -> Self {
        let words = relation(f, i)
            .into_iter()
            .enumerate()
            .filter(|(_, word)| *word != 0);
        Self {
            pivot,
            i,
            words: words.collect(),
        }
    }
}

/// The three solvers differ in what they rewrite first, and so in what they store.
pub(in crate::binary) struct Solver {
    words: usize,
    rewrites: Vec<Rewrite>,
    moves_even_terms: bool,
    /// H(z^i) for each stored i.
    table: Vec<(usize, Words)>,
}

impl Solver {
    /// Algorithm 4.6: store H(z^i) for every odd i.
    pub fn basic(f: &Polynomial, half_traces: &[Words]) -> Self {
        Self::new(f, vec![], true, (1..f.m).step_by(2), half_traces)
    }

    /// Algorithm 4.7: for odd i between (m − 1)/2 and m − deg r, all of z^2i mod f lies below z^i.
    pub fn reduced(f: &Polynomial, half_traces: &[Words]) -> Self {
        let rewritten = f.m / 2 + 1..f.m - f.r[0];
        let rewrites = rewritten
            .clone()
            .rev()
            .filter(|i| i % 2 == 1)
            .map(|i| Rewrite::new(f, i, i));
        let stored = (1..f.m).step_by(2).filter(|i| !rewritten.contains(i));
        Self::new(f, rewrites.collect(), true, stored, half_traces)
    }

    /// Examples 4.8 and 4.9: use every relation, in whichever direction serves.
    ///
    /// An exponent is settled if it is stored, or is the only unsettled one in some relation. The
    /// rewrites then run in the reverse of that order. In the two fields of the examples the search
    /// starts from the paper's smallest tables, and needs no more; elsewhere it stores the least
    /// unsettled exponent whenever it is stuck.
    pub fn small(f: &Polynomial, half_traces: &[Words]) -> Self {
        let mut stored: Vec<usize> = match (f.m, &f.r[..]) {
            (163, [7, 6, 3, 0]) => (1..=17)
                .step_by(2)
                .chain([27, 29, 33, 37, 39, 53, 57, 61, 65, 69, 73, 157])
                .collect(),
            (233, [74, 0]) => (1..=73).step_by(2).chain([79, 159]).collect(),
            _ => vec![],
        };
        let relations: Vec<Vec<usize>> =
            (0..f.m).map(|i| terms(&relation(f, i)).collect()).collect();
        let mut settled: Vec<bool> = (0..f.m).map(|i| i == 0 || stored.contains(&i)).collect();
        let mut rewrites = vec![];
        while let Some(least) = settled.iter().position(|settled| !settled) {
            let before = rewrites.len();
            for (i, relation) in relations.iter().enumerate() {
                let mut open = relation.iter().filter(|&&e| !settled[e]);
                if let (Some(&pivot), None) = (open.next(), open.next()) {
                    settled[pivot] = true;
                    rewrites.push(Rewrite::new(f, pivot, i));
                }
            }
            if rewrites.len() == before {
                settled[least] = true;
                stored.push(least);
            }
        }
        rewrites.reverse();
        Self::new(f, rewrites, false, stored.into_iter(), half_traces)
    }

    fn new(
        f: &Polynomial,
        rewrites: Vec<Rewrite>,
        moves_even_terms: bool,
        stored: impl Iterator<Item = usize>,
        half_traces: &[Words],
    ) -> Self {
        let table = stored.map(|i| (i, half_traces[i])).collect();
        Self {
            words: f.words(),
            rewrites,
            moves_even_terms,
            table,
        }
    }

    /// How many field elements it stores.
    pub fn table_size(&self) -> usize {
        self.table.len()
    }

    /// One of the two roots, for elements of at most N words. Masks stand in for the tests of
    /// bits, which a branch predictor would get wrong half of the time.
    pub fn solve<const N: usize>(&self, mut c: Words) -> Words {
        let mut s = ZERO;
        for rewrite in &self.rewrites {
            let present = bit(&c, rewrite.pivot);
            flip(&mut s, rewrite.i, present);
            for &(place, word) in &rewrite.words {
                c[place] ^= word & present.wrapping_neg();
            }
        }
        if self.moves_even_terms {
            (0..self.words)
                .rev()
                .for_each(|i| move_even_terms(&mut c, &mut s, i));
        }
        for (i, half_trace) in &self.table {
            let mask = bit(&c, *i).wrapping_neg();
            s.iter_mut()
                .zip(half_trace)
                .take(N)
                .for_each(|(s, word)| *s ^= word & mask);
        }
        s
    }
}
