//! A binary curve as the facade sees it.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use bincurve_arith::words::{ONE, ZERO, bit_length_vartime};
use bincurve_arith::{Affine, Group, Words};
use num_bigint::BigUint;

use super::chosen::Chosen;
use super::counting::{Counting, LabField};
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
use crate::family::{AnyCurve, AnyField, Footprint, Job, Runs, Suitability};
use crate::hints::Hints;
use crate::random::Random;
use crate::recode::tau::Tau;
use crate::registry::Method;
use crate::report::Element;
use crate::setup::{Choice, Setup};

pub(crate) struct BinaryCurve {
    pub(super) name: String,
    pub(super) field: Arc<BinaryField>,
    pub(super) group: Group,
    pub(super) sqrt_b: Words,
    pub(super) fourth_root_b: Words,
    pub(super) trace_a: u64,
    pub(super) chosen: Chosen,
    setup: Setup,
    tau: OnceLock<Tau>,
    samples: OnceLock<Vec<Input>>,
}

impl BinaryCurve {
    pub(super) fn new(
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
            trace_a: field.trace(group.a()),
            chosen: Chosen::new(&field, setup)?,
            setup: *setup,
            field,
            group,
            tau: OnceLock::new(),
            samples: OnceLock::new(),
        })
    }

    pub(super) fn with(&self, setup: &Setup) -> Result<Self> {
        Self::new(&self.name, self.field.clone(), self.group.clone(), setup)
    }

    /// The field that can count, on the chosen methods.
    pub(super) fn general<'a>(&'a self, counter: Option<&'a Counter>) -> Gf<'a, Counting<'a>> {
        self.field.engine.general(counter, &self.chosen)
    }

    pub(super) fn run<'a, T: Task<'a>>(
        &'a self,
        counter: Option<&'a Counter>,
        task: T,
    ) -> T::Output {
        self.field.engine.run(counter, &self.chosen, task)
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

    /// Seeded random nonzero scalars and finite points, without end, but for the first `skipped`.
    fn inputs(&self, skipped: usize) -> impl Iterator<Item = Input> {
        let (mut random, bound) = (Random::seeded(5, self.setup.seed), self.order() - 1u8);
        let scalars = move || [(); 4].map(|()| to_words(&(random.below(&bound) + 1u8)));
        let point = |k: Words| self.group.mul_base(self.field.engine.backend, &k);
        let input = move |[k, l, p, q]: [Words; 4]| Input {
            scalars: [k, l],
            points: [p, q].map(point),
        };
        std::iter::repeat_with(scalars).skip(skipped).map(input)
    }

    /// The inputs that are timed, which are also the first that are counted.
    pub(super) fn samples(&self) -> &[Input] {
        self.samples
            .get_or_init(|| self.inputs(0).take(SAMPLES).collect())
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
        let plan = Plan::new(self, entry.algorithm, window);
        match self.setup.split.zip(entry.algorithm.splits(self)) {
            None => Ok(plan),
            Some((split, (_, most))) if split <= most => Ok(plan.split_at(self, split)),
            Some((split, (_, most))) => {
                let reason = format!(
                    "for `{}` on {} it is from 0 to {most}",
                    method.name, self.name
                );
                Err(Error::invalid(format!("split {split}"), reason))
            }
        }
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
        self.run(counter, Once(self, plan, input, hints))
    }

    /// Scalar and affine point in, affine point out, on the real back end.
    pub(super) fn timed(&self, plan: Plan) -> Workload<'_> {
        struct Timed<'b>(&'b BinaryCurve, Plan);
        impl<'a> Task<'a> for Timed<'a> {
            type Output = Workload<'a>;

            fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Workload<'a> {
                let (Self(curve, plan), ec) = (&self, Ec::new(gf, self.0));
                let (plan, mut first) = (*plan, None);
                let prepare = |sample: &Input| ec.prepare_sample(&plan, *sample, &mut first);
                let inputs: Vec<_> = curve.samples().iter().map(prepare).collect();
                let run = move |(input, known): &Prepared<F::El>| {
                    ec.store(&ec.multiply(&plan, known, input))
                };
                assert!(
                    run(&inputs[0]) == curve.reference(&plan, &inputs[0].0),
                    "a wrong result is not worth timing"
                );
                rotating(inputs, run)
            }
        }
        self.run(None, Timed(self, plan))
    }

    /// The online cost on one input after another.
    fn counting(&self, plan: Plan) -> impl Iterator<Item = Counts> {
        let counter = Counter::default();
        let inputs = self.samples().iter().copied().chain(self.inputs(SAMPLES));
        let mut first = None;
        inputs.map(move |input| {
            let ec = Ec::new(self.general(Some(&counter)), self);
            let (input, known) = ec.prepare_sample(&plan, input, &mut first);
            ec.multiply(&plan, &known, &input);
            counter.take().online()
        })
    }

    /// The mean online cost over the first `runs` inputs.
    pub(super) fn counted(&self, plan: &Plan, runs: usize) -> Counts<f64> {
        Counts::mean(self.counting(*plan).take(runs))
    }
}

/// An input, with what is known of its P.
type Prepared<E> = (Input, Rc<Known<E>>);

impl<F: LabField> Ec<'_, F> {
    /// A method for a known point keeps the P of its `first` sample.
    fn prepare_sample(
        &self,
        plan: &Plan,
        mut input: Input,
        first: &mut Option<Prepared<F::El>>,
    ) -> Prepared<F::El> {
        let prepare = || {
            (
                input,
                Rc::new(self.uncounted().prepare(plan, &input.points[0], None)),
            )
        };
        if !plan.algorithm.knows_its_point() {
            return prepare();
        }
        let (first, known) = first.get_or_insert_with(prepare);
        input.points[0] = first.points[0];
        (input, known.clone())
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

    fn varied(&self, setup: &Setup) -> Result<Arc<dyn AnyCurve>> {
        Ok(Arc::new(self.with(setup)?))
    }

    fn suits(&self, method: &Method) -> Suitability {
        self.suits_window(method, method.default_window())
    }

    fn suits_window(&self, method: &Method, window: u32) -> Suitability {
        self.suits_with(point_methods::find(method), window)
    }

    fn mul(&self, job: &Job<'_>, counter: &Counter) -> Result<Option<[Element; 2]>> {
        let plan = self.plan(job.method, job.window)?;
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

    fn library(&self) -> Option<(&'static str, Workload<'_>)> {
        let backend = self.field.engine.library_backend;
        let mul = move |input: &Input| self.group.mul(backend, &input.scalars[0], &input.points[0]);
        Some((backend.name(), rotating(self.samples().to_vec(), mul)))
    }

    fn runs(&self, method: &'static Method, window: u32) -> Result<Runs<'_>> {
        Ok(Box::new(self.counting(self.plan(method, window)?)))
    }

    fn footprint(&self, method: &'static Method, window: u32) -> Result<Footprint> {
        self.plan(method, window)?.footprint(self)
    }

    fn split(&self, method: &Method) -> Option<usize> {
        let (default, _) = point_methods::find(method).algorithm.splits(self)?;
        Some(self.setup.split.unwrap_or(default))
    }

    fn hex(&self, coordinate: &Element) -> String {
        coordinate.to_string()
    }

    fn hints(&self, point: Option<&str>, method: Option<Choice>) -> Result<Hints> {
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
        let ec = Ec::new(self.general(None), self);
        let full = ec.hints(&ec.load(&self.point("point", point)?));
        let Some(Choice { method, window }) = method else {
            return Ok(full);
        };
        let plan = self.plan(method, window)?;
        if !plan.algorithm.uses_hints() {
            return Err(Error::invalid(
                "hints",
                format!("`{}` uses none", method.name),
            ));
        }
        let shares = plan.shares(self);
        Ok(full.shortened(shares.bits, shares.count))
    }

    fn arithmetic(&self) -> Option<String> {
        Some(self.chosen.description(&self.field))
    }
}
