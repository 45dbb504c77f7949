//! From the names of field methods to the code that point methods call.

use std::sync::Arc;

use super::chosen::{Bound, Chosen, Inverter, Multiplier, Solver};
use super::field::BinaryField;
use super::field_methods::{self, Code, Composed, Domain, Vectorised};
use super::kernels::Context;
use super::poly::resize;
use crate::base::counts::{Op, STORED};
use crate::base::error::Result;
use crate::family::{AnyField, Choice, Setup};

impl Bound {
    fn new(field: &Arc<BinaryField>, choice: Choice) -> Result<Self> {
        let kernel = field.kernel(field_methods::find(choice.method), choice.window)?;
        let counts = field.runs(choice.method, choice.window, 0)?.next();
        let field = field.clone();
        Ok(Self {
            choice,
            stored: counts.map_or(0, |counts| counts.get(STORED) as usize),
            call: Box::new(move |a, b| {
                kernel(
                    Context {
                        field: &field,
                        counter: None,
                    },
                    &resize(a),
                    &resize(b),
                )
            }),
        })
    }
}

impl Multiplier {
    fn new(field: &Arc<BinaryField>, choice: Choice) -> Result<Self> {
        let entry = field_methods::find(choice.method);
        let sqr = match entry.code {
            _ if !matches!(entry.counts_as(), Some(Op::Mul)) => {
                return Err(choice.miscast("multiplier", "a multiplication"));
            }
            Code::Vectorised(Vectorised::Comb) => "sqr-shuffle",
            Code::Vectorised(_) => "sqr-clmul",
            _ => "sqr-table",
        };
        let sqrt = if field.f.is_trinomial() {
            "sqrt-trinomial"
        } else {
            "sqrt-split"
        };
        Ok(Self {
            mul: Bound::new(field, choice)?,
            sqr: Bound::new(field, field_methods::choice(sqr))?,
            sqrt: Bound::new(field, field_methods::choice(sqrt))?,
            trace_mask: field.trace_mask,
        })
    }
}

impl Chosen {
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
                Code::Composed(Composed::SolveBytes) => Solver::Bytes,
                Code::Composed(_) => Solver::ByDefinition,
                _ => Solver::Fong(Bound::new(field, choice)?),
            },
            None => Solver::Bytes,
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
            Some(Multiplier { mul, sqr, sqrt, .. }) => [mul, sqr, sqrt]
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
            Solver::Bytes => Some("solve-bytes".into()),
            Solver::Taverne => Some("solve-taverne".into()),
            Solver::ByDefinition => Some("solve-definition".into()),
            Solver::Fong(bound) => Some(bound.choice.to_string()),
        });
        parts.join(", ")
    }

    /// How many field elements the solver stores.
    pub fn solver_storage(&self, field: &BinaryField) -> usize {
        match &self.solver {
            Solver::Bytes => field.engine.tables.by_bytes_size(),
            Solver::Taverne => field.engine.tables.by_odd_terms_size(),
            Solver::ByDefinition => 0,
            Solver::Fong(bound) => bound.stored,
        }
    }

    /// The same for the square root. The back end's keeps a multiple of √z for each word of half an
    /// element, unless shifts can stand in for them.
    pub fn root_storage(&self, field: &BinaryField) -> usize {
        match (&self.multiplier, &field.f.r[..]) {
            (Some(multiplier), _) => multiplier.sqrt.stored,
            (None, [k, 0]) if k % 2 == 1 => 0,
            (None, _) => field.f.words().div_ceil(2),
        }
    }
}
