//! Both ways with the `openssl` program.

use bincurve_testkit::{hex, to_hex};

use crate::common::Scratch;

/// Runs `check` on each binary curve with an OID that OpenSSL lists. `theirs` is a key that it
/// made, after an EC PARAMETERS block.
fn on_each_curve(check: impl Fn(&Scratch)) {
    let Some(openssl) = bincurve_testkit::program("openssl") else {
        return;
    };
    let list = String::from_utf8(openssl.run(&["ecparam", "-list_curves"], b"")).unwrap();
    let curves: Vec<_> = (list.lines())
        .filter(|line| line.contains("binary field"))
        .filter_map(|line| Some(line.split_once(':')?.0.trim()))
        .filter(|name| !name.contains("Oakley") && !name.contains("IPSec"))
        .collect();
    assert!(curves.len() >= 40, "{curves:?}");
    for curve in curves {
        println!("{curve}");
        let dir = Scratch::with_keys(curve);
        dir.openssl(&format!("ecparam -name {curve} -genkey -out theirs"));
        check(&dir);
    }
}

#[test]
fn signatures_and_secrets_agree() {
    on_each_curve(|dir| {
        dir.openssl("dgst -sha256 -verify pub -signature sig msg");
        dir.openssl("pkey -in theirs -pubout -out theirs.pub");
        dir.openssl("dgst -sha256 -sign theirs -out theirs.sig msg");
        dir.ok("verify --key theirs.pub --sig theirs.sig msg");
        dir.invalid("verify --key pub --sig theirs.sig msg", "invalid");

        let plain = dir.openssl("pkeyutl -derive -inkey theirs -peerkey pub");
        assert_eq!(
            dir.text("derive --key key --peer theirs.pub"),
            to_hex(&plain)
        );
        let cofactor =
            "pkeyutl -derive -inkey key -peerkey theirs.pub -pkeyopt ecdh_cofactor_mode:1";
        let ours = dir.text("derive --cofactor --key theirs --peer pub");
        assert_eq!(ours, to_hex(&dir.openssl(cofactor)));
    });
}

#[test]
fn named_keys_are_the_same_bytes() {
    on_each_curve(|dir| {
        for (to, line) in [
            ("pkcs8", "pkcs8 -topk8 -nocrypt"),
            ("sec1", "ec"),
            ("spki", "pkey -pubout"),
        ] {
            let der = dir.openssl(&format!("{line} -in theirs -outform DER"));
            assert_eq!(dir.ok(&format!("convert theirs --to {to} --der")), der);
            // Their DER becomes their PEM.
            let pem = dir.openssl(&format!("{line} -in theirs"));
            assert_eq!(dir.feed(&format!("convert --to {to}"), &der).ok(), pem);
        }
    });
}

#[test]
fn each_point_form_and_explicit_parameters_go_both_ways() {
    on_each_curve(|dir| {
        let scalar = dir.text("convert theirs --to raw");
        let point = dir.feed("convert --to raw", &dir.ok("pubkey theirs")).ok();
        for (form, explicit) in [
            ("compressed", false),
            ("hybrid", false),
            ("uncompressed", true),
        ] {
            let (ours, encoding) = match explicit {
                true => (format!("--point-form {form} --explicit"), "explicit"),
                false => (format!("--point-form {form}"), "named_curve"),
            };
            let theirs = format!("ec -in theirs -conv_form {form} -param_enc {encoding}");
            let private = dir.openssl(&theirs);
            assert_eq!(
                hex(&scalar),
                hex(&trimmed(dir.feed("convert --to raw", &private).ok()))
            );
            let public = dir.openssl(&format!("{theirs} -pubout"));
            assert_eq!(dir.feed("convert --to raw", &public).ok(), point);

            dir.ok(&format!("convert key --to pkcs8 {ours} -o ours --force"));
            dir.ok(&format!("convert key --to spki {ours} -o ours.pub --force"));
            dir.openssl("dgst -sha256 -sign ours -out again.sig msg");
            dir.openssl("dgst -sha256 -verify ours.pub -signature again.sig msg");
            dir.ok("verify --key pub --sig again.sig msg");
            if !explicit {
                assert_eq!(dir.ok(&format!("convert theirs --to sec1 {ours}")), private);
                assert_eq!(dir.ok(&format!("convert theirs --to spki {ours}")), public);
            }
        }
    });
}

fn trimmed(line: Vec<u8>) -> String {
    String::from_utf8(line).unwrap().trim_end().into()
}

#[test]
fn every_hash_goes_both_ways() {
    let Some(dir) = Scratch::with_openssl("B-233") else {
        return;
    };
    let hashes = "sha1 sha224 sha256 sha384 sha512 sha512-224 sha512-256 \
                  sha3-224 sha3-256 sha3-384 sha3-512";
    for hash in hashes.split(' ') {
        dir.ok(&format!("sign --key key --hash {hash} -o sig msg"));
        dir.openssl(&format!("dgst -{hash} -verify pub -signature sig msg"));
        dir.openssl(&format!("dgst -{hash} -sign key -out sig msg"));
        dir.openssl(&format!("dgst -{hash} -binary -out digest msg"));
        dir.ok(&format!(
            "verify --key pub --sig sig --hash {hash} --prehashed digest"
        ));
    }
}

#[test]
fn reads_the_keys_that_it_encrypts_or_prints_as_text() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    dir.write("password", "two words\n");
    for line in [
        "pkcs8 -topk8",
        "pkcs8 -topk8 -outform DER",
        "pkcs8 -topk8 -v2 des3",
        "pkcs8 -topk8 -v1 PBE-SHA1-3DES",
        "pkcs8 -topk8 -scrypt -scrypt_N 256",
        "ec -aes128",
        "ec -des3",
    ] {
        let file = dir.openssl(&format!("{line} -in key -passout file:password"));
        let plain = dir.feed("convert --to pkcs8 --password-file password", &file);
        assert_eq!(plain.warns("no password"), dir.read("key"), "{line}");
    }
    let text = dir.openssl("ec -text -in key");
    assert_eq!(dir.feed("convert --to pkcs8", &text).ok(), dir.read("key"));
    dir.openssl("pkcs8 -topk8 -v2 camellia128 -in key -passout file:password -out other");
    let refusal = dir.run("pubkey other --password-file password");
    assert!(refusal.stderr().to_lowercase().contains("camellia"));
    refusal.fails(2, "other: ");
}

#[test]
fn opens_the_keys_that_we_encrypt() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    dir.write("password", "two words\n");
    dir.ok("convert key --to sec1 --encrypt --password-file password -o old");
    assert_eq!(
        dir.openssl("pkey -in old -passin file:password"),
        dir.read("key")
    );
    let pem = dir.text("keygen --curve K-283 --encrypt --password-file password");
    assert!(pem.starts_with("-----BEGIN ENCRYPTED PRIVATE KEY-----"));
    dir.write("new", pem);
    dir.openssl("pkey -in new -passin file:password -check");
}

#[test]
fn certificates_serve_as_keys_and_are_checked() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    dir.ok("keygen --curve B-409 -o ca.key");
    dir.openssl("req -x509 -key ca.key -subj /CN=Authority -sha384 -out ca");
    dir.openssl("req -x509 -key key -subj /CN=Meter -CA ca -CAkey ca.key -outform DER -out leaf");
    dir.ok("verify --key leaf --sig sig msg");
    assert_eq!(dir.ok("pubkey leaf"), dir.read("pub"));
    assert_eq!(dir.json("inspect leaf --json")["subject"], "CN=Meter");
    dir.refused("sign --key leaf -o sig msg", "found a certificate");

    assert!(
        dir.text("verify-cert leaf --issuer ca")
            .contains("not checked: dates")
    );
    dir.ok("verify-cert ca --issuer ca");
    dir.feed("verify-cert leaf --issuer -", &dir.ok("pubkey ca.key"))
        .ok();
    dir.invalid(
        "verify-cert leaf --issuer leaf",
        "issuer as \"CN=Authority\"",
    );
    dir.openssl("req -x509 -key ca.key -subj /CN=Renamed -out renamed");
    dir.run("verify-cert leaf --issuer renamed")
        .warns("CN=Renamed");
    let mut changed = dir.read("leaf");
    let name = changed
        .windows(5)
        .position(|text| text == b"Meter")
        .unwrap();
    changed[name] ^= 1;
    dir.feed("verify-cert --issuer ca", &changed)
        .fails(1, "invalid");
    dir.refused("verify-cert pub --issuer ca", "expected a certificate");
}

#[test]
fn other_kinds_of_key_are_named_and_kept() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    for (line, name) in [
        ("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:512", "RSA"),
        ("genpkey -algorithm ED25519 -outform DER", "Ed25519"),
        ("ecparam -name prime256v1 -genkey", "P-256"),
        (
            "ecparam -name secp384r1 -genkey -param_enc explicit",
            "prime",
        ),
        (
            "ecparam -name Oakley-EC2N-3 -genkey -param_enc explicit",
            "composite",
        ),
    ] {
        dir.openssl(&format!("{line} -out other"));
        dir.refused("pubkey other --allow-custom-curve", name);
        dir.refused("sign --key key -o other msg", "holds a key");
    }
}
