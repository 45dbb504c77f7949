//! RSA keys (RFC 3279 and RFC 4055), which only check signatures.

use alloc::vec;

use ::rsa::{BoxedUint, Pkcs1v15Sign, Pss, PublicKey};

use super::algorithm::{Method, RSA, RSA_PSS, SignatureAlgorithm, hash_oid};
use crate::asn1::{Algorithm, INTEGER, Reader, write};
use crate::{Error, Hash, Result, limits};

const WHAT: &str = "RSA public key";
const MIN_BITS: usize = 1024;

pub(crate) struct Key {
    key: PublicKey,
    bits: usize,
    /// Whether it may make only PSS signatures.
    only_pss: bool,
    /// The one hash, and the shortest salt, that those may have.
    parameters: Option<SignatureAlgorithm>,
}

impl Key {
    /// `None` if it is not an RSA key.
    pub fn read(algorithm: &Algorithm, der: &[u8]) -> Result<Option<Self>> {
        let only_pss = algorithm.oid == RSA_PSS;
        if !only_pss && algorithm.oid != RSA {
            return Ok(None);
        }
        let parameters = (only_pss && !matches!(algorithm.parameters, [] | write::NULL))
            .then(|| SignatureAlgorithm::of_pss(algorithm.parameters))
            .transpose()?;
        // Some writers leave out the zero that keeps the modulus positive.
        let mut fields = Reader::whole_sequence(der, WHAT)?;
        let [n, e] = [fields.take(INTEGER)?, fields.take(INTEGER)?]
            .map(|digits| &digits[digits.iter().take_while(|&&byte| byte == 0).count()..]);
        fields.finish()?;

        let bits = (n.first()).map_or(0, |top| 8 * n.len() - top.leading_zeros() as usize);
        let what = "the size in bits of an RSA modulus";
        Error::check_limit(what, limits::MAX_RSA_BITS as u64, bits as u64)?;
        if bits < MIN_BITS || e.len() > 4 {
            let what = "an RSA key of under 1,024 bits, or with an exponent of over 32 bits";
            return Err(Error::Unsupported { what });
        }
        let e = (e.iter()).fold(0, |value, &byte| value << 8 | u64::from(byte));
        let n = BoxedUint::from_be_slice_vartime(n);
        let key = PublicKey::new_with_size_limits(n, e.into(), MIN_BITS..=limits::MAX_RSA_BITS)
            .map_err(|_| {
                fields.error("its modulus or its exponent is even, or the exponent is 1")
            })?;
        Ok(Some(Self {
            key,
            bits,
            only_pss,
            parameters,
        }))
    }

    /// The size of the modulus.
    pub fn bits(&self) -> usize {
        self.bits
    }

    pub fn verify(
        &self,
        algorithm: SignatureAlgorithm,
        digest: &[u8],
        signature: &[u8],
    ) -> Result<()> {
        let hash = algorithm.hash();
        let fits = |salt_len| {
            self.parameters.is_none_or(|own| {
                own.hash() == hash
                    && matches!(own.method(), Method::RsaPss { salt_len: least } if least <= salt_len)
            })
        };
        let holds = match algorithm.method() {
            Method::RsaPkcs1 if !self.only_pss => self.holds_pkcs1(hash, digest, signature)?,
            Method::RsaPss { salt_len } if fits(salt_len) => {
                salt_len < self.bits / 8 && self.holds_pss(hash, salt_len, digest, signature)?
            }
            Method::RsaPkcs1 | Method::RsaPss { .. } => false,
            other => return Err(other.wrong_key("an RSA key")),
        };
        holds.then_some(()).ok_or(Error::InvalidSignature)
    }

    fn holds_pkcs1(&self, hash: Hash, digest: &[u8], signature: &[u8]) -> Result<bool> {
        let algorithm = write::algorithm(&hash_oid(hash)?, write::NULL);
        let info = write::sequence(&[&algorithm, &write::octets(&vec![0; digest.len()])]);
        let padding = Pkcs1v15Sign {
            hash_len: Some(digest.len()),
            prefix: info[..info.len() - digest.len()].into(),
        };
        Ok(self.key.verify(padding, digest, signature).is_ok())
    }

    fn holds_pss(&self, hash: Hash, salt: usize, digest: &[u8], signature: &[u8]) -> Result<bool> {
        macro_rules! with {
            ($hash:ty) => {
                (self.key).verify(Pss::<$hash>::new_with_salt(salt), digest, signature)
            };
        }
        let result = match hash {
            Hash::Sha1 => with!(sha1::Sha1),
            Hash::Sha224 => with!(sha2::Sha224),
            Hash::Sha256 => with!(sha2::Sha256),
            Hash::Sha384 => with!(sha2::Sha384),
            Hash::Sha512 => with!(sha2::Sha512),
            #[cfg(feature = "sha3")]
            Hash::Sha3_256 => with!(sha3::Sha3_256),
            #[cfg(feature = "sha3")]
            Hash::Sha3_384 => with!(sha3::Sha3_384),
            #[cfg(feature = "sha3")]
            Hash::Sha3_512 => with!(sha3::Sha3_512),
            _ => {
                let what = "RSA-PSS with this hash";
                return Err(Error::Unsupported { what });
            }
        };
        Ok(result.is_ok())
    }
}
