//! Published values, on every back end.

use std::collections::HashMap;

use bincurve::{
    Curve, Error, Hash, LoadOptions, PointForm, PublicKey, SaveOptions, SecretFormat, SecretKey,
    Signature, available_backends,
};
use bincurve_testkit::cavp::{self, Record};
use bincurve_testkit::{Value, hex, json, on_each_backend, read};

use crate::curve;

/// The cases of a CAVP file on the ten binary curves. There are none if the file is missing.
fn cases(file: &str, each_curve: usize) -> Vec<(Curve, Record)> {
    let Some(text) = read(&format!("nist-cavp/{file}")) else {
        return Vec::new();
    };
    let cases: Vec<_> = (cavp::parse(&text).into_iter())
        .filter(|case| !case.section.starts_with('P'))
        .map(|case| (curve(&case.section[..5]), case))
        .collect();
    assert_eq!(cases.len(), 10 * each_curve);
    cases
}

fn point(curve: &Curve, case: &Record, name: &str) -> bincurve::Result<PublicKey> {
    let [x, y] = ["x", "y"].map(|axis| case.bytes(&format!("{name}{axis}")));
    PublicKey::from_coordinates(curve, &x, &y)
}

fn text<'a>(case: &'a Value, name: &str) -> &'a str {
    case[name].as_str().unwrap()
}

#[test]
fn cavp_key_pairs() {
    on_each_backend(available_backends(), || {
        for (curve, case) in cases("KeyPair.rsp", 10) {
            let key = SecretKey::from_bytes(&curve, &case.bytes("d")).unwrap();
            assert_eq!(key.public_key(), &point(&curve, &case, "Q").unwrap());
        }
    });
}

#[test]
fn cavp_public_key_validation() {
    on_each_backend(available_backends(), || {
        for (curve, case) in cases("PKV.rsp", 12) {
            let expected = match &case.get("Result")[..4] {
                "P (0" => None,
                "F (1" => Some(Error::CoordinateOutOfRange),
                _ => Some(Error::NotOnCurve),
            };
            assert_eq!(point(&curve, &case, "Q").err(), expected, "{case:?}");
        }
    });
}

#[test]
fn cavp_signature_verification() {
    on_each_backend(available_backends(), || {
        for (curve, case) in cases("SigVer.rsp", 75) {
            let hash: Hash = case.section[6..].parse().unwrap();
            let signature = Signature::from_integers(&case.bytes("R"), &case.bytes("S")).unwrap();
            let key = point(&curve, &case, "Q").unwrap();
            let expected = case
                .get("Result")
                .starts_with('F')
                .then_some(Error::InvalidSignature);
            let found = key.verify(hash, &case.bytes("Msg"), &signature);
            assert_eq!(found.err(), expected, "{case:?}");
        }
    });
}

#[test]
fn cavp_cofactor_ecdh() {
    on_each_backend(available_backends(), || {
        for (curve, case) in cases("KAS_ECC_CDH_PrimitiveTest.txt", 25) {
            let key = SecretKey::from_bytes(&curve, &case.bytes("dIUT")).unwrap();
            assert_eq!(key.public_key(), &point(&curve, &case, "QIUT").unwrap());
            let secret = key.derive_cofactor(&point(&curve, &case, "QCAVS").unwrap());
            assert_eq!(secret.unwrap().as_bytes(), case.bytes("ZIUT"), "{case:?}");
        }
    });
}

#[test]
fn rfc_6979() {
    on_each_backend(available_backends(), || {
        let Some(Value::Array(mut cases)) = json("rfc6979.json") else {
            return;
        };
        cases.retain(|case| case["curve"] != "P-224");
        assert_eq!(cases.len(), 100);
        for case in &cases {
            let [x, r, s] = ["x", "r", "s"].map(|name| hex(text(case, name)));
            let key = SecretKey::from_bytes(&curve(text(case, "curve")), &x).unwrap();
            let hash: Hash = text(case, "hash").parse().unwrap();
            let message = text(case, "message").as_bytes();
            let expected = Signature::from_integers(&r, &s);
            assert_eq!(key.sign(hash, message), expected, "{case}");
            assert_eq!(
                key.sign_prehashed(hash, &hash.digest(message).unwrap()),
                expected
            );
        }
    });
}

/// Checks one expected value of a case that other libraries got wrong.
fn check_reported(case: &Value, field: &str) {
    let curve = || curve(text(case, "curve"));
    let key = || SecretKey::from_bytes(&curve(), &hex(text(case, "d"))).unwrap();
    let peer = || PublicKey::from_bytes(&curve(), &hex(text(case, "peer"))).unwrap();
    let expected = || hex(text(case, field));
    let sign = || {
        let (hash, message) = (text(case, "hash").parse().unwrap(), text(case, "message"));
        key().sign(hash, message.as_bytes()).unwrap()
    };
    match field {
        // Inputs. The file that `made_by` describes is among the tests against OpenSSL.
        "rule" | "curve" | "d" | "peer" | "hash" | "message" | "made_by" => {}
        "plain" => assert_eq!(key().derive(&peer()).unwrap().as_bytes(), expected()),
        "cofactor" => assert_eq!(
            key().derive_cofactor(&peer()).unwrap().as_bytes(),
            expected()
        ),
        "uncompressed" | "compressed" | "hybrid" => {
            let form: PointForm = field.parse().unwrap();
            assert_eq!(*key().public_key().to_bytes(form), expected());
            let decoded = PublicKey::from_bytes(&curve(), &expected()).unwrap();
            assert_eq!(&decoded, key().public_key());
        }
        "der" => {
            assert_eq!(*sign().to_der(), expected());
            assert_eq!(Signature::from_der(&expected()), Ok(sign()));
        }
        "raw" => {
            assert_eq!(*sign().to_raw(&curve()).unwrap(), expected());
            assert_eq!(Signature::from_raw(&curve(), &expected()), Ok(sign()));
        }
        "sec1_der" => {
            for options in [LoadOptions::new(), LoadOptions::new().curve(curve())] {
                let loaded = SecretKey::load_with(&expected(), &options).unwrap();
                assert_eq!(loaded.to_bytes(), key().to_bytes());
            }
            if text(case, "rule").contains("is written") {
                let der = key().to_der(SecretFormat::Sec1, &SaveOptions::new());
                assert_eq!(*der.unwrap(), expected());
            }
        }
        "refused" => {
            for point in case[field].as_array().unwrap() {
                let found = PublicKey::from_bytes(&curve(), &hex(point.as_str().unwrap()));
                assert_eq!(found, Err(Error::NotInSubgroup));
            }
        }
        "names" => {
            for (name, aliases) in case[field].as_object().unwrap() {
                for alias in aliases.as_array().unwrap() {
                    assert_eq!(crate::curve(alias.as_str().unwrap()).name(), name);
                }
            }
        }
        _ => panic!("no check for {field} in {case}"),
    }
}

#[test]
fn mistakes_of_other_libraries() {
    on_each_backend(available_backends(), || {
        let Some(cases) = json("../cases.json") else {
            return;
        };
        for case in ["core", "files"]
            .iter()
            .flat_map(|part| cases[part].as_array().unwrap())
        {
            for field in case.as_object().unwrap().keys() {
                check_reported(case, field);
            }
        }
    });
}

/// Runs one of OpenSSL's files. Returns how many derivations agreed, and how many were refused.
fn openssl_derivations(text: &str) -> (usize, usize) {
    let (mut files, mut counts) = (HashMap::new(), (0, 0));
    for stanza in text.split("\n\n") {
        let pairs = stanza.lines().filter_map(|line| line.split_once('='));
        let fields: HashMap<_, _> = pairs.map(|(k, v)| (k.trim(), v.trim())).collect();
        if let Some(name) = fields.get("PrivateKey").or(fields.get("PublicKey")) {
            files.insert(*name, stanza.as_bytes());
        }
        let Some(own) = fields
            .get("Derive")
            .filter(|name| !name.contains("secp224r1"))
        else {
            continue;
        };
        let (own, peer) = (
            SecretKey::load(files[own]).unwrap(),
            files[fields["PeerKey"]],
        );
        let Some(expected) = fields.get("SharedSecret") else {
            assert_eq!(PublicKey::load(peer), Err(Error::NotInSubgroup), "{stanza}");
            counts.1 += 1;
            continue;
        };
        let derive = match fields.get("Ctrl") {
            Some(&"ecdh_cofactor_mode:1") => SecretKey::derive_cofactor,
            _ => SecretKey::derive,
        };
        let secret = derive(&own, &PublicKey::load(peer).unwrap()).unwrap();
        assert_eq!(secret.as_bytes(), hex(expected), "{stanza}");
        counts.0 += 1;
    }
    counts
}

#[test]
fn openssl_key_agreement() {
    on_each_backend(available_backends(), || {
        for (file, counts) in [("ecc", (160, 80)), ("ecdh", (88, 0))] {
            if let Some(text) = read(&format!("openssl/evppkey_{file}.txt")) {
                assert_eq!(openssl_derivations(&text), counts);
            }
        }
    });
}
