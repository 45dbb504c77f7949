//! The commands that take time.

use std::path::PathBuf;
use std::time::Duration;

use bincurve_lab::{Curve, Stopwatch};
use clap::Args;

use super::{CURVE_HELP, Format, list};
use crate::failure::{Result, warn};
use crate::output::{self, Content};
use crate::progress::Progress;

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

/// Count and time every method that suits a curve
#[derive(Args)]
#[command(
    after_help = "Counts are means over random inputs. Hints, and tables for a known point, are left out."
)]
pub struct Compare {
    #[arg(long, help = CURVE_HELP)]
    curve: String,
    /// Also draw the times as a chart
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Replace the chart's file even if it is read-only or holds a key
    #[arg(long, requires = "plot")]
    force: bool,
    #[command(flatten)]
    effort: Effort,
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
        let comparison = Curve::open(&self.curve)?.compare(&mut self.effort.stopwatch())?;
        // The figures first, so that they are not lost if the chart cannot be written.
        format.print(&comparison)?;
        let draw = |path: PathBuf| {
            output::write(
                &path,
                Content::Other,
                self.force,
                comparison.to_svg().as_bytes(),
            )
        };
        self.plot.map_or(Ok(()), draw)
    }
}

/// Measure one of the papers' tables, beside its printed figures
#[derive(Args)]
pub struct Table {
    /// The table, such as fong-5 [default: list the tables]
    name: Option<String>,
    #[command(flatten)]
    effort: Effort,
}

impl Table {
    pub(super) fn run(self, format: Format) -> Result {
        match &self.name {
            Some(name) => format.print(&bincurve_lab::table(name, &mut self.effort.stopwatch())?),
            None => list::tables(format),
        }
    }
}
