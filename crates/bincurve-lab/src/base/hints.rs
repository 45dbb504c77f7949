//! Doche's hint bits.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::parse;

/// The bits that let anyone find 2ᵏ·P from x-doublings alone (Doche 2013, §3.4). Bit k is the low
/// bit of y/x of that point, for k from 0 to m + 1. That is what the owner keeps. One method needs
/// only a bit for each of its shares, such as four for `x-jsf2`, and the short form holds just those.
///
/// **Use hints with public scalars only.** They come from the point's owner. A wrong bit negates
/// one share of the scalar, and whoever then sees the result can recover a secret scalar share by
/// share. [`Curve::check_hints`](crate::Curve::check_hints) finds wrong bits, but costs more than
/// hints save in one multiplication, so it pays only for a point that is used often.
///
/// The encoding is the number of bits in two big-endian bytes, then the bits eight to a byte,
/// lowest first and padded with zeros. As text, and with serde, it is that in hex.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hints {
    count: u16,
    bits: Vec<u8>,
}

impl Hints {
    pub(crate) fn from_bits(bits: &[bool]) -> Self {
        let byte = |eight: &[bool]| {
            eight
                .iter()
                .rev()
                .fold(0, |byte, &bit| 2 * byte + u8::from(bit))
        };
        Self {
            count: bits.len() as u16,
            bits: bits.chunks(8).map(byte).collect(),
        }
    }

    pub(crate) fn bit(&self, k: usize) -> bool {
        self.bits[k / 8] >> (k % 8) & 1 == 1
    }

    pub(crate) fn len(&self) -> usize {
        self.count.into()
    }

    /// The short form of full hints, for `count` shares of `width` bits.
    pub(crate) fn shortened(&self, width: usize, count: usize) -> Self {
        Self::from_bits(&(0..count).map(|i| self.bit(width * i)).collect::<Vec<_>>())
    }

    /// Compares hints as received with the right ones, in full or in the short form of a method.
    pub(crate) fn check(&self, full: &Self, short: Option<&Self>) -> Result<()> {
        let Some(right) = [full]
            .into_iter()
            .chain(short)
            .find(|right| right.count == self.count)
        else {
            let short = match short {
                Some(short) => format!("or {} for this method", short.count),
                None => "unless they are a short form and its method is named".into(),
            };
            let reason = format!(
                "they have {} bits, and this curve needs {}, {short}",
                self.count, full.count
            );
            return Err(Error::invalid("hints", reason));
        };
        let wrong = (0..self.count.into()).find(|&k| self.bit(k) != right.bit(k));
        wrong.map_or(Ok(()), |index| Err(Error::WrongHint { index }))
    }

    /// Decodes hints. That says nothing about whether they are right.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let invalid = |reason| Error::invalid("hints", reason);
        let (count, bits) = bytes
            .split_first_chunk()
            .ok_or_else(|| invalid("they lack the two bytes of length"))?;
        let hints = Self {
            count: u16::from_be_bytes(*count),
            bits: bits.to_vec(),
        };
        let count = usize::from(hints.count);
        if bits.len() != count.div_ceil(8) {
            return Err(invalid(
                "their length is not the one that their first two bytes state",
            ));
        }
        if (count..8 * bits.len()).any(|k| hints.bit(k)) {
            return Err(invalid("the padding after the last bit is not zero"));
        }
        Ok(hints)
    }

    /// Encodes the hints.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.count.to_be_bytes()[..], &self.bits].concat()
    }
}

impl fmt::Display for Hints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_bytes()
            .iter()
            .try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl FromStr for Hints {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_bytes(&parse::hex_bytes("hints", text)?)
    }
}

impl serde::Serialize for Hints {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
