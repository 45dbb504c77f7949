//! Points of the prime-order subgroup, and their SEC 1 encodings.

use core::str::FromStr;
use core::{fmt, hash};

use bincurve_arith::cpu::Backend;
use bincurve_arith::{Affine, Group, Modulus, Words, words};

use crate::base::backend;
use crate::base::bytes;
use crate::base::wiping::Work;
use crate::text::chars;
use crate::{Bytes, Curve, Error, Result, Scalar, SecretScalar};

/// How SEC 1 and X9.62 write a point. The bit in the first byte is the low bit of y/x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PointForm {
    /// `04`, x and y.
    #[default]
    Uncompressed,
    /// `02` or `03`, and x.
    Compressed,
    /// `06` or `07`, x and y.
    Hybrid,
}

impl PointForm {
    fn name(self) -> &'static str {
        match self {
            Self::Uncompressed => "uncompressed",
            Self::Compressed => "compressed",
            Self::Hybrid => "hybrid",
        }
    }

    /// The form of an encoded finite point.
    pub(crate) fn of(encoded: &[u8]) -> Option<Self> {
        match encoded.first()? {
            2 | 3 => Some(Self::Compressed),
            4 => Some(Self::Uncompressed),
            6 | 7 => Some(Self::Hybrid),
            _ => None,
        }
    }
}

impl FromStr for PointForm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let reason = "it must be compressed, uncompressed or hybrid";
        [Self::Uncompressed, Self::Compressed, Self::Hybrid]
            .into_iter()
            .find(|form| chars::same_name(form.name(), name))
            .ok_or(Error::malformed("point form", reason))
    }
}

impl fmt::Display for PointForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A point in a curve's subgroup of prime order, perhaps the point at infinity.
///
/// Arithmetic is constant-time in the points as well as the scalars, unless its name says `vartime`.
/// But `Debug` prints a point, and dropping one does not wipe it: for a shared secret, use
/// [`SecretKey::derive`](crate::SecretKey::derive).
#[derive(Clone)]
pub struct Point {
    pub(crate) curve: Curve,
    pub(crate) backend: Backend,
    pub(crate) affine: Affine,
}

impl Point {
    /// Wraps a point that is known to be in the subgroup.
    pub(crate) fn trusted(curve: &Curve, affine: Affine) -> Result<Self> {
        Ok(Self {
            curve: curve.clone(),
            backend: backend::current()?,
            affine,
        })
    }

    /// Another point on the same curve.
    pub(crate) fn with(&self, affine: Affine) -> Self {
        Self {
            curve: self.curve.clone(),
            backend: self.backend,
            affine,
        }
    }

    /// Decodes any [`PointForm`], or `00` for infinity. Checks the range, the curve's equation
    /// and the subgroup.
    pub fn from_bytes(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        if bytes == [0] {
            return curve.infinity();
        }
        let (group, backend) = (curve.group(), backend::current()?);
        let encoded = Encoded::split(group.field(), bytes)?;
        let affine = match encoded.y {
            Some(y) => Affine { x: encoded.x, y },
            None => {
                (group.decompress(backend, &encoded.x, encoded.bit)).ok_or(Error::NotOnCurve)?
            }
        };
        check_member(group, backend, &affine)?;
        encoded.check_hybrid_bit(|| group.compression_bit(backend, &affine))?;
        Self::trusted(curve, affine)
    }

    /// A finite point from big-endian coordinates, checked as in [`from_bytes`](Self::from_bytes).
    pub fn from_coordinates(curve: &Curve, x: &[u8], y: &[u8]) -> Result<Self> {
        let field = curve.group().field();
        let (x, y) = (element(field, x)?, element(field, y)?);
        let point = Self::trusted(curve, Affine { x, y })?;
        check_member(curve.group(), point.backend, &point.affine)?;
        Ok(point)
    }

    /// The encoding. Infinity is `00` in every form.
    pub fn to_bytes(&self, form: PointForm) -> Bytes {
        if self.is_infinity() {
            return Bytes::from_slice(&[0]);
        }
        let bit = || (self.curve.group()).compression_bit(self.backend, &self.affine) as u8;
        let mut out = Bytes::from_slice(&[match form {
            PointForm::Uncompressed => 4,
            PointForm::Compressed => 2 | bit(),
            PointForm::Hybrid => 6 | bit(),
        }]);
        out.push_words(&self.affine.x, self.curve.field_len());
        if form != PointForm::Compressed {
            out.push_words(&self.affine.y, self.curve.field_len());
        }
        out
    }

    /// x, as wide as the field, or `None` at infinity.
    pub fn x(&self) -> Option<Bytes> {
        (!self.is_infinity()).then(|| self.curve.element_bytes(&self.affine.x))
    }

    /// y, as wide as the field, or `None` at infinity.
    pub fn y(&self) -> Option<Bytes> {
        (!self.is_infinity()).then(|| self.curve.element_bytes(&self.affine.y))
    }

    /// Whether this is the identity.
    pub fn is_infinity(&self) -> bool {
        // Declassified: the caller asks for it, or sees it in the length of an encoding.
        self.affine.is_infinity().declassify()
    }

    /// The point's curve.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    /// The sum. Fails if the curves differ.
    pub fn add(&self, other: &Self) -> Result<Self> {
        self.curve.same(&other.curve)?;
        Ok(self.with((self.curve.group()).add(self.backend, &self.affine, &other.affine)))
    }

    /// The difference. Fails if the curves differ.
    pub fn sub(&self, other: &Self) -> Result<Self> {
        self.add(&other.neg())
    }

    /// The negative.
    pub fn neg(&self) -> Self {
        self.with(self.affine.neg())
    }

    /// Twice the point.
    pub fn double(&self) -> Self {
        self.with((self.curve.group()).add(self.backend, &self.affine, &self.affine))
    }

    /// kP. Fails if the curves differ.
    pub fn mul(&self, k: &SecretScalar) -> Result<Self> {
        self.curve.depth(Work::Multiply).run(|| {
            self.curve.same(&k.curve)?;
            Ok(self.with((self.curve.group()).mul(self.backend, &k.value, &self.affine)))
        })
    }

    /// kG, on the scalar's curve. This is faster than [`mul`](Self::mul) on the generator.
    pub fn mul_base(k: &SecretScalar) -> Result<Self> {
        k.curve.depth(Work::Multiply).run(|| {
            let affine = k.curve.group().mul_base(backend::current()?, &k.value);
            Self::trusted(&k.curve, affine)
        })
    }

    /// uP + vQ, for public scalars and points. Fails if the curves differ.
    pub fn mul_add_vartime(u: &Scalar, p: &Self, v: &Scalar, q: &Self) -> Result<Self> {
        for curve in [&u.curve, &v.curve, &q.curve] {
            p.curve.same(curve)?;
        }
        let (group, u, v) = (p.curve.group(), &u.value, &v.value);
        Ok(p.with(if p.affine == *group.generator() {
            group.mul_base_add_vartime(p.backend, u, v, &q.affine)
        } else {
            group.mul_add_vartime(p.backend, u, &p.affine, v, &q.affine)
        }))
    }
}

impl PartialEq for Point {
    fn eq(&self, other: &Self) -> bool {
        let (p, q) = (&self.affine, &other.affine);
        // Declassified: the caller asks for it.
        self.curve == other.curve && (words::eq(&p.x, &q.x) & words::eq(&p.y, &q.y)).declassify()
    }
}

impl Eq for Point {}

impl hash::Hash for Point {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.affine.hash(state);
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoded = self.to_bytes(PointForm::Compressed);
        write!(f, "Point({}, {encoded:x})", self.curve)
    }
}

/// The parts of an encoded finite point, in range but not otherwise checked.
pub(crate) struct Encoded {
    form: PointForm,
    pub bit: u64,
    pub x: Words,
    pub y: Option<Words>,
}

impl Encoded {
    pub fn split(field: &Modulus, bytes: &[u8]) -> Result<Self> {
        let reason = "its first byte must be 02, 03, 04, 06 or 07";
        let form = PointForm::of(bytes).ok_or(Error::malformed("point", reason))?;
        let len = field.degree().div_ceil(8);
        let (what, expected) = match form {
            PointForm::Compressed => ("a compressed point on this curve", 1 + len),
            PointForm::Uncompressed => ("an uncompressed point on this curve", 1 + 2 * len),
            PointForm::Hybrid => ("a hybrid point on this curve", 1 + 2 * len),
        };
        Error::check_length(what, expected, bytes.len())?;
        let (x, y) = bytes[1..].split_at(len);
        Ok(Self {
            form,
            bit: u64::from(bytes[0] & 1),
            x: element(field, x)?,
            y: (!y.is_empty()).then(|| element(field, y)).transpose()?,
        })
    }

    /// Checks the redundant bit of a hybrid point against the low bit of y/x.
    pub fn check_hybrid_bit(&self, bit: impl FnOnce() -> u64) -> Result<()> {
        if self.form == PointForm::Hybrid && self.bit != bit() {
            let reason = "the first byte of the hybrid form disagrees with the coordinates";
            return Err(Error::malformed("point", reason));
        }
        Ok(())
    }
}

/// Reads a big-endian field element. One that is too wide is refused, not reduced.
pub(crate) fn element(field: &Modulus, bytes: &[u8]) -> Result<Words> {
    // Declassified: the error reports whether the value is in range.
    let in_range = |value: &Words| field.contains(value).declassify();
    (bytes::integer(bytes).filter(in_range)).ok_or(Error::CoordinateOutOfRange)
}

/// Checks that coordinates from outside are those of a finite point of the subgroup.
pub(crate) fn validate(group: &Group, backend: Backend, point: &Affine) -> Result<()> {
    let field = group.field();
    // Declassified: the error reports it.
    if !(field.contains(&point.x) & field.contains(&point.y)).declassify() {
        return Err(Error::CoordinateOutOfRange);
    }
    check_member(group, backend, point)
}

/// The same for coordinates that are in range.
fn check_member(group: &Group, backend: Backend, point: &Affine) -> Result<()> {
    // Declassified, both: the error reports which check failed.
    if !group.is_on_curve(backend, point).declassify() {
        Err(Error::NotOnCurve)
    } else if !group.in_subgroup(backend, point).declassify() {
        Err(Error::NotInSubgroup)
    } else {
        Ok(())
    }
}
