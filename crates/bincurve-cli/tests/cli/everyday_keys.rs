//! Keys and signatures as tokens, hardware and small libraries write them.

use bincurve::{Curve, CurveParameters, SaveOptions, SecretFormat, SecretKey};
use bincurve_testkit::{hex, read_bytes, to_hex};

use crate::common::Scratch;

fn with_samples(names: &str) -> Option<Scratch> {
    let dir = Scratch::new();
    for name in names.split(' ') {
        dir.write(name, read_bytes(&format!("../faults/keys/{name}"))?);
    }
    Some(dir)
}

/// DER again, with indefinite lengths where they can be and long ones elsewhere. In PKCS#8 that
/// goes for the key inside too.
fn to_ber(mut der: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    while let [tag, rest @ ..] = der {
        let (len, rest) = match rest {
            [0x81, len, rest @ ..] | [len, rest @ ..] => (usize::from(*len), rest),
            [] => unreachable!(),
        };
        let content = &rest[..len];
        let long = |content: &[u8]| [&[*tag, 0x83, 0, 0, content.len() as u8], content].concat();
        out.extend(match (tag, content) {
            (0x30 | 0xa0 | 0xa1, _) => [&[*tag, 0x80], &to_ber(content)[..], &[0, 0]].concat(),
            (4, [0x30, _, 2, 1, 1, ..]) => {
                [&[0x24, 0x80], &long(&to_ber(content))[..], &[0, 0]].concat()
            }
            _ => long(content),
        });
        der = &rest[len..];
    }
    out
}

#[test]
fn keys_may_be_in_ber_but_signatures_may_not() {
    let dir = Scratch::with_keys("K-283");
    for format in ["pkcs8", "sec1", "spki"] {
        dir.write(
            "ber",
            to_ber(&dir.ok(&format!("convert key --to {format} --der"))),
        );
        assert_eq!(dir.ok("pubkey ber"), dir.read("pub"), "{format}");
    }
    dir.write("ber", to_ber(&dir.read("sig")));
    dir.refused("verify --key pub --sig ber msg", "not in DER form");
    if let Some(dir) = with_samples("ber-long.pem") {
        assert_eq!(dir.json("inspect --json ber-long.pem")["valid"], true);
    }
}

#[test]
fn a_raw_signature_may_be_as_wide_as_the_field() {
    let Some(dir) = with_samples("K-233.pub K-233.sig ping") else {
        return;
    };
    dir.ok("verify --key K-233.pub --sig K-233.sig --hash sha1 ping");
    dir.invalid("verify --key K-233.pub --sig K-233.sig ping", "invalid");
    let error = bincurve::Signature::from_raw(&Curve::K233, &[0; 60]).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("as wide as n and not as the field")
    );
}

#[test]
fn bare_coordinates_are_a_public_key() {
    for curve in ["K-163", "K-233", "dstu4145-m257-pb"] {
        let dir = Scratch::with_keys(curve);
        let mut xy = hex(&dir.text("convert pub --to raw")[2..]);
        for file in [to_hex(&xy).into_bytes(), xy.clone()] {
            dir.write("xy", file);
            dir.ok(&format!("verify --curve {curve} --key xy --sig sig msg"));
            assert_eq!(
                dir.ok(&format!("pubkey --curve {curve} xy")),
                dir.read("pub")
            );
            assert_eq!(
                dir.json(&format!("inspect --json --curve {curve} xy"))["kind"],
                "public key"
            );
        }
        let width = xy.len() / 2;
        xy.chunks_mut(width).for_each(<[u8]>::reverse);
        dir.write("xy", to_hex(&xy));
        dir.refused(&format!("inspect --curve {curve} xy"), "little-endian");
        dir.refused(
            &format!("verify --curve {curve} --key xy --sig sig msg"),
            "little-endian",
        );
    }
    if let Some(dir) = with_samples("xy.hex") {
        assert_eq!(
            dir.json("inspect --json xy.hex --curve K-163")["kind"],
            "public key"
        );
    }
}

#[test]
fn a_key_for_ecdh_alone_signs_with_a_warning_and_keeps_its_label() {
    let Some(dir) = with_samples("ecdh-only.key ping") else {
        return;
    };
    dir.run("sign --key ecdh-only.key -o sig ping")
        .warns("ECDH alone");
    dir.ok("verify --key ecdh-only.key --sig sig ping");
    dir.write("password", "secret");
    for command in [
        "pubkey",
        "convert --to spki",
        "convert --to pkcs8 --der",
        "convert --to pkcs12 --rounds 1 --password-file password",
    ] {
        dir.ok(&format!("{command} ecdh-only.key --force -o out"));
        assert!(
            to_hex(&dir.ok("convert out --to spki --der --password-file password"))
                .contains("06052b8104010c"),
            "{command}"
        );
    }
    dir.run("convert ecdh-only.key --to sec1")
        .warns("is not written");
}

#[test]
fn a_chain_stands_for_its_leaf() {
    if let Some(dir) = with_samples("chain.pem ca.pem") {
        dir.ok("verify-cert chain.pem --issuer ca.pem");
        assert_ne!(dir.ok("pubkey chain.pem"), dir.ok("pubkey ca.pem"));
    }
}

#[test]
fn a_field_that_weil_descent_reaches_is_warned_of() {
    // PARI/GP counted the points.
    let generator = hex("045491ed57b3f96c6b58415732cf50f7713551ccfb10b31037de36bf02764ecdaf");
    let order = hex("40000000000000005d2ad8ea11243281");
    let curve = Curve::custom(&CurveParameters::new(
        &[127, 1, 0],
        &[1],
        &[52],
        &generator,
        &order,
    ));
    let key = SecretKey::generate(&curve.unwrap()).unwrap();
    let dir = Scratch::new();
    dir.write(
        "key",
        key.to_pem(SecretFormat::Pkcs8, &SaveOptions::new())
            .unwrap(),
    );
    for command in [
        "sign --key key -o sig key",
        "verify --key key --sig sig key",
        "derive --key key --peer key",
    ] {
        dir.run(&format!("{command} --allow-custom-curve"))
            .warns("Weil descent");
    }
    assert!(
        dir.text("inspect key --allow-custom-curve")
            .contains("Weil descent")
    );
}
