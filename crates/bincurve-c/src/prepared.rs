//! Prepared public keys: the one kind of key that owns memory.

use core::{mem, ptr};

use crate::boundary::*;
use crate::keys::PublicKey;
use crate::status::*;

/// Makes an equal key with a table of its multiples, for a key that verifies or agrees many times.
/// Every function takes it as it takes any public key. Those that verify, bincurve_derive and
/// bincurve_derive_cofactor are then up to three times as fast.
///
/// The table is on the heap. Give the key, or one copy of it, to bincurve_public_key_release before
/// it is overwritten or abandoned, and use no copy after that. Firmware has no such keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_prepare(
    prepared: *mut PublicKey,
    key: *const PublicKey,
) -> Status {
    let make = || {
        // SAFETY: the header's rules.
        let found = unsafe { open(key) }?;
        let made = found.prepare();
        // `fill` drops the value that it copies, so the struct needs a share of its own in the table,
        // unless it is the very struct that holds one.
        if !(found.is_prepared() && ptr::eq(prepared, key)) {
            mem::forget(made.clone());
        }
        Ok(made)
    };
    // SAFETY: the header's rules.
    unsafe { fill(prepared, make) }
}

/// Frees the table of a prepared key, and clears the key. Any other public key is only cleared.
/// Does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_public_key_release(key: *mut PublicKey) {
    // SAFETY: the header's rules. The struct is cleared, so its share is given up only once.
    unsafe {
        if let Ok(found) = open(key.cast_const()) {
            drop(ptr::read(found));
        }
        clear(key);
    }
}
