//! The fields of the portable back end: elements in plain words, always fully reduced.
//!
//! A product takes a thousand instructions or more, so calling it costs nothing that shows. The
//! formulas are therefore compiled for at most three widths of element, and reach the field's own
//! [`Code`] through a pointer that is found once for each operation.

#[cfg(feature = "general")]
mod general;
mod karatsuba;
mod polynomial;
mod tuned;

use super::{Field, Paired, Ring, Twin, power};
use crate::{
    MAX_WORDS, Modulus, Words,
    ct::Mask,
    params::{Tier, tuned_fields},
};

/// The routines of one field, on elements of `W` words. Words beyond the field's own are zero.
pub struct Code<const W: usize> {
    mul: fn(&Modulus, &[u64; W], &[u64; W]) -> [u64; W],
    sqr: fn(&Modulus, &[u64; W]) -> [u64; W],
}

/// A field of at most `W` words on the portable back end.
#[derive(Clone, Copy)]
pub struct Flat<'a, const W: usize> {
    modulus: &'a Modulus,
    code: &'static Code<W>,
}

/// The words in which an element of so many bits is held.
const fn width(bits: usize) -> usize {
    match bits.div_ceil(64) {
        ..=4 if MAX_WORDS > 4 => 4,
        5 => 5,
        _ => MAX_WORDS,
    }
}

/// Something to do in a field, whatever its width.
pub trait Visitor {
    type Output;
    fn visit<const W: usize>(self, f: Flat<'_, W>) -> Self::Output;
}

/// The code of a tuned field.
macro_rules! tuned_code {
    ($m:literal, $width:expr) => {
        &const {
            use polynomial::{limb_bits, limbs};
            tuned::code::<$m, { limb_bits($m) }, { limbs($m) }, $width>()
        }
    };
}

/// Gives `visitor` the field of `modulus`.
#[inline(always)]
pub fn visit<V: Visitor>(modulus: &Modulus, visitor: V) -> V::Output {
    macro_rules! arms {
        ($($built:ident $shape:ident $m:literal $lower:tt),*) => {
            arms!($($built $m),*; 2 3 4 5 6 7 8 9)
        };
        ($($built:ident $m:literal),*; $($words:literal)*) => {
            match (modulus.tier, modulus.degree, modulus.words()) {
                $(#[cfg($built)]
                (Tier::Tuned, $m, _) => {
                    visitor.visit(Flat { modulus, code: tuned_code!($m, { width($m) }) })
                })*
                $(#[cfg(feature = "general")]
                (Tier::General, _, $words) => {
                    const CODE: Code<{ width(64 * $words) }> =
                        general::code::<{ 64 * $words }, { general::limbs($words) }, _>();
                    visitor.visit(Flat { modulus, code: &CODE })
                })*
                _ => unreachable!("a modulus exists only if its field is built"),
            }
        };
    }
    tuned_fields!([arms])
}

impl<const W: usize> Flat<'_, W> {
    /// In a build of one field this is a constant. The compiler then sees what each call reads, and
    /// makes no copies of its operands.
    #[inline(always)]
    #[allow(unreachable_code)]
    fn code(self) -> &'static Code<W> {
        macro_rules! only {
            ($($built:ident $shape:ident $m:literal $lower:tt),*) => {$(
                #[cfg(all(one_field, $built))]
                return tuned_code!($m, W);
            )*};
        }
        tuned_fields!([only]);
        self.code
    }
}

#[cfg_attr(compact, inline(never))]
#[cfg_attr(not(compact), inline(always))]
fn xor<const W: usize>(a: &[u64; W], b: &[u64; W]) -> [u64; W] {
    let mut sum = [0; W];
    for i in 0..W {
        sum[i] = a[i] ^ b[i];
    }
    sum
}

#[cfg_attr(compact, inline(never))]
#[cfg_attr(not(compact), inline(always))]
fn select<const W: usize>(mask: Mask, if_set: &[u64; W], if_clear: &[u64; W]) -> [u64; W] {
    let mut chosen = [0; W];
    for i in 0..W {
        chosen[i] = mask.select(if_set[i], if_clear[i]);
    }
    chosen
}

/// The same polynomial in more words, or in fewer if the rest are zero.
#[inline(always)]
fn resized<const W: usize>(a: &[u64]) -> [u64; W] {
    let (mut out, count) = ([0; W], W.min(a.len()));
    out[..count].copy_from_slice(&a[..count]);
    out
}

impl<const W: usize> Ring for Flat<'_, W> {
    type El = [u64; W];
    type Wide = [u64; W];

    #[inline(never)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
    #[inline(always)]
    fn load(self, a: &Words) -> [u64; W] {
        resized(a)
    }
    #[inline(always)]
    fn zero(self) -> [u64; W] {
        [0; W]
    }
    #[inline(always)]
    fn add(self, a: [u64; W], b: [u64; W]) -> [u64; W] {
        xor(&a, &b)
    }
    #[inline(always)]
    fn mul_wide(self, a: [u64; W], b: [u64; W]) -> [u64; W] {
        (self.code().mul)(self.modulus, &a, &b)
    }
    #[inline(always)]
    fn sqr_wide(self, a: [u64; W]) -> [u64; W] {
        (self.code().sqr)(self.modulus, &a)
    }
    #[inline(always)]
    fn add_wide(self, a: [u64; W], b: [u64; W]) -> [u64; W] {
        self.add(a, b)
    }
    #[inline(always)]
    fn reduce(self, a: [u64; W]) -> [u64; W] {
        a
    }
    #[inline(always)]
    fn select(self, mask: Mask, if_set: [u64; W], if_clear: [u64; W]) -> [u64; W] {
        select(mask, &if_set, &if_clear)
    }
}

impl<const W: usize> Field for Flat<'_, W> {
    #[inline(always)]
    fn degree(self) -> usize {
        self.modulus.degree
    }
    #[inline(always)]
    fn store(self, a: [u64; W]) -> Words {
        resized(&a)
    }
    fn sqrt(self, a: [u64; W]) -> [u64; W] {
        if cfg!(compact) {
            return self.sqr_n(a, self.degree() - 1);
        }
        // a = e(z²) + z·o(z²) has the root e + √z·o.
        let (mut even, mut odd) = ([0; W], [0; W]);
        for (i, word) in a.into_iter().enumerate() {
            even[i / 2] |= power::even_bits(word) << (32 * (i % 2));
            odd[i / 2] |= power::even_bits(word >> 1) << (32 * (i % 2));
        }
        self.add(even, self.mul(odd, self.load(&self.modulus.root_z)))
    }
    #[inline]
    fn trace(self, a: [u64; W]) -> u64 {
        self.modulus.trace(&self.store(a))
    }
    /// Without vector registers, a matrix costs as much as some eighty squarings, and saves nothing.
    #[inline(never)]
    fn sqr_n(self, mut a: [u64; W], count: usize) -> [u64; W] {
        for _ in 0..count {
            a = self.sqr(a);
        }
        a
    }
}

impl<const W: usize> Paired for Flat<'_, W> {
    type Pair = Twin<Self>;
    type Mover = Twin<Self>;

    #[inline(always)]
    fn entry_bytes(self) -> usize {
        32 * self.modulus.words().div_ceil(2)
    }
    #[inline(always)]
    fn read_lane(self, entry: &[u8], lane: usize) -> [u64; W] {
        let (mut out, words) = ([0; W], entry[..self.entry_bytes()].as_chunks().0);
        for (i, word) in out.iter_mut().enumerate() {
            if let Some(&bytes) = words.get(4 * (i / 2) + 2 * lane + i % 2) {
                *word = u64::from_le_bytes(bytes);
            }
        }
        out
    }
}
