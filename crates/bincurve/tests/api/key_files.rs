//! Key files as people save them, and files that must be refused.

use bincurve::{
    Curve, Error, KeyFile, LoadOptions, PointForm, PublicKey, SaveOptions, SecretFormat, SecretKey,
    inspect, limits,
};
use bincurve_testkit::{SeededRng, hex, to_hex};

use crate::curves::custom;
use crate::{assert_says, key, tlv};

fn pem(key: &SecretKey) -> String {
    let pem = key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new());
    String::from_utf8(pem.unwrap().to_vec()).unwrap()
}

fn der(key: &SecretKey, format: SecretFormat) -> Vec<u8> {
    key.to_der(format, &SaveOptions::new()).unwrap().to_vec()
}

fn wrap(text: &str, width: usize, separator: &str) -> String {
    let lines = text.as_bytes().chunks(width).map(String::from_utf8_lossy);
    lines.collect::<Vec<_>>().join(separator)
}

/// The same text, as editors and shells save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let texts = [
        text.to_owned(),
        text.trim_end().to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " "),
        format!("\n\n\t{}", text.replace('\n', " \n\n    ")),
        format!("\u{feff}{text}"),
    ];
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let forms = |text: &String| {
        [
            text.as_bytes().to_vec(),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ]
    };
    texts.iter().flat_map(forms).collect()
}

#[test]
fn keys_are_read_as_people_save_them() {
    let own = key(&Curve::K283, 1);
    let (pem, der) = (pem(&own), der(&own, SecretFormat::Sec1));
    let base64: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let armour = |label, body| format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n");
    let public = own.public_key().to_pem(&SaveOptions::new()).unwrap();
    let texts = [
        format!("Ключ Алісы: starts at -----BEGIN \n{pem}— end —\n"),
        format!("KEY=\"{}\"", pem.replace('\n', "\\n")),
        pem.replace('\n', "\n\u{a0}\u{a0}"),
        format!("{public}{pem}{pem}"),
        armour("PRIVATE KEY", wrap(&base64, 76, "\n")),
        armour(
            "EC PRIVATE KEY",
            wrap(base64.trim_end_matches('='), 7, "\n"),
        ),
        wrap(&base64, 64, "\n"),
        wrap(&to_hex(&der), 2, ":"),
        pem,
    ];
    let binary = [[&der[..], b"\r\n"].concat(), [&der[..], &[0; 9]].concat()];
    for file in texts
        .iter()
        .flat_map(|text| saved_forms(text))
        .chain(binary)
    {
        for options in [LoadOptions::new(), LoadOptions::new().curve(Curve::K283)] {
            let found = SecretKey::load_with(&file, &options).map(|key| key.to_bytes());
            assert_eq!(
                found,
                Ok(own.to_bytes()),
                "{}",
                String::from_utf8_lossy(&file)
            );
        }
    }
}

#[test]
fn raw_keys_are_read_on_every_curve() {
    for curve in Curve::all() {
        let (own, options) = (key(&curve, 2), LoadOptions::new().curve(curve.clone()));
        let files = |bytes: &[u8]| [bytes.to_vec(), format!("{}\n", to_hex(bytes)).into_bytes()];
        for file in files(&own.to_bytes()) {
            assert_eq!(
                SecretKey::load_with(&file, &options).unwrap().to_bytes(),
                own.to_bytes()
            );
            assert_eq!(SecretKey::load(&file).err(), Some(Error::CurveRequired));
            assert_says(PublicKey::load_with(&file, &options), "point");
        }
        for form in [
            PointForm::Compressed,
            PointForm::Uncompressed,
            PointForm::Hybrid,
        ] {
            for file in files(&own.public_key().to_bytes(form)) {
                assert_eq!(
                    &PublicKey::load_with(&file, &options).unwrap(),
                    own.public_key()
                );
                assert_eq!(PublicKey::load(&file), Err(Error::CurveRequired));
                let found = match curve.standing() {
                    bincurve::Standing::Dstu => "found a DSTU 4145 public key",
                    _ => "found a public key",
                };
                assert_says(SecretKey::load_with(&file, &options), found);
            }
        }
    }
}

#[test]
fn a_raw_scalar_is_never_taken_for_something_else() {
    let options = LoadOptions::new().curve(Curve::K233);
    let load =
        |file: &[u8]| SecretKey::load_with(file, &options).map(|key| key.to_bytes().to_vec());
    for start in ["301b", "301b3019", "3080", "061b", "02", "04", "0000", "0a"] {
        let mut scalar = hex(start);
        scalar.resize(29, 0x8a);
        assert_eq!(load(&scalar), Ok(scalar.clone()));
        assert_eq!(load(&[&[0], &scalar[..]].concat()), Ok(scalar.clone()));
        for file in saved_forms(&format!("0x{}\n", to_hex(&scalar))) {
            assert_eq!(load(&file), Ok(scalar.clone()));
        }
    }
    assert_eq!(load(b"0x102").unwrap()[26..], [0, 1, 2]);
    let public = |file: &[u8]| PublicKey::load_with(file, &options);
    assert_eq!(public(b"00"), Err(Error::PointAtInfinity));
    assert_says(public(&[0x81; 60]), "first byte");
    assert_says(public("02".repeat(22).as_bytes()), "31 bytes, not 22");
    assert_says(load(&[1; 20]), "29 bytes, not 20");
    assert_says(
        load(b"this line has 29 characters.\n"),
        "not PEM, hex or base64",
    );
}

#[test]
fn a_newline_after_a_binary_scalar_does_not_make_another_key() {
    let load = |file: &[u8]| SecretKey::load_with(file, &LoadOptions::new().curve(Curve::K163));
    let scalar = [&[0, 1][..], &[0x98; 19]].concat();
    assert_eq!(*load(&scalar).unwrap().to_bytes(), *scalar);
    assert_says(load(&[&scalar, &b"\n"[..]].concat()), "21 bytes, not 22");
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let (own, other) = (key(&Curve::K163, 1), key(&Curve::K163, 2));
    let (text, sec1) = (pem(&own), der(&own, SecretFormat::Sec1));
    let load = |file: &str| SecretKey::load(file.as_bytes());
    let other_public = other.public_key().to_pem(&SaveOptions::new()).unwrap();
    assert_says(load(""), "empty");
    assert_says(load(&text[..100]), "END line");
    assert_says(load(&text[5..]), "BEGIN line");
    assert_says(load(&text.replace("\nM", "\n*")), "base64");
    assert_says(load(&(pem(&other) + &text)), "several");
    assert_says(load(&(other_public.clone() + &text)), "several");
    assert_says(
        load(&other_public),
        "expected a private key, found a public key",
    );
    assert_says(load(&text.repeat(limits::MAX_BLOCKS + 1)), "limit of 64");
    assert_says(
        load(&" ".repeat(limits::MAX_FILE_LEN + 1)),
        "limit of 1048576",
    );
    assert_says(load("ssh-ed25519 AAAA"), "SSH");
    assert_says(SecretKey::load(&sec1[..50]), "cut short");
    assert_says(SecretKey::load(&[&sec1[..], b"x"].concat()), "extra data");
    assert_says(
        SecretKey::load(&[sec1.clone(), der(&other, SecretFormat::Sec1)].concat()),
        "several",
    );
    let options = LoadOptions::new().curve(Curve::B163);
    assert_says(
        SecretKey::load_with(&sec1, &options),
        "expected sect163r2, found sect163k1",
    );

    let mut changed = sec1.clone();
    changed[20] ^= 1;
    assert_eq!(SecretKey::load(&changed).err(), Some(Error::KeyMismatch));
    let report = inspect(&changed, &LoadOptions::new()).unwrap();
    assert_eq!(
        (report.kind(), report.problem()),
        ("private key", Some(&Error::KeyMismatch))
    );
    assert!(
        report
            .fields()
            .iter()
            .any(|(_, value)| value.to_string() == "sect163k1")
    );

    // A key with no parameters of its own, alone and after a block of them.
    let bare = hex("3006020101040107");
    assert_eq!(SecretKey::load(&bare).err(), Some(Error::CurveRequired));
    let key = SecretKey::load(&[hex("06052b81040010"), bare].concat()).unwrap();
    assert_eq!(key.curve(), &Curve::K283);
}

#[test]
fn custom_curves_need_the_opt_in() {
    let own = key(&custom("B-163"), 1);
    let file = pem(&own).into_bytes();
    assert_eq!(SecretKey::load(&file).err(), Some(Error::CustomCurve));
    let stated = LoadOptions::new().curve(own.curve().clone());
    for options in [LoadOptions::new().allow_custom_curve(true), stated] {
        assert_eq!(
            &PublicKey::load_with(&file, &options).unwrap(),
            own.public_key()
        );
    }
    // A named curve with no OID is written in full, and is itself again when read.
    let file = pem(&key(&Curve::CURVE2251, 1));
    assert_eq!(
        SecretKey::load(file.as_bytes()).unwrap().curve().name(),
        "curve2251"
    );

    let explicit = to_hex(&own.public_key().to_der(&SaveOptions::new()).unwrap());
    let changed = |from, to| PublicKey::load(explicit.replacen(from, to, 1).as_bytes());
    assert_says(
        changed("2a8648ce3d01020303", "2a8648ce3d01020301"),
        "normal basis",
    );
    assert_says(changed("020200a3", "02027fff"), "limit of 576");
}

#[test]
fn costly_password_hashes_are_refused_before_the_password_is_asked_for() {
    let salted = |salt_len: usize, oid: &str, integers: &[&str]| {
        let integers = integers.iter().flat_map(|value| tlv(2, &[&hex(value)]));
        let fields = [tlv(4, &[&vec![0; salt_len]]), integers.collect()];
        let algorithm = |oid, parameters: &[u8]| tlv(0x30, &[&tlv(6, &[&hex(oid)]), parameters]);
        let kdf = algorithm(oid, &tlv(0x30, &[&fields.concat()]));
        let block = tlv(4, &[&[0; 16]]);
        let cipher = algorithm("60864801650304012a", &block);
        let scheme = algorithm("2a864886f70d01050d", &tlv(0x30, &[&kdf, &cipher]));
        SecretKey::load(&tlv(0x30, &[&scheme, &block]))
    };
    let load = |oid, integers: &[&str]| salted(limits::MAX_SALT_LEN, oid, integers);
    let (pbkdf2, scrypt) = ("2a864886f70d01050c", "2b06010401da47040b");
    assert_says(load(pbkdf2, &["0800"]), "needs a password");
    assert_says(load(pbkdf2, &["7fffffff"]), "limit");
    assert_says(load(pbkdf2, &["00"]), "zero");
    assert_says(load(scrypt, &["4000", "08", "01"]), "needs a password");
    assert_says(load(scrypt, &["40000000", "08", "01"]), "memory");
    assert_says(load(scrypt, &["4000", "08", "4000"]), "work");
    assert_says(load(scrypt, &["4001", "08", "01"]), "not valid");
    // A table of 256 MiB is allowed, but not beside as much again, nor endless hashing of the salt.
    assert_says(load(scrypt, &["040000", "08", "04"]), "needs a password");
    assert_says(load(scrypt, &["02", "100000", "02"]), "memory");
    assert_says(load(scrypt, &["02", "01", "100000"]), "SHA-256");
    let long_salt = salted(limits::MAX_SALT_LEN + 1, scrypt, &["02", "01", "01"]);
    assert_says(long_salt, "salt");
}

#[test]
fn a_damaged_private_key_is_never_read_as_another() {
    let (own, mut rng) = (key(&Curve::K163, 1), SeededRng::new(1));
    let explicit = SaveOptions::new().explicit_parameters(true);
    let explicit = own.to_der(SecretFormat::Pkcs8, &explicit).unwrap().to_vec();
    for file in [
        pem(&own).into_bytes(),
        der(&own, SecretFormat::Sec1),
        explicit,
    ] {
        for i in 0..file.len() {
            let mut changed = file.clone();
            changed[i] ^= 1 << rng.below(8);
            for damaged in [&changed[..], &file[..i]] {
                let options = LoadOptions::new();
                let found = KeyFile::read(damaged, &options);
                let usable = inspect(damaged, &options).is_ok_and(|it| it.problem().is_none());
                assert_eq!(usable, found.is_ok());
                if let Ok(bincurve::SigningKey::Ecdsa(key)) =
                    found.and_then(KeyFile::into_signing_key)
                {
                    assert_eq!(key.public_key(), own.public_key());
                }
            }
        }
    }
}
