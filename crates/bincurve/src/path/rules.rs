//! What each certificate of a path must satisfy by itself (RFC 5280, section 6.1).

use alloc::format;
use alloc::vec::Vec;

use super::{Cause, Code, Finding, Trust};
use crate::x509::extensions::{OCSP_SIGNING, TIME_STAMPING, TLS_CLIENT, TLS_SERVER};
use crate::x509::{Extensions, KeyUsage, Signed};
use crate::{Certificate, Hash, Time};

/// Below this strength a key is weak.
const MIN_SECURITY_BITS: usize = 112;

/// What the first certificate of a path is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Any,
    /// Signing documents.
    Signing,
    TimeStamping,
    /// Having made time-stamps, which a server that closes in good order does not take back.
    HavingStamped,
    /// Signing OCSP answers.
    Answering,
    /// Signing CRLs.
    Listing,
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
    let unknown = extensions.unknown_critical.first();
    out.extend(unknown.map(|oid| about(Code::UnknownCriticalExtension).with(oid)));
    Some(extensions)
}

/// The first certificate of a path, or a responder's.
pub(crate) fn end_entity(certificate: &Certificate, usage: Use, out: &mut Vec<Finding>) {
    let signs = !matches!(usage, Use::Any | Use::Listing);
    if extensions(certificate, out).is_some() && signs && !certificate.may_sign() {
        out.push(Finding::about(Code::KeyUsage, certificate).because(Cause::MayNotSign));
    }
}

/// A server's key signs whatever it is sent, so it signs no document. People's certificates often
/// have clientAuth alone.
pub(super) fn document_signer(certificate: &Certificate) -> Option<Finding> {
    let purposes = &certificate.readable().extended_key_usage.as_ref()?.purposes;
    let of_server = |each: &str| [TLS_SERVER, TIME_STAMPING, OCSP_SIGNING].contains(&each);
    let is_server = purposes.iter().any(|each| of_server(each))
        && (purposes.iter()).all(|each| of_server(each) || each == TLS_CLIENT);
    is_server.then(|| Finding::about(Code::KeyUsage, certificate).because(Cause::ServerOnly))
}

pub(super) fn may_stamp(certificate: &Certificate) -> bool {
    (certificate.readable().extended_key_usage.as_ref())
        .is_some_and(|usage| usage.has(TIME_STAMPING))
}

/// This holds for an anchor too: trusting a CA does not make it a clock.
pub(crate) fn time_stamp_server(certificate: &Certificate) -> Option<Finding> {
    let about = |code| Finding::about(code, certificate);
    match certificate.extensions().map(|all| &all.extended_key_usage) {
        Err(error) => Some(about(Code::Malformed).with(error)),
        Ok(Some(usage)) if may_stamp(certificate) => {
            (!usage.critical).then(|| about(Code::UsageNotCritical))
        }
        Ok(_) => Some(about(Code::NotTimeStampServer)),
    }
}

/// A certificate that issued another, be it an anchor or not.
pub(super) fn issuer(certificate: &Certificate) -> Option<Finding> {
    let about = |code| Finding::about(code, certificate);
    match certificate.extensions() {
        Err(error) => Some(about(Code::Malformed).with(error)),
        Ok(_) if !certificate.is_ca() => Some(about(Code::NotCa)),
        Ok(_) if certificate.allows(KeyUsage::KEY_CERT_SIGN) => None,
        Ok(_) => Some(about(Code::KeyUsage).because(Cause::MayNotSignCertificates)),
    }
}

/// The limits in an anchor that a path is not held to.
pub(super) fn anchor(certificate: &Certificate, out: &mut Vec<Finding>) {
    excuse_anchor(out, |out| {
        let limits = extensions(certificate, out).map(|all| &all.policy_limits);
        let requires_policy = limits.is_some_and(|limits| limits.require_explicit.is_some());
        out.extend(requires_policy.then(|| Finding::about(Code::PolicyConstraints, certificate)));
    });
}

/// `below` are the CAs that follow `certificate`. One that only renews its own key is not counted.
pub(crate) fn path_length(certificate: &Certificate, below: &[Certificate]) -> Option<Finding> {
    let limit = certificate.readable().basic_constraints?.path_length?;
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
        let name = if hash == Hash::Sha1 {
            "SHA-1"
        } else {
            hash.name()
        };
        hash.is_weak().then(|| self.weak(name))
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
        Some(finding.subject_is(certificate.subject()))
    }

    /// What is weak in the signature of `signer` on a certificate, a CRL or an OCSP response.
    pub(crate) fn weak_signature(&self, signed: &Signed, signer: &Certificate) -> Vec<Finding> {
        let hash = (signed.algorithm().ok()).and_then(|algorithm| self.weak_hash(algorithm.hash()));
        let hash = hash.map(|finding| finding.subject_is(signer.subject()));
        hash.into_iter().chain(self.weak_key(signer)).collect()
    }
}
