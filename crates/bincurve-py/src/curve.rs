//! Curves and their points.

use std::hash::{Hash, Hasher};

use bincurve::{CurveParameters, PointForm, Scalar, SecretScalar};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple, PyType};

use crate::convert::{Data, Integer, Items, Recipe, int, wrong_type};
use crate::error::Result;
use crate::field::Field;
use crate::threads;

/// A binary curve y^2 + xy = x^3 + ax^2 + b, with a generator of prime order.
///
/// `name` is a SEC, NIST, X9.62, WTLS or DSTU name in any case, or an OID.
#[pyclass(module = "bincurve", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Curve(pub bincurve::Curve);

/// A `Curve`, or a curve's name.
pub struct CurveOrName(pub bincurve::Curve);

impl FromPyObject<'_, '_> for CurveOrName {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(curve) = object.cast::<Curve>() {
            return Ok(Self(curve.get().0.clone()));
        }
        let name = (object.extract()).map_err(|_| wrong_type("a Curve or its name", &object))?;
        Ok(Self(Curve::new(name)?.0))
    }
}

/// An integer modulo the order, as either kind of scalar.
macro_rules! scalar {
    ($type:ident, $curve:expr, $integer:expr) => {{
        let (
            curve,
            Integer {
                negative,
                magnitude,
            },
        ) = ($curve, $integer);
        let value = $type::from_bytes(curve, &magnitude);
        let value = value.unwrap_or_else(|_| $type::reduce(curve, &magnitude));
        if negative { value.neg() } else { value }
    }};
}

#[pymethods]
impl Curve {
    #[new]
    fn new(name: &str) -> Result<Self> {
        Ok(Self(name.parse()?))
    }

    /// A curve from its parameters, which are validated in full.
    ///
    /// `exponents` are those of the reduction polynomial, from m down to 0. `generator` is an
    /// encoded point. Parameters that match a named curve give that curve.
    #[classmethod]
    #[pyo3(signature = (exponents, a, b, generator, order, cofactor = None))]
    fn custom(
        class: &Bound<'_, PyType>,
        exponents: Vec<usize>,
        a: Integer,
        b: Integer,
        generator: Data<'_>,
        order: Integer,
        cofactor: Option<u64>,
    ) -> Result<Self> {
        let (a, b, order) = (
            a.unsigned("a")?,
            b.unsigned("b")?,
            order.unsigned("the order")?,
        );
        let parameters = CurveParameters::new(&exponents, a, b, &generator, order);
        let curve = bincurve::Curve::custom(&parameters.cofactor(cofactor))?;
        warn_if_weak(class.py(), &curve)?;
        Ok(Self(curve))
    }

    /// The main name, such as "sect283k1", or "custom".
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// NIST's name, such as "K-283", or None.
    #[getter]
    fn nist_name(&self) -> Option<&'static str> {
        self.0.nist_name()
    }

    /// The object identifier in dotted form, or None.
    #[getter]
    fn oid(&self) -> Option<&'static str> {
        self.0.oid()
    }

    /// What the curve's standard says of it today, in one word.
    #[getter]
    fn standing(&self) -> &'static str {
        self.0.standing().name()
    }

    /// The strength against generic attacks: half the bits of the order.
    #[getter]
    fn security_bits(&self) -> usize {
        self.0.security_bits()
    }

    /// The field of the coordinates.
    #[getter]
    fn field(&self) -> Field {
        Field(self.0.field())
    }

    /// The coefficient a.
    #[getter]
    fn a<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &self.0.a())
    }

    /// The coefficient b.
    #[getter]
    fn b<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &self.0.b())
    }

    /// n, the order of the generator.
    #[getter]
    fn order<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &self.0.order())
    }

    /// h: the curve has h * n points.
    #[getter]
    fn cofactor(&self) -> u64 {
        self.0.cofactor()
    }

    /// The generator G. Its multiples come from a table, so they are faster than other points'.
    #[getter]
    fn generator(&self) -> Result<Point> {
        Ok(Point {
            inner: self.0.generator()?,
            from_generator: true,
        })
    }

    /// The point at infinity.
    #[getter]
    fn infinity(&self) -> Result<Point> {
        Ok(self.0.infinity()?.into())
    }

    /// Decodes a SEC 1 point, or b"\0" for infinity. It must be in the prime-order subgroup.
    fn point(&self, encoded: Data<'_>) -> Result<Point> {
        Ok(bincurve::Point::from_bytes(&self.0, &encoded)?.into())
    }

    /// Decodes the 30 bytes of c-xs233, on K-233 or B-233.
    fn point_from_xs233(&self, data: Data<'_>) -> Result<Point> {
        Ok(bincurve::Point::from_xs233(&self.0, &data)?.into())
    }

    /// The point (x, y), which must be in the prime-order subgroup.
    fn point_from_coordinates(&self, x: Integer, y: Integer) -> Result<Point> {
        let (x, y) = (x.unsigned("x")?, y.unsigned("y")?);
        Ok(bincurve::Point::from_coordinates(&self.0, x, y)?.into())
    }

    /// The sum of scalars[i] * points[i]. Its time depends on them, so they must be public.
    ///
    /// Releases the GIL, and uses every core on a long list.
    fn msm_vartime<'py>(
        &self,
        scalars: &Bound<'py, PyAny>,
        points: &Bound<'py, PyAny>,
    ) -> Result<Point> {
        // Terms are cheap, and the more of them go together the cheaper each is.
        const FIRST_SLICE: usize = 4096;
        let py = points.py();
        let [scalars, points] = Items::in_step([("scalars", scalars), ("points", points)])?;
        let scalars = scalars.each(|k| Ok(scalar!(Scalar, &self.0, k.extract()?)))?;
        let points = points.each(|point| {
            Ok(point
                .cast::<Point>()
                .map_err(PyErr::from)?
                .get()
                .inner
                .clone())
        })?;
        let sums = threads::in_slices(py, points.len(), FIRST_SLICE, |slice| {
            self.0.msm_vartime(&scalars[slice.clone()], &points[slice])
        })?;
        let sum = sums.into_iter().reduce(|a, b| a?.add(&b?));
        Ok(sum.expect("there is at least one slice")?.into())
    }

    fn __str__(&self) -> &'static str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("Curve('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, Bound<'py, PyTuple>> {
        let class = py.get_type::<Self>();
        if !self.0.is_custom() {
            return Ok((class.into_any(), PyTuple::new(py, [self.name()])?));
        }
        let parameters = (
            self.field().exponents(py)?,
            self.a(py)?,
            self.b(py)?,
            self.generator()?.__bytes__(py),
            self.order(py)?,
            self.cofactor(),
        );
        Ok((class.getattr("custom")?, parameters.into_pyobject(py)?))
    }
}

/// A point of a curve's prime-order subgroup, with the operators +, - and * by an int.
///
/// The arithmetic is constant-time in points and scalars. Python's own handling of an int is not.
/// A point prints and pickles, so for a shared secret use `SecretKey.derive`.
#[pyclass(module = "bincurve", frozen, eq, hash)]
pub struct Point {
    pub inner: bincurve::Point,
    /// Whether it came from `Curve.generator`. Comparing with G would branch on a secret point.
    from_generator: bool,
}

impl From<bincurve::Point> for Point {
    fn from(inner: bincurve::Point) -> Self {
        Self {
            inner,
            from_generator: false,
        }
    }
}

impl PartialEq for Point {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Hash for Point {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.hash(state);
    }
}

#[pymethods]
impl Point {
    /// The point's curve.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.inner.curve().clone())
    }

    /// The affine x, or None at infinity.
    #[getter]
    fn x<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.inner.x().map(|x| int(py, &x)).transpose()
    }

    /// The affine y, or None at infinity.
    #[getter]
    fn y<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.inner.y().map(|y| int(py, &y)).transpose()
    }

    /// Whether this is the identity.
    #[getter]
    fn is_infinity(&self) -> bool {
        self.inner.is_infinity()
    }

    /// The SEC 1 encoding: "uncompressed", "compressed" or "hybrid". Infinity is b"\0".
    ///
    /// On K-233 and B-233, "xs233" gives the 30 bytes of c-xs233.
    #[pyo3(signature = (form = "uncompressed"))]
    fn to_bytes<'py>(&self, py: Python<'py>, form: &str) -> Result<Bound<'py, PyBytes>> {
        if form == "xs233" {
            return Ok(PyBytes::new(py, &self.inner.to_xs233()?));
        }
        Ok(PyBytes::new(py, &self.inner.to_bytes(form.parse()?)))
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.inner.to_bytes(PointForm::Uncompressed))
    }

    fn __add__(&self, other: &Self) -> Result<Self> {
        Ok(self.inner.add(&other.inner)?.into())
    }

    fn __sub__(&self, other: &Self) -> Result<Self> {
        Ok(self.inner.sub(&other.inner)?.into())
    }

    fn __neg__(&self) -> Self {
        self.inner.neg().into()
    }

    fn __mul__(&self, k: Integer) -> Result<Self> {
        let k = scalar!(SecretScalar, self.inner.curve(), k);
        let product = match self.from_generator {
            true => bincurve::Point::mul_base(&k),
            false => self.inner.mul(&k),
        };
        Ok(product?.into())
    }

    fn __rmul__(&self, k: Integer) -> Result<Self> {
        self.__mul__(k)
    }

    fn __repr__(&self) -> String {
        let encoded = self.inner.to_bytes(PointForm::Compressed);
        format!("<Point on {}: {encoded:x}>", self.inner.curve())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py, (Bound<'py, PyBytes>,)> {
        let decode = self.curve().into_bound_py_any(py)?.getattr("point")?;
        Ok((decode, (self.__bytes__(py),)))
    }
}

/// Every named curve.
#[pyfunction]
fn curves() -> Vec<Curve> {
    bincurve::Curve::all().map(Curve).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Curve>()?;
    module.add_class::<Point>()?;
    module.add_function(wrap_pyfunction!(curves, module)?)
}

/// Warns of a custom curve that passed validation, but may be weak.
pub fn warn_if_weak(py: Python<'_>, curve: &bincurve::Curve) -> PyResult<()> {
    (curve.weakness()).map_or(Ok(()), |weakness| crate::store::warn(py, weakness))
}
