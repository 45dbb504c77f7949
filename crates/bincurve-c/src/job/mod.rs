//! Setting up a job on documents.

mod callbacks;
mod options;
mod run;

use core::ffi::{CStr, c_char, c_int, c_void};
use std::ffi::CString;

use bincurve::document::{Extracted, Source};
use bincurve::{Certificate, KeyStore};

use self::callbacks::{Callback, FetchFn, ReadFn, SeekFn, SignDigestFn};
use self::options::Options;
use crate::boundary::*;
use crate::keys::SecretKey;
use crate::status::*;
use crate::trust::BINCURVE_CERTIFICATES;

/// A file for a job: the certificate of one who must have signed.
pub const BINCURVE_SIGNER: c_int = 44;
/// A file for a job: the certificate of a recipient.
pub const BINCURVE_RECIPIENT: c_int = 45;

/// An input of a job: a document to sign or encrypt, or that of a detached signature.
pub const BINCURVE_DOCUMENT: c_int = 60;
/// An input of a job: the file to validate, extend, decrypt, or add a signer to.
pub const BINCURVE_MESSAGE: c_int = 61;

/// The options, keys and inputs for signing, extending, validating, encrypting or decrypting, and
/// the report of the last run. It must be freed, and one thread uses it at a time.
#[derive(Default)]
pub struct Job {
    options: Options,
    keys: Option<KeyStore>,
    external: Option<Callback<SignDigestFn>>,
    fetch: Option<Callback<FetchFn>>,
    certificates: Vec<Certificate>,
    signers: Vec<Certificate>,
    recipients: Vec<Certificate>,
    /// These borrow from the caller until the next run.
    documents: Vec<Source<'static>>,
    message: Option<Source<'static>>,
    report: CString,
    contents: Vec<Extracted>,
}

/// Runs the body of an exported function that changes a job.
unsafe fn change(job: *mut Job, body: impl FnOnce(&mut Job) -> Result) -> Status {
    // SAFETY: the pointer is not null, so it is valid.
    guard(|| check(job).and_then(|()| body(unsafe { &mut *job })))
}

/// A string that is used as it is, and so must be UTF-8.
unsafe fn text<'a>(text: *const c_char) -> Result<&'a str> {
    check(text)?;
    // SAFETY: the pointer is not null, so it is a string.
    (unsafe { CStr::from_ptr(text) }.to_str()).map_err(|_| Failure(BINCURVE_BAD_ARGUMENT))
}

impl Job {
    unsafe fn add(
        &mut self,
        role: c_int,
        name: *const c_char,
        mut source: Source<'static>,
    ) -> Result {
        if !name.is_null() {
            // SAFETY: the caller's promise.
            source = source.named(unsafe { text(name) }?);
        }
        match role {
            BINCURVE_DOCUMENT => self.documents.push(source),
            BINCURVE_MESSAGE if self.message.is_none() => self.message = Some(source),
            _ => return Err(Failure(BINCURVE_BAD_ARGUMENT)),
        }
        Ok(())
    }
}

/// Makes a job with every default. Not in firmware.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_new(job: *mut *mut Job) -> Status {
    // SAFETY: the pointer is not null, so it is valid.
    guard(|| check(job).map(|()| unsafe { job.write(Box::into_raw(Box::default())) }))
}

/// Frees a job, and wipes its keys. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_free(job: *mut Job) {
    if check(job).is_ok() {
        // SAFETY: the pointer came from `bincurve_job_new`, and is not used again.
        drop(unsafe { Box::from_raw(job) });
    }
}

/// Sets an option, in UTF-8, by the name that the command line gives it. A switch is "true" or
/// "false". Each function that runs a job lists its options, and refuses any other.
///
/// "header" is "NAME=VALUE" and may be repeated. Any other replaces its earlier value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_set(
    job: *mut Job,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        change(job, |job| {
            text(name).and_then(|name| text(value).map(|value| job.options.set(name, value)))
        })
    }
}

/// Adds certificates in PEM or DER. `kind` is BINCURVE_SIGNER or BINCURVE_RECIPIENT, which take the
/// leaf of a chain, or BINCURVE_CERTIFICATES: those of the job's keys with their issuers or, to
/// decrypt, the sender's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_add_certificates(
    job: *mut Job,
    kind: c_int,
    file: *const u8,
    file_len: usize,
) -> Status {
    let add = |job: &mut Job| {
        // SAFETY: the header's rules.
        let file = unsafe { input(file, file_len) }?;
        match kind {
            BINCURVE_CERTIFICATES => job.certificates.extend(Certificate::load_all(file)?),
            BINCURVE_SIGNER => job.signers.push(Certificate::load(file)?),
            BINCURVE_RECIPIENT => job.recipients.push(Certificate::load(file)?),
            _ => return Err(Failure(BINCURVE_BAD_ARGUMENT)),
        }
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { change(job, add) }
}

/// Adds a copy of a key. Among several, the certificates choose; to decrypt, each is tried.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_add_key(job: *mut Job, key: *const SecretKey) -> Status {
    let add = |job: &mut Job| {
        // SAFETY: the header's rules.
        let key = unsafe { open(key) }?.clone();
        job.keys.get_or_insert_default().add_key(key, None);
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { change(job, add) }
}

/// Signs through `sign`, for a key in a token or a service. Its signature is verified under the
/// certificate before it is used. Null takes it away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_set_external_key(
    job: *mut Job,
    sign: SignDigestFn,
    context: *mut c_void,
) -> Status {
    let set = |job: &mut Job| {
        job.external = sign.is_some().then_some(Callback(sign, context));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { change(job, set) }
}

/// Lets the job ask a time-stamp server and, with the option "online", fetch revocation data and
/// issuers. The library itself connects to nothing. Null takes it away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_set_fetch(
    job: *mut Job,
    fetch: FetchFn,
    context: *mut c_void,
) -> Status {
    let set = |job: &mut Job| {
        job.fetch = fetch.is_some().then_some(Callback(fetch, context));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { change(job, set) }
}

/// Gives the next run an input. `role` is BINCURVE_DOCUMENT or BINCURVE_MESSAGE. `name` may be
/// null. The bytes are not copied, and must stay as they are until that run returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_add_bytes(
    job: *mut Job,
    role: c_int,
    name: *const c_char,
    data: *const u8,
    data_len: usize,
) -> Status {
    // SAFETY: the header's rules, and the promise above.
    unsafe {
        change(job, |job| {
            job.add(role, name, Source::bytes(input(data, data_len)?))
        })
    }
}

/// Likewise for an input of any length. With `seek` it is all of a file, from its start. With null
/// it is a stream, which is neither signed nor encrypted if it gives no bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_add_stream(
    job: *mut Job,
    role: c_int,
    name: *const c_char,
    read: ReadFn,
    seek: SeekFn,
    context: *mut c_void,
) -> Status {
    let add = |job: &mut Job| {
        read.ok_or(Failure(BINCURVE_NULL_POINTER))?;
        let reader = Callback((read, seek), context);
        let source = seek.map_or_else(|| Source::stream(reader), |_| Source::file(reader));
        // SAFETY: the header's rules.
        unsafe { job.add(role, name, source) }
    };
    // SAFETY: the header's rules.
    unsafe { change(job, add) }
}

/// Gives the next run the document of a detached CAdES signature by its digest. `hash` may be null,
/// for the signer's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_add_digest(
    job: *mut Job,
    hash: *const c_char,
    digest: *const u8,
    digest_len: usize,
) -> Status {
    // SAFETY: the header's rules.
    unsafe {
        change(job, |job| {
            let hash = (!hash.is_null()).then(|| named_hash(hash)).transpose()?;
            job.documents
                .push(Source::digest(hash, input(digest, digest_len)?));
            Ok(())
        })
    }
}

/// The JSON of the last run, which lasts until the next. It is empty before the first. Never null.
///
/// It has "findings", and "error": null, or an object with "code" and "message". After validation
/// it has the keys of `bincurve validate --json` too, and "contents".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_job_report(job: *const Job) -> *const c_char {
    // SAFETY: the pointer is not null, so it is valid.
    check(job).map_or(c"".as_ptr(), |()| unsafe { (*job).report.as_ptr() })
}
