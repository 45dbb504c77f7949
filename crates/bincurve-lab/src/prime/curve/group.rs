//! The group law on y² = x³ + ax + b: affine formulas, conversions, and a running sum.

use crate::base::counts::{Counter, Op, Phase};
use crate::base::element::Step;
use crate::prime::field::formulas::{Doubling, DoublingKind, Projective};
use crate::prime::field::{El, Field, invert_together};
use crate::prime::text;

#[derive(Clone, Copy)]
pub struct Point<const W: usize> {
    pub x: El<W>,
    pub y: El<W>,
}

/// `None` is infinity.
pub type Affine<const W: usize> = Option<Point<W>>;

/// A point operation, by its names in a trace and in the counts.
#[derive(Clone, Copy)]
pub struct Event(pub &'static str, pub &'static str);

const DOUBLE: Event = Event("double", "doublings");
const ADD: Event = Event("add", "additions");

/// A curve over one instance of its field: the real one, or the counting one with its counter.
#[derive(Clone, Copy)]
pub struct Group<'a, const W: usize> {
    pub f: &'a dyn Field<W>,
    pub a: &'a El<W>,
    pub counter: Option<&'a Counter>,
}

/// The line through two finite points, or a tangent, if it is not vertical.
struct Line<'a, const W: usize> {
    event: Event,
    through: [&'a Point<W>; 2],
    rise: El<W>,
    run: El<W>,
}

impl<const W: usize> Group<'_, W> {
    pub fn enter(&self, phase: Phase) {
        if let Some(counter) = self.counter {
            counter.enter(phase);
        }
    }

    /// Shows recoded scalars in the trace.
    pub fn show_digits(&self, rows: impl FnOnce() -> Vec<Vec<i16>>) {
        if let Some(counter) = self.counter {
            counter.digits(rows);
        }
    }

    #[inline]
    pub fn record(&self, Event(op, plural): Event, coordinates: &[(&'static str, &El<W>)]) {
        let Some(counter) = self.counter else { return };
        counter.count(Op::Other(plural), 1);
        let written = |&(name, value): &(_, &El<W>)| (name, text::element(&self.f.store(value)));
        counter.step(|| Step::new(op, coordinates.iter().map(written).collect()));
    }

    fn record_projective(&self, event: Event, p: &Projective<W>) {
        if self.counter.is_some() {
            let coordinates = [("X", &p.x), ("Y", &p.y), ("Z", &p.z)];
            self.record(
                event,
                if self.f.is_zero(&p.z) {
                    &[]
                } else {
                    &coordinates
                },
            );
        }
    }

    pub fn neg(&self, p: &Affine<W>) -> Affine<W> {
        p.map(|p| Point {
            x: p.x,
            y: self.f.neg(&p.y),
        })
    }

    /// (x^p, y^p), which is on the curve if a and b lie in GF(p).
    pub fn frobenius(&self, p: &Affine<W>) -> Affine<W> {
        p.map(|p| Point {
            x: self.f.frobenius(&p.x),
            y: self.f.frobenius(&p.y),
        })
    }

    /// The line that gives P + Q, or else the sum, which then costs nothing.
    fn line<'p>(&self, p: &'p Affine<W>, q: &'p Affine<W>) -> Result<Line<'p, W>, Affine<W>> {
        let f = self.f;
        let (Some(p), Some(q)) = (p, q) else {
            return Err(p.or(*q));
        };
        let through = [p, q];
        let vertical = |event| {
            self.record(event, &[]);
            Err(None)
        };
        if !std::ptr::eq(p, q) {
            let (rise, run) = (f.sub(&q.y, &p.y), f.sub(&q.x, &p.x));
            match (f.is_zero(&run), f.is_zero(&rise)) {
                (false, _) => {
                    return Ok(Line {
                        event: ADD,
                        through,
                        rise,
                        run,
                    });
                }
                (true, false) => return vertical(ADD),
                (true, true) => {}
            }
        }
        if f.is_zero(&p.y) {
            return vertical(DOUBLE);
        }
        let square = f.sqr(&p.x);
        let rise = f.add(&f.add(&square, &square), &f.add(&square, self.a));
        Ok(Line {
            event: DOUBLE,
            through,
            rise,
            run: f.add(&p.y, &p.y),
        })
    }

    fn third_point(&self, line: &Line<'_, W>, inverse_run: &El<W>) -> Affine<W> {
        let (f, [p, q]) = (self.f, line.through);
        let lambda = f.mul(&line.rise, inverse_run);
        let x = f.sub(&f.sqr(&lambda), &f.add(&p.x, &q.x));
        let y = f.sub(&f.mul(&lambda, &f.sub(&p.x, &x)), &p.y);
        self.record(line.event, &[("x", &x), ("y", &y)]);
        Some(Point { x, y })
    }

    /// P + Q for any two points: I + 2M + S, and one S more for a doubling (§2.1).
    pub fn add(&self, p: &Affine<W>, q: &Affine<W>) -> Affine<W> {
        self.line(p, q).map_or_else(
            |sum| sum,
            |line| self.third_point(&line, &self.f.invert(&line.run)),
        )
    }

    /// P + Q for each P, with one inversion in all.
    pub fn add_to_each<'p>(
        &self,
        ps: impl Iterator<Item = &'p Affine<W>>,
        q: &'p Affine<W>,
    ) -> Vec<Affine<W>> {
        let lines: Vec<_> = ps.map(|p| self.line(p, q)).collect();
        let mut runs: Vec<_> = lines.iter().flatten().map(|line| line.run).collect();
        self.invert_together(&mut runs);
        let mut inverses = runs.iter();
        let sum = |line: &Result<Line<'_, W>, Affine<W>>| match line {
            Ok(line) => self.third_point(line, inverses.next()?),
            Err(sum) => *sum,
        };
        lines.iter().map(sum).collect()
    }

    pub fn invert_together(&self, values: &mut [El<W>]) {
        invert_together(values, |a, b| self.f.mul(a, b), |a| self.f.invert(a));
    }

    /// (x, 2y, 1).
    pub fn lift(&self, p: &Affine<W>) -> Projective<W> {
        match p {
            Some(p) => Projective {
                x: p.x,
                y: self.f.add(&p.y, &p.y),
                z: self.f.one(),
            },
            None => Projective::INFINITY,
        }
    }

    pub fn normalise(&self, p: &Projective<W>) -> Affine<W> {
        let f = self.f;
        if f.is_zero(&p.z) {
            return None;
        }
        let half = f.invert(&f.add(&p.z, &p.z));
        let square = f.sqr(&f.add(&half, &half));
        Some(Point {
            x: f.mul(&p.x, &square),
            y: f.mul(&p.y, &f.mul(&square, &half)),
        })
    }

    /// Doubles `times` times.
    pub fn double(&self, p: &mut Projective<W>, kind: DoublingKind, times: usize) {
        if times == 0 || self.f.is_zero(&p.z) {
            return;
        }
        let mut doubling = Doubling::new(kind, self.a);
        for left in (0..times).rev() {
            self.f.double(p, &mut doubling, left > 0);
            self.record_projective(DOUBLE, p);
        }
    }

    /// Adds any two points. `mixed` promises that the Z of `q` is 0 or 1.
    pub fn add_projective(&self, p: &mut Projective<W>, q: &Projective<W>, mixed: bool) {
        if self.f.is_zero(&p.z) {
            *p = *q;
        } else if self.f.is_zero(&q.z) {
            // The sum is `p` already.
        } else if self.f.add_points(p, q, mixed) {
            self.record_projective(ADD, p);
        } else {
            self.double(p, DoublingKind::General, 1);
        }
    }
}
