//! A statistical timing test of the back end in use, after Reparaz, Balasch and Verbauwhede (2017).
//!
//! Usage: `timing SECONDS CURVE...`. The curves share the seconds, and larger ones get more.
//!
//! Each operation runs on a secret of a special class and on a random one, back to back, so that a
//! shared machine slows both alike. A control with a planted leak must show it, or the run was too
//! short or too noisy.

mod statistic;

use std::cell::Cell;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bincurve::{Curve, Hash, Point, Result, SecretKey, derive_many};
use bincurve_checks::Seeded;

use statistic::{Block, Finding};

/// The keys of one round. Both classes lie mixed in the same memory.
const ROUND: usize = 256;
/// Each round's keys are used this often, since making them takes as long as some operations.
const PASSES: usize = 8;
/// The smallest batch that takes the batch algorithm on every curve.
const BATCH: usize = 128;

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

type Operation<'a> = &'a dyn Fn(&SecretKey);

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let seconds = (arguments.first().and_then(|text| text.parse().ok()))
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let Some(seconds) = seconds.filter(|_| arguments.len() > 1) else {
        eprintln!("usage: timing SECONDS CURVE...");
        return Ok(ExitCode::from(2));
    };
    let mut passed = true;
    println!("back end: {}", bincurve::backend()?);
    let curves =
        (arguments[1..].iter().map(|name| name.parse())).collect::<Result<Vec<Curve>>>()?;
    let cost = |curve: &Curve| curve.degree().pow(2) as f64;
    let total: f64 = curves.iter().map(cost).sum();
    for curve in &curves {
        passed &= check_curve(curve, seconds.mul_f64(cost(curve) / total))?;
    }
    Ok(ExitCode::from(u8::from(!passed)))
}

fn check_curve(curve: &Curve, time: Duration) -> Result<bool> {
    let rng = &mut Seeded::new(7);
    let peer = rng.key(curve).public_key().clone();
    let derive: Operation = &|key| _ = black_box(key.derive(&peer));
    let base: Operation = &|key| _ = black_box(Point::mul_base(&key.to_scalar()));
    // RFC 6979 rejects some candidates for a nonce. How many is no secret, but for one key and one
    // digest it is always the same, so each signature gets a digest of its own.
    let count = Cell::new(0u64);
    let sign: Operation = &|key| {
        let digest = [count.replace(count.get() + 1).to_be_bytes(); 4];
        _ = black_box(key.sign_prehashed(Hash::Sha256, digest.as_flattened()));
    };
    let invert: Operation = &|key| _ = black_box(key.to_scalar().invert());
    // One key meets many peers, as on a server, so whatever it leaks adds up.
    let peers: Vec<_> = (0..BATCH).map(|_| rng.key(curve)).collect();
    let batch: Operation = &|key| {
        let pairs: Vec<_> = peers.iter().map(|peer| (key, peer.public_key())).collect();
        _ = black_box(derive_many(&pairs));
    };
    // A little more work for a short key. Its branch is as hard to predict for either class.
    let planted: Operation = &|key| {
        derive(key);
        if key
            .to_bytes()
            .first_chunk()
            .map(|&top| u64::from_ne_bytes(top))
            == Some(0)
        {
            (0..curve.degree() / 4).for_each(|i| _ = black_box(i));
        }
    };
    let honest = [
        ("ECDH", derive),
        ("kG", base),
        ("ECDSA", sign),
        ("1/k", invert),
        ("batch", batch),
    ];
    let tests: Vec<_> = (honest.into_iter())
        .flat_map(|(name, operation)| {
            [Class::Fixed, Class::Short].map(|class| (name, operation, class, false))
        })
        .chain([
            ("blank", base, Class::Random, false),
            ("control", planted, Class::Short, true),
        ])
        .collect();
    let mut passed = true;
    for &(name, operation, class, leaks) in &tests {
        let blocks = measure(curve, class, operation, time / tests.len() as u32, rng)?;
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
            "{curve} {name:7} {class:6} {pairs:8} pairs {:+7.1} ± {:5.1} ns  t = {:+6.1}  {verdict}",
            found.gap, found.resolution, found.t
        );
    }
    Ok(passed)
}

/// Times pairs of calls, on a key of `class` and on a random key.
fn measure(
    curve: &Curve,
    class: Class,
    operation: Operation,
    time: Duration,
    rng: &mut Seeded,
) -> Result<Vec<Block>> {
    let (fixed, start) = (rng.key(curve), Instant::now());
    let mut blocks = Vec::new();
    while blocks.is_empty() || start.elapsed() < time {
        let mut keys = Vec::with_capacity(ROUND);
        for _ in 0..ROUND / 2 {
            let special = match class {
                Class::Fixed => fixed.clone(),
                Class::Short => {
                    let short = (rng.0.next_u64() as u32).max(1);
                    SecretKey::from_bytes(curve, &short.to_be_bytes())?
                }
                Class::Random => rng.key(curve),
            };
            keys.extend([(special, 1), (rng.key(curve), -1)]);
            let last = keys.len() - 1;
            keys.swap(last, last - rng.0.below(2));
        }
        let passes = (0..PASSES).take_while(|&pass| pass == 0 || start.elapsed() < time);
        blocks.extend(passes.map(|_| time_block(&keys, operation, rng)));
    }
    Ok(blocks)
}

/// Each two neighbouring `keys` are a pair, and carry the sign of their class.
fn time_block(keys: &[(SecretKey, i64)], operation: Operation, rng: &mut Seeded) -> Block {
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
