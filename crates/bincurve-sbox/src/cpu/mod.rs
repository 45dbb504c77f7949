//! The vectors of each CPU, the choice among them, and all of this crate's `unsafe` code.
//!
//! A [`Kit`] and its vectors are private to their module. Only [`run`] hands them to a [`Job`], and
//! only with the token that proves their instructions. That is what makes their methods safe.

// A target without vectors uses nothing that is written over them.
#![cfg_attr(
    not(any(
        target_feature = "sse2",
        target_feature = "neon",
        target_feature = "simd128"
    )),
    allow(unused)
)]

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
#[cfg(all(
    target_arch = "aarch64",
    target_endian = "little",
    target_feature = "neon"
))]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use core::marker::PhantomData;

use bincurve_arith::cpu::Backend;

use crate::gost28147::Halves;
use crate::gost34311::{self, State};
use crate::sheet::{Sheet, Sliced};

/// A register of one or more lanes of 16 bytes. No operation but `transpose` crosses lanes.
pub trait Vector: Copy {
    const BYTES: usize;

    /// From the first `BYTES` bytes.
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
    /// The same bytes in each lane.
    fn lanes(bytes: &[u8; 16]) -> Self;
    fn splat(word: u64) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn add8(self, other: Self) -> Self;
    fn add32(self, other: Self) -> Self;
    fn add64(self, other: Self) -> Self;
    fn shl32(self, count: u32) -> Self;
    fn shr32(self, count: u32) -> Self;
    /// The bytes at `indices`, each of which is below 16, or else above 127 and gives zero.
    fn shuffle(self, indices: Self) -> Self;
    /// The byte of `set` where that of `self` has its top bit, and elsewhere that of `clear`.
    fn select(self, clear: Self, set: Self) -> Self;
    /// The 32-bit words of the two in turn: those from the low half of a lane, and from the high.
    fn zip32(self, other: Self) -> [Self; 2];

    /// Transposes the 16 words of 32 bits that fill these registers.
    #[inline(always)]
    fn transpose(registers: &mut [Self]) {
        for _ in 0..2 {
            let [a, b] = registers[0].zip32(registers[2]);
            let [c, d] = registers[1].zip32(registers[3]);
            registers.copy_from_slice(&[a, b, c, d]);
        }
    }

    /// Stops the compiler from reordering a sum, whose terms are added as they become ready.
    #[inline(always)]
    fn pin(self) -> Self {
        self
    }
}

/// Has the word computed here and in an ordinary register. This keeps a sum in its order, few
/// values alive at once, and look-ups from becoming a slow gather.
#[inline(always)]
#[allow(unused_mut)]
pub fn pin(mut word: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the block is empty.
    unsafe {
        core::arch::asm!("/* {0:e} */", inout(reg) word, options(nostack, preserves_flags));
    }
    word
}

/// As [`pin`], for 64 bits.
#[inline(always)]
#[allow(unused_mut)]
pub fn pin_wide(mut word: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the block is empty.
    unsafe {
        core::arch::asm!("/* {0} */", inout(reg) word, options(nostack, preserves_flags));
    }
    word
}

/// The forms that the algorithms take on one kind of CPU.
pub trait Kit {
    /// Whether `Sheet` is faster than tables.
    const BEATS_TABLES: bool = false;
    /// How many of `Sheet`, up to 4, and of `Halves`, up to 6, keep the CPU busy.
    const SHEETS: usize;
    const HALVES: usize;

    type Sheet: Sheet;
    type Halves: Halves;

    /// Steps of GOST 34.311.
    fn gost_steps<const SECRET: bool>(state: &mut State, blocks: &[[u8; 32]]);
}

/// Work that is compiled once for each [`Kit`]. All that `run` calls must be `#[inline(always)]`.
pub trait Job {
    fn run<K: Kit>(self);
}

struct Portable;

impl Kit for Portable {
    const SHEETS: usize = 2;
    const HALVES: usize = 1;

    type Sheet = Sliced;
    type Halves = [u32; 4];

    #[inline(always)]
    fn gost_steps<const SECRET: bool>(state: &mut State, blocks: &[[u8; 32]]) {
        gost34311::scalar::steps::<SECRET>(state, blocks);
    }
}

/// Byte shuffles: `N` of `Wide` hold 64 bytes, and `Narrow` has one lane.
struct Shuffles<Narrow, Wide, const N: usize>(PhantomData<(Narrow, Wide)>);

impl<Narrow: Vector, Wide: Vector, const N: usize> Kit for Shuffles<Narrow, Wide, N> {
    const SHEETS: usize = 4 / N;
    const HALVES: usize = 4;

    type Sheet = [Wide; N];
    type Halves = Wide;

    #[inline(always)]
    fn gost_steps<const SECRET: bool>(state: &mut State, blocks: &[[u8; 32]]) {
        gost34311::vector::steps::<Narrow, SECRET>(state, blocks, Halves::round);
    }
}

/// Runs a job in the best form that the back end allows.
#[inline]
pub fn run(backend: Backend, job: impl Job) {
    macro_rules! run_with {
        ($token:expr, $kit:ty) => {
            if let Some(token) = $token {
                return token.kernel(
                    #[inline(always)]
                    || job.run::<$kit>(),
                );
            }
        };
    }

    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    {
        use bincurve_arith::cpu::Simd;
        run_with!(backend.avx512(), avx512::Permutations);
        run_with!(backend.avx2(), Shuffles<x86::Xmm, x86::Ymm, 2>);
        run_with!(backend.pclmul(), Shuffles<x86::Xmm, x86::Xmm, 4>);
    }
    #[cfg(all(
        target_arch = "aarch64",
        target_endian = "little",
        target_feature = "neon"
    ))]
    run_with!(backend.neon(), Shuffles<neon::Neon, neon::Neon, 4>);
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    run_with!(backend.simd128(), Shuffles<wasm::V128, wasm::V128, 4>);
    run_portable(job);
}

/// Apart, so that its large frame is not every caller's.
#[inline(never)]
fn run_portable(job: impl Job) {
    job.run::<Portable>();
}

/// Defines methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($($arguments:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        fn $name($($arguments)*) $(-> $output)? {
            // SAFETY: `run` has the token for this type's instructions. Each pointer is to a slice
            // that was cut to the length of the access, which needs no alignment.
            unsafe { $body }
        }
    )*};
}
use intrinsics;
