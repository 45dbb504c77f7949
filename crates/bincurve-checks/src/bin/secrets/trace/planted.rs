//! Leaks that the trace must find. Each depends on a shared secret.

use std::arch::asm;
use std::hint::black_box;

use bincurve::{Curve, Result, SecretKey};

use super::stepper::Leak;
use crate::memcheck::{Marked, open};

/// A name, whether a leak is of the right kind, and what leaks a word.
pub type Planted = (&'static str, fn(Leak) -> bool, fn(u64));

fn branch(word: u64) {
    for bit in 0..64 {
        if word >> bit & 1 == 1 {
            black_box(bit);
        }
    }
}

fn index(word: u64) {
    for byte in word.to_le_bytes() {
        black_box(black_box(&[0u8; 256])[usize::from(byte)]);
    }
}

fn vector_mask(word: u64) {
    let mut memory = [0u32; 4];
    // SAFETY: both back ends have AVX2, and the store is within `memory`.
    unsafe {
        asm!(
            "vmovq xmm0, {}", "vpmaskmovd [{}], xmm0, xmm0",
            in(reg) word, in(reg) memory.as_mut_ptr(), out("xmm0") _,
        );
    }
}

fn mask_register(word: u64) {
    let memory = [0u32; 16];
    // SAFETY: this runs only on `avx512`, and the load is within `memory`.
    unsafe {
        asm!(
            "kmovw k1, {:e}", "vmovdqu32 zmm0 {{k1}}, [{}]",
            in(reg) word, in(reg) memory.as_ptr(), out("xmm0") _, out("k1") _,
        );
    }
}

/// The leaks that this back end's instructions can have.
pub fn leaks(backend: &str) -> Vec<Planted> {
    let is_operand: fn(Leak) -> bool = |leak| matches!(leak, Leak::Operand(_));
    let mut all: Vec<Planted> = vec![
        ("branch", |leak| matches!(leak, Leak::Branch(_)), branch),
        ("index", is_operand, index),
    ];
    if matches!(backend, "vpclmul" | "avx512") {
        all.push(("mask of a store", is_operand, vector_mask));
    }
    if backend == "avx512" {
        all.push(("mask of a load", is_operand, mask_register));
    }
    all
}

/// Gives `leak` eight bytes that are secret only by way of key generation and multiplication.
pub fn plant(leak: fn(u64), rng: &mut Marked) -> Result<()> {
    let key = SecretKey::generate_with(&Curve::K163, rng)?;
    let shared = key.derive(key.public_key())?;
    leak(u64::from_le_bytes(shared.as_bytes().as_chunks().0[1]));
    open(shared.as_bytes());
    Ok(())
}
