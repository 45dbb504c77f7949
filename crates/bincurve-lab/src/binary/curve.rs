//! A binary curve as the facade sees it.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use bincurve_arith::words::{ONE, ZERO, bit_length_vartime};
use bincurve_arith::{Affine, Group, Words};
use num_bigint::BigUint;

use super::counting::LabField;
use super::engine::Task;
use super::field::BinaryField;
use super::gf::Gf;
use super::mul::{Algorithm, Input, Inversions, Known, Plan};
use super::point::Ec;
use super::point_methods::{self, Entry, Needs};
use super::{NEEDS_ODD_DEGREE, SAMPLES, from_words, hex, to_words};
use crate::clock::{Workload, rotating};
use crate::counts::{Counter, Counts};
use crate::error::{Error, Result};
use crate::family::{AnyCurve, AnyField, Job, Suitability};
use crate::hints::Hints;
use crate::random::Random;
use crate::recode::tau::Tau;
use crate::registry::Method;
use crate::report::Element;

pub(crate) struct BinaryCurve {
    pub(super) name: String,
    pub(super) field: Arc<BinaryField>,
    pub(super) group: Group,
    pub(super) sqrt_b: Words,
    pub(super) trace_a: u64,
    tau: OnceLock<Tau>,
    samples: OnceLock<Vec<Input>>,
}

impl BinaryCurve {
    pub(super) fn new(name: &str, field: BinaryField, group: Group) -> Self {
        Self {
            name: name.into(),
            sqrt_b: group.field().sqrt(field.engine.backend, group.b()),
            trace_a: field.trace(group.a()),
            field: Arc::new(field),
            group,
            tau: OnceLock::new(),
            samples: OnceLock::new(),
        }
    }

    pub(super) fn degree(&self) -> usize {
        self.field.f.m
    }

    /// For a Koblitz curve.
    pub(super) fn tau(&self) -> &Tau {
        self.tau
            .get_or_init(|| Tau::new(if *self.group.a() == ONE { 1 } else { -1 }, self.degree()))
    }

    /// 2^exponent modulo the order.
    pub(super) fn power_of_two(&self, exponent: usize) -> Words {
        to_words(&((BigUint::from(1u8) << exponent) % self.order()))
    }

    /// Seeded random nonzero scalars and finite points.
    pub(super) fn samples(&self) -> &[Input] {
        self.samples.get_or_init(|| {
            let (mut random, bound) = (Random::new(5), self.order() - 1u8);
            let mut scalar = || to_words(&(random.below(&bound) + 1u8));
            let point = |k: Words| self.group.mul_base(self.field.engine.backend, &k);
            (0..SAMPLES)
                .map(|_| Input {
                    scalars: [scalar(), scalar()],
                    points: [scalar(), scalar()].map(point),
                })
                .collect()
        })
    }

    fn suits_with(&self, entry: &Entry, window: u32) -> Suitability {
        let (a, b, cofactor) = (self.group.a(), self.group.b(), self.group.cofactor());
        let one_inversion = matches!(
            entry.algorithm,
            Algorithm::WnafOneInversion
                | Algorithm::DoubleAndHalve
                | Algorithm::Www(Inversions::One)
        );
        match entry.needs {
            Needs::OddDegree | Needs::Halving if self.degree().is_multiple_of(2) => {
                Err(NEEDS_ODD_DEGREE.into())
            }
            Needs::Halving if cofactor % 8 == 0 => Err(format!(
                "halving cannot tell which half has odd order when 8 divides the cofactor, {cofactor}"
            )),
            Needs::Koblitz if *b != ONE || ![ZERO, ONE].contains(a) => {
                Err("τ maps the curve to itself only if b = 1 and a is 0 or 1".into())
            }
            Needs::ShortB if bit_length_vartime(b) > 64 => Err("b does not fit in 64 bits".into()),
            _ if one_inversion && self.group.order().bits() < window as usize => Err(format!(
                "one inversion gives the table of width {window} only if n exceeds {}",
                1 << (window - 1)
            )),
            _ => Ok(()),
        }
    }

    /// The plan for a point method, if it suits the curve with this window.
    pub(super) fn plan(&self, method: &Method, window: u32) -> Result<Plan> {
        let entry = point_methods::find(method);
        self.suits_with(entry, window)
            .map_err(|why| Error::unsuited(method.name, &self.name, why))?;
        Ok(Plan::new(self, entry.algorithm, window))
    }

    /// What the library proper makes of the same input.
    pub(super) fn reference(
        &self,
        plan: &Plan,
        Input {
            scalars: [k, l],
            points: [p, q],
        }: &Input,
    ) -> Affine {
        let backend = self.field.engine.backend;
        let first = self.group.mul(backend, k, p);
        if plan.algorithm.is_double() {
            self.group
                .add(backend, &first, &self.group.mul(backend, l, q))
        } else {
            first
        }
    }

    /// Multiplies on the counting field if there is a counter, and else on the real back end.
    pub(super) fn multiply(
        &self,
        plan: &Plan,
        input: &Input,
        hints: Option<&Hints>,
        counter: Option<&Counter>,
    ) -> Affine {
        struct Once<'b>(&'b BinaryCurve, &'b Plan, &'b Input, Option<&'b Hints>);
        impl<'a> Task<'a> for Once<'a> {
            type Output = Affine;

            fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Affine {
                let Self(curve, plan, input, hints) = self;
                let ec = Ec::new(gf, curve);
                ec.store(&ec.multiply(plan, &ec.prepare(plan, &input.points[0], hints), input))
            }
        }
        self.field
            .engine
            .run(counter, Once(self, plan, input, hints))
    }

    /// The samples, each with what is known of its P. A method for a known point has just one P.
    fn prepared<F: LabField>(
        &self,
        ec: &Ec<'_, F>,
        plan: &Plan,
        count: usize,
    ) -> Vec<(Input, Rc<Known<F>>)> {
        let mut prepared: Vec<(Input, Rc<Known<F>>)> = vec![];
        for sample in self.samples().iter().take(count) {
            prepared.push(match prepared.first() {
                Some((first, known)) if plan.algorithm.knows_its_point() => (
                    Input {
                        points: [first.points[0], sample.points[1]],
                        ..*sample
                    },
                    known.clone(),
                ),
                _ => (
                    *sample,
                    Rc::new(ec.uncounted().prepare(plan, &sample.points[0], None)),
                ),
            });
        }
        prepared
    }

    /// Scalar and affine point in, affine point out, on the real back end.
    pub(super) fn timed(&self, plan: Plan) -> Workload<'_> {
        struct Timed<'b>(&'b BinaryCurve, Plan);
        impl<'a> Task<'a> for Timed<'a> {
            type Output = Workload<'a>;

            fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Workload<'a> {
                let (Self(curve, plan), ec) = (&self, Ec::new(gf, self.0));
                let (plan, inputs) = (*plan, curve.prepared(&ec, plan, SAMPLES));
                let run = move |(input, known): &(Input, Rc<Known<F>>)| {
                    ec.store(&ec.multiply(&plan, known, input))
                };
                assert!(
                    run(&inputs[0]) == curve.reference(&plan, &inputs[0].0),
                    "a wrong result is not worth timing"
                );
                rotating(inputs, run)
            }
        }
        self.field.engine.run(None, Timed(self, plan))
    }

    /// The mean online cost over the first `runs` samples.
    pub(super) fn counted(&self, plan: &Plan, runs: usize) -> Counts<f64> {
        let counter = Counter::default();
        let ec = Ec::new(self.field.engine.general(Some(&counter)), self);
        Counts::mean(self.prepared(&ec, plan, runs).iter().map(|(input, known)| {
            ec.multiply(plan, known, input);
            counter.take().online()
        }))
    }
}

impl AnyCurve for BinaryCurve {
    fn name(&self) -> &str {
        &self.name
    }

    fn order(&self) -> BigUint {
        from_words(self.group.order().n())
    }

    fn field(&self) -> Arc<dyn AnyField> {
        self.field.clone()
    }

    fn suits(&self, method: &Method) -> Suitability {
        self.suits_window(method, method.default_window())
    }

    fn suits_window(&self, method: &Method, window: u32) -> Suitability {
        self.suits_with(point_methods::find(method), window)
    }

    fn mul(&self, job: &Job<'_>, counter: &Counter) -> Result<Option<[Element; 2]>> {
        let plan = self.plan(job.method, job.window)?;
        if job.hints.is_some() && !plan.algorithm.uses_hints() {
            return Err(Error::invalid(
                "hints",
                format!("`{}` uses none", job.method.name),
            ));
        }
        let mut input = Input {
            scalars: [ZERO; 2],
            points: [Affine::INFINITY; 2],
        };
        for (i, (term, what)) in job.terms.iter().zip(["point", "second point"]).enumerate() {
            (input.scalars[i], input.points[i]) =
                (to_words(&term.scalar), self.point(what, term.point)?);
        }
        let result = self.multiply(&plan, &input, job.hints, Some(counter));
        Ok((result != Affine::INFINITY)
            .then(|| [result.x, result.y].map(|value| hex(&value, self.degree()))))
    }

    fn workload(&self, method: &'static Method, window: u32) -> Result<Workload<'_>> {
        Ok(self.timed(self.plan(method, window)?))
    }

    fn mean_counts(
        &self,
        method: &'static Method,
        window: u32,
        runs: usize,
    ) -> Result<Counts<f64>> {
        Ok(self.counted(&self.plan(method, window)?, runs))
    }

    fn hints(&self, point: Option<&str>) -> Result<Hints> {
        if self.degree().is_multiple_of(2) {
            return Err(Error::invalid(
                "curve",
                format!(
                    "hints serve only curves of odd degree, and {} has m = {}",
                    self.name,
                    self.degree()
                ),
            ));
        }
        let ec = Ec::new(self.field.engine.general(None), self);
        Ok(ec.hints(&ec.load(&self.point("point", point)?)))
    }

    fn arithmetic(&self) -> Option<String> {
        Some(self.field.engine.description())
    }
}
