//! Numbers and names as users write them.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use crate::base::error::{Error, Result};

/// The name in a curve's definition, in a form that is safe to print.
pub(crate) fn curve_name(json: &serde_json::Value) -> String {
    crate::base::render::printable(json["name"].as_str().unwrap_or("custom"))
}

pub(crate) fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// A natural number: decimal, or hex after `0x`. `what` names it in the error.
pub(crate) fn integer(what: &str, text: &str) -> Result<BigUint> {
    let text = text.trim();
    let (digits, radix) = strip_hex_prefix(text).map_or((text, 10), |hex| (hex, 16));
    let plain = digits.chars().all(|c| c.is_digit(radix));
    BigUint::parse_bytes(digits.as_bytes(), radix)
        .filter(|_| plain)
        .ok_or_else(|| {
            Error::invalid(
                what,
                format!("`{text}` is not a natural number in decimal, or in hex after 0x"),
            )
        })
}

/// As [`integer`], after an optional sign.
pub(crate) fn signed(what: &str, text: &str) -> Result<BigInt> {
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let size = integer(what, digits).map(BigInt::from).map_err(|_| {
        let reason = format!("`{text}` is not an integer in decimal, or in hex after 0x");
        Error::invalid(what, reason)
    })?;
    Ok(if text.starts_with('-') { -size } else { size })
}

/// An integer of either sign, reduced modulo `order`.
pub(crate) fn scalar(what: &str, text: &str, order: &BigUint) -> Result<BigUint> {
    let reduced = signed(what, text)?.mod_floor(&order.clone().into());
    Ok(reduced.into_parts().1)
}

/// The values of a string's hex digits. Case, `0x`, colons and white space do not matter.
pub(crate) fn hex_digits(what: &str, text: &str) -> Result<Vec<u8>> {
    let text = text.trim();
    let digits = strip_hex_prefix(text).unwrap_or(text).chars();
    let digit = |c: char| {
        let value = c.to_digit(16).map(|d| d as u8);
        value.ok_or_else(|| Error::invalid(what, format!("`{c}` is not a hex digit")))
    };
    let digits = digits
        .filter(|c| *c != ':' && !c.is_whitespace())
        .map(digit);
    let digits = digits.collect::<Result<Vec<_>>>()?;
    if digits.is_empty() {
        return Err(Error::invalid(what, "it has no hex digits"));
    }
    Ok(digits)
}

/// A byte string in hex, written as for [`hex_digits`].
pub(crate) fn hex_bytes(what: &str, text: &str) -> Result<Vec<u8>> {
    match hex_digits(what, text)?.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|[high, low]| high << 4 | low).collect()),
        _ => Err(Error::invalid(what, "it has an odd number of hex digits")),
    }
}

/// A natural number in hex, written as for [`hex_digits`].
pub(crate) fn hex(what: &str, text: &str) -> Result<BigUint> {
    Ok(BigUint::from_radix_be(&hex_digits(what, text)?, 16).unwrap_or_default())
}
