//! ECDSA signatures and their two encodings.

use core::fmt;

use bincurve_arith::{Words, words};

use crate::asn1::{self, Reader};
use crate::base::bytes::{integer, shortest_vartime};
use crate::{Bytes, Curve, Error, Result};

/// An ECDSA signature: the integers r and s. Verification checks their range.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub(crate) r: Words,
    pub(crate) s: Words,
}

impl Signature {
    /// Reads a SEQUENCE of two INTEGERs, in strict DER and with nothing after it.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, "DER signature")?;
        let (r, s) = (fields.unsigned()?, fields.unsigned()?);
        fields.finish()?;
        Self::from_integers(r, s)
    }

    /// Reads r then s, each big-endian and as wide as n (IEEE P1363).
    pub fn from_raw(curve: &Curve, raw: &[u8]) -> Result<Self> {
        let len = curve.order_len();
        let what = match raw.len() == 2 * curve.field_len() {
            true => "a raw signature, whose r and s are as wide as n and not as the field,",
            false => "a raw signature on this curve",
        };
        Error::check_length(what, 2 * len, raw.len())?;
        Self::from_integers(&raw[..len], &raw[len..])
    }

    /// A signature from big-endian r and s, with any number of leading zeros.
    pub fn from_integers(r: &[u8], s: &[u8]) -> Result<Self> {
        let too_wide = Error::malformed("signature", "r or s is wider than any curve's order");
        let (r, s) = integer(r).zip(integer(s)).ok_or(too_wide)?;
        Ok(Self { r, s })
    }

    /// The DER encoding.
    pub fn to_der(&self) -> Bytes {
        // With room for a sign bit, which also gives zero its one byte.
        let values = [&self.r, &self.s];
        let lens = values.map(|value| words::bit_length_vartime(value) / 8 + 1);
        let mut der = asn1::header(asn1::SEQUENCE, 4 + lens[0] + lens[1]);
        for (value, len) in values.into_iter().zip(lens) {
            der.push(&[asn1::INTEGER, len as u8]);
            der.push_words(value, len);
        }
        der
    }

    /// r then s, each as wide as n. Fails if either is too wide for that curve.
    pub fn to_raw(&self, curve: &Curve) -> Result<Bytes> {
        let len = curve.order_len();
        let fits = |value| words::eq(value, &words::low_bits(value, 8 * len));
        // Declassified: a signature is public.
        if !(fits(&self.r) & fits(&self.s)).declassify() {
            let reason = "r or s is wider than this curve's order";
            return Err(Error::malformed("signature", reason));
        }
        let mut raw = Bytes::from_words(&self.r, len);
        raw.push_words(&self.s, len);
        Ok(raw)
    }

    /// r, big-endian and without leading zeros.
    pub fn r(&self) -> Bytes {
        shortest_vartime(&self.r)
    }

    /// s, big-endian and without leading zeros.
    pub fn s(&self) -> Bytes {
        shortest_vartime(&self.s)
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signature({:x}, {:x})", self.r(), self.s())
    }
}
