//! The signatures on CAs' and servers' certificates that have been checked, kept between documents.
//!
//! Most documents bring the same few, and theirs are the dearest signatures. Only mathematics is
//! kept: a certificate here is no candidate for any path, so no verdict depends on earlier ones.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use std::sync::RwLock;

use super::pool::ByDer;
use crate::Certificate;

const MAX_LINKS: usize = 1024;
/// Several times as long as a real CA's certificate.
const MAX_LEN: usize = 8 << 10;

/// Each certificate, with one whose key signed it. Nobody waits for the lock, since the work can
/// always be done again.
#[derive(Clone, Default)]
pub(crate) struct Links(Arc<RwLock<BTreeMap<ByDer, Certificate>>>);

impl Links {
    /// The kept copy of a certificate, whose key is decoded already, and its issuer.
    pub fn get(&self, certificate: &Certificate) -> Option<(Certificate, Certificate)> {
        let links = self.0.try_read().ok()?;
        let (kept, issuer) = links.get_key_value(&ByDer(certificate.clone()))?;
        Some((kept.0.clone(), issuer.clone()))
    }

    /// Notes that the key of `issuer` signed `certificate`, unless that is an ordinary user's.
    pub fn keep(&self, certificate: &Certificate, issuer: &Certificate) {
        let serves = certificate.is_ca()
            || super::ocsp::may_answer(certificate)
            || super::rules::may_stamp(certificate);
        if serves
            && certificate.as_der().len() <= MAX_LEN
            && let Ok(mut links) = self.0.try_write()
            && links.len() < MAX_LINKS
        {
            links.insert(ByDer(certificate.clone()), issuer.clone());
        }
    }
}
