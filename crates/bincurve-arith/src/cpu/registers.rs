//! Clearing the registers that a call with secrets leaves behind.

use super::Backend;

/// Runs an instruction for each register of a list, in which `\\r` stands for its name or number.
#[allow(unused_macros, reason = "some targets clear nothing")]
macro_rules! for_each {
    ($registers:literal, $instruction:literal) => {
        // SAFETY: the CPU has the instruction, which writes only registers that a call may change.
        unsafe {
            core::arch::asm!(
                concat!(".irp r,", $registers),
                $instruction,
                ".endr",
                clobber_abi("C"),
                options(nomem, nostack),
            )
        }
    };
}

impl Backend {
    /// Zeroes the general and vector registers that a call may change, on x86-64 and 64-bit Arm.
    /// That includes those of wider back ends, which the C library's copies may have used.
    #[inline(never)]
    pub fn clear_registers(self) {
        #[cfg(x86_backends)]
        {
            use super::features::has;
            if has::ternary() {
                for_each!(
                    "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                    "vpxord xmm\\r, xmm\\r, xmm\\r"
                );
            }
            // Windows has a callee keep the low halves of the registers from 6 up.
            match (has::avx2(), cfg!(windows)) {
                (true, false) => for_each!(
                    "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                    "vpxor xmm\\r, xmm\\r, xmm\\r"
                ),
                (false, false) => for_each!(
                    "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                    "pxor xmm\\r, xmm\\r"
                ),
                (_, true) => for_each!("0,1,2,3,4,5", "pxor xmm\\r, xmm\\r"),
            }
            if !cfg!(windows) {
                for_each!("esi,edi", "xor \\r, \\r");
            }
            for_each!("eax,ecx,edx,r8d,r9d,r10d,r11d", "xor \\r, \\r");
        }
        #[cfg(arm_backend)]
        {
            for_each!(
                "0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                "movi v\\r\\().2d, #0"
            );
            // A callee keeps only the low halves of these.
            for_each!("8,9,10,11,12,13,14,15", "fmov d\\r, d\\r");
            for_each!(
                "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17",
                "mov x\\r, xzr"
            );
        }
    }
}
