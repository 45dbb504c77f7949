//! What the lab has.

use bincurve_lab::{Curve, Method};
use clap::Args;

use super::{CURVE_HELP, FIELD_HELP, Format, open_field};
use crate::failure::Result;
use crate::report;

/// List the methods, or those that suit one curve or field
#[derive(Args)]
pub struct Methods {
    #[arg(long, help = CURVE_HELP)]
    curve: Option<String>,
    #[arg(long, help = FIELD_HELP, conflicts_with = "curve")]
    field: Option<String>,
}

impl Methods {
    pub(super) fn run(self, format: Format) -> Result {
        let methods = match (&self.curve, &self.field) {
            (Some(curve), _) => Curve::open(curve)?.methods(),
            (_, Some(field)) => open_field(field)?.methods(),
            _ => bincurve_lab::methods(),
        };
        let line = |method: &&Method| {
            let window = method
                .window
                .map(|window| format!(". --window: {window} [default: {}]", window.default));
            let summary = format!("{}{}", method.summary, window.unwrap_or_default());
            vec![
                method.name.into(),
                method.kind.to_string(),
                method.source.into(),
                summary,
            ]
        };
        let lines: Vec<_> = methods.iter().map(line).collect();
        format.print_as(report::table(&lines, |_| false).trim_end(), &methods)
    }
}

pub(super) fn tables(format: Format) -> Result {
    let tables = bincurve_lab::tables();
    let lines: Vec<_> = tables
        .iter()
        .map(|table| vec![table.name.into(), table.title.into()])
        .collect();
    format.print_as(report::table(&lines, |_| false).trim_end(), &tables)
}
