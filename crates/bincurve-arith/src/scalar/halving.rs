//! Inversion modulo n by the binary Euclidean algorithm, a bit at a time.
//!
//! It is some twenty times slower than division steps and a tenth of their size. That suits firmware
//! without tables, where it is still a small part of a signature.

use crate::{
    Order, Words,
    ct::{Mask, wipe},
    params::int,
    words::{self, ONE, ZERO},
};

impl Order {
    /// 1/a, or 0 for 0.
    ///
    /// Throughout, g is odd, f ≡ u·a and g ≡ v·a. Each step takes a bit off f or g, until (f, g) is
    /// (0, 1) and stays so.
    pub fn invert_by_halving(&self, a: &Words) -> Words {
        let one_half = int::add(&int::shr(&self.n, 1), &ONE).0;
        let mut state = [*a, ONE, self.n, ZERO];
        let [f, u, g, v] = &mut state;
        for _ in 0..2 * self.bits {
            let odd = Mask::from_bit(f[0]);
            let swap = odd & words::less(f, g);
            exchange(swap, f, g);
            exchange(swap, u, v);
            *f = int::sub(f, &words::select(odd, g, &ZERO)).0;
            *u = self.sub(u, &words::select(odd, v, &ZERO));
            halve(f);
            let remainder = Mask::from_bit(halve(u));
            *u = int::add(u, &words::select(remainder, &one_half, &ZERO)).0;
        }
        let inverse = *v;
        wipe(state.as_flattened_mut(), 0);
        inverse
    }
}

fn exchange(mask: Mask, a: &mut Words, b: &mut Words) {
    for (a, b) in a.iter_mut().zip(b) {
        let difference = (*a ^ *b) & mask.word();
        (*a, *b) = (*a ^ difference, *b ^ difference);
    }
}

/// Returns the bit that falls off.
fn halve(a: &mut Words) -> u64 {
    a.iter_mut().rev().fold(0, |above, word| {
        core::mem::replace(word, *word >> 1 | above << 63) & 1
    })
}
