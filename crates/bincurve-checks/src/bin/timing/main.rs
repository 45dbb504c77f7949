//! A statistical timing test of the back end in use, after Reparaz, Balasch and Verbauwhede (2017).
//!
//! Usage: `timing SECONDS CURVE...`. The curves share the seconds, and larger ones get more.
//! `gls254` may stand for a curve.
//!
//! Each operation runs on a secret of a special class and on a random one, back to back, so that a
//! shared machine slows both alike. A control with a planted leak must show it, or the run was too
//! short or too noisy.

mod gls254;
mod pairs;
mod statistic;

use std::cell::Cell;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Duration;

use bincurve::{Curve, Hash, Point, Result, SecretKey, derive_many};
use bincurve_checks::Seeded;

use pairs::Keys;

/// The smallest batch that takes the batch algorithm on every curve.
const BATCH: usize = 128;

type Operation<'a> = pairs::Operation<'a, SecretKey>;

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
    let (groups, names): (Vec<_>, Vec<_>) =
        arguments[1..].iter().partition(|name| *name == "gls254");
    let curves = (names.iter().map(|name| name.parse())).collect::<Result<Vec<Curve>>>()?;
    let cost = |curve: &Curve| curve.degree().pow(2) as f64;
    let total = curves.iter().map(cost).sum::<f64>() + gls254::COST * groups.len() as f64;
    for _ in groups {
        passed &= gls254::check(seconds.mul_f64(gls254::COST / total))?;
    }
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
    pairs::check(curve, &honest, base, planted, time, rng)
}

impl Keys for Curve {
    type Key = SecretKey;

    fn random(&self, rng: &mut Seeded) -> Result<SecretKey> {
        SecretKey::generate_with(self, rng)
    }

    fn short(&self, value: u32) -> Result<SecretKey> {
        SecretKey::from_bytes(self, &value.to_be_bytes())
    }
}
