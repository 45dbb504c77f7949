//! All else that the library parses: CMS, signatures, points, Zigbee certificates, integers and
//! names. A strict parser may accept only what its writer gives back.
//!
//! The input is a byte that picks a parser, a byte that picks a curve, and the data.

#![no_main]

use bincurve::document::{Source, Validate};
use bincurve::dstu::{self, ByteOrder};
use bincurve::pki::{Trust, Verdict};
use bincurve::{
    Curve, Explainer, Field, Hash, Point, PointForm, PublicKey, Scalar, Scheme, Signature,
    SignatureFile, SigningKey, Time, cms, ecqv, hex, zigbee,
};
use bincurve_fuzz::{accepted, curve};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [parser, index, data @ ..] = input else {
        return;
    };
    let parsers = [signed_data, signatures, points, implicit_certificates, text];
    parsers[usize::from(*parser) % parsers.len()](curve(*index), data);
});

fn generator(curve: &Curve) -> PublicKey {
    PublicKey::from_point(&curve.generator().unwrap()).unwrap()
}

fn signed_data(_: &Curve, data: &[u8]) {
    let nobody = Trust::new().allow_custom_curve(true);
    let mut validate = Validate::new(&nobody);
    (validate.signatures_only, validate.cms_only, validate.text) = (true, true, true);
    let content = accepted(cms::SignedData::load(data)).filter(cms::SignedData::is_detached);
    let content = content.map(|_| Source::bytes(b"message\n"));
    let Ok(validation) = validate.run(Source::bytes(data), content, Time::MIN, None) else {
        return;
    };
    let report = validation.report();
    assert!(!report.signers().is_empty() && report.verdict().is_none());
    if report.outcome() == Verdict::Passed {
        assert!(
            report
                .signers()
                .iter()
                .all(|signer| signer.certificate().is_some())
        );
    }
}

fn signatures(curve: &Curve, data: &[u8]) {
    if let Some(signature) = accepted(Signature::from_der(data)) {
        assert_eq!(*signature.to_der(), *data);
    }
    if let Some(signature) = accepted(Signature::from_raw(curve, data)) {
        assert_eq!(*signature.to_raw(curve).unwrap(), *data);
    }
    let ukrainian = SigningKey::from_bytes(Scheme::Dstu4145, curve, &[1]);
    let keys = [generator(curve).into()].into_iter();
    for key in keys.chain(ukrainian.map(|key| key.verifying_key())) {
        let Some(file) = accepted(SignatureFile::read(data, &key, None)) else {
            continue;
        };
        accepted(file.verify_prehashed(Some(Hash::Sha256), &[1; 32]));
        // It tries dozens of verifications, so it gets the cheapest curve.
        if curve.degree() == 113 {
            let mut explainer = Explainer::new(Hash::Sha256, data.len().is_multiple_of(2));
            explainer.update(data);
            explainer.explain(&file);
        }
    }
    if let Some(signature) = accepted(dstu::Signature::from_raw(data, ByteOrder::Big))
        && let Some(der) = accepted(signature.to_der(curve, ByteOrder::Big))
    {
        assert_eq!(
            dstu::Signature::from_der(&der, ByteOrder::Big),
            Ok(signature)
        );
    }
}

fn points(curve: &Curve, data: &[u8]) {
    if let Some(point) = accepted(Point::from_bytes(curve, data)) {
        let forms = [
            PointForm::Uncompressed,
            PointForm::Compressed,
            PointForm::Hybrid,
        ];
        assert!(forms.iter().any(|&form| *point.to_bytes(form) == *data));
    }
    if let Some(key) = accepted(dstu::PublicKey::from_bytes(curve, data, ByteOrder::Big)) {
        assert!(Point::from_coordinates(curve, &key.x(), &key.y()).is_ok());
    }
    let (x, y) = data.split_at(data.len() / 2);
    accepted(Point::from_coordinates(curve, x, y));
}

fn implicit_certificates(curve: &Curve, data: &[u8]) {
    if let Some(certificate) = accepted(zigbee::Certificate::from_bytes(data)) {
        assert_eq!(certificate.as_bytes(), data);
        accepted(certificate.extract(&generator(certificate.curve())));
    }
    if let [offset, certificate @ ..] = data {
        let layout = ecqv::Layout::new(Hash::Sha256, usize::from(*offset));
        accepted(layout.extract(&generator(curve), certificate));
    }
}

fn text(curve: &Curve, data: &[u8]) {
    if let Some(bytes) = accepted(hex::decode(data)) {
        assert_eq!(hex::decode(&hex::encode(&bytes)), Ok(bytes));
    }
    accepted(hex::decode_or_binary(data));
    let text = String::from_utf8_lossy(data);
    if let Some(scalar) = accepted(Scalar::parse(curve, data)) {
        assert_eq!(Scalar::from_bytes(curve, &scalar.to_bytes()), Ok(scalar));
    }
    accepted(text.parse::<Curve>());
    accepted(text.parse::<Hash>());
    accepted(text.parse::<PointForm>());
    accepted(text.parse::<ByteOrder>());
    if let Ok(exponents) = text
        .split(',')
        .map(str::parse)
        .collect::<Result<Vec<_>, _>>()
    {
        accepted(Field::new(&exponents));
    }
}
