//! How near the tuned field multiplications come to the rate at which the CPU issues carry-less
//! products.

use std::hint::black_box;

use bincurve_arith::cpu::{Backend, Simd};
use bincurve_arith::field::{
    F163, F233, F251, F257, F283, F409, F431, F571, Field, Paired, Ring, Shape, Token, Tuned,
};
use bincurve_bench::race;

use crate::heading;

/// The independent operations of one call.
const COUNT: usize = 64;
const REPEATS: usize = 16;

fn row<B: Token, M: Shape + Default>(token: B, products: usize, rounds: usize) {
    let (single, s) = (Tuned::<B, M>::new(token), token.widest());
    let f = single.pair();
    let mut values = black_box([[f.one(); 2]; COUNT]);
    let mut squares = black_box([f.one(); COUNT]);
    let mut registers = black_box([s.zero(); 8]);
    let [issue, mul, sqr] = race(
        rounds,
        [
            &mut |_| {
                s.kernel(
                    #[inline(always)]
                    || {
                        let mut held = registers;
                        for _ in 0..COUNT * REPEATS {
                            for a in &mut held {
                                *a = s.clmul::<false>(*a, *a);
                            }
                        }
                        registers = black_box(held);
                    },
                );
            },
            &mut |_| {
                f.kernel(
                    #[inline(always)]
                    || {
                        for _ in 0..REPEATS {
                            for [a, b] in black_box(&mut values) {
                                *a = f.mul(*a, *b);
                            }
                        }
                    },
                );
            },
            &mut |_| {
                f.kernel(
                    #[inline(always)]
                    || {
                        for _ in 0..REPEATS {
                            for a in black_box(&mut squares) {
                                *a = f.sqr(*a);
                            }
                        }
                    },
                );
            },
        ],
    )
    .map(|time| 1e3 * time / (COUNT * REPEATS) as f64);
    let bound = issue / 8.0 * (products * 2 / B::Widest::LANES) as f64;
    println!(
        "| {} | {products} | {mul:.1} | {bound:.1} | {:.0}% | {sqr:.1} |",
        single.degree(),
        100.0 * bound / mul
    );
}

fn rows<B: Token>(token: B, rounds: usize) {
    heading(
        "Nanoseconds for two field operations, one in each lane",
        &[
            "m",
            "Carry-less products",
            "Multiply",
            "At the issue rate",
            "Share",
            "Square",
        ],
    );
    // Karatsuba's products, and for a pentanomial one more for each word.
    row::<B, F163>(token, 6 + 3, rounds);
    let four_words = if B::CHEAP_CLMUL { 12 } else { 9 };
    row::<B, F233>(token, four_words, rounds);
    row::<B, F251>(token, four_words + 4, rounds);
    row::<B, F257>(token, 14, rounds);
    row::<B, F283>(token, 14 + 5, rounds);
    row::<B, F409>(token, 23, rounds);
    row::<B, F431>(token, 23 + 7, rounds);
    row::<B, F571>(token, 36 + 9, rounds);
}

pub fn fields(rounds: usize) {
    match bincurve::backend()
        .ok()
        .and_then(|name| Backend::named(name).ok())
    {
        #[cfg(target_arch = "x86_64")]
        Some(Backend::Pclmul(token)) => rows(token, rounds),
        #[cfg(target_arch = "x86_64")]
        Some(Backend::Avx(token)) => rows(token, rounds),
        #[cfg(target_arch = "x86_64")]
        Some(Backend::Vpclmul(token)) => rows(token, rounds),
        #[cfg(target_arch = "x86_64")]
        Some(Backend::Avx512(token)) => rows(token.vpclmul(), rounds),
        #[cfg(target_arch = "aarch64")]
        Some(Backend::Pmull(token)) => rows(token, rounds),
        _ => println!("\nThe portable back end has no carry-less multiplier to compare with."),
    }
}
