//! Field methods that the user chose for the point methods to run on.
//!
//! They are called through pointers, so that no choice costs a copy of the point code. An inverter
//! or a solver serves on any field. A multiplier needs the general one, on fully reduced elements.

use std::sync::Arc;

use bincurve_arith::Words;

use super::field::BinaryField;
use super::field_methods::{self, Code, Composed, Domain, Vectorised};
use super::kernels::{Context, Kernel};
use super::poly::resize;
use crate::counts::{Op, STORED};
use crate::error::Result;
use crate::family::AnyField;
use crate::setup::{Choice, Setup};

/// A method with its field.
pub(super) struct Bound {
    choice: Choice,
    field: Arc<BinaryField>,
    kernel: Kernel,
}

impl Bound {
    fn new(field: &Arc<BinaryField>, choice: Choice) -> Result<Self> {
        let kernel = field.kernel(field_methods::find(choice.method), choice.window)?;
        Ok(Self {
            choice,
            field: field.clone(),
            kernel,
        })
    }

    /// Takes its operands as a [`Kernel`] does, and counts nothing.
    #[inline(never)]
    pub fn binary(&self, a: &Words, b: &Words) -> Words {
        (self.kernel)(
            Context {
                field: &self.field,
                counter: None,
            },
            &resize(a),
            &resize(b),
        )
    }

    #[inline(never)]
    pub fn unary(&self, a: &Words) -> Words {
        (self.kernel)(
            Context {
                field: &self.field,
                counter: None,
            },
            &resize(a),
            &const { [0; _] },
        )
    }

    fn stored_elements(&self) -> Result<usize> {
        let counts = self
            .field
            .runs(self.choice.method, self.choice.window, 0)?
            .next();
        Ok(counts.map_or(0, |counts| counts.get(STORED) as usize))
    }
}

/// A multiplier, with the squaring and the square root that use the same registers as it or fewer.
pub(super) struct Multiplier {
    pub mul: Bound,
    pub sqr: Bound,
    pub sqrt: Bound,
}

impl Multiplier {
    fn new(field: &Arc<BinaryField>, choice: Choice) -> Result<Self> {
        let entry = field_methods::find(choice.method);
        let sqr = match entry.code {
            _ if !matches!(entry.counts_as(), Some(Op::Mul)) => {
                return Err(choice.miscast("multiplier", "a multiplication"));
            }
            Code::Vectorised(Vectorised::Karatsuba) => "sqr-clmul",
            Code::Vectorised(_) => "sqr-shuffle",
            _ => "sqr-table",
        };
        let sqrt = if field.f.is_trinomial() {
            "sqrt-trinomial"
        } else {
            "sqrt-split"
        };
        Ok(Self {
            mul: Bound::new(field, choice)?,
            sqr: Bound::new(field, Choice::new(sqr, None)?)?,
            sqrt: Bound::new(field, Choice::new(sqrt, None)?)?,
        })
    }

    pub fn trace(&self, a: &Words) -> u64 {
        self.mul.field.trace(a)
    }
}

pub(super) enum Inverter {
    ItohTsujii,
    Inversion(Bound),
    Division(Bound),
}

pub(super) enum Solver {
    Taverne,
    ByDefinition,
    Fong(Bound),
}

/// Methods that are built from multiplications and squarings run on the chosen multiplier.
pub(super) struct Chosen {
    pub multiplier: Option<Multiplier>,
    pub inverter: Inverter,
    pub solver: Solver,
}

impl Chosen {
    /// The back end's multiplier, and the fastest that can be built on it.
    pub const NONE: &'static Self = &Self {
        multiplier: None,
        inverter: Inverter::ItohTsujii,
        solver: Solver::Taverne,
    };

    pub fn new(field: &Arc<BinaryField>, setup: &Setup) -> Result<Self> {
        let with_entry = |choice: Choice| (choice, field_methods::find(choice.method));
        let inverter = match setup.inverter.map(with_entry) {
            Some((choice, entry)) if entry.domain != Domain::Quotient => {
                return Err(choice.miscast("inverter", "an inversion or a division"));
            }
            Some((choice, entry)) if entry.divides() => {
                Inverter::Division(Bound::new(field, choice)?)
            }
            Some((choice, entry)) if entry.code != Code::Composed(Composed::ItohTsujii) => {
                Inverter::Inversion(Bound::new(field, choice)?)
            }
            _ => Inverter::ItohTsujii,
        };
        let solver = match setup.solver.map(with_entry) {
            Some((choice, entry)) => match entry.code {
                _ if entry.domain != Domain::TraceZero => {
                    return Err(choice.miscast("solver", "a solver of x² + x = c"));
                }
                Code::Composed(Composed::SolveTaverne) => Solver::Taverne,
                Code::Composed(_) => Solver::ByDefinition,
                _ => Solver::Fong(Bound::new(field, choice)?),
            },
            None => Solver::Taverne,
        };
        let multiplier = setup
            .multiplier
            .map(|choice| Multiplier::new(field, choice))
            .transpose()?;
        Ok(Self {
            multiplier,
            inverter,
            solver,
        })
    }

    /// What the times are times of.
    pub fn description(&self, field: &BinaryField) -> String {
        let mut parts = match &self.multiplier {
            Some(Multiplier { mul, sqr, sqrt }) => [mul, sqr, sqrt]
                .map(|bound| bound.choice.to_string())
                .to_vec(),
            None => vec![field.engine.description()],
        };
        parts.push(match &self.inverter {
            Inverter::ItohTsujii => "inv-itoh-tsujii".into(),
            Inverter::Inversion(bound) | Inverter::Division(bound) => bound.choice.to_string(),
        });
        parts.extend(match &self.solver {
            _ if field.f.m.is_multiple_of(2) => None,
            Solver::Taverne => Some("solve-taverne".into()),
            Solver::ByDefinition => Some("solve-definition".into()),
            Solver::Fong(bound) => Some(bound.choice.to_string()),
        });
        parts.join(", ")
    }

    /// How many field elements the solver stores.
    pub fn solver_storage(&self, field: &BinaryField) -> Result<usize> {
        match &self.solver {
            Solver::Taverne => Ok(field.engine.tables.half_trace_size()),
            Solver::ByDefinition => Ok(0),
            Solver::Fong(bound) => bound.stored_elements(),
        }
    }

    /// The same for the square root. The back end's keeps √z, unless shifts can stand in for it.
    pub fn root_storage(&self, field: &BinaryField) -> Result<usize> {
        match &self.multiplier {
            Some(multiplier) => multiplier.sqrt.stored_elements(),
            None => Ok(usize::from(!matches!(field.f.r[..], [k, 0] if k % 2 == 1))),
        }
    }
}
