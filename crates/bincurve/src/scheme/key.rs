//! Key pairs for ECDSA and ECDH.

use core::fmt;

use bincurve_arith::{ct, words};

use crate::base::backend;
use crate::base::bytes::SecretWords;
use crate::base::wiping::{Depth, Kept, Work};
use crate::math::scalar;
use crate::scheme::prepared::Table;
use crate::{Bytes, Curve, Error, Point, PointForm, Random, Result, SecretBytes, SecretScalar};

/// A private key, with its public key. It is wiped on drop and hidden by `Debug`.
#[derive(Clone)]
pub struct SecretKey {
    pub(crate) d: Kept<SecretWords>,
    pub(crate) public: PublicKey,
}

impl SecretKey {
    /// Makes a key from the operating system's random generator.
    #[cfg(feature = "getrandom")]
    pub fn generate(curve: &Curve) -> Result<Self> {
        Self::generate_with(curve, &mut crate::OsRandom)
    }

    /// Makes a key from the caller's random generator.
    pub fn generate_with(curve: &Curve, rng: &mut dyn Random) -> Result<Self> {
        curve
            .depth(Work::Multiply)
            .run(|| Self::new(curve, &scalar::random(curve.group().order(), rng)?))
    }

    /// Reads a big-endian integer from 1 to n - 1, with any number of leading zeros.
    pub fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        (curve.depth(Work::Multiply))
            .run(|| Self::new(curve, &scalar::read(curve.group().order(), bytes)?.into()))
    }

    /// The key whose scalar is `d`, which must not be zero.
    pub fn from_scalar(d: &SecretScalar) -> Result<Self> {
        d.curve
            .depth(Work::Multiply)
            .run(|| Self::new(&d.curve, &d.value))
    }

    fn new(curve: &Curve, d: &SecretWords) -> Result<Self> {
        // Declassified: the error reports it.
        if words::is_zero(d).declassify() {
            return Err(Error::ScalarOutOfRange);
        }
        let mut point = Point::trusted(curve, curve.group().mul_base(backend::current()?, d))?;
        // Declassified: this is the public key.
        ct::declassify(&mut point.affine);
        Ok(Self {
            d: Kept::new(d),
            public: PublicKey::bare(point),
        })
    }

    /// The scalar, big-endian and as wide as n.
    pub fn to_bytes(&self) -> SecretBytes {
        Depth::SCALAR.run(|| SecretBytes::from_words(&self.d, self.curve().order_len()))
    }

    /// The scalar.
    pub fn to_scalar(&self) -> SecretScalar {
        Depth::SCALAR.run(|| SecretScalar::new(self.curve(), self.d.0))
    }

    /// The key's curve.
    pub fn curve(&self) -> &Curve {
        self.public.curve()
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SecretKey({}, ..)", self.curve())
    }
}

/// A public key: a finite point of the prime-order subgroup, which operations may leak.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicKey {
    pub(crate) point: Point,
    pub(super) table: Table,
}

impl PublicKey {
    pub(super) fn bare(point: Point) -> Self {
        let table = Table::default();
        Self { point, table }
    }

    /// Decodes any [`PointForm`]. Checks the range, the curve's equation and the subgroup.
    pub fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        Self::from_point(&Point::from_bytes(curve, bytes)?)
    }

    /// A key from big-endian coordinates, checked as in [`from_bytes`](Self::from_bytes).
    pub fn from_coordinates(curve: &Curve, x: &[u8], y: &[u8]) -> Result<Self> {
        Self::from_point(&Point::from_coordinates(curve, x, y)?)
    }

    /// Makes a finite point public.
    pub fn from_point(point: &Point) -> Result<Self> {
        if point.is_infinity() {
            return Err(Error::PointAtInfinity);
        }
        let mut point = point.clone();
        // Declassified: the caller makes it a public key.
        ct::declassify(&mut point.affine);
        Ok(Self::bare(point))
    }

    /// The encoded point.
    pub fn to_bytes(&self, form: PointForm) -> Bytes {
        self.point.to_bytes(form)
    }

    /// x, as wide as the field.
    pub fn x(&self) -> Bytes {
        self.curve().element_bytes(&self.point.affine.x)
    }

    /// y, as wide as the field.
    pub fn y(&self) -> Bytes {
        self.curve().element_bytes(&self.point.affine.y)
    }

    /// The point.
    pub fn to_point(&self) -> Point {
        self.point.clone()
    }

    /// The key's curve.
    pub fn curve(&self) -> &Curve {
        &self.point.curve
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PublicKey").field(&self.point).finish()
    }
}
