//! Single field and point operations, to time and count for the tables.

use super::counting::LabField;
use super::curve::BinaryCurve;
use super::engine::Task;
use super::gf::Gf;
use super::point::{Ec, Halving, Mixed};
use crate::clock::{Workload, rotating};
use crate::counts::{Counter, Counts};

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

struct Repeat<'a>(&'a BinaryCurve, Primitive);

impl<'a> Task<'a> for Repeat<'a> {
    type Output = Workload<'a>;

    fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Workload<'a> {
        let (Self(curve, primitive), f) = (self, gf.f);
        let ec = Ec::new(gf, curve);
        let plain = ec.uncounted();
        let affine: Vec<_> = curve
            .samples()
            .iter()
            .map(|sample| plain.load(&sample.points[0]))
            .collect();
        let projective: Vec<_> = affine
            .iter()
            .map(|p| plain.double(&plain.lift(p)))
            .collect();
        let elements: Vec<[F::El; 2]> = affine.iter().flatten().map(|p| [p.x, p.y]).collect();
        let (other, other_projective) = (plain.load(&curve.samples()[0].points[1]), projective[0]);
        let other_projective = plain.double(&other_projective);
        let buckets = |w: u32| vec![projective[..1 << (w - 2)].to_vec()];
        match primitive {
            Primitive::Add => rotating(elements, move |&[a, b]| f.add(a, b)),
            Primitive::Mul => rotating(elements, move |&[a, b]| gf.mul(a, b)),
            Primitive::Sqr => rotating(elements, move |[a, _]| {
                f.kernel(
                    #[inline(always)]
                    || f.sqr(*a),
                )
            }),
            Primitive::Sqrt => rotating(elements, move |[a, _]| {
                f.kernel(
                    #[inline(always)]
                    || ec.sqrt(*a),
                )
            }),
            Primitive::HalfTrace => rotating(elements, move |&[a, _]| gf.solve(a)),
            Primitive::MultiSqr => {
                rotating(elements, move |&[a, _]| gf.multi_square(a, f.degree() / 2))
            }
            Primitive::Squarings(k) => rotating(elements, move |&[a, _]| gf.square_times(a, k)),
            Primitive::Invert => rotating(elements, move |&[a, _]| gf.invert(a)),
            Primitive::AffineDouble => rotating(affine, move |p| ec.double_affine(p)),
            Primitive::AffineAdd => rotating(affine, move |p| ec.add_affine(p, &other)),
            Primitive::Double => rotating(projective, move |p| ec.double(p)),
            Primitive::AddMixed => rotating(projective, move |p| {
                ec.add_mixed(Mixed::LopezDahab, p, &other)
            }),
            Primitive::AddMerged => {
                rotating(projective, move |p| ec.add_mixed(Mixed::Merged, p, &other))
            }
            Primitive::AddGeneral => rotating(projective, move |p| ec.add(p, &other_projective)),
            Primitive::Halve => {
                let halves = affine
                    .iter()
                    .map(|p| plain.halve(&Halving::Affine(*p)))
                    .collect();
                rotating(halves, move |p| ec.halve(p))
            }
            Primitive::OddMultiples(w) => {
                rotating(affine, move |p| ec.odd_multiples_sharing(p, 1 << (w - 2)))
            }
            Primitive::WeighOdd(w) => rotating(buckets(w), move |buckets| ec.weigh_odd(buckets)),
            Primitive::TauTable(w) => rotating(affine, move |p| ec.tau_table(p, w)),
            Primitive::WeighTau(w) => rotating(buckets(w), move |buckets| {
                ec.weigh_tau(&mut buckets.clone(), w)
            }),
        }
    }
}

impl BinaryCurve {
    /// The operation on the real back end. Its inputs are independent, so this is its throughput.
    pub fn primitive(&self, primitive: Primitive) -> Workload<'_> {
        self.run(None, Repeat(self, primitive))
    }

    /// What the operation costs once.
    pub(super) fn primitive_counts(&self, primitive: Primitive) -> Counts {
        let counter = Counter::default();
        self.run(Some(&counter), Repeat(self, primitive))(1);
        counter.take().online()
    }
}
