//! Key stores on the command line.

use bincurve_testkit::{read_bytes, to_hex};

use crate::common::Scratch;

const OPEN: &str = "--password-file password";

/// A directory with these files of Ukraine's vectors, under the names before the colons.
fn with_vectors(password: &str, files: &[&str]) -> Option<Scratch> {
    let dir = Scratch::new();
    dir.write("msg", "a message\n");
    dir.write("password", password);
    for (name, path) in files.iter().map(|file| file.split_once(':').unwrap()) {
        dir.write(name, read_bytes(&format!("ukraine/{path}"))?);
    }
    Some(dir)
}

#[test]
fn a_store_of_two_keys_needs_an_entry_or_a_certificate() {
    let files = [
        "store:containers/3da-test.p12",
        "sign:certs/3da-user-sign.cer",
        "kep:certs/3da-user-kep.cer",
        "other:certs/augusto.cer",
    ];
    let Some(dir) = with_vectors("testpassword", &files) else {
        return;
    };
    let sign = |options| format!("sign --key store -o sig msg {OPEN} {options}");
    dir.refused(&sign(""), "2  dstu4145-m431-pb  55403b0c");
    dir.refused(&sign("--entry 3"), "1  dstu4145-m257-pb  ed52d19e");
    dir.refused(&sign("--entry 1 --cert other"), "no certificate");
    dir.refused(&sign("--cert other"), "not for this key");
    dir.refused("sign --key store --entry 1 -o sig msg", "--password-file");
    for (options, certificate) in [
        ("--entry 55403B0C", "kep"),
        ("--cert kep --cert sign", "sign"),
    ] {
        dir.ok(&sign(options));
        dir.ok(&format!("verify --key {certificate} --sig sig msg"));
    }
    dir.refused(
        &format!("convert store --to certs {OPEN}"),
        "holds no certificate",
    );
    dir.refused(
        &format!("convert store --to pkcs12 --cert other -o new {OPEN}"),
        "no certificate",
    );
    dir.write("copy", dir.read("store"));
    dir.refused(
        &format!("sign --key store --entry 1 -o copy msg {OPEN}"),
        "holds a key",
    );

    dir.ok(&format!(
        "convert store --to pkcs12 --cert kep --cert sign --rounds 2 -o new {OPEN}"
    ));
    let found = dir.json(&format!("inspect new --json {OPEN}"));
    assert_eq!(
        [&found["kind"], &found["format"], &found["integrity"]],
        ["key store", "pkcs12", "hmac-gost34311"]
    );
    assert_eq!(
        found["keys"][1]["subject"],
        found["certificates"][0]["subject"]
    );
    assert_eq!(
        found["keys"][1]["key_identifier"],
        found["certificates"][0]["subject_key_identifier"]
    );
    dir.ok(&format!("sign --key new -o sig msg {OPEN}"));
    dir.ok("verify --key sign --sig sig msg");
    let certificates = dir.text(&format!("convert new --to certs {OPEN}"));
    assert_eq!(certificates.matches("BEGIN CERTIFICATE").count(), 2);
    dir.run(&format!("convert store --to pkcs8 --cert kep {OPEN}"))
        .warns("only one of its 2 keys");
}

#[test]
fn a_key_may_have_a_password_of_its_own() {
    let Some(dir) = with_vectors("123456", &["store:containers/two-passwords.jks"]) else {
        return;
    };
    dir.write("own", "qwerty\n");
    dir.refused(
        &format!("pubkey store --entry test {OPEN}"),
        "--key-password-file",
    );
    dir.refused(
        &format!("pubkey store --entry 1 --key-password-file password {OPEN}"),
        "own password is wrong",
    );
    dir.refused(
        "pubkey store --entry 1 --password-file own --key-password-file own",
        "password is wrong",
    );
    let shown = dir.text(&format!("inspect store --key-password-file own {OPEN}"));
    assert!(
        shown.contains("7cebcd9412612324") && !shown.contains("qwerty"),
        "{shown}"
    );
    assert_eq!(
        dir.text(&format!("convert store --to certs {OPEN}"))
            .matches("BEGIN")
            .count(),
        2
    );
}

#[test]
fn a_hidden_key_is_never_dropped_in_silence() {
    let dir = Scratch::with_keys("dstu4145-m163-pb");
    dir.write("password", "right");
    // Attributes that give the scalar 128 on the m163 curve.
    let attributes = "a03b3021060c2b06010401819746010102023111300f060d2a862402010101010301010200\
                      3016060c2b06010401819746010102033106030400010000";
    let first = dir.ok("convert key --to pkcs8 --der");
    let body = to_hex(&first[2 + usize::from(first[1] > 0x80)..]) + attributes;
    dir.write("both", format!("3081{:02x}{body}", body.len() / 2));
    assert_eq!(
        dir.run("convert both --to pkcs8").warns("--entry 2"),
        dir.read("key")
    );
    dir.run("sign --key both -o sig msg").warns("--entry 2");
    assert_eq!(
        dir.text("convert both --entry 2 --to raw")
            .trim_start_matches('0'),
        "80"
    );
    dir.ok(&format!(
        "convert both --to pkcs12 --rounds 2 -o store {OPEN}"
    ));
    for file in ["both", "store"] {
        assert_eq!(
            dir.json(&format!("inspect {file} --json {OPEN}"))["keys"][1]["entry"],
            2
        );
    }
}

#[test]
fn stores_pass_both_ways_with_openssl() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    dir.write("password", "пароль\n");
    dir.openssl("req -x509 -key key -subj /CN=own -out cert");
    let export = "pkcs12 -export -inkey key -in cert -name own -passout file:password -out theirs";
    for options in [
        "",
        "-legacy",
        "-legacy -descert -nomaciter",
        "-legacy -keypbe PBE-SHA1-RC4-128 -certpbe PBE-SHA1-2DES -macalg md5",
        "-keypbe NONE -certpbe NONE -macalg sha512",
        "-keypbe aes-128-cbc -certpbe des-ede3-cbc -macalg sha384",
    ] {
        dir.openssl(&format!("{export} -iter 3 {options}"));
        assert_eq!(
            dir.ok(&format!("convert theirs --entry own --to pkcs8 {OPEN}")),
            dir.read("key"),
            "{options}"
        );
        assert_eq!(
            dir.ok(&format!("convert theirs --to certs {OPEN}")),
            dir.read("cert")
        );
        dir.refused("pubkey theirs --password-file msg", "password is wrong");
    }
    dir.openssl(&format!("{export} -nomac"));
    dir.run(&format!("pubkey theirs {OPEN}")).warns("no MAC");
    dir.openssl("pkcs12 -export -inkey key -in cert -passout pass: -out open");
    assert_eq!(dir.ok("pubkey open"), dir.read("pub"));

    dir.ok(&format!(
        "convert key --to pkcs12 --cert cert --name mine --rounds 3 -o ours {OPEN}"
    ));
    let shown =
        String::from_utf8(dir.openssl("pkcs12 -in ours -nodes -passin file:password")).unwrap();
    for part in [
        dir.read("key"),
        dir.read("cert"),
        b"friendlyName: mine".to_vec(),
    ] {
        assert!(shown.contains(str::from_utf8(&part).unwrap()), "{shown}");
    }
}

#[test]
fn options_that_would_be_ignored_are_refused() {
    let dir = Scratch::with_keys("K-163");
    dir.refused("convert key --to pkcs12 -o store", "needs a password");
    dir.refused("convert key --to pkcs8 --cipher gost", "--encrypt");
    dir.refused(
        "convert key --to pkcs8 --new-password-file msg",
        "--encrypt",
    );
    dir.refused("convert key --to sec1 --encrypt --cipher gost", "--cipher");
    for format in ["pkcs8", "sec1", "raw"] {
        dir.refused(
            &format!("convert key --to {format} --password-file msg"),
            "add --encrypt",
        );
    }
    dir.ok("make-cert --key key --subject CN=a --usage sign,key-agreement -o cert");
    for option in [
        "--password-file msg",
        "--key-password-env PATH",
        "--entry 1",
        "--curve K-283",
    ] {
        dir.refused(&format!("encrypt --to cert -o out pub {option}"), "--key");
        dir.refused(&format!("validate sig --cert cert {option}"), "--key");
    }
    dir.refused("verify-cert cert --issuer cert --certs cert", "--trust");
    dir.refused("verify-cert cert --trust cert --entry 1", "--issuer");
    dir.refused("convert key --to pkcs8 --name a", "--to pkcs12");
    dir.refused("convert key --to pkcs8 --entry 2", "no key of the file");
    dir.refused("convert pub --to pkcs12 -o store", "expected a private key");
}
