//! Files from and to the `openssl` program.

use bincurve::{
    Certificate, Curve, Error, KeyFile, LoadOptions, PointForm, PublicKey, SaveOptions,
    SecretFormat, SecretKey, inspect,
};
use bincurve_testkit::{Program, program};

use crate::{assert_says, key};

fn run(openssl: &Program, line: &str, input: &[u8]) -> Vec<u8> {
    openssl.run(&line.split(' ').collect::<Vec<_>>(), input)
}

fn pem(key: &SecretKey) -> Vec<u8> {
    let pem = key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new());
    pem.unwrap().to_vec()
}

#[test]
fn keys_are_written_as_openssl_writes_them() {
    let Some(openssl) = program("openssl") else {
        return;
    };
    let known = String::from_utf8(run(&openssl, "ecparam -list_curves", b"")).unwrap();
    let curves: Vec<_> = Curve::all()
        .filter(|curve| known.contains(curve.name()))
        .collect();
    assert!(curves.len() >= 40);
    for curve in curves {
        let (own, plain) = (key(&curve, 1), SaveOptions::new());
        let file = pem(&own);
        assert_eq!(run(&openssl, "pkcs8 -topk8 -nocrypt", &file), file);
        assert_eq!(
            run(&openssl, "ec", &file),
            *own.to_pem(SecretFormat::Sec1, &plain).unwrap()
        );
        let public = own.public_key().to_pem(&plain).unwrap();
        assert_eq!(run(&openssl, "pkey -pubout", &file), public.as_bytes());

        let form = [PointForm::Compressed, PointForm::Hybrid][curve.degree() / 2 % 2];
        let explicit = plain.point_form(form).explicit_parameters(true);
        let line = format!("ec -param_enc explicit -conv_form {form}");
        let theirs = run(&openssl, &line, &file);
        assert_eq!(&PublicKey::load(&theirs).unwrap(), own.public_key());
        let ours = own.to_pem(SecretFormat::Sec1, &explicit).unwrap();
        let back = run(&openssl, "ec -pubout -conv_form uncompressed", &ours);
        assert_eq!(&PublicKey::load(&back).unwrap(), own.public_key());
    }
}

#[test]
fn whatever_comes_with_a_key_is_passed_over() {
    let Some(openssl) = program("openssl") else {
        return;
    };
    for extra in [
        "",
        " -text",
        " -outform DER",
        " -param_enc explicit -outform DER",
    ] {
        let file = run(
            &openssl,
            &format!("ecparam -name sect283k1 -genkey{extra}"),
            b"",
        );
        assert_eq!(SecretKey::load(&file).unwrap().curve(), &Curve::K283);
    }
    let own = key(&Curve::B233, 1);
    for line in [
        "ec -text",
        "pkey -text",
        "ec -no_public",
        "ec -text -pubout",
    ] {
        let file = run(&openssl, line, &pem(&own));
        assert_eq!(&PublicKey::load(&file).unwrap(), own.public_key());
    }
    let parameters = run(&openssl, "ecparam -name sect283k1", b"");
    assert_says(SecretKey::load(&parameters), "parameters alone");
    assert_eq!(
        inspect(&parameters, &LoadOptions::new()).unwrap().kind(),
        "curve parameters"
    );
}

#[test]
fn encrypted_keys_go_both_ways() {
    let Some(openssl) = program("openssl") else {
        return;
    };
    let own = key(&Curve::K233, 1);
    let encrypt = |line| {
        run(
            &openssl,
            &format!("{line} -passout pass:sésame"),
            &pem(&own),
        )
    };
    let password = "sésame".as_bytes();
    for line in [
        "pkcs8 -topk8",
        "pkcs8 -topk8 -outform DER -v2 aes128 -v2prf hmacWithSHA1",
        "pkcs8 -topk8 -v2 aes192 -v2prf hmacWithSHA512",
        "pkcs8 -topk8 -v2 des3",
        "pkcs8 -topk8 -v1 PBE-SHA1-3DES",
        "pkcs8 -topk8 -scrypt -scrypt_N 64",
        "ec -aes128",
        "ec -aes256",
        "ec -des3",
    ] {
        let file = encrypt(line);
        let read = |password| KeyFile::read(&file, &LoadOptions::new().password(password));
        assert_eq!(
            SecretKey::load(&file).err(),
            Some(Error::PasswordRequired),
            "{line}"
        );
        assert_eq!(read(b"barley").err(), Some(Error::WrongPassword), "{line}");
        let found = read(password).expect(line);
        assert!(found.is_encrypted());
        assert_eq!(found.into_signing_key().unwrap().to_bytes(), own.to_bytes());
    }
    assert_says(
        SecretKey::load(&encrypt("pkcs8 -topk8 -v2 camellia128")),
        "Camellia",
    );
    assert_says(SecretKey::load(&encrypt("ec -aria128")), "ARIA");
    for format in [SecretFormat::Pkcs8, SecretFormat::Sec1] {
        let file = own
            .to_pem(format, &SaveOptions::new().password(password))
            .unwrap();
        assert_eq!(run(&openssl, "pkey -passin pass:sésame", &file), pem(&own));
        assert_says(
            own.to_pem(format, &SaveOptions::new().password(b"")),
            "empty",
        );
    }
    assert_says(
        own.to_der(SecretFormat::Sec1, &SaveOptions::new().password(password)),
        "PKCS#8",
    );
}

#[test]
fn other_kinds_of_key_are_named() {
    let Some(openssl) = program("openssl") else {
        return;
    };
    for (line, words) in [
        ("genrsa 512", "RSA"),
        ("genrsa -traditional 512", "RSA"),
        (
            "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:512 -outform DER",
            "RSA",
        ),
        ("genpkey -algorithm ed25519", "Ed25519"),
        ("ecparam -genkey -name prime256v1", "prime curve P-256"),
        (
            "ecparam -genkey -name secp384r1 -param_enc explicit",
            "prime curves",
        ),
        ("ecparam -genkey -name Oakley-EC2N-3", "composite order"),
    ] {
        assert_says(SecretKey::load(&run(&openssl, line, b"")), words);
    }
}

#[test]
fn certificates_give_their_key_and_are_checked() {
    let Some(openssl) = program("openssl") else {
        return;
    };
    let (own, other) = (key(&Curve::K283, 1), key(&Curve::K283, 2));
    let request = "req -new -utf8 -key /dev/stdin -subj /C=UA/CN=Тест,1";
    let issue = |key, hash| {
        run(
            &openssl,
            &format!("{request} -x509 -set_serial 258 -{hash}"),
            &pem(key),
        )
    };
    for hash in ["sha1", "sha256", "sha512", "sha3-256"] {
        let file = issue(&own, hash);
        let certificate = Certificate::load(&file).unwrap();
        assert_eq!(certificate.subject().to_string(), "C=UA, CN=Тест\\,1");
        assert_eq!(certificate.serial_number(), [1, 2]);
        assert_eq!(
            certificate.signature_algorithm(),
            format!("ecdsa-with-{hash}")
        );
        assert!(certificate.names_issuer(&certificate));
        assert_eq!(&PublicKey::load(&file).unwrap(), own.public_key());

        let issuer = certificate.verifying_key(&LoadOptions::new()).unwrap();
        certificate.verify_signature(&issuer).unwrap();
        let wrong = certificate.verify_signature(&other.public_key().clone().into());
        assert_eq!(wrong, Err(Error::InvalidSignature));
    }
    let (leaf, root) = (issue(&own, "sha256"), issue(&other, "sha256"));
    let certificate = Certificate::load(&leaf).unwrap();
    let dates = run(&openssl, "x509 -noout -enddate -dateopt iso_8601", &leaf);
    let expected = format!(
        "notAfter={}\n",
        certificate
            .validity()
            .unwrap()
            .end()
            .to_string()
            .replace('T', " ")
    );
    assert_eq!(dates, expected.as_bytes());
    for i in 0..certificate.as_der().len() {
        let mut der = certificate.as_der().to_vec();
        der[i] ^= 1 << (i % 8);
        let checked = Certificate::from_der(&der);
        checked
            .and_then(|it| it.verify_signature(&own.public_key().clone().into()))
            .unwrap_err();
    }

    let bundle = [&root[..], &leaf, &pem(&own)].concat();
    assert_eq!(SecretKey::load(&bundle).unwrap().to_bytes(), own.to_bytes());
    assert_says(
        SecretKey::load(&[&root[..], &pem(&own)].concat()),
        "several",
    );
    assert_says(PublicKey::load(&[&root[..], &leaf].concat()), "several");
    assert_says(SecretKey::load(&leaf), "found a certificate");
    assert_says(
        Certificate::load(&run(&openssl, request, &pem(&own))),
        "certificate request",
    );
}

#[test]
fn keys_under_the_legacy_ciphers_are_read() {
    let Some(openssl) = program("openssl") else {
        return;
    };
    let own = key(&Curve::K163, 1);
    let old = "MD5-DES SHA1-DES MD5-RC2-64 SHA1-RC2-64 SHA1-RC4-128 SHA1-RC4-40 SHA1-2DES \
               SHA1-RC2-128 SHA1-RC2-40";
    let in_both = "des-cbc des-cfb des-ofb rc2-cbc rc2-40-cbc rc2-64-cbc bf-cbc cast5-cbc \
                   seed-cbc seed-cfb seed-ofb";
    let in_pem = "desx-cbc des-ede-cbc des-ede-cfb des-ede-ofb des-ede3-cfb des-ede3-ofb rc2-cfb \
                  rc2-ofb bf-cfb bf-ofb cast5-cfb cast5-ofb";
    let in_pkcs8 = "rc4 des-ecb des-ede seed-ecb";
    for (command, ciphers) in [
        ("pkcs8 -topk8 -iter 3 -v1 PBE-", old),
        ("pkcs8 -topk8 -iter 3 -v2 ", in_both),
        ("pkcs8 -topk8 -iter 3 -v2 ", in_pkcs8),
        ("pkcs8 -topk8 -iter 3 -v2 aes128 -v2prf ", "hmacWithMD5"),
        ("ec -", in_both),
        ("ec -", in_pem),
    ] {
        for cipher in ciphers.split(' ') {
            let line = format!(
                "{command}{cipher} -provider legacy -provider default -passout pass:sésame"
            );
            let file = run(&openssl, &line, &pem(&own));
            let read =
                |password| SecretKey::load_with(&file, &LoadOptions::new().password(password));
            assert_eq!(read(b"barley").err(), Some(Error::WrongPassword), "{line}");
            assert_eq!(
                read("sésame".as_bytes()).expect(&line).to_bytes(),
                own.to_bytes()
            );
        }
    }
}
