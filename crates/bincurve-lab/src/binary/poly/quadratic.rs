//! Fong's solvers of x² + x = c, for odd m and Tr(c) = 0 (Fong 2003, §4.2.2).
//!
//! Each rests on H(z^2i) = H(z^i) + z^i, up to a constant that only swaps the two roots. Adding
//! z^2i + z^i to c and z^i to the root moves c's terms to exponents whose half-traces are stored.

use bincurve_arith::Words;
use bincurve_arith::words::{ZERO, bit};

use super::examples::{Example, example};
use super::{Polynomial, even_bits, flip, monomial, resize, terms};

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

/// How a solver moves the terms of c to the exponents that it stores.
enum Rewriting {
    /// A term at a time, and then the even terms a word at a time.
    ThenEvenTerms(Vec<Rewrite>),
    /// A term at a time throughout.
    Singly(Vec<Rewrite>),
    /// Runs of terms at a time, by code for one field.
    Example(fn(&Words, usize) -> [Words; 2]),
}

/// The three solvers differ in what they rewrite first, and so in what they store.
pub(in crate::binary) struct Solver {
    words: usize,
    rewriting: Rewriting,
    /// A bit for each stored exponent.
    stored: Words,
    /// H(z^i) for each stored i.
    table: Vec<Words>,
    /// Where in the table each stored i is.
    places: Vec<u16>,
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
        let rewrites = rewritten
            .clone()
            .rev()
            .filter(|i| i % 2 == 1)
            .map(|i| Rewrite::new(f, i, i));
        let stored = (1..f.m).step_by(2).filter(|i| !rewritten.contains(i));
        Self::new(
            f,
            Rewriting::ThenEvenTerms(rewrites.collect()),
            stored,
            half_traces,
        )
    }

    /// Examples 4.8 and 4.9: use every relation, in whichever direction serves, and store at least
    /// so many elements if there are that many odd exponents.
    ///
    /// Where the paper has no such table, one is searched for. An exponent is settled if it is
    /// stored, or is the only unsettled one in some relation; the rewrites run in the reverse of that
    /// order. The search starts from the least odd exponents, and stores another whenever it is stuck.
    pub fn small(f: &Polynomial, half_traces: &[Words], at_least: usize) -> Self {
        if let Some(Example { stored, rewrite }) = example(f, at_least) {
            return Self::new(
                f,
                Rewriting::Example(rewrite),
                stored.into_iter(),
                half_traces,
            );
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
        let (mut stored, mut table, mut places) = (ZERO, vec![], vec![0; f.m]);
        for i in exponents {
            flip(&mut stored, i, 1);
            places[i] = table.len() as u16;
            table.push(half_traces[i]);
        }
        Self {
            words: f.words(),
            rewriting,
            stored,
            table,
            places,
        }
    }

    /// How many field elements it stores.
    pub fn table_size(&self) -> usize {
        self.table.len()
    }

    /// What is left of c, and the root so far. Masks stand in for the tests of bits, which a branch
    /// predictor would get wrong half of the time.
    fn rewrite(&self, mut c: Words) -> [Words; 2] {
        let mut s = ZERO;
        let rewrites = match &self.rewriting {
            Rewriting::Example(rewrite) => return rewrite(&c, self.table.len()),
            Rewriting::ThenEvenTerms(rewrites) | Rewriting::Singly(rewrites) => rewrites,
        };
        for rewrite in rewrites {
            let present = bit(&c, rewrite.pivot);
            flip(&mut s, rewrite.i, present);
            for &(place, word) in &rewrite.words {
                c[place] ^= word & present.wrapping_neg();
            }
        }
        if let Rewriting::ThenEvenTerms(_) = self.rewriting {
            (0..self.words)
                .rev()
                .for_each(|i| move_even_terms(&mut c, &mut s, i));
        }
        [c, s]
    }

    /// One of the two roots, for elements of at most N words.
    pub fn solve<const N: usize>(&self, c: Words) -> Words {
        let [c, s] = self.rewrite(c);
        let mut s = resize::<N>(&s);
        for (i, (word, stored)) in c.iter().zip(self.stored).take(N).enumerate() {
            let mut left = word & stored;
            while left != 0 {
                let place = self.places[64 * i + left.trailing_zeros() as usize];
                s.iter_mut()
                    .zip(&self.table[usize::from(place)])
                    .for_each(|(s, word)| *s ^= word);
                left &= left - 1;
            }
        }
        resize(&s)
    }
}
