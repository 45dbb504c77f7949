//! Input that cannot be used, and methods that do not suit.

use bincurve::PointForm;
use bincurve_lab::{Curve, Error, Field, FieldRequest, Method, MulRequest};
use serde_json::json;

use super::{encoded, multiple};

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn an_unsuited_method_says_why() {
    for (curve, method, why) in [
        ("B-163", "tnaf", "b = 1"),
        ("B-163", "ladder-short-b", "64 bits"),
        ("c2pnb176v1", "halve-and-add", "odd m"),
        ("c2pnb176v1", "x-jsf", "odd m"),
        ("c2pnb176v1", "solve-basic", "odd m"),
        ("c2tnb431r1", "comb-halving", "8 divides the cofactor"),
        ("K-163", "sqrt-trinomial", "trinomial"),
        ("sect239k1", "reduce-blocks", "whole words below"),
        ("P-224", "wnaf", "GF(2^m)"),
    ] {
        let (curve, method) = (Curve::named(curve).unwrap(), Method::named(method).unwrap());
        refused(curve.check(method), why);
        assert!(!curve.methods().contains(&method));
    }
}

#[test]
fn suitability_follows_the_window() {
    let field = Field::open("65,18,0").unwrap();
    let mut request = FieldRequest::new("reduce-blocks", "20000000000000000");
    refused(field.run(&request), "64-bit words");
    request.window = Some(8);
    assert_eq!(
        field.run(&request).unwrap().to_string(),
        "000000000000040001"
    );
    request.window = Some(24);
    refused(field.run(&request), "a power of two from 8 to 64");
}

#[test]
fn bad_names_and_requests() {
    refused(Curve::named("sect163k2"), "did you mean");
    refused(Curve::named("dstu257"), "did you mean `dstu4145-m257-pb`");
    refused(Curve::open("missing.json"), "missing.json");
    let curve = Curve::named("K-233").unwrap();
    let changed = |method, change: fn(&mut MulRequest)| {
        let mut request = MulRequest::new(method, "5");
        change(&mut request);
        curve.mul(&request)
    };
    refused(changed("wanf", |_| ()), "did you mean `wnaf`");
    refused(changed("trace", |_| ()), "field operation");
    refused(changed("jsf", |_| ()), "second scalar");
    refused(
        changed("naf", |request| request.scalar2 = Some("1".into())),
        "kP alone",
    );
    refused(
        changed("naf", |request| request.window = Some(3)),
        "has none",
    );
    refused(
        changed("wnaf", |request| request.window = Some(9)),
        "2 to 8",
    );
    for scalar in ["", "-", "--1", "-+1", "0x-1", "0x", "1e5", "1_0", "ff"] {
        refused(curve.mul(&MulRequest::new("naf", scalar)), "not an integer");
    }
}

#[test]
fn bad_points() {
    let curve = Curve::named("K-233").unwrap();
    let (zero, good) = (
        "00".repeat(30),
        encoded(&multiple("K-233", "1"), PointForm::Hybrid),
    );
    let one = format!("{}01", &zero[2..]);
    for (point, why) in [
        (format!("04{zero}{one}"), "outside the subgroup"),
        (format!("04{one}{zero}"), "outside the subgroup"),
        (format!("04{zero}{zero}"), "not on sect233k1"),
        (format!("02{}", "ff".repeat(30)), "more bits"),
        (
            format!(
                "{}{}",
                if good.starts_with("06") { "07" } else { "06" },
                &good[2..]
            ),
            "contradicts",
        ),
        (good[..good.len() - 2].into(), "30 bytes"),
        (good[1..].into(), "odd number"),
        ("04zz".into(), "hex digit"),
    ] {
        let mut request = MulRequest::new("halve-and-add", "5");
        request.point = Some(point);
        refused(curve.mul(&request), why);
    }
}

#[test]
fn bad_fields_and_operands() {
    for (field, why) in [
        ("167,5,0", "irreducible"),
        ("6,167,0", "descend"),
        ("167,x,0", "exponent"),
        ("999,1,0", "576"),
    ] {
        refused(Field::open(field), why);
    }
    let run = |method, a| {
        Field::open("7, 1, 0")
            .unwrap()
            .run(&FieldRequest::new(method, a))
    };
    refused(run("inv-euclid", "0"), "zero");
    refused(run("solve-taverne", "1"), "trace is 1");
    refused(run("sqr-table", "80"), "degree 7");
    refused(run("reduce-words", "2000"), "degree 13");
    refused(run("mul-table", "1"), "takes 2");
    refused(run("naf", "1"), "point multiplication");
}

#[test]
fn each_published_definition_loads_unless_it_is_faulty() {
    let Some(file) = bincurve_testkit::json("../curves/binary.json") else {
        return;
    };
    for definition in file["curves"].as_array().unwrap() {
        let (name, loaded) = (
            definition["name"].as_str().unwrap(),
            Curve::from_json(&definition.to_string()),
        );
        assert_eq!(
            loaded.is_ok(),
            definition["failed_checks"] == json!([]),
            "{name}"
        );
        if let Ok(curve) = loaded {
            let request = MulRequest::new("ladder", "123456789");
            assert_eq!(
                curve.mul(&request).unwrap().y,
                Curve::named(name).unwrap().mul(&request).unwrap().y
            );
        }
    }
}

#[test]
fn bad_definitions() {
    let good =
        json!({"poly": [5, 2, 0], "a": "1", "b": "1", "gx": "8", "gy": "17", "n": "b", "h": "2"});
    assert_eq!(
        Curve::from_json(&good.to_string()).unwrap().name(),
        "custom"
    );
    for (key, value, why) in [
        ("poly", json!([]), "polynomial"),
        ("poly", json!("5,2,0"), "list of exponents"),
        ("m", json!(7), "first exponent"),
        ("a", json!(1), "hex digits"),
        ("b", json!("0"), "singular"),
        ("gy", json!("16"), "not on the curve"),
        ("gx", json!("28"), "more than 5 bits"),
        ("n", json!("d"), "order"),
    ] {
        let mut bad = good.clone();
        bad[key] = value;
        refused(Curve::from_json(&bad.to_string()), why);
    }
    refused(Curve::from_json("[1"), "not JSON");
    refused(Curve::from_json("[1]"), "`poly`");
}

#[test]
fn a_changed_copy_of_a_method_is_refused() {
    let curve = bincurve_lab::Curve::named("K-163").unwrap();
    for &(mut method) in curve.methods() {
        assert_eq!(curve.check(&method), Ok(()));
        method.name = "mine";
        let error = curve.check(&method).unwrap_err().to_string();
        assert!(error.contains("not one of the lab's"), "{error}");
    }
}

#[test]
fn a_wrong_cofactor_is_refused() {
    let json = r#"{"poly":[11,2,0],"a":"611","b":"365","gx":"28","gy":"5de","n":"1d","h":"44"}"#;
    refused(
        Curve::from_json(json),
        "the cofactor is not that of the curve",
    );
}

#[test]
fn a_curve_file_may_have_1_mib_and_no_more() {
    let path = format!("{}/large.json", env!("CARGO_TARGET_TMPDIR"));
    let json =
        r#"{"poly": [5, 2, 0], "a": "1", "b": "1", "gx": "8", "gy": "17", "n": "b", "h": "2"}"#;
    let open = |size: usize| {
        std::fs::write(&path, json.to_owned() + &" ".repeat(size - json.len())).unwrap();
        Curve::open(&path)
    };
    assert!(open(1 << 20).is_ok());
    refused(open((1 << 20) + 1), "limit of 1 MiB");
}
