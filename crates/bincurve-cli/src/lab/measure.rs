//! The commands that take time.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use bincurve_lab::{CompareRequest, Comparison, Curve, Plotted, Stopwatch, Weights};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::{CURVE_HELP, FIELD_HELP, Format, Running, list, open_field, refuse_both_formats};
use crate::failure::{Failure, Result, warn};
use crate::input::Input;
use crate::output::{self, Content};
use crate::progress::Progress;
use crate::report;

#[derive(Args)]
struct Effort {
    /// How long to time each figure for; more gives steadier figures [default: 0.02]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.0..=3600.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("it must be a number from 0 to 3600")
}

impl Effort {
    fn stopwatch(&self) -> Stopwatch<'static> {
        if cfg!(debug_assertions) {
            warn("this is a debug build, whose times mean little; build with --release");
        }
        let mut series = None;
        self.seconds
            .map(Stopwatch::new)
            .unwrap_or_default()
            .on_progress(move |done, rounds| {
                series
                    .get_or_insert_with(|| Progress::steps(rounds as u64))
                    .advance(1);
                series.take_if(|_| done == rounds);
            })
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Layout {
    Text,
    Json,
    Csv,
    Latex,
}

impl Layout {
    /// From `--format` and `--json`.
    fn settle(asked: Option<Self>, format: Format) -> Result<Self> {
        refuse_both_formats(format, asked.is_some_and(|layout| layout != Self::Json))?;
        Ok(asked.unwrap_or(match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
        }))
    }

    fn print<R: Serialize + ?Sized>(
        self,
        report: &R,
        text: impl Display,
        [csv, latex]: [fn(&R) -> String; 2],
    ) -> Result {
        match self {
            Self::Text => output::print_line(text),
            Self::Json => report::print_json(&report),
            Self::Csv => output::print(csv(report)),
            Self::Latex => output::print(latex(report)),
        }
    }
}

const LAYOUT_HELP: &str = "How to print the figures [default: text]";

/// Count and time the methods that suit a curve or a field
#[derive(Args)]
#[command(
    after_help = "Counts are means over random inputs. Hints, and tables for a known point, are left out."
)]
pub struct Compare {
    #[arg(long, help = CURVE_HELP, required_unless_present = "field")]
    curve: Option<String>,
    #[arg(long, help = format!("Only the field methods. {FIELD_HELP}"), conflicts_with = "curve")]
    field: Option<String>,
    /// Only these methods
    #[arg(long, value_name = "M", num_args = 1.., value_delimiter = ',')]
    method: Vec<String>,
    /// Run each method that has a window at each of these
    #[arg(long, value_name = "W", num_args = 1.., value_delimiter = ',')]
    window: Vec<u32>,
    /// How many random inputs each count is the mean of, up to 100000 [default: 16]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// Chooses the random inputs, which are the same on every machine
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Add a cost in multiplications and sort by it, such as I=8,S=0.2,H=1; what is left out is free
    #[arg(long, value_name = "LIST")]
    weights: Option<Weights>,
    #[command(flatten)]
    running: Running,
    #[arg(long, help = LAYOUT_HELP)]
    format: Option<Layout>,
    /// Also draw a chart: bars, or for several windows lines against the window
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// What the chart shows; a cost needs --weights
    #[arg(
        long,
        value_name = "VALUE",
        requires = "plot",
        requires_if("cost", "weights")
    )]
    plot_value: Option<PlotValue>,
    /// Replace the chart's file even if it is read-only or holds a key
    #[arg(long, requires = "plot")]
    force: bool,
    #[command(flatten)]
    effort: Effort,
}

#[derive(Clone, Copy, ValueEnum)]
enum PlotValue {
    Time,
    Cost,
    Storage,
}

/// The report has standard output, and a chart under another format's name would not open.
fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = |path: &PathBuf| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
    };
    Some(PathBuf::from(text))
        .filter(is_svg)
        .ok_or("the chart is SVG, so its name must end in .svg")
}

impl Compare {
    pub(super) fn run(self, format: Format) -> Result {
        let layout = Layout::settle(self.format, format)?;
        let mut request = CompareRequest::default();
        (request.methods, request.windows) = (self.method, self.window);
        (request.samples, request.seed, request.weights) = (self.samples, self.seed, self.weights);
        (request.arithmetic, request.split) = self.running.into_parts();
        let comparison = match (&self.curve, &self.field) {
            (Some(curve), _) => {
                Curve::open(curve)?.compare_with(&request, &mut self.effort.stopwatch())?
            }
            (None, field) => open_field(field.as_deref().unwrap_or_default())?
                .compare(&request, &mut self.effort.stopwatch())?,
        };
        // The figures first, so that they are not lost if the chart cannot be written.
        layout.print(
            &comparison,
            &comparison,
            [Comparison::to_csv, Comparison::to_latex],
        )?;
        let plotted = match self.plot_value {
            None | Some(PlotValue::Time) => Plotted::Time,
            Some(PlotValue::Cost) => Plotted::Cost,
            Some(PlotValue::Storage) => Plotted::Storage,
        };
        let draw = |path: PathBuf| {
            output::write(
                &path,
                Content::Other,
                self.force,
                comparison.plot(plotted)?.as_bytes(),
            )
        };
        self.plot.map_or(Ok(()), draw)
    }
}

/// Measure one of the papers' tables, beside its printed figures
#[derive(Args)]
pub struct Table {
    /// The table, such as fong-5, or `all` [default: list the tables]
    name: Option<String>,
    #[arg(long, help = LAYOUT_HELP)]
    format: Option<Layout>,
    #[command(flatten)]
    effort: Effort,
}

impl Table {
    pub(super) fn run(self, format: Format) -> Result {
        use bincurve_lab::Table;
        match (&self.name, Layout::settle(self.format, format)?) {
            (Some(name), layout) if name.eq_ignore_ascii_case("all") => {
                let tables = Table::all(&mut self.effort.stopwatch())?;
                layout.print(
                    &tables[..],
                    Table::all_to_text(&tables),
                    [Table::all_to_csv, Table::all_to_latex],
                )
            }
            (Some(name), layout) => {
                let table = bincurve_lab::table(name, &mut self.effort.stopwatch())?;
                layout.print(&table, &table, [Table::to_csv, Table::to_latex])
            }
            (None, Layout::Text) => list::tables(Format::Text),
            (None, Layout::Json) => list::tables(Format::Json),
            (None, _) => Err(Failure::unusable("the list of tables is only text or JSON")
                .hint("name a table, or `all`")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Page {
    Text,
    Json,
    /// One page with charts, which needs no other file
    Html,
    Markdown,
}

/// Measure each headline claim of the papers on this machine, and say whether it holds
#[derive(Args)]
pub struct Conclusions {
    #[arg(long, help = LAYOUT_HELP)]
    format: Option<Page>,
    #[command(flatten)]
    effort: Effort,
}

impl Conclusions {
    pub(super) fn run(self, format: Format) -> Result {
        refuse_both_formats(format, self.format.is_some_and(|page| page != Page::Json))?;
        let conclusions = bincurve_lab::conclusions(&mut self.effort.stopwatch())?;
        match self.format {
            None => format.print(&conclusions),
            Some(Page::Text) => output::print_line(conclusions),
            Some(Page::Json) => report::print_json(&conclusions),
            Some(Page::Html) => output::print(conclusions.to_html()),
            Some(Page::Markdown) => output::print(conclusions.to_markdown()),
        }
    }
}

/// Check a doubling or an addition of your own on random points, and print its cost and its time
#[derive(Args)]
#[command(after_help = "\
The file has one assignment to a line, such as  A = X1*Z2 + a*Y1^2.  It reads P from X1, Y1 and Z1,
Q from X2, Y2 and Z2, and assigns X3, Y3 and Z3. Use L in place of Y for lambda-coordinates, and small
letters for affine ones. A Z that it never reads is 1. It exits with 1 if the formula is wrong.")]
pub struct Formula {
    /// The formula; - is standard input
    file: Input,
    #[arg(long, help = CURVE_HELP)]
    curve: String,
    #[command(flatten)]
    effort: Effort,
}

impl Formula {
    pub(super) fn run(self, format: Format) -> Result {
        let (curve, bytes) = (Curve::open(&self.curve)?, self.file.read_up_to(1 << 20)?);
        let text = str::from_utf8(&bytes)
            .ok()
            .filter(|text| !text.contains('\0'));
        let text = text.ok_or_else(|| {
            Failure::unusable("it must be text, saved as UTF-8").about(&self.file)
        })?;
        format.print(&curve.formula(text, &mut self.effort.stopwatch())?)
    }
}
