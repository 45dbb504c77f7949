//! Each default of the jobs, and the choice that changes it.

use bincurve::document::{Decrypt, Encrypt};
use bincurve::pki::{Format, Verdict};

use super::*;

#[test]
fn nothing_passes_and_nothing_comes_out_without_an_anchor_or_a_signer() {
    let world = World::new();
    let user = world.user("CN=a, SN=Шевченко, GN=Тарас, O=ТОВ, title=поет", DSTU);
    let message = world.sign(&Sign::new(&world.signer_of(&user)), DOCUMENT);
    let (nobody, trust) = (Trust::new(), world.trust_with_lists());
    let (own, other) = ([user.1], [world.ca.1.clone()]);
    for (trust, signers, signatures_only, verdict, outcome) in [
        (
            &nobody,
            &[][..],
            false,
            Some(Verdict::Indeterminate),
            Verdict::Indeterminate,
        ),
        (&nobody, &[], true, None, Verdict::Passed),
        (&nobody, &own, false, None, Verdict::Passed),
        (&nobody, &other, false, None, Verdict::Failed),
        (&trust, &[], false, Some(Verdict::Passed), Verdict::Passed),
        (
            &trust,
            &other,
            false,
            Some(Verdict::Failed),
            Verdict::Failed,
        ),
        (
            &world.trust,
            &own,
            false,
            Some(Verdict::Indeterminate),
            Verdict::Indeterminate,
        ),
    ] {
        let mut request = Validate::new(trust);
        (request.signers, request.signatures_only) = (signers, signatures_only);
        let found = validate(&request, &message, None);
        request.extract = false;
        assert!(validate(&request, &message, None).contents().is_empty());
        let report = found.report();
        assert_eq!(
            (report.verdict(), report.outcome()),
            (verdict, outcome),
            "{report}"
        );
        assert_eq!(report.is_valid(), verdict == Some(Verdict::Passed));
        assert_eq!(
            contents(&found),
            Vec::from_iter((outcome == Verdict::Passed).then_some(DOCUMENT))
        );
    }

    let file = Source::bytes(&message).named("in/a.txt.p7s");
    let found = Validate::new(&trust).run(file, None, day(0), None).unwrap();
    assert_eq!(found.report().format(), Some(Format::Cades));
    let json = found.report().to_value().to_json();
    for part in [
        r#""file":"in/a.txt.p7s","format":"cades""#,
        r#""documents":[{"name":"a.txt","size":11,"signers":[1]}]"#,
        r#""common_name":"a","surname":"Шевченко","given_name":"Тарас","organization":"ТОВ","title":"поет""#,
        r#""qualified":false"#,
    ] {
        assert!(json.contains(part), "{part} in {json}");
    }
}

#[test]
fn a_detached_document_comes_back_only_if_it_was_shared_and_passed() {
    let world = World::new();
    let (signer, trust) = (world.signer("CN=a", DSTU), world.trust_with_lists());
    let mut sign = Sign::new(&signer);
    sign.detached = true;
    let message = world.sign(&sign, DOCUMENT);
    for (trust, content, extract, comes_back) in [
        (&trust, Source::shared(DOCUMENT), true, true),
        (&trust, Source::shared(DOCUMENT), false, false),
        (&trust, Source::shared(b"another"), true, false),
        (&trust, Source::bytes(DOCUMENT), true, false),
        (&world.trust, Source::shared(DOCUMENT), true, false),
    ] {
        let mut request = Validate::new(trust);
        request.extract = extract;
        let found = request.run(Source::bytes(&message), Some(content), day(0), None);
        assert_eq!(
            contents(&found.unwrap()),
            Vec::from_iter(comes_back.then_some(DOCUMENT))
        );
    }
}

#[test]
fn line_ends_count() {
    let world = World::new();
    let (signer, trust) = (world.signer("CN=a", DSTU), world.trust_with_lists());
    let mut sign = Sign::new(&signer);
    sign.detached = true;
    let (message, mut request) = (world.sign(&sign, b"a contract\r\n"), Validate::new(&trust));
    for content in [Source::bytes(DOCUMENT), Source::stream(DOCUMENT)] {
        let found = request
            .run(Source::bytes(&message), Some(content), day(0), None)
            .unwrap();
        assert!(
            found.report().outcome() == Verdict::Failed && has(found.report(), Code::MatchesAsText)
        );
    }
    request.text = true;
    let found = validate(&request, &message, Some(DOCUMENT));
    assert!(found.report().is_valid() && has(found.report(), Code::LineEndsChanged));
}

#[test]
fn a_token_is_no_signature() {
    let world = World::new();
    let asked = cades::stamp_request(&Hash::Gost34311.digest(DOCUMENT).unwrap());
    let token = world.servers[0].party(|party| party.token(&asked, "20240601000000Z"));
    let mut request = Validate::new(&world.trust);
    request.extract = true;
    let found = validate(&request, &token, Some(DOCUMENT));
    assert!(!found.report().is_valid() && has(found.report(), Code::TimeStampAlone));
    request.time_stamp = true;
    let found = validate(&request, &token, Some(DOCUMENT));
    assert!(found.report().is_valid() && found.contents().is_empty());
    assert_eq!(
        validate(&request, &token, Some(b"")).report().outcome(),
        Verdict::Failed
    );
}

#[test]
fn the_hash_follows_the_certificate() {
    let (world, nobody) = (World::new(), Trust::new());
    for (issued_with, chosen, expected) in [
        (Hash::Gost34311, None, Hash::Gost34311),
        (Hash::Kupyna256, None, Hash::Kupyna256),
        (Hash::Kupyna512, None, Hash::Kupyna256),
        (Hash::Kupyna256, Some(Hash::Gost34311), Hash::Gost34311),
    ] {
        let user = Holder::new(("CN=a", DSTU, 9), Some(&world.ca), |builder| {
            builder.hash(issued_with)
        });
        let signer = world.signer_of(&user);
        let mut sign = Sign::new(&signer);
        sign.hash = chosen;
        let found = validate(&Validate::new(&nobody), &world.sign(&sign, DOCUMENT), None);
        assert_eq!(found.report().signers()[0].hash(), Some(expected));
    }
}

#[test]
fn a_certificate_out_of_its_dates_does_not_sign() {
    let world = World::new();
    let signer = world.signer("CN=a", "K-233");
    for (today, code) in [(51, Code::Expired), (-10, Code::NotYetValid)] {
        world.today.set(today);
        let mut sign = Sign::new(&signer);
        assert_eq!(
            refusal(world.run(&sign, &mut [Source::bytes(DOCUMENT)], None)),
            [code]
        );
        (sign.allow_expired, sign.hash) = (true, Some(Hash::Sha1));
        let warnings = world
            .run(&sign, &mut [Source::bytes(DOCUMENT)], None)
            .unwrap()
            .1
            .findings;
        assert_eq!(
            Vec::from_iter(warnings.iter().map(|each| each.code())),
            [code, Code::Weak]
        );
    }
}

#[test]
fn a_server_means_t_and_for_dstu_a_content_time_stamp() {
    let world = World::new();
    for (curve, asked, expected) in [
        (DSTU, None, true),
        (DSTU, Some(false), false),
        ("K-233", None, false),
        ("K-233", Some(true), true),
    ] {
        let signer = world.signer("CN=a", curve);
        let mut sign = Sign::new(&signer);
        (sign.tsa, sign.content_time_stamp) = (Some(TSA), asked);
        let (message, signed) = world
            .run(&sign, &mut [Source::bytes(DOCUMENT)], None)
            .unwrap();
        assert_eq!(signed.level, Level::T);
        assert_eq!(
            attribute(&message, 0xa0, CONTENT_TIME_STAMP).is_some(),
            expected
        );
        let found = validate(&Validate::new(&world.trust_with_lists()), &message, None);
        assert!(found.report().is_valid(), "{}", found.report());
    }
}

#[test]
fn choices_that_do_not_go_together_are_refused() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    for (level, tsa, trust) in [
        (Level::T, None, None),
        (Level::Bes, Some(TSA), None),
        (Level::C, Some(TSA), None),
        (Level::XLong, Some(TSA), None),
        (Level::T, Some(TSA), Some(&world.trust)),
    ] {
        let mut sign = Sign::new(&signer);
        (sign.level, sign.tsa, sign.trust) = (Some(level), tsa, trust);
        let failure = world
            .run(&sign, &mut [Source::bytes(DOCUMENT)], None)
            .unwrap_err();
        assert_eq!(failure.code(), "invalid-option", "{level}");
    }
    assert!(world.asked.borrow().is_empty());
}

#[test]
fn a_choice_for_another_format_is_refused() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    let mut sign = Sign::new(&signer);
    sign.signature = Some(Format::Xades);
    let failure = world.run(&sign, &mut [Source::bytes(DOCUMENT)], None);
    assert_eq!(failure.unwrap_err().code(), "invalid-option");
}

#[test]
fn issuers_are_taken_from_a_bundle() {
    let world = World::new();
    let Holder(key, own) = world.user("CN=a", DSTU);
    let (signer, mut bundle) = (Signer::new(key, std::slice::from_ref(&own)), Trust::new());
    for other in [&world.servers[0], &world.root, &world.ca] {
        bundle.add_certificate(other.1.clone());
    }
    let mut sign = Sign::new(&signer);
    let inside = |sign: &Sign| Certificate::load_all(&world.sign(sign, DOCUMENT)).unwrap();
    assert_eq!(inside(&sign), std::slice::from_ref(&own));
    sign.trust = Some(&bundle);
    assert_eq!(inside(&sign), [own, world.ca.1.clone()]);
}

#[test]
fn a_stream_that_gives_nothing_is_not_signed() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    let mut sign = Sign::new(&signer);
    for detached in [false, true] {
        sign.detached = detached;
        let unused = sign.digests(None, day(0)).unwrap().to_source();
        for spent in [Source::stream(std::io::empty()), unused] {
            assert_eq!(
                refusal(world.run(&sign, &mut [spent], None)),
                [Code::EmptyStream]
            );
        }
        for empty in [Source::bytes(b""), Source::file(std::io::Cursor::new([]))] {
            world.run(&sign, &mut [empty], None).unwrap();
        }
    }
}

#[test]
fn a_malformed_message_has_a_code_and_a_position() {
    let world = World::new();
    let message = world.sign(&Sign::new(&world.signer("CN=a", DSTU)), DOCUMENT);
    let cut = Validate::new(&world.trust).run(Source::bytes(&message[..300]), None, day(0), None);
    let Err(Failure::Input(error)) = cut else {
        panic!("{cut:?}")
    };
    assert_eq!((error.code(), error.position()), ("malformed", Some(300)));
    let report = Report::unreadable(Some("cut"), error);
    assert_eq!(
        (report.verdict(), report.file()),
        (Some(Verdict::Indeterminate), Some("cut"))
    );
}

#[test]
fn a_fault_inside_a_file_has_its_position() {
    /// `file` with another tag on `part`, and that tag's place.
    fn spoil(file: &[u8], part: &[u8]) -> (Vec<u8>, Option<u64>) {
        let at = file.windows(part.len()).rposition(|each| each == part);
        let mut file = file.to_vec();
        file[at.unwrap()] = 5;
        (file, at.map(|at| at as u64))
    }
    let world = World::new();
    let user = world.user("CN=a", "K-233");
    let (certificate, common_name) = (user.1.as_der(), b"\x06\x03\x55\x04\x03");

    let (bad, at) = spoil(certificate, common_name);
    assert_eq!(Certificate::load(&bad).unwrap_err().position(), at);
    let cut = Certificate::load(&certificate[..200]).unwrap_err();
    assert!(
        cut.to_string().ends_with("cut short (at byte 200)"),
        "{cut}"
    );

    let list = CrlBuilder::new(day(0), None).issue(&world.ca.1, &world.ca.0);
    let (bad, at) = spoil(list.unwrap().as_der(), common_name);
    assert_eq!(bincurve::x509::Crl::load(&bad).unwrap_err().position(), at);

    let key = user
        .0
        .to_der(bincurve::SecretFormat::Pkcs8, &Default::default())
        .unwrap();
    let (bad, at) = spoil(&key, b"\x02\x01\x01\x04");
    let error = SigningKey::load(&bad, &Default::default()).unwrap_err();
    assert_eq!(error.position(), at);

    let message = world.sign(&Sign::new(&world.signer_of(&user)), DOCUMENT);
    let (bad, at) = spoil(&message, last(cades::signer_info(&message), 1));
    let report = world.report(&bad, None, 0).to_string();
    let place = format!("(at byte {})", at.unwrap());
    assert!(report.contains(&place), "{place} in {report}");

    let for_agreement = |builder: CertificateBuilder| builder.usage(Usage::KeyAgreement);
    let user = Holder::new(("CN=a", DSTU, 9), Some(&world.ca), for_agreement);
    let (recipients, mut sealed, keys) = ([user.1], Vec::new(), user.0.into());
    let document = Source::bytes(DOCUMENT);
    (Encrypt::new(&recipients).run(document, &mut sealed, day(0), &mut OsRandom)).unwrap();
    let cut = Decrypt::new(&keys).run(Source::bytes(&sealed[..99]), &mut Vec::new());
    assert!(cut.unwrap_err().to_string().ends_with("(at byte 99)"));
}
