//! The same operations under a trace, for the machine code that Valgrind cannot run.
//!
//! Each case runs once with its real secrets, which records the address of every instruction, the
//! registers behind every data address, and the mask of every load and store. It then runs again
//! with every marked value changed and every declassified one as before, and must repeat the record.

#![allow(unsafe_code)]

mod context;
mod plan;
mod planted;
mod stepper;

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use bincurve::Result;
use bincurve_checks::Seeded;

use self::stepper::{Leak, Outcome, Secrets, Stepper};
use crate::cases;
use crate::memcheck::Marked;

static TRACING: AtomicBool = AtomicBool::new(false);

fn set_tracing() {
    TRACING.store(true, Relaxed);
}

/// Starts or pauses the trace.
#[inline(always)]
fn toggle() {
    if TRACING.load(Relaxed) {
        // SAFETY: the stepper handles the trap, and changes no register.
        unsafe { std::arch::asm!("int3") };
    }
}

/// Runs work on public values at full speed.
pub fn untraced<T>(work: impl FnOnce() -> T) -> T {
    toggle();
    let result = work();
    toggle();
    result
}

/// The outcome of the first run that leaks, or else of the last.
fn trace(name: &str, case: &dyn Fn(&mut Marked) -> Result<()>, others: &[Secrets]) -> Outcome {
    let run = || case(&mut Marked(Seeded::new(9))).is_ok();
    // Whatever is computed on first use is public, and is left out this way.
    assert!(run(), "{name} fails");
    let mut outcome = Outcome::default();
    for &secrets in [Secrets::Real].iter().chain(others) {
        outcome =
            Stepper::run(secrets, &run).unwrap_or_else(|| panic!("{name} fails on {secrets:?}"));
        if outcome.leak.is_some() {
            break;
        }
        let has_effect = secrets == Secrets::Real || outcome.replaced > 0;
        assert!(has_effect, "other secrets change nothing in {name}");
    }
    outcome
}

/// The file and the offset of an address, as `addr2line` takes them.
fn place(address: u64) -> String {
    // SAFETY: zeros are a valid `Dl_info`, and a call that succeeds puts a string in it.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        assert_ne!(libc::dladdr(address as _, &mut info), 0);
        let file = std::ffi::CStr::from_ptr(info.dli_fname).to_string_lossy();
        format!("{file} {:#x}", address - info.dli_fbase as u64)
    }
}

/// Traces the cases whose names hold one of the filters, or all of them. `--thorough` takes every
/// batch at full size, and tiny keys everywhere.
pub fn main(backend: &str, arguments: &[String]) -> ExitCode {
    let (flags, filters): (Vec<_>, Vec<_>) = arguments.iter().partition(|a| *a == "--thorough");
    Stepper::install();
    for (name, is_right, leak) in planted::leaks(backend) {
        let found = trace(name, &|rng| planted::plant(leak, rng), &[Secrets::Random]).leak;
        assert!(
            found.is_some_and(is_right),
            "a planted {name} gave {found:?}"
        );
        println!("{backend}: found the planted {name}");
    }
    let (mut count, mut instructions, mut leaks) = (0, 0, 0);
    for case in cases::traced(!flags.is_empty()) {
        if !filters.is_empty() && !filters.iter().any(|filter| case.name.contains(*filter)) {
            continue;
        }
        let others = &[Secrets::Random, Secrets::Sparse][..1 + usize::from(case.with_tiny_keys)];
        let (start, outcome) = (Instant::now(), trace(&case.name, &case.run, others));
        let verdict = match outcome.leak {
            None => format!("{} instructions", outcome.instructions),
            Some(Leak::Branch(at)) => format!("LEAK: a secret decides the branch at {}", place(at)),
            Some(Leak::Operand(at)) => {
                format!("LEAK: a secret address or mask from {} on", place(at))
            }
        };
        println!(
            "{backend}: {}: {verdict} ({:.1?})",
            case.name,
            start.elapsed()
        );
        (count, instructions) = (count + 1, instructions + outcome.instructions);
        leaks += u32::from(outcome.leak.is_some());
    }
    assert!(count > 0, "no case has such a name");
    println!("{backend}: {count} cases, {instructions} instructions, {leaks} leaks");
    ExitCode::from(u8::from(leaks > 0))
}
