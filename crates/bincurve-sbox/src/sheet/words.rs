//! Sheets in ordinary words.

use core::array::from_fn;

use super::{MIX, SBoxes, Sheet, Shift, multiply, sliced};
use crate::cpu::pin_wide;
use crate::{eight_times, s_boxes, table, write_words};

#[derive(Clone, Copy)]
pub struct Words<const TABLES: bool>([u64; 8]);

/// In constant time, and best two at once.
pub type Sliced = Words<false>;
/// For public data: a round indexes tables by it.
pub type Indexed = Words<true>;

/// What each byte of each row adds to a column: its S-box, and the matrix.
static ROUND: [[u64; 256]; 8] = {
    let entries = s_boxes::FORWARD;
    table![[0; 256]; 8; |row| table![0; 256; |byte| {
        let entry = entries[row % 4][byte];
        u64::from_le_bytes(table![0; 8; |to| multiply(entry, MIX[(row + 8 - to) % 8])])
    }]]
};

/// Each bit of the steps is one pass.
#[inline(always)]
fn shift_rows(mut columns: [u64; 8], shift: &Shift) -> [u64; 8] {
    for bit in 0..shift.width.ilog2() {
        let (step, width) = (1 << bit, shift.width);
        let rows = u64::from_le_bytes(
            shift
                .steps
                .map(|steps| if steps & step == 0 { 0 } else { 0xff }),
        );
        let before = columns;
        for i in 0..8 {
            let from = i / width * width + (i + width - step) % width;
            columns[i] = before[i] & !rows | before[from] & rows;
        }
    }
    columns
}

impl<const TABLES: bool> Sheet for Words<TABLES> {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let columns = bytes.as_chunks().0;
        Self(from_fn(|i| u64::from_le_bytes(columns[i % columns.len()])))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        write_words(&self.0, bytes);
    }

    #[inline(always)]
    fn splat(column: u64) -> Self {
        Self([column; 8])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.combine(other, |a, b| a ^ b)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.combine(other, u64::wrapping_add)
    }

    #[inline(always)]
    fn double(self) -> Self {
        Self(from_fn(|i| {
            let top = self.0[i] & 0x8080_8080_8080_8080;
            (self.0[i] ^ top) << 1 ^ top.wrapping_sub(top >> 7) & 0x1d1d_1d1d_1d1d_1d1d
        }))
    }

    #[inline(always)]
    fn rotate(self, rows: usize) -> Self {
        Self(from_fn(|i| self.0[i].rotate_right(8 * rows as u32)))
    }

    #[inline(always)]
    fn substitute(sheets: &mut [Self], boxes: &SBoxes, shift: &Shift) {
        Self::in_pairs(sheets, shift, |columns| {
            sliced::substitute(&boxes.polynomials, columns)
        });
    }

    #[inline(always)]
    fn round(sheets: &mut [Self], shift: &Shift, keys: &[Self]) {
        if !TABLES {
            Self::in_pairs(sheets, shift, sliced::substitute_forward);
        }
        eight_times!(|i| if let Some(sheet) = sheets.get_mut(i) {
            *sheet = match TABLES {
                true => Self::look_up([*sheet; 2], false, shift, keys[i]),
                false => sheet.mix().xor(keys[i]),
            };
        });
    }

    #[inline(always)]
    fn long_round(sheets: &mut [Self], shift: &Shift, keys: &[Self]) {
        if !TABLES {
            super::exchange(sheets, shift);
            return Self::round(sheets, shift, keys);
        }
        eight_times!(
            |i| if let Some(pair) = sheets.as_chunks_mut().0.get_mut(i) {
                let [first, second] = *pair;
                pair[0] = Self::look_up([first, second], true, shift, keys[2 * i]);
                pair[1] = Self::look_up([second, first], true, shift, keys[2 * i + 1]);
            }
        );
    }
}

impl<const TABLES: bool> Words<TABLES> {
    #[inline(always)]
    fn combine(mut self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        // After look-ups, a vector would have to wait until their words had been stored.
        eight_times!(|i| {
            let word = if TABLES {
                pin_wide(self.0[i])
            } else {
                self.0[i]
            };
            self.0[i] = f(word, other.0[i]);
        });
        self
    }

    #[inline(always)]
    fn in_pairs(sheets: &mut [Self], shift: &Shift, substitute: impl Fn(&mut [u64; 16])) {
        for pair in sheets.chunks_mut(2) {
            let mut columns = [0; 16];
            for (columns, sheet) in columns.as_chunks_mut().0.iter_mut().zip(&*pair) {
                *columns = sheet.0;
            }
            substitute(&mut columns);
            for (columns, sheet) in columns.as_chunks().0.iter().zip(pair) {
                sheet.0 = shift_rows(*columns, shift);
            }
        }
    }

    /// Adds to `sum` the round of the first sheet. In a long state, some bytes come from the second.
    #[inline(always)]
    fn look_up(sheets: [Self; 2], is_long: bool, shift: &Shift, mut sum: Self) -> Self {
        let width = shift.width;
        eight_times!(|column| {
            let from = |row: usize| usize::from(is_long && shift.leaving[8 * column + row] != 0);
            let mut bytes = 0;
            eight_times!(|row| {
                // Two bytes can be read from a register before it must be shifted.
                if row == 0 || from(row) != from(row.saturating_sub(1)) {
                    bytes = sheets[from(row)].0[column] >> (row / 2 * 16);
                } else if row.is_multiple_of(2) {
                    bytes = pin_wide(bytes >> 16);
                }
                let byte = (bytes >> (row % 2 * 8)) as u8;
                let to = column / width * width + (column + shift.steps[row]) % width;
                sum.0[to] = pin_wide(sum.0[to] ^ ROUND[row][usize::from(byte)]);
            });
        });
        sum
    }
}
