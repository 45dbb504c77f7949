//! The signature algorithms that certificates, revocation lists and signed messages name.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::asn1::{ObjectIdentifier, known, oids, write};
use crate::keyfile::read::split_spki;
use crate::{
    ByteOrder, Error, Hash, Result, SaveOptions, Scheme, SignOptions, SignatureFormat, SigningKey,
    VerifyingKey,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SignatureAlgorithm {
    oid: ObjectIdentifier,
    scheme: Scheme,
    hash: Hash,
    order: ByteOrder,
}

const fn row(scheme: Scheme, hash: Hash, dotted: &str) -> SignatureAlgorithm {
    SignatureAlgorithm {
        oid: known(dotted),
        scheme,
        hash,
        order: ByteOrder::Little,
    }
}

/// The first row for a scheme and a hash is the one that is written.
#[rustfmt::skip]
const TABLE: &[SignatureAlgorithm] = &[
    row(Scheme::Ecdsa, Hash::Sha1, "1.2.840.10045.4.1"),
    row(Scheme::Ecdsa, Hash::Sha224, "1.2.840.10045.4.3.1"),
    row(Scheme::Ecdsa, Hash::Sha256, "1.2.840.10045.4.3.2"),
    #[cfg(feature = "sha512")] row(Scheme::Ecdsa, Hash::Sha384, "1.2.840.10045.4.3.3"),
    #[cfg(feature = "sha512")] row(Scheme::Ecdsa, Hash::Sha512, "1.2.840.10045.4.3.4"),
    #[cfg(feature = "sha3")] row(Scheme::Ecdsa, Hash::Sha3_224, "2.16.840.1.101.3.4.3.9"),
    #[cfg(feature = "sha3")] row(Scheme::Ecdsa, Hash::Sha3_256, "2.16.840.1.101.3.4.3.10"),
    #[cfg(feature = "sha3")] row(Scheme::Ecdsa, Hash::Sha3_384, "2.16.840.1.101.3.4.3.11"),
    #[cfg(feature = "sha3")] row(Scheme::Ecdsa, Hash::Sha3_512, "2.16.840.1.101.3.4.3.12"),
    #[cfg(feature = "dstu")] row(Scheme::Dstu4145, Hash::Gost34311, "1.2.804.2.1.1.1.1.3.1.1"),
    #[cfg(feature = "dstu")] row(Scheme::Dstu4145, Hash::Kupyna256, "1.2.804.2.1.1.1.1.3.6.1.1"),
    #[cfg(feature = "dstu")] row(Scheme::Dstu4145, Hash::Kupyna384, "1.2.804.2.1.1.1.1.3.6.2.1"),
    #[cfg(feature = "dstu")] row(Scheme::Dstu4145, Hash::Kupyna512, "1.2.804.2.1.1.1.1.3.6.3.1"),
    #[cfg(feature = "dstu")] SignatureAlgorithm {
        order: ByteOrder::Big,
        ..row(Scheme::Dstu4145, Hash::Gost34311, "1.2.804.2.1.1.1.1.3.1.1.1.1")
    },
];

/// Identifiers with which a CMS signer leaves the hash to its digest algorithm, each with how the
/// names of the hashes that it allows begin. Older signers name only the kind of key, and UAPKI
/// wrote the second in 2021.
#[rustfmt::skip]
const WITHOUT_HASH: &[(ObjectIdentifier, Scheme, &str)] = &[
    (oids::EC_PUBLIC_KEY, Scheme::Ecdsa, ""),
    #[cfg(feature = "dstu")] (known("1.2.804.2.1.1.1.1.3.6.1"), Scheme::Dstu4145, "kupyna"),
];

/// How X.509 and CMS use a scheme.
struct Profile {
    /// For an error: the key that such a signature needs, and such a key.
    key_names: [&'static str; 2],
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
            key_names: ["an ECDSA key for this signature", "an ECDSA key"],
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
            key_names: ["a DSTU 4145 key for this signature", "a DSTU 4145 key"],
            signer_format: SignatureFormat::Raw,
            key_hash: Hash::Gost34311,
            hashes: &[Hash::Gost34311],
        },
    }
}

impl SignatureAlgorithm {
    pub fn of(oid: &ObjectIdentifier) -> Result<Self> {
        let found = TABLE.iter().find(|row| row.oid == *oid);
        (found.copied()).ok_or_else(|| oids::refuse("signature algorithm", oid))
    }

    /// The algorithm of a CMS signer whose digest algorithm is `digest`.
    pub fn of_signer(oid: &ObjectIdentifier, digest: Hash) -> Result<Self> {
        let open =
            (WITHOUT_HASH.iter()).find(|row| row.0 == *oid && digest.name().starts_with(row.2));
        open.map_or_else(
            || Self::of(oid),
            |&(oid, scheme, _)| {
                Ok(Self {
                    oid,
                    scheme,
                    hash: digest,
                    order: ByteOrder::Little,
                })
            },
        )
    }

    /// The algorithm to sign with.
    pub fn for_key(key: &SigningKey, hash: Option<Hash>) -> Result<Self> {
        let hashes = profile(key.scheme()).hashes;
        // NIST rates the curves at 128, 192 and 256 bits, a little under their true strength.
        let strength = key.curve().security_bits() / 64 * 64;
        let suited = hashes.iter().find(|hash| 4 * hash.output_len() >= strength);
        let hash = hash.or(suited.or(hashes.last()).copied());
        let found = (TABLE.iter()).find(|row| row.scheme == key.scheme() && Some(row.hash) == hash);
        found.copied().ok_or(Error::Unsupported {
            what: "this hash with this key, as no identifier names the pair: ECDSA takes sha1, \
                   sha224 to sha512 and sha3, and DSTU 4145 takes gost34311 and kupyna",
        })
    }

    /// Such as `ecdsa-with-sha256`.
    pub fn name(self) -> String {
        match self.order {
            ByteOrder::Little => format!("{}-with-{}", self.scheme, self.hash),
            ByteOrder::Big => format!("{}-big-endian-with-{}", self.scheme, self.hash),
        }
    }

    pub fn scheme(self) -> Scheme {
        self.scheme
    }

    pub fn hash(self) -> Hash {
        self.hash
    }

    /// The AlgorithmIdentifier, which has no parameters.
    pub fn to_der(self) -> Vec<u8> {
        write::algorithm(&self.oid, &[])
    }

    fn options(self, scheme: Scheme, format: SignatureFormat) -> Result<SignOptions> {
        if scheme != self.scheme {
            let (expected, found) = (
                profile(self.scheme).key_names[0],
                profile(scheme).key_names[1],
            );
            return Err(Error::WrongKind { expected, found });
        }
        let options = SignOptions::new().hash(self.hash).prehashed(true);
        Ok(options.byte_order(self.order).format(format))
    }

    /// Checks a signature as X.509 or CMS has it. Writers mix up the two, and a bare signature may
    /// look like a wrapped one, so each reading counts.
    pub fn verify(self, key: &VerifyingKey, digest: &[u8], signature: &[u8]) -> Result<()> {
        let check = |format| key.verify(digest, signature, &self.options(key.scheme(), format)?);
        match (
            check(SignatureFormat::Der),
            profile(self.scheme).signer_format,
        ) {
            (verdict @ Ok(()), _) | (verdict, SignatureFormat::Der) => verdict,
            (verdict @ Err(Error::InvalidSignature), other) => check(other).or(verdict),
            (_, other) => check(other),
        }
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
        self.sign_in(profile(self.scheme).signer_format, key, digest)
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
