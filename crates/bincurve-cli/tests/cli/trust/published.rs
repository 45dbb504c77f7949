//! The Ukrainian state's and other vendors' test files.

use super::expect;
use crate::common::Scratch;

/// Each row is a command and its verdict. `@` stands for the folder of these files.
const VERDICTS: &str = "\
verify-cms @signed/czo-x-long.p7s ROOT NOW => passed
verify-cms @signed/czo-x-long.p7s ROOT --at 2026-06-01 => passed
verify-cms @signed/czo-x-long.p7s ROOT --at 2027-06-01 => indeterminate server-lapsed
verify-cms @signed/czo-x-long.p7s --trust @certs/3da-root.cer NOW => indeterminate no-path
verify-cms @signed/czo-x-long.p7s ROOT --certs @certs/CACertificates.p7b NOW => passed
verify-cms @signed/czo-bes.p7s STATE --no-revocation NOW => passed
verify-cms @signed/czo-t.p7s STATE --no-revocation NOW => passed
verify-cms @signed/czo-bes.p7s STATE NOW => indeterminate no-revocation-data
verify-cms @signed/czo-t.p7s STATE NOW => indeterminate no-revocation-data
verify-cms @signed/czo-t.p7s ROOT --certs @certs/czo-test-ca.pem --no-revocation --at 2026-06-01 => indeterminate certificate-missing
verify-cms @signed/czo-t-bad-time-stamp.p7s STATE --no-revocation NOW => failed
verify-cms @signed/3da-bes.p7s THIRD NOW => passed
verify-cms @signed/3da-detached.p7s --content @signed/fox.txt THIRD NOW => passed
verify-cms @signed/3da-bes.p7s THIRD --at 2026-12-27 => failed expired
verify-cms @signed/kupyna256.p7s THIRD --at 2026-12-27 => failed expired
verify-cms @signed/kupyna384.p7s THIRD --at 2026-12-27 => failed expired
verify-cms @signed/kupyna256-detached.p7s --content @signed/fox.txt THIRD --at 2026-12-27 => failed expired
verify-cms @signed/signed-with-key-agreement-cert.p7s THIRD NOW => failed key-usage
verify-cms @signed/augusto-policy.p7s THIRD --at 2021-12-01 => indeterminate no-path
verify-cert @certs/czo-test-user.cer STATE --ocsp @ocsp/czo-test-user-good.der --ocsp @ocsp/czo-test-ca-good.der --at 2024-03-04T08:21:00Z => passed
verify-cert @certs/czo-test-user.cer STATE --ocsp @ocsp/czo-test-user-good.der --ocsp @ocsp/czo-test-ca-good.der --at 2024-03-04T08:25:41Z => passed
verify-cert @certs/czo-test-user.cer STATE --ocsp @ocsp/czo-test-user-good.der --ocsp @ocsp/czo-test-ca-good.der --at 2024-03-04T08:25:42Z => indeterminate revocation-data-stale
verify-cert @certs/diia-ca.cer REAL NOW => passed
verify-cert @certs/diia-tsa-2023.cer REAL NOW => passed
verify-cms @signed/diia-x-long.p7s DIIA => passed time-stamping-not-critical
verify-cms @signed/diia-archive.p7s DIIA => passed
verify-cms @signed/diia-bes.p7s DIIA --no-revocation => passed
verify-cms @signed/diia-t.p7s DIIA --no-revocation => passed
verify-cms @uapki/uapki-x-long.p7s --trust @uapki/root.cer --at 2027-01-03 => passed
verify-cms @uapki/uapki-cades-a.p7s --trust @uapki/root.cer --at 2027-01-03 => passed
verify-cert @certs/czo-kupyna-user-2024.cer --trust @certs/czo-test-ca.pem --ocsp @ocsp/czo-kupyna-ocsp-zero-key-hash.der --at 2024-03-04T09:04:00Z => passed
verify-cms --time-stamp @time-stamps/diia-2023-09.tst REAL --certs @certs/diia-tsa-2023.cer --content @time-stamps/diia-2023-09.bin NOW => passed
verify-cms --time-stamp @time-stamps/czo-test.tst STATE --content @time-stamps/czo-test.bin NOW => passed
verify-cms --time-stamp @time-stamps/czo-test-with-certificate.tst ROOT --content @time-stamps/czo-test-with-certificate.bin NOW => passed
verify-cms --time-stamp @time-stamps/czo-test.tst STATE --content @time-stamps/diia-2023-09.bin NOW => failed imprint-mismatch";

/// Copies the files that `line` names into `dir`, and returns it with its short words spelt out.
fn spell(dir: &Scratch, line: &str) -> Option<String> {
    let line = line
        .replace("NOW", "--at 2024-06-01")
        .replace(
            "STATE",
            "ROOT --certs @certs/czo-test-ca.pem --certs @certs/czo-test-tsa.cer",
        )
        .replace(
            "DIIA",
            "--trust @certs/czo-root-2020.cer --certs @certs/CACertificates.p7b --at 2023-06-01",
        )
        .replace("ROOT", "--trust @certs/czo-test-root.pem")
        .replace("THIRD", "--trust @certs/3da-root.cer --no-revocation")
        .replace("REAL", "--trust @certs/czo-root-2020.cer --no-revocation");
    for name in line.split(' ').filter_map(|word| word.strip_prefix('@')) {
        dir.write(
            &name.replace('/', "-"),
            bincurve_testkit::read_bytes(&format!("ukraine/{name}"))?,
        );
    }
    Some(line.replace('@', "").replace('/', "-"))
}

#[test]
fn the_table_of_verdicts() {
    let dir = Scratch::new();
    for (line, expected) in VERDICTS.lines().map(|row| row.split_once(" => ").unwrap()) {
        let Some(line) = spell(&dir, line) else {
            return;
        };
        expect(&dir, &line, expected);
    }
}

#[test]
fn facts_are_read() {
    let dir = Scratch::new();
    for (line, facts) in [
        (
            "verify-cms @signed/czo-bes.p7s --signatures-only",
            "/signers/0/level=bes /signers/0/signing_time=2024-03-04T08:26:25Z /signers/0/content_time_stamp=2024-03-04T08:26:26Z /verdict=null",
        ),
        (
            "verify-cms @signed/czo-t.p7s --signatures-only",
            "/signers/0/level=t /signers/0/time_stamp=2024-03-04T08:26:05Z",
        ),
        (
            "verify-cms @signed/czo-t-bad-time-stamp.p7s --signatures-only",
            "/valid=true",
        ),
        (
            "verify-cms @signed/czo-x-long.p7s ROOT NOW",
            "/signers/0/level=x-long /signers/0/time_stamp=2024-03-04T08:20:41Z /signers/0/policies/0=1.2.804.2.1.1.1.2.2",
        ),
        (
            "verify-cms @signed/3da-bes.p7s --signatures-only",
            "/signers/0/rnokpp=3333333333 /signers/0/edrpou=null",
        ),
        (
            "verify-cms @signed/augusto-key-id.p7s --certs @certs/augusto.cer --signatures-only",
            "/signers/0/level=cms /signers/0/signing_time=2021-09-06T14:29:04Z",
        ),
        (
            "verify-cert @crls/czo-2016-full.crl --issuer @certs/czo-root-2012.cer",
            "/valid=true",
        ),
        (
            "verify-cert @crls/czo-2016-delta.crl --issuer @certs/czo-root-2012.cer",
            "/valid=true",
        ),
        (
            "verify-cert @ocsp/czo-test-user-good.der --issuer @certs/czo-test-ca.pem",
            "/valid=true",
        ),
        (
            "verify-cert @requests/gost.p10 --issuer @certs/3da-user-sign.cer",
            "/valid=true",
        ),
        ("verify-cert @requests/gost.p10", "/valid=true"),
        (
            "verify-cms @signed/diia-archive.p7s DIIA",
            "/signers/0/level=archive /signers/0/edrpou=43395033",
        ),
        (
            "verify-cms @signed/diia-x-long.p7s DIIA",
            "/signers/0/level=x-long",
        ),
        (
            "inspect @certs/czo-kupyna-user-2026.cer",
            "/rnokpp=1234567892",
        ),
        (
            "inspect @time-stamps/diia-2023-09.tst",
            "/kind=time-stamp /time=2023-09-19T18:17:19Z /hash=gost34311",
        ),
        (
            "inspect @time-stamps/request.tsq",
            "/hash=gost34311 /policy=1.2.804.2.1.1.1.2.3.1 /certificate_wanted=true",
        ),
        (
            "inspect @ocsp/czo-test-ca-good.der",
            "/produced_at=2024-03-04T08:20:42Z /answers/0/status=good /answers/0/serial_number=5c6e5fdadebfa893010000000100000007000000",
        ),
        (
            "inspect @ocsp/cryptonite-revoked.der",
            "/answers/0/status=revoked /answers/0/revoked_at=2016-09-26T14:18:54Z /answers/0/reason=affiliation-changed /answers/0/serial_number=33343638",
        ),
        ("inspect @ocsp/request.der", "/questions/0/hash=gost34311"),
    ] {
        let Some(line) = spell(&dir, line) else {
            return;
        };
        let shown = dir.json(&format!("{line} --json"));
        for (pointer, expected) in facts.split(' ').map(|fact| fact.split_once('=').unwrap()) {
            let found = shown
                .pointer(pointer)
                .map(|value| value.to_string().replace('"', ""));
            assert_eq!(
                found.as_deref(),
                Some(expected),
                "{line}: {pointer} in {shown}"
            );
        }
    }
}

#[test]
fn a_reason_names_what_is_missing() {
    let dir = Scratch::new();
    for (line, code, fields) in [
        (
            "verify-cert @certs/czo-test-user.cer ROOT NOW",
            "no-path",
            "cause=issuer-missing, missing=(CA TEST), key_identifier=363043803e9a341c, address=https://ca-test.czo.gov.ua/download/certificates/TestCA2021.p7b",
        ),
        (
            "verify-cms @signed/czo-t.p7s ROOT --certs @certs/czo-test-ca.pem --no-revocation NOW",
            "certificate-missing",
            "role=time-stamp, issuer=(ROOT TEST), serial_number=5c6e5fdadebfa89302000000010000000d000000",
        ),
        (
            "verify-cert @certs/czo-test-user.cer --trust @certs/czo-test-ca.pem NOW",
            "no-revocation-data",
            "issuer=(CA TEST), key_identifier=363043803e9a341c, address=http://ca-test.czo.gov.ua/download/crls/TestCSK-2021-Full.crl",
        ),
    ] {
        let Some(line) = spell(&dir, line) else {
            return;
        };
        let report = expect(&dir, &line, "indeterminate");
        let findings = report["findings"].as_array().unwrap();
        let finding = findings.iter().find(|each| each["code"] == code).unwrap();
        for (key, part) in fields
            .split(", ")
            .map(|field| field.split_once('=').unwrap())
        {
            assert!(
                finding[key].as_str().unwrap().contains(part),
                "{key}: {finding}"
            );
        }
    }
}

#[test]
fn trust_options_need_anchors() {
    let dir = Scratch::new();
    for option in [
        "--crl x",
        "--ocsp x",
        "--at 2024-06-01",
        "--no-revocation",
        "--allow-weak",
        "--online",
        "--allow-private-addresses",
    ] {
        dir.refused(&format!("verify-cms x {option}"), "--trust");
        dir.refused(&format!("verify-cert x --issuer x {option}"), "--trust");
    }
}
