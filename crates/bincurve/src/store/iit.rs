//! The formats of IIT's software: Key-6.dat, and the second key in the attributes of PKCS#8.
//!
//! ```text
//! Key-6.dat ::= SEQUENCE { SEQUENCE { OBJECT IDENTIFIER, SEQUENCE { mac, tail } }, body }
//! ```
//!
//! `body` and `tail` together are whole blocks of GOST 28147 in ECB, and the PKCS#8 is as long as
//! `body`.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::{KeyStore, check_end, key_info};
use crate::asn1::{BIT_STRING, OCTET_STRING, Reader, SEQUENCE, SET, tlv};
use crate::base::bytes::{Buffer, public};
use crate::cipher::gost::{DKE_1, Gost};
use crate::hash::gost::SecretGost;
use crate::hash::password::iterated;
use crate::keyfile::dstu_parameters;
use crate::keyfile::read::PrivateKeyInfo;
use crate::text::chars::{self, is, layout, prefix_mask, within};
use crate::text::utf16;
use crate::{ByteOrder, Error, Hash, KeyFormat, LoadOptions, Result, Scheme, SigningKey};

const WHAT: &str = "IIT key store";
/// 1.3.6.1.4.1.19398.1.1.1.2, with its tag and length.
const STORE: &[u8] = b"\x06\x0c\x2b\x06\x01\x04\x01\x81\x97\x46\x01\x01\x01\x02";
/// The arc of the attributes.
const ATTRIBUTE: &str = "1.3.6.1.4.1.19398.1.1.2.";
const DAMAGED: Error = Error::malformed(
    WHAT,
    "the password decrypts it, but its integrity check fails: it is damaged or has been altered",
);
const ROUNDS: u32 = 10_000;

/// Whether the bytes start as a Key-6.dat does. Only that answer is revealed.
pub(crate) fn is_store(bytes: &[u8]) -> bool {
    let store_at = |at| prefix_mask(bytes.get(at..).unwrap_or_default(), STORE);
    layout(prefix_mask(bytes, &[SEQUENCE]) & (4..=6).fold(0, |mask, at| mask | store_at(at)))
}

pub(crate) fn read(file: &[u8], options: &LoadOptions) -> Result<KeyStore> {
    let mut outer = Reader::new(file, WHAT);
    let mut fields = outer.sequence()?;
    check_end(outer.rest())?;
    let mut parameters = Reader::whole_sequence(fields.algorithm()?.parameters, WHAT)?;
    let mac = parameters.take(OCTET_STRING)?;
    let tail = parameters.optional(OCTET_STRING)?.unwrap_or_default();
    let body = fields.take(OCTET_STRING)?;
    parameters.finish().and(fields.finish())?;
    if mac.len() != 4 || tail.len() >= 8 || !(body.len() + tail.len()).is_multiple_of(8) {
        return Err(fields.error("its MAC or its last block has the wrong length"));
    }

    let open = |password: &[u8]| {
        let key = iterated::<SecretGost>(&[password], ROUNDS);
        let cipher = Gost::new(&DKE_1, &key.as_chunks().0[0]);
        let mut plain = Buffer::new([body, tail].concat());
        for block in plain.as_chunks_mut().0 {
            *block = cipher.backward(*block);
        }
        plain.truncate(body.len());
        match chars::equal(&cipher.mac(&plain), mac) {
            true => key_info(&plain),
            false if is_readable(&plain) => Err(DAMAGED),
            false => Err(Error::WrongPassword),
        }
    };
    let password = options.password.ok_or(Error::PasswordRequired)?;
    let der = match (open(password), windows_1251(password)) {
        (Err(Error::WrongPassword), Some(password)) => open(&password),
        (opened, _) => opened,
    }?;
    let mut store = KeyStore::of(KeyFormat::Iit);
    (store.integrity, store.encrypted) = (Some("gost28147-mac".into()), true);
    store.push_pkcs8(Ok(der), None, options);
    Ok(store)
}

/// Whether a key's version or its S-box shows. ECB spoils only the block that is damaged, so one
/// of the two still does, and noise has neither.
fn is_readable(plain: &[u8]) -> bool {
    let marks: [&[u8]; 2] = [b"\x02\x01\x00\x30", &DKE_1[..8]];
    let version = prefix_mask(plain.get(4..).unwrap_or_default(), marks[0]);
    layout((plain.windows(8)).fold(version, |mask, window| mask | prefix_mask(window, marks[1])))
}

/// A password with Cyrillic letters, in the encoding of a Ukrainian Windows. The format does not
/// say which encoding it has, so both are tried.
fn windows_1251(password: &[u8]) -> Option<Buffer> {
    /// Ё, Є, І, Ї and Ґ in both cases, by the low byte of their code points.
    #[rustfmt::skip]
    const OTHERS: [(u8, u8); 10] = [
        (0x01, 0xa8), (0x04, 0xaa), (0x06, 0xb2), (0x07, 0xaf), (0x90, 0xa5),
        (0x51, 0xb8), (0x54, 0xba), (0x56, 0xb3), (0x57, 0xbf), (0x91, 0xb4),
    ];
    let narrow = |&[high, low]: &[u8; 2]| {
        let letter = within(low, 0x10, 0x4f) & low.wrapping_add(0xb0);
        let letter =
            (OTHERS.iter()).fold(letter, |byte, &(code, other)| byte | is(low, code) & other);
        is(high, 0) & within(low, 0, 0x7f) & low | is(high, 4) & letter
    };
    let narrowed = Buffer::new(
        utf16::password(password)
            .as_chunks()
            .0
            .iter()
            .map(narrow)
            .collect(),
    );
    (narrowed.len() < password.len() && chars::all(&narrowed, |byte| !is(byte, 0)))
        .then_some(narrowed)
}

/// The first value of IIT's attribute with this last arc.
fn attribute<'a>(attributes: &'a [u8], arc: &str) -> Option<Reader<'a>> {
    let mut list = Reader::new(attributes, "second key of the file");
    loop {
        let mut fields = list.sequence().ok()?;
        if (fields.oid()).is_ok_and(|oid| oid.to_string().strip_prefix(ATTRIBUTE) == Some(arc)) {
            return fields.nested(SET).ok();
        }
    }
}

/// The key that hides in the attributes of a PrivateKeyInfo, if one does.
pub(crate) fn second_key(der: &[u8], options: &LoadOptions) -> Option<Result<SigningKey>> {
    let attributes = PrivateKeyInfo::parse(der).ok()?.attributes;
    Some(read_second_key(
        attribute(attributes, "3")?,
        attributes,
        options,
    ))
}

fn read_second_key(
    mut bits: Reader,
    attributes: &[u8],
    options: &LoadOptions,
) -> Result<SigningKey> {
    // After the count of unused bits comes the scalar, lowest bit first.
    let mirrored = bits
        .take(BIT_STRING)?
        .iter()
        .skip(1)
        .rev()
        .map(|byte| byte.reverse_bits());
    let scalar = Buffer::new(mirrored.collect::<Vec<_>>());

    // The curve is big-endian here, and the S-box of the hash is followed by that of the cipher.
    let parameters = attribute(attributes, "2").ok_or(bits.error("its curve is missing"));
    let mut fields = parameters?.sequence()?;
    let curve = fields.element()?;
    let s_box = fields.peek().map_or(Ok(&[][..]), |_| fields.element())?;
    let parameters = public(&tlv(SEQUENCE, &[curve, s_box]));
    let curve = options.settle(dstu_parameters::read(&parameters, ByteOrder::Big, options)?)?;
    let key = SigningKey::from_bytes(Scheme::Dstu4145, &curve, &scalar)?;

    if let Some(Ok(stated)) = attribute(attributes, "5").map(|mut value| value.take(OCTET_STRING)) {
        let point = key
            .verifying_key()
            .to_bytes(Default::default(), ByteOrder::Little);
        let (point, stated) = (tlv(OCTET_STRING, &[&point]), public(stated));
        let gives_it = |hash: &Hash| hash.digest(&point).is_ok_and(|digest| *digest == stated);
        if ![Hash::Gost34311, Hash::Kupyna256].iter().any(gives_it) {
            return Err(Error::KeyMismatch);
        }
    }
    Ok(key)
}

#[cfg(test)]
mod tests {
    use super::windows_1251;

    #[test]
    fn only_cyrillic_passwords_have_a_second_encoding() {
        let narrowed = windows_1251("Ая-ЁЄІЇҐёєіїґ".as_bytes()).unwrap();
        assert_eq!(
            *narrowed,
            b"\xc0\xff-\xa8\xaa\xb2\xaf\xa5\xb8\xba\xb3\xbf\xb4"
        );
        assert_eq!(windows_1251(b"plain"), None);
        assert_eq!(windows_1251("яé".as_bytes()), None);
    }
}
