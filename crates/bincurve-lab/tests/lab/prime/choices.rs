//! Chosen field methods, chosen moduli, and claimed cofactors.

use bincurve_lab::{Curve, Field, FieldRequest, Kind, MulRequest};
use serde_json::json;

use super::product;

#[test]
fn a_point_method_runs_on_each_multiplier_and_inverter() {
    for name in ["oef-28-6", "oef-57-3", "oef-160-1", "P-224"] {
        let curve = Curve::named(name).unwrap();
        let plain = MulRequest::new("oef-window", "-123456789");
        for method in curve
            .methods()
            .iter()
            .filter(|method| method.kind == Kind::Field)
        {
            let (mut multiplying, mut inverting) = (plain.clone(), plain.clone());
            multiplying.arithmetic.multiplier = Some(method.name.into());
            inverting.arithmetic.inverter = Some(method.name.into());
            let of_constants =
                method.name.contains("subfield") && curve.field().name().contains("n=");
            for (request, fits) in [
                (multiplying, method.name.contains("-mul-")),
                (inverting, method.name.contains("-inv-") && !of_constants),
            ] {
                assert_eq!(curve.mul(&request).is_ok(), fits, "{request:?}");
                assert!(
                    !fits || product(&curve, &request) == product(&curve, &plain),
                    "{request:?}"
                );
            }
        }
    }
}

/// The n coefficients of a number in base p.
fn digits(number: u64, p: u64, n: usize) -> Vec<u64> {
    (0..n as u32).map(|i| number / p.pow(i) % p).collect()
}

/// a·b modulo z^n + r.
fn times(a: &[u64], b: &[u64], r: &[u64], p: u64) -> Vec<u64> {
    a.iter().rev().fold(vec![0; r.len()], |c, a| {
        let below = |i: usize| if i == 0 { 0 } else { c[i - 1] };
        (0..r.len())
            .map(|i| (below(i) + c[r.len() - 1] * (p - r[i]) + a * b[i]) % p)
            .collect()
    })
}

#[test]
fn the_euclidean_inversions_take_every_irreducible_modulus() {
    // Gauss's counts of the monic irreducible polynomials.
    for (p, n, irreducible) in [(3, 2, 3), (5, 3, 40), (3, 4, 18), (3, 5, 48)] {
        let size = u64::pow(p, n as u32);
        let mut accepted = 0;
        for r in (0..size).map(|number| digits(number, p, n)) {
            let terms: String = r
                .iter()
                .enumerate()
                .map(|(i, c)| format!("+{c}*z^{i}"))
                .collect();
            let Ok(field) = Field::open(&format!("p={p},modulus=z^{n}{terms}")) else {
                continue;
            };
            accepted += 1;
            assert_eq!(Field::open(field.name()).unwrap().name(), field.name());
            let step = if accepted == 1 { 1 } else { 29 };
            for (a, method) in (1..size)
                .step_by(step)
                .flat_map(|a| field.methods().into_iter().map(move |method| (a, method)))
            {
                let a = digits(a, p, n);
                let inverse = field
                    .run(&FieldRequest::new(method.name, json!(a).to_string()))
                    .unwrap();
                let inverse: Vec<u64> = inverse
                    .to_string()
                    .split(',')
                    .map(|c| c.parse().unwrap())
                    .collect();
                assert_eq!(
                    times(&a, &inverse, &r, p),
                    digits(1, p, n),
                    "{} in {}",
                    method.name,
                    field.name()
                );
            }
        }
        assert_eq!(accepted, irreducible);
    }
    assert_eq!(
        Field::open("modulus = -2 + z^3, p=7").unwrap().name(),
        "p=7,modulus=z^3+5"
    );
    for (modulus, why) in [
        ("2z^2+1", "leading"),
        ("z+1", "at least 2"),
        ("z^2-1", "reducible"),
        ("z^33+1", "at most 32"),
        ("x^2", "number"),
        ("z^2+", "number"),
    ] {
        let message = Field::open(&format!("p=7,modulus={modulus}"))
            .unwrap_err()
            .to_string();
        assert!(message.contains(why), "{message}");
    }
}

/// With p = 101 the lab counts the points, and with the others it tries random ones.
#[test]
fn of_all_cofactors_only_the_true_one_is_accepted() {
    for p in [101u64, 1031, 1033] {
        // y² = x³ + 1 has (0, 1) of order 3.
        let on_curve = |x: u64| (0..p).filter(|y| y * y % p == (x * x * x + 1) % p).count() as u64;
        let count = 1 + (0..p).map(on_curve).sum::<u64>();
        for h in count / 3 - 8..count / 3 + 8 {
            let json = json!({"p": p, "a": 0, "b": 1, "generator": {"x": 0, "y": 1}, "order": 3, "cofactor": h});
            assert_eq!(
                Curve::from_json(&json.to_string()).is_ok(),
                3 * h == count,
                "{json}"
            );
        }
    }
}
