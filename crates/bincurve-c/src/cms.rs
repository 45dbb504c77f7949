//! Signing documents.

use core::ffi::{c_char, c_int};

use bincurve::document::{self, Sign, Signer, Source};
use bincurve::{Certificate, Time};

use crate::boundary::*;
use crate::keys::SecretKey;
use crate::status::*;

/// A signed message that holds its document.
pub const BINCURVE_ATTACHED: c_int = 50;
/// A signed message that leaves its document out.
pub const BINCURVE_DETACHED: c_int = 51;

/// Signs a document as CAdES-BES, in DER. A job has more choices, and streams. Not in firmware.
///
/// `certificates` is a file in PEM or DER with the key's certificate and any issuers. Out of its dates
/// it is BINCURVE_UNFIT_CERTIFICATE. `hash` may be null, for the usual one. `now` is the signing time,
/// in seconds since 1970. `form` is BINCURVE_ATTACHED or BINCURVE_DETACHED. The same arguments give
/// the same message, so a first call can ask for its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_cms_sign(
    key: *const SecretKey,
    certificates: *const u8,
    certificates_len: usize,
    hash: *const c_char,
    document: *const u8,
    document_len: usize,
    now: i64,
    form: c_int,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        let (out, key, certificates, hash, document) = unsafe {
            (
                Output::new(out, out_size, out_len)?,
                open(key)?,
                input(certificates, certificates_len)?,
                (!hash.is_null()).then(|| named_hash(hash)).transpose()?,
                input(document, document_len)?,
            )
        };
        let is_attached = choice(
            form,
            &[(BINCURVE_ATTACHED, true), (BINCURVE_DETACHED, false)],
        )?;
        let now = Time::from_unix(now).map_err(|_| Failure(BINCURVE_BAD_ARGUMENT))?;
        let signer = Signer::new(key.clone(), &Certificate::load_all(certificates)?);
        let (mut sign, mut message) = (Sign::new(&signer), Growing::default());
        (sign.hash, sign.detached) = (hash, !is_attached);
        match sign.run(
            &mut [Source::bytes(document)],
            None,
            &mut message,
            now,
            None,
        ) {
            // With these choices only its dates are refused, and there is no report to say so.
            Err(document::Failure::Refused(_)) => return Err(Failure(BINCURVE_UNFIT_CERTIFICATE)),
            signed => signed?,
        };
        out.write(&message.0)
    })
}
