//! Finding the certificate in a file.

use super::item::{Kind, items};
use crate::{Certificate, Error, Result};

impl Certificate {
    /// Reads the one certificate in a file, which may be PEM, DER, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        let items = items(data, None).map_err(|error| match error {
            Error::CurveRequired => Error::malformed("file", "it is not an X.509 certificate"),
            error => error,
        })?;
        let mut found = items.iter().filter(|item| item.kind == Kind::Certificate);
        let first = (found.next()).ok_or_else(|| items[0].kind.instead_of("a certificate"))?;
        if found.any(|other| other.bytes != first.bytes) {
            return Err(Error::SeveralKeys);
        }
        Self::from_der(&first.bytes)
    }
}
