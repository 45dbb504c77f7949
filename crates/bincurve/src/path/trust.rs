//! What the caller trusts.

use core::fmt;

use super::cache::Cache;
use super::links::Links;
use super::pool::{Nonce, Origin, Pool};
use super::{Code, Finding, OcspResponse};
use crate::x509::Crl;
use crate::{Certificate, LoadOptions};

/// Anchors, other certificates, revocation data and waivers. Load it once, and share it between
/// threads: it remembers the signatures on CAs' and servers' certificates, and what it fetched
/// until that is due to be replaced, but no verdict.
#[derive(Clone)]
pub struct Trust {
    pub(crate) anchors: Pool,
    pub(crate) pool: Pool,
    pub(crate) links: Links,
    pub(super) cache: Cache,
    pub(crate) revocation: bool,
    pub(crate) allow_weak: bool,
    allow_custom_curve: bool,
}

impl Default for Trust {
    fn default() -> Self {
        Self::new()
    }
}

impl Trust {
    /// Trusts nobody, and waives nothing.
    pub fn new() -> Self {
        Self {
            anchors: Pool::default(),
            pool: Pool::default(),
            links: Links::default(),
            cache: Cache::default(),
            revocation: true,
            allow_weak: false,
            allow_custom_curve: false,
        }
    }

    /// Trusts a certificate. It vouches for itself and, if it is a CA's, for those that it issued.
    pub fn add_anchor(&mut self, certificate: Certificate) {
        self.anchors.add_certificate(certificate);
    }

    /// Whether it has any anchor. Without one, nothing passes.
    #[doc(hidden)]
    pub fn has_anchors(&self) -> bool {
        !self.anchors.certificates().is_empty()
    }

    /// Adds a candidate for paths, which is not trusted for itself.
    pub fn add_certificate(&mut self, certificate: Certificate) {
        self.pool.add_certificate(certificate);
    }

    /// Adds a CRL. Its signature is checked when it is used.
    pub fn add_crl(&mut self, crl: Crl) {
        self.pool.add_crl(crl, Origin::Given);
    }

    /// Adds an OCSP response. Its signature is checked when it is used.
    pub fn add_ocsp(&mut self, response: OcspResponse) {
        for certificate in response.certificates() {
            self.pool.add_certificate(certificate.clone());
        }
        self.pool.add_ocsp(&response, Nonce::Sound, Origin::Given);
    }

    /// With `false`, revocation data is neither required nor fetched. A revocation that is at hand
    /// still counts.
    #[must_use]
    pub fn revocation(mut self, required: bool) -> Self {
        self.revocation = required;
        self
    }

    /// Accepts SHA-1, curves of under 112 bits of strength, and RSA keys of under 2,048 bits.
    #[must_use]
    pub fn allow_weak(mut self, allow: bool) -> Self {
        self.allow_weak = allow;
        self
    }

    /// Accepts explicit parameters that match no named curve, if they pass validation.
    #[must_use]
    pub fn allow_custom_curve(mut self, allow: bool) -> Self {
        self.allow_custom_curve = allow;
        self
    }

    pub(crate) fn options(&self) -> LoadOptions<'static> {
        LoadOptions::new().allow_custom_curve(self.allow_custom_curve)
    }

    pub(crate) fn waiver(&self) -> Option<Finding> {
        (!self.revocation).then(|| Finding::new(Code::RevocationWaived))
    }
}

impl fmt::Debug for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Trust")
            .field("anchors", &self.anchors.certificates()))
        .finish_non_exhaustive()
    }
}
