//! Batches. Results are made on the heap, so that a failure writes nothing and buffers may overlap.

use core::ffi::c_char;
use core::slice;

use bincurve::gls254::{self, ELEMENT_LEN, Element, Message, SCALAR_LEN, SecretScalar};

use super::{read_name, read_scalar};
use crate::boundary::*;
use crate::status::*;

fn write_batch(
    out: Output,
    len: usize,
    fill: impl FnOnce(&mut [u8]) -> bincurve::Result<()>,
) -> Result {
    out.reserve(len)?;
    let mut results = zeroize::Zeroizing::new(vec![0; len]);
    fill(&mut results)?;
    out.write(&results)
}

unsafe fn sizes<'a>(lengths: *const usize, count: usize) -> Result<&'a [usize]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(lengths)?;
    if count > isize::MAX as usize / ELEMENT_LEN {
        return Err(Failure(BINCURVE_BAD_ARGUMENT));
    }
    // SAFETY: the pointer is not null, so it is valid for this count.
    Ok(unsafe { slice::from_raw_parts(lengths, count) })
}

/// Cuts `data` into messages of these lengths, which must use all of it.
fn cut<'a>(hash_name: &'a str, mut data: &'a [u8], lengths: &[usize]) -> Result<Vec<Message<'a>>> {
    let mut messages = Vec::with_capacity(lengths.len());
    for &len in lengths {
        let item = data.split_off(..len).ok_or(Failure(BINCURVE_BAD_LENGTH))?;
        messages.push(Message::new(hash_name, item)?);
    }
    (data.is_empty().then_some(messages)).ok_or(Failure(BINCURVE_BAD_LENGTH))
}

/// bincurve_gls254_hash for each of `lengths_len` items, which lie side by side in `data` and have
/// these `lengths`. Writes the elements side by side. Not in firmware builds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_hash_many(
    hash_name: *const c_char,
    data: *const u8,
    data_len: usize,
    lengths: *const usize,
    lengths_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let lengths = sizes(lengths, lengths_len)?;
        let items = cut(read_name(hash_name)?, input(data, data_len)?, lengths)?;
        write_batch(out, items.len() * ELEMENT_LEN, |out| {
            gls254::hash_many(&items, out)
        })
    })
}

/// Multiplies each of the elements that lie side by side by one scalar. `elements_len` counts bytes.
/// Not in firmware builds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_mul_many(
    scalar: *const u8,
    scalar_len: usize,
    elements: *const u8,
    elements_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let (k, elements) = (
            read_scalar(scalar, scalar_len)?,
            input(elements, elements_len)?,
        );
        write_batch(out, elements.len(), |out| {
            gls254::mul_many(&k, elements, out)
        })
    })
}

/// The sum of each scalar times its element, in constant time. The lengths count bytes, and must be
/// equal. Not in firmware builds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_msm(
    scalars: *const u8,
    scalars_len: usize,
    elements: *const u8,
    elements_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        if scalars_len != elements_len {
            return Err(Failure(BINCURVE_BAD_LENGTH));
        }
        let (scalars, elements) = (input(scalars, scalars_len)?, input(elements, elements_len)?);
        // Growing would leave copies of the scalars behind.
        let mut factors = Vec::with_capacity(scalars.len().div_ceil(SCALAR_LEN));
        for bytes in scalars.chunks(SCALAR_LEN) {
            factors.push(SecretScalar::from_bytes(bytes)?);
        }
        let elements = elements.chunks(ELEMENT_LEN).map(Element::from_bytes);
        let elements = elements.collect::<bincurve::Result<Vec<_>>>()?;
        out.write(&gls254::msm(&factors, &elements)?.to_bytes())
    })
}
