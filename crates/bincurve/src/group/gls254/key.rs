//! Schnorr signatures and key agreement on GLS254.
//!
//! A signature is C ‖ s. The 16 bytes C are a hash of kG, the public key and the message; their
//! halves c₀ and c₁ give the challenge c = c₀ + c₁μ, and s = k + cd.

use core::{fmt, hash};

use bincurve_arith::gls254::{Encoding, Gls254};
use bincurve_arith::{ct, words};

use super::{ELEMENT_LEN, Element, Message, SIGNATURE_LEN, Scalar, SecretScalar, message, sized};
use crate::base::bytes::wipe;
use crate::base::wiping::{Depth, Kept};
use crate::{Bytes, Error, Random, Result, SecretBytes};

const CHALLENGE_LEN: usize = 16;

pub(super) fn halves(challenge: &[u8]) -> [u64; 2] {
    let chunks = challenge.as_chunks().0;
    [0, 1].map(|i| u64::from_le_bytes(chunks[i]))
}

/// C and s.
pub(super) fn read_signature(signature: &[u8]) -> Result<(&[u8], Scalar)> {
    let signature = sized::<SIGNATURE_LEN>("a GLS254 signature", signature)?;
    let (claimed, s) = signature.split_at(CHALLENGE_LEN);
    let s = Scalar::from_bytes(s).map_err(|_| Error::InvalidSignature)?;
    Ok((claimed, s))
}

/// A private key, with its public key. It is wiped on drop and hidden by `Debug`.
#[derive(Clone)]
pub struct SecretKey {
    pub(super) d: Kept<SecretScalar>,
    pub(super) public: PublicKey,
}

impl SecretKey {
    /// Makes a key from the operating system's random generator.
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self> {
        Self::generate_with(&mut crate::OsRandom)
    }

    /// Makes a key from the caller's random generator.
    pub fn generate_with(rng: &mut dyn Random) -> Result<Self> {
        Depth::GLS254_BASE.run(|| Self::from_scalar(&SecretScalar::random(rng)?))
    }

    /// Reads 32 little-endian bytes, whose value must be from 1 to n - 1.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Depth::SCALAR.run(|| Self::from_scalar(&SecretScalar::from_bytes(bytes)?))
    }

    /// The key whose scalar is `d`, which must not be zero.
    pub fn from_scalar(d: &SecretScalar) -> Result<Self> {
        // Declassified: the error reports it.
        if words::is_zero(&d.0).declassify() {
            return Err(Error::ScalarOutOfRange);
        }
        let public = PublicKey::from_element(&Element::mul_base(d)?)?;
        let d = Depth::SCALAR.run(|| Kept::new(d));
        Ok(Self { d, public })
    }

    /// The scalar in 32 bytes, little-endian.
    pub fn to_bytes(&self) -> SecretBytes {
        self.d.to_bytes()
    }

    /// The scalar.
    pub fn as_scalar(&self) -> &SecretScalar {
        &self.d
    }

    /// Moves the scalar from the heap into the value, for C's structs, which are copied at will.
    #[doc(hidden)]
    pub fn move_in_place(&mut self) {
        self.d.move_in_place();
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Signs, deterministically.
    pub fn sign<'a>(&self, message: impl Into<Message<'a>>) -> [u8; SIGNATURE_LEN] {
        self.sign_seeded(message, &[])
    }

    /// Signs, with `seed` hashed into the nonce. Any seed is safe. One that changes each time also
    /// guards against faults that are induced while the same message is signed twice.
    pub fn sign_seeded<'a>(
        &self,
        message: impl Into<Message<'a>>,
        seed: &[u8],
    ) -> [u8; SIGNATURE_LEN] {
        Depth::GLS254_BASE.run(|| {
            let (message, element) = (message.into(), &self.public.element);
            let k = self.nonce(message, seed);
            self.answer(
                &k,
                &element.with(element.group.mul_base(&k.0)).to_bytes(),
                message,
            )
        })
    }

    pub(super) fn nonce(&self, message: Message, seed: &[u8]) -> SecretScalar {
        let public = &self.public;
        let seed_len = (seed.len() as u64).to_le_bytes();
        let mut digest = message.hash_after(&[&self.to_bytes(), &public.bytes, &seed_len, seed]);
        let k = SecretScalar::reduce(&digest);
        wipe(&mut digest);
        k
    }

    /// The signature, given the nonce and its multiple of G.
    pub(super) fn answer(
        &self,
        k: &SecretScalar,
        commitment: &Encoding,
        message: Message,
    ) -> [u8; SIGNATURE_LEN] {
        let challenge = self.public.challenge(commitment, message);
        let c = SecretScalar(Gls254::short_scalar(halves(&challenge)).into());
        let mut signature = [0; SIGNATURE_LEN];
        signature[..CHALLENGE_LEN].copy_from_slice(&challenge[..CHALLENGE_LEN]);
        signature[CHALLENGE_LEN..].copy_from_slice(&(k + &(&c * &*self.d)).to_bytes());
        // Declassified: this is the signature.
        ct::declassify(&mut signature);
        signature
    }

    /// Key agreement: 32 bytes that are fit to be a key, hashed from dP and both public keys.
    pub fn derive(&self, peer: &PublicKey) -> SecretBytes {
        Depth::GLS254.run(|| {
            let Element { group, point } = &peer.element;
            let shared = peer.element.with(group.mul(&self.d.0, point));
            self.hash_shared(peer, &mut shared.to_bytes())
        })
    }

    /// The result of key agreement, given dP, which it wipes.
    pub(super) fn hash_shared(&self, peer: &PublicKey, shared: &mut Encoding) -> SecretBytes {
        let (ours, theirs) = (&self.public.bytes, &peer.bytes);
        let parts: [&[u8]; 4] = [ours.min(theirs), ours.max(theirs), b"S", shared];
        let mut digest = message::hash(&parts);
        let mut out = SecretBytes::zeros(digest.len());
        out.as_mut_slice().copy_from_slice(&digest);
        wipe(shared);
        wipe(&mut digest);
        out
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretKey(gls254, ..)")
    }
}

/// A public key: an element other than the identity, which operations may leak.
#[derive(Clone)]
pub struct PublicKey {
    pub(super) element: Element,
    pub(super) bytes: [u8; ELEMENT_LEN],
}

impl PublicKey {
    /// Decodes 32 bytes. Fails unless they are an element other than the identity.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let bytes = *sized("a GLS254 public key", bytes)?;
        let element = Element::from_bytes(&bytes)?;
        if element.is_identity() {
            return Err(Error::PointAtInfinity);
        }
        Ok(Self { element, bytes })
    }

    /// Makes an element public. Fails on the identity.
    pub fn from_element(element: &Element) -> Result<Self> {
        if element.is_identity() {
            return Err(Error::PointAtInfinity);
        }
        let mut bytes = element.to_bytes();
        // Declassified: the caller makes it a public key. The projective coordinates stay secret,
        // as they tell of the scalar that led to them.
        ct::declassify(&mut bytes);
        let element = *element;
        Ok(Self { element, bytes })
    }

    /// The encoding.
    pub fn to_bytes(&self) -> [u8; ELEMENT_LEN] {
        self.bytes
    }

    /// The element.
    pub fn as_element(&self) -> &Element {
        &self.element
    }

    /// The hash whose first half is C.
    fn challenge(&self, commitment: &Encoding, message: Message) -> [u8; 32] {
        message.hash_after(&[commitment, &self.bytes])
    }

    /// Checks a signature. One of another length than 48 bytes gives [`Error::Length`].
    pub fn verify<'a>(&self, message: impl Into<Message<'a>>, signature: &[u8]) -> Result<()> {
        let (claimed, s) = read_signature(signature)?;
        let Element { group, point } = &self.element;
        let commitment = group.mul_base_sub_short_vartime(&s.0, halves(claimed), point);
        self.check(
            &self.element.with(commitment).to_bytes(),
            message.into(),
            claimed,
        )
    }

    /// The verdict on C, given the multiple of G that the signature leads to.
    pub(super) fn check(
        &self,
        commitment: &Encoding,
        message: Message,
        claimed: &[u8],
    ) -> Result<()> {
        let mut found = self.challenge(commitment, message);
        // Declassified: it follows from the signature, the message and the public key.
        ct::declassify(&mut found);
        (found.starts_with(claimed).then_some(())).ok_or(Error::InvalidSignature)
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for PublicKey {}

impl hash::Hash for PublicKey {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        state.write(&self.bytes);
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey(gls254, {:x})", Bytes::from_slice(&self.bytes))
    }
}
