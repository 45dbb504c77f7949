//! GF(p^n) over any [`Subfield`]. The n coefficients lie side by side in an element's words.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use num_bigint::BigUint;

use super::euclid::Modulus::Binomial;
use super::norm::{self, Frobenius};
use super::operation::{self, Operation};
use super::subfield::{OfDegree, Subfield};
use super::{El, Encoding, Field, Methods, Parameters, euclid, multiply};
use crate::base::limbs::Residue;

/// The words that whole coefficients of type `E` can fill.
const fn used<E>(words: usize) -> usize {
    words - words % size_of::<E>().div_ceil(8)
}

/// An element's coefficients, followed by zeros.
#[inline(always)]
pub fn view<E: Pod, const W: usize>(a: &El<W>) -> &[E] {
    cast_slice(&a[..used::<E>(W)])
}

/// The element whose coefficients `fill` writes.
#[inline(always)]
pub fn build<E: Pod, const W: usize>(fill: impl FnOnce(&mut [E])) -> El<W> {
    let mut out = [0; W];
    fill(cast_slice_mut(&mut out[..used::<E>(W)]));
    out
}

/// A multiplication in vector registers.
pub type Vector<const W: usize> = fn(&El<W>, &El<W>) -> El<W>;

type Product<S, const W: usize> = fn(&S, &El<W>, &El<W>) -> El<W>;

/// The products and the square, compiled for one n.
pub struct Unrolled<S, const W: usize> {
    mul: Product<S, W>,
    sqr: fn(&S, &El<W>) -> El<W>,
    /// Reducing each term, and Karatsuba's method on words and on blocks. Their loops cost little
    /// from n = 8.
    others: Option<[Product<S, W>; 3]>,
}

impl<S: Subfield, const W: usize> Unrolled<S, W> {
    pub fn for_degree<const N: usize, const C: usize>() -> Self {
        macro_rules! compiled {
            ($function:expr, $($operand:ident),*) => {
                |s, $($operand),*| {
                    build(#[inline(always)] |out| $function(&OfDegree::<S, N>(s), $(view($operand),)* out))
                }
            };
        }
        Self {
            mul: compiled!(multiply::accumulate, a, b),
            sqr: compiled!(multiply::square, a),
            others: if const { 1 < N && N < 8 } {
                Some([
                    compiled!(multiply::reduce_each, a, b),
                    compiled!(multiply::karatsuba_words::<_, C>, a, b),
                    compiled!(multiply::karatsuba_blocks::<_, C>, a, b),
                ])
            } else {
                None
            },
        }
    }
}

/// `C` is a capacity above n, for polynomials on the stack.
pub struct Extension<S: Subfield, const W: usize, const C: usize> {
    pub subfield: S,
    frobenius: Frobenius<S::El>,
    vector: Option<Vector<W>>,
    pub unrolled: Option<Unrolled<S, W>>,
}

/// Defines a method that is compiled once for each field, around a generic function on coefficients.
macro_rules! specialise {
    ($($name:ident($($operand:ident),*) = $function:expr;)*) => {$(
        #[inline(never)]
        fn $name(&self, $($operand: &El<W>),*) -> El<W> {
            build(#[inline(always)] |out| $function(&self.subfield, $(view($operand),)* out))
        }
    )*};
}

impl<S: Subfield, const W: usize, const C: usize> Extension<S, W, C> {
    pub fn new(subfield: S, parameters: &Parameters, vector: Option<Vector<W>>) -> Self {
        Self {
            subfield,
            frobenius: Frobenius::new(parameters),
            vector,
            unrolled: None,
        }
    }

    specialise! {
        reduce_each(a, b) = multiply::reduce_each;
        accumulate_any(a, b) = multiply::accumulate;
        karatsuba_words(a, b) = multiply::karatsuba_words::<S, C>;
        karatsuba_blocks(a, b) = multiply::karatsuba_blocks::<S, C>;
        square_any(a) = multiply::square;
        quadratic(a) = norm::quadratic;
        cubic(a) = norm::cubic;
    }

    #[inline(always)]
    fn accumulate(&self, a: &El<W>, b: &El<W>) -> El<W> {
        match &self.unrolled {
            Some(unrolled) if !S::CONSTANT => (unrolled.mul)(&self.subfield, a, b),
            _ => self.accumulate_any(a, b),
        }
    }

    #[inline(always)]
    fn square(&self, a: &El<W>) -> El<W> {
        match &self.unrolled {
            Some(unrolled) if !S::CONSTANT => (unrolled.sqr)(&self.subfield, a),
            _ => self.square_any(a),
        }
    }

    #[inline(always)]
    fn fastest_mul(&self, a: &El<W>, b: &El<W>) -> El<W> {
        match self.vector {
            Some(vector) => vector(a, b),
            None => self.accumulate(a, b),
        }
    }

    fn bailey_paar(&self, a: &El<W>) -> El<W> {
        norm::bailey_paar(
            &self.subfield,
            &self.frobenius,
            |a, b| self.fastest_mul(a, b),
            a,
        )
    }

    #[inline(always)]
    fn each(&self, a: &El<W>, b: &El<W>, op: impl Fn(S::El, S::El) -> S::El) -> El<W> {
        let (a, b) = (view(a), view(b));
        // With narrow coefficients it is faster to fill whole vectors, and the padding stays zero.
        let len = if W <= 4 && (size_of::<S::El>() < 8 || !S::CONSTANT) {
            a.len()
        } else {
            self.subfield.degree()
        };
        build(
            #[inline(always)]
            |out| {
                for i in 0..len {
                    out[i] = op(a[i], b[i]);
                }
            },
        )
    }

    fn constant(value: S::El) -> El<W> {
        build(|out| out[0] = value)
    }
}

impl<S: Subfield, const W: usize, const C: usize> Encoding<W> for Extension<S, W, C> {
    fn load(&self, coefficients: &[BigUint]) -> El<W> {
        build(|out| pack::<S::El>(coefficients, out))
    }

    fn store(&self, a: &El<W>) -> Vec<BigUint> {
        unpack::<S::El>(&view(a)[..self.subfield.degree()])
    }
}

fn pack<E: Residue>(coefficients: &[BigUint], out: &mut [E]) {
    for (out, coefficient) in out.iter_mut().zip(coefficients) {
        *out = E::from_big(coefficient);
    }
}

fn unpack<E: Residue>(coefficients: &[E]) -> Vec<BigUint> {
    coefficients.iter().map(|c| c.to_big()).collect()
}

impl<S: Subfield, const W: usize, const C: usize> Methods<W> for Extension<S, W, C> {
    fn apply(&self, operation: Operation, a: &El<W>, b: &El<W>) -> El<W> {
        use operation::Extension::*;
        let Operation::Extension(operation) = operation else {
            unreachable!("{operation:?} suits only P-224")
        };
        let (s, n) = (&self.subfield, self.subfield.degree());
        let others = (self.unrolled.as_ref()).and_then(|unrolled| unrolled.others.as_ref());
        match (operation, others.filter(|_| !S::CONSTANT)) {
            (ReduceEach, Some([product, _, _]))
            | (KaratsubaWords, Some([_, product, _]))
            | (KaratsubaBlocks, Some([_, _, product])) => return product(s, a, b),
            _ => {}
        }
        // The guards keep a field from compiling what does not suit it.
        match operation {
            Accumulate => self.accumulate(a, b),
            Vector => self.fastest_mul(a, b),
            Square => self.square(a),
            Reduce => self.each(a, b, |high, low| s.reduce(s.join(high, low))),
            SubfieldTable => Self::constant(s.invert(view(a)[0])),
            SubfieldEuclid => Self::constant(s.invert_by_euclid(view(a)[0])),
            Quadratic if const { C > 2 } && n == 2 => self.quadratic(a),
            Cubic if const { C > 3 } && n == 3 => self.cubic(a),
            ReduceEach if const { C > 2 } && n > 1 => self.reduce_each(a, b),
            KaratsubaWords if const { C > 2 } && n > 1 => self.karatsuba_words(a, b),
            KaratsubaBlocks if const { C > 2 } && n > 1 => self.karatsuba_blocks(a, b),
            Ie if const { C > 2 } && n > 1 => {
                build(|out| euclid::ie::<S, C>(s, Binomial, view(a), out))
            }
            Ip if const { C > 2 } && n > 1 => {
                build(|out| euclid::ip::<S, C>(s, Binomial, view(a), out))
            }
            Im if const { C > 2 } && n > 1 => {
                build(|out| euclid::im::<S, C>(s, Binomial, view(a), out))
            }
            Matrix if const { C > 2 } && n > 1 => {
                build(|out| norm::matrix::<S, C>(s, view(a), out))
            }
            BaileyPaar if const { C > 2 } && n > 1 => self.bailey_paar(a),
            _ => unreachable!("{operation:?} does not suit n = {n}"),
        }
    }
}

impl<S: Subfield + Send + Sync, const W: usize, const C: usize> Field<W> for Extension<S, W, C> {
    fn one(&self) -> El<W> {
        Self::constant(self.subfield.one())
    }

    #[inline]
    fn is_zero(&self, a: &El<W>) -> bool {
        view::<S::El, W>(a)[..self.subfield.degree()]
            .iter()
            .all(|c| *c == Zeroable::zeroed())
    }

    #[inline]
    fn add(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.each(
            a,
            b,
            #[inline(always)]
            |a, b| self.subfield.add(a, b),
        )
    }

    #[inline]
    fn sub(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.each(
            a,
            b,
            #[inline(always)]
            |a, b| self.subfield.sub(a, b),
        )
    }

    #[inline]
    fn mul(&self, a: &El<W>, b: &El<W>) -> El<W> {
        self.fastest_mul(a, b)
    }

    #[inline]
    fn sqr(&self, a: &El<W>) -> El<W> {
        match self.vector {
            Some(vector) => vector(a, a),
            None => self.square(a),
        }
    }

    fn invert(&self, a: &El<W>) -> El<W> {
        match self.subfield.degree() {
            1 => Self::constant(self.subfield.invert(view(a)[0])),
            _ if const { C <= 2 } => unreachable!("n is below the capacity"),
            2 => self.quadratic(a),
            3 => self.cubic(a),
            4..=7 => build(|out| euclid::im::<S, C>(&self.subfield, Binomial, view(a), out)),
            _ => self.bailey_paar(a),
        }
    }

    fn frobenius(&self, a: &El<W>) -> El<W> {
        build(|out| self.frobenius.apply(&self.subfield, 1, view(a), out))
    }
}
