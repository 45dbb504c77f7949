//! Conditional moves on x86-64, which the optimiser cannot turn into branches.

use core::arch::asm;

/// `word` if it is even, and otherwise `other`.
#[inline(always)]
pub fn if_even(word: i64, mut other: i64) -> i64 {
    // SAFETY: the instructions change only the flags and `other`.
    unsafe {
        asm!(
            "test {word:l}, 1", "cmovz {other}, {word}",
            word = in(reg) word, other = inout(reg) other,
            options(pure, nomem, nostack),
        );
    }
    other
}

/// `chosen` if the two `words` have a set bit in common, and otherwise `other`.
#[inline(always)]
pub fn if_shared_bit(words: [i64; 2], chosen: [i64; 3], mut other: [i64; 3]) -> [i64; 3] {
    // SAFETY: the instructions change only the flags and `other`.
    unsafe {
        asm!(
            "test {0}, {1}", "cmovnz {5}, {2}", "cmovnz {6}, {3}", "cmovnz {7}, {4}",
            in(reg) words[0], in(reg) words[1],
            in(reg) chosen[0], in(reg) chosen[1], in(reg) chosen[2],
            inout(reg) other[0], inout(reg) other[1], inout(reg) other[2],
            options(pure, nomem, nostack),
        );
    }
    other
}
