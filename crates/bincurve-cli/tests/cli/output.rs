//! `-o` writes whole or not at all, and a failed write is never a panic or a success.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;

use crate::common::{PROGRAM, Scratch};

/// Each replaces the file that it ends with.
const WRITERS: [&str; 4] = [
    "keygen --curve K-233 --force -o key",
    "convert key --to sec1 --force -o key",
    "pubkey key --force -o pub",
    "sign --key key pub -o sig",
];

fn mode(dir: &Scratch, name: &str) -> u32 {
    fs::metadata(dir.path(name)).unwrap().permissions().mode() & 0o777
}

fn files(dir: &Scratch) -> [Vec<u8>; 3] {
    ["key", "pub", "sig"].map(|name| dir.read(name))
}

#[test]
fn a_private_key_is_for_its_owner_alone() {
    let dir = Scratch::with_keys("K-233");
    dir.write("old", "anything");
    fs::set_permissions(dir.path("old"), Permissions::from_mode(0o666)).unwrap();
    let script = "umask 0; $B keygen --curve K-233 -o new && $B pubkey new -o new.pub \
                  && $B convert key --to raw -o old --force";
    dir.shell(script).ok();
    assert_eq!(
        ["new", "old", "new.pub"].map(|name| mode(&dir, name)),
        [0o600, 0o600, 0o666]
    );
    fs::set_permissions(dir.path("sig"), Permissions::from_mode(0o640)).unwrap();
    dir.ok("sign --key key -o sig pub");
    assert_eq!(mode(&dir, "sig"), 0o640);
}

#[test]
fn no_key_or_input_is_replaced_without_force() {
    let dir = Scratch::with_keys("K-233");
    dir.ok("keygen --curve B-571 -o other");
    dir.ok("convert other --to sec1 --der -o other.der");
    dir.ok("convert key --to raw -o key.hex");
    let before = files(&dir);
    for line in [
        "keygen --curve K-233",
        "pubkey key",
        "convert key --to sec1",
        "sign --key key msg",
    ] {
        for file in ["key", "pub", "msg", "other", "other.der", "key.hex"] {
            dir.refused(&format!("{line} -o {file}"), "--force");
        }
    }
    dir.shell("$B sign --key key -o msg < msg")
        .fails(2, "inputs");
    assert_eq!(files(&dir), before);

    dir.write("empty", "");
    dir.ok("keygen --curve K-233 -o empty");
    dir.ok("sign --key key --sig-format raw -o sig msg");
    dir.ok("sign --key key -o sig msg");
    dir.ok("sign --key key -o other --force msg");
    assert_eq!(dir.read("other"), before[2]);
}

#[test]
fn what_a_file_holds_decides_whether_it_is_replaced() {
    let dir = Scratch::with_keys("K-233");
    let pem = dir.ok("make-cert --key key --subject CN=a");
    dir.write("bundle.pem", pem.repeat((2 << 20) / pem.len()));
    let start = b"\x30\x83\x20\0\0\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02\xa0\x80\x30\x80\x02\x01\x01\x31\0\x30";
    dir.write("bundle.p7b", [&start[..], &[0; 2 << 20]].concat());
    dir.ok("keygen --curve B-571 -o other");
    dir.ok("convert other --to raw -o other.hex");
    let wide = pem.iter().flat_map(|&byte| [byte, 0]).collect::<Vec<_>>();
    dir.write(
        "wide.pem",
        [&b"\xff\xfe"[..], &wide.repeat((2 << 20) / wide.len())].concat(),
    );
    let der = bincurve::Certificate::load(&pem).unwrap().as_der().to_vec();
    dir.write("joined.der", der.repeat((1 << 20) / der.len() + 1));
    dir.write(
        "long.jks",
        [&b"\xfe\xed\xfe\xed\0\0\0\x02"[..], &[7; 2 << 20]].concat(),
    );
    dir.write("key.asc", "-----BEGIN PGP PRIVATE KEY BLOCK-----\n");
    if bincurve_testkit::program("openssl").is_some() {
        dir.openssl("crl2pkcs7 -nocrl -certfile bundle.pem -out pem.p7b");
        dir.refused("sign --key key msg -o pem.p7b", "--force");
    }
    dir.write("key.jwk", r#"{"kty": "EC", "d": "AA"}"#);
    dir.write("password", "a password");
    dir.write("report.json", r#"{"total": 1}"#);
    dir.write("letter.rtf", r"{\rtf1 a letter}");
    for line in ["make-request --subject CN=a", "sign msg"] {
        let line = format!("{line} --key key --password-file password -o");
        for kept in [
            "bundle.pem",
            "bundle.p7b",
            "wide.pem",
            "joined.der",
            "long.jks",
            "key.asc",
            "other.hex",
            "key.jwk",
            "password",
        ] {
            dir.refused(&format!("{line} {kept}"), "--force");
        }
    }
    dir.ok("sign --key key msg -o report.json");
    dir.ok("make-request --key key --subject CN=a -o letter.rtf");
}

#[test]
fn a_raw_key_in_binary_is_not_replaced() {
    let dir = Scratch::with_keys("K-233");
    dir.ok("make-cert --key key --subject CN=a -o cert");
    dir.ok("make-cert --key key --subject CN=a --usage key-agreement -o to");
    dir.write("raw", [1; 29]);
    dir.write("wide", [1; 72]);
    dir.ok("encrypt --to to raw -o sealed");
    for line in [
        "sign-cms --key key --cert cert msg",
        "sign-asic --key key --cert cert msg",
        "encrypt --to to msg",
        "make-request --key key --subject CN=a",
        "make-crl --key key --issuer cert",
    ] {
        for kept in ["raw", "wide"] {
            dir.refused(&format!("{line} -o {kept}"), "holds a key");
        }
    }
    for line in [
        "sign --key key msg",
        "decrypt --key key --curve K-233 sealed",
    ] {
        dir.refused(&format!("{line} -o raw"), "holds a key");
    }
    // A document may be as short as a key, and its command is run again.
    dir.ok("decrypt --key key sealed -o raw");
    dir.ok("sign-cms --key key --cert cert msg -o sig");
}

#[test]
fn an_unset_name_for_the_output_costs_no_document() {
    let dir = Scratch::with_keys("K-233");
    let before = dir.read("msg");
    dir.shell("$B sign --key key -o $UNSET msg </dev/null")
        .fails(2, "no bytes");
    assert_eq!(dir.read("msg"), before);
    dir.write("empty", "");
    dir.ok("sign --key key -o sig empty");
    dir.ok("verify --key pub --sig sig");
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    let dir = Scratch::with_keys("K-233");
    let before = files(&dir);
    for line in WRITERS {
        // No room for a single byte, as on a full disk.
        dir.shell(&format!("trap '' XFSZ; ulimit -f 0; $B {line}"))
            .fails(2, "cannot write");
    }
    dir.refused("sign --key key -o sig missing", "missing");
    dir.refused("sign --key key -o no/sig msg", "cannot write no/sig");
    dir.refused("pubkey key -o . --force", "directory");
    assert_eq!(files(&dir), before);
    assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 4);
}

#[test]
fn a_kill_during_the_write_leaves_the_old_file() {
    let dir = Scratch::with_keys("K-233");
    let before = files(&dir);
    for line in WRITERS {
        // The kernel kills the process as it writes its first byte.
        let run = dir.shell(&format!("ulimit -c 0; ulimit -f 0; exec $B {line}"));
        assert!(run.output.status.signal().is_some(), "{}", run.stderr());
    }
    assert_eq!(files(&dir), before);
    if cfg!(target_os = "linux") {
        assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 4);
    }
}

#[test]
fn a_closed_pipe_or_a_full_device_is_an_error() {
    let dir = Scratch::with_keys("K-233");
    for line in [
        "curves",
        "--help",
        "completions bash",
        "keygen --curve K-233",
        "sign --key key -o - msg",
        "derive --key key --peer pub",
        "inspect key --json",
    ] {
        dir.shell(&format!("$B {line} > /dev/full"))
            .fails(2, "No space left");
        // A socket that is shut down fails like a closed pipe, even while another test's child
        // holds a copy of the far end.
        let (near, _far) = std::os::unix::net::UnixStream::pair().unwrap();
        near.shutdown(std::net::Shutdown::Write).unwrap();
        let closed = || std::os::fd::OwnedFd::from(near.try_clone().unwrap());
        let mut command = dir.command(PROGRAM, line);
        let output = command.stdout(closed()).output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(2), vec![]),
            "{line}"
        );
        let status = command.stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(2), "{line}");
    }
    dir.shell("$B pubkey key -o /dev/fd/3 3> /dev/full")
        .fails(2, "No space left");
}

#[test]
fn a_symbolic_link_is_followed_and_kept() {
    let dir = Scratch::with_keys("K-233");
    fs::create_dir(dir.path("links")).unwrap();
    for (target, link) in [
        ("../key", "links/key"),
        ("../new", "links/new"),
        ("loop", "loop"),
    ] {
        symlink(target, dir.path(link)).unwrap();
    }
    dir.refused("keygen --curve K-233 -o links/key", "--force");
    dir.refused("keygen --curve K-233 -o loop", "cannot write loop");
    let sec1 = dir.ok("convert key --to sec1");
    dir.ok("convert key --to sec1 -o links/key --force");
    dir.ok("convert key --to sec1 -o links/new");
    for name in ["key", "new"] {
        assert!(dir.path("links").join(name).is_symlink());
        assert_eq!((dir.read(name), mode(&dir, name)), (sec1.clone(), 0o600));
    }
}

#[test]
fn a_pipe_or_a_descriptor_is_written_in_place() {
    let dir = Scratch::with_keys("K-233");
    let public = dir.read("pub");
    let script = "mkfifo fifo; timeout 60 cat fifo & $B pubkey key -o fifo; wait";
    assert_eq!(dir.shell(script).ok(), public);
    assert!(
        fs::metadata(dir.path("fifo"))
            .unwrap()
            .file_type()
            .is_fifo()
    );
    dir.shell("$B pubkey key -o /dev/stdout >> pub && $B pubkey key -o /dev/fd/3 3>> pub")
        .ok();
    assert_eq!(dir.read("pub"), public.repeat(3));
}
