//! The caller's functions, as the library's readers, writers, keys and clients.

use core::ffi::{c_char, c_int, c_void};
use core::ptr;
use std::ffi::CString;
use std::io::{self, Read, Seek, SeekFrom, Write};

use bincurve::Hash;
use bincurve::pki::{Fetch, FetchRequest};

/// Puts up to `size` bytes in `out` and returns their number: 0 at the end, and -1 on failure.
pub type ReadFn =
    Option<unsafe extern "C" fn(context: *mut c_void, out: *mut u8, size: usize) -> i64>;

/// As `lseek`: moves by `offset` from the start, the present place or the end, for a `whence` of 0,
/// 1 or 2. Returns the new place, or -1 on failure.
pub type SeekFn =
    Option<unsafe extern "C" fn(context: *mut c_void, offset: i64, whence: c_int) -> i64>;

/// Takes all `len` bytes and returns 0, or returns another value on failure.
pub type WriteFn =
    Option<unsafe extern "C" fn(context: *mut c_void, data: *const u8, len: usize) -> c_int>;

/// Signs a digest that was made with the hash of this name. Puts r and s in `out`, raw or in DER,
/// sets `*len` and returns 0, or returns another value on failure.
pub type SignDigestFn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        digest: *const u8,
        digest_len: usize,
        hash: *const c_char,
        out: *mut u8,
        size: usize,
        len: *mut usize,
    ) -> c_int,
>;

/// Makes one HTTP request: a GET if `content_type` is null, and otherwise a POST of `body`. Gives
/// the body of the response to `write` and returns 0, or returns another value on failure.
///
/// It must limit time and redirects. With `from_certificate` the address is a stranger's text, and
/// it should refuse a private one.
pub type FetchFn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        url: *const c_char,
        from_certificate: c_int,
        content_type: *const c_char,
        body: *const u8,
        body_len: usize,
        write: WriteFn,
        write_context: *mut c_void,
    ) -> c_int,
>;

/// A function of the caller's, and what it is to be called with.
#[derive(Clone, Copy)]
pub(super) struct Callback<F>(pub F, pub *mut c_void);

// SAFETY: a job calls it only on the thread that runs the job, during that call.
unsafe impl Send for Callback<SignDigestFn> {}
// SAFETY: as above.
unsafe impl Sync for Callback<SignDigestFn> {}

fn failed(function: &str) -> io::Error {
    io::Error::other(format!("the caller's {function} function failed"))
}

impl Read for Callback<(ReadFn, SeekFn)> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the caller gave this function and its context, and `out` has this length.
        let count = (self.0.0).map(|read| unsafe { read(self.1, out.as_mut_ptr(), out.len()) });
        let count = count.and_then(|count| usize::try_from(count).ok());
        (count.filter(|count| *count <= out.len())).ok_or_else(|| failed("read"))
    }
}

impl Seek for Callback<(ReadFn, SeekFn)> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let (offset, whence) = match to {
            SeekFrom::Start(place) => (place.try_into().map_err(|_| failed("seek"))?, 0),
            SeekFrom::Current(offset) => (offset, 1),
            SeekFrom::End(offset) => (offset, 2),
        };
        // SAFETY: the caller gave this function and its context.
        let place = (self.0.1).map(|seek| unsafe { seek(self.1, offset, whence) });
        (place.and_then(|place| place.try_into().ok())).ok_or_else(|| failed("seek"))
    }
}

impl Write for Callback<WriteFn> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        match self.0 {
            _ if piece.is_empty() => Ok(0),
            // SAFETY: the caller gave this function and its context, and `piece` has this length.
            Some(write) if unsafe { write(self.1, piece.as_ptr(), piece.len()) } == 0 => {
                Ok(piece.len())
            }
            _ => Err(failed("write")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Callback<SignDigestFn> {
    pub fn sign(&self, digest: &[u8], hash: Hash) -> io::Result<Vec<u8>> {
        let (name, mut out, mut len) = (CString::new(hash.name())?, [0; 512], 0);
        let (room, size) = (out.as_mut_ptr(), out.len());
        // SAFETY: the caller gave this function and its context, and each buffer has its length.
        let status = self.0.map(|sign| unsafe {
            sign(
                self.1,
                digest.as_ptr(),
                digest.len(),
                name.as_ptr(),
                room,
                size,
                &mut len,
            )
        });
        let signature = out.get(..len).filter(|_| status == Some(0));
        signature.map(Vec::from).ok_or_else(|| failed("signing"))
    }
}

/// A response so far, and the most that it may have.
struct Answer(Vec<u8>, usize);

unsafe extern "C" fn answer(context: *mut c_void, data: *const u8, len: usize) -> c_int {
    // SAFETY: this is handed out only beside a pointer to an `Answer`; and the header's rules.
    let (Answer(body, most), piece) = unsafe {
        (
            &mut *context.cast::<Answer>(),
            crate::boundary::input(data, len),
        )
    };
    match piece {
        // One byte too many is kept, so that the library sees why it stopped.
        Ok(piece) => {
            body.extend(piece.iter().take((*most + 1).saturating_sub(body.len())));
            c_int::from(body.len() > *most)
        }
        Err(_) => 1,
    }
}

impl Fetch for Callback<FetchFn> {
    fn fetch(&mut self, request: &FetchRequest) -> Result<Vec<u8>, String> {
        let fetch = self.0.ok_or("the job has no fetch function")?;
        let text = |text| CString::new(text).map_err(|_| "the address has a zero byte");
        let (url, kind) = (
            text(request.url())?,
            request.content_type().map(text).transpose()?,
        );
        let (body, mut response) = (request.body(), Answer(Vec::new(), request.max_len()));
        // SAFETY: the caller gave this function and its context, and all else outlives the call.
        let status = unsafe {
            fetch(
                self.1,
                url.as_ptr(),
                request.is_from_certificate().into(),
                kind.as_ref().map_or(ptr::null(), |kind| kind.as_ptr()),
                body.map_or(ptr::null(), <[u8]>::as_ptr),
                body.map_or(0, <[u8]>::len),
                Some(answer),
                (&raw mut response).cast(),
            )
        };
        match status == 0 || response.0.len() > response.1 {
            true => Ok(response.0),
            false => Err(format!("the caller's fetch function returned {status}")),
        }
    }
}
