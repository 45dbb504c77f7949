//! Reports as text, as JSON lines or as CSV.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use bincurve::escape;
use bincurve::pki::Report;

use crate::failure::Result;
use crate::output::stdout_failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Whole,
    Line,
    Json,
    Csv,
}

fn csv<'a>(rows: impl IntoIterator<Item = &'a [String; 11]>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row.iter().map(|cell| as_text(cell)))
            .expect("it goes to memory");
    }
    writer.into_inner().expect("it goes to memory")
}

/// A spreadsheet runs a cell that starts with one of these signs. Where it splits lines at
/// semicolons, as it does in Ukraine, a cell starts after each of those too.
fn as_text(cell: &str) -> String {
    let guard = |part: &str| match part
        .trim_start_matches([' ', '"'])
        .starts_with(['=', '+', '-', '@'])
    {
        true => format!("'{part}"),
        false => part.into(),
    };
    Vec::from_iter(escape(cell).split(';').map(guard)).join(";")
}

impl Style {
    pub fn render(self, report: &Report) -> Vec<u8> {
        match self {
            Self::Whole => format!("{report}\n").into(),
            Self::Json => (report.to_value().to_json() + "\n").into(),
            Self::Csv => csv(&report.rows()),
            Self::Line => {
                let rows = report.rows();
                let [file, _, verdict, .., reasons] = &rows[0];
                let verdict = if report.verdict().is_none() && reasons.is_empty() {
                    "the signatures hold"
                } else {
                    verdict
                };
                let names = Vec::from_iter(rows.iter().map(|row| &row[3][..])).join(", ");
                let parts = [
                    file,
                    verdict,
                    if reasons.is_empty() { &names } else { reasons },
                ];
                (escape(&parts.join(": ")) + "\n").into()
            }
        }
    }
}

pub struct Printer(BufWriter<Stdout>, bool);

impl Printer {
    pub fn new(style: Style) -> Result<Self> {
        let mut printer = Self(BufWriter::new(io::stdout()), io::stdout().is_terminal());
        if style == Style::Csv {
            // Without a byte-order mark, Excel takes the file for Windows-1251.
            printer.print(
                &[
                    "\u{feff}".as_bytes(),
                    &csv([&Report::COLUMNS.map(String::from)]),
                ]
                .concat(),
            )?;
        }
        Ok(printer)
    }

    pub fn print(&mut self, text: &[u8]) -> Result {
        let written = self.0.write_all(text);
        (written.and_then(|()| if self.1 { self.0.flush() } else { Ok(()) }))
            .map_err(stdout_failure)
    }

    pub fn finish(mut self) -> Result {
        self.0.flush().map_err(stdout_failure)
    }
}
