//! Batches. Each releases the GIL, and uses every core on a long list.

use bincurve::gls254::{self, ELEMENT_LEN, Message};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::element::Element;
use super::scalar::{Factor, reduce};
use crate::batch::run;
use crate::convert::{Data, Items};
use crate::error::{Raised, Result};

/// The bytes that `fill` writes for `count` elements.
fn filled<'py>(
    py: Python<'py>,
    count: usize,
    fill: impl FnOnce(&mut [u8]) -> bincurve::Result<()> + Send,
) -> Result<Bound<'py, PyBytes>> {
    let write = |out: &mut [u8]| Ok(run(py, count, || fill(out))?.map_err(Raised::from)?);
    Ok(PyBytes::new_with(py, count * ELEMENT_LEN, write)?)
}

fn unwrapped(elements: &Items<'_>) -> Result<Vec<gls254::Element>> {
    let elements = elements.instances::<Element>()?;
    Ok(elements.iter().map(|element| element.inner).collect())
}

/// The bytes of `Element.hash(item, hash_name)` for each item, joined.
///
/// Releases the GIL, and uses every core on a long list.
#[pyfunction]
#[pyo3(signature = (items, hash_name = ""))]
fn gls254_hash_many<'py>(
    py: Python<'py>,
    items: Items<'_>,
    hash_name: &str,
) -> Result<Bound<'py, PyBytes>> {
    let items = items.each(|item| Ok(item.extract::<Data>()?))?;
    let messages = items.iter().map(|item| Message::new(hash_name, item));
    let messages = messages.collect::<bincurve::Result<Vec<_>>>()?;
    filled(py, messages.len(), |out| gls254::hash_many(&messages, out))
}

/// Multiplies each 32-byte element of a buffer by a SecretKey, a Scalar or an int, in constant time.
///
/// Raises `Error` naming the first item that is no element. Releases the GIL, and uses every core
/// on a long buffer.
#[pyfunction]
fn gls254_mul_many<'py>(
    py: Python<'py>,
    key: Factor,
    elements: Data<'_>,
) -> Result<Bound<'py, PyBytes>> {
    filled(py, elements.len() / ELEMENT_LEN, |out| {
        gls254::mul_many(&key.0, &elements, out)
    })
}

/// The 32 bytes of the sum of the 32-byte elements of a buffer.
///
/// Raises `Error` naming the first item that is no element. Releases the GIL, and uses every core
/// on a long buffer.
#[pyfunction]
fn gls254_sum_many<'py>(py: Python<'py>, elements: Data<'_>) -> Result<Bound<'py, PyBytes>> {
    let sum = run(py, elements.len() / ELEMENT_LEN, || {
        gls254::sum_many(&elements)
    })??;
    Ok(PyBytes::new(py, &sum.to_bytes()))
}

/// The sum of scalars[i] * elements[i], in constant time.
///
/// Releases the GIL, and uses every core on a long list.
#[pyfunction]
fn gls254_msm(py: Python<'_>, scalars: Items<'_>, elements: Items<'_>) -> Result<Element> {
    let scalars = scalars.each(|k| Ok(k.extract::<Factor>()?.0))?;
    let elements = unwrapped(&elements)?;
    Ok(run(py, elements.len(), || gls254::msm(&scalars, &elements))??.into())
}

/// As `msm`, and faster on long lists. Its time depends on the scalars, so it takes only ints, and
/// they must be public.
#[pyfunction]
fn gls254_msm_vartime(py: Python<'_>, scalars: Items<'_>, elements: Items<'_>) -> Result<Element> {
    let scalars = scalars.each(|k| Ok(gls254::Scalar::reduce(&reduce(k.extract()?).to_bytes())))?;
    let elements = unwrapped(&elements)?;
    Ok(run(py, elements.len(), || {
        gls254::msm_vartime(&scalars, &elements)
    })??
    .into())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(gls254_hash_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_mul_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_sum_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_msm, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_msm_vartime, module)?)
}
