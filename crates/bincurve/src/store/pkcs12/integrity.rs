//! The MAC of a file: that of RFC 7292, or PBMAC1 (RFC 9579).

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::WHAT;
use crate::asn1::{self, NULL, OCTET_STRING, ObjectIdentifier, Reader, SEQUENCE, known, tlv};
use crate::base::bytes::{Buffer, public};
use crate::hash::password::{Derived, Prf};
use crate::keyfile::encryption::kdf::{self, Kdf, Stretch};
use crate::keyfile::encryption::scheme::Password;
use crate::text::chars;
use crate::{Error, Result};

const PBMAC1: ObjectIdentifier = known("1.2.840.113549.1.5.14");

enum Keying {
    Classic(Stretch),
    /// With the key's length, and the MAC.
    Pbmac1(Kdf, usize, &'static Prf),
}

pub(super) struct Integrity {
    keying: Keying,
    tag: Vec<u8>,
}

impl Integrity {
    /// Reads a MacData.
    pub fn parse(der: &[u8]) -> Result<Self> {
        let der = public(der);
        let mut fields = Reader::whole_sequence(&der, WHAT)?;
        let mut info = fields.sequence()?;
        let (algorithm, tag) = (info.algorithm()?, info.take(OCTET_STRING)?.to_vec());
        info.finish()?;
        if algorithm.oid == PBMAC1 {
            // The salt and the count that follow mean nothing here.
            let keying = pbmac1(Reader::whole_sequence(algorithm.parameters, WHAT)?)?;
            return Ok(Self { keying, tag });
        }
        let (prf, salt) = (Prf::of_hash(&algorithm.oid)?, kdf::salt(&mut fields)?);
        let rounds = fields.peek().map_or(Ok(1), |_| kdf::rounds(&mut fields))?;
        let keying = Keying::Classic(Stretch { prf, salt, rounds });
        fields.finish().map(|()| Self { keying, tag })
    }

    /// The cost of one try.
    pub fn rounds(&self) -> u64 {
        match &self.keying {
            Keying::Classic(stretch) => stretch.rounds.into(),
            Keying::Pbmac1(kdf, ..) => kdf.rounds(),
        }
    }

    pub fn name(&self) -> String {
        match &self.keying {
            Keying::Classic(stretch) => stretch.prf.name.into(),
            Keying::Pbmac1(.., mac) => format!("pbmac1-{}", mac.name),
        }
    }

    pub fn holds(&self, password: &Password, content: &[u8]) -> Result<bool> {
        let tag = match &self.keying {
            Keying::Classic(stretch) => classic(stretch, password, content),
            Keying::Pbmac1(kdf, len, mac) => (mac.mac)(&kdf.derive(password.bytes, *len)?, content),
        };
        Ok(chars::equal(&tag, &self.tag))
    }
}

fn pbmac1(mut fields: Reader) -> Result<Keying> {
    let (kdf, key_len) = Kdf::parse(&fields.algorithm()?)?;
    let mac = Prf::of_mac(&fields.algorithm()?.oid)?;
    fields.finish()?;
    // A short key could be guessed without the password, and a long one multiplies the rounds.
    let reason = "the key of PBMAC1 must be stated to have from 20 to 64 bytes";
    let key_len = key_len.filter(|len| (20..=64).contains(len));
    Ok(Keying::Pbmac1(
        kdf,
        key_len.ok_or(Error::malformed(WHAT, reason))? as usize,
        mac,
    ))
}

fn classic(Stretch { prf, salt, rounds }: &Stretch, password: &Password, content: &[u8]) -> Buffer {
    let key = (prf.pkcs12)(
        &password.wide,
        salt,
        *rounds,
        Derived::MacKey,
        prf.output_len,
    );
    (prf.mac)(&key, content)
}

/// The MacData of `content`.
pub(super) fn write(stretch: &Stretch, password: &Password, content: &[u8]) -> Buffer {
    let algorithm = tlv(SEQUENCE, &[&asn1::oid(&stretch.prf.hash_oid()), &[NULL, 0]]);
    let tag = tlv(OCTET_STRING, &[&classic(stretch, password, content)]);
    let (info, salt) = (
        tlv(SEQUENCE, &[&algorithm, &tag]),
        tlv(OCTET_STRING, &[&stretch.salt]),
    );
    // DER leaves out the default of one round.
    let rounds = (stretch.rounds > 1).then(|| asn1::unsigned(&stretch.rounds.to_be_bytes()));
    tlv(SEQUENCE, &[&info, &salt, &rounds.unwrap_or_default()])
}
