//! A statistical timing test of the back end in use (Reparaz, Balasch and Verbauwhede 2017).
//!
//! Usage: `timing SECONDS CURVE...`. The seconds are shared among the curves.
//!
//! Each operation is timed on two classes of secret, in random order, and Welch's t compares the
//! classes. A control with a planted leak must show it, or the run was too short or too noisy.

use std::cell::Cell;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bincurve::{Curve, Hash, Point, Result, SecretKey};
use bincurve_checks::Seeded;

/// Above this |t| the classes differ. Each test takes the largest of four values, and a run has
/// dozens of tests, which is why it is not the usual 4.5.
const THRESHOLD: f64 = 5.0;
/// Interrupts only ever add time, so t is also taken over the fastest parts of the samples.
const KEPT: [f64; 4] = [0.25, 0.5, 0.9, 0.99];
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

type Operation<'a> = &'a dyn Fn(&SecretKey);

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let seconds = arguments.first().and_then(|text| text.parse::<f64>().ok());
    let Some(seconds) = seconds.filter(|&seconds| seconds > 0.0 && arguments.len() > 1) else {
        eprintln!("usage: timing SECONDS CURVE...");
        return Ok(ExitCode::from(2));
    };
    let each = Duration::from_secs_f64(seconds / (arguments.len() - 1) as f64);
    let mut passed = true;
    println!("back end: {}", bincurve::backend()?);
    for name in &arguments[1..] {
        passed &= check_curve(&name.parse()?, each)?;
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
    // The classic leak: a little work for each leading zero byte.
    let planted: Operation = &|key| {
        derive(key);
        let zeros = key.to_bytes().iter().take_while(|&&byte| byte == 0).count();
        (0..8 * zeros).for_each(|i| _ = black_box(i));
    };
    let honest = [
        ("ECDH", derive),
        ("kG", base),
        ("ECDSA", sign),
        ("1/k", invert),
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
        let samples = measure(curve, class, operation, time / tests.len() as u32, rng)?;
        let (count, class) = (samples.len(), format!("{class:?}"));
        let (t, gap) = largest_t(samples);
        let verdict = match (t.abs() > THRESHOLD, leaks) {
            (false, false) => "no difference",
            (true, true) => "planted leak found",
            (true, false) => "LEAK",
            (false, true) => "PLANTED LEAK MISSED",
        };
        passed &= t.is_finite() && (t.abs() > THRESHOLD) == leaks;
        println!(
            "{curve} {name:7} {class:6} {count:8} samples {gap:+7.1} ns  t = {t:+6.1}  {verdict}"
        );
    }
    Ok(passed)
}

/// Times in nanoseconds, each with whether its key was of `class`.
fn measure(
    curve: &Curve,
    class: Class,
    operation: Operation,
    time: Duration,
    rng: &mut Seeded,
) -> Result<Vec<(u64, bool)>> {
    let (fixed, end) = (rng.key(curve), Instant::now() + time);
    let mut samples = Vec::new();
    while Instant::now() < end {
        // Exactly half of each class. Otherwise a round that is slow as a whole, and happens to
        // hold more of one class, looks like a leak.
        let mut classes: Vec<bool> = (0..ROUND).map(|i| i % 2 == 1).collect();
        (1..ROUND).for_each(|i| classes.swap(i, rng.0.below(i + 1)));
        let mut keys = Vec::with_capacity(ROUND);
        for special in classes {
            let key = match (special, class) {
                (false, _) | (_, Class::Random) => rng.key(curve),
                (true, Class::Fixed) => fixed.clone(),
                (true, Class::Short) => {
                    let short = (rng.0.next_u64() as u32).max(1);
                    SecretKey::from_bytes(curve, &short.to_be_bytes())?
                }
            };
            keys.push((key, special));
        }
        for _ in 0..PASSES * ROUND {
            // Each key is copied to the same place, so that where it lay makes no difference.
            let (key, special) = black_box(keys[rng.0.below(ROUND)].clone());
            let start = Instant::now();
            operation(black_box(&key));
            samples.push((start.elapsed().as_nanos() as u64, special));
        }
    }
    Ok(samples)
}

/// The t that is furthest from zero, and the difference of the means that goes with it.
fn largest_t(mut samples: Vec<(u64, bool)>) -> (f64, f64) {
    // A stable sort leaves equal times in their random order, so that a cut favours no class.
    samples.sort_by_key(|sample| sample.0);
    let welch = |part: f64| {
        let kept = &samples[..(samples.len() as f64 * part) as usize];
        let [(special, v), (random, w)] = [true, false].map(|class| {
            let times = kept.iter().filter(|sample| sample.1 == class);
            mean_and_its_variance(&times.map(|sample| sample.0 as f64).collect::<Vec<_>>())
        });
        ((special - random) / (v + w).sqrt(), special - random)
    };
    // A large leak can leave a class out of the fastest part, which gives no number.
    (KEPT.into_iter().map(welch).filter(|(t, _)| !t.is_nan()))
        .max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
        .unwrap_or((f64::NAN, f64::NAN))
}

fn mean_and_its_variance(times: &[f64]) -> (f64, f64) {
    let count = times.len() as f64;
    let mean = times.iter().sum::<f64>() / count;
    let squares: f64 = times.iter().map(|time| (time - mean).powi(2)).sum();
    (mean, squares / (count - 1.0) / count)
}
