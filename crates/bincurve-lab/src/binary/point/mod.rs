//! Point operations on y² + xy = x³ + ax² + b, for points of odd order.
//!
//! Such a point has x ≠ 0. `None` is the point at infinity, on which no operation costs anything.
//! Every operation handles its exceptional inputs by a branch. Stated costs are for a in {0, 1}
//! and a general b; any other a costs more multiplications, and b = 1 saves some.

mod affine;
mod halve;
mod lambda;
mod projective;
mod x_only;
mod xs;

pub(super) use halve::{Half, Halving};
pub(super) use projective::Mixed;
pub(super) use x_only::Xz;

use bincurve_arith::Words;
use bincurve_arith::words::{ONE, ZERO};

use super::curve::BinaryCurve;
use super::gf::Gf;
use super::lab_field::{LabField, Operation};
use crate::recode::{Digit, entry};

const DOUBLE: Operation = ("double", "doublings");
const ADD: Operation = ("add", "additions");

#[derive(Clone, Copy)]
pub(super) struct Xy<E> {
    pub x: E,
    pub y: E,
}

/// López–Dahab coordinates: x = X/Z and y = Y/Z², with Z ≠ 0.
#[derive(Clone, Copy)]
pub(super) struct Xyz<E> {
    pub x: E,
    pub y: E,
    pub z: E,
}

pub(super) type Affine<F> = Option<Xy<<F as bincurve_arith::field::Ring>::El>>;
pub(super) type Projective<F> = Option<Xyz<<F as bincurve_arith::field::Ring>::El>>;

/// A constant of the curve, which costs nothing to multiply by if it is 0 or 1.
#[derive(Clone, Copy)]
enum Constant<E> {
    Zero,
    One,
    Other(E),
}

impl<E: Copy> Constant<E> {
    fn value<F: LabField<El = E>>(&self, f: F) -> E {
        match *self {
            Self::Zero => f.zero(),
            Self::One => f.one(),
            Self::Other(value) => value,
        }
    }
}

/// A curve over one kind of field arithmetic.
#[derive(Clone, Copy)]
pub(super) struct Ec<'a, F: LabField> {
    pub f: F,
    pub gf: Gf<'a, F>,
    pub curve: &'a BinaryCurve,
    a: Constant<F::El>,
    b: Constant<F::El>,
    sqrt_b: Constant<F::El>,
    fourth_root_b: Constant<F::El>,
    /// A root of h² + h = a + 1, if there is one.
    root_of_a: F::El,
}

impl<'a, F: LabField> Ec<'a, F> {
    pub fn new(gf: Gf<'a, F>, curve: &'a BinaryCurve) -> Self {
        let constant = |value: &Words| match *value {
            ZERO => Constant::Zero,
            ONE => Constant::One,
            _ => Constant::Other(gf.f.load(value)),
        };
        let [a, b, sqrt_b, fourth_root_b] = [
            curve.group.a(),
            curve.group.b(),
            &curve.sqrt_b,
            &curve.fourth_root_b,
        ]
        .map(constant);
        Self {
            f: gf.f,
            gf,
            curve,
            a,
            b,
            sqrt_b,
            fourth_root_b,
            root_of_a: gf.f.load(&curve.root_of_a),
        }
    }

    pub fn uncounted(&self) -> Self {
        Self {
            f: self.f.uncounted(),
            gf: self.gf.uncounted(),
            ..*self
        }
    }

    pub fn load(&self, p: &bincurve_arith::Affine) -> Affine<F> {
        (*p != bincurve_arith::Affine::INFINITY).then(|| Xy {
            x: self.f.load(&p.x),
            y: self.f.load(&p.y),
        })
    }

    pub fn store(&self, p: &Affine<F>) -> bincurve_arith::Affine {
        let finite = |Xy { x, y }| bincurve_arith::Affine {
            x: self.f.store(x),
            y: self.f.store(y),
        };
        p.map_or(bincurve_arith::Affine::INFINITY, finite)
    }

    #[inline(always)]
    fn times(&self, constant: &Constant<F::El>, value: F::El) -> F::El {
        match *constant {
            Constant::Zero => self.f.zero(),
            Constant::One => value,
            Constant::Other(constant) => self.f.mul(constant, value),
        }
    }

    /// a·value. On the papers' curves a is 0 or 1, so the multiplication stays out of line.
    #[inline(always)]
    fn times_a(&self, value: F::El) -> F::El {
        match self.a {
            Constant::Zero => self.f.zero(),
            Constant::One => value,
            Constant::Other(a) => self.gf.mul(a, value),
        }
    }

    #[inline(always)]
    fn plus_a(&self, value: F::El) -> F::El {
        match self.a {
            Constant::Zero => value,
            Constant::One => self.f.add(value, self.f.one()),
            Constant::Other(a) => self.f.add(value, a),
        }
    }

    #[inline(always)]
    pub fn sqrt(&self, value: F::El) -> F::El {
        self.f.sqrt(value)
    }

    #[inline(never)]
    pub fn sqrt_by_call(&self, value: F::El) -> F::El {
        self.f.kernel(
            #[inline(always)]
            || self.sqrt(value),
        )
    }

    /// The sum of several elements.
    #[inline(always)]
    fn sum<const N: usize>(&self, terms: [F::El; N]) -> F::El {
        let mut sum = terms[0];
        for &term in &terms[1..] {
            sum = self.f.add(sum, term);
        }
        sum
    }

    /// ab + cd, with one reduction.
    #[inline(always)]
    fn dot(&self, [a, b]: [F::El; 2], [c, d]: [F::El; 2]) -> F::El {
        self.f.reduce(
            self.f
                .add_wide(self.f.mul_wide(a, b), self.f.mul_wide(c, d)),
        )
    }

    /// −P if the digit is negative, else P.
    #[inline(always)]
    pub fn signed(&self, p: &Affine<F>, digit: Digit) -> Affine<F> {
        let Xy { x, y } = (*p)?;
        Some(Xy {
            x,
            y: if digit < 0 { self.f.add(x, y) } else { y },
        })
    }

    /// The point that a nonzero digit names.
    #[inline(always)]
    pub fn pick(&self, table: &[Affine<F>], digit: Digit) -> Affine<F> {
        self.signed(&table[entry(digit)], digit)
    }

    #[inline(always)]
    fn traced_affine(&self, operation: Operation, x: F::El, y: F::El) -> Affine<F> {
        self.f.step(operation, &[("x", x), ("y", y)]);
        Some(Xy { x, y })
    }

    #[inline(always)]
    fn traced(&self, operation: Operation, x: F::El, y: F::El, z: F::El) -> Projective<F> {
        self.f.step(operation, &[("X", x), ("Y", y), ("Z", z)]);
        Some(Xyz { x, y, z })
    }

    /// The result of adding a point to its negative.
    fn cancelled<P>(&self) -> Option<P> {
        self.f.step(ADD, &[]);
        None
    }
}
