//! The choices in writing a signature.

use core::fmt;
use core::str::FromStr;

use crate::text::chars;
use crate::{Bytes, Error, Result};

/// The two encodings of a signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SignatureFormat {
    /// A SEQUENCE of two INTEGERs or, for DSTU 4145, the raw form in an OCTET STRING.
    #[default]
    Der,
    /// r then s, each as wide as n.
    Raw,
}

impl SignatureFormat {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Der => "der",
            Self::Raw => "raw",
        }
    }
}

/// The order of the bytes in a compressed point or a signature of DSTU 4145.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    /// That of Ukraine's certificates and signed documents: OID 1.2.804.2.1.1.1.1.3.1.1.
    #[default]
    Little,
    /// That of Bouncy Castle's `DSTU4145`: OID 1.2.804.2.1.1.1.1.3.1.1.1.1.
    Big,
}

impl ByteOrder {
    pub(crate) const BOTH: [Self; 2] = [Self::Little, Self::Big];

    fn name(self) -> &'static str {
        match self {
            Self::Little => "little",
            Self::Big => "big",
        }
    }

    /// Turns big-endian bytes to this order, or back.
    pub(crate) fn arrange(self, bytes: &mut [u8]) {
        if self == Self::Little {
            bytes.reverse();
        }
    }

    /// As `arrange`, on a copy of bytes that fit in [`Bytes`].
    pub(crate) fn arranged(self, bytes: &[u8]) -> Bytes {
        let mut out = Bytes::new();
        let copy = out.grow(bytes.len());
        copy.copy_from_slice(bytes);
        self.arrange(copy);
        out
    }
}

impl FromStr for ByteOrder {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        (Self::BOTH.into_iter())
            .find(|order| chars::same_name(order.name(), name))
            .ok_or(Error::malformed("byte order", "it must be little or big"))
    }
}

impl fmt::Display for ByteOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
