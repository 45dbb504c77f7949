//! Every method that suits a curve, counted and timed.

use std::fmt;

use serde::Serialize;

use crate::clock::{Stopwatch, Timing};
use crate::counts::Counts;
use crate::error::Result;
use crate::facade::Curve;
use crate::registry::Kind;
use crate::table::{Value, align};

/// The number of random inputs behind each mean count.
const RUNS: usize = 16;

/// One method's cost, without the work that a known point or its owner can do in advance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The method's name.
    pub method: &'static str,
    /// What it computes.
    pub kind: Kind,
    /// Its parameter, at the default.
    pub window: Option<u32>,
    /// The mean counts over random inputs.
    pub counts: Counts<f64>,
    /// The time on this machine.
    #[serde(flatten)]
    pub timing: Timing,
}

/// The cost of every method that suits a curve.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The curve's name.
    pub curve: String,
    /// The code behind the times, in words, where there is a choice.
    pub arithmetic: Option<String>,
    /// The methods, in the order of the registry.
    pub rows: Vec<ComparisonRow>,
}

impl Curve {
    /// Counts and times every method that suits the curve, each with its default parameter.
    pub fn compare(&self, stopwatch: &mut Stopwatch<'_>) -> Result<Comparison> {
        let (curve, field, methods) = (&self.inner, self.inner.field(), self.methods());
        let (mut counts, mut workloads) = (vec![], vec![]);
        for &method in &methods {
            let window = method.default_window();
            if method.kind == Kind::Field {
                counts.push(field.mean_counts(method, window, RUNS)?);
                workloads.push(field.workload(method, window)?);
            } else {
                counts.push(curve.mean_counts(method, window, RUNS)?);
                workloads.push(curve.workload(method, window)?);
            }
        }
        let measured = counts.into_iter().zip(stopwatch.time(&mut workloads));
        let rows = methods
            .iter()
            .zip(measured)
            .map(|(method, (counts, timing))| ComparisonRow {
                method: method.name,
                kind: method.kind,
                window: method.window.map(|parameter| parameter.default),
                counts,
                timing,
            });
        Ok(Comparison {
            curve: self.name().into(),
            arithmetic: curve.arithmetic(),
            rows: rows.collect(),
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = [
            "method", "kind", "window", "M", "S", "I", "H", "R", "ns", "cycles",
        ];
        let mut lines = vec![head.map(String::from).to_vec()];
        for row in &self.rows {
            let window = row.window.map_or(f64::NAN, f64::from);
            let counts = row.counts.lettered().map(|(count, _)| count);
            let figures = [
                &[window][..],
                &counts,
                &[row.timing.ns_per_op, row.timing.cycles],
            ]
            .concat();
            let figures = figures
                .into_iter()
                .map(|figure| Value::from(figure).to_string());
            lines.push(
                [row.method.into(), row.kind.to_string()]
                    .into_iter()
                    .chain(figures)
                    .collect(),
            );
        }
        let arithmetic = self
            .arithmetic
            .as_ref()
            .map(|arithmetic| format!(" ({arithmetic})"));
        write!(
            f,
            "{}{}\n\n{}",
            self.curve,
            arithmetic.unwrap_or_default(),
            align(&lines)
        )
    }
}
