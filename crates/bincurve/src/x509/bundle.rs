//! Bundles in PKCS#7 (`.p7b`): the certificates and revocation lists of a SignedData.

use alloc::vec::Vec;

use crate::asn1::oids::SIGNED_DATA;
use crate::asn1::{self, INTEGER, Reader, SEQUENCE, SET, context};
use crate::{Certificate, Error, Result, limits};

const WHAT: &str = "certificate bundle";

/// What a SignedData carries, each in DER.
pub(crate) struct Bundle {
    pub certificates: Vec<Vec<u8>>,
    pub crls: Vec<Vec<u8>>,
}

/// The content of the fields that hold certificates and revocation lists.
type Sets<'a> = [&'a [u8]; 2];

/// Those fields of a SignedData, and whether anyone signed it.
fn fields(der: &[u8]) -> Result<Option<(Sets<'_>, bool)>> {
    let mut info = Reader::new(der, WHAT).sequence()?;
    if info.any_oid()? != SIGNED_DATA {
        return Ok(None);
    }
    let mut fields = info.nested(context(0))?.sequence()?;
    let _head = (fields.take(INTEGER)?, fields.take(SET)?, fields.sequence()?);
    let sets = [fields.optional(context(0))?, fields.optional(context(1))?];
    let is_signed = !fields.take(SET)?.is_empty();
    Ok(Some((sets.map(Option::unwrap_or_default), is_signed)))
}

impl Bundle {
    /// Reads DER or BER. `None` if it is not a bundle, nor a signed message that may stand for one.
    pub fn read(bytes: &[u8], even_if_signed: bool) -> Result<Option<Self>> {
        let rewritten;
        let found = match fields(bytes) {
            Err(_) => {
                rewritten = asn1::to_der(bytes, WHAT).unwrap_or_default().0;
                fields(&rewritten)
            }
            found => found,
        };
        let sets = match found {
            Ok(Some((sets, is_signed))) if even_if_signed || !is_signed => sets,
            _ => return Ok(None),
        };
        let (mut lists, mut count) = ([Vec::new(), Vec::new()], 0);
        for (set, list) in sets.into_iter().zip(&mut lists) {
            let mut members = Reader::new(set, WHAT);
            while let Some(tag) = members.peek() {
                let member = members.element()?;
                // Attribute certificates and OCSP answers stand under other tags.
                if tag == SEQUENCE {
                    count += 1;
                    let what = "the number of keys and certificates in the file";
                    Error::check_limit(what, limits::MAX_BUNDLE_COUNT as u64, count)?;
                    list.push(member.to_vec());
                }
            }
        }
        let [certificates, crls] = lists;
        Ok(Some(Self { certificates, crls }))
    }
}

/// Those certificates of a bundle that can be read.
pub(crate) fn certificates(bytes: &[u8]) -> Result<Vec<Certificate>> {
    let bundle = Bundle::read(bytes, true)?.ok_or(Error::malformed(WHAT, "it is no SignedData"))?;
    Ok((bundle
        .certificates
        .iter()
        .flat_map(|der| Certificate::from_der(der)))
    .collect())
}
