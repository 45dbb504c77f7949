//! What any format knows of one signature: which certificate it means, and whether it holds.

use super::Name;
use crate::{Certificate, Error, Hash, LoadOptions, Result};

/// The mathematics of one signature in a document.
pub(crate) trait Proof {
    /// The serial number or the key identifier under which its certificate is found. With none,
    /// the document's own certificates are tried.
    fn number(&self) -> Option<&[u8]>;

    /// Whether the signature may mean this certificate. It must be cheap.
    fn names(&self, certificate: &Certificate) -> bool;

    /// What to tell someone who must find its certificate.
    fn hint(&self) -> Option<Hint<'_>> {
        None
    }

    /// Checks the signature, the digests of what it covers, and that it binds no other certificate.
    fn check(&self, certificate: &Certificate, options: &LoadOptions) -> Checked;
}

/// How a signature names its certificate.
pub(crate) enum Hint<'a> {
    /// By its issuer and serial number.
    Serial(Name, &'a [u8]),
    /// By its key's identifier.
    Key(&'a [u8]),
}

/// The check of a signature under one certificate.
#[derive(Clone, Debug)]
pub(crate) struct Checked {
    /// [`Error::InvalidSignature`] if it is wrong. After any other error that is not known.
    pub result: Result<()>,
    /// Which check gave [`Error::InvalidSignature`], in words.
    pub fault: Option<&'static str>,
    /// The hash of the content.
    pub hash: Option<Hash>,
    /// The hash under the signature itself, which may be another.
    pub signature_hash: Option<Hash>,
    /// Whether what was signed is the content with CRLF for each bare LF, and not its very bytes.
    pub as_text: bool,
}

impl Checked {
    pub fn failed(error: Error) -> Self {
        Self {
            result: Err(error),
            fault: None,
            hash: None,
            signature_hash: None,
            as_text: false,
        }
    }

    /// The result of `check`, which notes the hashes and calls [`require`](Self::require).
    pub fn by(check: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut checked = Self::failed(Error::InvalidSignature);
        checked.result = check(&mut checked);
        checked
    }

    /// Fails as an invalid signature, for this reason, unless `holds`.
    pub fn require(&mut self, holds: bool, fault: &'static str) -> Result<()> {
        if holds {
            return Ok(());
        }
        self.fault = Some(fault);
        Err(Error::InvalidSignature)
    }
}
