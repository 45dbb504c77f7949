//! The modes that make a block cipher a stream, and the padding of those that do not.

use super::block::Keyed;
use crate::base::bytes::{Buffer, public};
use crate::text::chars;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Encrypt,
    Decrypt,
}

/// Which bytes of its keystream a short last block takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tail {
    First,
    /// Kalyna's rule, which is why no general CFB serves.
    Last,
}

pub(super) fn xor(data: &mut [u8], mask: &[u8]) {
    // By words, since a build for size makes no vectors of a loop.
    let whole = data.len().min(mask.len()) / 16 * 16;
    let (words, bytes) = data.split_at_mut(whole);
    for (word, mask) in words.as_chunks_mut().0.iter_mut().zip(mask.as_chunks().0) {
        *word = (u128::from_ne_bytes(*word) ^ u128::from_ne_bytes(*mask)).to_ne_bytes();
    }
    for (byte, mask) in bytes.iter_mut().zip(&mask[whole..]) {
        *byte ^= mask;
    }
}

/// CFB that feeds back whole blocks.
pub(super) fn cfb(
    cipher: &dyn Keyed,
    iv: &[u8],
    tail: Tail,
    direction: Direction,
    data: &mut [u8],
) {
    let mut register = Buffer::new(iv.to_vec());
    let (blocks, rest) = data.split_at_mut(data.len() - data.len() % iv.len());
    match direction {
        Direction::Encrypt => cipher.encrypt_cfb(&mut register, blocks),
        Direction::Decrypt => super::bulk::decrypt_cfb(cipher, &mut register, blocks),
    }
    if !rest.is_empty() {
        cipher.encrypt_ecb(&mut register);
        let start = match tail {
            Tail::First => 0,
            Tail::Last => iv.len() - rest.len(),
        };
        xor(rest, &register[start..]);
    }
}

pub(super) fn ofb(cipher: &dyn Keyed, iv: &[u8], data: &mut [u8]) {
    let mut register = Buffer::new(iv.to_vec());
    for block in data.chunks_mut(iv.len()) {
        cipher.encrypt_ecb(&mut register);
        xor(block, &register);
    }
}

/// The counter mode of GOST 28147. The counter starts as the encrypted IV, and its halves count
/// modulo 2³² and 2³² − 1.
pub(super) fn gost_counter(cipher: &dyn Keyed, iv: &[u8], data: &mut [u8]) {
    let mut stream = Buffer::new(iv.to_vec());
    cipher.encrypt_ecb(&mut stream);
    let [mut low, mut high] = [0, 1].map(|i| u32::from_le_bytes(stream.as_chunks().0[i]));
    for piece in data.chunks_mut(super::bulk::PIECE) {
        if stream.len() < piece.len() {
            stream = Buffer::new(alloc::vec![0; piece.len().next_multiple_of(8)]);
        }
        for block in stream.as_chunks_mut().0 {
            let (sum, carry) = high.overflowing_add(0x0101_0104);
            (low, high) = (
                low.wrapping_add(0x0101_0101),
                sum.wrapping_add(carry.into()),
            );
            *block = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
        }
        cipher.encrypt_ecb(&mut stream);
        xor(piece, &stream);
    }
}

/// Makes `iv` the one from which the counter mode goes on after so many blocks.
pub(super) fn advance_gost_counter(cipher: &dyn Keyed, iv: &mut [u8], blocks: usize) {
    cipher.encrypt_ecb(iv);
    let [low, high] = [0, 1].map(|i| u64::from(u32::from_le_bytes(iv.as_chunks().0[i])));
    let low = low + 0x0101_0101 * blocks as u64;
    let fold = |sum: u64| (sum & 0xffff_ffff) + (sum >> 32);
    let high = fold(fold(high + 0x0101_0104 * blocks as u64));
    iv.copy_from_slice(
        [low, high]
            .map(|half| (half as u32).to_le_bytes())
            .as_flattened(),
    );
    cipher.decrypt_ecb(iv);
}

/// A copy with the padding of PKCS#7.
pub(super) fn padded(plain: &[u8], block_len: usize) -> Buffer {
    let padding = block_len - plain.len() % block_len;
    Buffer::new([plain, &[padding as u8; 32][..padding]].concat())
}

/// Takes the padding off one block or more, if it is right.
pub(super) fn unpadded(mut plain: Buffer, block_len: usize) -> Option<Buffer> {
    // The padding gives the plain text's length, which is public.
    let padding = public(&plain[plain.len() - 1..])[0];
    if !(1..=block_len).contains(&padding.into()) {
        return None;
    }
    let len = plain.len() - usize::from(padding);
    let is_right = chars::all(&plain[len..], |byte| chars::is(byte, padding));
    plain.truncate(len);
    is_right.then_some(plain)
}
