//! Key files, certificates and signature files.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::{ByteOrder, PublicKey, SecretKey, Signature, parameters};
use crate::asn1::{
    self, Algorithm, INTEGER, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, tlv,
};
use crate::bytes::Buffer;
use crate::chars::{is, layout, prefix_mask};
use crate::files::item::{Item, Kind, items};
use crate::files::{detect, save, sec1, text};
use crate::{
    Curve, Encoding, Error, Hash, Inspection, Key, KeyFile, KeyFormat, LoadOptions, PointForm,
    Result, SaveOptions, Value,
};

pub(super) const NORMAL_BASIS: Error = Error::Unsupported {
    what: "DSTU 4145 in a normal basis",
};

const OTHER_SCHEME: Error = Error::WrongKind {
    expected: "a DSTU 4145 key",
    found: "an ECDSA or ECDH key",
};

/// What an algorithm identifier says. Keys and signatures use the same ones.
#[derive(Clone, Copy)]
pub(crate) struct Scheme {
    pub hash: Hash,
    pub order: ByteOrder,
}

const LITTLE: &str = "1.2.804.2.1.1.1.1.3.1.1";
const BIG: &str = "1.2.804.2.1.1.1.1.3.1.1.1.1";

impl Scheme {
    pub fn of(oid: &ObjectIdentifier) -> Option<Self> {
        let (hash, order) = match oid.to_string().as_str() {
            LITTLE => (Hash::Gost34311, ByteOrder::Little),
            BIG => (Hash::Gost34311, ByteOrder::Big),
            "1.2.804.2.1.1.1.1.3.6.1.1" => (Hash::Kupyna256, ByteOrder::Little),
            "1.2.804.2.1.1.1.1.3.6.2.1" => (Hash::Kupyna384, ByteOrder::Little),
            "1.2.804.2.1.1.1.1.3.6.3.1" => (Hash::Kupyna512, ByteOrder::Little),
            _ => return None,
        };
        Some(Self { hash, order })
    }

    /// Such as `dstu4145-with-gost34311`.
    pub fn name(self) -> String {
        match self.order {
            ByteOrder::Little => alloc::format!("dstu4145-with-{}", self.hash),
            ByteOrder::Big => alloc::format!("dstu4145-big-endian-with-{}", self.hash),
        }
    }

    /// Checks the signature of a certificate or a CMS signer, which may be bare or wrapped.
    pub fn verify(self, key: &PublicKey, digest: &[u8], signature: &[u8]) -> Result<()> {
        let mut readings = both_forms(signature, self.order).peekable();
        if readings.peek().is_none() {
            Signature::from_raw(signature, self.order)?;
        }
        let valid = readings.any(|signature| key.verify_digest(digest, &signature).is_ok());
        valid.then_some(()).ok_or(Error::InvalidSignature)
    }

    /// The key in the BIT STRING of a SubjectPublicKeyInfo.
    pub fn public_key(self, parameters: &[u8], bits: &[u8], options: &LoadOptions) -> Result<Key> {
        let curve = options.settle(parameters::read(parameters, self.order, options)?)?;
        let mut reader = Reader::new(bits, "DSTU 4145 public key");
        let compressed = reader.take(OCTET_STRING)?;
        reader.finish()?;
        PublicKey::from_bytes(&curve, compressed, self.order).map(Key::DstuPublic)
    }

    /// The key in the OCTET STRING of PKCS#8: an ECPrivateKey, or a bare scalar.
    pub fn secret_key(self, outer: &[u8], octets: &[u8], options: &LoadOptions) -> Result<Key> {
        let mut named = parameters::read(outer, self.order, options)?;
        if !is_sec1(octets) {
            let mut scalar = Buffer::new(octets.to_vec());
            self.order.arrange(&mut scalar);
            return SecretKey::from_bytes(&options.settle(named)?, &scalar).map(Key::DstuSecret);
        }
        let fields = sec1::parse(octets)?;
        if fields.parameters != outer
            && let Some(inner) = parameters::read(&fields.parameters, self.order, options)?
        {
            named.get_or_insert(inner.clone()).same(&inner)?;
        }
        let key = SecretKey::from_bytes(&options.settle(named)?, fields.scalar)?;
        // Bouncy Castle copies the public key's own encoding, whatever the private key's OID.
        let is_right = |stored: Vec<u8>| {
            let is_in = |order| *key.public.wrapped(order) == stored;
            ByteOrder::BOTH.into_iter().any(is_in)
                || PointForm::of(&stored).is_some_and(|form| *key.public.0.to_bytes(form) == stored)
        };
        if !fields.public.is_none_or(is_right) {
            return Err(Error::KeyMismatch);
        }
        Ok(Key::DstuSecret(key))
    }
}

/// Whether a private key opens as an ECPrivateKey does. A bare scalar does so less than once in
/// 2^38 times, and only that answer is revealed.
fn is_sec1(octets: &[u8]) -> bool {
    const VERSION: &[u8] = &[INTEGER, 1, 1, OCTET_STRING];
    let version_at = |at| prefix_mask(octets.get(at..).unwrap_or_default(), VERSION);
    matches!(*octets, [tag, length, ..] if layout(
        is(tag, SEQUENCE)
            & (is(length, (octets.len() - 2) as u8) & version_at(2)
                | is(length, 0x81) & version_at(3)
                | is(length, 0x82) & version_at(4))
    ))
}

/// A bare signature may look like a wrapped one, so both readings count.
fn both_forms(bytes: &[u8], order: ByteOrder) -> impl Iterator<Item = Signature> + use<> {
    let readings = [Signature::from_der, Signature::from_raw].map(|read| read(bytes, order));
    readings.into_iter().flatten()
}

/// A raw big-endian scalar, a SEC 1 point, or the standard's compressed point.
pub(crate) fn raw_key(curve: &Curve, item: &Item) -> Result<Key> {
    Ok(match item.kind {
        Kind::RawScalar => Key::DstuSecret(SecretKey::from_bytes(curve, &item.bytes)?),
        _ if item.bytes.len() == curve.field_len() => Key::DstuPublic(PublicKey::from_bytes(
            curve,
            &item.bytes,
            ByteOrder::Little,
        )?),
        _ => Key::DstuPublic(PublicKey::new(crate::PublicKey::from_bytes(
            curve,
            &item.bytes,
        )?)?),
    })
}

/// An AlgorithmIdentifier.
fn algorithm(order: ByteOrder, parameters: &[u8]) -> Buffer {
    let oid = ObjectIdentifier::new_unwrap(match order {
        ByteOrder::Little => LITTLE,
        ByteOrder::Big => BIG,
    });
    tlv(SEQUENCE, &[&asn1::oid(&oid), parameters])
}

impl SecretKey {
    /// Reads a PKCS#8 key in PEM, DER, base64 or hex. It may hold a bare scalar or, as Bouncy
    /// Castle writes it, a SEC 1 key.
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::load_with(data, &LoadOptions::new())
    }

    /// As [`load`](Self::load), for keys that are encrypted, on a custom curve, or a raw
    /// big-endian scalar.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        let file = KeyFile::read(data, options)?;
        match (file.format(), file.into_secret()?) {
            (_, Key::DstuSecret(key)) => Ok(key),
            (KeyFormat::Raw, Key::Secret(pair)) => Self::from_pair(pair),
            _ => Err(OTHER_SCHEME),
        }
    }

    fn encode(&self, options: &SaveOptions) -> Result<(&'static str, Buffer)> {
        let order = options.byte_order;
        let mut scalar = self.to_bytes();
        if order == ByteOrder::Little {
            order.arrange(scalar.as_mut_slice());
            let parameters = parameters::write(self.curve(), options)?;
            return save::pkcs8(&algorithm(order, &parameters), &scalar, options);
        }
        let parameters = crate::files::parameters::write(self.curve(), options)?;
        let public = self.public.wrapped(order);
        let inner = sec1::write_fields(&scalar, Some(&parameters), &public);
        save::pkcs8(&algorithm(order, &parameters), &inner, options)
    }

    /// The key as PKCS#8 in DER.
    ///
    /// Little-endian, the default, is the form of Ukrainian software: a bare scalar. Big-endian is
    /// Bouncy Castle's, with a SEC 1 key inside. See [`SaveOptions::byte_order`].
    pub fn to_der(&self, options: &SaveOptions) -> Result<Zeroizing<Vec<u8>>> {
        Ok(self.encode(options)?.1)
    }

    /// [`to_der`](Self::to_der) in PEM, as ASCII bytes.
    pub fn to_pem(&self, options: &SaveOptions) -> Result<Zeroizing<Vec<u8>>> {
        let (label, der) = self.encode(options)?;
        Ok(text::pem(label, &der))
    }
}

impl PublicKey {
    /// Reads a SubjectPublicKeyInfo, or takes the public key of a certificate or a private key.
    /// The file may be PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        Self::load_with(data, &LoadOptions::new())
    }

    /// As [`load`](Self::load), for keys that are encrypted, on a custom curve, or raw. A raw key
    /// is a SEC 1 point, or the standard's compressed form in little-endian order.
    pub fn load_with(data: &[u8], options: &LoadOptions) -> Result<Self> {
        let file = KeyFile::read_public(data, options)?;
        match (file.format(), file.into_key().into_public()) {
            (_, Key::DstuPublic(key)) => Ok(key),
            (KeyFormat::Raw, Key::Public(key)) => Self::new(key),
            _ => Err(OTHER_SCHEME),
        }
    }

    /// The compressed point in an OCTET STRING.
    fn wrapped(&self, order: ByteOrder) -> Buffer {
        tlv(OCTET_STRING, &[&self.to_bytes(order)])
    }

    /// The key as a SubjectPublicKeyInfo in DER.
    pub fn to_der(&self, options: &SaveOptions) -> Result<Vec<u8>> {
        let order = options.byte_order;
        let algorithm = algorithm(order, &parameters::write(self.curve(), options)?);
        Ok(save::spki(&algorithm, &self.wrapped(order)))
    }

    /// The key as a SubjectPublicKeyInfo in PEM.
    pub fn to_pem(&self, options: &SaveOptions) -> Result<String> {
        Ok(save::spki_pem(&self.to_der(options)?))
    }
}

impl Signature {
    /// Every way to read a signature file: wrapped or bare, in binary, hex or base64, and in both
    /// byte orders unless one is given. There is at least one.
    ///
    /// This is for tools whose users may not know the encoding. A protocol should state one, and
    /// call [`from_der`](Self::from_der) or [`from_raw`](Self::from_raw).
    pub fn readings(file: &[u8], order: Option<ByteOrder>) -> Result<Vec<Self>> {
        let (bytes, encoding) = detect::signature_bytes(file)?;
        if let Ok(items) = items(file, None) {
            return Err(match &items[0].kind {
                Kind::Signature => Error::WrongKind {
                    expected: "a DSTU 4145 signature",
                    found: "an ECDSA signature",
                },
                kind => kind.instead_of("a signature"),
            });
        }
        // An editor or `echo` may have ended a binary file with a newline.
        let endings: [&[u8]; 3] = [b"", b"\n", b"\r\n"];
        let count = if encoding == Encoding::Binary { 3 } else { 1 };
        let mut readings = Vec::new();
        for bytes in (endings[..count].iter()).filter_map(|end| bytes.strip_suffix(*end)) {
            for each in ByteOrder::BOTH {
                readings
                    .extend(both_forms(bytes, each).filter(|_| order.is_none_or(|o| o == each)));
            }
        }
        if readings.is_empty() {
            readings.push(Self::from_raw(&bytes, order.unwrap_or_default())?);
        }
        Ok(readings)
    }
}

impl Inspection {
    /// Adds what the algorithm of a key says, if it is DSTU 4145.
    pub(crate) fn dstu_algorithm(&mut self, key: &Algorithm, options: &LoadOptions) -> Result<()> {
        let Some(Scheme { order, .. }) = Scheme::of(&key.oid) else {
            return Ok(());
        };
        self.push("scheme", Value::text("dstu4145"));
        self.push("byte_order", Value::text(order));
        let named = parameters::are_named(key.parameters);
        let form = if named { "named" } else { "explicit" };
        self.push("parameters", Value::text(form));
        if let Some(curve) = parameters::read(key.parameters, order, options)? {
            self.curve(&curve);
            if let Some(twin) = parameters::named_twin(&curve).filter(|_| curve.is_custom()) {
                self.push("base_curve", Value::text(twin));
                let base = curve.generator()?.to_bytes(PointForm::Uncompressed);
                self.push("base_point", Value::hex(&base));
            }
        }
        Ok(())
    }
}

/// Describes the file if it is a signature in an OCTET STRING or, with a DSTU curve, a bare one.
/// Nothing in it gives its byte order, so it is shown as little-endian if it can be.
pub(crate) fn inspect_signature(data: &[u8], options: &LoadOptions) -> Option<Inspection> {
    // A short key file may be as long as a signature, and must not be shown as one.
    if items(data, None).is_ok() {
        return None;
    }
    let (bytes, encoding) = detect::signature_bytes(data).ok()?;
    let is_dstu = |curve: &Curve| curve.standing() == crate::Standing::Dstu;
    let curves: Vec<_> = match &options.curve {
        Some(curve) => [curve.clone()].into_iter().filter(is_dstu).collect(),
        None => Curve::all().filter(is_dstu).collect(),
    };
    // Much shorter, and it may be a raw private key, which must not be shown.
    let fits = |len: usize, curve: &Curve| len.abs_diff(2 * curve.order_len()) <= 4;
    let wrapped = Reader::new(&bytes, "").take(OCTET_STRING).ok();
    let wrapped = wrapped.filter(|_| Signature::from_der(&bytes, ByteOrder::Little).is_ok());
    let (format, raw) = match wrapped {
        Some(raw) => ("der", raw),
        None if options.curve.is_some() => ("raw", &bytes[..]),
        None => return None,
    };
    let curves: Vec<_> = (curves.into_iter().filter(|curve| fits(raw.len(), curve))).collect();
    if curves.is_empty() || raw.len() % 2 == 1 {
        return None;
    }
    Some(Inspection::of("signature", |out| {
        out.push("encoding", Value::text(encoding.name()));
        out.push("format", Value::text(format));
        out.push("scheme", Value::text("dstu4145"));
        for order in ByteOrder::BOTH {
            let signature = Signature::from_raw(raw, order)?;
            let in_range = |curve: &Curve| signature.0.check_range(curve.group().order());
            if curves.iter().any(|curve| in_range(curve).is_ok()) {
                out.push("assumed_byte_order", Value::text(order));
                out.push("r", Value::hex(&signature.r()));
                out.push("s", Value::hex(&signature.s()));
                return Ok(());
            }
        }
        let reason = "r and s must be from 1 to n - 1";
        Err(Error::malformed("signature", reason))
    }))
}
