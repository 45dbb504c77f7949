//! Vectors for a test bench.

use bincurve::{Point, PointForm, Scalar};
use bincurve_lab::{Curve, Field, MulRequest, Stopwatch, VectorRequest, Vectors};

fn vectors(curve: &Curve, method: &str, count: usize) -> Vectors {
    curve
        .vectors(
            &VectorRequest::new(method, count),
            &mut Stopwatch::default(),
        )
        .unwrap()
}

fn product(scalar: &str, point: &str) -> Point {
    let curve = bincurve::Curve::K233;
    let byte = |i| u8::from_str_radix(&point[i..i + 2], 16).unwrap();
    let point = Point::from_bytes(
        &curve,
        &(0..point.len()).step_by(2).map(byte).collect::<Vec<_>>(),
    )
    .unwrap();
    point
        .mul(&Scalar::parse(&curve, format!("0x{scalar}")).unwrap().into())
        .unwrap()
}

#[test]
fn results_are_the_librarys_and_edges_come_first() {
    let curve = Curve::named("K-233").unwrap();
    for method in ["tnaf", "interleave-tnaf"] {
        let rows = vectors(&curve, method, 16).rows;
        for row in &rows {
            let mut sum = product(&row.scalar, &row.point);
            if let Some((l, q)) = row.scalar2.as_ref().zip(row.point2.as_ref()) {
                sum = sum.add(&product(l, q)).unwrap();
            }
            let result = row
                .x
                .as_ref()
                .zip(row.y.as_ref())
                .map_or("00".into(), |(x, y)| format!("04{x}{y}"));
            assert_eq!(
                result,
                format!("{:x}", sum.to_bytes(PointForm::Uncompressed))
            );
        }
        let small: Vec<_> = rows[..4]
            .iter()
            .map(|row| row.scalar.trim_start_matches('0'))
            .collect();
        assert_eq!(small, ["", "1", "2", "3"]);
        // n − 1.
        assert!(rows[4].scalar.ends_with("f173abde") && rows[14].point != rows[15].point);
        assert_eq!(vectors(&curve, method, 14).rows, rows[..14]);
    }
    assert_eq!(
        vectors(&curve, "tnaf", 14).rows,
        vectors(&curve, "ladder", 14).rows
    );
}

#[test]
fn csv_and_memh_hold_the_same_words() {
    let vectors = vectors(&Curve::named("K-233").unwrap(), "tnaf", 2);
    let (generator, zero) = (&vectors.rows[1].point, "0".repeat(60));
    let ((x, y), one) = (generator[2..].split_at(60), format!("{}1", &zero[1..]));
    let memh = vectors.to_memh();
    let lines: Vec<_> = memh
        .lines()
        .filter(|line| !line.starts_with("//"))
        .collect();
    assert_eq!(
        lines,
        [
            format!("{zero} {x} {y} {zero} {zero} {one}"),
            format!("{one} {x} {y} {x} {y} {zero}")
        ]
    );
    let csv = vectors.to_csv().replace('"', "");
    assert_eq!(
        csv,
        format!(
            "scalar,point,x,y\n{},{generator},,\n{},{generator},{x},{y}\n",
            &zero[2..],
            &one[2..]
        )
    );
}

#[test]
fn coefficients_are_packed_highest_first_and_read_back() {
    let json = r#"{"p": 7, "n": 3, "omega": 2, "a": -3, "b": 1, "order": 19, "cofactor": 20,
        "generator": {"x": [6, 4, 4], "y": [4, 6, 6]}}"#;
    let curve = Curve::from_json(json).unwrap();
    let rows = vectors(&curve, "oef-window", 20).rows;
    assert_eq!(rows[0].point, "04040406060604");
    for row in rows {
        let mut request = MulRequest::new("oef-binary", format!("0x{}", row.scalar));
        request.point = Some(row.point);
        let packed =
            |x: bincurve_lab::Element| x.to_string().rsplit(',').map(|c| format!("0{c}")).collect();
        assert_eq!(curve.mul(&request).unwrap().x.map(packed), row.x);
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

#[test]
fn field_methods_have_vectors_with_edge_cases_first() {
    let field = Field::open("7,1,0").unwrap();
    let vectors = |method| {
        field
            .vectors(&VectorRequest::new(method, 40), &mut Stopwatch::default())
            .unwrap()
    };
    let number = |hex: &str| u16::from_str_radix(hex, 16).unwrap();
    let times = |a: u16, b: u16| {
        (0..7)
            .rev()
            .fold(0, |c, i| (c << 1) ^ ((c >> 6) * 0x83) ^ ((b >> i & 1) * a))
    };
    let products = vectors("mul-comb");
    for row in &products.rows {
        assert_eq!(
            times(number(&row.a), number(row.b.as_ref().unwrap())),
            number(&row.result)
        );
    }
    assert!(
        products
            .to_memh()
            .contains("a b result\n00 00 00\n00 01 00\n")
    );
    for row in vectors("inv-euclid").rows {
        assert_eq!(times(number(&row.a), number(&row.result)), 1);
    }
    for name in [
        "233,74,0",
        "p=7,n=3,omega=2",
        "p=2^61-1",
        "p=7,modulus=z^3+z+1",
    ] {
        let field = Field::open(name).unwrap();
        for method in field.methods() {
            let vectors = field.vectors(
                &VectorRequest::new(method.name, 30),
                &mut Stopwatch::default(),
            );
            let rows = vectors
                .unwrap_or_else(|error| panic!("{}: {error}", method.name))
                .rows;
            assert!(rows.len() == 30 && rows.iter().all(|row| row.a.len() == rows[0].a.len()));
        }
    }
}
