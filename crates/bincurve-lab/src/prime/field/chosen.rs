//! A field whose multiplication and inversion are methods that the user chose.

use std::sync::Arc;

use num_bigint::BigUint;

use super::methods;
use super::operation::{Domain, Extension, Operation};
use super::{El, Encoding, Field, Methods, Parameters};
use crate::base::counts::Op;
use crate::base::error::Result;
use crate::family::{Choice, Setup};

pub struct Chosen<const W: usize> {
    field: Arc<dyn Field<W>>,
    methods: Arc<dyn Methods<W> + Send + Sync>,
    mul: Option<Operation>,
    invert: Option<Operation>,
}

impl<const W: usize> Chosen<W> {
    pub fn new(
        field: Arc<dyn Field<W>>,
        methods: Arc<dyn Methods<W> + Send + Sync>,
        parameters: &Parameters,
        setup: &Setup,
    ) -> Result<Self> {
        if let Some(choice) = setup.solver {
            return Err(choice.miscast(
                "solver",
                "a solver of x² + x = c, which only binary fields use",
            ));
        }
        let cast = |choice: Choice, role, needed, fits: &dyn Fn((Domain, Op)) -> bool| {
            let operation = methods::operation(choice.method)?;
            if fits(operation.signature()) {
                Ok(operation)
            } else {
                Err(choice.miscast(role, needed))
            }
        };
        let multiplies = |(_, op)| matches!(op, Op::Mul);
        let inverts = |(domain, _)| {
            domain == Domain::Nonzero || (domain == Domain::NonzeroConstant && parameters.n == 1)
        };
        let mul = setup
            .multiplier
            .map(|choice| cast(choice, "multiplier", "a multiplication", &multiplies));
        let invert = setup
            .inverter
            .map(|choice| cast(choice, "inverter", "an inversion of any element", &inverts));
        Ok(Self {
            field,
            methods,
            mul: mul.transpose()?,
            invert: invert.transpose()?,
        })
    }
}

impl<const W: usize> Encoding<W> for Chosen<W> {
    fn load(&self, coefficients: &[BigUint]) -> El<W> {
        self.field.load(coefficients)
    }

    fn store(&self, a: &El<W>) -> Vec<BigUint> {
        self.field.store(a)
    }
}

impl<const W: usize> Field<W> for Chosen<W> {
    fn one(&self) -> El<W> {
        self.field.one()
    }

    fn is_zero(&self, a: &El<W>) -> bool {
        self.field.is_zero(a)
    }

    fn add(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.field.add(a, b)
    }

    fn sub(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.field.sub(a, b)
    }

    fn mul(&self, a: &El<W>, b: &El<W>) -> El<W> {
        match self.mul {
            Some(operation) => self.methods.apply_in_field(operation, a, b),
            None => self.field.mul(a, b),
        }
    }

    /// A scalar multiplier of Lim and Hwang brings their squaring. Any other does its own.
    fn sqr(&self, a: &El<W>) -> El<W> {
        let operation = match self.mul {
            None => return self.field.sqr(a),
            Some(own @ (Operation::P224(_) | Operation::Extension(Extension::Vector))) => own,
            Some(_) => Operation::Extension(Extension::Square),
        };
        self.methods.apply_in_field(operation, a, a)
    }

    fn invert(&self, a: &El<W>) -> El<W> {
        match self.invert {
            Some(operation) => self.methods.apply_in_field(operation, a, a),
            None => self.field.invert(a),
        }
    }

    fn frobenius(&self, a: &El<W>) -> El<W> {
        self.field.frobenius(a)
    }
}
