//! The curve files that the manual describes, as users save them.

use bincurve_lab::{Curve, MulRequest};

const BINARY: &str = r#"{
  "name": "tiny", "m": 5, "poly": [5, 2, 0], "a": "1", "b": "0x01",
  "gx": "8", "gy": "17", "n": "B", "h": "2", "comment": "other keys are ignored"
}"#;

const PRIME: &str =
    r#"{"p": "2^5-9", "a": 20, "b": "0x1", "generator": {"x": 14, "y": "9"}, "order": "23"}"#;

const SUBFIELD: &str = r#"{
  "name": "cubic", "p": 7, "n": 3, "omega": 2, "a": -3, "b": 1,
  "generator": {"x": [6, 4, 4], "y": [4, 6, 6]},
  "order": 19, "cofactor": 20, "base_trace": 3
}"#;

const MONTGOMERY: &str = r#"{
  "p": 11, "n": 2, "omega": 2, "a": [7, 1], "b": ["7", "-4"],
  "montgomery": {"A": [3, 1], "B": [3, 1]},
  "generator": {"x": [1, 5], "y": [0, 7]}, "order": 29, "cofactor": 4
}"#;

#[test]
fn a_curve_file_of_each_kind_is_read() {
    // −(x, y) is (x, x + y) over GF(2^m), and otherwise (x, −y).
    for (file, name, method, minus_generator) in [
        (BINARY, "tiny", "halve-and-add", "08:1f"),
        (PRIME, "custom", "oef-window", "14:14"),
        (SUBFIELD, "cubic", "oef-frobenius", "6,4,4:3,1,1"),
        (MONTGOMERY, "custom", "oef-ladder", "1,5:0,4"),
    ] {
        let from_windows = format!("\u{feff}{}\r\n", file.replace('\n', "\r\n"));
        for text in [file, &from_windows] {
            let curve = Curve::from_json(text).unwrap();
            let report = curve.mul(&MulRequest::new(method, "-1")).unwrap();
            let point = format!("{}:{}", report.x.unwrap(), report.y.unwrap());
            assert_eq!((curve.name(), &*point), (name, minus_generator));
        }
    }
}
