//! Scalar multiplication: one algorithm for each job and family of curves.

mod base;
mod koblitz;
mod ladder;

use crate::{
    Affine, Words,
    field::{Lanes, Paired},
    params::tau::Tau,
    point::{Curve, Point},
    scalar::recode::Digit,
};

/// Whether a scalar may choose which memory is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    Secret,
    Public,
}

/// A digit for each lane.
#[derive(Clone, Copy)]
pub struct DigitPair {
    pub sizes: [u64; 2],
    pub negatives: [u64; 2],
}

impl DigitPair {
    #[inline(always)]
    pub fn new(first: i8, second: i8) -> Self {
        let (first, second) = (Digit::new(first.into()), Digit::new(second.into()));
        Self {
            sizes: [first.size, second.size],
            negatives: [first.negative, second.negative],
        }
    }

    /// The lanes whose digit is zero.
    #[inline(always)]
    pub fn zero<L: Lanes>(self, pair: L) -> L::Choice {
        pair.matches(self.sizes, 0)
    }

    /// The lanes whose digit is negative.
    #[inline(always)]
    pub fn negative<L: Lanes>(self, pair: L) -> L::Choice {
        pair.matches(self.negatives, 1)
    }

    /// Reads all of `table` and keeps, in each lane, entry `size − 1`; or zeros for size 0.
    #[inline(always)]
    pub fn scan<L: Lanes, const K: usize>(self, pair: L, table: &[[L::El; K]]) -> [L::El; K] {
        let mut found = [pair.zero(); K];
        for (size, entry) in (1..).zip(table) {
            let here = pair.matches(self.sizes, size);
            for i in 0..K {
                found[i] = pair.add(found[i], pair.keep(here, entry[i]));
            }
        }
        found
    }
}

impl<F: Paired> Curve<'_, F> {
    /// The τ-adic constants, if that method is to be used. Its table takes some kilobytes of stack,
    /// so a build without tables runs the ladder on every curve.
    #[inline(always)]
    fn tau(&self) -> Option<&Tau> {
        self.group.tau.as_ref().filter(|_| cfg!(feature = "tables"))
    }

    /// kP, or kG without a point.
    #[inline(always)]
    pub fn product(self, k: &Words, p: Option<&Affine>, secrecy: Secrecy) -> Point<F::El> {
        let group = self.group;
        if cfg!(feature = "tables") && p.is_none() && !group.base_table.is_empty() {
            return self.mul_table(k, secrecy);
        }
        let p = p.unwrap_or(&group.generator);
        match self.tau() {
            Some(tau) => self.mul_koblitz(tau, k, p, secrecy),
            None => self.mul_ladder(k, p),
        }
    }

    /// The abscissa of kP, for a finite P, as a numerator and a denominator.
    #[inline(always)]
    pub fn product_x(self, k: &Words, p: &Affine) -> [F::El; 2] {
        match self.tau() {
            Some(tau) => {
                let product = self.mul_koblitz(tau, k, p, Secrecy::Secret);
                [product.z, product.x]
            }
            None => self.ladder(k, &p.x)[0],
        }
    }
}
