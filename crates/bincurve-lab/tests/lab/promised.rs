//! Users keep curve files, and write names into scripts. Add to these, but change none.

use bincurve_lab::{Curve, Method, MulRequest};
use bincurve_lab::{Stopwatch, VectorRequest};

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

const METHODS: &str = "
    binary-affine binary naf-affine naf wnaf-affine wnaf wnaf-one-inversion ladder ladder-short-b
    comb halve-and-add halve-and-add-mixed halve-and-add-affine halve-and-add-left comb-halving
    tnaf tnaf-right parallel-double-halve parallel-tau-inverse parallel-tau-tau
    parallel-tau-tau-right parallel-pipeline x-jsf x-jsf2 x-jsf-t w-w-w w-w-w-one-inversion
    bos-coster yao shamir jsf interleave interleave-halving mul-shift-and-add mul-table
    mul-shift-saving mul-comb mul-comb-window mul-comb-vector mul-clmul reduce-words reduce-blocks
    sqr-table sqr-shuffle sqr-clmul multi-sqr inv-euclid inv-euclid-vector inv-binary inv-almost
    inv-almost-knudsen inv-almost-scaled inv-itoh-tsujii div-euclid div-euclid-vector div-binary
    div-almost trace-definition trace sqrt-fermat sqrt-split sqrt-trinomial solve-definition
    solve-basic solve-reduced solve-small-table solve-taverne oef-binary oef-window-affine
    oef-window-projective oef-window-mixed oef-window-repeated oef-window oef-ladder
    oef-frobenius-affine oef-frobenius oef-mul-reduce-each oef-mul-accumulate
    oef-mul-karatsuba-words oef-mul-karatsuba-blocks oef-mul-vector oef-sqr oef-reduce oef-inv-ie
    oef-inv-ip oef-inv-im oef-inv-quadratic oef-inv-cubic oef-inv-bailey-paar oef-inv-matrix
    oef-inv-subfield-table oef-inv-subfield-euclid p224-mul-operand-scanning
    p224-mul-product-scanning p224-mul-karatsuba p224-mul-fragments p224-mul-moore p224-mul-float
    wnaf-lambda wnaf-xs halve-and-add-lambda tnaf-lambda interleave-tnaf
    p224-mul-limbs p224-sqr-limbs";

const TABLES: &str = "
    fong-4 fong-5 fong-6 taverne-1 taverne-2 taverne-3 taverne-4 taverne-5 doche-1 han-2 han-3
    fong-break-even fong-division fong-solvers taverne-6 taverne-squarings lim-break-even
    lim-exponentiation
    han-4 lim-1 lim-6 lim-7 lim-9 lim-11 lim-13 fong-3";

const CURVES: &str = "
    oef-160-1 oef-89-2 oef-57-3 oef-32-5 oef-28-6 oef-28-7 oef-16-10 oef-16-11 oef-14-12 oef-14-13
    oef-28-7-subfield oef-16-11-subfield oef-14-13-subfield oef-57-3-montgomery secp224r1";

#[test]
fn no_name_is_withdrawn() {
    for name in METHODS.split_whitespace() {
        assert_eq!(Method::named(name).unwrap().name, name);
    }
    let tables = bincurve_lab::tables();
    for name in TABLES.split_whitespace() {
        assert!(tables.iter().any(|table| table.name == name), "{name}");
    }
    for name in CURVES.split_whitespace() {
        assert_eq!(Curve::named(name).unwrap().name(), name);
    }
}

/// Test benches keep vectors, and papers quote a seed.
#[test]
fn a_seed_keeps_its_vectors() {
    let mut request = VectorRequest::new("naf", 13);
    request.seed = 1;
    let vectors = Curve::named("K-163")
        .unwrap()
        .vectors(&request, &mut Stopwatch::default());
    assert_eq!(
        vectors.unwrap().rows[12].scalar,
        "026cab585cbf3e52ba75cad0947e78168f57a1ac8b"
    );
}
