//! One multiplication, with its additions in four lanes.
//!
//! kP goes from the low digits up, so that only doublings lie on the chain. Each four points 4ʲP are
//! turned and negated as their digits say, and added to the buckets of their indices. The buckets
//! then take the place of P in the multiples that the indices name.

use crate::{
    cpu::tower::{Four, Lanes, Pair, Quad, Two},
    gls254::{
        GENERATOR,
        constants::{BASE_ROWS, BASE_WIDTH},
        digits::{Digits, WIDTH},
        field::{Tower, Wide},
        kernels::{BaseTable, kernel},
        point::{Entry, Multiplier, Point},
    },
};

type Field = Tower<Pair<Four>>;
type V = <Pair<Four> as Quad>::V;
/// Two elements.
type Both = <Two as Quad>::V;

/// A point whose every coordinate is this expression in the same coordinate of others.
macro_rules! each_coordinate {
    (|$($name:ident),*| $value:expr) => {
        Point {
            u: { $(let $name = $name.u;)* $value },
            v: { $(let $name = $name.v;)* $value },
            r: { $(let $name = $name.r;)* $value },
            t: { $(let $name = $name.t;)* $value },
        }
    };
}

/// The sums of the points in the lanes `left` and `right`, where those of `q` count from 4.
fn add_lanes(f: Field, [p, q]: [&Point<V>; 2], left: [u64; 4], right: [u64; 4]) -> Point<V> {
    kernel!(&f, |f, l| {
        let first = each_coordinate!(|p, q| l.0.mix(p, q, left));
        f.sum(first, each_coordinate!(|p, q| l.0.mix(p, q, right)))
    })
}

/// The chain of doublings. It holds T and W in one register, which one product serves.
///
/// A square conjugates. That exchange of lanes is left undone, so that each doubling is the first of
/// [`Tower::root`], and every second one gives a true point. Its κ is u and u² in turn.
struct Chain<'a> {
    f: Field,
    tw: Both,
    /// D, twice.
    lead: Both,
    /// X and Z, and then T and W, of the last four points 4ʲP.
    points: &'a mut [[Both; 4]; 2],
    doublings: usize,
    running: bool,
}

impl Chain<'_> {
    #[inline(always)]
    fn double(&mut self) {
        let l = Two(self.f.0.0.0);
        let (f, d, t) = (Tower(l), self.lead, l.twice(self.tw, 0));
        let xz = f.sqr(l.blend(d, t));
        let (x, z) = (l.twice(xz, 0), l.twice(xz, 1));
        // In the first element this is TD, whose square is T′.
        let root = f.root::<true>(self.tw, f.add(d, l.second(f.add(self.tw, t))), l.second(z));
        self.tw = l.hold(l.swap(f.sqr(root)));
        self.lead = l.hold(l.swap(f.lead(x, z)));
        let place = self.doublings / 2 % 4;
        (self.points[0][place], self.points[1][place]) = (l.swap(xz), self.tw);
    }
}

/// A doubling after each product of an addition fills the gaps in the chain.
impl Multiplier<V> for Chain<'_> {
    #[inline(always)]
    fn of(&mut self, a: V, b: V) -> Wide<V> {
        let (l, product) = (self.f.0.0, self.f.product(a, b));
        let (low, middle) = (l.hold(product.low), l.hold(product.middle));
        let high = l.hold(product.high);
        if self.running {
            self.double();
        }
        self.doublings += 1;
        Wide { low, middle, high }
    }
}

/// The sum of all 4ʲP whose digit has each index, in four parts.
fn fill(f: Field, p: &Point, digits: &Digits, count: usize, buckets: &mut [Point<V>; 4]) {
    kernel!(&f, |f, l| {
        let (two, odd) = (Two(l.0.0), l.0.each([0, !0, 0, !0]));
        // G and −G cancel, and keep zeros from the multiplier.
        let g = f.load(&GENERATOR);
        let r = f.add(g.r, l.and(odd, g.t));
        *buckets = [Point { r, ..g }; 4];

        let (one, p) = (Tower(two), Tower(two).load(p));
        let (x, t) = (one.times_b(p.u), one.times_b(p.t));
        let tw = two.blend(t, one.add(one.times_b(p.r), one.sqr(x)));
        let mut chain = Chain {
            f,
            tw,
            lead: one.lead(x, p.v),
            points: &mut [[two.blend(x, p.v); 4], [tw; 4]],
            doublings: 2,
            running: true,
        };
        while chain.doublings < 8 {
            chain.double();
            chain.doublings += 1;
        }
        for place in (0..count).step_by(4) {
            let [first, second] = digits.groups(WIDTH, place, count);
            let groups = [l.0.staggered(first, 2), l.0.staggered(second, 2)];
            let choice = f.choice(groups, WIDTH);
            let ([u, v], [t, w]) = (l.0.gather(chain.points[0]), l.0.gather(chain.points[1]));
            (chain.doublings, chain.running) = (0, place + 4 < count);
            // With κ = u², ωT is W + X². With κ = u, that belongs to the negative.
            let r = f.add(w, f.sqr(u));
            let (q, turned) = (Point { u, v, r, t }, f.endomorphism(Point { u, v, r, t }));
            let q = each_coordinate!(|turned, q| f.select(choice.turn, turned, q));
            let r = f.add(q.r, l.and(f.add(choice.negate, odd), q.t));

            let masks = [f.is_clear(choice.index, 0), f.is_clear(choice.index, 1)];
            let [a, b, c, d] = &*buckets;
            let s = each_coordinate!(|a, b, c, d| f.one_of(masks, [a, b, c, d]));
            let alpha = f.sqr(f.reduce(chain.of(q.u, s.u)));
            let beta = f.sqr(f.reduce(chain.of(q.v, s.v)));
            let sum = f.law::<false>([alpha, beta], [r, q.t], [s.r, s.t], &mut chain);
            for (i, bucket) in buckets.iter_mut().enumerate() {
                let chosen = l.eq(choice.index, l.repeat(i as u64));
                *bucket = each_coordinate!(|sum, bucket| f.select(chosen, sum, bucket));
            }
            // The buckets stay in memory, and leave the registers to the chain.
            core::hint::black_box(&mut *buckets);
        }
    })
}

pub fn multiple(f: Field, p: &Point, digits: &Digits, count: usize) -> Point {
    let mut buckets = [kernel!(&f, |f, _| f.load(&GENERATOR)); 4];
    fill(f, p, digits, count, &mut buckets);
    join(f, &mut buckets)
}

/// B₀ + B₃ + ψ(B₁ − B₂) + 2(B₁ + B₂ + B₃). It works in the buckets, since its stack is to be wiped.
#[inline(never)]
fn join(f: Field, [a, b, c, d]: &mut [Point<V>; 4]) -> Point {
    *a = add_lanes(f, [a, b], [0, 1, 4, 5], [2, 3, 6, 7]);
    *c = add_lanes(f, [c, d], [0, 1, 4, 5], [2, 3, 6, 7]);
    // Lane i now gets Bᵢ.
    *b = add_lanes(f, [a, c], [0, 2, 4, 6], [1, 3, 5, 7]);
    let all = &*b;
    *d = kernel!(&f, |f, _| Point {
        r: f.add(all.r, all.t),
        ..*all
    });
    // B₁ + B₂, B₁ − B₂ and B₀ + B₃.
    *a = add_lanes(f, [all, d], [1, 1, 0, 0], [2, 6, 3, 3]);
    let pairs = &*a;
    *d = kernel!(&f, |f, l| {
        let turned = f.endomorphism(*pairs);
        each_coordinate!(|all, turned| l.0.mix(all, turned, [3, 5, 3, 5]))
    });
    // The part that counts twice, and the rest.
    *c = add_lanes(f, [pairs, d], [0, 2, 0, 2], [4, 5, 4, 5]);
    *d = add_lanes(f, [c, c], [0; 4], [1; 4]);
    *a = add_lanes(f, [d, c], [0; 4], [4; 4]);
    kernel!(&f, |f, _| f.store(*a))
}

/// The entry of a row that four masks name, as [`Tower::one_of`] takes them. All are read.
#[inline(always)]
fn scan(f: Tower<Two>, row: &[Entry; 16], [a, b, c, d]: [Both; 4]) -> Both {
    let (l, mut quarters) = (f.0, [a; 4]);
    for (quarter, [p, q, r, s]) in quarters.iter_mut().zip(row.as_chunks().0) {
        let entries = [
            l.load_both(p),
            l.load_both(q),
            l.load_both(r),
            l.load_both(s),
        ];
        *quarter = f.one_of([a, b], entries);
    }
    f.one_of([c, d], quarters)
}

/// Each lane sums every fourth row.
pub fn comb(f: Field, table: &BaseTable, digits: &Digits, secret: bool) -> Point {
    let sums = &kernel!(&f, |f, l| {
        let (two, mut sum) = (Two(l.0.0), f.load(&Point::IDENTITY));
        for place in (0..BASE_ROWS).step_by(4) {
            let [first, second] = digits.groups(BASE_WIDTH, place, BASE_ROWS);
            let step = BASE_WIDTH as u64;
            let groups = [l.0.staggered(first, step), l.0.staggered(second, step)];
            let choice = f.choice(groups, BASE_WIDTH);
            let mut masks = [choice.index; 4];
            for (bit, mask) in masks.iter_mut().enumerate() {
                *mask = f.is_clear(choice.index, bit);
            }
            let mut entries = [two.repeat(0); 4];
            for (lane, entry) in entries.iter_mut().enumerate() {
                let place = (place + lane).min(BASE_ROWS - 1);
                *entry = if secret {
                    let mut own = [*entry; 4];
                    for (own, &mask) in own.iter_mut().zip(&masks) {
                        *own = l.0.mask_of(mask, lane as u64);
                    }
                    scan(Tower(two), &table[place], own)
                } else {
                    let index = digits.get(BASE_WIDTH, place, BASE_ROWS).index;
                    two.load_both(&table[place][index as usize])
                };
            }
            let entry = f.orient(l.0.gather(entries), choice.turn, choice.negate);
            if place == 0 {
                sum = f.undivide(entry);
                continue;
            }
            let next = f.add_divided(sum, entry);
            if place + 4 <= BASE_ROWS {
                sum = next;
                continue;
            }
            // The last lane has no row left.
            const { assert!(BASE_ROWS % 4 == 3) };
            sum = each_coordinate!(|next, sum| l.0.mix(next, sum, [0, 1, 2, 7]));
        }
        sum
    });
    let halves = &add_lanes(f, [sums, sums], [0, 1, 0, 1], [2, 3, 2, 3]);
    let all = &add_lanes(f, [halves, halves], [0; 4], [1; 4]);
    kernel!(&f, |f, _| f.store(*all))
}
