//! Batches. Each releases the GIL, and uses every core on a long list.

use bincurve::gls254::{self, ELEMENT_LEN, Message};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::element::Element;
use super::scalar::{Factor, reduce};
use crate::convert::{Data, Items};
use crate::error::{Raised, Result};
use crate::threads::{SHORT, in_slices};

/// The bytes that `fill` writes for `count` elements.
fn filled(
    count: usize,
    fill: impl FnOnce(&mut [u8]) -> bincurve::Result<()>,
) -> bincurve::Result<Vec<u8>> {
    let mut out = vec![0; count * ELEMENT_LEN];
    fill(&mut out).map(|()| out)
}

/// The results of `work` on consecutive parts of a buffer of elements.
fn on_buffer<T: Send>(
    py: Python<'_>,
    buffer: &[u8],
    work: impl Fn(&[u8]) -> bincurve::Result<T> + Sync,
) -> Result<Vec<T>> {
    let (elements, []) = buffer.as_chunks::<ELEMENT_LEN>() else {
        let len = buffer.len();
        return Err(Raised::unusable(format!(
            "the buffer of elements has {len} bytes, which is not a multiple of 32"
        )));
    };
    let parts = in_slices(py, elements.len(), SHORT, |range| {
        (range.start, work(elements[range].as_flattened()))
    })?;
    let numbered = |(start, part): (usize, bincurve::Result<T>)| match part {
        Err(bincurve::Error::InvalidElement { index, .. }) => {
            Err(Raised::unusable("the bytes encode no element of the group")
                .at_item(py, start + index))
        }
        part => Ok(part?),
    };
    parts.into_iter().map(numbered).collect()
}

fn total(parts: Vec<gls254::Element>) -> Result<gls254::Element> {
    Ok((parts.into_iter()).fold(gls254::Element::identity()?, |sum, part| sum + part))
}

/// A sum of multiples, by either of the library's methods.
fn combine<S: Sync>(
    py: Python<'_>,
    scalars: &[S],
    elements: &Items<'_>,
    method: fn(&[S], &[gls254::Element]) -> bincurve::Result<gls254::Element>,
) -> Result<Element> {
    let elements = elements.instances::<Element>()?.into_iter();
    let elements: Vec<_> = elements.map(|element| element.inner).collect();
    if scalars.len() != elements.len() {
        return Err(bincurve::Error::CountMismatch.into());
    }
    // Each term costs less in a long slice.
    let parts = in_slices(py, elements.len(), 16 * SHORT, |range| {
        method(&scalars[range.clone()], &elements[range])
    })?;
    Ok(total(parts.into_iter().collect::<bincurve::Result<_>>()?)?.into())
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
    let parts = in_slices(py, messages.len(), SHORT, |range| {
        filled(range.len(), |out| gls254::hash_many(&messages[range], out))
    })?;
    let parts = parts.into_iter().collect::<bincurve::Result<Vec<_>>>()?;
    Ok(PyBytes::new(py, &parts.concat()))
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
    let parts = on_buffer(py, &elements, |part| {
        filled(part.len() / ELEMENT_LEN, |out| {
            gls254::mul_many(&key.0, part, out)
        })
    })?;
    Ok(PyBytes::new(py, &parts.concat()))
}

/// The 32 bytes of the sum of the 32-byte elements of a buffer.
///
/// Raises `Error` naming the first item that is no element. Releases the GIL, and uses every core
/// on a long buffer.
#[pyfunction]
fn gls254_sum_many<'py>(py: Python<'py>, elements: Data<'_>) -> Result<Bound<'py, PyBytes>> {
    let sum = total(on_buffer(py, &elements, gls254::sum_many)?)?;
    Ok(PyBytes::new(py, &sum.to_bytes()))
}

/// The sum of scalars[i] * elements[i], in constant time.
///
/// Releases the GIL, and uses every core on a long list.
#[pyfunction]
fn gls254_msm(py: Python<'_>, scalars: Items<'_>, elements: Items<'_>) -> Result<Element> {
    let scalars = scalars.each(|k| Ok(k.extract::<Factor>()?.0))?;
    combine(py, &scalars, &elements, gls254::msm)
}

/// As `msm`, and faster on long lists. Its time depends on the scalars, so it takes only ints, and
/// they must be public.
#[pyfunction]
fn gls254_msm_vartime(py: Python<'_>, scalars: Items<'_>, elements: Items<'_>) -> Result<Element> {
    let scalars = scalars.each(|k| Ok(gls254::Scalar::reduce(&reduce(k.extract()?).to_bytes())))?;
    combine(py, &scalars, &elements, gls254::msm_vartime)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(gls254_hash_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_mul_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_sum_many, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_msm, module)?)?;
    module.add_function(wrap_pyfunction!(gls254_msm_vartime, module)?)
}
