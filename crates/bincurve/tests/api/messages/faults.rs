//! Messages that must not pass, or must not pass in silence, and odd ones that must.

use bincurve::cms::SignedData;
use bincurve::x509::Usage;
use bincurve::{Error, Hash, LoadOptions};
use bincurve_testkit::SeededRng;

use super::by_hand::*;
use super::*;
use crate::assert_says;
use crate::checked::Checked;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/tests/messages/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .expect(name)
}

#[track_caller]
fn assert_fault(file: &[u8], content: Option<&[u8]>, words: &str) {
    let signer = &signers(file, content).unwrap()[0];
    assert_eq!(signer.result(), Err(Error::InvalidSignature));
    assert!(
        signer.fault().unwrap().contains(words),
        "{:?}",
        signer.fault()
    );
}

/// A detached message of `DOCUMENT` with these further attributes.
fn with_attributes(party: &Party, signed: &[u8], unsigned: &[u8]) -> Vec<u8> {
    let signer = honest_signer(party, &attributes(DOCUMENT, signed), unsigned);
    message(party.certificate.as_der(), &signer)
}

#[test]
fn signed_attributes_of_any_size_or_form_do_not_pass_for_content() {
    let party = party("CN=a", 0);
    let bare = |signed: &[u8]| {
        message(
            party.certificate.as_der(),
            &signer(&party, signed, [&[], &[]]),
        )
    };
    let filler = |len| attribute(&[9, 99], &der(4, &[&vec![b'x'; len]]));
    let countersigned = attribute(&[9, 4], &digest(DOCUMENT));
    for run in [
        attributes(DOCUMENT, &filler(3 << 20)),
        [filler(2 << 20), attributes(DOCUMENT, &[])].concat(),
        [&[SEQUENCE, 0][..], &attributes(DOCUMENT, &countersigned)].concat(),
        countersigned,
    ] {
        let set = der(SET, &[&run]);
        assert_fault(&bare(&set), Some(&set), "signed attributes of another");
        let longer = [&set, DOCUMENT].concat();
        verify(&bare(&longer), Some(&longer)).unwrap();
    }

    // As text, a bare LF turns into the CRLF that the attributes have.
    let set = der(SET, &[&attribute(&[9, 4], &der(4, &[b"a\r\nb"]))]);
    let mut text = set.clone();
    text.remove(find(&set, b"\r\n"));
    assert_fault(&bare(&set), Some(&text), "signed attributes of another");
}

#[test]
fn ecdsa_takes_one_hash_and_dstu_reports_both() {
    assert_fault(&sample("mixed-hash.p7"), None, "another hash");

    let party = Party::new(DSTU, Usage::Sign, 1);
    let kupyna = b"\x30\x0d\x06\x0b\x2a\x86\x24\x02\x01\x01\x01\x01\x02\x02\x01";
    let with_gost = b"\x30\x0d\x06\x0b\x2a\x86\x24\x02\x01\x01\x01\x01\x03\x01\x01";
    let digest = der(4, &[&Hash::Kupyna256.digest(DOCUMENT).unwrap()]);
    let run = [
        attribute(&[9, 3], &pkcs(&[7, 1])),
        attribute(&[9, 4], &digest),
    ]
    .concat();
    let raw = bincurve::SignOptions::new().format(bincurve::SignatureFormat::Raw);
    let signature = party.key.sign(&der(SET, &[&run]), &raw).unwrap();
    let issuer = party.certificate.issuer().as_der();
    let id = der(
        SEQUENCE,
        &[issuer, &der(2, &[party.certificate.serial_number()])],
    );
    let (sent, signature) = (der(0xa0, &[&run]), der(4, &[&signature]));
    let signers_set = der(
        SET,
        &[&der(
            SEQUENCE,
            &[&[2, 1, 1], &id, kupyna, &sent, with_gost, &signature],
        )],
    );
    let (hashes, empty) = (der(SET, &[kupyna]), der(SEQUENCE, &[&pkcs(&[7, 1])]));
    let certificates = der(0xa0, &[party.certificate.as_der()]);
    let body = der(
        SEQUENCE,
        &[&[2, 1, 1], &hashes, &empty, &certificates, &signers_set],
    );
    let file = der(SEQUENCE, &[&pkcs(&[7, 2]), &der(0xa0, &[&body])]);
    let signer = &signers(&file, Some(DOCUMENT)).unwrap()[0];
    signer.result().unwrap();
    let hashes = (signer.hash(), signer.signature_hash());
    assert_eq!(hashes, (Some(Hash::Kupyna256), Some(Hash::Gost34311)));
}

#[test]
fn protected_algorithms_must_be_the_ones_used() {
    assert_fault(
        &sample("algorithm-protection.p7"),
        None,
        "algorithms are not",
    );
    let party = party("CN=a", 0);
    let protected = |fields: &[&[u8]]| {
        with_attributes(&party, &attribute(&[9, 52], &der(SEQUENCE, fields)), &[])
    };
    let [signature, mac] = [0xa1, 0xa2].map(|tag| der(tag, &[&WITH_SHA256[2..]]));
    let with_null = der(SEQUENCE, &[&SHA256[2..], &[5, 0]]);
    for digest in [SHA256, &with_null] {
        verify(&protected(&[digest, &signature]), Some(DOCUMENT)).unwrap();
    }
    let other = der(0xa1, &[&SHA256[2..]]);
    for wrong in [
        &[WITH_SHA256, &signature][..],
        &[SHA256, &other],
        &[SHA256, &mac],
        &[SHA256],
    ] {
        assert_fault(&protected(wrong), Some(DOCUMENT), "algorithms are not");
    }
}

#[test]
fn a_bound_certificate_must_have_the_stated_issuer_and_serial_number() {
    let party = party("CN=a", 0);
    let bound = |issuer: &str, serial: &[u8]| {
        let issuer: bincurve::x509::Name = issuer.parse().unwrap();
        let names = der(SEQUENCE, &[&der(0xa4, &[issuer.as_der()])]);
        let pair = der(SEQUENCE, &[&names, &der(2, &[serial])]);
        with_attributes(&party, &binding(&party, &pair), &[])
    };
    let serial = party.certificate.serial_number();
    verify(&bound("CN=A", serial), Some(DOCUMENT)).unwrap();
    assert_fault(
        &bound("CN=b", serial),
        Some(DOCUMENT),
        "certificate is not the one",
    );
    assert_fault(
        &bound("CN=a", &[1]),
        Some(DOCUMENT),
        "certificate is not the one",
    );
}

#[test]
fn what_is_not_checked_is_listed() {
    let listed = |file: &[u8], content| {
        let signer = &signers(file, content).unwrap()[0];
        signer.result().unwrap();
        signer.not_checked().join("; ")
    };
    let list = listed(&sample("bad-countersignature.p7"), None);
    assert!(
        list.contains("countersignature") && list.contains("key usage"),
        "{list}"
    );

    // An attribute that is checked where it is signed means nothing where it is not.
    let party = party("CN=a", 0);
    let policy = attribute(&[9, 16, 2, 15], &[5, 0]);
    let signed = [policy, attribute(&[9, 99], &[5, 0]), binding(&party, &[])].concat();
    let file = with_attributes(&party, &signed, &attribute(&[9, 4], &digest(b"other")));
    let list = listed(&file, Some(DOCUMENT));
    for name in [
        "signature policy",
        "1.2.840.113549.1.9.99",
        "unsigned attribute \"message digest",
    ] {
        assert!(list.contains(name), "{list}");
    }
    assert!(!list.contains("signing certificate"), "{list}");

    let many: Vec<_> = (0..100)
        .flat_map(|arc| attribute(&[99, arc], &[5, 0]))
        .collect();
    let list = listed(&with_attributes(&party, &many, &[]), Some(DOCUMENT));
    assert!(list.contains("68 more signed attributes"), "{list}");
}

#[test]
fn text_after_a_mail_is_not_passed_over_in_silence() {
    let mails = sample("two-mails.eml");
    let warnings = |file: &[u8]| SignedData::load(file).unwrap().warnings().join("; ");
    assert!(warnings(&mails).contains("text follows"));
    assert_eq!(content(&mails), b"pay 100 to Alice\r\nthanks\r\n");
    let first = &mails[..mails.len() / 2];
    assert_eq!(warnings(first), "");
    assert!(warnings(&[b"Subject: pay 999\n", first].concat()).contains("own headers"));
    let ambiguous = [b"Content-Type: text/plain\n", first].concat();
    assert_says(SignedData::load(&ambiguous), "two different Content-Type");
}

#[test]
fn text_may_have_control_bytes() {
    let text = sample("ansi.txt");
    assert!(signers(&sample("ansi.p7s"), Some(&text)).unwrap()[0].signed_as_text());
    verify(&sample("iso-2022-jp.eml"), None).unwrap();

    let (nobody, file) = (bincurve::pki::Trust::new(), sample("ansi.p7s"));
    let mut request = bincurve::document::Validate::new(&nobody);
    request.text = true;
    let file = bincurve::document::Source::bytes(&file);
    let mut message = request.open_cms(file, None).unwrap();
    text.chunks(1).for_each(|byte| message.update(byte));
    let report = nobody.verify_cms(&message, bincurve::Time::MIN, None);
    assert!(report.signers()[0].signed_as_text());
}

#[test]
fn unusual_identifiers_are_read() {
    verify(&sample("long-oid-arc.p7"), None).unwrap();
    let shown = bincurve::inspect(&sample("long-oid-arc.p7"), &LoadOptions::new()).unwrap();
    assert_eq!(
        shown.fields()[0].1.to_string(),
        "2.25.329800735698586629295641978511506172918"
    );

    let signer = &signers(&sample("kupyna-3.6.1.p7"), None).unwrap()[0];
    assert_eq!(
        (signer.result(), signer.signature_hash()),
        (Ok(()), Some(Hash::Kupyna256))
    );
}

/// In CAdES-BES the signature covers the content, the certificate and the attributes, and the rest
/// must agree with them. Only the version is free.
#[test]
fn a_message_with_any_signed_byte_altered_never_passes() {
    let mut rng = SeededRng::new(15);
    for curve in [ECDSA, DSTU] {
        let message = Party::new(curve, Usage::Sign, 1).sign(DOCUMENT);
        verify(&message, None).unwrap();
        let version = find(&message, &[2, 1, 1]) + 2;
        for place in (0..message.len()).filter(|&place| place != version) {
            let mut changed = message.clone();
            changed[place] ^= 1 + rng.below(255) as u8;
            assert!(verify(&changed, None).is_err(), "{curve}: byte {place}");
            changed.remove(place);
            assert!(
                verify(&changed, None).is_err(),
                "{curve}: without byte {place}"
            );
        }
    }
}
