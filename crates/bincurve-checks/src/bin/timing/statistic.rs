//! What the differences between paired times say.
//!
//! A coin decides which call of a pair comes first. So if the class does not matter, each difference
//! is as likely to be negative as positive, however the machine's speed drifts. For any odd function
//! d of the differences, t = Σd/√Σd² then exceeds x in size with a probability below 2·exp(−x²/2)
//! (Hoeffding 1963). Here d clips the difference, so that interrupts weigh little.

/// Chance passes this |t| in fewer than one test of 40,000.
const THRESHOLD: f64 = 5.0;
/// The part of the blocks that each view keeps, fastest first, and the part of their differences that
/// it leaves unclipped. The first view is the sharpest on a shared machine. The last suits a large
/// leak in few calls.
const VIEWS: [(f64, f64); 3] = [(0.25, 0.5), (1.0, 0.5), (1.0, 0.95)];

/// Pairs of calls that were timed within a short while.
#[derive(Default)]
pub struct Block {
    /// The nanoseconds of all calls, which say how busy the machine was and nothing of the coins.
    pub total: i64,
    /// For each pair, the nanoseconds by which the special class took longer.
    pub differences: Vec<i64>,
}

/// How much longer one class takes than the other.
#[derive(Clone, Copy)]
pub struct Finding {
    /// The gap in standard deviations of chance.
    pub t: f64,
    /// The typical difference, in nanoseconds.
    pub gap: f64,
    /// The smallest gap that would have counted as a difference.
    pub resolution: f64,
}

impl Finding {
    /// The sharpest view that shows a difference, or the sharpest of all. There must be a pair.
    pub fn of(mut blocks: Vec<Block>) -> Self {
        blocks.sort_by_key(|block| block.total);
        let mut views = VIEWS.map(|(kept, unclipped)| {
            let kept = &blocks[..(blocks.len() as f64 * kept).ceil() as usize];
            let differences = kept.iter().flat_map(|block| &block.differences);
            Self::clipped(&differences.copied().collect::<Vec<_>>(), unclipped)
        });
        views.sort_by(|a, b| a.resolution.total_cmp(&b.resolution));
        (views.into_iter().find(|view| view.differs())).unwrap_or(views[0])
    }

    fn clipped(differences: &[i64], unclipped: f64) -> Self {
        let mut sizes: Vec<i64> = differences.iter().map(|d| d.abs()).collect();
        sizes.sort_unstable();
        // The clock ticks in steps, so the limit is at least one step.
        let step = sizes.iter().copied().find(|&size| size > 1).unwrap_or(1);
        let limit = sizes[(sizes.len() as f64 * unclipped) as usize].max(step);
        let clipped = differences.iter().map(|&d| d.clamp(-limit, limit) as f64);
        let (sum, squares) = clipped.fold((0.0, 0.0), |(s, q), d| (s + d, q + d * d));
        let spread = f64::sqrt(squares).max(1.0);
        // A shift of all differences moves only those that are not clipped.
        let free = sizes.len() as f64 * unclipped;
        Self {
            t: sum / spread,
            gap: sum / free,
            resolution: THRESHOLD * spread / free,
        }
    }

    /// Whether the classes differ.
    pub fn differs(self) -> bool {
        self.t.abs() > THRESHOLD
    }
}

#[cfg(test)]
mod tests {
    use bincurve_testkit::SeededRng;

    use super::{Block, Finding};

    /// Jitter of up to 100 ns, an interrupt in one call of 50, and `leak` in one pair of `every`. Two
    /// blocks in three are `busy` times as noisy.
    fn simulate(leak: i64, every: usize, busy: usize) -> Finding {
        let mut rng = SeededRng::new(1);
        let mut block = |jitter: usize| {
            let mut time = || (rng.below(jitter) + 50_000 * usize::from(rng.below(50) == 0)) as i64;
            let mut block = Block::default();
            for i in 0..100 {
                let (special, random) = (time() + if i % every == 0 { leak } else { 0 }, time());
                block.total += special + random;
                block.differences.push(special - random);
            }
            block
        };
        let jitters = [100, 100 * busy, 100 * busy].into_iter().cycle();
        Finding::of(jitters.take(1000).map(&mut block).collect())
    }

    #[test]
    fn noise_alone_is_no_difference() {
        assert!(!simulate(0, 1, 1).differs());
        assert!(!simulate(0, 1, 100).differs());
    }

    #[test]
    fn a_leak_far_below_the_noise_is_found_with_its_sign_and_size() {
        for (leak, busy) in [(-3, 1), (3, 1), (3, 100)] {
            let found = simulate(leak, 1, busy);
            assert!(found.differs() && (found.gap - leak as f64).abs() < 1.0);
        }
    }

    #[test]
    fn a_leak_in_few_calls_is_found() {
        assert!(simulate(2_000, 50, 1).differs());
    }
}
