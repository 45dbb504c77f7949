//! Any other field, with elements in vector registers and each product a call through a pointer.
//!
//! An element fills W words, and is reduced only modulo F = f·z^s = z^(64W) + r. The quotient of a
//! product by F is exact by Barrett's method, whose two constants are no longer than r. So the
//! products are compiled for each W and a few lengths R of r, and the point methods just twice.

use bincurve_arith::Words;
use bincurve_arith::ct::Mask;
use bincurve_arith::field::{Field, Ring};
use bincurve_arith::words::bit_length_vartime;

use super::parting;
use crate::binary::lab_field::{LabField, span};
use crate::binary::poly::{Wide, add_shifted, flip, monomial, resize, roots};
use crate::cpu::binary::{Simd, Vector};
use crate::cpu::unit::Basic;
use crate::cpu::unrolled;
use crate::recode::bits_from;

/// The most registers that an element takes.
const MOST: usize = 5;

/// A field of up to 2N words. Words above its own are zero.
pub(crate) struct Reducer<const N: usize> {
    simd: Simd,
    degree: usize,
    r: [Vector; N],
    /// ⌊z^(128W)/F⌋, without its top term.
    reciprocal: [Vector; N],
    /// z^s.
    spare: [Vector; N],
    root_of_z: [Vector; N],
    traces: Words,
    mul: Mul<N>,
    sqr: Sqr<N>,
}

type Mul<const N: usize> = fn(&Reducer<N>, &[Vector; N], &[Vector; N]) -> [Vector; N];
type Sqr<const N: usize> = fn(&Reducer<N>, &[Vector; N]) -> [Vector; N];

/// The product of `A` words and `B` words, without the registers from `limit` on.
#[inline(always)]
fn product<const A: usize, const B: usize>(
    zero: Vector,
    a: &[Vector],
    b: &[Vector],
    limit: usize,
) -> [Vector; 2 * MOST] {
    // Each register of `between` belongs a word above that of `c`.
    let (mut c, mut between) = ([zero; 2 * MOST], [zero; 2 * MOST]);
    unrolled::<MOST>(
        #[inline(always)]
        |i| {
            for j in 0..B.div_ceil(2) {
                if 2 * i >= A || i + j >= limit {
                    continue;
                }
                let (a, b, k) = (a[i], b[j], i + j);
                let (low, mut high) = (a.mul_low(b), zero);
                let middle = match (2 * i + 1 < A, 2 * j + 1 < B) {
                    (true, true) => {
                        high = a.mul_high(b);
                        let sums = a.xor(a.after::<8>(a)).mul_low(b.xor(b.after::<8>(b)));
                        sums.xor(low).xor(high)
                    }
                    (true, false) => a.after::<8>(a).mul_low(b),
                    (false, true) => a.mul_low(b.after::<8>(b)),
                    (false, false) => zero,
                };
                (c[k], c[k + 1], between[k]) =
                    (c[k].xor(low), c[k + 1].xor(high), between[k].xor(middle));
            }
        },
    );
    for k in 0..(A + B).div_ceil(2) {
        c[k] = c[k].xor(between[k].after::<8>(if k == 0 { zero } else { between[k - 1] }));
    }
    c
}

impl<const N: usize> Reducer<N> {
    pub fn new(simd: Simd, exponents: &[usize], root_of_z: &Words) -> Self {
        let (degree, words) = (exponents[0], span(exponents[0]));
        let (bits, mut r) = (64 * words, Words::default());
        for e in &exponents[1..] {
            flip(&mut r, e + bits - degree, 1);
        }
        let (mut rest, mut reciprocal) = (Wide::default(), Words::default());
        add_shifted(&mut rest, &r, bits);
        for i in (0..bits).rev() {
            if rest[(bits + i) / 64] >> (i % 64) & 1 == 1 {
                flip(&mut reciprocal, i, 1);
                add_shifted(&mut rest, &r, i);
            }
        }
        macro_rules! kernels {
            ($($w:literal: $($r:literal)*;)*) => {
                match (words, bit_length_vartime(&r).div_ceil(64)) {
                    $($(($w, ..=$r) => {
                        (Self::mul::<$w, $r> as Mul<N>, Self::sqr::<$w, $r> as Sqr<N>)
                    })*)*
                    _ => unreachable!("r is shorter than an element"),
                }
            };
        }
        let (mul, sqr) = kernels! { 2: 1 2; 3: 1 2 3; 4: 1 2 3 4; 5: 1 2 5; 6: 1 2 6; 7: 1 2 7; 8: 1 2 8; 9: 1 2 9; };
        Self {
            simd,
            degree,
            r: load(simd, &r),
            reciprocal: load(simd, &reciprocal),
            spare: load(simd, &monomial(bits - degree)),
            root_of_z: load(simd, root_of_z),
            traces: roots::trace_mask(exponents),
            mul,
            sqr,
        }
    }

    /// `count` words of c from word `start` on.
    #[inline(always)]
    fn words(&self, c: &[Vector; 2 * MOST], start: usize, count: usize) -> [Vector; N] {
        let mut words = [self.simd.vector([0; 2]); N];
        for (i, out) in words.iter_mut().enumerate().take(count.div_ceil(2)) {
            let at = start / 2 + i;
            *out = if start % 2 == 1 {
                c[at + 1].after::<8>(c[at])
            } else {
                c[at]
            };
            if 2 * i + 1 == count {
                *out = out.and(self.simd.vector([u64::MAX, 0]));
            }
        }
        words
    }

    #[inline(always)]
    fn reduce<const W: usize, const R: usize>(&self, c: [Vector; 2 * MOST]) -> [Vector; N] {
        let zero = self.simd.vector([0; 2]);
        let scaled = product::<R, R>(zero, &self.words(&c, 2 * W - R, R), &self.reciprocal, R);
        let quotient = add(self.words(&c, W, W), self.words(&scaled, R, R));
        let folded = product::<W, R>(zero, &quotient, &self.r, W.div_ceil(2));
        self.words(&add(c, folded), 0, W)
    }

    fn mul<const W: usize, const R: usize>(&self, a: &[Vector; N], b: &[Vector; N]) -> [Vector; N] {
        if const { W > 2 * N || (N > 2 && W <= 4) } {
            unreachable!("the other size of element serves this field")
        } else {
            let zero = self.simd.vector([0; 2]);
            self.simd.kernel(
                #[inline(always)]
                move || self.reduce::<W, R>(product::<W, W>(zero, a, b, W)),
            )
        }
    }

    fn sqr<const W: usize, const R: usize>(&self, a: &[Vector; N]) -> [Vector; N] {
        if const { W > 2 * N || (N > 2 && W <= 4) } {
            unreachable!("the other size of element serves this field")
        } else {
            self.simd.kernel(
                #[inline(always)]
                move || {
                    let mut c = [self.simd.vector([0; 2]); 2 * MOST];
                    for (i, c) in c.iter_mut().enumerate().take(W) {
                        let a = a[i / 2];
                        *c = if i % 2 == 0 {
                            a.mul_low(a)
                        } else {
                            a.mul_high(a)
                        };
                    }
                    self.reduce::<W, R>(c)
                },
            )
        }
    }
}

#[inline(always)]
fn load<const N: usize>(simd: Simd, a: &Words) -> [Vector; N] {
    let a = resize::<{ 2 * MOST }>(a);
    std::array::from_fn(|i| simd.vector([a[2 * i], a[2 * i + 1]]))
}

#[inline(always)]
fn add<const N: usize>(mut a: [Vector; N], b: [Vector; N]) -> [Vector; N] {
    for i in 0..N {
        a[i] = a[i].xor(b[i]);
    }
    a
}

impl<const N: usize> Ring for &Reducer<N> {
    type El = [Vector; N];
    /// Products are reduced at once.
    type Wide = [Vector; N];

    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.simd.kernel(body)
    }

    #[inline(always)]
    fn load(self, a: &Words) -> Self::El {
        load(self.simd, a)
    }

    #[inline(always)]
    fn add(self, a: Self::El, b: Self::El) -> Self::El {
        add(a, b)
    }

    #[inline(always)]
    fn mul_wide(self, a: Self::El, b: Self::El) -> Self::El {
        (self.mul)(self, &a, &b)
    }

    #[inline(always)]
    fn sqr_wide(self, a: Self::El) -> Self::El {
        (self.sqr)(self, &a)
    }

    #[inline(always)]
    fn add_wide(self, a: Self::El, b: Self::El) -> Self::El {
        add(a, b)
    }

    #[inline(always)]
    fn reduce(self, a: Self::El) -> Self::El {
        a
    }

    #[inline(always)]
    fn select(self, mask: Mask, if_set: Self::El, if_clear: Self::El) -> Self::El {
        let (mask, mut difference) = (self.simd.vector([mask.word(); 2]), add(if_set, if_clear));
        for part in &mut difference {
            *part = part.and(mask);
        }
        add(if_clear, difference)
    }
}

impl<const N: usize> Field for &Reducer<N> {
    /// The bound tells the compiler how long a loop over words can be.
    #[inline(always)]
    fn degree(self) -> usize {
        self.degree.min(128 * N)
    }

    /// (a·z^s mod F) is (a mod f)·z^s.
    fn store(self, a: Self::El) -> Words {
        let raised = self.raw(Ring::mul(self, a, self.spare));
        let spare = 64 * span(self.degree) - self.degree;
        std::array::from_fn(|i| {
            if i < 2 * N {
                bits_from(&raised, spare + 64 * i)
            } else {
                0
            }
        })
    }

    #[inline(always)]
    fn sqrt(self, a: Self::El) -> Self::El {
        let [even, odd] = parting::halves(&parting::parted(self.simd, &self.raw(a), N)[..N]);
        add(
            self.load(&even),
            Ring::mul(self, self.load(&odd), self.root_of_z),
        )
    }

    #[inline(always)]
    fn trace(self, a: Self::El) -> u64 {
        roots::trace(&self.traces, &self.raw(a))
    }
}

impl<const N: usize> LabField for &Reducer<N> {
    type Unit = Basic;

    #[inline(always)]
    fn unit(self) -> Basic {
        Basic
    }

    #[inline(always)]
    fn raw(self, a: Self::El) -> Words {
        std::array::from_fn(|i| {
            if i < 2 * N {
                a[i / 2].words()[i % 2]
            } else {
                0
            }
        })
    }

    #[inline(always)]
    fn vanishes(self, a: Self::El) -> bool {
        self.raw(Ring::mul(self, a, self.spare)) == Words::default()
    }
}
