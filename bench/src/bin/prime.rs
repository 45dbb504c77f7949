//! The lab's curves over GF(p^n) beside OpenSSL's ECDH on secp160r1, and P-224 beside OpenSSL's.
//!
//! The lab's kP runs in variable time and OpenSSL's does not, so this compares arithmetic only.

use std::error::Error;
use std::time::Duration;

use bincurve_bench::{derivers, openssl_keys, race};
use bincurve_lab::{Curve, Kind, MulRequest, Stopwatch};
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::PointConversionForm;
use openssl::nid::Nid;
use openssl::pkey::{PKey, Private};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The turns that OpenSSL gets in each comparison. The curves share as many.
const TURNS: usize = 42;

/// The curves of prime order over extension fields of 160 to 178 bits.
const EXTENSION_CURVES: [&str; 7] = [
    "oef-14-12",
    "oef-16-11",
    "oef-16-10",
    "oef-28-6",
    "oef-32-5",
    "oef-57-3",
    "oef-89-2",
];

fn point_methods(curve: &Curve) -> impl Iterator<Item = &'static str> {
    let methods = curve.methods().into_iter();
    methods
        .filter(|method| method.kind == Kind::Mul)
        .map(|method| method.name)
}

/// Fails unless each of the lab's methods finds the secrets that OpenSSL derives on P-224.
fn check_agreement(curve: &Curve, keys: &[PKey<Private>]) -> Result<()> {
    let mut context = BigNumContext::new()?;
    for (pair, mut deriver) in keys.windows(2).zip(derivers(keys)?) {
        let (key, peer) = (pair[0].ec_key()?, pair[1].ec_key()?);
        let point = peer.public_key().to_bytes(
            peer.group(),
            PointConversionForm::UNCOMPRESSED,
            &mut context,
        )?;
        let secret = BigNum::from_slice(&deriver.derive_to_vec()?)?.to_string();
        for method in point_methods(curve) {
            let mut request = MulRequest::new(method, key.private_key().to_string());
            request.point = Some(bincurve_testkit::to_hex(&point));
            if curve
                .mul(&request)?
                .x
                .is_none_or(|x| x.to_string() != secret)
            {
                return Err(format!("{method} and OpenSSL disagree on {request:?}").into());
            }
        }
    }
    Ok(())
}

/// Prints the fastest method on each curve, timed in turns with OpenSSL on `keys`.
fn compare(curves: &[Curve], peer: &str, keys: &[PKey<Private>], target: f64) -> Result<()> {
    let (mut derivers, mut secret) = (derivers(keys)?, [0; 28]);
    let mut derive = |i: usize| {
        derivers[i]
            .derive(&mut secret)
            .expect("OpenSSL derives from its own keys");
    };
    let mut openssl = f64::INFINITY;
    let mut best = vec![(f64::INFINITY, ""); curves.len()];
    for _ in 0..TURNS / curves.len() {
        for (curve, best) in curves.iter().zip(&mut best) {
            openssl = openssl.min(race(3, [&mut derive])[0]);
            let comparison = curve.compare(&mut Stopwatch::new(Duration::from_millis(2)))?;
            for row in comparison.rows.iter().filter(|row| row.kind == Kind::Mul) {
                let microseconds = row.timing.ns_per_op / 1e3;
                if microseconds < best.0 {
                    *best = (microseconds, row.method);
                }
            }
        }
    }
    println!("{peer:<11} {:<22} {openssl:>6.1} us", "OpenSSL ECDH");
    for (curve, (time, method)) in curves.iter().zip(&best) {
        println!(
            "{:<11} {method:<22} {time:>6.1} us {:>6.2}x",
            curve.name(),
            openssl / time
        );
    }
    let ratio = best
        .iter()
        .map(|(time, _)| openssl / time)
        .fold(0.0, f64::max);
    let verdict = if ratio >= target { "met" } else { "MISSED" };
    println!("best {ratio:.2}x, target {target}x: {verdict}\n");
    Ok(())
}

fn main() -> Result<()> {
    println!("{}\n", openssl::version::version());
    let curves = EXTENSION_CURVES.iter().map(|name| Ok(Curve::named(name)?));
    compare(
        &curves.collect::<Result<Vec<_>>>()?,
        "secp160r1",
        &openssl_keys(Nid::SECP160R1)?,
        5.0,
    )?;

    let (curve, keys) = (Curve::named("P-224")?, openssl_keys(Nid::SECP224R1)?);
    check_agreement(&curve, &keys)?;
    compare(&[curve], "secp224r1", &keys, 1.0)
}
