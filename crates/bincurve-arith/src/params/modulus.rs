//! The constants of a field, and the bit-by-bit arithmetic that derives them.

use super::int::{self, Words, ZERO};

/// Which code serves a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// The modulus is a compile-time constant.
    Tuned,
    /// The modulus is data.
    General,
}

/// The one list of the tuned fields. Expands a macro with its arguments and then each field's `cfg`,
/// shape, degree and lower exponents.
macro_rules! tuned_fields {
    ([$($then:tt)*] $($arguments:tt)*) => {
        $($then)*! {
            $($arguments)*
            f163 F163 163 [7, 6, 3, 0],
            f233 F233 233 [74, 0],
            f251 F251 251 [7, 4, 2, 0],
            f257 F257 257 [12, 0],
            f283 F283 283 [12, 7, 5, 0],
            f409 F409 409 [87, 0],
            f431 F431 431 [5, 3, 1, 0],
            f571 F571 571 [10, 5, 2, 0]
        }
    };
}
pub(crate) use tuned_fields;

/// The exponents below `degree` of the tuned field of that degree. Empty if there is none.
pub const fn tuned_exponents(degree: usize) -> &'static [usize] {
    macro_rules! arms {
        ($($built:ident $shape:ident $m:literal $lower:tt),*) => {
            match degree {
                $($m => &$lower,)*
                _ => &[],
            }
        };
    }
    tuned_fields!([arms])
}

/// GF(2ᵐ) in a polynomial basis: GF(2)\[z\] modulo an irreducible f.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Modulus {
    pub(crate) degree: usize,
    /// f − zᵐ.
    pub(crate) tail: Words,
    /// The exponents of `tail`, highest first, if it has at most four and they are all at least a
    /// word below m; then zeros.
    pub(crate) sparse: [u16; 4],
    pub(crate) tier: Tier,
    /// Bit i is the trace of zⁱ.
    pub(crate) traces: Words,
    /// The square root of z.
    pub(crate) root_z: Words,
    /// The low W words of F = f·z^(64W − m), where W is [`words`](Self::words).
    pub(crate) raised: Words,
    /// The low W words of ⌊z^(128W) / F⌋.
    pub(crate) reciprocal: Words,
}

impl Modulus {
    /// The exponents must descend from a degree in range to 0.
    pub(crate) fn derive(exponents: &[usize], tier: Tier) -> Self {
        let (degree, lower) = (exponents[0], &exponents[1..]);
        let tail = lower
            .iter()
            .fold(ZERO, |sum, &e| int::xor(&sum, &int::power(e)));
        let mut field = Self {
            degree,
            tail,
            sparse: [0; 4],
            tier,
            traces: ZERO,
            root_z: ZERO,
            raised: ZERO,
            reciprocal: ZERO,
        };

        if lower.len() <= field.sparse.len() && lower[0] + 64 <= degree {
            for (place, &exponent) in field.sparse.iter_mut().zip(lower) {
                *place = exponent as u16;
            }
        }

        // Newton's identities give the power sums of the roots of f from its coefficients.
        field.traces[0] = degree as u64 & 1;
        for i in 1..degree {
            let earlier = lower.iter().filter(|&&e| degree - e < i);
            let own = i as u64 & int::bit(&tail, degree - i);
            let trace = earlier.fold(own, |t, e| t ^ int::bit(&field.traces, i + e - degree));
            field.traces[i / 64] |= trace << (i % 64);
        }

        field.root_z = (1..degree).fold(int::power(1), |x, _| field.plain_mul(&x, &x));

        // The quotient is also that of z^(64W + m) by f. Long division yields its bits from the top.
        let width = 64 * field.words();
        field.raised = int::shl(&tail, width - degree);
        let mut rest = tail;
        for i in (0..width).rev() {
            field.reciprocal[i / 64] |= int::bit(&rest, degree - 1) << (i % 64);
            field.shift_and_add(&mut rest, 0, &ZERO);
        }
        field
    }

    /// The words that hold an element while it is worked on.
    #[inline(always)]
    pub(crate) fn words(&self) -> usize {
        self.degree.div_ceil(64).max(2)
    }

    /// The squarings between neighbouring lanes, when eight share a τ-adic scalar or the conjugates of
    /// an element. It is a multiple of 4, and eight times it is at least m + 5.
    #[allow(dead_code, reason = "a build may lack eight lanes")]
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        4 * (self.degree + 5).div_ceil(32)
    }

    /// Replaces a by z·a + `bit`·b. The loop is bare because Cargo does not optimise the build
    /// scripts of dependencies, where iterators would make this ten times slower.
    fn shift_and_add(&self, a: &mut Words, bit: u64, b: &Words) {
        let (last, top) = ((self.degree - 1) / 64, (self.degree - 1) % 64);
        let overflow = a[last] >> top;
        a[last] ^= overflow << top;
        let (mut i, mut carry) = (0, 0);
        while i <= last {
            let word = a[i];
            a[i] = (word << 1 | carry) ^ (overflow * self.tail[i]) ^ (bit * b[i]);
            (i, carry) = (i + 1, word >> 63);
        }
    }

    pub(crate) fn plain_mul(&self, a: &Words, b: &Words) -> Words {
        let (mut product, mut i) = (ZERO, int::bit_length(a));
        while i > 0 {
            i -= 1;
            self.shift_and_add(&mut product, a[i / 64] >> (i % 64) & 1, b);
        }
        product
    }

    pub(crate) fn plain_sqrt(&self, a: &Words) -> Words {
        let mut halves = [ZERO; 2];
        for i in 0..self.degree {
            halves[i % 2][i / 128] |= int::bit(a, i) << (i / 2 % 64);
        }
        int::xor(&halves[0], &self.plain_mul(&halves[1], &self.root_z))
    }
}
