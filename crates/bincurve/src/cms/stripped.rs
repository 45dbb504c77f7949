//! Telling whether content is the signed attributes of another message.
//!
//! Anyone can take the signed attributes out of a message and present them as the content of one
//! that has none: the signature holds for them, though the signer meant another document. They may
//! be of any length, so only their tags and lengths are followed, as the content passes.

use alloc::vec::Vec;

use super::oids::MESSAGE_DIGEST;
use crate::asn1::{OID, SEQUENCE, SET};

/// Watches for content that is exactly one SET of SEQUENCEs, one of them a message digest. That is
/// the one attribute that signatures and countersignatures both have.
#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    ruled_out: bool,
    has_digest: bool,
    position: u64,
    /// Where the SET ends, once its length is known.
    end: Option<u64>,
    /// The start of the present element.
    head: Vec<u8>,
    /// What remains of the present attribute.
    skip: u64,
}

impl Watch {
    pub fn update(&mut self, mut data: &[u8]) {
        while !self.ruled_out && !data.is_empty() {
            let skipped = self.skip.min(data.len() as u64);
            let (taken, rest) = data.split_at(skipped.max(1) as usize);
            (self.position, data) = (self.position + taken.len() as u64, rest);
            self.skip -= skipped;
            if skipped == 0 {
                self.head.extend(taken);
                self.look_at_head();
            }
        }
    }

    fn look_at_head(&mut self) {
        let [tag, first, ref rest @ ..] = self.head[..] else {
            return;
        };
        self.ruled_out =
            tag != self.end.map_or(SET, |_| SEQUENCE) || matches!(first, 0x80 | 0x89..);
        let count = usize::from(first.saturating_sub(0x80));
        let Some((digits, start)) = rest.split_at_checked(count) else {
            return;
        };
        let short = if count == 0 { u64::from(first) } else { 0 };
        let len = (digits.iter()).fold(short, |len, &digit| len << 8 | u64::from(digit));
        let oid = MESSAGE_DIGEST.as_bytes();
        if self.end.is_none() {
            self.end = Some(self.position.saturating_add(len));
        } else if start.len() as u64 == len.min(2 + oid.len() as u64) {
            self.has_digest |= start.strip_prefix(&[OID, oid.len() as u8]) == Some(oid);
            self.skip = len - start.len() as u64;
        } else {
            return;
        }
        self.head.clear();
    }

    /// Whether the content so far is a set of signed attributes.
    pub fn saw_attributes(&self) -> bool {
        !self.ruled_out && self.has_digest && self.end == Some(self.position)
    }
}

/// Whether bytes that are all at hand are a set of signed attributes.
pub(super) fn is_attributes(bytes: &[u8]) -> bool {
    let mut watch = Watch::default();
    watch.update(bytes);
    watch.saw_attributes()
}
