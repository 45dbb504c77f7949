//! Scalars as sequences of digits, lowest first and with no zero on top.
//!
//! A nonzero digit d names entry ⌊|d|/2⌋ of a table of points, and its sign says whether to add or
//! subtract. For a NAF that is the table of odd multiples; the joint forms number theirs to fit.

pub(crate) mod tau;

use bincurve_arith::words::{bit, bit_length_vartime};
use bincurve_arith::{MAX_WORDS, Words};

pub(crate) type Digit = i16;

/// The table entry that a nonzero digit names.
#[inline(always)]
pub(crate) fn entry(digit: Digit) -> usize {
    usize::from(digit.unsigned_abs() / 2)
}

/// The digit for ± the n-th entry, counted from one. Zero stays zero.
const fn numbered(n: Digit) -> Digit {
    2 * n - n.signum()
}

/// The 64 bits of k from bit i on.
#[inline(always)]
pub(crate) fn bits_from(k: &Words, i: usize) -> u64 {
    let word = |j: usize| u128::from(if j < MAX_WORDS { k[j] } else { 0 });
    ((word(i / 64) | word(i / 64 + 1) << 64) >> (i % 64)) as u64
}

/// Each nonzero digit with the steps from the one before it, or from the first digit. If zeros
/// end the digits, a zero with the steps to the last follows.
#[inline]
pub(crate) fn runs(digits: impl ExactSizeIterator<Item = Digit>) -> Vec<(usize, Digit)> {
    let (mut runs, mut count, mut steps) = (vec![(0, 0); digits.len() + 1], 0, 0);
    // No branch, since it would be mispredicted for most of the nonzero digits.
    for digit in digits {
        runs[count] = (steps, digit);
        count += usize::from(digit != 0);
        steps = std::hint::select_unpredictable(digit != 0, 1, steps + 1);
    }
    runs.truncate(count + usize::from(runs[count].0 != 0));
    runs
}

fn trimmed(mut digits: Vec<Digit>) -> Vec<Digit> {
    digits.truncate(
        digits
            .iter()
            .rposition(|&digit| digit != 0)
            .map_or(0, |top| top + 1),
    );
    digits
}

pub(crate) fn binary(k: &Words) -> Vec<Digit> {
    (0..bit_length_vartime(k))
        .map(|i| bit(k, i) as Digit)
        .collect()
}

/// The width-w NAF, for w from 2 to 15: digits are zero or odd, below 2^(w−1) in size, and at most
/// one of any w in a row is nonzero. A carry stands in for the subtractions from k.
pub(crate) fn wnaf(k: &Words, w: u32) -> Vec<Digit> {
    let mut digits = vec![0; bit_length_vartime(k) + 1];
    let (mut i, mut carry) = (0, 0);
    while i < digits.len() {
        let rest = bits_from(k, i).wrapping_add(carry);
        let zeros = rest.trailing_zeros();
        if zeros > 32 {
            i += 32;
            continue;
        }
        i += zeros as usize;
        digits[i] = (((rest >> zeros) << (64 - w)) as i64 >> (64 - w)) as Digit;
        carry = u64::from(digits[i] < 0);
        i += w as usize;
    }
    trimmed(digits)
}

/// The columns of several scalars stacked in rows, for the table of all sums of their points:
/// with two rows it is P, Q, P + Q.
pub(crate) fn columns(rows: &[Words]) -> Vec<Digit> {
    let length = rows.iter().map(bit_length_vartime).max().unwrap_or(0);
    let column = |i| {
        rows.iter()
            .rev()
            .fold(0, |column, row| 2 * column + bit(row, i) as Digit)
    };
    (0..length).map(|i| numbered(column(i))).collect()
}

/// For the low three bits of each scalar with its carry: the column's digit, and the two digits.
const JSF_COLUMNS: [(Digit, [Digit; 2]); 64] = {
    const fn digit(own: usize, other: usize) -> Digit {
        let u = if own.is_multiple_of(2) {
            0
        } else {
            2 - (own % 4) as Digit
        };
        if matches!(own, 3 | 5) && other % 4 == 2 {
            -u
        } else {
            u
        }
    }
    let (mut table, mut i) = ([(0, [0; 2]); 64], 0);
    while i < 64 {
        let (u, v) = (digit(i % 8, i / 8), digit(i / 8, i % 8));
        table[i] = (numbered(u + 3 * v), [u, v]);
        i += 1;
    }
    table
};

/// Solinas's joint sparse form of (k, l), for the table P, Q − P, Q, Q + P.
pub(crate) fn jsf(k: &Words, l: &Words) -> Vec<Digit> {
    /// So many columns come from one word of each scalar, which has room for their carries.
    const BLOCK: usize = 56;
    let mut digits = vec![0; bit_length_vartime(k).max(bit_length_vartime(l)) + 1];
    let mut carries = [0i64; 2];
    for (block, digits) in digits.chunks_mut(BLOCK).enumerate() {
        let words = [k, l].map(|scalar| (bits_from(scalar, block * BLOCK) << 4 >> 4) as i64);
        let [mut a, mut b] = [0, 1].map(|row| words[row] + carries[row]);
        for digit in digits {
            let (column, [u, v]) = JSF_COLUMNS[(a & 7 | (b & 7) << 3) as usize];
            (*digit, a, b) = (column, (a - i64::from(u)) >> 1, (b - i64::from(v)) >> 1);
        }
        carries = [a - (words[0] >> BLOCK), b - (words[1] >> BLOCK)];
    }
    trimmed(digits)
}

/// The digits of each of the two scalars of a joint sparse form.
pub(crate) fn jsf_rows(digits: &[Digit]) -> [Vec<Digit>; 2] {
    let joint = digits.iter().map(|d| (d + d.signum()) / 2);
    let upper = |d: Digit| (d + 4) / 3 - 1;
    [
        joint.clone().map(|d| d - 3 * upper(d)).collect(),
        joint.map(upper).collect(),
    ]
}

/// Cuts k into `count` shares of `width` bits, lowest first. The top share takes all the rest.
pub(crate) fn shares(k: &Words, width: usize, count: usize) -> Vec<Words> {
    let share = |i: usize| {
        let rest: Words = std::array::from_fn(|word| bits_from(k, i * width + 64 * word));
        if i + 1 < count {
            bincurve_arith::words::low_bits(&rest, width)
        } else {
            rest
        }
    };
    (0..count).map(share).collect()
}

#[cfg(test)]
mod tests {
    use num_bigint::{BigInt, BigUint};

    use super::*;
    use crate::base::random::Random;
    use crate::binary::{from_words, to_words};

    fn value(digits: impl DoubleEndedIterator<Item = Digit>) -> BigInt {
        digits
            .rev()
            .fold(BigInt::ZERO, |sum, digit| sum * 2 + digit)
    }

    fn scalars() -> Vec<Words> {
        let (mut random, bound) = (Random::new(2), BigUint::from(1u8) << 576);
        let mut scalars: Vec<Words> = (0..40).map(|_| to_words(&random.below(&bound))).collect();
        scalars.extend((0..70u8).map(|k| to_words(&k.into())));
        scalars.extend([
            [u64::MAX; 9],
            [1 << 63; 9],
            [u64::MAX, 0, 0, u64::MAX, 1, 0, 0, 0, 0],
        ]);
        scalars
    }

    #[test]
    fn a_wnaf_has_its_value_and_its_spacing() {
        for (k, w) in scalars().iter().flat_map(|k| (2..=9).map(move |w| (k, w))) {
            let digits = wnaf(k, w);
            assert_eq!(value(digits.iter().copied()), from_words(k).into());
            assert!(
                digits
                    .iter()
                    .all(|d| *d == 0 || (d % 2 != 0 && d.abs() < 1 << (w - 1)))
            );
            assert!(
                digits
                    .windows(w as usize)
                    .all(|run| run.iter().filter(|d| **d != 0).count() < 2)
            );
        }
    }

    #[test]
    fn a_jsf_has_both_values_and_a_zero_column_in_any_three() {
        for pair in scalars().windows(2) {
            let digits = jsf(&pair[0], &pair[1]);
            for (row, scalar) in jsf_rows(&digits).into_iter().zip(pair) {
                assert_eq!(value(row.into_iter()), from_words(scalar).into());
            }
            assert!(digits.windows(3).all(|run| run.contains(&0)));
        }
    }
}
