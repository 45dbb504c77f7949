//! Carry-less products and squares from integer products of spaced-out bits. Nothing is indexed, so
//! they are constant-time wherever integer multiplication is.
//!
//! An operand is cut into four parts, each holding every fourth bit. In the integer product of two
//! parts, a column can sum 15 terms before its carry reaches the next column that counts, and its
//! lowest bit is the carry-less sum.

#[cfg(not(wide_limbs))]
pub use narrow::*;
#[cfg(wide_limbs)]
pub use wide::*;

/// Every fourth bit.
const SPACED: u64 = u64::MAX / 15;

/// Keeps the columns that count from each of four sums.
#[inline(always)]
fn merge([a, b, c, d]: [u64; 4]) -> u64 {
    a & SPACED | b & SPACED << 1 | c & SPACED << 2 | d & SPACED << 3
}

/// Whether the compiler can turn [`square_bytes`] into a few vector instructions for each word.
pub const VECTORISES: bool = cfg!(all(
    wide_limbs,
    any(target_feature = "sse2", target_feature = "neon")
));

/// The square of each byte, low half first.
#[inline(always)]
pub fn square_bytes(bytes: &[u8], squares: &mut [[u8; 2]]) {
    for (square, &byte) in squares.iter_mut().zip(bytes) {
        let spread = |x: u16, gap: u32| (x | x << gap) & (u16::MAX / ((1 << gap) + 1));
        *square = spread(spread(spread(byte.into(), 4), 2), 1).to_le_bytes();
    }
}

/// For processors that multiply 64 bits by 64 to give 128.
#[cfg(wide_limbs)]
mod wide {
    use super::{SPACED, merge};
    use crate::cpu::hints::opaque;

    /// What the multiplier takes.
    pub type Limb = u64;

    /// How many bits to put in each limb of a polynomial of `bits` bits: 60 if that takes no more
    /// limbs, since parts of 15 bits cannot overflow a column.
    pub const fn limb_bits(bits: usize) -> usize {
        if bits <= 60 * bits.div_ceil(64) {
            60
        } else {
            64
        }
    }

    /// The low and the high limb of a product, in 16 integer products for 60 bits and 20 for 64.
    #[inline(always)]
    pub fn product<const BITS: usize>(a: u64, b: u64) -> [u64; 2] {
        let parts = |a: u64| {
            [
                a & SPACED,
                a & SPACED << 1,
                a & SPACED << 2,
                a & SPACED << 3,
            ]
        };
        // Moved up, a limb of 60 bits has its product cut at bit 60. A limb of 64 sets its lowest
        // four bits apart: being adjacent, they meet each part of `b` without any carry.
        let (rest, a) = (a & 15, if BITS == 60 { a << 4 } else { a & !15 });
        let (a, [b0, b1, b2, b3]) = (parts(opaque(a)), parts(b));
        let [low0, high0] = dot(a, [b0, b3, b2, b1]);
        let [low1, high1] = dot(a, [b1, b0, b3, b2]);
        let [low2, high2] = dot(a, [b2, b1, b0, b3]);
        let [low3, high3] = dot(a, [b3, b2, b1, b0]);
        let low = merge([low0, low1, low2, low3]);
        let high = merge([high0, high1, high2, high3]);
        if BITS == 60 {
            // Hidden, or the shift would be folded into a second set of masks.
            return [opaque(low) >> 4, high];
        }
        let rest = dot([rest; 4], [b0, b1, b2, b3]);
        [low ^ rest[0], high ^ rest[1]]
    }

    /// The exclusive or of four integer products, as its low and its high word.
    #[inline(always)]
    #[cfg(not(target_arch = "x86_64"))]
    fn dot(a: [u64; 4], b: [u64; 4]) -> [u64; 2] {
        let term = |i: usize| u128::from(a[i]) * u128::from(b[i]);
        let sum = term(0) ^ term(1) ^ term(2) ^ term(3);
        [sum as u64, (sum >> 64) as u64]
    }

    /// The same on x86-64, where `mul` has fixed registers. Left to itself, the compiler moves every
    /// product out of them before it adds.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    fn dot(a: [u64; 4], b: [u64; 4]) -> [u64; 2] {
        let first = u128::from(a[0]) * u128::from(b[0]);
        let add = |[mut low, mut high]: [u64; 2], i: usize| {
            // SAFETY: every x86-64 processor has these instructions, and they touch only the
            // registers named and the flags.
            unsafe {
                core::arch::asm!(
                    "mul {a}", "xor {low}, rax", "xor {high}, rdx",
                    a = in(reg) a[i], low = inout(reg) low, high = inout(reg) high,
                    inout("rax") b[i] => _, out("rdx") _,
                    options(pure, nomem, nostack),
                );
            }
            [low, high]
        };
        add(add(add([first as u64, (first >> 64) as u64], 1), 2), 3)
    }

    /// The product of two words.
    #[inline(never)]
    pub fn word_product(a: u64, b: u64) -> [u64; 2] {
        product::<64>(a, b)
    }

    /// The square of half a word: a zero after each bit. Shifts beat the multiplier here.
    #[inline(always)]
    pub fn square(half: u32) -> u64 {
        let spread = |x: u64, gap: u32| (x | x << gap) & (u64::MAX / ((1 << gap) + 1));
        spread(spread(spread(spread(spread(half.into(), 16), 8), 4), 2), 1)
    }
}

/// For processors whose widest product has 64 bits: Cortex-M, 32-bit RISC-V and WebAssembly.
///
/// A part has 8 bits, so only the middle column of a product sums 8 terms. Two products whose middle
/// columns differ can therefore be added as integers, which is one instruction with the second
/// product on Arm.
#[cfg(not(wide_limbs))]
mod narrow {
    use super::{SPACED, merge};
    use crate::cpu::hints::opaque;

    /// What the multiplier takes.
    pub type Limb = u32;

    /// How many bits to put in each limb of a polynomial.
    pub const fn limb_bits(_bits: usize) -> usize {
        32
    }

    #[inline(always)]
    fn parts(a: u32) -> [u64; 4] {
        let a = a as u64;
        [
            a & SPACED,
            a & SPACED << 1,
            a & SPACED << 2,
            a & SPACED << 3,
        ]
    }

    /// Keeps the halves of a sum together. With 32-bit registers the compiler would otherwise finish
    /// all the low halves first, and spill every high one.
    #[inline(always)]
    fn whole(sum: u64) -> u64 {
        if cfg!(target_family = "wasm") {
            sum
        } else {
            opaque(sum)
        }
    }

    /// In 16 integer products.
    #[cfg_attr(target_family = "wasm", inline(always))]
    #[cfg_attr(not(target_family = "wasm"), inline(never))]
    fn half_word_product(a: u32, b: u32) -> u64 {
        let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (parts(a), parts(b));
        let mut sum = whole(whole((a0 * b0 + a1 * b3) ^ (a2 * b2)) ^ (a3 * b1));
        let mut product = whole(sum & SPACED);
        sum = whole((a0 * b1 + a2 * b3) ^ (a1 * b0 + a3 * b2));
        product = whole(product | sum & SPACED << 1);
        sum = whole(whole((a0 * b2 + a3 * b3) ^ (a1 * b1)) ^ (a2 * b0));
        product = whole(product | sum & SPACED << 2);
        sum = whole(whole(whole((a0 * b3) ^ (a1 * b2)) ^ (a2 * b1)) ^ (a3 * b0));
        product | sum & SPACED << 3
    }

    /// The low and the high limb of a product.
    #[inline(always)]
    pub fn product<const BITS: usize>(a: u32, b: u32) -> [u32; 2] {
        let product = half_word_product(a, b);
        [product as u32, (product >> 32) as u32]
    }

    /// The product of two words, by Karatsuba's method.
    #[inline(never)]
    pub fn word_product(a: u64, b: u64) -> [u64; 2] {
        let halves = |a: u64, b: u64| half_word_product(a as u32, b as u32);
        let (low, high) = (halves(a, b), halves(a >> 32, b >> 32));
        let middle = halves(a ^ a >> 32, b ^ b >> 32) ^ low ^ high;
        [low ^ middle << 32, high ^ middle >> 32]
    }

    /// The square of half a word: a zero after each bit.
    #[inline(always)]
    pub fn square(half: u32) -> u64 {
        let [a0, a1, a2, a3] = parts(half);
        merge([a0 * a0 + a2 * a2, 0, a1 * a1 + a3 * a3, 0])
    }
}
