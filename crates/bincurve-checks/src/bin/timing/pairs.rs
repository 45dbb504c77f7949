//! Times operations on pairs of keys, and prints a verdict on each.

use std::fmt::Display;
use std::hint::black_box;
use std::time::{Duration, Instant};

use bincurve::Result;
use bincurve_checks::Seeded;

use crate::statistic::{Block, Finding};

/// The keys of one round. Both classes lie mixed in the same memory.
const ROUND: usize = 256;
/// Each round's keys are used this often, since making them takes as long as some operations.
const PASSES: usize = 8;

/// What is compared with random keys.
#[derive(Clone, Copy, Debug)]
enum Class {
    /// The same key each time.
    Fixed,
    /// Random keys of at most 32 bits.
    Short,
    /// More random keys, to show what the test says of no difference at all.
    Random,
}

pub type Operation<'a, K> = &'a dyn Fn(&K);

/// A curve or a group, which displays as its name.
pub trait Keys: Display {
    type Key: Clone;

    fn random(&self, rng: &mut Seeded) -> Result<Self::Key>;
    fn short(&self, value: u32) -> Result<Self::Key>;
}

/// Whether the `honest` operations show no difference, nor `blank` between random keys, while the
/// leak that `planted` has for short keys is found.
pub fn check<K: Keys>(
    kind: &K,
    honest: &[(&str, Operation<K::Key>)],
    blank: Operation<K::Key>,
    planted: Operation<K::Key>,
    time: Duration,
    rng: &mut Seeded,
) -> Result<bool> {
    let tests: Vec<_> = (honest.iter().copied())
        .flat_map(|(name, operation)| {
            [Class::Fixed, Class::Short].map(|class| (name, operation, class, false))
        })
        .chain([
            ("blank", blank, Class::Random, false),
            ("control", planted, Class::Short, true),
        ])
        .collect();
    let mut passed = true;
    for &(name, operation, class, leaks) in &tests {
        let blocks = measure(kind, class, operation, time / tests.len() as u32, rng)?;
        let (pairs, class) = (blocks.len() * ROUND / 2, format!("{class:?}"));
        let found = Finding::of(blocks);
        let (right, verdict) = match (found.differs(), leaks) {
            (false, false) => (true, "no difference"),
            (true, false) => (false, "DIFFERENCE"),
            (true, true) if found.gap > 0.0 => (true, "planted leak found"),
            (_, true) => (false, "PLANTED LEAK MISSED"),
        };
        passed &= right;
        println!(
            "{kind} {name:7} {class:6} {pairs:8} pairs {:+7.1} ± {:5.1} ns  t = {:+6.1}  {verdict}",
            found.gap, found.resolution, found.t
        );
    }
    Ok(passed)
}

/// Times pairs of calls, on a key of `class` and on a random key.
fn measure<K: Keys>(
    kind: &K,
    class: Class,
    operation: Operation<K::Key>,
    time: Duration,
    rng: &mut Seeded,
) -> Result<Vec<Block>> {
    let (fixed, start) = (kind.random(rng)?, Instant::now());
    let mut blocks = Vec::new();
    while blocks.is_empty() || start.elapsed() < time {
        let mut keys = Vec::with_capacity(ROUND);
        for _ in 0..ROUND / 2 {
            let special = match class {
                Class::Fixed => fixed.clone(),
                Class::Short => kind.short((rng.0.next_u64() as u32).max(1))?,
                Class::Random => kind.random(rng)?,
            };
            keys.extend([(special, 1), (kind.random(rng)?, -1)]);
            let last = keys.len() - 1;
            keys.swap(last, last - rng.0.below(2));
        }
        let passes = (0..PASSES).take_while(|&pass| pass == 0 || start.elapsed() < time);
        blocks.extend(passes.map(|_| time_block(&keys, operation, rng)));
    }
    Ok(blocks)
}

/// Each two neighbouring `keys` are a pair, and carry the sign of their class.
fn time_block<K: Clone>(keys: &[(K, i64)], operation: Operation<K>, rng: &mut Seeded) -> Block {
    let mut block = Block::default();
    for _ in 0..keys.len() / 2 {
        // One draw gives the pair and its order. No branch here depends on the class.
        let (first, mut difference) = (rng.0.below(keys.len()), 0);
        for turn in 0..black_box(2) {
            // Each key is copied to the same place, so that where it lay makes no difference.
            let (key, sign) = black_box(keys[first ^ turn].clone());
            let start = Instant::now();
            operation(black_box(&key));
            let time = start.elapsed().as_nanos() as i64;
            block.total += time;
            difference += sign * time;
        }
        block.differences.push(difference);
    }
    block
}
