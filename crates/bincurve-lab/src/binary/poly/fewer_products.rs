//! The two multipliers that Taverne (2011, §2.1) tried and found slower than Karatsuba's.
//!
//! The paper gives no formulas for them, so these are derived here.

use super::{Wide, add_shifted, resize};
use crate::cpu::binary::Simd;
use crate::cpu::unrolled;

/// An unreduced product, and how many carry-less products it took.
pub(crate) type Product = fn(Simd, &Wide, &Wide) -> (Wide, u64);

/// A formula for polynomials of n terms. Each product takes the same sum of terms from both factors.
struct Formula {
    /// For each product: the terms in its sums, and the columns that it is added to, as sets of bits.
    products: [(u16, u32); 40],
    count: usize,
}

impl Formula {
    const fn push(&mut self, terms: u16) {
        self.products[self.count].0 = terms;
        self.count += 1;
    }

    /// By the Chinese remainder theorem, products modulo polynomials whose degrees add up to 2n − 1
    /// fix the whole. One modulo a polynomial of degree d takes the d terms of the remainders, and
    /// the sum of each two. The `top` terms stand for a power of the place at infinity.
    const fn of_remainders(n: usize, moduli: &[u16], top: usize) -> Self {
        let (mut formula, mut at) = (
            Self {
                products: [(0, 0); 40],
                count: 0,
            },
            0,
        );
        while at <= moduli.len() {
            let degree = if at < moduli.len() {
                moduli[at].ilog2() as usize
            } else {
                top
            };
            let (mut terms, mut power, mut i) = ([0u16; 3], 1, 0);
            while i < n * degree {
                let (term, j) = (i / degree, i % degree);
                if at == moduli.len() {
                    terms[j] = 1 << (n - 1 - j);
                } else {
                    terms[j] |= (power >> j & 1) << term;
                    if j + 1 == degree {
                        power = power << 1 ^ ((power >> j) * moduli[at]);
                    }
                }
                i += 1;
            }
            i = 0;
            while i < degree * degree {
                let (j, k) = (i / degree, i % degree);
                if j <= k {
                    formula.push(terms[j] ^ if j < k { terms[k] } else { 0 });
                }
                i += 1;
            }
            at += 1;
        }
        formula.solved(n)
    }

    const fn of_sums(n: usize, sums: &[u16]) -> Self {
        let mut formula = Self {
            products: [(0, 0); 40],
            count: 0,
        };
        while formula.count < sums.len() {
            formula.push(sums[formula.count]);
        }
        formula.solved(n)
    }

    /// Finds by elimination which products add up to each column. A sum of the aᵢbⱼ is a set of bits.
    const fn solved(mut self, n: usize) -> Self {
        let (mut basis, mut row) = ([(0u128, 0u64); 128], 0);
        while row < self.count + 2 * n - 1 {
            let (mut sum, mut used, mut i) = (0u128, 0u64, 0);
            while i < n * n {
                let present = if row < self.count {
                    self.products[row].0 >> (i / n) & self.products[row].0 >> (i % n) & 1 == 1
                } else {
                    i / n + i % n == row - self.count
                };
                sum |= (present as u128) << i;
                i += 1;
            }
            while sum != 0 && basis[sum.ilog2() as usize].0 != 0 {
                let pivot = basis[sum.ilog2() as usize];
                (sum, used) = (sum ^ pivot.0, used ^ pivot.1);
            }
            if row >= self.count {
                assert!(sum == 0, "the products do not span this column");
                while used != 0 {
                    self.products[used.trailing_zeros() as usize].1 |= 1 << (row - self.count);
                    used &= used - 1;
                }
            } else if sum != 0 {
                basis[sum.ilog2() as usize] = (sum, used | 1 << row);
            }
            row += 1;
        }
        self
    }

    const fn of(n: usize) -> Self {
        match n {
            2 => Self::of_sums(2, &[1, 2, 3]),
            3 => Self::of_sums(3, &[1, 2, 4, 3, 5, 6]),
            4 => Self::of_sums(4, &[1, 2, 3, 4, 8, 12, 5, 10, 15]),
            7 => Self::of_remainders(7, &[0b100, 0b101, 0b111, 0b1011, 0b1101], 1),
            _ => Self::of_remainders(9, &[0b1000, 0b1111, 0b111, 0b1011, 0b1101], 3),
        }
    }
}

/// The product of N words and N words, in straight-line code.
#[inline(always)]
fn terms<const N: usize>(simd: Simd, a: &[u64], b: &[u64]) -> (Wide, u64) {
    let (formula, zero) = (const { &Formula::of(N) }, simd.vector([0; 2]));
    // A word of each factor to a register, so that one addition serves both.
    let pairs: [_; N] = std::array::from_fn(|i| simd.vector([a[i], b[i]]));
    let (mut columns, mut count) = ([zero; 18], 0);
    unrolled::<2>(
        #[inline(always)]
        |half| {
            unrolled::<17>(
                #[inline(always)]
                |i| {
                    let (terms, targets) = formula.products[17 * half + i];
                    if targets == 0 {
                        return;
                    }
                    let mut sums = zero;
                    for (i, &pair) in pairs.iter().enumerate() {
                        if terms >> i & 1 == 1 {
                            sums = sums.xor(pair);
                        }
                    }
                    let product = sums.mul_low(sums.after::<8>(sums));
                    for (k, column) in columns.iter_mut().enumerate().take(2 * N - 1) {
                        if targets >> k & 1 == 1 {
                            *column = column.xor(product);
                        }
                    }
                    count += 1;
                },
            );
        },
    );
    let mut c = Wide::default();
    for i in 0..N {
        let below = if i == 0 { zero } else { columns[2 * i - 1] };
        [c[2 * i], c[2 * i + 1]] = columns[2 * i]
            .xor(columns[2 * i + 1].after::<8>(below))
            .words();
    }
    (c, count)
}

/// The multiplier for elements of so many words.
pub(crate) fn by_terms(words: usize) -> Product {
    fn product<const N: usize>(simd: Simd, a: &Wide, b: &Wide) -> (Wide, u64) {
        simd.kernel(
            #[inline(always)]
            || terms::<N>(simd, a, b),
        )
    }
    match words {
        ..=4 => product::<4>,
        5..=7 => product::<7>,
        _ => product::<9>,
    }
}

/// The sum of some polynomials, each times a small power of z.
#[inline(always)]
fn sum<const N: usize, const K: usize>(parts: [(&[u64; N], usize); K]) -> [u64; N] {
    let mut sum = [0; N];
    unrolled::<K>(
        #[inline(always)]
        |i| add_shifted(&mut sum, parts[i].0, parts[i].1),
    );
    sum
}

/// a/z, where z divides a.
#[inline(always)]
fn over_z<const N: usize>(a: [u64; N]) -> [u64; N] {
    std::array::from_fn(|i| a[i] >> 1 | if i + 1 < N { a[i + 1] << 63 } else { 0 })
}

/// a/(z + 1), where that divides a: each bit is the sum of those up to it.
#[inline(always)]
fn over_z_plus_one<const N: usize>(mut a: [u64; N]) -> [u64; N] {
    let mut carry = 0;
    for word in &mut a {
        for gap in [1, 2, 4, 8, 16, 32] {
            *word ^= *word << gap;
        }
        *word ^= carry;
        carry = (*word >> 63).wrapping_neg();
    }
    a
}

/// Toom and Cook's method on thirds of T bits, which with two more fill N words, and D = 2N. It
/// evaluates at 0, 1, z, z + 1 and infinity.
fn toom<const T: usize, const N: usize, const D: usize>(
    simd: Simd,
    a: &Wide,
    b: &Wide,
) -> (Wide, u64) {
    #[inline(always)]
    fn values<const T: usize, const N: usize>(a: &Wide) -> [[u64; N]; 5] {
        let mut thirds = [[0; N]; 3];
        for (i, word) in thirds.as_flattened_mut().iter_mut().enumerate() {
            let (start, left) = (i / N * T + i % N * 64, T.saturating_sub(i % N * 64));
            let pair = u128::from(a[start / 64]) | u128::from(a[start / 64 + 1]) << 64;
            *word = (pair >> (start % 64)) as u64 & !u64::MAX.unbounded_shl(left as u32);
        }
        let [low, middle, high] = &thirds;
        let (at_one, raised) = (
            sum([(low, 0), (middle, 0), (high, 0)]),
            sum([(middle, 1), (high, 2)]),
        );
        [
            *low,
            at_one,
            sum([(low, 0), (&raised, 0)]),
            sum([(&at_one, 0), (&raised, 0)]),
            *high,
        ]
    }
    simd.kernel(
        #[inline(always)]
        || {
            let (a, b) = (values::<T, N>(a), values::<T, N>(b));
            let (mut w, mut count) = ([[0; D]; 5], 0);
            for i in 0..5 {
                let (product, products) = terms::<N>(simd, &a[i], &b[i]);
                (w[i], count) = (resize(&product), count + products);
            }
            // Without c₀ and c₄, and divided by the point, each value is c₁ + c₂x + c₃x².
            let [c0, at_one, at_z, at_next, c4] = &w;
            let p = sum([(at_one, 0), (c0, 0), (c4, 0)]);
            let q = over_z(sum([(at_z, 0), (c0, 0), (c4, 4)]));
            let r = over_z_plus_one(sum([(at_next, 0), (c0, 0), (c4, 4), (c4, 0)]));
            // These are c₂ + c₃(z + 1) and c₂ + c₃, since (z + 1)² + z² = 1.
            let (u, v) = (
                over_z_plus_one(sum([(&p, 0), (&q, 0)])),
                sum([(&q, 0), (&r, 0)]),
            );
            let c3 = over_z(sum([(&u, 0), (&v, 0)]));
            let (c1, c2) = (sum([(&p, 0), (&v, 0)]), sum([(&v, 0), (&c3, 0)]));
            let (mut c, parts) = (Wide::default(), [c0, &c1, &c2, &c3, c4]);
            unrolled::<5>(
                #[inline(always)]
                |i| add_shifted(&mut c, parts[i], i * T),
            );
            (c, count)
        },
    )
}

/// The multiplier for elements of m bits.
pub(crate) fn by_thirds(m: usize) -> Product {
    match m {
        ..=378 => toom::<126, 2, 4>,
        379..=570 => toom::<190, 3, 6>,
        _ => toom::<192, 4, 8>,
    }
}
