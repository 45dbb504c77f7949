//! An algorithm with its parameters settled for one curve, and what it then stores.

use bincurve_arith::Words;
use bincurve_arith::words::ZERO;

use super::{Algorithm, Coordinates, Stride, parallel, table_size};
use crate::binary::curve::BinaryCurve;
use crate::family::Footprint;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub algorithm: Algorithm,
    pub w: u32,
    /// Taverne's n: how many digits go to halving or to the lower τ, or the last digit that goes
    /// to τ and not τ⁻¹.
    pub split: usize,
    /// 2^split modulo the order, which turns k into the scalar that halving recodes.
    scale: Words,
    /// Whether P comes as x and one bit even for a method without hints, as in Doche's table.
    pub(super) compressed: bool,
}

/// How a method with hints cuts its scalar. The last share takes whatever bits are left.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    pub bits: usize,
    pub count: usize,
}

impl Algorithm {
    /// The default and the greatest split, for a method that divides its scalar between two cores.
    pub fn splits(self, curve: &BinaryCurve) -> Option<(usize, usize)> {
        let (t, m) = (curve.group.order().bits(), curve.degree());
        match self {
            Self::DoubleAndHalve => Some((t * parallel::HALVED_PERCENT / 100, t)),
            Self::TauAndInverse => Some((m * parallel::SQUARED_PERCENT / 100, m)),
            Self::TauAndTau | Self::TauAndTauRightToLeft => Some((m.div_ceil(2), m)),
            _ => None,
        }
    }
}

impl Plan {
    pub fn new(curve: &BinaryCurve, algorithm: Algorithm, window: u32) -> Self {
        let t = curve.group.order().bits();
        let split = match algorithm {
            Algorithm::Comb(Stride::Halve) => t.div_ceil(window as usize) - 1,
            _ => algorithm.splits(curve).map_or(t, |(default, _)| default),
        };
        let w = if window == 0 { 2 } else { window };
        Self {
            algorithm,
            w,
            split,
            scale: ZERO,
            compressed: false,
        }
        .split_at(curve, split)
    }

    pub fn split_at(self, curve: &BinaryCurve, split: usize) -> Self {
        Self {
            split,
            scale: curve.power_of_two(split),
            ..self
        }
    }

    pub fn compressed(self) -> Self {
        Self {
            compressed: true,
            ..self
        }
    }

    /// 2^split·k modulo the order (Fong 2003, Lemma 4.13).
    pub fn scaled(&self, curve: &BinaryCurve, k: &Words) -> Words {
        curve.group.order().mul(k, &self.scale)
    }

    /// A method without hints has one share.
    pub fn shares(&self, curve: &BinaryCurve) -> Shares {
        let (length, w) = (curve.group.order().bits(), self.w as usize);
        let count = match self.algorithm {
            Algorithm::BosCoster | Algorithm::Yao => {
                return Shares {
                    bits: w,
                    count: length.div_ceil(w),
                };
            }
            Algorithm::XJsf(t) => 1 << t.unwrap_or(self.w),
            Algorithm::Www(_) => 3,
            _ => 1,
        };
        Shares {
            bits: length / count,
            count,
        }
    }

    /// The affine points in its tables, the inputs among them: Doche's #P.
    pub fn stored_points(&self, curve: &BinaryCurve) -> usize {
        use Algorithm::*;
        let w = self.w;
        match self.algorithm {
            Wnaf(_) | WnafOneInversion | WnafLambda | HalveAndAddLeftToRight | DoubleAndHalve => {
                table_size(w)
            }
            TauLeftToRight | TauLambda | TauAndInverse | TauAndTau => table_size(w),
            Comb(_) => (1 << w) - 1,
            Interleave(_) | InterleaveTau => table_size(w + 1) + table_size(w),
            Shamir => 3,
            Jsf => 4,
            XJsf(_) => 2 * self.shares(curve).count,
            Www(_) => 3 * table_size(w),
            BosCoster | Yao => self.shares(curve).count,
            Binary(_) | Ladder | LadderShortB | WnafXs | Pipeline => 1,
            HalveAndAdd | HalveAndAddFong(_) | HalveAndAddLambda | TauRightToLeft
            | TauAndTauRightToLeft | TauOnCores => 1,
        }
    }

    /// The field elements of its other points, but for one accumulator.
    fn working_elements(&self, curve: &BinaryCurve) -> usize {
        use Algorithm::*;
        let buckets = || table_size(self.w);
        match self.algorithm {
            Ladder | LadderShortB => 2,
            WnafXs => 4 * (buckets() - 1),
            HalveAndAddFong(Coordinates::Affine) => 2 * (buckets() - 1),
            HalveAndAdd | HalveAndAddFong(_) | HalveAndAddLambda | TauRightToLeft => {
                3 * (buckets() - 1)
            }
            DoubleAndHalve => 3 * buckets(),
            TauAndInverse | TauAndTau | Yao => 3,
            TauAndTauRightToLeft => 3 * (2 * buckets() - 1),
            TauOnCores => 3 * (self.w as usize * table_size(parallel::SHARED_WIDTH) - 1),
            // A point is posted for each nonzero digit.
            Pipeline => 3 * (buckets() + curve.group.order().bits() / (self.w as usize + 1)),
            BosCoster => 3 * self.shares(curve).count,
            _ => 0,
        }
    }

    /// Storage as in Fong's Table 5. The inverter's is left out, since every method has one.
    pub fn footprint(&self, curve: &BinaryCurve) -> Footprint {
        let (algorithm, field) = (self.algorithm, &curve.field);
        let inputs = 1 + usize::from(algorithm.is_double());
        let mut storage = 2 * (self.stored_points(curve) - inputs) + self.working_elements(curve);
        if algorithm.halves() || algorithm.uses_hints() {
            storage += curve.chosen.solver_storage(field);
        }
        if algorithm.halves() || algorithm == Algorithm::TauAndInverse {
            storage += curve.chosen.root_storage(field);
        }
        if matches!(
            algorithm,
            Algorithm::TauAndTau | Algorithm::TauAndTauRightToLeft
        ) {
            storage += field.engine.tables.multi_square_size();
        }
        if algorithm == Algorithm::TauOnCores {
            storage += (self.w as usize - 1) * field.engine.tables.multi_square_size();
        }
        let untimed = algorithm.knows_its_point().then_some("table for P");
        Footprint {
            storage,
            untimed: untimed.or(algorithm.uses_hints().then_some("hints")),
        }
    }
}
