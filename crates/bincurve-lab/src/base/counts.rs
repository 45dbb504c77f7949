//! Operation counts, and the counter that a counting field writes to.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Add, AddAssign};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use crate::base::element::Step;

/// The key of divisions, Fong's V.
pub(crate) const DIVISIONS: &str = "divisions";
/// The key under which a field method counts the elements of its tables.
pub(crate) const STORED: &str = "stored_elements";

/// The online cost of a method on one seeded random input after another, without end.
pub(crate) type Runs<'a> = Box<dyn Iterator<Item = Counts> + 'a>;

/// How many field operations a computation made: whole numbers for one run, `f64` for a mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Counts<N = u64> {
    /// Multiplications, M.
    #[serde(rename = "M")]
    pub multiplications: N,
    /// Squarings, S.
    #[serde(rename = "S")]
    pub squarings: N,
    /// Inversions, I.
    #[serde(rename = "I")]
    pub inversions: N,
    /// Half-traces (solutions of x² + x = c), H.
    #[serde(rename = "H")]
    pub half_traces: N,
    /// Square roots, R.
    #[serde(rename = "R")]
    pub square_roots: N,
    #[serde(flatten)]
    pub(crate) other: BTreeMap<&'static str, N>,
}

impl<N: Copy + Default> Counts<N> {
    /// The count under one of the keys that it serialises with, such as `M` or `doublings`. It is
    /// zero for what the method does not count.
    pub fn get(&self, key: &str) -> N {
        let found = self.iter().find(|(known, _)| *known == key);
        found.map_or_else(N::default, |(_, count)| count)
    }

    /// Each count with its key: `M`, `S`, `I`, `H` and `R`, then what else the method counts, such
    /// as `doublings` or `shifts`.
    pub fn iter(&self) -> impl Iterator<Item = (&str, N)> {
        let lettered = self.lettered().into_iter().map(|(count, key)| (key, count));
        lettered.chain(self.other.iter().map(|(&key, &count)| (key, count)))
    }

    pub(crate) fn lettered(&self) -> [(N, &'static str); 5] {
        [
            (self.multiplications, "M"),
            (self.squarings, "S"),
            (self.inversions, "I"),
            (self.half_traces, "H"),
            (self.square_roots, "R"),
        ]
    }
}

impl Counts {
    /// The mean of several runs.
    pub(crate) fn mean(runs: impl IntoIterator<Item = Counts>) -> Counts<f64> {
        let (sum, n) = runs
            .into_iter()
            .fold((Self::default(), 0), |(s, n), c| (s + &c, n + 1));
        let mean = |total: u64| total as f64 / f64::from(n.max(1));
        Counts {
            multiplications: mean(sum.multiplications),
            squarings: mean(sum.squarings),
            inversions: mean(sum.inversions),
            half_traces: mean(sum.half_traces),
            square_roots: mean(sum.square_roots),
            other: sum
                .other
                .iter()
                .map(|(&name, &total)| (name, mean(total)))
                .collect(),
        }
    }
}

impl AddAssign<&Counts> for Counts {
    fn add_assign(&mut self, rhs: &Counts) {
        self.multiplications += rhs.multiplications;
        self.squarings += rhs.squarings;
        self.inversions += rhs.inversions;
        self.half_traces += rhs.half_traces;
        self.square_roots += rhs.square_roots;
        for (&name, count) in &rhs.other {
            *self.other.entry(name).or_default() += count;
        }
    }
}

impl Add<&Counts> for Counts {
    type Output = Counts;

    fn add(mut self, rhs: &Counts) -> Counts {
        self += rhs;
        self
    }
}

/// Prints as `8M + 5S (reductions 11)`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lettered = self.lettered().into_iter().filter(|(n, _)| *n != 0);
        let lettered = lettered
            .map(|(n, letter)| format!("{n}{letter}"))
            .collect::<Vec<_>>();
        let other = self
            .other
            .iter()
            .map(|(name, n)| format!("{name} {n}"))
            .collect::<Vec<_>>();
        match (lettered.is_empty(), other.is_empty()) {
            (true, true) => write!(f, "none"),
            (true, false) => write!(f, "{}", other.join(", ")),
            (false, true) => write!(f, "{}", lettered.join(" + ")),
            (false, false) => write!(f, "{} ({})", lettered.join(" + "), other.join(", ")),
        }
    }
}

/// One counted operation.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    Mul,
    Sqr,
    Invert,
    HalfTrace,
    Sqrt,
    /// Counted under this name, a plural in snake case.
    Other(&'static str),
}

/// The part of a multiplication that an operation belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The work of the point's owner, which is no part of the multiplication.
    Hints,
    /// Tables for a point that is known in advance: reported as precomputation, but not timed.
    KnownPoint,
    /// Tables built for this one multiplication.
    Precompute,
    #[default]
    Main,
}

/// What a [`Counter`] recorded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    phases: [Counts; 4],
    pub steps: Vec<Step>,
    /// The recoded scalars, each lowest digit first.
    pub digits: Vec<Vec<i16>>,
}

impl Tally {
    pub fn phase(&self, phase: Phase) -> &Counts {
        &self.phases[phase as usize]
    }

    /// The work that each multiplication repeats, which is also the work that is timed.
    pub fn online(&self) -> Counts {
        self.phase(Phase::Precompute).clone() + self.phase(Phase::Main)
    }
}

/// Where a counting field records its operations. It starts in [`Phase::Main`].
#[derive(Debug, Default)]
pub(crate) struct Counter {
    tracing: bool,
    state: Mutex<(Phase, Tally)>,
}

impl Counter {
    /// A counter that also keeps each [`step`](Self::step) if `tracing` is set.
    pub fn new(tracing: bool) -> Self {
        Self {
            tracing,
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, (Phase, Tally)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Books what follows to `phase`, and returns the phase that it replaces.
    pub fn enter(&self, phase: Phase) -> Phase {
        std::mem::replace(&mut self.state().0, phase)
    }

    pub fn count(&self, op: Op, times: u64) {
        let (phase, tally) = &mut *self.state();
        let counts = &mut tally.phases[*phase as usize];
        *match op {
            Op::Mul => &mut counts.multiplications,
            Op::Sqr => &mut counts.squarings,
            Op::Invert => &mut counts.inversions,
            Op::HalfTrace => &mut counts.half_traces,
            Op::Sqrt => &mut counts.square_roots,
            Op::Other(name) => counts.other.entry(name).or_default(),
        } += times;
    }

    /// Records a step of the trace. `step` runs only when tracing, and must count nothing.
    pub fn step(&self, step: impl FnOnce() -> Step) {
        if self.tracing {
            let step = step();
            self.state().1.steps.push(step);
        }
    }

    /// Records recoded scalars for the trace. `rows` runs only when tracing.
    pub fn digits(&self, rows: impl FnOnce() -> Vec<Vec<i16>>) {
        if self.tracing {
            let rows = rows();
            self.state().1.digits.extend(rows);
        }
    }

    /// Returns what has been recorded, and starts again.
    pub fn take(&self) -> Tally {
        std::mem::take(&mut *self.state()).1
    }
}
