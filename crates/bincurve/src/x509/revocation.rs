//! One entry of a revocation list.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use super::extensions::{self, Extension, only};
use crate::asn1::{ENUMERATED, INTEGER, ObjectIdentifier, Reader, known, write};
use crate::text::chars;
use crate::{Error, Result, Time};

const WHAT: &str = "revocation list";
const REASON_CODE: ObjectIdentifier = known("2.5.29.21");
pub(super) const INVALIDITY_DATE: ObjectIdentifier = known("2.5.29.24");

/// Why a certificate is on a revocation list (RFC 5280, section 5.3.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// No reason is given.
    Unspecified = 0,
    /// Someone else may have the key.
    KeyCompromise = 1,
    /// The same, of a certification authority.
    CaCompromise = 2,
    /// The subject's name or post has changed.
    AffiliationChanged = 3,
    /// Another certificate replaces it.
    Superseded = 4,
    /// It is no longer needed.
    CessationOfOperation = 5,
    /// It is suspended, and may be restored.
    Hold = 6,
    /// In a delta list: the hold is lifted.
    RemoveFromCrl = 8,
    /// A right that it stated was taken away.
    PrivilegeWithdrawn = 9,
    /// An attribute authority's key is compromised.
    AaCompromise = 10,
}

impl Reason {
    /// Every reason.
    pub const ALL: &'static [Self] = &[
        Self::Unspecified,
        Self::KeyCompromise,
        Self::CaCompromise,
        Self::AffiliationChanged,
        Self::Superseded,
        Self::CessationOfOperation,
        Self::Hold,
        Self::RemoveFromCrl,
        Self::PrivilegeWithdrawn,
        Self::AaCompromise,
    ];

    /// The name in lower case with hyphens, such as `key-compromise`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unspecified => "unspecified",
            Self::KeyCompromise => "key-compromise",
            Self::CaCompromise => "ca-compromise",
            Self::AffiliationChanged => "affiliation-changed",
            Self::Superseded => "superseded",
            Self::CessationOfOperation => "cessation-of-operation",
            Self::Hold => "hold",
            Self::RemoveFromCrl => "remove-from-crl",
            Self::PrivilegeWithdrawn => "privilege-withdrawn",
            Self::AaCompromise => "aa-compromise",
        }
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|&reason| reason as u8 == code)
    }
}

impl FromStr for Reason {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown = "it must be a name from RFC 5280, such as key-compromise, superseded or hold";
        (Self::ALL
            .iter()
            .copied()
            .find(|reason| chars::same_name(reason.name(), name)))
        .ok_or(Error::malformed("reason for revocation", unknown))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An entry of a [`Crl`](super::Crl).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Revocation {
    /// The content of the serial number's INTEGER.
    pub serial_number: Vec<u8>,
    /// When the authority revoked the certificate.
    pub time: Time,
    /// Why, if the list gives a known reason.
    pub reason: Option<Reason>,
    /// Since when the key is believed to have been unsafe, if the list says.
    pub invalid_since: Option<Time>,
}

impl Revocation {
    /// Reads the next entry, and gives `other` each extension that it has no field for.
    pub(super) fn read<'a>(
        entries: &mut Reader<'a>,
        other: &mut dyn FnMut(Extension<'a>),
    ) -> Result<Self> {
        let mut fields = entries.sequence()?;
        let mut entry = Self {
            serial_number: fields.take(INTEGER)?.to_vec(),
            time: fields.time()?,
            reason: None,
            invalid_since: None,
        };
        for extension in extensions::list(fields.rest(), WHAT)? {
            if extension.oid == REASON_CODE {
                entry.reason = match *only(ENUMERATED, extension.value, WHAT)? {
                    [code] => Reason::from_code(code),
                    _ => None,
                };
            } else if extension.oid == INVALIDITY_DATE {
                entry.invalid_since = Some(Reader::new(extension.value, WHAT).time()?);
            } else {
                other(extension);
            }
        }
        Ok(entry)
    }

    /// Whether a later list cannot undo it.
    pub(crate) fn is_final(&self) -> bool {
        !matches!(self.reason, Some(Reason::Hold | Reason::RemoveFromCrl))
    }
}

/// An entry in DER.
pub(super) fn encode(serial_number: &[u8], time: Time, reason: Option<Reason>) -> Vec<u8> {
    let serial_number = match serial_number {
        // RFC 5280 forbids negative ones, but they are issued, and must be revocable.
        [0x80..=0xff, ..] => write::element(INTEGER, &[serial_number]),
        _ => write::unsigned(serial_number),
    };
    let extensions = reason.map(|reason| {
        let code = [ENUMERATED, 1, reason as u8];
        write::sequence(&[&extensions::encode(&write::oid(&REASON_CODE), false, &code)])
    });
    write::sequence(&[
        &serial_number,
        &write::time(time),
        &extensions.unwrap_or_default(),
    ])
}
