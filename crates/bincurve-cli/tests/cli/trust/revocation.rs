//! CRLs and OCSP answers from files.

use bincurve::x509::Reason::{Hold, KeyCompromise, RemoveFromCrl, Superseded};
use bincurve_testkit::to_hex;

use super::authority::{ANSWERS, CA, Maker, Pki, SIGNS, UNKNOWN};
use super::on_both;

on_both!(lists deltas_and_holds answers);

fn lists(pki: &Pki) {
    let check = |more: &str, expected| {
        pki.check(&format!("bes --crl root.crl --crl list {more}"), expected)
    };
    pki.list("list", "ca", [-1, 9], &[("user", -2, KeyCompromise)], &[]);
    check("", "failed revoked");
    check("--crl ca.crl", "failed revoked");
    check("--no-revocation", "failed revoked");
    check(&format!("--at {}", pki.day(-3)), "passed revoked-later");
    pki.list("list", "ca", [-5, -4], &[("user", -5, Superseded)], &[]);
    check("--crl ca.crl", "failed revoked");
    pki.list("list", "ca", [-1, 9], &[("other", -2, KeyCompromise)], &[]);
    check("", "passed");
    pki.list("list", "root", [-1, 9], &[("ca", -2, KeyCompromise)], &[]);
    check("--crl ca.crl", "failed revoked");

    pki.list("list", "ca", [-5, -1], &[], &[]);
    check("", "indeterminate revocation-data-stale");
    check(&format!("--at {}", pki.day(-1).plus_seconds(-1)), "passed");
    check(&format!("--at {}", pki.day(-1)), "indeterminate");

    // Another key, and then an ordinary user's, under the CA's name.
    pki.issue("ca+forged", "ca+forged", [-9, 9], &[CA]);
    pki.reissue("ca+user", "other", "ca", [-9, 9], &[SIGNS]);
    for signer in ["ca+forged", "ca+user", "other"] {
        pki.list("list", signer, [-1, 9], &[], &[]);
        check(
            &format!("--certs {signer}"),
            "indeterminate no-revocation-data",
        );
        pki.list("list", signer, [-1, 9], &[("user", -2, KeyCompromise)], &[]);
        check(&format!("--certs {signer} --crl ca.crl"), "passed");
    }

    pki.list("list", "ca", [21, 29], &[], &[]);
    check("", "indeterminate revocation-data-unusable");
    pki.add_stamp("t", "bes", "tsa");
    let later = format!("t --crl root.crl --crl list --at {}", pki.day(25));
    pki.check(&later, "indeterminate revocation-data-after-expiry");
    let keeps_expired = format!("180f{}", to_hex(b"20000101000000Z"));
    pki.list(
        "list",
        "ca",
        [21, 29],
        &[],
        &[("2.5.29.60", false, &keeps_expired)],
    );
    pki.check(&later, "passed");

    // An unknown critical extension, only CAs, only some reasons, and another distribution point.
    let scopes = ["30038201ff", "300483020640", "3007a005a003860178"];
    for extension in scopes
        .map(|scope| ("2.5.29.28", true, scope))
        .into_iter()
        .chain([UNKNOWN])
    {
        pki.list("list", "ca", [-1, 9], &[], &[extension]);
        check("", "indeterminate revocation-data-unusable");
    }
    pki.list(
        "list",
        "ca",
        [-1, 9],
        &[("user", -2, KeyCompromise)],
        &[UNKNOWN],
    );
    check("--crl ca.crl", "indeterminate revocation-in-doubt");

    pki.dir.ok("verify-cert ca.crl --issuer ca");
    pki.dir
        .invalid("verify-cert ca.crl --issuer root", "invalid");
}

fn deltas_and_holds(pki: &Pki) {
    let check = |more: &str, expected| pki.check(&format!("bes --crl root.crl {more}"), expected);
    let number = |value| ("2.5.29.20", false, value);
    let (first, over_first) = (
        [number("020101")],
        [number("020103"), ("2.5.29.27", true, "020101")],
    );
    pki.list("base", "ca", [-8, -6], &[], &first);
    pki.list("delta", "ca", [-1, 1], &[], &over_first);
    check("--crl base", "indeterminate revocation-data-stale");
    check("--crl delta", "indeterminate revocation-data-unusable");
    check("--crl base --crl delta", "passed");
    pki.list(
        "delta",
        "ca",
        [-1, 1],
        &[],
        &[number("020103"), ("2.5.29.27", true, "020102")],
    );
    check("--crl base --crl delta", "indeterminate");
    pki.list(
        "delta",
        "ca",
        [-1, 1],
        &[("user", -2, KeyCompromise)],
        &over_first,
    );
    check("--crl base --crl delta", "failed revoked");
    check("--crl ca.crl --crl delta", "failed revoked");

    pki.list("base", "ca", [-8, 6], &[("user", -8, Hold)], &first);
    pki.list(
        "delta",
        "ca",
        [-1, 1],
        &[("user", -2, RemoveFromCrl)],
        &over_first,
    );
    check("--crl base", "failed on-hold");
    check("--crl base --crl ca.crl", "passed");
    check("--crl base --crl delta", "passed");
    check(
        &format!("--crl base --crl delta --at {}", pki.day(-3)),
        "failed on-hold",
    );
    check(
        &format!("--crl base --crl delta --at {}", pki.day(2)),
        "indeterminate",
    );
    pki.list(
        "base",
        "ca",
        [-8, 6],
        &[("user", -8, KeyCompromise)],
        &first,
    );
    check("--crl base --crl delta", "failed revoked");
}

fn answers(pki: &Pki) {
    let check = |more: &str, expected| {
        pki.check(
            &format!("bes --crl root.crl --ocsp answer {more}"),
            expected,
        )
    };
    pki.issue("responder", "ca", [-9, 5], &[SIGNS, ANSWERS]);
    for signer in ["ca", "responder"] {
        pki.save_answer("answer", signer, None);
        check("", "passed");
        pki.dir.ok("verify-cert answer --issuer ca");
        pki.dir
            .invalid("verify-cert answer --issuer root", "invalid");
    }
    check(
        &format!("--at {}", pki.day(4)),
        "passed revocation-not-checked",
    );
    check(&format!("--at {}", pki.day(10)), "indeterminate expired");
    pki.save_answer("newer", "responder", Some(-1));
    check("--ocsp newer", "failed revoked");
    check("--ocsp newer --crl ca.crl", "failed revoked");
    check(
        &format!("--ocsp newer --at {}", pki.day(-2)),
        "passed revoked-later",
    );

    // Only a responder that is retired in good order is still believed about the past.
    let partial = ("2.5.29.28", true, "300483020640");
    for (day, reason, expected) in [
        (-1, Superseded, "indeterminate"),
        (1, KeyCompromise, "indeterminate"),
        (1, Superseded, "passed"),
    ] {
        pki.list(
            "list",
            "ca",
            [2, 9],
            &[("responder", day, reason)],
            &[partial],
        );
        pki.add_stamp("t", "bes", "tsa");
        pki.check(
            &format!(
                "t --crl root.crl --ocsp answer --crl list --at {}",
                pki.day(3)
            ),
            expected,
        );
    }

    pki.issue("expired", "ca", [-9, -1], &[SIGNS, ANSWERS]);
    pki.issue("of-root", "root", [-9, 9], &[SIGNS, ANSWERS]);
    pki.issue("ca+forged", "ca+forged", [-9, 9], &[CA]);
    pki.issue("of-forger", "ca+forged", [-9, 9], &[SIGNS, ANSWERS]);
    for signer in [
        "other",
        "user",
        "root",
        "expired",
        "of-root",
        "ca+forged",
        "of-forger",
    ] {
        pki.save_answer("answer", signer, None);
        check("", "indeterminate no-revocation-data");
        pki.save_answer("answer", signer, Some(-1));
        check("--crl ca.crl", "passed");
    }
    pki.save_answer("answer", "other", None);
    pki.dir.invalid("verify-cert answer --issuer ca", "invalid");
    pki.save_answer("answer", "ca", None);
    pki.sign("others", "other");
    pki.check(
        "others --crl root.crl --ocsp answer",
        "indeterminate no-revocation-data",
    );
}
