//! Validating signed documents.

use core::ffi::c_int;

use bincurve::Time;
use bincurve::document::{Source, Validate};
use bincurve::pki::{self, Report, Verdict};

use crate::boundary::*;
use crate::status::*;

/// A flag of a trust: revocation data is not required.
pub const BINCURVE_NO_REVOCATION: c_int = 256;
/// A flag of a trust: SHA-1, and curves of under 112 bits of strength, are accepted.
pub const BINCURVE_ALLOW_WEAK: c_int = 512;

/// A file for a trust: certificates that are trusted.
pub const BINCURVE_ANCHORS: c_int = 40;
/// A file for a trust: certificates for paths, which are not trusted for themselves.
pub const BINCURVE_CERTIFICATES: c_int = 41;
/// A file for a trust: CRLs.
pub const BINCURVE_CRLS: c_int = 42;
/// A file for a trust: OCSP responses.
pub const BINCURVE_OCSP: c_int = 43;

/// Anchors, other certificates and revocation data. Unlike a key, it must be freed.
pub struct Trust(pub(crate) pki::Trust);

/// Makes a trust that trusts nobody. `flags` is 0, or those above joined by |. After a failure
/// `*trust` is null. Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_trust_new(trust: *mut *mut Trust, flags: c_int) -> Status {
    guard(|| {
        check(trust)?;
        // SAFETY: the pointer is not null, so it is valid.
        unsafe { trust.write(core::ptr::null_mut()) };
        if flags & !(BINCURVE_NO_REVOCATION | BINCURVE_ALLOW_WEAK) != 0 {
            return Err(Failure(BINCURVE_BAD_ARGUMENT));
        }
        let made = (pki::Trust::new().revocation(flags & BINCURVE_NO_REVOCATION == 0))
            .allow_weak(flags & BINCURVE_ALLOW_WEAK != 0);
        // SAFETY: as above.
        unsafe { trust.write(Box::into_raw(Box::new(Trust(made)))) };
        Ok(())
    })
}

/// Adds all that a file holds, in PEM or DER or as a bundle. `kind` is BINCURVE_ANCHORS,
/// BINCURVE_CERTIFICATES, BINCURVE_CRLS or BINCURVE_OCSP. No other thread may use the trust meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_trust_add(
    trust: *mut Trust,
    kind: c_int,
    file: *const u8,
    file_len: usize,
) -> Status {
    type Load = fn(&mut pki::Trust, &[u8]) -> bincurve::Result<()>;
    const KINDS: &[(c_int, Load)] = &[
        (BINCURVE_ANCHORS, pki::Trust::load_anchors),
        (BINCURVE_CERTIFICATES, pki::Trust::load_certificates),
        (BINCURVE_CRLS, pki::Trust::load_crls),
        (BINCURVE_OCSP, pki::Trust::load_ocsp),
    ];
    guard(|| {
        check(trust)?;
        // SAFETY: the header's rules.
        let (trust, file) = unsafe { (&mut (*trust).0, input(file, file_len)?) };
        Ok(choice(kind, KINDS)?(trust, file)?)
    })
}

/// Frees a trust. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_trust_free(trust: *mut Trust) {
    if check(trust).is_ok() {
        // SAFETY: the pointer came from `bincurve_trust_new`, and is not used again.
        drop(unsafe { Box::from_raw(trust) });
    }
}

/// Validates a CMS message at `now`, in seconds since 1970. It connects to nothing. `content` is
/// the document of a detached signature, or else null. A job takes any format, and streams.
///
/// The status is BINCURVE_OK for the verdict passed, BINCURVE_INVALID_SIGNATURE for failed, and
/// BINCURVE_INDETERMINATE for indeterminate. With each of these three, `report` is given the JSON
/// of `bincurve verify-cms --json`, with no zero byte after it.
///
/// Only after a pass is `document` given the attached document, which is shorter than the message.
/// With a null `document_len` it is not wanted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_trust_verify_cms(
    trust: *const Trust,
    message: *const u8,
    message_len: usize,
    content: *const u8,
    content_len: usize,
    now: i64,
    report: *mut u8,
    report_size: usize,
    report_len: *mut usize,
    document: *mut u8,
    document_size: usize,
    document_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules.
        let (out, document, trust, message, given) = unsafe {
            let document = (!document_len.is_null())
                .then(|| Output::new(document, document_size, document_len));
            (
                Output::new(report, report_size, report_len)?,
                document.transpose()?,
                check(trust).map(|()| &(*trust).0)?,
                input(message, message_len)?,
                input(content, content_len)?,
            )
        };
        let now = Time::from_unix(now).map_err(|_| Failure(BINCURVE_BAD_ARGUMENT))?;
        let mut validate = Validate::new(trust);
        (validate.cms_only, validate.extract) = (true, document.is_some());
        let content = (!content.is_null()).then(|| Source::bytes(given));
        let validation = validate.run(Source::bytes(message), content, now, None)?;
        let json = validation.report().to_value().to_json();
        out.reserve(json.len())?;
        if let Some((document, attached)) = document.zip(validation.contents().first()) {
            let mut bytes = Growing::default();
            document.reserve(attached.size() as usize)?;
            attached.write_to(&mut bytes)?;
            document.write(&bytes.0)?;
        }
        out.write(json.as_bytes())?;
        status_of(validation.report())
    })
}

/// The status for a report's outcome.
pub(crate) fn status_of(report: &Report) -> Result {
    match report.outcome() {
        Verdict::Passed => Ok(()),
        Verdict::Failed => Err(Failure(BINCURVE_INVALID_SIGNATURE)),
        Verdict::Indeterminate => Err(Failure(BINCURVE_INDETERMINATE)),
    }
}
