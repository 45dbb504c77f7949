//! Every value that crrl published, on every back end.

use bincurve::gls254::{Element, Message, PublicKey, Scalar, SecretKey, SecretScalar, order};
use bincurve::{Error, Result, available_backends};
use bincurve_testkit::{Value, hex, json, on_each_backend};

fn bytes(case: &Value, name: &str) -> Vec<u8> {
    hex(case[name].as_str().unwrap())
}

fn with_message<T>(case: &Value, body: impl FnOnce(Message) -> T) -> T {
    let data = bytes(case, "data");
    body(Message::new(case["hash_name"].as_str().unwrap(), &data).unwrap())
}

/// The cases under `name`, of which there must be `count`.
fn cases<'a>(file: &'a Value, name: &str, count: usize) -> &'a [Value] {
    let cases = file[name].as_array().unwrap();
    assert_eq!(cases.len(), count, "{name}");
    cases
}

fn verify(case: &Value) -> Result<()> {
    let key = PublicKey::from_bytes(&bytes(case, "public_key"))?;
    with_message(case, |message| {
        key.verify(message, &bytes(case, "signature"))
    })
}

#[test]
fn elements() {
    let Some(file) = json("groups/gls254.json") else {
        return;
    };
    on_each_backend(available_backends(), || {
        let element = |case, name| Element::from_bytes(&bytes(case, name)).unwrap();
        let scalar = |case| SecretScalar::from_bytes(&bytes(case, "scalar")).unwrap();
        let check = |found: Element, case, name| {
            assert_eq!(found.to_bytes()[..], bytes(case, name));
            assert_eq!(found, element(case, name));
        };
        assert!(order().iter().rev().eq(&bytes(&file, "order_hex")));
        let mu: Vec<u8> = bytes(&file, "mu_hex").into_iter().rev().collect();
        let mu = Scalar::from_bytes(&mu).unwrap();
        assert_eq!(&mu * &mu, -&Scalar::from(1));

        for case in cases(&file, "multiples", 21) {
            check(Element::mul_base(&scalar(case)).unwrap(), case, "element");
            check(
                Element::generator().unwrap() * &scalar(case),
                case,
                "element",
            );
        }
        for case in cases(&file, "valid", 12) {
            check(element(case, "element"), case, "element");
        }
        for case in cases(&file, "invalid", 20) {
            let error = Element::from_bytes(&bytes(case, "element")).unwrap_err();
            match case["reason"].as_str().unwrap() {
                "no point on the curve" => assert_eq!(error, Error::NotOnCurve),
                "spare bit set" => assert_eq!(error, Error::CoordinateOutOfRange),
                _ => assert!(matches!(error, Error::Length { .. }), "{case}"),
            }
        }
        for case in cases(&file, "add", 10) {
            check(element(case, "a") + element(case, "b"), case, "sum");
            check(element(case, "sum") - element(case, "b"), case, "a");
        }
        for case in cases(&file, "mul", 10) {
            check(element(case, "element") * &scalar(case), case, "product");
        }
        for case in cases(&file, "hash_to_curve", 14) {
            check(
                with_message(case, |m| Element::hash(m)).unwrap(),
                case,
                "element",
            );
        }
    });
}

#[test]
fn keys() {
    let Some(file) = json("groups/gls254.json") else {
        return;
    };
    on_each_backend(available_backends(), || {
        let key = |case| SecretKey::from_bytes(&bytes(case, "secret_key"));
        for case in cases(&file, "invalid_secret_keys", 4) {
            assert!(key(case).is_err(), "{case}");
        }
        for case in cases(&file, "sign", 9) {
            let (key, seed) = (key(case).unwrap(), bytes(case, "seed"));
            assert_eq!(key.to_bytes()[..], bytes(case, "secret_key"));
            assert_eq!(key.public_key().to_bytes()[..], bytes(case, "public_key"));
            let signature = with_message(case, |message| key.sign_seeded(message, &seed));
            assert_eq!(signature[..], bytes(case, "signature"));
            verify(case).unwrap();
        }
        for case in cases(&file, "invalid_signatures", 11) {
            let usable = PublicKey::from_bytes(&bytes(case, "public_key")).is_ok()
                && bytes(case, "signature").len() == 48;
            assert_eq!(
                verify(case).unwrap_err() == Error::InvalidSignature,
                usable,
                "{case}"
            );
        }
        for case in cases(&file, "ecdh", 16) {
            let peer = PublicKey::from_bytes(&bytes(case, "peer"));
            let shared = peer.map(|peer| key(case).unwrap().derive(&peer).to_vec());
            assert_eq!(
                shared.ok(),
                (case["ok"] == true).then(|| bytes(case, "key"))
            );
        }
    });
}
