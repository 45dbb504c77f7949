//! Making keys of the items in a file, and choosing the one that the file is about.

use alloc::vec::Vec;
use core::fmt;

use super::item::{Item, Kind, items, public_items};
use super::{Certificate, Encoding, oids, parameters, public, sec1};
use crate::asn1::{Algorithm, OCTET_STRING, Reader, context};
#[cfg(feature = "dstu")]
use crate::dstu::{self, files::Scheme};
use crate::{Curve, Error, PointForm, PublicKey, Result, SecretKey};

/// What a caller knows about a key file, and allows in it.
#[derive(Clone, Default)]
pub struct LoadOptions<'a> {
    pub(crate) password: Option<&'a [u8]>,
    pub(crate) curve: Option<Curve>,
    pub(crate) allow_custom_curve: bool,
}

impl<'a> LoadOptions<'a> {
    /// No password, no stated curve, and named curves only.
    pub fn new() -> Self {
        Self::default()
    }

    /// The password, in case the key is encrypted.
    #[must_use]
    pub fn password(mut self, password: &'a [u8]) -> Self {
        self.password = Some(password);
        self
    }

    /// The key's curve. The file may then be a raw scalar or point, in binary or hex. A file that
    /// names another curve is refused.
    #[must_use]
    pub fn curve(mut self, curve: Curve) -> Self {
        self.curve = Some(curve);
        self
    }

    /// Whether to accept explicit parameters that match no named curve, once they pass the
    /// checks of [`Curve::custom`].
    #[must_use]
    pub fn allow_custom_curve(mut self, allow: bool) -> Self {
        self.allow_custom_curve = allow;
        self
    }

    /// Stating a custom curve allows it. The file must then be on that very curve.
    pub(crate) fn allows_custom(&self) -> bool {
        self.allow_custom_curve || self.curve.as_ref().is_some_and(Curve::is_custom)
    }

    /// Whether a raw key, which names no scheme, is taken to be for DSTU 4145.
    #[cfg(feature = "dstu")]
    fn states_dstu(&self) -> bool {
        (self.curve.as_ref()).is_some_and(|curve| curve.standing() == crate::Standing::Dstu)
    }

    /// Reconciles the curve that a file names, if any, with the stated one.
    pub(crate) fn settle(&self, named: Option<Curve>) -> Result<Curve> {
        if let (Some(stated), Some(named)) = (&self.curve, &named) {
            stated.same(named)?;
        }
        (named.or_else(|| self.curve.clone())).ok_or(Error::CurveRequired)
    }
}

impl fmt::Debug for LoadOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadOptions")
            .field("curve", &self.curve)
            .field("allow_custom_curve", &self.allow_custom_curve)
            .finish_non_exhaustive()
    }
}

/// A key of any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Key {
    /// A private key for ECDSA and ECDH.
    Secret(SecretKey),
    /// A public key for ECDSA and ECDH.
    Public(PublicKey),
    /// A private key for DSTU 4145.
    #[cfg(feature = "dstu")]
    DstuSecret(dstu::SecretKey),
    /// A public key for DSTU 4145.
    #[cfg(feature = "dstu")]
    DstuPublic(dstu::PublicKey),
}

impl Key {
    /// Reads whatever key a file holds: the private one, if it has both. A raw key on one of the
    /// curves of DSTU 4145 is a key for that scheme.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        KeyFile::read(data, options).map(KeyFile::into_key)
    }

    /// Reads a private key of any scheme.
    pub fn load_secret(data: &[u8], options: &LoadOptions) -> Result<Self> {
        KeyFile::read(data, options)?.into_secret()
    }

    /// Reads a public key of any scheme, from the files that its `PublicKey::load_with` takes.
    pub fn load_public(data: &[u8], options: &LoadOptions) -> Result<Self> {
        Ok(KeyFile::read_public(data, options)?.key.into_public())
    }

    /// The key's curve.
    pub fn curve(&self) -> &Curve {
        match self {
            Self::Secret(key) => key.curve(),
            Self::Public(key) => key.curve(),
            #[cfg(feature = "dstu")]
            Self::DstuSecret(key) => key.curve(),
            #[cfg(feature = "dstu")]
            Self::DstuPublic(key) => key.curve(),
        }
    }

    /// The public key of a private one. A public key stays as it is.
    #[must_use]
    pub fn into_public(self) -> Self {
        match self {
            Self::Secret(key) => Self::Public(key.public),
            #[cfg(feature = "dstu")]
            Self::DstuSecret(key) => Self::DstuPublic(key.public_key().clone()),
            public => public,
        }
    }

    /// The public point, in this form.
    pub(crate) fn public_bytes(&self, form: PointForm) -> crate::Bytes {
        match self {
            Self::Secret(key) => key.public.to_bytes(form),
            Self::Public(key) => key.to_bytes(form),
            #[cfg(feature = "dstu")]
            Self::DstuSecret(key) => key.public_key().0.to_bytes(form),
            #[cfg(feature = "dstu")]
            Self::DstuPublic(key) => key.0.to_bytes(form),
        }
    }

    fn is_secret(&self) -> bool {
        match self {
            Self::Secret(_) => true,
            #[cfg(feature = "dstu")]
            Self::DstuSecret(_) => true,
            _ => false,
        }
    }

    /// The error for finding this key where another kind is needed.
    pub(crate) fn instead_of(&self, expected: &'static str) -> Error {
        let found = match self {
            Self::Secret(_) => "a private key",
            Self::Public(_) => "a public key",
            #[cfg(feature = "dstu")]
            Self::DstuSecret(_) => "a DSTU 4145 private key",
            #[cfg(feature = "dstu")]
            Self::DstuPublic(_) => "a DSTU 4145 public key",
        };
        Error::WrongKind { expected, found }
    }

    /// Whether the two are, or belong to, the same key pair.
    fn is_same_pair(&self, other: &Self) -> bool {
        let form = PointForm::Uncompressed;
        self.curve() == other.curve() && self.public_bytes(form) == other.public_bytes(form)
    }
}

/// The structure that holds a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyFormat {
    /// PKCS#8: `PRIVATE KEY` or `ENCRYPTED PRIVATE KEY`.
    Pkcs8,
    /// SEC 1: `EC PRIVATE KEY`.
    Sec1,
    /// SubjectPublicKeyInfo: `PUBLIC KEY`.
    Spki,
    /// An X.509 certificate.
    Certificate,
    /// A bare scalar or point.
    Raw,
}

impl KeyFormat {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pkcs8 => "pkcs8",
            Self::Sec1 => "sec1",
            Self::Spki => "spki",
            Self::Certificate => "certificate",
            Self::Raw => "raw",
        }
    }

    pub(crate) fn of(kind: &Kind) -> Option<Self> {
        match kind {
            Kind::Pkcs8 | Kind::EncryptedPkcs8 => Some(Self::Pkcs8),
            Kind::Sec1 | Kind::EncryptedPem(_) => Some(Self::Sec1),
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
}

impl KeyFile {
    /// Reads a file as [`Key::load_with`] does.
    pub fn read(data: &[u8], options: &LoadOptions) -> Result<Self> {
        Self::choose(&mut items(data, options.curve.as_ref())?, options)
    }

    /// As `read`, where a raw key can only be a public one.
    pub(crate) fn read_public(data: &[u8], options: &LoadOptions) -> Result<Self> {
        Self::choose(&mut public_items(data, options.curve.as_ref())?, options)
    }

    /// Loads the first item, and checks that the others do not make the file ambiguous.
    pub(crate) fn choose(items: &mut [Item], options: &LoadOptions) -> Result<Self> {
        let format =
            KeyFormat::of(&items[0].kind).ok_or_else(|| items[0].kind.instead_of("a key"))?;
        // Each locked copy would cost a password hash, and nobody keeps many of one key.
        let count = |test: fn(&Kind) -> bool| items.iter().filter(|item| test(&item.kind)).count();
        if count(|kind| matches!(kind, Kind::ForeignKey(_))) > 0 || count(Kind::is_locked) > 2 {
            return Err(Error::SeveralKeys);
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
            format,
            encoding: items[0].encoding,
            encrypted: items[0].was_encrypted,
        })
    }

    /// The key.
    pub fn key(&self) -> &Key {
        &self.key
    }

    /// The key, by value.
    pub fn into_key(self) -> Key {
        self.key
    }

    pub(crate) fn into_secret(self) -> Result<Key> {
        match self.format {
            _ if self.key.is_secret() => Ok(self.key),
            KeyFormat::Certificate => Err(Kind::Certificate.instead_of("a private key")),
            _ => Err(self.key.instead_of("a private key")),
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

    /// Whether the key was under a password.
    pub fn is_encrypted(&self) -> bool {
        self.encrypted
    }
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
    let (chain, keys): (Vec<_>, Vec<_>) = others
        .partition(|item| item.kind == Kind::Certificate && items[0].kind != Kind::Certificate);
    if keys.into_iter().all(matches) && (chain.is_empty() || chain.into_iter().any(matches)) {
        return Ok(());
    }
    Err(Error::SeveralKeys)
}

/// The key of one item, which is not locked.
fn load(item: &Item, options: &LoadOptions) -> Result<Key> {
    let bytes = &item.bytes[..];
    match item.kind {
        Kind::Pkcs8 => pkcs8(bytes, options),
        Kind::Sec1 => ec_secret_key(&[], bytes, options).map(Key::Secret),
        Kind::Spki => spki(bytes, options),
        Kind::Certificate => Certificate::from_der(bytes)?.public_key(options),
        #[cfg(feature = "dstu")]
        Kind::RawScalar | Kind::RawPoint if options.states_dstu() => {
            dstu::files::raw_key(&options.settle(None)?, item)
        }
        Kind::RawScalar => SecretKey::from_bytes(&options.settle(None)?, bytes).map(Key::Secret),
        Kind::RawPoint => PublicKey::from_bytes(&options.settle(None)?, bytes).map(Key::Public),
        ref other => Err(other.instead_of("a key")),
    }
}

/// The fields of a PKCS#8 key (RFC 5958).
pub(crate) struct PrivateKeyInfo<'a> {
    algorithm: Vec<u8>,
    pub private: &'a [u8],
    pub public: Option<Vec<u8>>,
}

impl<'a> PrivateKeyInfo<'a> {
    const WHAT: &'static str = "PKCS#8 private key";

    pub fn parse(der: &'a [u8]) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, Self::WHAT)?;
        if fields.small()? > 1 {
            return Err(fields.error("the version is unknown"));
        }
        let algorithm = public(fields.element()?);
        let private = fields.take(OCTET_STRING)?;
        let _attributes = fields.optional(context(0))?;
        // [1] IMPLICIT BIT STRING, whose first byte counts the unused bits.
        let public = (fields.optional(0x81)?).map(|bits| public(bits.get(1..).unwrap_or_default()));
        fields.finish()?;
        Ok(Self {
            algorithm,
            private,
            public,
        })
    }

    pub fn algorithm(&self) -> Result<Algorithm<'_>> {
        Reader::new(&self.algorithm, Self::WHAT).algorithm()
    }
}

pub(crate) fn pkcs8(der: &[u8], options: &LoadOptions) -> Result<Key> {
    let info = PrivateKeyInfo::parse(der)?;
    let key = secret_key(&info.algorithm()?, info.private, options)?;
    if let Some(stored) = &info.public {
        let stored = public_key(&info.algorithm()?, stored, options);
        if !stored.is_ok_and(|stored| key.is_same_pair(&stored)) {
            return Err(Error::KeyMismatch);
        }
    }
    Ok(key)
}

/// The algorithm and the key of a SubjectPublicKeyInfo.
pub(crate) fn split_spki(der: &[u8]) -> Result<(Algorithm<'_>, &[u8])> {
    let mut fields = Reader::whole_sequence(der, "public key")?;
    let parts = (fields.algorithm()?, fields.bit_string()?);
    fields.finish().map(|()| parts)
}

pub(crate) fn spki(der: &[u8], options: &LoadOptions) -> Result<Key> {
    let (algorithm, bits) = split_spki(der)?;
    public_key(&algorithm, bits, options)
}

pub(crate) fn is_ec(algorithm: &Algorithm) -> bool {
    [oids::EC_PUBLIC_KEY, oids::EC_DH, oids::EC_MQV].contains(&algorithm.oid)
}

/// The key in the OCTET STRING of PKCS#8.
fn secret_key(algorithm: &Algorithm, octets: &[u8], options: &LoadOptions) -> Result<Key> {
    if is_ec(algorithm) {
        return ec_secret_key(algorithm.parameters, octets, options).map(Key::Secret);
    }
    #[cfg(feature = "dstu")]
    if let Some(scheme) = Scheme::of(&algorithm.oid) {
        return scheme.secret_key(algorithm.parameters, octets, options);
    }
    Err(oids::refuse("key algorithm", &algorithm.oid))
}

/// The key in the BIT STRING of a SubjectPublicKeyInfo.
fn public_key(algorithm: &Algorithm, bits: &[u8], options: &LoadOptions) -> Result<Key> {
    if is_ec(algorithm) {
        let curve = options.settle(parameters::read(algorithm.parameters, options)?)?;
        return PublicKey::from_bytes(&curve, bits).map(Key::Public);
    }
    #[cfg(feature = "dstu")]
    if let Some(scheme) = Scheme::of(&algorithm.oid) {
        return scheme.public_key(algorithm.parameters, bits, options);
    }
    Err(oids::refuse("key algorithm", &algorithm.oid))
}

/// An ECPrivateKey. `outer` holds the parameters that PKCS#8 put around it, if any.
fn ec_secret_key(outer: &[u8], der: &[u8], options: &LoadOptions) -> Result<SecretKey> {
    let mut named = parameters::read(outer, options)?;
    let fields = sec1::parse(der)?;
    if fields.parameters != outer
        && let Some(inner) = parameters::read(&fields.parameters, options)?
    {
        named.get_or_insert(inner.clone()).same(&inner)?;
    }
    let key = SecretKey::from_bytes(&options.settle(named)?, fields.scalar)?;
    let is_right = |stored: Vec<u8>| {
        PointForm::of(&stored).is_some_and(|form| *key.public.to_bytes(form) == stored)
    };
    if !fields.public.is_none_or(is_right) {
        return Err(Error::KeyMismatch);
    }
    Ok(key)
}

impl SecretKey {
    /// Reads a PKCS#8 or SEC 1 key, in PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::load_with(data, &LoadOptions::new())
    }

    /// As [`load`](Self::load), for keys that are encrypted, raw or on a custom curve.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        let file = KeyFile::read(data, options)?;
        match (file.format, file.into_secret()?) {
            (_, Key::Secret(key)) => Ok(key),
            #[cfg(feature = "dstu")]
            (KeyFormat::Raw, Key::DstuSecret(key)) => {
                Self::from_bytes(key.curve(), &key.to_bytes())
            }
            (_, other) => Err(other.instead_of("an ECDSA or ECDH private key")),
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
        // It is a SEC 1 point on a DSTU curve too, where a `Key` could be in that standard's form.
        if items[0].kind == Kind::RawPoint {
            return Self::from_bytes(&options.settle(None)?, &items[0].bytes);
        }
        match KeyFile::choose(&mut items, options)?.key.into_public() {
            Key::Public(key) => Ok(key),
            other => Err(other.instead_of("an ECDSA or ECDH public key")),
        }
    }
}
