//! The namespaces of XML signatures, and the URIs of their algorithms.

use alloc::string::String;
use core::fmt::Display;

use super::tree::Name;
use crate::Hash;
use crate::path::{Code, Finding};
use crate::x509::algorithm::{Method, SignatureAlgorithm};

pub(crate) const DSIG: &str = "http://www.w3.org/2000/09/xmldsig#";
pub(super) const DSIG_11: &str = "http://www.w3.org/2009/xmldsig11#";
pub(crate) const ASIC: &str = "http://uri.etsi.org/02918/v1.2.1#";
pub(super) const XADES: &str = "http://uri.etsi.org/01903/v1.3.2#";
pub(super) const XADES_141: &str = "http://uri.etsi.org/01903/v1.4.1#";
/// The versions whose properties are read. They differ in nothing that is checked here.
pub(super) const XADES_VERSIONS: [&str; 3] =
    [XADES, XADES_141, "http://uri.etsi.org/01903/v1.2.2#"];

pub(super) const EXCLUSIVE: &str = "http://www.w3.org/2001/10/xml-exc-c14n#";
pub(super) const ENVELOPED: &str = "http://www.w3.org/2000/09/xmldsig#enveloped-signature";
pub(super) const FILTER2: &str = "http://www.w3.org/2002/06/xmldsig-filter2";

const XMLENC: &str = "http://www.w3.org/2001/04/xmlenc#";
const MORE: &str = "http://www.w3.org/2001/04/xmldsig-more#";
const MORE_2007: &str = "http://www.w3.org/2007/05/xmldsig-more#";
const MORE_2021: &str = "http://www.w3.org/2021/04/xmldsig-more#";

pub(crate) const fn ds(local: &'static str) -> Name {
    (DSIG, local)
}

/// A URI in two parts, and what it names. The first row for a thing is the one that is written.
type Row<T> = (&'static str, &'static str, T);

#[rustfmt::skip]
const HASHES: &[Row<Hash>] = &[
    (DSIG, "sha1", Hash::Sha1),
    (MORE, "sha224", Hash::Sha224),
    (XMLENC, "sha256", Hash::Sha256),
    (MORE, "sha384", Hash::Sha384),
    (XMLENC, "sha384", Hash::Sha384),
    (XMLENC, "sha512", Hash::Sha512),
    #[cfg(feature = "sha3")] (MORE_2007, "sha3-224", Hash::Sha3_224),
    #[cfg(feature = "sha3")] (MORE_2007, "sha3-256", Hash::Sha3_256),
    #[cfg(feature = "sha3")] (MORE_2007, "sha3-384", Hash::Sha3_384),
    #[cfg(feature = "sha3")] (MORE_2007, "sha3-512", Hash::Sha3_512),
    (XMLENC, "gost34311", Hash::Gost34311),
    (MORE, "gost34311", Hash::Gost34311),
    (XMLENC, "dstu7564-256", Hash::Kupyna256),
    (XMLENC, "dstu7564-384", Hash::Kupyna384),
    (XMLENC, "dstu7564-512", Hash::Kupyna512),
];

const fn by(method: Method, hash: Hash) -> SignatureAlgorithm {
    SignatureAlgorithm::new(method, hash)
}

/// RFC 9231 gives these a salt as long as the digest.
const fn pss(hash: Hash) -> SignatureAlgorithm {
    let salt_len = hash.output_len();
    by(Method::RsaPss { salt_len }, hash)
}

#[rustfmt::skip]
const SIGNATURES: &[Row<SignatureAlgorithm>] = &[
    (MORE, "ecdsa-sha1", by(Method::Ecdsa, Hash::Sha1)),
    (MORE, "ecdsa-sha224", by(Method::Ecdsa, Hash::Sha224)),
    (MORE, "ecdsa-sha256", by(Method::Ecdsa, Hash::Sha256)),
    (MORE, "ecdsa-sha384", by(Method::Ecdsa, Hash::Sha384)),
    (MORE, "ecdsa-sha512", by(Method::Ecdsa, Hash::Sha512)),
    #[cfg(feature = "sha3")] (MORE_2021, "ecdsa-sha3-224", by(Method::Ecdsa, Hash::Sha3_224)),
    #[cfg(feature = "sha3")] (MORE_2021, "ecdsa-sha3-256", by(Method::Ecdsa, Hash::Sha3_256)),
    #[cfg(feature = "sha3")] (MORE_2021, "ecdsa-sha3-384", by(Method::Ecdsa, Hash::Sha3_384)),
    #[cfg(feature = "sha3")] (MORE_2021, "ecdsa-sha3-512", by(Method::Ecdsa, Hash::Sha3_512)),
    (MORE, "dstu4145-gost34311", by(Method::Dstu4145, Hash::Gost34311)),
    (MORE, "dstu4145-dstu7564-256", by(Method::Dstu4145, Hash::Kupyna256)),
    (MORE, "dstu4145-dstu7564-384", by(Method::Dstu4145, Hash::Kupyna384)),
    (MORE, "dstu4145-dstu7564-512", by(Method::Dstu4145, Hash::Kupyna512)),
    (DSIG, "rsa-sha1", by(Method::RsaPkcs1, Hash::Sha1)),
    (MORE, "rsa-sha224", by(Method::RsaPkcs1, Hash::Sha224)),
    (MORE, "rsa-sha256", by(Method::RsaPkcs1, Hash::Sha256)),
    (MORE, "rsa-sha384", by(Method::RsaPkcs1, Hash::Sha384)),
    (MORE, "rsa-sha512", by(Method::RsaPkcs1, Hash::Sha512)),
    (MORE_2007, "sha1-rsa-MGF1", pss(Hash::Sha1)),
    (MORE_2007, "sha224-rsa-MGF1", pss(Hash::Sha224)),
    (MORE_2007, "sha256-rsa-MGF1", pss(Hash::Sha256)),
    (MORE_2007, "sha384-rsa-MGF1", pss(Hash::Sha384)),
    (MORE_2007, "sha512-rsa-MGF1", pss(Hash::Sha512)),
    #[cfg(feature = "sha3")] (MORE_2007, "sha3-256-rsa-MGF1", pss(Hash::Sha3_256)),
    #[cfg(feature = "sha3")] (MORE_2007, "sha3-384-rsa-MGF1", pss(Hash::Sha3_384)),
    #[cfg(feature = "sha3")] (MORE_2007, "sha3-512-rsa-MGF1", pss(Hash::Sha3_512)),
];

fn named<T: Copy>(table: &[Row<T>], uri: &str) -> Result<T, Finding> {
    let row = (table.iter()).find(|(start, end, _)| uri.strip_prefix(start) == Some(end));
    row.map(|row| row.2).ok_or_else(|| unsupported(uri))
}

fn uri_of<T: PartialEq>(table: &[Row<T>], thing: T, hash: Hash) -> Result<String, Finding> {
    let row = table.iter().find(|row| row.2 == thing);
    let none = || unsupported(format_args!("{hash} in XML, where no URI names it"));
    row.map(|row| [row.0, row.1].concat()).ok_or_else(none)
}

pub(super) fn hash(uri: &str) -> Result<Hash, Finding> {
    named(HASHES, uri)
}

pub(super) fn signature(uri: &str) -> Result<SignatureAlgorithm, Finding> {
    named(SIGNATURES, uri)
}

pub(super) fn hash_uri(hash: Hash) -> Result<String, Finding> {
    uri_of(HASHES, hash, hash)
}

pub(super) fn signature_uri(algorithm: SignatureAlgorithm) -> Result<String, Finding> {
    uri_of(SIGNATURES, algorithm, algorithm.hash())
}

pub(crate) fn unsupported(what: impl Display) -> Finding {
    Finding::new(Code::Unsupported).with(what)
}
