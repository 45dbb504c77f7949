//! The two scans of Fong's Example 2.2, on any kind of lane, so that they can be counted.

use super::unrolled;

/// 64 bits of a register.
pub(crate) trait Lane: Copy {
    /// The product of the low 32 bits of each.
    fn times(self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn shifted<const BITS: i32>(self) -> Self;
    /// The low 32 bits, as a store leaves them.
    fn low(self) -> Self;
}

impl Lane for u64 {
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.low() * other.low()
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn shifted<const BITS: i32>(self) -> Self {
        self >> BITS
    }

    #[inline(always)]
    fn low(self) -> Self {
        self & 0xffff_ffff
    }
}

/// Operand scanning: the words of a product of 32-bit words, one row at a time.
#[inline(always)]
pub(crate) fn by_rows<L: Lane>(a: &[L; 7], b: &[L; 7]) -> [L; 14] {
    let mut product = [a[0]; 14];
    unrolled::<7>(
        #[inline(always)]
        |i| {
            let mut carry = a[0];
            for j in 0..7 {
                let mut sum = a[i].times(b[j]);
                if i > 0 {
                    sum = sum.plus(product[i + j]);
                }
                if j > 0 {
                    sum = sum.plus(carry);
                }
                (product[i + j], carry) = (sum.low(), sum.shifted::<32>());
            }
            product[i + 7] = carry;
        },
    );
    product
}

/// Product scanning: the columns of a product of 28-bit fragments, with their carries passed on.
/// Each still has its own carry above its 28 bits.
#[inline(always)]
pub(crate) fn by_columns<L: Lane>(a: &[L; 8], b: &[L; 8]) -> [L; 16] {
    let mut columns = [a[0].times(b[0]); 16];
    unrolled::<15>(
        #[inline(always)]
        |before| {
            let (k, mut sum) = (before + 1, columns[before].shifted::<28>());
            for i in k.saturating_sub(7)..8.min(k + 1) {
                sum = sum.plus(a[i].times(b[k - i]));
            }
            columns[k] = sum;
        },
    );
    columns
}
