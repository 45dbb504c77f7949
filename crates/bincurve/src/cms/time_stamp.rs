//! Time-stamp requests, replies and tokens (RFC 3161), as they are encoded.

use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::check::{Checker, SignerProof};
use super::{SignedData, SignerInfo, oids};
use crate::asn1::{BIT_STRING, INTEGER, OCTET_STRING, OID, Reader, SEQUENCE, context, write};
use crate::x509::algorithm::{digest_hash, hash_oid};
use crate::x509::{GeneralName, extensions};
use crate::{Certificate, Error, Hash, Result, Time};

const WHAT: &str = "time-stamp";

/// A time-stamp token, unchecked.
#[derive(Clone, Debug)]
pub(crate) struct TimeStamp {
    der: Arc<[u8]>,
    pub(crate) data: Arc<SignedData>,
    pub(crate) info: Info,
}

/// A TSTInfo.
#[derive(Clone, Debug)]
pub(crate) struct Info {
    pub policy: String,
    pub hash: Result<Hash>,
    pub imprint: Vec<u8>,
    pub serial_number: Vec<u8>,
    pub time: Time,
    /// The INTEGER's content.
    pub nonce: Option<Vec<u8>>,
    /// By how many seconds `time` may be wrong, rounded up. It is 0 if the token does not say.
    pub accuracy: i64,
    /// The server's own name for itself.
    pub server: Option<GeneralName>,
    pub unknown_critical: Option<String>,
}

impl TimeStamp {
    /// Reads a token, or a server's reply that holds one, in DER.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        Self::from_token(token_of(der)?)
    }

    pub(crate) fn from_token(der: &[u8]) -> Result<Self> {
        Self::of(SignedData::from_der(der)?, der)
    }

    /// `der` is empty for a token that stands alone, which nothing else can cover.
    pub(crate) fn of(data: SignedData, der: &[u8]) -> Result<Self> {
        let (info, data, der) = (Info::of(&data)?, Arc::new(data), der.into());
        Ok(Self { der, data, info })
    }

    pub(crate) fn as_der(&self) -> &[u8] {
        &self.der
    }

    /// The server's part of the token.
    pub(crate) fn server(&self) -> Result<SignerInfo<'_>> {
        let mut servers = self.data.signer_infos();
        match (servers.next(), servers.next()) {
            (Some(server), None) => server,
            _ => Err(Error::malformed(WHAT, "it must have one signer")),
        }
    }

    /// The server's signature.
    pub(crate) fn proof(&self) -> Result<SignerProof<'_>> {
        Ok(Rc::new(Checker::new(&self.data)).proof(self.server()?))
    }

    /// The time that it states.
    pub fn time(&self) -> Time {
        self.info.time
    }

    /// The digest of what it stamps, and its hash.
    pub fn imprint(&self) -> Result<(Hash, &[u8])> {
        Ok((self.info.hash.clone()?, &self.info.imprint))
    }

    /// The certificates that came with it. Nothing vouches for them.
    pub fn certificates(&self) -> &[Certificate] {
        self.data.certificates()
    }
}

impl Info {
    pub fn of(token: &SignedData) -> Result<Self> {
        let content = token
            .small_content()
            .filter(|_| token.content_type() == oids::TST_INFO);
        let content = content.ok_or(Error::malformed(
            WHAT,
            "it holds no TSTInfo of under 64 KiB",
        ))?;
        let mut fields = Reader::whole_sequence(content, WHAT)?;
        if fields.small()? != 1 {
            return Err(fields.error("the version is unknown"));
        }
        let policy = fields.any_oid()?.to_string();
        let mut imprint = fields.sequence()?;
        let hash = imprint.sequence()?.oid().and_then(|oid| digest_hash(&oid));
        let (serial_number, time) = (fields.take(INTEGER)?.to_vec(), fields.time()?);
        let accuracy = accuracy(fields.optional(SEQUENCE)?.unwrap_or_default())?;
        let _ordering = fields.flag()?;
        let nonce = fields.optional(INTEGER)?.map(<[u8]>::to_vec);
        let server = (fields
            .explicit(0)?
            .map(|mut name| GeneralName::read(&mut name)))
        .transpose()?;
        let list = fields
            .optional(context(1))?
            .map(|list| write::sequence(&[list]));
        let list = extensions::list(list.as_deref().unwrap_or_default(), WHAT)?;
        let critical = list.iter().find(|extension| extension.critical);
        let info = Self {
            policy,
            hash,
            imprint: imprint.take(OCTET_STRING)?.to_vec(),
            serial_number,
            time,
            nonce,
            accuracy,
            server,
            unknown_critical: critical.map(|extension| extension.oid.to_string()),
        };
        imprint.finish().and(fields.finish()).map(|()| info)
    }
}

/// The fields of an Accuracy, in whole seconds.
fn accuracy(fields: &[u8]) -> Result<i64> {
    let mut fields = Reader::new(fields, WHAT);
    let seconds = (fields.peek() == Some(INTEGER)).then(|| fields.small());
    let seconds = seconds.transpose()?.unwrap_or(0).min(u32::MAX.into());
    let fractions = [fields.optional(0x80)?, fields.optional(0x81)?];
    let has_fraction = fractions.iter().flatten().any(|digits| *digits != [0]);
    Ok(seconds as i64 + i64::from(has_fraction))
}

/// Whether the bytes start as a TimeStampResp does: with a status, and then a token or nothing.
fn is_reply(der: &[u8]) -> bool {
    let starts_so = || {
        let mut fields = Reader::whole_sequence(der, WHAT)?;
        let mut status = fields.sequence()?;
        let is_status = status.small()? <= 5;
        let _details = (status.optional(SEQUENCE)?, status.optional(BIT_STRING)?);
        let has_token = !fields.is_empty() && fields.sequence()?.peek() == Some(OID);
        Ok::<_, Error>(is_status && status.is_empty() && (has_token || fields.is_empty()))
    };
    starts_so().unwrap_or(false)
}

/// The token in a reply, or else the bytes themselves.
pub(crate) fn token_of(der: &[u8]) -> Result<&[u8]> {
    if !is_reply(der) {
        return Ok(der);
    }
    let mut fields = Reader::whole_sequence(der, WHAT)?;
    let mut status = fields.sequence()?;
    if status.small()? <= 1 {
        let token = fields.element()?;
        return fields.finish().map(|()| token);
    }
    status.optional(SEQUENCE)?;
    let found = match status.optional(BIT_STRING)? {
        Some([_, 0x80, ..]) => "the server's refusal of the hash",
        Some([_, 0x20 | 0x04, ..]) => "the server's refusal of the request",
        _ => "the server's refusal",
    };
    let expected = "a time-stamp";
    Err(Error::WrongKind { expected, found })
}

/// A request that asks for the server's certificate too. `nonce` is a whole INTEGER.
pub(crate) fn request(hash: Hash, digest: &[u8], nonce: &[u8]) -> Result<Vec<u8>> {
    let algorithm = write::algorithm(&hash_oid(hash)?, &[]);
    let imprint = write::sequence(&[&algorithm, &write::octets(digest)]);
    let fields = [&write::integer(1), &imprint, nonce, &write::boolean(true)];
    Ok(write::sequence(&fields))
}
