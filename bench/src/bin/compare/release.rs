//! Today's code beside the last release, which takes its turns in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use bincurve::Curve;

use crate::batches::TODAY;
use crate::work::{BATCH, Work, turn, work};
use crate::{Result, heading};

/// The length of one turn, in microseconds.
const TURN: f64 = 2000.0;

const SINGLE: [&str; 7] = [
    "ecdh",
    "sign",
    "verify",
    "ecdh-prepared",
    "verify-prepared",
    "decode",
    "decode-compressed",
];
const BATCHES: [&str; 4] = ["keygen-batch", "ecdh-batch", "sign-batch", "verify-batch"];
const GLS254: [&str; 6] = ["mul", "mul-base", "ecdh", "sign", "verify", "mul-batch"];
const SUMS: [&str; 7] = ["2", "4", "16", "64", "128", "256", "1024"];

/// One operation on one curve.
struct Cell {
    request: String,
    work: Work,
    calls: usize,
    /// Today's best time, and the release's.
    best: [f64; 2],
}

/// The best times of each operation on each curve. A noisy spell lasts seconds, so every round
/// visits them all.
fn measure(program: &Path, curves: &[&str], ops: &[&str], rounds: usize) -> Result<Vec<[f64; 2]>> {
    let mut cells = Vec::new();
    for (curve, op) in curves
        .iter()
        .flat_map(|c| ops.iter().map(move |op| (c, op)))
    {
        cells.push(Cell {
            request: format!("{curve} {op}"),
            work: work(curve, op, Some(&TODAY))?,
            calls: 0,
            best: [f64::INFINITY; 2],
        });
    }
    let mut child = (Command::new(program).stdin(Stdio::piped()))
        .stdout(Stdio::piped())
        .spawn()?;
    let mut requests = child.stdin.take().expect("it is piped");
    let mut answers = BufReader::new(child.stdout.take().expect("it is piped")).lines();
    for _ in 0..rounds {
        for cell in &mut cells {
            let count = (TURN / cell.best[1]).ceil().max(1.0) as usize;
            let (ours, checksum) = turn(&cell.work, cell.calls, count)?;
            let request = format!("{} {} {count}\n", cell.request, cell.calls);
            requests.write_all(request.as_bytes())?;
            let answer = answers.next().ok_or("the release stopped")??;
            let theirs = (answer.strip_suffix(&format!(" {checksum}")))
                .ok_or_else(|| format!("the release disagrees on {}", cell.request))?;
            cell.best = [cell.best[0].min(ours), cell.best[1].min(theirs.parse()?)];
            cell.calls += count;
        }
    }
    drop(requests);
    child.wait()?;
    Ok(cells.iter().map(|cell| cell.best).collect())
}

/// An operation that is a number is a sum of so many points, and is shown for each point. A batch
/// is shown for each item.
fn table(title: &str, program: &Path, curves: &[&str], ops: &[&str], rounds: usize) -> Result<()> {
    let times = measure(program, curves, ops, rounds)?;
    heading(title, &[&["Curve"], ops].concat());
    for (curve, times) in curves.iter().zip(times.chunks(ops.len())) {
        print!("| {curve} |");
        for (op, [ours, theirs]) in ops.iter().zip(times) {
            let items = if op.ends_with("batch") { BATCH } else { 1 };
            let each = ours / op.parse().unwrap_or(items) as f64;
            let digits = if each < 10.0 { 2 } else { 1 };
            print!(" {each:.digits$} ({:.2}×) |", theirs / ours);
        }
        println!();
    }
    Ok(())
}

pub fn race(program: &Path, rounds: usize) -> Result<()> {
    let mut tuned = Vec::new();
    for curve in Curve::all().filter(Curve::is_tuned) {
        if !tuned.contains(&curve) {
            tuned.push(curve);
        }
    }
    let names: Vec<&str> = (tuned.iter())
        .map(|curve| curve.nist_name().unwrap_or(curve.name()))
        .collect();
    let title = "Microseconds, and how many times as fast as release 0.1.0";
    table(title, program, &names, &SINGLE, rounds)?;
    let title = "The same for each item of a batch of 512, beside the release's single calls";
    table(title, program, &names, &BATCHES, rounds.div_ceil(3))?;
    table("The same on GLS254", program, &["GLS254"], &GLS254, rounds)?;
    let (title, names) = (
        "The same for each point of a sum",
        ["K-233", "B-233", "K-283"],
    );
    table(title, program, &names, &SUMS, rounds)
}
