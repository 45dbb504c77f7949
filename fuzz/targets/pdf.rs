//! PDFs, read, described and signed. Nothing may pass, since nobody has the key of the one anchor.

#![no_main]

use std::sync::LazyLock;

use bincurve::document::{Sign, Signer, Source};
use bincurve::pki::Format;
use bincurve::x509::CertificateBuilder;
use bincurve::{Curve, OsRandom, Scheme, SigningKey, Time};
use bincurve_fuzz::{accepted, signed_file};

static SIGNER: LazyLock<Signer> = LazyLock::new(|| {
    let key = SigningKey::generate(Scheme::Ecdsa, &Curve::K233).unwrap();
    let name = "CN=signer".parse().unwrap();
    let own = CertificateBuilder::new(&name, &key.verifying_key(), Time::MIN..=Time::MAX);
    let certificate = own.self_signed(&key, &mut OsRandom).unwrap();
    Signer::new(key, &[certificate])
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if !input.starts_with(b"%PDF-") {
        return;
    }
    signed_file(input);

    let (mut sign, mut signed) = (Sign::new(&SIGNER), Vec::new());
    sign.format = Format::Pades;
    let now = "2026-06-01".parse().unwrap();
    match accepted(sign.run(&mut [Source::bytes(input)], None, &mut signed, now, None)) {
        Some(_) => assert!(signed.len() > input.len() && signed.starts_with(input)),
        None => assert!(signed.is_empty()),
    }
});
