use std::hint::black_box;
use std::time::{Duration, Instant};

use bincurve::{
    Bytes, Curve, Scheme, SecretKey, SignOptions, SignatureFormat, SigningKey, VerifyingKey,
};
use clap::Args;

use crate::failure::{Result, warn};
use crate::progress::Progress;
use crate::report::{self, Record};
use crate::{choices, output};

/// How many keys and messages to rotate through, so that the branch predictor cannot learn them.
const INPUTS: usize = 64;

/// The length of one turn. Operations take turns and each keeps its best, so that a busy moment
/// on the machine spoils no figure.
const TURN: Duration = Duration::from_millis(2);

const MAX_SECONDS: f64 = 3600.0;

type Operation = fn(&Inputs, usize) -> bincurve::Result<()>;

const OPERATIONS: [(&str, Operation); 4] = [
    ("keygen", |inputs, _| {
        black_box(SecretKey::generate(&inputs.curve)).map(drop)
    }),
    ("ecdh", |inputs, i| {
        let peer = inputs.keys[(i + 1) % INPUTS].public_key();
        black_box(inputs.keys[i].derive(peer)).map(drop)
    }),
    ("sign", |inputs, i| {
        black_box(inputs.signers[i].0.sign(&message(i), &inputs.options)).map(drop)
    }),
    ("verify", |inputs, i| {
        let (_, key, signature) = &inputs.signers[i];
        key.verify(&message(i), signature, &inputs.options)
    }),
];

/// Time key generation, ECDH, signing and verifying on this machine
#[derive(Args)]
pub struct Speed {
    /// A curve to time; may be repeated [default: the ten NIST curves]
    #[arg(long, value_parser = choices::curve(), hide_possible_values = true)]
    #[arg(value_delimiter = ',')]
    curve: Vec<Curve>,
    /// The time to spend on each operation of each curve
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "0.05")]
    #[arg(allow_negative_numbers = true)]
    seconds: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) if seconds > 0.0 && seconds <= MAX_SECONDS => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(format!("give a number above 0 and at most {MAX_SECONDS}")),
    }
}

impl Speed {
    pub fn run(mut self) -> Result {
        if cfg!(debug_assertions) {
            warn("this is a debug build, which is slow; build with --release");
        }
        if self.curve.is_empty() {
            self.curve = (Curve::all().filter(|curve| curve.nist_name().is_some())).collect();
        }
        let (backend, times) = (bincurve::backend()?, self.measure()?);
        match self.json {
            true => report::print_json(&self.records(backend, &times)),
            false => output::print(self.table(backend, &times)),
        }
    }

    /// Nanoseconds for each operation on each curve.
    fn measure(&self) -> bincurve::Result<Vec<[f64; 4]>> {
        let inputs: Vec<_> = self
            .curve
            .iter()
            .map(Inputs::new)
            .collect::<Result<_, _>>()?;
        let mut timers = vec![[Timer::NEW; 4]; inputs.len()];
        let rounds = self.seconds.div_duration_f64(TURN).ceil().max(1.0) as u32;
        let mut progress = Progress::steps(rounds.into());
        for _ in 0..rounds {
            for (inputs, timers) in inputs.iter().zip(&mut timers) {
                for (timer, (_, operation)) in timers.iter_mut().zip(OPERATIONS) {
                    timer.turn(self.seconds / rounds, |i| operation(inputs, i))?;
                }
            }
            progress.advance(1);
        }
        Ok(timers
            .iter()
            .map(|row| row.map(|timer| timer.best))
            .collect())
    }

    fn records(&self, backend: &str, times: &[[f64; 4]]) -> Vec<Record> {
        let mut records = Vec::new();
        for (curve, times) in self.curve.iter().zip(times) {
            records.extend(OPERATIONS.iter().zip(times).map(|((op, _), time)| {
                Record::default()
                    .with("curve", curve.name())
                    .with("op", *op)
                    .with("backend", backend)
                    .with("ns_per_op", (time * 10.0).round() / 10.0)
            }));
        }
        records
    }

    fn table(&self, backend: &str, times: &[[f64; 4]]) -> String {
        let head = ["curve", "NIST"]
            .into_iter()
            .chain(OPERATIONS.map(|(op, _)| op));
        let mut rows = vec![head.map(String::from).collect()];
        for (curve, times) in self.curve.iter().zip(times) {
            let names = [curve.name(), curve.nist_name().unwrap_or("-")].map(String::from);
            let times = times.map(|time| format!("{:7.1}", time / 1e3));
            rows.push(names.into_iter().chain(times).collect());
        }
        format!(
            "Microseconds for one operation, on one thread, with the {backend} back end\n\n{}",
            report::table(&rows, |column| column >= 2)
        )
    }
}

struct Inputs {
    curve: Curve,
    keys: Vec<SecretKey>,
    /// Keys of the curve's own scheme, each with a signature.
    signers: Vec<(SigningKey, VerifyingKey, Bytes)>,
    options: SignOptions,
}

impl Inputs {
    fn new(curve: &Curve) -> bincurve::Result<Self> {
        let options = SignOptions::new().format(SignatureFormat::Raw);
        let (mut keys, mut signers) = (Vec::new(), Vec::new());
        for i in 0..INPUTS {
            keys.push(SecretKey::generate(curve)?);
            let key = SigningKey::generate(Scheme::for_curve(curve), curve)?;
            let (public, signature) = (key.verifying_key(), key.sign(&message(i), &options)?);
            signers.push((key, public, signature));
        }
        Ok(Self {
            curve: curve.clone(),
            keys,
            signers,
            options,
        })
    }
}

fn message(i: usize) -> [u8; 32] {
    [i as u8; 32]
}

#[derive(Clone, Copy)]
struct Timer {
    /// The mean of the best turn so far, in nanoseconds.
    best: f64,
    calls: usize,
}

impl Timer {
    const NEW: Self = Self {
        best: f64::INFINITY,
        calls: 0,
    };

    fn turn(
        &mut self,
        length: Duration,
        call: impl Fn(usize) -> bincurve::Result<()>,
    ) -> bincurve::Result<()> {
        // Calls go in fours, so that reading the clock adds next to nothing.
        const GROUP: usize = 4;
        let (start, first) = (Instant::now(), self.calls);
        loop {
            (self.calls..self.calls + GROUP).try_for_each(|i| call(i % INPUTS))?;
            self.calls += GROUP;
            let elapsed = start.elapsed();
            if elapsed >= length {
                let mean = elapsed.as_secs_f64() * 1e9 / (self.calls - first) as f64;
                self.best = self.best.min(mean);
                return Ok(());
            }
        }
    }
}
