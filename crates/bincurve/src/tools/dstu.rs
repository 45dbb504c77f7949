//! Describing the keys and signatures of DSTU 4145.

use alloc::vec::Vec;

use crate::asn1::{Algorithm, OCTET_STRING, Reader};
use crate::keyfile::dstu::Suite;
use crate::keyfile::dstu_parameters as parameters;
use crate::load::item::items;
use crate::load::signature::signature_bytes;
use crate::scheme::dstu::{ByteOrder, Signature};
use crate::{Curve, Error, Inspection, LoadOptions, PointForm, Result, Value};

impl Inspection {
    /// Adds what the algorithm of a key says, if it is DSTU 4145.
    pub(crate) fn dstu_algorithm(&mut self, key: &Algorithm, options: &LoadOptions) -> Result<()> {
        let Some(Suite { order, .. }) = Suite::of(&key.oid) else {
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
    let (bytes, encoding) = signature_bytes(data).ok()?;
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
