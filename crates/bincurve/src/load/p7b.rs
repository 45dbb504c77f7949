//! Bundles in PKCS#7: a SignedData that has no signers.

use alloc::vec::Vec;

use super::armour;
use super::item::{CRL, Item, Kind};
use crate::asn1::{self, INTEGER, ObjectIdentifier, Reader, SEQUENCE, SET, context, known};
use crate::{Result, limits};

const WHAT: &str = "certificate bundle";
const SIGNED_DATA: ObjectIdentifier = known("1.2.840.113549.1.7.2");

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
    Ok(Some((
        sets.map(Option::unwrap_or_default),
        !fields.take(SET)?.is_empty(),
    )))
}

/// The certificates and revocation lists of a CMS message. `None` if it is not a bundle, nor a
/// signed message that may stand for one. Whoever reads it as a message reports its faults.
pub(super) fn open(message: &Item, even_if_signed: bool) -> Result<Option<Vec<Item>>> {
    let rewritten;
    let found = match fields(&message.bytes) {
        Err(_) => {
            rewritten = asn1::to_der(&message.bytes, WHAT).unwrap_or_default().0;
            fields(&rewritten)
        }
        found => found,
    };
    let sets = match found {
        Ok(Some((sets, signed))) if even_if_signed || !signed => sets,
        _ => return Ok(None),
    };
    let mut items = Vec::new();
    for (set, kind) in sets.into_iter().zip([Kind::Certificate, CRL]) {
        let mut members = Reader::new(set, WHAT);
        while let Some(tag) = members.peek() {
            let member = members.element()?;
            // Attribute certificates and OCSP answers stand under other tags.
            if tag == SEQUENCE {
                let item = Item::new(kind.clone(), member, message.encoding);
                items.push(Item {
                    bundled: true,
                    ..item
                });
                armour::check_count(items.len(), limits::MAX_BUNDLE_COUNT)?;
            }
        }
    }
    Ok(Some(items))
}
