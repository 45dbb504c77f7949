//! Binary fields and their elements.

use core::{fmt, hash};

use bincurve_arith::cpu::Backend;
use bincurve_arith::{Modulus, Words, words};

use crate::base::backend;
use crate::math::point;
use crate::{Bytes, Error, Result};

/// GF(2^m) in a polynomial basis.
#[derive(Clone, PartialEq, Eq)]
pub struct Field(pub(crate) Modulus);

impl Field {
    /// The field whose reduction polynomial has these exponents, from m down to 0, such as
    /// `[233, 74, 0]`. The polynomial must be irreducible, and m at most 576.
    #[cfg(feature = "general")]
    pub fn new(exponents: &[usize]) -> Result<Self> {
        let degree = exponents.first().map_or(0, |&m| m as u64);
        let limit = bincurve_arith::MAX_DEGREE as u64;
        Error::check_limit("the field's degree", limit, degree)?;
        Modulus::new(exponents).map(Self).map_err(Error::invalid)
    }

    /// m.
    pub fn degree(&self) -> usize {
        self.0.degree()
    }

    /// The exponents of the reduction polynomial, from m down to 0.
    pub fn exponents(&self) -> impl Iterator<Item = usize> {
        self.0.exponents()
    }

    /// The length of an element, in bytes.
    pub fn element_len(&self) -> usize {
        self.degree().div_ceil(8)
    }

    /// The element whose coefficient of z^i is bit i of a big-endian integer below 2^m.
    pub fn element(&self, bytes: &[u8]) -> Result<FieldElement> {
        Ok(FieldElement {
            field: self.clone(),
            backend: backend::current()?,
            value: point::element(&self.0, bytes)?,
        })
    }
}

impl hash::Hash for Field {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.exponents().for_each(|exponent| exponent.hash(state));
    }
}

/// Writes the reduction polynomial, as in `z^233 + z^74 + 1`.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.exponents().try_for_each(|exponent| match exponent {
            0 => f.write_str("1"),
            1 => f.write_str("z + "),
            _ => write!(f, "z^{exponent} + "),
        })
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Field({self})")
    }
}

/// An element of a [`Field`]. Its arithmetic is constant-time.
#[derive(Clone)]
pub struct FieldElement {
    field: Field,
    backend: Backend,
    value: Words,
}

impl FieldElement {
    fn with(&self, value: Words) -> Self {
        Self {
            value,
            ..self.clone()
        }
    }

    fn same_field(&self, other: &Self) -> Result<()> {
        ((self.field == other.field).then_some(())).ok_or(Error::FieldMismatch)
    }

    /// The element's field.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// Big-endian, as wide as the field.
    pub fn to_bytes(&self) -> Bytes {
        Bytes::from_words(&self.value, self.field.element_len())
    }

    /// Whether this is zero.
    pub fn is_zero(&self) -> bool {
        // Declassified: the caller asks for it, or an error reports it.
        words::is_zero(&self.value).declassify()
    }

    /// The sum, which is also the difference. Fails if the fields differ.
    pub fn add(&self, other: &Self) -> Result<Self> {
        self.same_field(other)?;
        Ok(self.with(words::xor(&self.value, &other.value)))
    }

    /// The product. Fails if the fields differ.
    pub fn mul(&self, other: &Self) -> Result<Self> {
        self.same_field(other)?;
        Ok(self.with(self.field.0.mul(self.backend, &self.value, &other.value)))
    }

    /// The quotient. Fails if the fields differ or `other` is zero.
    pub fn div(&self, other: &Self) -> Result<Self> {
        self.mul(&other.invert()?)
    }

    /// The square.
    pub fn square(&self) -> Self {
        self.with(self.field.0.sqr(self.backend, &self.value))
    }

    /// The square root. Every element has exactly one.
    pub fn sqrt(&self) -> Self {
        self.with(self.field.0.sqrt(self.backend, &self.value))
    }

    /// The inverse. Fails on zero.
    pub fn invert(&self) -> Result<Self> {
        if self.is_zero() {
            return Err(Error::DivisionByZero);
        }
        Ok(self.with(self.field.0.invert(self.backend, &self.value)))
    }

    /// The power by a big-endian exponent of any length. 0^0 is 1.
    pub fn pow(&self, exponent: &[u8]) -> Self {
        let field = &self.field.0;
        let mut power = words::ONE;
        for byte in exponent {
            for shift in (0..8).rev() {
                power = field.sqr(self.backend, &power);
                let product = field.mul(self.backend, &power, &self.value);
                let bit = bincurve_arith::ct::Mask::from_bit(u64::from(byte >> shift & 1));
                power = words::select(bit, &product, &power);
            }
        }
        self.with(power)
    }

    /// The trace to GF(2): 0 or 1.
    pub fn trace(&self) -> u8 {
        self.field.0.trace(&self.value) as u8
    }

    /// A z with z^2 + z equal to this element, if its trace is 0. The other solution is z + 1.
    /// For odd m, z is the half-trace.
    pub fn solve_quadratic(&self) -> Option<Self> {
        let (root, exists) = self.field.0.solve_quadratic(self.backend, &self.value);
        // Declassified: the result shows whether there is a solution.
        exists.declassify().then(|| self.with(root))
    }
}

impl PartialEq for FieldElement {
    fn eq(&self, other: &Self) -> bool {
        // Declassified: the caller asks for it.
        self.field == other.field && words::eq(&self.value, &other.value).declassify()
    }
}

impl Eq for FieldElement {}

impl hash::Hash for FieldElement {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl fmt::Debug for FieldElement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FieldElement({}, {:x})", self.field, self.to_bytes())
    }
}
