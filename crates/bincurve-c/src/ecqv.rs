//! Implicit certificates (SEC 4).

use core::ffi::{c_char, c_void};
use core::slice;

use bincurve::Scalar;
use bincurve::ecqv::Layout;

use crate::boundary::*;
use crate::keys::{PublicKey, SecretKey};
use crate::status::*;

/// The authority's step of ECQV. `request` is the public half of the subject's fresh key.
///
/// Fills in the compressed point at `point_offset` of `certificate`, which no other argument may
/// overlap, and writes the contribution to the private key. Zigbee's hash is "aes-mmo", and its
/// offset 0 on sect163k1 and 37 on sect283k1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_ecqv_issue(
    ca: *const SecretKey,
    request: *const PublicKey,
    hash: *const c_char,
    point_offset: usize,
    certificate: *mut u8,
    certificate_len: usize,
    random: RandomFn,
    random_context: *mut c_void,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules. `input` checks the certificate's pointer and length.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let (ca, request) = (open(ca)?.as_ecdsa()?, open(request)?.as_ecdsa()?);
        let layout = Layout::new(named_hash(hash)?, point_offset);
        let mut rng = generator(random, random_context)?;
        check(certificate)?;
        let len = input(certificate, certificate_len)?.len();
        out.reserve(ca.curve().order_len())?;
        let certificate = slice::from_raw_parts_mut(certificate, len);
        out.write(&layout.issue(ca, request, certificate, &mut rng)?.to_bytes())
    })
}

/// The public key of an ECQV certificate. Any certificate gives one, so alone this proves nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_ecqv_extract(
    key: *mut PublicKey,
    ca: *const PublicKey,
    hash: *const c_char,
    point_offset: usize,
    certificate: *const u8,
    certificate_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill(key, || {
            let layout = Layout::new(named_hash(hash)?, point_offset);
            let certificate = input(certificate, certificate_len)?;
            Ok(layout.extract(open(ca)?.as_ecdsa()?, certificate)?.into())
        })
    }
}

/// The private key of an ECQV certificate, from the key of the request and the authority's
/// contribution. It is checked against the certificate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_ecqv_receive(
    key: *mut SecretKey,
    ca: *const PublicKey,
    hash: *const c_char,
    point_offset: usize,
    certificate: *const u8,
    certificate_len: usize,
    request: *const SecretKey,
    contribution: *const u8,
    contribution_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        fill(key, || {
            let layout = Layout::new(named_hash(hash)?, point_offset);
            let (ca, request) = (open(ca)?.as_ecdsa()?, open(request)?.as_ecdsa()?);
            let certificate = input(certificate, certificate_len)?;
            let r = Scalar::from_bytes(ca.curve(), input(contribution, contribution_len)?)?;
            Ok(layout.receive(ca, certificate, request, &r)?.into())
        })
    }
}
