//! What users may write, and what they are told when it cannot be used.

use std::fmt::Debug;

use bincurve_lab::{Curve, Error, Field, FieldRequest, MulRequest};
use serde_json::{Value, json};

use super::product;

#[track_caller]
fn refused(result: Result<impl Debug, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn fields_are_checked() {
    for (description, words) in [
        ("p=2^32-1,n=2,omega=3", "not an odd prime"),
        ("p=2", "not an odd prime"),
        ("p=0,n=2,omega=-0", "not below p"),
        ("p=2^31-1,n=6,omega=2", "root of degree 2"),
        ("p=2^31-1,n=5,omega=5", "5 divides n but not p - 1"),
        ("p=7,n=4,omega=3", "4 divides n but not p - 1"),
        ("p=7,n=3", "needs an omega"),
        ("p=7,n=3,omega=9", "not below p"),
        ("p=7,n=0", "from 1 to 32"),
        ("p=7,n=99999999999999999999999", "from 1 to 32"),
        ("p=2^521-1,n=2,omega=3", "at most 571 bits"),
        ("p=2^99999999999-1", "not a natural number"),
        ("p=1-2^3", "not a natural number"),
        ("p=7,p=11", "twice"),
        ("n=3,omega=2", "p is missing"),
        ("p=7,w=3", "none of p, n and omega"),
    ] {
        refused(Field::open(description), words);
    }
}

#[test]
fn a_field_is_found_again_by_its_name() {
    let field = Field::open("omega=2, n=7, p=268435399").unwrap();
    assert_eq!(field.name(), "p=2^28-57,n=7,omega=2");
    assert_eq!(
        Field::open(field.name()).unwrap().methods(),
        Field::open("oef-28-7").unwrap().methods()
    );
}

#[test]
fn operands_are_checked() {
    let field = Field::open("p=7,n=3,omega=2").unwrap();
    let run = |method, a| field.run(&FieldRequest::new(method, a));
    assert_eq!(run("oef-inv-cubic", "0,1").unwrap().to_string(), "0,0,4");
    assert_eq!(run("oef-reduce", "63,7,0x10").unwrap().to_string(), "0,0,2");
    refused(run("oef-reduce", "64"), "more than 6 bits");
    refused(run("oef-inv-im", "0,0,0"), "zero has no inverse");
    refused(run("oef-inv-subfield-table", "1,1"), "takes a constant");
    refused(run("oef-sqr", "1,2,3,4"), "4 coefficients");
    refused(run("oef-sqr", "7"), "not below p");
    refused(run("oef-sqr", "1,,2"), "not a natural number");
    refused(run("oef-inv-quadratic", "1"), "n = 2");
    refused(run("p224-sqr-limbs", "1"), "2^224");
}

#[test]
fn a_method_that_does_not_suit_says_why() {
    let run = |curve, method| {
        Curve::named(curve)
            .unwrap()
            .mul(&MulRequest::new(method, "3"))
    };
    refused(run("oef-57-3", "oef-ladder"), "Montgomery form");
    refused(run("oef-57-3", "oef-frobenius"), "a and b in GF(p)");
    refused(run("oef-57-3-montgomery", "oef-window"), "a = -3");
    refused(Curve::named("oef-57-4"), "oef-57-3");
    refused(Curve::named("secp234r1"), "secp224r1");
}

fn subfield_curve() -> Value {
    json!({
        "p": 7, "n": 3, "omega": 2, "a": -3, "b": 1,
        "generator": {"x": [6, 4, 4], "y": [4, 6, 6]}, "order": 19, "cofactor": 20,
    })
}

#[test]
fn definitions_are_checked() {
    for (key, value, words) in [
        ("b", json!(2), "singular"),
        ("b", json!(3), "not on the curve"),
        ("b", json!(1e30), "in quotes"),
        ("b", Value::Null, "`b`: it is missing"),
        ("b", json!([]), "0 coefficients"),
        (
            "generator",
            json!({"x": [6, 4, 4]}),
            "`generator.y`: it is missing",
        ),
        ("order", json!(17), "its order is not 17"),
        ("order", json!(18), "not an odd prime"),
        ("cofactor", json!(1), "Hasse"),
        ("montgomery", json!({"A": 1, "B": 1}), "Montgomery form"),
        ("montgomery", json!({"A": 1, "B": 0}), "Montgomery form"),
    ] {
        let mut definition = subfield_curve();
        definition[key] = value;
        refused(Curve::from_json(&definition.to_string()), words);
    }
    refused(Curve::from_json(r#"{"p": 3}"#), "p > 3");
}

#[test]
fn points_are_checked() {
    let curve = Curve::from_json(&subfield_curve().to_string()).unwrap();
    let run = |point: &str| {
        let mut request = MulRequest::new("oef-window", "2");
        request.point = Some(point.into());
        curve.mul(&request)
    };
    refused(run("0:1"), "its order is not 19");
    refused(run("0:2"), "not on the curve");
    refused(run("6,4,4"), "X:Y");
    // The cofactor is not the number of points over GF(p), so the trace cannot be guessed.
    refused(
        curve.mul(&MulRequest::new("oef-frobenius", "2")),
        "base_trace",
    );
}

#[test]
fn p224_takes_a_sec1_point() {
    let curve = Curve::named("secp224r1").unwrap();
    let hex = |c: Value| {
        format!(
            "{:056x}",
            c[0].as_str()
                .unwrap()
                .parse::<num_bigint::BigUint>()
                .unwrap()
        )
    };
    let [x, y] = product(&curve, &MulRequest::new("oef-window", "3")).map(hex);
    let mut request = MulRequest::new("oef-window", "5");
    request.point = Some(format!("04{x}{y}"));
    assert_eq!(
        product(&curve, &request),
        product(&curve, &MulRequest::new("oef-binary", "15"))
    );
    request.point = Some(format!("02{x}"));
    refused(curve.mul(&request), "uncompressed");
}
