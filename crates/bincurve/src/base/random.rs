//! Sources of randomness.

use crate::Result;

/// A cryptographically secure random generator.
///
/// A closure that fills a buffer is one, which suits a hardware generator.
pub trait Random {
    /// Fills `out`, or fails with [`Error::Random`](crate::Error::Random).
    fn fill(&mut self, out: &mut [u8]) -> Result<()>;
}

impl<F: FnMut(&mut [u8]) -> Result<()>> Random for F {
    fn fill(&mut self, out: &mut [u8]) -> Result<()> {
        self(out)
    }
}

/// The operating system's generator.
#[cfg(feature = "getrandom")]
#[derive(Clone, Copy, Debug, Default)]
pub struct OsRandom;

#[cfg(feature = "getrandom")]
impl Random for OsRandom {
    fn fill(&mut self, out: &mut [u8]) -> Result<()> {
        getrandom::fill(out).map_err(|_| crate::Error::Random)
    }
}

/// Makes a generator from `rand_core` 0.10 a [`Random`].
#[cfg(feature = "rand_core-0_10")]
pub struct RandCore<R>(pub R);

#[cfg(feature = "rand_core-0_10")]
impl<R: rand_core::TryCryptoRng> Random for RandCore<R> {
    fn fill(&mut self, out: &mut [u8]) -> Result<()> {
        self.0.try_fill_bytes(out).map_err(|_| crate::Error::Random)
    }
}
