//! Methods from after the five papers: in λ-coordinates, and in (x, s) coordinates.

use super::doubling::weigh_odd;
use super::table_size;
use crate::binary::lab_field::LabField;
use crate::binary::point::{Affine, Ec, Halving};
use crate::recode::{Digit, entry, runs};

/// P, 3P, 5P and so on, for a NAF of width w.
fn odd_multiples<P: Copy>(
    p: P,
    w: u32,
    double: impl Fn(&P) -> P,
    add: impl Fn(&P, &P) -> P,
) -> Vec<P> {
    let mut table = vec![p];
    if w > 2 {
        let twice = double(&p);
        for i in 1..table_size(w) {
            table.push(add(&table[i - 1], &twice));
        }
    }
    table
}

impl<F: LabField> Ec<'_, F> {
    /// The table is built projectively and shares one inversion. Each addition joins its doubling.
    pub(super) fn wnaf_lambda(&self, digits: &[Digit], p: &Affine<F>, w: u32) -> Affine<F> {
        let table = self.precompute(|| {
            let table = odd_multiples(
                self.lift_lambda(p),
                w,
                |p| self.double_lambda(p),
                |p, q| self.add_lambda(p, q),
            );
            self.normalise_all_lambda(&table)
        });
        let mut q = None;
        for &digit in digits.iter().rev() {
            q = match digit {
                0 => self.double_lambda(&q),
                _ => {
                    self.double_and_add_lambda(&q, &self.signed_lambda(&table[entry(digit)], digit))
                }
            };
        }
        self.normalise_lambda(&q)
    }

    /// A half comes as x and λ, so it is added with no multiplication to find its y.
    pub(super) fn halve_and_add_lambda(
        &self,
        digits: &[Digit],
        t: usize,
        w: u32,
        p: &Affine<F>,
    ) -> Affine<F> {
        let buckets = self.distribute(digits, t, w, Halving::Affine(*p), |q, half, digit| {
            self.add_lambda_mixed(q, &self.signed_lambda(&self.lambda_of_half(half), digit))
        });
        self.normalise_lambda(&weigh_odd(
            &buckets,
            |p| self.double_lambda(p),
            |p, q| self.add_lambda(p, q),
        ))
    }

    /// Taverne's Algorithm 5, whose affine table takes one more inversion to convert.
    pub(super) fn tnaf_lambda(&self, digits: &[Digit], p: &Affine<F>, w: u32) -> Affine<F> {
        let table = self.precompute(|| {
            let table: Vec<_> = self
                .tau_table(p, w)
                .iter()
                .map(|p| self.lift_lambda(p))
                .collect();
            self.normalise_all_lambda(&table)
        });
        let mut q = None;
        for (steps, digit) in runs(digits.iter().rev().copied()) {
            self.frobenius_lambda(&mut q, steps);
            if digit != 0 {
                q = self.add_lambda_mixed(&q, &self.signed_lambda(&table[entry(digit)], digit));
            }
        }
        self.normalise_lambda(&q)
    }

    /// The table stays projective, so the only inversion is the last.
    pub(super) fn wnaf_xs(&self, digits: &[Digit], p: &Affine<F>, w: u32) -> Affine<F> {
        let (p, (&top, rest)) = (p.as_ref()?, digits.split_last()?);
        let table = self.precompute(|| {
            odd_multiples(
                self.lift_xs(p),
                w,
                |p| self.double_xs(p),
                |p, q| self.add_xs(p, q),
            )
        });
        let pick = |digit| self.signed_xs(&table[entry(digit)], digit);
        let mut q = pick(top);
        for &digit in rest.iter().rev() {
            q = self.double_xs(&q);
            if digit != 0 {
                q = self.add_xs(&q, &pick(digit));
            }
        }
        self.normalise_xs(&q)
    }
}
