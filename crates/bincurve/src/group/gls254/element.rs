//! Elements of GLS254.

use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};
use core::{fmt, hash, slice};

use bincurve_arith::ct::{self, Mask};
use bincurve_arith::gls254::{GENERATOR, Gls254, Point};

use super::{ELEMENT_LEN, Message, Scalar, SecretScalar, arithmetic, sized};
use crate::base::wiping::Depth;
use crate::{Bytes, Error, Result};

/// An element of the group, perhaps the identity, with `+`, `-`, and `*` by a scalar.
///
/// Everything is constant-time in elements as well as scalars. But `Debug` prints an element, and
/// dropping one does not wipe it: for a shared secret, use [`SecretKey::derive`](super::SecretKey::derive).
#[derive(Clone, Copy)]
pub struct Element {
    pub(super) group: Gls254,
    pub(super) point: Point,
}

impl Element {
    /// Another element on the same back end.
    pub(super) fn with(&self, point: Point) -> Self {
        Self { point, ..*self }
    }

    /// The neutral element, whose bytes are all zero.
    pub fn identity() -> Result<Self> {
        let (group, point) = (arithmetic()?, Point::IDENTITY);
        Ok(Self { group, point })
    }

    /// The generator G.
    pub fn generator() -> Result<Self> {
        Ok(Self::identity()?.with(GENERATOR))
    }

    /// kG. This is faster than multiplying [`generator`](Self::generator).
    pub fn mul_base(k: &SecretScalar) -> Result<Self> {
        Depth::GLS254_BASE.run(|| {
            let group = arithmetic()?;
            let point = group.mul_base(&k.0);
            Ok(Self { group, point })
        })
    }

    /// Decodes 32 bytes. Each element has one encoding, and about half of all field elements are one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let bytes = sized::<ELEMENT_LEN>("a GLS254 element", bytes)?;
        let mut element = Self::identity()?;
        let out = slice::from_mut(&mut element.point);
        let mut refused = element.group.decode(slice::from_ref(bytes), out);
        // Declassified, both: the error reports which check failed.
        ct::declassify(&mut refused);
        if refused == 0 {
            Ok(element)
        } else if Mask::from_bit(u64::from((bytes[15] | bytes[31]) >> 7)).declassify() {
            Err(Error::CoordinateOutOfRange)
        } else {
            Err(Error::NotOnCurve)
        }
    }

    /// The encoding.
    pub fn to_bytes(&self) -> [u8; ELEMENT_LEN] {
        let mut out = [0; ELEMENT_LEN];
        (self.group).encode(slice::from_ref(&self.point), slice::from_mut(&mut out));
        out
    }

    /// Hashes to an element whose logarithm nobody knows.
    ///
    /// The format has no domain tag, so begin the data with one of your protocol's own.
    pub fn hash<'a>(message: impl Into<Message<'a>>) -> Result<Self> {
        let mut element = Self::identity()?;
        let out = slice::from_mut(&mut element.point);
        element.group.map(&[message.into().seeds()], out);
        Ok(element)
    }

    /// Whether this is the neutral element.
    pub fn is_identity(&self) -> bool {
        // Declassified: the caller asks for it.
        self.point.is_identity().declassify()
    }
}

impl Add for Element {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(self.group.add(&self.point, &other.point))
    }
}

impl Sub for Element {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(self.group.add(&self.point, &other.point.neg()))
    }
}

impl AddAssign for Element {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Element {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Element {
    type Output = Self;

    fn neg(self) -> Self {
        self.with(self.point.neg())
    }
}

impl Mul<&SecretScalar> for Element {
    type Output = Self;

    fn mul(self, k: &SecretScalar) -> Self {
        Depth::GLS254.run(|| self.with(self.group.mul(&k.0, &self.point)))
    }
}

impl Mul<&Scalar> for Element {
    type Output = Self;

    fn mul(self, k: &Scalar) -> Self {
        self.with(self.group.mul(&k.0, &self.point))
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        // Declassified: the caller asks for it.
        self.group.equal(&self.point, &other.point).declassify()
    }
}

impl Eq for Element {}

impl hash::Hash for Element {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        state.write(&self.to_bytes());
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Element({:x})", Bytes::from_slice(&self.to_bytes()))
    }
}
