//! The one place where a signature is checked by whatever key a certificate has.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::sync::atomic::{AtomicU32, Ordering};

use once_cell::race::OnceBox;

use super::algorithm::{Method, SignatureAlgorithm};
#[cfg(feature = "rsa-and-prime")]
use super::{prime, rsa};
use crate::keyfile::read::spki;
use crate::{Error, LoadOptions, Result, SignatureFormat, VerifyingKey};

/// A table repays its making after about so many signatures.
const USES_BEFORE_TABLE: u32 = 64;

/// A key that checks signatures: one on a binary curve, an RSA key, or one on a NIST prime curve.
pub(crate) enum AnyKey {
    Binary(Binary),
    #[cfg(feature = "rsa-and-prime")]
    Rsa(rsa::Key),
    #[cfg(feature = "rsa-and-prime")]
    Prime(prime::Key),
}

/// A key on a binary curve. One that keeps checking signatures, as a CA's or a server's does, gets a
/// table of its multiples.
pub(crate) struct Binary {
    key: VerifyingKey,
    uses: AtomicU32,
    prepared: OnceBox<VerifyingKey>,
}

impl Binary {
    fn for_one_use(&self) -> &VerifyingKey {
        match self.prepared.get() {
            Some(prepared) => prepared,
            None if self.uses.fetch_add(1, Ordering::Relaxed) != USES_BEFORE_TABLE => &self.key,
            None => self.prepared.get_or_init(|| Box::new(self.key.prepare())),
        }
    }
}

impl From<VerifyingKey> for AnyKey {
    fn from(key: VerifyingKey) -> Self {
        Self::Binary(Binary {
            key,
            uses: AtomicU32::new(0),
            prepared: OnceBox::new(),
        })
    }
}

impl AnyKey {
    /// Reads a SubjectPublicKeyInfo.
    pub fn from_der(der: &[u8], options: &LoadOptions) -> Result<Self> {
        #[cfg(feature = "rsa-and-prime")]
        {
            let (algorithm, bits) = crate::keyfile::read::split_spki(der)?;
            if let Some(key) = rsa::Key::read(&algorithm, bits)? {
                return Ok(Self::Rsa(key));
            }
            if let Some(key) = prime::Key::read(&algorithm, bits)? {
                return Ok(Self::Prime(key));
            }
        }
        Ok(Self::from(spki(der, options)?.verifying_key()))
    }

    /// The key, if it is on a binary curve.
    pub fn binary(&self) -> Option<&VerifyingKey> {
        match self {
            Self::Binary(Binary { key, .. }) => Some(key),
            #[cfg(feature = "rsa-and-prime")]
            _ => None,
        }
    }

    /// Such as `dstu4145-m257-pb`, `P-256` or `RSA-2048`.
    pub fn name(&self) -> String {
        match self {
            Self::Binary(Binary { key, .. }) => format!("{}", key.curve()),
            #[cfg(feature = "rsa-and-prime")]
            Self::Rsa(key) => format!("RSA-{}", key.bits()),
            #[cfg(feature = "rsa-and-prime")]
            Self::Prime(key) => format!("P-{}", key.bits()),
        }
    }

    /// The strength in bits. That of RSA is from table 2 of NIST SP 800-57, part 1.
    pub fn security_bits(&self) -> usize {
        match self {
            Self::Binary(Binary { key, .. }) => key.curve().security_bits(),
            #[cfg(feature = "rsa-and-prime")]
            Self::Rsa(key) => match key.bits() {
                ..2048 => 80,
                2048..3072 => 112,
                3072..7680 => 128,
                7680.. => 192,
            },
            #[cfg(feature = "rsa-and-prime")]
            Self::Prime(key) => key.bits() / 2,
        }
    }

    /// How many signature checks one by this key counts as, in a budget of work.
    pub fn cost(&self) -> usize {
        match self {
            Self::Binary(_) => 1,
            #[cfg(feature = "rsa-and-prime")]
            Self::Rsa(key) => key.bits().pow(2).div_ceil(2048 * 2048),
            #[cfg(feature = "rsa-and-prime")]
            Self::Prime(key) => key.bits().pow(2) / (256 * 256),
        }
    }
}

impl SignatureAlgorithm {
    /// Checks a signature as X.509 or CMS has it. With DSTU 4145, writers mix up the two, and a
    /// bare signature may look like a wrapped one, so each reading counts.
    pub fn verify(self, key: &AnyKey, digest: &[u8], signature: &[u8]) -> Result<()> {
        let check = |format| self.verify_in(format, key, digest, signature);
        match (check(SignatureFormat::Der), self.signer_format()) {
            (verdict @ Ok(()), _) | (verdict, SignatureFormat::Der) => verdict,
            (verdict @ Err(Error::InvalidSignature), other) => check(other).or(verdict),
            (_, other) => check(other),
        }
    }

    /// Checks a signature as XML has it: on a curve, r and then s, each of a fixed width.
    #[cfg(feature = "xades")]
    pub fn verify_raw(self, key: &AnyKey, digest: &[u8], signature: &[u8]) -> Result<()> {
        self.verify_in(SignatureFormat::Raw, key, digest, signature)
    }

    fn verify_in(
        self,
        format: SignatureFormat,
        key: &AnyKey,
        digest: &[u8],
        signature: &[u8],
    ) -> Result<()> {
        self.hash().check_digest(digest)?;
        match (key, self.method()) {
            (AnyKey::Binary(key), _) => {
                let key = key.for_one_use();
                key.verify(digest, signature, &self.options(key.scheme(), format)?)
            }
            #[cfg(feature = "rsa-and-prime")]
            (AnyKey::Prime(key), Method::Ecdsa) => key.verify(digest, signature, format),
            #[cfg(feature = "rsa-and-prime")]
            (AnyKey::Prime(_), method) => Err(method.wrong_key("an ECDSA key")),
            #[cfg(feature = "rsa-and-prime")]
            (AnyKey::Rsa(key), _) => key.verify(self, digest, signature),
        }
    }
}

impl Method {
    /// The error for a key of another kind.
    pub(super) fn wrong_key(self, found: &'static str) -> Error {
        let expected = match self {
            Self::Ecdsa => "an ECDSA key for this signature",
            #[cfg(feature = "dstu")]
            Self::Dstu4145 | Self::Dstu4145BigEndian => "a DSTU 4145 key for this signature",
            Self::RsaPkcs1 | Self::RsaPss { .. } => "an RSA key for this signature",
        };
        Error::WrongKind { expected, found }
    }
}
