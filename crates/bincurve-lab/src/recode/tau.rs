//! τ-adic recoding for Koblitz curves (Solinas 2000), where τ² = μτ − 2 and μ = ±1.
//!
//! A pair `[a, b]` is a + bτ. On points of odd order δ = (τ^m − 1)/(τ − 1) acts as zero, so a
//! scalar may be replaced by a remainder modulo δ, whose expansion has only about m digits.

use std::ops::{Add, Mul, Neg};
use std::sync::OnceLock;

use bincurve_arith::Words;
use num_bigint::{BigInt, BigUint, Sign};

use super::{Digit, entry};

pub(crate) const MAX_WIDTH: u32 = 8;

/// An integer modulo 2³²⁰ in two's complement. Remainders modulo δ have at most 290 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Int([u64; 5]);

impl Int {
    fn small(value: i64) -> Self {
        let mut words = [(value >> 63) as u64; 5];
        words[0] = value as u64;
        Self(words)
    }

    fn low_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|i| words.get(i).copied().unwrap_or(0)))
    }

    fn big(value: &BigInt) -> Self {
        let size = Self::low_words(&value.magnitude().to_u64_digits());
        if value.sign() == Sign::Minus {
            -size
        } else {
            size
        }
    }

    /// Splits into high·2⁵⁶ + low, with low between −2⁵⁵ and 2⁵⁵.
    fn split(self) -> (Self, i64) {
        let low = (self.0[0] << 8) as i64 >> 8;
        let Self(rest) = self + Self::small(-low);
        let next = |i: usize| {
            rest.get(i + 1)
                .copied()
                .unwrap_or((rest[4] as i64 >> 63) as u64)
        };
        (
            Self(std::array::from_fn(|i| rest[i] >> 56 | next(i) << 8)),
            low,
        )
    }
}

impl Add for Int {
    type Output = Self;

    fn add(self, rhs: Self) -> Self {
        let mut sum = 0;
        Self(std::array::from_fn(|i| {
            sum = (sum >> 64) + u128::from(self.0[i]) + u128::from(rhs.0[i]);
            sum as u64
        }))
    }
}

impl Neg for Int {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(|word| !word)) + Self::small(1)
    }
}

impl Mul for Int {
    type Output = Self;

    fn mul(self, rhs: Self) -> Self {
        Self(product(&self.0, &rhs.0))
    }
}

/// The low N words of a·b.
#[inline(always)]
fn product<const N: usize>(a: &[u64], b: &[u64]) -> [u64; N] {
    let mut c = [0; N];
    for (i, &a) in a.iter().enumerate() {
        let mut sum = 0;
        for (c, &b) in c[i..].iter_mut().zip(b) {
            sum = (sum >> 64) + u128::from(a) * u128::from(b) + u128::from(*c);
            *c = sum as u64;
        }
        if let Some(top) = c.get_mut(i + b.len()) {
            *top = (sum >> 64) as u64;
        }
    }
    c
}

/// ±τ^power·α, for the α of an earlier table entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summand {
    pub digit: Digit,
    pub power: usize,
}

/// How to get one table entry with one addition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub entry: usize,
    pub summands: [Summand; 2],
}

/// The digits of one width w: for odd u below 2^(w−1), α_u is the least element ≡ u mod τ^w.
pub(crate) struct DigitSet {
    /// The image of τ in Z[τ]/τ^w, which is Z/2^w.
    image_of_tau: i64,
    pub alphas: Vec<[i64; 2]>,
    /// The recipes of one level use only α₁ = 1 and the entries of earlier levels.
    pub levels: Vec<Vec<Recipe>>,
}

fn times_tau(mu: i64, [a, b]: [i64; 2]) -> [i64; 2] {
    [-2 * b, a + mu * b]
}

impl DigitSet {
    fn new(mu: i64, w: u32) -> Self {
        let modulus = 1i64 << w;
        // The even root of t² − μt + 2: each step of t ← μ(t² + 2) fixes one more bit.
        let image_of_tau = (0..w).fold(0, |t, _| (mu * (t * t + 2)).rem_euclid(modulus));
        let least = |u: i64| {
            let candidates = |b: i64| {
                let a = (u - b * image_of_tau).rem_euclid(modulus);
                [[a, b], [a - modulus, b]]
            };
            let norm = |[a, b]: &[i64; 2]| a * a + mu * a * b + 2 * b * b;
            (-16..=16)
                .flat_map(candidates)
                .min_by_key(norm)
                .unwrap_or([u, 0])
        };
        let alphas: Vec<_> = (1..modulus / 2).step_by(2).map(least).collect();
        Self {
            image_of_tau,
            levels: Self::levels(mu, &alphas),
            alphas,
        }
    }

    /// Searches breadth first, and prefers the recipes with the fewest applications of τ.
    fn levels(mu: i64, alphas: &[[i64; 2]]) -> Vec<Vec<Recipe>> {
        let (mut levels, mut known) = (vec![], vec![0]);
        while known.len() < alphas.len() {
            let mut summands = vec![];
            for (&entry, sign) in known.iter().flat_map(|entry| [(entry, 1), (entry, -1)]) {
                let mut value = alphas[entry].map(|part| part * i64::from(sign));
                for power in 0..=4 {
                    summands.push((
                        value,
                        Summand {
                            digit: sign * (2 * entry as Digit + 1),
                            power,
                        },
                    ));
                    value = times_tau(mu, value);
                }
            }
            let recipe = |entry: usize| {
                // An odd α has just one summand that τ does not divide.
                let odd = summands.iter().filter(|(_, summand)| summand.power == 0);
                let pairs =
                    odd.flat_map(|first| summands.iter().map(move |second| (first, second)));
                let fits =
                    pairs.filter(|((a, _), (b, _))| [a[0] + b[0], a[1] + b[1]] == alphas[entry]);
                let (first, second) = fits.min_by_key(|(_, (_, second))| second.power)?;
                Some(Recipe {
                    entry,
                    summands: [first.1, second.1],
                })
            };
            let missing = (0..alphas.len()).filter(|entry| !known.contains(entry));
            let level: Vec<Recipe> = missing.filter_map(recipe).collect();
            assert!(!level.is_empty(), "every width up to MAX_WIDTH has recipes");
            known.extend(level.iter().map(|recipe| recipe.entry));
            levels.push(level);
        }
        levels
    }
}

/// The constants of one Koblitz curve.
pub(crate) struct Tau {
    mu: i64,
    degree: usize,
    delta: [Int; 2],
    /// The two parts of 2⁶⁴⁰/δ, each as a sign and a size.
    reciprocal: [(bool, Vec<u64>); 2],
    /// 2⁵⁶/τ^BLOCK.
    block_factor: [Int; 2],
    digit_sets: [OnceLock<DigitSet>; MAX_WIDTH as usize + 1],
}

/// How many digits the low 56 bits of a remainder settle, whatever the width.
const BLOCK: u32 = 56 - MAX_WIDTH;

impl Tau {
    pub fn new(mu: i64, degree: usize) -> Self {
        let horner = |(a, b): (BigInt, BigInt), _| (1 - &b * 2, a + b * mu);
        let (d0, d1) = (0..degree).fold((BigInt::ZERO, BigInt::ZERO), horner);
        let conjugate = [&d0 + &d1 * mu, -&d1];
        let norm: BigInt = &d0 * &conjugate[0] + &d1 * &d1 * 2;
        let scaled = |part: BigInt| {
            let size: BigUint = (part.magnitude() << 640) / norm.magnitude();
            (part.sign() == Sign::Minus, size.to_u64_digits())
        };
        let block_factor = (0..BLOCK).fold([1 << 56, 0], |r, _| Self::over_tau(mu, r));
        Self {
            mu,
            degree,
            delta: [Int::big(&d0), Int::big(&d1)],
            reciprocal: conjugate.map(scaled),
            block_factor: block_factor.map(Int::small),
            digit_sets: Default::default(),
        }
    }

    pub fn digit_set(&self, w: u32) -> &DigitSet {
        self.digit_sets[w as usize].get_or_init(|| DigitSet::new(self.mu, w))
    }

    /// (a + bτ)/τ, for even a.
    fn over_tau(mu: i64, [a, b]: [i64; 2]) -> [i64; 2] {
        [b + mu * (a >> 1), -(a >> 1)]
    }

    fn multiply(&self, [a, b]: [Int; 2], [c, d]: [Int; 2]) -> [Int; 2] {
        let mu_d = if self.mu == 1 { d } else { -d };
        [a * c + -(b * (d + d)), a * d + b * (c + mu_d)]
    }

    /// k partmod δ: k − qδ, where q rounds an estimate of k/δ that needs no division.
    pub fn partial_reduction(&self, k: &Words) -> [Int; 2] {
        const ONE: i64 = 1 << 24;
        let k = &k[..self.degree.div_ceil(64)];
        // The nearest integer to each part of k/δ, and what is left over, in units of 1/ONE.
        let [(f0, e0), (f1, e1)] = self.reciprocal.each_ref().map(|(negative, size)| {
            let scaled = product::<20>(k, size);
            let nearest = Int::low_words(&scaled[10..]) + Int::small((scaled[9] >> 63) as i64);
            let left = scaled[9] as i64 >> 40;
            if *negative {
                (-nearest, -left)
            } else {
                (nearest, left)
            }
        });
        // Solinas's rounding: step to a neighbour if the rest lies outside the hexagon around 0.
        let mu = self.mu;
        let (across, down, up) = (2 * e0 + mu * e1, e0 - 3 * mu * e1, e0 + 4 * mu * e1);
        let [h0, h1] = match () {
            () if across >= ONE && down >= -ONE => [1, 0],
            () if across >= ONE || up >= 2 * ONE => [0, mu],
            () if across < -ONE && down < ONE => [-1, 0],
            () if across < -ONE || up < -2 * ONE => [0, -mu],
            () => [0, 0],
        };
        let [p0, p1] = self.multiply([f0 + Int::small(h0), f1 + Int::small(h1)], self.delta);
        [Int::low_words(k) + -p0, -p1]
    }

    /// The width-w τNAF of k partmod δ. The digit ±u stands for ±α_u.
    ///
    /// The digits come in blocks from the low bits alone, in single words; the high bits catch up
    /// with one multiplication after each block.
    pub fn recode(&self, k: &Words, w: u32) -> Vec<Digit> {
        let set = self.digit_set(w);
        let mut digits = Vec::with_capacity(self.degree + 8);
        let mut step = |mut r: [i64; 2]| {
            let mut digit = 0;
            if r[0] & 1 == 1 {
                let residue = r[0].wrapping_add(r[1].wrapping_mul(set.image_of_tau));
                digit = (residue << (64 - w) >> (64 - w)) as Digit;
                let (alpha, sign) = (set.alphas[entry(digit)], i64::from(digit.signum()));
                r = [r[0] - sign * alpha[0], r[1] - sign * alpha[1]];
            }
            digits.push(digit);
            Self::over_tau(self.mu, r)
        };
        let mut rho = self.partial_reduction(k);
        loop {
            let [(high0, low0), (high1, low1)] = rho.map(Int::split);
            let mut low = [low0, low1];
            if [high0, high1] == [Int::small(0); 2] {
                while low != [0, 0] {
                    low = step(low);
                }
                return digits;
            }
            low = (0..BLOCK).fold(low, |low, _| step(low));
            let [r0, r1] = self.multiply([high0, high1], self.block_factor);
            rho = [r0 + Int::small(low[0]), r1 + Int::small(low[1])];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::binary::to_words;

    #[test]
    fn the_digits_are_those_of_solinas() {
        for mu in [1, -1] {
            // With σ = μτ.
            let expected =
                |list: &[[i64; 2]]| list.iter().map(|[a, b]| [*a, mu * b]).collect::<Vec<_>>();
            let five = [
                [1, 0],
                [-3, 1],
                [-1, 1],
                [1, 1],
                [-3, 2],
                [-1, 2],
                [1, 2],
                [1, -3],
            ];
            assert_eq!(DigitSet::new(mu, 3).alphas, expected(&[[1, 0], [1, -1]]));
            assert_eq!(DigitSet::new(mu, 4).alphas, expected(&five[..4]));
            assert_eq!(DigitSet::new(mu, 5).alphas, expected(&five));
            assert_eq!(
                [3, 4, 5].map(|w| DigitSet::new(mu, w).levels.len()),
                [1, 1, 2]
            );
        }
    }

    #[test]
    fn expansions_are_short_and_sparse() {
        let mut random = Random::new(3);
        for (mu, m) in [(1, 163), (-1, 233), (-1, 409), (-1, 571), (1, 11)] {
            let tau = Tau::new(mu, m);
            for w in (2..=MAX_WIDTH).cycle().take(70) {
                let digits = tau.recode(
                    &to_words(&random.below(&(BigUint::from(1u8) << (m - 1)))),
                    w,
                );
                assert!(digits.len() <= m + 3, "{} digits for m = {m}", digits.len());
                assert!(
                    digits
                        .windows(w as usize)
                        .all(|run| run.iter().filter(|d| **d != 0).count() < 2)
                );
            }
        }
    }
}
