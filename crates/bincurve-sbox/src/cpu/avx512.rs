//! AVX-512: a register holds a sheet, a permutation half an S-box, and GFNI multiplies.

use core::arch::x86_64::*;

use super::x86::Xmm;
use super::{Kit, Vector, intrinsics};
use crate::gost28147::{Halves, SBox};
use crate::gost34311::{self, State};
use crate::sheet::{self, SBoxes, Sheet, Shift};
use crate::table;

pub(super) struct Permutations;

impl Kit for Permutations {
    const BEATS_TABLES: bool = true;
    const SHEETS: usize = 4;
    const HALVES: usize = 6;

    type Sheet = Zmm;
    type Halves = Zmm;

    #[inline(always)]
    fn gost_steps<const SECRET: bool>(state: &mut State, blocks: &[[u8; 32]]) {
        gost34311::vector::steps::<Xmm, SECRET>(state, blocks, Xmm::round_by_permutations);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Zmm(__m512i);

/// The matrix that multiplies a byte by `factor`, as GFNI takes it.
const fn matrix(factor: u8) -> u64 {
    let (mut matrix, mut i) = (0, 0);
    while i < 64 {
        let (row, column) = (i / 8, i % 8);
        let bit = sheet::multiply(factor, 1 << column) >> row & 1;
        matrix |= (bit as u64) << (8 * (7 - row) + column);
        i += 1;
    }
    matrix
}

/// Hides a constant mask from the compiler, which would make a slower shuffle of it.
#[inline]
#[target_feature(enable = "avx512bw")]
fn opaque(mut mask: u64) -> u64 {
    // SAFETY: the block is empty.
    unsafe {
        core::arch::asm!("/* {0} */", inout(kreg) mask, options(pure, nomem, nostack, preserves_flags));
    }
    mask
}

impl Zmm {
    intrinsics! {
        fn read(bytes: &[u8]) -> Self {
            Self(_mm512_loadu_si512(bytes[..64].as_ptr().cast()))
        }
        fn xor3(self, b: Self, c: Self) -> Self {
            Self(_mm512_ternarylogic_epi32::<0x96>(self.0, b.0, c.0))
        }
        fn select(self, clear: Self, set: Self) -> Self {
            Self(_mm512_ternarylogic_epi32::<0xca>(self.0, set.0, clear.0))
        }
        fn map(self, matrix: u64) -> Self {
            Self(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(matrix as i64)))
        }
        fn permute(self, indices: Self) -> Self {
            Self(_mm512_permutexvar_epi8(indices.0, self.0))
        }
        fn look_up(self, half: &[u8]) -> Self {
            Self(_mm512_permutex2var_epi8(Self::read(half).0, self.0, Self::read(&half[64..]).0))
        }
        fn look_up_in_rows(self, rows: u64, half: &[u8]) -> Self {
            let (low, high) = (Self::read(half).0, Self::read(&half[64..]).0);
            Self(_mm512_mask2_permutex2var_epi8(low, self.0, opaque(rows), high))
        }
    }

    /// All ones in each byte that has its top bit. In a mask register, that could mask a load.
    #[inline(always)]
    fn top_bits(self) -> Self {
        self.map(0x8080_8080_8080_8080)
    }

    /// The S-boxes, by the shortest chain.
    #[inline(always)]
    fn substitute_soon(self, boxes: &SBoxes) -> Self {
        let (top, mut found) = (self.top_bits(), [self; 4]);
        for i in 0..4 {
            let (low, high) = boxes.entries[i].split_at(128);
            found[i] = top.select(self.look_up(low), self.look_up(high));
        }
        let odd = <Self as Sheet>::splat(0xff00_ff00_ff00_ff00);
        let (low, high) = (
            odd.select(found[0], found[1]),
            odd.select(found[2], found[3]),
        );
        <Self as Sheet>::splat(0xffff_0000_ffff_0000).select(low, high)
    }

    /// The S-boxes, by the fewest instructions.
    #[inline(always)]
    fn substitute_cheaply(self, boxes: &SBoxes) -> Self {
        let (mut low, mut high) = (self, self);
        for i in 0..4 {
            let rows = 0x1111_1111_1111_1111 << i;
            low = low.look_up_in_rows(rows, &boxes.entries[i][..128]);
            high = high.look_up_in_rows(rows, &boxes.entries[i][128..]);
        }
        self.top_bits().select(low, high)
    }
}

impl Sheet for Zmm {
    intrinsics! {
        fn load(bytes: &[u8]) -> Self {
            match bytes.len() {
                32 => Self(_mm512_broadcast_i64x4(_mm256_loadu_si256(bytes.as_ptr().cast()))),
                _ => Self::read(bytes),
            }
        }
        fn store(self, bytes: &mut [u8]) {
            match bytes.len() {
                32 => _mm256_storeu_si256(bytes.as_mut_ptr().cast(), _mm512_castsi512_si256(self.0)),
                _ => _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), self.0),
            }
        }
        fn splat(column: u64) -> Self { Self(_mm512_set1_epi64(column as i64)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn double(self) -> Self { self.map(const { matrix(2) }) }
        fn rotate(self, rows: usize) -> Self {
            Self(_mm512_rorv_epi64(self.0, _mm512_set1_epi64(8 * rows as i64)))
        }
    }

    #[inline(always)]
    fn substitute(sheets: &mut [Self], boxes: &SBoxes, shift: &Shift) {
        for sheet in sheets {
            *sheet = (sheet.substitute_cheaply(boxes)).permute(Self::read(&shift.sources));
        }
    }

    #[inline(always)]
    fn round(sheets: &mut [Self], shift: &Shift, keys: &[Self]) {
        const TIMES: [u64; 8] = table![0; 8; |i| matrix(sheet::MIX[i])];
        let is_busy = sheets.len() > 2;
        for i in 0..sheets.len() {
            let substituted = match is_busy {
                true => sheets[i].substitute_cheaply(&sheet::FORWARD),
                false => sheets[i].substitute_soon(&sheet::FORWARD),
            };
            let sources = Self::read(&shift.sources);
            let shifted = substituted.permute(sources);
            let mut t = [shifted; 8];
            for row in 0..8 {
                let term = if is_busy {
                    shifted.rotate(row)
                } else {
                    substituted
                };
                t[row] = if sheet::MIX[row] == 1 {
                    term
                } else {
                    term.map(TIMES[row])
                };
                if !is_busy {
                    // One permutation both shifts and rotates.
                    t[row] = t[row].permute(sources.rotate(row));
                }
            }
            let early = t[0].xor3(t[1], keys[i]);
            sheets[i] = early.xor3(t[3].xor3(t[2], t[4]), t[5].xor3(t[6], t[7]));
        }
    }
}

impl Halves for Zmm {
    const BLOCKS: usize = 16;

    intrinsics! {
        fn split(blocks: &[u8]) -> [Self; 2] {
            let (a, b) = (Self::read(blocks).0, Self::read(&blocks[64..]).0);
            let (a, b) = (_mm512_castsi512_ps(a), _mm512_castsi512_ps(b));
            let (low, high) = (_mm512_shuffle_ps::<0x88>(a, b), _mm512_shuffle_ps::<0xdd>(a, b));
            [Self(_mm512_castps_si512(low)), Self(_mm512_castps_si512(high))]
        }
        fn join(halves: [Self; 2], blocks: &mut [u8]) {
            let [Self(low), Self(high)] = halves;
            Self(_mm512_unpacklo_epi32(low, high)).store(&mut blocks[..64]);
            Self(_mm512_unpackhi_epi32(low, high)).store(&mut blocks[64..128]);
        }
        fn add_key(self, subkey: u32) -> Self {
            Self(_mm512_add_epi32(self.0, _mm512_set1_epi32(subkey as i32)))
        }
        fn round(self, other: Self, s_box: &SBox) -> Self {
            // A nibble, and above it the place of its byte, index a register of four S-boxes.
            let (nibbles, places) = (_mm512_set1_epi8(15), _mm512_set1_epi32(0x3020_1000));
            let even = _mm512_ternarylogic_epi32::<0xea>(self.0, nibbles, places);
            let odd = _mm512_ternarylogic_epi32::<0xea>(_mm512_srli_epi32::<4>(self.0), nibbles, places);
            let even = Self::read(s_box.in_place[0].as_flattened()).permute(Self(even));
            let odd = Self::read(s_box.in_place[1].as_flattened()).permute(Self(odd));
            other.xor3(Self(_mm512_rol_epi32::<11>(even.0)), Self(_mm512_rol_epi32::<11>(odd.0)))
        }
    }
}

impl Xmm {
    intrinsics! {
        fn xor3(self, b: Self, c: Self) -> Self {
            Self(_mm_ternarylogic_epi32::<0x96>(self.0, b.0, c.0))
        }

        // For one chain of rounds: eight narrow permutations finish sooner than two wide ones.
        fn round_by_permutations(self, other: Self, s_box: &SBox) -> Self {
            let (nibbles, mut t) = ([self, self.shr32(4)], [self; 8]);
            for row in 0..8 {
                let place = opaque(0x1111 << (row / 2)) as u16;
                let entries = Self::load(&s_box.in_place[row % 2][row / 2]);
                t[row] = Self(_mm_maskz_permutexvar_epi8(place, nibbles[row % 2].0, entries.0));
            }
            let (first, second) = (t[0].xor3(t[2], t[4]).xor3(t[6], t[1]), t[3].xor3(t[5], t[7]));
            other.xor3(Self(_mm_rol_epi32::<11>(first.0)), Self(_mm_rol_epi32::<11>(second.0)))
        }
    }
}
