//! The division step of `scalar::invert` on x86-64. Every outcome is formed at once and conditional
//! moves choose among them. In assembly, the optimiser cannot turn those into branches.

/// The next ζ, f and g.
#[inline(always)]
pub fn step((mut zeta, mut f, g): (i64, i64, i64)) -> (i64, i64, i64) {
    let mut next = g.wrapping_add(f);
    // SAFETY: the instructions change only the flags and the operands that say so.
    unsafe {
        core::arch::asm!(
            // An even g is only halved.
            "shl {odd}, 63",
            "cmovz {next}, {g}",
            // An odd one takes the place of f if ζ is negative.
            "test {odd}, {zeta}",
            "cmovs {f}, {g}",
            "cmovs {next}, {difference}",
            "cmovs {zeta}, {flipped}",
            odd = inout(reg) g => _,
            next = inout(reg) next,
            zeta = inout(reg) zeta,
            f = inout(reg) f,
            g = in(reg) g,
            difference = in(reg) g.wrapping_sub(f),
            flipped = in(reg) !zeta,
            options(pure, nomem, nostack),
        );
    }
    (zeta.wrapping_sub(1), f, next >> 1)
}
