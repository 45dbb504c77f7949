//! A binary field as a [`Calculator`].

use bincurve_arith::Words;
use bincurve_arith::words::{ZERO, xor};
use num_bigint::BigUint;

use super::chosen::Chosen;
use super::engine::Task;
use super::field::BinaryField;
use super::gf::Gf;
use super::lab_field::LabField;
use super::poly::resize;
use super::{hex, to_words};
use crate::base::clock::{Workload, changing};
use crate::base::element::Element;
use crate::base::error::Result;
use crate::family::{Calculator, Instruction, Operator, Register};

struct Interpret<'b>(Vec<Instruction>, &'b [Vec<Register>]);

impl<'a> Task<'a> for Interpret<'_> {
    type Output = Workload<'a>;

    fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Workload<'a> {
        let (Self(program, sets), f) = (self, gf.f);
        let load = |set: &Vec<Register>| set.iter().map(|a| f.load(&resize(a))).collect();
        changing(
            sets.iter().map(load).collect(),
            move |set: &mut Vec<F::El>| {
                f.kernel(
                    #[inline(always)]
                    || {
                        for &Instruction {
                            operator,
                            operands: [a, b],
                            result,
                        } in &program
                        {
                            let (a, b) = (set[a], set[b]);
                            set[result] = match operator {
                                Operator::Add | Operator::Sub => f.add(a, b),
                                Operator::Mul => f.mul(a, b),
                                Operator::Sqr | Operator::Frobenius => f.sqr(a),
                                Operator::Invert => gf.invert(a),
                                Operator::Sqrt => f.sqrt(a),
                                Operator::Solve => gf.solve(a),
                            };
                        }
                    },
                );
            },
        )
    }
}

impl Calculator for BinaryField {
    fn characteristic(&self) -> BigUint {
        2u8.into()
    }

    fn is_binary(&self) -> bool {
        true
    }

    fn degree(&self) -> usize {
        self.f.m
    }

    fn read(&self, what: &str, text: &str) -> Result<Register> {
        Ok(resize(&self.parse(what, text, self.f.m)?))
    }

    fn write(&self, a: &Register) -> Element {
        hex(&resize(a), self.f.m)
    }

    fn numbered(&self, number: &BigUint) -> Register {
        resize(&to_words(number))
    }

    fn apply(&self, operator: Operator, a: &Register, b: &Register) -> Option<Register> {
        let (f, backend) = (&self.engine.modulus, self.engine.backend);
        let [a, b]: [Words; 2] = [resize(a), resize(b)];
        Some(resize(&match operator {
            Operator::Add | Operator::Sub => xor(&a, &b),
            Operator::Mul => f.mul(backend, &a, &b),
            Operator::Sqr | Operator::Frobenius => f.sqr(backend, &a),
            Operator::Invert => (a != ZERO).then(|| f.invert(backend, &a))?,
            Operator::Sqrt => f.sqrt(backend, &a),
            Operator::Solve => (f.trace(&a) == 0).then(|| f.solve_quadratic(backend, &a).0)?,
        }))
    }

    fn interpret(&self, program: Vec<Instruction>, sets: &[Vec<Register>]) -> Workload<'_> {
        self.engine
            .run(None, Chosen::NONE, Interpret(program, sets))
    }
}
