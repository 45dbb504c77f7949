//! The group GLS254: a curve over GF(2²⁵⁴) with an endomorphism ψ of order four.
//!
//! `field` and `point` hold the formulas, on two lanes. `kernels` compiles a few loops of them for each
//! back end, and everything else calls those. `wide` runs the same formulas on four or eight
//! points at once. Nothing here uses the heap.

mod block;
mod codec;
mod digits;
mod field;
mod kernels;
mod mul;
mod point;
mod sums;
#[cfg(x86_backends)]
mod wide;

/// What `build/gls254.rs` derives.
mod constants {
    use super::{
        field::Matrix,
        kernels::{BaseTable, WideTable},
        point::Entry,
    };
    use crate::{Order, Words, cpu::tower::Block};

    /// A table that starts a cache line.
    #[repr(align(64))]
    pub struct Aligned<T>(pub T);

    include!(concat!(env!("OUT_DIR"), "/gls254.rs"));
}

pub use constants::ORDER;
use kernels::{Code, Kernels};
pub use point::Point;
pub use sums::Terms;

use crate::{cpu::Backend, ct::Mask};

/// The 32 bytes of a point.
pub type Encoding = [u8; 32];

/// The number of points that share an inversion. More would save under a hundredth of a multiplication.
pub const CHUNK: usize = 16;

/// The generator.
pub const GENERATOR: Point = Point::affine(constants::GENERATOR);

/// The group, on one back end.
#[derive(Clone, Copy)]
pub struct Gls254(Code);

impl Gls254 {
    /// The group on this back end.
    pub fn new(backend: Backend) -> Self {
        Self(Code::new(backend))
    }

    /// For tests: the group on all the code that this CPU can run, even what no back end would pick.
    pub fn variants() -> impl Iterator<Item = Self> {
        Code::all().map(Self)
    }

    fn kernels(&self) -> &dyn Kernels {
        self.0.kernels()
    }

    /// P + Q.
    pub fn add(&self, p: &Point, q: &Point) -> Point {
        self.kernels().add(p, q)
    }

    /// Whether P = Q. The ratio R : T tells points apart, and is never 0 : 0.
    pub fn equal(&self, p: &Point, q: &Point) -> Mask {
        let f = self.kernels();
        (f.mul(&p.r, &q.t) + f.mul(&q.r, &p.t)).is_zero()
    }
}
