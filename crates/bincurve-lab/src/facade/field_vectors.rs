//! Operands and results of a field method, for the test bench of a hardware design.

use serde::Serialize;

use super::field::Field;
use super::vectors::{VectorRequest, check_count, memh_line};
use crate::base::clock::Stopwatch;
use crate::base::counts::Counter;
use crate::base::error::Result;
use crate::base::render;
use crate::family::Choice;

/// One field operation, in hex. An element of GF(pⁿ) is its coefficients, highest degree first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FieldVector {
    /// The first operand.
    pub a: String,
    /// The second, if the method takes two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub b: Option<String>,
    /// The result.
    pub result: String,
}

impl FieldVector {
    fn words(&self) -> impl Iterator<Item = &str> {
        [Some(&self.a), self.b.as_ref(), Some(&self.result)]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}

/// Test vectors: edge cases, then random operands. It serialises as the list of its rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct FieldVectors {
    /// The vectors.
    pub rows: Vec<FieldVector>,
    #[serde(skip)]
    title: String,
    #[serde(skip)]
    keys: &'static [&'static str],
}

impl Field {
    /// Test vectors for a field method. The stopwatch times nothing, but can stop the work.
    pub fn vectors(
        &self,
        request: &VectorRequest,
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<FieldVectors> {
        let Choice { method, window } = Choice::new(&request.method, request.window)?;
        self.check_window(method, window)?;
        check_count(request.count)?;
        let row = |operands: Vec<(String, String)>| {
            stopwatch.check()?;
            let written: Vec<_> = operands.iter().map(|(text, _)| text.as_str()).collect();
            let result = self
                .inner
                .run(method, window, &written, &Counter::default())?;
            let mut hex = operands.into_iter().map(|(_, hex)| hex);
            Ok(FieldVector {
                a: hex.next().unwrap_or_default(),
                b: hex.next(),
                result: self.inner.hex(&result),
            })
        };
        let operands = self.inner.operands(method, request.seed)?;
        Ok(FieldVectors {
            rows: operands
                .take(request.count)
                .map(row)
                .collect::<Result<_>>()?,
            title: format!(
                "`{}` in {}, seed {}",
                method.name,
                self.name(),
                request.seed
            ),
            keys: if method.operands == 2 {
                &["a", "b", "result"]
            } else {
                &["a", "result"]
            },
        })
    }
}

impl FieldVectors {
    /// A line for each row, under the keys that it serialises with.
    pub fn to_csv(&self) -> String {
        let head = self.keys.iter().map(|&key| key.to_owned()).collect();
        let lines = self
            .rows
            .iter()
            .map(|row| row.words().map(String::from).collect());
        render::csv([head].into_iter().chain(lines))
    }

    /// For Verilog's `$readmemh`: a line for each row, in words of one width.
    pub fn to_memh(&self) -> String {
        let digits = self.rows.first().map_or(0, |row| row.a.len());
        let head = format!(
            "// {}\n// {} lines of {}-bit words: {}\n",
            self.title,
            self.rows.len(),
            4 * digits,
            self.keys.join(" ")
        );
        self.rows
            .iter()
            .fold(head, |text, row| text + &memh_line(row.words(), digits))
    }
}
