//! Products of polynomials of up to 18 limbs, by Karatsuba's method in halves or in thirds.
//!
//! Each size is a function of its own that calls the smaller ones. All fields share them, and only
//! the sizes 2 and 3 hold integer products, so the code is short and stays in the cache.

use crate::cpu::limb::{self, Limb};

/// The low and the high limbs of a product.
pub type Product<const N: usize> = [[Limb; N]; 2];

/// The product of `N` limbs of `BITS` bits by as many.
#[inline(never)]
pub fn product<const BITS: usize, const N: usize>(a: &[Limb; N], b: &[Limb; N]) -> Product<N> {
    macro_rules! by_size {
        ($($size:literal => $method:ident $($part:literal)*,)*) => {
            $(if const { N == $size } { $method::<BITS, N, $($part),*>(a, b) } else)* {
                unreachable!("no field has this many limbs")
            }
        };
    }
    by_size! {
        2 => halves 1 1,
        3 => thirds 1,
        4 => halves 2 2,
        5 => halves 3 2,
        6 => halves 3 3,
        7 => halves 4 3,
        8 => halves 4 4,
        9 => thirds 3,
        10 => halves 5 5,
        12 => halves 6 6,
        13 => halves 7 6,
        14 => halves 7 7,
        16 => halves 8 8,
        18 => halves 9 9,
    }
}

/// The product of two parts of the operands.
#[inline(always)]
fn times<const BITS: usize, const N: usize>(a: [Limb; N], b: [Limb; N]) -> Product<N> {
    if const { N == 1 } {
        let [low, high] = limb::product::<BITS>(a[0], b[0]);
        [[low; N], [high; N]]
    } else if const { N == 2 && cfg!(wide_limbs) } {
        halves::<BITS, N, 1, 1>(&a, &b)
    } else {
        product::<BITS, N>(&a, &b)
    }
}

/// Limb `i`, or zero past the end.
#[inline(always)]
fn limb_at(a: &[Limb], i: usize) -> Limb {
    if i < a.len() { a[i] } else { 0 }
}

/// `N` limbs from `first` up, plus `N` from `second` up.
#[inline(always)]
fn sum<const N: usize>(a: &[Limb], first: usize, second: usize) -> [Limb; N] {
    let mut sum = [0; N];
    unroll!(i < N => sum[i] = a[first + i] ^ limb_at(a, second + i));
    sum
}

/// `N` limbs from `first` up.
#[inline(always)]
fn part<const N: usize>(a: &[Limb], first: usize) -> [Limb; N] {
    sum(a, first, a.len())
}

/// Three products: of the `LOW` limbs, of the `HIGH` limbs after them, and of their sums.
#[inline(always)]
fn halves<const BITS: usize, const N: usize, const LOW: usize, const HIGH: usize>(
    a: &[Limb; N],
    b: &[Limb; N],
) -> Product<N> {
    let middle = times::<BITS, LOW>(sum(a, 0, LOW), sum(b, 0, LOW));
    let low = times::<BITS, LOW>(part(a, 0), part(b, 0));
    let high = times::<BITS, HIGH>(part(a, LOW), part(b, LOW));
    let (high, mut product) = (high.as_flattened(), [[0; N], [0; N]]);
    let out = product.as_flattened_mut();
    unroll!(i < LOW => {
        let (overlap, top) = (low[1][i] ^ high[i], limb_at(high, LOW + i));
        out[i] = low[0][i];
        out[LOW + i] = middle[0][i] ^ overlap ^ low[0][i];
        out[2 * LOW + i] = middle[1][i] ^ overlap ^ top;
        if LOW + i < 2 * HIGH {
            out[3 * LOW + i] = top;
        }
    });
    product
}

/// Six products: of each third, and of the sum of each two.
#[inline(always)]
fn thirds<const BITS: usize, const N: usize, const THIRD: usize>(
    a: &[Limb; N],
    b: &[Limb; N],
) -> Product<N> {
    macro_rules! of {
        ($i:literal) => {
            times::<BITS, THIRD>(part(a, $i * THIRD), part(b, $i * THIRD))
        };
        ($i:literal + $j:literal) => {
            times::<BITS, THIRD>(
                sum(a, $i * THIRD, $j * THIRD),
                sum(b, $i * THIRD, $j * THIRD),
            )
        };
    }
    let (p0, p1, p2) = (of!(0), of!(1), of!(2));
    let (p01, p02, p12) = (of!(0 + 1), of!(0 + 2), of!(1 + 2));
    let mut product = [[0; N], [0; N]];
    let out = product.as_flattened_mut();
    unroll!(i < THIRD => {
        // With y for a third's shift, the product is (1 + y + y²)(p0 + y·p1 + y²·p2) plus the others.
        let own = [p0[0][i], p0[1][i] ^ p1[0][i], p1[1][i] ^ p2[0][i], p2[1][i]];
        out[i] = own[0];
        out[THIRD + i] = own[0] ^ own[1] ^ p01[0][i];
        out[2 * THIRD + i] = own[0] ^ own[1] ^ own[2] ^ p01[1][i] ^ p02[0][i];
        out[3 * THIRD + i] = own[1] ^ own[2] ^ own[3] ^ p02[1][i] ^ p12[0][i];
        out[4 * THIRD + i] = own[2] ^ own[3] ^ p12[1][i];
        out[5 * THIRD + i] = own[3];
    });
    product
}
