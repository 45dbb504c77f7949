//! Names, chains, bundles, requests and revocation lists.

use bincurve::x509::{CertificateBuilder, Crl, CrlBuilder, Name, Reason, Request};
use bincurve::{
    Certificate, Curve, Error, LoadOptions, OsRandom, SigningKey, Time, Value, inspect, limits,
};
use bincurve_testkit::read_bytes;

use crate::{assert_says, key, one_bit_changed, tlv};

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

/// A name whose only attribute is a CN of this type.
fn common_name(tag: u8, value: &[u8]) -> Name {
    let attribute = tlv(0x30, &[b"\x06\x03\x55\x04\x03", &tlv(tag, &[value])]);
    Name::from_der(&tlv(0x30, &[&tlv(0x31, &[&attribute])])).unwrap()
}

fn signer(seed: u64) -> SigningKey {
    key(&Curve::K233, seed).into()
}

fn builder(subject: &str, seed: u64) -> CertificateBuilder {
    let validity = time("2020-01-01")..=time("2060-01-01");
    CertificateBuilder::new(&name(subject), &signer(seed).verifying_key(), validity)
}

/// A leaf, its CA and the root, whose keys have the seeds 2, 1 and 0.
fn chain(names: [&str; 3]) -> [Certificate; 3] {
    let root = builder(names[2], 0)
        .ca(None)
        .self_signed(&signer(0), &mut OsRandom)
        .unwrap();
    let ca = builder(names[1], 1)
        .ca(None)
        .issue(&root, &signer(0), &mut OsRandom)
        .unwrap();
    let leaf = builder(names[0], 2)
        .issue(&ca, &signer(1), &mut OsRandom)
        .unwrap();
    [leaf, ca, root]
}

#[test]
fn every_string_type_is_decoded() {
    let utf16: Vec<u8> = "Київ".encode_utf16().flat_map(u16::to_be_bytes).collect();
    let utf32: Vec<u8> = "Київ"
        .chars()
        .flat_map(|c| u32::from(c).to_be_bytes())
        .collect();
    for (tag, bytes, shown) in [
        (0x1e, &utf16[..], "CN=Київ"),
        (0x1c, &utf32, "CN=Київ"),
        (0x0c, "สมศักดิ์".as_bytes(), "CN=สมศักดิ์"),
        (0x14, b"Z\xfcrich", "CN=Zürich"),
        (0x12, b"12 3", "CN=12 3"),
        (0x1a, b"a, b+c", r"CN=a\, b\+c"),
        (
            0x0c,
            "a\x1b[2J\n\u{202e}\u{9b}".as_bytes(),
            r"CN=a\u{1b}[2J\n\u{202e}\u{9b}",
        ),
        (0x1c, b"\0\0\0", "CN=#1c03000000"),
        (0x02, b"\x05", "CN=#020105"),
    ] {
        assert_eq!(common_name(tag, bytes).to_string(), shown);
    }
}

#[test]
fn names_compare_as_in_rfc_5280() {
    assert_eq!(common_name(0x13, b" ALICE  Smith "), name("CN=alice smith"));
    for (a, b) in [
        ("CN=ҐАНОК ЇЖАК", "CN=ґанок і\u{308}жак"),
        ("CN=Straße", "CN=STRASSE"),
        ("CN=ﬁ\u{a0}x\u{ad}", "CN=FI X"),
        ("CN=a+O=b", "O=B + CN=A"),
    ] {
        assert_eq!(name(a), name(b));
    }
    for (a, b) in [
        ("CN=ab", "CN=a b"),
        ("CN=a", "O=a"),
        ("CN=ı", "CN=i"),
        ("CN=a,O=b", "O=b,CN=a"),
        ("CN=a,O=b", "CN=a+O=b"),
    ] {
        assert_ne!(name(a), name(b));
    }
}

#[test]
fn a_name_parses_from_what_it_displays() {
    let text =
        r#"C=UA, O=ТОВ "А\, Б\+В\\", CN=x=y, 2.25.329800735698586629295641978511506172918=z"#;
    assert_eq!(name(text).to_string(), text);
    assert_eq!(name(text).get("o"), Some(r#"ТОВ "А, Б+В\""#));
    assert!(name(" ").is_empty());
    for (text, cause) in [
        ("Example", "C=UA, CN=Example"),
        ("O=Acme, Inc.", "backslash"),
        ("/C=UA/CN=a", "unknown"),
        ("C=Ukraine", "two Latin letters"),
        ("CN=", "no value"),
        ("CN=a\x07", "control"),
        ("emailAddress=я@example.org", "ASCII"),
    ] {
        assert_says(text.parse::<Name>(), cause);
    }
}

#[test]
fn a_chain_in_any_order_gives_its_leaf() {
    // Authorities keep their name when they change their key.
    for names in [["CN=leaf", "CN=ca", "CN=root"], ["CN=same"; 3]] {
        let chain = chain(names);
        for order in [[0, 1, 2, 2], [2, 1, 0, 0], [1, 0, 2, 1]] {
            let file = order.map(|i| chain[i].to_pem()).concat();
            assert_eq!(Certificate::load(file.as_bytes()).unwrap(), chain[0]);
            assert_eq!(
                Certificate::load_all(file.as_bytes()).unwrap(),
                order.map(|i| chain[i].clone())
            );
        }
        let unrelated = chain[0].to_pem() + &chain[2].to_pem();
        assert_eq!(
            Certificate::load(unrelated.as_bytes()),
            Err(Error::SeveralKeys)
        );
    }
}

#[test]
fn bundles_and_lists_read_as_people_save_them() {
    let chain = chain(["CN=leaf", "CN=ca", "CN=root"]);
    let crl = CrlBuilder::new(Time::MIN, None)
        .issue(&chain[1], &signer(1))
        .unwrap();
    let request = Request::new(&name("CN=a"), &signer(2), None).unwrap();
    let text = chain
        .each_ref()
        .map(Certificate::to_pem)
        .join("\n# Далі\n\n")
        + &crl.to_pem()
        + &request.to_pem();
    let windows = format!("\u{feff}{}", text.replace('\n', " \r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        text.as_bytes(),
        windows.as_bytes(),
        &utf16,
        text.replace('\n', "").as_bytes(),
    ] {
        assert_eq!(Certificate::load_all(file).unwrap(), chain);
        assert_eq!(Crl::load(file).unwrap(), crl);
        assert_eq!(Request::load(file).unwrap(), request);
    }
}

#[test]
fn a_bundle_has_a_limit_of_its_own() {
    let [leaf, ..] = chain(["CN=leaf", "CN=ca", "CN=root"]);
    let count = |copies| Certificate::load_all(&leaf.as_der().repeat(copies)).map(|all| all.len());
    assert_eq!(count(limits::MAX_BUNDLE_COUNT), Ok(10_000));
    assert_says(count(limits::MAX_BUNDLE_COUNT + 1), "limit of 10000");
}

#[test]
fn nothing_altered_passes() {
    let [leaf, ca, _] = chain(["CN=leaf", "CN=ca", "CN=root"]);
    let (key, options) = (signer(1).verifying_key(), LoadOptions::new());
    let crl = CrlBuilder::new(time("2024-01-01"), None).revoke(
        &[7],
        time("2023-01-01"),
        Some(Reason::Hold),
    );
    let crl = crl.issue(&ca, &signer(1)).unwrap();
    let request = Request::new(&name("CN=a"), &signer(2), None).unwrap();
    let check = |der: &[u8], passes: &dyn Fn(&[u8]) -> bincurve::Result<()>| {
        assert_eq!(passes(der), Ok(()));
        // A step of 7 reaches every byte, and every place in one.
        assert!(
            one_bit_changed(der)
                .step_by(7)
                .all(|changed| passes(&changed).is_err())
        );
    };
    check(leaf.as_der(), &|der| {
        Certificate::from_der(der)?.verify_signature(&key)
    });
    check(crl.as_der(), &|der| {
        Crl::from_der(der)?.verify_signature(&key)
    });
    check(request.as_der(), &|der| {
        Request::from_der(der)?.verify_signature(&options)
    });
}

#[test]
fn a_delta_lifts_a_hold_but_no_revocation() {
    let (early, late, issuer) = (time("2024-01-01"), time("2024-02-01"), name("CN=ca"));
    let sign = |builder: CrlBuilder| builder.sign_as(&issuer, &signer(1)).unwrap();
    let full = sign(
        (CrlBuilder::new(early, None).number(255))
            .revoke(&[3], early, Some(Reason::Hold))
            .revoke(&[2], early, Some(Reason::KeyCompromise))
            .revoke(&[1], early, Some(Reason::Hold)),
    );
    let changes = (CrlBuilder::new(late, None).number(256))
        .revoke(&[1], late, Some(Reason::RemoveFromCrl))
        .revoke(&[2], late, Some(Reason::RemoveFromCrl))
        .revoke(&[0, 0x84], late, Some(Reason::Superseded));
    let delta = sign(changes.clone().delta_of(255));
    assert_eq!(delta.find(&[0x84]), None, "that is -124");
    let status = |serial| {
        full.find_with(&delta, &[0, serial])
            .unwrap()
            .and_then(|entry| entry.reason)
    };
    let expected = [
        None,
        Some(Reason::KeyCompromise),
        Some(Reason::Hold),
        Some(Reason::Superseded),
        None,
    ];
    assert_eq!([1, 2, 3, 0x84, 5].map(status), expected);
    let other_key = changes
        .clone()
        .delta_of(255)
        .sign_as(&issuer, &signer(2))
        .unwrap();
    for other in [
        sign(changes.clone()),
        sign(changes.number(300).delta_of(256)),
        other_key,
    ] {
        assert_says(full.find_with(&other, &[1]), "a delta of this");
    }
}

#[test]
fn a_faulty_extension_grants_nothing() {
    let sign =
        |builder: CertificateBuilder| builder.self_signed(&signer(0), &mut OsRandom).unwrap();
    assert!(
        sign(
            builder("CN=a", 0)
                .ca(None)
                .extension("2.5.29.32", false, b"?")
        )
        .is_ca()
    );
    assert!(
        !sign(
            builder("CN=a", 0)
                .ca(None)
                .extension("2.5.29.32", true, b"?")
        )
        .is_ca()
    );
    assert!(
        !sign(
            builder("CN=a", 0)
                .ca(None)
                .extension("2.5.29.15", false, b"?")
        )
        .is_ca()
    );
    assert_says(
        builder("CN=a", 0).self_signed(&signer(1), &mut OsRandom),
        "another key",
    );
}

#[test]
fn the_national_bundle_is_listed_whole() {
    let Some(file) = read_bytes("ukraine/certs/CACertificates.p7b") else {
        return;
    };
    let all = Certificate::load_all(&file).unwrap();
    let usable = (all.iter()).filter(|each| each.verifying_key(&LoadOptions::new()).is_ok());
    assert_eq!((all.len(), usable.count()), (484, 344));
    assert!(
        all.iter()
            .all(|each| each.validity().is_ok() && !each.usages().is_empty())
    );
    let pem: String = all.iter().map(Certificate::to_pem).collect();
    assert!(pem.len() > limits::MAX_FILE_LEN);
    let found = inspect(pem.as_bytes(), &LoadOptions::new()).unwrap();
    assert_eq!(
        (found.kind(), found.problem()),
        ("certificate bundle", None)
    );
    assert!(found.fields().contains(&("usable", Value::Number(483))));
}

#[test]
fn ukrainian_certificates_lists_and_requests_are_read() {
    let read = |name: &str| read_bytes(&format!("ukraine/{name}"));
    let Some(user) = read("certs/3da-user-kep.cer") else {
        return;
    };
    let user = Certificate::load(&user).unwrap();
    assert_eq!(user.rnokpp(), Some("3333333333"));
    let usages = [
        "key-agreement",
        "tls-client",
        "1.3.6.1.5.5.8.2.2",
        "code-signing",
    ];
    assert_eq!(user.usages(), usages);
    assert_eq!(
        user.validity(),
        Ok(time("2023-02-06")..=time("2025-02-06T23:59:59Z"))
    );
    let ca = Certificate::load(&read("certs/czo-test-bundle.p7b").unwrap()).unwrap();
    assert_eq!(
        ca.subject().common_name(),
        Some("Адміністратор ІТС ЦЗО (CA TEST)")
    );

    let crl = |name: &str| Crl::load(&read(&format!("crls/{name}.crl")).unwrap()).unwrap();
    let (full, delta) = (crl("czo-2016-full"), crl("czo-2016-delta"));
    assert_eq!((full.len(), full.number()), (35, Some(&[0x44, 0x61][..])));
    assert_eq!(full.this_update(), time("2016-09-09T20:53:16Z"));
    assert_eq!((delta.len(), delta.delta_base()), (0, full.number()));
    let root = Certificate::load(&read("certs/czo-root-2012.cer").unwrap()).unwrap();
    let root = root.verifying_key(&LoadOptions::new()).unwrap();
    assert_eq!(
        [&full, &delta].map(|crl| crl.verify_signature(&root)),
        [Ok(()), Ok(())]
    );
    let superseded = full
        .entries()
        .find(|entry| entry.reason == Some(Reason::Superseded))
        .unwrap();
    assert_eq!(
        full.find_with(&delta, &superseded.serial_number),
        Ok(Some(superseded))
    );
    assert_eq!(
        [crl("cryptonite-full").len(), crl("cryptonite-delta").len()],
        [5, 5]
    );

    let request = Request::load(&read("requests/gost.p10").unwrap()).unwrap();
    assert_eq!(request.verify_signature(&LoadOptions::new()), Ok(()));
    let owner = Certificate::load(&read("certs/3da-user-sign.cer").unwrap()).unwrap();
    assert!(owner.has_key(&request.verifying_key(&LoadOptions::new()).unwrap()));
}

/// A Ukrainian CA finds a key by this identifier.
#[test]
fn a_dstu_key_gets_the_identifier_that_ukrainian_authorities_give_it() {
    let Some(file) = read_bytes("ukraine/certs/3da-user-sign.cer") else {
        return;
    };
    let key = Certificate::load(&file)
        .unwrap()
        .verifying_key(&LoadOptions::new())
        .unwrap();
    let ours = CertificateBuilder::new(&name("CN=a"), &key, Time::MIN..=Time::MAX);
    let ours = ours
        .sign_as(&name("CN=b"), &signer(0), &mut OsRandom)
        .unwrap();
    let expected = "ed52d19e9459ec99ad3853a6ad4c71eb25ac4c8ab92438a2e3889d3ac044174f";
    let found = inspect(ours.as_der(), &LoadOptions::new()).unwrap();
    assert!(
        found
            .fields()
            .contains(&("subject_key_identifier", Value::Text(expected.into())))
    );
}
