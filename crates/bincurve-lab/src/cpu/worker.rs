//! More threads, kept between multiplications: starting one costs more than the work.
//!
//! The caller posts a job and does its own half. If the worker has not taken the job by then, the
//! caller takes it back, so [`join`] finishes on one core, and where there is no worker at all.

use std::cell::Cell;
use std::hint::{black_box, spin_loop};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// It lives on the caller's stack, and `run` does not unwind.
struct Job<'a> {
    run: *mut (dyn FnMut() + Send + 'a),
    done: AtomicBool,
}

/// Aligned, so that no two workers watch the same cache line.
#[repr(align(128))]
struct Worker {
    /// The posted job. Whoever replaces it by null must run it.
    mailbox: AtomicPtr<Job<'static>>,
    thread: OnceLock<Option<Thread>>,
}

static WORKERS: [Worker; 7] = [const {
    Worker {
        mailbox: AtomicPtr::new(null_mut()),
        thread: OnceLock::new(),
    }
}; 7];

/// A worker exists only if there is a core for it.
fn start(index: usize) -> Option<Thread> {
    thread::available_parallelism()
        .ok()
        .filter(|cores| cores.get() > index + 1)?;
    let spawned = thread::Builder::new()
        .name("bincurve-lab".into())
        .spawn(move || work(&WORKERS[index].mailbox));
    spawned.ok().map(|handle| handle.thread().clone())
}

thread_local! {
    /// How many of this thread's jobs it ran itself, and how many a worker ran.
    static JOBS: Cell<[u64; 2]> = const { Cell::new([0; 2]) };
}

fn tally(by_worker: bool) {
    let mut jobs = JOBS.get();
    jobs[usize::from(by_worker)] += 1;
    JOBS.set(jobs);
}

/// The result of `work`, and whether it lacked cores: this thread had to run more than a tenth of
/// its jobs itself, or the worker's core is not a whole one.
pub(crate) fn watching_cores<T>(work: impl FnOnce() -> T) -> (T, bool) {
    JOBS.take();
    let result = work();
    let [alone, shared] = JOBS.take();
    (
        result,
        10 * alone > alone + shared || shared > 0 && is_a_core_shared(),
    )
}

/// A virtual core may be one hardware thread of a busy core, and the system need not say so.
fn is_a_core_shared() -> bool {
    let (here, there) = join(Some(0), slowdown, slowdown);
    here.max(there) > 4.0 / 3.0
}

/// The time of a loop that fills a core, over the best that it has ever taken.
pub(crate) fn slowdown() -> f64 {
    static BEST: AtomicU64 = AtomicU64::new(u64::MAX);
    let (mut words, start) = ([1_u64; 256], Instant::now());
    for _ in 0..256 {
        for word in black_box(&mut words) {
            *word ^= (*word << 13).wrapping_add(*word >> 7);
        }
    }
    let time = start.elapsed().as_nanos() as u64;
    time as f64 / BEST.fetch_min(time, Relaxed).min(time) as f64
}

/// How long the idle worker spins before it sleeps. Waking it takes longer than a multiplication.
const ALERT: Duration = Duration::from_micros(500);

fn work(mailbox: &AtomicPtr<Job<'static>>) {
    let mut last_job = Instant::now();
    loop {
        let posted = (0..256).any(|_| {
            spin_loop();
            !mailbox.load(Relaxed).is_null()
        });
        let job = if posted {
            mailbox.swap(null_mut(), Acquire)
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

/// Runs `here` on this thread and `there` on worker `index`, if any, or else after `here`.
/// So `there` may
/// wait for something that `here` makes, but not the other way round.
pub(crate) fn join<A, B: Send>(
    index: Option<usize>,
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut here, mut there, mut first, mut second) = (Some(here), Some(there), None, None);
    share(
        index,
        &mut || first = here.take().map(|here| here()),
        &mut || second = there.take().map(|there| there()),
    );
    first.zip(second).expect("each half ran once")
}

fn share(index: Option<usize>, here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send)) {
    let worker = index.and_then(|index| {
        let Worker { mailbox, thread } = &WORKERS[index];
        let thread = thread.get_or_init(|| start(index)).as_ref();
        if thread.is_none() {
            tally(false);
        }
        Some((mailbox, thread?))
    });
    let Some((mailbox, worker)) = worker else {
        here();
        return there();
    };
    let mut second = Ok(());
    let mut run = || second = catch_unwind(AssertUnwindSafe(&mut *there));
    let job = Job {
        run: &mut run,
        done: AtomicBool::new(false),
    };
    let address = (&raw const job).cast_mut().cast::<Job<'static>>();
    let posted = mailbox
        .compare_exchange(null_mut(), address, Release, Relaxed)
        .is_ok();
    worker.unpark();
    // Unwinding now would free the job under the worker.
    let first = catch_unwind(AssertUnwindSafe(here));
    let taken = posted
        && mailbox
            .compare_exchange(address, null_mut(), Relaxed, Relaxed)
            .is_err();
    tally(taken);
    if taken {
        wait_for(|| job.done.load(Acquire).then_some(()));
    } else if first.is_ok() {
        run();
    }
    if let Err(panic) = first.and(second) {
        resume_unwind(panic);
    }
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
                        assert_eq!(
                            join(Some(0), || sum(1), || sum(caller)),
                            (sum(1), sum(caller))
                        );
                    }
                });
            }
        });
    }

    #[test]
    fn only_work_for_several_cores_can_lack_them() {
        tally(false);
        assert_eq!(watching_cores(|| 7), (7, false));
        assert_eq!(watching_cores(|| tally(false)), ((), true));
    }

    #[test]
    fn a_panic_in_either_half_reaches_the_caller() {
        assert!(catch_unwind(|| join(Some(0), || panic!("here"), || ())).is_err());
        assert!(
            catch_unwind(|| join(Some(0), || thread::sleep(ALERT), || panic!("there"))).is_err()
        );
        assert_eq!(join(Some(0), || 1, || 2), (1, 2));
    }
}
