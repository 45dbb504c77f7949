//! What a caller tells a reader of key files.

use core::fmt;

use crate::{Curve, Error, Result};

/// What a key is wanted for. Among several, their certificates' key usage then chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// Anything: only having a certificate counts.
    #[default]
    Any,
    /// Signing.
    Sign,
    /// Key agreement, and so envelopes.
    KeyAgreement,
}

/// What a caller knows about a key file, and allows in it.
#[derive(Clone, Default)]
pub struct LoadOptions<'a> {
    pub(crate) password: Option<&'a [u8]>,
    pub(crate) key_password: Option<&'a [u8]>,
    pub(crate) entry: Option<&'a str>,
    pub(crate) purpose: Purpose,
    pub(crate) curve: Option<Curve>,
    pub(crate) allow_custom_curve: bool,
}

impl<'a> LoadOptions<'a> {
    /// No password, no stated curve, and named curves only.
    pub fn new() -> Self {
        Self::default()
    }

    /// The password, in case the key is encrypted.
    #[must_use]
    pub fn password(mut self, password: &'a [u8]) -> Self {
        self.password = Some(password);
        self
    }

    /// The password of a key in a store, where it differs from the store's.
    #[must_use]
    pub fn key_password(mut self, password: &'a [u8]) -> Self {
        self.key_password = Some(password);
        self
    }

    /// Picks one of a file's private keys: by its number, from 1; failing that, by its name, or by
    /// eight or more hex digits from the start of its key identifier.
    #[must_use]
    pub fn entry(mut self, entry: impl Into<Option<&'a str>>) -> Self {
        self.entry = entry.into();
        self
    }

    /// What the key is wanted for, where one key is read from a store of several.
    #[must_use]
    pub fn purpose(mut self, purpose: Purpose) -> Self {
        self.purpose = purpose;
        self
    }

    /// The key's curve. The file may then be a raw scalar or point, in binary or hex. A file that
    /// names another curve is refused.
    #[must_use]
    pub fn curve(mut self, curve: Curve) -> Self {
        self.curve = Some(curve);
        self
    }

    /// Whether to accept explicit parameters that match no named curve, once they pass the
    /// checks of [`Curve::custom`].
    #[must_use]
    pub fn allow_custom_curve(mut self, allow: bool) -> Self {
        self.allow_custom_curve = allow;
        self
    }

    /// Stating a custom curve allows it. The file must then be on that very curve.
    pub(crate) fn allows_custom(&self) -> bool {
        self.allow_custom_curve || self.curve.as_ref().is_some_and(Curve::is_custom)
    }

    /// Reconciles the curve that a file names, if any, with the stated one.
    pub(crate) fn settle(&self, named: Option<Curve>) -> Result<Curve> {
        if let (Some(stated), Some(named)) = (&self.curve, &named) {
            stated.same(named)?;
        }
        (named.or_else(|| self.curve.clone())).ok_or(Error::CurveRequired)
    }
}

impl fmt::Debug for LoadOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadOptions")
            .field("curve", &self.curve)
            .field("allow_custom_curve", &self.allow_custom_curve)
            .finish_non_exhaustive()
    }
}
