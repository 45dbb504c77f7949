//! The methods for kP and kP + lQ.
//!
//! Most are a recoding, a table of points, and one of a few evaluation loops. [`Algorithm`] names
//! each combination that a paper describes.

mod doubling;
mod halving;
mod hinted;
mod koblitz;
mod later;
mod parallel;
mod plan;

pub(crate) use plan::Plan;

use super::lab_field::LabField;
use bincurve_arith::Words;

use super::curve::Input;
use super::point::{Affine, Ec, Halving, Mixed, Xy};
use crate::base::counts::Phase;
use crate::base::hints::Hints;
use crate::recode::{self, Digit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coordinates {
    Affine,
    Mixed,
}

/// How a table of odd multiples is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inversions {
    EachPoint,
    One,
}

/// The operation between the columns of a comb or an interleaving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    Double,
    Halve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Binary(Coordinates),
    /// The NAF is the case w = 2.
    Wnaf(Coordinates),
    WnafOneInversion,
    WnafLambda,
    WnafXs,
    Ladder,
    LadderShortB,
    HalveAndAdd,
    HalveAndAddFong(Coordinates),
    HalveAndAddLeftToRight,
    HalveAndAddLambda,
    Comb(Stride),
    Interleave(Stride),
    InterleaveTau,
    Shamir,
    Jsf,
    TauLeftToRight,
    TauRightToLeft,
    TauLambda,
    DoubleAndHalve,
    TauAndInverse,
    TauAndTau,
    TauAndTauRightToLeft,
    /// The parameter is the number of cores.
    TauOnCores,
    Pipeline,
    /// With 2^t shares, where t is the parameter if it is `None`.
    XJsf(Option<u32>),
    Www(Inversions),
    BosCoster,
    Yao,
}

impl Algorithm {
    pub const fn halves(self) -> bool {
        matches!(
            self,
            Self::HalveAndAdd
                | Self::HalveAndAddFong(_)
                | Self::HalveAndAddLeftToRight
                | Self::HalveAndAddLambda
                | Self::DoubleAndHalve
                | Self::Comb(Stride::Halve)
                | Self::Interleave(Stride::Halve)
        )
    }

    pub const fn uses_hints(self) -> bool {
        matches!(
            self,
            Self::XJsf(_) | Self::Www(_) | Self::BosCoster | Self::Yao
        )
    }

    /// Whether it computes kP + lQ.
    pub const fn is_double(self) -> bool {
        matches!(
            self,
            Self::Interleave(_) | Self::InterleaveTau | Self::Shamir | Self::Jsf
        )
    }

    /// Whether its table for P is built once and for all.
    pub fn knows_its_point(self) -> bool {
        matches!(
            self,
            Self::Comb(_) | Self::Interleave(_) | Self::InterleaveTau
        )
    }
}

/// How many odd multiples a width-w NAF needs.
fn table_size(w: u32) -> usize {
    1 << (w - 2)
}

/// Digits, and the table that they name.
type Row<'a, F> = (&'a [Digit], &'a [Affine<F>]);

/// What is worked out about P before any scalar is known.
pub(crate) struct Known<E> {
    table: Vec<Option<Xy<E>>>,
    /// A bit for each share.
    hints: Hints,
}

impl<F: LabField> Ec<'_, F> {
    /// `hints` are the owner's, in either form, if they are at hand.
    pub fn prepare(
        &self,
        plan: &Plan,
        p: &bincurve_arith::Affine,
        hints: Option<&Hints>,
    ) -> Known<F::El> {
        let p = self.load(p);
        let table = self.f.during(Phase::KnownPoint, || match plan.algorithm {
            Algorithm::Comb(_) => self.comb_table(&p, plan.w),
            Algorithm::Interleave(_) => self.odd_multiples(&p, table_size(plan.w + 1)),
            Algorithm::InterleaveTau => self.tau_table(&p, plan.w + 1),
            _ => vec![],
        });
        let shares = plan.shares(self.curve);
        let shorten = |full: &Hints| full.shortened(shares.bits, shares.count);
        let hints = match hints {
            Some(hints) if hints.len() == shares.count => hints.clone(),
            Some(hints) => shorten(hints),
            None if plan.algorithm.uses_hints() => {
                shorten(&self.f.during(Phase::Hints, || self.hints(&p)))
            }
            None if plan.compressed => self.uncounted().hints(&p),
            None => Hints::from_bits(&[]),
        };
        Known { table, hints }
    }

    fn precompute<T>(&self, body: impl FnOnce() -> T) -> T {
        self.f.during(Phase::Precompute, body)
    }

    /// The recodings, each of which shows its digits in a trace.
    fn naf(&self, k: &Words, w: u32) -> Vec<Digit> {
        let digits = recode::wnaf(k, w);
        self.f.show(|| vec![digits.clone()]);
        digits
    }

    fn tnaf(&self, k: &Words, w: u32) -> Vec<Digit> {
        let digits = self.curve.tau().recode(k, w);
        self.f.show(|| vec![digits.clone()]);
        digits
    }

    fn jsf(&self, k: &Words, l: &Words) -> Vec<Digit> {
        let digits = recode::jsf(k, l);
        self.f.show(|| recode::jsf_rows(&digits).into());
        digits
    }

    fn columns(&self, rows: &[Words]) -> Vec<Digit> {
        self.f.show(|| rows.iter().map(recode::binary).collect());
        recode::columns(rows)
    }

    pub fn multiply(&self, plan: &Plan, known: &Known<F::El>, input: &Input) -> Affine<F> {
        let ([k, l], w) = (&input.scalars, plan.w);
        let [mut p, q] = input.points.each_ref().map(|point| self.load(point));
        if plan.compressed && !plan.algorithm.uses_hints() {
            p = self.decompress(p?.x, &[], |_| known.hints.bit(0))[0];
        }
        let halving_digits = |k, w| self.naf(&plan.scaled(self.curve, k), w);
        let shares = |x| self.shares(k, x, &known.hints, plan.shares(self.curve));
        match plan.algorithm {
            Algorithm::Binary(coordinates) => {
                self.double_and_add_in(coordinates, &[(&self.columns(&[*k]), &[p])])
            }
            Algorithm::Wnaf(coordinates) => {
                let table = self.precompute(|| self.odd_multiples(&p, table_size(w)));
                self.double_and_add_in(coordinates, &[(&self.naf(k, w), &table)])
            }
            Algorithm::WnafOneInversion => {
                let table = self.precompute(|| self.odd_multiples_sharing(&p, table_size(w)));
                self.normalise(&self.double_and_add(Mixed::Merged, &[(&self.naf(k, w), &table)]))
            }
            Algorithm::WnafLambda => self.wnaf_lambda(&self.naf(k, w), &p, w),
            Algorithm::WnafXs => self.wnaf_xs(&self.naf(k, w), &p, w),
            Algorithm::Ladder => self.ladder(k, &p, Self::x_double),
            Algorithm::LadderShortB => self.ladder(k, &p, Self::x_double_short),
            Algorithm::HalveAndAdd => self.normalise(&self.halve_and_add(
                &halving_digits(k, w),
                plan.split,
                w,
                Halving::Affine(p),
            )),
            Algorithm::HalveAndAddFong(coordinates) => {
                self.halve_and_add_fong(coordinates, &halving_digits(k, w), plan.split, w, &p)
            }
            Algorithm::HalveAndAddLeftToRight => {
                let table = self.precompute(|| self.odd_multiples(&p, table_size(w)));
                self.halve_accumulator(plan.split, &[(&halving_digits(k, w), &table)])
            }
            Algorithm::HalveAndAddLambda => {
                self.halve_and_add_lambda(&halving_digits(k, w), plan.split, w, &p)
            }
            Algorithm::Comb(Stride::Double) => self.double_and_add_in(
                Coordinates::Mixed,
                &[(&self.comb_digits(k, w), &known.table)],
            ),
            Algorithm::Comb(Stride::Halve) => {
                let digits = self.comb_digits(&plan.scaled(self.curve, k), w);
                self.halve_accumulator(plan.split, &[(&digits, &known.table)])
            }
            Algorithm::Interleave(stride) => {
                let table = self.precompute(|| self.odd_multiples(&q, table_size(w)));
                let digits = |k, w| {
                    if stride == Stride::Halve {
                        halving_digits(k, w)
                    } else {
                        self.naf(k, w)
                    }
                };
                let rows: [Row<F>; 2] =
                    [(&digits(k, w + 1), &known.table), (&digits(l, w), &table)];
                match stride {
                    Stride::Double => self.double_and_add_in(Coordinates::Mixed, &rows),
                    Stride::Halve => self.halve_accumulator(plan.split, &rows),
                }
            }
            Algorithm::InterleaveTau => {
                let table = self.precompute(|| self.tau_table(&q, w));
                self.normalise(&self.interleave_tau(&[
                    (&self.tnaf(k, w + 1), &known.table),
                    (&self.tnaf(l, w), &table),
                ]))
            }
            Algorithm::Shamir => {
                let table = [p, q, self.precompute(|| self.add_affine(&p, &q))];
                self.double_and_add_in(Coordinates::Mixed, &[(&self.columns(&[*k, *l]), &table)])
            }
            Algorithm::Jsf => self.double_and_add_in(
                Coordinates::Mixed,
                &[(&self.jsf(k, l), &self.jsf_table(&p, &q))],
            ),
            Algorithm::TauLeftToRight => {
                let table = self.precompute(|| self.tau_table(&p, w));
                self.normalise(&self.tau_and_add(&self.tnaf(k, w), &table))
            }
            Algorithm::TauRightToLeft => {
                self.normalise(&self.tau_and_add_right_to_left(&self.tnaf(k, w), p, w))
            }
            Algorithm::TauLambda => self.tnaf_lambda(&self.tnaf(k, w), &p, w),
            Algorithm::DoubleAndHalve => self.double_and_halve(plan, k, &p),
            Algorithm::TauAndInverse => self.tau_and_inverse(plan, k, &p),
            Algorithm::TauAndTau => self.tau_and_tau(plan, k, &p),
            Algorithm::TauAndTauRightToLeft => self.tau_and_tau_right_to_left(plan, k, p),
            Algorithm::TauOnCores => self.tau_on_cores(k, p, w as usize),
            Algorithm::Pipeline => self.pipeline(k, &p, w),
            Algorithm::XJsf(_) => self.x_jsf(shares(p?.x)),
            Algorithm::Www(inversions) => self.www(shares(p?.x), w, inversions),
            Algorithm::BosCoster => self.bos_coster(shares(p?.x)),
            Algorithm::Yao => self.yao(shares(p?.x), w),
        }
    }
}
