//! The point methods for curves over GF(p^n), each with the code that it selects.

use super::multiply::{Algorithm, Coordinates};
use crate::base::error::Result;
use crate::base::method::{Kind, Method};
use crate::prime::field::formulas::DoublingKind;
use crate::prime::field::methods::find;

const ANY_CURVE: &str = "any curve over GF(p^n)";
const SUBFIELD_CURVE: &str = "curves over GF(p^n) with a and b in GF(p)";
const FROBENIUS: &str = "Lim and Hwang 2000, Table 13; Kobayashi et al. 1999";

const fn point(
    name: &'static str,
    source: &'static str,
    summary: &'static str,
    suits: &'static str,
) -> Method {
    Method::new(name, Kind::Mul, source, summary, suits)
}

const fn window(name: &'static str, summary: &'static str, suits: &'static str) -> Method {
    point(name, "Lim and Hwang 2000, §2.4", summary, suits).tuned(
        "window size w, for odd digits below 2^w",
        1,
        7,
        4,
    )
}

#[rustfmt::skip]
static POINT: [(Algorithm, Method); 9] = [
    (Algorithm::Binary, point("oef-binary", "Lim and Hwang 2000, §2.1",
        "Double and add in affine coordinates", ANY_CURVE)),
    (Algorithm::Window(Coordinates::Affine), window("oef-window-affine",
        "Signed window, affine throughout; the table shares w inversions", ANY_CURVE)),
    (Algorithm::ProjectiveWindow, window("oef-window-projective",
        "Signed window with a projective table and general additions", ANY_CURVE)),
    (Algorithm::Window(Coordinates::Mixed(DoublingKind::General)), window("oef-window-mixed",
        "Signed window with an affine table, mixed additions and the doubling for any a", ANY_CURVE)),
    (Algorithm::Window(Coordinates::Mixed(DoublingKind::Repeated)), window("oef-window-repeated",
        "Mixed signed window that carries aZ^4 through each run of doublings", ANY_CURVE)),
    (Algorithm::Window(Coordinates::Mixed(DoublingKind::MinusThree)), window("oef-window",
        "Mixed signed window with the doubling for a = -3: the paper's choice",
        "curves over GF(p^n) with a = -3")),
    (Algorithm::Ladder, point("oef-ladder", "Lim and Hwang 2000, §2.4",
        "Montgomery's x-only ladder, with y recovered at the end",
        "curves over GF(p^n) that have a Montgomery form")),
    (Algorithm::Frobenius { affine: true }, point("oef-frobenius-affine", FROBENIUS,
        "Frobenius expansion with signed binary digits, in affine coordinates", SUBFIELD_CURVE)),
    (Algorithm::Frobenius { affine: false }, point("oef-frobenius", FROBENIUS,
        "Frobenius expansion with signed binary digits, in mixed coordinates", SUBFIELD_CURVE)),
];

pub fn all() -> impl Iterator<Item = &'static Method> {
    POINT.iter().map(|(_, method)| method)
}

pub fn algorithm(method: &Method) -> Result<Algorithm> {
    find(&POINT, method)
}
