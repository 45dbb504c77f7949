//! The step in ordinary words, where ψ takes four steps at once.

use core::array::from_fn;

use super::{C3, S_BOX, State, mix, rounds_by_tables};
use crate::gost28147::{ENCRYPTION, Halves, rounds};
use crate::{words, xor};

/// Subkey `i` under the standard's P: byte `i` of each word.
#[inline(always)]
fn transposed([a, b, c, d]: &State, i: usize) -> u32 {
    let byte = |word: &u64| (word >> (8 * i)) as u8;
    u32::from_le_bytes([byte(a), byte(b), byte(c), byte(d)])
}

/// Encrypts each word of `block` with GOST 28147, under P of its own key.
fn encrypt<const SECRET: bool>(block: State, keys: [State; 4]) -> State {
    let keys: [[u32; 4]; 8] = from_fn(|i| from_fn(|lane| transposed(&keys[lane], i)));
    let mut halves = [block.map(|w| w as u32), block.map(|w| (w >> 32) as u32)];
    if SECRET {
        rounds(
            &mut halves,
            &ENCRYPTION,
            #[inline(always)]
            |other, half, &i| {
                let keyed: [u32; 4] =
                    from_fn(|lane| half[lane].wrapping_add(keys[usize::from(i % 8)][lane]));
                *other = keyed.round(*other, S_BOX);
            },
        );
    } else {
        let keys: [[u8; 16]; 8] =
            from_fn(|i| from_fn(|byte| keys[i][byte / 4].to_le_bytes()[byte % 4]));
        rounds_by_tables(
            &mut halves,
            &from_fn(|round| keys[usize::from(ENCRYPTION[round])]),
        );
    }
    from_fn(|lane| u64::from(halves[0][lane]) << 32 | u64::from(halves[1][lane]))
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
fn psi(mut y: State, count: usize) -> State {
    for _ in 0..count / 4 {
        y = [y[1], y[2], y[3], feedback(y)];
    }
    for _ in 0..count % 4 {
        let next = [y[1], y[2], y[3], feedback(y)];
        y = from_fn(|i| y[i] >> 16 | next[i] << 48);
    }
    y
}

pub fn steps<const SECRET: bool>(state: &mut State, blocks: &[[u8; 32]]) {
    for block in blocks {
        let (h, m) = (*state, words(block));
        let (mut u, mut v, mut keys) = (h, m, [xor(h, m); 4]);
        for (key, constant) in keys[1..].iter_mut().zip([[0; 4], C3, [0; 4]]) {
            (u, v) = (xor(mix(u), constant), mix(mix(v)));
            *key = xor(u, v);
        }
        let encrypted = encrypt::<SECRET>(h, keys);
        *state = psi(xor(h, psi(xor(m, psi(encrypted, 12)), 1)), 61);
    }
}
