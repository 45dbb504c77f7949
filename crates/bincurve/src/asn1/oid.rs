//! Object identifiers of any size.
//!
//! [`ObjectIdentifier`] serves for constants, but holds only 39 bytes and arcs of 32 bits. A UUID
//! under 2.25 is one arc of 128.

use core::fmt;

use super::ObjectIdentifier;
use crate::base::oid::{arcs, write_dotted};
use crate::{Error, Result};

/// An identifier that the library knows.
pub(crate) const fn known(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

/// The content of a well-formed OBJECT IDENTIFIER. It displays in dotted form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AnyOid<'a>(&'a [u8]);

impl<'a> AnyOid<'a> {
    pub fn new(content: &'a [u8]) -> Option<Self> {
        let ends = content.last().is_some_and(|byte| byte & 0x80 == 0);
        (ends && arcs(content).all(|arc| arc[0] != 0x80)).then_some(Self(content))
    }

    pub fn as_bytes(self) -> &'a [u8] {
        self.0
    }

    /// `None` if it is too large to be any of the library's constants.
    pub fn known(self) -> Option<ObjectIdentifier> {
        let fits = |arc: &[u8]| arc.len() < 5 || arc.len() == 5 && arc[0] < 0x90;
        (ObjectIdentifier::from_bytes(self.0).ok()).filter(|_| arcs(self.0).all(fits))
    }

    /// As [`known`](Self::known), with the error for an unknown `role`, such as "hash".
    pub fn known_as(self, role: &'static str) -> Result<ObjectIdentifier> {
        (self.known()).ok_or_else(|| Error::unknown_oid_bytes(role, self.0))
    }
}

impl PartialEq<ObjectIdentifier> for AnyOid<'_> {
    fn eq(&self, other: &ObjectIdentifier) -> bool {
        self.0 == other.as_bytes()
    }
}

impl fmt::Display for AnyOid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_dotted(f, self.0)
    }
}

/// The content of the identifier with this dotted form. An arc may have 128 bits.
#[cfg(feature = "alloc")]
pub(crate) fn oid_from_dotted(dotted: &str) -> Option<alloc::vec::Vec<u8>> {
    let mut numbers = dotted.split('.').map(|arc| {
        let is_plain = arc.bytes().all(|byte| byte.is_ascii_digit());
        arc.parse::<u128>().ok().filter(|_| is_plain)
    });
    let first = match (numbers.next()??, numbers.next()??) {
        (root @ 0..2, second @ 0..40) | (root @ 2, second) => second.checked_add(40 * root),
        _ => None,
    };
    let mut content = alloc::vec::Vec::new();
    for number in [first].into_iter().chain(numbers) {
        let number = number?;
        let len = (u128::BITS - number.leading_zeros()).div_ceil(7).max(1);
        let digit = |i: u32| (number >> (7 * i)) as u8 & 0x7f | u8::from(i > 0) << 7;
        content.extend((0..len).rev().map(digit));
    }
    Some(content)
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use std::string::ToString;

    use super::*;

    #[test]
    fn identifiers_of_any_size_are_printed() {
        // The examples of X.690 (section 8.19.5) and of X.667 (section 6.3).
        let uuid =
            b"\x69\x83\xf0\x9d\xa7\xeb\xcf\xde\xe0\xc7\xa1\xa7\xb2\xc0\x94\x8c\xc8\xf9\xd7\x76";
        for (content, dotted) in [
            (&b"\x88\x37\x03"[..], "2.999.3"),
            (uuid, "2.25.329800735698586629295641978511506172918"),
            (b"\x00", "0.0"),
            (b"\x2a\x90\x80\x80\x80\x00", "1.2.4294967296"),
        ] {
            assert_eq!(AnyOid::new(content).unwrap().to_string(), dotted);
            assert_eq!(oid_from_dotted(dotted).unwrap(), content);
        }
        for content in [&b""[..], b"\x2a\x80\x01", b"\x2a\x86"] {
            assert_eq!(AnyOid::new(content), None);
        }
        for dotted in ["1", "1.40", "3.1", "1.2.", "1.+2"] {
            assert_eq!(oid_from_dotted(dotted), None);
        }
    }
}
