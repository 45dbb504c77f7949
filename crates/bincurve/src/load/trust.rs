//! Anchors, revocation data, time-stamps and messages, from files as people have them.

use alloc::vec::Vec;
use std::io::{self, Read, Write};

use super::certificates::{all, certificate_items, certificates, named};
use super::item::{CMS, OCSP, STAMP_REPLY, items};
use crate::cms::SignedData;
use crate::cms::time_stamp::{self, TimeStamp};
use crate::format::cades::Message;
use crate::path::Trust;
use crate::x509::Crl;
use crate::x509::ocsp::OcspResponse;
use crate::{Certificate, Error, Result, limits};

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

impl TimeStamp {
    /// Reads a token or a server's reply, in DER, PEM, base64 or hex.
    pub fn load(data: &[u8]) -> Result<Self> {
        match &named(items(data, None), "it is not a time-stamp")?[..] {
            [item] if item.kind == CMS || item.kind == STAMP_REPLY => Self::from_der(&item.bytes),
            items => Err(items[0].kind.instead_of("one time-stamp")),
        }
    }
}

/// Passes a document on, and keeps a copy unless it is long.
struct Tee<'a>(&'a mut dyn Write, Option<Vec<u8>>);

impl Write for Tee<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.write_all(piece)?;
        self.1
            .take_if(|kept| kept.len() + piece.len() > limits::MAX_REHASHED_LEN);
        self.1
            .iter_mut()
            .for_each(|kept| kept.extend_from_slice(piece));
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Message {
    /// Reads what [`SignedData::load`] does, or a time-stamp server's reply. Also returns the
    /// attached document, which must not be used unless the message then passes.
    pub fn load(mut data: &[u8]) -> Result<(Self, Option<Vec<u8>>)> {
        let mut document = Vec::new();
        let mut message =
            Self::read(&mut data, &mut document).expect("a slice and a Vec cannot fail")?;
        if document.len() > limits::MAX_REHASHED_LEN {
            message.rehash(&document);
        }
        let document = (!message.needs_content()).then_some(document);
        Ok((message, document))
    }

    /// As [`load`](Self::load), from a stream. An attached document is copied to `attached`,
    /// *before* any check. The outer error is that of a stream, and the inner one the message's.
    pub fn read(message: &mut dyn Read, attached: &mut dyn Write) -> io::Result<Result<Self>> {
        // A key that is given by mistake lands here too.
        let mut head = crate::Zeroizing::new(Vec::new());
        message.take(64 << 10).read_to_end(&mut head)?;
        let head = match time_stamp::token_of(&head) {
            Ok(head) => head,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut tee = Tee(attached, Some(Vec::new()));
        Ok(
            SignedData::read(&mut head.chain(message), &mut tee)?.map(|data| {
                let mut message = Self::new(data);
                if let Some(document) = tee.1.filter(|_| !message.needs_content()) {
                    message.rehash(&document);
                }
                message
            }),
        )
    }
}
