//! Tests of GLS254. They are a program of their own, so that they need no other curve.

mod batches;
mod peer;
mod vectors;

use bincurve::gls254::{Element, SecretScalar};
use bincurve_testkit::SeededRng;

fn scalar(rng: &mut SeededRng) -> SecretScalar {
    SecretScalar::reduce(&rng.bytes(48))
}

fn element(rng: &mut SeededRng) -> Element {
    Element::mul_base(&scalar(rng)).unwrap()
}
