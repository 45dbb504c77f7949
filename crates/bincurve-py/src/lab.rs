//! The lab, with text in and JSON out. `bincurve/lab.py` gives it Python's types.

use std::time::Duration;

use bincurve_lab::{Curve, Field, FieldRequest, MulRequest, Stopwatch};
use pyo3::prelude::*;

use crate::error::{Raised, Result};

fn json(report: impl serde::Serialize) -> Result<String> {
    serde_json::to_string(&report).map_err(|error| Raised::unusable(error.to_string()))
}

fn stopwatch(seconds: f64) -> Result<Stopwatch<'static>> {
    let budget = Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|_| seconds <= 3600.0);
    let budget = budget.ok_or_else(|| Raised::unusable("seconds must be from 0 to 3600"))?;
    Ok(Stopwatch::new(budget))
}

#[pyfunction]
fn lab_methods(curve: Option<&str>) -> Result<String> {
    json(match curve {
        Some(curve) => Curve::open(curve)?.methods(),
        None => bincurve_lab::methods(),
    })
}

#[pyfunction]
fn lab_mul(
    py: Python<'_>,
    curve: &str,
    method: &str,
    first: (String, Option<String>),
    second: (Option<String>, Option<String>),
    window: Option<u32>,
    hints: Option<&str>,
    trace: bool,
) -> Result<String> {
    let mut request = MulRequest::new(method, first.0);
    (request.point, request.window, request.trace) = (first.1, window, trace);
    (request.scalar2, request.point2) = second;
    request.hints = hints.map(str::parse).transpose()?;
    py.detach(|| json(Curve::open(curve)?.mul(&request)?))
}

#[pyfunction]
fn lab_hints(curve: &str, point: Option<&str>) -> Result<String> {
    Ok(Curve::open(curve)?.hints(point)?.to_string())
}

#[pyfunction]
fn lab_check_hints(curve: &str, point: Option<&str>, hints: &str) -> Result<bool> {
    match Curve::open(curve)?.check_hints(point, &hints.parse()?) {
        Err(bincurve_lab::Error::WrongHint { .. }) => Ok(false),
        checked => Ok(checked.map(|()| true)?),
    }
}

#[pyfunction]
fn lab_field(
    field: &str,
    method: &str,
    a: &str,
    b: Option<String>,
    window: Option<u32>,
) -> Result<String> {
    let mut request = FieldRequest::new(method, a);
    (request.b, request.window) = (b, window);
    json(Field::open(field)?.run(&request)?)
}

/// The comparison, and its plot in SVG.
#[pyfunction]
fn lab_compare(py: Python<'_>, curve: &str, seconds: f64) -> Result<(String, String)> {
    py.detach(|| {
        let comparison = Curve::open(curve)?.compare(&mut stopwatch(seconds)?)?;
        Ok((json(&comparison)?, comparison.to_svg()))
    })
}

#[pyfunction]
fn lab_tables() -> Result<String> {
    json(bincurve_lab::tables())
}

#[pyfunction]
fn lab_table(py: Python<'_>, name: &str, seconds: f64) -> Result<String> {
    py.detach(|| json(bincurve_lab::table(name, &mut stopwatch(seconds)?)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(lab_methods, module)?)?;
    module.add_function(wrap_pyfunction!(lab_mul, module)?)?;
    module.add_function(wrap_pyfunction!(lab_hints, module)?)?;
    module.add_function(wrap_pyfunction!(lab_check_hints, module)?)?;
    module.add_function(wrap_pyfunction!(lab_field, module)?)?;
    module.add_function(wrap_pyfunction!(lab_compare, module)?)?;
    module.add_function(wrap_pyfunction!(lab_tables, module)?)?;
    module.add_function(wrap_pyfunction!(lab_table, module)?)
}
