//! A field of odd characteristic as a [`Calculator`].

use num_bigint::BigUint;

use super::El;
use super::surface::PrimeField;
use crate::base::clock::{Workload, changing};
use crate::base::element::Element;
use crate::base::error::Result;
use crate::base::limbs::resize;
use crate::family::{Calculator, Instruction, Operator, Register};
use crate::prime::text;

impl<const W: usize> PrimeField<W> {
    /// An element in its unique form.
    pub fn register(&self, a: &El<W>) -> Register {
        resize(&self.arithmetic.load(&self.arithmetic.store(a)))
    }

    #[inline(always)]
    fn operate(&self, operator: Operator, a: &El<W>, b: &El<W>) -> El<W> {
        let f = &*self.arithmetic;
        match operator {
            Operator::Add => f.add(a, b),
            Operator::Sub => f.sub(a, b),
            Operator::Mul => f.mul(a, b),
            Operator::Sqr => f.sqr(a),
            Operator::Invert => f.invert(a),
            Operator::Frobenius => f.frobenius(a),
            Operator::Sqrt | Operator::Solve => {
                unreachable!("only binary fields offer {operator:?}")
            }
        }
    }
}

impl<const W: usize> Calculator for PrimeField<W> {
    fn characteristic(&self) -> BigUint {
        self.parameters.p.clone()
    }

    fn degree(&self) -> usize {
        self.parameters.n
    }

    fn read(&self, what: &str, written: &str) -> Result<Register> {
        let coefficients = text::coefficients(what, &text::list(written), &self.parameters)?;
        Ok(resize(&self.arithmetic.load(&coefficients)))
    }

    fn write(&self, a: &Register) -> Element {
        text::element(&self.arithmetic.store(&resize(a)))
    }

    fn numbered(&self, number: &BigUint) -> Register {
        resize(&self.arithmetic.load(&self.parameters.digits(number)))
    }

    fn apply(&self, operator: Operator, a: &Register, b: &Register) -> Option<Register> {
        let (a, b) = (resize(a), resize(b));
        let defined = operator != Operator::Invert || !self.arithmetic.is_zero(&a);
        defined.then(|| self.register(&self.operate(operator, &a, &b)))
    }

    fn interpret(&self, program: Vec<Instruction>, sets: &[Vec<Register>]) -> Workload<'_> {
        let load = |set: &Vec<Register>| set.iter().map(|a| resize(a)).collect();
        changing(
            sets.iter().map(load).collect(),
            move |set: &mut Vec<El<W>>| {
                for &Instruction {
                    operator,
                    operands: [a, b],
                    result,
                } in &program
                {
                    set[result] = self.operate(operator, &set[a], &set[b]);
                }
            },
        )
    }
}
