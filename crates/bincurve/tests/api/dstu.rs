//! DSTU 4145: its points, signatures, key files, certificates and signed messages.

use std::collections::HashSet;

use bincurve::cms::SignedData;
use bincurve::dstu::{ByteOrder, PublicKey, SecretKey, Signature, with_base_point};
use bincurve::{
    Certificate, Curve, CurveParameters, Error, Hash, LoadOptions, Point, PointForm, Result,
    SaveOptions, Scalar, SignatureFile, SigningKey, Standing, VerifyingKey,
};
use bincurve_testkit::cades::{children, signer_info};
use bincurve_testkit::{hex, json, on_each_backend, read_bytes};

use crate::{assert_says, curve, field, one_bit_changed, rows, stuck};

const ORDERS: [ByteOrder; 2] = [ByteOrder::Little, ByteOrder::Big];

fn curves() -> Vec<Curve> {
    let curves: Vec<_> = (Curve::all().filter(|c| c.standing() == Standing::Dstu)).collect();
    assert_eq!(curves.len(), 10);
    curves
}

fn key(curve: &Curve, seed: u64) -> SecretKey {
    SecretKey::from_bytes(curve, &crate::key(curve, seed).to_bytes()).unwrap()
}

fn rebased(curve: &Curve) -> Curve {
    let base = key(curve, 99);
    with_base_point(curve, &base.public_key().x(), &base.public_key().y()).unwrap()
}

fn file(name: &str) -> Option<Vec<u8>> {
    read_bytes(&format!("dstu4145/{name}"))
}

#[test]
fn signatures_verify_in_every_encoding_and_only_when_right() {
    on_each_backend(bincurve::available_backends(), || {
        for curve in curves().iter().flat_map(|c| [c.clone(), rebased(c)]) {
            let (key, other) = (key(&curve, 1), key(&curve, 2));
            let (public, hash) = (key.public_key(), Hash::Gost34311);
            let signature = key.sign(hash, b"message").unwrap();
            public.verify(hash, b"message", &signature).unwrap();
            for order in ORDERS {
                let raw = signature.to_raw(&curve, order).unwrap();
                let der = signature.to_der(&curve, order).unwrap();
                assert_eq!(Signature::from_raw(&raw, order).unwrap(), signature);
                assert_eq!(Signature::from_der(&der, order).unwrap(), signature);
                let read = PublicKey::from_bytes(&curve, &public.to_bytes(order), order);
                assert_eq!(read.unwrap(), *public);
            }
            let (r, s, n) = (signature.r(), signature.s(), curve.order());
            let wrong: [(&[u8], &[u8]); 5] = [(&s, &r), (&[0], &s), (&r, &[0]), (&n, &s), (&r, &n)];
            let verdicts = wrong.map(|(r, s)| {
                public.verify(hash, b"message", &Signature::from_integers(r, s).unwrap())
            });
            for verdict in verdicts.into_iter().chain([
                public.verify(hash, b"massage", &signature),
                public.verify(Hash::Kupyna256, b"message", &signature),
                other.public_key().verify(hash, b"message", &signature),
            ]) {
                assert_eq!(verdict, Err(Error::InvalidSignature), "{curve}");
            }
        }
    });
}

#[test]
fn a_digest_counts_by_its_low_bits_and_zero_is_one() {
    let key = key(&curve("dstu4145-m163-pb"), 1);
    let same = |signed: &[u8], other: &[u8]| {
        let signature = key.sign_prehashed(None, signed).unwrap();
        key.public_key()
            .verify_prehashed(None, other, &signature)
            .is_ok()
    };
    let with_bit = |i: usize| {
        let mut digest = [0; 200];
        (digest[0], digest[i / 8]) = (2, 1 << (i % 8));
        digest
    };
    assert!(same(&[], &[1]) && same(&[0; 32], &[1]) && !same(&[0; 32], &[2]));
    assert!(same(&with_bit(163), &[2]) && same(&with_bit(1599), &[2]));
    assert!(!same(&with_bit(162), &[2]));
}

#[test]
fn a_stated_hash_fixes_the_length_of_a_digest() {
    let (key, hash) = (key(&curve("dstu4145-m163-pb"), 1), Hash::Kupyna384);
    let digest = hash.digest(b"message").unwrap();
    let signature = key.sign_prehashed(hash, &digest).unwrap();
    let public = key.public_key();
    public.verify(hash, b"message", &signature).unwrap();
    public.verify_prehashed(hash, &digest, &signature).unwrap();
    // These hold all the bits that count on this curve.
    let short = &digest[..32];
    public.verify_prehashed(None, short, &signature).unwrap();
    assert_says(public.verify_prehashed(hash, short, &signature), "gives 48");
    assert_says(key.sign_prehashed(hash, short), "gives 48");
}

#[test]
fn halves_may_be_short_or_padded() {
    let expected = Signature::from_integers(&[1, 2], &[3]).unwrap();
    for (bytes, order) in [
        ("02010300", ByteOrder::Little),
        ("020100030000", ByteOrder::Little),
        ("00030102", ByteOrder::Big),
    ] {
        assert_eq!(Signature::from_raw(&hex(bytes), order).unwrap(), expected);
    }
    for len in [0, 3, 146, 1000] {
        assert_says(Signature::from_raw(&vec![1; len], ByteOrder::Big), "halves");
    }
    let wrapped = expected.to_der(&curve("dstu4145-m257-pb"), ByteOrder::Little);
    let as_ecdsa = SignatureFile::read(
        &wrapped.unwrap(),
        &crate::key(&Curve::K283, 1).public_key().clone().into(),
        None,
    );
    assert_says(as_ecdsa, "DSTU 4145");
    // This one reads both as bare and as wrapped.
    let key = SecretKey::from_bytes(&curve("dstu4145-m257-pb"), &[1]).unwrap();
    let file = SignatureFile::read(
        b"04020103\n",
        &key.public_key().clone().into(),
        Some(ByteOrder::Little),
    );
    assert_eq!(file.unwrap().readings().len(), 2);
}

#[test]
fn a_stuck_generator_repeats_no_nonce() {
    let named = curve("dstu4145-m257-pb");
    #[allow(
        clippy::mutable_key_type,
        reason = "a curve's tables are no part of the hash"
    )]
    let mut nonces = HashSet::new();
    // One scalar serves with both base points, and the digests differ at either end.
    for (curve, seed) in [(&named, 1), (&named, 2), (&rebased(&named), 1)] {
        let key = key(curve, seed);
        for (digest, byte) in one_bit_changed(&[0xff; 33])
            .take(257)
            .zip([0, 0xff].repeat(129))
        {
            let signature = key
                .sign_prehashed_with(None, &digest, &mut stuck(byte))
                .unwrap();
            let [d, r, s] = [&key.to_bytes()[..], &signature.r(), &signature.s()]
                .map(|bytes| Scalar::from_bytes(&named, bytes).unwrap());
            assert!(nonces.insert(s.sub(&d.mul(&r).unwrap()).unwrap()));
        }
    }
    let key = key(&named, 1);
    assert_ne!(
        key.sign_prehashed(None, &[1]),
        key.sign_prehashed(None, &[1])
    );
    let broken = key.sign_prehashed_with(None, &[1], &mut |_: &mut [u8]| Err(Error::Random));
    assert_eq!(broken, Err(Error::Random));
}

#[test]
fn decoding_accepts_only_the_subgroup() {
    // Its cofactor is 4, so the trace of x does not settle it.
    let curve = curve("dstu4145-m257-pb");
    let mut outcomes = HashSet::new();
    for low in 0..64 {
        let mut bytes = [0; 33];
        bytes[0] = low;
        let result = PublicKey::from_bytes(&curve, &bytes, ByteOrder::Little);
        if let Ok(key) = &result {
            Point::from_coordinates(&curve, &key.x(), &key.y()).unwrap();
            assert_eq!(*key.to_bytes(ByteOrder::Little), bytes);
        }
        outcomes.insert(format!("{:?}", result.map(drop)));
    }
    let expected = ["Ok(())", "Err(NotOnCurve)", "Err(NotInSubgroup)"];
    assert_eq!(outcomes, expected.map(String::from).into());
    assert_says(
        PublicKey::from_bytes(&curve, &[2; 33], ByteOrder::Big),
        "out of range",
    );
    assert_says(
        PublicKey::from_bytes(&curve, &[1; 32], ByteOrder::Big),
        "33 bytes",
    );
    assert_says(
        SecretKey::generate(&crate::curve("c2pnb208w1")),
        "odd degree",
    );
}

#[test]
fn key_files_keep_the_scheme_the_curve_and_its_base_point() {
    let mut all = curves();
    all.extend([
        rebased(&all[0]),
        rebased(&all[6]),
        rebased(&Curve::B283),
        Curve::K571,
    ]);
    for (curve, order) in all.iter().flat_map(|c| ORDERS.map(|order| (c, order))) {
        let key = key(curve, 1);
        for explicit in [false, true] {
            let options = (SaveOptions::new().byte_order(order)).explicit_parameters(explicit);
            let secret = key.to_pem(&options).unwrap();
            let public = key.public_key().to_der(&options).unwrap();
            assert_eq!(
                SecretKey::load(&secret).unwrap().public_key(),
                key.public_key()
            );
            assert_eq!(PublicKey::load(&public).unwrap(), *key.public_key());
            assert_says(bincurve::SecretKey::load(&secret), "DSTU 4145");
            assert_says(bincurve::PublicKey::load(&public), "DSTU 4145");
        }
    }
    let ecdsa = crate::key(&all[0], 1)
        .public_key()
        .to_der(&SaveOptions::new());
    assert_says(PublicKey::load(&ecdsa.unwrap()), "ECDSA");
}

#[test]
fn a_curve_outside_the_table_needs_leave() {
    // Squaring b and the base point gives an isomorphic curve, which has no name.
    let named = curve("dstu4145-m163-pb");
    let square = |bytes: &[u8]| named.field().element(bytes).unwrap().square().to_bytes();
    let (x, y) = (square(&named.generator_x()), square(&named.generator_y()));
    let custom = Curve::custom(&CurveParameters::new(
        &named.field().exponents().collect::<Vec<_>>(),
        &named.a(),
        &square(&named.b()),
        &[&[4], &*x, &*y].concat(),
        &named.order(),
    ));
    let key = key(&custom.unwrap(), 1);
    for order in ORDERS {
        let der = key.to_der(&SaveOptions::new().byte_order(order)).unwrap();
        assert_eq!(SecretKey::load(&der).unwrap_err(), Error::CustomCurve);
        let loaded = SecretKey::load_with(&der, &LoadOptions::new().allow_custom_curve(true));
        assert_eq!(loaded.unwrap().public_key(), key.public_key());
    }
}

#[test]
fn raw_keys_take_the_scheme_of_their_curve() {
    let curve = curve("dstu4145-m257-pb");
    let (key, options) = (key(&curve, 1), LoadOptions::new().curve(curve.clone()));
    let public = key.public_key();
    let loaded = SigningKey::load(&key.to_bytes(), &options).unwrap();
    assert!(matches!(loaded, SigningKey::Dstu4145(found) if found.public_key() == public));
    let point = Point::from_coordinates(&curve, &public.x(), &public.y()).unwrap();
    for raw in [
        point.to_bytes(PointForm::Compressed),
        public.to_bytes(ByteOrder::Little),
    ] {
        let loaded = VerifyingKey::load(&raw, &options).unwrap();
        assert!(matches!(loaded, VerifyingKey::Dstu4145(found) if found == *public));
    }
}

#[test]
fn real_certificates_verify_and_changed_ones_do_not() {
    let Some(cases) = json("dstu4145/certs.json") else {
        return;
    };
    for case in rows(&cases, 6) {
        let [der, issuer] =
            ["file", "issuer"].map(|name| file(case[name].as_str().unwrap()).unwrap());
        let key = PublicKey::load(&der).unwrap();
        assert_eq!(key.curve().name(), case["curve"]);
        assert_eq!(
            [key.x().to_vec(), key.y().to_vec()],
            ["qx", "qy"].map(|name| field(case, name))
        );
        assert_eq!(
            *key.to_bytes(ByteOrder::Little),
            field(case, "public_key_bytes")
        );
        let written = key
            .to_der(&SaveOptions::new().explicit_parameters(true))
            .unwrap();
        assert!(der.windows(written.len()).any(|part| part == written));

        let signature = Signature::from_integers(&field(case, "r"), &field(case, "s")).unwrap();
        let issuer = PublicKey::load(&issuer).unwrap();
        (issuer.verify_prehashed(None, &field(case, "tbs_digest_bytes"), &signature)).unwrap();
        let issuer = VerifyingKey::Dstu4145(issuer);
        let verify = |der: &[u8]| Certificate::from_der(der)?.verify_signature(&issuer);
        verify(&der).unwrap();
        // A step that is prime to 8 reaches every position in a byte.
        for changed in one_bit_changed(&der).step_by(101) {
            verify(&changed).unwrap_err();
        }
    }
}

#[test]
fn the_published_key_file_loads_and_another_s_box_is_named() {
    let (Some(mut der), Some(certificate)) = (
        file("cms/Key40A0.cer"),
        file("cms/SELF_SIGNED_ENC_40A0.cer"),
    ) else {
        return;
    };
    let key = SecretKey::load(&der).unwrap();
    let scalar: Vec<_> = der[212..244].iter().rev().copied().collect();
    assert_eq!(*key.to_bytes(), scalar);
    assert_eq!(*key.public_key(), PublicKey::load(&certificate).unwrap());
    der[150] ^= 0x11;
    assert_says(SecretKey::load(&der), "S-box");
}

fn verify_message(der: &[u8], content: Option<&[u8]>) -> Result<()> {
    let signers = crate::checked::signers(der, content)?;
    signers.iter().try_for_each(crate::checked::Checked::result)
}

#[test]
fn published_messages_verify_and_changed_ones_do_not() {
    for (name, content) in [
        ("message.p7", None),
        ("message_detached.p7", Some(&b"123"[..])),
    ] {
        let Some(der) = file(&format!("cms/{name}")) else {
            return;
        };
        verify_message(&der, content).unwrap();
        verify_message(&der, Some(b"123")).unwrap();
        for other in [&b"122"[..], b""] {
            assert_eq!(
                verify_message(&der, Some(other)),
                Err(Error::InvalidSignature)
            );
        }
        // Nothing signs SignedData's version, at byte 25, or how the signer spells its issuer.
        let message = SignedData::load(&der).unwrap();
        let issuer = message.certificates()[0].issuer().as_der();
        let named = children(children(signer_info(&der))[1])[0];
        let at = named.as_ptr().addr() - der.as_ptr().addr();
        for changed in one_bit_changed(&der)
            .step_by(7)
            .filter(|changed| changed[25] == 1 && changed[at..].starts_with(issuer))
        {
            let place = changed.iter().zip(&der).position(|(a, b)| a != b);
            assert!(
                verify_message(&changed, content).is_err(),
                "{name}: byte {place:?}"
            );
        }
        for len in 0..der.len() {
            assert!(SignedData::load(&der[..len]).is_err());
        }
    }
}

#[test]
fn hostile_ber_is_refused_by_name() {
    let start = "3080 06092a864886f70d010702 a080 3080 020101".replace(' ', "");
    let message = |rest: &str| SignedData::load(&hex(&format!("{start}{rest}")));
    let data = "3100308006092a864886f70d010701";
    assert_says(
        message(&format!("3180{}", "3080".repeat(10_000))),
        "nesting",
    );
    assert_says(
        message(&format!("{data}a080{}", "2480".repeat(10_000))),
        "nesting",
    );
    assert_says(
        message("3188ffffffffffffffff0488fffffffffffffff0"),
        "cut short",
    );
    assert_says(message("3103040500"), "longer than");
    assert_says(message(&format!("{data}00003100000000000000")), "no signer");
    assert_says(
        message(&format!("{data}0000310000000000000001")),
        "extra data",
    );
}
