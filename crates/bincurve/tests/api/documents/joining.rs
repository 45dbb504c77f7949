//! Adding a signer to a message.

use bincurve::cms::{Signing, SigningOptions, Transport};

use super::*;

#[test]
fn the_document_must_be_the_messages_even_if_its_signer_cannot_be_checked() {
    let world = World::new();
    let (first, second) = (world.user("CN=a", DSTU), world.signer("CN=b", "K-233"));
    let options = SigningOptions::new().embed_certificates(false);
    let mut signing = Signing::new(&first.0, &[first.1], day(0), &options).unwrap();
    signing.update(b"a contract\r\n");
    let draft = signing.finish().unwrap();
    for message in [
        draft.to_detached(),
        draft.to_attached(b"a contract\r\n").unwrap(),
    ] {
        let join = |document| {
            world.run(
                &Sign::new(&second),
                &mut [Source::bytes(document)],
                Some(&message),
            )
        };
        assert_eq!(refusal(join(b"another")), [Code::OtherDocument]);
        assert_eq!(
            refusal(join(DOCUMENT)),
            [Code::OtherDocument, Code::MatchesAsText]
        );
        join(b"a contract\r\n").unwrap();
    }
    let alone = world.run(&Sign::new(&second), &mut [], Some(&draft.to_detached()));
    assert_eq!(refusal(alone), [Code::ContentMissing]);
}

#[test]
fn a_wrappers_header_is_kept() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    let mut sign = Sign::new(&signer);
    let header = |fields: &[(&str, &str)]| {
        Some(
            (fields.iter()).fold(Transport::new(), |all, (name, value)| {
                all.header(name, value).unwrap()
            }),
        )
    };
    sign.transport = header(&[("EDRPOU", "1"), ("NAME", "old")]);
    let first = world.sign(&sign, DOCUMENT);
    sign.transport = header(&[("NAME", "new")]);
    let joined = world.run(&sign, &mut [], Some(&first)).unwrap().0;
    for message in [world.extend(&joined, Level::T, None).unwrap().0, joined] {
        assert!(
            message.starts_with(b"TRANSPORTABLE\0\x15\0\0\0EDRPOU=1\r\nNAME=new\r\n\0UA1_SIGN\0")
        );
    }
    sign.transport = None;
    let unasked = world.run(&sign, &mut [], Some(&first)).unwrap().0;
    assert!(unasked.starts_with(b"TRANSPORTABLE\0\x15\0\0\0EDRPOU=1\r\nNAME=old\r\n"));
    sign.pem = true;
    let findings = world.run(&sign, &mut [], Some(&first)).unwrap().1.findings;
    assert!(
        findings
            .iter()
            .any(|each| each.to_string().contains("left out"))
    );
    (sign.pem, sign.transport) = (false, header(&[]));
    assert!(world.sign(&sign, DOCUMENT).starts_with(b"UA1_SIGN\0"));
}

#[test]
fn nothing_is_written_that_could_not_be_read() {
    let world = World::new();
    let name = format!("{}CN=a", format!("OU={}, ", "x".repeat(60)).repeat(100));
    let signer = world.signer(&name, "K-163");
    let (mut sign, mut message) = (Sign::new(&signer), None::<Vec<u8>>);
    sign.detached = true;
    let failure = loop {
        // Each signature differs from the last by its time.
        let (add_to, mut out) = (message.as_deref().map(Source::bytes), Vec::new());
        let now = day(0).plus_seconds(message.as_ref().map_or(0, Vec::len) as i64);
        match sign.run(&mut [Source::bytes(DOCUMENT)], add_to, &mut out, now, None) {
            Ok(_) => bincurve::cms::SignedData::load(message.insert(out)).unwrap(),
            Err(failure) => break failure,
        };
    };
    assert!(failure.to_string().contains("longest names"), "{failure}");
}

/// A mail whose header has `boundary`, and whose parts are marked by `b`.
fn mail(boundary: &str, encoding: &str, signature: &[u8]) -> Vec<u8> {
    let head = format!(
        "Content-Type: multipart/signed; protocol=\"application/pkcs7-signature\";\r\n {boundary}\r\n\r\n\
         --b\r\nI agree.\r\n--b\r\n\
         Content-Type: application/pkcs7-signature\r\nContent-Transfer-Encoding: {encoding}\r\n\r\n"
    );
    [head.as_bytes(), signature, b"\r\n--b--\r\n"].concat()
}

#[test]
fn a_mail_passes_only_if_every_reader_sees_the_same_parts() {
    let world = World::new();
    let (signer, trust) = (world.signer("CN=a", DSTU), world.trust_with_lists());
    let mut sign = Sign::new(&signer);
    sign.detached = true;
    let (signature, request) = (world.sign(&sign, b"I agree."), Validate::new(&trust));
    for boundary in ["boundary=b", "BOUNDARY = \"b\"; micalg=x"] {
        assert!(
            validate(&request, &mail(boundary, "Binary", &signature), None)
                .report()
                .is_valid()
        );
    }
    for boundary in [
        "boundary=\"=?us-ascii?Q?b?=\"",
        "boundary*=us-ascii''%62",
        "boundary*0=b",
        "boundary=b; boundary=c",
        "boundary=b; boundary*=us-ascii''c",
    ] {
        let file = mail(boundary, "binary", &signature);
        assert!(
            request
                .run(Source::bytes(&file), None, day(0), None)
                .is_err(),
            "{boundary}"
        );
    }
}
