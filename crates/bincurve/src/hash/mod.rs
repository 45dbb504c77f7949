//! Hashes, chosen at run time.

#[cfg(feature = "dstu")]
pub(crate) mod gost;
#[cfg(feature = "ciphers")]
mod kmac;
#[cfg(feature = "dstu")]
mod kupyna;
#[cfg(feature = "alloc")]
mod many;
#[cfg(feature = "zigbee")]
pub(crate) mod mmo;
#[cfg(feature = "ciphers")]
pub(crate) mod password;

use core::fmt;
use core::str::FromStr;

#[cfg(all(feature = "std", feature = "ciphers"))]
pub(crate) use self::password::digest_secret;
use crate::base::error::HashNames;
use crate::text::chars;
use crate::{Bytes, Error, Result};

/// The longest output and the longest block of any hash.
pub(crate) const MAX_OUTPUT_LEN: usize = 64;
pub(crate) const MAX_BLOCK_LEN: usize = 144;

/// What a hash must offer.
pub(crate) trait Engine: Clone + Default {
    const BLOCK_LEN: usize;
    const OUTPUT_LEN: usize;

    fn update(&mut self, data: &[u8]);

    /// Writes the digest to `out`, which has `OUTPUT_LEN` bytes.
    fn finish(self, out: &mut [u8]);

    /// Whether the input has grown too long for the hash.
    fn overflowed(&self) -> bool {
        false
    }
}

/// Work that is compiled once for each hash.
pub(crate) trait Job {
    type Output;

    fn run<E: Engine>(self) -> Self::Output;
}

/// Makes hashes from the `digest` family engines.
macro_rules! engine {
    ($($type:ty),*) => {$(
        impl Engine for $type {
            const BLOCK_LEN: usize =
                <<Self as digest::common::BlockSizeUser>::BlockSize as digest::typenum::Unsigned>::USIZE;
            const OUTPUT_LEN: usize =
                <<Self as digest::OutputSizeUser>::OutputSize as digest::typenum::Unsigned>::USIZE;

            #[inline]
            fn update(&mut self, data: &[u8]) {
                digest::Update::update(self, data);
            }

            #[inline]
            fn finish(self, out: &mut [u8]) {
                out.copy_from_slice(&digest::FixedOutput::finalize_fixed(self));
            }
        }
    )*};
}

#[cfg(feature = "sha1")]
engine!(sha1::Sha1);
#[cfg(feature = "sha256")]
engine!(sha2::Sha224, sha2::Sha256);
#[cfg(feature = "sha512")]
engine!(
    sha2::Sha384,
    sha2::Sha512,
    sha2::Sha512_224,
    sha2::Sha512_256
);
#[cfg(feature = "sha3")]
engine!(
    sha3::Sha3_224,
    sha3::Sha3_256,
    sha3::Sha3_384,
    sha3::Sha3_512
);
#[cfg(feature = "dstu")]
engine!(
    gost::Gost34311,
    gost::SecretGost,
    kupyna::Kupyna256,
    kupyna::Kupyna384,
    kupyna::Kupyna512,
    kupyna::SecretKupyna256,
    kupyna::SecretKupyna384,
    kupyna::SecretKupyna512
);

macro_rules! hashes {
    ($(#[cfg($condition:meta)] $variant:ident, $name:literal, $engine:ty, $oid:literal, weak: $weak:literal, secrets: $secrets:ty, nonces: $nonces:ident;)*) => {
        /// A hash function. It parses from its name in any case, with or without hyphens.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Hash {
            $(#[cfg($condition)] #[doc = concat!("`", $name, "`")] $variant,)*
        }

        #[derive(Clone)]
        enum State {
            $(#[cfg($condition)] $variant($engine),)*
        }

        // A build may have no hash at all.
        #[allow(unused_variables, unreachable_code)]
        impl Hash {
            /// Every hash in this build.
            pub const ALL: &'static [Hash] = &[$(#[cfg($condition)] Self::$variant,)*];

            /// The name, in lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(#[cfg($condition)] Self::$variant => $name,)*
                }
            }

            /// The length of a digest, in bytes.
            pub const fn output_len(self) -> usize {
                match self {
                    $(#[cfg($condition)] Self::$variant => <$engine>::OUTPUT_LEN,)*
                }
            }

            /// Whether collisions are within reach, so that a signature with this hash proves little.
            pub const fn is_weak(self) -> bool {
                match self {
                    $(#[cfg($condition)] Self::$variant => $weak,)*
                }
            }

            /// Starts hashing a message that comes in pieces.
            pub fn hasher(self) -> Hasher {
                Hasher(match self {
                    $(#[cfg($condition)] Self::$variant => State::$variant(Default::default()),)*
                })
            }

            /// The object identifier, in dotted form. It is empty if the hash has none.
            #[cfg(feature = "key-files")]
            pub(crate) const fn oid(self) -> &'static str {
                match self {
                    $(#[cfg($condition)] Self::$variant => $oid,)*
                }
            }

            /// The hash that derives nonces in this one's place.
            pub(crate) const fn for_secrets(self) -> Self {
                match self {
                    $(#[cfg($condition)] Self::$variant => Self::$nonces,)*
                }
            }

            pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
                match self {
                    $(#[cfg($condition)] Self::$variant => job.run::<$engine>(),)*
                }
            }

            /// As [`run`](Self::run), with an engine that may take a secret.
            #[cfg(feature = "ciphers")]
            fn run_secret<J: Job>(self, job: J) -> J::Output {
                match self {
                    $(#[cfg($condition)] Self::$variant => job.run::<$secrets>(),)*
                }
            }
        }

        #[allow(unused_variables)]
        impl Hasher {
            /// Hashes the next piece.
            pub fn update(&mut self, data: &[u8]) {
                match self.0 {
                    $(#[cfg($condition)] State::$variant(ref mut engine) => engine.update(data),)*
                }
            }

            /// The digest. Fails only if the hash is not defined for so long a message.
            pub fn finalize(self) -> Result<Bytes> {
                match self.0 {
                    $(#[cfg($condition)] State::$variant(engine) => finalize(engine),)*
                }
            }
        }
    };
}

// `weak`: collisions cost under 2^112. `secrets`: an engine in which no branch or address depends on
// the input. `nonces`: the hash itself only if its first engine is that one. Signatures depend on it.
hashes! {
    #[cfg(feature = "sha1")] Sha1, "sha1", sha1::Sha1, "1.3.14.3.2.26",
        weak: true, secrets: sha1::Sha1, nonces: Sha1;
    #[cfg(feature = "sha256")] Sha224, "sha224", sha2::Sha224, "2.16.840.1.101.3.4.2.4",
        weak: false, secrets: sha2::Sha224, nonces: Sha224;
    #[cfg(feature = "sha256")] Sha256, "sha256", sha2::Sha256, "2.16.840.1.101.3.4.2.1",
        weak: false, secrets: sha2::Sha256, nonces: Sha256;
    #[cfg(feature = "sha512")] Sha384, "sha384", sha2::Sha384, "2.16.840.1.101.3.4.2.2",
        weak: false, secrets: sha2::Sha384, nonces: Sha384;
    #[cfg(feature = "sha512")] Sha512, "sha512", sha2::Sha512, "2.16.840.1.101.3.4.2.3",
        weak: false, secrets: sha2::Sha512, nonces: Sha512;
    #[cfg(feature = "sha512")] Sha512_224, "sha512-224", sha2::Sha512_224, "2.16.840.1.101.3.4.2.5",
        weak: false, secrets: sha2::Sha512_224, nonces: Sha512_224;
    #[cfg(feature = "sha512")] Sha512_256, "sha512-256", sha2::Sha512_256, "2.16.840.1.101.3.4.2.6",
        weak: false, secrets: sha2::Sha512_256, nonces: Sha512_256;
    #[cfg(feature = "sha3")] Sha3_224, "sha3-224", sha3::Sha3_224, "2.16.840.1.101.3.4.2.7",
        weak: false, secrets: sha3::Sha3_224, nonces: Sha3_224;
    #[cfg(feature = "sha3")] Sha3_256, "sha3-256", sha3::Sha3_256, "2.16.840.1.101.3.4.2.8",
        weak: false, secrets: sha3::Sha3_256, nonces: Sha3_256;
    #[cfg(feature = "sha3")] Sha3_384, "sha3-384", sha3::Sha3_384, "2.16.840.1.101.3.4.2.9",
        weak: false, secrets: sha3::Sha3_384, nonces: Sha3_384;
    #[cfg(feature = "sha3")] Sha3_512, "sha3-512", sha3::Sha3_512, "2.16.840.1.101.3.4.2.10",
        weak: false, secrets: sha3::Sha3_512, nonces: Sha3_512;
    #[cfg(feature = "zigbee")] AesMmo, "aes-mmo", mmo::AesMmo, "",
        weak: true, secrets: mmo::AesMmo, nonces: AesMmo;
    #[cfg(feature = "dstu")] Gost34311, "gost34311", gost::Gost34311, "1.2.804.2.1.1.1.1.2.1",
        weak: false, secrets: gost::SecretGost, nonces: Sha256;
    #[cfg(feature = "dstu")] Kupyna256, "kupyna256", kupyna::Kupyna256, "1.2.804.2.1.1.1.1.2.2.1",
        weak: false, secrets: kupyna::SecretKupyna256, nonces: Sha256;
    #[cfg(feature = "dstu")] Kupyna384, "kupyna384", kupyna::Kupyna384, "1.2.804.2.1.1.1.1.2.2.2",
        weak: false, secrets: kupyna::SecretKupyna384, nonces: Sha256;
    #[cfg(feature = "dstu")] Kupyna512, "kupyna512", kupyna::Kupyna512, "1.2.804.2.1.1.1.1.2.2.3",
        weak: false, secrets: kupyna::SecretKupyna512, nonces: Sha256;
}

#[inline]
fn finalize<E: Engine>(engine: E) -> Result<Bytes> {
    if engine.overflowed() {
        return Err(Error::MessageTooLong);
    }
    let mut digest = Bytes::new();
    engine.finish(digest.grow(E::OUTPUT_LEN));
    Ok(digest)
}

impl Hash {
    /// Hashes a message. Fails only if the hash is not defined for so long a message.
    pub fn digest(self, message: &[u8]) -> Result<Bytes> {
        struct Whole<'a>(&'a [u8]);

        impl Job for Whole<'_> {
            type Output = Result<Bytes>;

            fn run<E: Engine>(self) -> Result<Bytes> {
                let mut engine = E::default();
                engine.update(self.0);
                finalize(engine)
            }
        }

        self.run(Whole(message))
    }

    /// The hash with this identifier.
    #[cfg(feature = "key-files")]
    pub(crate) fn from_oid(oid: &crate::asn1::ObjectIdentifier) -> Option<Self> {
        let dotted = alloc::string::ToString::to_string(oid);
        Self::ALL.iter().copied().find(|hash| hash.oid() == dotted)
    }

    /// Checks that `digest` could be an output of this hash, or gives [`Error::DigestLength`].
    pub fn check_digest(self, digest: &[u8]) -> Result<()> {
        let (expected, found) = (self.output_len(), digest.len());
        if expected == found {
            return Ok(());
        }
        Err(Error::DigestLength { expected, found })
    }
}

impl FromStr for Hash {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = |hash: &Hash| chars::same_name(hash.name(), name);
        (Self::ALL.iter().copied().find(named)).ok_or(Error::UnknownHash)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for HashNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Hash::ALL.iter().try_for_each(|hash| write!(f, " {hash}"))
    }
}

/// A hash part-way through a message, from [`Hash::hasher`].
#[derive(Clone)]
pub struct Hasher(State);

impl fmt::Debug for Hasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hasher").finish_non_exhaustive()
    }
}

/// Implements `io::Write` for a type with an `update` method.
macro_rules! write_by_update {
    ($type:ty) => {
        #[cfg(feature = "std")]
        impl std::io::Write for $type {
            fn write(&mut self, data: &[u8]) -> std::io::Result<usize> {
                self.update(data);
                Ok(data.len())
            }

            fn flush(&mut self) -> std::io::Result<()> {
                Ok(())
            }
        }
    };
}

#[cfg(feature = "key-files")]
pub(crate) use write_by_update;

write_by_update!(Hasher);
