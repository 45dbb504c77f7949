//! Checks the number of points that a curve's definition claims, in any characteristic.

use num_bigint::BigUint;

use crate::base::random::Random;

pub(crate) const WRONG_COFACTOR: &str = "the cofactor is not that of the curve: the order times the cofactor must be its number of points";

/// A curve by its abscissas, which are numbered from 0.
pub(crate) trait Abscissas {
    fn field_size(&self) -> BigUint;
    /// How many points have this x: 2; 1, of order two; or 0, and then the quadratic twist has 2.
    fn points_with(&self, x: &BigUint) -> u32;
    /// Whether kP is infinity for the two points with this x, on the curve or on its twist.
    fn annihilates(&self, k: &BigUint, x: &BigUint) -> bool;
}

/// Up to this size of field the points are counted.
const SMALL: u32 = 1 << 10;

/// A wrong count passes each trial with a probability of about 3/4 at most.
const TRIALS: usize = 96;

/// Whether there are n·h points, given that some point has order n and that n·h is within Hasse's
/// bounds. For q > 49, only the true count is a multiple of every point's order and leaves for the
/// twist a count that is one too (Mestre; Cremona and Sutherland 2010).
pub(crate) fn is_right(curve: &dyn Abscissas, n: &BigUint, h: &BigUint) -> bool {
    let (q, claimed) = (curve.field_size(), n * h);
    if n * n > &q * 16u8 {
        // Hasse's bounds hold no other multiple of n.
        return true;
    }
    if let Ok(q @ ..=SMALL) = u32::try_from(&q) {
        let finite: u32 = (0..q).map(|x| curve.points_with(&x.into())).sum();
        return claimed == (finite + 1).into();
    }
    let (twisted, mut random) = ((&q + 1u8) * 2u8 - &claimed, Random::new(9));
    (0..TRIALS)
        .map(|_| random.below(&q))
        .all(|x| match curve.points_with(&x) {
            0 => curve.annihilates(&twisted, &x),
            1 => !claimed.bit(0),
            _ => curve.annihilates(&claimed, &x),
        })
}
