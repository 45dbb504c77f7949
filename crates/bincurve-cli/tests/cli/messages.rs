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
        "not that of the key",
    );
    dir.ok("make-cert --key a.key --subject CN=a --usage key-agreement -o agree.crt");
    dir.refused(
        "sign-cms --key a.key --cert agree.crt -o sig doc",
        "key usage",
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
    dir.run("sign-cms --key a.key --cert old.crt -o sig doc")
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
            "this very document",
        );
        dir.ok(&format!(
            "{SIGN_B} --hash kupyna256 --add-to first -o sig doc"
        ));
        let report = dir.json("verify-cms sig --content doc --json");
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
    assert!(dir.ok("verify-cms sig -o -") == document);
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
    assert_eq!(dir.feed("verify-cms -o -", &signed).ok(), DOCUMENT);
    dir.refused("verify-cms sealed", "`bincurve decrypt");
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
    dir.run(&format!("sign-cms {own} -o sig doc"))
        .warns("expired");
    assert_eq!(dir.ok("verify-cms sig --cert sign.crt -o -"), DOCUMENT);
    dir.ok(&format!("encrypt --to agree.crt {own} -o sealed doc"));
    assert_eq!(dir.ok(&format!("decrypt {own} sealed")), DOCUMENT);
}
