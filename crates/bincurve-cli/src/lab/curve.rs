//! Curve files from a and b, and new curves.

use bincurve_lab::Stopwatch;
use clap::Args;

use super::{Format, open_field};
use crate::failure::Result;

/// Count the points of y^2 + xy = x^3 + ax^2 + b, or search for such a curve, and print a curve file
#[derive(Args)]
#[command(after_help = "\
The file suits --curve. Nothing but the number of points is checked: the curve is for study.
It exits with 1 if the curve has no large subgroup of prime order.")]
pub struct Curve {
    /// A binary curve, or a polynomial's exponents such as 167,6,0
    #[arg(long)]
    field: String,
    /// a, in hex
    #[arg(long, value_name = "A", required_unless_present = "search")]
    a: Option<String>,
    /// b, in hex
    #[arg(long, value_name = "B", required_unless_present = "search")]
    b: Option<String>,
    /// Find a curve whose number of points is the cofactor times a prime
    #[arg(long, conflicts_with_all = ["a", "b"])]
    search: bool,
    /// An even number up to 256 [default: 2]
    #[arg(long, value_name = "H", conflicts_with_all = ["a", "b"])]
    cofactor: Option<u64>,
    /// Chooses where the search starts; a seed gives the same curve on every machine [default: 0]
    #[arg(long, value_name = "S", conflicts_with_all = ["a", "b"])]
    seed: Option<u64>,
}

impl Curve {
    pub(super) fn run(self, format: Format) -> Result {
        let field = open_field(&self.field)?;
        format.print(&match self.a.zip(self.b) {
            Some((a, b)) => field.curve(&a, &b)?,
            None => field.find_curve(
                self.cofactor.unwrap_or(2),
                self.seed.unwrap_or(0),
                &mut Stopwatch::default(),
            )?,
        })
    }
}
