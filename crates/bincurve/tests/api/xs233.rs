//! The encodings of c-xs233.

use bincurve::{Curve, Error, Point, PointForm, Result, Scalar, SecretScalar, available_backends};
use bincurve_testkit::{SeededRng, Value, hex, json, on_each_backend};

const _: fn(&Point) -> Result<[u8; 30]> = Point::to_xs233;
const _: fn(&Curve, &[u8]) -> Result<Point> = Point::from_xs233;

const GROUPS: [(&str, Curve); 2] = [("xsk233", Curve::K233), ("xsb233", Curve::B233)];

fn check_file(file: &Value, curve: &Curve) {
    let bytes = |value: &Value| hex(value.as_str().unwrap());
    let big_endian = |value: &Value| bytes(value).into_iter().rev().collect::<Vec<_>>();
    let secret = |value| SecretScalar::reduce(curve, &big_endian(value));
    let point = |value: &Value| Point::from_xs233(curve, &bytes(value)).unwrap();
    let check = |found: Result<Point>, value| {
        assert_eq!(found.unwrap().to_xs233().unwrap()[..], bytes(value));
    };
    let list = |value: &Value| {
        value
            .as_array()
            .filter(|list| !list.is_empty())
            .unwrap()
            .clone()
    };

    assert_eq!(curve.order()[..], bytes(&file["order_hex"]));
    for case in [list(&file["multiples"]), list(&file["valid"])].concat() {
        let sec1 = bytes(&case["sec1"]);
        assert_eq!(
            point(&case["element"]).to_bytes(PointForm::Uncompressed)[..],
            sec1
        );
        let encoded = Point::from_bytes(curve, &sec1).unwrap().to_xs233().unwrap();
        assert_eq!(encoded[..], bytes(&case["element"]));
    }
    for case in list(&file["invalid"]) {
        assert!(
            Point::from_xs233(curve, &bytes(&case["element"])).is_err(),
            "{case}"
        );
    }
    for case in file["multiples"].as_array().unwrap() {
        check(Point::mul_base(&secret(&case["scalar"])), &case["element"]);
    }
    for case in file["add"].as_array().unwrap() {
        check(point(&case["a"]).add(&point(&case["b"])), &case["sum"]);
    }
    for case in file["mul"].as_array().unwrap() {
        check(
            point(&case["element"]).mul(&secret(&case["scalar"])),
            &case["product"],
        );
    }
    for case in file["msm"].as_array().unwrap() {
        let public = |value| Scalar::reduce(curve, &big_endian(value));
        let scalars: Vec<_> = case["scalars"]
            .as_array()
            .unwrap()
            .iter()
            .map(public)
            .collect();
        let points: Vec<_> = list(&case["elements"]).iter().map(point).collect();
        check(curve.msm_vartime(&scalars, &points), &case["sum"]);
    }
}

#[test]
fn published_values() {
    let files = GROUPS.map(|(name, _)| json(&format!("groups/{name}.json")));
    let [Some(koblitz), Some(random)] = files else {
        return;
    };
    on_each_backend(available_backends(), || {
        check_file(&koblitz, &Curve::K233);
        check_file(&random, &Curve::B233);
    });
}

#[test]
fn whatever_decodes_is_in_the_subgroup() {
    let mut rng = SeededRng::new(233);
    for (_, curve) in GROUPS {
        let mut accepted = 0;
        for _ in 0..800 {
            let mut bytes = rng.bytes(30);
            bytes[29] &= 1;
            let Ok(point) = Point::from_xs233(&curve, &bytes) else {
                continue;
            };
            let sec1 = point.to_bytes(PointForm::Uncompressed);
            assert_eq!(Point::from_bytes(&curve, &sec1).unwrap(), point);
            assert_eq!(point.to_xs233().unwrap()[..], bytes);
            accepted += curve.cofactor();
        }
        assert!((640..960).contains(&accepted), "{curve}: {accepted}");
    }
}

#[test]
fn other_curves_are_refused() {
    let unsupported = |error| matches!(error, Error::Unsupported { .. });
    assert!(unsupported(
        Point::from_xs233(&Curve::K283, &[0; 30]).unwrap_err()
    ));
    assert!(unsupported(
        Curve::K163.generator().unwrap().to_xs233().unwrap_err()
    ));
}
