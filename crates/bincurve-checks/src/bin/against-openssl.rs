//! Random operations, each done by bincurve and by OpenSSL, on every curve that both have.
//!
//! Usage: `against-openssl COUNT SEED`. The seed fixes all but OpenSSL's own nonces.

use std::error::Error;

use bincurve::{
    Curve, Hash, Point, PointForm, PublicKey, SaveOptions, Scalar, SecretFormat, SecretKey,
    Signature,
};
use bincurve_checks::Seeded;
use openssl::bn::{BigNum, BigNumContext};
use openssl::derive::Deriver;
use openssl::ec::{EcGroup, EcKey, EcPoint, EcPointRef, PointConversionForm};
use openssl::ecdsa::EcdsaSig;
use openssl::pkey::{PKey, Private};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const FORMS: [(PointForm, PointConversionForm); 3] = [
    (PointForm::Uncompressed, PointConversionForm::UNCOMPRESSED),
    (PointForm::Compressed, PointConversionForm::COMPRESSED),
    (PointForm::Hybrid, PointConversionForm::HYBRID),
];
const HASHES: [Hash; 5] = [
    Hash::Sha1,
    Hash::Sha224,
    Hash::Sha256,
    Hash::Sha384,
    Hash::Sha512,
];

type Operation = fn(&mut Sides) -> Result;

const OPERATIONS: [(&str, Operation); 8] = [
    ("key generation", Sides::generate),
    ("ECDH", Sides::derive),
    ("signing", Sides::sign),
    ("verification", Sides::verify),
    ("kP", Sides::multiply),
    ("uG + vQ", Sides::multiply_twice),
    ("decoding a point", Sides::decode),
    ("key files", Sides::files),
];

fn main() -> Result {
    let numbers = std::env::args().skip(1).map(|text| text.parse::<u64>());
    let [Ok(count), Ok(seed)] = numbers.collect::<Vec<_>>()[..] else {
        return Err("usage: against-openssl COUNT SEED".into());
    };
    let mut rng = Seeded::new(seed);
    let mut curves = Vec::new();
    for curve in Curve::all() {
        curves.extend(Sides::new(curve, &mut rng)?);
    }
    assert!(curves.len() >= 10, "this OpenSSL lacks the binary curves");
    for i in 0..count as usize {
        let turn = i % curves.len();
        let (name, operation) = OPERATIONS[rng.0.below(OPERATIONS.len())];
        let sides = &mut curves[turn];
        operation(sides)
            .map_err(|why| format!("operation {i}, {name} on {}: {why}", sides.curve))?;
    }
    let (backend, peer) = (bincurve::backend()?, openssl::version::version());
    println!(
        "{backend}: {count} operations on {} curves agree with {peer}",
        curves.len()
    );
    Ok(())
}

fn same<T: PartialEq + std::fmt::Debug>(ours: T, theirs: T) -> Result {
    if ours != theirs {
        return Err(format!("bincurve gives {ours:02x?} and OpenSSL {theirs:02x?}").into());
    }
    Ok(())
}

/// One curve in both libraries, with a key pair that each key generation replaces.
struct Sides {
    curve: Curve,
    group: EcGroup,
    context: BigNumContext,
    rng: Seeded,
    ours: SecretKey,
    theirs: EcKey<Private>,
}

impl Sides {
    /// `None` if OpenSSL does not know the curve's identifier.
    fn new(curve: Curve, rng: &mut Seeded) -> Result<Option<Self>> {
        let Some(oid) = curve.oid() else {
            return Ok(None);
        };
        let nid = openssl::asn1::Asn1Object::from_str(oid)?.nid();
        let Ok(group) = EcGroup::from_curve_name(nid) else {
            return Ok(None);
        };
        let mut sides = Self {
            context: BigNumContext::new()?,
            ours: rng.key(&curve),
            theirs: EcKey::generate(&group)?,
            rng: Seeded::new(rng.0.next_u64()),
            curve,
            group,
        };
        sides.generate()?;
        Ok(Some(sides))
    }

    /// Half of the scalars are uniform. The rest have long runs of equal bits, or are near 0 or n.
    fn scalar(&mut self) -> Scalar {
        let rng = &mut self.rng.0;
        let mut bytes = rng.bytes(self.curve.order_len());
        match rng.below(4) {
            0 => bytes.truncate(1 + rng.below(3)),
            1 => bytes
                .chunks_mut(1 + rng.below(9))
                .for_each(|run| run.fill(0xff * (run[0] & 1))),
            _ => {}
        }
        let scalar = Scalar::reduce(&self.curve, &bytes);
        if rng.below(2) == 0 {
            scalar
        } else {
            scalar.neg()
        }
    }

    fn same_point(&mut self, ours: &Point, theirs: &EcPointRef) -> Result {
        let (form, conversion) = FORMS[self.rng.0.below(FORMS.len())];
        let theirs = theirs.to_bytes(&self.group, conversion, &mut self.context)?;
        same(ours.to_bytes(form).to_vec(), theirs)
    }

    fn generate(&mut self) -> Result {
        let d = std::iter::repeat_with(|| self.scalar().to_bytes())
            .find(|d| d.iter().any(|&byte| byte != 0))
            .expect("the sequence has no end");
        self.ours = SecretKey::from_bytes(&self.curve, &d)?;
        let (d, mut q) = (BigNum::from_slice(&d)?, EcPoint::new(&self.group)?);
        q.mul_generator2(&self.group, &d, &mut self.context)?;
        self.theirs = EcKey::from_private_components(&self.group, &d, &q)?;
        self.same_point(&self.ours.public_key().to_point(), &q)
    }

    fn derive(&mut self) -> Result {
        let peer = self.rng.key(&self.curve);
        let point = peer.public_key().to_bytes(PointForm::Uncompressed);
        let point = EcPoint::from_bytes(&self.group, &point, &mut self.context)?;
        let public = PKey::from_ec_key(EcKey::from_public_key(&self.group, &point)?)?;
        let private = PKey::from_ec_key(self.theirs.clone())?;
        let mut deriver = Deriver::new(&private)?;
        deriver.set_peer_ex(&public, false)?;
        let ours = self.ours.derive(peer.public_key())?;
        same(ours.as_bytes(), &deriver.derive_to_vec()?)
    }

    fn digest(&mut self) -> (Hash, Vec<u8>) {
        let hash = HASHES[self.rng.0.below(HASHES.len())];
        (hash, self.rng.0.bytes(hash.output_len()))
    }

    fn sign(&mut self) -> Result {
        let (hash, digest) = self.digest();
        let signature = self.ours.sign_prehashed(hash, &digest)?.to_der();
        same(
            true,
            EcdsaSig::from_der(&signature)?.verify(&digest, &self.theirs)?,
        )
    }

    /// Half of the digests have a bit changed, which counts only if truncation keeps it.
    fn verify(&mut self) -> Result {
        let (hash, mut digest) = self.digest();
        let signature = EcdsaSig::sign(&digest, &self.theirs)?;
        let bit = self.rng.0.below(16 * digest.len());
        let theirs = match digest.get_mut(bit / 8) {
            Some(byte) => {
                *byte ^= 1 << (bit % 8);
                signature.verify(&digest, &self.theirs)?
            }
            None => true,
        };
        let signature = Signature::from_der(&signature.to_der()?)?;
        let ours = self
            .ours
            .public_key()
            .verify_prehashed(hash, &digest, &signature);
        same(ours.is_ok(), theirs)
    }

    fn multiply(&mut self) -> Result {
        let (k, mut theirs) = (self.scalar(), EcPoint::new(&self.group)?);
        let number = BigNum::from_slice(&k.to_bytes())?;
        theirs.mul2(
            &self.group,
            self.theirs.public_key(),
            &number,
            &mut self.context,
        )?;
        self.same_point(&self.ours.public_key().to_point().mul(&k.into())?, &theirs)
    }

    fn multiply_twice(&mut self) -> Result {
        let (u, v, mut theirs) = (self.scalar(), self.scalar(), EcPoint::new(&self.group)?);
        let (m, n) = (
            BigNum::from_slice(&u.to_bytes())?,
            BigNum::from_slice(&v.to_bytes())?,
        );
        theirs.mul_full(
            &self.group,
            &m,
            self.theirs.public_key(),
            &n,
            &mut self.context,
        )?;
        let (g, q) = (self.curve.generator()?, self.ours.public_key().to_point());
        self.same_point(&Point::mul_add_vartime(&u, &g, &v, &q)?, &theirs)
    }

    /// A random x, which may be off the curve or outside the subgroup.
    fn decode(&mut self) -> Result {
        let mut bytes = self.rng.0.bytes(1 + self.curve.field_len());
        bytes[0] = 2 | bytes[0] & 1;
        bytes[1] >>= 8 * self.curve.field_len() - self.curve.degree();
        let ours = Point::from_bytes(&self.curve, &bytes);
        let Ok(point) = EcPoint::from_bytes(&self.group, &bytes, &mut self.context) else {
            return same(ours.err(), Some(bincurve::Error::NotOnCurve));
        };
        match EcKey::from_public_key(&self.group, &point)?.check_key() {
            Ok(()) => self.same_point(&ours?, &point),
            Err(_) => same(ours.err(), Some(bincurve::Error::NotInSubgroup)),
        }
    }

    fn files(&mut self) -> Result {
        let (options, theirs) = (SaveOptions::new(), PKey::from_ec_key(self.theirs.clone())?);
        let spki = theirs.public_key_to_der()?;
        same(&self.ours.public_key().to_der(&options)?, &spki)?;
        same(&PublicKey::load(&spki)?, self.ours.public_key())?;
        let loaded = SecretKey::load(&theirs.private_key_to_pem_pkcs8()?)?;
        same(&*loaded.to_bytes(), &*self.ours.to_bytes())?;
        let saved = self.ours.to_der(SecretFormat::Sec1, &options)?;
        same(
            EcKey::private_key_from_der(&saved)?.private_key(),
            self.theirs.private_key(),
        )
    }
}
