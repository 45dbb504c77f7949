//! The digits of a trace, and the multiple that each step holds.

use bincurve_lab::{Curve, Kind, MulReport, MulRequest};

fn traced(curve: &Curve, method: &str, k: &str) -> MulReport {
    let mut request = MulRequest::new(method, k);
    request.trace = true;
    curve.mul(&request).unwrap()
}

#[test]
fn a_small_multiple_shows_its_digits_and_each_multiple() {
    let report = traced(&Curve::named("B-163").unwrap(), "naf", "23");
    assert_eq!(report.digits, Some(vec![vec![-1, 0, 0, -1, 0, 1]]));
    let multiples: Vec<_> = report
        .trace
        .iter()
        .flatten()
        .map(|step| step.multiples.join(""))
        .collect();
    assert_eq!(multiples, ["2", "4", "3", "6", "12", "24", "23", "23"]);
    let text = report.to_string();
    assert!(
        text.contains(" is 23P\ndigits      1 0 -1 0 0 -1\n"),
        "{text}"
    );
}

#[test]
fn every_method_names_every_step_and_ends_at_its_scalar() {
    const K: &str = "123456789012345678901234567890123";
    for name in [
        "K-163",
        "sect113r1",
        "oef-57-3-montgomery",
        "oef-28-7-subfield",
    ] {
        let curve = Curve::named(name).unwrap();
        for method in curve
            .methods()
            .into_iter()
            .filter(|method| method.kind == Kind::Mul)
        {
            let steps = traced(&curve, method.name, K).trace.unwrap();
            let unnamed = steps.iter().position(|step| step.multiples.is_empty());
            assert_eq!(unnamed, None, "{} on {name}", method.name);
            assert_eq!(
                steps[steps.len() - 1].multiples,
                [K],
                "{} on {name}",
                method.name
            );
        }
    }
}

#[test]
fn a_sum_shows_both_multiples_and_both_rows_of_digits() {
    let curve = Curve::named("K-163").unwrap();
    let q = traced(&curve, "naf", "0x123456789abcdef0123456789");
    for method in [
        "jsf",
        "shamir",
        "interleave",
        "interleave-halving",
        "interleave-tnaf",
    ] {
        let mut request = MulRequest::new(method, "53");
        (request.scalar2, request.trace) = (Some("102".into()), true);
        request.point2 =
            q.x.as_ref()
                .zip(q.y.as_ref())
                .map(|(x, y)| format!("04{x}{y}"));
        let report = curve.mul(&request).unwrap();
        assert_eq!(
            report.trace.unwrap().last().unwrap().multiples,
            ["53", "102"],
            "{method}"
        );
        assert_eq!(report.digits.unwrap().len(), 2, "{method}");
    }
}
