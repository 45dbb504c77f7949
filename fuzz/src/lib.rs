//! What the fuzz targets share.

use std::fmt::Display;
use std::sync::LazyLock;

use bincurve::document::{Source, Validate};
use bincurve::pki::Trust;
use bincurve::x509::CertificateBuilder;
use bincurve::{Curve, LoadOptions, OsRandom, Scheme, SigningKey, Time};

/// The named curve that a byte stands for.
pub fn curve(byte: u8) -> &'static Curve {
    static ALL: LazyLock<Vec<Curve>> = LazyLock::new(|| Curve::all().collect());
    &ALL[usize::from(byte) % ALL.len()]
}

/// The value, if there is one. A refusal must come with a message.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result
        .inspect_err(|error| assert!(!error.to_string().is_empty()))
        .ok()
}

/// Validates and describes a signed file of any format, under an anchor whose key nobody has.
pub fn signed_file(input: &[u8]) {
    static TRUST: LazyLock<Trust> = LazyLock::new(|| {
        let key = SigningKey::generate(Scheme::Ecdsa, &Curve::K283).unwrap();
        let name = "CN=root".parse().unwrap();
        let root = CertificateBuilder::new(&name, &key.verifying_key(), Time::MIN..=Time::MAX);
        let mut trust = Trust::new();
        trust.add_anchor(root.self_signed(&key, &mut OsRandom).unwrap());
        trust
    });
    accepted(bincurve::inspect(input, &LoadOptions::new()));
    let mut validate = Validate::new(&TRUST);
    validate.extract = true;
    let now = "2026-06-01".parse().unwrap();
    if let Some(validation) = accepted(validate.run(Source::bytes(input), None, now, None)) {
        let report = validation.report();
        assert!(!report.is_valid() && validation.contents().is_empty());
        assert!(report.to_value().to_json().contains(r#""valid":false"#));
    }
}
