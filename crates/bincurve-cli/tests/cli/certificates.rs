//! Requests, certificates, revocation lists and bundles, both ways with OpenSSL.

use bincurve_testkit::read_bytes;
use serde_json::json;

use crate::common::{Run, Scratch};

/// Adds a CA on `curve`, as `ca.key` and `ca`, and a `request` for `key`.
fn add_ca(dir: &Scratch, curve: &str) {
    dir.ok(&format!("keygen --curve {curve} -o ca.key"));
    dir.ok("make-cert --key ca.key --subject C=UA,CN=Корінь --ca -o ca");
    dir.ok("make-request --key key --subject C=UA,O=a\\,b,CN=Ганна -o request");
}

fn openssl_text(dir: &Scratch, line: &str) -> String {
    String::from_utf8(dir.openssl(line)).unwrap()
}

#[test]
fn openssl_accepts_what_we_issue() {
    for (curve, hash) in [
        ("K-233", "SHA256"),
        ("B-409", "SHA384"),
        ("K-571", "SHA512"),
    ] {
        let Some(dir) = Scratch::with_openssl(curve) else {
            return;
        };
        add_ca(&dir, curve);
        Run::of(
            &mut dir.command("openssl", "req -in request -verify -noout"),
            b"",
        )
        .warns("verify OK");
        let issue = "make-cert --key ca.key --issuer ca --request request";
        dir.ok(&format!("{issue} --not-after 2051-02-03T04:05:06+02:00 --crl-url http://ca.example/1 --ocsp-url http://ca.example/2 -o cert"));
        dir.ok(&format!("{issue} --usage time-stamping -o tsa"));
        dir.ok("make-crl --key ca.key --issuer ca --revoke tsa --reason key-compromise -o crl");
        let verify = "verify -x509_strict -check_ss_sig -CAfile ca";
        dir.openssl(&format!(
            "{verify} -CRLfile crl -crl_check -purpose smimesign cert"
        ));
        dir.openssl(&format!("{verify} -purpose timestampsign tsa"));
        let revoked = format!("{verify} -CRLfile crl -crl_check tsa");
        Run::of(&mut dir.command("openssl", &revoked), b"").fails(2, "certificate revoked");
        let text = openssl_text(
            &dir,
            "x509 -in cert -noout -text -nameopt utf8,sep_comma_plus_space",
        );
        let algorithm = format!("ecdsa-with-{hash}");
        for part in [
            "Feb  3 02:05:06 2051",
            "C=UA, O=a,b, CN=Ганна",
            "URI:http://ca.example/1",
            "OCSP - URI:http://ca.example/2",
            &algorithm,
        ] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
        assert!(openssl_text(&dir, "crl -in crl -noout -text").contains("Key Compromise"));
    }
}

#[test]
fn we_read_what_openssl_issues() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    add_ca(&dir, "B-233");
    dir.openssl("req -x509 -key ca.key -subj /CN=theirs -out theirs");
    dir.openssl(
        "req -new -key key -subj /CN=user -addext basicConstraints=CA:TRUE -outform DER -out csr",
    );
    dir.ok("make-cert --key ca.key --issuer theirs --request csr -o ours");
    dir.openssl("verify -CAfile theirs ours");
    assert_eq!(dir.json("inspect --json ours")["ca"], false);

    dir.openssl("x509 -req -in request -CA theirs -CAkey ca.key -set_serial 0x81 -out cert");
    dir.write("index", "");
    dir.write(
        "config",
        "[ca]\ndefault_ca=a\n[a]\ndatabase=index\ndefault_md=sha256\n",
    );
    let ca = "ca -config config -cert theirs -keyfile ca.key";
    dir.openssl(&format!("{ca} -revoke cert -crl_reason superseded"));
    dir.openssl(&format!("{ca} -gencrl -crldays 1 -out crl"));
    let entry = &dir.json("inspect --json crl")["entries"][0];
    assert_eq!(
        [&entry["serial_number"], &entry["reason"]],
        ["0081", "superseded"]
    );

    dir.openssl("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout p256.key -subj /CN=prime -out p256");
    dir.openssl("crl2pkcs7 -nocrl -certfile theirs -certfile cert -out chain.p7b");
    assert_eq!(dir.ok("pubkey chain.p7b"), dir.read("pub"));
    dir.ok("verify-cert chain.p7b --issuer theirs");
    dir.openssl("crl2pkcs7 -in crl -certfile p256 -certfile cert -outform DER -out mixed.p7b");
    let bundle = dir.json("inspect --json mixed.p7b");
    assert_eq!(
        [
            &bundle["count"],
            &bundle["usable"],
            &bundle["revocation_lists"][0]["count"]
        ],
        [2, 2, 1]
    );
    assert!(dir.text("inspect mixed.p7b").contains("CN=prime"));
    assert_eq!(
        dir.ok("convert mixed.p7b --to certs"),
        [dir.read("p256"), dir.read("cert")].concat()
    );
}

#[test]
fn a_dstu_authority_issues_and_revokes() {
    let dir = Scratch::with_keys("dstu4145-m257-pb");
    add_ca(&dir, "dstu4145-m431-pb");
    dir.ok("make-cert --key ca.key --issuer ca --request request --hash kupyna256 --usage sign,key-agreement --rnokpp 0123456789 --edrpou 00000001 -o cert");
    dir.ok("verify-cert cert --issuer ca");
    let cert = dir.json("inspect --json cert");
    assert_eq!(
        [&cert["rnokpp"], &cert["edrpou"]],
        ["0123456789", "00000001"]
    );
    assert_eq!(cert["usages"], json!(["sign", "key-agreement"]));
    assert_eq!(cert["signature_algorithm"], "dstu4145-with-kupyna256");
    // A new list takes the place of the old one, but of no certificate.
    dir.ok("make-crl --key ca.key --issuer ca -o crl");
    dir.ok("make-crl --key ca.key --issuer ca --revoke cert -o crl");
    dir.refused(
        "make-crl --key ca.key --issuer ca -o cert",
        "holds a key or a certificate",
    );
    assert_eq!(
        dir.json("inspect --json crl")["entries"][0]["serial_number"],
        cert["serial_number"]
    );
}

#[test]
fn mistakes_in_issuing_are_named() {
    let dir = Scratch::with_keys("K-283");
    add_ca(&dir, "K-283");
    dir.ok("make-cert --key key --subject CN=plain -o plain");
    dir.ok("make-request --key key --subject= -o nameless");
    let (own, issue) = (
        "make-cert --key key --subject CN=a",
        "make-cert --key ca.key --issuer ca --request",
    );
    for (line, cause) in [
        (
            "make-cert --key key --issuer ca --request request".into(),
            "not the private key of ca",
        ),
        (
            "make-crl --key ca.key --issuer ca --revoke plain".into(),
            "its issuer is \"CN=plain\"",
        ),
        (format!("{issue} nameless"), "--subject"),
        (
            format!("{issue} plain"),
            "expected a certificate request, found a certificate",
        ),
        (
            format!("{own} --not-before 2030-01-01 --not-after 2029-01-01"),
            "end before it starts",
        ),
        (format!("{own} --not-after 2030-02-30"), "real date"),
        (format!("{own} --hash gost34311"), "this hash with this key"),
        (format!("{own} --crl-url example"), "http://"),
        (format!("{own} --path-length 1"), "--ca"),
    ] {
        dir.refused(&line, cause);
    }
    dir.ok(&format!("{issue} nameless --subject CN=given"));
    dir.run("make-cert --key key --issuer plain --request request")
        .warns("not the certificate of a CA");
    let mut forged = bincurve::x509::Request::load(&dir.read("request"))
        .unwrap()
        .as_der()
        .to_vec();
    *forged.last_mut().unwrap() ^= 1;
    dir.write("forged", forged);
    dir.invalid(
        &format!("{issue} forged"),
        "the request's signature is invalid",
    );
}

#[test]
fn names_of_any_string_type_are_shown_and_compared() {
    let dir = Scratch::new();
    for name in ["thai", "universal-string", "two-string-types"] {
        let Some(file) = read_bytes(&format!("../faults/names/{name}.der")) else {
            return;
        };
        dir.write(name, file);
    }
    assert_eq!(dir.json("inspect --json thai")["subject"], "CN=สมศักดิ์");
    assert_eq!(
        dir.json("inspect --json universal-string")["subject"],
        "CN=Київ"
    );
    let run = dir.run("verify-cert two-string-types --issuer two-string-types");
    assert_eq!(
        (run.output.status.code(), run.stderr().as_str()),
        (Some(0), "")
    );
}

#[test]
fn files_of_other_formats_are_named() {
    let dir = Scratch::with_keys("dstu4145-m257-pb");
    let xml = "\u{feff}<?xml version=\"1.0\"?><Документ/>";
    let utf16: Vec<u8> = xml.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, name) in [
        (
            &b"PK\x03\x04\x0a\0mimetypeapplication/vnd.etsi.asic-e+zip"[..],
            "an ASiC container",
        ),
        (b"PK\x03\x04\x14\0\0\0", "a ZIP archive"),
        (b"%PDF-1.7\n%\xe2\xe3", "a PDF document"),
        (xml.as_bytes(), "an XML document"),
        (&utf16, "an XML document"),
        (
            b"<Signature xmlns=\"http://www.w3.org/2000/09/xmldsig#\"/>",
            "an XML document",
        ),
    ] {
        dir.write("file", file);
        dir.refused("verify-cms file", name);
    }
    dir.write("ocsp", b"\x30\x03\x0a\x01\x03");
    dir.refused("pubkey ocsp", "found an OCSP response");
    dir.write("wrapped", b"UA1_SIGN\0\x01\0\0\0\x30");
    dir.refused("pubkey wrapped", "transport wrapper");
    dir.ok("make-request --key key --subject CN=a -o request");
    dir.refused(
        "pubkey request",
        "`bincurve inspect FILE` shows its public key",
    );
    assert_eq!(
        dir.json("inspect --json request")["public_key"],
        dir.json("inspect --json pub")["public_key"]
    );
}
