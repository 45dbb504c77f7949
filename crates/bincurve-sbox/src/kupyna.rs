//! The compression function of Kupyna (DSTU 7564:2014).
//!
//! A block is `N` times 64 bytes: once for Kupyna-256, and twice for Kupyna-384 and Kupyna-512.

use bincurve_arith::cpu::Backend;

use crate::cpu::{self, Job, Kit};
use crate::sheet::{Indexed, Sheet, Shift};
use crate::table;

/// A block, or the chaining value.
pub type Block<const N: usize> = [[u8; 64]; N];

/// The state before any block: the block's length in its first byte.
pub const fn start<const N: usize>() -> Block<N> {
    let mut state = [[0; 64]; N];
    state[0][0] = 64 * N as u8;
    state
}

const SHORT: &Shift = &Shift::new(8, [0, 1, 2, 3, 4, 5, 6, 7]);
const LONG: &Shift = &Shift::new(8, [0, 1, 2, 3, 4, 5, 6, 11]);

/// What round 0 adds to each sheet, in T⊕ and in T+.
const fn constants<const N: usize>() -> [Block<N>; 2] {
    let p = table![[0; 64]; N; |sheet| table![0; 64; |i| match i % 8 {
        0 => (8 * sheet + i / 8) as u8 * 16,
        _ => 0,
    }]];
    let q = table![[0; 64]; N; |sheet| table![0; 64; |i| match i % 8 {
        0 => 0xf3,
        7 => (8 * (N - sheet) - 1 - i / 8) as u8 * 16,
        _ => 0xf0,
    }]];
    [p, q]
}

/// The permutation T⊕ of the first state and T+ of any second, side by side. The first comes out
/// plus `last`.
#[inline(always)]
fn permute<S: Sheet, const N: usize, const STATES: usize>(
    mut states: [[S; N]; STATES],
    last: [S; N],
) -> [[S; N]; STATES] {
    let rounds = const { [10, 14][N - 1] };
    let [p, q] = const { &constants::<N>() };
    let mut keys = [[S::splat(0); N]; STATES];
    for i in 0..N {
        states[0][i] = states[0][i].xor(S::load(&p[i]));
    }
    for round in 0..rounds {
        for i in 0..N {
            // T⊕'s constant is the key of the round before.
            keys[0][i] = match round + 1 < rounds {
                true => S::load(&p[i]).xor(S::splat(round + 1)),
                false => last[i],
            };
            if let Some(state) = states.get_mut(1) {
                state[i] = state[i].add(S::load(&q[i]).xor(S::splat(round << 56)));
            }
        }
        match N {
            1 => S::round(states.as_flattened_mut(), SHORT, keys.as_flattened()),
            _ => S::long_round(states.as_flattened_mut(), LONG, keys.as_flattened()),
        }
    }
    states
}

/// Takes in the blocks, and then, if it is to `finish`, makes the output.
struct Absorb<'a, const N: usize, const SECRET: bool> {
    state: &'a mut Block<N>,
    blocks: &'a [Block<N>],
    finish: bool,
}

impl<const N: usize, const SECRET: bool> Absorb<'_, N, SECRET> {
    #[inline(always)]
    fn by<S: Sheet>(self) {
        let mut h = [S::splat(0); N];
        for i in 0..N {
            h[i] = S::load(&self.state[i]);
        }
        for block in self.blocks {
            let (mut p, mut q) = (h, h);
            for i in 0..N {
                q[i] = S::load(&block[i]);
                p[i] = h[i].xor(q[i]);
            }
            let [p, q] = permute([p, q], h);
            for i in 0..N {
                h[i] = p[i].xor(q[i]);
            }
        }
        if self.finish {
            [h] = permute([h], h);
        }
        for i in 0..N {
            h[i].store(&mut self.state[i]);
        }
    }

    #[inline(never)]
    fn by_tables(self) {
        self.by::<Indexed>();
    }
}

impl<const N: usize, const SECRET: bool> Job for Absorb<'_, N, SECRET> {
    #[inline(always)]
    fn run<K: Kit>(self) {
        if const { SECRET || K::BEATS_TABLES } {
            self.by::<K::Sheet>();
        } else {
            self.by_tables();
        }
    }
}

fn absorb_as<const SECRET: bool>(
    backend: Backend,
    state: &mut [[u8; 64]],
    blocks: &[u8],
    finish: bool,
) {
    let sheets = blocks.as_chunks().0;
    if let Ok(state) = state.try_into() {
        let blocks = sheets.as_chunks().0;
        cpu::run(
            backend,
            Absorb::<1, SECRET> {
                state,
                blocks,
                finish,
            },
        );
    } else {
        let state = state.try_into().expect("a state has one sheet or two");
        let blocks = sheets.as_chunks().0;
        cpu::run(
            backend,
            Absorb::<2, SECRET> {
                state,
                blocks,
                finish,
            },
        );
    }
}

/// Takes in whole `blocks`, in constant time. If they end with the padding, `finish` makes a state
/// that ends with the digest.
pub fn absorb(backend: Backend, state: &mut [[u8; 64]], blocks: &[u8], finish: bool) {
    absorb_as::<true>(backend, state, blocks, finish);
}

/// As [`absorb`], for public blocks. It may index tables by them.
pub fn absorb_vartime(backend: Backend, state: &mut [[u8; 64]], blocks: &[u8], finish: bool) {
    absorb_as::<false>(backend, state, blocks, finish);
}
