//! A comparison as text, CSV and LaTeX.

use std::collections::BTreeSet;
use std::fmt;

use super::{Comparison, ComparisonRow};
use crate::base::clock::Timing;
use crate::base::counts::{DIVISIONS, STORED};
use crate::base::method::Kind;
use crate::base::render::{self, NOISY, NOISY_NOTE, Sheet};
use crate::base::value::Value;

const LETTERS: [&str; 5] = ["M", "S", "I", "H", "R"];

/// Follows the name of a method whose time leaves something out.
const MARK: &str = " *";
pub(super) const MARK_NOTE: &str =
    "* Leaves out work done in advance: the table for a known P, or the hints of P's owner.";

impl ComparisonRow {
    pub(super) fn mark(&self) -> String {
        format!(
            "{}{}",
            self.untimed.map_or("", |_| MARK),
            noise(&self.timing)
        )
    }

    /// What a field method is made of, such as its steps and shifts.
    fn parts(&self) -> String {
        let parts = self
            .counts
            .other
            .iter()
            .filter(|(key, _)| ![DIVISIONS, STORED].contains(key));
        let parts = parts.map(|(key, &count)| format!("{key} {}", Value::from(count)));
        parts
            .filter(|_| self.kind == Kind::Field)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

fn noise(timing: &Timing) -> &'static str {
    if timing.noisy { NOISY } else { "" }
}

fn figure(value: f64) -> String {
    Value::from(value).to_string()
}

fn times(timing: &Timing) -> [String; 3] {
    [
        figure(timing.ns_per_op),
        format!("{:.1}", 100.0 * timing.spread),
        figure(timing.cycles),
    ]
}

impl Comparison {
    fn sheet(&self) -> Sheet {
        let any = |holds: fn(&ComparisonRow) -> bool| self.rows.iter().any(holds);
        let mut letters = LETTERS.map(|letter| (letter, letter)).to_vec();
        letters.extend(any(|row| row.counts.get(DIVISIONS) > 0.0).then_some(("V", DIVISIONS)));
        let mut head = vec!["method", "kind", "window"];
        head.extend(letters.iter().map(|(letter, _)| letter));
        head.extend(self.weights.as_ref().map(|_| "cost"));
        head.extend(["storage", "ns", "spread %", "cycles"]);
        head.push(if any(|row| !row.parts().is_empty()) {
            "parts"
        } else {
            ""
        });

        let mut lines = vec![head.iter().map(|&title| title.to_owned()).collect()];
        for row in &self.rows {
            let window = figure(row.window.map_or(f64::NAN, f64::from));
            let mut line = vec![
                format!("{}{}", row.method, row.mark()),
                row.kind.to_string(),
                window,
            ];
            let counts = letters.iter().map(|(_, key)| row.counts.get(key));
            line.extend(counts.map(|count| figure(if count == 0.0 { f64::NAN } else { count })));
            line.extend(row.cost.map(figure));
            line.push(row.storage.to_string());
            line.extend(times(&row.timing));
            line.push(row.parts());
            lines.push(line);
        }

        let mut notes = vec![format!(
            "Counts are means of {} inputs from seed {}. Storage is in field elements. A time is the best round's.",
            self.samples, self.seed
        )];
        notes.extend(
            self.weights
                .as_ref()
                .map(|weights| format!("The cost weighs {weights}.")),
        );
        notes.extend(any(|row| row.untimed.is_some()).then(|| MARK_NOTE.into()));
        let noisy =
            any(|row| row.timing.noisy) || self.library.iter().any(|library| library.timing.noisy);
        notes.extend(noisy.then(|| NOISY_NOTE.into()));
        for row in self.rows.iter().filter(|row| row.best_at_edge) {
            let window = row.window.unwrap_or_default();
            notes.push(format!(
                "`{}` is fastest at {window}, the edge of the windows that were tried.",
                row.method
            ));
        }
        if let Some(library) = &self.library {
            let mut line = vec![
                format!("library, constant time{}", noise(&library.timing)),
                Kind::Mul.to_string(),
            ];
            line.resize(head.len() - 4, figure(f64::NAN));
            line.extend(times(&library.timing).into_iter().chain([String::new()]));
            lines.push(line);
            notes.push(format!(
                "The library's line is bincurve's own kP, on its {} back end.",
                library.backend
            ));
        }
        let title = match &self.arithmetic {
            Some(arithmetic) => format!("{} ({arithmetic})", self.curve),
            None => self.curve.clone(),
        };
        Sheet {
            title,
            heads: 1,
            keys: 3,
            lines,
            worded: vec![0, 1, head.len() - 1],
            notes,
        }
    }

    /// A LaTeX table, which a paper can `\input` and which also compiles alone.
    pub fn to_latex(&self) -> String {
        render::latex([self.sheet()])
    }

    /// A line for each row, under the keys that it serialises with, and with every digit.
    pub fn to_csv(&self) -> String {
        let others: BTreeSet<&str> = self
            .rows
            .iter()
            .flat_map(|row| row.counts.other.keys().copied())
            .collect();
        let cells = |row: &ComparisonRow| {
            let number =
                |value: Option<f64>| value.map_or_else(String::new, |value| value.to_string());
            let count = |key| (key, number(Some(row.counts.get(key))));
            let mut cells = vec![
                ("curve", render::inert(&self.curve).into_owned()),
                ("method", row.method.into()),
                ("kind", row.kind.to_string()),
                ("window", number(row.window.map(f64::from))),
            ];
            cells.extend(LETTERS.map(count));
            cells.extend(self.weights.as_ref().map(|_| ("cost", number(row.cost))));
            cells.extend([
                ("storage", row.storage.to_string()),
                ("ns_per_op", row.timing.ns_per_op.to_string()),
                ("median_ns", row.timing.median_ns.to_string()),
                ("spread", row.timing.spread.to_string()),
                ("cycles", row.timing.cycles.to_string()),
                ("untimed", row.untimed.unwrap_or_default().into()),
                (
                    "library_ns",
                    number(
                        self.library
                            .as_ref()
                            .map(|library| library.timing.ns_per_op),
                    ),
                ),
                ("arithmetic", self.arithmetic.clone().unwrap_or_default()),
            ]);
            cells.extend(others.iter().copied().map(count));
            cells.push(("noisy", row.timing.noisy.to_string()));
            cells.into_iter()
        };
        let head = self
            .rows
            .first()
            .map(|row| cells(row).map(|(key, _)| key.to_owned()).collect());
        let lines = self
            .rows
            .iter()
            .map(|row| cells(row).map(|(_, cell)| cell).collect());
        render::csv(head.into_iter().chain(lines))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sheet().fmt(f)
    }
}
