//! What the charts share.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::ComparisonRow;
use crate::base::value::{Value, duration};

pub(super) const WIDTH: u32 = 900;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) fn text(size: u32, align: HPos) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", size)).pos(Pos::new(align, VPos::Center))
}

/// What a chart shows of each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plotted {
    /// Its time.
    #[default]
    Time,
    /// Its cost in multiplications, for which the request needs weights.
    Cost,
    /// The field elements that it stores.
    Storage,
}

impl Plotted {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Time => "Time",
            Self::Cost => "Cost in multiplications",
            Self::Storage => "Stored field elements",
        }
    }

    pub(super) fn of(self, row: &ComparisonRow) -> f64 {
        match self {
            Self::Time => row.timing.ns_per_op,
            Self::Cost => row.cost.unwrap_or_default(),
            Self::Storage => row.storage as f64,
        }
    }

    pub(super) fn show(self, value: f64) -> String {
        if self == Self::Time {
            duration(value)
        } else {
            Value::from(value).to_string()
        }
    }
}
