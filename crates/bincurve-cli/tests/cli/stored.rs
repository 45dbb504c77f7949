//! The requests, certificates and lists that version 0.1.0 wrote. Never regenerate one.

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
