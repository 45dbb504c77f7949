//! The step function of the hash GOST 34.311-95, with DKE No. 1.
//!
//! A step's four encryptions run side by side, and ψ takes four steps at once.

use core::array::from_fn;

use crate::gost28147::{DKE_1, SBox, entry, subkey};
use crate::{Shuffles, words, xor};

/// 256 bits, little-endian.
pub type State = [u64; 4];

/// The standard's constant C₃.
pub(crate) const C3: State = [
    0xff00_ff00_ff00_ff00,
    0x00ff_00ff_00ff_00ff,
    0xff00_00ff_00ff_ff00,
    0xff00_ffff_0000_00ff,
];

/// What each byte of a word adds to GOST 28147's round function: two S-boxes and the rotation.
static ROUND: [[u32; 256]; 4] = {
    let (mut table, mut i) = ([[0; 256]; 4], 0);
    while i < 4 * 256 {
        let (place, byte) = (i / 256, i % 256);
        let low = entry(&DKE_1, 2 * place, byte % 16);
        let high = entry(&DKE_1, 2 * place + 1, byte / 16);
        table[place][byte] = ((low | high << 4) as u32).rotate_left(8 * place as u32 + 11);
        i += 1;
    }
    table
};

#[inline(always)]
fn round_vartime(other: u32, x: u32) -> u32 {
    let look_up = |place: usize| ROUND[place][usize::from(x.to_le_bytes()[place])];
    other ^ look_up(0) ^ look_up(1) ^ look_up(2) ^ look_up(3)
}

/// The standard's A.
fn mix([a, b, c, d]: State) -> State {
    [b, c, d, a ^ b]
}

/// Subkey `i` under the standard's P: byte `i` of each word.
#[inline(always)]
fn transposed([a, b, c, d]: &State, i: usize) -> u32 {
    let byte = |word: &u64| (word >> (8 * i)) as u8;
    u32::from_le_bytes([byte(a), byte(b), byte(c), byte(d)])
}

/// Encrypts each word of `block` with GOST 28147, under P of its own key. `f` adds the round
/// function of its second argument to its first.
fn encrypt(block: State, keys: [State; 4], f: impl Fn(u32, u32) -> u32) -> State {
    let keys: [[u32; 4]; 8] = from_fn(|i| from_fn(|lane| transposed(&keys[lane], i)));
    let (mut low, mut high) = (block.map(|w| w as u32), block.map(|w| (w >> 32) as u32));
    for round in 0..32 {
        let keys = &keys[subkey(round)];
        for lane in 0..4 {
            let sum = f(high[lane], low[lane].wrapping_add(keys[lane]));
            (high[lane], low[lane]) = (low[lane], sum);
        }
    }
    from_fn(|lane| u64::from(low[lane]) << 32 | u64::from(high[lane]))
}

/// ψ shifts a register of 16-bit words y₀ to y₁₅ down, and feeds in y₀ + y₁ + y₂ + y₃ + y₁₂ + y₁₅.
/// These are the next four words fed in. Each is the y₁₅ of the one after it, hence a running sum.
#[inline(always)]
fn feedback([a, b, _, d]: State) -> u64 {
    let taps = |shift: u32| a >> shift | b << (64 - shift);
    let sum = a ^ taps(16) ^ taps(32) ^ taps(48) ^ d ^ d >> 48;
    let sum = sum ^ sum << 16;
    sum ^ sum << 32
}

/// ψ, `count` times.
#[inline]
pub(crate) fn psi(mut y: State, count: usize) -> State {
    for _ in 0..count / 4 {
        y = [y[1], y[2], y[3], feedback(y)];
    }
    for _ in 0..count % 4 {
        let next = [y[1], y[2], y[3], feedback(y)];
        y = from_fn(|i| y[i] >> 16 | next[i] << 48);
    }
    y
}

fn steps_by(state: &mut State, blocks: &[[u8; 32]], f: impl Fn(u32, u32) -> u32 + Copy) {
    for block in blocks {
        let (h, m) = (*state, words(block));
        let (mut u, mut v, mut keys) = (h, m, [xor(h, m); 4]);
        for (key, constant) in keys[1..].iter_mut().zip([[0; 4], C3, [0; 4]]) {
            (u, v) = (xor(mix(u), constant), mix(mix(v)));
            *key = xor(u, v);
        }
        *state = psi(xor(h, psi(xor(m, psi(encrypt(h, keys, f), 12)), 1)), 61);
    }
}

/// Takes in blocks, in constant time.
pub fn steps(shuffles: Option<Shuffles>, state: &mut State, blocks: &[[u8; 32]]) {
    const S_BOX: SBox = SBox::new(&DKE_1);
    match shuffles {
        Some(shuffles) => shuffles.gost_steps(state, blocks),
        None => steps_by(state, blocks, |other, x| other ^ S_BOX.round(x)),
    }
}

/// As [`steps`], for public blocks. Without shuffles it indexes tables by them.
pub fn steps_vartime(shuffles: Option<Shuffles>, state: &mut State, blocks: &[[u8; 32]]) {
    match shuffles {
        Some(shuffles) => shuffles.gost_steps(state, blocks),
        None => steps_by(state, blocks, round_vartime),
    }
}

/// Adds blocks to their sum modulo 2^256.
pub fn add_blocks(sum: &mut State, blocks: &[[u8; 32]]) {
    for block in blocks {
        let mut carry = 0;
        for (sum, word) in sum.iter_mut().zip(words::<4>(block)) {
            let total = u128::from(*sum)
                .wrapping_add(word.into())
                .wrapping_add(carry);
            (*sum, carry) = (total as u64, total >> 64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shuffles_logic_and_tables_agree() {
        let bytes = bincurve_testkit::SeededRng::new(34311).bytes(3200);
        let [mut shuffled, mut logical, mut indexed] = [[0; 4]; 3];
        steps(Shuffles::detect(), &mut shuffled, bytes.as_chunks().0);
        steps(None, &mut logical, bytes.as_chunks().0);
        steps_vartime(None, &mut indexed, bytes.as_chunks().0);
        assert_eq!([shuffled, logical], [indexed; 2]);
    }
}
