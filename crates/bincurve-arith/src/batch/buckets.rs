//! Sums of public affine points, sorted into buckets, at 5M + S for each addition.
//!
//! A bucket holds at most one point. A second takes it out, and the two wait as a job until there are
//! enough jobs to share an inversion; their sum then arrives at the bucket like any other point. So
//! jobs never depend on each other, however unevenly the points fall.
//!
//! A point travels as one two-lane value, x beside y. For the arithmetic, two jobs share the lanes.

use alloc::{vec, vec::Vec};

use crate::{
    Affine,
    cpu::hints::prefetch,
    field::{Lanes, Paired, Ring, TwoLanes},
    point::{Curve, Two},
};

/// The jobs that share an inversion.
const JOBS: usize = 1024;
/// The pairs of jobs that are finished together.
const BLOCK: usize = 16;
/// How many points ahead a bucket is fetched into the cache.
const AHEAD: usize = 24;

/// A point that starts a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<E>(pub E);

/// The sum of `point` and a second point, whose coordinates differ from it by `gap`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Job<E> {
    point: E,
    gap: E,
}

struct Queue<E> {
    jobs: Vec<Job<E>>,
    buckets: Vec<u32>,
}

/// The buckets and the queue that they fill, borrowed so that the count can stay in a register.
struct Intake<'a, E> {
    points: &'a mut [Aligned<E>],
    full: &'a mut [bool],
    jobs: &'a mut [Job<E>],
    buckets: &'a mut [u32],
    waiting: usize,
}

impl<'a, E: Copy> Intake<'a, E> {
    #[inline(always)]
    fn new(
        points: &'a mut [Aligned<E>],
        full: &'a mut [bool],
        queue: &'a mut Queue<E>,
        waiting: usize,
    ) -> Self {
        let (jobs, buckets) = (&mut queue.jobs[..=JOBS], &mut queue.buckets[..=JOBS]);
        Self {
            full: &mut full[..points.len()],
            points,
            jobs,
            buckets,
            waiting,
        }
    }

    /// Writes both the job and the bucket, and lets the flag say which counts: a branch here could
    /// not be predicted.
    #[inline(always)]
    fn put<R: Ring<El = E>>(&mut self, f: R, bucket: u32, point: E) {
        let (slot, full) = (
            &mut self.points[bucket as usize].0,
            &mut self.full[bucket as usize],
        );
        self.jobs[self.waiting] = Job {
            point,
            gap: f.add(point, core::mem::replace(slot, point)),
        };
        self.buckets[self.waiting] = bucket;
        self.waiting += usize::from(*full);
        *full ^= true;
    }
}

pub struct Buckets<'a, F: Paired> {
    curve: Curve<'a, F>,
    points: Vec<Aligned<Two<F>>>,
    full: Vec<bool>,
    /// The queue that is filling, with `waiting` jobs, and the one that is being worked on.
    queues: [Queue<Two<F>>; 2],
    waiting: usize,
    /// For each two jobs, dy times the dx of all jobs before; and then the slopes.
    slopes: Vec<Two<F>>,
}

/// Lane `LANE` of `a` beside the same lane of `b`.
#[inline(always)]
fn gather<L: TwoLanes, const LANE: usize>(f: L, a: &L::El, b: &L::El) -> L::El {
    f.join([f.lane(a, LANE), f.lane(b, LANE)])
}

impl<'a, F: Paired> Buckets<'a, F> {
    pub fn new(curve: Curve<'a, F>, count: usize) -> Self {
        let zero = curve.f.pair().zero();
        let queue = || Queue {
            jobs: vec![
                Job {
                    point: zero,
                    gap: zero
                };
                JOBS + 1
            ],
            buckets: vec![0; JOBS + 1],
        };
        Self {
            curve,
            points: vec![Aligned(zero); count],
            full: vec![false; count],
            queues: [queue(), queue()],
            waiting: 0,
            slopes: vec![zero; JOBS / 2],
        }
    }

    /// Adds each finite point, or its negative, to the bucket that is the size of its digit. A zero
    /// digit skips it.
    #[inline(always)]
    pub fn add(&mut self, digits: &[i16], points: &[Aligned<Two<F>>]) {
        let f = self.curve.f.pair();
        f.kernel(
            #[inline(always)]
            move || {
                let mut next = 0;
                while next < points.len() {
                    let mut intake = Intake::new(
                        &mut self.points,
                        &mut self.full,
                        &mut self.queues[0],
                        self.waiting,
                    );
                    while intake.waiting < JOBS && next < points.len() {
                        if let Some(&later) = digits.get(next + AHEAD) {
                            prefetch(intake.points, later.unsigned_abs().into());
                        }
                        let (digit, point) = (digits[next], &points[next].0);
                        next += 1;
                        if digit != 0 {
                            let negate = f.matches([0, u64::from(digit < 0)], 1);
                            let turn = f.keep(negate, f.join([f.lane(point, 0); 2]));
                            intake.put(f, digit.unsigned_abs().into(), f.add(*point, turn));
                        }
                    }
                    self.waiting = intake.waiting;
                    while self.waiting >= JOBS {
                        self.run_jobs(&points[next..]);
                    }
                }
            },
        );
    }

    /// Brings every sum up to date.
    pub fn settle(&mut self) {
        while self.waiting > 0 {
            self.run_jobs(&[]);
        }
    }

    /// Empties a settled bucket.
    #[inline(always)]
    pub fn take(&mut self, bucket: usize) -> Option<Aligned<Two<F>>> {
        core::mem::take(&mut self.full[bucket]).then_some(self.points[bucket])
    }

    /// Meanwhile fetches the `upcoming` points, since memory is idle while the multiplier works.
    #[inline(never)]
    fn run_jobs(&mut self, upcoming: &[Aligned<Two<F>>]) {
        self.queues.swap(0, 1);
        let mut count = core::mem::take(&mut self.waiting);
        while count > 0 {
            // An odd job out runs in both lanes.
            self.queues[1].jobs[count] = self.queues[1].jobs[count - 1];
            if self.find_slopes(count, upcoming) {
                return self.finish_jobs(count);
            }
            count = self.remove_exceptions(count);
        }
    }

    /// Fails if one of the jobs has dx = 0.
    #[inline(always)]
    fn find_slopes(&mut self, count: usize, upcoming: &[Aligned<Two<F>>]) -> bool {
        let (curve, f) = (self.curve, self.curve.f.pair());
        let pairs = self.queues[1].jobs[..count.next_multiple_of(2)]
            .as_chunks::<2>()
            .0;
        let slopes = &mut self.slopes[..pairs.len()];
        f.kernel(
            #[inline(always)]
            move || {
                let (mut running, mut fetched) = (f.one(), 0..);
                for ([a, b], slope) in pairs.iter().zip(slopes.iter_mut()) {
                    prefetch(upcoming, fetched.next().unwrap_or(0));
                    let before = running;
                    running = f.mul(before, gather::<_, 0>(f, &a.gap, &b.gap));
                    *slope = f.mul(before, gather::<_, 1>(f, &a.gap, &b.gap));
                }
                let [first, second] = f.split(running);
                if (curve.f.is_zero(first) | curve.f.is_zero(second)).bit() == 1 {
                    return false;
                }
                running = curve.invert_lanes(running);
                for ([a, b], slope) in pairs.iter().zip(slopes.iter_mut()).rev() {
                    prefetch(upcoming, fetched.next().unwrap_or(0));
                    let inverse = running;
                    running = f.mul(inverse, gather::<_, 0>(f, &a.gap, &b.gap));
                    *slope = f.mul(inverse, *slope);
                }
                true
            },
        )
    }

    /// Each loop holds one product, so that neighbouring products are independent.
    #[inline(always)]
    fn finish_jobs(&mut self, count: usize) {
        let Self {
            curve,
            points,
            full,
            queues: [filling, running],
            waiting,
            slopes,
        } = self;
        let f = curve.f.pair();
        f.kernel(
            #[inline(always)]
            move || {
                let pairs = running.jobs[..count.next_multiple_of(2)].as_chunks::<2>().0;
                let blocks = pairs.chunks(BLOCK).zip(slopes.chunks(BLOCK));
                let mut intake = Intake::new(points, full, filling, *waiting);
                let mut xs = [f.zero(); BLOCK];
                for ((pairs, slopes), buckets) in
                    blocks.zip(running.buckets[..count].chunks(2 * BLOCK))
                {
                    for &bucket in buckets {
                        prefetch(intake.points, bucket as usize);
                    }
                    for (([a, b], &slope), x) in pairs.iter().zip(slopes).zip(&mut xs) {
                        let offset =
                            f.add(gather::<_, 0>(f, &a.gap, &b.gap), f.load(&curve.group.a));
                        *x = f.add(f.sqr(slope), f.add(slope, offset));
                    }
                    for ((([a, b], &slope), &x), buckets) in
                        pairs.iter().zip(slopes).zip(&xs).zip(buckets.chunks(2))
                    {
                        let rise = f.mul(slope, f.add(x, gather::<_, 0>(f, &a.point, &b.point)));
                        let y = f.add(rise, f.add(x, gather::<_, 1>(f, &a.point, &b.point)));
                        intake.put(f, buckets[0], f.blend(x, f.swap(y)));
                        if let Some(&bucket) = buckets.get(1) {
                            intake.put(f, bucket, f.blend(f.swap(x), y));
                        }
                    }
                }
                *waiting = intake.waiting;
            },
        );
    }

    /// Deals with the jobs of equal and of opposite points, and returns how many others there are.
    #[cold]
    fn remove_exceptions(&mut self, count: usize) -> usize {
        let Self {
            curve,
            points,
            full,
            queues: [filling, running],
            waiting,
            ..
        } = self;
        let (f, pair) = (curve.f, curve.f.pair());
        let mut intake = Intake::new(points, full, filling, *waiting);
        let mut kept = 0;
        for i in 0..count {
            let (job, bucket) = (running.jobs[i], running.buckets[i]);
            if f.is_zero(pair.lane(&job.gap, 0)).bit() == 0 {
                (running.jobs[kept], running.buckets[kept]) = (job, bucket);
                kept += 1;
            } else if f.is_zero(pair.lane(&job.gap, 1)).bit() == 1 {
                let [x, y] = pair.split(job.point).map(|coordinate| f.store(coordinate));
                let p = curve.load(&Affine { x, y });
                let double = curve.store(&curve.sum(p, p));
                intake.put(
                    pair,
                    bucket,
                    pair.join([f.load(&double.x), f.load(&double.y)]),
                );
            }
        }
        *waiting = intake.waiting;
        kept
    }
}
