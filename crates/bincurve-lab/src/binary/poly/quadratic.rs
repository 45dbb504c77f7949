//! Fong's solvers of x² + x = c, for odd m and Tr(c) = 0 (Fong 2003, §4.2.2).
//!
//! Each rests on H(z^2i) = H(z^i) + z^i, up to a constant that only swaps the two roots. Adding
//! z^2i + z^i to c and z^i to the root moves c's terms to exponents whose half-traces are stored.

use std::hint::select_unpredictable;

use bincurve_arith::Words;
use bincurve_arith::words::{ZERO, bit};

use super::examples::{example, rewrite_163, rewrite_233};
use super::{Polynomial, Wide, flip, monomial, resize, terms};
use crate::cpu::unit::{Basic, Unit, best};

/// Clears word i's terms of even degree above 0, as if one by one from the top, by moving each
/// z^2j to z^j in both c and s. The higher words must have had their turn.
#[inline(always)]
pub(crate) fn move_even_terms(unit: impl Unit, c: &mut Words, s: &mut Words, i: usize) {
    if i > 0 {
        let moved = unit.even_bits(c[i]) << (32 * (i % 2));
        c[i / 2] ^= moved;
        s[i / 2] ^= moved;
    } else {
        for width in [32, 16, 8, 4, 2] {
            let moved = unit.even_bits(c[0] >> width & ((1 << width) - 1)) << (width / 2);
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

/// How a solver moves the terms of c to the exponents that it stores.
enum Rewriting {
    /// Each of these runs of terms at once, and then the even terms a word at a time.
    ThenEvenTerms(Vec<Words>),
    /// A term at a time throughout.
    Singly(Vec<Rewrite>),
    /// Runs of terms at a time, by code for one field.
    Example,
}

/// The three solvers differ in what they rewrite first, and so in what they store.
pub(crate) struct Solver {
    f: Polynomial,
    rewriting: Rewriting,
    /// A bit for each stored exponent.
    stored: Words,
    /// H(z^i) for each stored i, ascending.
    table: Vec<Words>,
}

impl Solver {
    /// Algorithm 4.6: store H(z^i) for every odd i.
    pub fn basic(f: &Polynomial, half_traces: &[Words]) -> Self {
        Self::new(
            f,
            Rewriting::ThenEvenTerms(vec![]),
            (1..f.m).step_by(2),
            half_traces,
        )
    }

    /// Algorithm 4.7: for odd i between (m − 1)/2 and m − deg r, all of z^2i mod f lies below z^i.
    pub fn reduced(f: &Polynomial, half_traces: &[Words]) -> Self {
        let rewritten = f.m / 2 + 1..f.m - f.r[0];
        // A run reaches down as far as the highest term that it brings in.
        let (mut runs, mut end) = (vec![], rewritten.end);
        while end > rewritten.start {
            let start = (2 * (end - 1) + f.r[0] + 1)
                .saturating_sub(f.m)
                .max(rewritten.start);
            let mut run = ZERO;
            (start..end).for_each(|i| flip(&mut run, i, i as u64 & 1));
            runs.extend(Some(run).filter(|run| *run != ZERO));
            end = start;
        }
        let stored = (1..f.m).step_by(2).filter(|i| !rewritten.contains(i));
        Self::new(f, Rewriting::ThenEvenTerms(runs), stored, half_traces)
    }

    /// Examples 4.8 and 4.9: use every relation, in whichever direction serves, and store at least
    /// so many elements if there are that many odd exponents.
    ///
    /// Where the paper has no such table, one is searched for. An exponent is settled if it is
    /// stored, or is the only unsettled one in some relation; the rewrites run in the reverse of that
    /// order. The search starts from the least odd exponents, and stores another whenever it is stuck.
    pub fn small(f: &Polynomial, half_traces: &[Words], at_least: usize) -> Self {
        if let Some(stored) = example(f, at_least) {
            return Self::new(f, Rewriting::Example, stored.into_iter(), half_traces);
        }
        let mut stored: Vec<usize> = (1..f.m).step_by(2).take(at_least).collect();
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
        Self::new(
            f,
            Rewriting::Singly(rewrites),
            stored.into_iter(),
            half_traces,
        )
    }

    fn new(
        f: &Polynomial,
        rewriting: Rewriting,
        exponents: impl Iterator<Item = usize>,
        half_traces: &[Words],
    ) -> Self {
        let mut stored = ZERO;
        exponents.for_each(|i| flip(&mut stored, i, 1));
        let table = terms(&stored).map(|i| half_traces[i]).collect();
        Self {
            f: f.clone(),
            rewriting,
            stored,
            table,
        }
    }

    /// How many field elements it stores.
    pub fn table_size(&self) -> usize {
        self.table.len()
    }

    /// What is left of c, and the root so far. Masks stand in for the tests of bits, which a branch
    /// predictor would get wrong half of the time.
    #[inline(always)]
    fn rewrite<const N: usize>(&self, unit: impl Unit, mut c: Words) -> [Words; 2] {
        let (mut s, words) = (ZERO, N.min(c.len()));
        match &self.rewriting {
            Rewriting::Example => unreachable!("the examples have three and four words"),
            Rewriting::Singly(rewrites) => {
                for rewrite in rewrites {
                    let present = bit(&c, rewrite.pivot);
                    flip(&mut s, rewrite.i, present);
                    for &(place, word) in &rewrite.words {
                        c[place] ^= word & present.wrapping_neg();
                    }
                }
            }
            Rewriting::ThenEvenTerms(runs) => {
                for run in runs {
                    let mut square = Wide::default();
                    for i in 0..words {
                        let b = c[i] & run[i];
                        (c[i], s[i]) = (c[i] ^ b, s[i] ^ b);
                        [square[2 * i], square[2 * i + 1]] = [unit.spread(b), unit.spread(b >> 32)];
                    }
                    let square = self.f.reduce(square);
                    for i in 0..words {
                        c[i] ^= square[i];
                    }
                }
                for i in (0..words).rev() {
                    move_even_terms(unit, &mut c, &mut s, i);
                }
            }
        }
        [c, s]
    }

    #[inline(always)]
    fn solve_on<const N: usize>(&self, unit: impl Unit, c: &Wide) -> Words {
        let c = resize(&c[..N]);
        // Each on its own path, so that the straight-line code keeps its words in registers.
        match &self.rewriting {
            Rewriting::Example if const { N == 3 } => {
                self.sum::<N>(unit, rewrite_163(unit, &c, self.table.len()))
            }
            Rewriting::Example if const { N == 4 } => {
                self.sum::<N>(unit, rewrite_233(unit, &c, self.table.len()))
            }
            _ => self.sum::<N>(unit, self.rewrite::<N>(unit, c)),
        }
    }

    /// Adds the stored half-trace of each term of c to the root s.
    #[inline(always)]
    fn sum<const N: usize>(&self, unit: impl Unit, [c, s]: [Words; 2]) -> Words {
        let (mut s, mut table) = (resize::<N>(&s), &self.table[..]);
        for (&word, &stored) in c.iter().zip(&self.stored).take(N) {
            let (mut present, entries) = (
                unit.extract(word, stored),
                &table[..stored.count_ones() as usize],
            );
            table = &table[entries.len()..];
            for entry in entries {
                let entry = select_unpredictable(present & 1 == 1, entry, &ZERO);
                for (s, word) in s.iter_mut().zip(entry) {
                    *s ^= word;
                }
                present >>= 1;
            }
        }
        resize(&s)
    }

    /// A root of x² + x = c + Tr(c), for elements of at most N words.
    pub fn solve<const N: usize>(&self, c: &Wide) -> Words {
        match best() {
            Some(unit) => unit.kernel(
                #[inline(always)]
                || self.solve_on::<N>(unit, c),
            ),
            None => self.solve_on::<N>(Basic, c),
        }
    }
}
