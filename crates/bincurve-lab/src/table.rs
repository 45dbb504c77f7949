//! The papers' tables, measured here beside the printed figures.

use std::fmt;

use serde::Serialize;

use crate::FAMILIES;
use crate::clock::Stopwatch;
use crate::error::{Error, Result};
use crate::family::TableEntry;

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

    pub(crate) fn row<V: Into<Value>>(
        &mut self,
        label: impl Into<String>,
        values: impl IntoIterator<Item = V>,
    ) {
        let values: Vec<Value> = values.into_iter().map(Into::into).collect();
        debug_assert_eq!(values.len(), self.columns.len());
        self.rows.push(Row {
            label: label.into(),
            values,
        });
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = |column: &Column| match column.origin {
            Origin::Printed => "printed".to_owned(),
            Origin::Measured => "here".to_owned(),
        };
        let line = |label: &str, cells: Vec<String>| [vec![label.to_owned()], cells].concat();
        let mut lines = vec![
            line("", self.columns.iter().map(origin).collect()),
            line(
                "",
                self.columns
                    .iter()
                    .map(|column| column.title.clone())
                    .collect(),
            ),
        ];
        let cells = |row: &Row| {
            line(
                &row.label,
                row.values.iter().map(Value::to_string).collect(),
            )
        };
        lines.extend(self.rows.iter().map(cells));
        write!(f, "{}: {}\n\n{}", self.name, self.title, align(&lines))?;
        if !self.notes.is_empty() {
            write!(f, "\n\n{}", self.notes.join("\n"))?;
        }
        Ok(())
    }
}

/// Lays out lines of cells: the first cell flush left, the others flush right.
pub(crate) fn align(lines: &[Vec<String>]) -> String {
    let width = |i: usize| {
        lines
            .iter()
            .filter_map(|l| l.get(i))
            .map(|c| c.chars().count())
            .max()
    };
    let cell = |(i, text): (usize, &String)| match (i, width(i).unwrap_or(0)) {
        (0, width) => format!("{text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    let line = |cells: &Vec<String>| cells.iter().enumerate().map(cell).collect::<String>();
    lines
        .iter()
        .map(|cells| line(cells).trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

fn entries() -> impl Iterator<Item = &'static TableEntry> {
    FAMILIES.iter().flat_map(|family| family.tables())
}

/// The tables that [`table`] knows.
pub fn tables() -> Vec<TableInfo> {
    entries().map(|entry| entry.info).collect()
}

/// Measures one of the papers' tables, such as `fong-5`.
pub fn table(name: &str, stopwatch: &mut Stopwatch<'_>) -> Result<Table> {
    let entry = entries().find(|entry| entry.info.name.eq_ignore_ascii_case(name));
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
    (entry.measure)(&mut table, stopwatch)?;
    Ok(table)
}
