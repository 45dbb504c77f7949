//! DSTU 4145 keys in the commands, and `verify-cms`.

use crate::common::Scratch;

const CURVE: &str = "dstu4145-m257-pb";

/// Copies a file of the vectors, and returns it.
fn fetch(dir: &Scratch, name: &str, to: &str) -> Option<Vec<u8>> {
    bincurve_testkit::read_bytes(&format!("dstu4145/{name}")).inspect(|data| dir.write(to, data))
}

/// Writes `bad`: `data` with one bit changed in the first place that holds `part`.
fn spoil(dir: &Scratch, data: &[u8], part: &[u8]) {
    let mut data = data.to_vec();
    let at = data.windows(part.len()).position(|each| each == part);
    data[at.unwrap()] ^= 1;
    dir.write("bad", data);
}

#[test]
fn the_key_picks_the_scheme() {
    let dir = Scratch::with_keys(CURVE);
    for file in ["key", "pub", "sig"] {
        assert_eq!(
            dir.json(&format!("inspect {file} --json"))["scheme"],
            "dstu4145"
        );
    }
    assert_eq!(dir.json("inspect key --json")["byte_order"], "little");
    dir.ok("verify --key pub --sig sig --hash gost34311 --byte-order little msg");
    dir.invalid("verify --key pub --sig sig --byte-order big msg", "invalid");
    dir.invalid("verify --key pub --sig sig pub", "invalid");
    dir.refused("verify --key pub --sig pub msg", "a public key");
    dir.refused("derive --key key --peer pub", "DSTU 4145");
    dir.refused("convert key --to sec1", "SEC 1");
    dir.refused("keygen --curve K-283 --byte-order big", "only to DSTU");

    for (flags, len) in [("", 66), ("--sig-format raw", 64)] {
        for order in ["little", "big"] {
            dir.ok(&format!(
                "sign --key key -o sig --hash kupyna512 --byte-order {order} {flags} msg"
            ));
            assert_eq!(dir.read("sig").len(), len);
            dir.ok("verify --key pub --sig sig --hash kupyna512 msg");
        }
    }
    dir.invalid("verify --key pub --sig sig --explain msg", "kupyna512");

    dir.write("digest", "0102030405");
    dir.ok("sign --key key -o sig --prehashed digest");
    dir.ok("verify --key pub --sig sig --prehashed digest");
    dir.refused(
        "sign --key key -o sig --prehashed --hash gost34311 digest",
        "5 bytes",
    );
    dir.refused("sign --key key -o sig --prehashed", "empty");
}

#[test]
fn conversions_keep_the_key() {
    let dir = Scratch::with_keys(CURVE);
    for (file, flags) in [
        ("key", "--to pkcs8 --byte-order big"),
        ("key", "--to pkcs8 --explicit --der"),
        ("key", "--to raw"),
        ("pub", "--to spki --byte-order big --explicit"),
        ("pub", "--to raw --point-form compressed"),
    ] {
        dir.ok(&format!("convert {file} {flags} --force -o copy"));
        assert_eq!(
            dir.ok(&format!("pubkey copy --curve {CURVE}")),
            dir.read("pub"),
            "{flags}"
        );
    }
    let shown = dir.json("inspect pub --json");
    dir.write("raw", shown["compressed_public_key"].as_str().unwrap());
    dir.ok(&format!("verify --curve {CURVE} --key raw --sig sig msg"));
}

#[test]
fn real_certificates() {
    let (dir, Some(cases)) = (
        Scratch::new(),
        bincurve_testkit::json("dstu4145/certs.json"),
    ) else {
        return;
    };
    for case in cases.as_array().unwrap() {
        let der = fetch(&dir, case["file"].as_str().unwrap(), "cert").unwrap();
        fetch(&dir, case["issuer"].as_str().unwrap(), "issuer");
        dir.ok("verify-cert cert --issuer issuer");
        let shown = dir.json("inspect cert --json");
        assert_eq!(shown["curve"], case["curve"]);
        assert_eq!(shown["signature_algorithm"], "dstu4145-with-gost34311");
        for part in [&b"UA"[..], &der[der.len() - 20..]] {
            spoil(&dir, &der, part);
            dir.invalid("verify-cert bad --issuer issuer", "invalid");
        }
    }
}

#[test]
fn published_messages() {
    let dir = Scratch::new();
    let Some(attached) = fetch(&dir, "cms/message.p7", "attached") else {
        return;
    };
    let detached = fetch(&dir, "cms/message_detached.p7", "detached").unwrap();
    fetch(&dir, "cms/SELF_SIGNED_ENC_40A0.cer", "other");
    dir.write("content", "123");
    assert!(
        dir.text("verify-cms --signatures-only attached")
            .contains("not checked")
    );
    assert_eq!(dir.ok("verify-cms --signatures-only attached -o -"), b"123");
    let shown = dir.json("verify-cms --signatures-only detached --content content --json");
    assert_eq!(shown["signers"][0]["hash"], "gost34311");

    dir.refused("verify-cms --signatures-only detached", "--content");
    dir.refused("verify-cms --signatures-only other", "a certificate");
    dir.invalid("verify-cms attached --cert other", "no signer");
    dir.invalid(
        "verify-cms --signatures-only attached --content other",
        "digest differs",
    );
    spoil(&dir, &attached, b"123");
    dir.invalid("verify-cms --signatures-only bad -o out", "digest differs");
    assert!(!dir.path("out").exists());
    spoil(&dir, &attached, b"170714");
    dir.invalid(
        "verify-cms --signatures-only bad",
        "certificate is not the one",
    );
    spoil(&dir, &detached, &detached[detached.len() - 40..]);
    dir.invalid(
        "verify-cms --signatures-only bad --content content",
        "signed attributes",
    );
}

fn with_signers() -> Option<Scratch> {
    let dir = Scratch::with_openssl("K-283")?;
    dir.ok("keygen --curve B-233 -o key2");
    dir.openssl("req -x509 -key key -subj /CN=First -out cert");
    dir.openssl("req -x509 -key key2 -subj /CN=Second -out cert2");
    Some(dir)
}

const SIGN: &str = "cms -sign -signer cert -inkey key -out cms";

#[test]
fn what_openssl_signs() {
    let Some(dir) = with_signers() else { return };
    let text = "a line of the document\n".repeat(500);
    dir.write("doc", &text);
    dir.write("changed", text.replacen('a', "c", 1));
    for form in ["DER", "PEM", "SMIME"] {
        for flags in 0..16 {
            let chosen = ["-stream", "-nodetach", "-binary", "-noattr"]
                .into_iter()
                .enumerate();
            let chosen: Vec<_> =
                (chosen.filter(|(i, _)| flags >> i & 1 == 1).map(|x| x.1)).collect();
            dir.openssl(&format!(
                "{SIGN} -in doc -outform {form} {}",
                chosen.join(" ")
            ));
            // With -stream, OpenSSL attaches the content to DER and PEM unasked.
            match form != "SMIME" && flags & 3 == 0 {
                true => dir.ok("verify-cms --signatures-only cms --content doc --text"),
                false => dir.ok("verify-cms --signatures-only cms"),
            };
            dir.invalid(
                "verify-cms --signatures-only cms --content changed",
                "invalid",
            );
        }
    }
    for flags in [
        "-keyid",
        "-md sha512",
        "-md sha1",
        "-cades",
        "-crlfeol",
        "-text",
    ] {
        dir.openssl(&format!("{SIGN} -in doc {flags}"));
        dir.ok("verify-cms --signatures-only cms");
        spoil(&dir, &dir.read("cms"), b"a line");
        dir.invalid("verify-cms --signatures-only bad", "digest differs");
    }
}

#[test]
fn only_text_may_differ_in_its_line_ends() {
    let Some(dir) = with_signers() else { return };
    dir.openssl(&format!("{SIGN} -in msg -outform DER"));
    dir.run("verify-cms --signatures-only cms --content msg --text")
        .warns("CRLF");
    dir.invalid(
        "verify-cms --signatures-only cms --content msg --text --binary",
        "match as text",
    );
    dir.invalid("verify-cms --signatures-only cms --content msg", "--text");
    dir.write("crlf", b"\0\r\n");
    dir.write("lf", b"\0\n");
    dir.openssl(&format!("{SIGN} -in crlf -binary -outform DER"));
    dir.invalid(
        "verify-cms --signatures-only cms --content lf --text",
        "digest differs",
    );
}

#[test]
fn every_signer_counts_and_other_messages_are_named() {
    let Some(dir) = with_signers() else { return };
    let sign = format!("{SIGN} -in msg -nodetach -outform DER");
    dir.openssl(&format!("{sign} -signer cert2 -inkey key2"));
    assert!(dir.text("verify-cms cms --cert cert2").contains("all 2"));
    let der = dir.read("cms");
    spoil(&dir, &der, &der[der.len() - 8..]);
    dir.invalid("verify-cms --signatures-only bad", "signer 2");

    dir.openssl(&format!("{sign} -nocerts"));
    dir.refused("verify-cms --signatures-only cms", "--cert");
    dir.ok("verify-cms cms --cert cert");

    dir.openssl("cms -encrypt -in msg -out cms cert");
    dir.refused("verify-cms --signatures-only cms", "enveloped");
    dir.openssl("pkcs12 -export -inkey key -in cert -passout pass:x -out cms");
    dir.refused("verify-cms --signatures-only cms", "PKCS#12");
    dir.refused("verify-cms --signatures-only msg", "not a CMS message");
}

#[test]
fn a_base_point_of_the_keys_own_gets_a_warning() {
    let dir = Scratch::with_keys(CURVE);
    let quiet = dir.run("verify --key pub --sig sig msg");
    assert_eq!(quiet.stderr(), "");

    // The base point's 33 bytes come before the S-box and the scalar. Their lowest bit negates it.
    let mut key = dir.ok("convert key --to pkcs8 --der --explicit");
    let s_box = key.windows(3).position(|bytes| bytes == [4, 64, 0xa9]);
    key[s_box.unwrap() - 33] ^= 1;
    dir.write("own", key);
    dir.ok("sign --key own -o sig msg");
    dir.run("verify --key own --sig sig msg")
        .warns("base point of its own");
    let trusted = dir.run("verify --key own --sig sig msg --allow-custom-curve");
    assert_eq!(trusted.stderr(), "");
}
