//! Certificates and signed messages under each identifier of DSTU 4145, built here.

use bincurve::dstu::{ByteOrder, SecretKey};
use bincurve::{Certificate, Error, Hash, LoadOptions, Result, SaveOptions, VerifyingKey};

use crate::checked::{Checked, signers};
use crate::{curve, tlv};

const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;
const OCTET_STRING: u8 = 4;
const TAGGED: u8 = 0xa0;
const SERIAL: &[u8] = &[2, 1, 7];
const CONTENT: &[u8] = b"a contract";

/// The arcs of the identifiers are those below 1.2.804.2.1.1.1.1.
#[derive(Clone, Copy)]
struct Scheme {
    name: &'static str,
    arcs: &'static [u8],
    hash: Hash,
    hash_arcs: &'static [u8],
    order: ByteOrder,
}

#[rustfmt::skip]
fn schemes() -> [Scheme; 5] {
    use {ByteOrder::*, Hash::*};
    let scheme = |name, arcs, hash, hash_arcs, order| Scheme { name, arcs, hash, hash_arcs, order };
    [
        scheme("dstu4145-with-gost34311", &[3, 1, 1], Gost34311, &[2, 1], Little),
        scheme("dstu4145-big-endian-with-gost34311", &[3, 1, 1, 1, 1], Gost34311, &[2, 1], Big),
        scheme("dstu4145-with-kupyna256", &[3, 6, 1, 1], Kupyna256, &[2, 2, 1], Little),
        scheme("dstu4145-with-kupyna384", &[3, 6, 2, 1], Kupyna384, &[2, 2, 2], Little),
        scheme("dstu4145-with-kupyna512", &[3, 6, 3, 1], Kupyna512, &[2, 2, 3], Little),
    ]
}

fn algorithm(arcs: &[u8]) -> Vec<u8> {
    let oid = tlv(6, &[&[0x2a, 0x86, 0x24, 2, 1, 1, 1, 1], arcs]);
    tlv(SEQUENCE, &[&oid])
}

/// An identifier below 1.2.840.113549.1.
fn pkcs(arcs: &[u8]) -> Vec<u8> {
    tlv(6, &[&[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1], arcs])
}

fn name() -> Vec<u8> {
    let common_name = tlv(SEQUENCE, &[&[6, 3, 0x55, 4, 3], &tlv(0x0c, &[b"test"])]);
    tlv(SEQUENCE, &[&tlv(SET, &[&common_name])])
}

impl Scheme {
    fn sign(self, key: &SecretKey, message: &[u8], wrapped: bool) -> Vec<u8> {
        let signature = key.sign(self.hash, message).unwrap();
        let raw = signature.to_raw(key.curve(), self.order).unwrap();
        match wrapped {
            true => tlv(OCTET_STRING, &[&raw]),
            false => raw.to_vec(),
        }
    }

    /// A self-signed certificate.
    fn certificate(self, key: &SecretKey) -> Vec<u8> {
        let options = SaveOptions::new().byte_order(self.order);
        let (algorithm, date) = (algorithm(self.arcs), tlv(0x17, &[b"250101000000Z"]));
        let validity = tlv(SEQUENCE, &[&date, &date]);
        let spki = key.public_key().to_der(&options).unwrap();
        let fields = [SERIAL, &algorithm, &name(), &validity, &name(), &spki];
        let tbs = tlv(SEQUENCE, &fields);
        let signature = tlv(3, &[&[0], &self.sign(key, &tbs, true)]);
        tlv(SEQUENCE, &[&tbs, &algorithm, &signature])
    }

    /// The content type, the message digest and the signer's certificate.
    fn attributes(self, certificate: &[u8]) -> Vec<u8> {
        let attribute = |arcs, value: &[u8]| tlv(SEQUENCE, &[&pkcs(arcs), &tlv(SET, &[value])]);
        let digest = |data| tlv(OCTET_STRING, &[&self.hash.digest(data).unwrap()]);
        let id = tlv(
            SEQUENCE,
            &[&algorithm(self.hash_arcs), &digest(certificate)],
        );
        let ids = tlv(SEQUENCE, &[&tlv(SEQUENCE, &[&id])]);
        [
            attribute(&[9, 3], &pkcs(&[7, 1])),
            attribute(&[9, 4], &digest(CONTENT)),
            attribute(&[9, 16, 2, 47], &ids),
        ]
        .concat()
    }

    /// A detached signature of `CONTENT`.
    fn message(self, key: &SecretKey, with_attributes: bool, wrapped: bool) -> Vec<u8> {
        let certificate = self.certificate(key);
        let attributes = self.attributes(&certificate);
        let (sent, signed) = match with_attributes {
            true => (tlv(TAGGED, &[&attributes]), tlv(SET, &[&attributes])),
            false => (Vec::new(), CONTENT.to_vec()),
        };
        self.package(&certificate, &sent, &self.sign(key, &signed, wrapped))
    }

    /// A message with the attributes `sent`.
    fn package(self, certificate: &[u8], sent: &[u8], signature: &[u8]) -> Vec<u8> {
        let hash = algorithm(self.hash_arcs);
        let signer: [&[u8]; 6] = [
            &[2, 1, 1],
            &tlv(SEQUENCE, &[&name(), SERIAL]),
            &hash,
            sent,
            &algorithm(self.arcs),
            &tlv(OCTET_STRING, &[signature]),
        ];
        let body: [&[u8]; 5] = [
            &[2, 1, 1],
            &tlv(SET, &[&hash]),
            &tlv(SEQUENCE, &[&pkcs(&[7, 1])]),
            &tlv(TAGGED, &[certificate]),
            &tlv(SET, &[&tlv(SEQUENCE, &signer)]),
        ];
        let body = tlv(TAGGED, &[&tlv(SEQUENCE, &body)]);
        tlv(SEQUENCE, &[&pkcs(&[7, 2]), &body])
    }
}

/// Each scheme on two curves, which cut a digest differently.
fn cases() -> impl Iterator<Item = (Scheme, SecretKey)> {
    let key = |name| SecretKey::from_bytes(&curve(name), b"a key to throw away.").unwrap();
    let keys = ["dstu4145-m257-pb", "dstu4145-m431-pb"].map(key);
    (keys.into_iter()).flat_map(|key| schemes().map(|scheme| (scheme, key.clone())))
}

/// The scheme done wrongly: with the hash or the byte order of another.
fn mistakes(scheme: Scheme) -> impl Iterator<Item = Scheme> {
    let others = schemes().into_iter();
    (others.filter(move |other| other.name != scheme.name)).map(move |other| Scheme {
        arcs: scheme.arcs,
        ..other
    })
}

#[test]
fn a_certificate_verifies_only_as_its_identifier_says() {
    for (scheme, key) in cases() {
        let certificate = Certificate::load(&scheme.certificate(&key)).unwrap();
        assert_eq!(certificate.signature_algorithm(), scheme.name);
        let issuer = certificate.verifying_key(&LoadOptions::new()).unwrap();
        assert!(matches!(&issuer, VerifyingKey::Dstu4145(found) if found == key.public_key()));
        certificate.verify_signature(&issuer).expect(scheme.name);
        for mistake in mistakes(scheme) {
            let wrong = Certificate::load(&mistake.certificate(&key)).unwrap();
            let verdict = wrong.verify_signature(&issuer);
            assert_eq!(verdict, Err(Error::InvalidSignature), "{}", scheme.name);
        }
    }
}

fn verify(der: &[u8], content: &[u8]) -> Result<Option<Hash>> {
    let signer = &signers(der, Some(content))?[0];
    signer.result().map(|()| signer.hash())
}

#[test]
fn a_message_verifies_only_as_its_identifier_says() {
    for (scheme, key) in cases() {
        for (with_attributes, wrapped) in [(true, false), (true, true), (false, false)] {
            let der = scheme.message(&key, with_attributes, wrapped);
            assert_eq!(verify(&der, CONTENT), Ok(Some(scheme.hash)));
            assert_eq!(verify(&der, b"another"), Err(Error::InvalidSignature));
        }
        for mistake in mistakes(scheme) {
            let verdict = verify(&mistake.message(&key, true, false), CONTENT);
            assert_eq!(verdict, Err(Error::InvalidSignature), "{}", scheme.name);
        }
    }
}

#[test]
fn signed_attributes_do_not_pass_for_content() {
    let (scheme, key) = cases().next().unwrap();
    let certificate = scheme.certificate(&key);
    let bare =
        |content: &[u8]| scheme.package(&certificate, &[], &scheme.sign(&key, content, false));
    let attributes = tlv(SET, &[&scheme.attributes(&certificate)]);
    let stripped = bare(&attributes);
    assert_eq!(verify(&stripped, &attributes), Err(Error::InvalidSignature));

    let (mut message, _) = bincurve::pki::Message::load(&stripped).unwrap();
    attributes.chunks(1).for_each(|byte| message.update(byte));
    let report = bincurve::pki::Trust::new().verify_cms(&message, bincurve::Time::MIN, None);
    let fault = report.signers()[0].fault();
    assert!(fault.unwrap().contains("signed attributes of another"));

    for content in [
        &b"1 contract"[..],
        &tlv(SET, &[SERIAL]),
        &[&attributes, CONTENT].concat(),
    ] {
        assert_eq!(verify(&bare(content), content), Ok(Some(scheme.hash)));
    }
}
