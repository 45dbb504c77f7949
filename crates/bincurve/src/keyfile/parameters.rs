//! ECParameters (SEC 1, appendix C.2): a curve's identifier, or the curve in full.

use alloc::string::ToString;
use alloc::vec::Vec;

use crate::asn1::{self, BIT_STRING, NULL, OCTET_STRING, OID, Reader, SEQUENCE, oids, tlv};
use crate::base::bytes::Buffer;
use crate::base::limits;
use crate::{Curve, CurveParameters, Error, LoadOptions, Result, SaveOptions};

/// The curve of one DER element. `None` if it is empty or NULL, which leaves the curve implicit.
pub(crate) fn read(der: &[u8], options: &LoadOptions) -> Result<Option<Curve>> {
    let mut reader = Reader::new(der, "curve parameters");
    let curve = match reader.peek() {
        None | Some(NULL) => return Ok(None),
        Some(OID) => {
            let oid = reader.oid()?;
            Curve::from_oid(&oid.to_string()).map_err(|error| match error {
                Error::UnknownCurve { .. } => Error::unknown_oid("curve", &oid),
                error => error,
            })?
        }
        _ => read_explicit(reader.sequence()?, options)?,
    };
    reader.finish()?;
    Ok(Some(curve))
}

fn read_explicit(mut fields: Reader, options: &LoadOptions) -> Result<Curve> {
    if !(1..=3).contains(&fields.small()?) {
        return Err(fields.error("the version is unknown"));
    }
    let exponents = read_field(fields.sequence()?)?;
    let mut equation = fields.sequence()?;
    let (a, b) = (equation.take(OCTET_STRING)?, equation.take(OCTET_STRING)?);
    // The seed that b came from proves nothing that validation needs.
    equation.optional(BIT_STRING)?;
    equation.finish()?;
    let (generator, order) = (fields.take(OCTET_STRING)?, fields.unsigned()?);
    let has_cofactor = fields.peek() == Some(asn1::INTEGER);
    let cofactor = has_cofactor.then(|| fields.small()).transpose()?;
    // The hash that went with the seed.
    fields.optional(SEQUENCE)?;
    fields.finish()?;
    // OpenSSL writes zero for a cofactor that it does not know.
    let parameters = CurveParameters::new(&exponents, a, b, generator, order)
        .cofactor(cofactor.filter(|&h| h != 0));
    Curve::from_parameters(&parameters, options.allows_custom())
}

/// The exponents of a FieldID's polynomial, descending.
fn read_field(mut id: Reader) -> Result<Vec<usize>> {
    match id.oid()? {
        oids::BINARY_FIELD => {}
        oids::PRIME_FIELD => {
            let what = "prime curves, and these explicit parameters are of one";
            return Err(Error::Unsupported { what });
        }
        other => return Err(Error::unknown_oid("kind of field", &other)),
    }
    let mut field = id.sequence()?;
    id.finish()?;
    let m = field.small()?;
    Error::check_limit("the field's degree", limits::MAX_DEGREE as u64, m)?;
    let mut exponents = alloc::vec![0];
    match field.oid()? {
        oids::TRINOMIAL => exponents.push(field.small()?),
        oids::PENTANOMIAL => {
            let mut terms = field.sequence()?;
            exponents.extend([terms.small()?, terms.small()?, terms.small()?]);
            terms.finish()?;
        }
        oids::NORMAL_BASIS => {
            let what = "curves in a normal basis";
            return Err(Error::Unsupported { what });
        }
        other => return Err(Error::unknown_oid("basis", &other)),
    }
    field.finish()?;
    exponents.push(m);
    // An exponent that is too large stays so, and the field refuses it.
    let narrow = |&exponent| usize::try_from(exponent).unwrap_or(usize::MAX);
    Ok(exponents.iter().rev().map(narrow).collect())
}

/// A curve's identifier, or its parameters if they are asked for or it has none.
pub(crate) fn write(curve: &Curve, options: &SaveOptions) -> Result<Buffer> {
    if let Some(oid) = curve.oid().filter(|_| !options.explicit_parameters) {
        return Ok(asn1::oid(&asn1::ObjectIdentifier::new_unwrap(oid)));
    }
    let (basis, terms) = write_terms(curve)?;
    let field = tlv(
        SEQUENCE,
        &[&small(curve.degree()), &asn1::oid(&basis), &terms],
    );
    let [a, b, generator] = [
        curve.a(),
        curve.b(),
        curve.generator()?.to_bytes(options.point_form),
    ]
    .map(|bytes| tlv(OCTET_STRING, &[&bytes]));
    let fields: [&[u8]; 6] = [
        &small(1),
        &tlv(SEQUENCE, &[&asn1::oid(&oids::BINARY_FIELD), &field]),
        &tlv(SEQUENCE, &[&a, &b]),
        &generator,
        &asn1::unsigned(&curve.order()),
        &asn1::unsigned(&curve.cofactor().to_be_bytes()),
    ];
    Ok(tlv(SEQUENCE, &fields))
}

fn small(value: usize) -> Buffer {
    asn1::unsigned(&value.to_be_bytes())
}

/// The kind of the polynomial, and the exponents of its middle terms.
pub(crate) fn write_terms(curve: &Curve) -> Result<(asn1::ObjectIdentifier, Buffer)> {
    Ok(match curve.field().exponents().collect::<Vec<_>>()[..] {
        [_, k, _] => (oids::TRINOMIAL, small(k)),
        [_, k3, k2, k1, _] => (
            oids::PENTANOMIAL,
            tlv(SEQUENCE, &[&small(k1), &small(k2), &small(k3)]),
        ),
        _ => {
            let what = "key files for a polynomial with more than five terms, which SEC 1 forbids";
            return Err(Error::Unsupported { what });
        }
    })
}
