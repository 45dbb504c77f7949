//! Runs each operation on secrets that are marked as undefined memory, so that Valgrind reports any
//! branch or address that depends on one.
//!
//! Usage: `BINCURVE_BACKEND=NAME valgrind --error-exitcode=9 secrets [stores|envelopes|planted-branch|planted-index]`
//!
//! `BINCURVE_BACKEND=NAME secrets trace [--thorough] [CASE]...` finds the same without Valgrind.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod cases;
mod envelopes;
mod files;
mod gls254;
mod memcheck;
mod operations;
mod stores;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod trace;

use std::env;
use std::hint::black_box;
use std::process::ExitCode;

use bincurve::{Curve, Result, SecretKey, Standing};
use bincurve_checks::Seeded;

use self::memcheck::Marked;

/// General curves for the portable code, which is slow and the same for every field: a Koblitz
/// curve, a composite degree with a large cofactor, cofactor 6, and one of DSTU's.
const GENERAL: [&str; 5] = [
    "sect113r1",
    "sect239k1",
    "c2pnb176v1",
    "c2tnb191v3",
    "dstu4145-m173-pb",
];

/// Runs work on public values, which the trace need not follow.
fn public<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    let work = || trace::untraced(work);
    work()
}

fn main() -> Result<ExitCode> {
    // Valgrind hides some of the CPU's features, so the best back end is not to be guessed.
    let backend = &env::var("BINCURVE_BACKEND").expect("BINCURVE_BACKEND names the back end");
    assert!(backend.starts_with(bincurve::backend()?));
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    if env::args().nth(1).as_deref() == Some("trace") {
        return Ok(trace::main(
            backend,
            &env::args().skip(2).collect::<Vec<_>>(),
        ));
    }
    assert_eq!(
        memcheck::marked_bytes(&[0]),
        Some(0),
        "run this under Valgrind, on x86-64"
    );
    let rng = &mut Marked(Seeded::new(9));
    match env::args().nth(1).as_deref() {
        None if backend.starts_with("pclmul-") => check_variant(backend, rng),
        None => check_all(backend, rng),
        Some("stores") => stores::check(backend == "portable", rng),
        Some("envelopes") => envelopes::check(rng),
        Some(leak) => plant(leak, rng),
    }
    .map(|()| ExitCode::SUCCESS)
}

/// The wanted curves, each under one of its names.
fn curves(wanted: impl Fn(&Curve) -> bool) -> Vec<Curve> {
    let mut curves = Vec::new();
    for curve in Curve::all().filter(wanted) {
        if !curves.contains(&curve) {
            curves.push(curve);
        }
    }
    curves
}

fn check_all(backend: &str, rng: &mut Marked) -> Result<()> {
    let portable = backend == "portable";
    let curves = curves(|c| !portable || c.is_tuned() || GENERAL.contains(&c.name()));
    let mut batches = 0;
    for curve in &curves {
        operations::ecdsa_and_ecdh(curve, rng)?;
        operations::arithmetic(curve, rng)?;
        operations::ecmqv_and_ecqv(curve, rng)?;
        if curve.standing() == Standing::Dstu {
            operations::dstu(curve, rng)?;
        }
        if !portable || curve.degree() == 113 || *curve == Curve::K163 {
            operations::batches(curve, rng)?;
            batches += 1;
        }
        // Apart from their lengths, files are the same on every curve and back end.
        if curve.degree() <= 163 || !portable && curve.is_tuned() {
            files::plain(curve, rng)?;
        }
    }
    operations::zigbee(rng)?;
    gls254::check(rng)?;
    files::dstu(rng)?;
    files::text(rng)?;
    stores::check(portable, rng)?;
    envelopes::check(rng)?;
    if !portable {
        files::encrypted(rng)?;
    }
    println!(
        "{backend}: {} curves, {batches} of them with batches",
        curves.len()
    );
    Ok(())
}

/// The arithmetic of a variant of `pclmul`, on the curves where it has code of its own.
fn check_variant(variant: &str, rng: &mut Marked) -> Result<()> {
    let wanted = |curve: &Curve| match variant {
        "pclmul-two-lanes" => matches!(curve.degree(), 113 | 233),
        _ => curve.is_tuned(),
    };
    let curves: Vec<Curve> = Curve::all().filter(wanted).collect();
    for curve in &curves {
        operations::ecdsa_and_ecdh(curve, rng)?;
        operations::arithmetic(curve, rng)?;
        if curve.degree() <= 233 {
            operations::batches(curve, rng)?;
        }
    }
    println!("{variant}: {} curves", curves.len());
    Ok(())
}

/// Leaks a shared secret, which has its mark only by way of key generation and multiplication.
fn plant(leak: &str, rng: &mut Marked) -> Result<()> {
    let key = SecretKey::generate_with(&Curve::K163, rng)?;
    let byte = key.derive(key.public_key())?.as_bytes()[9];
    match leak {
        "planted-branch" if byte & 1 == 1 => println!("odd"),
        "planted-branch" => {}
        "planted-index" => _ = black_box(black_box(&[0u8; 256])[usize::from(byte)]),
        other => panic!("unknown argument: {other}"),
    }
    Ok(())
}
