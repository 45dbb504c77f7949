//! `sign-cms`, by itself and with OpenSSL.

use crate::common::Scratch;

pub const DSTU: &str = "dstu4145-m257-pb";
pub const DOCUMENT: &[u8] = b"\0binary\r\nand text\n";

/// With `doc`, and for `a` and `b` a key and a certificate to sign and to agree on keys.
pub fn with_parties(curve: &str) -> Scratch {
    let dir = Scratch::new();
    dir.write("doc", DOCUMENT);
    for name in ["a", "b"] {
        dir.ok(&format!("keygen --curve {curve} -o {name}.key"));
        let usage = "--usage sign,key-agreement";
        dir.ok(&format!(
            "make-cert --key {name}.key --subject CN={name} {usage} -o {name}.crt"
        ));
    }
    dir
}

pub fn with_openssl(curve: &str) -> Option<Scratch> {
    bincurve_testkit::program("openssl").map(|_| with_parties(curve))
}

const SIGN_A: &str = "sign-cms --key a.key --cert a.crt";
const SIGN_B: &str = "sign-cms --key b.key --cert b.crt";

#[test]
fn openssl_accepts_what_is_signed() {
    let Some(dir) = with_openssl("K-283") else {
        return;
    };
    dir.write("both.crt", [dir.read("a.crt"), dir.read("b.crt")].concat());
    let accepts = |options: &str| {
        let line = format!("cms -verify -cades -binary -CAfile both.crt -in sig {options}");
        assert_eq!(dir.openssl(&line), DOCUMENT, "{options}");
    };
    for hash in ["sha224", "sha256", "sha384", "sha512"] {
        dir.ok(&format!("{SIGN_A} --hash {hash} -o sig doc"));
        accepts("-inform DER");
    }
    // With one signer and one certificate, the message is DER to the byte.
    assert_eq!(
        dir.openssl("cms -cmsout -inform DER -in sig -outform DER"),
        dir.read("sig")
    );
    dir.ok(&format!("{SIGN_A} --pem -o sig doc"));
    accepts("-inform PEM");
    dir.feed(&format!("{SIGN_A} --detached -o sig"), DOCUMENT)
        .ok();
    accepts("-inform DER -content doc");

    let theirs =
        "cms -sign -cades -binary -signer a.crt -inkey a.key -md sha384 -in doc -out first";
    for (flags, document, content) in [("-nodetach -stream", "", ""), ("", "doc", "-content doc")] {
        dir.openssl(&format!("{theirs} -outform PEM {flags}"));
        dir.ok(&format!("{SIGN_B} --add-to first -o sig {document}"));
        accepts(&format!("-inform DER -signer signers {content}"));
        assert_eq!(
            String::from_utf8_lossy(&dir.read("signers"))
                .matches("BEGIN")
                .count(),
            2
        );
    }
}

#[test]
fn signing_refuses_and_warns() {
    let dir = with_parties(DSTU);
    dir.refused("sign-cms --key a.key -o sig doc", "--cert");
    dir.refused(
        "sign-cms --key a.key --cert b.crt -o sig doc",
        "not for this key",
    );
    dir.ok("make-cert --key a.key --subject CN=a --usage key-agreement -o agree.crt");
    dir.refused(
        "sign-cms --key a.key --cert agree.crt -o sig doc",
        "does not allow signing",
    );
    dir.refused(&format!("{SIGN_A} --hash sha256 -o sig doc"), "DSTU");
    dir.refused(&format!("{SIGN_A} -o sig missing"), "missing");
    dir.refused(
        &format!("{SIGN_A} --transport --header A -o sig doc"),
        "NAME=VALUE",
    );
    assert!(!dir.path("sig").exists());
    dir.refused(&format!("{SIGN_A} -o doc doc"), "--force");
    dir.refused(&format!("{SIGN_A} -o b.key doc"), "--force");
    assert_eq!(dir.read("doc"), DOCUMENT);

    let dates = "--not-before 2020-01-01 --not-after 2021-01-01";
    dir.ok(&format!(
        "make-cert --key a.key --subject CN=a {dates} -o old.crt"
    ));
    dir.refused(
        "sign-cms --key a.key --cert old.crt -o sig doc",
        "--allow-expired",
    );
    dir.run("sign-cms --key a.key --cert old.crt --allow-expired -o sig doc")
        .warns("expired at 2021-01-01");
    assert_eq!(dir.run(&format!("{SIGN_A} -o sig doc")).stderr(), "");
}

#[test]
fn a_signer_is_added_only_to_the_same_document() {
    let dir = with_parties(DSTU);
    dir.write("other", "another document");
    for form in ["", "--detached"] {
        dir.ok(&format!("{SIGN_A} {form} -o first doc"));
        dir.invalid(
            &format!("{SIGN_B} --add-to first -o sig other"),
            "not the one",
        );
        dir.ok(&format!(
            "{SIGN_B} --hash kupyna256 --add-to first -o sig doc"
        ));
        let report = dir.json("verify-cms --signatures-only sig --content doc --json");
        assert_eq!(report["signers"][0]["subject"], "CN=a");
        assert_eq!(report["signers"][1]["hash"], "kupyna256");
        assert_eq!(dir.json("inspect sig --json")["detached"], !form.is_empty());
    }
}

#[test]
fn a_document_too_long_for_the_spools_memory_comes_back_whole() {
    let dir = with_parties("K-233");
    let document = bincurve_testkit::SeededRng::new(1).bytes(9 << 20);
    dir.feed(&format!("{SIGN_A} --transport -o sig"), &document)
        .ok();
    assert!(dir.ok("verify-cms --signatures-only sig -o -") == document);
    let no_room = dir.shell(&format!("TMPDIR=missing $B {SIGN_A} -o out sig"));
    no_room.fails(2, "TMPDIR");
    assert!(!dir.path("out").exists());
}

#[test]
fn a_report_goes_to_the_tax_service_and_is_opened() {
    let dir = with_parties(DSTU);
    dir.ok(&format!("{SIGN_A} --transport -o signed doc"));
    let header = "--transport --header EDRPOU=12345678 --header RCV_NAME=ДПС";
    dir.ok(&format!(
        "encrypt --to b.crt --key a.key --cert a.crt {header} -o sealed signed"
    ));
    let shown = dir.json("inspect sealed --json");
    assert_eq!(
        (&shown["kind"], &shown["header"][1]["value"]),
        (&"transport".into(), &"ДПС".into())
    );
    assert_eq!(shown["sections"][1]["recipients"][0]["agreement"], "static");

    let signed = dir.ok("decrypt --key b.key sealed");
    assert_eq!(
        dir.feed("verify-cms --signatures-only -o -", &signed).ok(),
        DOCUMENT
    );
    dir.refused("verify-cms --signatures-only sealed", "`bincurve decrypt");
    dir.refused("decrypt --key b.key signed", "`bincurve verify-cms");
}

#[test]
fn the_certificates_choose_among_the_keys_of_a_store() {
    let Some(vectors) = bincurve_testkit::vectors() else {
        return;
    };
    let dir = Scratch::new();
    for (from, to) in [
        ("containers/3da-test.p12", "store"),
        ("certs/3da-user-sign.cer", "sign.crt"),
        ("certs/3da-user-kep.cer", "agree.crt"),
    ] {
        std::fs::copy(vectors.join("ukraine").join(from), dir.path(to)).unwrap();
    }
    dir.write("password", "testpassword");
    dir.write("doc", DOCUMENT);
    let own = "--key store --password-file password --cert agree.crt --cert sign.crt";
    dir.run(&format!("sign-cms {own} --allow-expired -o sig doc"))
        .warns("expired");
    assert_eq!(dir.ok("verify-cms sig --cert sign.crt -o -"), DOCUMENT);
    dir.ok(&format!("encrypt --to agree.crt {own} -o sealed doc"));
    assert_eq!(dir.ok(&format!("decrypt {own} sealed")), DOCUMENT);
}

#[test]
fn a_message_passes_only_for_one_who_says_whom_they_trust() {
    let dir = with_parties(DSTU);
    dir.ok(&format!("{SIGN_A} -o sig doc"));
    let shown = dir
        .run("verify-cms sig --json -o out")
        .fails(2, "--signatures-only");
    let shown: serde_json::Value = serde_json::from_slice(&shown).unwrap();
    assert!(
        shown["verdict"] == "indeterminate" && shown["valid"] == false && !dir.path("out").exists()
    );
    for option in ["--signatures-only", "--cert a.crt", "--trust a.crt"] {
        assert_eq!(dir.ok(&format!("verify-cms sig {option} -o -")), DOCUMENT);
    }
    dir.run("verify-cms sig --content a.crt")
        .fails(1, "digest differs");
    let shown = dir
        .run("verify-cms doc --trust a.crt --json")
        .fails(2, "not a CMS message");
    let shown: serde_json::Value = serde_json::from_slice(&shown).unwrap();
    assert!(shown["verdict"] == "indeterminate" && shown["file"] == "doc");
}

#[test]
fn a_forgotten_output_name_does_not_cost_the_document() {
    let dir = with_parties(DSTU);
    dir.feed(&format!("{SIGN_A} -o doc"), b"")
        .fails(2, "no bytes");
    assert_eq!(dir.read("doc"), DOCUMENT);
    dir.write("empty", "");
    dir.ok(&format!("{SIGN_A} -o sig empty"));
    assert_eq!(dir.ok("verify-cms sig --cert a.crt -o -"), b"");
}

#[test]
fn a_digest_stands_for_its_document() {
    let dir = with_parties(DSTU);
    let line = dir.text("digest --hash kupyna256 doc");
    let digest = line.split(' ').next().unwrap();
    dir.ok(&format!(
        "{SIGN_A} --detached --hash kupyna256 --digest {digest} -o first"
    ));
    dir.feed(&format!("{SIGN_B} --add-to first -o sig"), DOCUMENT)
        .ok();
    dir.ok("verify-cms sig --cert a.crt --cert b.crt --content doc");
    dir.ok(&format!("verify-cms first --cert a.crt --digest {digest}"));
    dir.invalid(
        &format!("verify-cms first --cert a.crt --digest {}", "0".repeat(64)),
        "digest differs",
    );
    dir.refused(
        &format!("verify-cms sig --cert a.crt --digest {digest}"),
        "hash",
    );
    dir.refused(&format!("{SIGN_A} --digest {digest} -o sig"), "--detached");
}

#[test]
fn a_long_message_is_inspected_as_a_short_one_is() {
    let dir = with_parties("K-233");
    dir.write("long", vec![7; 2 << 20]);
    for (line, length) in [
        (
            format!("{SIGN_A} --transport"),
            "/sections/0/content_length",
        ),
        ("encrypt --to a.crt".into(), "/content_length"),
        (SIGN_A.into(), "/content_length"),
    ] {
        dir.ok(&format!("{line} -o out long"));
        assert_eq!(
            dir.json("inspect out --json").pointer(length).unwrap(),
            2 << 20
        );
    }
    assert_eq!(dir.ok("convert out --to certs"), dir.read("a.crt"));
}
