//! A binary curve that was counted or found, as a curve file.

use std::fmt;

use serde::Serialize;

/// The curve y² + xy = x³ + ax² + b with a generator. Its numbers are in hex, and it prints and
/// serialises as the JSON that [`Curve::from_json`](crate::Curve::from_json) reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// The exponents of the reduction polynomial.
    pub poly: Vec<usize>,
    /// a.
    pub a: String,
    /// b.
    pub b: String,
    /// The generator's x.
    pub gx: String,
    /// The generator's y.
    pub gy: String,
    /// The generator's order: the largest prime that divides the number of points.
    pub n: String,
    /// The number of points over n.
    pub h: String,
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            poly,
            a,
            b,
            gx,
            gy,
            n,
            h,
        } = self;
        write!(f, "{{\n  \"poly\": {poly:?}")?;
        for (key, value) in [
            ("a", a),
            ("b", b),
            ("gx", gx),
            ("gy", gy),
            ("n", n),
            ("h", h),
        ] {
            write!(f, ",\n  \"{key}\": \"{value}\"")?;
        }
        f.write_str("\n}")
    }
}

/// Which curve is to be defined.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// The one with these a and b, as the user wrote them.
    Given([&'a str; 2]),
    /// The first of a seeded sequence with this many times a prime number of points.
    Search { cofactor: u64, seed: u64 },
}
