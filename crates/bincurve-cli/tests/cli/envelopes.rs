//! `encrypt` and `decrypt`, by themselves and with OpenSSL.

use bincurve_testkit::{SeededRng, read_bytes};

use crate::common::Scratch;
use crate::messages::{DOCUMENT, DSTU, with_openssl, with_parties};

const THEIRS: &str = "cms -decrypt -binary -inform DER -in sealed -inkey b.key -recip b.crt";

/// Longer than what is held in memory.
fn long_document() -> Vec<u8> {
    SeededRng::new(1).bytes((8 << 20) + 100_001)
}

#[test]
fn envelopes_pass_both_ways_with_openssl() {
    let Some(dir) = with_openssl("B-233") else {
        return;
    };
    for (flags, cipher) in [("", "AES-256-GCM"), ("--cipher aes-cbc", "AES-256-CBC")] {
        dir.ok(&format!(
            "encrypt --to a.crt --to b.crt {flags} -o sealed doc"
        ));
        assert_eq!(dir.json("inspect sealed --json")["cipher"], cipher);
        assert_eq!(dir.openssl(THEIRS), DOCUMENT);
        dir.ok(&format!(
            "encrypt --to b.crt --key a.key --cert a.crt {flags} -o sealed doc"
        ));
        assert_eq!(
            dir.openssl(&format!("{THEIRS} -originator a.crt")),
            DOCUMENT
        );
    }

    for flags in [
        "",
        "-aes128 -outform DER",
        "-aes192 -outform PEM -keyid",
        "-aes256 -stream -outform DER -recip a.crt",
        "-aes256 -keyopt ecdh_kdf_md:sha512",
        "-aes256 -keyopt ecdh_kdf_md:sha224 -keyopt ecdh_cofactor_mode:1",
        "-aes-256-gcm -wrap id-aes256-wrap",
        "-aes-192-gcm -wrap id-aes192-wrap -outform PEM",
        "-aes-128-gcm -wrap id-aes128-wrap -stream -outform DER",
    ] {
        dir.openssl(&format!(
            "cms -encrypt -binary -in doc -out sealed -recip b.crt {flags}"
        ));
        assert_eq!(dir.ok("decrypt --key b.key sealed"), DOCUMENT, "{flags}");
    }
    dir.openssl("cms -encrypt -aes256 -pwri_password secret -in doc -out sealed");
    dir.refused("decrypt --key b.key sealed", "with a password");
}

#[test]
fn a_long_document_under_gcm_comes_out_whole_or_not_at_all() {
    let Some(dir) = with_openssl("K-233") else {
        return;
    };
    let document = long_document();
    dir.feed("encrypt --to b.crt -o sealed", &document).ok();
    let mut sealed = dir.read("sealed");
    assert_eq!(sealed[1], 0x80, "a pipe's length is not known");
    assert!(dir.openssl(THEIRS) == document);
    assert!(dir.feed("decrypt --key b.key", &sealed).ok() == document);

    sealed[1 << 20] ^= 1;
    dir.write("sealed", sealed);
    dir.invalid("decrypt --key b.key sealed", "altered");
}

#[test]
fn long_documents_stream_with_the_ukrainian_ciphers() {
    let dir = with_parties(DSTU);
    let document = long_document();
    dir.write("long", &document);
    // Neither direction needs a temporary file.
    let script = "export TMPDIR=missing; $B encrypt --to b.crt -o sealed long && \
        cat long | $B encrypt --to b.crt --cipher kalyna -o - | $B decrypt --key b.key";
    assert!(dir.shell(script).ok() == document);
    let sealed = dir.read("sealed");
    assert_eq!(sealed[1], 0x83, "a file's length is known");

    dir.write("cut", &sealed[..sealed.len() - 1]);
    dir.refused("decrypt --key b.key cut -o out", "cut short");
    assert!(!dir.path("out").exists());

    let wrap = "encrypt --to b.crt --key a.key --cert a.crt --transport -o -";
    let wrapped = dir.feed(wrap, &document).ok();
    assert!(dir.feed("decrypt --key b.key", &wrapped).ok() == document);
}

#[test]
fn the_wrapper_takes_a_certificate_beside_a_fresh_key() {
    let dir = with_parties(DSTU);
    dir.ok("encrypt --to b.crt --transport --cert a.crt -o sealed doc");
    assert!(dir.read("sealed").starts_with(b"CERTCRYPT\0"));
    let sections = &dir.json("inspect sealed --json")["sections"];
    assert_eq!(sections[0]["subject"], "CN=a");
    assert_eq!(sections[1]["recipients"][0]["agreement"], "ephemeral");
    assert_eq!(dir.ok("decrypt --key b.key sealed"), DOCUMENT);

    dir.refused(
        "encrypt --to b.crt --cert a.crt -o out doc",
        "need its key or the transport",
    );
    let both = "encrypt --to b.crt --transport --cert a.crt --cert b.crt -o out doc";
    dir.refused(both, "several were given");
}

#[test]
fn envelopes_say_what_is_lacking() {
    let dir = with_parties(DSTU);
    dir.ok("encrypt --to b.crt --cipher kalyna --key a.key --cert a.crt -o sealed doc");
    dir.refused("decrypt --key b.key sealed -o out", "--cert");
    dir.refused(
        "decrypt --key b.key --cert b.crt sealed -o out",
        "sender's key",
    );
    dir.ok(&format!("keygen --curve {DSTU} -o c.key"));
    dir.ok("make-cert --key c.key --subject CN=c --usage key-agreement -o c.crt");
    // The sender's certificate would not help these.
    for stranger in [
        "a.key --cert a.crt",
        "c.key --cert c.crt",
        "c.key --cert b.crt",
    ] {
        let line = format!("decrypt --key {stranger} sealed -o out");
        dir.refused(&line, "not encrypted for this key");
    }
    assert!(!dir.path("out").exists());
    dir.ok("decrypt --key b.key --cert a.crt --cert b.crt sealed -o out");
    assert_eq!(dir.read("out"), DOCUMENT);

    dir.ok("make-cert --key b.key --subject CN=b -o signing.crt");
    dir.refused(
        "encrypt --to a.crt --to signing.crt -o sealed doc",
        "signing.crt: the key usage",
    );
    dir.refused(
        "encrypt --to b.crt --cipher aes -o sealed doc",
        "AES is for the others",
    );
    dir.refused("encrypt --to b.crt --key a.key -o sealed doc", "--cert");
}

#[test]
fn an_empty_pipe_replaces_nothing_and_an_empty_file_is_encrypted() {
    let dir = with_parties("K-233");
    dir.refused("encrypt --to b.crt -o doc", "no bytes");
    assert_eq!(dir.read("doc"), DOCUMENT);
    dir.write("empty", "");
    dir.ok("encrypt --to b.crt -o sealed empty");
    assert_eq!(dir.ok("decrypt --key b.key sealed"), b"");
}

#[test]
fn a_recipient_out_of_its_dates_gets_a_warning() {
    let dir = with_parties("K-233");
    let dates = "--usage key-agreement --not-before 2020-01-01 --not-after 2021-01-01";
    dir.ok(&format!(
        "make-cert --key b.key --subject CN=old {dates} -o old.crt"
    ));
    let run = dir.run("encrypt --to a.crt --to old.crt -o sealed doc");
    run.warns("expired at 2021-01-01T00:00:00Z (CN=old)");
}

#[test]
fn other_readings_of_the_key_derivation_open() {
    let dir = Scratch::new();
    for name in [
        "ec-kep.key",
        "null-wrap-parameter.p7e",
        "two-zeros-recipient.der",
        "two-zeros-sender.cer",
        "two-zeros.p7e",
    ] {
        let Some(file) = read_bytes(&format!("../faults/envelopes/{name}")) else {
            return;
        };
        dir.write(name, file);
    }
    let theirs = "cms -decrypt -binary -inform DER -in null-wrap-parameter.p7e -inkey ec-kep.key";
    let ours = dir.ok("decrypt --key ec-kep.key null-wrap-parameter.p7e");
    if bincurve_testkit::program("openssl").is_some() {
        assert_eq!(ours, dir.openssl(theirs));
    }
    dir.ok("decrypt --key two-zeros-recipient.der --cert two-zeros-sender.cer two-zeros.p7e");
}
