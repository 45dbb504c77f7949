//! `validate` on many files, and `digest`.

use std::fs;

use bincurve_testkit::Value;

use crate::common::{PROGRAM, Run, Scratch};

/// With `cert` and an empty folder `in`.
fn prepared(subject: &str) -> Scratch {
    let dir = Scratch::with_keys("K-233");
    Run::of(
        dir.command(PROGRAM, "make-cert --key key -o cert --subject")
            .arg(subject),
        b"",
    )
    .ok();
    fs::create_dir_all(dir.path("in/more")).unwrap();
    dir
}

fn sign(dir: &Scratch, rest: &str) {
    dir.ok(&format!("sign-cms --key key --cert cert {rest}"));
}

fn verdicts(output: &[u8]) -> Vec<String> {
    let lines = str::from_utf8(output).unwrap().lines();
    let reports = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let text = |report: &Value, key| report[key].as_str().unwrap().to_owned();
    reports
        .map(|report| text(&report, "file") + " " + &text(&report, "verdict"))
        .collect()
}

#[test]
fn each_file_of_a_folder_gets_its_own_verdict_in_order() {
    let dir = prepared("CN=a");
    for name in ["in/b.txt", "in/more/d.txt"] {
        dir.write(name, name);
        sign(&dir, &format!("--detached {name} -o {name}.p7s"));
    }
    sign(&dir, "msg -o in/a.p7s");
    let good = [
        "in/a.p7s passed",
        "in/b.txt.p7s passed",
        "in/more/d.txt.p7s passed",
    ];
    assert_eq!(verdicts(&dir.ok("validate in --trust cert --json")), good);
    assert_eq!(
        verdicts(&dir.ok("validate in/b.txt in/b.txt.p7s --trust cert --json")),
        good[1..2]
    );

    dir.write("in/c.p7s", b"\x30\x82no message");
    let run = dir.run("validate in missing --trust cert --json");
    let found = verdicts(&run.fails(2, "0 failed, 2 indeterminate and 3 passed"));
    assert_eq!(
        [&found[2], &found[4]],
        ["in/c.p7s indeterminate", "missing indeterminate"]
    );

    dir.write("in/b.txt", "another text");
    let lines = dir.run("validate in --trust cert").fails(1, "in/b.txt.p7s");
    let lines = String::from_utf8(lines).unwrap();
    assert!(
        lines.starts_with("in/a.p7s: passed: a\nin/b.txt.p7s: failed: "),
        "{lines}"
    );

    // With no anchor nothing passes, and with no file nothing is said to.
    dir.run("validate in/a.p7s").fails(2, "--trust");
    fs::create_dir(dir.path("empty")).unwrap();
    dir.refused("validate empty --trust cert", "no file");
    dir.refused("validate in --trust cert --content msg", "one signature");
}

#[test]
fn the_options_of_trust_take_folders() {
    let dir = prepared("CN=a");
    dir.ok("keygen --curve K-233 -o ca.key");
    dir.ok("make-cert --key ca.key --subject CN=ca --ca -o in/ca.cer");
    dir.ok("make-request --key key --subject CN=a -o request");
    dir.ok("make-cert --key ca.key --issuer in/ca.cer --request request -o cert --force");
    dir.ok("make-crl --key ca.key --issuer in/ca.cer -o in/good.crl");
    dir.write("in/notes.txt", "Where these came from.");
    sign(&dir, "msg -o signed");
    dir.run("validate signed --trust in --crl in")
        .warns("notes.txt");
    dir.ok("make-crl --key ca.key --issuer in/ca.cer --revoke cert -o in/new.crl");
    dir.run("validate signed --trust in --crl in")
        .fails(1, "revoked");
}

#[test]
fn a_spreadsheet_gets_names_as_text() {
    let dir = prepared("CN==1\\+1, O=ТОВ \"Ґанок\";@x");
    sign(&dir, "msg -o in/-a.p7s");
    dir.write("in/b", "no message");
    let table = dir
        .shell("cd in; $B validate --trust ../cert --csv -- -a.p7s b")
        .fails(2, "");
    let table = String::from_utf8(table).unwrap();
    let lines: Vec<_> = table.split("\r\n").collect();
    assert_eq!(
        lines[0],
        "\u{feff}file,format,verdict,common_name,organization,rnokpp,edrpou,signing_time,time_stamp,level,reasons"
    );
    assert!(
        lines[1].starts_with("'-a.p7s,cades,passed,'=1+1,\"ТОВ \"\"Ґанок\"\";'@x\",,,20"),
        "{table}"
    );
    assert!(
        lines[1].ends_with(",,bes,") && lines[2].starts_with("b,,indeterminate,,"),
        "{table}"
    );
}

#[test]
fn with_no_anchor_a_table_has_no_verdict_and_a_stranger_adds_no_document() {
    let dir = prepared("CN=a");
    dir.ok("keygen --curve K-233 -o other");
    dir.ok("make-cert --key other --subject CN=b -o other.cert");
    dir.ok("sign-xml --key key --cert cert --detached msg -o own");
    let table = dir.text("validate own --cert cert --csv");
    assert!(table.contains("\nown,xades,,a,"), "{table}");

    dir.write("more", "a stranger's text");
    dir.ok("sign-xml --key other --cert other.cert --detached more -o added");
    let signature = |name| {
        let text = String::from_utf8(dir.read(name)).unwrap();
        let start = text.find("<ds:Signature ").unwrap();
        let end = text.rfind("</ds:Signature>").unwrap();
        format!("{}</ds:Signature>", &text[start..end])
    };
    dir.write(
        "both",
        format!("<a>{}{}</a>", signature("own"), signature("added")),
    );
    dir.ok("validate both --cert cert --cert other.cert");
    dir.run("validate both --cert cert")
        .fails(2, "none of the given certificates signed more");
    dir.run("validate more --cert cert").fails(2, "XML, a PDF");
}

#[test]
fn every_format_names_a_signer_from_a_store_and_refuses_what_it_cannot_do() {
    let dir = prepared("CN=a");
    dir.write("both", [dir.read("key"), dir.read("cert")].concat());
    for command in ["sign-cms", "sign-asic", "sign-xml --detached"] {
        let run = |rest| dir.run(&format!("{command} --key both msg -o out {rest}"));
        run("").warns("signed as: CN=a");
        assert_eq!(run("--cert cert").stderr(), "");
        run("--hash sha1").warns("weak");
        run("--hash aes-mmo").fails(2, "no identifier names the pair");
        run("--level t").fails(2, "takes --tsa URL");
    }
    sign(&dir, "msg -o signed");
    let run = dir.run("sign-pdf --key both msg --add-to signed -o out");
    assert!(!run.stderr().contains("--tsa"));
    run.fails(2, "one PDF is signed at a time");
}

#[test]
fn only_what_passes_is_extracted_and_nothing_is_replaced() {
    let dir = prepared("CN=a");
    for (name, text) in [
        ("in/x.txt", "one"),
        ("in/more/x.txt", "two"),
        ("in/..\\.profile", "three"),
    ] {
        dir.write("msg", text);
        sign(&dir, &format!("msg -o {name}.p7s"));
    }
    dir.ok("keygen --curve K-233 -o other");
    dir.ok("make-cert --key other --subject CN=b -o other.cert");
    dir.ok("sign-cms --key other --cert other.cert msg -o in/stranger.p7s");
    fs::create_dir(dir.path("out")).unwrap();
    dir.write("out/x.txt", "mine");
    dir.run("validate in --trust cert --extract out")
        .fails(2, "stranger");
    let saved = [
        ("x.txt", "mine"),
        ("x (2).txt", "two"),
        ("x (3).txt", "one"),
        ("profile", "three"),
    ];
    for (name, text) in saved {
        assert_eq!(dir.read(&format!("out/{name}")), text.as_bytes());
    }
    assert_eq!(fs::read_dir(dir.path("out")).unwrap().count(), saved.len());
}

#[test]
fn digests_are_printed_as_sha256sum_prints_them() {
    let dir = Scratch::with_keys("K-233");
    dir.write("two\nlines\\", "");
    let script = |program| dir.shell(&format!("{program} msg missing - two* <key"));
    assert_eq!(
        script("$B digest --hash sha256").fails(2, "missing"),
        script("sha256sum").fails(1, "")
    );
}
