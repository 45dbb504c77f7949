//! The round function on many blocks at once.

use core::array::from_fn;

use super::SBox;
use crate::cpu::Vector;

/// One half of each of several blocks.
pub trait Halves: Copy {
    const BLOCKS: usize;

    /// The low and the high halves of the first blocks, in any order that `join` undoes.
    fn split(blocks: &[u8]) -> [Self; 2];
    fn join(halves: [Self; 2], blocks: &mut [u8]);
    fn add_key(self, subkey: u32) -> Self;
    /// `other` plus the round function of these halves, to which the subkey has been added.
    fn round(self, other: Self, s_box: &SBox) -> Self;
}

impl Halves for [u32; 4] {
    const BLOCKS: usize = 4;

    #[inline(always)]
    fn split(blocks: &[u8]) -> [Self; 2] {
        let words = blocks[..32].as_chunks().0;
        from_fn(|half| from_fn(|i| u32::from_le_bytes(words[2 * i + half])))
    }

    #[inline(always)]
    fn join(halves: [Self; 2], blocks: &mut [u8]) {
        for (i, word) in blocks[..32].as_chunks_mut().0.iter_mut().enumerate() {
            *word = halves[i % 2][i / 2].to_le_bytes();
        }
    }

    #[inline(always)]
    fn add_key(self, subkey: u32) -> Self {
        from_fn(|i| self[i].wrapping_add(subkey))
    }

    #[inline(always)]
    fn round(self, mut other: Self, s_box: &SBox) -> Self {
        for i in [0, 2] {
            let [first, second] = s_box.round_of_two([self[i], self[i + 1]]);
            other[i] ^= first;
            other[i + 1] ^= second;
        }
        other
    }
}

#[inline(always)]
fn splat<V: Vector>(word: u32) -> V {
    V::splat(u64::from(word) << 32 | u64::from(word))
}

/// Looks up the low nibbles of bytes 0 and 2 in one pair of S-boxes, and of 1 and 3 in the other.
#[inline(always)]
fn look_up<V: Vector>(x: V, pairs: &[[u8; 16]]) -> V {
    let first = V::lanes(&pairs[0]).shuffle(x.and(splat(0x000f_000f)));
    first.xor(V::lanes(&pairs[1]).shuffle(x.and(splat(0x0f00_0f00))))
}

impl<V: Vector> Halves for V {
    const BLOCKS: usize = V::BYTES / 4;

    #[inline(always)]
    fn split(blocks: &[u8]) -> [Self; 2] {
        let [a, b] = V::load(blocks).zip32(V::load(&blocks[V::BYTES..]));
        a.zip32(b)
    }

    #[inline(always)]
    fn join([low, high]: [Self; 2], blocks: &mut [u8]) {
        let [first, second] = low.zip32(high);
        first.store(blocks);
        second.store(&mut blocks[V::BYTES..]);
    }

    #[inline(always)]
    fn add_key(self, subkey: u32) -> Self {
        self.add32(splat(subkey))
    }

    #[inline(always)]
    fn round(self, other: Self, s_box: &SBox) -> Self {
        // Rows 4 to 7 come out in their places. Rows 0 to 3 come out in the other nibble of their
        // byte, which their own shifts put right: the rotation carries none of them round the end.
        let even = look_up(self, &s_box.pairs[..2]);
        let odd = look_up(self.shr32(4), &s_box.pairs[2..]);
        let upper = even
            .and(splat(0x0f0f_0000))
            .xor(odd.and(splat(0xf0f0_0000)));
        let mut sum = other.xor(splat(s_box.at_zero)).pin();
        sum = sum.xor(even.and(splat(0xf0f0)).shl32(7)).pin();
        sum = sum.xor(odd.and(splat(0x0f0f)).shl32(15)).pin();
        sum.xor(upper.shl32(11)).pin().xor(upper.shr32(21))
    }
}
