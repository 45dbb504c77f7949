//! The few functions that are compiled for each back end. The rest of the module is compiled once.

use super::{
    constants::{BASE_ROWS, BASE_WIDTH, WIDE_PLACES, WIDE_WIDTH},
    digits::{Digits, STEPS, WIDTH},
    field::{Matrix, Tower},
    point::{Entry, Point},
};
#[cfg(x86_backends)]
use crate::cpu::{
    Avx2,
    tower::{Evex, Packed, Rehearsal, Two},
};
use crate::cpu::{
    Backend, Portable,
    tower::{Block, Lanes, Pair},
};

/// The multiples of a point that the digits name.
pub type Table = [Entry; 4];
/// Row j has the multiples of 8ʲG that the digits of width 3 name, as divided entries.
pub type BaseTable = [[Entry; 16]; BASE_ROWS];
/// The multiples that the digits of width 6 name, of G and of 2⁶⁶G, as divided entries.
pub type WideTable = [[Entry; 1 << (2 * WIDE_WIDTH - 2)]; 2];
/// A public multiple of G, which can share the doublings of a walk of 66 bits.
pub type Rider<'a> = Option<(&'a WideTable, &'a Digits)>;

/// A flag `secret` makes a function read every entry of its tables, whatever the digits.
pub trait Kernels {
    fn mul(&self, a: &Block, b: &Block) -> Block;
    fn sqr(&self, a: &Block) -> Block;
    fn invert(&self, a: &Block) -> Block;
    fn apply(&self, matrix: &Matrix, x: [u64; 2]) -> [u64; 2];
    fn add(&self, p: &Point, q: &Point) -> Point;
    /// The table of P as entries that still lack their division, and the U that each is to be
    /// divided by.
    fn multiples(&self, p: &Point, table: &mut Table, us: &mut [Block; 4]);
    /// Divides entries by their U, of which there must be some. `products` is working memory.
    fn divide(&self, entries: &mut [Entry], us: &[Block], products: &mut [Block]);
    /// The multiple of a point by `count` digits, plus the rider.
    fn walk(
        &self,
        table: &Table,
        digits: &Digits,
        count: usize,
        secret: bool,
        rider: Rider,
    ) -> Point;
    /// The sum of multiples, from divided entries, with shared doublings.
    fn interleave(&self, tables: &[Table], digits: &[Digits], secret: bool) -> Point;
    /// A multiple of the generator, with no doubling.
    fn comb(&self, table: &BaseTable, digits: &Digits, secret: bool) -> Point;
}

/// The points in the lanes of [`Wide`].
pub const LANES: usize = 8;

/// The multiplications of a back end whose registers hold several points.
pub trait Wide {
    /// The multiple of a point by `count` digits, a multiple of four. It needs no table.
    fn multiple(&self, p: &Point, digits: &Digits, count: usize) -> Point;
    /// As [`Kernels::comb`].
    fn comb(&self, table: &BaseTable, digits: &Digits, secret: bool) -> Point;
    /// Multiplies each point by `count` digits of its own.
    fn multiples(&self, points: &mut [Point; LANES], digits: &[Digits; LANES], count: usize);
    /// Multiples of the generator.
    fn combs(&self, table: &BaseTable, digits: &[Digits; LANES]) -> [Point; LANES];
}

/// Runs a block as a kernel, with `$f` the field and `$l` its registers.
macro_rules! kernel {
    ($tower:expr, |$f:pat_param, $l:pat_param| $body:expr) => {{
        let ($f, $l) = (*$tower, $tower.0);
        $tower.0.kernel(
            #[inline(always)]
            move || $body,
        )
    }};
}

#[cfg(x86_backends)]
pub(super) use kernel;

impl<L: Lanes> Kernels for Tower<L> {
    fn mul(&self, a: &Block, b: &Block) -> Block {
        kernel!(self, |f, l| l.store(f.mul(l.load(a), l.load(b))))
    }

    fn sqr(&self, a: &Block) -> Block {
        kernel!(self, |f, l| l.store(f.sqr(l.load(a))))
    }

    fn invert(&self, a: &Block) -> Block {
        kernel!(self, |f, l| l.store(f.invert(l.load(a))))
    }

    fn apply(&self, matrix: &Matrix, x: [u64; 2]) -> [u64; 2] {
        kernel!(self, |f, l| l
            .store(f.apply(matrix, l.load(&Block([x; 2]))))
            .0[0])
    }

    fn add(&self, p: &Point, q: &Point) -> Point {
        kernel!(self, |f, _| f.store(f.sum(f.load(p), f.load(q))))
    }

    fn multiples(&self, p: &Point, table: &mut Table, us: &mut [Block; 4]) {
        kernel!(self, |f, l| {
            for (i, q) in f.named_multiples(f.load(p)).iter().enumerate() {
                (table[i], us[i]) = ([l.store(q.v), l.store(q.r)], l.store(q.u));
            }
        })
    }

    fn divide(&self, entries: &mut [Entry], us: &[Block], products: &mut [Block]) {
        kernel!(self, |f, l| {
            let mut running = l.load(&us[0]);
            for (u, product) in us.iter().zip(products.iter_mut()).skip(1) {
                (*product, running) = (l.store(running), f.mul(running, l.load(u)));
            }
            running = l.load(&Kernels::invert(&f, &l.store(running)));
            for (i, [v, r]) in entries.iter_mut().enumerate().rev() {
                let mut inverse = running;
                if i > 0 {
                    inverse = f.mul(running, l.load(&products[i]));
                    running = f.mul(running, l.load(&us[i]));
                }
                let entry = f.normalise([l.load(v), l.load(r)], inverse);
                (*v, *r) = (l.store(entry[0]), l.store(entry[1]));
            }
        })
    }

    fn walk(
        &self,
        table: &Table,
        digits: &Digits,
        count: usize,
        secret: bool,
        rider: Rider,
    ) -> Point {
        kernel!(self, |f, l| {
            let [v, r] = f.pick(table, digits.get(WIDTH, count - 1, count), secret);
            let u = l.load(&Block::ONE);
            let mut sum = f.enter(Point { u, v, r, t: v });
            for place in (0..count - 1).rev() {
                sum = f.step(sum, f.pick(table, digits.get(WIDTH, place, count), secret));
                if let Some((rows, digits)) = rider
                    && (WIDTH * place).is_multiple_of(WIDE_WIDTH)
                {
                    let (mut point, mut place) = (f.leave(sum), WIDTH * place / WIDE_WIDTH);
                    for row in rows {
                        let digit = digits.get(WIDE_WIDTH, place, 2 * WIDE_PLACES);
                        point = f.add_divided(point, f.pick(row, digit, false));
                        place += WIDE_PLACES;
                    }
                    sum = f.enter(point);
                }
            }
            f.store(f.leave(sum))
        })
    }

    fn interleave(&self, tables: &[Table], digits: &[Digits], secret: bool) -> Point {
        kernel!(self, |f, _| {
            let mut sum = f.load(&Point::IDENTITY);
            for place in (0..STEPS).rev() {
                sum = f.quadruple(sum);
                for (table, digits) in tables.iter().zip(digits) {
                    let digit = digits.get(WIDTH, place, STEPS);
                    sum = f.add_divided(sum, f.pick(table, digit, secret));
                }
            }
            f.store(sum)
        })
    }

    fn comb(&self, table: &BaseTable, digits: &Digits, secret: bool) -> Point {
        kernel!(self, |f, _| {
            let first = f.pick(&table[0], digits.get(BASE_WIDTH, 0, BASE_ROWS), secret);
            let mut sum = f.undivide(first);
            for (place, row) in table.iter().enumerate().skip(1) {
                let digit = digits.get(BASE_WIDTH, place, BASE_ROWS);
                sum = f.add_divided(sum, f.pick(row, digit, secret));
            }
            f.store(sum)
        })
    }
}

/// The kernels for one kind of register.
#[derive(Clone, Copy)]
pub enum Code {
    Portable(Tower<Pair<Portable>>),
    #[cfg(x86_backends)]
    Sse(Tower<Pair<crate::cpu::Pclmul>>),
    #[cfg(x86_backends)]
    Avx2(Tower<Pair<Avx2>>),
    #[cfg(x86_backends)]
    Evex(Tower<Pair<Evex>>),
    #[cfg(x86_backends)]
    Rehearsal(Tower<Pair<Rehearsal>>),
    #[cfg(x86_backends)]
    Packed(Tower<Packed>),
    #[cfg(x86_backends)]
    Avx512(Tower<Two>),
    #[cfg(arm_backend)]
    Pmull(Tower<Pair<crate::cpu::Pmull>>),
}

impl Code {
    const PORTABLE: Self = Self::Portable(Tower(Pair(Portable)));

    /// The best code within a back end.
    pub fn new(backend: Backend) -> Self {
        match backend {
            Backend::Portable(_) => Self::PORTABLE,
            #[cfg(x86_backends)]
            Backend::Twins(token) => Self::Rehearsal(Tower(Pair(Rehearsal(token.plain())))),
            #[cfg(x86_backends)]
            Backend::Pclmul(token) => Self::Sse(Tower(Pair(token))),
            #[cfg(x86_backends)]
            Backend::Avx(token) => match backend.ternary() {
                Some(ternary) => Self::Evex(Tower(Pair(Evex(ternary, token)))),
                None => Self::Avx2(Tower(Pair(token))),
            },
            #[cfg(x86_backends)]
            Backend::Vpclmul(token) => Self::Packed(Tower(Packed::new(token))),
            #[cfg(x86_backends)]
            Backend::Avx512(token) => Self::Avx512(Tower(Two(token))),
            #[cfg(arm_backend)]
            Backend::Pmull(token) => Self::Pmull(Tower(Pair(token))),
        }
    }

    /// All that this CPU can run.
    pub fn all() -> impl Iterator<Item = Self> {
        let all = Backend::available().map(Self::new);
        #[cfg(x86_backends)]
        let all = {
            let best = Backend::best();
            let passed_over = best.ternary().and(best.avx2());
            all.chain(passed_over.map(|token| Self::Avx2(Tower(Pair(token)))))
        };
        all
    }

    /// The code that works on several points at once, if the back end has it.
    #[inline]
    pub fn wide(&self) -> Option<&dyn Wide> {
        match self {
            #[cfg(x86_backends)]
            Self::Avx512(tower) => Some(&tower.0),
            _ => None,
        }
    }

    /// The code for one walk, which is a chain of doublings.
    #[inline]
    pub fn for_one_walk(self) -> Self {
        match self {
            #[cfg(x86_backends)]
            Self::Avx512(Tower(Two(token))) if token.runs_in_halves() => {
                Self::new(Backend::Vpclmul(token.vpclmul()))
            }
            _ => self,
        }
    }

    pub fn kernels(&self) -> &dyn Kernels {
        match self {
            Self::Portable(tower) => tower,
            #[cfg(x86_backends)]
            Self::Sse(tower) => tower,
            #[cfg(x86_backends)]
            Self::Avx2(tower) => tower,
            #[cfg(x86_backends)]
            Self::Evex(tower) => tower,
            #[cfg(x86_backends)]
            Self::Avx512(tower) => tower,
            #[cfg(x86_backends)]
            Self::Rehearsal(tower) => tower,
            #[cfg(x86_backends)]
            Self::Packed(tower) => tower,
            #[cfg(arm_backend)]
            Self::Pmull(tower) => tower,
        }
    }
}
