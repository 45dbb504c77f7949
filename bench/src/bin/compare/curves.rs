//! Single operations beside OpenSSL's.

use std::path::Path;
use std::process::Command;

use bincurve::Curve;
use bincurve_bench::{INPUTS, openssl_keys, race};
use openssl::ec::EcGroup;
use openssl::nid::Nid;

use crate::contestants::{Inputs, openssl_derive};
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

pub fn marks(rounds: usize, aws_lc: &Path) -> Result<()> {
    let p256 = openssl_keys(Nid::X9_62_PRIME256V1)?;
    let (k283, curve2251) = (
        Inputs::new(&Curve::K283, INPUTS)?,
        Inputs::new(&Curve::CURVE2251, INPUTS)?,
    );
    let mut times = [f64::INFINITY; 4];
    for _ in 0..SWEEPS {
        let output = Command::new(aws_lc).arg("x25519").output()?;
        let x25519 = String::from_utf8(output.stdout)?.trim().parse()?;
        let [p256, k283, curve2251] = race(
            rounds,
            [
                &mut openssl_derive(&p256)?,
                &mut |i| k283.derive(i),
                &mut |i| curve2251.derive(i),
            ],
        );
        let found = [x25519, p256, k283, curve2251];
        times = std::array::from_fn(|i| times[i].min(found[i]));
    }
    let names = ["X25519 (AWS-LC)", "P-256 (OpenSSL)", "K-283", "CURVE2251"];
    heading(
        "Key agreement near 128 bits of strength",
        &["Curve", "µs", "Speed, X25519 = 1"],
    );
    for (name, time) in names.into_iter().zip(times) {
        println!("| {name} | {time:.1} | {:.2} |", times[0] / time);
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
