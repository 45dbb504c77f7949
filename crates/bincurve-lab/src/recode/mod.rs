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
fn numbered(n: Digit) -> Digit {
    2 * n - n.signum()
}

/// The 64 bits of k from bit i on.
#[inline(always)]
pub(crate) fn bits_from(k: &Words, i: usize) -> u64 {
    let word = |j: usize| u128::from(if j < MAX_WORDS { k[j] } else { 0 });
    ((word(i / 64) | word(i / 64 + 1) << 64) >> (i % 64)) as u64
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

/// Solinas's joint sparse form of (k, l), for the table P, Q − P, Q, Q + P.
pub(crate) fn jsf(k: &Words, l: &Words) -> Vec<Digit> {
    let length = bit_length_vartime(k).max(bit_length_vartime(l)) + 1;
    let mut carries = [0; 2];
    let column = |i| {
        let low = [0, 1].map(|row| ((bits_from([k, l][row], i) & 7) as Digit + carries[row]) % 8);
        let [u, v] = [0, 1].map(|row| {
            let u = if low[row] % 2 == 0 {
                0
            } else {
                2 - low[row] % 4
            };
            let u = if matches!(low[row], 3 | 5) && low[1 - row] % 4 == 2 {
                -u
            } else {
                u
            };
            if 2 * carries[row] == 1 + u {
                carries[row] = 1 - carries[row];
            }
            u
        });
        numbered(u + 3 * v)
    };
    trimmed((0..length).map(column).collect())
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
    use crate::binary::{from_words, to_words};
    use crate::random::Random;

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
            let joint: Vec<Digit> = jsf(&pair[0], &pair[1])
                .iter()
                .map(|d| (d + d.signum()) / 2)
                .collect();
            let upper = |d: &Digit| (d + 4) / 3 - 1;
            assert_eq!(
                value(joint.iter().map(|d| d - 3 * upper(d))),
                from_words(&pair[0]).into()
            );
            assert_eq!(value(joint.iter().map(upper)), from_words(&pair[1]).into());
            assert!(joint.windows(3).all(|run| run.contains(&0)));
        }
    }
}
