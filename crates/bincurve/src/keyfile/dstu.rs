//! The keys of DSTU 4145 in PKCS#8 and SubjectPublicKeyInfo.

use alloc::string::String;
use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::key::Key;
use super::{dstu_parameters as parameters, save, sec1};
use crate::asn1::{self, INTEGER, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, oids, tlv};
use crate::base::bytes::Buffer;
use crate::scheme::dstu::{ByteOrder, PublicKey, SecretKey, Signature};
use crate::text::chars::{is, layout, prefix_mask};
use crate::text::pem;
use crate::{Error, LoadOptions, PointForm, Result, SaveOptions, SecretFormat};

pub(super) const NORMAL_BASIS: Error = Error::Unsupported {
    what: "DSTU 4145 in a normal basis",
};

/// What the algorithm identifier of a key says. Those of signatures serve as such too.
#[derive(Clone, Copy)]
pub(crate) struct Suite {
    pub order: ByteOrder,
}

impl Suite {
    pub fn of(oid: &ObjectIdentifier) -> Option<Self> {
        let order = match *oid {
            oids::DSTU_GOST_BIG_ENDIAN => ByteOrder::Big,
            oids::DSTU_GOST
            | oids::DSTU_KUPYNA_256
            | oids::DSTU_KUPYNA_384
            | oids::DSTU_KUPYNA_512 => ByteOrder::Little,
            _ => return None,
        };
        Some(Self { order })
    }

    /// The key in the BIT STRING of a SubjectPublicKeyInfo.
    pub fn public_key(self, parameters: &[u8], bits: &[u8], options: &LoadOptions) -> Result<Key> {
        let curve = options.settle(parameters::read(parameters, self.order, options)?)?;
        let mut reader = Reader::new(bits, "DSTU 4145 public key");
        let compressed = reader.take(OCTET_STRING)?;
        reader.finish()?;
        PublicKey::from_bytes(&curve, compressed, self.order).map(|key| Key::Public(key.into()))
    }

    /// The key in the OCTET STRING of PKCS#8: an ECPrivateKey, or a bare scalar.
    pub fn secret_key(self, outer: &[u8], octets: &[u8], options: &LoadOptions) -> Result<Key> {
        let mut named = parameters::read(outer, self.order, options)?;
        if !is_sec1(octets) {
            let mut scalar = Buffer::new(octets.to_vec());
            self.order.arrange(&mut scalar);
            return SecretKey::from_bytes(&options.settle(named)?, &scalar)
                .map(|key| Key::Secret(key.into()));
        }
        let fields = sec1::parse(octets)?;
        if fields.parameters != outer
            && let Some(inner) = parameters::read(&fields.parameters, self.order, options)?
        {
            named.get_or_insert(inner.clone()).same(&inner)?;
        }
        let key = SecretKey::from_bytes(&options.settle(named)?, fields.scalar)?;
        // Bouncy Castle copies the public key's own encoding, whatever the private key's OID.
        let is_right = |stored: Vec<u8>| {
            let is_in = |order| *key.public.wrapped(order) == stored;
            ByteOrder::BOTH.into_iter().any(is_in)
                || PointForm::of(&stored).is_some_and(|form| *key.public.0.to_bytes(form) == stored)
        };
        if !fields.public.is_none_or(is_right) {
            return Err(Error::KeyMismatch);
        }
        Ok(Key::Secret(key.into()))
    }
}

/// Whether a private key opens as an ECPrivateKey does. A bare scalar does so less than once in
/// 2^38 times, and only that answer is revealed.
fn is_sec1(octets: &[u8]) -> bool {
    const VERSION: &[u8] = &[INTEGER, 1, 1, OCTET_STRING];
    let version_at = |at| prefix_mask(octets.get(at..).unwrap_or_default(), VERSION);
    matches!(*octets, [tag, length, ..] if layout(
        is(tag, SEQUENCE)
            & (is(length, (octets.len() - 2) as u8) & version_at(2)
                | is(length, 0x81) & version_at(3)
                | is(length, 0x82) & version_at(4))
    ))
}

/// A bare signature may look like a wrapped one, so both readings count.
pub(crate) fn both_forms(
    bytes: &[u8],
    order: ByteOrder,
) -> impl Iterator<Item = Signature> + use<> {
    let readings = [Signature::from_der, Signature::from_raw].map(|read| read(bytes, order));
    readings.into_iter().flatten()
}

pub(super) fn check_format(format: SecretFormat) -> Result<()> {
    let what = "SEC 1 for a DSTU 4145 key, as that format cannot name the scheme; use PKCS#8";
    (format == SecretFormat::Pkcs8)
        .then_some(())
        .ok_or(Error::Unsupported { what })
}

/// An AlgorithmIdentifier.
fn algorithm(order: ByteOrder, parameters: &[u8]) -> Buffer {
    let oid = match order {
        ByteOrder::Little => oids::DSTU_GOST,
        ByteOrder::Big => oids::DSTU_GOST_BIG_ENDIAN,
    };
    tlv(SEQUENCE, &[&asn1::oid(&oid), parameters])
}

impl SecretKey {
    /// The DER, before any encryption.
    pub(super) fn encode(&self, options: &SaveOptions) -> Result<Buffer> {
        let order = options.byte_order;
        let mut scalar = self.to_bytes();
        if order == ByteOrder::Little {
            order.arrange(scalar.as_mut_slice());
            let parameters = parameters::write(self.curve(), options)?;
            return Ok(save::pkcs8(&algorithm(order, &parameters), &scalar));
        }
        let parameters = super::parameters::write(self.curve(), options)?;
        let public = self.public.wrapped(order);
        let inner = sec1::write_fields(&scalar, Some(&parameters), &public);
        Ok(save::pkcs8(&algorithm(order, &parameters), &inner))
    }

    /// The key as PKCS#8 in DER.
    ///
    /// Little-endian, the default, is the form of Ukrainian software: a bare scalar. Big-endian is
    /// Bouncy Castle's, with a SEC 1 key inside. See [`SaveOptions::byte_order`].
    pub fn to_der(&self, options: &SaveOptions) -> Result<Zeroizing<Vec<u8>>> {
        crate::SigningKey::from(self.clone()).to_der(SecretFormat::Pkcs8, options)
    }

    /// [`to_der`](Self::to_der) in PEM, as ASCII bytes.
    pub fn to_pem(&self, options: &SaveOptions) -> Result<Zeroizing<Vec<u8>>> {
        crate::SigningKey::from(self.clone()).to_pem(SecretFormat::Pkcs8, options)
    }
}

impl PublicKey {
    /// The compressed point in an OCTET STRING.
    fn wrapped(&self, order: ByteOrder) -> Buffer {
        tlv(OCTET_STRING, &[&self.to_bytes(order)])
    }

    /// The key as a SubjectPublicKeyInfo in DER.
    pub fn to_der(&self, options: &SaveOptions) -> Result<Vec<u8>> {
        let order = options.byte_order;
        let algorithm = algorithm(order, &parameters::write(self.curve(), options)?);
        Ok(save::spki(&algorithm, &self.wrapped(order)))
    }

    /// The key as a SubjectPublicKeyInfo in PEM.
    pub fn to_pem(&self, options: &SaveOptions) -> Result<String> {
        Ok(pem::write_public("PUBLIC KEY", &self.to_der(options)?))
    }
}
