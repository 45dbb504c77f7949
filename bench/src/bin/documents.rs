//! Times the validation of the Ukrainian state's CAdES-X Long example.
//!
//! Usage: `documents PROGRAM`, where PROGRAM is `bincurve`. BINCURVE_VECTORS must be set.

use std::error::Error;
use std::process::{Command, Stdio};

use bincurve::dstu::SecretKey;
use bincurve::pki::{Message, Trust};
use bincurve::{Hash, Time};
use bincurve_bench::{INPUTS, race};
use bincurve_testkit::SeededRng;

const MESSAGE: &str = "signed/czo-x-long.p7s";
const ROOT: &str = "certs/czo-test-root.pem";
const AT: &str = "2024-06-01";

fn main() -> Result<(), Box<dyn Error>> {
    let program = std::env::args().nth(1).ok_or("usage: documents PROGRAM")?;
    let folder = bincurve_testkit::vectors()
        .ok_or("no vectors")?
        .join("ukraine");
    let read = |name| std::fs::read(folder.join(name));

    let (curve, mut rng, mut cases) = (
        "dstu4145-m257-pb".parse()?,
        SeededRng::new(4145),
        Vec::new(),
    );
    for _ in 0..INPUTS {
        let (key, message) = (SecretKey::generate(&curve)?, rng.bytes(32));
        cases.push((key.sign(Hash::Gost34311, &message)?, key, message));
    }
    let mut verify = |i: usize| {
        let (signature, key, message) = &cases[i];
        key.public_key()
            .verify(Hash::Gost34311, message, signature)
            .unwrap();
    };

    let (der, now, mut bare) = (read(MESSAGE)?, AT.parse::<Time>()?, Trust::new());
    bare.load_anchors(&read(ROOT)?)?;
    let mut full = bare.clone();
    for name in ["certs/czo-test-ca.pem", "certs/czo-test-tsa.cer"] {
        full.load_certificates(&read(name)?)?;
    }
    let validate = |trust: &Trust| {
        assert!(
            trust
                .verify_cms(&Message::load(&der).unwrap().0, now, None)
                .is_valid()
        )
    };
    let [one, root_alone, with_issuers] = race(
        200,
        [&mut verify, &mut |_| validate(&bare), &mut |_| {
            validate(&full)
        }],
    );
    println!(
        "{} back end; one verification at m257: {one:.1} µs",
        bincurve::backend()?
    );
    for (name, time) in [
        ("the root", root_alone),
        ("the root, CA and TSA", with_issuers),
    ] {
        println!(
            "reading and validating, with {name} loaded: {time:.0} µs, {:.1} verifications",
            time / one
        );
    }

    let run = |more: &[&str]| {
        let mut command = Command::new(std::path::absolute(&program).unwrap());
        command
            .args(["verify-cms", MESSAGE, "--trust", ROOT, "--at", AT])
            .args(more);
        assert!(
            command
                .current_dir(&folder)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    };
    let [without, with] = race(
        100,
        [&mut |_| run(&[]), &mut |_| {
            run(&["--certs", "certs/CACertificates.p7b"])
        }],
    );
    println!(
        "as a process: {without:.0} µs, and {with:.0} µs with the national bundle: {:.1}×",
        with / without
    );
    Ok(())
}
