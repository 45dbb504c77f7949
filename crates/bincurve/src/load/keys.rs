//! Making keys of the items in a file, and choosing the one that the file is about.

use alloc::vec::Vec;

use super::item::{Item, Kind, items, public_items};
use crate::base::wiping::Depth;
use crate::keyfile::read::{ec_secret_key, pkcs8, spki};
use crate::keyfile::{key::Key, parameters};
use crate::{
    Certificate, Encoding, Error, KeyFormat, LoadOptions, PublicKey, Restriction, Result, Scheme,
    SecretKey, SigningKey, VerifyingKey,
};

impl KeyFormat {
    pub(crate) fn of(kind: &Kind) -> Option<Self> {
        match kind {
            Kind::Pkcs8 | Kind::EncryptedPkcs8 => Some(Self::Pkcs8),
            Kind::Sec1 | Kind::EncryptedPem(_) => Some(Self::Sec1),
            Kind::Store(format) => Some(*format),
            Kind::Spki => Some(Self::Spki),
            Kind::Certificate => Some(Self::Certificate),
            Kind::RawScalar | Kind::RawPoint => Some(Self::Raw),
            _ => None,
        }
    }
}

/// A key, and how its file stored it.
#[derive(Clone, Debug)]
pub struct KeyFile {
    key: Key,
    format: KeyFormat,
    encoding: Encoding,
    encrypted: bool,
    restriction: Option<Restriction>,
    other_keys: usize,
    unchecked: bool,
}

impl KeyFile {
    /// Reads whatever key a file holds: the private one, if it has both. A raw key on one of the
    /// curves of DSTU 4145 is a key for that scheme.
    pub fn read(data: &[u8], options: &LoadOptions) -> Result<Self> {
        Depth::LONG.run(|| Self::choose(&mut items(data, options.curve.as_ref())?, options))
    }

    /// As `read`, where a raw key can only be a public one.
    pub(crate) fn read_public(data: &[u8], options: &LoadOptions) -> Result<Self> {
        Depth::LONG.run(|| Self::choose(&mut public_items(data, options.curve.as_ref())?, options))
    }

    /// As [`read`](Self::read), where `certificates` choose among several keys, as they do in
    /// [`KeyStore::select`](crate::KeyStore::select).
    #[cfg(feature = "ciphers")]
    #[doc(hidden)]
    pub fn read_certified(
        data: &[u8],
        options: &LoadOptions,
        certificates: &[Certificate],
    ) -> Result<Self> {
        Depth::LONG.run(|| {
            Self::select(
                &mut items(data, options.curve.as_ref())?,
                options,
                certificates,
            )
        })
    }

    /// Loads the key that the file is about.
    pub(crate) fn choose(items: &mut [Item], options: &LoadOptions) -> Result<Self> {
        #[cfg(feature = "ciphers")]
        return Self::select(items, options, &[]);
        #[cfg(not(feature = "ciphers"))]
        match options.entry {
            Some(_) => Err(super::item::NO_STORES),
            None => Self::sole(items, options),
        }
    }

    #[cfg(feature = "ciphers")]
    fn select(
        items: &mut [Item],
        options: &LoadOptions,
        certificates: &[Certificate],
    ) -> Result<Self> {
        let is_picked = options.entry.is_some() || !certificates.is_empty();
        if !(matches!(items[0].kind, Kind::Store(_)) || is_picked && items[0].kind.is_secret()) {
            let mut file = Self::sole(items, options)?;
            if items[0].kind == Kind::Pkcs8 {
                file.other_keys = crate::store::iit::second_key(&items[0].bytes, options)
                    .iter()
                    .len();
            }
            return Ok(file);
        }
        let store = crate::KeyStore::of_items(items, options)?.narrowed(options.entry)?;
        let stored = store.select(None, certificates, options.purpose)?;
        Ok(Self {
            key: Key::Secret(stored.key().clone()),
            restriction: stored.restriction(),
            format: store.format().unwrap_or(KeyFormat::Pkcs8),
            encoding: items[0].encoding,
            encrypted: store.encrypted,
            other_keys: store.entries - 1,
            unchecked: store.format() == Some(KeyFormat::Pkcs12) && store.integrity().is_none(),
        })
    }

    /// Loads the first item, and checks that the others do not make the file ambiguous.
    pub(super) fn sole(items: &mut [Item], options: &LoadOptions) -> Result<Self> {
        let format =
            KeyFormat::of(&items[0].kind).ok_or_else(|| items[0].kind.instead_of("a key"))?;
        // Each locked copy would cost a password hash, and nobody keeps many of one key.
        let count = |test: fn(&Kind) -> bool| items.iter().filter(|item| test(&item.kind)).count();
        if count(|kind| matches!(kind, Kind::ForeignKey(_))) > 0 || count(Kind::is_locked) > 2 {
            return Err(Error::SeveralKeys);
        }
        let (encoding, encrypted) = (items[0].encoding, items[0].was_encrypted);
        if format == KeyFormat::Certificate {
            let chain = super::certificates::certificates(items)?;
            let leaf = leaf(&chain, options)?;
            return Ok(Self {
                key: Key::Public(leaf.verifying_key(options)?),
                restriction: Restriction::of_spki(leaf.key_der()),
                format,
                encoding,
                encrypted,
                other_keys: 0,
                unchecked: false,
            });
        }
        items.iter_mut().try_for_each(|item| item.unlock(options))?;
        let key = match load(&items[0], options) {
            // An EC PARAMETERS block serves a key that has none of its own.
            Err(Error::CurveRequired) => load(&items[0], &with_parameters(items, options)?)?,
            key => key?,
        };
        check_unambiguous(&key, items, options)?;
        Ok(Self {
            key,
            restriction: match items[0].kind {
                Kind::Pkcs8 => Restriction::of_pkcs8(&items[0].bytes),
                Kind::Spki => Restriction::of_spki(&items[0].bytes),
                _ => None,
            },
            format,
            encoding,
            encrypted,
            other_keys: 0,
            unchecked: false,
        })
    }

    /// The public key, of a private key too.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.key.verifying_key()
    }

    /// The private key, or an error that says what the file held instead.
    pub fn into_signing_key(self) -> Result<SigningKey> {
        match self.format {
            KeyFormat::Certificate => Err(Kind::Certificate.instead_of("a private key")),
            _ => self.key.into_signing_key(),
        }
    }

    /// The structure that held the key.
    pub fn format(&self) -> KeyFormat {
        self.format
    }

    /// How the file wrote that structure.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// How many more private keys the file holds, such as one that hides in PKCS#8's attributes.
    pub fn other_keys(&self) -> usize {
        self.other_keys
    }

    /// Whether it is from a PKCS#12 file that was written without a MAC.
    pub fn is_unchecked(&self) -> bool {
        self.unchecked
    }

    /// What the file labels the key as being only for.
    pub fn restriction(&self) -> Option<Restriction> {
        self.restriction
    }

    /// Whether the key was under a password.
    pub fn is_encrypted(&self) -> bool {
        self.encrypted
    }
}

/// A chain's leaf, or any of several certificates for one key.
fn leaf<'a>(chain: &'a [Certificate], options: &LoadOptions) -> Result<&'a Certificate> {
    Certificate::leaf(chain).or_else(|error| {
        let key = chain[0].verifying_key(options);
        let is_one = key.is_ok_and(|key| chain.iter().all(|each| each.has_key(&key)));
        is_one.then_some(&chain[0]).ok_or(error)
    })
}

fn with_parameters<'a>(items: &[Item], options: &LoadOptions<'a>) -> Result<LoadOptions<'a>> {
    let mut options = options.clone();
    for item in items.iter().filter(|item| item.kind == Kind::Parameters) {
        options.curve = Some(options.settle(parameters::read(&item.bytes, &options)?)?);
    }
    Ok(options)
}

/// Every other key in the file must be `key` again. The exception is a chain of certificates
/// beside a key, if one of them is that key's.
fn check_unambiguous(key: &Key, items: &[Item], options: &LoadOptions) -> Result<()> {
    let matches = |item: &Item| load(item, options).is_ok_and(|other| key.is_same_pair(&other));
    let others = (items[1..].iter()).filter(|item| KeyFormat::of(&item.kind).is_some());
    let (chain, keys): (Vec<_>, Vec<_>) = others.partition(|item| item.kind == Kind::Certificate);
    if keys.into_iter().all(matches) && (chain.is_empty() || chain.into_iter().any(matches)) {
        return Ok(());
    }
    Err(Error::SeveralKeys)
}

/// The key of one item, which is not locked.
pub(crate) fn load(item: &Item, options: &LoadOptions) -> Result<Key> {
    let bytes = &item.bytes[..];
    match item.kind {
        Kind::Pkcs8 => pkcs8(bytes, options),
        Kind::Sec1 => ec_secret_key(&[], bytes, options).map(|key| Key::Secret(key.into())),
        Kind::Spki => spki(bytes, options),
        Kind::Certificate => Certificate::from_der(bytes)?
            .verifying_key(options)
            .map(Key::Public),
        Kind::RawScalar | Kind::RawPoint => raw_key(&options.settle(None)?, item),
        ref other => Err(other.instead_of("a key")),
    }
    .map_err(|error| item.locate(error))
}

/// A big-endian scalar, a SEC 1 point, or a point in the scheme's own form. It names no scheme, so
/// it gets the one that its curve was made for.
fn raw_key(curve: &crate::Curve, item: &Item) -> Result<Key> {
    let (scheme, bytes) = (Scheme::for_curve(curve), &item.bytes[..]);
    Ok(match item.kind {
        Kind::RawScalar => Key::Secret(SigningKey::from_bytes(scheme, curve, bytes)?),
        _ if bytes.len() == curve.field_len() => Key::Public(VerifyingKey::from_bytes(
            scheme,
            curve,
            bytes,
            Default::default(),
        )?),
        _ => Key::Public(VerifyingKey::new(
            scheme,
            PublicKey::from_bytes(curve, bytes)?,
        )?),
    })
}

impl SigningKey {
    /// Reads a private key of any scheme, from the files that [`SecretKey::load_with`] takes.
    pub fn load(data: &[u8], options: &LoadOptions) -> Result<Self> {
        KeyFile::read(data, options)?.into_signing_key()
    }
}

impl VerifyingKey {
    /// Reads a public key of any scheme, from the files that [`PublicKey::load_with`] takes.
    pub fn load(data: &[u8], options: &LoadOptions) -> Result<Self> {
        Ok(KeyFile::read_public(data, options)?.verifying_key())
    }
}

impl SecretKey {
    /// Reads a PKCS#8 or SEC 1 key, in PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::load_with(data, &LoadOptions::new())
    }

    /// As [`load`](Self::load), for keys that are encrypted, raw or on a custom curve.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        let file = KeyFile::read(data, options)?;
        match (file.format, file.into_signing_key()?) {
            (_, SigningKey::Ecdsa(key)) => Ok(key),
            #[cfg(feature = "dstu")]
            (KeyFormat::Raw, SigningKey::Dstu4145(key)) => {
                Depth::CALLER.run(|| Self::from_bytes(key.curve(), &key.to_bytes()))
            }
            #[cfg(feature = "dstu")]
            (_, other) => Err(Key::Secret(other).instead_of("an ECDSA or ECDH private key")),
        }
    }
}

impl PublicKey {
    /// Reads a SubjectPublicKeyInfo, or takes the public key of a certificate or a private key.
    /// The file may be PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::load_with(data, &LoadOptions::new())
    }

    /// As [`load`](Self::load), for keys that are encrypted, raw or on a custom curve.
    ///
    /// A raw key must be a point: nothing tells a scalar from an x that has lost its first byte.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        let mut items = public_items(data, options.curve.as_ref())?;
        // It is a SEC 1 point on a DSTU curve too, where a `VerifyingKey` could be in that standard's form.
        if items[0].kind == Kind::RawPoint {
            return Self::from_bytes(&options.settle(None)?, &items[0].bytes);
        }
        let key = Depth::LONG
            .run(|| KeyFile::choose(&mut items, options))?
            .verifying_key();
        (key.as_ecdsa().cloned())
            .map_err(|_| Key::Public(key).instead_of("an ECDSA or ECDH public key"))
    }
}
