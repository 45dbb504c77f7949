//! Finding the signed message in a file or a stream.

use alloc::vec::Vec;
use std::io::{self, BufReader, Read, Write};

use super::item::{Kind, items};
use super::mime;
use crate::asn1::ber::{self, Fault};
use crate::asn1::{OID, SEQUENCE};
use crate::base::limits;
use crate::cms::SignedData;
use crate::{Error, Result};

const MAX_HELD_LEN: u64 = limits::MAX_CMS_LEN as u64;
const NOT_CMS: Error = Error::malformed("file", "it is not a CMS message in BER, PEM or S/MIME");

impl SignedData {
    /// Reads a message in DER, BER, PEM, base64, hex or S/MIME.
    pub fn load(mut data: &[u8]) -> Result<Self> {
        Self::read(&mut data, &mut io::sink()).expect("neither a slice nor the sink can fail")
    }

    /// As [`load`](Self::load), from a stream. Content in the message is copied to `attached`,
    /// *before* any check. DER and BER may be of any length. Text is held in memory, up to
    /// [`MAX_CMS_LEN`](limits::MAX_CMS_LEN).
    ///
    /// The outer error is that of a stream, and the inner one is that of the message.
    pub fn read(message: &mut dyn Read, attached: &mut dyn Write) -> io::Result<Result<Self>> {
        match Self::read_any(message, attached) {
            Ok(message) => Ok(Ok(message)),
            Err(Fault::Format(error)) => Ok(Err(error)),
            Err(Fault::Io(error)) => Err(error),
        }
    }

    fn read_any(message: &mut dyn Read, out: &mut dyn Write) -> ber::Result<Self> {
        // A key or a certificate given by mistake is no longer than this, and gets named.
        let mut file = crate::Zeroizing::new(Vec::new());
        let first = limits::MAX_FILE_LEN as u64;
        message.take(first).read_to_end(&mut file)?;
        if starts_as_ber(&file) {
            let mut input = BufReader::with_capacity(64 << 10, file.chain(message));
            return Self::read_ber(&mut input, out);
        }
        (message.take(MAX_HELD_LEN + 1 - first)).read_to_end(&mut file)?;
        let what = "the size in bytes of a CMS message that is not in DER or BER";
        Error::check_limit(what, MAX_HELD_LEN, file.len() as u64)?;
        let (der, beside) = mime::remove(&file)?;
        if !starts_as_ber(&der) {
            let named = |kind: &Kind| match kind {
                Kind::EncryptedPkcs8 => Error::WrongKind {
                    expected: "a CMS message",
                    found: "an encrypted key container",
                },
                kind => kind.instead_of("a CMS message"),
            };
            return Err(match items(&file, None) {
                Ok(items) => named(&items[0].kind),
                Err(error @ Error::Unsupported { .. }) => error,
                Err(_) => NOT_CMS,
            }
            .into());
        }
        let mut message = Self::read_ber(&mut &der[..], out)?;
        if let Some(part) = beside {
            message.attach_mail_part(part)?;
            out.write_all(part)?;
        }
        Ok(message)
    }
}

/// Whether the bytes open a SEQUENCE whose first field is an OBJECT IDENTIFIER.
fn starts_as_ber(bytes: &[u8]) -> bool {
    matches!(*bytes, [SEQUENCE, length, ref rest @ ..]
        if rest.get(usize::from(length.saturating_sub(0x80))) == Some(&OID))
}
