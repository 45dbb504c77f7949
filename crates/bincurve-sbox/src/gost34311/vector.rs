//! The step in vectors of one lane.
//!
//! 256 bits are two registers: the low halves of the four words, and their high halves. All but the
//! rounds is linear and moves whole bytes, so it is sums of shuffles.

use core::hint::black_box;

use super::{C3, S_BOX, State, mix, rounds_by_tables};
use crate::cpu::Vector;
use crate::gost28147::{Halves, SBox, rounds};
use crate::{eight_times, table, words, write_words};

/// Shuffles whose results add up.
type Sum<const TERMS: usize> = [[u8; 16]; TERMS];

/// From the set of input bytes that each output byte is the sum of.
const fn sum<const TERMS: usize>(mut sets: [u16; 16]) -> Sum<TERMS> {
    let shuffles = table![[0; 16]; TERMS; |_term| table![0; 16; |byte| {
        let set = sets[byte];
        sets[byte] &= set.wrapping_sub(1);
        if set == 0 { 0x80 } else { set.trailing_zeros() as u8 }
    }]];
    assert!(matches!(
        sets,
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    ));
    shuffles
}

#[inline(always)]
fn add<V: Vector, const TERMS: usize>(to: V, sum: &Sum<TERMS>, x: V) -> V {
    let mut terms = [x; TERMS];
    for i in 0..TERMS {
        terms[i] = x.shuffle(V::lanes(&sum[i]));
    }
    // As a tree, for a short chain.
    for step in [1, 2, 4] {
        for i in 0..TERMS {
            if i % (2 * step) == 0 && i + step < TERMS {
                terms[i] = terms[i].xor(terms[i + step]).pin();
            }
        }
    }
    to.xor(terms[0])
}

/// For each register of the output, a sum over each register of the input.
type Linear<const TERMS: usize> = [[Sum<TERMS>; 2]; 2];

/// Which of ψ's 16-bit words is at this place of this register.
const fn word_at(register: usize, place: usize) -> usize {
    place / 2 * 4 + 2 * register + place % 2
}

const fn psi<const TERMS: usize>(power: usize) -> Linear<TERMS> {
    // Each word of the sequence that ψ makes, as a set of the input's words.
    let (mut y, mut i) = ([0u16; 16 + 74], 0);
    while i < 16 + power {
        y[i] = match i {
            0..16 => 1 << i,
            _ => y[i - 16] ^ y[i - 15] ^ y[i - 14] ^ y[i - 13] ^ y[i - 4] ^ y[i - 1],
        };
        i += 1;
    }
    table![[[[0; 16]; TERMS]; 2]; 2; |to| table![[[0; 16]; TERMS]; 2; |from| sum(table![0; 16; |byte| {
        let (words, mut set, mut place) = (y[power + word_at(to, byte / 2)], 0, 0);
        while place < 8 {
            set |= (words >> word_at(from, place) & 1) << (2 * place + byte % 2);
            place += 1;
        }
        set
    }])]]
}

#[inline(always)]
fn apply<V: Vector, const TERMS: usize>(mut to: [V; 2], map: &Linear<TERMS>, x: [V; 2]) -> [V; 2] {
    for i in 0..2 {
        to[i] = add(add(to[i], &map[i][1], x[1]).pin(), &map[i][0], x[0]);
    }
    to
}

/// For each of the four subkeys that a register gives: in word j, that subkey of P(A^(j × `times`)).
const fn subkeys<const TERMS: usize>(times: usize) -> [Sum<TERMS>; 4] {
    table![[[0; 16]; TERMS]; 4; |subkey| sum(table![0; 16; |byte| {
        let (mut sets, mut i) = ([1, 1 << 4, 1 << 8, 1 << 12], 0);
        while i < byte / 4 * times {
            (sets, i) = (mix(sets), i + 1);
        }
        (sets[byte % 4] as u16) << subkey
    }])]
}

struct Maps {
    psi_1: Linear<4>,
    psi_61: Linear<8>,
    psi_74: Linear<8>,
    of_state: [Sum<2>; 4],
    of_message: [Sum<3>; 4],
    /// What C₃ adds to each subkey.
    constants: [[u8; 16]; 8],
}

const MAPS: &Maps = &Maps {
    psi_1: psi(1),
    psi_61: psi(61),
    psi_74: psi(74),
    of_state: subkeys(1),
    of_message: subkeys(2),
    constants: table![[0; 16]; 8; |subkey| table![0; 16; |byte| {
        ([[0; 4], [0; 4], C3, mix(C3)][byte / 4][byte % 4] >> (8 * subkey)) as u8
    }]],
};

#[inline(always)]
fn to_words<V: Vector>(x: V) -> [u32; 4] {
    let mut bytes = [[0; 4]; 4];
    x.store(bytes.as_flattened_mut());
    bytes.map(u32::from_le_bytes)
}

/// `round` is [`Halves::round`], or a faster one.
#[inline(always)]
pub fn steps<V: Vector, const SECRET: bool>(
    state: &mut State,
    blocks: &[[u8; 32]],
    round: impl Fn(V, V, &SBox) -> V,
) {
    let (zero, mut bytes) = (V::splat(0), [0; 32]);
    write_words(state, &mut bytes);
    let mut h = V::split(&bytes);
    // On x86 the compiler makes several instructions of many a shuffle that it knows.
    let maps = if cfg!(target_arch = "x86_64") {
        black_box(MAPS)
    } else {
        MAPS
    };
    let mut subkeys = [[0; 16]; 32];
    for block in blocks {
        let m = V::split(block);
        eight_times!(|i| {
            let known = add(
                V::lanes(&maps.constants[i]),
                &maps.of_message[i % 4],
                m[i / 4],
            );
            let subkey = add(known.pin(), &maps.of_state[i % 4], h[i / 4]);
            for round in [i, 8 + i, 16 + i, 31 - i] {
                subkey.store(&mut subkeys[round]);
            }
        });
        let rest = apply([zero; 2], &maps.psi_61, apply(h, &maps.psi_1, m));
        let mut s = h;
        if SECRET {
            rounds(
                &mut s,
                &subkeys,
                #[inline(always)]
                |other, half, subkey| *other = round(half.add32(V::load(subkey)), *other, S_BOX),
            );
        } else {
            let mut halves = [to_words(h[0]), to_words(h[1])];
            rounds_by_tables(&mut halves, &subkeys);
            for i in 0..2 {
                s[i] = V::load(halves[i].map(u32::to_le_bytes).as_flattened());
            }
        }
        // ψ⁶¹(h + ψ(m + ψ¹²(s))) is ψ⁶¹(h + ψ(m)), which need not wait for s, plus ψ⁷⁴(s).
        h = apply(rest, &maps.psi_74, [s[1], s[0]]);
    }
    V::join(h, &mut bytes);
    *state = words(&bytes);
}
