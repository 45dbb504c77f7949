//! The standard's point compression (sections 6.9 and 6.10).
//!
//! Every point of the subgroup has Tr(x) = Tr(a), and for odd m the low bit of x changes Tr(x).
//! So that bit carries no news, and Tr(y/x) takes its place.

use bincurve_arith::cpu::Backend;
use bincurve_arith::{Affine, Modulus, Words, words};

use super::ByteOrder;
use crate::base::bytes::MAX_LEN;
use crate::math::point;
use crate::{Bytes, Error, Point, Result};

pub(crate) fn compress(point: &Point, order: ByteOrder) -> Bytes {
    let (field, backend) = (point.curve.group().field(), point.backend);
    let Affine { mut x, y } = point.affine;
    let z = field.mul(backend, &y, &field.invert(backend, &x));
    x[0] = x[0] & !1 | field.trace(&z);
    order.arranged(&point.curve.element_bytes(&x))
}

/// A public field element in either order. It may be short, or padded with zeros.
pub(crate) fn element(field: &Modulus, bytes: &[u8], order: ByteOrder) -> Result<Words> {
    if bytes.is_empty() || bytes.len() > MAX_LEN {
        let reason = "a field element is empty, or longer than any field's";
        return Err(Error::malformed("DSTU 4145 key", reason));
    }
    point::element(field, &order.arranged(bytes))
}

/// A point of y^2 + xy = x^3 + ax^2 + b, for odd m. It may be outside the subgroup.
pub(crate) fn decompress(
    backend: Backend,
    field: &Modulus,
    [a, b]: [&Words; 2],
    mut x: Words,
) -> Result<Affine> {
    let trace_of_z = x[0] & 1;
    x[0] ^= field.trace(&x) ^ field.trace(a);
    if x == words::ZERO {
        // The point of order 2.
        return Err(Error::NotInSubgroup);
    }
    // With y = xz the equation is z^2 + z = x + a + b/x^2, whose two roots differ in trace.
    let quotient = field.mul(backend, b, &field.sqr(backend, &field.invert(backend, &x)));
    let right = words::xor(&words::xor(&x, a), &quotient);
    let (mut z, solved) = field.solve_quadratic(backend, &right);
    z[0] ^= field.trace(&z) ^ trace_of_z;
    let y = field.mul(backend, &x, &z);
    // Declassified: the point is public.
    (solved.declassify().then_some(Affine { x, y })).ok_or(Error::NotOnCurve)
}
