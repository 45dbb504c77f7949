//! Field methods in 128-bit vector registers, V of them to an element.

use super::euclid::{self, Register, Work};
use super::multiply::spread;
use super::{Polynomial, Wide, resize};
use crate::cpu::binary::{Simd, Vector};

#[inline(always)]
fn load<const V: usize>(simd: Simd, a: &Wide) -> [Vector; V] {
    std::array::from_fn(|i| simd.vector([a[2 * i], a[2 * i + 1]]))
}

#[inline(always)]
fn store(vectors: &[Vector]) -> Wide {
    let mut c = Wide::default();
    for (c, vector) in c.chunks_exact_mut(2).zip(vectors) {
        c.copy_from_slice(&vector.words());
    }
    c
}

#[inline(always)]
fn add(c: &mut [Vector], a: &[Vector]) {
    for (c, &a) in c.iter_mut().zip(a) {
        *c = c.xor(a);
    }
}

/// a ← a·z^bits, for at most 64 bits.
#[inline(always)]
fn shift_bits(a: &mut [Vector], bits: usize) {
    let mut below = a[0].xor(a[0]);
    for a in a {
        let carries = a.after::<8>(below).shift_right(64 - bits);
        (*a, below) = (a.shift_left(bits).xor(carries), *a);
    }
}

/// The width-4 comb (Fong 2003, §2.1.2), on columns 128 bits apart. The high and the low half of
/// each byte go to separate sums, so that all shifts but one are by whole bytes, as in the
/// multiplier that Taverne (2011) compares with.
pub(crate) fn comb<const V: usize>(simd: Simd, a: &Wide, b: &Wide) -> Wide {
    simd.kernel(
        #[inline(always)]
        || {
            let zero = simd.vector([0; 2]);
            let (mut table, mut shifted) = ([[zero; V]; 16], load::<V>(simd, b));
            for i in 0..4 {
                for u in 0..1 << i {
                    table[u | 1 << i] = table[u];
                    add(&mut table[u | 1 << i], &shifted);
                }
                shift_bits(&mut shifted, 1);
            }
            let mut sums = [[[zero; V]; 2]; 2];
            for (half, sum) in sums.iter_mut().enumerate() {
                let mut halves = [[zero; V]; 2];
                let c = halves.as_flattened_mut();
                for k in (0..16).rev() {
                    for i in (0..2 * V).rev() {
                        c[i] = c[i].after::<15>(if i == 0 { zero } else { c[i - 1] });
                    }
                    for j in 0..V {
                        let u = (a[2 * j + k / 8] >> (8 * (k % 8) + 4 * half)) as usize & 15;
                        add(&mut c[j..], &table[u]);
                    }
                }
                *sum = halves;
            }
            let [low, high] = &mut sums;
            shift_bits(high.as_flattened_mut(), 4);
            add(low.as_flattened_mut(), high.as_flattened());
            store(low.as_flattened())
        },
    )
}

/// One level of Karatsuba's method on 128-bit digits. Adds a·b to c, and returns the number of
/// carry-less products.
trait Level {
    fn add_product(a: &[Vector], b: &[Vector], c: &mut [Vector]) -> u64;
}

/// One digit, by three products of words.
struct Digit;

impl Level for Digit {
    #[inline(always)]
    fn add_product(a: &[Vector], b: &[Vector], c: &mut [Vector]) -> u64 {
        let (a, b, zero) = (a[0], b[0], a[0].xor(a[0]));
        let (low, high) = (a.mul_low(b), a.mul_high(b));
        let middle = a
            .xor(a.after::<8>(a))
            .mul_low(b.xor(b.after::<8>(b)))
            .xor(low)
            .xor(high);
        add(
            c,
            &[
                low.xor(middle.after::<8>(zero)),
                high.xor(zero.after::<8>(middle)),
            ],
        );
        3
    }
}

/// Up to twice as many digits as L takes, and at most six.
struct Split<L>(L);

impl<L: Level> Level for Split<L> {
    #[inline(always)]
    fn add_product(a: &[Vector], b: &[Vector], c: &mut [Vector]) -> u64 {
        if a.len() == 1 {
            return Digit::add_product(a, b, c);
        }
        let (h, zero) = (a.len().div_ceil(2), a[0].xor(a[0]));
        let ([mut low, mut high], [mut a_sum, mut b_sum]) = ([[zero; 6]; 2], [[zero; 3]; 2]);
        for (sum, operand) in [(&mut a_sum, a), (&mut b_sum, b)] {
            add(sum, &operand[..h]);
            add(sum, &operand[h..]);
        }
        let products = L::add_product(&a[..h], &b[..h], &mut low)
            + L::add_product(&a[h..], &b[h..], &mut high)
            + L::add_product(&a_sum[..h], &b_sum[..h], &mut c[h..]);
        add(c, &low[..2 * h]);
        add(&mut c[h..], &low[..2 * h]);
        add(&mut c[h..], &high[..2 * h]);
        add(&mut c[2 * h..], &high[..2 * h]);
        products
    }
}

/// Taverne 2011, §2.1: Karatsuba's method down to single words, on the carry-less multiplier.
pub(crate) fn karatsuba<const V: usize>(simd: Simd, a: &Wide, b: &Wide) -> (Wide, u64) {
    simd.kernel(
        #[inline(always)]
        || {
            let (a, b, mut c) = (
                load::<V>(simd, a),
                load::<V>(simd, b),
                [[simd.vector([0; 2]); V]; 2],
            );
            let c = c.as_flattened_mut();
            let products = if const { V <= 2 } {
                Split::<Digit>::add_product(&a, &b, c)
            } else if const { V <= 4 } {
                Split::<Split<Digit>>::add_product(&a, &b, c)
            } else {
                Split::<Split<Split<Digit>>>::add_product(&a, &b, c)
            };
            (store(c), products)
        },
    )
}

/// Squares each vector into two.
#[inline(always)]
fn square<const V: usize>(simd: Simd, a: &Wide, square: impl Fn(Vector) -> [Vector; 2]) -> Wide {
    let mut c = [[simd.vector([0; 2]); 2]; V];
    for (c, a) in c.iter_mut().zip(load::<V>(simd, a)) {
        *c = square(a);
    }
    store(c.as_flattened())
}

/// Taverne 2011, §2.2: a byte shuffle looks up the squares of sixteen half-bytes at once.
pub(crate) fn square_by_shuffle<const V: usize>(simd: Simd, a: &Wide) -> Wide {
    simd.kernel(
        #[inline(always)]
        || {
            let squares = |from: u8| {
                u64::from_le_bytes(std::array::from_fn(|i| spread(from + i as u8) as u8))
            };
            let table = simd.vector([squares(0), squares(8)]);
            let mask = simd.vector([0x0f0f_0f0f_0f0f_0f0f; 2]);
            square::<V>(
                simd,
                a,
                #[inline(always)]
                |a| {
                    let (low, high) = (
                        table.look_up(a.and(mask)),
                        table.look_up(a.shift_right(4).and(mask)),
                    );
                    [low.zip_low(high), low.zip_high(high)]
                },
            )
        },
    )
}

/// One carry-less product for each word, since the cross terms cancel.
pub(crate) fn square_by_multiplier<const V: usize>(simd: Simd, a: &Wide) -> Wide {
    simd.kernel(
        #[inline(always)]
        || {
            square::<V>(
                simd,
                a,
                #[inline(always)]
                |a| [a.mul_low(a), a.mul_high(a)],
            )
        },
    )
}

impl<const V: usize> Register for [Vector; V] {
    #[inline(always)]
    fn exchange_if(condition: bool, a: &mut Self, b: &mut Self) {
        let mask = a[0].with_words([u64::from(condition).wrapping_neg(); 2]);
        for (a, b) in a.iter_mut().zip(b) {
            let difference = a.xor(*b).and(mask);
            (*a, *b) = (a.xor(difference), b.xor(difference));
        }
    }

    #[inline(always)]
    fn add_shifted(&mut self, other: &Self, j: usize, work: &mut Work) {
        work.word_operations += V as u64;
        let mut other = *other;
        shift_bits(&mut other, j);
        add(self, &other);
    }

    #[inline(always)]
    fn raise(&mut self) {
        shift_bits(self, 64);
    }
}

/// Fong 2003, §2.1.2: Algorithm 3.1 with each g in G vectors. The N words of u and v stay where their
/// degrees can be found at once: moving them out of vectors at each step doubles the time.
pub(crate) fn euclid<const N: usize, const G: usize>(
    simd: Simd,
    f: &Polynomial,
    b: &Wide,
    a: &Wide,
) -> (Wide, Work) {
    simd.kernel(
        #[inline(always)]
        || {
            let uv = [resize::<N>(a), f.to_words()];
            let (g, work) = euclid::extended(uv, [load::<G>(simd, b), load(simd, &resize(&[]))]);
            (store(&g), work)
        },
    )
}
