//! Servers on the loopback address: honest, wrong, slow and endless.

use bincurve::x509::Crl;
use bincurve::x509::Reason::KeyCompromise;
use bincurve_testkit::cades;
use bincurve_testkit::server::{PROXY_VARIABLES, Reply};
use bincurve_testkit::to_hex;

use super::authority::{ANSWERS, Authority, Maker, Pki, SIGNS};
use super::{expect, on_both, run};
use crate::common::{PROGRAM, Run};

const ONLINE: &str = "--online --allow-private-addresses";

on_both!(fetching what_is_not_fetched bad_servers signing);

fn list(pki: &Authority, name: &str) -> Reply {
    Reply::Body(Crl::load(&pki.dir.read(name)).unwrap().as_der().to_vec())
}

fn serve_lists(pki: &Pki) {
    pki.serve("/root.crl", |pki, _| list(pki, "root.crl"));
    pki.serve("/ca.crl", |pki, _| list(pki, "ca.crl"));
}

fn serve_answer(pki: &Pki, signer: &'static str, revoked: Option<i64>) {
    pki.serve("/ca/ocsp", move |pki, request| {
        Reply::Body(pki.answer(request, [signer, "ca", "user"], revoked))
    });
}

fn fetching(pki: &Pki) {
    let check = |more: &str, expected| pki.check(&format!("bes {ONLINE} {more}"), expected);
    pki.issue(
        "responder",
        "ca",
        [-9, 9],
        &[SIGNS, ANSWERS, ("1.3.6.1.5.5.7.48.1.5", false, "0500")],
    );
    serve_answer(pki, "responder", None);
    pki.serve("/root/ocsp", |pki, request| {
        Reply::Body(pki.answer(request, ["root", "root", "ca"], None))
    });
    check("", "passed");
    assert_eq!(pki.server.take_requests(), ["/root/ocsp", "/ca/ocsp"]);
    pki.serve("/ca.cer", |pki, _| {
        Reply::Body(pki.certificate("ca").as_der().to_vec())
    });
    expect(
        &pki.dir,
        &format!("verify-cms bes --trust root {ONLINE}"),
        "passed",
    );

    pki.save_answer("old", "ca", None);
    serve_answer(pki, "responder", Some(-1));
    check("--ocsp old", "failed revoked");
    serve_answer(pki, "other", None);
    check("", "indeterminate no-revocation-data");

    pki.serve("/ca.crl", |_, _| Reply::Redirect("/moved".into()));
    pki.serve("/moved", |pki, _| list(pki, "ca.crl"));
    check("", "passed");
    pki.list("ca.crl", "ca", [-1, 9], &[("user", -1, KeyCompromise)], &[]);
    check("", "failed revoked");

    let uri = cades::element(0x86, &[format!("{}/delta", pki.server.url()).as_bytes()]);
    let points = [0xa0, 0xa0, 0x30, 0x30]
        .iter()
        .fold(uri, |inner, &tag| cades::element(tag, &[&inner]));
    let base = [
        ("2.5.29.20", false, "020101"),
        ("2.5.29.46", false, &to_hex(&points)),
    ];
    let delta = [
        ("2.5.29.20", false, "020102"),
        ("2.5.29.27", true, "020101"),
    ];
    pki.list("ca.crl", "ca", [-2, 9], &[], &base);
    check("", "indeterminate delta-unavailable");
    pki.check(
        "bes --crl root.crl --crl ca.crl",
        "passed delta-not-checked",
    );
    pki.serve("/delta", |pki, _| list(pki, "delta"));
    pki.list("delta", "ca", [-1, 1], &[], &delta);
    check("", "passed");
    pki.list(
        "delta",
        "ca",
        [-1, 1],
        &[("user", -1, KeyCompromise)],
        &delta,
    );
    check("", "failed revoked");
}

fn what_is_not_fetched(pki: &Pki) {
    serve_lists(pki);
    pki.check("bes --online", "indeterminate fetch-failed");
    run(&pki.dir, "verify-cms bes --trust root --online").fails(2, "--allow-private-addresses");
    pki.check(&format!("bes {ONLINE} --no-revocation"), "passed");
    // A user's own certificates name addresses of the user's choice.
    pki.issue("minted", "other", [-1, 1], &[SIGNS]);
    pki.sign("signed", "minted");
    pki.check(&format!("signed --certs other {ONLINE}"), "failed not-a-ca");
    assert_eq!(pki.server.take_requests(), [""; 0]);

    // The server stands in for a proxy too, and is then asked for whole addresses.
    let through_proxy = |more: &str| {
        let mut command = pki
            .dir
            .command(PROGRAM, &format!("verify-cert ca --trust root {more}"));
        for variable in PROXY_VARIABLES {
            command.env_remove(variable);
        }
        Run::of(command.env("HTTP_PROXY", pki.server.url()), b"").fails(2, "revocation");
        pki.server.take_requests()
    };
    assert_eq!(through_proxy("--online"), [""; 0]);
    assert_eq!(
        through_proxy(ONLINE)[0],
        format!("{}/root/ocsp", pki.server.url())
    );

    // A chain that never ends costs a few issuers, and no revocation data.
    pki.issue("n6", "n6", [-1, 1], &[SIGNS]);
    for i in (0..6).rev() {
        pki.issue(&format!("n{i}"), &format!("n{}", i + 1), [-1, 1], &[SIGNS]);
        pki.serve(&format!("/n{i}.cer"), move |pki, _| {
            Reply::Body(pki.certificate(&format!("n{i}")).as_der().to_vec())
        });
    }
    expect(
        &pki.dir,
        &format!("verify-cert n0 --trust root {ONLINE}"),
        "indeterminate no-path",
    );
    assert_eq!(
        pki.server.take_requests(),
        ["/n1.cer", "/n2.cer", "/n3.cer", "/n4.cer"]
    );
}

/// A way to fail, and the words that name it.
type Fault = (fn() -> Reply, &'static str);

const FAULTS: [Fault; 6] = [
    (|| Reply::Status(500), "status 500"),
    (
        || Reply::Body(b"<html>\x1b[2J</html>".to_vec()),
        "malformed",
    ),
    (|| Reply::Redirect("/loop".into()), "redirects"),
    (|| Reply::Endless, "limit"),
    (|| Reply::Silence, "timed out"),
    (|| Reply::Trickle, "timed out"),
];

fn bad_servers(pki: &Pki) {
    let sign = format!(
        "sign-cms --key user.key --cert user --tsa {}/tsa -o signed doc",
        pki.server.url()
    );
    // Only a server that never answers gets a short wait, so that a slow machine changes nothing.
    let wait = |words: &str| if words == "timed out" { 1 } else { 60 };
    let check = |words: &str| {
        let report = pki.check(
            &format!("bes --crl root.crl {ONLINE} --timeout {}", wait(words)),
            "indeterminate fetch-failed",
        );
        assert!(
            report["reasons"].to_string().contains(words),
            "{words}: {report}"
        );
    };
    pki.serve("/loop", |_, _| Reply::Redirect("/loop".into()));
    for (fault, words) in FAULTS {
        pki.serve("/ca/ocsp", move |_, _| fault());
        check(words);
        pki.serve("/tsa", move |_, _| fault());
        run(&pki.dir, &format!("{sign} --timeout {}", wait(words))).fails(2, words);
    }

    // The answer to another request.
    pki.serve("/ca/ocsp", |pki, request| {
        let mut request = request.to_vec();
        *request.last_mut().unwrap() ^= 1;
        Reply::Body(pki.answer(&request, ["ca", "ca", "user"], None))
    });
    let report = pki.check(
        &format!("bes --crl root.crl {ONLINE}"),
        "indeterminate fetch-failed",
    );
    assert!(report["reasons"].to_string().contains("nonce"));

    // The byte to change counts from the request's end: the nonce's last, or one of the digest.
    for (signer, byte, words) in [
        ("tsa", 4, "nonce"),
        ("tsa", 20, "other data"),
        ("other", 0, "timeStamping"),
    ] {
        pki.serve("/tsa", move |pki, request| {
            let mut request = request.to_vec();
            let from = request.len() - byte;
            request[from..]
                .iter_mut()
                .take(1)
                .for_each(|byte| *byte ^= 1);
            Reply::Body(cades::stamp_reply(&pki.token(&request, signer)))
        });
        run(&pki.dir, &sign).fails(2, words);
    }
    assert!(!pki.dir.path("signed").exists());
}

fn signing(pki: &Pki) {
    pki.serve("/tsa", |pki, request| {
        Reply::Body(cades::stamp_reply(&pki.token(request, "tsa")))
    });
    let sign = |more: &str| {
        run(
            &pki.dir,
            &format!(
                "sign-cms --key user.key --cert user --tsa {}/tsa {more} doc",
                pki.server.url()
            ),
        )
    };
    let later = |name: &str, expected| {
        expect(
            &pki.dir,
            &format!("verify-cms {name} --trust root --at {}", pki.day(100)),
            expected,
        )
    };
    sign("-o t").ok();
    assert_eq!(
        later("t --certs ca --no-revocation", "passed")["signers"][0]["level"],
        "t"
    );
    pki.dir.refused(
        "sign-cms --key user.key --cert user --level t -o none doc",
        "--tsa",
    );

    let long = "--level x-long --trust root --certs ca";
    sign(&format!("{long} -o none")).fails(2, "revocation");
    sign(&format!("{long} --no-revocation -o none")).fails(2, "revocation");
    sign("--level x-long -o none").fails(2, "--trust");
    sign(&format!("{long} --crl root.crl --crl ca.crl -o none"))
        .fails(2, "older than the time-stamp");
    pki.list("ca.crl", "ca", [0, 30], &[], &[]);
    sign(&format!("{long} --crl root.crl --crl ca.crl -o lists")).ok();
    serve_lists(pki);
    pki.issue(
        "responder",
        "ca",
        [-9, 9],
        &[SIGNS, ANSWERS, ("1.3.6.1.5.5.7.48.1.5", false, "0500")],
    );
    serve_answer(pki, "responder", None);
    sign(&format!("{long} {ONLINE} --detached -o answers")).ok();
    for name in ["lists", "answers --content doc"] {
        let report = later(name, "passed");
        assert_eq!(report["signers"][0]["level"], "x-long");
        assert!(!report["not_checked"].to_string().contains("references"));
    }
    serve_answer(pki, "responder", Some(-1));
    sign(&format!("{long} {ONLINE} -o none")).fails(1, "revoked");
    assert!(!pki.dir.path("none").exists());

    serve_answer(pki, "responder", None);
    let extend = format!(
        "extend t --level archive --tsa {}/tsa --trust root --certs ca",
        pki.server.url()
    );
    run(&pki.dir, &format!("{extend} -o none")).fails(2, "revocation");
    run(&pki.dir, &format!("{extend} {ONLINE} -o archive")).ok();
    assert_eq!(later("archive", "passed")["signers"][0]["level"], "archive");

    // A reference whose digest is spoilt. Only a DSTU 4145 signer has references.
    let message = pki.dir.read("lists");
    let hash = bincurve::Hash::Gost34311;
    for (der, expected) in [
        (pki.certificate("ca").as_der(), "failed reference-mismatch"),
        (
            Crl::load(&pki.dir.read("ca.crl")).unwrap().as_der(),
            "indeterminate reference-unmatched",
        ),
    ] {
        if pki.maker != Maker::Dstu {
            break;
        }
        let (digest, mut spoilt) = (hash.digest(der).unwrap(), message.clone());
        spoilt[message
            .windows(32)
            .position(|bytes| *bytes == *digest)
            .unwrap()] ^= 1;
        pki.dir.write("spoilt", spoilt);
        later("spoilt", expected);
    }

    if pki.maker == Maker::OpenSsl {
        pki.dir.write(
            "bundle",
            [pki.dir.read("root"), pki.dir.read("ca")].concat(),
        );
        pki.dir
            .openssl("cms -verify -cades -binary -inform DER -in lists -CAfile bundle");
        let message = pki.dir.read("t");
        pki.dir.write("value", cades::signature(&message));
        pki.dir
            .write("own", cades::last(cades::signer_info(&message), 4));
        pki.dir
            .openssl("ts -verify -data value -token_in -in own -CAfile root");
    }
}

#[test]
fn https_needs_a_trusted_server() {
    use std::io::{BufRead, BufReader};

    if bincurve_testkit::program("openssl").is_none() {
        return;
    }
    let pki = Pki::new(Maker::Dstu);
    for name in ["tls", "unrelated"] {
        pki.dir.openssl(&format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -out {name}"
        ));
    }
    let line = "s_server -WWW -accept 127.0.0.1:0 -cert tls -key tls.key";
    let mut server = pki.dir.command("openssl", line).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let address = lines.find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned()));
    let url = format!("https://{}/root.crl", address.unwrap_or_default());
    pki.serve("/root.crl", move |_, _| Reply::Redirect(url.clone()));
    let [trusted, untrusted] = ["tls", "unrelated"].map(|roots| {
        let mut command = pki
            .dir
            .command(PROGRAM, &format!("verify-cert ca --trust root {ONLINE}"));
        for variable in PROXY_VARIABLES.into_iter().chain(["SSL_CERT_DIR"]) {
            command.env_remove(variable);
        }
        Run::of(command.env("SSL_CERT_FILE", roots), b"")
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    trusted.ok();
    let report = String::from_utf8(untrusted.fails(2, "revocation")).unwrap();
    assert!(report.contains("peer certificate"), "{report}");
}
