//! OCSP responses, time-stamps and the attributes of CAdES, and validation over them. Nothing may
//! pass, since nobody has the key of the one anchor.
//!
//! The input is also what every server answers.

#![no_main]

use std::sync::LazyLock;

use bincurve::document::{Source, Validate};
use bincurve::pki::{FetchRequest, Message, Network, OcspResponse, Report, Trust};
use bincurve::x509::CertificateBuilder;
use bincurve::{Certificate, Curve, Issued, LoadOptions, OsRandom, Scheme, SigningKey, Time};
use bincurve_fuzz::accepted;

static TRUST: LazyLock<Trust> = LazyLock::new(|| {
    let key = SigningKey::generate(Scheme::Ecdsa, &Curve::K283).unwrap();
    let name = "CN=root".parse().unwrap();
    let root = CertificateBuilder::new(&name, &key.verifying_key(), Time::MIN..=Time::MAX);
    let mut trust = Trust::new();
    trust.add_anchor(root.self_signed(&key, &mut OsRandom).unwrap());
    trust
});

fn refused(report: &Report) {
    assert!(!report.is_valid());
    assert!(report.to_string().contains("reason: "));
    assert!(report.to_value().to_json().contains(r#""valid":false"#));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let now = "2024-06-01".parse().unwrap();
    let mut server = |_: &FetchRequest| Ok(input.to_vec());
    let network = &mut Network::new(&mut server, &mut OsRandom).unwrap();
    accepted(Issued::load(input));
    accepted(bincurve::inspect(input, &LoadOptions::new()));
    if let Some(response) = accepted(OcspResponse::load(input)) {
        let again = OcspResponse::from_der(response.as_der()).unwrap();
        assert_eq!(again.produced_at(), response.produced_at());
    }
    if let Some(all) = accepted(Certificate::load_all(input)) {
        refused(&TRUST.verify_certificate(&all[0], &all, now, Some(network)));
    }
    if let Ok(validation) = Validate::new(&TRUST).run(Source::bytes(input), None, now, None) {
        refused(validation.report());
    }
    if let Some((mut message, _)) = accepted(Message::load(input)) {
        if message.needs_content() {
            message.update(b"message\n");
        }
        refused(&TRUST.verify_cms(&message, now, Some(network)));
    }
});
