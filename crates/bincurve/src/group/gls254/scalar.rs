//! Integers modulo the order n of GLS254.

use core::fmt;
use core::ops::{Add, Mul, Neg, Sub};

use bincurve_arith::gls254::ORDER;
use bincurve_arith::{Words, words};

use super::{SCALAR_LEN, sized};
use crate::base::bytes::SecretWords;
use crate::base::wiping::{Depth, Secret};
use crate::{Bytes, Error, Random, Result, SecretBytes, math};

/// A public integer modulo n, with `+`, `-` and `*` on references. Functions named `vartime` take
/// these, and may leak them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scalar(pub(super) Words);

/// A secret integer modulo n, with `+`, `-` and `*` on references: wiped on drop, hidden by
/// `Debug`, and used only in constant time.
#[derive(Clone)]
pub struct SecretScalar(pub(super) SecretWords);

/// n, little-endian.
pub fn order() -> [u8; SCALAR_LEN] {
    to_array(ORDER.n())
}

/// Reads up to 32 little-endian bytes.
fn read(bytes: &[u8]) -> Words {
    let mut value = words::ZERO;
    for (word, chunk) in value.iter_mut().zip(bytes.chunks(8)) {
        *word = (chunk.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte));
    }
    value
}

fn write(value: &Words, out: &mut [u8]) {
    for (chunk, word) in out.as_chunks_mut().0.iter_mut().zip(value) {
        *chunk = word.to_le_bytes();
    }
}

fn to_array(value: &Words) -> [u8; SCALAR_LEN] {
    let mut out = [0; SCALAR_LEN];
    write(value, &mut out);
    out
}

/// Horner's rule in base 2²⁵⁶.
fn reduce(bytes: &[u8]) -> Words {
    let digit = |chunk| ORDER.reduce_short(&read(chunk), 8 * SCALAR_LEN);
    let shift_and_add = |high, low| {
        let base = ORDER.add(&digit(&[0xff; SCALAR_LEN]), &words::ONE);
        ORDER.add(&ORDER.mul(&high, &base), &low)
    };
    let digits = bytes.chunks(SCALAR_LEN).rev().map(digit);
    digits.reduce(shift_and_add).unwrap_or(words::ZERO)
}

macro_rules! arithmetic {
    ($type:ident: $($trait:ident $method:ident),*) => {
        impl $type {
            /// Reads 32 little-endian bytes, whose value must be below n.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self> {Depth::SCALAR.run(|| {
                let scalar = Self(read(sized::<SCALAR_LEN>("a GLS254 scalar", bytes)?).into());
                // Declassified: the error reports whether the value is in range.
                let in_range = ORDER.contains(&scalar.0).declassify();
                in_range.then_some(scalar).ok_or(Error::ScalarOutOfRange)
            })
}

            /// Reduces a little-endian integer of any length modulo n.
            pub fn reduce(bytes: &[u8]) -> Self {Depth::SCALAR.run(|| {
                Self(reduce(bytes).into())
            })
}

            /// The inverse. Fails on zero.
            pub fn invert(&self) -> Result<Self> {Depth::CALLER.run(|| {
                // Declassified: the error reports it.
                if words::is_zero(&self.0).declassify() {
                    return Err(Error::DivisionByZero);
                }
                Ok(Self(ORDER.invert(&self.0).into()))
            })
}
        }

        impl From<u64> for $type {
            fn from(value: u64) -> Self {
                Self(read(&value.to_le_bytes()).into())
            }
        }

        impl Neg for &$type {
            type Output = $type;

            fn neg(self) -> $type {Depth::SCALAR.run(|| {
                $type(ORDER.neg(&self.0).into())
            })
}
        }

        $(impl $trait for &$type {
            type Output = $type;

            fn $method(self, other: Self) -> $type {Depth::SCALAR.run(|| {
                $type(ORDER.$method(&self.0, &other.0).into())
            })
}
        })*
    };
}

arithmetic!(Scalar: Add add, Sub sub, Mul mul);
arithmetic!(SecretScalar: Add add, Sub sub, Mul mul);

impl Scalar {
    /// Little-endian.
    pub fn to_bytes(&self) -> [u8; SCALAR_LEN] {
        to_array(&self.0)
    }
}

impl SecretScalar {
    /// A random integer from 1 to n - 1.
    pub fn random(rng: &mut dyn Random) -> Result<Self> {
        Depth::CALLER.run(|| math::scalar::random(&ORDER, rng).map(Self))
    }

    /// 32 bytes, little-endian.
    pub fn to_bytes(&self) -> SecretBytes {
        Depth::SCALAR.run(|| {
            let mut out = SecretBytes::zeros(SCALAR_LEN);
            write(&self.0, out.as_mut_slice());
            out
        })
    }
}

impl Secret for SecretScalar {
    const BLANK: Self = Self(SecretWords::BLANK);
}

impl From<Scalar> for SecretScalar {
    fn from(scalar: Scalar) -> Self {
        Self(scalar.0.into())
    }
}

/// Only the answer is revealed.
impl PartialEq for SecretScalar {
    fn eq(&self, other: &Self) -> bool {
        // Declassified: the caller asks for it.
        words::eq(&self.0, &other.0).declassify()
    }
}

impl Eq for SecretScalar {}

impl fmt::Debug for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scalar({:#x})", Bytes::from_words(&self.0, SCALAR_LEN))
    }
}

impl fmt::Debug for SecretScalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretScalar(..)")
    }
}
