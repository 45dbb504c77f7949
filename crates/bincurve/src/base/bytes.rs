//! Short byte strings that need no heap, and integers read from bytes.

use core::fmt;
use core::ops::Deref;

use bincurve_arith::{MAX_DEGREE, MAX_WORDS, Words, ct, words};

/// The length of the widest field element or scalar in any build. Formats go by this.
pub(crate) const MAX_LEN: usize = MAX_DEGREE / 8;
/// The same for the curves of this build.
pub(crate) const WORDS_LEN: usize = 8 * MAX_WORDS;

/// A short public byte string: an encoded point, a signature, a digest or an integer.
///
/// It dereferences to `[u8]`, and `{:x}` prints it in hex.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bytes {
    /// Zero beyond `len`.
    buffer: [u8; Self::CAPACITY],
    len: u8,
}

impl Bytes {
    /// Room for a DER signature, a digest and a Zigbee certificate. DSTU 4145 lets a signature be
    /// padded to the length of any curve's.
    const CAPACITY: usize = match MAX_WORDS {
        _ if cfg!(feature = "dstu") => 2 * MAX_LEN + 16,
        ..4 => 80,
        _ => 2 * WORDS_LEN + 16,
    };

    pub(crate) const fn new() -> Self {
        Self {
            buffer: [0; Self::CAPACITY],
            len: 0,
        }
    }

    pub(crate) fn from_slice(bytes: &[u8]) -> Self {
        let mut out = Self::new();
        out.push(bytes);
        out
    }

    pub(crate) fn from_words(value: &Words, len: usize) -> Self {
        let mut out = Self::new();
        out.push_words(value, len);
        out
    }

    /// Appends `len` zeros, and returns them to be filled.
    pub(crate) fn grow(&mut self, len: usize) -> &mut [u8] {
        let start = usize::from(self.len);
        self.len = (start + len) as u8;
        &mut self.buffer[start..start + len]
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.grow(bytes.len()).copy_from_slice(bytes);
    }

    pub(crate) fn push_words(&mut self, value: &Words, len: usize) {
        words::to_be_bytes(value, self.grow(len));
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[..usize::from(self.len)]
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl fmt::LowerHex for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            f.write_str("0x")?;
        }
        self.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:x}")
    }
}

/// A short secret byte string, wiped on drop, hidden by `Debug` and compared in constant time.
#[derive(Clone)]
pub struct SecretBytes {
    buffer: [u8; Self::CAPACITY],
    len: u8,
}

impl SecretBytes {
    /// Room for a scalar, and for a symmetric key.
    const CAPACITY: usize = if WORDS_LEN < 32 { 32 } else { WORDS_LEN };

    pub(crate) fn zeros(len: usize) -> Self {
        Self {
            buffer: [0; Self::CAPACITY],
            len: len as u8,
        }
    }

    pub(crate) fn from_words(value: &Words, len: usize) -> Self {
        let mut out = Self::zeros(len);
        words::to_be_bytes(value, out.as_mut_slice());
        out
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [u8] {
        &mut self.buffer[..usize::from(self.len)]
    }
}

impl Deref for SecretBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[..usize::from(self.len)]
    }
}

impl AsRef<[u8]> for SecretBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for SecretBytes {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && all_zero(self.iter().zip(other.iter()).map(|(a, b)| a ^ b))
    }
}

impl Eq for SecretBytes {}

impl fmt::Debug for SecretBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretBytes").finish_non_exhaustive()
    }
}

impl Drop for SecretBytes {
    fn drop(&mut self) {
        wipe(&mut self.buffer);
    }
}

/// Whether every byte is zero. Only that answer is revealed.
fn all_zero(bytes: impl Iterator<Item = u8>) -> bool {
    let bits = bytes.fold(0, |bits, byte| bits | byte);
    let mut mask = (u16::from(bits).wrapping_sub(1) >> 8) as u8;
    // Declassified: this is the answer.
    ct::declassify(&mut mask);
    mask != 0
}

/// Clears a buffer with wide stores, which the barrier keeps from being optimised away.
#[inline]
pub(crate) fn wipe(buffer: &mut [u8]) {
    buffer.fill(0);
    zeroize::optimization_barrier(buffer);
}

/// A secret integer or field element, wiped on drop.
#[derive(Clone)]
pub(crate) struct SecretWords(pub Words);

impl From<Words> for SecretWords {
    fn from(value: Words) -> Self {
        Self(value)
    }
}

impl Deref for SecretWords {
    type Target = Words;

    fn deref(&self) -> &Words {
        &self.0
    }
}

impl Drop for SecretWords {
    fn drop(&mut self) {
        self.0 = words::ZERO;
        zeroize::optimization_barrier(&self.0);
    }
}

/// Reads a big-endian integer with any number of leading zeros, in constant time.
/// Returns `None` if it does not fit.
pub(crate) fn integer(bytes: &[u8]) -> Option<Words> {
    let (excess, low) = bytes.split_at(bytes.len().saturating_sub(WORDS_LEN));
    all_zero(excess.iter().copied()).then(|| words::from_be_bytes(low))?
}

/// The bytes of a public integer without leading zeros. Zero has one byte.
pub(crate) fn shortest_vartime(value: &Words) -> Bytes {
    Bytes::from_words(value, words::bit_length_vartime(value).div_ceil(8).max(1))
}

/// Bytes on the heap that may be secret. Reserve the whole length first: growing leaves a copy.
#[cfg(feature = "alloc")]
pub(crate) type Buffer = zeroize::Zeroizing<alloc::vec::Vec<u8>>;

/// A copy of a part of a private key's file that is not secret.
#[cfg(feature = "alloc")]
pub(crate) fn public(bytes: &[u8]) -> alloc::vec::Vec<u8> {
    let mut copy = bytes.to_vec();
    // Declassified: callers pass labels, algorithms, curve parameters and public keys.
    ct::declassify(copy.as_mut_slice());
    copy
}
