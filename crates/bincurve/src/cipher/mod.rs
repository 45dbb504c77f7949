//! Block ciphers, their modes and MACs, and key wraps.

mod block;
mod bulk;
mod encryption;
#[cfg(feature = "std")]
mod gcm;
pub(crate) mod gost;
mod kalyna;
mod legacy;
mod modes;
mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod wrap;

use core::fmt;
use core::str::FromStr;

pub(crate) use self::encryption::Encryption;
#[cfg(any(feature = "std", test))]
pub(crate) use self::wrap::KeyWrap;
#[cfg(feature = "std")]
pub(crate) use self::{gcm::Authenticator, gcm::Gcm, stream::Stream};
use crate::text::chars;
use crate::{Error, Result};

/// A cipher to write keys, stores and envelopes with. It parses from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cipher {
    /// `aes`: AES-256, beside SHA-2. An envelope has it in GCM, and a key file in CBC.
    Aes,
    /// `aes-cbc`: AES-256 in CBC, for readers that lack GCM. It does not show a change to an envelope.
    AesCbc,
    /// `gost`: GOST 28147, beside GOST 34.311.
    Gost,
    /// `kalyna`: Kalyna-256 (DSTU 7624), beside Kupyna-256.
    Kalyna,
}

impl Cipher {
    /// Every cipher that can be written.
    pub const ALL: &'static [Cipher] = &[Self::Aes, Self::AesCbc, Self::Gost, Self::Kalyna];

    /// The name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Aes => "aes",
            Self::AesCbc => "aes-cbc",
            Self::Gost => "gost",
            Self::Kalyna => "kalyna",
        }
    }
}

impl FromStr for Cipher {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = |cipher: &Cipher| chars::same_name(cipher.name(), name);
        let unknown = Error::malformed("cipher", "it must be aes, aes-cbc, gost or kalyna");
        Self::ALL.iter().copied().find(named).ok_or(unknown)
    }
}

impl fmt::Display for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
