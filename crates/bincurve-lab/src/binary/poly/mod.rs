//! Field methods that work on the words of a polynomial, for any reduction polynomial.
//!
//! Bit i of a word array is the coefficient of z^i. A method that is generic over N wants
//! 64·N ≥ m + 4, so that f itself and the comb's table entries fit.

pub(super) mod almost_inverse;
pub(super) mod euclid;
mod examples;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) mod fewer_products;
pub(super) mod multiply;
pub(super) mod quadratic;
pub(crate) mod reduce;
pub(super) mod roots;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) mod vector;
pub(crate) mod word;

use bincurve_arith::Words;

/// Room for any product of two field elements.
pub(crate) type Wide = [u64; 20];

/// The first N words, padded with zeros.
#[inline(always)]
pub(super) fn resize<const N: usize>(words: &[u64]) -> [u64; N] {
    std::array::from_fn(|i| words.get(i).copied().unwrap_or(0))
}

/// Adds a·z^shift to c. What would land beyond the end of c must be zero.
#[inline(always)]
pub(super) fn add_shifted(c: &mut [u64], a: &[u64], shift: usize) {
    let (c, bits) = (&mut c[shift / 64..], shift % 64);
    let mut carry = 0;
    for (c, &word) in c.iter_mut().zip(a) {
        *c ^= word << bits | carry;
        carry = word >> 1 >> (63 - bits);
    }
    if let Some(top) = c.get_mut(a.len()) {
        *top ^= carry;
    }
}

#[inline(always)]
pub(super) fn flip(c: &mut [u64], i: usize, bit: u64) {
    c[i / 64] ^= bit << (i % 64);
}

/// z^i.
pub(super) fn monomial<const N: usize>(i: usize) -> [u64; N] {
    let mut c = [0; N];
    flip(&mut c, i, 1);
    c
}

/// The exponents of the terms, in ascending order.
pub(super) fn terms(a: &[u64]) -> impl Iterator<Item = usize> {
    (0..64 * a.len()).filter(|i| a[i / 64] >> (i % 64) & 1 == 1)
}

/// The irreducible f(z) = z^m + r(z).
#[derive(Clone, Debug)]
pub(crate) struct Polynomial {
    pub m: usize,
    /// The exponents of r, descending to 0.
    pub r: Vec<usize>,
}

impl Polynomial {
    /// How many 64-bit words an element has.
    pub fn words(&self) -> usize {
        self.m.div_ceil(64)
    }

    pub fn is_trinomial(&self) -> bool {
        self.r.len() == 2
    }

    /// The exponents of f, descending.
    pub fn exponents(&self) -> impl Iterator<Item = usize> {
        [self.m].into_iter().chain(self.r.iter().copied())
    }

    pub fn to_words<const N: usize>(&self) -> [u64; N] {
        let mut f = [0; N];
        self.exponents().for_each(|e| flip(&mut f, e, 1));
        f
    }

    /// c mod f, for c of degree below 2m. For the built-in fields the same code is compiled with f
    /// as a constant, as the papers' own was: otherwise it takes longer than a fast product.
    pub fn reduce(&self, c: Wide) -> Words {
        #[inline(always)]
        fn modulo(m: usize, r: &[usize], mut c: Wide) -> Words {
            let s = m.div_ceil(64);
            reduce::by_words(m, r, &mut c[..2 * s]);
            resize(&c[..s])
        }
        match (self.m, &self.r[..]) {
            (163, [7, 6, 3, 0]) => modulo(163, &[7, 6, 3, 0], c),
            (167, [6, 0]) => modulo(167, &[6, 0], c),
            (233, [74, 0]) => modulo(233, &[74, 0], c),
            (251, [7, 4, 2, 0]) => modulo(251, &[7, 4, 2, 0], c),
            (257, [12, 0]) => modulo(257, &[12, 0], c),
            (283, [12, 7, 5, 0]) => modulo(283, &[12, 7, 5, 0], c),
            (409, [87, 0]) => modulo(409, &[87, 0], c),
            (431, [5, 3, 1, 0]) => modulo(431, &[5, 3, 1, 0], c),
            (571, [10, 5, 2, 0]) => modulo(571, &[10, 5, 2, 0], c),
            (m, r) => modulo(m, r, c),
        }
    }

    /// a·z^j mod f.
    pub fn times_z(&self, mut a: Words, mut j: usize) -> Words {
        while j > 0 {
            let (mut c, step) = ([0; 20], j.min(self.m));
            add_shifted(&mut c, &a[..self.words()], step);
            (a, j) = (self.reduce(c), j - step);
        }
        a
    }
}
