//! A formula as a straight-line program, and what it costs.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;

use super::syntax::{Item, fault};
use crate::base::counts::{Counter, Counts, Op};
use crate::base::error::Result;
use crate::family::{Calculator, Instruction, Operator, Register, ZERO};

const MAX_STEPS: usize = 20_000;

/// What is known of a register.
#[derive(Clone)]
enum Slot {
    Variable,
    /// It is worked out once for the curve, and costs nothing. It has a name, or it is an integer.
    Constant {
        value: Box<Register>,
        name: String,
        integer: Option<BigUint>,
    },
}

pub(super) struct Program<'a> {
    f: &'a dyn Calculator,
    slots: Vec<Slot>,
    /// The register that each name now stands for.
    pub names: HashMap<String, usize>,
    /// The names that are read before they are assigned: each with its register and its line.
    pub inputs: Vec<(String, usize, usize)>,
    pub steps: Vec<Instruction>,
    counter: Counter,
    /// How many products there are by each constant.
    by_constants: BTreeMap<String, u64>,
    line: usize,
}

impl<'a> Program<'a> {
    pub fn new(f: &'a dyn Calculator) -> Self {
        Self {
            f,
            slots: vec![],
            names: HashMap::new(),
            inputs: vec![],
            steps: vec![],
            counter: Counter::default(),
            by_constants: BTreeMap::new(),
            line: 0,
        }
    }

    fn slot(&mut self, slot: Slot) -> usize {
        self.slots.push(slot);
        self.slots.len() - 1
    }

    pub fn define(&mut self, name: &str, value: Register) {
        let register = self.slot(Slot::Constant {
            value: value.into(),
            name: name.into(),
            integer: None,
        });
        self.names.insert(name.into(), register);
    }

    fn integer(&mut self, integer: BigUint) -> usize {
        let (value, name) = (self.f.integer(&integer).into(), integer.to_string());
        self.slot(Slot::Constant {
            value,
            name,
            integer: Some(integer),
        })
    }

    /// A register's value, if it depends on no input.
    pub fn constant(&self, register: usize) -> Option<&Register> {
        match &self.slots[register] {
            Slot::Constant { value, .. } => Some(value),
            Slot::Variable => None,
        }
    }

    fn emit(&mut self, operator: Operator, operands: [usize; 2]) -> usize {
        let result = self.slot(Slot::Variable);
        self.steps.push(Instruction {
            operator,
            operands,
            result,
        });
        result
    }

    /// A product by 0 or 1 takes no step, and one by a small integer only additions.
    fn scale(&mut self, a: usize, by: usize) -> usize {
        let Slot::Constant {
            value,
            name,
            integer,
        } = self.slots[by].clone()
        else {
            self.counter.count(Op::Mul, 1);
            return self.emit(Operator::Mul, [a, by]);
        };
        let small = integer.as_ref().and_then(|k| u8::try_from(k).ok());
        if !matches!(small, Some(0 | 1)) {
            let key = if integer.is_some() {
                "small_multiples"
            } else {
                "D"
            };
            self.counter.count(Op::Other(key), 1);
            *self.by_constants.entry(name).or_default() += 1;
        }
        match small {
            _ if *value == self.f.integer(&1u8.into()) => a,
            _ if *value == ZERO => self.slot(Slot::Variable),
            Some(k @ ..=16) => (0..k.ilog2()).rev().fold(a, |sum, i| {
                let twice = self.emit(Operator::Add, [sum, sum]);
                if k >> i & 1 == 1 {
                    self.emit(Operator::Add, [twice, a])
                } else {
                    twice
                }
            }),
            _ => self.emit(Operator::Mul, [a, by]),
        }
    }

    fn apply(&mut self, operator: Operator, [a, b]: [usize; 2]) -> Result<usize> {
        self.f
            .offers(operator)
            .map_err(|why| fault(self.line, why))?;
        if let (Some(a), Some(b)) = (self.constant(a), self.constant(b)) {
            let value = self.f.apply(operator, a, b);
            let value =
                value.ok_or_else(|| fault(self.line, "a constant has no such inverse or root"))?;
            return Ok(self.slot(Slot::Constant {
                value: value.into(),
                name: "constant".into(),
                integer: None,
            }));
        }
        let op = match operator {
            Operator::Mul if self.constant(a).is_some() => return Ok(self.scale(b, a)),
            Operator::Mul => return Ok(self.scale(a, b)),
            Operator::Add | Operator::Sub => Op::Other("field_additions"),
            Operator::Sqr | Operator::Frobenius => Op::Sqr,
            Operator::Invert => Op::Invert,
            Operator::Sqrt => Op::Sqrt,
            Operator::Solve => Op::HalfTrace,
        };
        self.counter.count(op, 1);
        Ok(self.emit(operator, [a, b]))
    }

    fn item(&mut self, item: &Item, stack: &mut Vec<usize>) -> Result<usize> {
        let mut pop = || {
            stack
                .pop()
                .expect("the parser gives each operator its operands")
        };
        match item {
            Item::Name(name) => Ok(self.names.get(name).copied().unwrap_or_else(|| {
                let register = self.slot(Slot::Variable);
                self.names.insert(name.clone(), register);
                self.inputs.push((name.clone(), register, self.line));
                register
            })),
            Item::Integer(integer) => Ok(self.integer(integer.clone())),
            Item::Apply(operator @ (Operator::Add | Operator::Sub | Operator::Mul)) => {
                let (b, a) = (pop(), pop());
                self.apply(*operator, [a, b])
            }
            Item::Apply(operator) => self.apply(*operator, [pop(); 2]),
            Item::Divide => {
                let inverse = self.apply(Operator::Invert, [pop(); 2])?;
                self.apply(Operator::Mul, [pop(), inverse])
            }
            Item::Negate if self.f.is_binary() => Ok(pop()),
            Item::Negate => {
                let zero = self.integer(BigUint::ZERO);
                self.apply(Operator::Sub, [zero, pop()])
            }
            Item::Power(exponent) => {
                let base = pop();
                (0..exponent.ilog2()).rev().try_fold(base, |power, i| {
                    let square = self.apply(Operator::Sqr, [power; 2])?;
                    if exponent >> i & 1 == 1 {
                        self.apply(Operator::Mul, [square, base])
                    } else {
                        Ok(square)
                    }
                })
            }
        }
    }

    /// Adds the steps of an expression, and returns the register of its value.
    pub fn evaluate(&mut self, line: usize, items: &[Item]) -> Result<usize> {
        let mut stack = vec![];
        self.line = line;
        for item in items {
            if self.slots.len() > MAX_STEPS {
                return Err(fault(
                    line,
                    format!("a formula may have {MAX_STEPS} values"),
                ));
            }
            let register = self.item(item, &mut stack)?;
            stack.push(register);
        }
        Ok(stack[0])
    }

    pub fn assign(&mut self, line: usize, target: &str, items: &[Item]) -> Result<()> {
        let first_new = self.slots.len();
        let register = self.evaluate(line, items)?;
        if let (
            Slot::Constant {
                name,
                integer: None,
                ..
            },
            true,
        ) = (&mut self.slots[register], register >= first_new)
        {
            *name = target.into();
        }
        self.names.insert(target.into(), register);
        Ok(())
    }

    /// Every register, from the value of each input. `Err` is the operator that had no result.
    pub fn run(
        &self,
        mut input: impl FnMut(&str) -> Register,
    ) -> std::result::Result<Vec<Register>, Operator> {
        let mut set: Vec<_> = (0..self.slots.len())
            .map(|i| *self.constant(i).unwrap_or(&ZERO))
            .collect();
        for (name, register, _) in &self.inputs {
            set[*register] = input(name);
        }
        for &Instruction {
            operator,
            operands: [a, b],
            result,
        } in &self.steps
        {
            set[result] = self.f.apply(operator, &set[a], &set[b]).ok_or(operator)?;
        }
        Ok(set)
    }

    /// The counts, and the same in the words of the Explicit-Formulas Database.
    pub fn cost(&self) -> (Counts, String) {
        let counts = self.counter.take().online();
        let lettered =
            ["I", "M", "S", "H", "R"].map(|letter| (counts.get(letter), letter.to_owned()));
        let by_constants = |integers: bool| {
            let named = self
                .by_constants
                .iter()
                .filter(move |(name, _)| name.starts_with(char::is_numeric) == integers);
            named.map(|(name, &count)| (count, format!("*{name}")))
        };
        let additions = (counts.get("field_additions"), "add".to_owned());
        let terms = lettered
            .into_iter()
            .chain(by_constants(false))
            .chain([additions])
            .chain(by_constants(true));
        let terms: Vec<_> = terms
            .filter(|(count, _)| *count > 0)
            .map(|(count, unit)| format!("{count}{unit}"))
            .collect();
        (
            counts,
            if terms.is_empty() {
                "0M".into()
            } else {
                terms.join(" + ")
            },
        )
    }
}
