//! Inputs and results of point multiplications, for the test bench of a hardware design.

use num_bigint::BigUint;
use serde::Serialize;

use super::curve::Curve;
use crate::base::clock::Stopwatch;
use crate::base::counts::Counter;
use crate::base::error::{Error, Result};
use crate::base::method::Kind;
use crate::base::random::Random;
use crate::base::render;
use crate::family::Choice;
use crate::family::{Job, Term};

pub(super) fn check_count(count: usize) -> Result<()> {
    const MOST: usize = 100_000;
    if (1..=MOST).contains(&count) {
        return Ok(());
    }
    Err(Error::invalid(
        "count",
        format!("it must be from 1 to {MOST}, not {count}"),
    ))
}

/// One line for `$readmemh`.
pub(super) fn memh_line<'a>(words: impl IntoIterator<Item = &'a str>, digits: usize) -> String {
    let words: Vec<_> = words
        .into_iter()
        .map(|word| format!("{word:0>digits$}"))
        .collect();
    words.join(" ") + "\n"
}

/// A request for test vectors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VectorRequest {
    /// The method that works out the results.
    pub method: String,
    /// How many vectors: 1 to 100,000. Asking for more keeps the first ones.
    pub count: usize,
    /// Chooses the random inputs, which are the same on every machine.
    pub seed: u64,
    /// The method's parameter, if not its default.
    pub window: Option<u32>,
}

impl VectorRequest {
    /// A request with seed 0.
    pub fn new(method: impl Into<String>, count: usize) -> Self {
        Self {
            method: method.into(),
            count,
            ..Self::default()
        }
    }
}

/// One multiplication, in hex. An element of GF(pⁿ) is its coefficients, highest degree first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Vector {
    /// k, as wide as the order.
    pub scalar: String,
    /// P: `04`, x and y.
    pub point: String,
    /// l, if the method computes kP + lQ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scalar2: Option<String>,
    /// Q, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point2: Option<String>,
    /// The x of the result, or `None` at infinity.
    pub x: Option<String>,
    /// The y of the result, or `None` at infinity.
    pub y: Option<String>,
}

impl Vector {
    /// Each scalar with its point.
    fn terms(&self) -> impl Iterator<Item = (&String, &String)> {
        [(&self.scalar, &self.point)]
            .into_iter()
            .chain(self.scalar2.iter().zip(&self.point2))
    }
}

/// Test vectors: the edge scalars times the generator, then random scalars and points.
/// It serialises as the list of its rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Vectors {
    /// The vectors.
    pub rows: Vec<Vector>,
    #[serde(skip)]
    title: String,
    /// Whether they are of kP + lQ.
    #[serde(skip)]
    double: bool,
}

/// The scalars at which recodings, carries and exceptional additions go wrong, each once.
fn edge_scalars(n: &BigUint) -> Vec<BigUint> {
    let top = BigUint::from(1u8) << (n.bits() - 1);
    let alternating = (&top * &top - 1u8) / 3u8;
    let mut candidates: Vec<BigUint> = (0..4u8).map(BigUint::from).collect();
    candidates.extend([
        n - 1u8,
        n - 2u8,
        n >> 1,
        (n + 1u8) >> 1,
        &top - 1u8,
        top.clone(),
    ]);
    candidates.extend([&alternating % &top, (&alternating << 1) % &top]);
    let mut edges = vec![];
    for candidate in candidates {
        if candidate < *n && !edges.contains(&candidate) {
            edges.push(candidate);
        }
    }
    edges
}

impl Curve {
    /// Test vectors for a point method. The stopwatch times nothing, but can stop the work.
    pub fn vectors(
        &self,
        request: &VectorRequest,
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<Vectors> {
        let Choice { method, window } = Choice::new(&request.method, request.window)?;
        if method.kind == Kind::Field {
            let reason = format!(
                "`{}` is a field operation, not a point multiplication",
                method.name
            );
            return Err(Error::invalid("method", reason));
        }
        self.check_window(method, window)?;
        check_count(request.count)?;
        let (curve, n, double) = (
            &self.inner,
            self.inner.order(),
            method.kind == Kind::DoubleMul,
        );
        let field = curve.field();
        let sum = |scalars: [&BigUint; 2], points: [Option<&str>; 2]| {
            let terms = scalars.into_iter().zip(points).take(method.operands.into());
            let terms = terms
                .map(|(k, point)| Term {
                    scalar: k.clone(),
                    point,
                })
                .collect();
            let sum = curve.mul(
                &Job {
                    method,
                    window,
                    terms,
                    hints: None,
                },
                &Counter::default(),
            )?;
            Ok(sum.map(|coordinates| coordinates.map(|c| field.hex(&c))))
        };
        let multiple = |k: BigUint| -> Result<String> {
            let [x, y] = sum([&k, &BigUint::ZERO], [None; 2])?.expect("0 < k < n");
            Ok(format!("04{x}{y}"))
        };
        let hex =
            |k: &BigUint| format!("{k:0digits$x}", digits = 2 * n.bits().div_ceil(8) as usize);

        let (edges, generator) = (edge_scalars(&n), multiple(1u8.into())?);
        let (mut random, mut rows) = (Random::seeded(8, request.seed), vec![]);
        for i in 0..request.count {
            stopwatch.check()?;
            let [k, l, p, q] = [(); 4].map(|()| random.below(&(&n - 1u8)) + 1u8);
            let (k, l, p, q) = match edges.get(i) {
                // The two halves of kP + lQ are equal, cancel, and are unrelated, in turn.
                Some(k) => (
                    k,
                    [k.clone(), (&n - k) % &n, l][i % 3].clone(),
                    generator.clone(),
                    generator.clone(),
                ),
                None => (
                    &k,
                    l,
                    multiple(p)?,
                    if double { multiple(q)? } else { String::new() },
                ),
            };
            let (x, y) = sum([k, &l], [Some(&p), Some(&q)])?
                .map(|[x, y]| (x, y))
                .unzip();
            let (scalar2, point2) = double.then(|| (hex(&l), q)).unzip();
            rows.push(Vector {
                scalar: hex(k),
                point: p,
                scalar2,
                point2,
                x,
                y,
            });
        }
        let title = format!(
            "`{}` on {}, seed {}",
            method.name,
            self.name(),
            request.seed
        );
        Ok(Vectors {
            rows,
            title,
            double,
        })
    }
}

impl Vectors {
    /// A line for each row, under the keys that it serialises with. At infinity x and y are empty.
    pub fn to_csv(&self) -> String {
        let second = if self.double { "scalar2 point2 " } else { "" };
        let head = format!("scalar point {second}x y")
            .split(' ')
            .map(String::from)
            .collect();
        let line = |row: &Vector| {
            let inputs = row.terms().flat_map(|(k, p)| [k.clone(), p.clone()]);
            inputs
                .chain([&row.x, &row.y].map(|c| c.clone().unwrap_or_default()))
                .collect()
        };
        render::csv([head].into_iter().chain(self.rows.iter().map(line)))
    }

    /// For Verilog's `$readmemh`: a line for each row, in words of one width. They are k and the
    /// x and y of P, the same for l and Q if any, the x and y of the result, and 1 for infinity.
    pub fn to_memh(&self) -> String {
        let width = |row: &Vector| row.scalar.len().max(row.point.len() / 2 - 1);
        let digits = self.rows.first().map_or(0, width);
        let second = if self.double { "l qx qy " } else { "" };
        let mut text = format!(
            "// {}\n// {} lines of {}-bit words: k px py {second}x y infinity\n",
            self.title,
            self.rows.len(),
            4 * digits
        );
        for row in &self.rows {
            let mut words = vec![];
            for (k, point) in row.terms() {
                let (x, y) = point[2..].split_at(point.len() / 2 - 1);
                words.extend([k, x, y]);
            }
            words.extend([&row.x, &row.y].map(|c| c.as_deref().unwrap_or("0")));
            words.push(if row.x.is_none() { "1" } else { "0" });
            text += &memh_line(words, digits);
        }
        text
    }
}
