//! What the tables on binary curves share.

use super::table::Table;
use crate::base::clock::{Timing, Workload};
use crate::base::error::Result;
use crate::base::method::Method;
use crate::base::value::Value;
use crate::binary::{BinaryCurve, Plan};
use crate::family::{AnyField, Choice, Setup};

/// A gap among the measured figures.
pub(super) const NONE: f64 = f64::NAN;

pub(super) fn curves<const N: usize>(names: [&str; N]) -> Result<Vec<BinaryCurve>> {
    names.into_iter().map(BinaryCurve::named).collect()
}

/// A point method by its name. `window` is 0 if it has none.
pub(super) fn plan(curve: &BinaryCurve, name: &str, window: u32) -> Result<Plan> {
    curve.plan(Method::named(name)?, window)
}

/// A field method, written as `NAME` or `NAME:W`, unless this CPU cannot run it.
pub(super) fn field_method<'a>(curve: &'a BinaryCurve, name: &str) -> Result<Option<Workload<'a>>> {
    let Choice { method, window } = Choice::parse(name)?;
    Ok(curve.field.workload(method, window, 0).ok())
}

pub(super) fn note_arithmetic(table: &mut Table, curve: &BinaryCurve) {
    table.note(format!(
        "Arithmetic here: {}.",
        curve.field.engine.description()
    ));
}

/// By how many percent `new` is less than `old`.
pub(super) fn saving(old: f64, new: f64) -> f64 {
    100.0 * (old - new) / old
}

/// The curve on the field methods of Fong's Table 6.
pub(super) fn on_fongs_arithmetic(curve: &BinaryCurve) -> Result<BinaryCurve> {
    curve.with(&Setup {
        multiplier: Some(Choice::parse("mul-comb-window")?),
        inverter: Some(Choice::parse("inv-euclid")?),
        solver: Some(Choice::parse("solve-small-table:30")?),
        ..Setup::default()
    })
}

/// The place of the least time.
pub(super) fn fastest(timings: &[Timing]) -> usize {
    (0..timings.len())
        .min_by(|&a, &b| timings[a].ns_per_op.total_cmp(&timings[b].ns_per_op))
        .unwrap_or(0)
}

/// The best value of a search over `count`, which says so if its `place` is the first or the last.
pub(super) fn at_edge(value: f64, place: usize, count: usize) -> Value {
    if place == 0 || place + 1 == count {
        format!("{value}, at the edge").into()
    } else {
        value.into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_search_says_when_its_best_is_its_first_or_its_last() {
        let shown = [0, 1, 2].map(|place| super::at_edge(8.0, place, 3).to_string());
        assert_eq!(shown, ["8, at the edge", "8", "8, at the edge"]);
    }
}
