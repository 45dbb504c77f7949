//! Methods side by side, counted and timed.

mod canvas;
mod chart;
mod layout;
mod sweep;
mod weights;

use serde::Serialize;

pub use canvas::Plotted;
pub use weights::Weights;

use crate::base::clock::{Stopwatch, Timing};
use crate::base::counts::{Counts, STORED};
use crate::base::error::{Error, Result};
use crate::base::method::{Kind, Method};
use crate::facade::{Curve, Field};
use crate::family::{AnyCurve, AnyField, Footprint};
use crate::family::{Arithmetic, Choice, Setup};

const DEFAULT_SAMPLES: usize = 16;
const MAX_SAMPLES: usize = 100_000;

/// What to compare, and how. The default is every suited method, each at its default window.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CompareRequest {
    /// The methods' names. With none, all that suit.
    pub methods: Vec<String>,
    /// Each method that has a window is run at each of these. A method that was named must allow
    /// them all; any other is run at those that it allows, or else at its default.
    pub windows: Vec<u32>,
    /// How many random inputs each count is the mean of: 1 to 100,000, and 16 by default.
    pub samples: Option<usize>,
    /// Chooses the random inputs, which are the same on every machine.
    pub seed: u64,
    /// Gives each row a cost, and sorts the rows by it.
    pub weights: Option<Weights>,
    /// The field methods that the point methods run on.
    pub arithmetic: Arithmetic,
    /// As in [`MulRequest`](crate::MulRequest), for each method that divides its scalar.
    pub split: Option<usize>,
}

/// One method's cost, without the work that a known point or its owner can do in advance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The method's name.
    pub method: &'static str,
    /// What it computes.
    pub kind: Kind,
    /// Its parameter.
    pub window: Option<u32>,
    /// The mean counts over random inputs.
    pub counts: Counts<f64>,
    /// Those counts in multiplications, if the request had weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// The field elements that it stores beyond its inputs and one accumulator: tables of points,
    /// more accumulators, and the tables of its solver, square root and multi-squaring.
    pub storage: usize,
    /// What was worked out in advance, if anything: `table for P` or `hints`.
    pub untimed: Option<&'static str>,
    /// Whether this is the fastest window of a sweep, and the method allows more beyond it.
    pub best_at_edge: bool,
    /// The time on this machine.
    #[serde(flatten)]
    pub timing: Timing,
}

/// The constant-time kP of the crate `bincurve`, timed in the same rounds as the lab's methods.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LibraryTime {
    /// The library's back end, which may be wider than the lab's.
    pub backend: &'static str,
    /// From a scalar and an affine point to an affine point.
    #[serde(flatten)]
    pub timing: Timing,
}

/// The cost of several methods on one curve or field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The name of the curve, or of the field.
    pub curve: String,
    /// The code behind the times, in words, where there is a choice.
    pub arithmetic: Option<String>,
    /// How many random inputs each count is the mean of.
    pub samples: usize,
    /// The seed of those inputs.
    pub seed: u64,
    /// The weights behind each row's cost.
    pub weights: Option<Weights>,
    /// The methods: by cost if they have one, and else as requested or in the registry's order.
    pub rows: Vec<ComparisonRow>,
    /// The library's own time, beside point methods on a binary curve.
    pub library: Option<LibraryTime>,
}

impl Curve {
    /// Counts and times every method that suits the curve, each with its default parameter.
    pub fn compare(&self, stopwatch: &mut Stopwatch<'_>) -> Result<Comparison> {
        self.compare_with(&CompareRequest::default(), stopwatch)
    }

    /// Counts and times the methods that the request chooses.
    pub fn compare_with(
        &self,
        request: &CompareRequest,
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<Comparison> {
        let choices = request.choices(self.methods(), |method, w| self.check_window(method, w))?;
        let setup = Setup::new(&self.field(), &request.arithmetic, request.split)?;
        let curve = self.varied(&Setup {
            seed: request.seed,
            ..setup
        })?;
        request.measure(Some(&*curve), &*curve.field(), &choices, stopwatch)
    }
}

impl Field {
    /// Counts and times the field methods that the request chooses.
    pub fn compare(
        &self,
        request: &CompareRequest,
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<Comparison> {
        let choices = request.choices(self.methods(), |method, w| self.check_window(method, w))?;
        request.measure(None, &*self.inner, &choices, stopwatch)
    }
}

/// Marks the fastest of one method's rows if a better window may lie beyond those that were tried.
fn mark_edge(sweep: &mut [ComparisonRow], method: &Method) {
    let tried: Vec<_> = sweep.iter().filter_map(|row| row.window).collect();
    let best = sweep
        .iter_mut()
        .min_by(|a, b| a.timing.ns_per_op.total_cmp(&b.timing.ns_per_op));
    if let (Some(best), Some(parameter), 2..) = (best, method.window, tried.len()) {
        let is_edge =
            |edge: Option<&u32>, limit| best.window.as_ref() == edge && edge != Some(&limit);
        best.best_at_edge = is_edge(tried.iter().min(), parameter.min)
            || is_edge(tried.iter().max(), parameter.max);
    }
}

impl CompareRequest {
    /// Each method with each of its windows, once.
    fn choices(
        &self,
        suited: Vec<&'static Method>,
        check: impl Fn(&Method, u32) -> Result<()>,
    ) -> Result<Vec<Choice>> {
        let methods = match self.methods.is_empty() {
            true => suited,
            false => self
                .methods
                .iter()
                .map(|name| Method::named(name))
                .collect::<Result<_>>()?,
        };
        let (mut choices, mut swept) = (vec![], false);
        for method in methods {
            let checked = |asked| {
                let window = method.window_or_default(asked)?;
                check(method, window).map(|()| Choice { method, window })
            };
            let asked = self.windows.iter().filter(|_| method.window.is_some());
            let sweep = asked.map(|&window| checked(Some(window)));
            let mut sweep = sweep
                .filter(|choice| choice.is_ok() || !self.methods.is_empty())
                .collect::<Result<Vec<_>>>()?;
            swept |= !sweep.is_empty();
            if sweep.is_empty() {
                sweep.push(checked(None)?);
            }
            for choice in sweep {
                if !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
        }
        if !swept && !self.windows.is_empty() {
            return Err(Error::invalid(
                "windows",
                "none of the methods takes any of them",
            ));
        }
        Ok(choices)
    }

    /// Refuses options that no chosen method would heed.
    fn check_options(&self, curve: Option<&dyn AnyCurve>, choices: &[Choice]) -> Result<()> {
        if curve.is_none() && self.arithmetic != Arithmetic::default() {
            let reason = "only point methods run on other methods, and none is compared";
            return Err(Error::invalid("multiplier, inverter or solver", reason));
        }
        let divides = |choice: &Choice| {
            choice.method.kind != Kind::Field
                && curve.is_some_and(|c| c.split(choice.method).is_some())
        };
        if self.split.is_some() && !choices.iter().any(divides) {
            return Err(Error::invalid(
                "split",
                "none of the methods divides its scalar between two cores",
            ));
        }
        Ok(())
    }

    fn measure(
        &self,
        curve: Option<&dyn AnyCurve>,
        field: &dyn AnyField,
        choices: &[Choice],
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<Comparison> {
        let (samples, seed) = (self.samples.unwrap_or(DEFAULT_SAMPLES), self.seed);
        if !(1..=MAX_SAMPLES).contains(&samples) {
            let reason = format!("there must be from 1 to {MAX_SAMPLES}, not {samples}");
            return Err(Error::invalid("samples", reason));
        }
        let name = curve.map_or(field.name(), AnyCurve::name);
        let curve = curve.filter(|_| {
            choices
                .iter()
                .any(|choice| choice.method.kind != Kind::Field)
        });
        self.check_options(curve, choices)?;

        let (mut counted, mut workloads) = (vec![], vec![]);
        for &Choice { method, window } in choices {
            let curve = curve.filter(|_| method.kind != Kind::Field);
            let (runs, workload) = match curve {
                Some(curve) => (curve.runs(method, window)?, curve.workload(method, window)?),
                None => (
                    field.runs(method, window, seed)?,
                    field.workload(method, window, seed)?,
                ),
            };
            let counts = stopwatch.mean(runs, samples)?;
            let footprint = match curve {
                Some(curve) => curve.footprint(method, window)?,
                None => Footprint {
                    storage: counts.get(STORED) as usize,
                    untimed: None,
                },
            };
            counted.push((counts, footprint));
            workloads.push(workload);
        }
        let (backend, library) = curve.and_then(AnyCurve::library).unzip();
        workloads.extend(library);
        let timings = stopwatch.time(&mut workloads)?;

        let rows = choices.iter().zip(counted).zip(&timings);
        let mut rows: Vec<_> = rows
            .map(
                |((&Choice { method, window }, (counts, footprint)), &timing)| ComparisonRow {
                    method: method.name,
                    kind: method.kind,
                    window: method.window.map(|_| window),
                    cost: self.weights.as_ref().map(|weights| weights.cost(&counts)),
                    counts,
                    storage: footprint.storage,
                    untimed: footprint.untimed,
                    best_at_edge: false,
                    timing,
                },
            )
            .collect();
        for (sweep, choices) in rows
            .chunk_by_mut(|a, b| a.method == b.method)
            .zip(choices.chunk_by(|a, b| a.method == b.method))
        {
            mark_edge(sweep, choices[0].method);
        }
        rows.sort_by(|a, b| a.cost.unwrap_or(0.0).total_cmp(&b.cost.unwrap_or(0.0)));
        Ok(Comparison {
            curve: name.into(),
            arithmetic: curve.map_or_else(|| field.arithmetic(), AnyCurve::arithmetic),
            samples,
            seed,
            weights: self.weights.clone(),
            rows,
            library: backend.map(|backend| LibraryTime {
                backend,
                timing: timings[choices.len()],
            }),
        })
    }
}
