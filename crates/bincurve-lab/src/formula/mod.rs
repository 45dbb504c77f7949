//! A doubling or an addition of one's own, from text: checked, costed and timed.

mod coordinates;
mod program;
mod syntax;

use std::fmt;

use serde::Serialize;

use crate::base::clock::{Stopwatch, Timing};
use crate::base::counts::Counts;
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::base::value::Value;
use crate::facade::{Curve, Field};
use crate::family::{Calculator, Instruction, Law, Operator, Register, ZERO};
use coordinates::{SYSTEMS, System};
use program::Program;
use syntax::{Item, Statement, fault};

/// How many random inputs a formula is tried and timed on.
const TRIALS: usize = 64;

/// What a formula costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FormulaCost {
    /// As the Explicit-Formulas Database writes it, such as `8M + 5S + 1*a2 + 9add`.
    pub cost: String,
    /// The same by keys: `D` counts products by the curve's constants, `small_multiples` those by
    /// integers, and `field_additions` sums and differences.
    pub counts: Counts,
    /// Its time, step by step through an interpreter.
    #[serde(flatten)]
    pub timing: Timing,
    /// The time of one multiplication through the same interpreter.
    pub multiplication_ns: f64,
}

/// A formula that gave the right point on every trial.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FormulaReport {
    /// The curve's name.
    pub curve: String,
    /// `doubling` or `addition`.
    pub operation: &'static str,
    /// The system of coordinates, such as `lopez-dahab`.
    pub coordinates: &'static str,
    /// Each Z that was taken for 1, such as `Z2 = 1`.
    pub assumes: Vec<String>,
    /// How many random inputs it was tried on.
    pub trials: usize,
    /// Its cost and its time.
    #[serde(flatten)]
    pub cost: FormulaCost,
}

impl fmt::Display for FormulaReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FormulaCost {
            cost,
            timing,
            multiplication_ns,
            ..
        } = &self.cost;
        write!(
            f,
            "formula  {} in {} coordinates",
            self.operation, self.coordinates
        )?;
        self.assumes
            .iter()
            .try_for_each(|assumption| write!(f, ", {assumption}"))?;
        writeln!(
            f,
            "\nchecked  right on {} random inputs on {}",
            self.trials, self.curve
        )?;
        writeln!(f, "cost     {cost}")?;
        let [ns, cycles, ratio] = [
            timing.ns_per_op,
            timing.cycles,
            timing.ns_per_op / multiplication_ns,
        ]
        .map(Value::from);
        write!(
            f,
            "time     {ns} ns, {cycles} cycles, or {ratio} multiplications"
        )?;
        f.write_str(if timing.noisy {
            " (too noisy to judge)"
        } else {
            ""
        })
    }
}

fn measure(
    f: &dyn Calculator,
    program: &Program<'_>,
    sets: &[Vec<Register>],
    stopwatch: &mut Stopwatch<'_>,
) -> Result<FormulaCost> {
    const PRODUCTS: usize = 8;
    let product = |i| Instruction {
        operator: Operator::Mul,
        operands: [i, i + 1],
        result: PRODUCTS + 1 + i,
    };
    let mut random = Random::new(12);
    let factors = (0..=2 * PRODUCTS)
        .map(|_| f.random_nonzero(&mut random))
        .collect();
    let timings = stopwatch.time(&mut [
        f.interpret(program.steps.clone(), sets),
        f.interpret((0..PRODUCTS).map(product).collect(), &[factors]),
    ])?;
    let (counts, cost) = program.cost();
    Ok(FormulaCost {
        cost,
        counts,
        timing: timings[0],
        multiplication_ns: timings[1].ns_per_op / PRODUCTS as f64,
    })
}

/// A formula for one curve, with what its other lines say.
struct Formula<'a> {
    law: &'a Law<'a>,
    program: Program<'a>,
    /// For P − Q, P and Q: whether Z is 1.
    affine: [bool; 3],
    adds: bool,
    systems: Vec<&'static System>,
}

impl<'a> Formula<'a> {
    fn constants(law: &Law<'a>) -> Program<'a> {
        let (f, mut program) = (law.f, Program::new(law.f));
        let own = if f.is_binary() { "a2" } else { "a4" };
        for (name, value) in [("a", law.a), (own, law.a), ("b", law.b), ("a6", law.b)] {
            program.define(name, value);
        }
        if f.is_binary() {
            program.define(
                "sqrta6",
                f.apply(Operator::Sqrt, &law.b, &law.b).unwrap_or(ZERO),
            );
        }
        program
    }

    fn new(law: &'a Law<'a>, text: &str) -> Result<Self> {
        let (mut program, mut assumed, mut systems) =
            (Self::constants(law), [false; 3], Vec::from_iter(SYSTEMS));
        let input = |name| coordinates::input(name, law.f.is_binary());
        let statements = syntax::statements(text)?;
        for (line, statement) in &statements {
            match statement {
                Statement::Assign(name, items) => program.assign(*line, name, items)?,
                Statement::Coordinates(name) => {
                    systems.retain(|system| system.name == name);
                    if systems.is_empty() {
                        return Err(fault(
                            *line,
                            "the coordinates may be one of affine, projective, jacobian, lopez-dahab, lambda, lambda-affine and xz",
                        ));
                    }
                }
                Statement::Assume(left, right) => match (&left[..], &right[..]) {
                    ([Item::Name(name)], [Item::Integer(one)])
                        if one.bits() == 1 && name.starts_with('Z') =>
                    {
                        let (_, point) = input(name)
                            .ok_or_else(|| fault(*line, format!("`{name}` is no input")))?;
                        assumed[point] = true;
                    }
                    // The database defines a constant of its own in this way.
                    ([Item::Name(name)], _)
                        if !program.names.contains_key(name) && input(name).is_none() =>
                    {
                        program.assign(*line, name, right)?;
                    }
                    _ => {
                        let sides = [
                            program.evaluate(*line, left)?,
                            program.evaluate(*line, right)?,
                        ];
                        match sides.map(|side| program.constant(side)) {
                            [Some(left), Some(right)] if left == right => {}
                            [Some(_), Some(_)] => {
                                return Err(fault(
                                    *line,
                                    "this curve does not meet the assumption",
                                ));
                            }
                            _ => {
                                return Err(fault(
                                    *line,
                                    "only a Z that is 1, or an equation of constants, can be assumed",
                                ));
                            }
                        }
                    }
                },
            }
        }
        let (mut has_z, mut adds) = ([false; 3], false);
        for (name, _, line) in &program.inputs {
            let unknown = || {
                fault(
                    *line,
                    format!(
                        "`{name}` has no value yet, and is no input such as X1, Y2 or Z1, nor a or b"
                    ),
                )
            };
            let (coordinate, point) =
                coordinates::input(name, law.f.is_binary()).ok_or_else(unknown)?;
            has_z[point] |= coordinate.starts_with('Z');
            adds |= point == 2;
        }
        let complete = |system: &&System| {
            system
                .results
                .iter()
                .all(|name| program.names.contains_key(&format!("{name}3")))
        };
        let results = systems
            .iter()
            .copied()
            .find(complete)
            .map(|system| system.results);
        systems.retain(|system| Some(system.results) == results);
        if systems.is_empty() {
            let reason = "it must assign every coordinate of its result, such as X3, Y3 and Z3, or x3 and y3";
            return Err(Error::invalid("formula", reason));
        }
        let affine = [0, 1, 2].map(|point| assumed[point] || !has_z[point]);
        Ok(Self {
            law,
            program,
            affine,
            adds,
            systems,
        })
    }

    /// The registers after a run on P − Q, P and Q, if they hold the expected point.
    fn trial(
        &self,
        system: &System,
        [difference, p, q, expected]: &[[Register; 2]; 4],
        random: &mut Random,
    ) -> std::result::Result<Vec<Register>, String> {
        let (f, one) = (self.law.f, self.law.f.integer(&1u8.into()));
        let z = self.affine.map(|affine| {
            if affine {
                one
            } else {
                f.random_nonzero(random)
            }
        });
        let value = |name: &str| {
            let (coordinate, point) = coordinates::input(name, f.is_binary())?;
            system.coordinate(f, coordinate, [difference, p, q][point], &z[point])
        };
        let set = self
            .program
            .run(|name| value(name).unwrap_or(ZERO))
            .map_err(|operator| match operator {
                Operator::Invert => "it divides by zero",
                _ => "it solves an equation that has no root",
            })?;
        let result = |name: &str| {
            self.program
                .names
                .get(&format!("{name}3"))
                .map(|&register| set[register])
        };
        let z = result("Z")
            .filter(|_| system.results.contains(&"Z"))
            .unwrap_or(one);
        if z == ZERO {
            return Err("Z3 is 0".into());
        }
        // A formula that is given a power of Z must pass it on.
        let carried = ["ZZ", "ZZZ"].into_iter().filter(|power| {
            self.program
                .inputs
                .iter()
                .any(|(name, ..)| *name == format!("{power}1"))
        });
        let mut names = system.results.iter().copied().chain(carried);
        match names.find(|name| result(name) != system.coordinate(f, name, expected, &z)) {
            Some(name) => Err(format!(
                "{name}3 is not that of {}",
                if self.adds { "P + Q" } else { "2P" }
            )),
            None => Ok(set),
        }
    }
}

impl Curve {
    /// Reads a doubling or an addition as lines of assignments, checks it on random points, and
    /// gives its cost and its time. One that gives a wrong point is an [`Error::WrongFormula`].
    pub fn formula(&self, text: &str, stopwatch: &mut Stopwatch<'_>) -> Result<FormulaReport> {
        let law = self.inner.law();
        let formula = Formula::new(&law, text)?;
        let (generator, mut random) = (self.inner.read_point("point", None)?, Random::new(13));
        let [mut p, mut q] = [(); 2].map(|()| law.times(&random.word().into(), &generator));
        let next = || {
            p = law.add(&law.add(&p, &q), &generator);
            q = law.add(
                &law.add(&q, &q),
                &generator.filter(|_| random.word() % 2 == 1),
            );
            // A formula need not serve infinity, or add a point to itself or to its negative.
            let second = if formula.adds { q } else { p };
            let difference = if formula.adds {
                law.add(&p, &law.neg(&q))
            } else {
                p
            };
            Some([difference?, p?, second?, law.add(&p, &second)?])
        };
        let inputs: Vec<_> = std::iter::repeat_with(next)
            .take(16 * TRIALS)
            .flatten()
            .take(TRIALS)
            .collect();
        if inputs.is_empty() {
            return Err(Error::invalid(
                "curve",
                "its group has too few points to try a formula on",
            ));
        }
        let (operation, mut failures) =
            (if formula.adds { "addition" } else { "doubling" }, vec![]);
        for system in &formula.systems {
            stopwatch.check()?;
            let sets = inputs
                .iter()
                .map(|points| formula.trial(system, points, &mut random));
            match sets.collect::<std::result::Result<Vec<_>, _>>() {
                Err(failure) => failures.push(format!("in {} coordinates {failure}", system.name)),
                Ok(sets) => {
                    let with_z =
                        |&point: &usize| formula.affine[point] && system.results.contains(&"Z");
                    let assumes = (1..2 + usize::from(formula.adds)).filter(with_z);
                    return Ok(FormulaReport {
                        curve: self.name().into(),
                        operation,
                        coordinates: system.name,
                        assumes: assumes.map(|point| format!("Z{point} = 1")).collect(),
                        trials: sets.len(),
                        cost: measure(law.f, &formula.program, &sets, stopwatch)?,
                    });
                }
            }
        }
        Err(Error::WrongFormula {
            reason: format!("on {}, {}", self.name(), failures.join("; ")),
        })
    }
}

impl Field {
    /// The cost and the time of any lines of assignments. Each name that is read before it is
    /// assigned stands for a random element, and nothing is checked.
    pub fn time_formula(&self, text: &str, stopwatch: &mut Stopwatch<'_>) -> Result<FormulaCost> {
        let f = self.calculator()?;
        let mut program = Program::new(f);
        for (line, statement) in syntax::statements(text)? {
            let Statement::Assign(name, items) = statement else {
                return Err(fault(
                    line,
                    "without a curve, only assignments have a meaning",
                ));
            };
            program.assign(line, &name, &items)?;
        }
        // A random equation may have no root. The solver takes as long all the same, so any value will do.
        let steps = program.steps.clone();
        let solving = program
            .steps
            .iter_mut()
            .filter(|step| step.operator == Operator::Solve);
        solving.for_each(|step| step.operator = Operator::Sqr);
        let mut random = Random::new(14);
        let sets = (0..TRIALS.min(1 + 65_536 / (steps.len() + 1)))
            .filter_map(|_| program.run(|_| f.random_nonzero(&mut random)).ok());
        let sets: Vec<_> = sets.collect();
        if sets.is_empty() {
            return Err(Error::invalid(
                "formula",
                "it divides by zero on random elements",
            ));
        }
        program.steps = steps;
        measure(f, &program, &sets, stopwatch)
    }
}
