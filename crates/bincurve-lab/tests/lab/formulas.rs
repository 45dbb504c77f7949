//! Formulas from text.

use std::time::Duration;

use bincurve_lab::{Curve, Error, Field, FormulaReport, Stopwatch};

fn examine(curve: &str, text: &str) -> Result<FormulaReport, Error> {
    Curve::named(curve)
        .unwrap()
        .formula(text, &mut Stopwatch::new(Duration::ZERO))
}

/// Fong 2003, appendix.
const DOUBLING: &str = "
    A = X1^2
    B = Z1^2
    C = b*B^2    # the one product by b
    Z3 = A*B
    X3 = A^2 + C
    Y3 = C*Z3 + X3*(a*Z3 + Y1^2 + C)";

const MIXED: &str = "
    A = Y1 + Y2 Z1^2; B = X1 + X2 Z1; C = B Z1; Z3 = C^2
    X3 = A^2 + C (A + B^2 + a2 C)
    Y3 = (X2 Z3 + X3)(A C + Z3) + (X2 + Y2) Z3^2";

const LAMBDA: &str = "
    U = L1*Z1; V = Z1^2; T = L1^2 + U + a*V
    X3 = T^2; Z3 = T*V; L3 = (X1*Z1)^2 + X3 + T*U + Z3";

const JACOBIAN: &str = "
    assume a = -3
    compute W = Z1^2
    compute M = 3*(X1 - W)*(X1 + W)
    compute YY = Y1^2
    compute S = 4*X1*YY
    compute X3 = M^2 - 2*S
    compute Y3 = M*(S - X3) - 8*YY^2
    compute Z3 = 2*Y1*Z1";

const CHORD: &str = "s = (y2 - y1)/(x2 - x1); x3 = s^2 - x1 - x2; y3 = s*(x1 - x3) - y1";
const LADDER: &str = "U = X1*Z2; V = X2*Z1; Z3 = (U + V)^2; X3 = x0*Z3 + U*V";

#[test]
fn known_formulas_are_recognised_and_have_their_published_costs() {
    for (curve, text, expected) in [
        (
            "B-163",
            DOUBLING,
            "doubling, lopez-dahab, [], 3M + 5S + 1*a + 1*b + 4add",
        ),
        (
            "sect113r1",
            MIXED,
            r#"addition, lopez-dahab, ["Z2 = 1"], 8M + 5S + 1*a2 + 9add"#,
        ),
        (
            "K-233",
            LAMBDA,
            "doubling, lambda, [], 4M + 4S + 1*a + 5add",
        ),
        ("B-233", LADDER, "addition, xz, [], 4M + 1S + 2add"),
        (
            "P-224",
            JACOBIAN,
            "doubling, jacobian, [], 4M + 4S + 5add + 2*2 + 1*3 + 1*4 + 1*8",
        ),
        (
            "oef-28-6",
            CHORD,
            "addition, affine, [], 1I + 2M + 1S + 6add",
        ),
    ] {
        for text in [text, &format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))] {
            let FormulaReport {
                operation,
                coordinates,
                assumes,
                cost,
                ..
            } = examine(curve, text).unwrap();
            assert_eq!(
                format!("{operation}, {coordinates}, {assumes:?}, {}", cost.cost),
                expected
            );
        }
    }
}

#[test]
fn any_one_change_makes_a_formula_wrong() {
    for (from, to) in [
        ("b*B", "B"),
        ("Y1^2", "Y1"),
        ("A*B", "A*B*0"),
        (" + C\n", "\n"),
        ("A*B", "A/(B + B)"),
    ] {
        let outcome = examine("B-163", &DOUBLING.replace(from, to));
        assert!(
            matches!(outcome, Err(Error::WrongFormula { .. })),
            "{to}: {outcome:?}"
        );
    }
    let declared = format!("coordinates jacobian\n{DOUBLING}");
    assert!(matches!(
        examine("B-163", &declared),
        Err(Error::WrongFormula { .. })
    ));
    assert!(matches!(
        examine("B-163", CHORD),
        Err(Error::WrongFormula { .. })
    ));
}

#[test]
fn a_fault_in_the_text_is_named_with_its_line() {
    let (deep, long) = (
        format!("A = {}X1", "(".repeat(100_000)),
        format!("A = X1{}", "+X1".repeat(100_000)),
    );
    for (curve, text, cause) in [
        ("B-163", "A = X1\nB = (A + 1", "line 2: it ends where `)`"),
        ("B-163", "A = X1 $ 2", "line 1: `$` stands"),
        ("B-163", "\nX3 = Q*X1", "line 2: `Q` has no value"),
        ("B-163", "X1 + Y1", "no assignment"),
        ("B-163", "A = X1^-1", "an exponent must be"),
        ("B-163", "X3 = X1", "must assign every coordinate"),
        ("B-163", "", "must assign every coordinate"),
        ("B-163", "coordinates edwards", "may be one of"),
        ("B-163", "assume a = 0", "does not meet"),
        ("B-163", "A = X1/0", "no such inverse"),
        ("P-224", "A = sqrt(X1)", "needs GF(2^m)"),
        ("B-163", &deep, "64 deep"),
        ("B-163", &long, "may have 20000"),
    ] {
        let error = examine(curve, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn any_lines_can_be_timed_without_a_curve() {
    let field = Field::open("B-163").unwrap();
    let cost = field.time_formula(
        "t = solve(u) * sqrt(1/v)",
        &mut Stopwatch::new(Duration::ZERO),
    );
    assert_eq!(cost.unwrap().cost, "1I + 1M + 1H + 1R");
}
