//! The first step of a square root.

use bincurve_arith::Words;

use crate::cpu::binary::{Simd, Vector};

/// The even and the odd bits of the whole, from those of each part.
#[inline(always)]
pub(crate) fn halves(parted: &[Vector]) -> [Words; 2] {
    let mut halves = [Words::default(); 2];
    for (i, part) in parted.iter().enumerate() {
        [halves[0][i], halves[1][i]] = part.words();
    }
    halves
}

/// Taverne 2011, §2.2: byte shuffles take the even bits of each of the first `vectors` pairs of words
/// to its low word, and the odd bits to its high one.
#[inline(always)]
pub(crate) fn parted(simd: Simd, c: &Words, vectors: usize) -> [Vector; 5] {
    // Bits 0 and 2 of a half-byte go to bits 0 and 1, and bits 1 and 3 go to bits 4 and 5.
    let table = simd.vector([0x1312_0302_1110_0100, 0x3332_2322_3130_2120]);
    let gather = simd.vector([0x0e0c_0a08_0604_0200, 0x0f0d_0b09_0705_0301]);
    let (nibbles, middle) = (
        simd.vector([0x0f0f_0f0f_0f0f_0f0f; 2]),
        simd.vector([0x00f0_00f0_00f0_00f0; 2]),
    );
    let mut parted = [simd.vector([0; 2]); 5];
    for i in 0..vectors {
        let x = simd.vector([c[2 * i], if 2 * i + 1 < c.len() { c[2 * i + 1] } else { 0 }]);
        let high = table.shift_left(2).look_up(x.shift_right(4).and(nibbles));
        let x = table.look_up(x.and(nibbles)).xor(high);
        // Each byte now has its even bits below its odd ones. Trade halves with the next byte.
        let trade = x.shift_right(4).xor(x).and(middle);
        parted[i] = x.xor(trade).xor(trade.shift_left(4)).look_up(gather);
    }
    parted
}
