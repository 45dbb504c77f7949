//! Batches beside as many single calls. Both take turns of about the same length, so that a noisy
//! machine favours neither.

use std::hint::black_box;

use bincurve::{Curve, Point, Scalar, SecretKey, SecretScalar, SigningKey, VerifyingKey};
use bincurve_bench::race;
use bincurve_testkit::SeededRng;

use crate::work::batches::{Batches, LOOPS, work};
use crate::{Result, heading};

/// The batches of this version.
pub const TODAY: Batches = Batches {
    generate: SecretKey::generate_many_with,
    derive: bincurve::derive_many,
    sign: SigningKey::sign_many_with,
    verify: VerifyingKey::verify_many,
};

const CURVES: [&str; 5] = [
    "K-233",
    "K-283",
    "B-283",
    "dstu4145-m257-pb",
    "dstu4145-m307-pb",
];
const SIZES: [usize; 5] = [1, 2, 8, 64, 512];

pub fn batches(rounds: usize) -> Result<()> {
    heading(
        "Microseconds for each item, alone and in batches of each size",
        &["Curve and operation", "Alone", "1", "2", "8", "64", "512"],
    );
    for name in CURVES {
        for op in ["keygen", "ecdh", "sign", "verify"] {
            let curve: Curve = name.parse()?;
            let alone = work(curve.clone(), op, 64, &LOOPS)?;
            let mut works = Vec::new();
            for size in SIZES {
                let batch = work(curve.clone(), op, size, &TODAY)?;
                if batch(0)? != work(curve.clone(), op, size, &LOOPS)?(0)? {
                    return Err("a batch and single calls disagree".into());
                }
                works.push((size, batch));
            }
            works.insert(0, (64, alone));
            let mut calls: [_; 6] = std::array::from_fn(|i| {
                let batch = &works[i].1;
                move |input| assert!(black_box(batch(input)).is_ok())
            });
            let times = race(
                rounds,
                calls.each_mut().map(|call| call as &mut dyn FnMut(usize)),
            );
            print!("| {name} {op} |");
            for (time, (size, _)) in times.iter().zip(&works) {
                print!(" {:.2} |", time / *size as f64);
            }
            println!();
        }
    }
    Ok(())
}

/// A line of Linux's account of this process's memory, in bytes.
fn memory(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(1024.0 * line.split_whitespace().next()?.parse::<f64>().ok()?)
}

pub fn msm(rounds: usize) -> Result<()> {
    heading(
        "Multi-scalar multiplication on K-233",
        &[
            "Points",
            "µs for each",
            "Separately",
            "Ratio",
            "Working memory, bytes for each",
        ],
    );
    let (curve, mut rng) = (Curve::K233, SeededRng::new(2));
    let (mut scalars, mut points) = (Vec::with_capacity(655_360), Vec::with_capacity(655_360));
    let mut total = Scalar::reduce(&curve, &[]);
    for (count, rounds) in [(65_536, 4 * rounds), (655_360, rounds)] {
        while points.len() < count {
            let [k, log] = [(); 2].map(|()| Scalar::reduce(&curve, &rng.bytes(32)));
            total = total.add(&k.mul(&log)?)?;
            scalars.push(k);
            points.push(Point::mul_base(&log.into())?);
        }
        let before = memory("VmRSS:");
        if curve.msm_vartime(&scalars, &points)? != Point::mul_base(&total.clone().into())? {
            return Err("the sum is wrong".into());
        }
        let working = memory("VmHWM:")
            .zip(before)
            .map(|(peak, before)| (peak - before) / count as f64);

        let secrets: Vec<SecretScalar> = scalars[..count / 8]
            .iter()
            .cloned()
            .map(Into::into)
            .collect();
        let [together, apart] = race(
            rounds,
            [
                &mut |_| _ = black_box(curve.msm_vartime(&scalars, &points)),
                &mut |_| {
                    secrets
                        .iter()
                        .zip(&points)
                        .for_each(|(k, p)| _ = black_box(p.mul(k)))
                },
            ],
        );
        let (together, apart) = (together / count as f64, apart / secrets.len() as f64);
        let working = working.map_or("unknown".to_owned(), |bytes| format!("{bytes:.0}"));
        println!(
            "| {count} | {together:.2} | {apart:.2} | {:.1}× | {working} |",
            apart / together
        );
    }
    Ok(())
}
