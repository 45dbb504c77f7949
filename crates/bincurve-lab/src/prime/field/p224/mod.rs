//! The field of P-224, GF(2^224 − 2^96 + 1).

mod float;
mod limb64;
mod words;

use num_bigint::BigUint;

use super::operation::{Extension, Operation, P224};
use super::subfield::Inverter;
use super::{El, Encoding, Field, Methods, Parameters};
use crate::base::clock::{Workload, rotating};
use crate::base::limbs::Residue;
use crate::base::random::Random;
use crate::cpu::prime::Sse2;
use words::Words;

fn prime() -> BigUint {
    let power = |exponent: u32| BigUint::from(1u8) << exponent;
    power(224) - power(96) + 1u8
}

pub fn is_field(parameters: &Parameters) -> bool {
    parameters.n == 1 && parameters.p == prime()
}

#[inline(always)]
fn narrow(a: &El<4>) -> Words {
    std::array::from_fn(|i| (a[i / 2] >> (i % 2 * 32)) as u32)
}

#[inline(always)]
fn widen(a: Words) -> El<4> {
    let word = |i: usize| a.get(i).map_or(0, |&w| u64::from(w));
    std::array::from_fn(|i| word(2 * i) | word(2 * i + 1) << 32)
}

/// The multipliers, each from and to the integer in [0, p), so that they compare fairly.
pub struct Multipliers {
    sse2: Option<Sse2>,
    inverter: Inverter,
}

impl Multipliers {
    pub fn new() -> Self {
        Self {
            sse2: Sse2::detect(),
            inverter: Inverter::new(&prime()),
        }
    }
}

fn load(coefficients: &[BigUint]) -> El<4> {
    coefficients.first().map_or([0; 4], Residue::from_big)
}

impl Encoding<4> for Multipliers {
    fn load(&self, coefficients: &[BigUint]) -> El<4> {
        load(coefficients)
    }

    fn store(&self, a: &El<4>) -> Vec<BigUint> {
        vec![a.to_big()]
    }
}

impl Methods<4> for Multipliers {
    fn apply(&self, operation: Operation, a: &El<4>, b: &El<4>) -> El<4> {
        let multiplier = match operation {
            Operation::P224(multiplier) => multiplier,
            Operation::Extension(Extension::SubfieldEuclid) => return self.inverter.invert(*a),
            Operation::Extension(other) => unreachable!("{other:?} does not suit P-224"),
        };
        let (x, y) = (&narrow(a), &narrow(b));
        widen(match (multiplier, self.sse2) {
            (P224::OperandScanning, _) => words::operand_scanning(x, y),
            (P224::ProductScanning, _) => words::product_scanning(x, y),
            (P224::Karatsuba, _) => words::karatsuba(x, y),
            (P224::Fragments, Some(cpu)) => words::vector_fragments(cpu, x, y),
            (P224::Moore, Some(cpu)) => words::moore(cpu, x, y),
            (P224::Fragments | P224::Moore, None) => unreachable!("{multiplier:?} needs SSE2"),
            (P224::Float, _) => {
                float::to_words(&float::mul(&float::from_words(a), &float::from_words(b)))
            }
            (P224::Limbs, _) => {
                limb64::to_words(&limb64::mul(&limb64::from_words(a), &limb64::from_words(b)))
            }
            (P224::LimbsSquare, _) => limb64::to_words(&limb64::square(&limb64::from_words(a))),
        })
    }

    fn apply_in_field(&self, operation: Operation, a: &El<4>, b: &El<4>) -> El<4> {
        limb64::from_words(&self.apply(operation, &canonical(a), &canonical(b)))
    }
}

/// The floating-point multiplier without its conversions, which is what Fong and others timed.
pub fn float_workload() -> Workload<'static> {
    let (mut random, p) = (Random::new(3), prime());
    let mut element = || float::from_words(&Residue::from_big(&random.below(&p)));
    rotating(
        (0..64).map(|_| [element(), element()]).collect(),
        |[a, b]| float::mul(a, b),
    )
}

/// The curve's arithmetic, which stays on 64-bit limbs.
pub struct Arithmetic(Inverter);

impl Arithmetic {
    pub fn new() -> Self {
        Self(Inverter::new(&prime()))
    }
}

fn canonical(a: &El<4>) -> El<4> {
    widen(limb64::to_words(a))
}

impl Encoding<4> for Arithmetic {
    fn load(&self, coefficients: &[BigUint]) -> El<4> {
        limb64::from_words(&load(coefficients))
    }

    fn store(&self, a: &El<4>) -> Vec<BigUint> {
        vec![canonical(a).to_big()]
    }
}

impl Field<4> for Arithmetic {
    fn one(&self) -> El<4> {
        [1, 0, 0, 0]
    }

    #[inline]
    fn is_zero(&self, a: &El<4>) -> bool {
        // Zero is jp with |j| ≤ 2, and jp ≡ j modulo 2^56, so one limb rules out nearly all else.
        (a[0].wrapping_add(2) << 8 >> 8) <= 4 && canonical(a) == [0; 4]
    }

    #[inline]
    fn add(&self, a: &El<4>, b: &El<4>) -> El<4> {
        limb64::add(a, b)
    }

    #[inline]
    fn sub(&self, a: &El<4>, b: &El<4>) -> El<4> {
        limb64::sub(a, b)
    }

    #[inline]
    fn mul(&self, a: &El<4>, b: &El<4>) -> El<4> {
        limb64::mul(a, b)
    }

    #[inline]
    fn sqr(&self, a: &El<4>) -> El<4> {
        limb64::square(a)
    }

    fn invert(&self, a: &El<4>) -> El<4> {
        limb64::from_words(&self.0.invert(canonical(a)))
    }

    fn frobenius(&self, a: &El<4>) -> El<4> {
        *a
    }
}
