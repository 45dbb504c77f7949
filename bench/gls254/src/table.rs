//! Prints bincurve's GLS254 beside crrl's, and beside X25519 and Ed25519 from AWS-LC.
//!
//! Usage: `table CRRL`, where CRRL is this package's other program. Contestants take turns.
//! `table 25519` prints only AWS-LC's times for agreeing, signing and verifying.

mod work;

use std::error::Error;
use std::process::Command;

use aws_lc_rs::agreement::{self, X25519};
use aws_lc_rs::signature::{self, ED25519, Ed25519KeyPair, KeyPair};
use bincurve::gls254::{self, Element, PublicKey, SecretKey};

use work::{INPUTS, message, secret, turn};

const TURNS: usize = 50;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Turn<'a> = &'a dyn Fn() -> (f64, u64);

/// A value for each input.
fn each<T, E: Error + 'static>(
    make: impl Fn(usize) -> std::result::Result<T, E>,
) -> Result<Vec<T>> {
    Ok((0..INPUTS)
        .map(make)
        .collect::<std::result::Result<_, _>>()?)
}

/// As `turn`, for a batch of all the inputs.
fn batch_turn<T: AsRef<[u8]>>(batch: impl Fn() -> Vec<T>) -> (f64, u64) {
    let results = batch();
    let [time] = work::race(work::ROUNDS, [&mut |_| _ = std::hint::black_box(batch())]);
    (time / INPUTS as f64, work::checksum(|i| &results[i]))
}

fn row(crrl: &str, operation: &str, ours: Turn, aws: Option<Turn>) -> Result<()> {
    let mut best = [f64::INFINITY; 3];
    for _ in 0..TURNS {
        // crrl has no batches.
        let single = operation.trim_end_matches(", in a batch");
        let report = String::from_utf8(Command::new(crrl).arg(single).output()?.stdout)?;
        let (theirs, expected) = report.trim().split_once(' ').ok_or("crrl gave no time")?;
        let (time, checksum) = ours();
        if checksum != expected.parse()? {
            return Err(format!("{operation}: the results differ from crrl's").into());
        }
        let times = [
            time,
            theirs.parse()?,
            aws.map_or(f64::INFINITY, |turn| turn().0),
        ];
        best = std::array::from_fn(|i| best[i].min(times[i]));
    }
    let [ours, peers @ ..] = best;
    let [crrl, aws] = peers.map(|time| match time.is_finite() {
        true => format!("{time:.2} | {:.2}", time / ours),
        false => " | ".to_owned(),
    });
    println!("| {operation} | {ours:.2} | {crrl} | {aws} |");
    Ok(())
}

fn main() -> Result<()> {
    let crrl = std::env::args().nth(1).ok_or("usage: table CRRL")?;
    let messages: Vec<_> = (0..INPUTS).map(message).collect();

    let keys = each(|i| SecretKey::from_bytes(&secret(i)))?;
    let encoded = each(|i| {
        SecretKey::from_bytes(&secret(INPUTS + i)).map(|key| key.public_key().to_bytes())
    })?;
    let points = each(|i| Element::from_bytes(&encoded[i]))?;
    let sign = |i: usize| keys[i].sign(&messages[i]);
    let signatures: Vec<_> = (0..INPUTS).map(sign).collect();
    let verify = |i: usize| {
        keys[i]
            .public_key()
            .verify(&messages[i], &signatures[i])
            .is_ok()
    };
    let derive = |i: usize| keys[i].derive(&PublicKey::from_bytes(&encoded[i]).unwrap());
    let mul_base = |i: usize| Element::mul_base(keys[i].as_scalar()).unwrap().to_bytes();

    let x_keys = each(|i| agreement::PrivateKey::from_private_key(&X25519, &secret(i)))?;
    let x_peers = each(|i| x_keys[INPUTS - 1 - i].compute_public_key())?;
    let x_derive = |i: usize| {
        let peer = agreement::UnparsedPublicKey::new(&X25519, x_peers[i].as_ref());
        agreement::agree(&x_keys[i], peer, (), |shared| Ok([shared[0]])).unwrap()
    };
    let ed_keys = each(|i| Ed25519KeyPair::from_seed_unchecked(&secret(i)))?;
    let ed_peers = each(|i| signature::ParsedPublicKey::new(&ED25519, ed_keys[i].public_key()))?;
    let ed_sign = |i: usize| ed_keys[i].sign(&messages[i]);
    let ed_signatures: Vec<_> = (0..INPUTS).map(ed_sign).collect();
    let ed_verify = |i: usize| {
        ed_peers[i]
            .verify_sig(&messages[i], ed_signatures[i].as_ref())
            .unwrap();
        [1]
    };

    if crrl == "25519" {
        let turns: [Turn; 3] = [&|| turn(x_derive), &|| turn(ed_sign), &|| turn(ed_verify)];
        for turn in turns {
            println!(
                "{}",
                (0..TURNS / 2)
                    .map(|_| turn().0)
                    .fold(f64::INFINITY, f64::min)
            );
        }
        return Ok(());
    }

    let public = each(|i| PublicKey::from_bytes(&encoded[i]))?;
    let derive_many = || gls254::derive_many(&keys.iter().zip(&public).collect::<Vec<_>>());
    let sign_many = || {
        gls254::sign_many(
            &keys
                .iter()
                .zip(messages.iter().map(Into::into))
                .collect::<Vec<_>>(),
        )
    };
    let verify_many = || {
        let item = |i: usize| {
            (
                keys[i].public_key(),
                (&messages[i]).into(),
                &signatures[i][..],
            )
        };
        let verdicts = gls254::verify_many(&(0..INPUTS).map(item).collect::<Vec<_>>());
        verdicts.iter().map(|v| [u8::from(v.is_ok())]).collect()
    };

    println!("\nGLS254 on {}, in µs\n", bincurve::backend()?);
    println!("| | bincurve | crrl | Ratio | X25519, Ed25519 (AWS-LC) | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|");
    let rows: [(&str, Turn, Option<Turn>); 9] = [
        (
            "kP",
            &|| turn(|i| (points[i] * keys[i].as_scalar()).to_bytes()),
            None,
        ),
        ("kG", &|| turn(mul_base), None),
        ("ECDH", &|| turn(derive), Some(&|| turn(x_derive))),
        ("Sign", &|| turn(sign), Some(&|| turn(ed_sign))),
        (
            "Verify",
            &|| turn(|i| [u8::from(verify(i))]),
            Some(&|| turn(ed_verify)),
        ),
        (
            "Hash",
            &|| turn(|i| Element::hash(&messages[i]).unwrap().to_bytes()),
            None,
        ),
        (
            "ECDH, in a batch",
            &|| batch_turn(derive_many),
            Some(&|| turn(x_derive)),
        ),
        (
            "Sign, in a batch",
            &|| batch_turn(sign_many),
            Some(&|| turn(ed_sign)),
        ),
        (
            "Verify, in a batch",
            &|| batch_turn(verify_many),
            Some(&|| turn(ed_verify)),
        ),
    ];
    (rows.into_iter()).try_for_each(|(operation, ours, aws)| row(&crrl, operation, ours, aws))
}
