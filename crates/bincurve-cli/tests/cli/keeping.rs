//! Converting a store keeps all that it holds, and no file or password is lost in silence.

use bincurve_testkit::{program, read_bytes};

use crate::common::{Run, Scratch};

const PASSWORD: &str = "--password-file pw --rounds 100";

/// With these files of the folder of faults, and their password in `pw`.
fn with_faults(names: &[&str]) -> Option<Scratch> {
    let dir = Scratch::new();
    for name in names.iter().chain(&["pw"]) {
        dir.write(name, read_bytes(&format!("../faults/signing/{name}"))?);
    }
    Some(dir)
}

/// The aliases, kinds and owners that Java finds in a store, entry by entry.
fn java_finds(dir: &Scratch, store: &str) -> Option<Vec<String>> {
    program("keytool")?;
    let line = format!("-J-Duser.language=en -list -v -keystore {store} -storepass:file pw");
    let text = String::from_utf8(Run::of(&mut dir.command("keytool", &line), b"").ok()).unwrap();
    let entries = text.split("Alias name: ").skip(1).map(|entry| {
        let find = |label| entry.lines().find_map(|line| line.strip_prefix(label));
        let parts = [entry.lines().next(), find("Entry type: "), find("Owner: ")];
        parts.map(Option::unwrap_or_default).join(" ")
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    Some(entries)
}

#[test]
fn java_finds_each_entry_again() {
    let Some(dir) = with_faults(&["j.p12", "both.jks"]) else {
        return;
    };
    for store in ["j.p12", "both.jks"] {
        let Some(mut expected) = java_finds(&dir, store) else {
            return;
        };
        let run = dir.run(&format!(
            "convert {store} --to pkcs12 {PASSWORD} -o new --force"
        ));
        run.warns(if store == "j.p12" {
            "key 2 is not written"
        } else {
            ""
        });
        expected.retain(|entry| !entry.contains("SecretKeyEntry"));
        assert_eq!(expected.len(), 3);
        assert_eq!(java_finds(&dir, "new").unwrap(), expected);
    }
}

#[test]
fn a_given_certificate_becomes_the_key_s_own() {
    let Some(dir) = with_faults(&["ren0.p12", "both.jks", "new.pem", "e-b.pem"]) else {
        return;
    };
    let convert = |rest: &str| format!("convert --to pkcs12 {PASSWORD} -o new {rest}");
    dir.refused(&convert("ren0.p12 --cert e-b.pem"), "for any of its keys");
    dir.refused(&convert("both.jks --cert new.pem"), "--entry");
    dir.ok(&convert("ren0.p12 --cert new.pem"));
    let all = dir.text("convert new --to certs --password-file pw");
    assert_eq!(all.matches("BEGIN CERTIFICATE").count(), 2);
    if let Some(found) = java_finds(&dir, "new") {
        assert_eq!(found, ["me PrivateKeyEntry CN=renewed"]);
    }
}

#[test]
fn a_new_password_must_be_one_that_can_be_typed() {
    let dir = Scratch::with_keys("K-233");
    let writers = [
        "convert key --to pkcs12 --rounds 100 -o new --new-password",
        "convert key --to pkcs8 --encrypt --rounds 100 -o new --new-password",
        "keygen --curve K-233 --encrypt -o new --password",
    ];
    for line in writers {
        for (bytes, cause) in [
            (&b"\xcf\xe0\xf0\xee\xeb\xfc"[..], "not in UTF-8"),
            (b"a\0b\0", "UTF-16"),
        ] {
            dir.write("pw", bytes);
            dir.refused(&format!("{line}-file pw"), cause);
        }
        let script = format!("P=$(printf 'secret\\r') $B {line}-env P");
        dir.shell(&script).fails(2, "line end");
        assert!(!dir.path("new").exists());
    }
}

#[test]
fn a_name_in_another_syntax_is_not_taken_as_one_attribute() {
    let dir = Scratch::with_keys("K-233");
    for subject in [
        "CN=Bob/O=Acme/C=UA",
        "CN=Bob;O=Acme",
        "C=UA,CN=Bob/2.5.4.10=Acme",
    ] {
        dir.refused(
            &format!("make-request --key key --subject {subject}"),
            "ambiguous",
        );
    }
    for (subject, name) in [(r"CN=Bob\/O=Acme", "Bob/O=Acme"), ("CN=AC/DC", "AC/DC")] {
        dir.ok(&format!(
            "make-request --key key --subject {subject} -o request"
        ));
        assert!(dir.text("inspect request").contains(name));
    }
}

#[test]
fn an_entry_signs_under_its_own_certificate() {
    let Some(dir) = with_faults(&["both.jks", "doc", "e-b.pem"]) else {
        return;
    };
    for command in ["sign-cms", "sign-asic", "sign-xml --detached"] {
        let sign =
            format!("{command} doc --key both.jks --password-file pw --allow-expired -o out");
        dir.refused(&sign, "one key under several certificates");
        dir.refused(
            &format!("{sign} --entry new --cert e-b.pem"),
            "not for this key",
        );
        dir.run(&format!("{sign} --entry new"))
            .warns("signed as: CN=renewed");
        let report = dir.json("validate out --signatures-only --json");
        assert_eq!(report["signers"][0]["common_name"], "renewed");
    }
}

#[test]
fn a_key_file_with_no_certificate_says_where_to_get_one() {
    let (Some(dir), Some(store)) = (
        with_faults(&["doc", "e-b.pem"]),
        read_bytes("ukraine/containers/iit-Key-6.dat"),
    ) else {
        return;
    };
    dir.write("Key-6.dat", store);
    dir.write("pw", "tect4");
    let sign = "sign-cms doc --key Key-6.dat --password-file pw -o out";
    dir.refused(sign, "download the key's certificate from the provider");
    dir.refused(&format!("{sign} --cert e-b.pem"), "give the key's own");
}

#[test]
fn a_damaged_list_is_not_passed_over_in_silence() {
    let Some(dir) = with_faults(&["doc.p7s", "e-ca.pem", "e-ca.crl", "rev-damaged.crl"]) else {
        return;
    };
    let lists = "--crl e-ca.crl --crl rev-damaged.crl";
    let report = dir.text(&format!(
        "verify-cms doc.p7s --trust e-ca.pem {lists} --at 2027-01-10"
    ));
    assert!(
        report.contains("a CRL or OCSP answer was set aside"),
        "{report}"
    );
}
