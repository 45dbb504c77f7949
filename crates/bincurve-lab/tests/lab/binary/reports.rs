//! What a run reports.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use bincurve::PointForm;
use bincurve_lab::{
    Curve, Error, Field, FieldRequest, Hints, Kind, MulReport, MulRequest, Stopwatch,
};
use serde_json::json;

use super::{encoded, multiple};

const K: &str = "0x1234567890abcdef0fedcba987654321aa55aa55";

fn uncompressed(report: &MulReport) -> String {
    report
        .x
        .as_ref()
        .zip(report.y.as_ref())
        .map_or("00".into(), |(x, y)| format!("04{x}{y}"))
}

#[test]
fn every_name_is_unique_and_documented_with_its_source() {
    let read = |page| {
        std::fs::read_to_string(format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let (page, mut names) = (read("lab.md"), HashSet::new());
    assert!(
        bincurve_lab::methods()
            .iter()
            .all(|method| names.insert(method.name))
    );
    let curves = ["K-233", "curve2251"].map(|name| Curve::named(name).unwrap());
    for method in curves.iter().flat_map(Curve::methods) {
        let line = format!(
            "| `{}` | {} | {} |",
            method.name, method.summary, method.source
        );
        assert!(page.contains(&line), "docs/lab.md lacks {line}");
    }
    let papers = read("lab-papers.md");
    assert!(
        bincurve_lab::tables()
            .iter()
            .all(|table| papers.contains(&format!("`{}`", table.name)))
    );
}

#[test]
fn points_in_every_form_give_the_librarys_result() {
    for (name, form) in [
        ("K-233", PointForm::Compressed),
        ("b163", PointForm::Hybrid),
        ("c2pnb176v1", PointForm::Uncompressed),
    ] {
        let curve = Curve::named(name).unwrap();
        for method in curve
            .methods()
            .iter()
            .filter(|method| method.kind != Kind::Field)
        {
            let mut request = MulRequest::new(method.name, "1000003");
            request.point = Some(encoded(&multiple(name, "7"), form));
            request.scalar2 = (method.kind == Kind::DoubleMul).then(|| "0x10".into());
            let expected = multiple(
                name,
                if request.scalar2.is_some() {
                    "7000037"
                } else {
                    "7000021"
                },
            );
            let report = curve.mul(&request).unwrap();
            assert_eq!(
                uncompressed(&report),
                encoded(&expected, PointForm::Uncompressed),
                "{}",
                method.name
            );
            assert_eq!(report.counts, report.precompute + &report.main);
        }
    }
}

#[test]
fn a_small_multiple_has_the_counts_and_trace_worked_out_by_hand() {
    let mut request = MulRequest::new("wnaf", "23");
    (request.window, request.trace) = (Some(3), true);
    let report = json!(Curve::named("B-163").unwrap().mul(&request).unwrap());
    // 23 = 3·8 − 1: the table is 2P and 3P, then come three doublings and one addition.
    let letters =
        |part: &str| ["M", "S", "I", "H", "R"].map(|letter| report[part][letter].as_u64().unwrap());
    assert_eq!(letters("precompute"), [4, 2, 2, 0, 0]);
    assert_eq!(letters("main"), [3 * 4 + 8 + 2, 3 * 5 + 5 + 1, 1, 0, 0]);
    let trace = report["trace"].as_array().unwrap();
    let operations: Vec<_> = trace
        .iter()
        .map(|step| step["op"].as_str().unwrap())
        .collect();
    assert_eq!(
        operations,
        [
            "double",
            "add",
            "double",
            "double",
            "double",
            "add",
            "to-affine"
        ]
    );
    assert_eq!(
        trace[1]["x"],
        format!("{:x}", multiple("B-163", "3").x().unwrap())
    );
    assert_eq!(trace[6]["y"], report["y"]);
}

#[test]
fn a_scalar_may_have_a_sign() {
    let curve = Curve::named("K-163").unwrap();
    let minus_order = format!("-0x{:x}", bincurve::Curve::K163.order());
    let huge = format!("-{}", "9".repeat(80));
    for k in ["-1", "-0x1F", "+5", "-0", &minus_order, &huge] {
        let expected = encoded(&multiple("K-163", k), PointForm::Uncompressed);
        let mut sum = MulRequest::new("jsf", "0");
        sum.scalar2 = Some(k.into());
        for request in [MulRequest::new("tnaf", k), sum] {
            assert_eq!(uncompressed(&curve.mul(&request).unwrap()), expected, "{k}");
        }
    }
}

#[test]
fn counts_are_found_under_the_keys_that_they_serialise_with() {
    let report = Curve::named("B-163")
        .unwrap()
        .mul(&MulRequest::new("halve-and-add", K));
    let counts = report.unwrap().counts;
    let listed = counts.iter().map(|(key, _)| (key, counts.get(key)));
    assert_eq!(json!(BTreeMap::from_iter(listed)), json!(counts));
    assert_eq!(counts.get("frobenius_maps"), 0);
}

#[test]
fn infinity_is_null() {
    let order = format!("0x{:x}", bincurve::Curve::K163.order());
    let report = json!(
        Curve::named("K-163")
            .unwrap()
            .mul(&MulRequest::new("tnaf", order))
            .unwrap()
    );
    assert!(report["x"].is_null() && report["y"].is_null());
}

#[test]
fn hints_are_the_compression_bits_of_the_doubles() {
    let (curve, mut point) = (Curve::named("B-163").unwrap(), multiple("B-163", K));
    let bytes = curve
        .hints(Some(&encoded(&point, PointForm::Compressed)))
        .unwrap()
        .to_bytes();
    assert_eq!((&bytes[..2], bytes.len()), (&[0, 165][..], 2 + 21));
    for k in 0..165 {
        assert_eq!(
            bytes[2 + k / 8] >> (k % 8) & 1,
            point.to_bytes(PointForm::Compressed)[0] & 1
        );
        point = point.double();
    }
}

#[test]
fn hints_are_counted_apart_and_a_wrong_one_is_refused() {
    let curve = Curve::named("B-163").unwrap();
    let mut request = MulRequest::new("x-jsf2", K);
    let without = curve.mul(&request).unwrap();
    let hints = curve.hints(None).unwrap();
    request.hints = Some(hints.to_string().parse().unwrap());
    let with = curve.mul(&request).unwrap();
    assert_eq!(
        (&with.x, &with.y, &with.counts),
        (&without.x, &without.y, &without.counts)
    );
    assert_eq!(
        (with.hints, without.hints.unwrap().get("doublings")),
        (None, 164)
    );

    let mut bytes = hints.to_bytes();
    bytes[2 + 5] ^= 1;
    request.hints = Some(Hints::from_bytes(&bytes).unwrap());
    assert!(matches!(
        curve.mul(&request),
        Err(Error::WrongHint { index: 40, .. })
    ));
    assert!(
        Curve::named("B-233")
            .unwrap()
            .check_hints(None, &hints)
            .is_err()
    );
    for malformed in ["", "00", "0009ff", "0001ff", "00010000", "0001f"] {
        assert!(malformed.parse::<Hints>().is_err(), "{malformed}");
    }
}

#[test]
fn the_solvers_store_what_fong_says_and_report_one_root() {
    for (field, sizes) in [("B-163", [81, 44, 21]), ("233,74,0", [116, 95, 39])] {
        let field = Field::open(field).unwrap();
        for (method, size) in ["solve-basic", "solve-reduced", "solve-small-table"]
            .into_iter()
            .zip(sizes)
        {
            // (z³ + z)² + (z³ + z).
            let report = field.run(&FieldRequest::new(method, "4e")).unwrap();
            assert_eq!(report.to_string().trim_start_matches('0'), "a");
            assert_eq!(report.counts.get("stored_elements"), size);
        }
    }
}

#[test]
fn a_comparison_has_every_suited_method_and_so_has_its_chart() {
    let curve = Curve::named("K-163").unwrap();
    let comparison = curve.compare(&mut Stopwatch::new(Duration::ZERO)).unwrap();
    let names: Vec<_> = comparison.rows.iter().map(|row| row.method).collect();
    assert_eq!(
        names,
        curve
            .methods()
            .iter()
            .map(|method| method.name)
            .collect::<Vec<_>>()
    );
    let (svg, text) = (comparison.to_svg(), comparison.to_string());
    assert!(
        names
            .iter()
            .all(|name| svg.contains(name) && text.contains(name))
    );
    // The joint sparse form adds in half of its columns.
    let jsf = &comparison
        .rows
        .iter()
        .find(|row| row.method == "jsf")
        .unwrap()
        .counts;
    assert!((jsf.get("additions") / jsf.get("doublings") - 0.5).abs() < 0.03);
}

#[test]
fn short_hints_have_a_bit_for_each_share() {
    let curve = Curve::named("B-233").unwrap();
    let full = curve.hints(None).unwrap().to_bytes();
    for (method, count) in [("x-jsf", 2), ("w-w-w", 3), ("x-jsf2", 4), ("x-jsf-t", 8)] {
        let short = curve.hints_for(method, None, None).unwrap();
        let bit = |i: usize| full[2 + 233 / count * i / 8] >> (233 / count * i % 8) & 1;
        let bits = (0..count).map(|i| bit(i) << i).sum();
        assert_eq!(short.to_bytes(), [0, count as u8, bits]);
        let mut request = MulRequest::new(method, "-5");
        request.hints = Some(short);
        assert_eq!(
            uncompressed(&curve.mul(&request).unwrap()),
            encoded(&multiple("B-233", "-5"), PointForm::Uncompressed)
        );
        request.hints = Hints::from_bytes(&[0, count as u8, bits ^ 2]).ok();
        assert!(matches!(
            curve.mul(&request),
            Err(Error::WrongHint { index: 1, .. })
        ));
        request.method = "yao".into();
        assert!(
            curve
                .mul(&request)
                .unwrap_err()
                .to_string()
                .contains("needs 235, or 47 for this method")
        );
    }
    assert!(curve.hints_for("naf", None, None).is_err());
}
