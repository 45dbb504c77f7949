//! A private key of any scheme.

use super::{Scheme, SignOptions, VerifyingKey};
#[cfg(feature = "dstu")]
use crate::scheme::dstu;
use crate::{Bytes, Curve, Random, Result, SecretBytes, SecretKey, Signature, SignatureFormat};

/// A private key of any [`Scheme`]. It is wiped on drop and hidden by `Debug`.
///
/// ```
/// use bincurve::{Curve, Scheme, SignOptions, SigningKey};
///
/// for curve in [Curve::K283, "dstu4145-m257-pb".parse()?] {
///     let key = SigningKey::generate(Scheme::for_curve(&curve), &curve)?;
///     let signature = key.sign(b"message", &SignOptions::new())?;
///     key.verifying_key().verify(b"message", &signature, &SignOptions::new())?;
/// }
/// # Ok::<(), bincurve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SigningKey {
    /// A key for ECDSA and key agreement.
    Ecdsa(SecretKey),
    /// A key for DSTU 4145.
    #[cfg(feature = "dstu")]
    Dstu4145(dstu::SecretKey),
}

impl SigningKey {
    /// The scheme's key with the scalar of `pair`.
    #[inline]
    pub(crate) fn new(scheme: Scheme, pair: SecretKey) -> Result<Self> {
        match scheme {
            Scheme::Ecdsa => Ok(Self::Ecdsa(pair)),
            #[cfg(feature = "dstu")]
            Scheme::Dstu4145 => dstu::SecretKey::from_pair(pair).map(Self::Dstu4145),
        }
    }

    /// Makes a key from the operating system's random generator.
    #[cfg(feature = "getrandom")]
    pub fn generate(scheme: Scheme, curve: &Curve) -> Result<Self> {
        Self::generate_with(scheme, curve, &mut crate::OsRandom)
    }

    /// Makes a key from the caller's random generator.
    #[inline]
    pub fn generate_with(scheme: Scheme, curve: &Curve, rng: &mut dyn Random) -> Result<Self> {
        Self::new(scheme, SecretKey::generate_with(curve, rng)?)
    }

    /// Reads a big-endian integer from 1 to n - 1, with any number of leading zeros.
    #[inline]
    pub fn from_bytes(scheme: Scheme, curve: &Curve, bytes: &[u8]) -> Result<Self> {
        Self::new(scheme, SecretKey::from_bytes(curve, bytes)?)
    }

    /// The scalar, big-endian and as wide as n.
    pub fn to_bytes(&self) -> SecretBytes {
        match self {
            Self::Ecdsa(key) => key.to_bytes(),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.to_bytes(),
        }
    }

    /// Moves the scalar from the heap into the value, for C's structs, which are copied at will.
    #[doc(hidden)]
    pub fn move_in_place(&mut self) {
        match self {
            Self::Ecdsa(key) => key.d.move_in_place(),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.d.move_in_place(),
        }
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        match self {
            Self::Ecdsa(_) => Scheme::Ecdsa,
            #[cfg(feature = "dstu")]
            Self::Dstu4145(_) => Scheme::Dstu4145,
        }
    }

    /// The key's curve.
    pub fn curve(&self) -> &Curve {
        match self {
            Self::Ecdsa(key) => key.curve(),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.curve(),
        }
    }

    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey {
        match self {
            Self::Ecdsa(key) => key.public_key().clone().into(),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.public_key().clone().into(),
        }
    }

    /// The key for ECDSA, ECDH and MQV. One of another scheme gives [`WrongKind`](crate::Error::WrongKind).
    #[inline]
    pub fn as_ecdsa(&self) -> Result<&SecretKey> {
        match self {
            Self::Ecdsa(key) => Ok(key),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(_) => Err(super::SIGNS_ONLY),
        }
    }

    /// Signs a message, and encodes the signature.
    #[cfg(feature = "getrandom")]
    pub fn sign(&self, message: &[u8], options: &SignOptions) -> Result<Bytes> {
        self.sign_with(message, options, &mut crate::OsRandom)
    }

    /// As `sign`, with the caller's random generator. ECDSA never calls it.
    #[cfg_attr(not(feature = "dstu"), allow(unused_variables))]
    #[inline]
    pub fn sign_with(
        &self,
        message: &[u8],
        options: &SignOptions,
        rng: &mut dyn Random,
    ) -> Result<Bytes> {
        let mut room = None;
        let digest = options.digest(self.scheme(), message, &mut room)?;
        let signature = match self {
            Self::Ecdsa(key) => key.sign_prehashed(Scheme::Ecdsa.hash(options.hash)?, digest)?,
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.sign_prehashed_with(None, digest, rng)?.0,
        };
        self.write_signature(signature, options)
    }

    /// Writes r and s as the key's scheme does.
    #[inline]
    pub(crate) fn write_signature(
        &self,
        signature: Signature,
        options: &SignOptions,
    ) -> Result<Bytes> {
        match (self, options.format) {
            (Self::Ecdsa(_), SignatureFormat::Der) => Ok(signature.to_der()),
            (Self::Ecdsa(key), SignatureFormat::Raw) => signature.to_raw(key.curve()),
            #[cfg(feature = "dstu")]
            (Self::Dstu4145(key), SignatureFormat::Der) => {
                dstu::Signature(signature).to_der(key.curve(), options.byte_order)
            }
            #[cfg(feature = "dstu")]
            (Self::Dstu4145(key), SignatureFormat::Raw) => {
                dstu::Signature(signature).to_raw(key.curve(), options.byte_order)
            }
        }
    }
}

impl From<SecretKey> for SigningKey {
    fn from(key: SecretKey) -> Self {
        Self::Ecdsa(key)
    }
}

#[cfg(feature = "dstu")]
impl From<dstu::SecretKey> for SigningKey {
    fn from(key: dstu::SecretKey) -> Self {
        Self::Dstu4145(key)
    }
}
