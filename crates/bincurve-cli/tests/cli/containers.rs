//! `sign-asic` and `sign-xml`, and what the other commands do with their files.

use crate::common::{PROGRAM, Scratch};

const SIGNER: &str = "--key key --cert cert";
const TRUST: &str = "--trust cert --no-revocation";

fn scratch() -> Scratch {
    let dir = Scratch::new();
    dir.ok("keygen --curve K-283 -o key");
    dir.ok("make-cert --key key --subject CN=Ганна -o cert");
    std::fs::create_dir(dir.path("in")).unwrap();
    dir.write("in/Акт№1.txt", "акт");
    dir.write("in/empty", "");
    dir.write("order.xml", "<order/>");
    dir
}

#[test]
fn a_container_is_signed_described_and_extracted() {
    let dir = scratch();
    for signature in ["xades", "cades"] {
        dir.ok(&format!(
            "sign-asic in/Акт№1.txt in/empty --signature {signature} {SIGNER} -o one"
        ));
        dir.ok(&format!("sign-asic --add-to one {SIGNER} -o two"));
        let report = dir.json(&format!(
            "validate two {TRUST} --json --extract {signature}"
        ));
        assert_eq!(report["format"], "asic-e");
        let document = serde_json::json!({"name": "Акт№1.txt", "size": 6, "signers": [1, 2]});
        assert_eq!(report["documents"][1], document);
        assert_eq!(
            dir.read(&format!("{signature}/Акт№1.txt")),
            "акт".as_bytes()
        );
        assert_eq!(dir.read(&format!("{signature}/empty")), b"");

        let described = dir.json("inspect two --json");
        assert_eq!(described["documents"], report["documents"]);
        assert_eq!(described["signers"][1]["subject"], "CN=Ганна");
        assert!(described["valid"].is_null());
    }
    let refused =
        |line: &str, cause| dir.refused(&format!("sign-asic {line} {SIGNER} -o out"), cause);
    refused("--add-to one --signature xades", "other kind of signature");
    refused("--add-to one --simple", "cannot become ASiC-S");
    refused("--add-to one order.xml", "holds its documents");
    refused("--simple order.xml in/empty", "ASiC-S holds one");
    refused("order.xml in/../order.xml", "two documents have that name");
    refused("in", "folder");
    refused("absent", "absent");
    assert!(!dir.path("out").exists());

    dir.write("cut", &dir.read("one")[..200]);
    let described = dir.run("inspect cut").fails(2, "cannot be read");
    assert!(String::from_utf8_lossy(&described).contains("cut short"));
}

#[test]
fn a_container_takes_more_files_than_can_be_open() {
    let dir = scratch();
    (0..100).for_each(|number| dir.write(&format!("in/{number}"), "text"));
    dir.shell(&format!(
        "ulimit -n 32; '{PROGRAM}' sign-asic in/* {SIGNER} -o many"
    ))
    .ok();
    let report = dir.json(&format!("validate many {TRUST} --json"));
    assert_eq!(report["documents"].as_array().unwrap().len(), 102);
}

#[test]
fn a_detached_signature_finds_its_document_in_its_own_folder_only() {
    let dir = scratch();
    dir.ok(&format!(
        "sign-xml --detached in/Акт№1.txt {SIGNER} -o in/signature.xml"
    ));
    dir.ok(&format!("validate in/signature.xml {TRUST}"));
    assert_eq!(
        dir.json("inspect in/signature.xml --json")["signers"][0]["detached_documents"][0],
        "Акт№1.txt"
    );

    dir.write("moved.xml", dir.read("in/signature.xml"));
    let status = |line: &str| {
        dir.run(&format!("validate {line} {TRUST}"))
            .output
            .status
            .code()
    };
    assert_eq!(status("moved.xml"), Some(2));
    assert_eq!(status("moved.xml --content in/Акт№1.txt"), Some(0));
    assert_eq!(status("moved.xml --content order.xml"), Some(1));
    dir.invalid(
        &format!("sign-xml order.xml --add-to moved.xml {SIGNER} -o out"),
        "changed",
    );
}

#[test]
fn xml_is_signed_from_a_pipe() {
    let dir = scratch();
    let signed = dir
        .feed(&format!("sign-xml {SIGNER} -o -"), b"<order/>")
        .ok();
    dir.write("signed.xml", signed);
    dir.ok(&format!("validate signed.xml {TRUST} --extract out"));
    assert_eq!(dir.read("out/signed.xml"), b"<order></order>");
    dir.refused(&format!("sign-xml in/Акт№1.txt {SIGNER} -o out.xml"), "XML");
}

#[test]
fn a_signer_is_added_only_to_xml_that_has_one() {
    let dir = scratch();
    let sign = |rest| format!("sign-xml {SIGNER} {rest}");
    dir.refused(&sign("--add-to order.xml -o out"), "no signature");
    dir.refused(
        &sign("--add-to in/empty --detached order.xml -o out"),
        "XML",
    );
    let first = dir.ok(&sign("order.xml -o -"));
    dir.feed(&sign("--add-to - -o out"), &first).ok();
    let report = dir.json(&format!("validate out {TRUST} --json"));
    assert_eq!(report["signers"].as_array().unwrap().len(), 2);
}
