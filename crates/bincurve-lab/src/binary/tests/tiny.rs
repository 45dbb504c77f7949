//! The point methods on every point and scalar of tiny curves, against a table of multiples.

use bincurve_arith::Affine;
use serde_json::json;

use super::windows;
use crate::binary::BinaryCurve;
use crate::binary::curve::Input;
use crate::binary::point_methods::{ENTRIES, Entry, Needs};
use crate::binary::poly::resize;

type Point = Option<(u64, u64)>;

struct Tiny {
    exponents: &'static [usize],
    a: u64,
    b: u64,
}

impl Tiny {
    fn mul(&self, a: u64, b: u64) -> u64 {
        let (m, f) = (
            self.exponents[0],
            self.exponents.iter().map(|e| 1 << e).sum::<u64>(),
        );
        (0..m).rev().fold(0, |c, i| {
            (c << 1) ^ ((c >> (m - 1)) * f) ^ ((b >> i & 1) * a)
        })
    }

    fn elements(&self) -> std::ops::Range<u64> {
        0..1 << self.exponents[0]
    }

    fn div(&self, a: u64, b: u64) -> u64 {
        self.elements().find(|&c| self.mul(b, c) == a).unwrap()
    }

    fn add(&self, p: Point, q: Point) -> Point {
        let (Some((x1, y1)), Some((x2, y2))) = (p, q) else {
            return p.or(q);
        };
        if x1 == x2 && y1 == x2 ^ y2 {
            return None;
        }
        let slope = if x1 == x2 {
            x1 ^ self.div(y1, x1)
        } else {
            self.div(y1 ^ y2, x1 ^ x2)
        };
        let x = self.mul(slope, slope ^ 1) ^ x1 ^ x2 ^ self.a;
        Some((x, self.mul(slope, x1 ^ x) ^ x ^ y1))
    }

    fn finite_points(&self) -> Vec<Point> {
        let on_curve = |&(x, y): &(u64, u64)| {
            self.mul(y, x ^ y) == self.mul(self.mul(x, x), x ^ self.a) ^ self.b
        };
        self.elements()
            .flat_map(|x| self.elements().map(move |y| (x, y)))
            .filter(on_curve)
            .map(Some)
            .collect()
    }

    /// 0, P, 2P and so on, up to the last before infinity comes again.
    fn multiples(&self, p: Point) -> Vec<Point> {
        std::iter::successors(Some(None), |&q| self.add(q, p).map(Some)).collect()
    }
}

/// Checks the first curve with this a and n·h points. Returns the needs that it does not meet.
fn check(
    exponents: &'static [usize],
    a: u64,
    n: usize,
    h: usize,
    every_window: bool,
) -> Vec<Needs> {
    let curves = (1..1 << exponents[0]).map(|b| Tiny { exponents, a, b });
    let tiny = curves
        .into_iter()
        .find(|tiny| tiny.finite_points().len() + 1 == n * h)
        .unwrap();
    let multiples = tiny
        .finite_points()
        .into_iter()
        .map(|p| tiny.multiples(p))
        .find(|all| all.len() == n)
        .unwrap();
    let point = |k: usize| {
        multiples[k % n].map_or(Affine::INFINITY, |(x, y)| Affine {
            x: resize(&[x]),
            y: resize(&[y]),
        })
    };
    let (gx, gy) = multiples[1].unwrap();
    let [a, b, gx, gy, order, h] =
        [a, tiny.b, gx, gy, n as u64, h as u64].map(|value| format!("{value:x}"));
    let json = json!({"poly": exponents, "a": a, "b": b, "gx": gx, "gy": gy, "n": order, "h": h});
    let curve = BinaryCurve::from_json(&json).unwrap();
    let mut unmet = vec![];
    for Entry { method, needs, .. } in ENTRIES {
        let mut windows = windows(method);
        windows.retain(|&w| w <= 6 || w == method.default_window());
        let mut plans: Vec<_> = windows
            .iter()
            .filter_map(|&w| Some((w, curve.plan(method, w).ok()?)))
            .collect();
        if plans.is_empty() {
            unmet.push(*needs);
        }
        if !every_window {
            plans.retain(|(w, _)| *w == method.default_window() || *w == 3);
        }
        // Every Q and l as well, on the smallest curves.
        let seconds: Vec<(usize, usize)> = match method.operands {
            1 => vec![(0, 0)],
            _ if n < 10 => (0..n * n).map(|i| (i / n, i % n)).collect(),
            _ => vec![(1, 1), (n - 3, 2)],
        };
        for ((w, plan), (l, j)) in plans
            .iter()
            .flat_map(|plan| seconds.iter().map(move |second| (plan, *second)))
        {
            for (k, i) in (0..n * n).map(|index| (index / n, index % n)) {
                let input = Input {
                    scalars: [k, l].map(|k| resize(&[k as u64])),
                    points: [i, j].map(point),
                };
                let result = curve.multiply(plan, &input, None, None);
                assert!(
                    result == point(k * i + l * j),
                    "{}, window {w}, {json}: {k}·{i}G + {l}·{j}G",
                    method.name
                );
            }
        }
    }
    unmet.sort();
    let all_with = |needs| ENTRIES.iter().filter(|entry| entry.needs == needs).count();
    unmet
        .chunk_by(Needs::eq)
        .inspect(|run| assert_eq!(run.len(), all_with(run[0])))
        .map(|run| run[0])
        .collect()
}

#[test]
fn koblitz_curves_with_cofactors_2_and_4() {
    assert_eq!(check(&[5, 2, 0], 1, 11, 2, true), []);
    assert_eq!(check(&[5, 2, 0], 0, 11, 4, true), []);
    assert_eq!(check(&[7, 1, 0], 0, 29, 4, false), []);
    assert_eq!(check(&[3, 1, 0], 1, 7, 2, false), []);
}

#[test]
fn curves_with_a_general_a_and_cofactors_2_4_and_6() {
    assert_eq!(check(&[5, 2, 0], 3, 19, 2, true), [Needs::Koblitz]);
    assert_eq!(check(&[5, 2, 0], 2, 7, 4, false), [Needs::Koblitz]);
    assert_eq!(check(&[7, 1, 0], 5, 23, 6, false), [Needs::Koblitz]);
}

#[test]
fn curves_that_cannot_be_halved() {
    assert_eq!(
        check(&[5, 2, 0], 0, 5, 8, false),
        [Needs::Halving, Needs::Koblitz]
    );
    assert_eq!(
        check(&[4, 1, 0], 8, 11, 2, false),
        [Needs::OddDegree, Needs::Halving, Needs::Koblitz]
    );
}

/// With m = 7 the lab counts the points, and with m = 11 it tries random ones.
#[test]
fn of_all_cofactors_only_the_true_one_is_accepted() {
    for (exponents, a, b) in [(&[7, 1, 0], 5, 2), (&[11, 2, 0], 0x611, 0x365)] {
        let tiny = Tiny { exponents, a, b };
        let points = tiny.finite_points();
        let count = points.len() + 1;
        let n = (3..).step_by(2).find(|&n| count.is_multiple_of(n)).unwrap();
        let times = |p: Point, k: usize| {
            (0..=k.ilog2()).rev().fold(None, |q, i| {
                tiny.add(tiny.add(q, q), p.filter(|_| k >> i & 1 == 1))
            })
        };
        let of_order_n = |&p: &Point| times(p, count / n).filter(|&g| times(Some(g), n).is_none());
        let (gx, gy) = points.iter().find_map(of_order_n).unwrap();
        let mut refusals = 0;
        for h in (count / n).saturating_sub(40)..count / n + 40 {
            let [a, b, gx, gy, order, cofactor] =
                [a, b, gx, gy, n as u64, h as u64].map(|value| format!("{value:x}"));
            let json = json!({"poly": exponents, "a": a, "b": b, "gx": gx, "gy": gy, "n": order, "h": cofactor});
            let refusal = BinaryCurve::from_json(&json)
                .err()
                .map(|error| error.to_string());
            assert_eq!(refusal.is_none(), n * h == count, "{json}");
            refusals +=
                usize::from(refusal.is_some_and(|why| why.contains("not that of the curve")));
        }
        assert!(refusals > 0, "Hasse's bounds alone settle {exponents:?}");
    }
}
