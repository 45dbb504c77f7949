//! Curves over GF(2^m). The crate's unit tests hold each method to the library on every curve.

mod input;
mod reports;
mod tables;

use bincurve::{Point, PointForm, Scalar};

/// kG from the library proper.
fn multiple(curve: &str, k: &str) -> Point {
    Point::mul_base(&Scalar::parse(&curve.parse().unwrap(), k).unwrap().into()).unwrap()
}

fn encoded(point: &Point, form: PointForm) -> String {
    format!("{:x}", point.to_bytes(form))
}
