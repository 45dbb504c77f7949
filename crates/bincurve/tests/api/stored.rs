//! What one release wrote, every later one must read.
//!
//! Release 0.1.0 of the command line wrote the files in `tests/stored`, from throw-away keys.
//! Never change or regenerate one. When a release writes something new, add files for it.

use std::path::Path;

use bincurve::dstu::{self, ByteOrder};
use bincurve::zigbee::{Certificate, Fields, KEY_AGREEMENT};
use bincurve::{
    Curve, Hash, KeyFile, LoadOptions, PublicKey, Scalar, Scheme, SecretKey, Signature, SigningKey,
    hex,
};

use crate::curve;

/// The scalar of every key but the Zigbee devices'.
const SCALAR: &[u8] = b"a key to throw away.";
const MESSAGE: &[u8] = b"stored\n";

fn directory() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(directory().join(name)).expect(name)
}

/// The files of a directory, by name. There must be `count`.
fn files(name: &str, count: usize) -> Vec<(String, Vec<u8>)> {
    let entries = directory().join(name).read_dir().unwrap();
    let files: Vec<_> = (entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()))
        .map(|file| (file.clone(), read(&format!("{name}/{file}"))))
        .collect();
    assert_eq!(files.len(), count);
    files
}

/// The curve that a file's name starts with.
fn curve_of(name: &str) -> Curve {
    curve(name.split('.').next().unwrap())
}

fn options(name: &str) -> LoadOptions<'static> {
    let options = LoadOptions::new().password("sésame".as_bytes());
    match name.ends_with(".hex") {
        true => options.curve(curve_of(name)),
        false => options,
    }
}

#[test]
fn key_files_hold_their_keys() {
    for (name, data) in files("keys", 31) {
        let file = KeyFile::read(&data, &options(&name)).expect(&name);
        assert_eq!(file.is_encrypted(), name.contains("encrypted"), "{name}");
        let curve = curve_of(&name);
        let key = SigningKey::from_bytes(Scheme::for_curve(&curve), &curve, SCALAR).unwrap();
        assert_eq!(file.verifying_key(), key.verifying_key(), "{name}");
        let scalar = file.into_signing_key().ok().map(|key| key.to_bytes());
        assert_eq!(
            scalar,
            (!name.contains(".public")).then(|| key.to_bytes()),
            "{name}"
        );
    }
}

#[test]
fn signatures_verify_and_those_of_ecdsa_are_made_again() {
    for (name, data) in files("signatures", 11) {
        let (curve, parts) = (curve_of(&name), name.split('.').collect::<Vec<_>>());
        let hash: Hash = parts[1].parse().unwrap();
        if let [_, _, order, format] = parts[..] {
            let order: ByteOrder = order.parse().unwrap();
            let signature = match format {
                "der" => dstu::Signature::from_der(&data, order),
                _ => dstu::Signature::from_raw(&data, order),
            };
            let key = dstu::SecretKey::from_bytes(&curve, SCALAR).unwrap();
            (key.public_key().verify(hash, MESSAGE, &signature.unwrap())).expect(&name);
            continue;
        }
        let signature = match parts[2] {
            "der" => Signature::from_der(&data),
            _ => Signature::from_raw(&curve, &data),
        };
        let key = SecretKey::from_bytes(&curve, SCALAR).unwrap();
        assert_eq!(key.sign(hash, MESSAGE), signature, "{name}");
        (key.public_key().verify(hash, MESSAGE, &signature.unwrap())).expect(&name);
    }
}

#[test]
fn implicit_certificates_give_their_keys() {
    let (subject, issuer) = (*b"meter 01", *b"test ca.");
    let suite1 = Fields::Suite1 {
        subject,
        issuer,
        attributes: *b"attributes",
    };
    let suite2 = Fields::Suite2 {
        serial: *b"serial 1",
        issuer,
        valid_from: 1_700_000_000,
        valid_for: 86_400,
        subject,
        key_usage: KEY_AGREEMENT,
    };
    for (name, fields) in [("k163", suite1), ("k283", suite2)] {
        let file = |part: &str| read(&format!("ecqv/{name}.{part}"));
        let bytes = |part: &str| hex::decode_or_binary(&file(part)).unwrap();
        let authority = SecretKey::from_bytes(&curve(name), SCALAR).unwrap();
        let (ca, curve) = (authority.public_key(), authority.curve());
        let certificate = Certificate::from_bytes(&bytes("certificate")).unwrap();
        assert_eq!(certificate.fields(), fields);

        let secret = SecretKey::load(&file("secret")).unwrap();
        let request = PublicKey::from_bytes(curve, &bytes("request")).unwrap();
        assert_eq!(*secret.public_key(), request);
        let contribution = Scalar::from_bytes(curve, &bytes("contribution")).unwrap();
        let received = certificate.receive(ca, &secret, &contribution).unwrap();
        let key = SecretKey::load(&file("key")).unwrap();
        assert_eq!(received.to_bytes(), key.to_bytes());
        assert_eq!(certificate.extract(ca).unwrap(), *key.public_key());
    }
}

#[test]
fn stores_hold_their_keys_and_certificates() {
    for (name, data) in files("stores", 5) {
        let store = bincurve::KeyStore::load(&data, &options(&name)).expect(&name);
        let [stored] = store.keys() else {
            panic!("{name}: {store:?}");
        };
        let curve = curve_of(&name);
        assert_eq!(
            stored.key().to_bytes(),
            SecretKey::from_bytes(&curve, SCALAR).unwrap().to_bytes()
        );
        assert_eq!(stored.key().curve(), &curve);
        let certified = store
            .certificate_of(stored, &[], bincurve::Purpose::Any)
            .is_some();
        let is_store = name.ends_with(".p12");
        assert_eq!(
            (stored.name(), certified),
            (is_store.then_some("stored"), is_store)
        );
    }
}

#[test]
fn a_key_of_gls254_signs_and_agrees_as_it_did() {
    use bincurve::gls254::{PublicKey, SecretKey};

    let key = SecretKey::from_bytes(&read("gls254/key")).unwrap();
    let public = PublicKey::from_bytes(&read("gls254/public")).unwrap();
    assert_eq!(*key.public_key(), public);
    public.verify(MESSAGE, &read("gls254/signature")).unwrap();
    assert_eq!(key.sign(MESSAGE)[..], read("gls254/signature"));
    assert_eq!(*key.derive(&public), read("gls254/shared"));
}

/// Release 0.2.0 wrote these.
#[test]
fn xml_signatures_and_containers_pass() {
    use bincurve::document::{Source, Validate};

    for (name, file) in files("containers", 9)
        .iter()
        .filter(|(name, _)| !name.contains(".ca."))
    {
        let (anchor, signers) = match name.starts_with("k283") {
            true => ("containers/k283.ca.der", 2),
            false => ("containers/dstu.ca.pem", 1),
        };
        let mut trust = bincurve::pki::Trust::new().revocation(signers == 2);
        trust.add_anchor(bincurve::Certificate::load(&read(anchor)).unwrap());
        let now = "2027-01-03".parse().unwrap();
        let validation = Validate::new(&trust)
            .run(Source::bytes(file), None, now, None)
            .unwrap();
        let report = validation.report();
        assert!(
            report.is_valid() && report.signers().len() == signers,
            "{name}: {report}"
        );
    }
}
