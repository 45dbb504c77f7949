//! Key stores: real ones, OpenSSL's, our own, and damaged ones.

use bincurve::x509::{CertificateBuilder, Usage};
use bincurve::{
    ByteOrder, Certificate, Cipher, Curve, Error, KeyFile, KeyFormat, KeyStore, LoadOptions,
    PointForm, Purpose, Result, SaveOptions, Scheme, SecretFormat, SignOptions, SigningKey, Time,
    Value, inspect, limits,
};
use bincurve_testkit::{hex, program, read, read_bytes, to_hex};

use crate::{assert_says, curve, stuck, tlv};

fn open(file: &[u8], password: &str) -> Result<KeyStore> {
    KeyStore::load(file, &LoadOptions::new().password(password.as_bytes()))
}

fn key(name: &str, byte: u8) -> SigningKey {
    SigningKey::from_bytes(Scheme::for_curve(&curve(name)), &curve(name), &[byte; 20]).unwrap()
}

fn certificate(key: &SigningKey, usage: Usage) -> Certificate {
    let (name, validity) = ("CN=Owner".parse().unwrap(), Time::MIN..=Time::MAX);
    let builder = CertificateBuilder::new(&name, &key.verifying_key(), validity);
    builder
        .usage(usage)
        .self_signed(key, &mut stuck(1))
        .unwrap()
}

fn cheap() -> SaveOptions<'static> {
    SaveOptions::new().password(b"right").rounds(2)
}

fn scalars(store: &KeyStore) -> Vec<Vec<u8>> {
    store
        .keys()
        .iter()
        .map(|key| key.key().to_bytes().to_vec())
        .collect()
}

#[test]
fn every_real_container_gives_the_keys_that_its_readme_lists() {
    let Some(readme) = read("ukraine/README.md") else {
        return;
    };
    let sections: Vec<_> = readme
        .split("\n### ")
        .filter(|part| part.starts_with("containers/"))
        .collect();
    assert_eq!(sections.len(), 13);
    for section in sections {
        let quoted = |start: &'static str| {
            let lines = section.lines().filter(move |line| line.starts_with(start));
            lines.map(|line| line.split('`').skip(1).step_by(2).collect::<Vec<_>>())
        };
        let name = section.lines().next().unwrap();
        let file = read_bytes(&format!("ukraine/{name}")).unwrap();
        let passwords = quoted("- Password").next().unwrap();
        let mut options = LoadOptions::new().password(passwords[0].as_bytes());
        if let Some(own) = passwords.get(1) {
            assert_eq!(
                KeyStore::load(&file, &options).err(),
                Some(Error::KeyPasswordRequired)
            );
            assert_eq!(
                KeyStore::load(&file, &options.clone().key_password(b"x")).err(),
                Some(Error::WrongKeyPassword)
            );
            assert_eq!(
                KeyStore::load_certificates(&file, &options).unwrap().len(),
                2
            );
            options = options.key_password(own.as_bytes());
        }
        let store = KeyStore::load(&file, &options).expect(name);
        let mut found = Vec::new();
        for stored in store.keys() {
            let (public, how) = (stored.key().verifying_key(), SignOptions::new());
            public
                .verify(b"m", &stored.key().sign(b"m", &how).unwrap(), &how)
                .unwrap();
            let point = public.to_bytes(PointForm::Compressed, ByteOrder::Little);
            found.push([to_hex(&point), to_hex(&stored.identifier().unwrap())]);
        }
        assert_eq!(
            found,
            quoted("  - m")
                .map(|pair| [pair[0], pair[1]])
                .collect::<Vec<_>>(),
            "{name}"
        );
        assert_eq!(
            open(&file, "wrong").err(),
            Some(Error::WrongPassword),
            "{name}"
        );
    }
}

#[test]
fn damage_to_a_real_container_is_told_from_a_wrong_password() {
    for (name, password, places) in [
        ("iit-Key-6.dat", "tect4", [25, 41, 700]),
        ("iit-Key-6.pfx", "testplat2021", [280, 900, 1190]),
        ("jdk-cyrillic.jks", "Пароль-ґї1", [300, 2000, 3279]),
    ] {
        let Some(file) = read_bytes(&format!("ukraine/containers/{name}")) else {
            return;
        };
        assert_eq!(
            KeyStore::load(&file, &LoadOptions::new()).err(),
            Some(Error::PasswordRequired)
        );
        for place in places {
            let mut damaged = file.clone();
            damaged[place] ^= 1;
            assert_says(open(&damaged, password), "integrity check fails");
        }
        for len in [40, file.len() / 2, file.len() - 1] {
            assert_says(open(&file[..len], password), "cut short");
        }
        // As an editor, or a page that shows a file as text, passes it on.
        for saved in [[&file[..], b"\r\n"].concat(), to_hex(&file).into_bytes()] {
            assert!(!open(&saved, password).unwrap().keys().is_empty());
        }
    }
}

#[test]
fn what_is_written_is_read_and_no_changed_byte_passes() {
    let mut store = KeyStore::new();
    store.add_key(key("dstu4145-m163-pb", 1), Some("Підпис 🔑"));
    store.add_key(key("K-163", 2), None);
    store.add_certificate(certificate(&key("K-163", 2), Usage::Sign));
    for &cipher in Cipher::ALL {
        let file = store.to_pkcs12(&cheap().cipher(cipher)).unwrap();
        let again = open(&file, "right").unwrap();
        assert_eq!(
            (scalars(&again), again.certificates()),
            (scalars(&store), store.certificates())
        );
        assert_eq!(again.keys()[0].name(), Some("Підпис 🔑"));
        for place in (0..file.len()).step_by(7) {
            let mut changed = file.clone();
            changed[place] ^= 0x10;
            // The MAC does not cover the NULL beside its own algorithm.
            assert!(
                open(&changed, "right").is_err()
                    || file[place - 1..].starts_with(&[5, 0])
                    || file[place] == 5,
                "{place}"
            );
        }
        let pkcs8 = key("K-163", 2).to_pem(SecretFormat::Pkcs8, &cheap().cipher(cipher));
        assert_eq!(
            scalars(&open(&pkcs8.unwrap(), "right").unwrap()),
            scalars(&store)[1..]
        );
    }
    assert_says(store.to_pkcs12(&SaveOptions::new()), "empty");
    assert_says(store.to_pkcs12(&cheap().rounds(0)), "zero");
    assert_says(store.to_pkcs12(&cheap().rounds(6_000_000)), "sum");
}

#[test]
fn entries_and_certificates_choose_a_key() {
    let keys = [key("K-163", 1), key("K-163", 2), key("K-163", 3)];
    let mut store = KeyStore::new();
    for (key, name) in keys.iter().zip(["3", "Main", "20240101"]) {
        store.add_key(key.clone(), Some(name));
    }
    let pick = |store: &KeyStore, entry, given: &[Certificate], purpose| {
        store.select(entry, given, purpose).map(|key| key.entry())
    };
    let identifier = to_hex(&store.keys()[0].identifier().unwrap()).to_uppercase();
    for (entry, expected) in [
        ("3", 3),
        ("main", 2),
        ("20240101", 3),
        (&identifier[..9], 1),
    ] {
        assert_eq!(pick(&store, Some(entry), &[], Purpose::Sign), Ok(expected));
    }
    for entry in ["0", "4", "", &identifier[..7]] {
        assert_eq!(
            pick(&store, Some(entry), &[], Purpose::Sign),
            Err(Error::UnknownEntry)
        );
    }
    assert_eq!(
        pick(&store, None, &[], Purpose::Sign),
        Err(Error::EntryRequired)
    );

    store.add_certificate(certificate(&keys[1], Usage::KeyAgreement));
    store.add_certificate(certificate(&keys[2], Usage::Sign));
    assert_eq!(pick(&store, None, &[], Purpose::Sign), Ok(3));
    assert_eq!(pick(&store, None, &[], Purpose::KeyAgreement), Ok(2));
    assert_eq!(
        pick(&store, None, &[], Purpose::Any),
        Err(Error::EntryRequired)
    );
    assert_eq!(
        pick(
            &store,
            None,
            &[certificate(&keys[0], Usage::Sign)],
            Purpose::Sign
        ),
        Ok(1)
    );
}

/// The DER of an identifier, from the hex of its content.
fn oid(content: &str) -> Vec<u8> {
    tlv(6, &[&hex(content)])
}

/// A PKCS#8 key in whose attributes a key on the m431 curve hides, with this stated identifier.
fn hiding(second: &SigningKey, identifier: &[u8]) -> Vec<u8> {
    let attribute = |arc, value: &[u8]| {
        tlv(
            0x30,
            &[
                &oid(&format!("2b06010401819746010102{arc}")),
                &tlv(0x31, &[value]),
            ],
        )
    };
    let mirrored: Vec<u8> = second
        .to_bytes()
        .iter()
        .rev()
        .map(|byte| byte.reverse_bits())
        .collect();
    let attributes = [
        attribute("02", &tlv(0x30, &[&oid("2a862402010101010301010209")])),
        attribute("03", &tlv(3, &[&[0], &mirrored])),
        attribute("05", &tlv(4, &[identifier])),
    ];
    let first = key("dstu4145-m257-pb", 1).to_der(SecretFormat::Pkcs8, &SaveOptions::new());
    tlv(
        0x30,
        &[&first.unwrap()[3..], &tlv(0xa0, &[&attributes.concat()])],
    )
}

#[test]
fn pkcs8_gives_its_first_key_and_tells_of_a_hidden_one() {
    let second = key("dstu4145-m431-pb", 2);
    let identifier = KeyStore::from(second.clone()).keys()[0]
        .identifier()
        .unwrap();
    let (sound, broken) = (hiding(&second, &identifier), hiding(&second, &[0; 32]));
    for file in [&sound, &broken] {
        let first = KeyFile::read(file, &LoadOptions::new()).unwrap();
        assert_eq!(
            (first.verifying_key().curve().degree(), first.other_keys()),
            (257, 1)
        );
        let store = KeyStore::load(file, &LoadOptions::new()).unwrap();
        assert_eq!(store.select(None, &[], Purpose::Sign).unwrap().entry(), 1);
    }
    let load = |file| SigningKey::load(file, &LoadOptions::new().entry("2"));
    assert_eq!(load(&sound).unwrap().to_bytes(), second.to_bytes());
    assert_eq!(load(&broken).err(), Some(Error::KeyMismatch));
}

fn content_info(kind: &str, value: &[u8]) -> Vec<u8> {
    tlv(
        0x30,
        &[&oid(&format!("2a864886f70d01{kind}")), &tlv(0xa0, &[value])],
    )
}

/// The bytes that a MAC covers, in a file whose one part has these bags.
fn safe(bags: &[u8]) -> Vec<u8> {
    tlv(
        0x30,
        &[&content_info("0701", &tlv(4, &[&tlv(0x30, &[bags])]))],
    )
}

fn pfx(bags: &[u8], mac: &[u8]) -> Vec<u8> {
    tlv(
        0x30,
        &[
            &[2, 1, 3],
            &content_info("0701", &tlv(4, &[&safe(bags)])),
            mac,
        ],
    )
}

fn key_bag(key: &SigningKey) -> Vec<u8> {
    content_info(
        "0c0a0101",
        &key.to_der(SecretFormat::Pkcs8, &SaveOptions::new())
            .unwrap(),
    )
}

#[test]
fn keys_of_other_algorithms_are_listed_and_passed_over() {
    let ed25519 = [hex("302e020100300506032b657004220420"), vec![7; 32]].concat();
    let file = pfx(
        &[
            content_info("0c0a0101", &ed25519),
            key_bag(&key("K-163", 1)),
        ]
        .concat(),
        &[],
    );
    let store = open(&file, "").unwrap();
    assert_eq!((store.skipped()[0].entry(), store.integrity()), (1, None));
    assert_eq!(store.select(None, &[], Purpose::Sign).unwrap().entry(), 2);
    assert_says(store.select(Some("1"), &[], Purpose::Sign), "Ed25519");
    assert!(
        KeyFile::read(&file, &LoadOptions::new())
            .unwrap()
            .is_unchecked()
    );

    let found = inspect(&file, &LoadOptions::new()).unwrap();
    assert_eq!((found.kind(), found.problem()), ("key store", None));
    let keys = &found
        .fields()
        .iter()
        .find(|field| field.0 == "keys")
        .unwrap()
        .1;
    assert!(
        matches!(keys, Value::List(keys) if keys.len() == 2 && keys[0].to_json().contains("Ed25519"))
    );
}

#[test]
fn limits_hold_for_the_file_as_a_whole_and_before_any_hashing() {
    let bag = key_bag(&key("K-163", 1));
    let nested = |depth| {
        (1..depth).fold(bag.clone(), |bag, _| {
            content_info("0c0a0106", &tlv(0x30, &[&bag]))
        })
    };
    assert_eq!(
        open(&pfx(&nested(limits::MAX_STORE_DEPTH), &[]), "")
            .unwrap()
            .keys()
            .len(),
        1
    );
    assert_says(
        open(&pfx(&nested(limits::MAX_STORE_DEPTH + 1), &[]), ""),
        "nesting",
    );

    let secret = content_info("0c0a0105", &[5, 0]);
    assert_eq!(
        open(&pfx(&secret.repeat(1024), &[]), "")
            .unwrap()
            .skipped()
            .len(),
        1024
    );
    assert_says(open(&pfx(&secret.repeat(1025), &[]), ""), "limit of 1024");
    assert_says(open(&hex("feedfeed00000002ffffffff"), ""), "limit of 1024");

    // Each has 8,323,072 rounds, which one key file may have.
    let parameters = tlv(0x30, &[&tlv(4, &[b"salt"]), &tlv(2, &[&[0x7f, 0, 0]])]);
    let scheme = tlv(0x30, &[&oid("2a864886f70d010c0103"), &parameters]);
    let costly = content_info("0c0a0102", &tlv(0x30, &[&scheme, &tlv(4, &[&[0; 8]])]));
    assert_says(open(&pfx(&costly.repeat(3), &[]), "x"), "sum");
}

#[test]
fn pbmac1_and_ber_are_read() {
    let Some(openssl) = program("openssl") else {
        return;
    };
    let run = |line: &str, input: &[u8]| openssl.run(&line.split(' ').collect::<Vec<_>>(), input);
    let bag = key_bag(&key("K-163", 1));
    let mac_data = |len: u8| {
        let options = "-kdfopt digest:SHA256 -kdfopt pass:право -kdfopt salt:salt -kdfopt iter:3";
        let key = to_hex(&run(
            &format!("kdf -binary -keylen {len} {options} PBKDF2"),
            b"",
        ));
        let tag = run(
            &format!("mac -binary -digest SHA512 -macopt hexkey:{key} HMAC"),
            &safe(&bag),
        );
        let algorithm =
            |id, parameters: &[u8]| tlv(0x30, &[&oid(&format!("2a864886f70d{id}")), parameters]);
        let pbkdf2 = tlv(
            0x30,
            &[
                &tlv(4, &[b"salt"]),
                &[2, 1, 3, 2, 1, len],
                &algorithm("0209", &[5, 0]),
            ],
        );
        let both = tlv(
            0x30,
            &[&algorithm("01050c", &pbkdf2), &algorithm("020b", &[5, 0])],
        );
        let info = tlv(0x30, &[&algorithm("01050e", &both), &tlv(4, &[&tag])]);
        tlv(0x30, &[&info, &tlv(4, &[b"unused"]), &[2, 1, 1]])
    };
    let pieces: Vec<u8> = safe(&bag)
        .chunks(9)
        .flat_map(|piece| tlv(4, &[piece]))
        .collect();
    let ber = [
        hex("3080020103308006092a864886f70d010701a0802480"),
        pieces,
        vec![0; 6],
        mac_data(32),
        vec![0; 2],
    ];
    for file in [pfx(&bag, &mac_data(32)), ber.concat()] {
        let store = open(&file, "право").unwrap();
        assert_eq!(
            (store.keys().len(), store.integrity()),
            (1, Some("pbmac1-hmac-sha512"))
        );
        assert_eq!(open(&file, "wrong").err(), Some(Error::WrongPassword));
    }
    assert_says(open(&pfx(&bag, &mac_data(1)), "право"), "20 to 64");
}

#[test]
fn key_files_that_were_joined_are_a_store() {
    let pem = |key: SigningKey| {
        key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new())
            .unwrap()
            .to_vec()
    };
    let file = [pem(key("K-163", 1)), pem(key("K-233", 1))].concat();
    assert_eq!(
        SigningKey::load(&file, &LoadOptions::new()).err(),
        Some(Error::SeveralKeys)
    );
    assert_eq!(
        SigningKey::load(&file, &LoadOptions::new().entry("2"))
            .unwrap()
            .curve(),
        &Curve::K233
    );
    let store = open(&file, "").unwrap();
    assert_eq!(
        (store.keys().len(), store.format()),
        (2, Some(KeyFormat::Pkcs8))
    );
}
