//! The parameters in a key file.
//!
//! ```text
//! DSTU4145Params ::= SEQUENCE { CHOICE { OBJECT IDENTIFIER, ECBinary }, dke OCTET STRING OPTIONAL }
//! ECBinary ::= SEQUENCE { version [0] INTEGER DEFAULT 0, f BinaryField, a INTEGER,
//!                         b OCTET STRING, n INTEGER, bp OCTET STRING }
//! BinaryField ::= SEQUENCE { m INTEGER, CHOICE { k INTEGER, SEQUENCE { k, j, l INTEGER } } OPTIONAL }
//! ```
//!
//! Bouncy Castle's private keys have X9.62's ECParameters in their place.

use alloc::vec::Vec;

use bincurve_arith::{Affine, words};
use bincurve_sbox::gost28147::DKE_1;

use super::parameters as x962;
use crate::asn1::{self, INTEGER, OCTET_STRING, OID, Reader, SEQUENCE, context, tlv};
use crate::base::backend;
use crate::base::bytes::{Buffer, integer};
use crate::base::limits;
use crate::scheme::dstu::{ByteOrder, point};
use crate::{
    Bytes, Curve, CurveParameters, Error, Field, LoadOptions, Result, SaveOptions, Standing,
};

const WHAT: &str = "DSTU 4145 parameters";

/// Whether the parameters name their curve, and do not spell it out.
pub(crate) fn are_named(der: &[u8]) -> bool {
    let first = Reader::whole_sequence(der, WHAT).map_or(der, |fields| fields.rest());
    first.first() == Some(&OID)
}

/// The curve of one DER element. `None` if it is empty or NULL.
///
/// A named curve with another base point needs no leave from `options`: the standard allows it.
pub(crate) fn read(der: &[u8], order: ByteOrder, options: &LoadOptions) -> Result<Option<Curve>> {
    if der.first() != Some(&SEQUENCE) {
        return x962::read(der, options);
    }
    let mut fields = Reader::whole_sequence(der, WHAT)?;
    let curve = match fields.peek() {
        Some(INTEGER) => return read_x962(der, options),
        Some(OID) => x962::read(fields.element()?, options)?,
        _ => Some(read_explicit(fields.sequence()?, order, options)?),
    };
    if (fields.optional(OCTET_STRING)?).is_some_and(|s_box| s_box != DKE_1) {
        let what = "a GOST 34.311 S-box (DKE) other than the default, DKE No. 1";
        return Err(Error::Unsupported { what });
    }
    fields.finish().map(|()| curve)
}

/// The named curve that differs from `curve` in its base point at most.
pub(crate) fn named_twin(curve: &Curve) -> Option<Curve> {
    let shape = |curve: &Curve| (curve.b(), curve.a(), curve.order(), curve.field());
    let wanted = shape(curve);
    Curve::all().find(|named| shape(named) == wanted)
}

fn read_x962(der: &[u8], options: &LoadOptions) -> Result<Option<Curve>> {
    match x962::read(der, &options.clone().allow_custom_curve(true))? {
        Some(curve) if !options.allows_custom() && named_twin(&curve).is_none() => {
            Err(Error::CustomCurve)
        }
        curve => Ok(curve),
    }
}

/// The exponents of a BinaryField, descending.
fn read_field(mut fields: Reader) -> Result<Vec<usize>> {
    let m = fields.small()?;
    Error::check_limit("the field's degree", limits::MAX_DEGREE as u64, m)?;
    if m % 2 == 0 {
        return Err(Error::parameters("the field's degree is even"));
    }
    let mut terms = match fields.peek() {
        None => return Err(super::dstu::NORMAL_BASIS),
        Some(SEQUENCE) => {
            let mut list = fields.sequence()?;
            let terms = alloc::vec![list.small()?, list.small()?, list.small()?];
            list.finish().map(|()| terms)?
        }
        _ => alloc::vec![fields.small()?],
    };
    fields.finish()?;
    // Writers disagree on the order of a pentanomial's terms.
    terms.sort_unstable_by(|a, b| b.cmp(a));
    // A term that is too large stays so, and the field refuses it.
    let all = [m].into_iter().chain(terms).chain([0]);
    Ok(all.map(|exponent| exponent.min(m) as usize).collect())
}

fn read_explicit(mut fields: Reader, order: ByteOrder, options: &LoadOptions) -> Result<Curve> {
    if (fields.optional(context(0))?).is_some_and(|version| version != [INTEGER, 1, 0]) {
        return Err(fields.error("the version is unknown"));
    }
    let exponents = read_field(fields.sequence()?)?;
    let a = match fields.small()? {
        0 => words::ZERO,
        1 => words::ONE,
        _ => return Err(Error::parameters("a is neither 0 nor 1")),
    };
    let (b, n) = (fields.take(OCTET_STRING)?, fields.unsigned()?);
    let base = fields.take(OCTET_STRING)?;
    fields.finish()?;

    // Real certificates spell out a named curve. Knowing it saves all validation.
    let on_field = |curve: &Curve| curve.field().exponents().eq(exponents.iter().copied());
    let candidates: Vec<_> = Curve::all().filter(on_field).collect();
    let Field(field) = match candidates.first() {
        Some(curve) => curve.field(),
        None => Field::new(&exponents)?,
    };
    let named_in = |order| {
        let stated = (a, point::element(&field, b, order).ok()?, integer(n)?);
        let found = candidates.iter().find(|curve| {
            let group = curve.group();
            (*group.a(), *group.b(), *group.order().n()) == stated
        });
        Some((order, Some(found?)))
    };
    // Bouncy Castle rewrites a little-endian key as big-endian, but leaves its parameters as they
    // were. A named curve's b shows that beyond doubt.
    let (order, named) =
        (named_in(order).or_else(|| named_in(ByteOrder::Little))).unwrap_or((order, None));
    let b = point::element(&field, b, order)
        .map_err(|_| Error::parameters("b is not an element of the field"))?;
    let base: Affine = point::element(&field, base, order)
        .and_then(|x| point::decompress(backend::current()?, &field, [&a, &b], x))
        .map_err(|_| Error::parameters("the base point is not a point of the subgroup"))?;
    if let Some(curve) = named {
        return curve.with_generator(&base);
    }

    let len = field.degree().div_ceil(8);
    let mut generator = Bytes::from_slice(&[4]);
    generator.push_words(&base.x, len);
    generator.push_words(&base.y, len);
    let [a, b] = [a, b].map(|value| Bytes::from_words(&value, len));
    let parameters = CurveParameters::new(&exponents, &a, &b, &generator, n);
    Curve::from_parameters(&parameters, options.allows_custom())
}

/// DSTU4145Params. They can name only the standard's own curves.
pub(crate) fn write(curve: &Curve, options: &SaveOptions) -> Result<Buffer> {
    let definition = if curve.standing() == Standing::Dstu && !options.explicit_parameters {
        x962::write(curve, options)?
    } else {
        write_explicit(curve, options.byte_order)?
    };
    let s_box = tlv(OCTET_STRING, &[&DKE_1]);
    Ok(tlv(SEQUENCE, &[&definition, &s_box]))
}

fn write_explicit(curve: &Curve, order: ByteOrder) -> Result<Buffer> {
    let degree = asn1::unsigned(&curve.degree().to_be_bytes());
    let fields: [&[u8]; 5] = [
        &tlv(SEQUENCE, &[&degree, &x962::write_terms(curve)?.1]),
        &asn1::unsigned(&curve.a()),
        &tlv(OCTET_STRING, &[&order.arranged(&curve.b())]),
        &asn1::unsigned(&curve.order()),
        &tlv(
            OCTET_STRING,
            &[&point::compress(&curve.generator()?, order)],
        ),
    ];
    Ok(tlv(SEQUENCE, &fields))
}
