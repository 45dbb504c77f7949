//! Anchors, revocation data and messages, from files as people have them.

use alloc::vec::Vec;
use std::io::{self, Read, Write};

use super::certificates::{all, certificate_items, certificates, named};
use super::item::{OCSP, items};
use crate::cms::SignedData;
use crate::cms::time_stamp;
use crate::format::cades::SignedContent;
use crate::path::Trust;
use crate::x509::Crl;
use crate::x509::ocsp::OcspResponse;
use crate::{Certificate, Error, Result};

impl Trust {
    /// Trusts each certificate of a file: one, several, or a `.p7b`. A signed message is refused,
    /// since what is inside one is never an anchor.
    pub fn load_anchors(&mut self, data: &[u8]) -> Result<()> {
        for certificate in certificates(&certificate_items(data)?)? {
            self.add_anchor(certificate);
        }
        Ok(())
    }

    /// Adds what [`Certificate::load_all`] finds as candidates for paths.
    pub fn load_certificates(&mut self, data: &[u8]) -> Result<()> {
        for certificate in Certificate::load_all(data)? {
            self.add_certificate(certificate);
        }
        Ok(())
    }

    /// Adds what [`Crl::load_all`] finds.
    pub fn load_crls(&mut self, data: &[u8]) -> Result<()> {
        for crl in Crl::load_all(data)? {
            self.add_crl(crl);
        }
        Ok(())
    }

    /// Adds each OCSP response of a file in DER, PEM, base64 or hex.
    pub fn load_ocsp(&mut self, data: &[u8]) -> Result<()> {
        for response in responses(data)? {
            self.add_ocsp(response);
        }
        Ok(())
    }
}

/// There is at least one.
fn responses(data: &[u8]) -> Result<Vec<OcspResponse>> {
    let items = named(items(data, None), "it is not an OCSP response")?;
    all(&items, &OCSP, "an OCSP response", OcspResponse::from_der)
}

impl OcspResponse {
    /// Reads the one response in a file, which may be DER, PEM, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        let (expected, found) = ("one OCSP response", "several");
        let [response] = responses(data)?
            .try_into()
            .map_err(|_| Error::WrongKind { expected, found })?;
        Ok(response)
    }
}

impl SignedContent {
    /// Reads what [`SignedData::read`] does, or a time-stamp server's reply. An attached document is
    /// copied to `attached`, *before* any check. The outer error is that of a stream, and the inner
    /// one the message's.
    pub(crate) fn read(
        message: &mut dyn Read,
        attached: &mut dyn Write,
    ) -> io::Result<Result<Self>> {
        // A key that is given by mistake lands here too.
        let mut head = crate::Zeroizing::new(Vec::new());
        message.take(64 << 10).read_to_end(&mut head)?;
        Ok(match time_stamp::token_of(&head) {
            Ok(head) => SignedData::read(&mut head.chain(message), attached)?.map(Self::new),
            Err(refusal) => Err(refusal),
        })
    }
}
