//! Reads the stack and the freed heap after each secret operation, and looks for its secrets.
//!
//! A search finds only the forms that it knows. So each short operation also runs with two sets of
//! secrets, and below the frames that hold its public result the stack must then be the same.
//!
//! With `planted-stack`, `planted-heap` or `planted-derived`, it leaves a copy, and must fail.

mod batches;
mod curves;
mod files;
mod memory;

use std::hint::black_box;
use std::process::{Command, ExitCode};

use bincurve::{Curve, Result};
use bincurve_checks::Seeded;

use self::memory::{Residue, STACK_LEN};

/// The frames that may hold public results.
const PUBLIC_FRAMES: usize = 2560;

/// Secrets, with their names.
type Secrets = Vec<(&'static str, Vec<u8>)>;

#[derive(Default)]
struct Check {
    calls: usize,
    faults: Vec<String>,
}

impl Check {
    /// Looks for the secrets that `secrets` works out from the result of `call`.
    fn search<T>(
        &mut self,
        name: &str,
        call: impl FnMut() -> T,
        secrets: impl FnOnce(T) -> Result<Secrets>,
    ) -> Result<Residue> {
        let (result, residue) = Residue::of(call);
        self.calls += 1;
        for (what, secret) in secrets(result)? {
            let place = residue.find(&secret);
            (self.faults).extend(place.map(|place| format!("{name}: the {what} is {place}")));
        }
        Ok(residue)
    }

    /// As `search`, for inputs 0 and 1, and compares what the two leave.
    fn compare<T>(
        &mut self,
        name: &str,
        mut call: impl FnMut(usize) -> T,
        secrets: impl Fn(usize, T) -> Result<Secrets>,
    ) -> Result<()> {
        let mut left = Vec::with_capacity(2);
        for which in 0..black_box(2) {
            // The first call may resolve symbols and build tables.
            call(which);
            left.push(self.search(name, || call(which), |result| secrets(which, result))?);
        }
        let (depth, used) = (left[0].differs_down_to(&left[1]), left[0].used());
        if depth > PUBLIC_FRAMES {
            let fault =
                format!("{name}: of {used} bytes of stack, byte {depth} follows the secret");
            self.faults.push(fault);
        }
        Ok(())
    }

    fn planted(&mut self, kind: &str) -> Result<()> {
        let keys = [1, 2].map(|seed| Seeded::new(seed).key(&Curve::K233).to_bytes().to_vec());
        let leave = |which: usize| {
            let mut frame = [0; 2 * PUBLIC_FRAMES];
            let copy = frame.iter_mut().zip(&keys[which]);
            match kind {
                "planted-stack" => copy.for_each(|(to, from)| *to = *from),
                "planted-derived" => copy.for_each(|(to, from)| *to = !*from),
                _ => drop(black_box(keys[which].clone())),
            }
            black_box(&frame);
        };
        self.compare(kind, leave, |which, ()| {
            Ok(vec![("key", keys[which].clone())])
        })
    }
}

fn run() -> Result<Check> {
    let mut check = Check::default();
    match std::env::args().nth(1) {
        Some(kind) => check.planted(&kind)?,
        None => {
            curves::check(&mut check)?;
            batches::check(&mut check)?;
            files::check(&mut check)?;
        }
    }
    Ok(check)
}

/// Starts this program once for each back end that the CPU has.
fn on_each_backend() -> ExitCode {
    let run = |backend| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.env("BINCURVE_BACKEND", backend).status().unwrap()
    };
    let failures = bincurve::available_backends().filter(|&backend| !run(backend).success());
    u8::from(failures.count() > 0).into()
}

fn main() -> Result<ExitCode> {
    if std::env::args().any(|argument| argument == "each-backend") {
        return Ok(on_each_backend());
    }
    let thread = std::thread::Builder::new().stack_size(4 * STACK_LEN);
    let mut check = thread.spawn(run).unwrap().join().unwrap()?;
    check.faults.dedup();
    check.faults.iter().for_each(|fault| eprintln!("{fault}"));
    let (backend, faults) = (bincurve::backend()?, check.faults.len());
    println!(
        "{backend}: {} calls, {faults} secrets left behind",
        check.calls
    );
    Ok(u8::from(faults > 0).into())
}
