//! Timing: short interleaved rounds, the best of each, and a calibrated clock for cycles.

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::base::counts::Counts;
use crate::base::counts::Runs;
use crate::base::error::{Error, Result};
use crate::cpu::worker::{slowdown, watching_cores};

/// How many inputs take turns in code that branches on them. A predictor learns several hundred.
pub(crate) const MANY_INPUTS: usize = 4096;
/// The same in code that does not, whose inputs should stay in the cache.
pub(crate) const FEW_INPUTS: usize = 64;

/// Something to time. Called with n, it runs its operation n times.
pub(crate) type Workload<'a> = Box<dyn FnMut(usize) + 'a>;

/// A workload that applies `op` to each of the `inputs` in turn, round and round.
pub(crate) fn rotating<'a, I: 'a, O>(
    inputs: Vec<I>,
    mut op: impl FnMut(&I) -> O + 'a,
) -> Workload<'a> {
    changing(
        inputs,
        #[inline(always)]
        move |input| op(input),
    )
}

/// The same, for an `op` that writes to its input.
pub(crate) fn changing<'a, I: 'a, O>(
    mut inputs: Vec<I>,
    mut op: impl FnMut(&mut I) -> O + 'a,
) -> Workload<'a> {
    let mut next = 0;
    Box::new(move |times| {
        for _ in 0..times {
            black_box(op(black_box(&mut inputs[next])));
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
    /// Nanoseconds, in the median round.
    pub median_ns: f64,
    /// The range of the middle half of the rounds, as a fraction of the median. One round has none.
    pub spread: f64,
    /// Whether the machine was too busy for this time to be judged: the spread is above a tenth, the
    /// best round stands alone, or a method for several cores did not get them.
    pub noisy: bool,
}

impl Timing {
    /// In place of something that this machine cannot run.
    pub(crate) const GAP: Self = Self {
        ns_per_op: f64::NAN,
        cycles: f64::NAN,
        median_ns: f64::NAN,
        spread: f64::NAN,
        noisy: false,
    };

    /// From the nanoseconds of at least one round, those of a cycle, and how many rounds lacked cores.
    fn of_rounds(mut rounds: Vec<f64>, cycle: f64, starved: usize) -> Self {
        rounds.sort_by(f64::total_cmp);
        let [best, lower, median, upper] =
            [0, 1, 2, 3].map(|quartile| rounds[rounds.len() * quartile / 4]);
        Self {
            ns_per_op: best,
            cycles: best / cycle,
            median_ns: median,
            spread: (upper - lower) / median,
            noisy: upper - lower > 0.1 * median
                || median > 1.25 * best
                || 4 * starved > rounds.len(),
        }
    }
}

/// How long to measure for, whom to tell about progress, and when to give up.
pub struct Stopwatch<'a> {
    budget: Duration,
    progress: Box<dyn FnMut(usize, usize) + 'a>,
    stop: Box<dyn FnMut() -> bool + 'a>,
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
            stop: Box::new(|| false),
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

    /// Asks `stop` between pieces of work, and gives up with [`Error::Interrupted`] if it says so.
    #[must_use]
    pub fn until(self, stop: impl FnMut() -> bool + 'a) -> Self {
        Self {
            stop: Box::new(stop),
            ..self
        }
    }

    pub(crate) fn check(&mut self) -> Result<()> {
        if (self.stop)() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }

    /// The mean of the first `count` runs.
    pub(crate) fn mean(&mut self, runs: Runs<'_>, count: usize) -> Result<Counts<f64>> {
        let mut outcome = Ok(());
        let mean = Counts::mean(runs.take(count).take_while(|_| {
            outcome = self.check();
            outcome.is_ok()
        }));
        outcome.map(|()| mean)
    }

    /// How many rounds each time is the best of.
    pub(crate) fn rounds(&self) -> usize {
        (self.budget.as_nanos() / ROUND.as_nanos()).clamp(1, 1 << 30) as usize
    }

    /// Times the workloads in alternation, so that a noisy moment slows all of them alike.
    pub(crate) fn time(&mut self, workloads: &mut [Workload<'_>]) -> Result<Vec<Timing>> {
        let round = ROUND.min(self.budget);
        let rounds = self.rounds();
        let batches = workloads
            .iter_mut()
            .map(|w| self.check().map(|()| batch_size(w, round)));
        let batches = batches.collect::<Result<Vec<usize>>>()?;
        let mut times = vec![(vec![], 0); workloads.len()];
        let mut cycle = f64::INFINITY;
        for done in 1..=rounds {
            cycle = cycle.min(cycle_nanoseconds());
            // Each round is a chance to learn how fast a free core is.
            slowdown();
            for ((workload, &batch), (times, starved)) in
                workloads.iter_mut().zip(&batches).zip(&mut times)
            {
                self.check()?;
                // Bring its tables back into the cache, and wake its second thread.
                workload(batch / 4);
                let (time, lacked) =
                    watching_cores(|| DEPTHS[done % DEPTHS.len()](workload, batch));
                times.push(time.as_nanos() as f64 / batch as f64);
                *starved += usize::from(lacked);
            }
            (self.progress)(done, rounds);
        }
        Ok(times
            .into_iter()
            .map(|(times, starved)| Timing::of_rounds(times, cycle, starved))
            .collect())
    }

    /// Times whatever there is to time, and leaves a [`Timing::GAP`] for the rest.
    pub(crate) fn time_some(
        &mut self,
        workloads: Vec<Option<Workload<'_>>>,
    ) -> Result<Vec<Timing>> {
        let present: Vec<bool> = workloads.iter().map(Option::is_some).collect();
        let mut timings = self
            .time(&mut workloads.into_iter().flatten().collect::<Vec<_>>())?
            .into_iter();
        let mut timing = |present: bool| {
            present
                .then(|| timings.next())
                .flatten()
                .unwrap_or(Timing::GAP)
        };
        Ok(present.into_iter().map(&mut timing).collect())
    }
}

/// Where the stack lies in its page is chance, and a frame that straddles two pages can slow a short
/// method by half. So the rounds take turns at depths all over a page, with each alignment.
const DEPTHS: [fn(&mut Workload<'_>, usize) -> Duration; 8] = [
    below::<528>,
    below::<{ 2 * 528 }>,
    below::<{ 3 * 528 }>,
    below::<{ 4 * 528 }>,
    below::<{ 5 * 528 }>,
    below::<{ 6 * 528 }>,
    below::<{ 7 * 528 }>,
    below::<{ 8 * 528 }>,
];

#[inline(never)]
fn below<const BYTES: usize>(workload: &mut Workload<'_>, times: usize) -> Duration {
    let mut gap = [0_u8; BYTES];
    black_box(&mut gap);
    let time = elapsed(workload, times);
    black_box(&gap);
    time
}

fn elapsed(workload: &mut Workload<'_>, times: usize) -> Duration {
    let start = Instant::now();
    workload(times);
    start.elapsed().max(Duration::from_nanos(1))
}

/// How many calls fill a round. The first call, which may build tables, does not count.
fn batch_size(workload: &mut Workload<'_>, round: Duration) -> usize {
    workload(1);
    let mut batch = 1;
    // The better of two, so that one interruption does not leave a round with a handful of calls.
    let mut short = |batch| (0..2).any(|_| elapsed(workload, batch) < round * 2 / 3);
    while !round.is_zero() && batch < 1 << 24 && short(batch) {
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

#[cfg(test)]
mod tests {
    use super::Timing;

    #[test]
    fn the_spread_is_the_middle_half_over_the_median() {
        let timing = Timing::of_rounds(vec![900.0, 12.0, 8.0, 10.0, 9.0], 0.5, 0);
        assert_eq!(
            timing,
            Timing {
                ns_per_op: 8.0,
                cycles: 16.0,
                median_ns: 10.0,
                spread: 0.3,
                noisy: true
            }
        );
        assert_eq!(Timing::of_rounds(vec![7.0], 1.0, 0).spread, 0.0);
    }

    #[test]
    fn steady_rounds_are_noisy_only_with_a_lone_best_or_without_their_cores() {
        let noisy = |best, starved| {
            Timing::of_rounds(vec![best, 10.0, 10.1, 10.2, 30.0], 1.0, starved).noisy
        };
        assert_eq!(
            [noisy(9.9, 1), noisy(7.0, 0), noisy(9.9, 2)],
            [false, true, true]
        );
    }
}
