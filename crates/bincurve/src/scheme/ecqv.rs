//! ECQV implicit certificates (SEC 4), on any curve and in any layout.
//!
//! An implicit certificate has no signature. It holds a point P, and the subject's public key is
//! eP plus the authority's key, where e is the certificate's hash. So *every* certificate gives
//! some key, and only a proof that the subject can use that key shows the certificate to be true.
//! The [`zigbee`](crate::zigbee) module has ready layouts and such a proof.
//!
//! ```
//! use bincurve::{Curve, Hash, OsRandom, SecretKey, ecqv::Layout};
//!
//! let authority = SecretKey::generate(&Curve::K283)?;
//! // Eight bytes of name, then the point.
//! let layout = Layout::new(Hash::Sha256, 8);
//! let mut certificate = [0; 8 + 37];
//! certificate[..8].copy_from_slice(b"meter 17");
//!
//! // A request is a fresh key, whose public half goes to the authority.
//! let request = SecretKey::generate(&Curve::K283)?;
//! let r = layout.issue(&authority, request.public_key(), &mut certificate, &mut OsRandom)?;
//! let key = layout.receive(authority.public_key(), &certificate, &request, &r)?;
//!
//! assert_eq!(layout.extract(authority.public_key(), &certificate)?, *key.public_key());
//! # Ok::<(), bincurve::Error>(())
//! ```

use core::ops::Range;

use bincurve_arith::{Words, ct, words};

use crate::base::bytes::SecretWords;
use crate::base::wiping::{Depth, Work};
use crate::scheme::hedged;
use crate::{
    Curve, Error, Hash, PointForm, PublicKey, Random, Result, Scalar, SecretKey, SecretScalar,
};

/// How a kind of certificate is hashed, and where it holds its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    hash: Hash,
    point_offset: usize,
}

impl Layout {
    /// Certificates whose compressed SEC 1 point starts `point_offset` bytes in.
    pub const fn new(hash: Hash, point_offset: usize) -> Self {
        Self { hash, point_offset }
    }

    fn point_range(self, curve: &Curve, certificate: &[u8]) -> Result<Range<usize>> {
        let end = self.point_offset.saturating_add(1 + curve.field_len());
        let too_short = Error::malformed("implicit certificate", "it is too short for its point");
        (end <= certificate.len())
            .then_some(self.point_offset..end)
            .ok_or(too_short)
    }

    /// The reconstruction point P.
    pub(crate) fn point(self, curve: &Curve, certificate: &[u8]) -> Result<PublicKey> {
        PublicKey::from_bytes(curve, &certificate[self.point_range(curve, certificate)?])
    }

    /// e: the leftmost ⌊log₂ n⌋ bits of the certificate's hash, one fewer than ECDSA takes.
    fn challenge(self, curve: &Curve, certificate: &[&[u8]]) -> Result<Words> {
        let mut hasher = self.hash.hasher();
        certificate.iter().for_each(|part| hasher.update(part));
        let (digest, bits) = (hasher.finalize()?, curve.order_bits() - 1);
        let digest = &digest[..digest.len().min(bits.div_ceil(8))];
        let value = words::from_be_bytes(digest).expect("n fits in the words");
        Ok(words::shr(&value, (8 * digest.len()).saturating_sub(bits)))
    }

    /// The authority's step. Writes the point into a certificate whose other fields are filled in,
    /// and returns r, the private-key contribution. Both go to the subject, and neither is secret.
    ///
    /// The nonce depends on the key, the curve, the request and those fields as well as on `rng`,
    /// so a stuck generator does not reveal the authority's key.
    pub fn issue(
        self,
        ca: &SecretKey,
        request: &PublicKey,
        certificate: &mut [u8],
        rng: &mut dyn Random,
    ) -> Result<Scalar> {
        ca.curve().depth(Work::Protocol).run(|| {
            let curve = ca.curve();
            curve.same(request.curve())?;
            let range = self.point_range(curve, certificate)?;
            let (group, backend) = (curve.group(), request.point.backend);
            let order = group.order();

            let (before, rest) = certificate.split_at_mut(range.start);
            let (slot, after) = rest.split_at_mut(range.len());
            let data: [&[u8]; 7] = [
                b"ECQV ",
                self.hash.name().as_bytes(),
                b" ",
                &request.to_bytes(PointForm::Uncompressed),
                &(before.len() as u64).to_be_bytes(),
                before,
                after,
            ];
            let attempt = |k: &Words| {
                let mut p = group.add(backend, &request.point.affine, &group.mul_base(backend, k));
                // Declassified: the certificate holds this point.
                ct::declassify(&mut p);
                let p = PublicKey::from_point(&request.point.with(p)).ok()?;
                let encoded = p.to_bytes(PointForm::Compressed);
                let e = match self.challenge(curve, &[before, &encoded, after]) {
                    Ok(e) => e,
                    Err(error) => return Some(Err(error)),
                };
                // With e = 0, r would be the authority's key.
                if e == words::ZERO || reconstruct(&e, &p, &ca.public).is_err() {
                    return None;
                }
                let mut r = order.add(&SecretWords(order.mul(&e, k)), &ca.d);
                // Declassified: SEC 4 sends r in the clear.
                ct::declassify(&mut r);
                Some(Ok((encoded, r)))
            };
            let (encoded, r) = hedged::derive(self.hash, curve, &ca.d, &data, rng, attempt)??;
            slot.copy_from_slice(&encoded);
            Ok(Scalar::new(curve, r))
        })
    }

    /// The subject's public key, if the certificate is true. This does not show that it is.
    pub fn extract(self, ca: &PublicKey, certificate: &[u8]) -> Result<PublicKey> {
        self.extract_at(ca, certificate, &self.point(ca.curve(), certificate)?)
    }

    /// As `extract`, given the certificate's point, decoded.
    pub(crate) fn extract_at(
        self,
        ca: &PublicKey,
        certificate: &[u8],
        point: &PublicKey,
    ) -> Result<PublicKey> {
        point.curve().same(ca.curve())?;
        reconstruct(&self.challenge(ca.curve(), &[certificate])?, point, ca)
    }

    /// The subject's last step: its private key, from the key of its request and the authority's
    /// answer. Gives [`Error::CertificateMismatch`] unless all four belong together.
    pub fn receive(
        self,
        ca: &PublicKey,
        certificate: &[u8],
        request: &SecretKey,
        contribution: &Scalar,
    ) -> Result<SecretKey> {
        Depth::CALLER.run(|| {
            let curve = ca.curve();
            curve.same(request.curve())?;
            curve.same(contribution.curve())?;
            let expected = self.extract(ca, certificate)?;
            let order = curve.group().order();
            let product =
                SecretWords(order.mul(&self.challenge(curve, &[certificate])?, &request.d));
            let d = SecretScalar::new(curve, order.add(&product, &contribution.value));
            (SecretKey::from_scalar(&d).ok())
                .filter(|key| key.public == expected)
                .ok_or(Error::CertificateMismatch)
        })
    }
}

/// eP + Q, which must be finite.
fn reconstruct(e: &Words, p: &PublicKey, ca: &PublicKey) -> Result<PublicKey> {
    let (p, q) = (&p.point, &ca.point.affine);
    let sum = (p.curve.group()).mul_add_vartime(p.backend, e, &p.affine, &words::ONE, q);
    PublicKey::from_point(&p.with(sum))
}
