use crate::base::counts::Counter;
use crate::family::AnyCurve;
use crate::prime::curve::methods;
use crate::prime::curve::{self, Affine};
use crate::prime::field::TUNED;

/// The reports come from the counting field, and the times from each field's own formulas.
#[test]
fn the_timed_code_gives_what_the_counted_code_gives() {
    for name in curve::names()
        .iter()
        .filter(|name| name.starts_with("oef") || *name == "P-224")
    {
        let curve = curve::built_in(name).unwrap();
        let written = |p: Affine<TUNED>| p.map(|p| [p.x, p.y].map(|c| curve.group().f.store(&c)));
        let suited = methods::all().filter(|method| curve.suits(method).is_ok());
        let mut algorithms = suited
            .map(|method| methods::algorithm(method).unwrap())
            .peekable();
        let (first, (k, p)) = (*algorithms.peek().unwrap(), &curve.inputs()[1]);
        let counted = curve.counted(&Counter::default(), |group| {
            curve.multiply(group, first, 4, k, p)
        });
        assert!(counted.is_some());
        for algorithm in algorithms {
            let timed = curve.multiply(curve.group(), algorithm, 4, k, p);
            assert_eq!(written(timed), written(counted), "{algorithm:?} on {name}");
        }
    }
}
