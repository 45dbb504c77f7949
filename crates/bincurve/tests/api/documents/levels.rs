//! T and X Long, made at once and by extending.

use bincurve::pki::{Replay, Verdict};
use bincurve_testkit::read_bytes;

use super::*;

/// Each element's tag and those inside it, to this depth.
fn shape(der: &[u8], depth: usize) -> String {
    let inside = (der[0] & 0x20 != 0 && depth > 0).then(|| children(der));
    let inside = inside
        .into_iter()
        .flatten()
        .map(|each| shape(each, depth - 1));
    format!("{:02x}({})", der[0], inside.collect::<String>())
}

/// What a message with one signer has, with each certificate called by its common name.
fn fields(message: &[u8]) -> Vec<String> {
    let body = children(last(message, 2));
    let info = children(cades::signer_info(message));
    let mut fields = vec![
        format!("version {:02x?}, hashes {:02x?}", body[0], body[1]),
        format!(
            "parts {:02x?}",
            Vec::from_iter(body.iter().map(|each| each[0]))
        ),
        format!("signer {:02x?}", [info[0], info[2], info[4], &info[5][..2]]),
    ];
    for (oid, value) in [attributes(message, 0xa0), attributes(message, 0xa1)].concat() {
        // The sets of a token, and how a reference names an issuer, are not ours to choose.
        let depth = match oid[oid.len() - 2..] {
            [2, 21 | 24] => 3,
            [2, 22] => 6,
            [2, 47] => 5,
            _ => 1,
        };
        let shape = shape(value, depth).replace("30(30()04())30(30()02())", "id");
        fields.push(format!("{oid:02x?}: {shape}"));
    }
    let certificates = children(attribute(message, 0xa1, 23).unwrap());
    let certificates = Vec::from_iter(
        certificates
            .iter()
            .map(|der| Certificate::from_der(der).unwrap()),
    );
    let name = |each: &Certificate| {
        each.subject()
            .common_name()
            .unwrap()
            .replace(" 100", "")
            .to_lowercase()
    };
    let mut names = Vec::from_iter(certificates.iter().map(name));
    names[3..5].sort();
    fields.push(format!("certificates {names:?}"));
    for (certificate, reference) in certificates
        .iter()
        .zip(children(attribute(message, 0xa1, 21).unwrap()))
    {
        let digest = Hash::Gost34311.digest(certificate.as_der()).unwrap();
        assert_eq!(cades::content(last(children(reference)[0], 1)), &*digest);
    }
    for answer in children(last(attribute(message, 0xa1, 24).unwrap(), 2)) {
        let single = children(children(children(answer)[0])[2])[0];
        let serial = cades::content(last(children(single)[0], 1));
        let about = certificates
            .iter()
            .find(|each| each.serial_number() == serial);
        // The state's examples refer to the basic response, as we do, and UAPKI to the whole one.
        let basic = b"\x06\x09\x2b\x06\x01\x05\x05\x07\x30\x01\x01";
        let bytes = element(0x30, &[basic, &element(4, &[answer])]);
        let whole = element(0x30, &[&[10, 1, 0], &element(0xa0, &[&bytes])]);
        let references = attribute(message, 0xa1, 22).unwrap();
        let found =
            [answer, &whole].map(|der| count(references, &Hash::Gost34311.digest(der).unwrap()));
        assert_eq!(found[0] + found[1], 1);
        fields.push(format!("an answer about {}", name(about.unwrap())));
    }
    fields
}

#[test]
fn x_long_and_archive_have_the_fields_that_uapki_writes() {
    let world = World::new();
    let signer = world.signer("CN=alice", DSTU);
    for (name, level) in [("x-long", Level::XLong), ("cades-a", Level::Archive)] {
        let Some(theirs) = read_bytes(&format!("ukraine/uapki/uapki-{name}.p7s")) else {
            return;
        };
        let ours = world.sign(&world.at_level(&signer, level), DOCUMENT);
        assert_eq!(fields(&ours), fields(&theirs), "{name}");

        let t = world.sign(&world.at_level(&signer, Level::T), DOCUMENT);
        let kinds =
            |message, tag| Vec::from_iter(attributes(message, tag).into_iter().map(|each| each.0));
        assert_eq!(kinds(&t, 0xa0), kinds(&theirs, 0xa0));
        assert_eq!(
            fields(&world.extend(&t, level, None).unwrap().0),
            fields(&theirs)
        );
    }
}

#[test]
fn every_level_extends_to_every_higher_one() {
    const LEVELS: [Level; 4] = [Level::Bes, Level::T, Level::XLong, Level::Archive];
    let world = World::new();
    let signers = [world.signer("CN=a", DSTU), world.signer("CN=b", "K-233")];
    for (place, from) in LEVELS.into_iter().enumerate() {
        let first = world.sign(&world.at_level(&signers[0], from), DOCUMENT);
        let second = world.at_level(&signers[1], from);
        let both = world.run(&second, &mut [], Some(&first)).unwrap().0;
        for to in LEVELS.into_iter().skip(place.max(1)) {
            let raised = world.extend(&both, to, None).unwrap().0;
            let report = world.report(&raised, None, 60);
            assert!(
                report.signers().iter().all(|each| each.level() == Some(to)),
                "{report}"
            );
            assert_eq!(report.is_valid(), to > Level::T, "{from} to {to}: {report}");
            assert_eq!(raised == both, from == to && to < Level::Archive);
            for message in [&first, &both] {
                let signed = children(cades::signer_info(message))[..6].concat();
                assert_eq!(count(&raised, &signed), 1);
            }
        }
    }
}

#[test]
fn extending_says_what_it_lacks() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    let mut sign = Sign::new(&signer);
    sign.detached = true;
    let bes = world.sign(&sign, DOCUMENT);
    let (long, extended) = world.extend(&bes, Level::XLong, None).unwrap();
    assert!(world.report(&long, Some(DOCUMENT), 60).is_valid());
    assert_eq!(extended.findings[0].code(), Code::NoContentTimeStamp);
    assert_eq!(
        refusal(world.extend(&bes, Level::Archive, None)),
        [Code::ContentMissing]
    );
    assert_eq!(
        refusal(world.extend(&bes, Level::T, Some(b"another"))),
        [Code::SignatureInvalid]
    );
    assert_eq!(
        world.extend(&bes, Level::Bes, None).unwrap_err().code(),
        "invalid-option"
    );
    world.today.set(60);
    assert!(refusal(world.extend(&bes, Level::XLong, None)).contains(&Code::Expired));
}

#[test]
fn signers_share_each_list() {
    let world = World::new();
    let trust = world.trust_with_lists();
    for curve in [DSTU, "K-233"] {
        let mut message = None;
        for name in ["CN=a", "CN=b", "CN=c"] {
            let signer = world.signer(name, curve);
            let mut sign = world.at_level(&signer, Level::XLong);
            (sign.trust, sign.online) = (Some(&trust), false);
            let document = &mut [Source::bytes(DOCUMENT)];
            message = Some(world.run(&sign, document, message.as_deref()).unwrap().0);
        }
        let message = message.unwrap();
        let report = world.report(&message, None, 60);
        assert_eq!(report.verdict(), Some(Verdict::Passed), "{report}");
        // Only the two lists have a next update on that day.
        assert_eq!(count(&message, b"240608000000Z"), 2);
    }
}

#[test]
fn the_server_may_be_the_certificates() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    let mut sign = Sign::new(&signer);
    sign.tsa = Some("auto");
    world.sign(&sign, DOCUMENT);
    assert_eq!(*world.asked.borrow(), ["http://named.invalid"; 2]);

    let silent = world.signer_of(&Holder::new(("CN=b", DSTU, 9), None, |builder| builder));
    sign.signer = &silent;
    let refused = world.run(&sign, &mut [Source::bytes(DOCUMENT)], None);
    assert_eq!(refusal(refused), [Code::NoTimeStampServer]);
}

#[test]
fn a_replayed_job_asks_each_thing_once_and_signs_once() {
    let world = World::new();
    let user = world.user("CN=a", DSTU);
    let calls = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let (key, counted) = (user.0.clone(), calls.clone());
    let sign_digest = move |digest: &[u8], hash| {
        counted.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        let options = bincurve::SignOptions::new().hash(hash).prehashed(true);
        Ok(key.sign(digest, &options).unwrap().to_vec())
    };
    let signer = Signer::external(sign_digest, &[world.ca.1.clone(), user.1]);
    let mut sign = world.at_level(&signer, Level::Archive);
    sign.detached = true;
    let mut digests = sign.digests(None, day(0)).unwrap();
    DOCUMENT.chunks(3).for_each(|piece| digests.update(piece));

    let mut replay = Replay::new(&mut OsRandom).unwrap();
    let message = loop {
        let (mut out, document) = (Vec::new(), &mut [digests.to_source()]);
        match replay.run(|network| sign.run(document, None, &mut out, day(0), Some(network))) {
            Ok(signed) => break signed.map(|_| out).unwrap(),
            Err(request) => replay.answer(request.clone(), world.answer(&request)),
        }
        assert!(world.asked.borrow().len() < 12, "{:?}", world.asked);
    };
    assert_eq!(
        world
            .asked
            .borrow()
            .iter()
            .filter(|url| *url == TSA)
            .count(),
        3
    );
    assert_eq!(calls.load(std::sync::atomic::Ordering::Relaxed), 1);
    assert!(world.report(&message, Some(DOCUMENT), 60).is_valid());
}

#[test]
fn an_external_key_may_answer_raw_or_in_der_but_not_wrongly() {
    let world = World::new();
    let trust = world.trust_with_lists();
    for curve in [DSTU, "K-233"] {
        let user = world.user("CN=a", curve);
        let run = |key: &SigningKey, format| {
            let (key, options) = (
                key.clone(),
                bincurve::SignOptions::new().prehashed(true).format(format),
            );
            let sign = move |digest: &[u8], hash| {
                Ok(key.sign(digest, &options.hash(hash)).unwrap().to_vec())
            };
            let signer = Signer::external(sign, &[user.1.clone(), world.ca.1.clone()]);
            world.run(&Sign::new(&signer), &mut [Source::bytes(DOCUMENT)], None)
        };
        for format in [SignatureFormat::Raw, SignatureFormat::Der] {
            let message = run(&user.0, format).unwrap().0;
            assert!(
                validate(&Validate::new(&trust), &message, None)
                    .report()
                    .is_valid()
            );
            let wrong = run(&world.user("CN=b", curve).0, format).unwrap_err();
            assert!(wrong.to_string().contains("external key"), "{wrong}");
        }
    }
    let locked = Signer::external(
        |_, _| Err(std::io::Error::other("locked")),
        &[world.user("CN=a", DSTU).1],
    );
    let failure = world
        .run(&Sign::new(&locked), &mut [Source::bytes(DOCUMENT)], None)
        .unwrap_err();
    assert_eq!((failure.code(), &*failure.to_string()), ("io", "locked"));
}

#[test]
fn a_document_may_be_known_by_its_digest() {
    let world = World::new();
    for (curve, hash) in [(DSTU, Hash::Gost34311), ("K-409", Hash::Sha384)] {
        let (signer, digest) = (world.signer("CN=a", curve), hash.digest(DOCUMENT).unwrap());
        let mut sign = world.at_level(&signer, Level::Archive);
        let run = |sign: &Sign, digest| world.run(sign, &mut [Source::digest(None, digest)], None);
        assert_eq!(run(&sign, &digest).unwrap_err().code(), "wrong-kind");
        sign.detached = true;
        assert_eq!(
            run(&sign, &digest[1..]).unwrap_err().code(),
            "digest-length"
        );
        let message = run(&sign, &digest).unwrap().0;
        assert!(world.report(&message, Some(DOCUMENT), 60).is_valid());
        for (document, expected) in [(DOCUMENT, Verdict::Passed), (b"another", Verdict::Failed)] {
            let content = Source::digest(None, &hash.digest(document).unwrap());
            let found = Validate::new(&world.trust).run(
                Source::bytes(&message),
                Some(content),
                day(60),
                None,
            );
            assert_eq!(found.unwrap().report().verdict(), Some(expected));
        }
    }
}

#[test]
fn anchors_are_refused_at_a_level_that_would_not_use_them() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    let bes = world.sign(&Sign::new(&signer), DOCUMENT);
    let (mut sign, mut extend) = (world.at_level(&signer, Level::T), Extend::new(Level::T));
    (sign.trust, extend.trust, extend.tsa) = (Some(&world.trust), Some(&world.trust), Some(TSA));
    let signed = world.run(&sign, &mut [Source::bytes(DOCUMENT)], None);
    let extended = world
        .connect(|network| extend.run(Source::bytes(&bes), None, &mut Vec::new(), day(0), network));
    for failure in [signed.unwrap_err(), extended.unwrap_err()] {
        assert!(failure.to_string().contains("anchors are for"), "{failure}");
    }
}
