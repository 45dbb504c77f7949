//! The ladder without its Frobenius maps, for the small random curves.
//!
//! Write an abscissa as t = x/c = X/Z, and let the two points differ by one with t = d. Then the sum
//! has t = (t₁t₂ + 1)²/(d·(t₁ + t₂)²), and the double has t = c·(t + 1/t)². Both are squares but for
//! the constants. So the squarings are left out, and each step moves to the next conjugate of the
//! curve: step i, counted down to 0, takes values raised to the power 2ⁱ⁺¹ and gives them raised to 2ⁱ.
//!
//! ```text
//! sum = (X₁X₂ + Z₁Z₂ : dᵢ·(X₁Z₂ + X₂Z₁)),   double = (cᵢ·(X + Z)² : XZ),   dᵢ = d^(2ⁱ), cᵢ = c^(2ⁱ)
//! ```
//!
//! A bit takes 6M + 2S, against 6M + 4S, and its serial chain is two products. The cᵢ are a table; the
//! dᵢ are needed from the last to the first, so they fill some kilobytes of stack. No step gives (0 : 0),
//! which would take t = 1: a point of order 4.

use super::ladder::select_x;
use crate::{
    Words,
    ct::{Mask, wipe},
    field::{Paired, Ring, TwoLanes},
    point::Curve,
    words,
};

/// [X, Z] of two points.
type Abscissas<F> = [[<F as Ring>::El; 2]; 2];

impl<F: Paired> Curve<'_, F> {
    /// What [`climb`](Self::climb) gives for as many steps as n has bits, where this method is the
    /// faster. With two lanes that is only where latency is the limit: up to four words.
    #[inline(always)]
    pub(super) fn climb_conjugates(self, k: &Words, x: &Words) -> Option<Abscissas<F>> {
        if const { cfg!(feature = "table-code") && F::PRODUCT_WORDS <= if F::FREE_LANES { 4 } else { 5 } }
        {
            let table = self.group.tables?.conjugates;
            match self.group.order.bits {
                _ if table.is_empty() => None,
                ..168 if const { F::PRODUCT_WORDS <= 3 } => {
                    Some(self.climb_with::<168>(k, x, table))
                }
                ..240 if const { F::PRODUCT_WORDS == 4 } => {
                    Some(self.climb_with::<240>(k, x, table))
                }
                ..260 if const { F::PRODUCT_WORDS == 4 } => {
                    Some(self.climb_with::<260>(k, x, table))
                }
                ..288 if const { F::PRODUCT_WORDS == 5 } => {
                    Some(self.climb_with::<288>(k, x, table))
                }
                _ => None,
            }
        } else {
            None
        }
    }

    /// `ROOM` is a multiple of 4 above the bits of n.
    #[inline(always)]
    fn climb_with<const ROOM: usize>(self, k: &Words, x: &Words, table: &[u8]) -> Abscissas<F> {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let ds = &mut [f.zero(); ROOM][..(self.group.order.bits + 1).next_multiple_of(4)];
                self.fill_conjugates(x, table, ds);
                let [[x1, z1], [x2, z2]] = self.descend(k, table, ds);
                wipe(ds, f.zero());
                [[self.times_c(x1), z1], [self.times_c(x2), z2]]
            },
        )
    }

    /// cᵢ; or 1/c, for the i after the last.
    #[inline(always)]
    fn constant(self, table: &[u8], i: usize) -> F::El {
        let width = self.f.entry_bytes();
        self.f.read_lane(&table[i / 2 * width..][..width], i % 2)
    }

    /// Makes the dᵢ in four chains, which hides the latency of a square.
    #[inline(always)]
    fn fill_conjugates(self, x: &Words, table: &[u8], ds: &mut [F::El]) {
        let (f, pair) = (self.f, self.f.pair());
        f.kernel(
            #[inline(always)]
            move || {
                let quarter = ds.len() / 4;
                let first = f.mul_cold(f.load(x), self.constant(table, self.group.order.bits + 1));
                let second = f.sqr_n(first, quarter);
                let third = f.sqr_n(second, quarter);
                let mut low = pair.join([first, second]);
                let mut high = pair.join([third, f.sqr_n(third, quarter)]);
                for i in 0..quarter {
                    [ds[i], ds[quarter + i]] = pair.split(low);
                    [ds[2 * quarter + i], ds[3 * quarter + i]] = pair.split(high);
                    (low, high) = (pair.sqr(low), pair.sqr(high));
                }
            },
        );
    }

    /// The steps, from P and 2P on the farthest conjugate. As in `ladder`, the bits only choose which
    /// point is doubled next.
    #[inline(always)]
    fn descend(self, k: &Words, table: &[u8], ds: &[F::El]) -> Abscissas<F> {
        let (f, pair, steps) = (self.f, self.f.pair(), self.group.order.bits);
        f.kernel(
            #[inline(always)]
            move || {
                let d = ds[steps];
                let top = f.sqr_n(f.add(d, f.one()), 2);
                let mut doubled = [f.mul_cold(self.constant(table, steps), top), f.sqr_n(d, 1)];
                let (mut sum, mut previous) = ([d, f.one()], 1);
                if const { F::FREE_LANES } {
                    let (mut p, mut q) = (pair.join(doubled), pair.join([sum[1], sum[0]]));
                    for (i, &d) in ds[..steps].iter().enumerate().rev() {
                        let bit = words::bit(k, i);
                        let turn = Mask::from_bit(bit ^ core::mem::replace(&mut previous, bit));
                        let constants =
                            [pair.join([self.constant(table, i); 2]), pair.join([d; 2])];
                        (p, q) = step_in_lanes(pair, turn, p, q, constants);
                    }
                    (doubled, sum) = (pair.split(p), pair.split(pair.swap(q)));
                } else {
                    for (i, &d) in ds[..steps].iter().enumerate().rev() {
                        let bit = words::bit(k, i);
                        let turn = Mask::from_bit(bit ^ core::mem::replace(&mut previous, bit));
                        let cross = f.dot([doubled[1], doubled[0]], sum);
                        let [x, z] = select_x(f, turn, sum, doubled);
                        let square = f.sqr(f.add(x, z));
                        let both = f.mul(f.add(doubled[0], doubled[1]), f.add(sum[0], sum[1]));
                        doubled[1] = f.mul(x, z);
                        sum = [f.add(both, cross), f.mul(cross, d)];
                        doubled[0] = f.mul(square, self.constant(table, i));
                    }
                }
                let odd = Mask::from_bit(previous);
                [
                    select_x(f, odd, sum, doubled),
                    select_x(f, odd, doubled, sum),
                ]
            },
        )
    }
}

/// The double of P, or of Q if `turn` is set, and P + Q. P is (X, Z) and Q is (Z, X), so that their
/// product has both cross terms. The constants are cᵢ and dᵢ.
#[inline(always)]
fn step_in_lanes<L: TwoLanes>(
    f: L,
    turn: Mask,
    p: L::El,
    q: L::El,
    [c, d]: [L::El; 2],
) -> (L::El, L::El) {
    // Reductions come late, so that the multiplier has other work while each waits.
    let uv = f.mul_wide(p, q);
    // X + Z, in both lanes.
    let (p_total, q_total) = (f.add(p, f.swap(p)), f.add(q, f.swap(q)));
    let (chosen, total) = (f.select(turn, q, p), f.select(turn, q_total, p_total));
    let square = f.sqr(total);
    let uv = f.reduce(uv);
    let cross = f.add(uv, f.swap(uv));
    // (Z of the sum, (X₁ + Z₁)(X₂ + Z₂)).
    let sum = f.mul_wide(f.blend(cross, p_total), f.blend(d, q_total));
    let double = f.mul_wide(f.blend(square, chosen), f.blend(c, f.add(total, chosen)));
    let sum = f.add(f.reduce(sum), f.blend(f.zero(), cross));
    (f.reduce(double), sum)
}
