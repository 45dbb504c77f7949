//! ECMQV, ECQV and Zigbee Smart Energy.

use std::collections::HashSet;

use bincurve::ecqv::Layout;
use bincurve::zigbee::{Certificate, DIGITAL_SIGNATURE, Device, Fields, KEY_AGREEMENT, Role};
use bincurve::{
    Curve, Error, Hash, OsRandom, Point, PointForm, PublicKey, Scalar, SecretKey, SecretScalar, mqv,
};
use bincurve_testkit::{Value, json, on_each_backend};

use crate::{assert_says, curve, field, key, rows, stuck};

/// One published ephemeral key is not below n.
fn secret(curve: &Curve, case: &Value, name: &str) -> SecretKey {
    SecretKey::from_scalar(&SecretScalar::reduce(curve, &field(case, name))).unwrap()
}

fn public(curve: &Curve, case: &Value, name: &str) -> PublicKey {
    PublicKey::from_bytes(curve, &field(case, name)).unwrap()
}

fn curve_of(case: &Value) -> Curve {
    curve(case["curve"].as_str().unwrap())
}

/// Z, as both sides find it from U's and V's static and ephemeral keys.
fn agree([u, u_once, v, v_once]: [&SecretKey; 4]) -> Vec<u8> {
    let z = mqv::derive(u, u_once, v.public_key(), v_once.public_key()).unwrap();
    let other = mqv::derive(v, v_once, u.public_key(), u_once.public_key()).unwrap();
    assert_eq!(z, other);
    z.as_bytes().to_vec()
}

#[test]
fn published_mqv_examples() {
    on_each_backend(bincurve::available_backends(), || {
        let (Some(sec), Some(nist)) = (json("ecmqv.json"), json("sp800-56a-examples.json")) else {
            return;
        };
        for case in rows(&sec, 3) {
            let curve = curve_of(case);
            let keys = ["sU", "eU", "sV", "eV"].map(|name| {
                let key = secret(&curve, case, &format!("d{name}"));
                assert_eq!(*key.public_key(), public(&curve, case, &format!("Q{name}")));
                key
            });
            assert_eq!(agree(keys.each_ref()), field(case, "Z"));
        }
        let is_mqv = |case: &&Value| case["scheme"].as_str().unwrap().ends_with("MQV");
        let cases = nist.as_array().unwrap().iter().filter(is_mqv);
        let cases: Vec<_> = cases.filter(|case| case["curve"] != "P-224").collect();
        assert_eq!(cases.len(), 20);
        for case in cases {
            let full = case["scheme"] == "FullMQV";
            let names = ["dsU", "deU", "dsV", if full { "deV" } else { "dsV" }];
            let keys = names.map(|name| secret(&curve_of(case), case, name));
            // Twelve of the examples depart from their own standard's formula.
            let name = match case.get("nonstandard_avf_bits") {
                Some(_) => "Z_standard_computed",
                None => "Z",
            };
            assert_eq!(agree(keys.each_ref()), field(case, name), "{case}");
        }
    });
}

/// 2^w + (x mod 2^w), one bit at a time.
fn associate_value(key: &PublicKey) -> SecretScalar {
    let (x, w) = (key.x(), key.curve().order_bits().div_ceil(2));
    let small = |value: u8| SecretScalar::reduce(key.curve(), &[value]);
    (0..w).rev().fold(small(1), |sum, i| {
        let bit = small(x[x.len() - 1 - i / 8] >> (i % 8) & 1);
        sum.add(&sum).unwrap().add(&bit).unwrap()
    })
}

fn implicit_signature(key: &SecretKey, once: &SecretKey) -> SecretScalar {
    let product = associate_value(once.public_key()).mul(&key.to_scalar());
    product.unwrap().add(&once.to_scalar()).unwrap()
}

#[test]
fn mqv_follows_its_formula_on_every_curve() {
    for curve in Curve::all() {
        let [u, u_once, v, v_once] = [1, 2, 3, 4].map(|seed| key(&curve, seed));
        for v_once in [&v_once, &v] {
            let h = SecretScalar::reduce(&curve, &curve.cofactor().to_be_bytes());
            let k = implicit_signature(&u, &u_once).mul(&implicit_signature(&v, v_once));
            let expected = Point::mul_base(&k.unwrap().mul(&h).unwrap()).unwrap();
            assert_eq!(agree([&u, &u_once, &v, v_once]), *expected.x().unwrap());
        }
    }
}

#[test]
fn mqv_refuses_other_curves_and_keys_that_cancel() {
    let [u, once, other] = [&Curve::K163, &Curve::K163, &Curve::B163].map(|curve| key(curve, 1));
    let (ours, theirs) = (u.public_key(), other.public_key());
    assert_says(mqv::derive(&u, &other, ours, ours), "curves differ");
    assert_says(mqv::derive(&u, &u, theirs, ours), "curves differ");
    assert_says(mqv::derive(&u, &u, ours, theirs), "curves differ");

    let inverse = associate_value(once.public_key()).invert().unwrap();
    let bad = SecretKey::from_scalar(&inverse.mul(&once.to_scalar().neg()).unwrap()).unwrap();
    assert_says(mqv::derive(&bad, &once, ours, ours), "infinity");
    let (bad, once) = (bad.public_key(), once.public_key());
    assert_says(mqv::derive(&u, &u, bad, once), "infinity");
}

#[test]
fn published_aes_mmo_digests() {
    let Some(file) = json("zigbee-cbke.json") else {
        return;
    };
    for case in rows(&file["aes_mmo"], 7) {
        let message = match case["counting_bytes"].as_u64() {
            Some(len) => (0..len).map(|i| i as u8).collect(),
            None => field(case, "message_bytes"),
        };
        for piece in [1, 7, 16, 10_000] {
            let mut hasher = Hash::AesMmo.hasher();
            message.chunks(piece).for_each(|piece| hasher.update(piece));
            assert_eq!(*hasher.finalize().unwrap(), field(case, "digest_bytes"));
        }
    }
}

#[test]
fn published_certificates_link_keys_and_tags() {
    let files = ["ecqv-zigbee.json", "ecmqv.json", "zigbee-cbke.json"].map(json);
    let [Some(certificates), Some(keys), Some(cbke)] = files else {
        return;
    };
    let devices = rows(&certificates, 4).iter().map(|case| {
        let certificate = Certificate::from_bytes(&field(case, "certificate")).unwrap();
        let curve = curve_of(case);
        let [ca, point, key] = ["ca_public_key", "reconstruction_point", "public_key"]
            .map(|name| public(&curve, case, name));
        assert_eq!(*certificate.reconstruction_point(), point);
        assert_eq!(certificate.extract(&ca).unwrap(), key);
        let e = Hash::AesMmo.digest(certificate.as_bytes()).unwrap();
        assert_eq!(*e, field(case, "e"));

        // The same fields give the same bytes, but for the point.
        let (issuer, fields) = (crate::key(&curve, 1), certificate.fields());
        let (copy, _) = Certificate::issue(&issuer, &key, &fields, &mut OsRandom).unwrap();
        let range = if curve == Curve::K163 { 22..48 } else { 0..37 };
        let (copy, original) = (copy.as_bytes(), certificate.as_bytes());
        assert_eq!(copy[range.clone()], original[range]);
        Device::new(ca, certificate, secret(&curve, case, "private_key")).unwrap()
    });
    let devices: Vec<_> = devices.collect();
    for (i, case) in rows(&cbke["cbke"], 2).iter().enumerate() {
        let (v, u, curve) = (&devices[2 * i], &devices[2 * i + 1], curve_of(case));
        assert_eq!(u.certificate().subject()[..], field(case, "idU"));
        for (device, role, once, peer, peer_once, tags) in [
            (u, Role::Initiator, "deU", v, "QeV", ["MACU", "MACV"]),
            (v, Role::Responder, "deV", u, "QeU", ["MACV", "MACU"]),
        ] {
            let once = secret(&curve, &keys[i + 1], once);
            let peer_once = public(&curve, case, peer_once);
            let agreement = device.establish(role, &once, peer.certificate(), &peer_once);
            let (agreement, [ours, theirs]) =
                (agreement.unwrap(), tags.map(|tag| field(case, tag)));
            assert_eq!(agreement.tag()[..], ours);
            assert_eq!(*agreement.confirm(&theirs).unwrap(), field(case, "KeyData"));
            assert_eq!(agreement.confirm(&ours), Err(Error::InvalidSignature));
            assert_says(agreement.confirm(&theirs[..15]), "16 bytes");
            for wrong in crate::one_bit_changed(&theirs) {
                assert_eq!(agreement.confirm(&wrong), Err(Error::InvalidSignature));
            }
        }
    }
}

/// The leftmost bits of a digest, one fewer than n has.
fn challenge(curve: &Curve, digest: &[u8]) -> SecretScalar {
    let small = |value: u8| SecretScalar::reduce(curve, &[value]);
    (0..(8 * digest.len()).min(curve.order_bits() - 1)).fold(small(0), |sum, i| {
        let bit = small(digest[i / 8] >> (7 - i % 8) & 1);
        sum.add(&sum).unwrap().add(&bit).unwrap()
    })
}

#[test]
fn ecqv_follows_its_formula_on_every_curve() {
    let layout = Layout::new(Hash::Sha512, 3);
    for curve in Curve::all() {
        let (ca, request) = (key(&curve, 1), key(&curve, 2));
        let mut bytes = vec![7; curve.field_len() + 9];
        let r = layout.issue(&ca, request.public_key(), &mut bytes, &mut OsRandom);
        let (r, authority) = (r.unwrap(), ca.public_key());
        let key = layout.receive(authority, &bytes, &request, &r).unwrap();

        let point = Point::from_bytes(&curve, &bytes[3..][..1 + curve.field_len()]).unwrap();
        let e = challenge(&curve, &Hash::Sha512.digest(&bytes).unwrap());
        let expected = point.mul(&e).unwrap().add(&authority.to_point()).unwrap();
        assert_eq!(key.public_key().to_point(), expected, "{curve}");

        let mismatch = Err(Error::CertificateMismatch);
        let other_r = r.add(&Scalar::reduce(&curve, &[1])).unwrap();
        let receive = |bytes: &[u8], request, r| layout.receive(authority, bytes, request, r);
        assert_eq!(receive(&bytes, &request, &other_r).map(drop), mismatch);
        assert_eq!(receive(&bytes, &ca, &r).map(drop), mismatch);
        bytes[0] ^= 1;
        assert_eq!(receive(&bytes, &request, &r).map(drop), mismatch);
        assert_says(layout.extract(authority, &bytes[..9]), "too short");
    }
}

fn suite2(subject: u8, valid_from: u64, key_usage: u8) -> Fields {
    Fields::Suite2 {
        serial: [1; 8],
        issuer: [2; 8],
        valid_from,
        valid_for: 60,
        subject: [subject; 8],
        key_usage,
    }
}

#[test]
fn a_stuck_generator_repeats_no_issuer_nonce() {
    let suite1 = |subject, last| Fields::Suite1 {
        subject: [subject; 8],
        issuer: [2; 8],
        attributes: [0, 0, 0, 0, 0, 0, 0, 0, 0, last],
    };
    let suites = [
        (
            Curve::K163,
            [(1, 0), (2, 0), (1, 1)].map(|(a, b)| suite1(a, b)),
        ),
        (
            Curve::K283,
            [(1, 0), (2, 0), (1, 1)].map(|(a, b)| suite2(a, b, KEY_AGREEMENT)),
        ),
    ];
    for (curve, all_fields) in suites {
        let mut nonces = HashSet::new();
        for (ca, request) in [1, 2]
            .into_iter()
            .flat_map(|ca| (3..9).map(move |i| (ca, i)))
        {
            let (ca, request) = (key(&curve, ca), key(&curve, request));
            for (fields, byte) in all_fields.iter().flat_map(|each| [(each, 0), (each, 0xff)]) {
                let issued =
                    Certificate::issue(&ca, request.public_key(), fields, &mut stuck(byte));
                // P - R is kG.
                let point = issued.unwrap().0.reconstruction_point().to_point();
                let k_g = point.sub(&request.public_key().to_point()).unwrap();
                assert!(nonces.insert(k_g.x().unwrap()));
            }
        }
    }
}

#[test]
fn unfit_certificates_are_refused_by_name() {
    let (ca, request) = (key(&Curve::K283, 1), key(&Curve::K283, 2));
    let issue = |ca, fields| Certificate::issue(ca, request.public_key(), &fields, &mut OsRandom);
    let device = |usage| {
        let (certificate, r) = issue(&ca, suite2(1, 0, usage)).unwrap();
        let key = certificate.receive(ca.public_key(), &request, &r).unwrap();
        let device = Device::new(ca.public_key().clone(), certificate.clone(), key);
        (device, certificate)
    };
    let ((good, certificate), (bad, signing)) = (device(KEY_AGREEMENT), device(DIGITAL_SIGNATURE));
    assert_says(bad, "key agreement");
    let agreement = (good.unwrap()).establish(Role::Initiator, &request, &signing, ca.public_key());
    assert_says(agreement, "key agreement");
    let wrong_key = Device::new(ca.public_key().clone(), certificate.clone(), ca.clone());
    assert_eq!(wrong_key.unwrap_err(), Error::CertificateMismatch);

    let small = key(&Curve::K163, 1);
    assert_says(issue(&ca, suite2(1, 1 << 40, 0)), "start of validity");
    assert_says(issue(&small, suite2(1, 0, 0)), "curves differ");
    assert_says(certificate.extract(small.public_key()), "curves differ");
    assert_says(Certificate::from_bytes(&[0; 73]), "48 bytes");
    for (at, words) in [(0, "type"), (9, "curve"), (10, "hash"), (37, "first byte")] {
        let mut bytes = certificate.as_bytes().to_vec();
        bytes[at] ^= 0x10;
        assert_says(Certificate::from_bytes(&bytes), words);
    }
    let point = certificate.reconstruction_point();
    assert_eq!(
        *point.to_bytes(PointForm::Compressed),
        certificate.as_bytes()[37..]
    );
}
