//! The 2-adic integers' extension of degree m, to a finite precision.
//!
//! It is Z\[x\] modulo 2^N and the Teichmüller lift of f: the polynomial whose roots are roots of
//! unity. So the lift σ of the Frobenius map only replaces x by x².

use num_bigint::BigUint;

use crate::base::limbs;

/// An integer modulo 2³²⁰, of which some low bits are of use.
pub(super) type Int = [u64; 5];
/// Coefficients, lowest degree first.
pub(super) type Poly = Vec<Int>;

pub(super) const ZERO: Int = [0; 5];
pub(super) const ONE: Int = [1, 0, 0, 0, 0];

pub(super) fn low_bits(mut a: Int, bits: usize) -> Int {
    for (i, word) in a.iter_mut().enumerate() {
        *word &= !u64::MAX.unbounded_shl(bits.saturating_sub(64 * i) as u32);
    }
    a
}

/// a + factor·b.
pub(super) fn plus(a: &[Int], factor: i64, b: &[Int]) -> Poly {
    let term = |i: usize| {
        let (a, b) = (*a.get(i).unwrap_or(&ZERO), *b.get(i).unwrap_or(&ZERO));
        let b = limbs::scale(b, factor.unsigned_abs());
        if factor < 0 {
            limbs::sub(a, b).0
        } else {
            limbs::add(a, b).0
        }
    };
    (0..a.len().max(b.len())).map(term).collect()
}

/// a/2^bits, rounded down. `bits` may be negative.
pub(super) fn shifted(a: &[Int], bits: isize) -> Poly {
    a.iter().map(|a| limbs::shifted(a, bits)).collect()
}

/// ab modulo 2^bits, by one product of integers in which the coefficients lie far enough apart
/// (Kronecker's substitution).
fn product(a: &[Int], b: &[Int], bits: usize) -> Poly {
    let gap = 2 * bits + a.len().min(b.len()).ilog2() as usize + 1;
    let words = bits.div_ceil(64);
    let pack = |a: &[Int]| {
        let mut digits = vec![0u32; a.len() * gap / 32 + 2 * words + 1];
        for (i, &coefficient) in a.iter().enumerate() {
            for (j, &word) in low_bits(coefficient, bits)[..words].iter().enumerate() {
                let (at, wide) = (i * gap / 32 + 2 * j, u128::from(word) << (i * gap % 32));
                for (k, digit) in digits[at..at + 3].iter_mut().enumerate() {
                    *digit |= (wide >> (32 * k)) as u32;
                }
            }
        }
        BigUint::new(digits)
    };
    let packed = (pack(a) * pack(b)).to_u64_digits();
    let coefficient = |i: usize| {
        let mut out = ZERO;
        for (j, word) in out[..words].iter_mut().enumerate() {
            *word = limbs::window(&packed, (i * gap + 64 * j) as isize);
        }
        low_bits(out, bits)
    };
    (0..a.len() + b.len() - 1).map(coefficient).collect()
}

fn reversed(a: &[Int]) -> Poly {
    a.iter().rev().copied().collect()
}

pub(super) struct Ring {
    m: usize,
    /// The modulus, without its x^m.
    modulus: Poly,
    /// The first m terms of the series that inverts the reversed modulus.
    reciprocal: Poly,
    /// Tr(x^i).
    traces: Poly,
}

impl Ring {
    /// For any precision up to `bits`. `exponents` are those of f.
    pub fn new(exponents: &[usize], bits: usize) -> Self {
        let m = exponents[0];
        let mut modulus = vec![ZERO; m + 1];
        exponents.iter().for_each(|&e| modulus[e] = ONE);
        // Graeffe's step squares the roots, which makes one more bit right.
        for precision in 2..=bits {
            let [even, mut odd] = [0, 1].map(|first| {
                let half: Poly = modulus[first..].iter().step_by(2).copied().collect();
                product(&half, &half, precision)
            });
            odd.insert(0, ZERO);
            modulus = if m.is_multiple_of(2) {
                plus(&even, -1, &odd)
            } else {
                plus(&odd, -1, &even)
            };
        }
        let (backwards, mut reciprocal) = (reversed(&modulus), vec![ONE]);
        while reciprocal.len() < m {
            let length = m.min(2 * reciprocal.len());
            let near_one = product(&backwards[..length], &reciprocal, bits);
            reciprocal = plus(
                &plus(&[], 2, &reciprocal),
                -1,
                &product(&near_one[..length], &reciprocal, bits)[..length],
            );
        }
        // The power sums of the roots are the terms of the reversed derivative over the same.
        let derivative: Poly = (1..=m)
            .rev()
            .map(|i| limbs::scale(modulus[i], i as u64))
            .collect();
        let mut traces = product(&derivative, &reciprocal, bits);
        traces.truncate(m);
        modulus.truncate(m);
        Self {
            m,
            modulus,
            reciprocal,
            traces,
        }
    }

    /// The remainder of a polynomial of degree below 2m.
    fn reduce(&self, mut a: Poly, bits: usize) -> Poly {
        if a.len() <= self.m {
            return a;
        }
        let high = a.split_off(self.m);
        let backwards = product(&reversed(&high), &self.reciprocal[..high.len()], bits);
        let quotient = reversed(&backwards[..high.len()]);
        plus(&a, -1, &product(&quotient, &self.modulus, bits)[..self.m])
    }

    pub fn mul(&self, a: &[Int], b: &[Int], bits: usize) -> Poly {
        self.reduce(product(a, b, bits), bits)
    }

    /// ab + cd, with one reduction.
    pub fn dot(&self, [a, b]: [&[Int]; 2], [c, d]: [&[Int]; 2], bits: usize) -> Poly {
        self.reduce(plus(&product(a, b, bits), 1, &product(c, d, bits)), bits)
    }

    /// σ(a).
    pub fn conjugate(&self, a: &[Int], bits: usize) -> Poly {
        self.reduce(a.iter().flat_map(|&a| [a, ZERO]).collect(), bits)
    }

    pub fn trace(&self, a: &[Int]) -> Int {
        let term = |sum, (&a, &trace): (&Int, &Int)| {
            limbs::add(sum, limbs::resize(&limbs::mul::<5, 9>(a, trace))).0
        };
        a.iter().zip(&self.traces).fold(ZERO, term)
    }
}
