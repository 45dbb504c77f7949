//! Signatures and their encodings.
//!
//! A signature is one integer, with s in its high half and r in its low half. So r comes first in
//! little-endian order, and s in big-endian order.

use core::fmt;

use super::ByteOrder;
use crate::asn1::{self, OCTET_STRING, Reader};
use crate::base::bytes::MAX_LEN;
use crate::{Bytes, Curve, Error, Result};

const WHAT: &str = "DSTU 4145 signature";

/// A DSTU 4145 signature: the integers r and s. Verification checks their range.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature(pub(crate) crate::Signature);

impl Signature {
    /// Reads a bare signature. Its halves are equally long, and may be shorter or longer than n.
    pub fn from_raw(raw: &[u8], order: ByteOrder) -> Result<Self> {
        if raw.is_empty() || raw.len() % 2 == 1 || raw.len() > 2 * MAX_LEN {
            let reason = "it must be two halves of equal length, from 1 to 72 bytes each";
            return Err(Error::malformed(WHAT, reason));
        }
        let bytes = order.arranged(raw);
        let (s, r) = bytes.split_at(raw.len() / 2);
        Self::from_integers(r, s)
    }

    /// Reads a signature in an OCTET STRING, in strict DER and with nothing after it.
    pub fn from_der(der: &[u8], order: ByteOrder) -> Result<Self> {
        let mut reader = Reader::new(der, WHAT);
        let raw = reader.take(OCTET_STRING)?;
        reader.finish()?;
        Self::from_raw(raw, order)
    }

    /// A signature from big-endian r and s, with any number of leading zeros.
    pub fn from_integers(r: &[u8], s: &[u8]) -> Result<Self> {
        crate::Signature::from_integers(r, s).map(Self)
    }

    /// The bare signature, with halves as wide as n. Fails if either is too wide for that curve.
    pub fn to_raw(&self, curve: &Curve, order: ByteOrder) -> Result<Bytes> {
        let crate::Signature { r, s } = self.0;
        let swapped = crate::Signature { r: s, s: r };
        Ok(order.arranged(&swapped.to_raw(curve)?))
    }

    /// [`to_raw`](Self::to_raw) in an OCTET STRING, as certificates and Bouncy Castle have it.
    pub fn to_der(&self, curve: &Curve, order: ByteOrder) -> Result<Bytes> {
        let raw = self.to_raw(curve, order)?;
        let mut der = asn1::header(OCTET_STRING, raw.len());
        der.push(&raw);
        Ok(der)
    }

    /// r, big-endian and without leading zeros.
    pub fn r(&self) -> Bytes {
        self.0.r()
    }

    /// s, big-endian and without leading zeros.
    pub fn s(&self) -> Bytes {
        self.0.s()
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dstu::Signature({:x}, {:x})", self.r(), self.s())
    }
}
