//! Division modulo n by division steps (Bernstein and Yang 2019), starting from δ = ½.
//!
//! (f, g) goes from (n, a) to (±1, 0), while d·a ≡ bf and e·a ≡ bg, for a numerator b. The steps depend only on the low
//! bits, so 56 at a time are found from the lowest limb and then applied as one matrix.

use core::hint::select_unpredictable;

use super::limbs::{self, LIMB_BITS, LIMB_MASK, Limbs, take, times};
use crate::{Order, Words, cpu::hints::opaque, words::ONE};

/// The rows that give the new f and g, both scaled by 2 for each step.
type Matrix = [[i64; 2]; 2];

/// All ones if `value` is negative.
#[inline(always)]
fn sign(value: i64) -> i64 {
    opaque((value >> 63) as u64) as i64
}

/// `STEPS` steps on the packed words. `zeta` is −δ − ½.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn steps<const STEPS: usize>(mut zeta: i64, mut f: i64, mut g: i64) -> (i64, i64, i64) {
    for _ in 0..STEPS {
        let (positive, odd) = (sign(zeta), sign(g << 63));
        let swap = positive & odd;
        let term = (f ^ positive).wrapping_sub(positive) & odd;
        f ^= (f ^ g) & swap;
        g = g.wrapping_add(term) >> 1;
        zeta = (zeta ^ swap).wrapping_sub(1);
    }
    (zeta, f, g)
}

/// `STEPS` steps on the packed words, in sixes, which spares copies between registers. `zeta` is
/// −δ − ½.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn steps<const STEPS: usize>(zeta: i64, f: i64, g: i64) -> (i64, i64, i64) {
    use crate::cpu::divstep::step;

    let mut state = (zeta, f, g);
    for _ in 0..STEPS / 6 {
        state = step(step(step(step(step(step(state))))));
    }
    for _ in 0..STEPS % 6 {
        state = step(state);
    }
    state
}

/// The same steps. Those that only halve g go together, and the others have no branch.
#[inline(always)]
fn steps_vartime<const STEPS: usize>(mut zeta: i64, mut f: i64, mut g: i64) -> (i64, i64, i64) {
    let mut left = STEPS as u32;
    loop {
        // The row keeps the word from being zero.
        let zeros = g.trailing_zeros();
        if zeros >= left {
            return (zeta - i64::from(left), f, g >> left);
        }
        (g, zeta, left) = (g >> zeros, zeta - i64::from(zeros), left - zeros);
        let [sum, difference] = [g.wrapping_add(f), g.wrapping_sub(f)].map(|x| opaque(x as u64));
        (zeta, f, g) = (
            zeta ^ zeta >> 63,
            select_unpredictable(zeta < 0, g, f),
            select_unpredictable(zeta < 0, difference, sum) as i64,
        );
    }
}

/// Up to 19 steps.
///
/// One word carries 19 bits of f together with its row, in fields at bits 20 and 41; likewise for g.
/// The row starts as 2^STEPS times a unit row, so every halving is exact. No field outgrows its start,
/// and the word stays below 2⁶² even after an addition.
#[inline(always)]
fn short_run<const STEPS: usize, const VARTIME: bool>(zeta: &mut i64, f: i64, g: i64) -> Matrix {
    let low = (1 << STEPS) - 1;
    let (mut f, mut g) = (
        (f & low) + (1 << (20 + STEPS)),
        (g & low) + (1 << (41 + STEPS)),
    );
    (*zeta, f, g) = if VARTIME {
        steps_vartime::<STEPS>(*zeta, f, g)
    } else {
        steps::<STEPS>(*zeta, f, g)
    };
    [f, g].map(|word| {
        let rounded = word.wrapping_add((1 << 19) + (1 << 40));
        [
            (rounded >> 20 & ((1 << 21) - 1)).wrapping_sub(1 << 20),
            rounded >> 41,
        ]
    })
}

#[inline(always)]
fn dot([u, v]: [i64; 2], f: i64, g: i64) -> i64 {
    u.wrapping_mul(f).wrapping_add(v.wrapping_mul(g))
}

/// The steps of `next` after those of the other.
#[inline(always)]
fn after(next: Matrix, [a, b]: Matrix) -> Matrix {
    next.map(|row| [dot(row, a[0], b[0]), dot(row, a[1], b[1])])
}

/// 56 steps.
#[inline(never)]
fn run<const VARTIME: bool>(zeta: &mut i64, f: i64, g: i64) -> Matrix {
    let first = short_run::<19, VARTIME>(zeta, f, g);
    let [f, g] = first.map(|row| dot(row, f, g) >> 19);
    let second = short_run::<19, VARTIME>(zeta, f, g);
    let [f, g] = second.map(|row| dot(row, f, g) >> 19);
    after(short_run::<18, VARTIME>(zeta, f, g), after(second, first))
}

/// (u·a + v·b + multiple·n)/2⁵⁶, which is exact.
#[inline(always)]
fn combine<const N: usize>([u, v]: [i64; 2], [a, b, n]: [&[i64; N]; 3], multiple: i64) -> [i64; N] {
    let term = |i: usize| times(u, a[i]) + times(v, b[i]) + times(multiple, n[i]);
    let mut sum = term(0);
    take(&mut sum);
    let mut out = [0; N];
    for i in 1..N {
        sum += term(i);
        out[i - 1] = take(&mut sum);
    }
    out[N - 1] = sum as i64;
    out
}

/// Adds n to a negative `d`, then negates it if `negate` is all ones.
fn lift(d: &mut [i64], n: &[i64], negate: i64) {
    let below_zero = sign(d[n.len() - 1]);
    let mut sum = 0;
    for (limb, n_limb) in d.iter_mut().zip(n) {
        sum += i128::from(((*limb + (n_limb & below_zero)) ^ negate) - negate);
        *limb = take(&mut sum);
    }
    d[n.len() - 1] += (sum as i64) << LIMB_BITS;
}

impl Order {
    /// 1/a, or 0 for 0.
    pub fn invert(&self, a: &Words) -> Words {
        self.divide(&ONE, a)
    }

    /// b/a, or 0 if a is 0. It costs no more than an inverse.
    pub fn divide(&self, b: &Words, a: &Words) -> Words {
        self.divide_steps(b, a, false)
    }

    /// 1/a, or 0 for 0, for a public a.
    pub fn invert_vartime(&self, a: &Words) -> Words {
        self.divide_steps(&ONE, a, true)
    }

    /// Both numerators over a, or zeros if a is 0. All are public.
    pub fn divide_both_vartime(&self, [b, c]: [&Words; 2], a: &Words) -> [Words; 2] {
        let factor = self.divide_steps(&self.montgomery(&ONE, &self.r_squared), a, true);
        [self.montgomery(b, &factor), self.montgomery(c, &factor)]
    }

    fn divide_steps(&self, b: &Words, a: &Words, vartime: bool) -> Words {
        if cfg!(compact) {
            let mut inverse = self.invert_by_halving(a);
            let quotient = self.mul(b, &inverse);
            crate::ct::wipe(&mut inverse, 0);
            return quotient;
        }
        // Only the sizes that this build's fields can have, so that firmware links just its own.
        let any = cfg!(feature = "general");
        match self.bits.div_ceil(LIMB_BITS) {
            ..=3 if any || cfg!(f163) => self.divide_steps_in::<3>(b, a, vartime),
            ..=5 if any || cfg!(any(f233, f251, f257, feature = "gls254")) => {
                self.divide_steps_in::<5>(b, a, vartime)
            }
            ..=6 if any || cfg!(f283) => self.divide_steps_in::<6>(b, a, vartime),
            ..=8 if any || cfg!(any(f409, f431)) => self.divide_steps_in::<8>(b, a, vartime),
            _ if any || cfg!(f571) => self.divide_steps_in::<11>(b, a, vartime),
            _ => unreachable!("n is no wider than its field"),
        }
    }

    /// The number of limbs is a constant for the sake of timing. With a loop that updates limbs in
    /// place, Zen 3 takes up to 5 ns more for some values than for others, though its instructions and
    /// addresses are the same. The timing test shows that, and Valgrind cannot.
    #[inline(never)]
    fn divide_steps_in<const N: usize>(&self, b: &Words, a: &Words, vartime: bool) -> Words {
        let split = |a: &Words| -> [i64; N] {
            let limbs = limbs::split(a, N);
            core::array::from_fn(|i| opaque(limbs[i] as u64) as i64)
        };
        let n = split(&self.n);
        let (mut f, mut g) = (n, split(a));
        let (mut d, mut e) = ([0; N], split(b));

        // The bound for δ = ½ and 0 ≤ g ≤ f < 2^bits is due to Wuille (2021).
        let steps = (45907 * self.bits + 30179) / 19929;
        let mut zeta = -1;
        for _ in 0..steps.div_ceil(LIMB_BITS) {
            // A build without tables is built for size, and has one kind of step.
            let [top, bottom] = if vartime && cfg!(feature = "table-code") {
                run::<true>(&mut zeta, f[0], g[0])
            } else {
                run::<false>(&mut zeta, f[0], g[0])
            };
            // d and e stay in (−2n, n): a negative one is read as if n had been added, and the
            // multiple of n that makes the division exact is taken from (−2⁵⁶, 0].
            let (d_sign, e_sign) = (sign(d[N - 1]), sign(e[N - 1]));
            let multiple = |row: [i64; 2]| {
                let lifted = (row[0] & d_sign) + (row[1] & e_sign);
                let low = dot(row, d[0], e[0]).wrapping_mul(self.n_inverse as i64);
                lifted - (low.wrapping_add(lifted) & LIMB_MASK)
            };
            let multiples = [multiple(top), multiple(bottom)];
            (f, g) = (
                combine(top, [&f, &g, &n], 0),
                combine(bottom, [&f, &g, &n], 0),
            );
            (d, e) = (
                combine(top, [&d, &e, &n], multiples[0]),
                combine(bottom, [&d, &e, &n], multiples[1]),
            );
            if vartime && g.iter().all(|&limb| limb == 0) {
                break;
            }
        }
        let mut result = Limbs::default();
        result[..N].copy_from_slice(&d);
        lift(&mut result, &n, sign(f[N - 1]));
        lift(&mut result, &n, 0);
        let inverse = limbs::join(&result);
        for secret in [&mut result[..], &mut d, &mut e] {
            crate::ct::wipe(secret, 0);
        }
        inverse
    }
}
