mod gls254;
mod operations;

use std::time::{Duration, Instant};

use bincurve::Curve;
use clap::Args;

use self::gls254::Subject;
use self::operations::{Call, INPUTS, Op};
use crate::failure::{Result, warn};
use crate::progress::Progress;
use crate::report::{self, Record};
use crate::{choices, output};

/// The length of one turn. Operations take turns and each keeps its best, so that a busy moment
/// on the machine spoils no figure.
const TURN: Duration = Duration::from_millis(2);

const MAX_SECONDS: f64 = 3600.0;

/// Time key generation, ECDH, signing and verifying on this machine
#[derive(Args)]
pub struct Speed {
    /// A curve to time, or gls254; may be repeated [default: the ten NIST curves]
    #[arg(long, value_parser = choices::curve_or_gls254::<Subject>(), hide_possible_values = true)]
    #[arg(value_delimiter = ',')]
    curve: Vec<Subject>,
    /// An operation to time; may be repeated [default: keygen, ecdh, sign, verify]
    #[arg(long, value_delimiter = ',')]
    op: Vec<Op>,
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
            let nist = Curve::all().filter(|curve| curve.nist_name().is_some());
            self.curve = nist.map(Subject::Curve).collect();
        }
        if self.op.is_empty() {
            self.op = Op::DEFAULT.into();
        }
        let backend = bincurve::backend()?;
        let row = |subject: &Subject| match subject {
            Subject::Curve(curve) => {
                let calls = operations::calls(curve, &self.op)?;
                Ok(Row::new(curve.name(), curve.nist_name(), &self.op, calls))
            }
            Subject::Gls254 => {
                let calls = gls254::calls(&self.op)?;
                Ok(Row::new(gls254::NAME, None, &self.op, calls))
            }
        };
        let mut rows = self.curve.iter().map(row).collect::<Result<Vec<_>>>()?;
        self.measure(&mut rows)?;
        match self.json {
            true => report::print_json(&self.records(backend, &rows)),
            false => output::print(self.table(backend, &rows)),
        }
    }

    fn measure(&self, rows: &mut [Row]) -> bincurve::Result<()> {
        let rounds = self.seconds.div_duration_f64(TURN).ceil().max(1.0) as u32;
        let mut progress = Progress::steps(rounds.into());
        for _ in 0..rounds {
            for timer in rows.iter_mut().flat_map(|row| &mut row.timers) {
                timer.turn(self.seconds / rounds)?;
            }
            progress.advance(1);
        }
        Ok(())
    }

    fn records(&self, backend: &str, rows: &[Row]) -> Vec<Record> {
        let mut records = Vec::new();
        for row in rows {
            records.extend(self.op.iter().zip(&row.timers).map(|(op, timer)| {
                Record::default()
                    .with("curve", row.name.as_str())
                    .with("op", op.name().as_str())
                    .with("backend", backend)
                    .with("ns_per_op", (timer.best * 10.0).round() / 10.0)
            }));
        }
        records
    }

    fn table(&self, backend: &str, rows: &[Row]) -> String {
        let head = ["curve", "NIST"].map(String::from).into_iter();
        let mut lines = vec![head.chain(self.op.iter().map(|op| op.name())).collect()];
        for row in rows {
            let names = [row.name.clone(), row.nist_name.clone()].into_iter();
            let times = (row.timers.iter()).map(|timer| format!("{:7.2}", timer.best / 1e3));
            lines.push(names.chain(times).collect());
        }
        format!(
            "Microseconds for one operation, on one thread, with the {backend} back end\n\n{}",
            report::table(&lines, |column| column >= 2)
        )
    }
}

/// A curve, with a timer for each operation.
struct Row {
    name: String,
    nist_name: String,
    timers: Vec<Timer>,
}

impl Row {
    fn new(name: &str, nist_name: Option<&str>, ops: &[Op], calls: Vec<Call>) -> Self {
        let timer = |(call, op): (Call, &Op)| Timer {
            call,
            items: op.items(),
            best: f64::INFINITY,
            calls: 0,
        };
        Self {
            name: name.to_owned(),
            nist_name: nist_name.unwrap_or("-").to_owned(),
            timers: calls.into_iter().zip(ops).map(timer).collect(),
        }
    }
}

struct Timer {
    call: Call,
    /// The items in each call.
    items: usize,
    /// The mean of the best turn so far, for one item, in nanoseconds.
    best: f64,
    calls: usize,
}

impl Timer {
    fn turn(&mut self, length: Duration) -> bincurve::Result<()> {
        // Single calls go in fours, so that reading the clock adds next to nothing.
        let group = 4usize.div_ceil(self.items);
        let (start, first) = (Instant::now(), self.calls);
        loop {
            (self.calls..self.calls + group).try_for_each(|i| (self.call)(i % INPUTS))?;
            self.calls += group;
            let elapsed = start.elapsed();
            if elapsed >= length {
                let mean = elapsed.as_secs_f64() * 1e9 / (self.items * (self.calls - first)) as f64;
                self.best = self.best.min(mean);
                return Ok(());
            }
        }
    }
}
