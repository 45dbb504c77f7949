//! The τ-adic digits of eight scalars at once: `Tau::digits`, on limbs of half the size.

use crate::{
    Order, Words,
    cpu::{Avx512, Zmm},
    params::tau::{HALF_WORDS, Tau},
    scalar::{
        limbs::LIMB_BITS,
        recode::{TAU_WINDOW, conjugate_power, correction},
    },
};

/// The product by σ modulo σ⁴.
#[inline(always)]
fn six_times(a: Zmm) -> Zmm {
    a.left(1) + a.left(2)
}

const BITS: usize = LIMB_BITS / 2;
const PER_LIMB: usize = BITS / TAU_WINDOW;
const MOST_LIMBS: usize = 2 * (64 * HALF_WORDS).div_ceil(LIMB_BITS);

/// One of each class's `correction`.
const fn corrections(which: usize) -> [[u64; 8]; 2] {
    let (mut table, mut class) = ([[0; 8]; 2], 0);
    while class < 16 {
        table[class / 8][class % 8] = correction(class)[which] as u64;
        class += 1;
    }
    table
}

#[inline(always)]
fn look_up(s: Avx512, classes: Zmm, [low, high]: [[u64; 8]; 2]) -> Zmm {
    classes.pick_of_two([s.lanes(low), s.lanes(high)])
}

/// Fills `digits` with those of the scalars, lowest first.
#[inline(never)]
pub fn recode(s: Avx512, tau: &Tau, order: &Order, ks: [&Words; 8], digits: &mut [[i8; 8]]) {
    let (mut limbs, mut count) = ([[[0; 8]; 2]; MOST_LIMBS / 2], 0);
    for (lane, k) in ks.into_iter().enumerate() {
        let rho;
        (rho, count) = tau.remainder(order, k, false);
        for (i, limb) in limbs[..count].iter_mut().enumerate() {
            [limb[0][lane], limb[1][lane]] = [rho[0][i] as u64, rho[1][i] as u64];
        }
    }
    s.kernel(
        #[inline(always)]
        move || {
            let mask = s.all((1 << BITS) - 1);
            let rho = &mut [[mask; 2]; MOST_LIMBS][..2 * count];
            for (halves, &[a, b]) in rho.as_chunks_mut().0.iter_mut().zip(&limbs) {
                let (a, b) = (s.lanes(a), s.lanes(b));
                *halves = [
                    [a & mask, b & mask],
                    [a.right_signed(BITS), b.right_signed(BITS)],
                ];
            }
            let [e0, e1] = const { conjugate_power(PER_LIMB) };
            let (e0, e1) = (s.all(e0 as u64), s.all(e1 as u64));
            for block in digits.chunks_mut(PER_LIMB) {
                let (mut t, mut b) = (rho[0][0] + six_times(rho[0][1]), rho[0][1]);
                for digit in block {
                    *digit = (((t + s.all(7)) & s.all(15)) - s.all(7)).narrow();
                    let h = t.right_signed(TAU_WINDOW);
                    (t, b) = (
                        t + h - six_times(b) + look_up(s, t, const { corrections(0) }),
                        h + h + h - b + look_up(s, t, const { corrections(1) }),
                    );
                }
                let mut a = t - six_times(b);
                for i in 1..rho.len() {
                    let [r0, r1] = rho[i];
                    a = a + e0 * r0 - e1.left(1) * r1;
                    b = b + e1 * r0 + (e0 + e1) * r1;
                    rho[i - 1] = [a & mask, b & mask];
                    (a, b) = (a.right_signed(BITS), b.right_signed(BITS));
                }
                rho[2 * count - 1] = [a, b];
            }
        },
    );
}
