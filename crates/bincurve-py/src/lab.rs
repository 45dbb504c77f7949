//! The lab, with text in and text out. `bincurve/lab.py` gives it Python's types.

use std::time::{Duration, Instant};

use bincurve_lab::{
    Arithmetic, CompareRequest, Curve, Field, FieldRequest, MulRequest, Operator, Plotted,
    Stopwatch, Table, VectorRequest,
};
use pyo3::prelude::*;

use crate::error::{Raised, Result};

fn json(report: impl serde::Serialize) -> Result<String> {
    serde_json::to_string(&report).map_err(|error| Raised::unusable(error.to_string()))
}

/// A curve as `lab.py` passes it.
#[derive(FromPyObject)]
enum Source {
    NameOrPath(String),
    /// The JSON that defines it, alone in a tuple.
    Definition((String,)),
}

impl Source {
    fn open(&self) -> Result<Curve> {
        Ok(match self {
            Self::NameOrPath(text) => Curve::open(text)?,
            Self::Definition((text,)) => Curve::from_json(text)?,
        })
    }

    fn field(&self) -> Result<Field> {
        match self {
            Self::NameOrPath(text) => Ok(Field::open(text)?),
            Self::Definition(_) => Ok(self.open()?.field()),
        }
    }
}

/// The multiplier, the inverter and the solver.
type Methods = (Option<String>, Option<String>, Option<String>);

fn arithmetic(methods: Methods) -> Arithmetic {
    let mut arithmetic = Arithmetic::default();
    (
        arithmetic.multiplier,
        arithmetic.inverter,
        arithmetic.solver,
    ) = methods;
    arithmetic
}

/// Runs long work while other threads may run, and raises what a signal handler raises.
fn interruptible<T: Send>(
    py: Python<'_>,
    seconds: f64,
    work: impl FnOnce(&mut Stopwatch<'_>) -> Result<T> + Send,
) -> Result<T> {
    /// Asking Python may mean waiting for another thread.
    const PATIENCE: Duration = Duration::from_millis(50);
    let budget = Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|_| seconds <= 3600.0);
    let budget = budget.ok_or_else(|| Raised::unusable("seconds must be from 0 to 3600"))?;
    py.detach(|| {
        let (mut asked, mut signalled) = (Instant::now(), Ok(()));
        let outcome = work(&mut Stopwatch::new(budget).until(|| {
            if asked.elapsed() >= PATIENCE {
                signalled = Python::attach(|py| py.check_signals());
                asked = Instant::now();
            }
            signalled.is_err()
        }));
        signalled?;
        outcome
    })
}

#[pyfunction]
fn lab_methods(curve: Option<Source>) -> Result<String> {
    json(match curve {
        Some(curve) => curve.open()?.methods(),
        None => bincurve_lab::methods(),
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct MulOptions {
    point: Option<String>,
    scalar2: Option<String>,
    point2: Option<String>,
    window: Option<u32>,
    hints: Option<String>,
    trace: bool,
    arithmetic: Methods,
    split: Option<usize>,
}

#[pyfunction]
fn lab_mul(
    py: Python<'_>,
    curve: Source,
    method: &str,
    scalar: &str,
    options: MulOptions,
) -> Result<String> {
    let mut request = MulRequest::new(method, scalar);
    (request.point, request.scalar2, request.point2) =
        (options.point, options.scalar2, options.point2);
    (request.window, request.trace, request.split) = (options.window, options.trace, options.split);
    request.hints = options.hints.as_deref().map(str::parse).transpose()?;
    request.arithmetic = arithmetic(options.arithmetic);
    py.detach(|| json(curve.open()?.mul(&request)?))
}

#[pyfunction]
fn lab_hints(
    curve: Source,
    point: Option<&str>,
    method: Option<&str>,
    window: Option<u32>,
) -> Result<String> {
    let hints = match method {
        Some(method) => curve.open()?.hints_for(method, window, point),
        None => curve.open()?.hints(point),
    };
    Ok(hints?.to_string())
}

#[pyfunction]
fn lab_check_hints(
    curve: Source,
    point: Option<&str>,
    hints: &str,
    method: Option<&str>,
    window: Option<u32>,
) -> Result<bool> {
    let (curve, hints) = (curve.open()?, hints.parse()?);
    let checked = match method {
        Some(method) => curve.check_hints_for(method, window, point, &hints),
        None => curve.check_hints(point, &hints),
    };
    match checked {
        Err(bincurve_lab::Error::WrongHint { .. }) => Ok(false),
        checked => Ok(checked.map(|()| true)?),
    }
}

#[pyfunction]
fn lab_field(
    field: Source,
    method: &str,
    a: &str,
    b: Option<String>,
    window: Option<u32>,
) -> Result<String> {
    let mut request = FieldRequest::new(method, a);
    (request.b, request.window) = (b, window);
    json(field.field()?.run(&request)?)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct CompareOptions {
    field_alone: bool,
    plot_value: String,
    methods: Vec<String>,
    windows: Vec<u32>,
    samples: Option<usize>,
    seed: u64,
    weights: Option<String>,
    arithmetic: Methods,
    split: Option<usize>,
}

/// The comparison in a format that `lab.py` has checked, and its plot in SVG.
#[pyfunction]
fn lab_compare(
    py: Python<'_>,
    subject: Source,
    seconds: f64,
    options: CompareOptions,
    format: &str,
) -> Result<(String, String)> {
    let mut request = CompareRequest::default();
    (request.methods, request.windows) = (options.methods, options.windows);
    (request.samples, request.seed, request.split) = (options.samples, options.seed, options.split);
    request.weights = options.weights.as_deref().map(str::parse).transpose()?;
    request.arithmetic = arithmetic(options.arithmetic);
    let plotted = match &*options.plot_value {
        "time" => Plotted::Time,
        "cost" => Plotted::Cost,
        "storage" => Plotted::Storage,
        _ => {
            return Err(Raised::unusable(
                "plot_value must be \"time\", \"cost\" or \"storage\"",
            ));
        }
    };
    let comparison = interruptible(py, seconds, |stopwatch| {
        Ok(match options.field_alone {
            true => subject.field()?.compare(&request, stopwatch)?,
            false => subject.open()?.compare_with(&request, stopwatch)?,
        })
    })?;
    let report = match format {
        "text" => comparison.to_string(),
        "csv" => comparison.to_csv(),
        "latex" => comparison.to_latex(),
        _ => json(&comparison)?,
    };
    Ok((report, comparison.plot(plotted)?))
}

#[pyfunction]
fn lab_tables() -> Result<String> {
    json(bincurve_lab::tables())
}

#[pyfunction]
fn lab_table(py: Python<'_>, name: &str, seconds: f64, format: &str) -> Result<String> {
    let table = interruptible(py, seconds, |stopwatch| {
        Ok(bincurve_lab::table(name, stopwatch)?)
    })?;
    Ok(match format {
        "text" => table.to_string(),
        "csv" => table.to_csv(),
        "latex" => table.to_latex(),
        _ => json(table)?,
    })
}

#[pyfunction]
fn lab_all_tables(py: Python<'_>, seconds: f64, format: &str) -> Result<String> {
    let tables = interruptible(py, seconds, |stopwatch| Ok(Table::all(stopwatch)?))?;
    Ok(match format {
        "text" => Table::all_to_text(&tables),
        "csv" => Table::all_to_csv(&tables),
        "latex" => Table::all_to_latex(&tables),
        _ => json(tables)?,
    })
}

#[pyfunction]
fn lab_vectors(
    py: Python<'_>,
    subject: Source,
    of_field: bool,
    request: (String, Option<u32>, usize, u64),
    format: &str,
) -> Result<String> {
    let (method, window, count, seed) = request;
    let mut request = VectorRequest::new(method, count);
    (request.seed, request.window) = (seed, window);
    macro_rules! written {
        ($vectors:expr) => {
            match format {
                "csv" => Ok($vectors.to_csv()),
                "memh" => Ok($vectors.to_memh()),
                _ => json($vectors),
            }
        };
    }
    interruptible(py, 0.0, |stopwatch| match of_field {
        true => written!(subject.field()?.vectors(&request, stopwatch)?),
        false => written!(subject.open()?.vectors(&request, stopwatch)?),
    })
}

#[pyfunction]
fn lab_curve(py: Python<'_>, field: Source, a: &str, b: &str) -> Result<String> {
    py.detach(|| json(field.field()?.curve(a, b)?))
}

#[pyfunction]
fn lab_find_curve(py: Python<'_>, field: Source, cofactor: u64, seed: u64) -> Result<String> {
    interruptible(py, 0.0, |stopwatch| {
        json(field.field()?.find_curve(cofactor, seed, stopwatch)?)
    })
}

#[pyfunction]
fn lab_formula(py: Python<'_>, curve: Source, text: &str, seconds: f64) -> Result<String> {
    interruptible(py, seconds, |stopwatch| {
        json(curve.open()?.formula(text, stopwatch)?)
    })
}

#[pyfunction]
fn lab_time_formula(py: Python<'_>, field: Source, text: &str, seconds: f64) -> Result<String> {
    interruptible(py, seconds, |stopwatch| {
        json(field.field()?.time_formula(text, stopwatch)?)
    })
}

#[pyfunction]
fn lab_conclusions(py: Python<'_>, seconds: f64, format: &str) -> Result<String> {
    let conclusions = interruptible(py, seconds, |stopwatch| {
        Ok(bincurve_lab::conclusions(stopwatch)?)
    })?;
    Ok(match format {
        "text" => conclusions.to_string(),
        "html" => conclusions.to_html(),
        "markdown" => conclusions.to_markdown(),
        _ => json(conclusions)?,
    })
}

/// A field that stays open, and the curve that gave it, if one did.
#[pyclass(frozen, module = "bincurve._native")]
struct LabField(Field, Option<Curve>);

#[pymethods]
impl LabField {
    #[new]
    fn new(source: Source) -> Result<Self> {
        Ok(Self(source.field()?, source.open().ok()))
    }

    fn dimensions(&self) -> Result<(String, usize)> {
        Ok(self.0.dimensions()?)
    }

    fn exponents(&self) -> Vec<usize> {
        self.0.exponents()
    }

    fn has_curve(&self) -> bool {
        self.1.is_some()
    }

    fn coefficients(&self) -> Result<[String; 2]> {
        let curve = self
            .1
            .as_ref()
            .ok_or_else(|| Raised::unusable("the field was not made from a curve"))?;
        Ok(curve
            .coefficients()
            .map(|coefficient| coefficient.to_string()))
    }

    fn evaluate(&self, operator: &str, a: &str, b: &str) -> Result<Option<String>> {
        let operator = match operator {
            "add" => Operator::Add,
            "sub" => Operator::Sub,
            "mul" => Operator::Mul,
            "invert" => Operator::Invert,
            _ => {
                return Err(Raised::unusable(
                    "the operator must be add, sub, mul or invert",
                ));
            }
        };
        Ok(self
            .0
            .evaluate(operator, a, b)?
            .map(|result| result.to_string()))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(lab_methods, module)?)?;
    module.add_function(wrap_pyfunction!(lab_mul, module)?)?;
    module.add_function(wrap_pyfunction!(lab_hints, module)?)?;
    module.add_function(wrap_pyfunction!(lab_check_hints, module)?)?;
    module.add_function(wrap_pyfunction!(lab_field, module)?)?;
    module.add_function(wrap_pyfunction!(lab_compare, module)?)?;
    module.add_function(wrap_pyfunction!(lab_tables, module)?)?;
    module.add_function(wrap_pyfunction!(lab_table, module)?)?;
    module.add_function(wrap_pyfunction!(lab_all_tables, module)?)?;
    module.add_class::<LabField>()?;
    module.add_function(wrap_pyfunction!(lab_curve, module)?)?;
    module.add_function(wrap_pyfunction!(lab_find_curve, module)?)?;
    module.add_function(wrap_pyfunction!(lab_formula, module)?)?;
    module.add_function(wrap_pyfunction!(lab_time_formula, module)?)?;
    module.add_function(wrap_pyfunction!(lab_conclusions, module)?)?;
    module.add_function(wrap_pyfunction!(lab_vectors, module)?)
}
