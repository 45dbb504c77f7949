//! Batches beside as many single calls. Both take turns of about the same length, so that a noisy
//! machine favours neither.

use std::hint::black_box;

use bincurve::{Curve, Hash, Point, Scalar, SecretScalar, derive_many, verify_many};
use bincurve_bench::race;
use bincurve_testkit::SeededRng;

use crate::contestants::Inputs;
use crate::{Result, heading};

const BATCH: usize = 1024;

pub fn batches(rounds: usize) -> Result<()> {
    heading(
        "Microseconds for each of 1,024 items",
        &[
            "Curve",
            "ECDH alone",
            "In a batch",
            "Share",
            "Gain of two threads",
            "Their gain on single calls",
            "Verify alone",
            "In a batch",
            "Share",
        ],
    );
    let two_threads = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    for name in ["K-233", "K-283", "B-283"] {
        let inputs = Inputs::new(&name.parse()?, BATCH)?;
        let pairs: Vec<_> = (0..BATCH)
            .map(|i| (&inputs.keys[i], inputs.peer(i)))
            .collect();
        let signed: Vec<_> = (0..BATCH)
            .map(|i| {
                (
                    inputs.keys[i].public_key(),
                    &inputs.messages[i][..],
                    &inputs.signatures[i],
                )
            })
            .collect();
        for (secret, (key, peer)) in derive_many(&pairs).into_iter().zip(&pairs) {
            if secret?.as_bytes() != key.derive(peer)?.as_bytes() {
                return Err("a batch and a single call disagree".into());
            }
        }
        // Two threads that share nothing show how much of its second core the machine is giving.
        let half = |from| (from..from + BATCH / 2).for_each(|i| inputs.derive(i));
        let [alone, batch, threaded, halves, verify_alone, verify_batch] = race(
            rounds,
            [
                &mut |_| (0..BATCH).for_each(|i| inputs.derive(i)),
                &mut |_| _ = black_box(derive_many(&pairs)),
                &mut |_| _ = black_box(two_threads.install(|| derive_many(&pairs))),
                &mut |_| _ = two_threads.join(|| half(0), || half(BATCH / 2)),
                &mut |_| (0..BATCH).for_each(|i| inputs.verify(i)),
                &mut |_| {
                    assert!(
                        verify_many(Hash::Sha256, &signed)
                            .iter()
                            .all(|result| result.is_ok())
                    )
                },
            ],
        )
        .map(|time| time / BATCH as f64);
        println!(
            "| {name} | {alone:.1} | {batch:.1} | {:.2} | {:.2}× | {:.2}× | {verify_alone:.1} | {verify_batch:.1} | {:.2} |",
            batch / alone,
            batch / threaded,
            alone / halves,
            verify_batch / verify_alone,
        );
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
