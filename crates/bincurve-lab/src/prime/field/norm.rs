//! Inversions in GF(p^n) that need one subfield inversion and no polynomial division, and the
//! Frobenius map on which one of them rests. The operand is nonzero.

use super::Parameters;
use super::multiply;
use super::subfield::Subfield;
use crate::base::limbs::Residue;
use bytemuck::Zeroable;
use num_bigint::BigUint;

/// The closed form for n = 2: (A₁z − A₀)/(ωA₁² − A₀²).
#[inline(always)]
pub fn quadratic<S: Subfield>(s: &S, a: &[S::El], out: &mut [S::El]) {
    let inverse = s.invert(s.mul_sub(s.times_omega(s.mul_wide(a[1], a[1])), a[0], a[0]));
    out[0] = s.mul(inverse, s.neg(a[0]));
    out[1] = s.mul(inverse, a[1]);
}

/// The closed form for n = 3: T/N with the norm N = A·T. The paper divides A₂T by A₂N instead,
/// which fails when A₂ = 0.
#[inline(always)]
pub fn cubic<S: Subfield>(s: &S, a: &[S::El], out: &mut [S::El]) {
    let t = [
        s.reduce(s.mul_add(s.times_omega(s.mul_wide(s.neg(a[1]), a[2])), a[0], a[0])),
        s.mul_sub(s.times_omega(s.mul_wide(a[2], a[2])), a[0], a[1]),
        s.mul_sub(s.mul_wide(a[1], a[1]), a[0], a[2]),
    ];
    divide_by_norm(s, a, &t, out);
}

/// T/(A·T), for a T that makes the product a constant.
#[inline(always)]
fn divide_by_norm<S: Subfield>(s: &S, a: &[S::El], t: &[S::El], out: &mut [S::El]) {
    let inverse = s.invert(multiply::coefficient(s, a, t, 0));
    for (out, &t) in out.iter_mut().zip(&t[..s.degree()]) {
        *out = s.mul(inverse, t);
    }
}

/// The maps A → A^(p^k) for k < n. Each sends z^i to a constant times another power of z.
pub struct Frobenius<E>(Vec<Vec<(usize, E)>>);

impl<E: Residue> Frobenius<E> {
    pub fn new(parameters: &Parameters) -> Self {
        let convert = |map: &Vec<(usize, BigUint)>| {
            map.iter()
                .map(|(to, factor)| (*to, E::from_big(factor)))
                .collect()
        };
        Frobenius(parameters.frobenius_maps().iter().map(convert).collect())
    }

    /// A^(p^k): n − 1 products.
    #[inline(never)]
    pub fn apply<S: Subfield<El = E>>(&self, s: &S, k: usize, a: &[E], out: &mut [E]) {
        out[0] = a[0];
        for (&(to, factor), &a) in self.0[k % s.degree()].iter().zip(a).skip(1) {
            out[to] = s.mul(factor, a);
        }
    }
}

/// Bailey and Paar's method: A^(r−1)/A^r with r = 1 + p + … + p^(n−1), since A^r lies in GF(p).
///
/// T_k = A^(p + … + p^k) follows the binary chain for n − 1, as in Itoh and Tsujii's method.
/// `mul` is the field's multiplication.
#[inline(never)]
pub fn bailey_paar<S: Subfield, const W: usize>(
    s: &S,
    frobenius: &Frobenius<S::El>,
    mul: impl Fn(&[u64; W], &[u64; W]) -> [u64; W],
    a: &[u64; W],
) -> [u64; W] {
    use super::extension::{build, view};
    let power = |k, x: &[u64; W]| build(|out| frobenius.apply(s, k, view(x), out));
    let last = s.degree() - 1;
    let mut t = power(1, a);
    for bit in (0..last.ilog2()).rev() {
        t = mul(&t, &power(last >> (bit + 1), &t));
        if last >> bit & 1 == 1 {
            t = power(1, &mul(&t, a));
        }
    }
    build(|out| divide_by_norm(s, view(a), view(&t), out))
}

/// The matrix method of Kobayashi, Morita, Kobayashi and Hoshino: solve A·B = 1 as n linear
/// equations in the coefficients of B.
///
/// Rows are scaled instead of divided, so the elimination leaves a diagonal matrix, whose entries
/// share one inversion. About n³ products.
#[inline(never)]
pub fn matrix<S: Subfield, const C: usize>(s: &S, a: &[S::El], out: &mut [S::El]) {
    let n = s.degree();
    let zero = S::El::zeroed();
    // Column j is A·z^j, and column n is the right-hand side.
    let mut rows = vec![[zero; C]; n];
    for (i, &a) in a[..n].iter().enumerate() {
        let wrapped = s.reduce(s.times_omega(s.widen(a)));
        for j in 0..n {
            rows[(i + j) % n][j] = if i + j < n { a } else { wrapped };
        }
    }
    rows[0][n] = s.one();

    for k in 0..n {
        // The matrix of a nonzero element is regular, so there is a pivot.
        let found = (k..n).find(|&i| rows[i][k] != zero).unwrap_or(k);
        rows.swap(k, found);
        let pivot = rows[k];
        for (i, row) in rows.iter_mut().enumerate() {
            let factor = row[k];
            if i == k || factor == zero {
                continue;
            }
            for j in k + 1..=n {
                row[j] = s.mul_sub(s.mul_wide(pivot[k], row[j]), factor, pivot[j]);
            }
            if i < k {
                row[i] = s.mul(pivot[k], row[i]);
            }
        }
    }

    let mut diagonal: Vec<S::El> = (0..n).map(|i| rows[i][i]).collect();
    invert_together(&mut diagonal, |a, b| s.mul(*a, *b), |a| s.invert(*a));
    for i in 0..n {
        out[i] = s.mul(diagonal[i], rows[i][n]);
    }
}

/// Montgomery's simultaneous inversion of nonzero values: one inversion, and three
/// multiplications for each value but the first.
pub fn invert_together<T: Copy>(
    values: &mut [T],
    mul: impl Fn(&T, &T) -> T,
    invert: impl Fn(&T) -> T,
) {
    let Some((first, rest)) = values.split_first_mut() else {
        return;
    };
    let mut product = *first;
    let mut before = Vec::with_capacity(rest.len());
    for value in rest.iter() {
        before.push(product);
        product = mul(&product, value);
    }
    let mut inverse = invert(&product);
    for (value, before) in rest.iter_mut().zip(&before).rev() {
        (*value, inverse) = (mul(&inverse, before), mul(&inverse, value));
    }
    *first = inverse;
}
