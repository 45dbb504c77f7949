//! Timing: short interleaved rounds, the best of each, and a calibrated clock for cycles.

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Serialize;

/// Something to time. Called with n, it runs its operation n times.
pub(crate) type Workload<'a> = Box<dyn FnMut(usize) + 'a>;

/// A workload that applies `op` to each of the `inputs` in turn, round and round.
pub(crate) fn rotating<'a, I: 'a, O>(
    inputs: Vec<I>,
    mut op: impl FnMut(&I) -> O + 'a,
) -> Workload<'a> {
    let mut next = 0;
    Box::new(move |times| {
        for _ in 0..times {
            black_box(op(black_box(&inputs[next])));
            next = if next + 1 == inputs.len() {
                0
            } else {
                next + 1
            };
        }
    })
}

/// The time of one operation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// Nanoseconds, in the best round.
    pub ns_per_op: f64,
    /// The same in cycles of the core's clock, as calibrated during the same rounds.
    pub cycles: f64,
}

/// How long to measure for, and whom to tell about progress.
pub struct Stopwatch<'a> {
    budget: Duration,
    progress: Box<dyn FnMut(usize, usize) + 'a>,
}

impl fmt::Debug for Stopwatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stopwatch({:?})", self.budget)
    }
}

/// Twenty milliseconds for each figure.
impl Default for Stopwatch<'_> {
    fn default() -> Self {
        Self::new(Duration::from_millis(20))
    }
}

/// Long enough to hide the timer and cold caches, short enough to fit between interruptions.
const ROUND: Duration = Duration::from_millis(1);

impl<'a> Stopwatch<'a> {
    /// Spends about `budget` on each figure. With zero, each operation is timed just once.
    pub fn new(budget: Duration) -> Self {
        Self {
            budget,
            progress: Box::new(|_, _| ()),
        }
    }

    /// Calls `progress` with the rounds done and the rounds in all, for each series of rounds.
    #[must_use]
    pub fn on_progress(self, progress: impl FnMut(usize, usize) + 'a) -> Self {
        Self {
            progress: Box::new(progress),
            ..self
        }
    }

    /// Times the workloads in alternation, so that a noisy moment slows all of them alike.
    pub(crate) fn time(&mut self, workloads: &mut [Workload<'_>]) -> Vec<Timing> {
        let round = ROUND.min(self.budget);
        let rounds = (self.budget.as_nanos() / ROUND.as_nanos()).clamp(1, 1 << 30) as usize;
        let batches: Vec<usize> = workloads.iter_mut().map(|w| batch_size(w, round)).collect();
        let mut best = vec![f64::INFINITY; workloads.len()];
        let mut cycle = f64::INFINITY;
        for done in 1..=rounds {
            cycle = cycle.min(cycle_nanoseconds());
            for ((workload, &batch), best) in workloads.iter_mut().zip(&batches).zip(&mut best) {
                // Bring its tables back into the cache, and wake its second thread.
                workload(batch / 4);
                *best = best.min(elapsed(workload, batch).as_nanos() as f64 / batch as f64);
            }
            (self.progress)(done, rounds);
        }
        best.into_iter()
            .map(|ns| Timing {
                ns_per_op: ns,
                cycles: ns / cycle,
            })
            .collect()
    }
}

fn elapsed(workload: &mut Workload<'_>, times: usize) -> Duration {
    let start = Instant::now();
    workload(times);
    start.elapsed()
}

/// How many calls fill a round. The first call, which may build tables, does not count.
fn batch_size(workload: &mut Workload<'_>, round: Duration) -> usize {
    workload(1);
    let mut batch = 1;
    while !round.is_zero() && batch < 1 << 24 && elapsed(workload, batch) < round * 2 / 3 {
        batch *= 2;
    }
    batch
}

/// The length of a cycle, from a chain of dependent XORs and additions. Each takes one cycle on
/// current cores, whereas the time-stamp counter ticks at a nominal rate whatever the core does.
fn cycle_nanoseconds() -> f64 {
    const LINKS: u32 = 1 << 14;
    let (mut x, a, b) = black_box((1u64, 3u64, 5u64));
    let start = Instant::now();
    x = black_box(x);
    for _ in 0..LINKS {
        for _ in 0..8 {
            x = (x ^ a).wrapping_add(b);
        }
    }
    black_box(x);
    start.elapsed().as_nanos().max(1) as f64 / f64::from(LINKS * 16)
}
