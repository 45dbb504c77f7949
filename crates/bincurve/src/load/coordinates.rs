//! Public keys as x ‖ y with no byte in front, as hardware and small libraries write them.

use alloc::vec::Vec;

use crate::{Curve, Error, PublicKey, Result};

const LITTLE_ENDIAN: Error = Error::malformed(
    "public key",
    "x and y lie on the curve only when read as little-endian; reverse the bytes of each",
);
const REVERSED: Error = Error::malformed(
    "public key",
    "x and y lie on the curve only when all the bytes are read in reverse, as one little-endian value",
);

/// Whether the error is that of a point whose bytes are in another order.
pub(crate) fn is_misordered(error: &Error) -> bool {
    [LITTLE_ENDIAN, REVERSED].contains(error)
}

/// The SEC 1 form of these bytes, if they are two coordinates that lie on the curve. Anything else
/// of that length, such as a raw signature, does so once in 2^m times.
pub(super) fn to_sec1(curve: &Curve, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let width = curve.field_len();
    if bytes.len() != 2 * width {
        return Ok(None);
    }
    let sec1 = |x: &[u8], y: &[u8]| {
        let point = [&[4], x, y].concat();
        matches!(
            PublicKey::from_bytes(curve, &point),
            Ok(_) | Err(Error::NotInSubgroup)
        )
        .then_some(point)
    };
    let reversed: Vec<u8> = bytes.iter().rev().copied().collect();
    let (first, second) = reversed.split_at(width);
    match sec1(&bytes[..width], &bytes[width..]) {
        None if sec1(second, first).is_some() => Err(LITTLE_ENDIAN),
        None if sec1(first, second).is_some() => Err(REVERSED),
        point => Ok(point),
    }
}
