//! Archive time-stamps.

use bincurve::pki::Verdict;
use bincurve_testkit::read_bytes;

use super::*;

#[test]
fn a_renewed_archive_outlives_its_signer_and_its_servers() {
    for curve in [DSTU, "K-233"] {
        let world = World::new();
        let signer = world.signer("CN=a", curve);
        let mut message = world.sign(&world.at_level(&signer, Level::XLong), DOCUMENT);
        for (renewed, lapses) in [(90, 100), (190, 200)] {
            let verdict = |message: &[u8], on| world.report(message, None, on).verdict();
            assert_eq!(verdict(&message, lapses - 1), Some(Verdict::Passed));
            assert_eq!(verdict(&message, lapses + 1), Some(Verdict::Indeterminate));
            world.today.set(renewed);
            message = world.extend(&message, Level::Archive, None).unwrap().0;
        }
        let report = world.report(&message, None, 299);
        assert!(report.is_valid(), "{report}");
        let signer = &report.signers()[0];
        assert_eq!(
            (signer.time_stamp(), signer.archive_time_stamp()),
            (Some(day(0)), Some(day(90)))
        );
        assert!(!world.report(&message, None, 301).is_valid());
    }
}

#[test]
fn nothing_that_is_covered_can_be_changed() {
    for curve in [DSTU, "K-233"] {
        let world = World::new();
        let signer = world.signer("CN=a", curve);
        let long = world.sign(&world.at_level(&signer, Level::XLong), DOCUMENT);
        world.today.set(90);
        let archived = world.extend(&long, Level::Archive, None).unwrap().0;
        let mut covered = children(last(&long, 2)).split_off(3);
        covered.pop();
        covered = covered.into_iter().flat_map(children).collect();
        let signed = children(cades::signer_info(&long))[..6].concat();
        covered.push(&signed);
        covered.extend(
            attributes(&long, 0xa1)
                .iter()
                .map(|each| each.1)
                .chain([DOCUMENT]),
        );
        for part in covered {
            let start = archived
                .windows(part.len())
                .position(|each| each == part)
                .unwrap();
            for place in (start..start + part.len()).rev().step_by(97) {
                let mut changed = archived.clone();
                changed[place] ^= 1;
                let found =
                    Validate::new(&world.trust).run(Source::bytes(&changed), None, day(150), None);
                assert!(
                    !found.is_ok_and(|found| found.report().is_valid()),
                    "{curve}: byte {place}"
                );
            }
        }
        assert!(world.report(&archived, None, 150).is_valid());
    }
}

#[test]
fn the_archives_of_others_pass_and_keep_passing() {
    let world = World::new();
    let signer = world.signer("CN=a", DSTU);
    for (file, trust, certificates, at) in [
        (
            "containers/k283-lta-cades.p7s",
            "containers/k283-ca.pem",
            None,
            "2027-01-03",
        ),
        (
            "containers/p256-lta-cades.p7s",
            "containers/p256-ca.pem",
            None,
            "2027-01-03",
        ),
        (
            "ukraine/uapki/uapki-cades-a.p7s",
            "ukraine/uapki/root.cer",
            None,
            "2027-01-03",
        ),
        (
            "ukraine/signed/diia-archive.p7s",
            "ukraine/certs/czo-root-2020.cer",
            Some("ukraine/certs/CACertificates.p7b"),
            "2023-06-01",
        ),
    ] {
        let (Some(message), Some(anchor)) = (read_bytes(file), read_bytes(trust)) else {
            return;
        };
        let mut trust = Trust::new();
        trust.load_anchors(&anchor).unwrap();
        certificates.inspect(|name| trust.load_certificates(&read_bytes(name).unwrap()).unwrap());
        let passes = |message: &[u8]| {
            let found =
                Validate::new(&trust).run(Source::bytes(message), None, at.parse().unwrap(), None);
            let report = found.unwrap().report().clone();
            let first = &report.signers()[0];
            assert_eq!(first.verdict(), Some(Verdict::Passed), "{file}: {report}");
            assert!(first.level() == Some(Level::Archive) && first.archive_time_stamp().is_some());
        };
        passes(&message);
        // UAPKI's has no index, and covers the set of certificates as a whole.
        let joined = world.run(&Sign::new(&signer), &mut [], Some(&message));
        match file.starts_with("ukraine") {
            true => assert_eq!(refusal(joined), [Code::WouldBreak]),
            false => passes(&joined.unwrap().0),
        }
    }
}

#[test]
fn a_time_stamp_with_its_own_hash_is_checked_over_a_long_document() {
    let world = World::new();
    let signer = world.signer("CN=a", "K-409");
    let document = vec![7; (16 << 20) + 1];
    let mut message = world.sign(&world.at_level(&signer, Level::Archive), &document);
    // Others do not list the time-stamp's hash before the content. Here it becomes an unknown one.
    let listed = message
        .windows(9)
        .position(|oid| oid == b"\x60\x86\x48\x01\x65\x03\x04\x02\x01");
    message[listed.unwrap()] ^= 1;
    assert!(world.report(&message, None, 60).is_valid());
    let mut request = Validate::new(&world.trust);
    request.extract = false;
    let piped = request.run(Source::stream(&message[..]), None, day(60), None);
    assert!(has(piped.unwrap().report(), Code::SecondPassNeeded));
}

#[test]
fn an_archive_time_stamp_with_no_index_survives_a_renewal() {
    let Some(theirs) = read_bytes("ukraine/uapki/uapki-cades-a.p7s") else {
        return;
    };
    let mut world = World::new();
    world
        .trust
        .load_anchors(&read_bytes("ukraine/uapki/root.cer").unwrap())
        .unwrap();
    // The day after it was made. Nothing is fetched, as its servers are not ours.
    world.today.set(946);
    let (mut extend, mut renewed) = (Extend::new(Level::Archive), Vec::new());
    (extend.tsa, extend.trust) = (Some(TSA), Some(&world.trust));
    let file = Source::bytes(&theirs);
    world
        .connect(|network| extend.run(file, None, &mut renewed, day(946), network))
        .unwrap();
    assert_eq!(*world.asked.borrow(), [TSA]);
    assert_eq!(
        attributes(&renewed, 0xa1).len(),
        attributes(&theirs, 0xa1).len() + 1
    );
    let [before, after] = [&theirs, &renewed].map(|file| world.report(file, None, 947));
    assert!(after.is_valid(), "{after}");
    assert_eq!(
        after.signers()[0].archive_time_stamp(),
        before.signers()[0].archive_time_stamp()
    );
}
