//! Intrinsics and the other threads, and with them all of the lab's `unsafe`.

#![allow(unsafe_code)]

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) mod binary;
pub(crate) mod column;
pub(crate) mod prime;
pub(crate) mod scanning;
pub(crate) mod unit;
pub(crate) mod worker;

/// Calls `body` with 0 to `N` − 1, for `N` ≤ 20, in straight-line code. The compiler does not
/// unroll an outer loop itself, and inner loops whose bounds depend on it then stay loops too.
#[inline(always)]
pub fn unrolled<const N: usize>(mut body: impl FnMut(usize)) {
    const { assert!(N <= 20) };
    macro_rules! steps {
        ($($i:literal)*) => {$(
            if const { $i < N } {
                body($i);
            }
        )*};
    }
    steps!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
}
