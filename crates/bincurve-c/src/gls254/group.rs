//! Arithmetic on elements and scalars, in constant time.

use core::ffi::{c_char, c_void};

use bincurve::gls254::{self, Element, SecretScalar};

use super::{read_element, read_message, read_scalar};
use crate::boundary::*;
use crate::status::*;

/// Hashes to an element of GLS254. `hash_name` is as in bincurve_gls254_sign. The format has no
/// domain tag, so begin the data with one of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_hash(
    hash_name: *const c_char,
    data: *const u8,
    data_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&Element::hash(read_message(hash_name, data, data_len)?)?.to_bytes())
    })
}

/// The sum of two elements. The identity is 32 zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_add(
    p: *const u8,
    p_len: usize,
    q: *const u8,
    q_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&(read_element(p, p_len)? + read_element(q, q_len)?).to_bytes())
    })
}

/// The element p - q.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_sub(
    p: *const u8,
    p_len: usize,
    q: *const u8,
    q_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&(read_element(p, p_len)? - read_element(q, q_len)?).to_bytes())
    })
}

/// The product of a scalar, which must be below n, and an element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_mul(
    scalar: *const u8,
    scalar_len: usize,
    element: *const u8,
    element_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let k = read_scalar(scalar, scalar_len)?;
        out.write(&(read_element(element, element_len)? * &k).to_bytes())
    })
}

/// The product of a scalar and the generator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_mul_base(
    scalar: *const u8,
    scalar_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&Element::mul_base(&read_scalar(scalar, scalar_len)?)?.to_bytes())
    })
}

/// The sum of elements that lie side by side. `elements_len` counts bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_sum_many(
    elements: *const u8,
    elements_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&gls254::sum_many(input(elements, elements_len)?)?.to_bytes())
    })
}

/// A random scalar from 1 to n - 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_scalar_random(
    random: RandomFn,
    random_context: *mut c_void,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&SecretScalar::random(&mut generator(random, random_context)?)?.to_bytes())
    })
}

/// Reduces a little-endian integer of any length modulo n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_scalar_reduce(
    integer: *const u8,
    integer_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&SecretScalar::reduce(input(integer, integer_len)?).to_bytes())
    })
}

/// The scalar a + b.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_scalar_add(
    a: *const u8,
    a_len: usize,
    b: *const u8,
    b_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&(&read_scalar(a, a_len)? + &read_scalar(b, b_len)?).to_bytes())
    })
}

/// The scalar a - b.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_scalar_sub(
    a: *const u8,
    a_len: usize,
    b: *const u8,
    b_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&(&read_scalar(a, a_len)? - &read_scalar(b, b_len)?).to_bytes())
    })
}

/// The scalar a * b.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_scalar_mul(
    a: *const u8,
    a_len: usize,
    b: *const u8,
    b_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        out.write(&(&read_scalar(a, a_len)? * &read_scalar(b, b_len)?).to_bytes())
    })
}

/// The inverse of a scalar. Zero gives BINCURVE_BAD_SCALAR.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bincurve_gls254_scalar_invert(
    scalar: *const u8,
    scalar_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the header's rules.
    guard_secret(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let inverse = read_scalar(scalar, scalar_len)?.invert();
        out.write(
            &inverse
                .map_err(|_| Failure(BINCURVE_BAD_SCALAR))?
                .to_bytes(),
        )
    })
}
