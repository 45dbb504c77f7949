//! The step function of the hash GOST 34.311-95, with DKE No. 1.
//!
//! A step's four encryptions run side by side. Their 32 rounds are one chain, so what counts is a
//! round's latency. Tables have the least, on a core with the integer units to look up four at once.

pub(crate) mod scalar;
pub(crate) mod vector;

use bincurve_arith::cpu::Backend;

use crate::cpu::{self, Job, Kit, pin};
use crate::gost28147::{DKE_1, SBox, entry, rounds};
use crate::{table, words};

/// 256 bits, little-endian.
pub type State = [u64; 4];

/// The standard's constant C₃.
const C3: State = [
    0xff00_ff00_ff00_ff00,
    0x00ff_00ff_00ff_00ff,
    0xff00_00ff_00ff_ff00,
    0xff00_ffff_0000_00ff,
];

const S_BOX: &SBox = &SBox::new(&DKE_1);

/// What each byte of a word adds to GOST 28147's round function: two S-boxes and the rotation.
static ROUND: [[u32; 256]; 4] = table![[0; 256]; 4; |place| table![0; 256; |byte| {
    let low = entry(&DKE_1, 2 * place, byte % 16);
    let high = entry(&DKE_1, 2 * place + 1, byte / 16);
    ((low | high << 4) as u32).rotate_left(8 * place as u32 + 11)
}]];

/// The rounds of four public blocks, each under its own subkeys.
#[inline(always)]
fn rounds_by_tables(halves: &mut [[u32; 4]; 2], subkeys: &[[u8; 16]; 32]) {
    // From memory and in order, a subkey costs no instruction of its own.
    rounds(
        halves,
        core::hint::black_box(subkeys),
        #[inline(always)]
        |other, half, subkey| {
            for lane in 0..4 {
                let x = half[lane].wrapping_add(u32::from_le_bytes(subkey.as_chunks().0[lane]));
                let look_up = |place: usize| ROUND[place][(x >> (8 * place)) as usize % 256];
                // The outer bytes take one instruction to extract, and so come first.
                let outer = pin(pin(other[lane] ^ look_up(0)) ^ look_up(3));
                other[lane] = pin(outer ^ pin(look_up(1) ^ look_up(2)));
            }
        },
    );
}

/// The standard's A.
const fn mix([a, b, c, d]: State) -> State {
    [b, c, d, a ^ b]
}

struct Steps<'a, const SECRET: bool>(&'a mut State, &'a [[u8; 32]]);

impl<const SECRET: bool> Job for Steps<'_, SECRET> {
    #[inline(always)]
    fn run<K: Kit>(self) {
        K::gost_steps::<SECRET>(self.0, self.1);
    }
}

/// Takes in blocks, in constant time.
pub fn steps(backend: Backend, state: &mut State, blocks: &[[u8; 32]]) {
    cpu::run(backend, Steps::<true>(state, blocks));
}

/// As [`steps`], for public blocks. It indexes tables by them.
pub fn steps_vartime(backend: Backend, state: &mut State, blocks: &[[u8; 32]]) {
    cpu::run(backend, Steps::<false>(state, blocks));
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
