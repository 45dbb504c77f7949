//! The multiplications of `avx512`: one in four lanes, or eight side by side.

mod batch;
mod single;

use super::{
    digits::Digits,
    field::Tower,
    kernels::{BaseTable, LANES, Wide},
    point::Point,
};
use crate::cpu::tower::{Eight, Four, Lanes, Pair, Two};

/// A [`Digit`](super::digits::Digit) in each element. The last two fields are masks.
#[derive(Clone, Copy)]
struct Choice<V> {
    index: V,
    turn: V,
    negate: V,
}

impl<L: Lanes> Tower<L> {
    /// A mask of the elements in whose words this bit is clear.
    #[inline(always)]
    fn is_clear(self, words: L::V, bit: usize) -> L::V {
        let l = self.0;
        l.eq(l.and(words, l.repeat(1 << bit)), l.repeat(0))
    }

    /// As [`Digits::get`], from the groups of each element.
    #[inline(always)]
    fn choice(self, [first, second]: [L::V; 2], width: usize) -> Choice<L::V> {
        let (l, top) = (self.0, width - 1);
        let (left, below) = (self.is_clear(first, top), self.is_clear(second, top));
        let (turn, rest) = (l.xor(left, below), l.repeat((1 << top) - 1));
        let (a, b) = (
            l.and(l.xor(first, left), rest),
            l.and(l.xor(second, below), rest),
        );
        let change = l.and(turn, l.xor(a, b));
        Choice {
            index: l.xor(l.shl(l.xor(a, change), top), l.xor(b, change)),
            turn,
            negate: below,
        }
    }

    /// The one of four values that two masks name, each set where its bit of the index is clear.
    #[inline(always)]
    fn one_of(self, [low, high]: [L::V; 2], [a, b, c, d]: [L::V; 4]) -> L::V {
        self.select(high, self.select(low, a, b), self.select(low, c, d))
    }
}

impl Wide for Two {
    fn multiple(&self, p: &Point, digits: &Digits, count: usize) -> Point {
        single::multiple(Tower(Pair(Four(self.0))), p, digits, count)
    }

    fn comb(&self, table: &BaseTable, digits: &Digits, secret: bool) -> Point {
        single::comb(Tower(Pair(Four(self.0))), table, digits, secret)
    }

    fn multiples(&self, points: &mut [Point; LANES], digits: &[Digits; LANES], count: usize) {
        batch::multiples(Tower(Pair(Eight(self.0))), points, digits, count);
    }

    fn combs(&self, table: &BaseTable, digits: &[Digits; LANES]) -> [Point; LANES] {
        batch::combs(Tower(Pair(Eight(self.0))), table, digits)
    }
}
