//! Multiplication and squaring in GF(p)[z]/(z^n − ω): Lim and Hwang (2000), §3.2.
//!
//! Operands are slices of at least n coefficients, lowest degree first. Each method inlines into
//! its field, where n is a constant and the loops unroll. `C` is any capacity above n.

use super::subfield::Subfield;
use bytemuck::Zeroable;

/// The residue of `low` + ω·`high`, where `high` is the coefficient of z^(n + k).
#[inline(always)]
fn wrap<S: Subfield>(s: &S, k: usize, low: S::Wide, high: S::Wide) -> S::El {
    // The product has no term of degree 2n − 1.
    s.reduce(if k + 1 == s.degree() {
        low
    } else {
        s.add_wide(low, s.times_omega(high))
    })
}

/// Schoolbook multiplication that reduces every term: n² products and n² reductions.
#[inline(always)]
pub fn reduce_each<S: Subfield>(s: &S, a: &[S::El], b: &[S::El], c: &mut [S::El]) {
    let n = s.degree();
    for k in 0..n {
        c[k] = Zeroable::zeroed();
        for i in 0..n {
            let term = if i <= k {
                s.mul_wide(a[i], b[k - i])
            } else {
                s.times_omega(s.mul_wide(a[i], b[n + k - i]))
            };
            c[k] = s.add(c[k], s.reduce(term));
        }
    }
}

/// Coefficient k of the product by equation (3): n products and one reduction.
#[inline(always)]
pub fn coefficient<S: Subfield>(s: &S, a: &[S::El], b: &[S::El], k: usize) -> S::El {
    let n = s.degree();
    let (mut low, mut high) = (S::Wide::zeroed(), S::Wide::zeroed());
    for i in 0..k + 1 {
        low = s.mul_add(low, a[i], b[k - i]);
    }
    for i in k + 1..n {
        high = s.mul_add(high, a[i], b[n + k - i]);
    }
    wrap(s, k, low, high)
}

/// Accumulation, then reduction: n² products and n reductions.
#[inline(always)]
pub fn accumulate<S: Subfield>(s: &S, a: &[S::El], b: &[S::El], c: &mut [S::El]) {
    s.for_each_index(
        #[inline(always)]
        |k| c[k] = coefficient(s, a, b, k),
    );
}

/// Fills `c` from the columns of a symmetric product. Column k is the sum of `pair(i, j)` over
/// i < j with i + j = k, plus `diagonal(k/2)` if k is even.
#[inline(always)]
fn by_pairs<S: Subfield>(
    s: &S,
    c: &mut [S::El],
    pair: impl Fn(usize, usize) -> S::Wide,
    diagonal: impl Fn(usize) -> S::Wide,
) {
    let n = s.degree();
    s.for_each_index(
        #[inline(always)]
        |k| {
            let [mut low, mut high] = [S::Wide::zeroed(); 2];
            for (sum, k) in [(&mut low, k), (&mut high, n + k)] {
                if k % 2 == 0 && k / 2 < n {
                    *sum = diagonal(k / 2);
                }
                for j in k / 2 + 1..n.min(k + 1) {
                    *sum = s.add_wide(*sum, pair(k - j, j));
                }
            }
            c[k] = wrap(s, k, low, high);
        },
    );
}

/// Squaring: n(n + 1)/2 products and n reductions.
#[inline(always)]
pub fn square<S: Subfield>(s: &S, a: &[S::El], c: &mut [S::El]) {
    by_pairs(
        s,
        c,
        #[inline(always)]
        |i, j| {
            let product = s.mul_wide(a[i], a[j]);
            s.add_wide(product, product)
        },
        #[inline(always)]
        |i| s.mul_wide(a[i], a[i]),
    );
}

/// Karatsuba's method on single coefficients: n(n + 1)/2 products and n reductions.
///
/// With Dᵢ = AᵢBᵢ, each pair AᵢBⱼ + AⱼBᵢ is (Aᵢ + Aⱼ)(Bᵢ + Bⱼ) − Dᵢ − Dⱼ.
#[inline(always)]
pub fn karatsuba_words<S: Subfield, const C: usize>(
    s: &S,
    a: &[S::El],
    b: &[S::El],
    c: &mut [S::El],
) {
    let mut d = [S::Wide::zeroed(); C];
    for i in 0..s.degree() {
        d[i] = s.mul_wide(a[i], b[i]);
    }
    let headroom = s.headroom(2);
    by_pairs(
        s,
        c,
        #[inline(always)]
        |i, j| {
            let both = s.mul_add(headroom, s.add(a[i], a[j]), s.add(b[i], b[j]));
            s.sub_wide(both, s.add_wide(d[i], d[j]))
        },
        #[inline(always)]
        |i| d[i],
    );
}

/// Karatsuba's method on two halves: about 3n²/4 products and n reductions, for n ≥ 2.
///
/// With h = ⌈n/2⌉ the product is D_h·z^2h + D_m·z^h + D_l, where D_l and D_h are the products of
/// the halves and D_m = (A_h + A_l)(B_h + B_l) − D_h − D_l.
#[inline(always)]
pub fn karatsuba_blocks<S: Subfield, const C: usize>(
    s: &S,
    a: &[S::El],
    b: &[S::El],
    c: &mut [S::El],
) {
    let n = s.degree();
    let h = n.div_ceil(2);
    let (mut a_sum, mut b_sum) = ([S::El::zeroed(); C], [S::El::zeroed(); C]);
    a_sum[..h].copy_from_slice(&a[..h]);
    b_sum[..h].copy_from_slice(&b[..h]);
    for i in h..n {
        a_sum[i - h] = s.add(a[i - h], a[i]);
        b_sum[i - h] = s.add(b[i - h], b[i]);
    }
    let d_l = block::<S, C>(s, &a[..h], &b[..h]);
    let d_h = block::<S, C>(s, &a[h..n], &b[h..n]);
    let sums = block::<S, C>(s, &a_sum[..h], &b_sum[..h]);

    let headroom = s.headroom(n);
    // One array of 2C, for the 2n − 1 columns.
    let mut columns = [[S::Wide::zeroed(); C]; 2];
    let columns = columns.as_flattened_mut();
    for k in 0..2 * h - 1 {
        let d_m = s.sub_wide(s.add_wide(headroom, sums[k]), s.add_wide(d_l[k], d_h[k]));
        columns[k] = s.add_wide(columns[k], d_l[k]);
        columns[k + h] = s.add_wide(columns[k + h], d_m);
        columns[k + 2 * h] = s.add_wide(columns[k + 2 * h], d_h[k]);
    }
    s.for_each_index(
        #[inline(always)]
        |k| c[k] = wrap(s, k, columns[k], columns[n + k]),
    );
}

/// The unreduced product of two short polynomials.
#[inline(always)]
fn block<S: Subfield, const C: usize>(s: &S, a: &[S::El], b: &[S::El]) -> [S::Wide; C] {
    let mut product = [S::Wide::zeroed(); C];
    for (i, &a) in a.iter().enumerate() {
        for (j, &b) in b.iter().enumerate() {
            product[i + j] = s.mul_add(product[i + j], a, b);
        }
    }
    product
}
