//! Describing a file, whether or not it can be used.

use alloc::vec::Vec;

use crate::asn1::{OID, SEQUENCE};
use crate::base::wiping::Depth;
use crate::keyfile::read::{PrivateKeyInfo, is_ec, split_spki};
use crate::keyfile::{parameters, sec1};
use crate::load::coordinates::is_misordered;
use crate::load::item::{Item, Kind, items};
use crate::load::keys::load;
use crate::load::signature::signature_bytes;
use crate::{
    ByteOrder, Certificate, Curve, Error, KeyFile, KeyFormat, LoadOptions, PointForm, Result,
    Signature, SignatureFormat, Value, VerifyingKey,
};

/// What a file holds, from [`inspect`]. It has no secret in it.
#[derive(Clone, Debug)]
pub struct Inspection {
    kind: &'static str,
    fields: Vec<(&'static str, Value)>,
    problem: Option<Error>,
}

impl Inspection {
    /// Such as `private key`, `public key`, `certificate`, `certificate bundle`,
    /// `certificate request`, `revocation list`, `zigbee certificate`, `curve parameters` or `signature`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// What could be read, in a good order for display. The keys are stable, in snake case.
    pub fn fields(&self) -> &[(&'static str, Value)] {
        &self.fields
    }

    /// Why the file cannot be used, if it cannot. A certificate's signature is not checked.
    pub fn problem(&self) -> Option<&Error> {
        self.problem.as_ref()
    }

    /// Collects the fields that `describe` adds before it ends or fails.
    pub(crate) fn of(kind: &'static str, describe: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut inspection = Self {
            kind,
            fields: Vec::new(),
            problem: None,
        };
        inspection.problem = describe(&mut inspection).err();
        inspection
    }

    /// Whether the file can be used. `None` for a signed message, and if a key was not checked, as
    /// for want of a password.
    pub fn is_valid(&self) -> Option<bool> {
        match self.problem {
            // Of these, "valid" would be read as a verdict on the signatures.
            None if [
                "signed message",
                "transport",
                "signed XML",
                "container",
                "pdf",
            ]
            .contains(&self.kind) =>
            {
                None
            }
            None => Some(true),
            Some(
                Error::PasswordRequired
                | Error::WrongPassword
                | Error::KeyPasswordRequired
                | Error::WrongKeyPassword
                | Error::UnknownEntry
                | Error::CustomCurve,
            ) => None,
            Some(_) => Some(false),
        }
    }

    /// The whole description, with the keys of `bincurve inspect --json`.
    pub fn to_value(&self) -> Value {
        let problem = self.problem.as_ref().map_or(Value::Null, Value::text);
        let fields = [("kind", Value::text(self.kind))]
            .into_iter()
            .chain(self.fields.clone());
        let valid = self.is_valid().map_or(Value::Null, Value::Flag);
        Value::Record(
            fields
                .chain([("valid", valid), ("problem", problem)])
                .collect(),
        )
    }

    /// Adds a field, unless it is there already.
    pub(crate) fn push(&mut self, key: &'static str, value: Value) {
        if self.fields.iter().all(|field| field.0 != key) {
            self.fields.push((key, value));
        }
    }

    pub(crate) fn curve(&mut self, curve: &Curve) {
        self.push("curve", Value::text(curve));
        if let Some(name) = curve.nist_name() {
            self.push("nist_name", Value::text(name));
        }
        self.push("degree", Value::Number(curve.degree() as u64));
        self.push("security_bits", Value::Number(curve.security_bits() as u64));
        self.push("standing", Value::text(curve.standing().name()));
        if let Some(weakness) = curve.weakness() {
            self.push("warning", Value::text(weakness));
        }
    }

    fn parameters(&mut self, der: &[u8], options: &LoadOptions) -> Result<()> {
        let form = match der.first() {
            Some(&OID) => "named",
            Some(&SEQUENCE) => "explicit",
            _ => "absent",
        };
        self.push("parameters", Value::text(form));
        if let Some(curve) = parameters::read(der, options)? {
            self.curve(&curve);
        }
        Ok(())
    }

    fn point(&mut self, encoded: &[u8]) {
        if let Some(form) = PointForm::of(encoded) {
            self.push("point_form", Value::text(form));
        }
    }

    fn sec1(&mut self, outer: &[u8], der: &[u8], options: &LoadOptions) -> Result<()> {
        let key = sec1::parse(der)?;
        self.parameters(
            if outer.is_empty() {
                &key.parameters
            } else {
                outer
            },
            options,
        )?;
        self.point(&key.public.unwrap_or_default());
        Ok(())
    }

    pub(super) fn spki(&mut self, der: &[u8], options: &LoadOptions) -> Result<()> {
        let (algorithm, point) = split_spki(der)?;
        if is_ec(&algorithm) {
            self.parameters(algorithm.parameters, options)?;
            self.point(point);
        }
        #[cfg(feature = "dstu")]
        self.dstu_algorithm(&algorithm, options)?;
        Ok(())
    }

    pub(crate) fn public_key(&mut self, key: &VerifyingKey) {
        self.curve(key.curve());
        let point = key.to_point().to_bytes(PointForm::Uncompressed);
        self.push("public_key", Value::hex(&point));
        if key.scheme().has_byte_order() {
            let compressed = key.to_bytes(PointForm::Compressed, ByteOrder::Little);
            self.push("compressed_public_key", Value::hex(&compressed));
        }
    }

    /// Describes the first item from its outside in, so that a fault leaves the most to show.
    fn key(&mut self, items: &mut [Item], format: KeyFormat, options: &LoadOptions) -> Result<()> {
        let item = &mut items[0];
        self.push("format", Value::text(format.name()));
        self.push("encoding", Value::text(item.encoding.name()));
        if item.kind.is_secret() {
            self.push("encrypted", Value::Flag(item.was_encrypted));
        }
        item.unlock(options)?;
        match item.kind {
            Kind::Pkcs8 => {
                let info = PrivateKeyInfo::parse(&item.bytes)?;
                let algorithm = info.algorithm()?;
                if is_ec(&algorithm) {
                    self.sec1(algorithm.parameters, info.private, options)?;
                }
                #[cfg(feature = "dstu")]
                self.dstu_algorithm(&algorithm, options)?;
            }
            Kind::Sec1 => self.sec1(&[], &item.bytes, options)?,
            Kind::Spki => self.spki(&item.bytes, options)?,
            Kind::Certificate => self.certificate(&Certificate::from_der(&item.bytes)?, options)?,
            Kind::RawPoint => self.point(&item.bytes),
            _ => {}
        }
        #[cfg(feature = "ciphers")]
        if items[0].kind.is_secret()
            && let Ok(store) = crate::KeyStore::of_items(items, options)
            && store.entries > 1
        {
            self.push("keys", super::stores::keys(&store)?);
        }
        let file = KeyFile::choose(items, options)?;
        if let Some(restriction) = file.restriction() {
            self.push("only_for", Value::text(restriction));
        }
        self.public_key(&file.verifying_key());
        Ok(())
    }

    fn signature(&mut self, data: &[u8], options: &LoadOptions) -> Result<()> {
        let (bytes, encoding) = signature_bytes(data)?;
        self.push("encoding", Value::text(encoding.name()));
        let (signature, format) = match &options.curve {
            Some(curve) => Signature::detect(curve, data)?,
            None => (Signature::from_der(&bytes)?, SignatureFormat::Der),
        };
        self.push("format", Value::text(format.name()));
        let possible = |curve: &Curve| signature.check_range(curve.group().order()).is_ok();
        let in_range = match &options.curve {
            Some(curve) => possible(curve),
            None => Curve::all().any(|curve| possible(&curve)),
        };
        // Raw bytes that are no signature may be a private key on a curve of twice the size.
        if in_range || format == SignatureFormat::Der {
            self.push("r", Value::hex(&signature.r()));
            self.push("s", Value::hex(&signature.s()));
        }
        let reason = "r and s must be from 1 to n - 1";
        (in_range.then_some(())).ok_or(Error::malformed("signature", reason))
    }
}

/// Describes a file if it is of its kind, and otherwise gives `None`.
type Describer = fn(&[u8], &LoadOptions) -> Option<Result<Inspection>>;

/// The kinds of file that have a module of their own, in the order that they are tried.
const DESCRIBERS: &[Describer] = &[
    #[cfg(any(feature = "xades", feature = "pades"))]
    super::containers::describe,
    #[cfg(feature = "ciphers")]
    super::stores::describe,
    #[cfg(feature = "zigbee")]
    |data, options| super::zigbee::inspect(data, options).map(Ok),
    #[cfg(feature = "dstu")]
    |data, options| super::dstu::inspect_signature(data, options).map(Ok),
    #[cfg(feature = "pki")]
    super::evidence::describe,
    super::certificates::describe,
    #[cfg(feature = "std")]
    super::messages::describe,
];

/// Describes a key, a certificate, a signature or any other file that bincurve reads, and says
/// whether it can be used. Fails only if the file is none of these.
///
/// A raw key or signature is recognised only with [`LoadOptions::curve`].
pub fn inspect(data: &[u8], options: &LoadOptions) -> Result<Inspection> {
    Depth::LONG.run(|| {
        let found = items(data, options.curve.as_ref());
        // The other readers would take a raw private key's first bytes for a tag and a length, and
        // branch on them. A point that lies on the curve is no signature either, whatever its length.
        let is_raw_key = match found.as_deref() {
            Ok([item, ..]) if item.kind == Kind::RawPoint => load(item, options).is_ok(),
            Ok(items) => items[0].kind == Kind::RawScalar,
            Err(error) if is_misordered(error) => return Err(error.clone()),
            Err(_) => false,
        };
        if !is_raw_key
            && let Some(description) = DESCRIBERS
                .iter()
                .find_map(|describe| describe(data, options))
        {
            return description;
        }
        let signature = || Inspection::of("signature", |out| out.signature(data, options));
        // A raw signature may start as a point does, but it has a length of its own.
        let is_other =
            is_raw_key || (found.as_ref()).is_ok_and(|items| items[0].kind != Kind::RawPoint);
        if !is_other && (options.curve.iter()).any(|curve| Signature::detect(curve, data).is_ok()) {
            return Ok(signature());
        }
        let mut items = found?;
        let kind = items[0].kind.clone();
        match (KeyFormat::of(&kind), &kind) {
            (Some(format), _) => {
                let name = match kind {
                    Kind::Certificate => "certificate",
                    _ if kind.is_secret() => "private key",
                    _ => "public key",
                };
                Ok(Inspection::of(name, |out| {
                    out.key(&mut items, format, options)
                }))
            }
            (_, Kind::Parameters) => Ok(Inspection::of("curve parameters", |out| {
                out.push("encoding", Value::text(items[0].encoding.name()));
                out.parameters(&items[0].bytes, options)
            })),
            (_, Kind::Signature) => Ok(signature()),
            _ => Err(kind.instead_of("a key, a certificate or a signature")),
        }
    })
}
