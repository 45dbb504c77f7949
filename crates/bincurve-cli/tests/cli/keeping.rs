//! Converting a store keeps all that it holds, and no file or password is lost in silence.

use std::fs::File;
use std::os::unix::fs::FileExt;

use bincurve::x509::CrlBuilder;
use bincurve::{Certificate, LoadOptions, SigningKey, Time};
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
    for (store, count) in [("j.p12", 4), ("both.jks", 3)] {
        let Some(expected) = java_finds(&dir, store) else {
            return;
        };
        let run = dir.run(&format!(
            "convert {store} --to pkcs12 {PASSWORD} -o new --force"
        ));
        assert_eq!((run.stderr(), expected.len()), (String::new(), count));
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

#[test]
fn keys_of_other_kinds_move_to_the_new_password() {
    let (Some(dir), Some(_)) = (Scratch::with_openssl("K-233"), program("keytool")) else {
        return;
    };
    dir.write("old", "the old password");
    dir.write("pw", "the new password");
    dir.ok("make-cert --key key --subject CN=own -o cert");
    dir.ok(
        "convert key --to pkcs12 --cert cert --name own --rounds 100 --password-file old -o store",
    );
    for entry in [
        "-genkeypair -alias prime -keyalg EC -dname CN=prime",
        "-genseckey -alias shared -keyalg AES -keysize 128",
    ] {
        let line = format!("{entry} -keystore store -storepass:file old");
        Run::of(&mut dir.command("keytool", &line), b"").ok();
    }
    let keys = |store, password| {
        let line = format!("pkcs12 -in {store} -nocerts -nodes -passin file:{password}");
        let text = String::from_utf8(dir.openssl(&line)).unwrap();
        Vec::from_iter(text.split("-----").skip(2).step_by(4).map(String::from))
    };
    let convert =
        "convert store --to pkcs12 --rounds 100 --password-file old --new-password-file pw";
    assert_eq!(dir.run(&format!("{convert} -o new")).stderr(), "");
    assert_eq!(keys("new", "pw").len(), 2);
    assert_eq!(keys("new", "pw"), keys("store", "old"));
    // Importing decrypts each entry.
    let line = "-importkeystore -srckeystore new -srcstorepass:file pw -destkeystore copy -deststorepass:file pw";
    Run::of(&mut dir.command("keytool", line), b"").ok();
    assert_eq!(
        java_finds(&dir, "copy").unwrap(),
        [
            "own PrivateKeyEntry CN=own",
            "prime PrivateKeyEntry CN=prime",
            "shared SecretKeyEntry "
        ]
    );
    dir.refused(&format!("{convert} --name Prime -o other"), "has the name");
}

#[test]
fn an_rsa_key_of_a_joined_file_goes_into_the_store() {
    let Some(dir) = Scratch::with_openssl("K-233") else {
        return;
    };
    dir.write("pw", "a password");
    dir.openssl("genrsa -traditional -out rsa 1024");
    dir.write("both", [dir.read("key"), dir.read("rsa")].concat());
    let run = dir.run(&format!("convert both --to pkcs12 {PASSWORD} -o store"));
    assert_eq!(run.stderr(), "");
    let keys = dir.openssl("pkcs12 -in store -nocerts -nodes -passin file:pw");
    assert!(keys.ends_with(&dir.openssl("pkey -in rsa")));
}

#[test]
fn a_file_is_not_replaced_by_some_of_its_keys() {
    let dir = Scratch::with_keys("K-233");
    dir.write("pw", "a password");
    dir.ok("make-cert --key key --subject CN=a -o cert");
    let rsa = b"-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----\n";
    let both = [&dir.read("key")[..], rsa].concat();
    dir.write("both", &both);
    dir.refused(
        "convert both --to pkcs8 --cert cert --force -o both",
        "not all of its keys",
    );
    assert_eq!(dir.read("both"), both);
    let to_store = format!("convert both --to pkcs12 {PASSWORD} -o new");
    dir.refused(&to_store, "one of the file's keys");
    dir.ok(&format!("{to_store} --entry 1"));
    dir.ok("convert both --to pkcs8 --entry 1 --force -o both");
    assert_eq!(dir.read("both"), dir.read("key"));
}

#[test]
fn a_new_list_loses_no_revocation_of_the_one_that_it_replaces() {
    let dir = Scratch::with_keys("K-233");
    dir.ok("make-cert --key key --subject CN=ca --ca -o ca");
    dir.ok("make-request --key key --subject CN=user -o request");
    for name in ["a", "b"] {
        dir.ok(&format!(
            "make-cert --key key --issuer ca --request request -o {name}"
        ));
    }
    let make = |rest| format!("make-crl --key key --issuer ca -o crl {rest}");
    let entries = || {
        dir.json("inspect crl --json")["entries"]
            .as_array()
            .unwrap()
            .clone()
    };
    dir.ok(&make("--revoke b --reason hold"));
    dir.ok(&make(
        "--revoke a --reason key-compromise --revoked-at 2020-01-01",
    ));
    let first = entries();
    dir.refused(&make("--revoke b"), "that the new one lacks: 1");
    dir.ok(&make("--revoke a --revoke b --revoke a"));
    assert!(entries().len() == 2 && entries().contains(&first[0]));
    dir.ok(&make("--revoke b --force"));
    assert_eq!(entries().len(), 1);
}

#[test]
fn a_year_of_lists_that_all_revoke_the_signer_fails_it() {
    let dir = Scratch::with_keys("K-233");
    let dates = "--not-before 2020-01-01 --not-after 2030-01-01";
    dir.ok(&format!(
        "make-cert --key key --subject CN=ca --ca {dates} -o ca"
    ));
    dir.ok("keygen --curve K-233 -o user.key");
    dir.ok("make-request --key user.key --subject CN=user -o request");
    dir.ok(&format!(
        "make-cert --key key --issuer ca --request request {dates} -o user"
    ));
    dir.ok("sign-cms --key user.key --cert user --allow-expired -o signed msg");
    let [ca, user] = ["ca", "user"].map(|name| Certificate::load(&dir.read(name)).unwrap());
    let key = SigningKey::load(&dir.read("key"), &LoadOptions::new()).unwrap();
    let start: Time = "2024-01-01".parse().unwrap();
    let list = |day| {
        let list = CrlBuilder::new(start.plus_days(day), Some(start.plus_days(day + 2)));
        let list = list.revoke(user.serial_number(), start, None);
        list.issue(&ca, &key).unwrap().to_pem()
    };
    dir.write("lists", (0..365).map(list).collect::<String>());
    dir.run("verify-cms signed --trust ca --crl lists --at 2024-12-31")
        .fails(1, "revoked");
}

#[test]
fn a_long_container_or_pdf_is_inspected_as_a_short_one_is() {
    let dir = Scratch::with_keys("K-233");
    dir.ok("make-cert --key key --subject CN=a -o cert");
    dir.write("long", bincurve_testkit::SeededRng::new(1).bytes(2 << 20));
    dir.ok("sign-asic long --key key --cert cert -o box");
    let described = dir.json("inspect box --json");
    assert_eq!(described["documents"][0]["size"], 2 << 20);
    let piped = dir.feed("inspect --json", &dir.read("box")).ok();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&piped).unwrap(),
        described
    );

    // A hole of 300 MiB, which is past the limit of a file that is read whole.
    let start = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n";
    let pages = "2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n";
    let (second, table) = (start.len(), 300 << 20);
    let end = format!(
        "xref\n0 3\n0000000000 65535 f \n0000000009 00000 n \n{second:010} 00000 n \n\
         trailer<</Size 3/Root 1 0 R>>\nstartxref\n{table}\n%%EOF\n"
    );
    dir.write("pdf", [start, pages].concat());
    let file = File::options().write(true).open(dir.path("pdf")).unwrap();
    file.write_all_at(end.as_bytes(), table).unwrap();
    assert_eq!(dir.json("inspect pdf --json")["kind"], "pdf");
}

#[test]
fn what_is_left_out_of_a_result_is_named() {
    let Some(dir) = Scratch::with_openssl("K-233") else {
        return;
    };
    dir.ok("make-cert --key key --subject CN=a -o cert");
    dir.openssl("cms -sign -in msg -signer cert -inkey key -subject hello -out mail");
    dir.run("sign-cms --key key --cert cert --add-to mail -o out")
        .warns("mail's own headers");
    dir.ok("sign-cms --key key --cert cert --detached -o msg.p7s msg");
    dir.run("validate msg.p7s --cert cert --extract saved")
        .warns("detached signatures are not copied");
}
