//! The papers' tables, measured here beside the printed figures.

use std::fmt;

use serde::Serialize;

use crate::base::clock::Timing;
use crate::base::render::{self, NOISY, NOISY_NOTE, Sheet};
use crate::base::value::Value;

/// A table that [`table`](crate::table) can measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TableInfo {
    /// The first author and the table's number, such as `fong-5`.
    pub name: &'static str,
    /// What it shows.
    pub title: &'static str,
}

/// Where a column's figures come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// The paper.
    Printed,
    /// This run.
    Measured,
    /// This run's counts, with a formula of the paper in place of some.
    Computed,
}

/// The head of a column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// What the figures are, with their unit.
    pub title: String,
    /// Where they come from.
    pub origin: Origin,
}

impl Column {
    fn origin_name(&self) -> &'static str {
        match self.origin {
            Origin::Printed => "printed",
            Origin::Measured => "measured",
            Origin::Computed => "computed",
        }
    }
}

/// One line of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// What the line is about.
    pub label: String,
    /// A value for each column.
    pub values: Vec<Value>,
    /// Each value as it is shown. A printed one has just the paper's digits, such as `6.40`.
    pub text: Vec<String>,
    /// Whether one of its times was too [noisy](crate::Timing::noisy) to judge.
    pub noisy: bool,
}

/// A paper's table, with this machine's figures beside the printed ones.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// As in [`TableInfo`].
    pub name: &'static str,
    /// As in [`TableInfo`].
    pub title: &'static str,
    /// The columns after the labels.
    pub columns: Vec<Column>,
    /// The lines.
    pub rows: Vec<Row>,
    /// How to read the figures.
    pub notes: Vec<String>,
}

impl Table {
    /// Adds columns of the paper's figures.
    pub(crate) fn printed(&mut self, titles: &[&str]) -> &mut Self {
        self.add_columns(titles, Origin::Printed)
    }

    /// Adds columns of this run's figures.
    pub(crate) fn measured(&mut self, titles: &[&str]) -> &mut Self {
        self.add_columns(titles, Origin::Measured)
    }

    /// Adds columns that are worked out from both.
    pub(crate) fn computed(&mut self, titles: &[&str]) -> &mut Self {
        self.add_columns(titles, Origin::Computed)
    }

    /// Flags the last line if one of these times was noisy.
    pub(crate) fn rests_on<'a>(&mut self, timings: impl IntoIterator<Item = &'a Timing>) {
        if let Some(row) = self.rows.last_mut() {
            row.noisy = timings.into_iter().any(|timing| timing.noisy);
        }
    }

    fn add_columns(&mut self, titles: &[&str], origin: Origin) -> &mut Self {
        self.columns.extend(titles.iter().map(|&title| Column {
            title: title.into(),
            origin,
        }));
        self
    }

    /// Adds a line. `printed` is the paper's figures, typed with spaces between and `-` for a gap.
    pub(crate) fn row<V: Into<Value>>(
        &mut self,
        label: impl Into<String>,
        printed: &str,
        measured: impl IntoIterator<Item = V>,
    ) {
        self.row_of(
            label,
            &printed.split_whitespace().collect::<Vec<_>>(),
            measured,
        );
    }

    /// The same, for printed cells that hold spaces.
    pub(crate) fn row_of<V: Into<Value>>(
        &mut self,
        label: impl Into<String>,
        printed: &[&str],
        measured: impl IntoIterator<Item = V>,
    ) {
        let read = |cell: &str| match cell {
            "-" => Value::Blank,
            _ => cell
                .parse()
                .map_or_else(|_| Value::Text(cell.into()), Value::Number),
        };
        let printed = printed.iter().map(|&cell| (cell.to_owned(), read(cell)));
        let measured = measured
            .into_iter()
            .map(Into::into)
            .map(|value: Value| (value.to_string(), value));
        let (text, values): (_, Vec<_>) = printed.chain(measured).unzip();
        debug_assert_eq!(values.len(), self.columns.len());
        self.rows.push(Row {
            label: label.into(),
            values,
            text,
            noisy: false,
        });
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    fn sheet(&self) -> Sheet {
        let head = |cell: fn(&Column) -> &str| {
            [""].into_iter()
                .chain(self.columns.iter().map(cell))
                .map(String::from)
                .collect()
        };
        let mut lines = vec![
            head(|column| match column.origin {
                Origin::Measured => "here",
                _ => column.origin_name(),
            }),
            head(|column| &column.title),
        ];
        for row in &self.rows {
            let label = format!("{}{}", row.label, if row.noisy { NOISY } else { "" });
            lines.push([&[label], &row.text[..]].concat());
        }
        let mut notes = self.notes.clone();
        notes.extend(
            self.rows
                .iter()
                .any(|row| row.noisy)
                .then(|| NOISY_NOTE.into()),
        );
        let title = format!("{}: {}", self.name, self.title);
        Sheet {
            title,
            heads: 2,
            keys: 1,
            lines,
            worded: vec![0],
            notes,
        }
    }

    /// A line for each row, under heads such as `printed B-163 µs`. The notes are left out.
    pub fn to_csv(&self) -> String {
        let head = self
            .columns
            .iter()
            .map(|column| format!("{} {}", column.origin_name(), column.title));
        let head = ["label".to_owned()]
            .into_iter()
            .chain(head)
            .chain(["noisy".into()])
            .collect();
        let line = |row: &Row| {
            [row.label.clone()]
                .into_iter()
                .chain(row.cells())
                .chain([row.noisy.to_string()])
                .collect()
        };
        render::csv([head].into_iter().chain(self.rows.iter().map(line)))
    }

    /// A LaTeX table with its notes, which a paper can `\input` and which also compiles alone.
    pub fn to_latex(&self) -> String {
        render::latex([self.sheet()])
    }

    /// Several tables as text, one after the other.
    pub fn all_to_text(tables: &[Self]) -> String {
        tables
            .iter()
            .map(Self::to_string)
            .collect::<Vec<_>>()
            .join("\n\n\n")
    }

    /// Tables of different shapes in one CSV file, with a line for each cell.
    pub fn all_to_csv(tables: &[Self]) -> String {
        let mut lines = vec![
            ["table", "label", "origin", "column", "value", "noisy"]
                .map(String::from)
                .to_vec(),
        ];
        for table in tables {
            for row in &table.rows {
                for (column, cell) in table.columns.iter().zip(row.cells()) {
                    let line = [
                        table.name,
                        &row.label,
                        column.origin_name(),
                        &column.title,
                        &cell,
                        &row.noisy.to_string(),
                    ];
                    lines.push(line.map(String::from).to_vec());
                }
            }
        }
        render::csv(lines)
    }

    /// Several tables in one LaTeX file.
    pub fn all_to_latex(tables: &[Self]) -> String {
        render::latex(tables.iter().map(Self::sheet))
    }
}

impl Row {
    /// The text of each cell, with nothing for a blank.
    fn cells(&self) -> impl Iterator<Item = String> {
        let cell = |(value, text): (&Value, &String)| {
            if *value == Value::Blank {
                String::new()
            } else {
                text.clone()
            }
        };
        self.values.iter().zip(&self.text).map(cell)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sheet().fmt(f)
    }
}
