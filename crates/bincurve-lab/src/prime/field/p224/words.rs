//! The multipliers of Fong, Hankerson, López and Menezes (2003), §2.2, on seven 32-bit words.

use crate::cpu::prime::Sse2;
use crate::cpu::scanning::by_rows;
use crate::cpu::unrolled;

/// An integer below 2^224, lowest word first.
pub type Words = [u32; 7];
type Product = [u32; 14];

/// Operand scanning: one row aᵢ·b at a time.
pub fn operand_scanning(a: &Words, b: &Words) -> Words {
    reduce(&by_rows(&a.map(u64::from), &b.map(u64::from)).map(|word| word as u32))
}

/// Product scanning: one column at a time, in an accumulator of three words.
pub fn product_scanning(a: &Words, b: &Words) -> Words {
    let mut product = [0; 14];
    let mut sum = 0u64;
    unrolled::<13>(
        #[inline(always)]
        |k| {
            let mut top = 0;
            for i in k.saturating_sub(6)..7.min(k + 1) {
                let (low, carry) = sum.overflowing_add(u64::from(a[i]) * u64::from(b[k - i]));
                (sum, top) = (low, top + u64::from(carry));
            }
            (product[k], sum) = (sum as u32, sum >> 32 | top << 32);
        },
    );
    product[13] = sum as u32;
    reduce(&product)
}

/// Karatsuba's method of depth 2, split at 112 and 56 bits: 36 products in place of 49.
///
/// On 28-bit fragments the sums of halves need no carries, and still fit a word.
pub fn karatsuba(a: &Words, b: &Words) -> Words {
    let quarter = |a: &[u32; 2], b: &[u32; 2]| {
        let product = |i: usize, j: usize| u64::from(a[i]) * u64::from(b[j]);
        [
            product(0, 0),
            product(0, 1) + product(1, 0),
            product(1, 1),
            0,
        ]
    };
    let half = |a: &[u32; 4], b: &[u32; 4]| karatsuba_step::<2, 4, 8>(a, b, quarter);
    let columns = karatsuba_step::<4, 8, 16>(&split::<28>(a), &split::<28>(b), half);
    reduce(&join::<28>(&columns))
}

/// The columns of a product of `N` = 2`H` fragments, from three products of halves.
#[inline(always)]
fn karatsuba_step<const H: usize, const N: usize, const COLUMNS: usize>(
    a: &[u32; N],
    b: &[u32; N],
    half: impl Fn(&[u32; H], &[u32; H]) -> [u64; N],
) -> [u64; COLUMNS] {
    use std::array::from_fn;
    let low = half(&from_fn(|i| a[i]), &from_fn(|i| b[i]));
    let high = half(&from_fn(|i| a[H + i]), &from_fn(|i| b[H + i]));
    let sums = half(&from_fn(|i| a[i] + a[H + i]), &from_fn(|i| b[i] + b[H + i]));
    let mut columns = [0; COLUMNS];
    for k in 0..N {
        columns[k] += low[k];
        columns[H + k] += sums[k] - low[k] - high[k];
        columns[N + k] += high[k];
    }
    columns
}

/// Example 2.2: product scanning on 28-bit fragments, accumulated in vector registers.
pub fn vector_fragments(cpu: Sse2, a: &Words, b: &Words) -> Words {
    reduce(&join::<28>(
        &cpu.scan_fragments(&split::<28>(a), &split::<28>(b)),
    ))
}

/// Example 2.3: Moore's method on 29-bit fragments, two products at a time, carries last.
pub fn moore(cpu: Sse2, a: &Words, b: &Words) -> Words {
    reduce(&join::<29>(
        &cpu.paired_products(&split::<29>(a), &split::<29>(b)),
    ))
}

/// Eight fragments of `BITS` bits.
#[inline(always)]
fn split<const BITS: usize>(a: &Words) -> [u32; 8] {
    let word = |i: usize| a.get(i).map_or(0, |&w| u64::from(w));
    std::array::from_fn(|i| {
        let (at, shift) = (i * BITS / 32, i * BITS % 32);
        ((word(at) | word(at + 1) << 32) >> shift) as u32 & ((1 << BITS) - 1)
    })
}

/// Σ columnᵢ·2^(`BITS`·i), with the carries passed on.
#[inline(always)]
fn join<const BITS: usize>(columns: &[u64; 16]) -> Product {
    let mut words = [0; 16];
    let mut carry = 0;
    for (i, column) in columns.iter().enumerate() {
        let sum = column + carry;
        let placed = (sum & ((1 << BITS) - 1)) << (i * BITS % 32);
        words[i * BITS / 32] |= placed as u32;
        words[i * BITS / 32 + 1] |= (placed >> 32) as u32;
        carry = sum >> BITS;
    }
    std::array::from_fn(|i| words[i])
}

/// Solinas's reduction: 2^224 ≡ 2^96 − 1, applied twice to the top three words.
#[inline(always)]
fn reduce(product: &Product) -> Words {
    let c = product.map(i64::from);
    normalise([
        c[0] - c[7] - c[11],
        c[1] - c[8] - c[12],
        c[2] - c[9] - c[13],
        c[3] + c[7] - c[10] + c[11],
        c[4] + c[8] - c[11] + c[12],
        c[5] + c[9] - c[12] + c[13],
        c[6] + c[10] - c[13],
    ])
}

/// The residue in [0, p) of Σ columnᵢ·2^(32i).
#[inline(always)]
pub fn normalise(mut columns: [i64; 7]) -> Words {
    loop {
        for i in 0..6 {
            columns[i + 1] += columns[i] >> 32;
            columns[i] &= 0xffff_ffff;
        }
        let mut excess = columns[6] >> 32;
        // A value of 224 bits that is at least p has its top four words full.
        let full = || columns[3..].iter().all(|&c| c == 0xffff_ffff);
        if excess == 0 && full() && columns[..3] != [0; 3] {
            excess = 1;
        }
        // Take away excess·p. That seldom carries, so the first round is most often the last.
        columns[6] -= excess << 32;
        columns[3] += excess;
        columns[0] -= excess;
        let settled = (columns[0] | columns[3] | columns[6]) >> 32 == 0;
        if settled && (excess == 0 || columns[6] != 0xffff_ffff) {
            return columns.map(|c| c as u32);
        }
    }
}

/// Σ limbᵢ·2^(`BITS`·i) modulo p, for signed limbs that start below bit 224.
#[inline(always)]
pub fn from_limbs<const BITS: usize, const N: usize>(limbs: [i64; N]) -> Words {
    let mut columns = [0; 8];
    for (i, limb) in limbs.into_iter().enumerate() {
        let (at, placed) = (i * BITS / 32, i128::from(limb) << (i * BITS % 32));
        columns[at] += placed as i64 & 0xffff_ffff;
        columns[at + 1] += (placed >> 32) as i64;
    }
    columns[3] += columns[7];
    columns[0] -= columns[7];
    normalise(std::array::from_fn(|i| columns[i]))
}
