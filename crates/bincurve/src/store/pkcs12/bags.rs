//! The structure of a file, as far as it can be read without a password.

use alloc::string::String;
use alloc::vec::Vec;

use super::{
    CERTIFICATE_BAG, DATA, ENCRYPTED_DATA, FRIENDLY_NAME, JAVA_TRUST, KEY_BAG, LOCAL_KEY_ID,
    NESTED_BAGS, SECRET_BAG, SHROUDED_KEY_BAG, WHAT, X509_CERTIFICATE,
};
use crate::asn1::{self, OCTET_STRING, Reader, SET, context};
use crate::base::bytes::{Buffer, public};
use crate::base::limits::{MAX_STORE_DEPTH, MAX_STORE_ROUNDS};
use crate::keyfile::encryption::locked_pkcs8;
use crate::keyfile::encryption::scheme::Locked;
use crate::store::{check_end, check_entries};
use crate::{Error, Result};

const PUBLIC_KEY_MODE: Error = Error::Unsupported {
    what: "PKCS#12 files that are signed, or encrypted to a public key",
};

/// The attributes of a bag.
#[derive(Default)]
pub(super) struct Label {
    pub name: Option<String>,
    pub key_id: Option<Vec<u8>>,
    pub trust: Option<Vec<u8>>,
}

/// What a file holds.
pub(super) enum Bag {
    Key(Buffer, Label),
    LockedKey(Locked, Label),
    /// With its value, if that is laid out as Java does.
    Secret(Option<Locked>, Label),
    Certificate(Vec<u8>, Label),
    /// A whole bag of a kind that is not read, such as a CRL.
    Other(Vec<u8>),
    /// More bags.
    LockedPart(Locked),
}

/// What the file has asked for so far.
#[derive(Default)]
pub(super) struct Budget {
    rounds: u64,
    entries: usize,
}

impl Budget {
    pub fn spend(&mut self, rounds: u64) -> Result<()> {
        self.rounds += rounds;
        let what = "the sum of a key store's iteration counts";
        Error::check_limit(what, MAX_STORE_ROUNDS, self.rounds)
    }

    pub fn count_entry(&mut self) -> Result<()> {
        self.entries += 1;
        check_entries(self.entries)
    }
}

/// The bytes that the MAC covers, from the file's ContentInfo.
pub(super) fn authenticated(mut info: Reader<'_>) -> Result<&[u8]> {
    if info.oid()? != DATA {
        return Err(PUBLIC_KEY_MODE);
    }
    let mut content = info.nested(context(0))?;
    let octets = content.take(OCTET_STRING)?;
    content.finish().and(info.finish()).map(|()| octets)
}

/// The DER of a structure in BER.
fn whole(ber: &[u8]) -> Result<Buffer> {
    let (der, rest) = asn1::to_der(ber, WHAT)?;
    check_end(rest).map(|()| der)
}

/// The bags of an AuthenticatedSafe.
pub(super) fn parts(content: &[u8], budget: &mut Budget) -> Result<Vec<Bag>> {
    let der = whole(content)?;
    let (mut parts, mut bags) = (Reader::whole_sequence(&der, WHAT)?, Vec::new());
    while parts.peek().is_some() {
        let mut info = parts.sequence()?;
        match info.clone().oid()? {
            ENCRYPTED_DATA => {
                info.oid()?;
                let locked = encrypted(info.nested(context(0))?.sequence()?)?;
                budget.count_entry().and(budget.spend(locked.rounds()))?;
                bags.push(Bag::LockedPart(locked));
            }
            _ => list(&whole(authenticated(info)?)?, 1, budget, &mut bags)?,
        }
    }
    Ok(bags)
}

/// Reads an EncryptedData.
fn encrypted(mut fields: Reader) -> Result<Locked> {
    let _version = fields.small()?;
    let mut info = fields.sequence()?;
    let (_content_type, algorithm) = (info.oid()?, info.element()?);
    let (tag, content) = info.any()?;
    info.finish()?;
    Locked::new(algorithm, &asn1::octets(tag, content, WHAT)?)
}

/// Adds the bags of a SafeContents.
pub(super) fn list(der: &[u8], depth: u64, budget: &mut Budget, bags: &mut Vec<Bag>) -> Result<()> {
    Error::check_limit("the nesting of a key store's bags", MAX_STORE_DEPTH, depth)?;
    let mut all = Reader::whole_sequence(der, WHAT)?;
    while all.peek().is_some() {
        budget.count_entry()?;
        let whole = all.element()?;
        let mut fields = Reader::whole_sequence(whole, WHAT)?;
        let kind = Reader::new(&public(fields.element()?), WHAT)
            .any_oid()?
            .known();
        let value = fields.take(context(0))?;
        let label = Label::parse(&public(fields.optional(SET)?.unwrap_or_default()))?;
        fields.finish()?;
        match kind {
            Some(KEY_BAG) => bags.push(Bag::Key(Buffer::new(value.to_vec()), label)),
            Some(SHROUDED_KEY_BAG) => {
                let locked = locked_pkcs8(value)?;
                budget.spend(locked.rounds())?;
                bags.push(Bag::LockedKey(locked, label));
            }
            Some(SECRET_BAG) => {
                let locked = java_secret(value).ok();
                budget.spend(locked.as_ref().map_or(0, Locked::rounds))?;
                bags.push(Bag::Secret(locked, label));
            }
            Some(CERTIFICATE_BAG) => {
                let mut bag = Reader::whole_sequence(value, WHAT)?;
                bags.push(match bag.oid()? == X509_CERTIFICATE {
                    true => {
                        Bag::Certificate(public(bag.nested(context(0))?.take(OCTET_STRING)?), label)
                    }
                    false => Bag::Other(public(whole)),
                });
            }
            Some(NESTED_BAGS) => list(value, depth + 1, budget, bags)?,
            _ => bags.push(Bag::Other(public(whole))),
        }
    }
    Ok(())
}

/// Reads a SecretBag that holds an EncryptedPrivateKeyInfo.
fn java_secret(bag: &[u8]) -> Result<Locked> {
    let mut fields = Reader::whole_sequence(bag, WHAT)?;
    fields.oid()?;
    locked_pkcs8(fields.nested(context(0))?.take(OCTET_STRING)?)
}

impl Label {
    fn parse(attributes: &[u8]) -> Result<Self> {
        let (mut attributes, mut label) = (Reader::new(attributes, WHAT), Self::default());
        while attributes.peek().is_some() {
            let mut fields = attributes.sequence()?;
            match fields.any_oid()?.known() {
                Some(FRIENDLY_NAME) => {
                    let (tag, content) = fields.nested(SET)?.any()?;
                    // Some writers end it with a zero character.
                    let name = asn1::string::decode(tag, content).unwrap_or_default();
                    let name = name.trim_end_matches('\0');
                    label.name = (!name.is_empty()).then(|| name.into());
                }
                Some(LOCAL_KEY_ID) => label.key_id = fields.take(SET).ok().map(<[u8]>::to_vec),
                Some(JAVA_TRUST) => label.trust = Some(fields.take(SET)?.to_vec()),
                _ => {}
            }
        }
        Ok(label)
    }

    /// Whether this key's bag and that certificate's are one entry.
    pub fn pairs_with(&self, certificate: &Self) -> bool {
        match (&self.key_id, &certificate.key_id) {
            (Some(own), Some(other)) => own == other,
            _ => {
                certificate.trust.is_none() && self.name.is_some() && self.name == certificate.name
            }
        }
    }
}
