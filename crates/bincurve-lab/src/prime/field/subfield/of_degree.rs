//! A subfield whose n was given at run time, with that n compiled in.

use super::Subfield;
use crate::cpu::unrolled;

/// The inner subfield's degree must be `N`.
pub struct OfDegree<'a, S, const N: usize>(pub &'a S);

macro_rules! forward {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $out:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self $(, $arg: $type)*) -> $out {
            self.0.$name($($arg),*)
        }
    )*};
}

impl<S: Subfield, const N: usize> Subfield for OfDegree<'_, S, N> {
    type El = S::El;
    type Wide = S::Wide;

    #[inline(always)]
    fn degree(&self) -> usize {
        N
    }

    #[inline(always)]
    fn for_each_index(&self, body: impl FnMut(usize)) {
        unrolled::<N>(body);
    }

    #[inline(always)]
    fn reduce(&self, a: S::Wide) -> S::El {
        self.0.reduce_in_line(a)
    }

    forward! {
        fn one() -> S::El;
        fn omega() -> S::El;
        fn add(a: S::El, b: S::El) -> S::El;
        fn sub(a: S::El, b: S::El) -> S::El;
        fn widen(a: S::El) -> S::Wide;
        fn join(high: S::El, low: S::El) -> S::Wide;
        fn mul_wide(a: S::El, b: S::El) -> S::Wide;
        fn add_wide(a: S::Wide, b: S::Wide) -> S::Wide;
        fn sub_wide(a: S::Wide, b: S::Wide) -> S::Wide;
        fn times_omega(a: S::Wide) -> S::Wide;
        fn headroom(count: usize) -> S::Wide;
        fn invert_by_euclid(a: S::El) -> S::El;
    }
}
