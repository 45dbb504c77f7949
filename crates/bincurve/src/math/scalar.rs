//! Integers modulo a curve's order n.

use core::fmt;

use bincurve_arith::{Order, Words, words};

use crate::base::bytes::{self, SecretWords, WORDS_LEN};
use crate::base::wiping::Depth;
use crate::text::chars;
use crate::{Bytes, Curve, Error, Random, Result, SecretBytes};

/// A public integer modulo n. Functions named `vartime` take these, and may leak them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub(crate) curve: Curve,
    pub(crate) value: Words,
}

/// A secret integer modulo n: wiped on drop, hidden by `Debug`, and used only in constant time.
#[derive(Clone)]
pub struct SecretScalar {
    pub(crate) curve: Curve,
    pub(crate) value: SecretWords,
}

macro_rules! arithmetic {
    ($type:ident) => {
        impl $type {
            pub(crate) fn new(curve: &Curve, value: Words) -> Self {
                Self {
                    curve: curve.clone(),
                    value: value.into(),
                }
            }

            fn combine(
                &self,
                other: &Self,
                op: fn(&Order, &Words, &Words) -> Words,
            ) -> Result<Self> {
                Depth::SCALAR.run(|| {
                    self.curve.same(&other.curve)?;
                    let value = op(self.curve.group().order(), &self.value, &other.value);
                    Ok(Self::new(&self.curve, value))
                })
            }

            /// Reads a big-endian integer, which must be below n.
            pub fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Self> {
                Depth::SCALAR.run(|| Ok(Self::new(curve, read(curve.group().order(), bytes)?)))
            }

            /// Reduces a big-endian integer of any length modulo n.
            pub fn reduce(curve: &Curve, bytes: &[u8]) -> Self {
                Depth::SCALAR.run(|| Self::new(curve, curve.group().order().reduce_be_bytes(bytes)))
            }

            /// Reduces an integer in decimal, or in hex after `0x`, modulo n. It may have a sign.
            /// White space around it and a byte-order mark do not matter, nor, with `alloc`, UTF-16.
            pub fn parse(curve: &Curve, text: impl AsRef<[u8]>) -> Result<Self> {
                Depth::CALLER.run(|| {
                    Ok(Self::new(
                        curve,
                        parse(curve.group().order(), text.as_ref())?,
                    ))
                })
            }

            /// The curve whose order is the modulus.
            pub fn curve(&self) -> &Curve {
                &self.curve
            }

            /// The sum. Fails if the curves differ.
            pub fn add(&self, other: &Self) -> Result<Self> {
                self.combine(other, Order::add)
            }

            /// The difference. Fails if the curves differ.
            pub fn sub(&self, other: &Self) -> Result<Self> {
                self.combine(other, Order::sub)
            }

            /// The product. Fails if the curves differ.
            pub fn mul(&self, other: &Self) -> Result<Self> {
                self.combine(other, Order::mul)
            }

            /// The negative.
            pub fn neg(&self) -> Self {
                Depth::SCALAR
                    .run(|| Self::new(&self.curve, self.curve.group().order().neg(&self.value)))
            }

            /// The inverse. Fails on zero.
            pub fn invert(&self) -> Result<Self> {
                Depth::CALLER.run(|| {
                    // Declassified: the error reports it.
                    if words::is_zero(&self.value).declassify() {
                        return Err(Error::DivisionByZero);
                    }
                    Ok(Self::new(
                        &self.curve,
                        self.curve.group().order().invert(&self.value),
                    ))
                })
            }
        }
    };
}

arithmetic!(Scalar);
arithmetic!(SecretScalar);

impl Scalar {
    /// Big-endian, as wide as n.
    pub fn to_bytes(&self) -> Bytes {
        Bytes::from_words(&self.value, self.curve.order_len())
    }
}

impl SecretScalar {
    /// A random integer from 1 to n - 1.
    pub fn random(curve: &Curve, rng: &mut dyn Random) -> Result<Self> {
        Depth::CALLER.run(|| {
            Ok(Self {
                curve: curve.clone(),
                value: random(curve.group().order(), rng)?,
            })
        })
    }

    /// Big-endian, as wide as n.
    pub fn to_bytes(&self) -> SecretBytes {
        Depth::SCALAR.run(|| SecretBytes::from_words(&self.value, self.curve.order_len()))
    }
}

impl From<Scalar> for SecretScalar {
    fn from(scalar: Scalar) -> Self {
        Self::new(&scalar.curve, scalar.value)
    }
}

impl fmt::Debug for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scalar({}, {:x})", self.curve, self.to_bytes())
    }
}

impl fmt::Debug for SecretScalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SecretScalar({}, ..)", self.curve)
    }
}

/// Sixteen extra bytes leave a bias below 2^-128, with no loop for a stuck generator to hang.
const EXTRA: usize = 16;

/// `count` random integers from 1 to n - 1.
#[cfg(feature = "alloc")]
pub(crate) fn random_many(
    order: &Order,
    count: usize,
    rng: &mut dyn Random,
) -> Result<crate::base::chunks::Scratch<Words>> {
    use crate::base::chunks::{MAX_CHUNK, Scratch};

    let (backend, len) = (
        crate::base::backend::current()?,
        order.bits().div_ceil(8) + EXTRA,
    );
    let mut values = Scratch::zeros(count);
    let mut buffer = Scratch::zeros(len * count.min(MAX_CHUNK));
    for values in values.chunks_mut(MAX_CHUNK) {
        let buffer = &mut buffer[..len * values.len()];
        rng.fill(buffer)?;
        order.reduce_batch(backend, buffer, len, values);
        let zero = values.iter().map(words::is_zero).reduce(|a, b| a | b);
        // Declassified: only a broken generator gives zero, and the values are then not used.
        if zero.is_some_and(|zero| zero.declassify()) {
            return Err(Error::Random);
        }
    }
    Ok(values)
}

/// A random integer from 1 to n - 1.
pub(crate) fn random(order: &Order, rng: &mut dyn Random) -> Result<SecretWords> {
    let buffer = &mut [0; WORDS_LEN + EXTRA][..order.bits().div_ceil(8) + EXTRA];
    let filled = rng.fill(buffer);
    let value = SecretWords(order.reduce_be_bytes(buffer));
    bytes::wipe(buffer);
    filled?;
    // Declassified: only a broken generator gives zero, and the value is then not used.
    if words::is_zero(&value).declassify() {
        return Err(Error::Random);
    }
    Ok(value)
}

pub(crate) fn read(order: &Order, bytes: &[u8]) -> Result<Words> {
    // Declassified: the error reports whether the value is in range.
    let in_range = |value: &Words| order.contains(value).declassify();
    (bytes::integer(bytes).filter(in_range)).ok_or(Error::ScalarOutOfRange)
}

fn parse(order: &Order, text: &[u8]) -> Result<Words> {
    #[cfg(feature = "alloc")]
    let narrowed = crate::text::unicode::narrow(text, chars::is_plain_text);
    #[cfg(feature = "alloc")]
    let text = narrowed.as_ref().map_or(text, |narrowed| narrowed);
    let text = chars::trim(chars::strip_prefix(text, "\u{feff}".as_bytes()).unwrap_or(text));
    let negated = chars::strip_prefix(text, b"-");
    let text = (negated.or_else(|| chars::strip_prefix(text, b"+"))).unwrap_or(text);
    let (digits, radix) = chars::strip_0x(text).map_or((text, 10), |digits| (digits, 16));
    let is_digit = |byte| {
        let (value, is_hex) = chars::hex_value(byte);
        is_hex & chars::within(value, 0, radix - 1)
    };
    if digits.is_empty() || !chars::all(digits, is_digit) {
        let reason = "write it in decimal, or in hex after 0x";
        return Err(Error::malformed("integer", reason));
    }
    let small = |value: u8| order.reduce_be_bytes(&[value]);
    let radix = small(radix);
    let mut value = SecretWords(words::ZERO);
    for &digit in digits {
        value.0 = order.add(
            &order.mul(&value, &radix),
            &small(chars::hex_value(digit).0),
        );
    }
    Ok(negated.map_or(value.0, |_| order.neg(&value)))
}
