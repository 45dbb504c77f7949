//! Products and reductions of eight polynomials, with word i of each in register i.
//!
//! The multiplier takes the even words of two registers, or the odd ones. So a product is one for the
//! even lanes and one for the odd lanes, whose terms are then dealt back into words.

use super::El;
use crate::{
    cpu::{Avx512, Simd, Zmm},
    field::{
        Shape,
        packed::{Limbs, Wide},
        product::{five, four, three, two},
        tuned::raised,
    },
    params::tuned_exponents,
};

/// The words of a product.
pub type Double<M> = Wide<Avx512, M>;

/// Word `$i` of a [`Double`].
macro_rules! word {
    ($wide:expr, $i:expr) => {
        $wide[($i) / 2][($i) % 2]
    };
}

/// The terms, of two words each, of the products in the even or the odd lanes, by Karatsuba's method.
#[inline(always)]
fn terms<M: Shape, const ODD: bool>(s: Avx512, a: El<M>, b: El<M>) -> Double<M> {
    let mut out = Double::<M>::filled([s.zero(); 2]);
    macro_rules! of {
        ($method:ident: $($i:literal $(+ $j:literal)?),*) => {
            $method::<_, ODD>(s, [$(a[$i] $(^ a[$j])?),*], [$(b[$i] $(^ b[$j])?),*])
        };
    }
    macro_rules! whole {
        ($terms:expr, $count:literal) => {{
            let terms = $terms;
            unroll!(i < $count => word!(out, i) = terms[i]);
        }};
    }
    // Long polynomials first split into their even words and their odd words.
    macro_rules! halves {
        ($even:expr, $odd:expr, $both:expr) => {{
            let (even, odd, both) = ($even, $odd, $both);
            unroll!(i < M::WORDS => out[i] = [even[i], both[i] ^ even[i]]);
            unroll!(i < M::WORDS.saturating_sub(2) => {
                out[i][1] = out[i][1] ^ odd[i];
                out[i + 1][0] = out[i + 1][0] ^ odd[i];
            });
        }};
    }
    if const { M::FACTOR_WORDS == 2 } {
        whole!(of!(two: 0, 1), 3);
    } else if const { M::FACTOR_WORDS == 3 } {
        whole!(of!(three: 0, 1, 2), 5);
    } else if const { M::FACTOR_WORDS == 4 } {
        whole!(of!(four: 0, 1, 2, 3), 7);
    } else if const { M::FACTOR_WORDS == 5 } {
        whole!(of!(five: 0, 1, 2, 3, 4), 9);
    } else if const { M::FACTOR_WORDS == 7 } {
        halves!(
            of!(four: 0, 2, 4, 6),
            of!(three: 1, 3, 5),
            of!(four: 0 + 1, 2 + 3, 4 + 5, 6)
        );
    } else {
        const { assert!(matches!(M::FACTOR_WORDS, 2..=5 | 7 | 9)) };
        halves!(
            of!(five: 0, 2, 4, 6, 8),
            of!(four: 1, 3, 5, 7),
            of!(five: 0 + 1, 2 + 3, 4 + 5, 6 + 7, 8)
        );
    }
    out
}

#[inline(always)]
pub fn add<M: Shape>(mut a: Double<M>, b: Double<M>) -> Double<M> {
    unroll!(i < M::WORDS => a[i] = [a[i][0] ^ b[i][0], a[i][1] ^ b[i][1]]);
    a
}

/// The terms of the sum of one or two products.
#[inline(always)]
fn sum_of_terms<M: Shape, const ODD: bool, const N: usize>(
    s: Avx512,
    a: [El<M>; N],
    b: [El<M>; N],
) -> Double<M> {
    let first = terms::<M, ODD>(s, a[0], b[0]);
    if const { N == 1 } {
        first
    } else {
        add::<M>(first, terms::<M, ODD>(s, a[1], b[1]))
    }
}

/// The sum of one or two products. With `HALF`, only the even lanes mean anything.
#[inline(always)]
pub fn products<M: Shape, const HALF: bool, const N: usize>(
    s: Avx512,
    a: [El<M>; N],
    b: [El<M>; N],
) -> Double<M> {
    let even = sum_of_terms::<M, false, N>(s, a, b);
    let odd = if const { HALF } {
        even
    } else {
        sum_of_terms::<M, true, N>(s, a, b)
    };
    let (mut out, mut carry) = (Double::<M>::filled([s.zero(); 2]), s.zero());
    unroll!(i < M::FACTOR_WORDS => unroll!(j < 2 => {
        let (even, odd) = (even[i][j], odd[i][j]);
        let low = if HALF { even } else { even.evens(odd) };
        out[i][j] = low ^ core::mem::replace(&mut carry, even.odds(odd));
    }));
    if const { M::TOP_BIT } {
        unroll!(n < N => {
            let (a, b) = (a[n], b[n]);
            let (p, q) = ((s.zero() - a[4]).opaque(), (s.zero() - b[4]).opaque());
            unroll!(i < 4 => word!(out, 4 + i) = word!(out, 4 + i) ^ (p & b[i]) ^ (q & a[i]));
            word!(out, 8) = word!(out, 8) ^ (p & b[4]);
        });
    }
    out
}

#[inline(always)]
pub fn square<M: Shape>(s: Avx512, a: El<M>) -> Double<M> {
    let mut out = Double::<M>::filled([s.zero(); 2]);
    unroll!(i < M::FACTOR_WORDS => out[i] = [a[i].square::<false>(), a[i].square::<true>()]);
    if const { M::TOP_BIT } {
        word!(out, 8) = a[4];
    }
    out
}

/// The W words of a product from word `from` up.
#[inline(always)]
fn half<M: Shape>(wide: &Double<M>, from: usize) -> El<M> {
    let mut out = El::<M>::filled(wide[0][0]);
    unroll!(i < M::WORDS => out[i] = word!(wide, from + i));
    out
}

/// Word `i` of `high` times z^`count`.
#[inline(always)]
fn shifted<M: Shape>(s: Avx512, high: &El<M>, count: usize, i: usize) -> Zmm {
    let (j, bits) = (i.wrapping_sub(count / 64), count % 64);
    match (j < M::WORDS, j.wrapping_sub(1) < M::WORDS) {
        (true, true) => high[j].left_from(high[j - 1], bits),
        (true, false) => high[j].left(bits),
        (false, true) => high[j - 1].right(64 - bits),
        (false, false) => s.zero(),
    }
}

/// Adds word `i` of r times `high` to `sum`, where r is as in `field::tuned`.
#[inline(always)]
fn fold<M: Shape>(s: Avx512, high: &El<M>, i: usize, mut sum: Zmm) -> Zmm {
    unroll!(term < tuned_exponents(M::DEGREE).len() => {
        sum = sum ^ shifted::<M>(s, high, const { raised(M::DEGREE, term) }, i);
    });
    sum
}

/// Reduces as one lane of the field does.
#[inline(always)]
pub fn reduce<M: Shape, const HALF: bool>(s: Avx512, shape: M, wide: Double<M>) -> El<M> {
    let (mut low, mut high) = (half::<M>(&wide, 0), half::<M>(&wide, M::WORDS));
    if const { M::TOP_BIT } {
        // The part from z²⁵⁷ up, and what its product by z¹² spills there again.
        let middle = const {
            if M::TOP_BIT {
                tuned_exponents(M::DEGREE)[0]
            } else {
                0
            }
        };
        unroll!(i < 4 => high[i] = word!(wide, 4 + i).right_from(word!(wide, 5 + i), 1));
        high[0] = high[0] ^ high[3].right(65 - middle);
        unroll!(i < 4 => low[i] = low[i].xor3(high[i], shifted::<M>(s, &high, middle, i)));
        low[4] = (low[4] ^ high[3].right(64 - middle)) & s.all(1);
    } else if const { M::TUNED } {
        // r is below z¹²⁸, so only two words spill, and they come from the top two.
        unroll!(i < 2 => high[i] = fold::<M>(s, &high, M::WORDS + i, high[i]));
        unroll!(i < M::WORDS => low[i] = fold::<M>(s, &high, i, low[i]));
    } else {
        let (mut reciprocal, mut raised) = (high, high);
        unroll!(i < M::WORDS => {
            reciprocal[i] = s.all(shape.modulus().reciprocal[i]);
            raised[i] = s.all(shape.modulus().raised[i]);
        });
        let scaled = products::<M, HALF, 1>(s, [high], [reciprocal]);
        unroll!(i < M::WORDS => high[i] = high[i] ^ word!(scaled, M::WORDS + i));
        low = half::<M>(
            &add::<M>(wide, products::<M, HALF, 1>(s, [high], [raised])),
            0,
        );
    }
    low
}
