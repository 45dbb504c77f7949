//! Bounds on what a file may ask for. Past one, loading fails at once with
//! [`Error::LimitExceeded`](crate::Error::LimitExceeded). A later version may raise them.

/// The length of a key, certificate or signature file, in bytes.
pub const MAX_FILE_LEN: usize = 1 << 20;

/// The number of keys, certificates and other blocks in one file.
pub const MAX_BLOCKS: usize = 64;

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

/// The bytes of a CMS message that are held in memory: all of one in text, and the certificates
/// and signatures of one in DER or BER.
pub const MAX_CMS_LEN: usize = 128 << 20;

/// The number of signers of a CMS message.
pub const MAX_CMS_SIGNERS: usize = 256;

pub(crate) fn check_file_len(data: &[u8]) -> crate::Result<()> {
    let what = "the file's size in bytes";
    crate::Error::check_limit(what, MAX_FILE_LEN as u64, data.len() as u64)
}
