//! Single operations beside OpenSSL's.

use std::path::Path;
use std::process::Command;

use bincurve::Curve;
use bincurve_bench::{INPUTS, openssl_keys, race};
use openssl::ec::EcGroup;
use openssl::ecdsa::EcdsaSig;
use openssl::nid::Nid;
use openssl::sha::sha256;

use crate::batches::TODAY;
use crate::contestants::{Inputs, openssl_derive};
use crate::work::{BATCH, work};
use crate::{Result, heading};

const NIST: [&str; 10] = [
    "K-163", "B-163", "K-233", "B-233", "K-283", "B-283", "K-409", "B-409", "K-571", "B-571",
];

/// A curve, and how many times as fast as OpenSSL each of the three operations is.
pub type Row = (&'static str, [f64; 3]);

/// A noisy spell lasts seconds, so each curve's rounds are spread over the whole run.
const SWEEPS: usize = 5;

/// The times of ECDH, signing and verification, each in bincurve and then in OpenSSL.
fn three_operations(curve: &Curve, rounds: usize) -> Result<[f64; 6]> {
    let ours = Inputs::new(curve, INPUTS)?;
    let keys = ours.for_openssl()?;
    let (mut sign, mut verify) = ours.openssl_ecdsa(&keys)?;
    let mut derive = openssl_derive(&keys)?;
    Ok(race(
        rounds,
        [
            &mut |i| ours.derive(i),
            &mut derive,
            &mut |i| ours.sign(i),
            &mut sign,
            &mut |i| ours.verify(i),
            &mut verify,
        ],
    ))
}

pub fn nist(rounds: usize) -> Result<Vec<Row>> {
    heading(
        "Microseconds in bincurve / in OpenSSL, and the ratio",
        &["Curve", "ECDH", "", "Sign", "", "Verify", ""],
    );
    let mut best = [[f64::INFINITY; 6]; NIST.len()];
    for _ in 0..SWEEPS {
        for (name, best) in NIST.iter().zip(&mut best) {
            let times = three_operations(&name.parse()?, rounds.div_ceil(SWEEPS))?;
            *best = std::array::from_fn(|i| best[i].min(times[i]));
        }
    }
    let mut rows = Vec::new();
    for (name, times) in NIST.into_iter().zip(best) {
        let ratios = [0, 2, 4].map(|i| times[i + 1] / times[i]);
        print!("| {name} |");
        for (pair, ratio) in times.chunks(2).zip(ratios) {
            print!(" {:.1} / {:.0} | {ratio:.0}× |", pair[0], pair[1]);
        }
        println!();
        rows.push((name, ratios));
    }
    Ok(rows)
}

/// OpenSSL's key agreement, signing and verification on P-256.
fn p256(rounds: usize) -> Result<[f64; 3]> {
    let keys = openssl_keys(Nid::X9_62_PRIME256V1)?;
    let digest = |i: usize| sha256(&[i as u8; 32]);
    let mut signed = Vec::new();
    for (i, key) in keys.iter().enumerate() {
        let key = key.ec_key()?;
        signed.push((EcdsaSig::sign(&digest(i), &key)?, key));
    }
    Ok(race(
        rounds,
        [
            &mut openssl_derive(&keys)?,
            &mut |i| assert!(EcdsaSig::sign(&digest(i), &signed[i].1).is_ok()),
            &mut |i| {
                assert!(matches!(
                    signed[i].0.verify(&digest(i), &signed[i].1),
                    Ok(true)
                ))
            },
        ],
    ))
}

pub fn marks(rounds: usize, aws_lc: &Path) -> Result<()> {
    let mut ours = Vec::new();
    for curve in ["K-283", "CURVE2251"] {
        for (name, suffix, items) in [("", "", 1), (", in a batch", "-batch", BATCH)] {
            let work = |op: &str| work(curve, &format!("{op}{suffix}"), Some(&TODAY));
            let works = [work("ecdh")?, work("sign")?, work("verify")?];
            ours.push((format!("{curve}{name}"), items as f64, works));
        }
    }
    let mut best = vec![[f64::INFINITY; 3]; 2 + ours.len()];
    for _ in 0..SWEEPS {
        let output = String::from_utf8(Command::new(aws_lc).arg("25519").output()?.stdout)?;
        let times: Vec<f64> = output.split_whitespace().flat_map(str::parse).collect();
        let theirs = times.try_into().map_err(|_| "AWS-LC gave no times")?;
        let mut found = vec![theirs, p256(rounds)?];
        for (_, items, works) in &ours {
            let mut calls = works
                .each_ref()
                .map(|work| move |i| assert!(work(i).is_ok()));
            let calls = calls.each_mut().map(|call| call as &mut dyn FnMut(usize));
            found.push(race(rounds, calls).map(|time| time / items));
        }
        for (best, found) in best.iter_mut().zip(found) {
            *best = std::array::from_fn(|i| best[i].min(found[i]));
        }
    }
    heading(
        "Near 128 bits of strength: microseconds, and how many times as fast as AWS-LC",
        &["Curve", "Agree", "Sign", "Verify"],
    );
    let peers = ["X25519 and Ed25519 (AWS-LC)", "P-256 (OpenSSL)"].into_iter();
    for (name, times) in peers.chain(ours.iter().map(|row| &row.0[..])).zip(&best) {
        print!("| {name} |");
        for (time, theirs) in times.iter().zip(best[0]) {
            print!(" {time:.2} ({:.1}×) |", theirs / time);
        }
        println!();
    }
    Ok(())
}

pub fn general(rounds: usize) -> Result<()> {
    heading(
        "ECDH on the general tier",
        &["Curve", "bincurve, µs", "OpenSSL, µs", "Ratio"],
    );
    for curve in Curve::all().filter(|curve| !curve.is_tuned()) {
        let nid = curve
            .oid()
            .and_then(|oid| openssl::asn1::Asn1Object::from_str(oid).ok());
        if nid.is_none_or(|object| EcGroup::from_curve_name(object.nid()).is_err()) {
            continue;
        }
        let inputs = Inputs::new(&curve, INPUTS)?;
        let keys = inputs.for_openssl()?;
        let [ours, theirs] = race(
            rounds,
            [&mut |i| inputs.derive(i), &mut openssl_derive(&keys)?],
        );
        println!(
            "| {curve} | {ours:.1} | {theirs:.0} | {:.1}× |",
            theirs / ours
        );
    }
    Ok(())
}
