//! The members of a bundle in PKCS#7, as items.

use alloc::vec::Vec;

use super::item::{CRL, Item, Kind};
use crate::Result;
use crate::x509::bundle::Bundle;

/// The certificates and revocation lists of a CMS message. `None` if it is not a bundle, nor a
/// signed message that may stand for one. Whoever reads it as a message reports its faults.
pub(super) fn open(message: &Item, even_if_signed: bool) -> Result<Option<Vec<Item>>> {
    Ok(Bundle::read(&message.bytes, even_if_signed)?.map(|bundle| {
        let certificates = (bundle.certificates.into_iter()).map(|der| (Kind::Certificate, der));
        let members = certificates.chain(bundle.crls.into_iter().map(|der| (CRL, der)));
        let item = |(kind, der): (_, Vec<u8>)| Item {
            bundled: true,
            ..Item::new(kind, &der, message.encoding)
        };
        members.map(item).collect()
    }))
}
