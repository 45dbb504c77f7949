//! Field methods that the user chose for the point methods to run on.
//!
//! They are called through pointers, so that no choice costs a copy of the point code. An inverter
//! or a solver serves on any field. A multiplier needs the general one, on fully reduced elements.

use bincurve_arith::Words;
use bincurve_arith::words::ZERO;

use crate::family::Choice;

/// An inversion takes A = 1 and inverts B; other unary methods ignore B.
type Call = Box<dyn Fn(&Words, &Words) -> Words + Send + Sync>;

/// A method with its field. It counts nothing.
pub(crate) struct Bound {
    pub choice: Choice,
    /// The field elements in its tables.
    pub stored: usize,
    pub call: Call,
}

impl Bound {
    #[inline(always)]
    pub fn binary(&self, a: &Words, b: &Words) -> Words {
        (self.call)(a, b)
    }

    #[inline(always)]
    pub fn unary(&self, a: &Words) -> Words {
        (self.call)(a, &ZERO)
    }
}

/// A multiplier, with the squaring and the square root that use the same registers as it or fewer.
pub(crate) struct Multiplier {
    pub mul: Bound,
    pub sqr: Bound,
    pub sqrt: Bound,
    pub trace_mask: Words,
}

pub(crate) enum Inverter {
    ItohTsujii,
    Inversion(Bound),
    Division(Bound),
}

pub(crate) enum Solver {
    Bytes,
    Taverne,
    ByDefinition,
    Fong(Bound),
}

/// Methods that are built from multiplications and squarings run on the chosen multiplier.
pub(crate) struct Chosen {
    pub multiplier: Option<Multiplier>,
    pub inverter: Inverter,
    pub solver: Solver,
}

impl Chosen {
    /// The back end's multiplier, and the fastest that can be built on it.
    pub const NONE: &'static Self = &Self::solving(Solver::Bytes);
    pub const TAVERNE: &'static Self = &Self::solving(Solver::Taverne);

    const fn solving(solver: Solver) -> Self {
        Self {
            multiplier: None,
            inverter: Inverter::ItohTsujii,
            solver,
        }
    }
}
