//! kP on any curve in eight lanes.
//!
//! One multiplication takes the ladder of `mul::conjugate`, with four products of a step side by side
//! and then two. A batch takes that of `mul::ladder` in each lane.

use super::{Eight, Points};
use crate::{
    Affine, Words,
    ct::{Mask, wipe},
    field::{Lanes, Limbs, Ring, Shape, octet::El},
    words,
};

/// [X, Z] of kP and of (k + 1)P.
type Abscissas<M> = [[El<M>; 2]; 2];

impl<M: Shape> Eight<'_, M> {
    /// Entry `i` of the table of `mul::conjugate`, in every lane.
    #[inline(always)]
    fn conjugate(self, table: &[u8], i: usize) -> El<M> {
        let (f, mut out) = (self.f, self.f.zero());
        let entry = &table[i / 2 * 32 * M::VECTORS + i % 2 * 16..][..32 * M::VECTORS - 16];
        let entry = entry.as_chunks().0;
        unroll!(j < M::WORDS => out[j] = f.simd.all(u64::from_le_bytes(entry[j / 2 * 4 + j % 2])));
        out
    }

    /// The abscissas over c, in every lane, for a finite point of the subgroup.
    #[inline(always)]
    pub(super) fn ladder_first(self, k: &Words, x: &Words) -> Abscissas<M> {
        let (f, s, half) = (self.f, self.f.simd, self.f.half());
        f.apart(
            #[inline(always)]
            move || {
                let (order, stride) = (&self.group.order, f.shape.modulus().stride());
                let table = self
                    .group
                    .tables
                    .map_or(&[][..], |tables| tables.conjugates);

                // Lane j of row i is d^(2^(j·stride + i)).
                let mut d = f.mul_cold(f.load(x), self.conjugate(table, order.bits + 1));
                for (level, lanes) in [0xaa, 0xcc, 0xf0].into_iter().enumerate() {
                    d = f.with(d, lanes, f.sqr_n(&{ d }, stride << level));
                }
                let mut room = M::Sliced::<[El<M>; 8]>::filled([f.zero(); 8]);
                let rows = &mut room.as_mut().as_flattened_mut()[..stride];
                for row in &mut *rows {
                    (*row, d) = (d, f.sqr(d));
                }

                // The double is X₁/Z₁ and the sum X₂/Z₂. `late`, from the second product of a step, has
                // two parts of Z₂ in lanes 0 and 2, and X₁ in lane 6. `early` has X₂ and Z₁ in lanes
                // 4 and 6, and zeros in the rest.
                let (mut lane, mut row) = (order.bits / stride, order.bits % stride);
                let d = f.spread(lane, rows[row]);
                let top = f.sqr_n(&f.add(d, f.one()), 2);
                let top = half.mul_cold(self.conjugate(table, order.bits), top);
                let mut late = f.with(f.with(f.zero(), 1, f.one()), 1 << 6, top);
                let mut early = f.with(f.with(f.zero(), 1 << 4, d), 1 << 6, f.sqr_n(&{ d }, 1));
                let (x1, z1, x2, z2, rest, none) = (6, 8 + 6, 8 + 4, 0, 2, 8);
                let (mut padded, mut previous) = (order.padded(k), 1);
                for i in (0..order.bits).rev() {
                    (lane, row) = if row == 0 {
                        (lane - 1, stride - 1)
                    } else {
                        (lane, row - 1)
                    };
                    let bit = words::bit(&padded, i);
                    let turn = s.all(Mask::from_bit(bit ^ previous).word());
                    previous = bit;
                    let factors = f.with(f.spread(lane, rows[row]), 1 << 6, self.conjugate(table, i));
                    // The same three values at every step, and one of the point to double.
                    macro_rules! pick {
                        ($first:expr, $second:expr, $third:expr; $of_double:expr, $of_sum:expr) => {{
                            let places = turn.select(
                                s.lanes([$first, 0, $second, 0, $third, 0, $of_sum, 0]),
                                s.lanes([$first, 0, $second, 0, $third, 0, $of_double, 0]),
                            );
                            f.pick_of_two(places, late, early)
                        }};
                    }

                    // X₁Z₂, Z₁X₂, (X₁ + Z₁)(X₂ + Z₂) and XZ.
                    let a = pick!(x1, z1, x1; x1, x2);
                    let a = f.add(a, f.pick(s.lanes([0, 0, 0, 0, 6, 0, 0, 0]), early));
                    let b = f.add(pick!(z2, x2, z2; z1, z2), pick!(rest, none, rest; none, rest));
                    let b = f.add(b, f.keep(s.lanes([0, 0, 0, 0, !0, 0, 0, 0]).opaque(), early));
                    let products = half.mul(a, b);
                    late = half.mul(f.with(products, 1 << 6, f.sqr(f.add(a, b))), factors);
                    let cross = f.add(f.spread(0, products), f.spread(2, products));
                    early = f.with(f.with(f.zero(), 0x50, products), 1 << 4, f.add(products, cross));
                }
                late = f.with(late, 1, f.add(late, f.spread(2, late)));
                wipe(&mut padded, 0);

                let odd = s.all(Mask::from_bit(previous).word());
                let mut out = [[late; 2]; 2];
                let places = [[x2, x1], [z2, z1], [x1, x2], [z1, z2]];
                for (value, [if_odd, if_even]) in out.as_flattened_mut().iter_mut().zip(places) {
                    *value = f.pick_of_two(odd.select(s.all(if_odd), s.all(if_even)), late, early);
                }
                out
            },
        )
    }

    /// kP, from the ladder's result and the finite (x, y).
    #[inline(always)]
    fn complete(self, multiples: &Abscissas<M>, &[x, y]: &[El<M>; 2]) -> Points<M> {
        let f = self.f;
        f.apart(
            #[inline(always)]
            move || {
                let [[_, z1], [_, z2]] = *multiples;
                let product = self.recover(multiples, x, y);
                let product = self.choose(f.is_zero(z2), self.finite(x, f.add(x, y)), product);
                self.choose(f.is_zero(z1), self.neutral(), product)
            },
        )
    }

    /// Puts X and Z of kP in every lane, for a finite P.
    #[inline(always)]
    pub(super) fn ladder_x_first(self, out: &mut Points<M>, k: &Words, x: &Words) {
        [out.z, out.x] = self.ladder_first(k, x)[0];
    }

    /// Puts kP in every lane.
    #[inline(always)]
    pub(super) fn whole_ladder_first(self, out: &mut Points<M>, k: &Words, p: &Affine) {
        let (f, mut multiples) = (self.f, self.ladder_first(k, &p.x));
        f.apart(
            #[inline(always)]
            || {
                for [x, _] in &mut multiples {
                    *x = self.times_c(*x);
                }
                let product = self.complete(&multiples, &[f.load(&p.x), f.load(&p.y)]);
                *out = self.select(p.is_infinity(), self.neutral(), product);
            },
        );
    }

    /// kP in each lane, for finite (x, y).
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn ladder_each(self, ks: [&Words; 8], p: &[El<M>; 2]) -> Points<M> {
        use crate::mul::ladder_step;
        let (f, order) = (self.f, &self.group.order);
        let mut padded = ks.map(|k| order.padded(k));
        let scalars = &padded;
        let product = f.apart(
            #[inline(always)]
            move || {
                let (k, x, c) = (f.gather(|lane| &scalars[lane]), p[0], f.load(&self.group.c));
                let mut doubled = [f.sqr_n(&f.add(x, c), 2), f.sqr_n(&x, 1)];
                let (mut sum, mut previous) = ([x, f.one()], !f.simd.all(0));
                macro_rules! choose {
                    ($mask:expr, $a:expr, $b:expr) => {
                        [f.choose($mask, $a[0], $b[0]), f.choose($mask, $a[1], $b[1])]
                    };
                }
                for i in (0..order.bits).rev() {
                    let bit = k[i / 64].has_bit(i % 64);
                    let chosen = choose!(bit ^ previous, sum, doubled);
                    ladder_step(f, [&mut doubled, &mut sum], &chosen, &x, Some(&c));
                    previous = bit;
                }
                self.complete(
                    &[
                        choose!(previous, sum, doubled),
                        choose!(previous, doubled, sum),
                    ],
                    p,
                )
            },
        );
        wipe(&mut padded, words::ZERO);
        product
    }
}
