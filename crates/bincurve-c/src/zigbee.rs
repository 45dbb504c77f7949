//! Zigbee Smart Energy's key establishment.

use core::ffi::c_int;

use bincurve::zigbee::{self, Certificate, Device, Role};

use crate::boundary::*;
use crate::keys::{PublicKey, SecretKey};
use crate::status::*;

/// A role in Zigbee's key establishment: the side that sends MACU.
pub const BINCURVE_INITIATOR: c_int = 30;
/// A role in Zigbee's key establishment: the side that sends MACV.
pub const BINCURVE_RESPONDER: c_int = 31;

/// A link key that waits for the peer's confirmation. Clear it after use.
#[repr(C)]
pub struct Agreement {
    opaque: [u64; 32],
}

/// cbindgen:ignore
impl Opaque for Agreement {
    type Value = zigbee::Agreement;
    const TAG: u64 = u64::from_be_bytes(*b"bcZIGBEE");
    const IS_SECRET: bool = true;
}

/// Runs Zigbee's key establishment, as BINCURVE_INITIATOR or BINCURVE_RESPONDER. `key` must be the
/// private key of `certificate`, and `ephemeral` a fresh one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_zigbee_establish(
    agreement: *mut Agreement,
    role: c_int,
    ca: *const PublicKey,
    certificate: *const u8,
    certificate_len: usize,
    key: *const SecretKey,
    ephemeral: *const SecretKey,
    peer_certificate: *const u8,
    peer_certificate_len: usize,
    peer_ephemeral: *const PublicKey,
) -> Status {
    let roles = [
        (BINCURVE_INITIATOR, Role::Initiator),
        (BINCURVE_RESPONDER, Role::Responder),
    ];
    // SAFETY: the header's rules.
    unsafe {
        fill(agreement, || {
            let own = Certificate::from_bytes(input(certificate, certificate_len)?)?;
            let peer = Certificate::from_bytes(input(peer_certificate, peer_certificate_len)?)?;
            let device = Device::new(
                open(ca)?.as_ecdsa()?.clone(),
                own,
                open(key)?.as_ecdsa()?.clone(),
            )?;
            let (ours, theirs) = (
                open(ephemeral)?.as_ecdsa()?,
                open(peer_ephemeral)?.as_ecdsa()?,
            );
            Ok(device.establish(choice(role, &roles)?, ours, &peer, theirs)?)
        })
    }
}

/// Writes the 16-byte tag to send to the peer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_zigbee_tag(
    agreement: *const Agreement,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe { Output::new(out, out_size, out_len)?.write(&open(agreement)?.tag()) })
}

/// Checks the peer's tag, and writes the 16-byte link key if it is right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_zigbee_confirm(
    agreement: *const Agreement,
    peer_tag: *const u8,
    peer_tag_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&open(agreement)?.confirm(input(peer_tag, peer_tag_len)?)?)
    })
}

/// Wipes an agreement. Does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_zigbee_clear(agreement: *mut Agreement) {
    // SAFETY: the header's rules.
    unsafe { clear(agreement) }
}
