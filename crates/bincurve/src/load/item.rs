//! Telling what a file holds. The shape of the DER decides, so a wrong PEM label does no harm.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::armour::{self, Block, Encoding};
use super::shape::{classify, message_kind};
use super::{ber, coordinates, foreign, p7b};
use crate::asn1::{INTEGER, OCTET_STRING, OID, Reader, SEQUENCE};
use crate::base::bytes::{Buffer, MAX_LEN};
use crate::base::limits::{MAX_BLOCKS, MAX_BUNDLE_COUNT, MAX_FILE_LEN};
use crate::keyfile::encryption;
use crate::text::chars::{self, is, layout, strip_prefix, within};
use crate::text::hex;
use crate::{Curve, Error, FileKind, KeyFormat, LoadOptions, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Pkcs8,
    Sec1,
    EncryptedPkcs8,
    /// With its `DEK-Info` header.
    EncryptedPem(String),
    RawScalar,
    /// Of this format.
    Store(KeyFormat),
    Spki,
    RawPoint,
    Certificate,
    Parameters,
    Signature,
    /// A key that bincurve cannot use.
    ForeignKey(&'static str),
    Known(FileKind),
    /// Anything else that has a name, which only a message needs.
    Other(&'static str),
}

impl Kind {
    pub fn is_secret(&self) -> bool {
        matches!(
            self,
            Self::Pkcs8 | Self::Sec1 | Self::RawScalar | Self::Store(_)
        ) || self.is_locked()
    }

    pub fn is_locked(&self) -> bool {
        matches!(self, Self::EncryptedPkcs8 | Self::EncryptedPem(_))
    }

    /// Lower for the item that a file is more likely about.
    fn rank(&self) -> u8 {
        match self {
            _ if self.is_secret() => 0,
            Self::Spki | Self::RawPoint => 1,
            Self::ForeignKey(_) => 2,
            Self::Certificate => 3,
            _ if [REQUEST, CRL].contains(self) => 5,
            Self::Known(_) | Self::Other(_) => 6,
            _ => 4,
        }
    }

    /// The error for finding this where something else is needed.
    pub fn instead_of(&self, expected: &'static str) -> Error {
        let found = match self {
            Self::ForeignKey(what) => return Error::Unsupported { what },
            Self::Known(kind) => kind.description(),
            Self::Other(what) => what,
            Self::Spki | Self::RawPoint => "a public key",
            Self::Store(_) => "a key store (PKCS#12, JKS or Key-6.dat)",
            Self::Certificate => "a certificate",
            Self::Parameters => "curve parameters alone",
            Self::Signature => "a signature",
            _ => "a private key",
        };
        Error::WrongKind { expected, found }
    }
}

#[cfg(not(feature = "ciphers"))]
pub(super) const NO_STORES: Error = Error::Unsupported {
    what: "key stores in a build without the `ciphers` feature",
};

/// One structure from a file.
pub(crate) struct Item {
    pub kind: Kind,
    pub bytes: Buffer,
    pub encoding: Encoding,
    pub was_encrypted: bool,
    /// Whether it came out of a `.p7b`.
    pub bundled: bool,
}

impl Item {
    pub fn new(kind: Kind, bytes: &[u8], encoding: Encoding) -> Self {
        let mut bytes = Buffer::new(bytes.to_vec());
        if !kind.is_secret() {
            // Declassified: nothing secret is read from any other kind.
            bincurve_arith::ct::declassify(bytes.as_mut_slice());
        }
        Self {
            was_encrypted: kind.is_locked(),
            bundled: false,
            kind,
            bytes,
            encoding,
        }
    }

    /// Gives a fault in the item its position. One in what was decrypted has none in the file.
    pub fn locate(&self, error: Error) -> Error {
        match self.was_encrypted {
            true => error,
            false => error.within(self.bytes.as_ptr_range(), 0),
        }
    }

    /// Decrypts the item, if it is encrypted.
    pub fn unlock(&mut self, options: &LoadOptions) -> Result<()> {
        let plain = match &self.kind {
            Kind::EncryptedPkcs8 => encryption::decrypt_pkcs8(&self.bytes, options.password)?,
            Kind::EncryptedPem(info) => {
                encryption::decrypt_pem(info, &self.bytes, options.password)?
            }
            _ => return Ok(()),
        };
        // One wrong password in 256 gives valid padding, and then noise.
        let plain = match ber::rewrite(&plain) {
            Ok((der, [])) => der,
            _ => plain.clone(),
        };
        let is_key = Reader::whole_sequence(&plain, "key").and_then(|_| classify(&plain));
        match is_key {
            Ok(kind @ (Kind::Pkcs8 | Kind::Sec1)) => (self.kind, self.bytes) = (kind, plain),
            Ok(Kind::ForeignKey(what)) => return Err(Error::Unsupported { what }),
            _ => return Err(Error::WrongPassword),
        }
        Ok(())
    }
}

/// Everything in a file, the most important first. There is at least one item.
///
/// With a curve, a file that is not DER is a raw key.
pub(crate) fn items(data: &[u8], curve: Option<&Curve>) -> Result<Vec<Item>> {
    read_items(data, curve, raw_key, KEY_FILE)
}

/// As [`items`], for a file of many certificates or revocation lists, and of up to `len` bytes.
pub(crate) fn bundle_items(data: &[u8], len: usize) -> Result<Vec<Item>> {
    let count = MAX_BUNDLE_COUNT;
    read_items(data, None, raw_key, Limits { len, count })
}

/// As [`items`], where a public key is wanted, so that a raw key can only be a point.
pub(crate) fn public_items(data: &[u8], curve: Option<&Curve>) -> Result<Vec<Item>> {
    let raw_kind: RawKind = |block, curve| match raw_key(block, curve) {
        _ if block.odd => Err(hex::ODD),
        Ok(None) => Ok(None),
        _ => Ok(Some(Kind::RawPoint)),
    };
    read_items(data, curve, raw_kind, KEY_FILE)
}

/// Says which kind of raw key a block is, if it is one.
type RawKind = fn(&Block, &Curve) -> Result<Option<Kind>>;

/// The most bytes and items that a file may have.
#[derive(Clone, Copy)]
struct Limits {
    len: usize,
    count: usize,
}

const KEY_FILE: Limits = Limits {
    len: MAX_FILE_LEN,
    count: MAX_BLOCKS,
};

fn read_items(
    data: &[u8],
    curve: Option<&Curve>,
    raw_kind: RawKind,
    limits: Limits,
) -> Result<Vec<Item>> {
    let read = || {
        Error::check_limit(
            "the file's size in bytes",
            limits.len as u64,
            data.len() as u64,
        )?;
        let mut items = Vec::new();
        for block in armour::blocks_up_to(data, limits.count)? {
            #[cfg(feature = "ciphers")]
            // A raw key may start with any bytes.
            if let Some(format) = super::stores::format(&block.der)
                && (curve.is_none() || block.der.len() > 2 * MAX_LEN + 3)
            {
                items.push(Item::new(Kind::Store(format), &block.der, block.encoding));
                continue;
            }
            let found = match &block.label {
                Some(label) => labelled(label, &block, limits.count),
                None => unlabelled(&block, curve, raw_kind, limits.count),
            };
            for item in found.map_err(|error| error.within(block.der.as_ptr_range(), 0))? {
                items.extend(unbundle(item)?);
                armour::check_count(items.len(), limits.count)?;
            }
        }
        items.sort_by_key(|item| item.kind.rank());
        Ok(items)
    };
    read().or_else(|error| {
        let kind = Kind::Other(foreign::name(data).ok_or(error)?);
        Ok(vec![Item::new(kind, &[], Encoding::Binary)])
    })
}

/// What a `.p7b` holds, or else the item itself.
fn unbundle(mut item: Item) -> Result<Vec<Item>> {
    if item.kind == CMS {
        match p7b::open(&item, false)? {
            Some(inside) if inside.is_empty() => {
                item.kind = Kind::Other("a bundle with nothing in it")
            }
            Some(inside) => return Ok(inside),
            None => {}
        }
    }
    Ok(vec![item])
}

fn labelled(label: &str, block: &Block, most: usize) -> Result<Vec<Item>> {
    let kind = match (label, &block.dek_info) {
        ("RSA PRIVATE KEY" | "RSA PUBLIC KEY", _) => Kind::ForeignKey("RSA keys"),
        ("DSA PRIVATE KEY", _) => Kind::ForeignKey("DSA keys"),
        ("OPENSSH PRIVATE KEY", _) => Kind::ForeignKey("SSH keys"),
        ("PKCS7" | "CMS", _) => message_kind(&block.der),
        ("DH PARAMETERS" | "DSA PARAMETERS", _) => Kind::Other("DH or DSA parameters"),
        _ if label.starts_with("PGP ") => Kind::Other("OpenPGP data"),
        (_, Some(info)) => Kind::EncryptedPem(info.clone()),
        // OpenSSL's trust settings follow the certificate.
        ("TRUSTED CERTIFICATE", _) => {
            return structures(
                Reader::new(&block.der, "DER").element()?,
                block.encoding,
                most,
            );
        }
        _ => return structures(&block.der, block.encoding, most),
    };
    Ok(vec![Item::new(kind, &block.der, block.encoding)])
}

fn unlabelled(
    block: &Block,
    curve: Option<&Curve>,
    raw_kind: RawKind,
    most: usize,
) -> Result<Vec<Item>> {
    let bytes = &block.der[..];
    if let Some(curve) = curve
        && !starts_as_der(bytes)
        && let Some(point) = coordinates::to_sec1(curve, bytes)?
    {
        return Ok(vec![Item::new(Kind::RawPoint, &point, block.encoding)]);
    }
    if let Some(curve) = curve
        && let Some(kind) = raw_kind(block, curve)?
    {
        return Ok(vec![Item::new(kind, bytes, block.encoding)]);
    }
    #[cfg(not(feature = "ciphers"))]
    if strip_prefix(bytes, b"\xfe\xed\xfe\xed").is_some() {
        return Err(NO_STORES);
    }
    if strip_prefix(bytes, b"\xce\xce\xce\xce").is_some() {
        let what = "JCEKS key stores; unless its keys are for DSTU 4145, `keytool -importkeystore` \
                    makes PKCS#12 of one";
        return Err(Error::Unsupported { what });
    }
    let found = structures(bytes, block.encoding, most);
    let could_be_raw = curve.is_none() && bytes.len() <= 2 * MAX_LEN + 3;
    match found {
        Ok(_) if block.odd => Err(hex::ODD),
        Err(_) if !starts_as_der(bytes) && block.encoding != Encoding::Base64 && could_be_raw => {
            Err(Error::CurveRequired)
        }
        Err(_) if !starts_as_der(bytes) => {
            let reason = "it is not a key or a certificate in PEM, DER, base64 or hex";
            Err(Error::malformed("file", reason))
        }
        found => found,
    }
}

/// Whether the bytes open a SEQUENCE as a key or a certificate does. Random bytes do so less than
/// once in 2^20 times, and only that answer is revealed.
fn starts_as_der(bytes: &[u8]) -> bool {
    let first_field = |at: usize| match bytes.get(at..at + 3) {
        Some(&[tag, second, third]) => {
            let version = is(tag, INTEGER) & is(second, 1) & within(third, 0, 3);
            let algorithm = is(tag, SEQUENCE) & is(third, OID);
            version | algorithm | if at == 4 { is(tag, SEQUENCE) } else { 0 }
        }
        _ => 0,
    };
    matches!(*bytes, [tag, length, ..] if layout(
        is(tag, SEQUENCE)
            & (within(length, 0, 0x80) & first_field(2)
                | is(length, 0x81) & first_field(3)
                | is(length, 0x82) & first_field(4))
    ))
}

/// Tells a raw scalar from a raw point by its length, and both from DER, which gives `None`.
fn raw_key(block: &Block, curve: &Curve) -> Result<Option<Kind>> {
    let (len, width) = (block.der.len(), curve.field_len());
    let is_point = |bytes: &[u8]| match bytes {
        [first, rest @ ..] if rest.len() == width => layout(within(*first, 2, 3)),
        [first, rest @ ..] if rest.len() == 2 * width => layout(within(*first, 4, 7)),
        _ => false,
    };
    let is_scalar = |bytes: &[u8]| match block.encoding {
        // Hex may leave out leading zeros, or have more.
        Encoding::Hex => {
            let excess = &bytes[..bytes.len().saturating_sub(width)];
            !bytes.is_empty() && chars::all(excess, |byte| is(byte, 0))
        }
        // Java puts a zero before a first byte whose top bit is set. Any other extra byte may be a
        // newline at the end.
        Encoding::Binary => [curve.order_len(), width].iter().any(|&len| {
            bytes.len() == len
                || bytes.len() == len + 1 && layout(is(bytes[0], 0) & within(bytes[1], 0x80, 0xff))
        }),
        _ => false,
    };
    // The only DER as short as a scalar is a SEC 1 key with a very short one.
    let short_sec1 = [
        SEQUENCE,
        len.wrapping_sub(2) as u8,
        INTEGER,
        1,
        1,
        OCTET_STRING,
    ];
    if strip_prefix(&block.der, &short_sec1).is_some() {
        Ok(None)
    } else if is_scalar(&block.der) {
        Ok(Some(Kind::RawScalar))
    } else if block.odd {
        Err(hex::ODD)
    } else if is_point(&block.der) {
        Ok(Some(Kind::RawPoint))
    } else if starts_as_der(&block.der)
        || block.encoding == Encoding::Base64
        || structures(&block.der, block.encoding, MAX_BLOCKS).is_ok()
    {
        Ok(None)
    } else if len > width && layout(within(block.der[0], 2, 7)) {
        // Decoding says what is wrong with its length.
        Ok(Some(Kind::RawPoint))
    } else {
        let (what, expected) = ("a raw private key on this curve", curve.order_len());
        Error::check_length(what, expected, len).map(|()| None)
    }
}

/// Splits DER structures that follow one another, as from `openssl ecparam -genkey -outform DER`.
fn structures(bytes: &[u8], encoding: Encoding, most: usize) -> Result<Vec<Item>> {
    if strip_prefix(bytes, &[SEQUENCE, 0x80, OID]).is_some() {
        return Ok(vec![Item::new(message_kind(bytes), bytes, encoding)]);
    }
    let mut reader = Reader::new(bytes, "DER");
    let mut items = Vec::new();
    loop {
        // This also keeps a raw key, given by mistake, from being read as lengths.
        if !matches!(*reader.rest(), [tag, ..] if layout(is(tag, SEQUENCE) | is(tag, OID))) {
            return Err(reader.error(match items.len() {
                0 => "it does not start with a SEQUENCE",
                _ => "it has extra data at its end",
            }));
        }
        items.push(structure(&mut reader, encoding)?);
        armour::check_count(items.len(), most)?;
        // An editor adds a newline, and a smart card's file is padded with zeros.
        let is_padding = |bytes| chars::all(bytes, |byte| chars::is_space(byte) | is(byte, 0));
        // The first byte alone is tried first, or each of many structures would scan all the rest.
        if is_padding(reader.rest().get(..1).unwrap_or_default()) && is_padding(reader.rest()) {
            return Ok(items);
        }
    }
}

/// The next structure. A key may be in BER, but what is signed, and a signature, may not.
fn structure(reader: &mut Reader, encoding: Encoding) -> Result<Item> {
    let is_key = |kind: &Kind| kind.is_secret() || matches!(kind, Kind::Spki | Kind::Parameters);
    let bytes = reader.rest();
    let strict = reader.element().and_then(|der| Ok((classify(der)?, der)));
    if strict.as_ref().ok().is_none_or(|(kind, _)| is_key(kind))
        && let Ok((der, rest)) = ber::rewrite(bytes)
        && let Some(kind) = classify(&der).ok().filter(is_key)
    {
        *reader = Reader::new(rest, "DER");
        return Ok(Item::new(kind, &der, encoding));
    }
    strict.map(|(kind, der)| Item::new(kind, der, encoding))
}

pub(crate) const CMS: Kind = Kind::Known(FileKind::Message);
pub(crate) const REQUEST: Kind = Kind::Known(FileKind::Request);
pub(crate) const CRL: Kind = Kind::Known(FileKind::Crl);
pub(crate) const OCSP: Kind = Kind::Known(FileKind::OcspResponse);
pub(crate) const OCSP_REQUEST: Kind = Kind::Known(FileKind::OcspRequest);
pub(crate) const STAMP_REPLY: Kind = Kind::Known(FileKind::TimeStampReply);
pub(crate) const STAMP_REQUEST: Kind = Kind::Known(FileKind::TimeStampRequest);
