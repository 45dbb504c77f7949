//! The round that Kalyna and Kupyna share. A state is columns of eight bytes, with row 0 lowest.

use core::array::from_fn;

use crate::s_boxes::SBoxes;

/// The first row of the circulant matrix, and of its inverse.
pub const MIX: [u8; 8] = [1, 1, 5, 1, 8, 6, 7, 4];
pub const UNMIX: [u8; 8] = [0xad, 0x95, 0x76, 0xa8, 0x2f, 0x49, 0xd7, 0xca];

/// A way to put row r of up to 16 columns through S-box r mod 4.
pub trait Substitute: Copy {
    fn substitute<const N: usize>(self, boxes: &SBoxes, columns: [u64; N]) -> [u64; N];
}

/// Indexes the S-boxes by the state.
#[derive(Clone, Copy)]
pub struct TablesVartime;

impl Substitute for TablesVartime {
    #[inline(always)]
    fn substitute<const N: usize>(self, boxes: &SBoxes, mut columns: [u64; N]) -> [u64; N] {
        for column in &mut columns {
            let bytes = column.to_le_bytes();
            *column = u64::from_le_bytes(from_fn(|row| boxes[row % 4][usize::from(bytes[row])]));
        }
        columns
    }
}

/// Moves each row r on by `shift(r)` columns. N is a power of two, and each bit of the shifts is
/// one pass.
#[inline(always)]
pub fn shift_rows<const N: usize>(mut columns: [u64; N], shift: fn(usize) -> usize) -> [u64; N] {
    for bit in 0..N.ilog2() {
        let step = 1 << bit;
        let rows = u64::from_le_bytes(from_fn(|row| if shift(row) & step == 0 { 0 } else { 0xff }));
        let before = columns;
        for i in 0..N {
            columns[i] = before[i] & !rows | before[(i + N - step) % N] & rows;
        }
    }
    columns
}

/// Each byte times x, modulo x⁸ + x⁴ + x³ + x² + 1.
#[inline(always)]
fn double(column: u64) -> u64 {
    let top = column & 0x8080_8080_8080_8080;
    (column ^ top) << 1 ^ top.wrapping_sub(top >> 7) & 0x1d1d_1d1d_1d1d_1d1d
}

/// Multiplies each column by a circulant matrix, by Horner's rule on the bits of its entries.
#[inline(always)]
pub fn mix<const N: usize>(mut columns: [u64; N], matrix: [u8; 8]) -> [u64; N] {
    for column in &mut columns {
        let mut sum = 0;
        for bit in (0..8).rev() {
            sum = double(sum);
            for (i, entry) in (0..).zip(matrix) {
                if entry >> bit & 1 == 1 {
                    sum ^= column.rotate_right(8 * i);
                }
            }
        }
        *column = sum;
    }
    columns
}
