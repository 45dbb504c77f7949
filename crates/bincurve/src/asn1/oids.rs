//! Object identifiers of algorithms. Those of curves are with the curves.

use alloc::string::ToString;

use crate::Error;
use crate::asn1::{ObjectIdentifier, known};

pub(crate) const EC_PUBLIC_KEY: ObjectIdentifier = known("1.2.840.10045.2.1");
/// RFC 5480's identifiers for keys meant only for ECDH or ECMQV.
pub(crate) const EC_DH: ObjectIdentifier = known("1.3.132.1.12");
pub(crate) const EC_MQV: ObjectIdentifier = known("1.3.132.1.13");

pub(crate) const PRIME_FIELD: ObjectIdentifier = known("1.2.840.10045.1.1");
pub(crate) const BINARY_FIELD: ObjectIdentifier = known("1.2.840.10045.1.2");
pub(crate) const NORMAL_BASIS: ObjectIdentifier = known("1.2.840.10045.1.2.3.1");
pub(crate) const TRINOMIAL: ObjectIdentifier = known("1.2.840.10045.1.2.3.2");
pub(crate) const PENTANOMIAL: ObjectIdentifier = known("1.2.840.10045.1.2.3.3");

// DSTU 4145 with each hash. They name signatures, and keys too.
pub(crate) const DSTU_GOST: ObjectIdentifier = known("1.2.804.2.1.1.1.1.3.1.1");
pub(crate) const DSTU_GOST_BIG_ENDIAN: ObjectIdentifier = known("1.2.804.2.1.1.1.1.3.1.1.1.1");
pub(crate) const DSTU_KUPYNA_256: ObjectIdentifier = known("1.2.804.2.1.1.1.1.3.6.1.1");
pub(crate) const DSTU_KUPYNA_384: ObjectIdentifier = known("1.2.804.2.1.1.1.1.3.6.2.1");
pub(crate) const DSTU_KUPYNA_512: ObjectIdentifier = known("1.2.804.2.1.1.1.1.3.6.3.1");

// The kinds of content of PKCS#7, which bundles and key stores have too.
pub(crate) const DATA: ObjectIdentifier = known("1.2.840.113549.1.7.1");
pub(crate) const SIGNED_DATA: ObjectIdentifier = known("1.2.840.113549.1.7.2");
pub(crate) const ENCRYPTED_DATA: ObjectIdentifier = known("1.2.840.113549.1.7.6");

/// Algorithms that are refused by name. A row covers the identifiers below it too.
#[rustfmt::skip]
const FOREIGN: &[(&str, &str)] = &[
    ("1.2.840.113549.1.1", "RSA keys or signatures"),
    ("1.2.840.10040.4", "DSA keys or signatures"),
    ("2.16.840.1.101.3.4.3.1", "DSA keys or signatures"),
    ("2.16.840.1.101.3.4.3.2", "DSA keys or signatures"),
    ("1.2.840.113549.1.3.1", "finite-field Diffie-Hellman keys"),
    ("1.2.840.10046.2.1", "finite-field Diffie-Hellman keys"),
    ("1.3.101.110", "X25519 keys, which are on a prime curve"),
    ("1.3.101.111", "X448 keys, which are on a prime curve"),
    ("1.3.101.112", "Ed25519, which is on a prime curve"),
    ("1.3.101.113", "Ed448, which is on a prime curve"),
    ("1.2.643", "GOST R algorithms"),
    ("1.2.156.10197.1.104", "the cipher SM4"),
    ("1.2.410.200046.1.1", "the cipher ARIA"),
    ("1.2.392.200011.61.1.1.1", "the cipher Camellia"),
    ("2.16.840.1.101.3.4.1", "AES in a mode other than CBC"),
    ("1.3.6.1.4.1.42.2.17.1.1", "a key that was taken out of a Java key store still encrypted"),
    #[cfg(not(feature = "ciphers"))]
    ("1.3.6.1.4.1.19398.1.1.1.2", "IIT's encrypted key containers (Key-6.dat)"),
    ("1.2.804.2.1.1.1.1.1", "GOST 28147 or Kalyna in this mode or size"),
    ("1.2.804.2.1.1.1.1.3.1.2", "DSTU 4145 in a normal basis"),
    #[cfg(not(feature = "dstu"))]
    ("1.2.804.2.1.1.1.1", "DSTU 4145 in a build without the `dstu` feature"),
];

fn foreign(dotted: &str) -> Option<&'static str> {
    let covers = |arc| {
        matches!(
            dotted.strip_prefix(arc).map(str::as_bytes),
            Some([] | [b'.', ..])
        )
    };
    FOREIGN.iter().find(|row| covers(row.0)).map(|row| row.1)
}

/// The error for an algorithm that cannot be used, by name if it has one. `role` says what it is
/// for, such as "cipher".
pub(crate) fn refuse(role: &'static str, oid: &ObjectIdentifier) -> Error {
    match foreign(&oid.to_string()) {
        Some(what) => Error::Unsupported { what },
        None => Error::unknown_oid(role, oid),
    }
}
