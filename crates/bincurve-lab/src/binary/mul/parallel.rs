//! One multiplication on two or more cores (Taverne 2011, §3.2, §4.2 and §6).

use std::sync::OnceLock;

use bincurve_arith::Words;

use super::{Plan, table_size};
use crate::binary::lab_field::LabField;
use crate::binary::point::{Affine, Ec, Halving, Mixed, Projective};
use crate::cpu::worker;
use crate::recode::{Digit, entry};

/// The share of the digits that halving takes, and that τ takes from τ⁻¹. `taverne-1` measures
/// the best of each.
pub(super) const HALVED_PERCENT: usize = 50;
pub(super) const SQUARED_PERCENT: usize = 58;

/// The width of the τNAF when the parameter is the number of cores.
pub(super) const SHARED_WIDTH: u32 = 4;

/// The digits below `at`, and the rest.
fn cut(digits: &[Digit], at: usize) -> (&[Digit], &[Digit]) {
    digits.split_at(at.min(digits.len()))
}

impl<F: LabField> Ec<'_, F> {
    /// Runs the two at once, except when counting: a trace should be the same each time.
    fn both<A, B: Send>(
        &self,
        here: impl FnOnce() -> A,
        there: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        self.with_worker(0, here, there)
    }

    fn with_worker<A, B: Send>(
        &self,
        index: usize,
        here: impl FnOnce() -> A,
        there: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        worker::join(self.f.counter().is_none().then_some(index), here, there)
    }

    /// Algorithm 4, with each core doing its own pre- or postcomputation: one meeting, not two.
    pub(super) fn double_and_halve(&self, plan: &Plan, k: &Words, p: &Affine<F>) -> Affine<F> {
        let (n, w) = (plan.split, plan.w);
        let digits = self.naf(&plan.scaled(self.curve, k), w);
        let (halved, doubled) = cut(&digits, n);
        let (high, low) = self.both(
            || {
                let table = self.precompute(|| self.odd_multiples_sharing(p, table_size(w)));
                self.double_and_add(Mixed::Merged, &[(doubled, &table)])
            },
            || self.halve_and_add(halved, n, w, Halving::Affine(*p)),
        );
        self.normalise(&self.add(&high, &low))
    }

    /// Algorithm 7, steps 1 to 3: one core builds the table while the other recodes.
    fn table_and_digits(&self, k: &Words, p: &Affine<F>, w: u32) -> (Vec<Affine<F>>, Vec<Digit>) {
        self.both(
            || self.precompute(|| self.tau_table(p, w)),
            || self.tnaf(k, w),
        )
    }

    /// Algorithm 7: since τ^m = 1, digit i above n has the weight τ^−(m−i).
    pub(super) fn tau_and_inverse(&self, plan: &Plan, k: &Words, p: &Affine<F>) -> Affine<F> {
        let (n, m) = (plan.split, self.curve.degree());
        let (table, digits) = self.table_and_digits(k, p, plan.w);
        let upper = (n + 1..m + 1).map(|i| digits.get(i).copied().unwrap_or(0));
        let (low, high) = self.both(
            || self.tau_and_add(cut(&digits, n + 1).0, &table),
            || self.horner(upper, &table, Self::inverse_frobenius),
        );
        // The printed algorithm drops any digits above m.
        let mut beyond = self.tau_and_add(cut(&digits, m + 1).1, &table);
        self.frobenius(&mut beyond, 1);
        self.normalise(&self.add(&self.add(&low, &high), &beyond))
    }

    /// §4.2: kP = τ^j(k¹P) + k⁰P, where τ^j is a table look-up.
    pub(super) fn tau_and_tau(&self, plan: &Plan, k: &Words, p: &Affine<F>) -> Affine<F> {
        let (j, w) = (plan.split, plan.w);
        let (table, digits) = self.table_and_digits(k, p, w);
        let (k0, k1) = cut(&digits, j);
        let (high, low) = self.both(
            || self.frobenius_power(&self.tau_and_add(k1, &table), j),
            || self.tau_and_add(k0, &table),
        );
        self.normalise(&self.add(&low, &high))
    }

    /// The same split with Algorithm 6 on each core. With no table to share, and each core
    /// recoding for itself, only k, P and one result pass between the cores.
    pub(super) fn tau_and_tau_right_to_left(
        &self,
        plan: &Plan,
        k: &Words,
        p: Affine<F>,
    ) -> Affine<F> {
        let (j, w, k) = (plan.split, plan.w, *k);
        let digits = move || self.curve.tau().recode(&k, w);
        self.f.show(|| vec![digits()]);
        let (high, low) = self.both(
            || {
                self.frobenius_power(
                    &self.tau_and_add_right_to_left(cut(&digits(), j).1, p, w),
                    j,
                )
            },
            move || self.tau_and_add_right_to_left(cut(&digits(), j).0, p, w),
        );
        self.normalise(&self.add(&low, &high))
    }

    /// §4.2: the same on more processors. Each part of the digits but the lowest has its own τ^j.
    pub(super) fn tau_on_cores(&self, k: &Words, p: Affine<F>, cores: usize) -> Affine<F> {
        let digits = self.tnaf(k, SHARED_WIDTH);
        let length = self.curve.degree().div_ceil(cores);
        self.normalise(&self.parts_below(&digits, p, length, cores - 1))
    }

    /// The sum of the parts up to `top`, which takes all the digits that are left.
    fn parts_below(
        &self,
        digits: &[Digit],
        p: Affine<F>,
        length: usize,
        top: usize,
    ) -> Projective<F> {
        let (lower, own) = cut(digits, top * length);
        let part = || self.tau_and_add_right_to_left(own, p, SHARED_WIDTH);
        if top == 0 {
            return part();
        }
        let (low, high) = self.with_worker(
            top - 1,
            || self.parts_below(lower, p, length, top - 1),
            || self.frobenius_power(&part(), top * length),
        );
        self.add(&low, &high)
    }

    /// §6: one core doubles P and posts it at each nonzero digit. The other adds what is posted.
    pub(super) fn pipeline(&self, k: &Words, p: &Affine<F>, w: u32) -> Affine<F> {
        let digits = self.naf(k, w);
        let nonzero = digits
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, digit)| *digit != 0);
        let posts: Vec<(usize, Digit, OnceLock<Projective<F>>)> = nonzero
            .map(|(i, digit)| (i, digit, OnceLock::new()))
            .collect();
        let doubler = || {
            let (mut p, mut at) = (self.lift(p), 0);
            for (i, _, post) in &posts {
                (p, at) = ((at..*i).fold(p, |p, _| self.double(&p)), *i);
                post.get_or_init(|| p);
            }
        };
        let adder = || {
            let mut buckets = vec![None; table_size(w)];
            for (_, digit, post) in &posts {
                let bucket = &mut buckets[entry(*digit)];
                *bucket = self.add(
                    bucket,
                    &self.signed_projective(worker::wait_for(|| post.get()), *digit),
                );
            }
            self.weigh_odd(&buckets)
        };
        self.normalise(&self.both(doubler, adder).1)
    }
}
