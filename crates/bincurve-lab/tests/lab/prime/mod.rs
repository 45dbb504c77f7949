//! Curves over GF(p^n), and P-224.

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
