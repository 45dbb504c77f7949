//! The papers' tables, measured here beside the printed figures.

use std::fmt;

use serde::Serialize;

use crate::FAMILIES;
use crate::clock::Stopwatch;
use crate::error::{Error, Result};
use crate::family::TableEntry;
use crate::render::{self, Sheet};

/// A table that [`table`] can measure.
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
        }
    }
}

/// One cell. It serialises as a number, a string or null.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A figure.
    Number(f64),
    /// Words, or a formula.
    Text(String),
    /// Nothing.
    Blank,
}

impl Value {
    /// The figure, if it is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self {
            Some(*number)
        } else {
            None
        }
    }
}

/// NaN gives a blank, for the gaps in a printed table.
impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() {
            Self::Number(number)
        } else {
            Self::Blank
        }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// Numbers print with three significant digits, or all their whole digits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(n) if n.fract() == 0.0 => write!(f, "{n}"),
            Self::Number(n) => {
                let decimals = (2.0 - n.abs().log10().floor()).clamp(0.0, 6.0) as usize;
                write!(f, "{n:.decimals$}")
            }
            Self::Text(text) => f.write_str(text),
            Self::Blank => f.write_str("-"),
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
            head(|column| {
                if column.origin == Origin::Printed {
                    "printed"
                } else {
                    "here"
                }
            }),
            head(|column| &column.title),
        ];
        lines.extend(
            self.rows
                .iter()
                .map(|row| [std::slice::from_ref(&row.label), &row.text].concat()),
        );
        let title = format!("{}: {}", self.name, self.title);
        Sheet {
            title,
            heads: 2,
            lines,
            worded: vec![0],
            notes: self.notes.clone(),
        }
    }

    /// A line for each row, under heads such as `printed B-163 µs`. The notes are left out.
    pub fn to_csv(&self) -> String {
        let head = self
            .columns
            .iter()
            .map(|column| format!("{} {}", column.origin_name(), column.title));
        let head = ["label".to_owned()].into_iter().chain(head).collect();
        let line = |row: &Row| [row.label.clone()].into_iter().chain(row.cells()).collect();
        render::csv([head].into_iter().chain(self.rows.iter().map(line)))
    }

    /// A LaTeX table with its notes, which a paper can `\input` and which also compiles alone.
    pub fn to_latex(&self) -> String {
        render::latex([self.sheet()])
    }

    /// Measures every table that [`tables`] lists.
    pub fn all(stopwatch: &mut Stopwatch<'_>) -> Result<Vec<Self>> {
        entries()
            .map(|entry| table(entry.info.name, stopwatch))
            .collect()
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
            ["table", "label", "origin", "column", "value"]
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

fn entries() -> impl Iterator<Item = &'static TableEntry> {
    FAMILIES.iter().flat_map(|family| family.tables())
}

/// The tables that [`table`] knows.
pub fn tables() -> Vec<TableInfo> {
    entries().map(|entry| entry.info).collect()
}

/// Measures one of the papers' tables, such as `fong-5`. One that repeats another on a second
/// machine, such as `lim-8`, gives that other, in which it appears as columns.
pub fn table(name: &str, stopwatch: &mut Stopwatch<'_>) -> Result<Table> {
    let matches = |known: &&str| known.eq_ignore_ascii_case(name);
    let entry = entries().find(|entry| matches(&entry.info.name) || entry.also.iter().any(matches));
    let entry =
        entry.ok_or_else(|| Error::unknown("table", name, entries().map(|e| e.info.name)))?;
    let TableInfo { name, title } = entry.info;
    let mut table = Table {
        name,
        title,
        columns: vec![],
        rows: vec![],
        notes: vec![],
    };
    stopwatch.check()?;
    (entry.measure)(&mut table, stopwatch)?;
    Ok(table)
}
