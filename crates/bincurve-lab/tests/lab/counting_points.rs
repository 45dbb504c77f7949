//! Curves from a and b, and the search.

use bincurve_lab::{Curve, Definition, Error, Field, Stopwatch};
use num_bigint::BigUint;

fn number(hex: &str) -> BigUint {
    BigUint::parse_bytes(hex.as_bytes(), 16).unwrap()
}

/// The number of points, whether or not there is a generator. A file must be one that the lab reads.
fn points(field: &Field, a: &str, b: &str) -> BigUint {
    match field.curve(a, b) {
        Ok(definition) => {
            Curve::from_json(&definition.to_string()).unwrap();
            number(&definition.n) * number(&definition.h)
        }
        Err(Error::NoGenerator { points, .. }) => points.parse().unwrap(),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn the_nist_curves_have_their_published_orders() {
    for name in [
        "B-163",
        "B-233",
        "B-283",
        "B-409",
        "B-571",
        "K-233",
        "sect131r1",
        "c2pnb176v1",
    ] {
        let curve: bincurve::Curve = name.parse().unwrap();
        let (a, b) = (format!("{:x}", curve.a()), format!("{:x}", curve.b()));
        let found = Field::open(name).unwrap().curve(&a, &b).unwrap();
        assert_eq!(
            number(&found.n),
            number(&format!("{:x}", curve.order())),
            "{name}"
        );
        Curve::from_json(&found.to_string()).unwrap();
    }
}

#[test]
fn every_tiny_curve_has_as_many_points_as_trying_them_all_finds() {
    for exponents in [
        &[2, 1, 0][..],
        &[3, 1, 0],
        &[4, 1, 0],
        &[5, 2, 0],
        &[6, 1, 0],
        &[7, 1, 0],
    ] {
        let (m, f) = (exponents[0], exponents.iter().map(|e| 1 << e).sum::<u32>());
        let mul = |a: u32, b: u32| {
            (0..m).rev().fold(0, |c, i| {
                (c << 1) ^ ((c >> (m - 1)) * f) ^ ((b >> i & 1) * a)
            })
        };
        let written: Vec<_> = exponents.iter().map(u32::to_string).collect();
        let field = Field::open(&written.join(",")).unwrap();
        for a in [0, 1, 1 << (m - 1)] {
            // Each pair (x, y) lies on the curve of just one b.
            let mut finite = vec![0u32; 1 << m];
            for (x, y) in (0..1 << (2 * m)).map(|pair| (pair >> m, pair % (1 << m))) {
                finite[(mul(y, x ^ y) ^ mul(mul(x, x), x ^ a)) as usize] += 1;
            }
            for (b, finite) in finite.into_iter().enumerate().skip(1) {
                let counted = points(&field, &format!("{a:x}"), &format!("{b:x}"));
                assert_eq!(
                    counted,
                    (finite + 1).into(),
                    "{exponents:?}, a = {a}, b = {b}"
                );
            }
        }
    }
}

#[test]
fn a_search_gives_its_cofactor_and_a_seed_keeps_its_curve() {
    let find = |field: &str, cofactor, seed| {
        Field::open(field)
            .unwrap()
            .find_curve(cofactor, seed, &mut Stopwatch::default())
    };
    for (field, cofactor) in [
        ("31,3,0", 2),
        ("31,3,0", 4),
        ("31,3,0", 8),
        ("31,3,0", 6),
        ("28,3,0", 2),
        ("65,18,0", 2),
    ] {
        let found: Definition = find(field, cofactor, 1).unwrap();
        assert_eq!(number(&found.h), cofactor.into());
        Curve::from_json(&serde_json::to_string(&found).unwrap()).unwrap();
    }
    assert_eq!(find("31,3,0", 2, 1), find("31,3,0", 2, 1));
    assert_ne!(find("31,3,0", 2, 1), find("31,3,0", 2, 2));
    for (field, cofactor, cause) in [
        ("5,2,0", 3, "must be even"),
        ("5,2,0", 64, "no curve over"),
        ("p=7", 2, "only over GF(2^m)"),
    ] {
        let error = find(field, cofactor, 0).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn what_gives_no_curve_says_why() {
    let refusal = |field, a, b| {
        Field::open(field)
            .unwrap()
            .curve(a, b)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("5,2,0", "1", "0").contains("singular"));
    assert!(refusal("5,2,0", "20", "1").contains("degree 5"));
    assert!(refusal("3,1,0", "0", "1").contains("it has 4 points, and that is a power of 2"));
    // The Koblitz curve over GF(2^163) with a = 0, which no standard has.
    assert!(refusal("K-163", "0", "1").contains("still no prime"));
}
