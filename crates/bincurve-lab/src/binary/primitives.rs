//! Single field and point operations, to time and count for the tables.

use std::hint::black_box;

use bincurve_arith::Affine;

use super::curve::BinaryCurve;
use super::engine::Task;
use super::gf::Gf;
use super::lab_field::LabField;
use super::point::{Ec, Halving, Mixed, Xy, Xyz};
use crate::base::clock::{Workload, rotating};
use crate::base::counts::{Counter, Counts};

/// An operation as the point methods use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Add,
    Mul,
    Sqr,
    Sqrt,
    HalfTrace,
    MultiSqr,
    /// So many squarings, one after the other.
    Squarings(usize),
    Invert,
    AffineDouble,
    AffineAdd,
    Double,
    DoubleByConstants,
    AddMixed,
    AddMerged,
    AddGeneral,
    Halve,
    /// The steps before and after the main loop of a method, for a window width.
    OddMultiples(u32),
    WeighOdd(u32),
    TauTable(u32),
    WeighTau(u32),
}

struct Repeat<'a, 'b>(&'a BinaryCurve, Primitive, &'b [Affine]);

/// What any operation may take: an affine point, the same point in other forms, and its Z².
struct Operands<F: LabField> {
    affine: Xy<F::El>,
    extended: (Xyz<F::El>, F::El),
    half: Halving<F::El>,
}

impl<'a> Task<'a> for Repeat<'a, '_> {
    type Output = Workload<'a>;

    fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Workload<'a> {
        let (Self(curve, primitive, points), f) = (self, gf.f);
        let ec = Ec::new(gf, curve);
        let plain = ec.uncounted();
        let operands = |p| {
            let affine = plain.load(p);
            let (twice, mut half) = (plain.double(&plain.lift(&affine))?, Halving::Affine(affine));
            plain.halve(&mut half, usize::from(primitive == Primitive::Halve));
            let extended = (twice, plain.gf.square_times(twice.z, 1));
            Some(Operands::<F> {
                affine: affine?,
                extended,
                half,
            })
        };
        let inputs: Vec<_> = points.iter().filter_map(operands).collect();
        let other = plain.load(&curve.samples()[1].points[1]);
        let other_projective = plain.double(&plain.double(&plain.lift(&other)));
        let buckets: Vec<_> = inputs
            .iter()
            .map(|input| Some(input.extended.0))
            .take(8)
            .collect();
        // One loop for all keeps the build short. The choice in it is always predicted.
        rotating(inputs, move |input| {
            let (&Xy { x: a, y: b }, p) = (&input.affine, &input.extended.0);
            match primitive {
                Primitive::Add => _ = black_box(f.add(a, b)),
                Primitive::Mul => _ = black_box(gf.mul(a, b)),
                Primitive::Sqr => _ = black_box(gf.square_times(a, 1)),
                Primitive::Sqrt => _ = black_box(ec.sqrt_by_call(a)),
                Primitive::HalfTrace => _ = black_box(gf.solve(a)),
                Primitive::MultiSqr => _ = black_box(gf.multi_square(a, f.degree() / 2)),
                Primitive::Squarings(k) => _ = black_box(gf.square_times(a, k)),
                Primitive::Invert => _ = black_box(gf.invert(a)),
                Primitive::AffineDouble => _ = black_box(ec.double_affine(&Some(input.affine))),
                Primitive::AffineAdd => _ = black_box(ec.add_affine(&Some(input.affine), &other)),
                Primitive::Double => _ = black_box(ec.double(&Some(*p))),
                Primitive::DoubleByConstants => {
                    _ = black_box(ec.double_by_constants(&input.extended))
                }
                Primitive::AddMixed => {
                    _ = black_box(ec.add_mixed(Mixed::LopezDahab, &Some(*p), &other))
                }
                Primitive::AddMerged => {
                    _ = black_box(ec.add_mixed(Mixed::Merged, &Some(*p), &other))
                }
                Primitive::AddGeneral => _ = black_box(ec.add(&Some(*p), &other_projective)),
                Primitive::Halve => ec.halve(&mut { input.half }, 1),
                Primitive::OddMultiples(w) => {
                    _ = black_box(ec.odd_multiples_sharing(&Some(input.affine), 1 << (w - 2)))
                }
                Primitive::WeighOdd(w) => _ = black_box(ec.weigh_odd(&buckets[..1 << (w - 2)])),
                Primitive::TauTable(w) => _ = black_box(ec.tau_table(&Some(input.affine), w)),
                Primitive::WeighTau(w) => {
                    _ = black_box(ec.weigh_tau(&mut buckets[..1 << (w - 2)].to_vec(), w))
                }
            }
        })
    }
}

impl BinaryCurve {
    /// The operation on the real back end. Its inputs are independent, so this is its throughput.
    pub fn primitive(&self, primitive: Primitive) -> Workload<'_> {
        let branches = matches!(
            primitive,
            Primitive::Invert | Primitive::AffineDouble | Primitive::AffineAdd
        );
        if branches {
            self.run(None, Repeat(self, primitive, self.points()))
        } else {
            self.run(None, Repeat(self, primitive, &self.few_points()))
        }
    }

    fn few_points(&self) -> Vec<Affine> {
        self.samples()
            .iter()
            .map(|sample| sample.points[0])
            .collect()
    }

    /// What the operation costs once.
    pub(crate) fn primitive_counts(&self, primitive: Primitive) -> Counts {
        let counter = Counter::default();
        self.run(Some(&counter), Repeat(self, primitive, &self.few_points()))(1);
        counter.take().online()
    }
}
