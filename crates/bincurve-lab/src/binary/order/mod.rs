//! The number of points of y² + xy = x³ + ax² + b, by the canonical lift.
//!
//! Mestre's arithmetic-geometric mean takes λ = 1 + 8X to 2√λ/(1 + λ). At the canonical lift that is
//! σ(λ), so with Y = σ(X) it is the root X ≡ b of (X + 2Y + 8XY)² + Y + 4XY (Gaudry 2002). Harley's
//! form of Newton's method finds it. The norm of 1/(1 + 4X) is then an eigenvalue of the Frobenius
//! map, and a logarithm turns that norm into a trace (Satoh, Skjernaa and Taguchi 2003).

mod ring;

use bincurve_arith::Words;
use bincurve_arith::words::bit;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::field::BinaryField;
use super::poly::flip;
use crate::base::limbs::Residue;
use ring::{Int, ONE, Poly, Ring, low_bits, plus, shifted};

/// What counting needs for one field.
pub(super) struct PointCounter<'a> {
    field: &'a BinaryField,
    ring: Ring,
    /// So many bits settle a trace within Hasse's bounds.
    bits: usize,
    /// The squarings that bring a number nearer to 1, so that its logarithm has fewer terms.
    squarings: usize,
}

impl<'a> PointCounter<'a> {
    pub fn new(field: &'a BinaryField) -> Self {
        let bits = field.f.m.div_ceil(2) + 3;
        let squarings = bits.isqrt() * 2 / 3 + 1;
        let ring = Ring::new(&field.f.exponents().collect::<Vec<_>>(), bits + squarings);
        Self {
            field,
            ring,
            bits,
            squarings,
        }
    }

    fn lift(&self, a: &Words) -> Poly {
        (0..self.field.f.m)
            .map(|i| [bit(a, i), 0, 0, 0, 0])
            .collect()
    }

    /// The δ with ασ(δ) + βδ + γ ≡ 0 modulo 2^bits, for α ≡ 1 and β ≡ 0 modulo 2.
    fn correction(&self, alpha: &[Int], beta: &[Int], gamma: &[Int], bits: usize) -> Poly {
        if bits == 1 {
            let (mut residue, engine) = (Words::default(), &self.field.engine);
            gamma
                .iter()
                .enumerate()
                .for_each(|(i, c)| flip(&mut residue, i, c[0] & 1));
            return self.lift(&engine.modulus.sqrt(engine.backend, &residue));
        }
        let half = bits.div_ceil(2);
        let low = self.correction(alpha, beta, gamma, half);
        let sum = self.ring.dot(
            [alpha, &self.ring.conjugate(&low, bits)],
            [beta, &low],
            bits,
        );
        let rest = shifted(&plus(&sum, 1, gamma), half as isize);
        let high = self.correction(alpha, beta, &rest, bits - half);
        plus(&low, 1, &shifted(&high, -(half as isize)))
    }

    /// X modulo 2^bits.
    fn canonical(&self, b: &Words, bits: usize) -> Poly {
        if bits == 1 {
            return self.lift(b);
        }
        let (ring, half) = (&self.ring, bits.div_ceil(2));
        let x = self.canonical(b, half);
        let y = ring.conjugate(&x, bits);
        let xy = ring.mul(&x, &y, bits);
        let t = plus(&plus(&x, 2, &y), 8, &xy);
        let value = plus(&plus(&ring.mul(&t, &t, bits), 1, &y), 4, &xy);
        // The derivatives by Y and by X.
        let (left, factor) = (bits - half, plus(&[ONE], 4, &x));
        let alpha = ring.mul(&plus(&[ONE], 4, &t), &factor, left);
        let beta = plus(
            &plus(&[], 4, &y),
            2,
            &ring.mul(&t, &plus(&[ONE], 8, &y), left),
        );
        let delta = self.correction(&alpha, &beta, &shifted(&value, half as isize), left);
        plus(&x, 1, &shifted(&delta, -(half as isize)))
    }

    /// The trace of the logarithm of z ≡ 1 mod 4. Its 2^k-th power is 1 + 2^(k + 2)·y.
    fn log_of_norm(&self, z: Poly) -> BigInt {
        let (ring, bits, k) = (&self.ring, self.bits, self.squarings);
        let near_one = (1..=k).fold(z, |z, done| ring.mul(&z, &z, bits + done));
        let y = shifted(&plus(&near_one, -1, &[ONE]), k as isize + 2);
        let (modulus, mut power, mut sum) = (BigInt::from(1) << bits, vec![ONE], BigInt::ZERO);
        for i in 1usize.. {
            let twos = (k + 2) * i - k;
            // This bounds the power of 2 that this and every later term has.
            let Some(precision @ 1..) =
                bits.checked_sub(twos - i.next_power_of_two().ilog2() as usize)
            else {
                break;
            };
            power = ring.mul(&power, &y, precision);
            let trace = BigInt::from(low_bits(ring.trace(&power), precision).to_big());
            let odd = BigInt::from(i >> i.trailing_zeros());
            let term = (trace << (twos - i.trailing_zeros() as usize)) * inverse(&odd, &modulus);
            sum += if i % 2 == 1 { term } else { -term };
        }
        sum.mod_floor(&modulus)
    }

    /// For a nonzero b. Of a, only the trace matters.
    pub fn count(&self, trace_a: u64, b: &Words) -> BigUint {
        let x = self.canonical(b, self.bits - 2);
        let (q, modulus) = (
            BigInt::from(1) << self.field.f.m,
            BigInt::from(1) << self.bits,
        );
        let norm = exp(&self.log_of_norm(plus(&[ONE], 4, &x)), self.bits);
        let half: BigInt = &modulus >> 1;
        let trace = (inverse(&norm, &modulus) + &q * norm + &half).mod_floor(&modulus) - half;
        let points: BigInt = q + 1 + if trace_a == 1 { trace } else { -trace };
        points.into_parts().1
    }
}

fn inverse(odd: &BigInt, modulus: &BigInt) -> BigInt {
    odd.modinv(modulus)
        .expect("an odd number has an inverse modulo a power of 2")
}

/// e^x modulo 2^bits, for x ≡ 0 mod 4, by Horner's rule on a fraction.
fn exp(x: &BigInt, bits: usize) -> BigInt {
    let (modulus, wider) = (BigInt::from(1) << bits, BigInt::from(1) << (2 * bits));
    let (mut numerator, mut denominator) = (BigInt::from(1), BigInt::from(1));
    for i in (1..=bits).rev() {
        denominator = denominator * i % &wider;
        numerator = (&denominator + numerator * x) % &wider;
    }
    let twos = denominator.trailing_zeros().unwrap_or(0);
    (numerator >> twos) * inverse(&(denominator >> twos), &modulus) % modulus
}
