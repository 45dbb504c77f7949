//! The requests, certificates and lists that version 0.1.0 wrote, and the PDFs of 0.2.0.
//! Never regenerate one.

use crate::common::Scratch;

#[test]
fn certificates_requests_and_lists_are_read_whole() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/../bincurve/tests/stored");
    for owner in ["k283", "dstu"] {
        let dir = Scratch::new();
        let copy = |from: String, to| std::fs::copy(format!("{stored}/{from}"), dir.path(to));
        copy(format!("messages/{owner}.key"), "key").unwrap();
        for name in ["ca", "request", "issued", "crl"] {
            copy(format!("certificates/{owner}.{name}.pem"), name).unwrap();
        }
        let issued = dir.json("inspect issued --json");
        assert_eq!(issued["subject"], "C=UA, CN=Ганна");
        assert_eq!(
            [&issued["rnokpp"], &issued["edrpou"]],
            ["1234567890", "12345678"]
        );

        let check = "verify-cert issued --trust ca --at 2027-01-01";
        dir.ok(&format!("{check} --no-revocation"));
        let report = dir.run(&format!("{check} --crl crl")).fails(1, "");
        assert!(String::from_utf8(report).unwrap().contains("superseded"));

        dir.ok("make-cert --key key --issuer ca --request request -o again");
        assert_eq!(
            dir.json("inspect again --json")["subject"],
            issued["subject"]
        );
    }
}

#[test]
fn signed_pdfs_pass() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/../bincurve/tests/stored/pdf");
    let dir = Scratch::new();
    for name in ["root.pem", "root.crl", "two-signers.pdf", "x-long.pdf"] {
        std::fs::copy(format!("{stored}/{name}"), dir.path(name)).unwrap();
    }
    let check = |rest| {
        dir.json(&format!(
            "validate --trust root.pem --at 2027-01-03 --json {rest}"
        ))
    };
    let signers = &check("two-signers.pdf --crl root.crl")["signers"];
    assert_eq!(
        [0, 1].map(|at| &signers[at]["common_name"]),
        ["Anna", "Ганна"]
    );
    assert_eq!(check("x-long.pdf")["signers"][0]["level"], "x-long");
}
