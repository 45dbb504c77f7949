//! Which certificates a revocation list speaks for, and for which reasons (RFC 5280, sections
//! 4.2.1.13, 5.2.5 and 6.3.3).

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::{BitAnd, BitOr};

use super::{Certificate, GeneralName, Name};
use crate::Result;
use crate::asn1::{Reader, context};

const WHAT: &str = "distribution point";

/// A set of reasons for revocation: the bits of ReasonFlags, the first being the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reasons(u16);

impl Reasons {
    pub const NONE: Self = Self(0);
    pub const HOLD: Self = Self(0x8000 >> 6);
    /// The first bit is unused.
    pub const ALL: Self = Self(0x7f80);

    /// Reads the field with this tag. Without it, every reason is meant.
    fn read(fields: &mut Reader, tag: u8) -> Result<Self> {
        let bits = match fields.optional(tag)? {
            None => return Ok(Self::ALL),
            Some([0]) => 0,
            Some(&[unused @ 0..8, first]) => u16::from_be_bytes([first & 0xff << unused, 0]),
            Some(&[0..8, first, second, ..]) => u16::from_be_bytes([first, second]),
            Some(_) => return Err(fields.error("its reasons are no BIT STRING")),
        };
        Ok(Self(bits) & Self::ALL)
    }

    pub fn includes(self, other: Self) -> bool {
        self & other == other
    }
}

impl BitAnd for Reasons {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Reasons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A DistributionPointName.
#[derive(Clone, Debug)]
enum PointName {
    Full(Vec<GeneralName>),
    /// The members of a relative name, which follows the name of the list's issuer.
    Relative(Vec<u8>),
}

impl PointName {
    /// Reads the optional field `[0]`.
    fn read(fields: &mut Reader) -> Result<Option<Self>> {
        let Some(mut choice) = fields.explicit(0)? else {
            return Ok(None);
        };
        Ok(Some(match choice.optional(context(1))? {
            Some(members) => Self::Relative(members.to_vec()),
            None => Self::Full(GeneralName::read_all(
                choice.explicit(0)?.unwrap_or(choice),
            )?),
        }))
    }
}

/// Where a certificate's revocation list is published.
#[derive(Clone, Debug)]
pub(crate) struct DistributionPoint {
    name: Option<PointName>,
    pub reasons: Reasons,
    /// Who issues that list, unless it is the certificate's own issuer.
    issuers: Vec<GeneralName>,
}

impl DistributionPoint {
    pub(super) fn read(mut fields: Reader) -> Result<Self> {
        let point = Self {
            name: PointName::read(&mut fields)?,
            reasons: Reasons::read(&mut fields, 0x81)?,
            issuers: (fields.explicit(2)?).map_or(Ok(Vec::new()), GeneralName::read_all)?,
        };
        fields.finish().map(|()| point)
    }

    pub fn urls(&self) -> impl Iterator<Item = &str> {
        let names = match &self.name {
            Some(PointName::Full(names)) => &names[..],
            _ => &[],
        };
        names.iter().filter_map(GeneralName::uri)
    }

    /// Those to whom the certificate's issuer has left the list.
    pub fn issuers(&self) -> impl Iterator<Item = &Name> {
        self.issuers.iter().filter_map(GeneralName::directory)
    }
}

/// A list's issuingDistributionPoint.
#[derive(PartialEq, Eq)]
pub(crate) struct Scope {
    /// `None` if it is not limited to a point.
    names: Option<BTreeSet<GeneralName>>,
    only_users: bool,
    only_authorities: bool,
    reasons: Reasons,
    pub indirect: bool,
    pub only_attributes: bool,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            names: None,
            only_users: false,
            only_authorities: false,
            reasons: Reasons::ALL,
            indirect: false,
            only_attributes: false,
        }
    }
}

impl Scope {
    pub(super) fn read(der: &[u8], issuer: &Name) -> Result<Self> {
        let flag = |content: Option<&[u8]>| content.is_some_and(|content| content != [0]);
        let mut fields = Reader::whole_sequence(der, WHAT)?;
        let scope = Self {
            names: match PointName::read(&mut fields)? {
                Some(PointName::Full(names)) => Some(names.into_iter().collect()),
                Some(PointName::Relative(members)) => {
                    Some([GeneralName::Directory(issuer.followed_by(&members)?)].into())
                }
                None => None,
            },
            only_users: flag(fields.optional(0x81)?),
            only_authorities: flag(fields.optional(0x82)?),
            reasons: Reasons::read(&mut fields, 0x83)?,
            indirect: flag(fields.optional(0x84)?),
            only_attributes: flag(fields.optional(0x85)?),
        };
        fields.finish().map(|()| scope)
    }

    /// The reasons for which a list by `issuer` with this scope speaks for `certificate`.
    pub(super) fn reasons_for(&self, issuer: &Name, certificate: &Certificate) -> Reasons {
        let is_excluded = match certificate.is_ca() {
            true => self.only_users,
            false => self.only_authorities,
        };
        if is_excluded || self.only_attributes {
            return Reasons::NONE;
        }
        let has = |name: &GeneralName| self.names.as_ref().is_some_and(|own| own.contains(name));
        let is_direct = issuer == certificate.issuer();
        // A CA's own lists count whether or not the certificate points to them.
        if is_direct && (self.names.is_none() || has(&GeneralName::Directory(issuer.clone()))) {
            return self.reasons;
        }
        let matches = |point: &&DistributionPoint| {
            let is_issuer = match &point.issuers[..] {
                [] => is_direct,
                _ => self.indirect && point.issuers().any(|name| name == issuer),
            };
            is_issuer
                && match &point.name {
                    _ if self.names.is_none() => true,
                    Some(PointName::Full(names)) => names.iter().any(has),
                    Some(PointName::Relative(members)) => (issuer.followed_by(members))
                        .is_ok_and(|name| has(&GeneralName::Directory(name))),
                    None => point.issuers.iter().any(has),
                }
        };
        let points = certificate.readable().crl_points.iter().filter(matches);
        points.fold(Reasons::NONE, |all, point| all | point.reasons) & self.reasons
    }
}
