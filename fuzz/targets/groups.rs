//! GLS254 and the xs233 encodings: whatever decodes must encode to the same bytes.

#![no_main]

use bincurve::gls254::{self, Element, PublicKey, SecretKey, SecretScalar};
use bincurve::{Curve, Point, PointForm};
use bincurve_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for curve in [Curve::K233, Curve::B233] {
        if let Some(point) = accepted(Point::from_xs233(&curve, data)) {
            assert_eq!(point.to_xs233().unwrap(), data);
            let sec1 = point.to_bytes(PointForm::Uncompressed);
            assert_eq!(Point::from_bytes(&curve, &sec1), Ok(point));
        }
    }

    let elements: Result<Vec<_>, _> = data.chunks(32).map(Element::from_bytes).collect();
    let mut out = vec![0; data.len()];
    let batch = accepted(gls254::mul_many(&SecretScalar::from(1), data, &mut out));
    assert_eq!(batch.is_some(), elements.is_ok());
    assert!(batch.is_none() || out == data);

    if let Some((first, rest)) = data.split_at_checked(32) {
        if let Some(key) = accepted(PublicKey::from_bytes(first)) {
            assert!(accepted(key.verify(first, rest)).is_none());
        }
        if let Some(key) = accepted(SecretKey::from_bytes(first)) {
            key.public_key().verify(rest, &key.sign(rest)).unwrap();
        }
    }
});
