//! What a batch is to do, and where its results go.

use core::ops::Range;

use crate::{
    Affine, Words,
    ct::Public,
    engine::{Engine, Term},
    mul::{Base, Secrecy},
};

/// What the scalars of a batch multiply. Points are finite.
#[derive(Clone, Copy)]
pub enum Bases<'a> {
    Same(Base<'a>),
    Each(&'a [&'a Affine]),
}

impl<'a> Bases<'a> {
    #[inline]
    pub fn get(self, i: usize) -> Base<'a> {
        match self {
            Self::Same(base) => base,
            Self::Each(points) => Base::Point(points[i]),
        }
    }

    fn part(self, range: Range<usize>) -> Self {
        match self {
            Self::Same(_) => self,
            Self::Each(points) => Self::Each(&points[range]),
        }
    }
}

/// Each result is a sum with one term from each *column*. Only the type of the scalars decides
/// whether they may choose which memory is read.
#[derive(Clone, Copy)]
pub enum Batch<'a> {
    /// kP.
    Secret(&'a [Words], Bases<'a>),
    /// uG + vQ, for [u, v], G and Q. Column 0 is vQ.
    Public(&'a [Public<[Words; 2]>], Base<'a>, Bases<'a>),
}

/// What takes the results, in order.
pub enum Sink<'a> {
    /// x alone, or 0 for infinity.
    Abscissas(&'a mut dyn FnMut(&Words)),
    Points(&'a mut dyn FnMut(&Affine)),
}

impl<'a> Batch<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Secret(ks, _) => ks.len(),
            Self::Public(pairs, ..) => pairs.len(),
        }
    }

    #[inline]
    pub fn secrecy(self) -> Secrecy {
        match self {
            Self::Secret(..) => Secrecy::Secret,
            Self::Public(..) => Secrecy::Public,
        }
    }

    #[inline]
    pub fn columns(self) -> usize {
        match self {
            Self::Secret(..) => 1,
            Self::Public(..) => 2,
        }
    }

    #[inline]
    pub fn scalar(self, column: usize, i: usize) -> &'a Words {
        match self {
            Self::Secret(ks, _) => &ks[i],
            Self::Public(pairs, ..) => &pairs[i].0[1 - column],
        }
    }

    #[inline]
    pub fn bases(self, column: usize) -> Bases<'a> {
        match (self, column) {
            (Self::Secret(_, bases), _) | (Self::Public(_, _, bases), 0) => bases,
            (Self::Public(_, g, _), _) => Bases::Same(g),
        }
    }

    #[inline]
    pub fn term(self, column: usize, i: usize) -> Term<'a> {
        (self.scalar(column, i), self.bases(column).get(i))
    }

    pub fn part(self, range: Range<usize>) -> Self {
        match self {
            Self::Secret(ks, bases) => Self::Secret(&ks[range.clone()], bases.part(range)),
            Self::Public(pairs, g, qs) => Self::Public(&pairs[range.clone()], g, qs.part(range)),
        }
    }

    /// Does the items by single calls.
    pub fn one_by_one(self, engine: &dyn Engine, sink: &mut Sink) {
        for i in 0..self.len() {
            let term = self.term(0, i);
            let whole = || match self {
                Self::Secret(..) => engine.mul(term),
                Self::Public(..) => engine.mul_add_vartime([self.term(1, i), term]),
            };
            match (self, &mut *sink) {
                (Self::Secret(..), Sink::Abscissas(out)) => out(&engine.mul_x(term)),
                (_, Sink::Abscissas(out)) => out(&whole().x),
                (_, Sink::Points(out)) => out(&whole()),
            }
        }
    }
}
