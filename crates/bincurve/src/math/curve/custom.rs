//! Curves given by their parameters, and their validation (SEC 1, section 3.1.2.2.1).

use alloc::sync::Arc;

use bincurve_arith::cpu::Backend;
use bincurve_arith::{Affine, Group, Modulus, Order, Words, words};

use super::names::OAKLEY;
use super::{Curve, Inner, same_parameters};
use crate::base::backend;
use crate::base::bytes::{MAX_LEN, integer};
use crate::math::point::{self, Encoded};
use crate::{Bytes, Error, Field, Hash, PointForm, Result};

/// As small as the smallest named curve.
const MIN_ORDER_BITS: usize = 112;
/// SEC 1 allows a cofactor up to 2^(t/8) at strength t, and t is at most 256.
const MAX_COFACTOR_BITS: usize = 32;

/// The parameters of y^2 + xy = x^3 + ax^2 + b, for [`Curve::custom`]. Integers are big-endian.
#[derive(Clone, Copy, Debug)]
pub struct CurveParameters<'a> {
    exponents: &'a [usize],
    a: &'a [u8],
    b: &'a [u8],
    generator: &'a [u8],
    order: &'a [u8],
    cofactor: Option<u64>,
}

impl<'a> CurveParameters<'a> {
    /// `exponents` are those of the reduction polynomial, from m down to 0. `generator` is in any
    /// [`PointForm`], and `order` is its order n.
    pub fn new(
        exponents: &'a [usize],
        a: &'a [u8],
        b: &'a [u8],
        generator: &'a [u8],
        order: &'a [u8],
    ) -> Self {
        Self {
            exponents,
            a,
            b,
            generator,
            order,
            cofactor: None,
        }
    }

    /// The cofactor h, which is then checked. By default, Hasse's bound gives it.
    #[must_use]
    pub fn cofactor(mut self, cofactor: impl Into<Option<u64>>) -> Self {
        self.cofactor = cofactor.into();
        self
    }

    fn describe(&self, curve: &Curve) -> bool {
        let group = curve.group();
        let is_generator =
            |form| (curve.generator()).is_ok_and(|point| *point.to_bytes(form) == *self.generator);
        integer(self.order) == Some(*group.order().n())
            && group.field().exponents().eq(self.exponents.iter().copied())
            && (integer(self.a), integer(self.b)) == (Some(*group.a()), Some(*group.b()))
            && self.cofactor.is_none_or(|h| h == group.cofactor())
            && PointForm::of(self.generator).is_some_and(is_generator)
    }

    /// Whether these are on one of the Oakley curves, which have a = 0 and a short b.
    fn check_not_oakley(&self) -> Result<()> {
        for (name, exponents, b, reason) in OAKLEY {
            let coefficients = (Some(words::ZERO), Some(words::from_hex(b)));
            if self.exponents == exponents && (integer(self.a), integer(self.b)) == coefficients {
                return Err(Error::UnusableCurve { name, reason });
            }
        }
        Ok(())
    }
}

impl Curve {
    /// The curve with these parameters: a named one if they match it, generator included, and
    /// otherwise a custom one.
    ///
    /// A custom curve must have an irreducible polynomial of prime degree m up to 576, b ≠ 0, a
    /// generator of prime order n of at least 112 bits, and a cofactor h of about 2^32 at most,
    /// with hn inside Hasse's bound. n must not divide 2^k - 1 for any k below 100m.
    pub fn custom(parameters: &CurveParameters) -> Result<Self> {
        Self::from_parameters(parameters, true)
    }

    /// A reason not to rely on a custom curve, although it passed validation.
    ///
    /// With t the order of 2 modulo m, Weil descent maps some curves over the field to curves of
    /// genus about 2^t. That is feasible at m = 127, where t is 7. From m = 160 to 600, t is at
    /// least 16, which Menezes and Qu (2001) found to be out of reach.
    pub fn weakness(&self) -> Option<&'static str> {
        const SAFE_ORDER: u32 = 16;
        let is_small = (1..SAFE_ORDER).any(|t| (1 << t) % self.degree() == 1);
        (self.is_custom() && is_small).then_some(
            "2 has a small order modulo the field's degree, so Weil descent breaks some curves \
             over this field",
        )
    }

    pub(crate) fn from_parameters(
        parameters: &CurveParameters,
        allow_custom: bool,
    ) -> Result<Self> {
        let backend = backend::current()?;
        if let Some(curve) = Self::all().find(|curve| parameters.describe(curve)) {
            return Ok(curve);
        }
        parameters.check_not_oakley()?;
        let Field(field) = Field::new(parameters.exponents)?;
        if !allow_custom {
            return Err(Error::CustomCurve);
        }
        let too_wide = Error::parameters("a coefficient or n is wider than the field");
        let [Ok(a), Ok(b), Ok(n)] = [parameters.a, parameters.b, parameters.order]
            .map(|bytes| point::element(&field, bytes))
        else {
            return Err(too_wide);
        };
        check_sizes(field.degree(), &n)?;
        let cofactor = (parameters.cofactor).unwrap_or_else(|| likely_cofactor(field.degree(), &n));
        let generator = decode_generator(backend, &field, &a, &b, parameters.generator)?;
        let group = Group::new(field, &a, &b, &generator, &n, cofactor).map_err(Error::invalid)?;
        Self::from_group(group, true)
    }

    /// The named curve that equals `group`, or else a validated custom one.
    pub(crate) fn from_group(group: Group, allow_custom: bool) -> Result<Self> {
        if let Some(curve) = Self::all().find(|curve| same_parameters(curve.group(), &group)) {
            return Ok(curve);
        }
        if !allow_custom {
            return Err(Error::CustomCurve);
        }
        check_strength(&group)?;
        Ok(Self(Inner::Custom(Arc::new(group))))
    }

    /// This curve with another generator of the same subgroup.
    pub(crate) fn with_generator(&self, generator: &Affine) -> Result<Self> {
        let old = self.group();
        if generator == old.generator() {
            return Ok(self.clone());
        }
        let (field, n) = (old.field().clone(), old.order().n());
        let group = Group::new(field, old.a(), old.b(), generator, n, old.cofactor());
        Ok(Self(Inner::Custom(Arc::new(
            group.map_err(Error::invalid)?,
        ))))
    }
}

fn require(condition: bool, fault: &'static str) -> Result<()> {
    (condition.then_some(())).ok_or(Error::parameters(fault))
}

/// These bounds give n > 4 sqrt(2^m), so only one multiple of n lies within Hasse's bound, and
/// the cofactor that `Group::new` accepts is the true one.
fn check_sizes(m: usize, n: &Words) -> Result<()> {
    let bits = words::bit_length_vartime(n);
    require(
        bits >= MIN_ORDER_BITS,
        "the order n has fewer than 112 bits",
    )?;
    require(m <= bits + MAX_COFACTOR_BITS, "the cofactor is over 2^32")
}

/// 2^m/n, rounded, from the top 80 bits of an n that has passed [`check_sizes`].
fn likely_cofactor(m: usize, n: &Words) -> u64 {
    let dropped = words::bit_length_vartime(n) - 80;
    let [low, high, ..] = words::shr(n, dropped);
    let top = u128::from(high) << 64 | u128::from(low);
    (((1 << (m - dropped)) + top / 2) / top) as u64
}

/// What `Group::new` leaves to its caller.
fn check_strength(group: &Group) -> Result<()> {
    let (m, order) = (group.field().degree(), group.order());
    check_sizes(m, order.n())?;
    require(
        (2..m).all(|divisor| m % divisor != 0),
        "the field's degree is composite, which lays the curve open to Weil descent",
    )?;
    require(
        !has_small_embedding(order, 100 * m),
        "the embedding degree is small, which lays the curve open to the MOV attack",
    )?;
    require(is_prime(order)?, "the order n is not prime")
}

/// Whether n divides 2^k - 1 for some k below `bound`.
fn has_small_embedding(order: &Order, bound: usize) -> bool {
    let mut power = words::ONE;
    (1..bound).any(|_| {
        power = order.add(&power, &power);
        power == words::ONE
    })
}

/// Miller-Rabin. The 64 bases come from hashing n, so whoever chooses a composite n cannot choose
/// them, and it passes with probability below 2^-128.
fn is_prime(order: &Order) -> Result<bool> {
    let minus_one = order.neg(&words::ONE);
    let twos = (1..order.bits()).find(|&i| words::bit(&minus_one, i) == 1);
    let twos = twos.unwrap_or(1);
    let mut seed = Bytes::from_words(order.n(), MAX_LEN);
    for _ in 0..64 {
        let mut wide = Bytes::new();
        for _ in 0..3 {
            seed = Hash::Sha256.digest(&seed)?;
            wide.push(&seed);
        }
        let base = order.reduce_be_bytes(&wide);
        let mut power = (twos..order.bits()).rev().fold(words::ONE, |power, i| {
            let square = order.mul(&power, &power);
            match words::bit(&minus_one, i) {
                1 => order.mul(&square, &base),
                _ => square,
            }
        });
        let passes = power == words::ONE
            || (0..twos).any(|_| {
                let square = order.mul(&power, &power);
                core::mem::replace(&mut power, square) == minus_one
            });
        if !passes {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Decodes a point before there is a group to do it. With z = y/x the curve's equation becomes
/// z^2 + z = x + a + b/x^2; if that has no root, the result is off the curve.
fn decode_generator(
    backend: Backend,
    field: &Modulus,
    a: &Words,
    b: &Words,
    bytes: &[u8],
) -> Result<Affine> {
    let fault = |_| Error::parameters("the base point is not a well-formed point");
    let encoded = Encoded::split(field, bytes).map_err(fault)?;
    let (x, inverse) = (encoded.x, field.invert(backend, &encoded.x));
    let y = encoded.y.unwrap_or_else(|| {
        let quotient = field.mul(backend, b, &field.sqr(backend, &inverse));
        let (mut z, _) = field.solve_quadratic(backend, &words::xor(&words::xor(&x, a), &quotient));
        z[0] = z[0] & !1 | encoded.bit;
        field.mul(backend, &x, &z)
    });
    (encoded.check_hybrid_bit(|| field.mul(backend, &y, &inverse)[0] & 1)).map_err(fault)?;
    Ok(Affine { x, y })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(n: u128) -> Order {
        Order::new(&integer(&n.to_be_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn strong_pseudoprimes_fail_the_primality_test() {
        // They pass for every prime base up to 7, 23 and 41.
        for n in [3215031751, 3825123056546413051, 3317044064679887385961981] {
            assert_eq!(is_prime(&order(n)), Ok(false), "{n}");
        }
        for n in [(1 << 127) - 1, (1 << 64) - (1 << 32) + 1] {
            assert_eq!(is_prime(&order(n)), Ok(true), "{n}");
        }
    }

    #[test]
    fn the_embedding_test_finds_the_order_of_two() {
        assert!(has_small_embedding(&order((1 << 127) - 1), 128));
        assert!(!has_small_embedding(&order((1 << 127) - 1), 127));
    }

    #[test]
    fn hasse_gives_every_named_cofactor() {
        for curve in Curve::all() {
            let found = likely_cofactor(curve.degree(), curve.group().order().n());
            assert_eq!(found, curve.cofactor(), "{curve}");
        }
    }
}
