//! Fields of odd characteristic.
//!
//! An element is an array of `W` words in a layout that its field chooses: 4 words where
//! it fits them, and else 32. Whatever works through [`Field`] as a
//! trait object is therefore compiled twice, and not once for each field.

mod any_modulus;
mod backends;
mod calculator;
mod chosen;
mod counting;
mod cubic;
mod euclid;
mod extension;
pub mod formulas;
pub mod methods;
mod multiply;
mod norm;
pub mod operation;
pub mod p224;
mod subfield;
mod surface;

pub use super::parameters::Parameters;
pub use crate::base::limbs::Residue;
pub use any_modulus::AnyModulus;
pub use backends::{AnyWidth, TUNED};
pub use counting::Counting;
pub use norm::invert_together;
pub use subfield::COUNTS as SUBFIELD_COUNTS;
pub use surface::PrimeField;

use num_bigint::BigUint;

use formulas::{Doubling, Projective, XOnly};
use operation::Operation;

/// An element. All zero words are zero.
pub type El<const W: usize> = [u64; W];

/// A layout of elements.
pub trait Encoding<const W: usize> {
    /// The element with these coefficients: at most n, lowest degree first, each below p.
    fn load(&self, coefficients: &[BigUint]) -> El<W>;
    /// The n coefficients.
    fn store(&self, a: &El<W>) -> Vec<BigUint>;
}

/// The published methods of a field, one by one.
pub trait Methods<const W: usize>: Encoding<W> {
    /// Runs a method that suits the field, on operands in its domain.
    fn apply(&self, operation: Operation, a: &El<W>, b: &El<W>) -> El<W>;

    /// The same on elements in the layout of the field's [`Field`], where that is another.
    fn apply_in_field(&self, operation: Operation, a: &El<W>, b: &El<W>) -> El<W> {
        self.apply(operation, a, b)
    }
}

/// The fastest arithmetic of a field, which curves use.
///
/// The projective formulas are provided methods so that each field gets a copy with its own
/// operations in line. A field overrides them only to run the same formulas on lazier sums.
pub trait Field<const W: usize>: Encoding<W> + Send + Sync {
    fn one(&self) -> El<W>;
    /// Elements need not be unique, so compare through this.
    fn is_zero(&self, a: &El<W>) -> bool;
    fn add(&self, a: &El<W>, b: &El<W>) -> El<W>;
    fn sub(&self, a: &El<W>, b: &El<W>) -> El<W>;
    fn mul(&self, a: &El<W>, b: &El<W>) -> El<W>;
    fn sqr(&self, a: &El<W>) -> El<W>;
    /// The inverse of a nonzero element.
    fn invert(&self, a: &El<W>) -> El<W>;
    /// a^p.
    fn frobenius(&self, a: &El<W>) -> El<W>;

    fn double(&self, p: &mut Projective<W>, doubling: &mut Doubling<W>, more_follow: bool) {
        formulas::double(self, p, doubling, more_follow);
    }

    /// Adds a finite `q` to a finite `p`, or returns false and leaves `p` alone if the two are
    /// equal. A `mixed` addition takes the Z of `q` for 1.
    fn add_points(&self, p: &mut Projective<W>, q: &Projective<W>, mixed: bool) -> bool {
        formulas::add(self, p, q, mixed)
    }

    fn ladder_step(&self, doubled: &mut XOnly<W>, summed: &mut XOnly<W>, u: &El<W>, a24: &El<W>) {
        formulas::ladder_step(self, doubled, summed, u, a24);
    }
}

impl<const W: usize> dyn Field<W> + '_ {
    pub fn neg(&self, a: &El<W>) -> El<W> {
        self.sub(&[0; W], a)
    }

    pub fn equal(&self, a: &El<W>, b: &El<W>) -> bool {
        self.is_zero(&self.sub(a, b))
    }

    /// 1 + 1 + … + 1.
    pub fn integer(&self, count: u32) -> El<W> {
        (0..count).fold([0; W], |sum, _| self.add(&sum, &self.one()))
    }
}
