//! Sheets in vectors. A shuffle looks up 16 bytes in a register, so 16 of them scan an S-box.

use super::{SBoxes, Sheet, Shift};
use crate::cpu::Vector;
use crate::table;

/// Transposes the four 4-byte words of a lane.
const TRANSPOSE: [u8; 16] = table![0; 16; |i| (i % 4 * 4 + i / 4) as u8];
const ROTATIONS: [[u8; 16]; 8] =
    table![[0; 16]; 8; |rows| table![0; 16; |i| (i / 8 * 8 + (i + rows) % 8) as u8]];

/// Shuffles that move bytes as `sources` does, once lane b holds those for S-box b. Byte i of that
/// lane is byte 4i + b of the sheet.
pub const fn sorted(sources: &[u8; 64]) -> [u8; 64] {
    table![0; 64; |i| sources[i % 16 * 4 + i / 16] / 4]
}

/// Puts each lane through its own S-box. `at` is where the first lane's starts in each part.
#[inline(always)]
fn scan<V: Vector>(x: V, boxes: &SBoxes, at: usize) -> V {
    // With its top bit, an index gives zero.
    let low = x.and(V::splat(0x8f8f_8f8f_8f8f_8f8f));
    let high = low.xor(V::splat(0x8080_8080_8080_8080));
    let mut found = [x; 8];
    for i in 0..8 {
        let part = V::load(&boxes.parts[i][at..]).shuffle(low);
        found[i] = part.xor(V::load(&boxes.parts[i + 8][at..]).shuffle(high));
    }
    for bit in 4..7 {
        let choice = x.shl32(7 - bit);
        for i in 0..64 >> bit {
            found[i] = choice.select(found[2 * i], found[2 * i + 1]);
        }
    }
    found[0]
}

macro_rules! each {
    ($i:ident => $item:expr) => {{
        let mut sheet = [V::splat(0); N];
        for $i in 0..N {
            sheet[$i] = $item;
        }
        sheet
    }};
}

impl<V: Vector, const N: usize> Sheet for [V; N] {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        each!(i => V::load(&bytes[i * V::BYTES % bytes.len()..]))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        for i in 0..bytes.len() / V::BYTES {
            self[i].store(&mut bytes[i * V::BYTES..]);
        }
    }

    #[inline(always)]
    fn splat(column: u64) -> Self {
        [V::splat(column); N]
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        each!(i => self[i].xor(other[i]))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        each!(i => self[i].and(other[i]))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each!(i => self[i].add64(other[i]))
    }

    #[inline(always)]
    fn double(self) -> Self {
        let (zero, modulus) = (V::splat(0), V::splat(0x1d1d_1d1d_1d1d_1d1d));
        each!(i => self[i].add8(self[i]).xor(self[i].select(zero, modulus)))
    }

    #[inline(always)]
    fn rotate(self, rows: usize) -> Self {
        each!(i => self[i].shuffle(V::lanes(&ROTATIONS[rows])))
    }

    #[inline(always)]
    fn substitute(sheets: &mut [Self], boxes: &SBoxes, shift: &Shift) {
        let transpose = V::lanes(&TRANSPOSE);
        for sheet in sheets {
            let mut x = each!(i => sheet[i].shuffle(transpose));
            V::transpose(&mut x);
            for i in 0..N {
                let at = i * V::BYTES;
                x[i] = scan(x[i], boxes, at).shuffle(V::load(&shift.sorted[at..]));
            }
            V::transpose(&mut x);
            *sheet = each!(i => x[i].shuffle(transpose));
        }
    }
}
