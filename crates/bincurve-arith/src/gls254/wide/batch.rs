//! Eight multiplications, one in each lane, by the methods of the other back ends.

use super::Choice;
use crate::{
    cpu::tower::{Block, Eight, Lanes, Pair, Quad},
    gls254::{
        constants::{BASE_ROWS, BASE_WIDTH},
        digits::{Digits, WIDTH},
        field::Tower,
        kernels::{BaseTable, LANES, kernel},
        point::{Entry, Point},
    },
};

type Field = Tower<Pair<Eight>>;
type V = <Pair<Eight> as Quad>::V;

/// The bits of each scalar that a register holds at a time: whole digits of either width.
const SPAN: usize = 60;

/// The groups of both halves of each scalar.
struct Groups {
    spans: [[[u64; LANES]; 2]; 3],
    width: usize,
}

impl Groups {
    #[inline(always)]
    fn new(digits: &[Digits; LANES], width: usize, count: usize) -> Self {
        let mut spans = [[[0; LANES]; 2]; 3];
        for (span, place) in spans.iter_mut().zip((0..count).step_by(SPAN / width)) {
            for (lane, digits) in digits.iter().enumerate() {
                [span[0][lane], span[1][lane]] = digits.groups(width, place, count);
            }
        }
        Self { spans, width }
    }

    #[inline(always)]
    fn choice(&self, f: Field, place: usize) -> Choice<V> {
        let (l, bit) = (f.0, self.width * place);
        let [first, second] = self.spans[bit / SPAN];
        let (first, second) = (l.0.each(first), l.0.each(second));
        f.choice(
            [l.shr(first, bit % SPAN), l.shr(second, bit % SPAN)],
            self.width,
        )
    }
}

impl Drop for Groups {
    fn drop(&mut self) {
        crate::ct::wipe(self.spans.as_flattened_mut().as_flattened_mut(), 0);
    }
}

fn gather(f: Field, points: &[Point; LANES]) -> Point<V> {
    let halves = [points.map(|p| [p.u, p.v]), points.map(|p| [p.r, p.t])];
    kernel!(&f, |_, l| {
        let ([u, v], [r, t]) = (l.0.gather(&halves[0]), l.0.gather(&halves[1]));
        Point { u, v, r, t }
    })
}

fn scatter(f: Field, p: &Point<V>) -> [Point; LANES] {
    let halves = kernel!(&f, |_, l| [
        l.0.scatter([p.u, p.v]),
        l.0.scatter([p.r, p.t])
    ]);
    core::array::from_fn(|i| {
        let ([u, v], [r, t]) = (halves[0][i], halves[1][i]);
        Point { u, v, r, t }
    })
}

fn product(f: Field, a: &V, b: &V) -> V {
    kernel!(&f, |f, _| f.mul(*a, *b))
}

/// The table of each point. Its four entries share an inversion.
fn tabulate(f: Field, p: &Point<V>) -> [Entry<V>; 4] {
    let points = kernel!(&f, |f, _| f.named_multiples(*p));
    let pairs = [0, 2].map(|i| product(f, &points[i].u, &points[i + 1].u));
    let all = product(f, &pairs[0], &pairs[1]);
    let inverse = kernel!(&f, |f, _| f.invert(all));
    let inverses = [1, 0].map(|i| product(f, &inverse, &pairs[i]));
    core::array::from_fn(|i| {
        let (q, inverse) = (&points[i], &product(f, &inverses[i / 2], &points[i ^ 1].u));
        kernel!(&f, |f, _| f.normalise([q.v, q.r], *inverse))
    })
}

#[inline(always)]
fn pick(f: Field, [a, b, c, d]: &[Entry<V>; 4], choice: Choice<V>) -> Entry<V> {
    let masks = [f.is_clear(choice.index, 0), f.is_clear(choice.index, 1)];
    let v = f.one_of(masks, [a[0], b[0], c[0], d[0]]);
    let r = f.one_of(masks, [a[1], b[1], c[1], d[1]]);
    f.orient([v, r], choice.turn, choice.negate)
}

pub fn multiples(f: Field, points: &mut [Point; LANES], digits: &[Digits; LANES], count: usize) {
    let table = &tabulate(f, &gather(f, points));
    let sum = kernel!(&f, |f, l| {
        let groups = Groups::new(digits, WIDTH, count);
        let [v, r] = pick(f, table, groups.choice(f, count - 1));
        let u = l.load(&Block::ONE);
        let mut sum = f.enter(Point { u, v, r, t: v });
        for place in (0..count - 1).rev() {
            sum = f.step(sum, pick(f, table, groups.choice(f, place)));
        }
        f.leave(sum)
    });
    *points = scatter(f, &sum);
}

pub fn combs(f: Field, table: &BaseTable, digits: &[Digits; LANES]) -> [Point; LANES] {
    let sum = kernel!(&f, |f, l| {
        let groups = Groups::new(digits, BASE_WIDTH, BASE_ROWS);
        let mut sum = f.load(&Point::IDENTITY);
        for (place, row) in table.iter().enumerate() {
            let choice = groups.choice(f, place);
            let entry = f.orient(l.0.look_up(row, choice.index), choice.turn, choice.negate);
            sum = match place {
                0 => f.undivide(entry),
                _ => f.add_divided(sum, entry),
            };
        }
        sum
    });
    scatter(f, &sum)
}
