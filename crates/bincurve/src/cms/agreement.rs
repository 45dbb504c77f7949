//! From two keys to the key that wraps an envelope's content key.
//!
//! RFC 5753 and the Ukrainian profile derive it alike, by the KDF of ANSI X9.63. They differ in the
//! hash, the wrap, the encoding of a point, and what becomes of the secret's leading zeros.

use alloc::vec::Vec;

use crate::asn1::{self, Algorithm, OCTET_STRING, ObjectIdentifier, Reader, known, write};
use crate::base::bytes::Buffer;
use crate::cipher::KeyWrap;
use crate::hash::digest_secret;
use crate::keyfile::dstu::Suite;
use crate::keyfile::read::split_spki;
use crate::text::chars::{is, layout};
use crate::{
    Certificate, Cipher, Hash, PointForm, Result, Scheme, SecretKey, SharedSecret, SigningKey,
    VerifyingKey,
};

const WHAT: &str = "CMS recipient";

/// A kind of Diffie-Hellman with its KDF.
#[derive(Clone, Copy, Debug)]
struct Kdf {
    oid: ObjectIdentifier,
    scheme: Scheme,
    hash: Hash,
    cofactor: bool,
}

const fn kdf(dotted: &str, scheme: Scheme, hash: Hash, cofactor: bool) -> Kdf {
    let oid = known(dotted);
    Kdf {
        oid,
        scheme,
        hash,
        cofactor,
    }
}

const WITH_SHA256: Kdf = kdf("1.3.132.1.11.1", Scheme::Ecdsa, Hash::Sha256, false);
const WITH_GOST: Kdf = kdf(
    "1.2.804.2.1.1.1.1.3.4",
    Scheme::Dstu4145,
    Hash::Gost34311,
    true,
);
const WITH_KUPYNA: Kdf = kdf(
    "1.2.804.2.1.1.1.1.3.7",
    Scheme::Dstu4145,
    Hash::Kupyna256,
    true,
);

#[rustfmt::skip]
const KDFS: [Kdf; 14] = [
    kdf("1.3.133.16.840.63.0.2", Scheme::Ecdsa, Hash::Sha1, false),
    kdf("1.3.132.1.11.0", Scheme::Ecdsa, Hash::Sha224, false),
    WITH_SHA256,
    kdf("1.3.132.1.11.2", Scheme::Ecdsa, Hash::Sha384, false),
    kdf("1.3.132.1.11.3", Scheme::Ecdsa, Hash::Sha512, false),
    kdf("1.3.133.16.840.63.0.3", Scheme::Ecdsa, Hash::Sha1, true),
    kdf("1.3.132.1.14.0", Scheme::Ecdsa, Hash::Sha224, true),
    kdf("1.3.132.1.14.1", Scheme::Ecdsa, Hash::Sha256, true),
    kdf("1.3.132.1.14.2", Scheme::Ecdsa, Hash::Sha384, true),
    kdf("1.3.132.1.14.3", Scheme::Ecdsa, Hash::Sha512, true),
    WITH_GOST,
    kdf("1.2.804.2.1.1.1.1.3.5", Scheme::Dstu4145, Hash::Gost34311, false),
    WITH_KUPYNA,
    kdf("1.2.804.2.1.1.1.1.3.8", Scheme::Dstu4145, Hash::Kupyna256, false),
];

/// A KeyEncryptionAlgorithmIdentifier of key agreement.
#[derive(Clone, Copy)]
pub(crate) struct Agreement {
    kdf: Kdf,
    pub wrap: KeyWrap,
}

impl Agreement {
    /// The cipher that keys of a scheme use unless they are told otherwise.
    pub fn usual_cipher(scheme: Scheme) -> Cipher {
        match scheme {
            Scheme::Ecdsa => Cipher::Aes,
            Scheme::Dstu4145 => Cipher::Gost,
        }
    }

    /// The one that goes with a cipher.
    pub fn with(cipher: Cipher) -> Self {
        let (kdf, wrap) = match cipher {
            Cipher::Aes | Cipher::AesCbc => (WITH_SHA256, KeyWrap::Aes256),
            Cipher::Gost => (WITH_GOST, KeyWrap::Gost),
            Cipher::Kalyna => (WITH_KUPYNA, KeyWrap::Kalyna),
        };
        Self { kdf, wrap }
    }

    pub fn parse(algorithm: &Algorithm) -> Result<Self> {
        let kdf = (KDFS.into_iter().find(|kdf| kdf.oid == algorithm.oid))
            .ok_or_else(|| asn1::oids::refuse("key agreement", &algorithm.oid))?;
        let wrap = Reader::new(algorithm.parameters, WHAT).algorithm()?.oid;
        KeyWrap::from_oid(&wrap).map(|wrap| Self { kdf, wrap })
    }

    pub fn to_der(self) -> Vec<u8> {
        write::algorithm(&self.kdf.oid, &self.wrap_der(self.wrap_parameters()[0]))
    }

    /// The scheme of the keys that it takes.
    pub fn scheme(self) -> Scheme {
        self.kdf.scheme
    }

    pub fn hash(self) -> Hash {
        self.kdf.hash
    }

    /// The wrap's parameters in SharedInfo: the right ones, then the others. UAPKI left Kalyna's
    /// NULL out in 2022, and some writers give AES one.
    fn wrap_parameters(self) -> &'static [&'static [u8]] {
        match self.wrap {
            KeyWrap::Gost | KeyWrap::Kalyna | KeyWrap::TripleDes => &[write::NULL, &[]],
            _ => &[&[], write::NULL],
        }
    }

    fn wrap_der(self, parameters: &[u8]) -> Vec<u8> {
        write::algorithm(&self.wrap.oid(), parameters)
    }

    /// Z: the x of dQ, or of hdQ. A DSTU key's sign does not matter, as a point and its negative
    /// have one x.
    pub fn secret(self, own: &SigningKey, peer: &VerifyingKey) -> Result<SharedSecret> {
        let own = SecretKey::from_bytes(own.curve(), &own.to_bytes())?;
        match self.kdf.cofactor {
            true => own.derive_cofactor(peer.point()),
            false => own.derive(peer.point()),
        }
    }

    /// How many of Z's leading zero bytes to drop: the right number, then what others have done.
    ///
    /// With GOST 34.311 they are all dropped, though jkurwa drops at most one. With Kupyna they
    /// stay, though UAPKI used to drop them.
    fn zeros_to_drop(self, z: &[u8]) -> Vec<usize> {
        let zeros = || z.iter().take_while(|&&byte| layout(is(byte, 0))).count();
        let mut counts = match self.kdf.hash {
            Hash::Gost34311 => Vec::from([zeros(), zeros().min(1)]),
            Hash::Kupyna256 => Vec::from([0, zeros()]),
            _ => Vec::from([0]),
        };
        counts.dedup();
        counts
    }

    /// Whether every implementation derives the same key from this Z.
    pub fn is_unambiguous(self, z: &SharedSecret) -> bool {
        self.zeros_to_drop(z.as_bytes()) == [0]
    }

    /// The key-encryption key, then those that other implementations would derive.
    pub fn keys<'a>(
        self,
        z: &'a SharedSecret,
        ukm: Option<&'a [u8]>,
    ) -> impl Iterator<Item = Buffer> + 'a {
        let z = z.as_bytes();
        (self.zeros_to_drop(z).into_iter()).flat_map(move |zeros| {
            let derive = move |parameters: &&[u8]| self.derive(&z[zeros..], parameters, ukm);
            self.wrap_parameters().iter().map(derive)
        })
    }

    fn derive(self, z: &[u8], wrap_parameters: &[u8], ukm: Option<&[u8]>) -> Buffer {
        let len = self.wrap.kek_len();
        let field = |number, bytes: &[u8]| write::explicit(number, &write::octets(bytes));
        let shared_info = write::sequence(&[
            &self.wrap_der(wrap_parameters),
            &ukm.map(|ukm| field(0, ukm)).unwrap_or_default(),
            &field(2, &(8 * len as u32).to_be_bytes()),
        ]);
        let mut key = Buffer::new(alloc::vec![0; len]);
        for (block, counter) in key.chunks_mut(self.kdf.hash.output_len()).zip(1u32..) {
            let digest = digest_secret(self.kdf.hash, &[z, &counter.to_be_bytes(), &shared_info]);
            block.copy_from_slice(&digest[..block.len()]);
        }
        key
    }
}

/// Reads an OriginatorPublicKey as a point of `own`'s curve.
///
/// Its parameters are not read. They are often absent, and if they name another curve then either
/// the point fails its checks or the wrap does.
pub(super) fn read_originator_key(content: &[u8], own: &SigningKey) -> Result<VerifyingKey> {
    let mut fields = Reader::new(content, WHAT);
    let (algorithm, mut point) = (fields.algorithm()?, fields.bit_string()?);
    fields.finish()?;
    let suite = Suite::of(&algorithm.oid);
    if suite.is_some() {
        point = Reader::new(point, WHAT).take(OCTET_STRING)?;
    }
    let order = suite.map(|suite| suite.order).unwrap_or_default();
    VerifyingKey::from_bytes(own.scheme(), own.curve(), point, order)
}

/// The content of the OriginatorPublicKey for a key on the curve of `recipient`.
pub(super) fn write_originator_key(key: &VerifyingKey, recipient: &Certificate) -> Result<Vec<u8>> {
    let (algorithm, _) = split_spki(recipient.key_der())?;
    let suite = Suite::of(&algorithm.oid);
    let order = suite.map(|suite| suite.order).unwrap_or_default();
    let point = key.to_bytes(PointForm::Uncompressed, order);
    let (algorithm, point) = match suite {
        Some(_) => (
            write::algorithm(&algorithm.oid, algorithm.parameters),
            write::octets(&point),
        ),
        None => (
            write::algorithm(&asn1::oids::EC_PUBLIC_KEY, &[]),
            point.to_vec(),
        ),
    };
    Ok([algorithm, write::bits(&point)].concat())
}
