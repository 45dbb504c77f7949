//! Multiples of one point or of the generator, and the tables that they take.

use core::slice;

use super::{
    CHUNK, GENERATOR, Gls254, Point,
    constants::{BASE_TABLE, MU, ORDER, WIDE_TABLE},
    digits::{Digits, STEPS, WIDTH},
    kernels::{Rider, Table},
};
use crate::{Words, cpu::tower::Block, params::int};

pub const BLANK: Table = [[Block::ZERO; 2]; 4];

impl Gls254 {
    /// Makes the tables of from one to N points, with one inversion.
    pub(super) fn tabulate<const N: usize>(&self, points: &[Point], tables: &mut [Table; N]) {
        let (f, tables) = (self.kernels(), &mut tables[..points.len()]);
        let [mut us, mut products] = [[[Block::ZERO; 4]; N]; 2];
        for ((p, table), us) in points.iter().zip(tables.iter_mut()).zip(&mut us) {
            f.multiples(p, table, us);
        }
        let us = us[..points.len()].as_flattened();
        f.divide(tables.as_flattened_mut(), us, products.as_flattened_mut());
    }

    fn table(&self, p: &Point) -> Table {
        let mut tables = [BLANK];
        self.tabulate(slice::from_ref(p), &mut tables);
        tables[0]
    }

    fn multiple(&self, k: &Words, p: &Point, secret: bool) -> Point {
        (self.kernels()).walk(&self.table(p), &Digits::of(k), STEPS, secret, None)
    }

    fn base_multiple(&self, k: &Words, secret: bool) -> Point {
        match BASE_TABLE {
            Some(table) => self.kernels().comb(table, &Digits::of(k), secret),
            None => self.multiple(k, &GENERATOR, secret),
        }
    }

    /// kP. Here and below, scalars are below n.
    pub fn mul(&self, k: &Words, p: &Point) -> Point {
        self.multiple(k, p, true)
    }

    /// kG.
    pub fn mul_base(&self, k: &Words) -> Point {
        self.base_multiple(k, true)
    }

    /// Multiplies every point by k.
    pub fn mul_all(&self, k: &Words, points: &mut [Point]) {
        let (digits, mut tables) = (Digits::of(k), [BLANK; CHUNK]);
        for points in points.chunks_mut(CHUNK) {
            self.tabulate(points, &mut tables);
            for (p, table) in points.iter_mut().zip(&tables) {
                *p = self.kernels().walk(table, &digits, STEPS, true, None);
            }
        }
    }

    /// The scalar c₀ + c₁μ.
    pub fn short_scalar([c0, c1]: [u64; 2]) -> Words {
        ORDER.add(&int::small(c0), &ORDER.mul(&int::small(c1), &MU))
    }

    /// sG − (c₀ + c₁μ)Q, in half the doublings of a whole scalar.
    pub fn mul_base_sub_short_vartime(&self, s: &Words, [c0, c1]: [u64; 2], q: &Point) -> Point {
        // The digits need an odd sum. If it is even, one Q too many is taken, and then given back.
        let extra = !(c0 ^ c1) & 1;
        let digits = Digits::of_halves(-i128::from(c0) - i128::from(extra), -i128::from(c1));
        let walk = |rider: Rider| {
            (self.kernels()).walk(&self.table(q), &digits, 64 / WIDTH + 1, false, rider)
        };
        let sum = match WIDE_TABLE {
            Some(table) => walk(Some((table, &Digits::of(s)))),
            None => self.add(&self.base_multiple(s, false), &walk(None)),
        };
        if extra == 1 { self.add(&sum, q) } else { sum }
    }
}
