//! The S-boxes of 8 bits as Boolean logic, on 128 bytes at once.
//!
//! A word holds one bit of 32 inputs. Each output bit is a polynomial in the five high input bits,
//! whose coefficients are functions of the three low ones. There are only 256 such functions, so all
//! are computed, and the S-box's constants, never the data, pick among them.

use core::hint::black_box;

use crate::cpu::pin;
use crate::s_boxes::{Entries, FORWARD};
use crate::{eight_times, table};

/// For each S-box, output bit and monomial in the high bits, the truth table of the coefficient.
pub type Polynomials = [[[u8; 32]; 8]; 4];

pub const fn polynomials(entries: &Entries) -> Polynomials {
    // The Möbius transform: a coefficient is the sum of the values at its subsets.
    let (mut terms, mut i) = (*entries, 0);
    while i < 4 * 5 * 256 {
        let (s_box, bit, input) = (i / 256 % 4, 8 << (i / 1024), i % 256);
        if input & bit != 0 {
            terms[s_box][input] ^= terms[s_box][input ^ bit];
        }
        i += 1;
    }
    table![[[0; 32]; 8]; 4; |s_box| table![[0; 32]; 8; |bit| table![0; 32; |high| {
        let (mut truth, mut low) = (0, 0);
        while low < 8 {
            truth |= (terms[s_box][8 * high + low] >> bit & 1) << low;
            low += 1;
        }
        truth
    }]]]
}

/// Transposes 32 rows of 32 bits. Word i holds rows i and i + 16.
#[inline(never)]
fn transpose(words: &mut [u64; 16]) {
    #[inline(always)]
    fn exchange<const STEP: usize>(words: &mut [u64; 16]) {
        let mask = u64::MAX / ((1 << STEP) + 1);
        eight_times!(|i| {
            let i = i / STEP * STEP + i;
            let change = (words[i] >> STEP ^ words[i + STEP]) & mask;
            words[i] ^= change << STEP;
            words[i + STEP] ^= change;
        });
    }
    for word in &mut *words {
        let change = (*word >> 16 ^ *word) & 0xffff_0000;
        *word ^= change | change << 16;
    }
    exchange::<8>(words);
    exchange::<4>(words);
    exchange::<2>(words);
    exchange::<1>(words);
}

/// Every function of the three low bits, in the order of their truth tables. As in a word of bits,
/// each half is for one S-box.
type Functions = [[u32; 2]; 256];

/// The first is zero already.
#[inline(never)]
fn make_functions(bits: &[u64; 8], functions: &mut Functions) {
    let literal = |low: usize, bit: usize| bits[bit] ^ (low as u64 >> bit & 1).wrapping_sub(1);
    eight_times!(|low| {
        let is_low = literal(low, 0) & literal(low, 1) & literal(low, 2);
        let (known, new) = functions.split_at_mut(1 << low);
        for (new, known) in new.iter_mut().zip(known) {
            *new = [known[0] ^ is_low as u32, known[1] ^ (is_low >> 32) as u32];
        }
    });
}

/// One output bit of the S-box in one half, by Horner's rule.
#[inline(always)]
fn evaluate(terms: &[u8; 32], functions: &Functions, bits: &[u64; 8], half: usize) -> u64 {
    let take = |bit: usize| (bits[bit] >> (32 * half)) as u32;
    let (a, b, c, d, e) = (take(3), take(4), take(5), take(6), take(7));
    // To load a function again is cheaper than to keep it from another bit.
    let functions = black_box(functions);
    macro_rules! horner {
        ($i:expr;) => { functions[usize::from(terms[$i])][half] };
        ($i:expr; $x:ident $step:literal $($rest:tt)*) => {
            pin(horner!($i + $step; $($rest)*) & $x) ^ horner!($i; $($rest)*)
        };
    }
    u64::from(horner!(0; e 16 d 8 c 4 b 2 a 1)) << (32 * half)
}

/// Puts row r of 16 columns through S-box r mod 4. `apply` takes i, and the functions and the bits
/// of the inputs of S-boxes i and i + 2.
#[inline(always)]
fn on_bits(columns: &mut [u64; 16], apply: impl Fn(usize, &Functions, &mut [u64; 8])) {
    transpose(columns);
    let mut functions = [[0; 2]; 256];
    for (i, bits) in columns.as_chunks_mut().0.iter_mut().enumerate() {
        make_functions(bits, &mut functions);
        apply(i, &functions, bits);
    }
    transpose(columns);
}

/// Any S-boxes.
#[inline(never)]
pub fn substitute(polynomials: &Polynomials, columns: &mut [u64; 16]) {
    on_bits(columns, |i, functions, bits| {
        let inputs = core::mem::take(bits);
        for (half, bit) in (0..16).map(|j| (j / 8, j % 8)) {
            bits[bit] |= evaluate(&polynomials[i + 2 * half][bit], functions, &inputs, half);
        }
    });
}

/// The forward ones, with their constants in the code.
#[inline(never)]
pub fn substitute_forward(columns: &mut [u64; 16]) {
    #[inline(never)]
    fn apply<const I: usize>(functions: &Functions, bits: &mut [u64; 8]) {
        const POLYNOMIALS: &Polynomials = &polynomials(&FORWARD);
        let inputs = *bits;
        eight_times!(|bit| bits[bit] = evaluate(&POLYNOMIALS[I][bit], functions, &inputs, 0));
        eight_times!(|bit| bits[bit] |= evaluate(&POLYNOMIALS[I + 2][bit], functions, &inputs, 1));
    }
    on_bits(columns, |i, functions, bits| match i {
        0 => apply::<0>(functions, bits),
        _ => apply::<1>(functions, bits),
    });
}
