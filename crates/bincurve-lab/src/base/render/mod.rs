//! Lines of cells as text for a terminal, as LaTeX and as CSV.
//!
//! A curve's name comes from a file, so each form keeps it from acting as anything but text.

mod latex;

use std::borrow::Cow;
use std::fmt;

use comfy_table::{CellAlignment, presets};

pub(crate) use latex::latex;

/// Follows the label of a line whose time cannot be trusted.
pub(crate) const NOISY: &str = " ?";
pub(crate) const NOISY_NOTE: &str =
    "? Too noisy to judge: the machine was busy, or a method for several cores did not get them.";

/// A table, ready to be laid out.
pub(crate) struct Sheet {
    pub title: String,
    /// How many of the lines are heads of columns.
    pub heads: usize,
    /// How many of the columns name a line.
    pub keys: usize,
    pub lines: Vec<Vec<String>>,
    /// The columns that hold words, and so are flush left.
    pub worded: Vec<usize>,
    pub notes: Vec<String>,
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING).add_rows(&self.lines);
        for (i, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if !self.worded.contains(&i) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        write!(f, "{}\n\n{}", self.title, table.trim_fmt())?;
        if !self.notes.is_empty() {
            write!(f, "\n\n{}", self.notes.join("\n"))?;
        }
        Ok(())
    }
}

/// The text with escapes for control characters, marks that turn or hide text, and what XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let hidden = matches!(c,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        if hidden || c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A user's text for a CSV cell. A spreadsheet may take whatever starts with no letter for a
/// formula, a number or a date, but not after an apostrophe.
pub(crate) fn inert(text: &str) -> Cow<'_, str> {
    if text.starts_with(char::is_alphabetic) {
        text.into()
    } else {
        format!("'{text}").into()
    }
}

/// Lines of equally many cells.
pub(crate) fn csv(lines: impl IntoIterator<Item = Vec<String>>) -> String {
    const IN_MEMORY: &str = "lines of one length can be written to memory";
    // Quotes also keep a cell whole where the separator is taken to be a semicolon.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(vec![]);
    for line in lines {
        writer.write_record(line).expect(IN_MEMORY);
    }
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("every cell is a string")
}
