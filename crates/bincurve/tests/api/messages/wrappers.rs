//! Messages as people save them, and in the tax service's transport wrapper.

use bincurve::cms::{EncryptOptions, EnvelopedData, Transport, encrypt, to_pem};

use super::*;
use crate::assert_says;

fn section(label: &str, bytes: &[u8]) -> Vec<u8> {
    [
        label.as_bytes(),
        &[0],
        &(bytes.len() as u32).to_le_bytes(),
        bytes,
    ]
    .concat()
}

/// Each way to save a text that an editor or a shell may choose.
fn as_saved(text: &str) -> [Vec<u8>; 6] {
    let crlf = text.replace('\n', "\r\n");
    let wide = || {
        format!("\u{feff}{crlf}")
            .encode_utf16()
            .collect::<Vec<_>>()
            .into_iter()
    };
    [
        text.into(),
        crlf.clone().into(),
        format!("\u{feff}{crlf}").into(),
        format!("\n\n{text}\n\n").into(),
        wide().flat_map(u16::to_le_bytes).collect(),
        wide().flat_map(u16::to_be_bytes).collect(),
    ]
}

fn base64(der: &[u8]) -> String {
    let pem = to_pem(der);
    (pem.split_inclusive('\n')
        .filter(|line| !line.starts_with('-')))
    .collect()
}

fn texts(der: &[u8]) -> [String; 5] {
    [
        to_pem(der),
        format!("Підпис: see below\n\n{}-- \nthe sender\n", to_pem(der)),
        base64(der),
        bincurve_testkit::to_hex(der),
        format!(
            "MIME-Version: 1.0\ncontent-type: Application/PKCS7-MIME;\n name=a\n\n{}",
            base64(der)
        ),
    ]
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let party = Party::with(DSTU, "CN=a", 1, |builder| {
        builder.usage(Usage::Sign).usage(Usage::KeyAgreement)
    });
    for file in texts(&party.sign(DOCUMENT))
        .iter()
        .flat_map(|text| as_saved(text))
    {
        assert_eq!(content(&file), DOCUMENT);
    }
    let sealed = encrypt(
        DOCUMENT,
        party.certificates(),
        &EncryptOptions::new(),
        &mut random(2),
    );
    for file in texts(&sealed.unwrap())
        .iter()
        .flat_map(|text| as_saved(text))
    {
        let message = EnvelopedData::read(&mut &file[..]).unwrap().unwrap();
        assert_eq!(
            *message
                .decrypt([&party.key], &[], &LoadOptions::new())
                .unwrap(),
            DOCUMENT
        );
    }

    let mut signing = party.signing(&SigningOptions::new());
    signing.update("Content-Type: text/plain\r\n\r\nдоговір\r\n".as_bytes());
    let signature = base64(&signing.finish().unwrap().to_detached());
    let mail = format!(
        "Content-Type: Multipart/Signed; (a comment)\n\tBoundary=\"a;b\"\n\n--a;b\n\
         Content-Type: text/plain\n\nдоговір\n\n--a;b\n\
         Content-Type: application/x-pkcs7-signature\n\n{signature}--a;b--\n"
    );
    as_saved(&mail)
        .iter()
        .for_each(|file| verify(file, None).unwrap());
    let three_parts = mail.replace("--a;b--", "--a;b\n\nmore\n--a;b--");
    assert_says(
        SignedData::load(three_parts.as_bytes()),
        "the content, then the signature",
    );
}

#[test]
fn the_transport_wrapper_is_written_as_the_tax_service_has_it() {
    let message = Party::new(DSTU, Usage::Sign, 1).sign(DOCUMENT);
    let wrapper = Transport::new()
        .header("EDRPOU", "1=2")
        .unwrap()
        .header("RCV_NAME", "Київ №Ґ");
    let before = wrapper
        .unwrap()
        .before_signed(message.len() as u64)
        .unwrap();
    let file = [before, message.clone()].concat();
    let header = section(
        "TRANSPORTABLE",
        b"EDRPOU=1=2\r\nRCV_NAME=\xca\xe8\xbf\xe2 \xb9\xa5\r\n\0",
    );
    assert_eq!(file, [header, section("UA1_SIGN", &message)].concat());
    assert_eq!(content(&file), DOCUMENT);
    assert!(SignedData::load(&file).unwrap().warnings()[0].contains("header"));
    let shown = bincurve::inspect(&file, &LoadOptions::new()).unwrap();
    assert!(shown.fields()[0].1.to_string().contains("Київ №Ґ"));

    for (name, value) in [
        ("A", "1\r\nB=2"),
        ("A", "\0"),
        ("A", "東"),
        ("A=B", "1"),
        ("", "1"),
    ] {
        assert_says(Transport::new().header(name, value), "transport header");
    }
    assert_says(Transport::new().before_signed(1 << 32), "limit");
}

#[test]
fn wrappers_nest_and_hide_nothing() {
    let message = Party::new(DSTU, Usage::Sign, 1).sign(DOCUMENT);
    let signed = section("UA1_SIGN", &message);
    for file in [
        section("UA1_SIGN", &signed),
        [b"USC_SIGN\0", &signed[..], b"\r\n"].concat(),
        base64(&signed).into(),
    ] {
        assert_eq!(content(&file), DOCUMENT);
    }
    assert_says(SignedData::load(&signed.repeat(2)), "several messages");
    assert_says(
        SignedData::load(&[&signed[..], &section("CLEAR", b"1")].concat()),
        "in the clear",
    );
    assert_says(
        SignedData::load(&[&signed[..], &section("DATA", b"1")].concat()),
        "kind of section",
    );
    assert_says(
        SignedData::load(&[&signed[..], b"pay 999"].concat()),
        "label is damaged",
    );
    assert_says(
        SignedData::load(&section("TRANSPORTABLE", &[0])),
        "no message",
    );
    let deep = (0..40).fold(message, |inner, _| section("UA1_SIGN", &inner));
    assert_says(SignedData::load(&deep), "number of sections");
    for len in [9, 11, 13, 100, signed.len() - 1] {
        assert_says(SignedData::load(&signed[..len]), "cut short");
    }
}

#[test]
fn the_wrapper_carries_the_senders_certificate() {
    let [sender, own] = [1, 2].map(|seed| Party::new(DSTU, Usage::KeyAgreement, seed));
    let options = EncryptOptions::new()
        .sender(&sender.key, sender.certificates())
        .unwrap();
    let sealed = encrypt(DOCUMENT, own.certificates(), &options, &mut random(3)).unwrap();
    let before =
        Transport::new().before_enveloped(sealed.len() as u64, sender.certificates().first());
    let message = EnvelopedData::load(&[before.unwrap(), sealed].concat()).unwrap();
    assert_eq!(
        *message
            .decrypt([&own.key], &[], &LoadOptions::new())
            .unwrap(),
        DOCUMENT
    );
}

#[test]
fn other_kinds_of_signed_document_are_named_whatever_their_length() {
    for (start, name) in [
        ("%PDF-1.7\n", "PAdES"),
        ("<?xml version=\"1.0\"?>\n", "XAdES"),
        ("PK\x03\x04", "ASiC"),
    ] {
        for len in [100, 1_100_000] {
            let file = [start.as_bytes(), &vec![b'a'; len]].concat();
            assert_says(SignedData::load(&file), name);
        }
    }
}
