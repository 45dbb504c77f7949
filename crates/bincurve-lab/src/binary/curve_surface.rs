//! A binary curve as the facade sees it.

use std::sync::Arc;

use bincurve_arith::Affine;
use bincurve_arith::words::{ZERO, bit_length_vartime};
use num_bigint::{BigInt, BigUint};

use super::curve::{BinaryCurve, Input};
use super::engine::Task;
use super::gf::Gf;
use super::lab_field::LabField;
use super::mul::{Algorithm, Inversions, Plan};
use super::point::Ec;
use super::point_methods::{self, Entry, Needs};
use super::poly::resize;
use super::{NEEDS_ODD_DEGREE, SAMPLES, hex, to_words};
use crate::base::clock::{MANY_INPUTS, Workload, rotating};
use crate::base::counts::Runs;
use crate::base::counts::{Counter, Counts};
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::hints::Hints;
use crate::base::method::Method;
use crate::family::{AnyCurve, AnyField, Footprint, Job, Law, Point, Suitability};
use crate::family::{Choice, Setup};

/// Takes the place of P among the points that it was made ready for, and the input.
type Multiplier<'a> = Box<dyn Fn(usize, &Input) -> Affine + 'a>;

impl BinaryCurve {
    fn suits_with(&self, entry: &Entry, window: u32) -> Suitability {
        let (b, cofactor) = (self.group.b(), self.group.cofactor());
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
            Needs::Koblitz if self.mu().is_none() => {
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
    pub(crate) fn plan(&self, method: &Method, window: u32) -> Result<Plan> {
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
    pub(crate) fn reference(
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

    /// The method on the counting field if there is a counter, and else on the real back end. It
    /// is made ready for each of these points as P, with the owner's hints if they are at hand.
    fn multiplier<'a>(
        &'a self,
        plan: Plan,
        points: &[Affine],
        hints: Option<&Hints>,
        counter: Option<&'a Counter>,
    ) -> Multiplier<'a> {
        struct Prepare<'a, 'b>(&'a BinaryCurve, Plan, &'b [Affine], Option<&'b Hints>);
        impl<'a> Task<'a> for Prepare<'a, '_> {
            type Output = Multiplier<'a>;

            fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Multiplier<'a> {
                let Self(curve, plan, points, hints) = self;
                let ec = Ec::new(gf, curve);
                let known: Vec<_> = points.iter().map(|p| ec.prepare(&plan, p, hints)).collect();
                Box::new(move |point, input| ec.store(&ec.multiply(&plan, &known[point], input)))
            }
        }
        self.run(counter, Prepare(self, plan, points, hints))
    }

    pub(crate) fn multiply(
        &self,
        plan: &Plan,
        input: &Input,
        hints: Option<&Hints>,
        counter: Option<&Counter>,
    ) -> Affine {
        self.multiplier(*plan, &input.points[..1], hints, counter)(0, input)
    }

    /// Scalar and affine point in, affine point out, on the real back end. A method for a known
    /// point keeps the first P.
    pub(crate) fn timed(&self, plan: Plan) -> Workload<'_> {
        let (samples, scalars) = (self.samples(), self.scalars());
        let known = if plan.algorithm.knows_its_point() {
            1
        } else {
            SAMPLES
        };
        let points: Vec<_> = samples[..known]
            .iter()
            .map(|sample| sample.points[0])
            .collect();
        let multiplier = self.multiplier(plan, &points, None, None);
        let input = move |i: usize| Input {
            scalars: [scalars[i], scalars[(i + MANY_INPUTS / 2) % MANY_INPUTS]],
            points: [points[i & (known - 1)], samples[i % SAMPLES].points[1]],
        };
        assert!(
            multiplier(0, &input(0)) == self.reference(&plan, &input(0)),
            "a wrong result is not worth timing"
        );
        rotating((0..MANY_INPUTS).collect(), move |&i| {
            multiplier(i & (known - 1), &input(i))
        })
    }

    /// The online cost on one input after another.
    fn counting(&self, plan: Plan) -> impl Iterator<Item = Counts> {
        let (counter, mut first) = (Counter::default(), None);
        let inputs = self.samples().iter().copied().chain(self.inputs(SAMPLES));
        inputs.map(move |mut input| {
            let ec = Ec::new(self.general(Some(&counter)), self);
            if !plan.algorithm.knows_its_point() {
                first = None;
            }
            let [p, _] = input.points;
            let (p, known) =
                first.get_or_insert_with(|| (p, ec.uncounted().prepare(&plan, &p, None)));
            input.points[0] = *p;
            ec.multiply(&plan, known, &input);
            counter.take().online()
        })
    }

    /// The mean online cost over the first `runs` inputs.
    pub(crate) fn counted(&self, plan: &Plan, runs: usize) -> Counts<f64> {
        Counts::mean(self.counting(*plan).take(runs))
    }
}

impl AnyCurve for BinaryCurve {
    fn name(&self) -> &str {
        &self.name
    }

    fn order(&self) -> BigUint {
        self.n()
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
        Ok(self.plan(method, window)?.footprint(self))
    }

    fn split(&self, method: &Method) -> Option<usize> {
        let (default, _) = point_methods::find(method).algorithm.splits(self)?;
        Some(self.setup.split.unwrap_or(default))
    }

    fn law(&self) -> Law<'_> {
        Law {
            f: &*self.field,
            a: resize(self.group.a()),
            b: resize(self.group.b()),
        }
    }

    fn read_point(&self, what: &str, text: Option<&str>) -> Result<Point> {
        let p = self.point(what, text)?;
        Ok((p != Affine::INFINITY).then(|| [resize(&p.x), resize(&p.y)]))
    }

    fn frobenius_trace(&self) -> Option<BigInt> {
        self.mu().map(BigInt::from)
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
