//! Key pairs.

use core::fmt;

use bincurve_arith::words;

use super::{ByteOrder, point};
use crate::base::backend;
use crate::base::bytes::SecretWords;
use crate::base::wiping::{Depth, Kept};
use crate::{Bytes, Curve, Error, Point, Random, Result, SecretBytes};

/// The standard's curves have prime m, and a of 0 or 1. Its encodings hold no others.
pub(crate) fn check_curve(curve: &Curve) -> Result<()> {
    if curve.degree() % 2 == 1 && [words::ZERO, words::ONE].contains(curve.group().a()) {
        return Ok(());
    }
    Err(Error::UnusableCurve {
        name: curve.name(),
        reason: "DSTU 4145 needs a field of odd degree, and a coefficient a of 0 or 1",
    })
}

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
        Self::from_pair(crate::SecretKey::generate_with(curve, rng)?)
    }

    /// Reads a big-endian integer from 1 to n - 1, with any number of leading zeros.
    pub fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        Self::from_pair(crate::SecretKey::from_bytes(curve, bytes)?)
    }

    /// Turns (d, dG) into (d, -dG).
    pub(crate) fn from_pair(pair: crate::SecretKey) -> Result<Self> {
        let point = pair.public.point.neg();
        Ok(Self {
            public: PublicKey::new(crate::PublicKey::bare(point))?,
            d: pair.d,
        })
    }

    /// The scalar d, big-endian and as wide as n.
    pub fn to_bytes(&self) -> SecretBytes {
        Depth::SCALAR.run(|| SecretBytes::from_words(&self.d, self.curve().order_len()))
    }

    /// The key's curve, with its base point.
    pub fn curve(&self) -> &Curve {
        self.public.curve()
    }

    /// The public key, -dG.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dstu::SecretKey({}, ..)", self.curve())
    }
}

/// A public key: a finite point Q of the prime-order subgroup.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicKey(pub(crate) crate::PublicKey);

impl PublicKey {
    pub(crate) fn new(key: crate::PublicKey) -> Result<Self> {
        check_curve(key.curve()).map(|()| Self(key))
    }

    /// Decodes the standard's compressed form, which is as wide as the field and is not SEC 1's.
    /// Checks the range, the curve's equation and the subgroup.
    pub fn from_bytes(curve: &Curve, bytes: &[u8], order: ByteOrder) -> Result<Self> {
        check_curve(curve)?;
        let what = "a compressed DSTU 4145 point on this curve";
        Error::check_length(what, curve.field_len(), bytes.len())?;
        let (group, backend) = (curve.group(), backend::current()?);
        let x = point::element(group.field(), bytes, order)?;
        let affine = point::decompress(backend, group.field(), [group.a(), group.b()], x)?;
        crate::math::point::validate(group, backend, &affine)?;
        let point = Point::trusted(curve, affine)?;
        Ok(Self(crate::PublicKey::bare(point)))
    }

    /// A key from big-endian coordinates, checked as in [`from_bytes`](Self::from_bytes).
    pub fn from_coordinates(curve: &Curve, x: &[u8], y: &[u8]) -> Result<Self> {
        Self::new(crate::PublicKey::from_coordinates(curve, x, y)?)
    }

    /// The standard's compressed form.
    ///
    /// It does not identify the key, which may have a base point of its own: compare keys with `==`.
    pub fn to_bytes(&self, order: ByteOrder) -> Bytes {
        point::compress(&self.0.point, order)
    }

    /// x, big-endian and as wide as the field.
    pub fn x(&self) -> Bytes {
        self.0.x()
    }

    /// y, big-endian and as wide as the field.
    pub fn y(&self) -> Bytes {
        self.0.y()
    }

    /// The key's curve, with its base point.
    pub fn curve(&self) -> &Curve {
        self.0.curve()
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.to_bytes(ByteOrder::Little);
        write!(f, "dstu::PublicKey({}, {bytes:x})", self.curve())
    }
}
