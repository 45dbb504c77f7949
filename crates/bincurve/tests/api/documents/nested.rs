//! Messages and envelopes inside messages, and documents beside them.

use bincurve::KeyStore;
use bincurve::cms::Transport;
use bincurve::document::Encrypt;
use bincurve::pki::Verdict;

use super::*;

#[test]
fn a_message_inside_a_message_is_validated_too() {
    let world = World::new();
    let (user, trust) = (world.user("CN=inner", DSTU), world.trust_with_lists());
    let outer = world.signer("CN=outer", "K-233");
    let wrap = |message: &[u8]| world.sign(&Sign::new(&outer), message);
    let mut inner = world.sign(&Sign::new(&world.signer_of(&user)), DOCUMENT);
    let (mut request, demanded) = (Validate::new(&trust), [user.1]);
    (request.extract, request.signers) = (true, &demanded);

    let found = validate(&request, &wrap(&inner), None);
    assert!(found.report().is_valid() && contents(&found) == [DOCUMENT]);
    let signers = Vec::from_iter(
        found
            .report()
            .documents()
            .iter()
            .map(|each| &each.signers[..]),
    );
    assert_eq!(signers, [&[1][..], &[1, 2]]);

    let deep = (0..8).fold(inner.clone(), |message, _| wrap(&message));
    request.signers = &[];
    assert_eq!(
        validate(&request, &deep, None).report().outcome(),
        Verdict::Indeterminate
    );

    *inner.last_mut().unwrap() ^= 1;
    let found = validate(&request, &wrap(&inner), None);
    assert!(found.report().outcome() == Verdict::Failed && found.contents().is_empty());
    request.cms_only = true;
    let found = validate(&request, &wrap(&inner), None);
    assert!(has(found.report(), Code::NestedNotChecked) && contents(&found) == [inner]);
}

#[test]
fn a_receipt_of_the_tax_service_is_opened_on_the_way() {
    let world = World::new();
    let (office, trust) = (world.signer("CN=office", DSTU), world.trust_with_lists());
    let payer = Holder::new(("CN=payer", DSTU, 9), None, |builder| {
        builder.usage(Usage::KeyAgreement)
    });
    let mut sign = Sign::new(&office);
    sign.transport = Some(Transport::new());
    let (recipients, mut sealed) = ([payer.1], Vec::new());
    let mut encrypt = Encrypt::new(&recipients);
    encrypt.transport = Some(Transport::new());
    let receipt = world.sign(&sign, DOCUMENT);
    encrypt
        .run(Source::bytes(&receipt), &mut sealed, day(0), &mut OsRandom)
        .unwrap();

    let (mut request, keys) = (Validate::new(&trust), KeyStore::from(payer.0));
    request.extract = true;
    let closed = request.run(Source::bytes(&sealed), None, day(0), None);
    assert_eq!(closed.unwrap_err().code(), "wrong-kind");
    let signed_again = world.sign(&sign, &sealed);
    assert!(has(
        validate(&request, &signed_again, None).report(),
        Code::NestedNotChecked
    ));
    request.keys = Some(&keys);
    for (file, signers) in [(&sealed, 1), (&signed_again, 2)] {
        let found = request
            .run(Source::stream(&file[..]), None, day(0), None)
            .unwrap();
        assert_eq!(
            (found.report().signers().len(), contents(&found)),
            (signers, vec![DOCUMENT.to_vec()])
        );
    }

    let others = [&b"%PDF-1.7\n"[..], b"<a/>", b"PK\x03\x04"];
    for unsigned in [others, [b"a letter", b"\xff\0", b""]].concat() {
        sealed.clear();
        (encrypt.run(Source::bytes(unsigned), &mut sealed, day(0), &mut OsRandom)).unwrap();
        let failure = (request.run(Source::bytes(&sealed), None, day(0), None)).unwrap_err();
        assert_eq!(failure.code(), "wrong-kind");
        assert!(failure.to_string().contains("in the envelope"), "{failure}");
        let says_how = failure.to_string().contains("validate what comes out");
        assert_eq!(says_how, others.contains(&unsigned));
        let report = request.unreadable(None, &failure).unwrap();
        assert_eq!(report.outcome(), Verdict::Indeterminate);

        // One who signs the envelope vouches for it, and not for signatures in it.
        let found = validate(&request, &world.sign(&sign, &sealed), None);
        assert!(has(found.report(), Code::NestedNotChecked) && contents(&found) == [&sealed[..]]);
    }
    let bare = request.run(Source::bytes(b"x"), None, day(0), None);
    assert!(bare.unwrap_err().to_string().contains("not a CMS message"));
}

#[test]
fn a_detached_signature_finds_its_document_by_name_or_takes_it_in_pieces() {
    let world = World::new();
    let (signer, trust) = (world.signer("CN=a", DSTU), world.trust_with_lists());
    let mut sign = Sign::new(&signer);
    sign.detached = true;
    let (message, mut request) = (world.sign(&sign, DOCUMENT), Validate::new(&trust));
    request.beside = Some(&|name| Ok((name == "x.pdf").then(|| Source::bytes(DOCUMENT))));
    for (name, passes) in [
        ("in/x.pdf.P7S", true),
        ("y.pdf.p7s", false),
        ("x.pdf", false),
    ] {
        let found = request
            .run(Source::bytes(&message).named(name), None, day(0), None)
            .unwrap();
        assert_eq!(
            (
                found.report().is_valid(),
                has(found.report(), Code::ContentMissing)
            ),
            (passes, !passes)
        );
    }
    let mut opened = request.open_cms(Source::bytes(&message), None).unwrap();
    DOCUMENT.chunks(2).for_each(|piece| opened.update(piece));
    assert!(request.judge(&opened, day(0), None).report().is_valid());
}

#[test]
fn no_name_of_a_document_leads_out_of_its_signatures_folder() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let find = |name: &str| Validate::path_beside(&root.join("tests/x.p7s"), name);
    assert_eq!(
        find("front-ends.json"),
        Some(root.join("tests/front-ends.json"))
    );
    let whole = root.join("Cargo.toml");
    for name in ["../Cargo.toml", "api/main.rs", "api", "..", ""] {
        assert_eq!(find(name), None, "{name}");
    }
    assert_eq!(find(whole.to_str().unwrap()), None);
    assert_eq!(Validate::path_beside(&whole, "Cargo.toml"), None);
}
