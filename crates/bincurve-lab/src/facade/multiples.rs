//! Which multiple of P each step of a trace holds.
//!
//! The methods keep no such record, since they must run as they do when timed. It is worked out
//! from their results: each is a double, a half, a conjugate or a sum of points that came before.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::element::Step;
use crate::base::error::Result;
use crate::family::{AnyCurve, Law, Operator, Point, Register, Term};

/// The multiples of P and of Q.
type Multiple = [BigInt; 2];

fn scaled(multiple: &Multiple, factor: &BigInt) -> Multiple {
    multiple.each_ref().map(|k| k * factor)
}

/// The x of a step's result, and its y if the coordinates fix one.
fn locate(curve: &dyn AnyCurve, step: &Step) -> Option<(Register, Option<Register>)> {
    let Law { f, a, b } = curve.law();
    let names: Vec<_> = step.coordinates.iter().map(|(name, _)| *name).collect();
    let values = step
        .coordinates
        .iter()
        .map(|(name, value)| f.read(name, &value.to_string()).ok());
    let values: Vec<Register> = values.collect::<Option<_>>()?;
    let by_slope = |x: Register, slope: Register| (x, Some(f.mul(&x, &f.add(&x, &slope))));
    Some(match (&names[..], &values[..]) {
        (["x", "y"], &[x, y]) => (x, Some(y)),
        (["x", "lambda"], &[x, slope]) => by_slope(x, slope),
        (["X", "Z"], [x, z]) => (f.div(x, z)?, None),
        (["X", "L", "Z"], [x, slope, z]) => by_slope(f.div(x, z)?, f.div(slope, z)?),
        (["X", "Y", "Z"], [x, y, z]) if f.is_binary() => (f.div(x, z)?, f.div(y, &f.power(z, 2))),
        (["X", "Y", "Z"], [x, y, z]) => (
            f.div(x, &f.power(z, 2))?,
            f.div(y, &f.mul(&f.power(z, 2), &f.add(z, z))),
        ),
        (["X", "S", "Z", "T"], [big_x, s, z, _]) => {
            let root = |value| f.apply(Operator::Sqrt, &value, &value);
            let factor = f.div(&root(root(b)?)?, big_x)?;
            let x = f.mul(&factor, z);
            let offset = f.add(&f.mul(&x, &f.add(&x, &a)), &x);
            (x, Some(f.add(&f.div(&f.mul(&factor, s), big_x)?, &offset)))
        }
        (_, [u, z, _, _]) => (curve.abscissa_of_ladder(&f.div(u, z)?)?, None),
        _ => return None,
    })
}

/// The λ with φ(P) = λP. It solves λ² = tλ − p, so λ^degree = 1 is a linear equation.
fn eigenvalue(curve: &dyn AnyCurve, n: &BigInt) -> Option<BigInt> {
    let (f, trace) = (curve.law().f, curve.frobenius_trace()?);
    let p = BigInt::from(f.characteristic());
    let times_lambda = |(x, y): (BigInt, BigInt), _| (-&y * &p % n, (x + y * &trace) % n);
    let (x, y) = (0..f.degree()).fold((1.into(), 0.into()), times_lambda);
    Some((1 - x) * y.mod_floor(n).modinv(n)?)
}

struct Known<'a> {
    law: Law<'a>,
    n: BigInt,
    /// The inputs and the results so far.
    results: Vec<(Point, Multiple)>,
    /// Those, their doubles, and some conjugates: for each x, a y and the multiple.
    by_x: HashMap<Register, (Register, Multiple)>,
}

impl Known<'_> {
    fn note(&mut self, point: Point, multiple: &Multiple) {
        if let Some([x, y]) = point {
            self.by_x
                .entry(x)
                .or_insert_with(|| (y, multiple.each_ref().map(|k| k % &self.n)));
        }
    }

    fn record(&mut self, point: Point, multiple: Multiple) {
        self.note(point, &multiple);
        self.note(self.law.add(&point, &point), &scaled(&multiple, &2.into()));
        self.results.push((point, multiple));
    }

    fn find(&self, point: &Point) -> Option<Multiple> {
        let Some([x, y]) = point else {
            return Some(Multiple::default());
        };
        let (known_y, multiple) = self.by_x.get(x)?;
        Some(scaled(
            multiple,
            &(if y == known_y { 1 } else { -1 }).into(),
        ))
    }

    /// A result that is the sum of an earlier one and of any point that is known.
    fn by_sum(&self, point: &Point) -> Option<Multiple> {
        self.results.iter().rev().find_map(|(earlier, part)| {
            let twice = (self.law.add(earlier, earlier), 2);
            let tries = [(*earlier, 1), twice]
                .into_iter()
                .flat_map(|(p, k)| [(self.law.neg(&p), k), (p, -k)]);
            tries.into_iter().find_map(|(other, k)| {
                let [i, j] = self.find(&self.law.add(point, &other))?;
                Some([i + &part[0] * k, j + &part[1] * k])
            })
        })
    }

    /// A result that φ, some number of times, takes to a known point.
    fn by_conjugate(&self, point: &Point, lambda: &BigInt) -> Option<Multiple> {
        let degree = self.law.f.degree();
        let conjugates = std::iter::successors(Some(*point), |p| Some(self.law.frobenius(p)));
        conjugates
            .take(degree)
            .enumerate()
            .find_map(|(done, conjugate)| {
                Some(scaled(
                    &self.find(&conjugate)?,
                    &lambda.modpow(&(degree - done).into(), &self.n),
                ))
            })
    }

    /// A ladder's result: twice an earlier one, that and P, or the sum of the last two.
    fn by_abscissa(&mut self, x: &Register) -> Option<(Point, Multiple)> {
        let (last, first) = (self.results.last()?.clone(), self.results[0].clone());
        let twice = (self.law.add(&last.0, &last.0), scaled(&last.1, &2.into()));
        let before = self.results.iter().rev().nth(1).unwrap_or(&last).clone();
        for [(p, [i, j]), (q, [k, l])] in [[twice, first], [last, before]] {
            self.note(self.law.add(&p, &q), &[i + k, j + l]);
        }
        self.by_x
            .get(x)
            .map(|(y, multiple)| (Some([*x, *y]), multiple.clone()))
    }
}

/// Fills in the multiples of each step.
pub(super) fn name(curve: &dyn AnyCurve, terms: &[Term<'_>], steps: &mut [Step]) -> Result<()> {
    let n = BigInt::from(curve.order());
    let lambda = eigenvalue(curve, &n);
    let mut known = Known {
        law: curve.law(),
        n: n.clone(),
        results: vec![],
        by_x: HashMap::new(),
    };
    for (i, term) in terms.iter().enumerate() {
        let unit = [0, 1].map(|j| BigInt::from(u8::from(i == j)));
        known.record(curve.read_point("point", term.point)?, unit);
    }
    // Over GF(p^n) the conjugates of P are no steps.
    if let Some(lambda) = lambda.as_ref().filter(|_| !known.law.f.is_binary()) {
        for _ in 1..known.law.f.degree() {
            let (point, multiple) = known.results[known.results.len() - 1].clone();
            known.record(known.law.frobenius(&point), scaled(&multiple, lambda));
        }
        known.results.push(known.results[0].clone());
    }
    for step in steps {
        let found = match locate(curve, step) {
            None => Some((None, Multiple::default())),
            Some((x, None)) => known.by_abscissa(&x),
            Some((x, Some(y))) => {
                let point = Some([x, y]);
                let multiple = known.find(&point).or_else(|| match step.op {
                    "halve" => Some(scaled(
                        &known.find(&known.law.add(&point, &point))?,
                        &((&n + 1) / 2),
                    )),
                    op if op.contains("frobenius") => known.by_conjugate(&point, lambda.as_ref()?),
                    _ => known.by_sum(&point),
                });
                multiple.map(|multiple| (point, multiple))
            }
        };
        // Later steps rest on this one.
        let Some((point, multiple)) = found else {
            break;
        };
        let multiple = multiple.map(|k| k.mod_floor(&n));
        step.multiples = multiple[..terms.len()]
            .iter()
            .map(BigInt::to_string)
            .collect();
        if let Some(lambda) = lambda.as_ref().filter(|_| known.law.f.is_binary()) {
            known.note(known.law.frobenius(&point), &scaled(&multiple, lambda));
        }
        known.record(point, multiple);
    }
    Ok(())
}
