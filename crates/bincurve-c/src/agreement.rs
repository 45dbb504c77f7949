//! ECDH and ECMQV.

use bincurve::mqv;

use crate::boundary::*;
use crate::keys::{PublicKey, SecretKey};
use crate::status::*;

/// ECDH as OpenSSL does it by default: writes x of the shared point, as wide as the field. Pass it
/// through a key-derivation function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_derive(
    key: *const SecretKey,
    peer: *const PublicKey,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(
            open(key)?
                .as_ecdsa()?
                .derive(open(peer)?.as_ecdsa()?)?
                .as_bytes(),
        )
    })
}

/// As bincurve_derive, with the cofactor, as in NIST SP 800-56A.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_derive_cofactor(
    key: *const SecretKey,
    peer: *const PublicKey,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(
            open(key)?
                .as_ecdsa()?
                .derive_cofactor(open(peer)?.as_ecdsa()?)?
                .as_bytes(),
        )
    })
}

/// ECMQV (NIST SP 800-56A): writes Z. In the one-pass scheme, both sides give the responder's
/// static key as its ephemeral one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_derive_mqv(
    key: *const SecretKey,
    ephemeral: *const SecretKey,
    peer: *const PublicKey,
    peer_ephemeral: *const PublicKey,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let (key, ephemeral) = (open(key)?.as_ecdsa()?, open(ephemeral)?.as_ecdsa()?);
        let (peer, peer_ephemeral) = (open(peer)?.as_ecdsa()?, open(peer_ephemeral)?.as_ecdsa()?);
        out.write(mqv::derive(key, ephemeral, peer, peer_ephemeral)?.as_bytes())
    })
}
