//! Doche's methods (2013, §3), which take P as its x and the owner's hint bits.
//!
//! Each cuts the scalar into shares of k bits and needs Qᵢ = 2^(ki)·P. Those come from x-doublings,
//! at half the cost of doublings, and a hint then picks the y of each.

use std::collections::BinaryHeap;

use bincurve_arith::Words;

use super::plan::Shares;
use super::{Inversions, Row, table_size};
use crate::base::hints::Hints;
use crate::binary::lab_field::LabField;
use crate::binary::point::{Affine, Ec, Mixed, Projective, Xz};
use crate::recode::{self, Digit};

/// The shares of a scalar, and their points.
type Cut<F> = (Vec<Words>, Vec<Affine<F>>);

impl<F: LabField> Ec<'_, F> {
    /// §3.4: the owner's side, the low bit of y/x = Y/(XZ) of 2^k·P for k up to m + 1.
    #[inline(never)]
    pub(crate) fn hints(&self, p: &Affine<F>) -> Hints {
        let count = self.curve.degree() + 2;
        let mut multiples: Vec<_> = self.lift(p).into_iter().collect();
        for k in 1..count {
            multiples.extend(self.double(&multiples.get(k - 1).copied()));
        }
        let mut inverses: Vec<F::El> = multiples.iter().map(|q| self.gf.mul(q.x, q.z)).collect();
        self.gf.invert_all(&mut inverses);
        let bit = |k: usize| {
            multiples
                .get(k)
                .is_some_and(|q| self.f.store(self.gf.mul(q.y, inverses[k]))[0] & 1 == 1)
        };
        Hints::from_bits(&(0..count).map(bit).collect::<Vec<_>>())
    }

    /// Cuts n, and finds the point of each share from the short form of the hints.
    #[inline(never)]
    pub(super) fn shares(
        &self,
        n: &Words,
        x: F::El,
        hints: &Hints,
        Shares { bits: k, count: t }: Shares,
    ) -> Cut<F> {
        let mut q = Xz { x, z: self.f.one() };
        let mut next = |_| {
            q = self.x_double_times(&q, k);
            q
        };
        let others: Vec<_> = (1..t).map(&mut next).collect();
        (
            recode::shares(n, k, t),
            self.decompress(x, &others, |i| hints.bit(i)),
        )
    }

    fn interleave<T: AsRef<[Affine<F>]>>(
        &self,
        rows: impl Iterator<Item = (Vec<Digit>, T)>,
    ) -> Affine<F> {
        let owned: Vec<_> = rows.collect();
        let rows: Vec<Row<F>> = owned
            .iter()
            .map(|(digits, table)| (&digits[..], table.as_ref()))
            .collect();
        self.normalise(&self.double_and_add(Mixed::Merged, &rows))
    }

    /// x-JSFₜ: 2^t shares, with the joint sparse form of each two.
    pub(super) fn x_jsf(&self, (shares, points): Cut<F>) -> Affine<F> {
        let pairs = shares.chunks(2).zip(points.chunks(2));
        self.interleave(pairs.map(|(n, q)| (self.jsf(&n[0], &n[1]), self.jsf_table(&q[0], &q[1]))))
    }

    /// w-w-w: three shares, with the width-w NAF of each.
    pub(super) fn www(
        &self,
        (shares, points): Cut<F>,
        w: u32,
        inversions: Inversions,
    ) -> Affine<F> {
        let table = |q| match inversions {
            Inversions::EachPoint => self.odd_multiples(q, table_size(w)),
            Inversions::One => self.odd_multiples_sharing(q, table_size(w)),
        };
        self.interleave(
            shares
                .iter()
                .zip(&points)
                .map(|(n, q)| (self.naf(n, w), self.precompute(|| table(q)))),
        )
    }

    /// nQ for a small n, by the binary method.
    fn small_multiple(&self, n: u64, q: &Projective<F>) -> Projective<F> {
        (0..=n.ilog2()).rev().fold(None, |sum, i| {
            let sum = self.double(&sum);
            if n >> i & 1 == 1 {
                self.add(&sum, q)
            } else {
                sum
            }
        })
    }

    /// §3.3: for the two largest shares, n₁Q₁ + n₂Q₂ = n₁(Q₁ + qQ₂) + (n₂ − qn₁)Q₂.
    pub(super) fn bos_coster(&self, (shares, affine): Cut<F>) -> Affine<F> {
        let mut points: Vec<Projective<F>> = affine.iter().map(|q| self.lift(q)).collect();
        let mut unchanged = vec![true; points.len()];
        let mut heap: BinaryHeap<(u64, usize)> = shares
            .iter()
            .map(|n| n[0])
            .zip(0..)
            .filter(|(n, _)| *n != 0)
            .collect();
        loop {
            let (n2, i2) = heap.pop()?;
            let Some(&(n1, i1)) = heap.peek() else {
                return self.normalise(&self.small_multiple(n2, &points[i2]));
            };
            let multiple = self.small_multiple(n2 / n1, &points[i2]);
            points[i1] = match std::mem::take(&mut unchanged[i1]) {
                true => self.add_mixed(Mixed::Merged, &multiple, &affine[i1]),
                false => self.add(&multiple, &points[i1]),
            };
            heap.extend(Some((n2 % n1, i2)).filter(|(rest, _)| *rest != 0));
        }
    }

    /// §3.3: R gathers the Qᵢ whose share is at least j, and T sums the R over all j.
    pub(super) fn yao(&self, (shares, points): Cut<F>, k: u32) -> Affine<F> {
        let (mut r, mut t) = (None, None);
        for j in (1..1 << k).rev() {
            for (_, q) in shares.iter().zip(&points).filter(|(n, _)| n[0] == j) {
                r = self.add_mixed(Mixed::Merged, &r, q);
            }
            t = self.add(&t, &r);
        }
        self.normalise(&t)
    }
}
