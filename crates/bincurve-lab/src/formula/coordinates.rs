//! The systems of coordinates that a formula may use, and the names of its inputs and results.

use crate::family::{Calculator, Register};

pub(super) struct System {
    pub name: &'static str,
    /// What a formula must assign, without the digit 3.
    pub results: &'static [&'static str],
    /// The powers of Z by which x and y are multiplied.
    weights: [usize; 2],
}

const fn system(
    name: &'static str,
    results: &'static [&'static str],
    weights: [usize; 2],
) -> System {
    System {
        name,
        results,
        weights,
    }
}

/// Those with more results come first.
pub(super) static SYSTEMS: &[System] = &[
    system("projective", &["X", "Y", "Z"], [1, 1]),
    system("lopez-dahab", &["X", "Y", "Z"], [1, 2]),
    system("jacobian", &["X", "Y", "Z"], [2, 3]),
    system("lambda", &["X", "L", "Z"], [1, 1]),
    system("xz", &["X", "Z"], [1, 1]),
    system("affine", &["x", "y"], [0, 0]),
    system("affine", &["X", "Y"], [0, 0]),
    system("lambda-affine", &["x", "l"], [0, 0]),
];

/// The coordinate and the number of the point that an input such as `X1` names. Point 0 is P − Q.
pub(super) fn input(name: &str, binary: bool) -> Option<(&str, usize)> {
    let (coordinate, digit) = name.split_at_checked(name.len().checked_sub(1)?)?;
    let known = ["X", "Y", "Z", "ZZ", "ZZZ", "x", "y"].contains(&coordinate)
        || (binary && ["L", "l"].contains(&coordinate));
    Some((coordinate, digit.parse().ok()?)).filter(|&(_, point)| known && point < 3)
}

impl System {
    /// One coordinate of the point (x, y) with this Z. Those in small letters are affine.
    pub fn coordinate(
        &self,
        f: &dyn Calculator,
        name: &str,
        [x, y]: &[Register; 2],
        z: &Register,
    ) -> Option<Register> {
        let scaled = |value: &Register, weight| f.mul(value, &f.power(z, weight));
        let slope = || Some(f.add(x, &f.div(y, x)?));
        Some(match name {
            "x" => *x,
            "y" => *y,
            "l" => slope()?,
            "X" => scaled(x, self.weights[0]),
            "Y" => scaled(y, self.weights[1]),
            "L" => scaled(&slope()?, self.weights[0]),
            power_of_z => f.power(z, power_of_z.len()),
        })
    }
}
