//! A subfield that counts the three costs of Lim and Hwang's Table 6.

use super::Subfield;
use std::cell::Cell;

/// The names of the counts. As in the paper, a product by ω is not a multiplication.
pub const COUNTS: [&str; 3] = [
    "subfield_multiplications",
    "reductions",
    "subfield_inversions",
];

const MULTIPLICATIONS: usize = 0;
const REDUCTIONS: usize = 1;
const INVERSIONS: usize = 2;

pub struct Counting<S> {
    inner: S,
    counts: [Cell<u64>; 3],
}

impl<S> Counting<S> {
    pub fn new(inner: S) -> Self {
        Counting {
            inner,
            counts: Default::default(),
        }
    }

    /// The named counts since the last call.
    pub fn take(&self) -> impl Iterator<Item = (&'static str, u64)> {
        COUNTS
            .into_iter()
            .zip(self.counts.each_ref().map(Cell::take))
    }
}

/// Passes methods on to the inner subfield, adding one to the named counter if there is one.
macro_rules! forward {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $out:ty $(, $counter:ident)?;)*) => {$(
        #[inline(never)]
        fn $name(&self $(, $arg: $type)*) -> $out {
            $(self.counts[$counter].update(|count| count + 1);)?
            self.inner.$name($($arg),*)
        }
    )*};
}

impl<S: Subfield> Subfield for Counting<S> {
    type El = S::El;
    type Wide = S::Wide;

    forward! {
        fn degree() -> usize;
        fn one() -> S::El;
        fn omega() -> S::El;
        fn add(a: S::El, b: S::El) -> S::El;
        fn sub(a: S::El, b: S::El) -> S::El;
        fn widen(a: S::El) -> S::Wide;
        fn join(high: S::El, low: S::El) -> S::Wide;
        fn mul_wide(a: S::El, b: S::El) -> S::Wide, MULTIPLICATIONS;
        fn add_wide(a: S::Wide, b: S::Wide) -> S::Wide;
        fn sub_wide(a: S::Wide, b: S::Wide) -> S::Wide;
        fn times_omega(a: S::Wide) -> S::Wide;
        fn headroom(count: usize) -> S::Wide;
        fn reduce(a: S::Wide) -> S::El, REDUCTIONS;
        fn invert_by_euclid(a: S::El) -> S::El, INVERSIONS;
        fn invert(a: S::El) -> S::El, INVERSIONS;
    }
}
