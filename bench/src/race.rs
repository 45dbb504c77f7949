//! Shared machines are noisy, so contestants take turns in short rounds and each keeps its best.

use std::time::{Duration, Instant};

/// How many keys and messages a contestant rotates through.
pub const INPUTS: usize = 64;

/// The length of one turn.
const TURN: Duration = Duration::from_millis(2);

/// Each contestant's best time for one call, in microseconds. A call is given the number of the
/// input to use, below [`INPUTS`].
pub fn race<const N: usize>(rounds: usize, mut calls: [&mut dyn FnMut(usize); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    let mut next = [0; N];
    for _ in 0..rounds {
        for ((call, best), next) in calls.iter_mut().zip(&mut best).zip(&mut next) {
            let count = (TURN.as_secs_f64() * 1e6 / *best).ceil().max(1.0) as usize;
            let start = Instant::now();
            for i in *next..*next + count {
                call(i % INPUTS);
            }
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / count as f64);
            *next += count;
        }
    }
    best
}
