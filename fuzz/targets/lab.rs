//! What the lab parses: curve definitions, fields, scalars, points, elements, hints, weights
//! and formulas.
//!
//! The input is a byte that picks a method, then three lines: a curve or a field, and two operands.

#![no_main]

use std::time::Duration;

use bincurve_fuzz::accepted;
use bincurve_lab::{Curve, Field, FieldRequest, Hints, Method, MulRequest, Stopwatch, Weights};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [method, rest @ ..] = input else {
        return;
    };
    let text = String::from_utf8_lossy(rest);
    let mut lines = text.splitn(3, '\n');
    let [subject, a, b] = [(); 3].map(|()| lines.next().unwrap_or_default());
    let b = (!b.is_empty()).then(|| b.to_owned());
    let pick = |methods: Vec<&'static Method>| {
        let index = usize::from(*method) % methods.len().max(1);
        methods.get(index).map_or("", |method| method.name)
    };

    if let Some(hints) = accepted(a.parse::<Hints>()) {
        assert_eq!(Hints::from_bytes(&hints.to_bytes()).unwrap(), hints);
    }
    if let Some(weights) = accepted(a.parse::<Weights>()) {
        accepted(weights.to_string().parse::<Weights>());
    }
    let curve = accepted(Curve::from_json(subject)).or_else(|| accepted(Curve::named(subject)));
    if let Some(curve) = &curve {
        let mut request = MulRequest::new(pick(curve.methods()), a);
        request.point.clone_from(&b);
        accepted(curve.mul(&request));
        (request.point, request.arithmetic.solver) = (None, b.clone());
        accepted(curve.mul(&request));
        accepted(curve.formula(a, &mut Stopwatch::new(Duration::ZERO)));
    }
    // `Field::open` takes any other text for a path, and a fuzzer must not open files at random.
    let is_field = subject.contains(',') && !subject.contains(['/', '\\']);
    let described = || is_field.then(|| accepted(Field::open(subject)))?;
    if let Some(field) = curve.map(|curve| curve.field()).or_else(described) {
        let mut request = FieldRequest::new(pick(field.methods()), a);
        request.b = b;
        accepted(field.run(&request));
    }
});
