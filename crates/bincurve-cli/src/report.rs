//! Results as aligned text, or as JSON.

use comfy_table::presets::NOTHING;
use comfy_table::{CellAlignment, Table};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::output;

/// Named values, which keep their order in JSON too.
#[derive(Default)]
pub struct Record(Vec<(&'static str, Value)>);

impl Record {
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.0.push((key, value.into()));
        self
    }

    /// One line for each value that is there.
    pub fn to_text(&self) -> String {
        let lines = self.0.iter().filter_map(|(key, value)| {
            let text = Some(plain(value)).filter(|text| !text.is_empty())?;
            Some(vec![format!("{}:", key.replace('_', " ")), text])
        });
        table(&lines.collect::<Vec<_>>(), |_| false)
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// The library's named values as a [`Record`] shows them, and then each list of records, indented.
pub fn outline(fields: &[(&'static str, bincurve::Value)]) -> String {
    use bincurve::Value::{List, Record as Nested};

    let (mut simple, mut lists) = (Record::default(), String::new());
    for (key, value) in fields {
        match value {
            List(items) if matches!(items.first(), Some(Nested(_))) => {
                lists += &format!("\n{}:\n", key.replace('_', " "));
                for item in items {
                    let block = match item {
                        Nested(fields) => outline(fields),
                        other => other.to_string(),
                    };
                    for (index, line) in block.lines().enumerate() {
                        let indent = if index == 0 { "- " } else { "  " };
                        lists.extend([format!("{indent}{line}").trim_end(), "\n"]);
                    }
                }
            }
            _ => simple = simple.with(key, value.to_string()),
        }
    }
    simple.to_text() + &lists
}

/// A value of the library's.
pub fn json(value: &bincurve::Value) -> Value {
    serde_json::from_str(&value.to_json()).expect("the library writes JSON")
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

pub fn print_json(value: &impl Serialize) -> Result {
    output::print_line(serde_json::to_string_pretty(value).map_err(Failure::unusable)?)
}

/// Lines up the columns of `rows`: to the right where `is_number(column)`, else to the left.
pub fn table(rows: &[Vec<String>], is_number: fn(usize) -> bool) -> String {
    let mut table = Table::new();
    table.load_preset(NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if is_number(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
