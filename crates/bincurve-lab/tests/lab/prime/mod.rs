//! Curves over GF(p^n), and P-224.

mod choices;
mod input;
mod known_answers;
mod tables;
mod tiny;

use bincurve_lab::{Curve, Element, Kind, Method, MulRequest};
use serde_json::{Value, json};

fn point_methods(curve: &Curve) -> Vec<&'static Method> {
    curve
        .methods()
        .into_iter()
        .filter(|method| method.kind == Kind::Mul)
        .collect()
}

/// The coordinates of a product, as JSON.
fn product(curve: &Curve, request: &MulRequest) -> [Value; 2] {
    let report = curve.mul(request).unwrap();
    [report.x, report.y].map(|coordinate: Option<Element>| json!(coordinate))
}

#[test]
fn the_manual_lists_every_method() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/lab-prime.md");
    let page = std::fs::read_to_string(path).unwrap();
    let methods = bincurve_lab::methods()
        .into_iter()
        .map(|method| method.name);
    let own = |name: &&str| {
        ["oef-", "p224-"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let names: Vec<_> = methods.filter(own).collect();
    assert!(!names.is_empty());
    for name in names {
        assert!(page.contains(&format!("`{name}`")), "{name}");
    }
}
