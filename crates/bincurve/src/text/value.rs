//! The values of descriptions and reports, and their JSON.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write};

use super::hex;

/// The value of a field of an [`Inspection`](crate::Inspection) or a report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A name, a date or hex.
    Text(String),
    /// A count.
    Number(u64),
    /// Yes or no.
    Flag(bool),
    /// Absent or not known.
    Null,
    /// Several values.
    List(Vec<Value>),
    /// Named values, in a good order for display. The names are stable, in snake case.
    Record(Vec<(&'static str, Value)>),
}

impl Value {
    pub(crate) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// Public bytes, in hex.
    pub(crate) fn hex(bytes: &[u8]) -> Self {
        Self::text(String::from_utf8_lossy(&hex::encode(bytes)))
    }

    /// The value as JSON, on one line.
    pub fn to_json(&self) -> String {
        Json(self).to_string()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => f.pad(if *flag { "yes" } else { "no" }),
            Self::Null => Ok(()),
            Self::List(items) => join(f, items, ", ", |f, item| write!(f, "{item}")),
            Self::Record(fields) => join(f, fields, "; ", |f, (key, value)| {
                write!(f, "{key}: {value}")
            }),
        }
    }
}

fn join<T>(
    f: &mut fmt::Formatter<'_>,
    items: &[T],
    separator: &str,
    write: impl Fn(&mut fmt::Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    items.iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { separator })?;
        write(f, item)
    })
}

struct Json<'a>(&'a Value);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Text(text) => {
                f.write_char('"')?;
                let is_special = |c: char| matches!(c, '"' | '\\') || c.is_control();
                for run in text.split_inclusive(is_special) {
                    let plain = run.trim_end_matches(is_special);
                    f.write_str(plain)?;
                    match run[plain.len()..].chars().next() {
                        Some(c @ ('"' | '\\')) => write!(f, "\\{c}")?,
                        Some(c) => write!(f, "\\u{:04x}", u32::from(c))?,
                        None => {}
                    }
                }
                f.write_char('"')
            }
            Value::Number(number) => write!(f, "{number}"),
            Value::Flag(flag) => write!(f, "{flag}"),
            Value::Null => f.write_str("null"),
            Value::List(items) => {
                f.write_char('[')?;
                join(f, items, ",", |f, item| Json(item).fmt(f))?;
                f.write_char(']')
            }
            Value::Record(fields) => {
                f.write_char('{')?;
                join(f, fields, ",", |f, (key, value)| {
                    write!(f, "\"{key}\":{}", Json(value))
                })?;
                f.write_char('}')
            }
        }
    }
}
