//! GF(2²⁵⁴) in registers.
//!
//! The small field is GF(2)\[z\] modulo z¹²⁷ + z⁶³ + 1. Its elements fill a lane, and are reduced
//! only modulo z¹²⁸ + z⁶⁴ + z. An element of the large field is a₀u + a₁u², where u² = u + 1, with
//! one coordinate in each lane. In that basis the conjugate ā is an exchange of lanes, a square is
//! the squares of the lanes exchanged, and
//!
//! ```text
//! ab = a·b + (a + ā)·(b + b̄),    where · works lane by lane.
//! ```

use super::constants::{FROBENIUS_9, FROBENIUS_21, FROBENIUS_63};
use crate::cpu::tower::{Block, Factors, Lanes, Method, Quad};

/// A linear map of the small field.
#[repr(C)]
pub struct Matrix {
    /// Word i of both blocks of row j belongs to the input bit j + [0, 64, 32, 96]\[i\]; the first
    /// block has the low words of the images.
    pub rows: [[Block; 2]; 32],
    /// For each byte of the input, its map to each byte of the image, as GFNI takes it.
    #[cfg(x86_backends)]
    pub blocks: [[u64; 16]; 16],
}

/// The field on the registers of one back end.
#[derive(Clone, Copy)]
pub struct Tower<L>(pub L);

/// An unreduced product. As z¹²⁸ = z⁶⁴ + z, the product L + Mz⁶⁴ + Hz¹²⁸ is L + (M + H)z⁶⁴ + Hz.
/// The top bits of `middle` and `high` are clear.
#[derive(Clone, Copy)]
pub struct Wide<V> {
    pub low: V,
    /// M + H.
    pub middle: V,
    pub high: V,
}

impl<L: Lanes> Tower<L> {
    #[inline(always)]
    pub fn add(self, a: L::V, b: L::V) -> L::V {
        self.0.xor(a, b)
    }

    /// `if_set` in each element where `mask` is all ones, and `if_clear` in the others.
    #[cfg(x86_backends)]
    #[inline(always)]
    pub fn select(self, mask: L::V, if_set: L::V, if_clear: L::V) -> L::V {
        self.add(if_clear, self.0.and(mask, self.add(if_set, if_clear)))
    }

    /// a + ā, whose lanes are equal.
    #[inline(always)]
    pub fn plus_conjugate(self, a: L::V) -> L::V {
        self.add(a, self.0.swap(a))
    }

    /// ua = (a₁, a₀ + a₁).
    #[inline(always)]
    pub fn times_u(self, a: L::V) -> L::V {
        let l = self.0;
        l.xor(l.swap(a), l.and(a, l.load(&Block([[0; 2], [!0; 2]]))))
    }

    /// u²a = (a₀ + a₁, a₀).
    #[inline(always)]
    pub fn times_u2(self, a: L::V) -> L::V {
        let l = self.0;
        l.xor(l.swap(a), l.and(a, l.load(&Block([[!0; 2], [0; 2]]))))
    }

    /// The high word of each lane, moved down.
    #[inline(always)]
    fn down(self, a: L::V) -> L::V {
        self.0.middle(a, self.0.repeat(0))
    }

    /// The low word of each lane, moved up.
    #[inline(always)]
    fn up(self, a: L::V) -> L::V {
        self.0.middle(self.0.repeat(0), a)
    }

    /// The product in each lane.
    #[inline(always)]
    fn lane_product<const EQUAL: bool>(self, a: L::V, b: L::V) -> Wide<L::V> {
        let l = self.0;
        let low = l.clmul::<EQUAL>(Factors::Low, a, b);
        let high = l.clmul::<EQUAL>(Factors::High, a, b);
        let middle = match L::METHODS[usize::from(EQUAL)] {
            Method::Karatsuba => {
                let (a, b) = (l.xor(a, l.middle(a, a)), l.xor(b, l.middle(b, b)));
                l.xor(l.clmul::<EQUAL>(Factors::Low, a, b), low)
            }
            Method::Schoolbook => {
                let first = l.xor(high, l.clmul::<EQUAL>(Factors::Cross, a, b));
                l.xor(first, l.clmul::<EQUAL>(Factors::Cross, b, a))
            }
        };
        Wide { low, middle, high }
    }

    /// The square in each lane. Squares have only even powers, so no bit crosses between words.
    #[inline(always)]
    fn lane_square(self, a: L::V) -> L::V {
        let l = self.0;
        let (low, high) = (l.clsqr::<false>(a), l.clsqr::<true>(a));
        if let Some(square) = l.fold::<false>([low, high, high]) {
            return square;
        }
        let folded = l.xor(high, self.down(high));
        l.xor(l.xor(low, l.shl(folded, 1)), self.up(folded))
    }

    #[inline(always)]
    fn lane_mul(self, a: L::V, b: L::V) -> L::V {
        self.reduce(self.lane_product::<true>(a, b))
    }

    #[inline(always)]
    pub fn product(self, a: L::V, b: L::V) -> Wide<L::V> {
        let shared = self.lane_product::<true>(self.plus_conjugate(a), self.plus_conjugate(b));
        self.join(self.lane_product::<false>(a, b), shared)
    }

    /// The sum of two unreduced values.
    #[inline(always)]
    pub fn join(self, a: Wide<L::V>, b: Wide<L::V>) -> Wide<L::V> {
        Wide {
            low: self.add(a.low, b.low),
            middle: self.add(a.middle, b.middle),
            high: self.add(a.high, b.high),
        }
    }

    /// a·z^count + b, unreduced, for a count from 1 to 63.
    #[inline(always)]
    pub fn shifted(self, a: L::V, count: usize, b: L::V) -> Wide<L::V> {
        Wide {
            low: self.add(self.0.shl(a, count), b),
            middle: self.0.shr(a, 64 - count),
            high: self.0.repeat(0),
        }
    }

    /// With N₀ and N₁ the words of `middle`, this is L + (N₀ + N₁)z⁶⁴ + (H + N₁)z.
    #[inline(always)]
    pub fn reduce(self, a: Wide<L::V>) -> L::V {
        let l = self.0;
        if let Some(reduced) = l.fold::<true>([a.low, a.high, a.middle]) {
            return reduced;
        }
        let top = self.down(a.middle);
        let raised = l.xor(l.xor(a.middle, l.shr(a.high, 63)), top);
        l.xor(l.xor(a.low, l.shl(l.xor(a.high, top), 1)), self.up(raised))
    }

    #[inline(always)]
    pub fn mul(self, a: L::V, b: L::V) -> L::V {
        self.reduce(self.product(a, b))
    }

    #[inline(always)]
    pub fn sqr(self, a: L::V) -> L::V {
        self.0.swap(self.lane_square(a))
    }

    /// The product by b = 1 + z⁵⁴.
    #[inline(always)]
    pub fn times_b(self, a: L::V) -> L::V {
        self.reduce(self.shifted(a, 54, a))
    }

    /// The image of an element of the small field, reading every row.
    #[inline(always)]
    pub fn apply(self, matrix: &Matrix, a: L::V) -> L::V {
        #[cfg(x86_backends)]
        if let Some(image) = self.0.transform(&matrix.blocks, a) {
            return image;
        }
        let (r, [low, high]) = (self.0.reader(), self.0.store(a).0[0]);
        let clear = r.load(&Block([[!low, !high], [!low >> 32, !high >> 32]]));
        let zero = r.repeat(0);
        let (mut bit, mut sums) = (r.repeat(1), [zero; 2]);
        for row in &matrix.rows {
            let mask = r.eq(r.and(clear, bit), zero);
            sums[0] = r.xor(sums[0], r.and(mask, r.load(&row[0])));
            sums[1] = r.xor(sums[1], r.and(mask, r.load(&row[1])));
            bit = r.shl(bit, 1);
        }
        let fold = |Block([a, b])| a[0] ^ a[1] ^ b[0] ^ b[1];
        let image = [fold(r.store(sums[0])), fold(r.store(sums[1]))];
        self.0.load(&Block([image; 2]))
    }

    /// a^(2^count)·b in the small field, whose elements are the values with equal lanes.
    #[inline(always)]
    fn raise_and_mul(self, mut a: L::V, count: usize, b: L::V) -> L::V {
        let matrix = match count {
            _ if L::SEVERAL => None,
            9 => FROBENIUS_9,
            21 => FROBENIUS_21,
            63 => FROBENIUS_63,
            _ => None,
        };
        if let Some(matrix) = matrix {
            a = self.apply(matrix, a);
        } else {
            for _ in 0..count {
                a = self.lane_square(a);
            }
        }
        self.lane_mul(a, b)
    }

    /// 1/a = ā/(aā), or 0 for 0. The norm aā is in the small field, and is inverted there by the
    /// method of Itoh and Tsujii: xₖ is its power 2ᵏ − 1.
    #[inline(always)]
    pub fn invert(self, a: L::V) -> L::V {
        let conjugate = self.0.swap(a);
        let x1 = self.mul(a, conjugate);
        let x2 = self.raise_and_mul(x1, 1, x1);
        let x3 = self.raise_and_mul(x2, 1, x1);
        let x6 = self.raise_and_mul(x3, 3, x3);
        let x9 = self.raise_and_mul(x6, 3, x3);
        let x12 = self.raise_and_mul(x9, 3, x3);
        let x21 = self.raise_and_mul(x12, 9, x9);
        let x42 = self.raise_and_mul(x21, 21, x21);
        let x63 = self.raise_and_mul(x42, 21, x21);
        let x126 = self.raise_and_mul(x63, 63, x63);
        self.reduce(self.lane_product::<false>(conjugate, self.lane_square(x126)))
    }
}
