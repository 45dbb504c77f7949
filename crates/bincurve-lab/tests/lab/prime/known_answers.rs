use std::collections::BTreeSet;

use bincurve_lab::{Curve, Field, FieldRequest, MulRequest};
use bincurve_testkit::cavp;
use num_bigint::BigUint;
use serde_json::json;

use super::{point_methods, product};

#[test]
fn every_method_gives_the_known_multiples() {
    let Some(file) = bincurve_testkit::json("../curves/extension.json") else {
        return;
    };
    let (definitions, mut used) = (file["curves"].as_array().unwrap(), BTreeSet::new());
    assert_eq!(definitions.len(), 13);
    for definition in definitions {
        let curve = Curve::named(definition["name"].as_str().unwrap()).unwrap();
        let from_file = Curve::from_json(&definition.to_string()).unwrap();
        assert_eq!(from_file.methods(), curve.methods());
        let subfield = definition["kind"] == "subfield";
        assert_eq!(point_methods(&curve).len(), if subfield { 8 } else { 6 });
        for known in definition["multiples"].as_array().unwrap() {
            let (k, expected) = (
                known["k"].as_str().unwrap(),
                [known["x"].clone(), known["y"].clone()],
            );
            for method in point_methods(&curve) {
                assert_eq!(
                    product(&curve, &MulRequest::new(method.name, k)),
                    expected,
                    "{curve:?} {}",
                    method.name
                );
                used.insert(method.name);
            }
            assert_eq!(
                product(&from_file, &MulRequest::new("oef-window", k)),
                expected
            );
        }
    }
    assert_eq!(used.len(), 8);
}

/// The multiples are from PARI/GP's `ellmul`.
#[test]
fn every_method_gives_the_multiples_on_the_montgomery_curve() {
    let curve = Curve::named("oef-57-3-montgomery").unwrap();
    let known = [
        (
            "2147483647",
            [
                "128351327367531364",
                "124097938781634910",
                "110722549844462730",
            ],
            [
                "12346045899628070",
                "25686670960597872",
                "40094403083365904",
            ],
        ),
        (
            "219134833970768616750821499237568233117703730796953",
            [
                "88790506574136999",
                "90415166516035607",
                "45975461648700383",
            ],
            ["8560255059649567", "10070454809472904", "75964869327306472"],
        ),
    ];
    assert!(
        point_methods(&curve)
            .iter()
            .any(|method| method.name == "oef-ladder")
    );
    for (k, x, y) in known {
        for method in point_methods(&curve) {
            assert_eq!(
                product(&curve, &MulRequest::new(method.name, k)),
                [json!(x), json!(y)],
                "{}",
                method.name
            );
        }
    }
}

#[test]
fn p224_gives_the_cavp_key_pairs() {
    let Some(text) = bincurve_testkit::read("nist-cavp/KeyPair.rsp") else {
        return;
    };
    let records: Vec<_> = cavp::parse(&text)
        .into_iter()
        .filter(|record| record.section == "P-224")
        .collect();
    assert_eq!(records.len(), 10);
    let (curve, field) = (
        Curve::named("p-224").unwrap(),
        Field::open("P-224").unwrap(),
    );
    let p = (BigUint::from(1u8) << 224u8) - (1u128 << 96) + 1u8;
    for record in records {
        let [d, x, y] = ["d", "Qx", "Qy"].map(|key| BigUint::from_bytes_be(&record.bytes(key)));
        for method in point_methods(&curve) {
            let found = product(&curve, &MulRequest::new(method.name, d.to_string()));
            assert_eq!(
                found,
                [&x, &y].map(|c| json!([c.to_string()])),
                "{}",
                method.name
            );
        }
        for method in field.methods().iter().filter(|method| method.operands == 2) {
            let mut request = FieldRequest::new(method.name, x.to_string());
            request.b = Some(format!("{y:#x}"));
            assert_eq!(
                field.run(&request).unwrap().result.to_string(),
                (&x * &y % &p).to_string()
            );
        }
    }
}

#[test]
fn the_window_table_costs_what_the_paper_says() {
    let curve = Curve::named("oef-57-3").unwrap();
    for w in 2..=7 {
        let mut request = MulRequest::new("oef-window", "123456789");
        request.window = Some(w);
        let (cost, w) = (curve.mul(&request).unwrap().precompute, u64::from(w));
        let half = 1 << (w - 1);
        let counted = (cost.inversions, cost.multiplications, cost.squarings);
        assert_eq!(counted, (w, 5 * half + 2 * w - 10, half + 2 * w - 3));
    }
}

#[test]
fn a_ladder_step_costs_six_multiplications_and_four_squarings() {
    let curve = Curve::named("oef-57-3-montgomery").unwrap();
    let [short, long] =
        ["0xff", "0x100"].map(|k| curve.mul(&MulRequest::new("oef-ladder", k)).unwrap().counts);
    assert_eq!(
        (
            long.multiplications - short.multiplications,
            long.squarings - short.squarings
        ),
        (6, 4)
    );
}

#[test]
fn frobenius_expansion_doubles_about_as_often_as_p_has_bits() {
    let request = MulRequest::new("oef-frobenius", BigUint::from(3u8).pow(200).to_string());
    let counts = Curve::named("oef-28-7-subfield")
        .unwrap()
        .mul(&request)
        .unwrap()
        .counts;
    assert!((26..=31).contains(&counts.get("doublings")), "{counts}");
    assert_eq!(counts.get("frobenius_maps"), 12);
}

#[test]
fn multipliers_make_the_products_and_reductions_of_the_paper() {
    let field = Field::open("oef-28-6").unwrap();
    let costs = [
        ("reduce-each", 36, 36),
        ("accumulate", 36, 6),
        ("karatsuba-words", 21, 6),
        ("karatsuba-blocks", 27, 6),
    ];
    for (name, products, reductions) in costs {
        let mut request = FieldRequest::new(format!("oef-mul-{name}"), "1,2,3,4,5,6");
        request.b = Some("0,-1".into());
        let report = field.run(&request).unwrap();
        assert_eq!(
            report.to_string(),
            "268435279,268435290,268435289,268435288,268435287,268435286"
        );
        let counted =
            ["subfield_multiplications", "reductions"].map(|name| report.counts.get(name));
        assert_eq!(counted, [products, reductions], "{name}");
    }
}

#[test]
fn a_trace_shows_each_point_operation() {
    let mut request = MulRequest::new("oef-binary", "5");
    request.trace = true;
    let report = Curve::named("oef-32-5").unwrap().mul(&request).unwrap();
    let trace = report.trace.unwrap();
    assert_eq!(
        trace.iter().map(|step| step.op).collect::<Vec<_>>(),
        ["double", "double", "add"]
    );
    assert_eq!(
        trace[2].coordinates,
        [("x", report.x.unwrap()), ("y", report.y.unwrap())]
    );
}
