//! Times opening a key store beside jkurwa in Node.
//!
//! Usage: `NODE_PATH=$(.ci/jkurwa)/node_modules stores FILE PASSWORD`. jkurwa does not check the
//! store's MAC, which is a fifth of the hashing in IIT's files.

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use bincurve::{KeyStore, LoadOptions};

const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/node/open-store.cjs");

/// The best of 20 runs, in milliseconds.
fn best<T>(work: impl Fn() -> bincurve::Result<T>) -> bincurve::Result<f64> {
    (0..20).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        black_box(work()?);
        Ok(best.min(start.elapsed().as_secs_f64() * 1e3))
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, password] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: stores FILE PASSWORD".into());
    };
    let (data, options) = (
        std::fs::read(file)?,
        LoadOptions::new().password(password.as_bytes()),
    );
    let ours = best(|| KeyStore::load(&data, &options))?;
    let peer = Command::new("node")
        .args([PEER, file, password, "5"])
        .output()?;
    let failed = |_| String::from_utf8_lossy(&peer.stderr).into_owned();
    let theirs: f64 = str::from_utf8(&peer.stdout)?
        .trim()
        .parse()
        .map_err(failed)?;
    println!(
        "opening: bincurve {ours:.1} ms, jkurwa {theirs:.1} ms, {:.1} times as fast",
        theirs / ours
    );
    Ok(())
}
