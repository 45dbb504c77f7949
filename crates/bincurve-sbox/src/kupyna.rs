//! The compression function of Kupyna-256 (DSTU 7564:2014).

use core::array::from_fn;

use crate::columns::{MIX, Substitute, TablesVartime, mix, shift_rows};
use crate::s_boxes::FORWARD;
use crate::{Shuffles, words, xor};

/// The chaining value.
pub type State = [u64; 8];

/// The state before any block: the block's length in its first byte.
pub const START: State = [64, 0, 0, 0, 0, 0, 0, 0];

/// The permutations T⊕ of `p` and T+ of `q`, side by side.
#[inline(always)]
pub(crate) fn permute_by(how: impl Substitute, mut p: State, mut q: State) -> (State, State) {
    for round in 0..10 {
        let mut both = [0; 16];
        for i in 0..8 {
            both[i] = p[i] ^ ((i as u64) << 4 ^ round);
            both[8 + i] =
                q[i].wrapping_add(0xf0_f0f0_f0f0_f0f3 | ((7 - i as u64) << 4 ^ round) << 56);
        }
        let both = how.substitute(&FORWARD, both);
        p = mix(shift_rows(from_fn(|i| both[i]), |row| row), MIX);
        q = mix(shift_rows(from_fn(|i| both[8 + i]), |row| row), MIX);
    }
    (p, q)
}

fn permute(shuffles: Option<Shuffles>, p: State, q: State) -> (State, State) {
    match shuffles {
        Some(shuffles) => shuffles.kupyna_permute(p, q),
        None => permute_by(TablesVartime, p, q),
    }
}

/// Takes in one block.
pub fn compress(shuffles: Option<Shuffles>, state: &mut State, block: &[u8; 64]) {
    let block = words(block);
    let (p, q) = permute(shuffles, xor(*state, block), block);
    *state = xor(*state, xor(p, q));
}

/// The digest, once the padding has been taken in.
pub fn output(shuffles: Option<Shuffles>, state: &State) -> [u8; 32] {
    let last = xor(*state, permute(shuffles, *state, *state).0);
    from_fn(|i| last[4 + i / 8].to_le_bytes()[i % 8])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shuffles_and_tables_agree() {
        let mut rng = bincurve_testkit::SeededRng::new(7564);
        let (mut shuffled, mut indexed) = (START, START);
        for _ in 0..50 {
            let block = rng.bytes(64).try_into().unwrap();
            compress(Shuffles::detect(), &mut shuffled, &block);
            compress(None, &mut indexed, &block);
            assert_eq!(shuffled, indexed);
        }
    }
}
