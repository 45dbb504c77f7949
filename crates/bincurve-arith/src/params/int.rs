//! Integers and polynomials of [`MAX_WORDS`] words. Only `bit_length`, `from_hex` and `divide`
//! branch on their values.

/// The words of the widest field element in this build, so that firmware has values of its own size.
pub const MAX_WORDS: usize = if cfg!(any(feature = "general", feature = "k571", feature = "b571")) {
    9
} else if cfg!(any(feature = "k409", feature = "b409", feature = "dstu431")) {
    7
} else if cfg!(any(feature = "k283", feature = "b283", feature = "dstu257")) {
    5
} else if cfg!(any(
    feature = "k233",
    feature = "b233",
    feature = "curve2251",
    feature = "gls254"
)) {
    4
} else {
    3
};

/// A polynomial over GF(2) or an integer, lowest word first.
pub type Words = [u64; MAX_WORDS];

/// Zero.
pub const ZERO: Words = [0; MAX_WORDS];
/// One.
pub const ONE: Words = small(1);

pub const fn small(value: u64) -> Words {
    let mut out = ZERO;
    out[0] = value;
    out
}

/// 2ⁱ, or zⁱ.
#[inline]
pub const fn power(i: usize) -> Words {
    let mut out = ZERO;
    out[i / 64] = 1 << (i % 64);
    out
}

/// Reads a constant in big-endian hex.
///
/// # Panics
/// On anything but hex digits that fit: this is not for input.
pub const fn from_hex(hex: &str) -> Words {
    let digits = hex.as_bytes();
    let mut out = ZERO;
    let mut i = 0;
    while i < digits.len() {
        let digit = (digits[digits.len() - 1 - i] as char)
            .to_digit(16)
            .expect("a hex digit");
        out[i / 16] |= (digit as u64) << (4 * (i % 16));
        i += 1;
    }
    out
}

/// The position of the highest set bit, plus one.
#[inline]
pub fn bit_length(a: &Words) -> usize {
    a.iter()
        .rposition(|&word| word != 0)
        .map_or(0, |i| 64 * i + a[i].ilog2() as usize + 1)
}

/// The 64 bits from the public position `i` up; zeros past the end.
#[inline(always)]
pub fn window(a: &[u64], i: usize) -> u64 {
    let word = |j: usize| u128::from(a.get(j).copied().unwrap_or(0));
    ((word(i / 64) | word(i / 64 + 1) << 64) >> (i % 64)) as u64
}

/// The bit at the public position `i`; zero past the end.
#[inline(always)]
pub fn bit(a: &Words, i: usize) -> u64 {
    a.get(i / 64).map_or(0, |word| word >> (i % 64) & 1)
}

/// The sum of two polynomials.
#[inline]
pub fn xor(a: &Words, b: &Words) -> Words {
    core::array::from_fn(|i| a[i] ^ b[i])
}

/// Shifts right by a public count.
#[inline]
pub fn shr(a: &Words, count: usize) -> Words {
    core::array::from_fn(|i| window(a, 64 * i + count))
}

/// Shifts left by a public count, dropping what passes the top.
pub fn shl(a: &Words, count: usize) -> Words {
    core::array::from_fn(|i| match (64 * i).checked_sub(count) {
        Some(from) => window(a, from),
        None => a[0].unbounded_shl((count - 64 * i) as u32),
    })
}

/// Keeps the lowest `count` bits, a public number.
#[inline]
pub fn low_bits(a: &Words, count: usize) -> Words {
    core::array::from_fn(|i| {
        a[i] & !u64::MAX.unbounded_shl(count.saturating_sub(64 * i).min(64) as u32)
    })
}

/// The sum, wrapped, and the carry.
#[inline]
pub fn add(a: &Words, b: &Words) -> (Words, u64) {
    let mut carry = 0;
    let sum = core::array::from_fn(|i| {
        let wide = u128::from(a[i]) + u128::from(b[i]) + u128::from(carry);
        carry = (wide >> 64) as u64;
        wide as u64
    });
    (sum, carry)
}

/// The difference, wrapped, and the borrow.
#[inline]
pub fn sub(a: &Words, b: &Words) -> (Words, u64) {
    let mut borrow = 0;
    let difference = core::array::from_fn(|i| {
        let wide = u128::from(a[i]).wrapping_sub(u128::from(b[i]) + u128::from(borrow));
        borrow = (wide >> 127) as u64;
        wide as u64
    });
    (difference, borrow)
}

/// Adds `a` times `b` to `sum`, dropping what passes its end.
#[inline(always)]
pub fn add_product(sum: &mut [u64], a: &[u64], b: &[u64]) {
    for (i, &factor) in a.iter().enumerate().take(sum.len()) {
        let mut carry = 0;
        for (j, word) in sum[i..].iter_mut().enumerate() {
            let term = u128::from(factor) * u128::from(b.get(j).copied().unwrap_or(0));
            let wide = term + u128::from(*word) + carry;
            (*word, carry) = (wide as u64, wide >> 64);
        }
    }
}

/// Divides `a`·2^`shift` by `n`: the quotient, wrapped, and the remainder.
pub fn divide(a: &Words, shift: usize, n: &Words) -> (Words, Words) {
    let (mut quotient, mut rest) = (ZERO, ZERO);
    for i in (0..bit_length(a) + shift).rev() {
        let (mut twice, carry) = add(&rest, &rest);
        twice[0] |= i.checked_sub(shift).map_or(0, |i| bit(a, i));
        let (less, borrow) = sub(&twice, n);
        let fits = carry == 1 || borrow == 0;
        rest = if fits { less } else { twice };
        quotient = add(&quotient, &quotient).0;
        quotient[0] |= u64::from(fits);
    }
    (quotient, rest)
}
