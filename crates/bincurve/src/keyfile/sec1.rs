//! ECPrivateKey (SEC 1, appendix C.4), alone or inside PKCS#8.

use alloc::vec::Vec;

use crate::asn1::{self, OCTET_STRING, Reader, SEQUENCE, context, tlv};
use crate::base::bytes::{Buffer, public};
use crate::{PointForm, Result, SecretKey};

pub(crate) struct EcPrivateKey<'a> {
    pub scalar: &'a [u8],
    /// A whole element, or nothing.
    pub parameters: Vec<u8>,
    pub public: Option<Vec<u8>>,
}

pub(crate) fn parse(der: &[u8]) -> Result<EcPrivateKey<'_>> {
    const WHAT: &str = "SEC 1 private key";
    let mut fields = Reader::whole_sequence(der, WHAT)?;
    if fields.small()? != 1 {
        return Err(fields.error("the version is unknown"));
    }
    let scalar = fields.take(OCTET_STRING)?;
    let parameters = public(fields.optional(context(0))?.unwrap_or_default());
    let read_point = |content| {
        let mut reader = Reader::new(content, WHAT);
        let point = public(reader.bit_string()?);
        reader.finish().map(|()| point)
    };
    let public = fields.optional(context(1))?.map(read_point).transpose()?;
    fields.finish()?;
    Ok(EcPrivateKey {
        scalar,
        parameters,
        public,
    })
}

/// PKCS#8 has the parameters outside, and leaves them out here.
pub(crate) fn write(key: &SecretKey, parameters: Option<&[u8]>, form: PointForm) -> Buffer {
    write_fields(
        &key.to_bytes(),
        parameters,
        &key.public_key().to_bytes(form),
    )
}

pub(crate) fn write_fields(scalar: &[u8], parameters: Option<&[u8]>, point: &[u8]) -> Buffer {
    let point = asn1::bit_string(point);
    let fields: [&[u8]; 4] = [
        &asn1::unsigned(&[1]),
        &tlv(OCTET_STRING, &[scalar]),
        &parameters.map_or_else(Buffer::default, |der| tlv(context(0), &[der])),
        &tlv(context(1), &[&point]),
    ];
    tlv(SEQUENCE, &fields)
}
