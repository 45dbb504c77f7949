//! The signature algorithms that certificates, revocation lists and signed messages name.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::asn1::{Algorithm, ObjectIdentifier, Reader, known, oids, write};
use crate::keyfile::read::split_spki;
use crate::{
    ByteOrder, Error, Hash, Result, SaveOptions, Scheme, SignOptions, SignatureFormat, SigningKey,
    VerifyingKey,
};

pub(crate) const RSA: ObjectIdentifier = known("1.2.840.113549.1.1.1");
pub(super) const RSA_PSS: ObjectIdentifier = known("1.2.840.113549.1.1.10");
const MGF1: ObjectIdentifier = known("1.2.840.113549.1.1.8");

/// How a digest is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// On a binary or a prime curve.
    Ecdsa,
    #[cfg(feature = "dstu")]
    Dstu4145,
    #[cfg(feature = "dstu")]
    Dstu4145BigEndian,
    RsaPkcs1,
    /// With MGF1 under the signature's own hash.
    RsaPss {
        salt_len: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SignatureAlgorithm {
    method: Method,
    hash: Hash,
}

const fn row(method: Method, hash: Hash, dotted: &str) -> (ObjectIdentifier, SignatureAlgorithm) {
    (known(dotted), SignatureAlgorithm { method, hash })
}

/// The first row for a method and a hash is the one that is written.
#[rustfmt::skip]
const TABLE: &[(ObjectIdentifier, SignatureAlgorithm)] = &[
    row(Method::Ecdsa, Hash::Sha1, "1.2.840.10045.4.1"),
    row(Method::Ecdsa, Hash::Sha224, "1.2.840.10045.4.3.1"),
    row(Method::Ecdsa, Hash::Sha256, "1.2.840.10045.4.3.2"),
    #[cfg(feature = "sha512")] row(Method::Ecdsa, Hash::Sha384, "1.2.840.10045.4.3.3"),
    #[cfg(feature = "sha512")] row(Method::Ecdsa, Hash::Sha512, "1.2.840.10045.4.3.4"),
    #[cfg(feature = "sha3")] row(Method::Ecdsa, Hash::Sha3_224, "2.16.840.1.101.3.4.3.9"),
    #[cfg(feature = "sha3")] row(Method::Ecdsa, Hash::Sha3_256, "2.16.840.1.101.3.4.3.10"),
    #[cfg(feature = "sha3")] row(Method::Ecdsa, Hash::Sha3_384, "2.16.840.1.101.3.4.3.11"),
    #[cfg(feature = "sha3")] row(Method::Ecdsa, Hash::Sha3_512, "2.16.840.1.101.3.4.3.12"),
    #[cfg(feature = "dstu")] (oids::DSTU_GOST, SignatureAlgorithm { method: Method::Dstu4145, hash: Hash::Gost34311 }),
    #[cfg(feature = "dstu")] (oids::DSTU_KUPYNA_256, SignatureAlgorithm { method: Method::Dstu4145, hash: Hash::Kupyna256 }),
    #[cfg(feature = "dstu")] (oids::DSTU_KUPYNA_384, SignatureAlgorithm { method: Method::Dstu4145, hash: Hash::Kupyna384 }),
    #[cfg(feature = "dstu")] (oids::DSTU_KUPYNA_512, SignatureAlgorithm { method: Method::Dstu4145, hash: Hash::Kupyna512 }),
    #[cfg(feature = "dstu")] (oids::DSTU_GOST_BIG_ENDIAN, SignatureAlgorithm { method: Method::Dstu4145BigEndian, hash: Hash::Gost34311 }),
    row(Method::RsaPkcs1, Hash::Sha1, "1.2.840.113549.1.1.5"),
    row(Method::RsaPkcs1, Hash::Sha1, "1.3.14.3.2.29"),
    row(Method::RsaPkcs1, Hash::Sha224, "1.2.840.113549.1.1.14"),
    row(Method::RsaPkcs1, Hash::Sha256, "1.2.840.113549.1.1.11"),
    #[cfg(feature = "sha512")] row(Method::RsaPkcs1, Hash::Sha384, "1.2.840.113549.1.1.12"),
    #[cfg(feature = "sha512")] row(Method::RsaPkcs1, Hash::Sha512, "1.2.840.113549.1.1.13"),
    #[cfg(feature = "sha512")] row(Method::RsaPkcs1, Hash::Sha512_224, "1.2.840.113549.1.1.15"),
    #[cfg(feature = "sha512")] row(Method::RsaPkcs1, Hash::Sha512_256, "1.2.840.113549.1.1.16"),
    #[cfg(feature = "sha3")] row(Method::RsaPkcs1, Hash::Sha3_224, "2.16.840.1.101.3.4.3.13"),
    #[cfg(feature = "sha3")] row(Method::RsaPkcs1, Hash::Sha3_256, "2.16.840.1.101.3.4.3.14"),
    #[cfg(feature = "sha3")] row(Method::RsaPkcs1, Hash::Sha3_384, "2.16.840.1.101.3.4.3.15"),
    #[cfg(feature = "sha3")] row(Method::RsaPkcs1, Hash::Sha3_512, "2.16.840.1.101.3.4.3.16"),
];

/// Identifiers with which a CMS signer leaves the hash to its digest algorithm, each with how the
/// names of the hashes that it allows begin. Such signers name only the kind of key, and UAPKI
/// wrote the last in 2021.
#[rustfmt::skip]
const WITHOUT_HASH: &[(ObjectIdentifier, Method, &str)] = &[
    (oids::EC_PUBLIC_KEY, Method::Ecdsa, ""),
    (RSA, Method::RsaPkcs1, "sha"),
    #[cfg(feature = "dstu")] (known("1.2.804.2.1.1.1.1.3.6.1"), Method::Dstu4145, "kupyna"),
];

/// How X.509 and CMS use a scheme.
struct Profile {
    method: Method,
    /// For an error.
    key_name: &'static str,
    /// The format of a signature in a SignerInfo. In a BIT STRING it is always DER.
    signer_format: SignatureFormat,
    /// The hash that makes a key's identifier.
    key_hash: Hash,
    /// The hashes to sign with: the first that is at least twice as long as the curve is strong,
    /// or else the last.
    hashes: &'static [Hash],
}

fn profile(scheme: Scheme) -> Profile {
    match scheme {
        Scheme::Ecdsa => Profile {
            method: Method::Ecdsa,
            key_name: "an ECDSA key",
            signer_format: SignatureFormat::Der,
            key_hash: Hash::Sha1,
            hashes: &[
                Hash::Sha256,
                #[cfg(feature = "sha512")]
                Hash::Sha384,
                #[cfg(feature = "sha512")]
                Hash::Sha512,
            ],
        },
        #[cfg(feature = "dstu")]
        Scheme::Dstu4145 => Profile {
            method: Method::Dstu4145,
            key_name: "a DSTU 4145 key",
            signer_format: SignatureFormat::Raw,
            key_hash: Hash::Gost34311,
            hashes: &[Hash::Gost34311],
        },
    }
}

impl SignatureAlgorithm {
    pub const fn new(method: Method, hash: Hash) -> Self {
        Self { method, hash }
    }

    pub fn of(Algorithm { oid, parameters }: &Algorithm) -> Result<Self> {
        if *oid == RSA_PSS {
            return Self::of_pss(parameters);
        }
        let found = TABLE.iter().find(|row| row.0 == *oid);
        (found.map(|row| row.1)).ok_or_else(|| oids::refuse("signature algorithm", oid))
    }

    /// Reads RSASSA-PSS-params (RFC 4055, section 3.1).
    pub(super) fn of_pss(parameters: &[u8]) -> Result<Self> {
        let mut fields = Reader::whole_sequence(parameters, "parameters of RSA-PSS")?;
        let named = |mut field: Reader| digest_hash(&field.algorithm()?.oid);
        let hash = fields.explicit(0)?.map_or(Ok(Hash::Sha1), named)?;
        let mask_hash = match fields.explicit(1)? {
            Some(mut field) => match field.algorithm()? {
                mask if mask.oid == MGF1 => named(Reader::new(mask.parameters, "MGF1"))?,
                mask => return Err(Error::unknown_oid("mask function", &mask.oid)),
            },
            None => Hash::Sha1,
        };
        let mut number =
            |tag, default| (fields.explicit(tag)?).map_or(Ok(default), |mut n| n.small());
        let (salt_len, trailer) = (number(2, 20)?, number(3, 1)?);
        fields.finish()?;
        if mask_hash != hash || trailer != 1 {
            let what = "RSA-PSS with a second hash for its mask, or with another trailer";
            return Err(Error::Unsupported { what });
        }
        let salt_len = salt_len.try_into().unwrap_or(usize::MAX);
        Ok(Self::new(Method::RsaPss { salt_len }, hash))
    }

    /// The algorithm of a CMS signer whose digest algorithm is `digest`.
    pub fn of_signer(algorithm: &Algorithm, digest: Hash) -> Result<Self> {
        let mut open = WITHOUT_HASH.iter();
        match open.find(|row| row.0 == algorithm.oid && digest.name().starts_with(row.2)) {
            Some(row) => Ok(Self::new(row.1, digest)),
            None => Self::of(algorithm),
        }
    }

    /// The algorithm to sign with.
    pub fn for_key(key: &SigningKey, hash: Option<Hash>) -> Result<Self> {
        Self::for_curve(key.scheme(), key.curve(), hash)
    }

    /// The algorithm that a key of this scheme and curve signs with.
    pub fn for_curve(scheme: Scheme, curve: &crate::Curve, hash: Option<Hash>) -> Result<Self> {
        let Profile { method, hashes, .. } = profile(scheme);
        // NIST rates the curves at 128, 192 and 256 bits, a little under their true strength.
        let strength = curve.security_bits() / 64 * 64;
        let suited = hashes.iter().find(|hash| 4 * hash.output_len() >= strength);
        let hash = hash.or(suited.or(hashes.last()).copied());
        let mut known = TABLE.iter().map(|row| row.1);
        (known.find(|each| each.method == method && Some(each.hash) == hash)).ok_or(
            Error::Unsupported {
                what: "this hash with this key, as no identifier names the pair: ECDSA takes sha1, \
                   sha224 to sha512 and sha3, and DSTU 4145 takes gost34311 and kupyna",
            },
        )
    }

    /// Such as `ecdsa-with-sha256`.
    pub fn name(self) -> String {
        let method = match self.method {
            Method::Ecdsa => "ecdsa",
            #[cfg(feature = "dstu")]
            Method::Dstu4145 => "dstu4145",
            #[cfg(feature = "dstu")]
            Method::Dstu4145BigEndian => "dstu4145-big-endian",
            Method::RsaPkcs1 => "rsa",
            Method::RsaPss { .. } => "rsa-pss",
        };
        format!("{method}-with-{}", self.hash)
    }

    pub fn method(self) -> Method {
        self.method
    }

    /// The scheme and the byte order, if it is one for binary curves.
    fn scheme(self) -> Option<(Scheme, ByteOrder)> {
        match self.method {
            Method::Ecdsa => Some((Scheme::Ecdsa, ByteOrder::Little)),
            #[cfg(feature = "dstu")]
            Method::Dstu4145 => Some((Scheme::Dstu4145, ByteOrder::Little)),
            #[cfg(feature = "dstu")]
            Method::Dstu4145BigEndian => Some((Scheme::Dstu4145, ByteOrder::Big)),
            Method::RsaPkcs1 | Method::RsaPss { .. } => None,
        }
    }

    /// Whether it is DSTU 4145.
    pub fn is_dstu(self) -> bool {
        (self.scheme()).is_some_and(|(scheme, _)| scheme != Scheme::Ecdsa)
    }

    /// The format of a signature in a SignerInfo.
    pub(super) fn signer_format(self) -> SignatureFormat {
        (self.scheme()).map_or(SignatureFormat::Der, |(scheme, _)| {
            profile(scheme).signer_format
        })
    }

    pub fn hash(self) -> Hash {
        self.hash
    }

    /// The AlgorithmIdentifier of an algorithm to sign with, which has no parameters.
    pub fn to_der(self) -> Vec<u8> {
        let row = TABLE.iter().find(|row| row.1 == self);
        write::algorithm(&row.expect("`for_key` took it from the table").0, &[])
    }

    /// How a key of `scheme` signs and verifies with it.
    pub(super) fn options(self, scheme: Scheme, format: SignatureFormat) -> Result<SignOptions> {
        let Some((_, order)) = self.scheme().filter(|own| own.0 == scheme) else {
            return Err(self.method.wrong_key(profile(scheme).key_name));
        };
        let options = SignOptions::new().hash(self.hash).prehashed(true);
        Ok(options.byte_order(order).format(format))
    }

    fn sign_in(self, format: SignatureFormat, key: &SigningKey, digest: &[u8]) -> Result<Vec<u8>> {
        // A nonce depends on the key and the digest too, so it needs no randomness to be safe.
        #[cfg(not(feature = "getrandom"))]
        let mut noise = |out: &mut [u8]| {
            out.fill(0);
            Ok(())
        };
        #[cfg(feature = "getrandom")]
        let mut noise = crate::OsRandom;
        Ok((key.sign_with(digest, &self.options(key.scheme(), format)?, &mut noise)?).to_vec())
    }

    /// The signature of a digest, as a SignerInfo has it.
    pub fn sign(self, key: &SigningKey, digest: &[u8]) -> Result<Vec<u8>> {
        self.sign_in(self.signer_format(), key, digest)
    }

    /// `SEQUENCE { tbs, AlgorithmIdentifier, BIT STRING }`
    pub fn sign_structure(self, key: &SigningKey, tbs: &[u8]) -> Result<Vec<u8>> {
        let signature = self.sign_in(SignatureFormat::Der, key, &self.hash.digest(tbs)?)?;
        Ok(write::sequence(&[
            tbs,
            &self.to_der(),
            &write::bits(&signature),
        ]))
    }
}

/// The hash with this identifier.
pub(crate) fn digest_hash(oid: &ObjectIdentifier) -> Result<Hash> {
    Hash::from_oid(oid).ok_or_else(|| oids::refuse("hash", oid))
}

pub(crate) fn hash_oid(hash: Hash) -> Result<ObjectIdentifier> {
    let what = "a hash that has no object identifier here";
    ObjectIdentifier::new(hash.oid()).map_err(|_| Error::Unsupported { what })
}

/// The hash of a key's BIT STRING: by SHA-1 as in RFC 5280, or for DSTU 4145 by GOST 34.311.
pub(crate) fn key_identifier(key: &VerifyingKey) -> Result<Vec<u8>> {
    let der = key.to_der(&SaveOptions::new())?;
    Ok((profile(key.scheme()).key_hash.digest(split_spki(&der)?.1)?).to_vec())
}
