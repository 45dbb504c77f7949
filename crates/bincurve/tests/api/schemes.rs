//! Keys of any scheme, and the strict readers.

use bincurve::{
    ByteOrder, Error, Hash, LoadOptions, SaveOptions, Scheme, SecretFormat, SignOptions, Signature,
    SignatureFile, SignatureFormat, SigningKey, VerifyingKey, dstu,
};

use crate::{curve, key, stuck};

fn keys() -> [SigningKey; 2] {
    ["K-233", "dstu4145-m257-pb"].map(|name| {
        let curve = curve(name);
        let scalar = key(&curve, 1).to_bytes();
        SigningKey::from_bytes(Scheme::for_curve(&curve), &curve, &scalar).unwrap()
    })
}

#[test]
fn each_scheme_signs_as_its_own_types_do() {
    let [SigningKey::Ecdsa(ecdsa), SigningKey::Dstu4145(dstu)] = keys() else {
        panic!("each curve gives its own scheme");
    };
    let signed = |key: SigningKey, options| key.sign_with(b"m", &options, &mut stuck(7)).unwrap();
    let expected = ecdsa.sign(Hash::Sha256, b"m").unwrap();
    assert_eq!(
        signed(ecdsa.clone().into(), SignOptions::new()),
        expected.to_der()
    );
    let raw = SignOptions::new().format(SignatureFormat::Raw);
    assert_eq!(
        Signature::from_raw(ecdsa.curve(), &signed(ecdsa.clone().into(), raw)),
        Ok(expected)
    );

    let expected = dstu
        .sign_with(Hash::Gost34311, b"m", &mut stuck(7))
        .unwrap();
    let big = signed(dstu.clone().into(), raw.byte_order(ByteOrder::Big));
    assert_eq!(
        dstu::Signature::from_raw(&big, ByteOrder::Big),
        Ok(expected)
    );
    assert!(matches!(
        SigningKey::from(dstu).as_ecdsa(),
        Err(Error::WrongKind { .. })
    ));
}

#[test]
fn a_mixed_batch_agrees_with_single_checks() {
    let options = SignOptions::new();
    let signed = keys().map(|key| (key.verifying_key(), key.sign(b"m", &options).unwrap()));
    let mut items: Vec<(&VerifyingKey, &[u8], &[u8])> = Vec::new();
    for (key, signature) in signed.iter().chain(&signed) {
        items.extend([
            (key, &b"m"[..], &signature[..]),
            (key, b"x", signature),
            (key, b"m", b"\x01"),
        ]);
    }
    let results = VerifyingKey::verify_many(&items, &options);
    assert_eq!(results.len(), items.len());
    for (three, items) in results.chunks(3).zip(items.chunks(3)) {
        assert!(matches!(
            three,
            [
                Ok(()),
                Err(Error::InvalidSignature),
                Err(Error::Malformed { .. })
            ]
        ));
        let alone = items
            .iter()
            .map(|item| item.0.verify(item.1, item.2, &options));
        assert_eq!(alone.collect::<Vec<_>>(), three);
    }
}

#[test]
fn a_signature_file_is_read_in_the_scheme_of_its_key() {
    for key in keys() {
        let signature = key.sign(b"m", &SignOptions::new()).unwrap();
        let text = format!("{signature:x}\r\n");
        let file = SignatureFile::read(text.as_bytes(), &key.verifying_key(), None).unwrap();
        let digest = |message| key.scheme().default_hash().digest(message).unwrap();
        assert_eq!(file.verify_prehashed(None, &digest(b"m")), Ok(()));
        assert_eq!(
            file.verify_prehashed(None, &digest(b"x")),
            Err(Error::InvalidSignature)
        );
        let short = file.verify_prehashed(Some(Hash::Sha512), &digest(b"m"));
        assert!(matches!(short, Err(Error::DigestLength { .. })));
    }
}

#[test]
fn the_strict_readers_refuse_what_the_loader_guesses() {
    let (load, save) = (LoadOptions::new(), SaveOptions::new());
    for key in keys() {
        let public = key.verifying_key();
        let der = key.to_der(SecretFormat::Pkcs8, &save).unwrap();
        let pem = key.to_pem(SecretFormat::Pkcs8, &save).unwrap();
        let from_der = |der: &[u8]| SigningKey::from_der(der, SecretFormat::Pkcs8, &load);
        assert_eq!(from_der(&der).unwrap().verifying_key(), public);
        assert_eq!(
            SigningKey::from_pem(&pem, &load).unwrap().verifying_key(),
            public
        );
        assert!(SigningKey::from_der(&der, SecretFormat::Sec1, &load).is_err());

        let text = String::from_utf8(pem.to_vec()).unwrap();
        for file in [
            [&der[..], b"\n"].concat(),
            format!("My key:\n{text}").into(),
            format!("{text}{text}").into(),
            format!("\u{feff}{text}").into(),
            text.replace("PRIVATE", "EC PRIVATE").into(),
            bincurve::hex::encode(&der).to_vec(),
        ] {
            assert_eq!(
                SigningKey::load(&file, &load).unwrap().verifying_key(),
                public
            );
            assert!(from_der(&file).is_err() && SigningKey::from_pem(&file, &load).is_err());
        }

        let (der, pem) = (public.to_der(&save).unwrap(), public.to_pem(&save).unwrap());
        assert_eq!(VerifyingKey::from_der(&der, &load).as_ref(), Ok(&public));
        assert_eq!(
            VerifyingKey::from_pem(pem.as_bytes(), &load).as_ref(),
            Ok(&public)
        );
        assert!(VerifyingKey::from_der(pem.as_bytes(), &load).is_err());
        assert!(VerifyingKey::from_pem(text.as_bytes(), &load).is_err());
    }
}

#[test]
fn the_strict_readers_decrypt() {
    let [key, _] = keys();
    let save = SaveOptions::new().password(b"right").rounds(1000);
    let der = key.to_der(SecretFormat::Pkcs8, &save).unwrap();
    let pem = key.to_pem(SecretFormat::Pkcs8, &save).unwrap();
    let read = |password| {
        let options = LoadOptions::new().password(password);
        let keys = [
            SigningKey::from_der(&der, SecretFormat::Pkcs8, &options),
            SigningKey::from_pem(&pem, &options),
        ];
        keys.map(|key| key.map(|key| key.verifying_key()))
    };
    assert_eq!(
        read(b"right"),
        [Ok(key.verifying_key()), Ok(key.verifying_key())]
    );
    assert_eq!(
        read(b"wrong"),
        [Err(Error::WrongPassword), Err(Error::WrongPassword)]
    );
}
