//! Instructions that speak to the optimiser, the cache or Valgrind, and change no value.

/// Memcheck's request to treat memory as undefined.
pub const MAKE_UNDEFINED: usize = 0x4d43_0001;
/// Memcheck's request to treat memory as defined.
pub const MAKE_DEFINED: usize = 0x4d43_0002;

/// Returns `word`, hiding where it came from, so that a mask is not turned back into a branch.
#[inline(always)]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub fn opaque(mut word: u64) -> u64 {
    // SAFETY: the template holds no instruction.
    unsafe {
        core::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags));
    }
    word
}

/// Returns `word`, hiding where it came from, so that a mask is not turned back into a branch.
#[inline(always)]
#[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
pub fn opaque(word: u64) -> u64 {
    let (mut low, mut high) = (word as u32, (word >> 32) as u32);
    // SAFETY: the template holds no instruction.
    unsafe {
        core::arch::asm!(
            "/* {0} {1} */", inout(reg) low, inout(reg) high,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    u64::from(low) | u64::from(high) << 32
}

/// Returns `word`, hiding where it came from, so that a mask is not turned back into a branch.
#[inline(always)]
#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_arch = "arm",
    target_arch = "riscv32"
)))]
pub fn opaque(word: u64) -> u64 {
    core::hint::black_box(word)
}

/// Asks for an item to be brought into the cache. The index is public, and may be out of range.
#[cfg(any(feature = "alloc", feature = "table-code"))]
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    for offset in (0..size_of::<T>()).step_by(64) {
        let _line: *const i8 = items
            .as_ptr()
            .wrapping_add(index)
            .wrapping_byte_add(offset)
            .cast();
        #[cfg(x86_backends)]
        // SAFETY: SSE is part of the target, and a prefetch of any address is harmless.
        unsafe {
            core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}

/// Sends Valgrind a client request about `value`. It is in every x86-64 build, so that the code that
/// is checked is the code that ships.
#[inline(always)]
#[cfg(target_arch = "x86_64")]
pub fn valgrind<T: ?Sized>(request: usize, value: &mut T) {
    let length = size_of_val(value);
    let arguments = [
        request,
        core::ptr::from_mut(value).expose_provenance(),
        length,
        0,
        0,
        0,
    ];
    // SAFETY: the rotations add up to 128 bits and rbx is exchanged with itself, so a CPU changes
    // only the flags. Valgrind reads the six arguments and writes rdx.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") 0usize => _,
            options(nostack),
        );
    }
}

/// Client requests are made on x86-64 only.
#[inline(always)]
#[cfg(not(target_arch = "x86_64"))]
pub fn valgrind<T: ?Sized>(_request: usize, _value: &mut T) {}
