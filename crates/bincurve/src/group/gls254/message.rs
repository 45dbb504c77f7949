//! What is signed or hashed to the group, and the one hash that does both.

use blake2::{Blake2s256, Digest};

use crate::{Error, Result};

/// Data, or a digest with the name of its hash. The two never stand for each other.
///
/// A reference to any bytes or text converts to the first kind.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    hash_name: &'a str,
    data: &'a [u8],
}

impl<'a> Message<'a> {
    /// A digest made by the named hash or, if the name is empty, the data themselves.
    ///
    /// Both parties must write the name alike: by convention in lower case and without
    /// punctuation, as in `sha256`. Fails if it holds a zero byte, which ends it in the format.
    pub fn new(hash_name: &'a str, data: &'a [u8]) -> Result<Self> {
        if hash_name.contains('\0') {
            return Err(Error::malformed("hash name", "it holds a zero byte"));
        }
        Ok(Self { hash_name, data })
    }

    /// The hash of `prefix`, and then of this message in its frame.
    pub(super) fn hash_after(&self, prefix: &[&[u8]]) -> [u8; 32] {
        let frame: &[&[u8]] = match self.hash_name {
            "" => &[b"R", self.data],
            name => &[b"H", name.as_bytes(), &[0], self.data],
        };
        hash(prefix.iter().chain(frame))
    }

    /// The two strings whose points sum to this message's element.
    pub(super) fn seeds(&self) -> [[u8; 32]; 2] {
        [1, 2].map(|number| self.hash_after(&[&[number]]))
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Message<'a> {
    fn from(data: &'a T) -> Self {
        Self {
            hash_name: "",
            data: data.as_ref(),
        }
    }
}

impl<'a> From<&Message<'a>> for Message<'a> {
    fn from(message: &Self) -> Self {
        *message
    }
}

/// The data may be secret.
impl core::fmt::Debug for Message<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Message({:?}, ..)", self.hash_name)
    }
}

/// BLAKE2s-256 of the parts, joined.
pub(super) fn hash<'a>(parts: impl IntoIterator<Item = &'a &'a [u8]>) -> [u8; 32] {
    let mut hasher = Blake2s256::new();
    for part in parts {
        hasher.update(part);
    }
    hasher.finalize().into()
}
