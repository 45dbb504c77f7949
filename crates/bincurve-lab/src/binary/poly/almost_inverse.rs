//! The almost inverse algorithm (Fong 2003, Algorithm 3.3), and three ways to remove its z^k.

use bincurve_arith::Words;

use super::euclid::{Work, fills, for_each_length, is_one};
use super::{Polynomial, Wide, add_shifted, resize};

/// g = z^k·b/a, with k below 2m.
pub(crate) struct Almost {
    pub g: Words,
    pub k: usize,
    pub work: Work,
}

/// Algorithm 3.3 for a ≠ 0, with room for G words in each g: N if b = 1, else 2N. It tracks the
/// length of u and v, which shrinks, and that of g₁ and g₂, which grows.
pub(crate) fn almost<const N: usize, const G: usize>(f: &Polynomial, b: &Wide, a: &Wide) -> Almost {
    let (mut uv, mut g) = ([resize::<N>(a), f.to_words()], [resize::<G>(b), [0; G]]);
    let mut g_length = b.iter().rposition(|&word| word != 0).unwrap_or(0) + 1;
    let (mut k, mut work) = (0, Work::default());
    for_each_length!(length <= N => {
        while fills(&uv, length) {
            while uv[0][0] & 1 == 0 {
                let zeros = (uv[0][0] | 1 << 63).trailing_zeros() as usize;
                work.shift_right(&mut uv[0], length, zeros);
                g_length = work.shift_left(&mut g[1], g_length, zeros);
                k += zeros;
            }
            if is_one(&uv[0][..length]) {
                return Almost { g: f.reduce(resize(&g[0])), k, work };
            }
            work.add_smaller(&mut uv, &mut g, length, g_length);
        }
    });
    unreachable!("the last fragment ends only at u = 1")
}

/// a ← a/z^bits, for fewer than 64 bits.
#[inline(always)]
fn shift_right(a: &mut [u64], bits: usize) {
    let mut carry = 0;
    for word in a.iter_mut().rev() {
        (*word, carry) = (*word >> bits | carry, *word << 1 << (63 - bits));
    }
}

/// g/z^k mod f, up to l ≤ 64 bits at a time. `multiple` turns the low bits of g into the s for
/// which z^l divides g + s·f.
#[inline(always)]
fn divide_by_z(
    f: &Polynomial,
    g: &Words,
    mut k: usize,
    l: usize,
    multiple: impl Fn(u64) -> u64,
) -> Words {
    let mut room = resize::<11>(g);
    let g = &mut room[..f.words() + 2];
    while k > 0 {
        let l = l.min(k);
        let s = multiple(g[0]) & u64::MAX >> (64 - l);
        f.exponents().for_each(|e| add_shifted(g, &[s], e));
        if l == 64 {
            g.rotate_left(1);
        } else {
            shift_right(g, l);
        }
        k -= l;
    }
    resize(g)
}

/// The first correction: f ≡ 1 mod z^l for its least positive exponent l, so s is g's low bits.
pub(crate) fn correct_by_low_term(f: &Polynomial, g: &Words, k: usize) -> Words {
    let l = f.exponents().filter(|&e| e > 0).min().unwrap_or(f.m);
    divide_by_z(f, g, k, l.min(64), |low| low)
}

/// Knudsen's correction: a word at a time for any f, with Q = 1/f mod z⁶⁴.
pub(crate) struct Knudsen {
    /// u·Q mod z⁶⁴ for each u of four bits.
    multiples: [u64; 16],
}

impl Knudsen {
    pub fn new(f: &Polynomial) -> Self {
        let low = f.to_words::<10>()[0];
        let divide = |u: usize| {
            let (mut quotient, mut rest) = (0, u as u64);
            while rest != 0 {
                quotient |= 1 << rest.trailing_zeros();
                rest ^= low << rest.trailing_zeros();
            }
            quotient
        };
        Self {
            multiples: std::array::from_fn(divide),
        }
    }

    pub fn correct(&self, f: &Polynomial, g: &Words, k: usize) -> Words {
        let part = |low: u64, i: usize| self.multiples[(low >> (4 * i)) as usize & 15] << (4 * i);
        divide_by_z(f, g, k, 64, |low| (0..16).fold(0, |s, i| s ^ part(low, i)))
    }
}

/// Schroeppel's correction, which only multiplies by z: 1/a = z^(2m−k)·(z^k/(z^2m·a)).
pub(crate) fn invert_scaled<const N: usize>(f: &Polynomial, a: &Wide) -> (Words, Work) {
    let scaled = f.times_z(resize(a), 2 * f.m);
    let Almost { g, k, work } = almost::<N, N>(f, &resize(&[1]), &resize(&scaled));
    (f.times_z(g, 2 * f.m - k), work)
}
