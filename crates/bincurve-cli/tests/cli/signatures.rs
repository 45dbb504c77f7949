//! `sign` and `verify`.

use bincurve_testkit::{hex, to_hex};

use crate::common::Scratch;

/// SHA-256 of "abc", from FIPS 180.
const DIGEST: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
/// The RFC 6979 signature of "abc" on sect233k1 with d = 7.
const R: &str = "48da04d6ef2fb4f2bde985c00a2b61d29fcd921aa9765ff7075c9396be";
const S: &str = "4b7f1986b6cc78da3df8fdf08f544e4d75c50e1f068256b2c20d3c37fc";

fn known() -> Scratch {
    let dir = Scratch::new();
    dir.write("msg", "abc");
    dir.write("sig", format!("{R}{S}"));
    dir.feed("convert --curve K-233 --to pkcs8 -o key", b"0x07\n")
        .ok();
    dir.ok("pubkey key -o pub");
    dir
}

#[test]
fn every_way_to_give_the_message_signs_alike() {
    let dir = known();
    let der = hex(&format!("303e021d{R}021d{S}"));
    assert_eq!(dir.ok("sign --key key -o - msg"), der);
    assert_eq!(dir.feed("sign --key key -o -", b"abc").ok(), der);
    assert_eq!(
        dir.feed("sign --key - -o - msg", &dir.read("key")).ok(),
        der
    );
    for digest in [hex(DIGEST), format!("{DIGEST}\r\n").into()] {
        assert_eq!(
            dir.feed("sign --key key --prehashed -o - -", &digest).ok(),
            der
        );
    }
    let raw = dir.ok("sign --key key --sig-format raw -o - msg");
    assert_eq!(to_hex(&raw), format!("{R}{S}"));
}

#[test]
fn every_encoding_of_a_signature_verifies() {
    let dir = known();
    let (der, raw) = (format!("303e021d{R}021d{S}"), format!("{R}{S}"));
    let base64 =
        "SNoE1u8vtPK96YXACith0p/Nkhqpdl/3B1yTlr5LfxmGtsx42j34/fCPVE5NdcUOHwaCVrLCDTw3/A==\n";
    for file in [
        hex(&der),
        hex(&raw),
        der.into(),
        raw.to_uppercase().into(),
        base64.into(),
    ] {
        dir.feed("verify --key pub --sig - msg", &file).ok();
    }
}

#[test]
fn a_wrong_signature_is_1_and_an_unreadable_one_is_2() {
    let dir = known();
    dir.feed("verify --key pub --sig sig", b"abd")
        .fails(1, "invalid");
    for out_of_range in ["00", "ff"] {
        dir.write("sig", format!("{}{S}", out_of_range.repeat(29)));
        dir.invalid(
            "verify --key pub --sig sig msg",
            "sig: the signature is invalid",
        );
    }
    dir.write("sig", R);
    dir.refused("verify --key pub --sig sig msg", "58 bytes");
    dir.refused("verify --key pub --sig pub msg", "expected a signature");
}

#[test]
fn explain_names_the_mistake_and_still_fails() {
    let dir = known();
    let explain = |options: &str, message: &[u8], words| {
        let line = format!("verify --key pub --sig sig --explain {options}");
        assert_eq!(dir.feed(&line, message).fails(1, words), b"");
    };
    explain("--hash sha512", b"abc", "sha256");
    explain("", &hex(DIGEST), "the input is the digest");
    explain("", DIGEST.as_bytes(), "digest in hex");
    explain("", b"abc\n", "newline");
    explain("", b"abd", "none of the usual mistakes");

    dir.write("sig", format!("{S}{R}"));
    explain("", b"abc", "swapped");
    let reversed = |half| hex(half).into_iter().rev();
    dir.write("sig", Vec::from_iter(reversed(R).chain(reversed(S))));
    explain("", b"abc", "byte order");
    dir.feed("sign --key key -o sig", b"a\nb\n").ok();
    explain("", b"a\r\nb\r\n", "LF line endings");
    dir.feed("sign --key key -o sig", b"a message").ok();
    let line = "verify --key pub --sig sig --explain --prehashed";
    dir.feed(line, b"a message").fails(2, "it is the message");
}

#[test]
fn a_digest_of_the_wrong_length_is_refused() {
    let dir = known();
    dir.write("digest", &DIGEST[..40]);
    dir.refused("sign --key key --prehashed -o - digest", "--hash sha1");
    dir.write("digest", format!("{DIGEST}  msg\n"));
    dir.refused(
        "verify --key pub --sig sig --prehashed digest",
        "no file name",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_message() {
    use std::io::Write;

    let dir = known();
    let mut command = dir.command(crate::common::PROGRAM, "sign --key key -o long.sig");
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut peak_after = |mebibytes| {
        (0..mebibytes).for_each(|_| stdin.write_all(&vec![b'x'; 1 << 20]).unwrap());
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mut words = status
            .split_whitespace()
            .skip_while(|word| *word != "VmHWM:");
        words.nth(1).unwrap().parse::<u64>().unwrap()
    };
    let (early, late) = (peak_after(1), peak_after(8));
    assert!(late - early < 2048, "{early} kB grew to {late} kB");
    drop(stdin);
    assert!(child.wait().unwrap().success());
    dir.feed("verify --key pub --sig long.sig", &vec![b'x'; 9 << 20])
        .ok();
}
