//! Products and squares of polynomials in general-purpose registers, not yet reduced.

use std::sync::LazyLock;

use super::word::{Cost, Word};
use super::{Wide, add_shifted, resize};
use crate::cpu::unrolled;

/// The classical method: for each bit of B from the top, add A and shift C.
#[inline(always)]
pub(crate) fn shift_and_add<W: Word>(m: usize, a: &Wide, b: &Wide) -> (Wide, Cost) {
    let (w, s, mut cost) = (W::BITS, m.div_ceil(W::BITS), Cost::default());
    let (a, b, mut c) = (W::split(a), W::split(b), W::split(&Wide::default()));
    let (a, b, c) = (&a.as_ref()[..s], b.as_ref(), &mut c.as_mut()[..2 * s]);
    for at in (0..s).rev() {
        let mut word = [b[at]];
        for j in (0..w).rev() {
            cost.add_if(word[0].top_bit(), c, a);
            if (1..m).contains(&(at * w + j)) {
                cost.shift_left(c);
            }
            if j != 0 {
                cost.shift_left(&mut word);
            }
        }
    }
    (W::join(c), cost)
}

/// Han 1999, Algorithm 1: take the top bit of every word of B before each shift. The printed
/// algorithm also shifts after the last round, and so returns z·A·B.
#[inline(always)]
pub(crate) fn shift_saving<W: Word>(m: usize, a: &Wide, b: &Wide) -> (Wide, Cost) {
    let (s, mut cost) = (m.div_ceil(W::BITS), Cost::default());
    let (a, mut b, mut c) = (W::split(a), W::split(b), W::split(&Wide::default()));
    let (a, b, c) = (
        &a.as_ref()[..s],
        &mut b.as_mut()[..s],
        &mut c.as_mut()[..2 * s],
    );
    for j in (0..W::BITS).rev() {
        for (p, word) in b.iter().enumerate() {
            cost.add_if(word.top_bit(), &mut c[p..], a);
        }
        if j != 0 {
            cost.shift_left(c);
            cost.shift_left(b);
        }
    }
    (W::join(c), cost)
}

/// The product of every two bytes, in 128 KiB.
static BYTE_PRODUCTS: LazyLock<Vec<[u16; 256]>> = LazyLock::new(|| {
    let product = |a: u16, b: usize| {
        (0..8)
            .filter(|i| b >> i & 1 == 1)
            .fold(0, |c, i| c ^ a << i)
    };
    (0..256)
        .map(|a| std::array::from_fn(|b| product(a, b)))
        .collect()
});

/// Han 1999, §2: schoolbook multiplication of bytes, each product looked up.
pub(crate) fn table_look_up(m: usize, a: &Wide, b: &Wide) -> Wide {
    let (s, a, b, mut c) = (
        m.div_ceil(8),
        u8::split(a),
        u8::split(b),
        u8::split(&Wide::default()),
    );
    for (i, &a) in a[..s].iter().enumerate() {
        let (row, mut high) = (&BYTE_PRODUCTS[usize::from(a)], 0);
        for (c, &b) in c[i..].iter_mut().zip(&b[..s]) {
            let product = row[usize::from(b)].to_le_bytes();
            (*c, high) = (*c ^ product[0] ^ high, product[1]);
        }
        c[i + s] ^= high;
    }
    u8::join(&c[..2 * s])
}

/// Takes the columns of a from the right and shifts b, so it stores a single element.
pub(crate) fn comb_right_to_left<const N: usize>(a: &Wide, b: &Wide) -> Wide {
    let (mut b, mut c, mut cost) = ([resize::<N>(b), [0; N]], [[0; N]; 2], Cost::default());
    let (b, c) = (&mut b.as_flattened_mut()[..=N], c.as_flattened_mut());
    for k in 0..64 {
        for j in 0..N {
            cost.add_if((a[j] >> k & 1).wrapping_neg(), &mut c[j..], b);
        }
        cost.shift_left(b);
    }
    resize(c)
}

/// u·b for each u of v ≤ 4 bits.
#[inline(always)]
pub(crate) fn comb_table<const N: usize>(b: &[u64], v: usize) -> [[u64; N]; 16] {
    let (mut table, b) = ([[0; N]; 16], resize::<N>(b));
    for i in 0..v {
        let mut shifted = [0; N];
        add_shifted(&mut shifted, &b, i);
        for u in 0..1 << i {
            table[u | 1 << i] = std::array::from_fn(|j| table[u][j] ^ shifted[j]);
        }
    }
    table
}

/// Fong 2003, Algorithm 2.1: the left-to-right comb with windows of v ≤ 4 bits.
#[inline(always)]
pub(crate) fn comb_window<const N: usize>(a: &Wide, b: &Wide, v: usize) -> Wide {
    comb(&a[..N], &comb_table::<N>(b, v), v)
}

/// The product of a, of at most N words, and the element whose [`comb_table`] this is.
#[inline(always)]
pub(super) fn comb<const N: usize>(a: &[u64], table: &[[u64; N]; 16], v: usize) -> Wide {
    let mut halves = [[0; N]; 2];
    let c = &mut halves.as_flattened_mut()[..N + a.len()];
    for k in (0..64usize.div_ceil(v)).rev() {
        unrolled::<N>(
            #[inline(always)]
            |j| {
                if let Some(word) = a.get(j) {
                    let entry = &table[(word >> (v * k)) as usize & ((1 << v) - 1) & 15];
                    for i in 0..N {
                        c[i + j] ^= entry[i];
                    }
                }
            },
        );
        if k != 0 {
            let mut carry = 0;
            for word in c.iter_mut() {
                (*word, carry) = (*word << v | carry, *word >> (64 - v));
            }
        }
    }
    resize(c)
}

/// The square of a byte: its bits, with a zero after each.
pub(super) const fn spread(byte: u8) -> u16 {
    let x = (byte as u16 | (byte as u16) << 4) & 0x0f0f;
    let x = (x | x << 2) & 0x3333;
    (x | x << 1) & 0x5555
}

static BYTE_SQUARES: [u16; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = spread(byte as u8);
        byte += 1;
    }
    table
};

/// Fong 2003, §4.4: squaring with a table of 512 bytes.
#[inline(always)]
pub(crate) fn square_by_table<const N: usize>(a: &Wide) -> Wide {
    let mut c = Wide::default();
    let square = |half: u64| {
        let byte = |i: usize| u64::from(BYTE_SQUARES[(half >> (8 * i)) as usize & 255]) << (16 * i);
        byte(0) | byte(1) | byte(2) | byte(3)
    };
    for i in 0..N {
        [c[2 * i], c[2 * i + 1]] = [square(a[i]), square(a[i] >> 32)];
    }
    c
}
