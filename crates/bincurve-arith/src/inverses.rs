//! Many inverses for the price of one and three products each (Montgomery 1987).
//!
//! The build script compiles this module too.

/// Inverts every value, none of them zero, and in constant time if `mul` and `invert` are. `scratch`
/// is at least as long, and is left with products of the values.
///
/// A factor that `invert` adds to its result reaches every inverse. One that `mul` adds cancels.
#[inline(always)]
pub fn invert_all<T: Copy>(
    values: &mut [T],
    scratch: &mut [T],
    mul: impl Fn(&T, &T) -> T,
    invert: impl FnOnce(&T) -> T,
) {
    let Some((first, rest)) = values.split_first_mut() else {
        return;
    };
    let (scratch, mut running) = (&mut scratch[..rest.len()], *first);
    for (value, before) in rest.iter().zip(&mut *scratch) {
        *before = running;
        running = mul(before, value);
    }
    running = invert(&running);
    for (value, before) in rest.iter_mut().zip(&*scratch).rev() {
        (running, *value) = (mul(&running, value), mul(&running, before));
    }
    *first = running;
}
