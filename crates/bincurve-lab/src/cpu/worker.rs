//! A second thread, kept between multiplications: starting one costs more than the work.
//!
//! The caller posts a job and does its own half. If the worker has not taken the job by then, the
//! caller takes it back, so [`join`] finishes on one core, and where there is no worker at all.

use std::hint::spin_loop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// It lives on the caller's stack, and `run` does not unwind.
struct Job<'a> {
    run: *mut (dyn FnMut() + Send + 'a),
    done: AtomicBool,
}

/// The posted job. Whoever replaces it by null must run it.
static POSTED: AtomicPtr<Job<'static>> = AtomicPtr::new(null_mut());

static WORKER: LazyLock<Option<Thread>> = LazyLock::new(|| {
    thread::available_parallelism()
        .ok()
        .filter(|cores| cores.get() > 1)?;
    let spawned = thread::Builder::new()
        .name("bincurve-lab".into())
        .spawn(work);
    spawned.ok().map(|handle| handle.thread().clone())
});

/// How long the idle worker spins before it sleeps. Waking it takes longer than a multiplication.
const ALERT: Duration = Duration::from_micros(500);

fn work() {
    let mut last_job = Instant::now();
    loop {
        let posted = (0..256).any(|_| {
            spin_loop();
            !POSTED.load(Relaxed).is_null()
        });
        let job = if posted {
            POSTED.swap(null_mut(), Acquire)
        } else {
            null_mut()
        };
        if !job.is_null() {
            // SAFETY: the swap made this thread the only one to run the job, and `join` keeps the
            // job and all that it borrows alive until it sees `done`, the last thing touched here.
            unsafe {
                (*(*job).run)();
                (*job).done.store(true, Release);
            }
            last_job = Instant::now();
        } else if last_job.elapsed() > ALERT {
            thread::park();
            last_job = Instant::now();
        }
    }
}

/// Spins until `ready` gives a value, and gives way to other threads if that takes long.
pub(crate) fn wait_for<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let mut spins = 0u32;
    loop {
        if let Some(value) = ready() {
            return value;
        }
        spins = spins.saturating_add(1);
        if spins < 4096 {
            spin_loop()
        } else {
            thread::yield_now()
        }
    }
}

/// Runs `here` on this thread and `there` on the worker, or else after `here`. So `there` may
/// wait for something that `here` makes, but not the other way round.
pub(crate) fn join<A, B: Send>(
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    let Some(worker) = &*WORKER else {
        return (here(), there());
    };
    let (mut there, mut second) = (Some(there), None);
    let mut run = || {
        second = there
            .take()
            .map(|there| catch_unwind(AssertUnwindSafe(there)))
    };
    let job = Job {
        run: &mut run,
        done: AtomicBool::new(false),
    };
    let address = (&raw const job).cast_mut().cast::<Job<'static>>();
    let posted = POSTED
        .compare_exchange(null_mut(), address, Release, Relaxed)
        .is_ok();
    worker.unpark();
    // Unwinding now would free the job under the worker.
    let first = catch_unwind(AssertUnwindSafe(here));
    if posted
        && POSTED
            .compare_exchange(address, null_mut(), Relaxed, Relaxed)
            .is_err()
    {
        wait_for(|| job.done.load(Acquire).then_some(()));
    } else if first.is_ok() {
        run();
    }
    let first = first.unwrap_or_else(|panic| resume_unwind(panic));
    let second = second.expect("one of the two threads ran the job");
    (first, second.unwrap_or_else(|panic| resume_unwind(panic)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_callers_each_get_their_own_results() {
        thread::scope(|scope| {
            for caller in 0..4u64 {
                scope.spawn(move || {
                    for n in 0..300 {
                        let sum = |step: u64| (0..n).map(|i| i * step).sum::<u64>();
                        assert_eq!(join(|| sum(1), || sum(caller)), (sum(1), sum(caller)));
                    }
                });
            }
        });
    }

    #[test]
    fn a_panic_in_either_half_reaches_the_caller() {
        assert!(catch_unwind(|| join(|| panic!("here"), || ())).is_err());
        assert!(catch_unwind(|| join(|| thread::sleep(ALERT), || panic!("there"))).is_err());
        assert_eq!(join(|| 1, || 2), (1, 2));
    }
}
