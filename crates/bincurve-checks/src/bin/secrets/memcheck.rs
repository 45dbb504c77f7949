//! Marking secrets for Valgrind's Memcheck, and asking it what is still marked.

use bincurve::{Random, Result};
use bincurve_arith::ct;
use bincurve_checks::Seeded;

/// A generator whose output is secret.
pub struct Marked(pub Seeded);

impl Random for Marked {
    fn fill(&mut self, out: &mut [u8]) -> Result<()> {
        self.0.fill(out)?;
        ct::mark_secret(out);
        Ok(())
    }
}

/// A secret copy.
pub fn marked(bytes: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    ct::mark_secret(copy.as_mut_slice());
    copy
}

/// A copy of an integer or a field element, for comparing. All but its first byte, which may be
/// padding, must still be marked: if the mark was lost on the way, a clean run would mean nothing.
#[track_caller]
pub fn open(secret: &[u8]) -> Vec<u8> {
    open_part(secret, secret.len() - 1)
}

/// As [`open`], for bytes of which at least `count` must be marked.
#[track_caller]
pub fn open_part(secret: &[u8], count: usize) -> Vec<u8> {
    // The trace shows the same in its own way.
    let found = marked_bytes(secret).unwrap_or(count);
    assert!(
        found >= count,
        "{found} bytes are marked, of {count} secret ones"
    );
    let mut copy = secret.to_vec();
    ct::declassify(copy.as_mut_slice());
    copy
}

/// How many of the bytes have a marked bit, or `None` if Memcheck is not there to ask.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub fn marked_bytes(bytes: &[u8]) -> Option<usize> {
    const GET_VBITS: usize = 0x4d43_0008;
    let mut marks = vec![0u8; bytes.len()];
    let from = bytes.as_ptr().expose_provenance();
    let to = marks.as_mut_ptr().expose_provenance();
    let arguments = [GET_VBITS, from, to, bytes.len(), 0, 0];
    let status: usize;
    // SAFETY: to a CPU this changes only the flags. Valgrind reads the arguments, and writes rdx
    // and `bytes.len()` bytes of `marks`.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") 0usize => status,
            options(nostack),
        );
    }
    (status == 1).then(|| marks.iter().filter(|&&mark| mark != 0).count())
}

/// The library makes its client requests on x86-64 only.
#[cfg(not(target_arch = "x86_64"))]
pub fn marked_bytes(_: &[u8]) -> Option<usize> {
    None
}
