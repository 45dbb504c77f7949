//! Names of any form (RFC 5280, section 4.2.1.6), and the subtrees that constrain them.

use alloc::string::String;
use alloc::vec::Vec;

use super::Name;
use crate::Result;
use crate::asn1::{IA5_STRING, Reader, context, string};

const EMAIL: u8 = 0x81;
const DNS: u8 = 0x82;
const DIRECTORY: u8 = context(4);
pub(super) const URI: u8 = 0x86;
const IP_ADDRESS: u8 = 0x87;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GeneralName {
    Email(String),
    Dns(String),
    Directory(Name),
    Uri(String),
    /// In a constraint, an address and then its mask.
    IpAddress(Vec<u8>),
    /// The number of its form, and its content. Text that cannot be decoded is one of these too.
    Other(u8, Vec<u8>),
}

impl GeneralName {
    pub fn read(names: &mut Reader) -> Result<Self> {
        let (tag, content) = names.any()?;
        let text = |form: fn(String) -> Self| string::decode(IA5_STRING, content).map(form);
        let name = match tag {
            EMAIL => text(Self::Email),
            DNS => text(Self::Dns),
            DIRECTORY => Some(Self::Directory(Name::from_der(content)?)),
            URI => text(Self::Uri),
            IP_ADDRESS => Some(Self::IpAddress(content.to_vec())),
            _ => None,
        };
        Ok(name.unwrap_or_else(|| Self::Other(tag & 0x1f, content.to_vec())))
    }

    /// All that `names` has left.
    pub fn read_all(mut names: Reader) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        while !names.is_empty() {
            all.push(Self::read(&mut names)?);
        }
        Ok(all)
    }

    /// The number of its form in the CHOICE.
    pub fn form(&self) -> u8 {
        0x1f & match self {
            Self::Email(_) => EMAIL,
            Self::Dns(_) => DNS,
            Self::Directory(_) => DIRECTORY,
            Self::Uri(_) => URI,
            Self::IpAddress(_) => IP_ADDRESS,
            Self::Other(form, _) => *form,
        }
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        match self {
            Self::Email(text) | Self::Dns(text) | Self::Uri(text) => text.len(),
            Self::Directory(name) => name.as_der().len(),
            Self::IpAddress(bytes) | Self::Other(_, bytes) => bytes.len(),
        }
    }

    pub fn directory(&self) -> Option<&Name> {
        match self {
            Self::Directory(name) => Some(name),
            _ => None,
        }
    }

    pub fn uri(&self) -> Option<&str> {
        match self {
            Self::Uri(text) => Some(text),
            _ => None,
        }
    }
}

impl core::fmt::Display for GeneralName {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Email(text) | Self::Dns(text) | Self::Uri(text) => f.write_str(text),
            Self::Directory(name) => name.fmt(f),
            Self::IpAddress(bytes) => match (
                <[u8; 4]>::try_from(&**bytes),
                <[u8; 16]>::try_from(&**bytes),
            ) {
                (Ok(bytes), _) => core::net::Ipv4Addr::from(bytes).fmt(f),
                (_, Ok(bytes)) => core::net::Ipv6Addr::from(bytes).fmt(f),
                _ => f.write_str("an IP address"),
            },
            Self::Other(form, _) => write!(f, "a name of form {form}"),
        }
    }
}

/// The subtrees that a CA limits its subjects to (section 4.2.1.10).
#[derive(Clone, Debug)]
pub(crate) struct NameConstraints {
    pub permitted: Vec<GeneralName>,
    pub excluded: Vec<GeneralName>,
}

impl NameConstraints {
    pub(super) fn read(der: &[u8]) -> Result<Self> {
        let mut fields = Reader::whole_sequence(der, "name constraints")?;
        let mut subtrees = |number| -> Result<_> {
            let (mut list, mut bases) = (fields.explicit(number)?, Vec::new());
            while let Some(list) = list.as_mut().filter(|list| !list.is_empty()) {
                let mut subtree = list.sequence()?;
                bases.push(GeneralName::read(&mut subtree)?);
                if !matches!(subtree.rest(), [] | [0x80, 1, 0]) {
                    return Err(list.error("a subtree has a minimum or a maximum"));
                }
            }
            Ok(bases)
        };
        let (permitted, excluded) = (subtrees(0)?, subtrees(1)?);
        fields.finish().map(|()| Self {
            permitted,
            excluded,
        })
    }
}
