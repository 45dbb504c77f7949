//! Files that EU DSS signed, and the state's examples.

use bincurve::Certificate;
use bincurve::document::{Source, Validate};
use bincurve::pki::{Level, Report, Trust, Verdict};
use bincurve::x509::Crl;
use bincurve_testkit::{read_bytes, vectors};

use super::world::{World, between};

fn judge(trust: &Trust, file: &[u8], content: Option<&[u8]>, at: &str) -> Report {
    let (file, content) = (Source::bytes(file), content.map(Source::bytes));
    let validation = Validate::new(trust).run(file, content, at.parse().unwrap(), None);
    validation.unwrap().report().clone()
}

#[test]
fn the_files_of_eu_dss_pass_at_their_levels() {
    let read = |name: String| read_bytes(&format!("containers/{name}"));
    for key in ["k283", "p256"] {
        let Some(anchor) = read(format!("{key}-ca.pem")) else {
            return;
        };
        let mut trust = Trust::new();
        trust.add_anchor(Certificate::load(&anchor).unwrap());
        for (name, level) in [("lta", Level::Archive), ("b", Level::Bes)] {
            for (ending, format) in [
                ("xades.xml", "xades"),
                ("xades.asics", "asic-s"),
                ("cades.asics", "asic-s"),
                ("xades.asice", "asic-e"),
                ("cades.asice", "asic-e"),
            ] {
                let file = read(format!("{key}-{name}-{ending}")).unwrap();
                let report = judge(&trust, &file, None, "2027-01-03");
                assert!(report.is_valid(), "{key}-{name}-{ending}: {report}");
                assert_eq!(report.format().unwrap().name(), format);
                assert_eq!(report.signers()[0].level(), Some(level));
            }
            trust.add_crl(Crl::load(&read(format!("{key}-ca.crl")).unwrap()).unwrap());
        }
    }
}

#[test]
fn the_state_s_examples_have_their_verdicts() {
    let read = |name: &str| read_bytes(&format!("ukraine/{name}")).unwrap();
    if vectors().is_none() {
        return;
    }
    let certificate = |name| Certificate::load(&read(&format!("certs/czo-test-{name}"))).unwrap();
    let mut state = Trust::new();
    state.add_anchor(certificate("root.pem"));
    state.add_certificate(certificate("ca.pem"));
    state.add_certificate(certificate("tsa.cer"));

    let (basic, archived) = (
        read("xades/czo-xades-bb-gost.xml"),
        read("xades/czo-xades-blta-kupyna.xml"),
    );
    assert!(judge(&state.clone().revocation(false), &basic, None, "2024-06-01").is_valid());
    let verdict = judge(&state, &archived, None, "2024-06-01").verdict();
    assert_eq!(verdict, Some(Verdict::Indeterminate));

    let (detached, document) = (
        read("xades/czo-xades-bt-kupyna-2026-detached.xml"),
        read("xades/Test.xml"),
    );
    for (file, content, verdict) in [
        (&detached, Some(&document[..]), Verdict::Indeterminate),
        (&detached, Some(&document[1..]), Verdict::Failed),
        (
            &read("xades/assembled-xades.asice"),
            None,
            Verdict::Indeterminate,
        ),
    ] {
        let report = judge(&state, file, content, "2026-06-01");
        assert_eq!(report.verdict(), Some(verdict), "{report}");
        assert_eq!(
            report.signers()[0].certificate().unwrap().rnokpp(),
            Some("1234567892")
        );
    }

    state.add_anchor(certificate("ca.pem"));
    let report = judge(&state, &archived, None, "2024-06-01");
    assert!(
        report.is_valid() && report.signers()[0].archive_time_stamp().is_some(),
        "{report}"
    );
}

#[test]
fn our_signature_has_the_form_of_the_state_s() {
    let Some(example) = read_bytes("ukraine/xades/czo-xades-bb-gost.xml") else {
        return;
    };
    let example = String::from_utf8(example).unwrap();
    let ours = World::new().signed_xml("<ServiceStatusList>\n</ServiceStatusList>");
    let tags = |xml: &str| -> Vec<String> {
        let xml = xml.replace(between(xml, "id-", "\"").trim_end_matches('"'), "ID");
        let signature = between(&xml, "<ds:Signature ", "</ds:Signature>");
        signature
            .split('<')
            .map(|tag| tag.split('>').next().unwrap().into())
            .collect()
    };
    assert_eq!(tags(&ours), tags(&example));
    let digest = |xml| between(xml, "<ds:DigestValue>", "=");
    assert_eq!(digest(&ours), digest(&example));
    let value = |xml| between(xml, "<ds:SignatureValue>", "</").len();
    assert_eq!(value(&ours), value(&example));
}
