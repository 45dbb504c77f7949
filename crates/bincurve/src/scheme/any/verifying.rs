//! A public key of any scheme.

use super::{Scheme, SignOptions};
#[cfg(feature = "dstu")]
use crate::scheme::dstu;
use crate::{
    ByteOrder, Bytes, Curve, Point, PointForm, PublicKey, Result, Signature, SignatureFormat,
};

/// A public key of any [`Scheme`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VerifyingKey {
    /// A key for ECDSA and key agreement.
    Ecdsa(PublicKey),
    /// A key for DSTU 4145.
    #[cfg(feature = "dstu")]
    Dstu4145(dstu::PublicKey),
}

#[cfg_attr(not(feature = "dstu"), allow(unused_variables))]
impl VerifyingKey {
    /// The scheme's key with this point.
    #[inline]
    pub fn new(scheme: Scheme, point: PublicKey) -> Result<Self> {
        match scheme {
            Scheme::Ecdsa => Ok(Self::Ecdsa(point)),
            #[cfg(feature = "dstu")]
            Scheme::Dstu4145 => dstu::PublicKey::new(point).map(Self::Dstu4145),
        }
    }

    /// Decodes and checks a point as the scheme writes it: for ECDSA in any [`PointForm`], and for
    /// DSTU 4145 in that standard's compressed form, in `order`.
    #[inline]
    pub fn from_bytes(
        scheme: Scheme,
        curve: &Curve,
        bytes: &[u8],
        order: ByteOrder,
    ) -> Result<Self> {
        match scheme {
            Scheme::Ecdsa => PublicKey::from_bytes(curve, bytes).map(Self::Ecdsa),
            #[cfg(feature = "dstu")]
            Scheme::Dstu4145 => {
                dstu::PublicKey::from_bytes(curve, bytes, order).map(Self::Dstu4145)
            }
        }
    }

    /// The point as the scheme writes it, in `order` if it [has a choice](Scheme::has_byte_order)
    /// of that, and otherwise in `form`.
    pub fn to_bytes(&self, form: PointForm, order: ByteOrder) -> Bytes {
        match self {
            Self::Ecdsa(key) => key.to_bytes(form),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.to_bytes(order),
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

    #[inline]
    pub(crate) fn point(&self) -> &PublicKey {
        match self {
            Self::Ecdsa(key) => key,
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => &key.0,
        }
    }

    /// The key's curve.
    pub fn curve(&self) -> &Curve {
        self.point().curve()
    }

    /// x, big-endian and as wide as the field.
    pub fn x(&self) -> Bytes {
        self.point().x()
    }

    /// y, big-endian and as wide as the field.
    pub fn y(&self) -> Bytes {
        self.point().y()
    }

    /// The point: dG for ECDSA, and -dG for DSTU 4145.
    pub fn to_point(&self) -> Point {
        self.point().to_point()
    }

    /// The key for ECDSA, ECDH and MQV. One of another scheme gives [`WrongKind`](crate::Error::WrongKind).
    #[inline]
    pub fn as_ecdsa(&self) -> Result<&PublicKey> {
        match self {
            Self::Ecdsa(key) => Ok(key),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(_) => Err(super::SIGNS_ONLY),
        }
    }

    /// Checks an encoded signature. A wrong one gives [`InvalidSignature`](crate::Error::InvalidSignature),
    /// and one that is not in the stated format [`Malformed`](crate::Error::Malformed) or
    /// [`Length`](crate::Error::Length).
    #[inline]
    pub fn verify(&self, message: &[u8], signature: &[u8], options: &SignOptions) -> Result<()> {
        let mut room = None;
        let digest = options.digest(self.scheme(), message, &mut room)?;
        self.verify_digest(digest, &self.decode(signature, options)?)
    }

    /// The r and s of an encoded signature.
    #[inline]
    pub(crate) fn decode(&self, bytes: &[u8], options: &SignOptions) -> Result<Signature> {
        match (self, options.format) {
            (Self::Ecdsa(_), SignatureFormat::Der) => Signature::from_der(bytes),
            (Self::Ecdsa(key), SignatureFormat::Raw) => Signature::from_raw(key.curve(), bytes),
            #[cfg(feature = "dstu")]
            (Self::Dstu4145(_), SignatureFormat::Der) => {
                Ok(dstu::Signature::from_der(bytes, options.byte_order)?.0)
            }
            #[cfg(feature = "dstu")]
            (Self::Dstu4145(_), SignatureFormat::Raw) => {
                Ok(dstu::Signature::from_raw(bytes, options.byte_order)?.0)
            }
        }
    }

    #[inline]
    pub(crate) fn verify_digest(&self, digest: &[u8], signature: &Signature) -> Result<()> {
        match self {
            Self::Ecdsa(key) => key.verify_digest(digest, signature),
            #[cfg(feature = "dstu")]
            Self::Dstu4145(key) => key.verify_digest(digest, &dstu::Signature(signature.clone())),
        }
    }
}

impl From<PublicKey> for VerifyingKey {
    fn from(key: PublicKey) -> Self {
        Self::Ecdsa(key)
    }
}

#[cfg(feature = "dstu")]
impl From<dstu::PublicKey> for VerifyingKey {
    fn from(key: dstu::PublicKey) -> Self {
        Self::Dstu4145(key)
    }
}
