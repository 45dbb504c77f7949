//! Sums of public affine points, sorted into buckets, at 5M + S for each addition.
//!
//! A bucket holds at most one point. A second takes it out, and the two wait as a job until there are
//! enough jobs to share an inversion; their sum then arrives at the bucket like any other point. So
//! jobs never depend on each other, however unevenly the points fall.

use alloc::{vec, vec::Vec};

use crate::{
    Affine,
    field::{Lanes, Paired, Ring},
    point::{Curve, Two},
};

/// The jobs that share an inversion.
const JOBS: usize = 1024;
/// The pairs of jobs that are finished together.
const BLOCK: usize = 16;

/// (x, y) + (x + dx, y + dy).
#[derive(Clone, Copy)]
struct Job<E> {
    x: E,
    y: E,
    dx: E,
    dy: E,
}

struct Store<E> {
    points: Vec<[E; 2]>,
    full: Vec<bool>,
    jobs: Vec<Job<E>>,
    targets: Vec<usize>,
    waiting: usize,
}

impl<E: Copy> Store<E> {
    /// Writes both the job and the bucket, and lets the flag say which counts: a branch here could not
    /// be predicted.
    #[inline(always)]
    fn put<R: Ring<El = E>>(&mut self, f: R, bucket: usize, [x, y]: [E; 2]) {
        let [old_x, old_y] = core::mem::replace(&mut self.points[bucket], [x, y]);
        self.jobs[self.waiting] = Job {
            x,
            y,
            dx: f.add(x, old_x),
            dy: f.add(y, old_y),
        };
        self.targets[self.waiting] = bucket;
        self.waiting += usize::from(self.full[bucket]);
        self.full[bucket] ^= true;
    }
}

pub struct Buckets<'a, F: Paired> {
    curve: Curve<'a, F>,
    store: Store<F::El>,
    /// The jobs being worked on, and their buckets.
    running: (Vec<Job<F::El>>, Vec<usize>),
    /// For each two jobs, dy times the dx of all jobs before; and then the slopes.
    slopes: Vec<Two<F>>,
}

impl<'a, F: Paired> Buckets<'a, F> {
    pub fn new(curve: Curve<'a, F>, count: usize) -> Self {
        let zero = curve.f.zero();
        let queue = || {
            (
                vec![
                    Job {
                        x: zero,
                        y: zero,
                        dx: zero,
                        dy: zero
                    };
                    JOBS + 1
                ],
                vec![0; JOBS + 1],
            )
        };
        let (jobs, targets) = queue();
        let store = Store {
            points: vec![[zero; 2]; count],
            full: vec![false; count],
            jobs,
            targets,
            waiting: 0,
        };
        Self {
            curve,
            store,
            running: queue(),
            slopes: vec![curve.f.pair().zero(); JOBS / 2],
        }
    }

    /// Adds a finite point to a bucket.
    #[inline(always)]
    pub fn add(&mut self, bucket: usize, point: [F::El; 2]) {
        self.store.put(self.curve.f, bucket, point);
        while self.store.waiting >= JOBS {
            self.run_jobs();
        }
    }

    /// Brings every sum up to date.
    pub fn settle(&mut self) {
        while self.store.waiting > 0 {
            self.run_jobs();
        }
    }

    /// Empties a settled bucket.
    #[inline(always)]
    pub fn take(&mut self, bucket: usize) -> Option<[F::El; 2]> {
        core::mem::take(&mut self.store.full[bucket]).then_some(self.store.points[bucket])
    }

    #[inline(never)]
    fn run_jobs(&mut self) {
        core::mem::swap(&mut self.store.jobs, &mut self.running.0);
        core::mem::swap(&mut self.store.targets, &mut self.running.1);
        let mut count = core::mem::take(&mut self.store.waiting);
        while count > 0 && !self.try_jobs(count) {
            count = self.remove_exceptions(count);
        }
    }

    /// Does the running jobs, unless one of them has dx = 0.
    #[inline(always)]
    fn try_jobs(&mut self, count: usize) -> bool {
        let Self {
            curve,
            store,
            running: (jobs, targets),
            slopes,
        } = self;
        let (single, f) = (curve.f, curve.f.pair());
        // An odd job out runs in both lanes.
        jobs[count] = jobs[count - 1];
        let pairs = jobs[..count.next_multiple_of(2)].as_chunks::<2>().0;
        f.kernel(
            #[inline(always)]
            move || {
                let mut running = f.one();
                for ([a, b], slope) in pairs.iter().zip(slopes.iter_mut()) {
                    let before = running;
                    running = f.mul(before, f.join([a.dx, b.dx]));
                    *slope = f.mul(before, f.join([a.dy, b.dy]));
                }
                let [first, second] = f.split(running);
                if (single.is_zero(first) | single.is_zero(second)).bit() == 1 {
                    return false;
                }
                running = curve.invert_lanes(running);
                for ([a, b], slope) in pairs.iter().zip(slopes.iter_mut()).rev() {
                    let inverse = running;
                    running = f.mul(inverse, f.join([a.dx, b.dx]));
                    *slope = f.mul(inverse, *slope);
                }
                // One product to a loop, so that neighbouring products are independent.
                let coefficient = f.load(&curve.group.a);
                let blocks = pairs.chunks(BLOCK).zip(slopes.chunks(BLOCK));
                for ((pairs, slopes), targets) in blocks.zip(targets[..count].chunks(2 * BLOCK)) {
                    let mut sums = [[f.zero(); 2]; BLOCK];
                    for (([a, b], &slope), [x, _]) in pairs.iter().zip(slopes).zip(&mut sums) {
                        let offset = f.add(f.join([a.dx, b.dx]), coefficient);
                        *x = f.add(f.sqr(slope), f.add(slope, offset));
                    }
                    for (([a, b], &slope), [x, y]) in pairs.iter().zip(slopes).zip(&mut sums) {
                        let rise = f.mul(slope, f.add(*x, f.join([a.x, b.x])));
                        *y = f.add(rise, f.add(*x, f.join([a.y, b.y])));
                    }
                    for (targets, &[x, y]) in targets.chunks(2).zip(&sums) {
                        let (x, y) = (f.split(x), f.split(y));
                        store.put(single, targets[0], [x[0], y[0]]);
                        if let Some(&target) = targets.get(1) {
                            store.put(single, target, [x[1], y[1]]);
                        }
                    }
                }
                true
            },
        )
    }

    /// Deals with the jobs of equal and of opposite points, and returns how many others there are.
    #[cold]
    fn remove_exceptions(&mut self, count: usize) -> usize {
        let Self {
            curve,
            store,
            running: (jobs, targets),
            ..
        } = self;
        let f = curve.f;
        let mut kept = 0;
        for i in 0..count {
            let (job, target) = (jobs[i], targets[i]);
            if f.is_zero(job.dx).bit() == 0 {
                (jobs[kept], targets[kept]) = (job, target);
                kept += 1;
            } else if f.is_zero(job.dy).bit() == 1 {
                let p = curve.load(&Affine {
                    x: f.store(job.x),
                    y: f.store(job.y),
                });
                let double = curve.store(&curve.sum(p, p));
                store.put(f, target, [f.load(&double.x), f.load(&double.y)]);
            }
        }
        kept
    }
}
