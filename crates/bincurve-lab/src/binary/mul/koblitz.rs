//! Methods that replace doubling by the Frobenius map τ (Taverne 2011, §4.1).

use super::doubling::{column, length};
use super::{Row, table_size};
use crate::binary::lab_field::LabField;
use crate::binary::point::{Affine, Ec, Mixed, Projective};
use crate::recode::tau::Summand;
use crate::recode::{Digit, entry, runs};

impl<F: LabField> Ec<'_, F> {
    /// α_u·P for each odd u: one affine addition each, and one inversion for each level of recipes.
    #[inline(never)]
    pub(crate) fn tau_table(&self, p: &Affine<F>, w: u32) -> Vec<Affine<F>> {
        // For each entry, the images under τ that a recipe has needed so far.
        let mut images = vec![vec![*p]; table_size(w)];
        for level in &self.curve.tau().digit_set(w).levels {
            let mut image = |Summand { digit, power }| {
                let images: &mut Vec<Affine<F>> = &mut images[entry(digit)];
                while images.len() <= power {
                    let mut next = images[images.len() - 1];
                    self.frobenius_affine(&mut next, 1);
                    images.push(next);
                }
                self.signed(&images[power], digit)
            };
            let pairs: Vec<_> = level
                .iter()
                .map(|recipe| recipe.summands.map(&mut image))
                .collect();
            for (recipe, sum) in level.iter().zip(self.add_all(&pairs)) {
                images[recipe.entry][0] = sum;
            }
        }
        images.iter().map(|images| images[0]).collect()
    }

    /// Horner's rule in `map`, which is τ or τ⁻¹, over digits from the highest power of it down.
    pub(super) fn horner(
        &self,
        digits: impl ExactSizeIterator<Item = Digit>,
        table: &[Affine<F>],
        map: impl Fn(&Self, &mut Projective<F>, usize),
    ) -> Projective<F> {
        let mut q = None;
        for (steps, digit) in runs(digits) {
            map(self, &mut q, steps);
            if digit != 0 {
                q = self.add_mixed(Mixed::Merged, &q, &self.pick(table, digit));
            }
        }
        q
    }

    /// Algorithm 5, steps 3 to 8.
    #[inline(never)]
    pub(super) fn tau_and_add(&self, digits: &[Digit], table: &[Affine<F>]) -> Projective<F> {
        self.horner(digits.iter().rev().copied(), table, Self::frobenius)
    }

    /// Algorithm 5 on several expansions at once, which share each τ.
    #[inline(never)]
    pub(super) fn interleave_tau(&self, rows: &[Row<F>]) -> Projective<F> {
        let mut q = None;
        for i in (0..length(rows)).rev() {
            self.frobenius(&mut q, 1);
            for (digit, table) in column(rows, i) {
                q = self.add_mixed(Mixed::Merged, &q, &self.pick(table, digit));
            }
        }
        q
    }

    /// Algorithm 6: τ acts on the affine P, and each digit has an accumulator.
    #[inline(never)]
    pub(super) fn tau_and_add_right_to_left(
        &self,
        digits: &[Digit],
        mut p: Affine<F>,
        w: u32,
    ) -> Projective<F> {
        let mut buckets = vec![None; table_size(w)];
        for (steps, digit) in runs(digits.iter().copied()) {
            self.frobenius_affine(&mut p, steps);
            if digit != 0 {
                let bucket = &mut buckets[entry(digit)];
                *bucket = self.add_mixed(Mixed::Merged, bucket, &self.signed(&p, digit));
            }
        }
        self.weigh_tau(&mut buckets, w)
    }

    /// Σ α_u·Q_u, by the recipes in reverse: if α_u = α_i ± τ^e·α_j, then Q_u joins Q_i, and
    /// ±τ^e·Q_u joins Q_j.
    #[inline(never)]
    pub(crate) fn weigh_tau(&self, buckets: &mut [Projective<F>], w: u32) -> Projective<F> {
        for recipe in self.curve.tau().digit_set(w).levels.iter().rev().flatten() {
            for Summand { digit, power } in recipe.summands {
                let mut share = self.signed_projective(&buckets[recipe.entry], digit);
                self.frobenius(&mut share, power);
                buckets[entry(digit)] = self.add(&buckets[entry(digit)], &share);
            }
        }
        buckets[0]
    }
}
