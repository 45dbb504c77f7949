//! Seeded inputs, so that every run counts and times the same work.

use num_bigint::BigUint;

/// SplitMix64 (Steele, Lea and Flood 2014). Predictable by design.
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// One of the lab's numbered streams, under the user's seed.
    pub fn seeded(stream: u64, seed: u64) -> Self {
        Self(stream ^ seed.rotate_left(32))
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// An integer below a nonzero bound.
    pub fn below(&mut self, bound: &BigUint) -> BigUint {
        let digits = bound.bits().div_ceil(32) + 2;
        BigUint::new((0..digits).map(|_| self.word() as u32).collect()) % bound
    }
}
