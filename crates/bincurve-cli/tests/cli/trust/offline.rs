//! Paths, time-stamps and several signers.

use bincurve::x509::Reason::KeyCompromise;
use bincurve_testkit::cades;

use super::authority::{CA, Maker, Pki, SIGNS, SIGNS_AS_CA, STAMPS, UNKNOWN};
use super::{expect, on_both, run};

const LISTS: &str = "--crl root.crl --crl ca.crl";

on_both!(dates_and_usage paths forged_roots_and_loops time_stamps every_signer);

fn dates_and_usage(pki: &Pki) {
    let report = pki.check(&format!("bes {LISTS} -o out"), "passed");
    assert_eq!(
        report["signers"][0]["path"].to_string(),
        r#"["CN=user","CN=ca","CN=root"]"#
    );
    assert_eq!(report["signers"][0]["level"], "bes");
    assert_eq!(pki.dir.read("out"), pki.dir.read("doc"));
    pki.check("bes -o unwritten", "indeterminate no-revocation-data");
    assert!(!pki.dir.path("unwritten").exists());
    pki.check("bes --crl ca.crl", "indeterminate no-revocation-data");
    pki.check("bes --no-revocation", "passed revocation-waived");
    pki.check(&format!("bes {LISTS} --at {}", pki.day(20)), "passed");
    pki.check(
        &format!("bes {LISTS} --at {}", pki.day(20).plus_seconds(1)),
        "failed expired",
    );
    pki.check(
        &format!("bes {LISTS} --at {}", pki.day(-11)),
        "failed not-yet-valid",
    );
    pki.check(
        "bes --no-revocation --cert other",
        "failed required-signer-absent",
    );
    pki.check(
        "bes --no-revocation --content root",
        "failed signature-invalid",
    );

    for (extension, expected) in [
        (("2.5.29.15", true, "03020308"), "failed key-usage"),
        (UNKNOWN, "indeterminate unknown-critical-extension"),
        ((UNKNOWN.0, false, UNKNOWN.2), "passed"),
        (
            ("2.5.29.32", true, "300d300b06092a8624020101010202"),
            "passed",
        ),
    ] {
        pki.issue("odd", "ca", [-1, 1], &[extension]);
        pki.sign("signed", "odd");
        pki.check(&format!("signed {LISTS}"), expected);
    }
    assert_eq!(
        pki.server.take_requests(),
        [""; 0],
        "nothing is fetched unasked"
    );
}

fn paths(pki: &Pki) {
    let check = |line: &str, expected| {
        expect(
            &pki.dir,
            &format!("verify-cert {line} --no-revocation"),
            expected,
        )
    };
    check("user --trust root", "indeterminate no-path");
    check("user --trust ca", "passed");
    check("user --trust user", "passed");
    pki.dir
        .write("chain", [pki.dir.read("ca"), pki.dir.read("user")].concat());
    assert_eq!(check("chain --trust root", "passed")["subject"], "CN=user");

    let no_more_cas = ("2.5.29.19", true, "30060101ff020100");
    let names = ("2.5.29.30", false, "3009a00730058203612e62");
    for (days, extensions, expected) in [
        ([-9, 9], &[SIGNS_AS_CA][..], "failed not-a-ca"),
        ([-9, 9], &[("2.5.29.19", true, "3000")], "failed not-a-ca"),
        ([-9, 9], &[CA, SIGNS], "failed key-usage"),
        ([-9, -1], &[CA], "failed expired"),
        (
            [-9, 9],
            &[CA, UNKNOWN],
            "indeterminate unknown-critical-extension",
        ),
        ([-9, 9], &[CA, names], "passed"),
        (
            [-9, 9],
            &[CA, ("2.5.29.36", false, "3003800100")],
            "failed policy-constraints",
        ),
        ([-9, 9], &[no_more_cas], "passed"),
    ] {
        pki.reissue("ca+2", "ca", "root", days, extensions);
        check("user --trust root --certs ca+2", expected);
        check("user --trust root --certs ca+2 --certs ca", "passed");
        // An anchor is not held to its other extensions.
        let is_excused = expected.contains("critical") || expected.contains("policy");
        check(
            "user --trust ca+2",
            if is_excused {
                "passed anchor-not-checked"
            } else {
                expected
            },
        );
    }
    pki.issue("sub", "ca", [-9, 9], &[CA]);
    pki.issue("deep", "sub", [-9, 9], &[SIGNS]);
    check("deep --trust root --certs sub --certs ca", "passed");
    check(
        "deep --trust root --certs sub --certs ca+2",
        "failed path-too-long",
    );
    check("deep --trust ca+2 --certs sub", "failed path-too-long");
    check("sub --trust ca+2", "passed");

    let mut der = pki.certificate("user").as_der().to_vec();
    let name = der.windows(4).position(|text| text == b"user").unwrap();
    der[name] = b'U';
    pki.dir.write("altered", der);
    check(
        "altered --trust root --certs ca",
        "failed certificate-signature-invalid",
    );

    let small = if pki.maker == Maker::Dstu {
        "dstu4145-m163-pb"
    } else {
        "K-163"
    };
    pki.dir.ok(&format!("keygen --curve {small} -o weak.key"));
    pki.certify("weak", "root", [-9, 9], &[CA]);
    pki.issue("under", "weak", [-9, 9], &[SIGNS]);
    check("weak --trust root", "indeterminate weak");
    check("under --trust weak", "indeterminate weak");
    check(
        "under --trust root --certs weak --allow-weak",
        "passed weak-allowed",
    );
}

fn forged_roots_and_loops(pki: &Pki) {
    pki.issue("root+forged", "root+forged", [-9, 9], &[CA]);
    pki.issue("user+forged", "root+forged", [-9, 9], &[SIGNS]);
    pki.sign("forged", "user+forged");
    pki.check(
        "forged --certs root+forged --no-revocation",
        "indeterminate no-path",
    );
    pki.check("forged --no-revocation", "indeterminate no-path");
    pki.check("bes --certs root+forged --no-revocation", "passed");
    pki.sign("forged", "root+forged");
    pki.check("forged --no-revocation", "indeterminate no-path");

    pki.issue("a", "a", [-9, 9], &[CA]);
    pki.issue("b", "a", [-9, 9], &[CA]);
    pki.reissue("a+loop", "a", "b", [-9, 9], &[CA]);
    pki.issue("looped", "a", [-9, 9], &[SIGNS]);
    pki.sign("signed", "looped");
    pki.check(
        "signed --certs a+loop --certs b --no-revocation",
        "indeterminate no-path",
    );
    pki.reissue("b+out", "b", "root", [-9, 9], &[CA]);
    pki.check(
        "signed --certs a+loop --certs b --certs b+out --no-revocation",
        "passed",
    );
}

fn time_stamps(pki: &Pki) {
    let check = |line: &str, day, expected| {
        pki.check(&format!("{line} {LISTS} --at {}", pki.day(day)), expected)
    };
    pki.add_stamp("t", "bes", "tsa");
    check("t", 1, "passed");
    check("t", 100, "indeterminate revocation-data-stale");
    pki.list("ca.crl", "ca", [1, 30], &[], &[]);
    let signer = &check("t", 100, "passed")["signers"][0];
    assert_eq!(signer["level"], "t");
    assert!(signer["time_stamp"].is_string() && signer["time_stamp"] == signer["validation_time"]);
    check("bes", 100, "failed expired");
    check("t", 401, "indeterminate server-lapsed expired");
    run(
        &pki.dir,
        &format!("verify-cms t --trust root --certs ca --at {}", pki.day(401)),
    )
    .fails(2, "--at");

    for (day, expected) in [(-1, "failed revoked"), (1, "passed revoked-later")] {
        pki.list("list", "ca", [2, 9], &[("user", day, KeyCompromise)], &[]);
        check("t --crl list", 3, expected);
        check("bes --crl list", 3, "failed revoked");
    }
    for (day, expected) in [
        (-1, "failed revoked"),
        (1, "passed time-stamp-set-aside server-lapsed"),
    ] {
        pki.list("list", "root", [2, 9], &[("tsa", day, KeyCompromise)], &[]);
        check("t --crl list", 3, expected);
    }
    pki.list("late", "ca", [21, 200], &[], &[]);
    let line = format!("t --crl root.crl --crl late --at {}", pki.day(100));
    pki.check(&line, "indeterminate revocation-data-after-expiry");

    pki.issue(
        "lax",
        "root",
        [-9, 700],
        &[SIGNS, (STAMPS.0, false, STAMPS.2)],
    );
    pki.add_stamp("by-lax", "bes", "lax");
    check("by-lax", 100, "passed time-stamping-not-critical");
    for signer in ["other", "root"] {
        pki.add_stamp("wrong", "bes", signer);
        check("wrong", 1, "failed not-a-time-stamp-server");
        assert!(check("wrong", 100, "failed expired")["signers"][0]["time_stamp"].is_null());
    }
    pki.issue("tsa+early", "root", [1, 700], &[SIGNS, STAMPS]);
    pki.add_stamp("wrong", "bes", "tsa+early");
    check("wrong", 2, "failed not-yet-valid");
    pki.issue("tsa+forged", "tsa+forged", [-9, 700], &[SIGNS, STAMPS]);
    pki.add_stamp("wrong", "bes", "tsa+forged");
    check("wrong", 100, "indeterminate no-path expired");
    pki.add_stamp("both", "wrong", "tsa");
    check("both", 100, "passed time-stamp-set-aside no-path");

    let token = pki.stamp(&pki.dir.read("doc"), "tsa");
    for (oid, value, expected) in [
        (cades::TIME_STAMP, &token[..], "failed imprint-mismatch"),
        (
            cades::TIME_STAMP,
            &[0x30, 0],
            "passed time-stamp-set-aside malformed",
        ),
        (
            "1.2.840.113549.1.9.16.2.48",
            &token,
            "indeterminate unsupported",
        ),
        (UNKNOWN.0, &token, "passed attribute-not-checked"),
    ] {
        pki.dir.write(
            "wrong",
            cades::with_unsigned(&pki.dir.read("bes"), oid, value),
        );
        check("wrong", 1, expected);
        assert!(
            pki.dir
                .text("verify-cms wrong --signatures-only")
                .contains("not checked")
        );
    }
    pki.dir.write("alone", token);
    assert_eq!(
        check("--time-stamp alone --content doc", 1, "passed")["kind"],
        "time-stamp"
    );
    check(
        "--time-stamp alone --content root",
        1,
        "failed imprint-mismatch",
    );
    check("--time-stamp alone", 1, "passed stamped-data-not-checked");
    pki.dir
        .ok("verify-cms --signatures-only --time-stamp alone --content doc");
    pki.dir.invalid(
        "verify-cms --signatures-only --time-stamp alone --content root",
        "other data",
    );
}

/// Each signer and each countersigner must pass.
fn every_signer(pki: &Pki) {
    pki.issue("stranger", "stranger", [-9, 9], &[SIGNS]);
    for (signer, expected) in [("other", "passed"), ("stranger", "indeterminate no-path")] {
        pki.dir.ok(&format!(
            "sign-cms --key {signer}.key --cert {signer} --add-to bes -o {signer}.p7s"
        ));
        let report = pki.check(&format!("{signer}.p7s {LISTS}"), expected);
        assert_eq!(report["signers"].as_array().unwrap().len(), 2);
    }
    if pki.maker == Maker::OpenSsl {
        pki.dir.openssl(
            "cms -sign -md sha1 -binary -nodetach -in doc -signer user -inkey user.key -out weak",
        );
        pki.check(&format!("weak {LISTS}"), "indeterminate weak");
        pki.check(&format!("weak {LISTS} --allow-weak"), "passed weak-allowed");
        pki.dir.openssl("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:brainpoolP256r1 -nodes -subj /CN=prime -keyout prime.key -out prime");
        pki.issue("under", "prime", [-1, 1], &[SIGNS]);
        expect(
            &pki.dir,
            "verify-cert under --trust prime --no-revocation",
            "indeterminate unsupported",
        );
        return;
    }
    let message = pki.dir.read("bes");
    for (data, signer, expected) in [
        (cades::signature(&message), "other", "passed"),
        (
            cades::signature(&message),
            "stranger",
            "indeterminate no-path",
        ),
        (b"other data", "other", "failed signature-invalid"),
    ] {
        let counter = pki.countersign(data, signer);
        pki.dir.write(
            "countered",
            cades::with_unsigned(&message, cades::COUNTERSIGNATURE, &counter),
        );
        let report = pki.check(&format!("countered --certs {signer} {LISTS}"), expected);
        assert_eq!(
            report["signers"][0]["countersignatures"][0]["subject"],
            format!("CN={signer}")
        );
        assert!(
            pki.dir
                .text("verify-cms countered --signatures-only")
                .contains("not checked: a countersignature")
        );
    }
}
