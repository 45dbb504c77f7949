//! A binary curve, the methods that were chosen for its field, and its seeded inputs.

use std::sync::{Arc, OnceLock};

use bincurve_arith::words::{ONE, ZERO, xor};
use bincurve_arith::{Affine, Group, Words};
use num_bigint::BigUint;

use super::chosen::Chosen;
use super::counting::Counting;
use super::engine::Task;
use super::field::BinaryField;
use super::gf::Gf;
use super::{SAMPLES, from_words, to_words};
use crate::base::clock::MANY_INPUTS;
use crate::base::counts::Counter;
use crate::base::error::Result;
use crate::base::random::Random;
use crate::family::Setup;
use crate::recode::tau::Tau;

/// kP + lQ. A method for kP alone reads only the first of each.
#[derive(Clone, Copy)]
pub(crate) struct Input {
    pub scalars: [Words; 2],
    pub points: [Affine; 2],
}

pub(crate) struct BinaryCurve {
    pub(crate) name: String,
    pub(crate) field: Arc<BinaryField>,
    pub(crate) group: Group,
    pub(crate) sqrt_b: Words,
    pub(crate) fourth_root_b: Words,
    pub(crate) trace_a: u64,
    /// A root of h² + h = a + 1, if there is one.
    pub(crate) root_of_a: Words,
    pub(crate) chosen: Chosen,
    pub(crate) setup: Setup,
    tau: OnceLock<Tau>,
    samples: OnceLock<Vec<Input>>,
    scalars: OnceLock<Vec<Words>>,
    points: OnceLock<Vec<Affine>>,
}

impl BinaryCurve {
    pub(crate) fn new(
        name: &str,
        field: Arc<BinaryField>,
        group: Group,
        setup: &Setup,
    ) -> Result<Self> {
        let sqrt = |value| group.field().sqrt(field.engine.backend, value);
        let sqrt_b = sqrt(group.b());
        Ok(Self {
            name: name.into(),
            sqrt_b,
            fourth_root_b: sqrt(&sqrt_b),
            root_of_a: group
                .field()
                .solve_quadratic(field.engine.backend, &xor(group.a(), &ONE))
                .0,
            trace_a: field.trace(group.a()),
            chosen: Chosen::new(&field, setup)?,
            setup: *setup,
            field,
            group,
            tau: OnceLock::new(),
            samples: OnceLock::new(),
            scalars: OnceLock::new(),
            points: OnceLock::new(),
        })
    }

    pub(crate) fn with(&self, setup: &Setup) -> Result<Self> {
        Self::new(&self.name, self.field.clone(), self.group.clone(), setup)
    }

    /// The field that can count, on the chosen methods.
    pub(crate) fn general<'a>(&'a self, counter: Option<&'a Counter>) -> Gf<'a, Counting<'a>> {
        self.field.engine.general(counter, &self.chosen)
    }

    pub(crate) fn run<'a, T: Task<'a>>(
        &'a self,
        counter: Option<&'a Counter>,
        task: T,
    ) -> T::Output {
        self.field.engine.run(counter, &self.chosen, task)
    }

    pub(crate) fn degree(&self) -> usize {
        self.field.f.m
    }

    pub(crate) fn n(&self) -> BigUint {
        from_words(self.group.order().n())
    }

    /// The μ of τ² = μτ − 2, if this is a Koblitz curve.
    pub(crate) fn mu(&self) -> Option<i64> {
        match (*self.group.a(), *self.group.b()) {
            (ZERO, ONE) => Some(-1),
            (ONE, ONE) => Some(1),
            _ => None,
        }
    }

    /// For a Koblitz curve.
    pub(crate) fn tau(&self) -> &Tau {
        self.tau
            .get_or_init(|| Tau::new(self.mu().unwrap_or(1), self.degree()))
    }

    /// 2^exponent modulo the order.
    pub(crate) fn power_of_two(&self, exponent: usize) -> Words {
        to_words(&((BigUint::from(1u8) << exponent) % self.n()))
    }

    /// Seeded random nonzero scalars and finite points, without end, but for the first `skipped`.
    pub(crate) fn inputs(&self, skipped: usize) -> impl Iterator<Item = Input> {
        let (mut random, bound) = (Random::seeded(5, self.setup.seed), self.n() - 1u8);
        let scalars = move || [(); 4].map(|()| to_words(&(random.below(&bound) + 1u8)));
        let point = |k: Words| self.group.mul_base(self.field.engine.backend, &k);
        let input = move |[k, l, p, q]: [Words; 4]| Input {
            scalars: [k, l],
            points: [p, q].map(point),
        };
        std::iter::repeat_with(scalars).skip(skipped).map(input)
    }

    /// The scalars that are timed, each with one of the [`samples`](Self::samples)' points.
    pub(crate) fn scalars(&self) -> &[Words] {
        self.scalars.get_or_init(|| {
            let (mut random, bound) = (Random::seeded(10, self.setup.seed), self.n() - 1u8);
            (0..MANY_INPUTS)
                .map(|_| to_words(&(random.below(&bound) + 1u8)))
                .collect()
        })
    }

    /// Many points, for single operations that may branch on them.
    pub(crate) fn points(&self) -> &[Affine] {
        self.points.get_or_init(|| {
            let [first, step] = self.samples()[0].points;
            let next = |p: &Affine| Some(self.group.add(self.field.engine.backend, p, &step));
            std::iter::successors(Some(first), next)
                .take(MANY_INPUTS)
                .collect()
        })
    }

    /// The first inputs that are counted.
    pub(crate) fn samples(&self) -> &[Input] {
        self.samples
            .get_or_init(|| self.inputs(0).take(SAMPLES).collect())
    }
}
