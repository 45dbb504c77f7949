//! Checked views of C's pointers. The unsafe functions need what the header's rules promise.
//!
//! Inputs are borrowed, and outputs stay raw pointers until the result is ready, so the two may
//! overlap.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::mem::MaybeUninit;
use core::{ptr, slice};

use bincurve::{Curve, Error, Hash, Random};
use zeroize::Zeroize;

use crate::status::*;

/// Runs the body of an exported function. No panic leaves it.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> Status {
    #[cfg(feature = "hosted")]
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body))
        .unwrap_or(Err(Failure(BINCURVE_INTERNAL_ERROR)));
    #[cfg(not(feature = "hosted"))]
    let outcome = body();
    outcome.map_or_else(|failure| failure.0, |()| BINCURVE_OK)
}

/// As [`guard`], for a body that holds a secret in its own frame.
pub(crate) fn guard_secret(body: impl FnOnce() -> Result) -> Status {
    guard(|| bincurve::wiping(body))
}

pub(crate) fn check<T>(pointer: *const T) -> Result {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => Err(Failure(BINCURVE_NULL_POINTER)),
        (_, false) => Err(Failure(BINCURVE_BAD_ARGUMENT)),
        _ => Ok(()),
    }
}

pub(crate) unsafe fn input<'a>(data: *const u8, len: usize) -> Result<&'a [u8]> {
    if len == 0 {
        return Ok(&[]);
    }
    check(data)?;
    // Such as a failed read's -1.
    if len > isize::MAX as usize {
        return Err(Failure(BINCURVE_BAD_ARGUMENT));
    }
    // SAFETY: the pointer is not null, so it is valid for this length.
    Ok(unsafe { slice::from_raw_parts(data, len) })
}

pub(crate) unsafe fn name<'a>(text: *const c_char) -> Result<&'a str> {
    check(text)?;
    // SAFETY: the pointer is not null, so it is a string. One that is not UTF-8 names nothing.
    Ok(unsafe { CStr::from_ptr(text) }.to_str().unwrap_or("?"))
}

pub(crate) unsafe fn named_curve(text: *const c_char) -> Result<Curve> {
    // SAFETY: the caller's promise.
    let name = unsafe { name(text) }?;
    if cfg!(feature = "hosted") {
        Ok(name.parse()?)
    } else {
        Curve::find(name).ok_or(Failure(BINCURVE_UNKNOWN_CURVE))
    }
}

pub(crate) unsafe fn named_hash(text: *const c_char) -> Result<Hash> {
    // SAFETY: the caller's promise.
    Ok(unsafe { name(text) }?.parse()?)
}

/// The value that a constant stands for.
pub(crate) fn choice<T: Copy>(constant: c_int, choices: &[(c_int, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0 == constant);
    Ok(found.ok_or(Failure(BINCURVE_BAD_ARGUMENT))?.1)
}

/// A caller's buffer, and where to put the length of what is written to it.
pub(crate) struct Output {
    buffer: *mut u8,
    size: usize,
    len: *mut usize,
}

impl Output {
    /// Sets the length to 0, so make this before anything else can fail.
    pub unsafe fn new(buffer: *mut u8, size: usize, len: *mut usize) -> Result<Self> {
        check(len)?;
        // SAFETY: the pointer is not null, so it is valid.
        unsafe { len.write(0) };
        if size != 0 {
            check(buffer)?;
        }
        Ok(Self { buffer, size, len })
    }

    /// Fails, and tells the caller the size that it needs, unless `needed` bytes fit.
    pub fn reserve(&self, needed: usize) -> Result {
        if needed <= self.size {
            return Ok(());
        }
        // SAFETY: `new` wrote through this pointer.
        unsafe { self.len.write(needed) };
        Err(Failure(BINCURVE_BUFFER_TOO_SMALL))
    }

    pub fn write(self, bytes: &[u8]) -> Result {
        self.reserve(bytes.len())?;
        // SAFETY: `new` checked both pointers, and the bytes fit.
        unsafe {
            ptr::copy(bytes.as_ptr(), self.buffer, bytes.len());
            self.len.write(bytes.len());
        }
        Ok(())
    }
}

/// Fills `out` with `len` secret random bytes and returns 0, or returns another value on failure.
/// Where a function takes one, null means the operating system's; firmware has none.
pub type RandomFn =
    Option<unsafe extern "C" fn(context: *mut c_void, out: *mut u8, len: usize) -> c_int>;

pub(crate) unsafe fn generator(random: RandomFn, context: *mut c_void) -> Result<impl Random> {
    if random.is_none() && !cfg!(feature = "hosted") {
        return Err(Failure(BINCURVE_NULL_POINTER));
    }
    Ok(move |out: &mut [u8]| match random {
        // SAFETY: the caller gave this function and its context, and `out` has this length.
        Some(fill) if unsafe { fill(context, out.as_mut_ptr(), out.len()) } == 0 => Ok(()),
        #[cfg(feature = "hosted")]
        None => bincurve::OsRandom.fill(out),
        _ => Err(Error::Random),
    })
}

/// A struct that C allocates and only this library reads. It holds a tag and a value.
///
/// C copies and abandons such structs at will, so the value must own nothing outside itself.
pub(crate) trait Opaque: Sized {
    type Value;
    /// Marks a struct that holds a value.
    const TAG: u64;
    /// Whether making the value leaves a secret on the stack.
    const IS_SECRET: bool;

    /// Makes the value own nothing outside itself, if it does.
    fn settle(_value: &mut Self::Value) {}
}

#[repr(C)]
struct Slot<T> {
    tag: u64,
    value: T,
}

fn slot<S: Opaque>(opaque: *const S) -> Result<*mut Slot<S::Value>> {
    const {
        assert!(size_of::<Slot<S::Value>>() <= size_of::<S>());
        assert!(align_of::<Slot<S::Value>>() <= align_of::<S>());
    }
    check(opaque)?;
    Ok(opaque.cast_mut().cast())
}

pub(crate) unsafe fn open<'a, S: Opaque>(opaque: *const S) -> Result<&'a S::Value> {
    let slot = slot(opaque)?;
    // SAFETY: the pointer is valid, and only `fill` writes the tag, together with a value.
    unsafe {
        if (*slot).tag != S::TAG {
            return Err(Failure(BINCURVE_NOT_INITIALISED));
        }
        Ok(&(*slot).value)
    }
}

pub(crate) unsafe fn clear<S: Opaque>(opaque: *mut S) {
    if check(opaque).is_ok() {
        // SAFETY: the pointer is valid, and `MaybeUninit` asks nothing of the content.
        unsafe { slice::from_raw_parts_mut(opaque.cast::<MaybeUninit<u64>>(), size_of::<S>() / 8) }
            .zeroize();
    }
}

/// Runs the body of an exported function that makes a value. On failure the struct is cleared.
pub(crate) unsafe fn fill<S: Opaque>(
    opaque: *mut S,
    make: impl FnOnce() -> Result<S::Value>,
) -> Status {
    let guard = if S::IS_SECRET { guard_secret } else { guard };
    guard(|| {
        let slot = slot(opaque)?;
        let made = make();
        // SAFETY: the pointer is valid, and `make` no longer borrows from it.
        unsafe {
            clear(opaque);
            let mut value = made?;
            S::settle(&mut value);
            ptr::copy_nonoverlapping(&value, &raw mut (*slot).value, 1);
            (*slot).tag = S::TAG;
            // Dropping `value` wipes this copy of it.
        }
        Ok(())
    })
}

/// A result on its way to an [`Output`]. Running out of memory is an error, and not an abort.
#[cfg(feature = "hosted")]
#[derive(Default)]
pub(crate) struct Growing(pub Vec<u8>);

#[cfg(feature = "hosted")]
impl std::io::Write for Growing {
    fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
        self.0.try_reserve(piece.len())?;
        self.0.write(piece)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
