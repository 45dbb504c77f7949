//! Times DSTU 4145 verification beside Bouncy Castle's, on the same keys and signatures.
//!
//! Usage: `dstu JAR [CURVE]`, where `.ci/bouncy-castle-jar` prints JAR. Both sides hash 32 bytes
//! with GOST 34.311 and decode the signature. Bouncy Castle also keeps a table for each key.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use bincurve::dstu::{ByteOrder, SecretKey, Signature};
use bincurve::{Curve, Hash, SaveOptions};
use bincurve_bench::{INPUTS, race};
use bincurve_testkit::{SeededRng, to_hex};

const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/java/DstuVerify.java");
/// Each side keeps its best round, and Java's compiler needs some 15 seconds to reach its own.
const DURATION: Duration = Duration::from_secs(30);

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let jar = args.next().ok_or("usage: dstu JAR [CURVE]")?;
    let curve: Curve = (args.next().as_deref().unwrap_or("dstu4145-m257-pb")).parse()?;
    let mut java = Command::new("java")
        .args(["-cp", &jar, PEER])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut requests = java.stdin.take().ok_or("no pipe to Java")?;
    let mut replies = BufReader::new(java.stdout.take().ok_or("no pipe from Java")?).lines();

    let (mut rng, mut cases) = (SeededRng::new(4145), Vec::new());
    for _ in 0..INPUTS {
        let (key, message) = (SecretKey::generate(&curve)?, rng.bytes(32));
        let signature = (key.sign(Hash::Gost34311, &message)?).to_der(&curve, ByteOrder::Little)?;
        let public = to_hex(&key.public_key().to_der(&SaveOptions::new())?);
        writeln!(requests, "{public} {} {signature:x}", to_hex(&message))?;
        cases.push((key, message, signature));
    }
    let mut verify = |i: usize| {
        let (key, message, signature) = &cases[i];
        let signature = Signature::from_der(signature, ByteOrder::Little).unwrap();
        (key.public_key()
            .verify(Hash::Gost34311, message, &signature))
        .unwrap();
    };
    let mut sign = |i: usize| {
        let (key, message, _) = &cases[i];
        std::hint::black_box(key.sign(Hash::Gost34311, message).unwrap());
    };

    let (mut theirs, mut ours, mut start) = (f64::INFINITY, [f64::INFINITY; 2], None);
    while start.is_none_or(|start: Instant| start.elapsed() < DURATION) {
        writeln!(requests)?;
        theirs = theirs.min(replies.next().ok_or("Java stopped")??.parse()?);
        start.get_or_insert_with(Instant::now);
        let times = race(2, [&mut verify, &mut sign]);
        ours = [0, 1].map(|i| ours[i].min(times[i]));
    }
    drop(requests);
    java.wait()?;

    let [verify, sign] = ours;
    println!("{curve}, {} back end", bincurve::backend()?);
    println!("sign    bincurve {sign:.1} µs");
    let ratio = theirs / verify;
    println!("verify  bincurve {verify:.1} µs, Bouncy Castle {theirs:.1} µs: {ratio:.1}×");
    Ok(())
}
