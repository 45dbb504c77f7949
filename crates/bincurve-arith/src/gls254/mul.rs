//! Multiples of one point or of the generator, and the tables that they take.

use core::slice;

use super::{
    CHUNK, GENERATOR, Gls254, Point,
    constants::{BASE_TABLE, MU, ORDER, WIDE_TABLE},
    digits::{Digits, STEPS, WIDTH},
    kernels::{LANES, Rider, Table},
};
use crate::{Words, cpu::tower::Block, params::int};

/// The digits of a multiplier whose halves have 65 bits.
const SHORT_STEPS: usize = 64 / WIDTH + 1;
/// The fewest points for which eight lanes beat single calls: kP, and then kG.
const FEWEST: [usize; 2] = [4, 6];

/// The digits of −(c₀ + c₁μ), or of one less if the flag is set: digits need an odd sum.
fn short_digits([c0, c1]: [u64; 2]) -> (Digits, bool) {
    let extra = !(c0 ^ c1) & 1;
    let digits = Digits::of_halves(-i128::from(c0) - i128::from(extra), -i128::from(c1));
    (digits, extra == 1)
}

/// A value for each lane. The lanes past `count` repeat the last.
fn lanes<T>(count: usize, value: impl Fn(usize) -> T) -> [T; LANES] {
    core::array::from_fn(|i| value(i.min(count - 1)))
}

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
        let group = Self(self.0.for_one_walk());
        match group.0.wide() {
            Some(wide) => wide.multiple(p, &Digits::of(k), STEPS),
            None => (group.kernels()).walk(&group.table(p), &Digits::of(k), STEPS, secret, None),
        }
    }

    fn base_multiple(&self, k: &Words, secret: bool) -> Point {
        match (BASE_TABLE, self.0.wide()) {
            (Some(table), Some(wide)) => wide.comb(table, &Digits::of(k), secret),
            (Some(table), None) => self.kernels().comb(table, &Digits::of(k), secret),
            (None, _) => self.multiple(k, &GENERATOR, secret),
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

    /// Multiplies each point by the scalar of its number.
    pub fn mul_each<'a>(&self, k: &dyn Fn(usize) -> &'a Words, points: &mut [Point]) {
        match self.0.wide() {
            Some(wide) => {
                for (start, points) in (0..).step_by(LANES).zip(points.chunks_mut(LANES)) {
                    let count = points.len();
                    if count < FEWEST[0] {
                        (start..)
                            .zip(points)
                            .for_each(|(i, p)| *p = self.mul(k(i), p));
                        continue;
                    }
                    let mut all = lanes(count, |i| points[i]);
                    wide.multiples(&mut all, &lanes(count, |i| Digits::of(k(start + i))), STEPS);
                    points.copy_from_slice(&all[..count]);
                }
            }
            None => {
                let mut tables = [BLANK; CHUNK];
                for (start, points) in (0..).step_by(CHUNK).zip(points.chunks_mut(CHUNK)) {
                    self.tabulate(points, &mut tables);
                    for ((i, p), table) in (start..).zip(points).zip(&tables) {
                        *p = (self.kernels()).walk(table, &Digits::of(k(i)), STEPS, true, None);
                    }
                }
            }
        }
    }

    /// Fills `out` with the multiples of G by the scalars of their numbers.
    pub fn mul_base_each<'a>(&self, k: &dyn Fn(usize) -> &'a Words, out: &mut [Point]) {
        for (start, out) in (0..).step_by(LANES).zip(out.chunks_mut(LANES)) {
            let count = out.len();
            match (BASE_TABLE, self.0.wide()) {
                (Some(table), Some(wide)) if count >= FEWEST[1] => {
                    let all = wide.combs(table, &lanes(count, |i| Digits::of(k(start + i))));
                    out.copy_from_slice(&all[..count]);
                }
                _ => (start..)
                    .zip(out)
                    .for_each(|(i, p)| *p = self.mul_base(k(i))),
            }
        }
    }

    /// The scalar c₀ + c₁μ.
    pub fn short_scalar([c0, c1]: [u64; 2]) -> Words {
        ORDER.add(&int::small(c0), &ORDER.mul(&int::small(c1), &MU))
    }

    /// sG − (c₀ + c₁μ)Q, in half the doublings of a whole scalar.
    pub fn mul_base_sub_short_vartime(&self, s: &Words, c: [u64; 2], q: &Point) -> Point {
        let (group, (digits, extra)) = (Self(self.0.for_one_walk()), short_digits(c));
        let walk = |rider: Rider| {
            (group.kernels()).walk(&group.table(q), &digits, SHORT_STEPS, false, rider)
        };
        let plus_base = |p: Point| self.add(&self.base_multiple(s, false), &p);
        let sum = match (group.0.wide(), WIDE_TABLE) {
            (Some(wide), _) => {
                plus_base(wide.multiple(q, &digits, SHORT_STEPS.next_multiple_of(4)))
            }
            (None, Some(table)) => walk(Some((table, &Digits::of(s)))),
            (None, None) => plus_base(walk(None)),
        };
        if extra { self.add(&sum, q) } else { sum }
    }

    /// Replaces each Q by sG − (c₀ + c₁μ)Q, with the s and c of its number.
    pub fn mul_base_sub_short_each_vartime<'a>(
        &self,
        terms: &dyn Fn(usize) -> (&'a Words, [u64; 2]),
        points: &mut [Point],
    ) {
        for (start, points) in (0..).step_by(LANES).zip(points.chunks_mut(LANES)) {
            let (count, term) = (points.len(), |i: usize| terms(start + i));
            let Some(wide) = self.0.wide().filter(|_| count >= FEWEST[1]) else {
                for (i, q) in points.iter_mut().enumerate() {
                    *q = self.mul_base_sub_short_vartime(term(i).0, term(i).1, q);
                }
                continue;
            };
            let (mut products, mut bases) = (lanes(count, |i| points[i]), [GENERATOR; LANES]);
            let digits = lanes(count, |i| short_digits(term(i).1).0);
            wide.multiples(&mut products, &digits, SHORT_STEPS);
            self.mul_base_each(&|i| term(i).0, &mut bases[..count]);
            for (i, q) in points.iter_mut().enumerate() {
                let (sum, extra) = (self.add(&bases[i], &products[i]), short_digits(term(i).1).1);
                *q = if extra { self.add(&sum, q) } else { sum };
            }
        }
    }
}
