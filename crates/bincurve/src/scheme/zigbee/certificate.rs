//! The two certificate layouts.

use core::fmt;

use crate::scheme::ecqv::Layout;
use crate::{Bytes, Curve, Error, Hash, PublicKey, Random, Result, Scalar, SecretKey};

/// The bit of suite 2's key usage that allows key establishment.
pub const KEY_AGREEMENT: u8 = 0x08;
/// The bit of suite 2's key usage that allows signing.
pub const DIGITAL_SIGNATURE: u8 = 0x80;

const WHAT: &str = "Zigbee certificate";
pub(crate) const SUITE1_LEN: usize = 48;
pub(crate) const SUITE2_LEN: usize = 74;
/// Suite 1 starts with its point, and suite 2 ends with it.
const SUITE1_POINT_LEN: usize = 22;
const SUITE2_POINT_OFFSET: usize = 37;
/// Suite 2's codes for an implicit certificate without extensions, sect283k1 and AES-MMO.
const TYPE: u8 = 0x00;
const CURVE: u8 = 0x0d;
const HASH: u8 = 0x08;

/// What a certificate says. Addresses are big-endian, as it stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fields {
    /// 48 bytes, on sect163k1.
    Suite1 {
        /// The device's IEEE address.
        subject: [u8; 8],
        /// The authority's identifier.
        issuer: [u8; 8],
        /// Data of the profile and the manufacturer.
        attributes: [u8; 10],
    },
    /// 74 bytes, on sect283k1.
    Suite2 {
        /// The serial number.
        serial: [u8; 8],
        /// The authority's identifier.
        issuer: [u8; 8],
        /// The start of validity in Unix time, below 2^40.
        valid_from: u64,
        /// The seconds that validity lasts. `u32::MAX` means for ever.
        valid_for: u32,
        /// The device's IEEE address.
        subject: [u8; 8],
        /// [`KEY_AGREEMENT`], [`DIGITAL_SIGNATURE`] or both.
        key_usage: u8,
    },
}

/// Splits off a field of a certificate whose length has been checked.
fn take<const N: usize>(rest: &mut &[u8]) -> [u8; N] {
    let (field, tail) = rest.split_first_chunk().expect("the layout has this field");
    *rest = tail;
    *field
}

impl Fields {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        match bytes.len() {
            SUITE1_LEN => {
                let rest = &mut &bytes[SUITE1_POINT_LEN..];
                Ok(Self::Suite1 {
                    subject: take(rest),
                    issuer: take(rest),
                    attributes: take(rest),
                })
            }
            SUITE2_LEN => {
                let rest = &mut &*bytes;
                let ([kind], serial, [curve, hash]) = (take(rest), take(rest), take(rest));
                let fault = match (kind, curve, hash) {
                    (TYPE, CURVE, HASH) => None,
                    (TYPE, CURVE, _) => Some("its hash is not 08, AES-MMO"),
                    (TYPE, _, _) => Some("its curve is not 0d, sect283k1"),
                    _ => Some("its type is not 00, implicit and without extensions"),
                };
                if let Some(reason) = fault {
                    return Err(Error::malformed(WHAT, reason));
                }
                let (issuer, [a, b, c, d, e]) = (take(rest), take(rest));
                Ok(Self::Suite2 {
                    serial,
                    issuer,
                    valid_from: u64::from_be_bytes([0, 0, 0, a, b, c, d, e]),
                    valid_for: u32::from_be_bytes(take(rest)),
                    subject: take(rest),
                    key_usage: u8::from_be_bytes(take(rest)),
                })
            }
            _ => Err(Error::malformed(
                WHAT,
                "it must have 48 bytes (sect163k1) or 74 (sect283k1)",
            )),
        }
    }

    /// A certificate with zeros where its point belongs.
    fn encode(&self) -> Result<Bytes> {
        let mut out = Bytes::new();
        match self {
            Self::Suite1 {
                subject,
                issuer,
                attributes,
            } => {
                out.grow(SUITE1_POINT_LEN);
                let parts: [&[u8]; 3] = [subject, issuer, attributes];
                parts.iter().for_each(|part| out.push(part));
            }
            Self::Suite2 {
                serial,
                issuer,
                valid_from,
                valid_for,
                subject,
                key_usage,
            } => {
                Error::check_limit("the start of validity", (1 << 40) - 1, *valid_from)?;
                let parts: [&[u8]; 8] = [
                    &[TYPE],
                    serial,
                    &[CURVE, HASH],
                    issuer,
                    &valid_from.to_be_bytes()[3..],
                    &valid_for.to_be_bytes(),
                    subject,
                    &[*key_usage],
                ];
                parts.iter().for_each(|part| out.push(part));
                out.grow(SUITE2_LEN - SUITE2_POINT_OFFSET);
            }
        }
        Ok(out)
    }

    fn layout(&self) -> Layout {
        let point_offset = match self {
            Self::Suite1 { .. } => 0,
            Self::Suite2 { .. } => SUITE2_POINT_OFFSET,
        };
        Layout::new(Hash::AesMmo, point_offset)
    }

    /// The suite's curve. Naming it, and not looking it up, keeps other curves out of firmware.
    pub(super) fn curve(&self) -> Result<Curve> {
        match self {
            #[cfg(feature = "k163")]
            Self::Suite1 { .. } => Ok(Curve::K163),
            #[cfg(not(feature = "k163"))]
            Self::Suite1 { .. } => Err(Error::CurveNotBuilt { name: "sect163k1" }),
            #[cfg(feature = "k283")]
            Self::Suite2 { .. } => Ok(Curve::K283),
            #[cfg(not(feature = "k283"))]
            Self::Suite2 { .. } => Err(Error::CurveNotBuilt { name: "sect283k1" }),
        }
    }
}

/// An implicit certificate of either suite.
///
/// It has no signature to check: only a confirmed [`Agreement`](super::Agreement) shows that its
/// fields are true.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Certificate {
    bytes: Bytes,
    fields: Fields,
    point: PublicKey,
}

impl Certificate {
    /// Reads a certificate, whose length gives its suite, and checks its point.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let fields = Fields::decode(bytes)?;
        Ok(Self {
            point: fields.layout().point(&fields.curve()?, bytes)?,
            bytes: Bytes::from_slice(bytes),
            fields,
        })
    }

    /// The authority's answer to a request, which is the public half of a fresh key: a certificate
    /// and the private-key contribution. See [`Layout::issue`].
    pub fn issue(
        ca: &SecretKey,
        request: &PublicKey,
        fields: &Fields,
        rng: &mut dyn Random,
    ) -> Result<(Self, Scalar)> {
        fields.curve()?.same(ca.curve())?;
        let template = fields.encode()?;
        let bytes = &mut [0; SUITE2_LEN][..template.len()];
        bytes.copy_from_slice(&template);
        let contribution = fields.layout().issue(ca, request, bytes, rng)?;
        Ok((Self::from_bytes(bytes)?, contribution))
    }

    /// The subject's public key, if the certificate is true. This does not show that it is.
    pub fn extract(&self, ca: &PublicKey) -> Result<PublicKey> {
        (self.fields.layout()).extract_at(ca, &self.bytes, &self.point)
    }

    /// The subject's private key, from the key of its request and the authority's answer. Gives
    /// [`Error::CertificateMismatch`] unless all four belong together.
    pub fn receive(
        &self,
        ca: &PublicKey,
        request: &SecretKey,
        contribution: &Scalar,
    ) -> Result<SecretKey> {
        self.curve().same(ca.curve())?;
        (self.fields.layout()).receive(ca, &self.bytes, request, contribution)
    }

    /// The certificate as it is sent.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The suite's curve.
    pub fn curve(&self) -> &Curve {
        self.point.curve()
    }

    /// All that the certificate says.
    pub fn fields(&self) -> Fields {
        self.fields
    }

    /// The device's IEEE address, big-endian.
    pub fn subject(&self) -> [u8; 8] {
        let (Fields::Suite1 { subject, .. } | Fields::Suite2 { subject, .. }) = self.fields;
        subject
    }

    /// The authority's identifier.
    pub fn issuer(&self) -> [u8; 8] {
        let (Fields::Suite1 { issuer, .. } | Fields::Suite2 { issuer, .. }) = self.fields;
        issuer
    }

    /// The point in the certificate. It is not the subject's key: see [`extract`](Self::extract).
    pub fn reconstruction_point(&self) -> &PublicKey {
        &self.point
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Certificate({:x})", self.bytes)
    }
}
