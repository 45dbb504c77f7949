//! What each certificate of a path must satisfy by itself (RFC 5280, section 6.1).

use alloc::format;
use alloc::vec::Vec;

use super::{Code, Finding, Trust};
use crate::x509::extensions::TIME_STAMPING;
use crate::x509::{Extensions, KeyUsage, Signed};
use crate::{Certificate, Hash, Time};

/// Below this strength a curve is weak.
const MIN_SECURITY_BITS: usize = 112;

/// What the first certificate of a path is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Any,
    Signing,
    TimeStamping,
}

pub(crate) fn dates(certificate: &Certificate, time: Time) -> Option<Finding> {
    let about = |code| Finding::about(code, certificate);
    match certificate.validity() {
        Ok(dates) if time < *dates.start() => Some(about(Code::NotYetValid).at(*dates.start())),
        Ok(dates) if time > *dates.end() => Some(about(Code::Expired).at(*dates.end())),
        Ok(_) => None,
        Err(error) => Some(about(Code::Malformed).with(error)),
    }
}

/// The extensions, with a finding for each one that is not understood.
pub(crate) fn extensions<'c>(
    certificate: &'c Certificate,
    out: &mut Vec<Finding>,
) -> Option<&'c Extensions> {
    let about = |code| Finding::about(code, certificate);
    let extensions = (certificate.extensions())
        .inspect_err(|error| out.push(about(Code::Malformed).with(error)))
        .ok()?;
    out.extend((extensions.name_constraints).then(|| about(Code::NameConstraints)));
    out.extend((extensions.policy_constraints).then(|| about(Code::PolicyConstraints)));
    let unknown = extensions.unknown_critical.first();
    out.extend(unknown.map(|oid| about(Code::UnknownCriticalExtension).with(oid)));
    Some(extensions)
}

pub(crate) fn allows(extensions: &Extensions, usage: KeyUsage) -> bool {
    (extensions.key_usage).is_none_or(|given| given.allows(usage))
}

/// A certificate that signs documents, time-stamps or OCSP answers, or that is checked alone.
pub(crate) fn end_entity(certificate: &Certificate, usage: Use, out: &mut Vec<Finding>) {
    if extensions(certificate, out).is_some() && usage != Use::Any && !certificate.may_sign() {
        out.push(Finding::about(Code::KeyUsage, certificate).with("it may not sign"));
    }
}

/// This holds for an anchor too: trusting a CA does not make it a clock.
pub(crate) fn time_stamp_server(certificate: &Certificate) -> Option<Finding> {
    let is_one = match certificate.extensions() {
        Ok(extensions) => (extensions.extended_key_usage.as_ref())
            .is_some_and(|usage| usage.critical && usage.has(TIME_STAMPING)),
        Err(error) => return Some(Finding::about(Code::Malformed, certificate).with(error)),
    };
    (!is_one).then(|| Finding::about(Code::NotTimeStampServer, certificate))
}

/// A certificate between the first and the anchor.
pub(crate) fn intermediate(certificate: &Certificate, out: &mut Vec<Finding>) {
    let Some(extensions) = extensions(certificate, out) else {
        return;
    };
    if !(extensions.basic_constraints.as_ref()).is_some_and(|constraints| constraints.ca) {
        out.push(Finding::about(Code::NotCa, certificate));
    } else if !allows(extensions, KeyUsage::KEY_CERT_SIGN) {
        out.push(Finding::about(Code::KeyUsage, certificate).with("it may not sign certificates"));
    }
}

/// `below` are the CAs that follow `certificate`. One that only renews its own key is not counted.
pub(crate) fn path_length(certificate: &Certificate, below: &[Certificate]) -> Option<Finding> {
    let limit = match certificate.extensions() {
        Ok(extensions) => extensions.basic_constraints.as_ref()?.path_length?,
        Err(_) if below.is_empty() => return None,
        Err(error) => return Some(Finding::about(Code::Malformed, certificate).with(error)),
    };
    let count = below.iter().filter(|each| !each.is_self_issued()).count();
    (count as u64 > limit).then(|| Finding::about(Code::PathTooLong, certificate))
}

/// Lists as not checked what `check` would hold against an anchor, were it not one.
pub(crate) fn excuse_anchor(out: &mut Vec<Finding>, check: impl FnOnce(&mut Vec<Finding>)) {
    let mut excused = Vec::new();
    check(&mut excused);
    out.extend(excused.iter().map(|finding| {
        let listed = Finding::new(Code::AnchorNotChecked).with(finding.code().text());
        listed.subject_is(finding.subject().unwrap_or_default())
    }));
}

impl Trust {
    fn weak(&self, what: &str) -> Finding {
        match self.allow_weak {
            true => Finding::new(Code::WeakAllowed).with(what),
            false => Finding::new(Code::Weak).with(what),
        }
    }

    pub(crate) fn weak_hash(&self, hash: Hash) -> Option<Finding> {
        (hash == Hash::Sha1).then(|| self.weak("SHA-1"))
    }

    /// A key that cannot be read cannot be called strong.
    pub(crate) fn weak_key(&self, certificate: &Certificate) -> Option<Finding> {
        let finding = match certificate.any_key(&self.options()) {
            Ok(key) if key.security_bits() >= MIN_SECURITY_BITS => return None,
            Ok(key) => {
                let (name, bits) = (key.name(), key.security_bits());
                let kind = key.binary().map_or("the key", |_| "the curve");
                self.weak(&format!("{kind} {name}, of {bits} bits"))
            }
            Err(error) => Finding::unusable(&error),
        };
        Some(finding.subject_is(certificate.subject_name()))
    }

    /// What is weak in the signature of `signer` on a certificate, a CRL or an OCSP response.
    pub(crate) fn weak_signature(&self, signed: &Signed, signer: &Certificate) -> Vec<Finding> {
        let hash = (signed.algorithm().ok()).and_then(|algorithm| self.weak_hash(algorithm.hash()));
        let hash = hash.map(|finding| finding.subject_is(signer.subject_name()));
        hash.into_iter().chain(self.weak_key(signer)).collect()
    }
}
