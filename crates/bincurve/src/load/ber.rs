//! Keys in BER, as tokens and older libraries write them.

use crate::Result;
use crate::asn1::{self, OCTET_STRING, Reader, SEQUENCE, tlv};
use crate::base::bytes::Buffer;
use crate::keyfile::read::{PrivateKeyInfo, is_ec};

const WHAT: &str = "key";

/// The first structure in DER, and what follows it.
pub(super) fn rewrite(bytes: &[u8]) -> Result<(Buffer, &[u8])> {
    let (der, rest) = asn1::to_der(bytes, WHAT)?;
    Ok((with_inner_key(&der).unwrap_or(der), rest))
}

/// PKCS#8 with the SEC 1 key inside its OCTET STRING rewritten too, if that is what this is.
fn with_inner_key(der: &[u8]) -> Option<Buffer> {
    let info = PrivateKeyInfo::parse(der).ok()?;
    // Other algorithms may have a bare scalar there, which must not be read as tags and lengths.
    info.algorithm().ok().filter(is_ec)?;
    let (inner, after) = asn1::to_der(info.private, WHAT).ok()?;
    let mut fields = Reader::whole_sequence(der, WHAT).ok()?;
    let (version, algorithm) = (fields.element().ok()?, fields.element().ok()?);
    fields.element().ok()?;
    let private = tlv(OCTET_STRING, &[&inner, after]);
    Some(tlv(
        SEQUENCE,
        &[version, algorithm, &private, fields.rest()],
    ))
}
