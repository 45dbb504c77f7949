//! Input that cannot be used gets status 2, and a message with the file and the cause.

use bincurve_testkit::hex;

use crate::common::{PROGRAM, Run, Scratch};

/// A SubjectPublicKeyInfo on sect163k1, up to its uncompressed point.
const SPKI: &str = "3040301006072a8648ce3d020106052b81040001032c00";
const GX: &str = "02fe13c0537bbc11acaa07d793de4e6d5e5c94eee8";
const GY: &str = "0289070fb05d38ff58321f2e800536d538ccdaa3d9";
const ORDER: &str = "04000000000000000000020108a2e0cc0d99f8a5ef";

#[test]
fn a_bad_public_key_is_refused_by_cause() {
    let dir = Scratch::with_keys("K-163");
    let order_two = format!("04{}01", "00".repeat(41));
    for (point, cause) in [
        (format!("04{GX}{GX}"), "not on the curve"),
        (order_two, "subgroup"),
        (format!("04f{}{GY}", &GX[1..]), "out of range"),
    ] {
        dir.write("bad", hex(&format!("{SPKI}{point}")));
        dir.write("bad.hex", &point);
        dir.refused("derive --key key --peer bad", "error: bad: ");
        dir.refused("derive --key key --peer bad", cause);
        dir.refused("derive --key key --peer bad.hex --cofactor", cause);
        dir.refused("verify --key bad --sig sig msg", cause);
        dir.refused("convert bad.hex --curve K-163 --to spki", cause);
        dir.refused(
            &format!("mul --curve K-163 --scalar 2 --point {point}"),
            cause,
        );
        let report = dir.run("inspect bad --json").fails(2, cause);
        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        assert_eq!(report["valid"], false);
        assert!(report["problem"].as_str().unwrap().contains(cause));
    }
}

#[test]
fn a_bad_private_key_is_refused_by_cause() {
    let dir = Scratch::with_keys("K-163");
    for scalar in ["00", ORDER] {
        dir.write("bad", scalar);
        dir.refused("sign --key bad --curve K-163 -o - msg", "out of range");
    }
    // d = 2, stored with the public key of d = 1.
    dir.write(
        "bad",
        hex(&format!(
            "303f020101040102a00706052b81040001a12e032c0004{GX}{GY}"
        )),
    );
    dir.refused("pubkey bad", "does not match");
    dir.refused("sign --key pub -o - msg", "pub: expected a private key");
    dir.refused("convert pub --to sec1", "--to spki");
}

#[test]
fn a_key_on_another_curve_is_refused() {
    let dir = Scratch::with_keys("K-163");
    dir.ok("keygen --curve B-163 -o other");
    let cause = "other: the curves differ: expected sect163k1, found sect163r2";
    dir.refused("derive --key key --peer other", cause);
    dir.refused("pubkey other --curve K-163", cause);
}

#[test]
fn an_x_alone_is_not_taken_for_a_private_key() {
    let dir = Scratch::with_keys("K-163");
    dir.write("x", GX);
    dir.refused("derive --key key --peer x", "point");
    dir.refused("verify --key x --curve K-163 --sig sig msg", "point");
}

#[test]
fn a_custom_curve_needs_the_option() {
    let dir = Scratch::new();
    let mut der = dir
        .feed(
            "convert --curve K-163 --to spki --explicit --der",
            format!("04{GX}{GY}").as_bytes(),
        )
        .ok();
    // The generator becomes 2G.
    let double = hex(&dir.text("mul --curve K-163 --scalar 2"));
    let at = der.windows(21).position(|bytes| bytes == hex(GX)).unwrap() - 1;
    der[at..at + double.len()].copy_from_slice(&double);
    dir.write("custom", der);
    dir.refused("pubkey custom", "--allow-custom-curve");
    assert_eq!(
        dir.json("inspect custom --allow-custom-curve --json")["curve"],
        "custom"
    );
}

#[test]
fn unusable_files_are_named() {
    let dir = Scratch::with_keys("K-163");
    dir.refused("pubkey missing", "missing: ");
    dir.refused("sign --key key -o - .", ".: ");
    dir.refused("pubkey", "standard input: ");
    dir.refused("pubkey msg", "msg: ");
    dir.write("huge", vec![b' '; 3 << 20]);
    dir.refused(
        "inspect huge",
        "huge: the file's size in bytes is over the limit",
    );
    dir.write(
        "two",
        [dir.read("key"), dir.ok("keygen --curve K-163")].concat(),
    );
    dir.refused("pubkey two", "several different keys");
    dir.write("raw", GX);
    dir.refused("pubkey raw", "--curve");
}

#[test]
fn a_file_of_another_kind_gets_the_way_out() {
    let dir = Scratch::with_keys("K-163");
    let names = "--subject 0000000000000001 --issuer 0000000000000002";
    dir.ok(&format!(
        "ecqv issue --ca key --request pub {names} -o zigbee"
    ));
    dir.write("empty", "");
    dir.write("prose", "Dear reader, this is no signature.\n");
    for (line, way_out) in [
        ("pubkey zigbee", "`bincurve ecqv extract"),
        ("ecqv extract --ca pub pub", "this is a public key"),
        ("ecqv extract --ca pub key", "this is a private key"),
        ("ecqv extract --ca pub empty", "the file is empty"),
        ("verify-cms prose", "--content"),
        ("verify --key pub --sig prose msg", "signature file"),
        (
            &format!("derive --key key --peer 03{GX}"),
            "put the value in one",
        ),
    ] {
        dir.refused(line, way_out);
    }
    if bincurve_testkit::program("openssl").is_none() {
        return;
    }
    dir.openssl("req -new -key key -subj /CN=a -out request");
    dir.openssl("req -x509 -key key -subj /CN=a -out cert");
    dir.openssl("cms -sign -signer cert -inkey key -in msg -outform DER -out cms");
    dir.refused("pubkey request", "`openssl req -in FILE -pubkey");
    dir.refused("sign --key cms -o out msg", "`bincurve verify-cms");
    dir.refused("verify-cert cms --issuer cert", "`bincurve verify-cms");
    dir.refused("ecqv extract --ca pub cert", "`bincurve verify-cert`");
}

#[test]
fn standard_input_is_not_read_twice() {
    let dir = Scratch::with_keys("K-163");
    for line in ["sign --key - -o new", "sign --key /dev/stdin -o new -"] {
        dir.feed(line, &dir.read("key"))
            .fails(2, "only one of the inputs");
    }
    assert!(!dir.path("new").exists());
}

#[test]
fn bad_calls_are_refused() {
    let dir = Scratch::with_keys("K-163");
    for (line, cause) in [
        ("", "Usage"),
        ("keygen --curve sect283k2", "did you mean sect283k1"),
        ("keygen --curve dstu257", "did you mean dstu4145-m257-pb"),
        ("keygen --curve P-256", "prime curve"),
        ("keygen --curve Oakley-EC2N-4", "composite"),
        ("keygen --curve K-283 --password-env PATH", "--encrypt"),
        ("keygen --curve K-283 --encrypt", "--password-file"),
        ("keygen --curve K-283 --encrypt --password-file -", "empty"),
        ("sign --key key --hash md5 -o - msg", "sha256"),
        ("mul --curve K-163 --scalar ff", "0x"),
        ("mul --curve K-163", "--scalar"),
        ("mul --curve K-163 --scalar 1 --point 0g", "--point: "),
        ("convert key --to spki --encrypt", "--encrypt needs"),
        ("convert key --to raw --der", "--der"),
        ("convert key --to raw --explicit", "--explicit"),
        ("convert key --to sec1 --der --encrypt", "no encrypted form"),
        (
            "convert key --to raw --point-form compressed",
            "secret scalar",
        ),
        ("speed --op add", "verify-prepared"),
        ("speed --seconds 0", "above 0"),
        ("speed --seconds -1", "above 0"),
        ("speed --seconds nan", "above 0"),
        ("speed --seconds 1e300", "at most"),
    ] {
        dir.refused(line, cause);
    }
    let mut command = dir.command(PROGRAM, "pubkey key");
    Run::of(command.env("BINCURVE_BACKEND", "abacus"), b"").fails(2, "error: BINCURVE_BACKEND");
}

#[test]
fn a_key_in_place_of_its_file_is_not_repeated() {
    let dir = Scratch::with_keys("K-163");
    let pem = String::from_utf8(dir.read("key")).unwrap();
    let base64: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let raw = dir.text("convert key --to raw");
    for (value, part) in [
        (&pem, &base64[30..50]),
        (&base64, &base64[30..50]),
        (&raw, &raw[9..29]),
    ] {
        for line in ["sign -o - msg --key", "pubkey", "pubkey key", "speed"] {
            let run = Run::of(dir.command(PROGRAM, line).arg(value), b"");
            assert!(!run.stderr().contains(part), "{}", run.stderr());
            assert_eq!(run.fails(2, "key"), b"");
        }
    }
}

#[test]
fn a_raw_key_of_a_larger_curve_is_not_shown_as_a_signature() {
    let dir = Scratch::new();
    dir.write("key", format!("01{}", "5a".repeat(71)));
    let report = dir
        .run("inspect key --curve K-283")
        .fails(2, "r and s must");
    assert!(!String::from_utf8(report).unwrap().contains("5a5a"));
}
