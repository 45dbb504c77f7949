//! Methods that double.

use bincurve_arith::Words;
use bincurve_arith::words::{bit, bit_length_vartime};

use super::{Coordinates, Row};
use crate::binary::lab_field::LabField;
use crate::binary::point::{Affine, Ec, Mixed, Projective, Xz};
use crate::recode::{self, Digit};

/// The nonzero digits in column i, each with its table.
#[inline(always)]
pub(super) fn column<'a, P>(
    rows: &'a [(&[Digit], &[P])],
    i: usize,
) -> impl Iterator<Item = (Digit, &'a [P])> {
    rows.iter()
        .filter_map(move |&(digits, table)| Some((*digits.get(i).filter(|d| **d != 0)?, table)))
}

pub(super) fn length<P>(rows: &[(&[Digit], P)]) -> usize {
    rows.iter()
        .map(|(digits, _)| digits.len())
        .max()
        .unwrap_or(0)
}

impl<F: LabField> Ec<'_, F> {
    /// Fong 2003, Algorithm 4.12, step 3. With several rows it interleaves them.
    #[inline(never)]
    pub(super) fn double_and_add(&self, formula: Mixed, rows: &[Row<F>]) -> Projective<F> {
        let mut q = None;
        for i in (0..length(rows)).rev() {
            q = self.double(&q);
            for (digit, table) in column(rows, i) {
                q = self.add_mixed(formula, &q, &self.pick(table, digit));
            }
        }
        q
    }

    /// The same loop down to an affine result, with Fong's formulas in either system.
    #[inline(never)]
    pub(super) fn double_and_add_in(&self, coordinates: Coordinates, rows: &[Row<F>]) -> Affine<F> {
        if coordinates == Coordinates::Mixed {
            return self.normalise(&self.double_and_add(Mixed::LopezDahab, rows));
        }
        let mut q = None;
        for i in (0..length(rows)).rev() {
            q = self.double_affine(&q);
            for (digit, table) in column(rows, i) {
                q = self.add_affine(&q, &self.pick(table, digit));
            }
        }
        q
    }

    /// Montgomery's ladder (López and Dahab 1999): the abscissas of kP and (k + 1)P, unless k = 0.
    pub(crate) fn ladder_pair(
        &self,
        k: &Words,
        x: F::El,
        double: impl Fn(&Self, &Xz<F::El>) -> Xz<F::El>,
    ) -> Option<[Xz<F::El>; 2]> {
        let (top, first) = (
            bit_length_vartime(k).checked_sub(1)?,
            Xz { x, z: self.f.one() },
        );
        let mut pair = [first, double(self, &first)];
        for i in (0..top).rev() {
            let doubled = bit(k, i) as usize & 1;
            pair[1 - doubled] = self.x_add(&pair[0], &pair[1], &x);
            pair[doubled] = double(self, &pair[doubled]);
        }
        Some(pair)
    }

    pub(super) fn ladder(
        &self,
        k: &Words,
        p: &Affine<F>,
        double: impl Fn(&Self, &Xz<F::El>) -> Xz<F::El>,
    ) -> Affine<F> {
        let p = p.as_ref()?;
        self.f.show(|| vec![recode::binary(k)]);
        self.recover_y(p, &self.ladder_pair(k, p.x, double)?)
    }

    /// How many columns a comb of w rows has.
    fn comb_columns(&self, w: u32) -> usize {
        self.curve.group.order().bits().div_ceil(w as usize)
    }

    /// Fong 2003, §4.4: the 2^w − 1 sums of P, 2^d·P, …, 2^((w−1)d)·P, for d columns.
    #[inline(never)]
    pub(super) fn comb_table(&self, p: &Affine<F>, w: u32) -> Vec<Affine<F>> {
        let (mut table, mut tooth) = (vec![*p], self.lift(p));
        for _ in 1..w {
            tooth = (0..self.comb_columns(w)).fold(tooth, |tooth, _| self.double(&tooth));
            let tooth = self.normalise(&tooth);
            let sums = self.add_all(
                &table
                    .iter()
                    .map(|&lower| [lower, tooth])
                    .collect::<Vec<_>>(),
            );
            table.push(tooth);
            table.extend(sums);
        }
        table
    }

    pub(super) fn comb_digits(&self, k: &Words, w: u32) -> Vec<Digit> {
        self.columns(&recode::shares(k, self.comb_columns(w), w as usize))
    }

    /// P, Q − P, Q and Q + P.
    #[inline(never)]
    pub(super) fn jsf_table(&self, p: &Affine<F>, q: &Affine<F>) -> [Affine<F>; 4] {
        let sums = self.precompute(|| self.add_all(&[[*q, self.signed(p, -1)], [*q, *p]]));
        [*p, sums[0], *q, sums[1]]
    }

    /// [`weigh_odd`] in López–Dahab coordinates.
    #[inline(never)]
    pub(crate) fn weigh_odd(&self, buckets: &[Projective<F>]) -> Projective<F> {
        weigh_odd(buckets, |p| self.double(p), |p, q| self.add(p, q))
    }
}

/// Q₁ + 3Q₃ + 5Q₅ + …, by Knuth's running sums (Fong 2003, footnote 9).
pub(super) fn weigh_odd<P>(
    buckets: &[Option<P>],
    double: impl Fn(&Option<P>) -> Option<P>,
    add: impl Fn(&Option<P>, &Option<P>) -> Option<P>,
) -> Option<P> {
    let (mut running, mut total) = (None, None);
    for bucket in buckets[1..].iter().rev() {
        running = add(&running, bucket);
        total = add(&total, &running);
    }
    add(&add(&running, &buckets[0]), &double(&total))
}
