//! Every point and scalar of tiny curves, whose tables and sums meet every exceptional case.

use bincurve_lab::{Curve, MulRequest};
use serde_json::{Value, json};

use super::{point_methods, product};

type Element = Vec<i64>;

/// GF(p)[z]/(z^n − 2), by the definitions.
struct Plain {
    p: i64,
    n: usize,
}

impl Plain {
    fn combine(&self, terms: &[(i64, &Element)]) -> Element {
        let coefficient = |i| {
            terms
                .iter()
                .map(|(times, a)| times * a[i])
                .sum::<i64>()
                .rem_euclid(self.p)
        };
        (0..self.n).map(coefficient).collect()
    }

    fn mul(&self, a: &Element, b: &Element) -> Element {
        let term =
            |i: usize, k: usize| a[i] * b[(self.n + k - i) % self.n] * if i > k { 2 } else { 1 };
        (0..self.n)
            .map(|k| (0..self.n).map(|i| term(i, k)).sum::<i64>() % self.p)
            .collect()
    }

    fn divide(&self, a: &Element, b: &Element) -> Element {
        (2..self.p.pow(self.n as u32)).fold(a.clone(), |quotient, _| self.mul(&quotient, b))
    }

    /// G, 2G, … up to −G.
    fn multiples(&self, a: &Element, g: [Element; 2]) -> Vec<[Element; 2]> {
        let mut multiples = vec![g.clone()];
        while let [x, y] = &multiples[multiples.len() - 1]
            && (*x != g[0] || *y == g[1])
        {
            let slope = if *x == g[0] {
                self.divide(
                    &self.combine(&[(3, &self.mul(x, x)), (1, a)]),
                    &self.combine(&[(2, y)]),
                )
            } else {
                self.divide(
                    &self.combine(&[(1, y), (-1, &g[1])]),
                    &self.combine(&[(1, x), (-1, &g[0])]),
                )
            };
            let next = self.combine(&[(1, &self.mul(&slope, &slope)), (-1, x), (-1, &g[0])]);
            let rise = self.mul(&slope, &self.combine(&[(1, x), (-1, &next)]));
            multiples.push([next, self.combine(&[(1, &rise), (-1, y)])]);
        }
        multiples
    }
}

fn exhaust(definition: Value, methods: usize) {
    let curve = Curve::from_json(&definition.to_string()).unwrap();
    let element = |path| {
        serde_json::from_value::<Element>(definition.pointer(path).unwrap().clone()).unwrap()
    };
    let field = Plain {
        p: definition["p"].as_i64().unwrap(),
        n: element("/a").len(),
    };
    let multiples = field.multiples(
        &element("/a"),
        ["/generator/x", "/generator/y"].map(element),
    );
    let order = multiples.len() + 1;
    assert_eq!(definition["order"], order);
    let expected = |i: usize| match i % order {
        0 => [Value::Null, Value::Null],
        i => multiples[i - 1]
            .each_ref()
            .map(|c| json!(c.iter().map(i64::to_string).collect::<Vec<_>>())),
    };
    assert_eq!(point_methods(&curve).len(), methods);
    for method in point_methods(&curve) {
        for (i, k) in (0..order).flat_map(|i| (0..order).map(move |k| (i, k))) {
            let mut request = MulRequest::new(method.name, k.to_string());
            request.window = method.window.map(|_| 1 + (i + k) as u32 % 5);
            request.point = Some(match expected(i) {
                [Value::Null, _] => "00".into(),
                [x, y] => format!("{x}:{y}"),
            });
            assert_eq!(product(&curve, &request), expected(i * k), "{request:?}");
        }
    }
}

#[test]
fn a_prime_field() {
    exhaust(
        json!({"p": 23, "a": [20], "b": 1, "generator": {"x": [14], "y": [9]}, "order": 23}),
        6,
    );
}

#[test]
fn subfield_curves() {
    let cubic = json!({
        "p": 7, "n": 3, "omega": 2, "a": [4, 0, 0], "b": 1, "base_trace": 3,
        "generator": {"x": [6, 4, 4], "y": [4, 6, 6]}, "order": 19, "cofactor": 20,
    });
    exhaust(cubic, 8);
    let quadratic = json!({
        "p": 5, "n": 2, "omega": 2, "a": [3, 0], "b": 2,
        "generator": {"x": [4, 0], "y": [0, 2]}, "order": 7, "cofactor": 5,
    });
    exhaust(quadratic, 7);
}

#[test]
fn a_montgomery_curve() {
    let definition = json!({
        "p": 11, "n": 2, "omega": 2, "a": [7, 1], "b": [7, 7], "montgomery": {"A": [3, 1], "B": [3, 1]},
        "generator": {"x": [1, 5], "y": [0, 7]}, "order": 29, "cofactor": 4,
    });
    exhaust(definition, 6);
}
