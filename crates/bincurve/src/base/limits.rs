//! Bounds on what a file may ask for. Past one, loading fails at once with
//! [`Error::LimitExceeded`](crate::Error::LimitExceeded). A later version may raise them.

/// The length of a key, certificate or signature file, in bytes.
pub const MAX_FILE_LEN: usize = 1 << 20;

/// The number of keys, certificates and other blocks in one file.
pub const MAX_BLOCKS: usize = 64;

/// The length of a chain or a bundle of certificates, in bytes.
pub const MAX_BUNDLE_LEN: usize = 64 << 20;

/// The number of certificates and revocation lists in one bundle.
pub const MAX_BUNDLE_COUNT: usize = 10_000;

/// The length of a file of revocation lists, in bytes.
pub const MAX_CRL_LEN: usize = 256 << 20;

/// The degree m of a field.
pub const MAX_DEGREE: usize = bincurve_arith::MAX_DEGREE;

/// The iterations of PBKDF2, or of the older derivation of PKCS#12.
pub const MAX_PBKDF2_ITERATIONS: u64 = 10_000_000;

/// The salt of a password hash, in bytes. scrypt hashes it again for each 32 bytes of its state.
pub const MAX_SALT_LEN: usize = 1024;

/// All the memory of scrypt, 128 r (N + p + 1), in bytes. It admits a table of 256 MiB.
pub const MAX_SCRYPT_MEMORY: u64 = 257 << 20;

/// Each of scrypt's two kinds of work: its mixing, N r p, and the blocks that it hashes.
pub const MAX_SCRYPT_WORK: u64 = 1 << 23;

/// The sum of the iteration counts in one key store. A unit of scrypt's work counts as one.
pub const MAX_STORE_ROUNDS: u64 = 20_000_000;

/// The keys, certificates and other entries of one key store.
pub const MAX_STORE_ENTRIES: usize = 1024;

/// How deep the lists of bags in a PKCS#12 file may nest.
pub const MAX_STORE_DEPTH: u64 = 8;

// The manual gives the limits on documents and validation, and no caller needs their names.

/// The bytes of a CMS message that are held in memory: all of one in text, and the certificates
/// and signatures of one in DER or BER.
pub(crate) const MAX_CMS_LEN: usize = 128 << 20;

/// The number of signers of a CMS message, with those who countersign.
pub(crate) const MAX_CMS_SIGNERS: usize = 256;

/// The number of signers of a CMS message times the bytes of the subject, issuer and serial number
/// in any one of its certificates. A report repeats those for each signer.
pub(crate) const MAX_CMS_NAMES_LEN: usize = 1 << 20;

/// The number of recipients of an enveloped message.
pub(crate) const MAX_CMS_RECIPIENTS: usize = 1024;

/// The size of an RSA modulus, in bits.
pub(crate) const MAX_RSA_BITS: usize = 8192;

/// The certificates of a path, with its anchor.
pub(crate) const MAX_PATH_LEN: usize = 16;

/// The signatures that one validation checks. Past it, the verdict is indeterminate.
pub(crate) const MAX_SIGNATURE_CHECKS: usize = 200;

/// What each signer and countersigner adds to [`MAX_SIGNATURE_CHECKS`].
pub(crate) const MAX_SIGNATURE_CHECKS_PER_SIGNER: usize = 50;

/// A signer's time-stamps of each kind.
pub(crate) const MAX_TIME_STAMPS: usize = 16;

/// The bytes of an attached document that are kept, in case a time-stamp over it has its own hash.
pub(crate) const MAX_REHASHED_LEN: usize = 16 << 20;

/// Signed messages and envelopes inside one another.
pub(crate) const MAX_NESTED_MESSAGES: u64 = 8;

/// The requests of one validation.
pub(crate) const MAX_FETCHES: usize = 32;

/// How many of [`MAX_FETCHES`] may be for missing issuers.
pub(crate) const MAX_ISSUER_FETCHES: usize = 4;

/// The length of a CRL that is fetched, in bytes.
pub(crate) const MAX_FETCHED_CRL_LEN: usize = 64 << 20;

/// The bytes of fetched CRLs, OCSP answers and certificates that one `Trust` keeps.
pub(crate) const MAX_CACHE_LEN: usize = 256 << 20;

/// The revisions of a PDF.
pub(crate) const MAX_PDF_REVISIONS: usize = 4096;

/// The signatures and document time-stamps of a PDF.
pub(crate) const MAX_PDF_SIGNATURES: usize = 1024;

/// The cross-references of a PDF, in all its revisions.
pub(crate) const MAX_PDF_OBJECTS: usize = 2_000_000;

/// How deep a PDF's arrays and dictionaries may nest.
pub(crate) const MAX_PDF_DEPTH: usize = 64;

/// The bytes of one object of a PDF that is read, unpacked. Pages' contents and images are not read.
pub(crate) const MAX_PDF_OBJECT_LEN: usize = 64 << 20;

/// The bytes that reading a PDF may parse and unpack, beyond eight times its length.
pub(crate) const MAX_PDF_WORK: u64 = 2 << 30;

/// An XML file that is parsed, and all the signatures and manifests of a container, in bytes.
pub(crate) const MAX_XML_LEN: usize = 128 << 20;

/// The tags and attributes of an XML file, counted as the characters `<` and `=`.
pub(crate) const MAX_XML_MARKUP: u64 = 5_000_000;

/// How deep the elements of XML may nest.
pub(crate) const MAX_XML_DEPTH: u32 = 256;

/// The references of one XML signature with its manifests, or of one manifest in a container.
pub(crate) const MAX_XML_REFERENCES: u64 = 100_000;

/// The transforms of one reference.
pub(crate) const MAX_XML_TRANSFORMS: u64 = 8;

/// How deep manifests, or countersignatures, may nest in XML.
pub(crate) const MAX_XML_NESTING: u64 = 8;

/// The work on one file's canonical XML: nodes visited, and one more for each four bytes written.
pub(crate) const MAX_XML_WORK: u64 = 1 << 29;

/// The entries of a container.
pub(crate) const MAX_CONTAINER_ENTRIES: usize = 100_000;

/// A container's unpacked size in bytes, unless [`MAX_CONTAINER_RATIO`] allows more.
pub(crate) const MAX_UNPACKED_LEN: u64 = 4 << 30;

/// How many times its own size a container may unpack to, if that is over [`MAX_UNPACKED_LEN`].
pub(crate) const MAX_CONTAINER_RATIO: u64 = 100;

/// How many times over one job reads a container's files.
pub(crate) const MAX_CONTAINER_PASSES: u64 = 64;

pub(crate) fn check_file_len(data: &[u8]) -> crate::Result<()> {
    let what = "the file's size in bytes";
    crate::Error::check_limit(what, MAX_FILE_LEN as u64, data.len() as u64)
}
