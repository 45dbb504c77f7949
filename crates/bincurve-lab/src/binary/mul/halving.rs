//! Methods that halve. Their digits are those of 2^t·k, so digit i has the weight 2^(i−t).

use super::doubling::column;
use super::{Coordinates, Row, table_size};
use crate::binary::lab_field::LabField;
use crate::binary::point::{Affine, Ec, Halving, Mixed, Projective};
use crate::recode::{self, Digit, entry};

impl<F: LabField> Ec<'_, F> {
    /// Fong 2003, Algorithm 4.14, step 2: halves P again and again, and hands it with each
    /// nonzero digit to that digit's accumulator, from digit t down.
    pub(super) fn distribute<Q: Copy>(
        &self,
        digits: &[Digit],
        t: usize,
        w: u32,
        mut p: Halving<F::El>,
        add: impl Fn(&Option<Q>, &Halving<F::El>, Digit) -> Option<Q>,
    ) -> Vec<Option<Q>> {
        let mut buckets = vec![None; table_size(w)];
        let (mut at, mut i) = (t, digits.len().saturating_sub(1));
        let runs = recode::runs(digits.iter().rev().copied());
        for (steps, digit) in runs.into_iter().take_while(|run| run.1 != 0) {
            i -= steps;
            self.halve(&mut p, at.saturating_sub(i));
            at = i;
            let bucket = &mut buckets[entry(digit)];
            *bucket = add(bucket, &p, digit);
        }
        buckets
    }

    /// ±P in affine coordinates, by the sign of the digit.
    fn addend(&self, p: &Halving<F::El>, digit: Digit) -> Affine<F> {
        self.signed(&self.recover_affine(p), digit)
    }

    /// Taverne 2011, Algorithm 3: the accumulators stay projective to the end.
    #[inline(never)]
    pub(super) fn halve_and_add(
        &self,
        digits: &[Digit],
        t: usize,
        w: u32,
        p: Halving<F::El>,
    ) -> Projective<F> {
        self.weigh_odd(&self.distribute(digits, t, w, p, |q, p, digit| {
            self.add_mixed(Mixed::Merged, q, &self.addend(p, digit))
        }))
    }

    /// Fong 2003, Algorithm 4.14: the accumulators become affine, and the NAFs of their weights
    /// are interleaved.
    #[inline(never)]
    pub(super) fn halve_and_add_fong(
        &self,
        coordinates: Coordinates,
        digits: &[Digit],
        t: usize,
        w: u32,
        p: &Affine<F>,
    ) -> Affine<F> {
        let p = Halving::Affine(*p);
        let buckets = match coordinates {
            Coordinates::Affine => self.distribute(digits, t, w, p, |q, p, digit| {
                self.add_affine(q, &self.addend(p, digit))
            }),
            Coordinates::Mixed => {
                self.normalise_all(&self.distribute(digits, t, w, p, |q, p, digit| {
                    self.add_mixed(Mixed::LopezDahab, q, &self.addend(p, digit))
                }))
            }
        };
        if let [only] = buckets[..] {
            return only;
        }
        let weight = |i: u64| recode::wnaf(&[2 * i + 1, 0, 0, 0, 0, 0, 0, 0, 0], 2);
        let weights: Vec<Vec<Digit>> = (0..buckets.len() as u64).map(weight).collect();
        let rows: Vec<Row<F>> = weights
            .iter()
            .map(Vec::as_slice)
            .zip(buckets.chunks(1))
            .collect();
        self.double_and_add_in(coordinates, &rows)
    }

    /// Fong 2003, Algorithm 4.15, step 3: the accumulator is halved, so it must be affine. With
    /// several rows it interleaves them.
    #[inline(never)]
    pub(super) fn halve_accumulator(&self, t: usize, rows: &[Row<F>]) -> Affine<F> {
        let (mut q, mut at) = (Halving::Affine(None), 0);
        for i in 0..=t {
            for (digit, table) in column(rows, i) {
                self.halve(&mut q, i - at);
                at = i;
                q = Halving::Affine(
                    self.add_affine(&self.recover_affine(&q), &self.pick(table, digit)),
                );
            }
        }
        self.halve(&mut q, t - at);
        self.recover_affine(&q)
    }
}
