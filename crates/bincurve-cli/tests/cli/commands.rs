//! The commands other than `sign` and `verify`.

use std::collections::BTreeSet;

use crate::common::{PROGRAM, Run, Scratch};

/// 2G on sect163k1.
const X: &str = "00cb5ca2738fe300aacfb00b42a77b828d8a5c41eb";
const Y: &str = "0229c79e9ab85f90acd3d5fa3a696664515efefa6b";

#[test]
fn curves_lists_and_describes() {
    let dir = Scratch::new();
    let (list, all) = (dir.text("curves"), dir.json("curves --json"));
    assert_eq!(list.lines().count(), 1 + all.as_array().unwrap().len());
    for name in ["K-163", "k163", "SECT163K1", "ansit163k1", "1.3.132.0.1"] {
        let curve = dir.json(&format!("curves {name} --json"));
        assert_eq!(curve["name"], "sect163k1");
        assert_eq!(curve["exponents"], serde_json::json!([163, 7, 6, 3, 0]));
        assert!(all.as_array().unwrap().contains(&curve));
    }
    assert!(
        dir.text("curves K-163")
            .contains("04000000000000000000020108a2e0cc0d99f8a5ef")
    );
}

#[test]
fn keygen_warns_of_weak_curves_only() {
    let dir = Scratch::new();
    dir.run("keygen --curve sect193r1").warns("96 bits");
    dir.run("keygen --curve c2pnb304w1")
        .warns("composite degree");
    assert_eq!(dir.run("keygen --curve K-233").stderr(), "");
    assert_ne!(
        dir.ok("keygen --curve K-233"),
        dir.ok("keygen --curve K-233")
    );
}

#[test]
fn mul_reduces_its_scalar_and_writes_each_form() {
    let dir = Scratch::new();
    let mul = |options: &str| dir.text(&format!("mul --curve K-163 {options}"));
    let double = format!("04{X}{Y}");
    assert_eq!(mul("--scalar 2"), double);
    assert_eq!(
        mul("--scalar 0x04000000000000000000020108A2E0CC0D99F8A5F1"),
        double
    );
    assert_eq!(mul("--scalar 2 --point-form compressed"), format!("02{X}"));
    assert_eq!(mul("--scalar 2 --point-form hybrid"), format!("06{X}{Y}"));
    assert_eq!(
        mul("--scalar -0x2 --point-form compressed"),
        format!("03{X}")
    );
    assert_eq!(
        mul(&format!("--scalar 8 --point 0x02:{X}")),
        mul("--scalar 0x10")
    );
    assert_eq!(mul("--scalar 0"), "00");
    assert_eq!(mul("--scalar 5 --point 00"), "00");
    dir.write("k", "2\n");
    assert_eq!(mul("--scalar-file k"), double);
}

#[test]
fn derive_keeps_leading_zeros_and_takes_raw_keys() {
    let dir = Scratch::new();
    dir.write("one", "01");
    dir.write("two", "02");
    dir.write(
        "g",
        dir.ok("mul --curve K-163 --scalar 1 --point-form compressed"),
    );
    assert_eq!(dir.text("derive --curve K-163 --key two --peer g"), X);
    assert_eq!(
        dir.text("derive --curve K-163 --key one --peer g --cofactor"),
        X
    );
}

#[test]
fn convert_loses_nothing_in_any_format() {
    let dir = Scratch::with_keys("c2pnb176v1");
    for (file, back, formats) in [
        ("key", "pkcs8", "pkcs8 sec1 raw"),
        ("pub", "spki", "spki raw"),
    ] {
        for to in formats.split(' ') {
            let options: &[_] = match (file, to) {
                ("key", "raw") => &[""],
                (_, "raw") => &["", "--point-form compressed", "--point-form hybrid"],
                _ => &["", "--der", "--explicit --point-form compressed"],
            };
            for options in options {
                let there = dir.ok(&format!("convert {file} --to {to} {options}"));
                let again = dir.feed(&format!("convert --curve c2pnb176v1 --to {back}"), &there);
                assert_eq!(again.ok(), dir.read(file), "{to} {options}");
            }
        }
    }
}

#[test]
fn text_files_are_read_as_people_save_them() {
    let dir = Scratch::with_keys("K-233");
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let signature = bincurve_testkit::to_hex(&dir.read("sig"));
    for (text, line) in [
        (dir.text("convert key --to sec1"), "pubkey"),
        (dir.text("convert key --to raw"), "pubkey --curve K-233"),
        (signature, "verify --key pub --sig - msg"),
        ("12345".into(), "mul --curve K-233 --scalar-file -"),
    ] {
        let expected = dir.feed(line, text.as_bytes()).ok();
        let windows = format!("\u{feff}{text}\n").replace('\n', "\r\n");
        let indented = format!("\n{text}\n\n").replace('\n', " \n\t");
        for file in [utf16(&windows), windows.into(), indented.into()] {
            assert_eq!(dir.feed(line, &file).ok(), expected);
        }
    }
}

#[test]
fn passwords_come_from_a_file_or_the_environment() {
    let dir = Scratch::with_keys("K-233");
    dir.write("first", "\u{feff}pass word\r\nanother line\r\n");
    dir.write("second", "another");
    let lock = "convert key --to sec1 --encrypt --password-file first -o locked";
    dir.run(lock).warns("MD5");
    let mut command = dir.command(PROGRAM, "pubkey locked --password-env SECRET");
    assert_eq!(
        Run::of(command.env("SECRET", "pass word"), b"").ok(),
        dir.read("pub")
    );
    dir.refused("pubkey locked", "--password-file");
    dir.refused("pubkey locked --password-file second", "password is wrong");
    let unset = dir.run("pubkey locked --password-env hunter2");
    assert!(!unset.stderr().contains("hunter2"));
    unset.fails(2, "not set");
    // One pipe opens both keys.
    dir.feed(
        "derive --key locked --peer locked --password-file -",
        b"pass word",
    )
    .ok();

    let change = "--encrypt --password-file first --new-password-file second";
    dir.ok(&format!(
        "convert locked --to sec1 {change} -o locked --force"
    ));
    assert_eq!(
        dir.ok("pubkey locked --password-file second"),
        dir.read("pub")
    );
    assert_eq!(
        dir.json("inspect locked --password-file second --json")["valid"],
        true
    );
    let report = dir
        .run("inspect locked --json")
        .fails(2, "needs a password");
    assert!(
        String::from_utf8(report)
            .unwrap()
            .contains("\"valid\": null")
    );

    dir.write("wide", b"\xff\xfep\0w\0");
    dir.refused(
        "keygen --curve K-233 --encrypt --password-file wide",
        "UTF-16",
    );
}

#[test]
fn inspect_tells_the_kind_and_shows_no_secret() {
    let dir = Scratch::with_keys("B-283");
    for (file, kind) in [
        ("key", "private key"),
        ("pub", "public key"),
        ("sig", "signature"),
    ] {
        let report = dir.json(&format!("inspect {file} --json"));
        assert_eq!(
            (&report["kind"], &report["valid"]),
            (&kind.into(), &true.into())
        );
    }
    let (text, scalar) = (dir.text("inspect key"), dir.text("convert key --to raw"));
    assert!(text.contains("sect283r1") && text.contains(&dir.text("convert pub --to raw")));
    assert!(!text.contains(&scalar[8..24]));
}

#[test]
fn speed_times_the_chosen_operations_in_order() {
    let ops = "mul-base,verify-prepared,ecdh-prepared,decode,decode-compressed,mul,\
        keygen-batch,ecdh-batch,sign-batch,verify-batch";
    let line = format!("speed --curve dstu4145-m163-pb --op {ops} --op sign --seconds 0.001");
    let table = Scratch::new().text(&line);
    let rows: Vec<Vec<_>> = (table.lines().skip(2))
        .map(|line| line.split_whitespace().skip(2).collect())
        .collect();
    assert_eq!(rows[0].join(","), format!("{ops},sign"));
    let times = rows.last().unwrap().iter();
    assert_eq!(times.filter(|time| time.parse::<f64>().is_ok()).count(), 11);
}

#[test]
fn speed_has_a_row_for_each_curve_and_operation() {
    let dir = Scratch::new();
    let line = "speed --curve K-163 --curve sect113r1 --seconds 0.001 --json";
    let run = Run::of(
        dir.command(PROGRAM, line)
            .env("BINCURVE_BACKEND", "portable"),
        b"",
    );
    let rows: Vec<serde_json::Value> = serde_json::from_slice(&run.ok()).unwrap();
    let mut seen = BTreeSet::new();
    for row in &rows {
        assert_eq!(row["backend"], "portable");
        assert!(row["ns_per_op"].as_f64().unwrap() > 0.0);
        seen.insert((row["curve"].as_str().unwrap(), row["op"].as_str().unwrap()));
    }
    let operations = ["keygen", "ecdh", "sign", "verify"];
    let expected = ["sect163k1", "sect113r1"].map(|curve| operations.map(|op| (curve, op)));
    assert_eq!(seen, expected.into_iter().flatten().collect());
    let table = dir.text("speed --seconds 0.001");
    assert_eq!(
        table
            .lines()
            .filter(|line| line.starts_with("sect"))
            .count(),
        10
    );
}

#[test]
fn completions_and_help_cover_the_commands() {
    let dir = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = dir.text(&format!("completions {shell}"));
        assert!(script.contains("verify-cert") && script.contains("allow-custom-curve"));
    }
    assert!(dir.text("completions bash").contains("K-283"));
    assert!(dir.text("--help").contains("Exit status"));
    assert_eq!(
        dir.text("--version"),
        concat!("bincurve ", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn a_raw_private_key_is_never_inspected_as_another_kind_of_file() {
    let dir = Scratch::new();
    for (curve, key) in [
        // These start as an OCTET STRING or a SEQUENCE that fills the file, as signatures do.
        ("dstu4145-m257-pb", format!("041e{}", "5a".repeat(30))),
        ("dstu4145-m257-pb", format!("301e{}", "5a".repeat(30))),
        // In hex these are as long as a Zigbee certificate, the second with CRLF.
        ("c2tnb191v1", "1b".repeat(24)),
        ("sect283k1", format!("01{}", "5a".repeat(35))),
    ] {
        let binary = bincurve_testkit::hex(&key);
        for file in [binary, key.clone().into(), format!("{key}\r\n").into()] {
            dir.write("raw", file);
            let line = format!("inspect raw --curve {curve} --json");
            let shown = dir.json(&line);
            assert!(
                shown["kind"] == "private key" && shown["valid"] == true,
                "{shown}"
            );
            assert!(!shown.to_string().contains(&key[8..24]), "{shown}");
            dir.refused("inspect raw", "raw: ");
        }
    }
}

#[test]
fn formats_are_named_in_any_case() {
    let dir = Scratch::with_keys("K-163");
    assert_eq!(dir.ok("convert key --to PKCS8"), dir.read("key"));
    assert_eq!(
        dir.ok("sign --key key --sig-format DER -o - msg"),
        dir.read("sig")
    );
}
