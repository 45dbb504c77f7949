//! Curves y² = x³ + ax + b over GF(p^n), and the multiplications on them.

mod cofactor;
mod definition;
mod frobenius;
mod group;
mod ladder;
pub mod methods;
mod multiply;

pub use super::field::formulas::DoublingKind;
pub use definition::{built_in, from_json, named, names};
pub use group::{Affine, Group, Point};
pub use multiply::{Algorithm, Coordinates};

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};

use super::field::{Counting, El, PrimeField};
use super::text;
use crate::base::clock::{FEW_INPUTS, MANY_INPUTS, Workload, rotating};
use crate::base::counts::Counter;
use crate::base::counts::Runs;
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::limbs::resize;
use crate::base::method::Method;
use crate::base::random::Random;
use crate::family::Setup;
use crate::family::{self, AnyCurve, AnyField, Footprint, Job, Law, Register, Suitability};
use frobenius::Expansion;
use ladder::MontgomeryForm;

/// A checked curve, with a generator of odd prime order.
pub struct Curve<const W: usize> {
    name: String,
    pub field: Arc<PrimeField<W>>,
    a: El<W>,
    b: El<W>,
    generator: Affine<W>,
    order: BigUint,
    /// The cheapest doubling that a allows.
    pub doubling: DoublingKind,
    montgomery: Option<MontgomeryForm<W>>,
    /// Or why there is none.
    expansion: std::result::Result<Expansion, &'static str>,
    setup: Setup,
    inputs: OnceLock<Vec<(BigUint, Affine<W>)>>,
}

impl<const W: usize> Curve<W> {
    /// The group over the real field.
    pub fn group(&self) -> Group<'_, W> {
        Group {
            f: &*self.field.arithmetic,
            a: &self.a,
            counter: None,
        }
    }

    /// Runs `body` on the group over the counting field.
    pub fn counted<T>(&self, counter: &Counter, body: impl FnOnce(Group<'_, W>) -> T) -> T {
        let f = &Counting {
            field: &*self.field.arithmetic,
            counter,
        };
        body(Group {
            f,
            a: &self.a,
            counter: Some(counter),
        })
    }

    /// Seeded scalars, each with a finite point of the subgroup.
    pub fn inputs(&self) -> &[(BigUint, Affine<W>)] {
        self.inputs.get_or_init(|| {
            let (group, mut random) = (self.group(), Random::seeded(4, self.setup.seed));
            let step = random.below(&(&self.order - 1u8)) + 1u8;
            let step = group.binary(&step, &self.generator, Coordinates::Mixed(self.doubling));
            let points = std::iter::successors(Some(step), |p| Some(group.add(p, &step)));
            points
                .filter(Option::is_some)
                .take(FEW_INPUTS)
                .map(|p| (random.below(&self.order), p))
                .collect()
        })
    }

    /// Says why a point is not in the subgroup, if it is not.
    fn check_point(&self, what: &str, point: &Affine<W>) -> Result<()> {
        let (Some(Point { x, y }), group) = (point, self.group()) else {
            return Ok(());
        };
        let f = group.f;
        if !f.equal(
            &f.sqr(y),
            &f.add(&f.mul(&f.add(&f.sqr(x), &self.a), x), &self.b),
        ) {
            return Err(Error::invalid(what, "it is not on the curve"));
        }
        match group.binary(&self.order, point, Coordinates::Mixed(self.doubling)) {
            Some(_) => Err(Error::invalid(
                what,
                format!("it is on the curve, but its order is not {}", self.order),
            )),
            None => Ok(()),
        }
    }

    fn checked_point(&self, what: &str, written: &str) -> Result<Affine<W>> {
        let group = self.group();
        let point = text::point(written, &self.field.parameters)?;
        let point = point.map(|[x, y]| Point {
            x: group.f.load(&x),
            y: group.f.load(&y),
        });
        self.check_point(what, &point).map(|()| point)
    }

    fn point_for(&self, method: &'static Method, written: &str) -> Result<Affine<W>> {
        let (group, point) = (self.group(), self.checked_point("point", written)?);
        // The group may have points of this order that are no multiples of the generator.
        if let (Algorithm::Frobenius { .. }, Ok(expansion)) =
            (methods::algorithm(method)?, &self.expansion)
            && !group.obeys(expansion, &point)
        {
            return Err(Error::unsuited(
                method.name,
                "the point",
                "it is no multiple of the generator",
            ));
        }
        Ok(point)
    }

    /// kP by an algorithm that suits the curve.
    pub fn multiply(
        &self,
        group: Group<'_, W>,
        algorithm: Algorithm,
        w: u32,
        k: &BigUint,
        p: &Affine<W>,
    ) -> Affine<W> {
        match (algorithm, &self.montgomery, &self.expansion) {
            (Algorithm::Binary, ..) => group.binary(k, p, Coordinates::Affine),
            (Algorithm::Window(coordinates), ..) => group.window(k, p, w, coordinates),
            (Algorithm::ProjectiveWindow, ..) => group.projective_window(k, p, w, self.doubling),
            (Algorithm::Ladder, Some(form), _) => group.ladder(k, p, form),
            (Algorithm::Frobenius { affine }, _, Ok(expansion)) => {
                let coordinates = if affine {
                    Coordinates::Affine
                } else {
                    Coordinates::Mixed(self.doubling)
                };
                group.by_frobenius(k, p, expansion, coordinates)
            }
            _ => unreachable!("{algorithm:?} does not suit {}", self.name),
        }
    }
}

impl<const W: usize> AnyCurve for Curve<W> {
    fn name(&self) -> &str {
        &self.name
    }

    fn order(&self) -> BigUint {
        self.order.clone()
    }

    fn field(&self) -> Arc<dyn AnyField> {
        self.field.clone()
    }

    fn varied(&self, setup: &Setup) -> Result<Arc<dyn AnyCurve>> {
        Ok(Arc::new(Self {
            name: self.name.clone(),
            field: self.field.with(setup)?,
            order: self.order.clone(),
            montgomery: self.montgomery.clone(),
            expansion: self.expansion.clone(),
            setup: *setup,
            inputs: OnceLock::new(),
            ..*self
        }))
    }

    fn arithmetic(&self) -> Option<String> {
        let chosen = [self.setup.multiplier, self.setup.inverter]
            .into_iter()
            .flatten();
        Some(
            chosen
                .map(|choice| choice.to_string())
                .collect::<Vec<_>>()
                .join(", "),
        )
        .filter(|names| !names.is_empty())
    }

    fn law(&self) -> Law<'_> {
        Law {
            f: &*self.field,
            a: self.field.register(&self.a),
            b: self.field.register(&self.b),
        }
    }

    fn read_point(&self, what: &str, text: Option<&str>) -> Result<family::Point> {
        let point = text.map_or(Ok(self.generator), |text| self.checked_point(what, text))?;
        Ok(point.map(|p| [p.x, p.y].map(|c| self.field.register(&c))))
    }

    fn frobenius_trace(&self) -> Option<BigInt> {
        self.expansion
            .as_ref()
            .ok()
            .map(|expansion| expansion.trace.clone())
    }

    fn abscissa_of_ladder(&self, u: &Register) -> Option<Register> {
        let x = self
            .montgomery
            .as_ref()?
            .abscissa(self.group().f, &resize(u));
        Some(self.field.register(&x))
    }

    fn footprint(&self, method: &'static Method, window: u32) -> Result<Footprint> {
        let multiples = || (1 << (window - 1)) - 1;
        let storage = match methods::algorithm(method)? {
            Algorithm::Binary => 0,
            Algorithm::Window(_) => 2 * multiples(),
            Algorithm::ProjectiveWindow => 3 * multiples(),
            Algorithm::Ladder => 2,
            Algorithm::Frobenius { .. } => 2 * (self.field.parameters.n - 1),
        };
        Ok(Footprint {
            storage,
            untimed: None,
        })
    }

    fn runs(&self, method: &'static Method, window: u32) -> Result<Runs<'_>> {
        let (algorithm, mut random) = (
            methods::algorithm(method)?,
            Random::seeded(1, self.setup.seed),
        );
        Ok(Box::new(std::iter::repeat_with(move || {
            let (k, counter) = (random.below(&self.order), Counter::default());
            self.counted(&counter, |group| {
                self.multiply(group, algorithm, window, &k, &self.generator)
            });
            counter.take().online()
        })))
    }

    fn suits(&self, method: &Method) -> Suitability {
        const MINUS_THREE: DoublingKind = DoublingKind::MinusThree;
        match methods::algorithm(method).map_err(|error| error.to_string())? {
            Algorithm::Window(Coordinates::Mixed(MINUS_THREE)) if self.doubling != MINUS_THREE => {
                Err("it needs a = -3; `oef-window-repeated` suits any a".into())
            }
            Algorithm::Ladder if self.montgomery.is_none() => {
                Err("it needs a curve that is defined with a Montgomery form, such as oef-57-3-montgomery".into())
            }
            Algorithm::Frobenius { .. } => self.expansion.as_ref().map(|_| ()).map_err(|&why| why.into()),
            _ => Ok(()),
        }
    }

    fn mul(&self, job: &Job<'_>, counter: &Counter) -> Result<Option<[Element; 2]>> {
        let (algorithm, term) = (methods::algorithm(job.method)?, &job.terms[0]);
        let point = term
            .point
            .map_or(Ok(self.generator), |text| self.point_for(job.method, text))?;
        let product = self.counted(counter, |group| {
            self.multiply(group, algorithm, job.window, &term.scalar, &point)
        });
        Ok(product.map(|p| [p.x, p.y].map(|c| text::element(&self.field.arithmetic.store(&c)))))
    }

    fn workload(&self, method: &'static Method, window: u32) -> Result<Workload<'_>> {
        let algorithm = methods::algorithm(method)?;
        let mut random = Random::seeded(10, self.setup.seed);
        let points = self.inputs().iter().cycle().take(MANY_INPUTS);
        let inputs = points
            .map(|(_, p)| (random.below(&self.order), p))
            .collect();
        Ok(rotating(inputs, move |(k, p)| {
            self.multiply(self.group(), algorithm, window, k, p)
        }))
    }
}
