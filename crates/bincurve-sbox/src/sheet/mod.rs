//! The round that Kalyna and Kupyna share, on sheets of eight columns.
//!
//! A column is a little-endian word, with row 0 lowest. A sheet is two blocks of Kalyna, the state
//! of Kupyna-256, or half that of Kupyna-512.

mod shuffled;
mod sliced;
mod words;

pub use self::words::{Indexed, Sliced};
use crate::s_boxes::{self, Entries};
use crate::{eight_times, table};

/// The first row of the circulant matrix, and of its inverse.
pub const MIX: [u8; 8] = [1, 1, 5, 1, 8, 6, 7, 4];
const UNMIX: [u8; 8] = [0xad, 0x95, 0x76, 0xa8, 0x2f, 0x49, 0xd7, 0xca];

/// The four S-boxes, in the form that each kind of sheet takes.
#[repr(C, align(64))]
pub struct SBoxes {
    pub entries: Entries,
    /// By an input's high nibble, the S-box, and the low nibble.
    parts: [[u8; 64]; 16],
    polynomials: sliced::Polynomials,
}

impl SBoxes {
    const fn new(entries: Entries) -> Self {
        Self {
            entries,
            parts: table![[0; 64]; 16; |high| table![0; 64; |i| entries[i / 16][16 * high + i % 16]]],
            polynomials: sliced::polynomials(&entries),
        }
    }
}

pub static FORWARD: SBoxes = SBoxes::new(s_boxes::FORWARD);
pub static INVERSE: SBoxes = SBoxes::new(s_boxes::INVERSE);

/// A rotation of each row, within groups of columns.
#[repr(C, align(64))]
pub struct Shift {
    /// The byte of a sheet that each byte comes from.
    pub sources: [u8; 64],
    /// The same, for bytes that are [sorted by S-box](shuffled::sorted).
    sorted: [u8; 16 * 4],
    /// Ones in the bytes that go to the other sheet, where a state has two.
    leaving: [u8; 64],
    width: usize,
    steps: [usize; 8],
}

impl Shift {
    /// Row r moves on by `steps[r]` columns, among `width` of them: 4 or 8.
    pub const fn new(width: usize, steps: [usize; 8]) -> Self {
        let sources = table![0; 64; |i| {
            let (column, row) = (i / 8, i % 8);
            let from = column / width * width + (column + 16 - steps[row]) % width;
            (8 * from + row) as u8
        }];
        Self {
            sources,
            sorted: shuffled::sorted(&sources),
            leaving: table![0; 64; |i| 0xff * ((i / 8 + steps[i % 8]) / 8 % 2) as u8],
            width,
            steps,
        }
    }
}

/// A product modulo x⁸ + x⁴ + x³ + x² + 1, for constants.
pub const fn multiply(a: u8, b: u8) -> u8 {
    match b {
        0 => 0,
        _ => (a * (b & 1)) ^ multiply(a << 1 ^ ((a >> 7) * 0x1d), b >> 1),
    }
}

/// Moves to the other sheet of its pair each byte that the shift takes there.
#[inline(always)]
fn exchange<S: Sheet>(sheets: &mut [S], shift: &Shift) {
    for [first, second] in sheets.as_chunks_mut().0 {
        let change = first.xor(*second).and(S::load(&shift.leaving));
        (*first, *second) = (first.xor(change), second.xor(change));
    }
}

pub trait Sheet: Copy {
    /// From 64 bytes, or from 32 that fill each half.
    fn load(bytes: &[u8]) -> Self;
    /// To 64 bytes, or the first half to 32.
    fn store(self, bytes: &mut [u8]);
    fn splat(column: u64) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    /// The sums of the columns, modulo 2⁶⁴.
    fn add(self, other: Self) -> Self;
    /// Each byte times x.
    fn double(self) -> Self;
    /// Row r takes the bytes of row r + `rows`.
    fn rotate(self, rows: usize) -> Self;
    /// Puts row r through S-box r mod 4, and shifts it.
    fn substitute(sheets: &mut [Self], boxes: &SBoxes, shift: &Shift);

    /// A round of each sheet, and then the exclusive or with its key.
    #[inline(always)]
    fn round(sheets: &mut [Self], shift: &Shift, keys: &[Self]) {
        Self::substitute(sheets, &FORWARD, shift);
        for i in 0..sheets.len() {
            sheets[i] = sheets[i].mix().xor(keys[i]);
        }
    }

    /// The same where each two sheets are one state, along which the rows shift.
    #[inline(always)]
    fn long_round(sheets: &mut [Self], shift: &Shift, keys: &[Self]) {
        exchange(sheets, shift);
        Self::round(sheets, shift, keys);
    }

    /// Multiplies each column by [`MIX`], by Horner's rule on the bits of its entries.
    #[inline(always)]
    fn mix(self) -> Self {
        let pair = self.xor(self.rotate(1));
        let five_and_six = pair.rotate(5);
        let fours = five_and_six.xor(self.rotate(2)).xor(self.rotate(7));
        let twos = five_and_six.xor(fours.xor(self.rotate(4).double()).double());
        let ones = pair.xor(pair.rotate(2)).xor(self.rotate(6));
        ones.xor(twos.double())
    }

    /// Multiplies each column by [`UNMIX`].
    #[inline(always)]
    fn unmix(self) -> Self {
        let mut sum = Self::splat(0);
        eight_times!(|bit| {
            sum = sum.double();
            eight_times!(|row| if UNMIX[row] << bit >= 0x80 {
                sum = sum.xor(self.rotate(row));
            });
        });
        sum
    }
}
