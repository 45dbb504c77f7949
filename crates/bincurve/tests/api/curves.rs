//! Names, parameters and custom curves.

use bincurve::{Curve, CurveParameters, Error, Hash, Point, PointForm, SecretKey, Standing};
use bincurve_testkit::{hex, json, on_each_backend};

use crate::{assert_says, curve, key, tlv};

/// Owns what [`CurveParameters`] borrows.
#[derive(Clone)]
struct Parameters {
    exponents: Vec<usize>,
    a: Vec<u8>,
    b: Vec<u8>,
    generator: Vec<u8>,
    order: Vec<u8>,
    cofactor: Option<u64>,
}

impl Parameters {
    fn of(generator: &Point, form: PointForm) -> Self {
        let curve = generator.curve();
        Self {
            exponents: curve.field().exponents().collect(),
            a: curve.a().to_vec(),
            b: curve.b().to_vec(),
            generator: generator.to_bytes(form).to_vec(),
            order: curve.order().to_vec(),
            cofactor: Some(curve.cofactor()),
        }
    }

    fn build(&self) -> bincurve::Result<Curve> {
        let parameters = CurveParameters::new(
            &self.exponents,
            &self.a,
            &self.b,
            &self.generator,
            &self.order,
        );
        Curve::custom(&parameters.cofactor(self.cofactor))
    }
}

fn doubled(name: &str, form: PointForm) -> Parameters {
    Parameters::of(&curve(name).generator().unwrap().double(), form)
}

/// A named curve with 2G as its generator.
pub fn custom(name: &str) -> Curve {
    doubled(name, PointForm::Uncompressed).build().unwrap()
}

#[test]
fn the_table_matches_the_published_parameters() {
    let Some(list) = json("../curves/binary.json") else {
        return;
    };
    let list = list["curves"].as_array().unwrap();
    assert!(Curve::all().count() + 2 >= list.len());
    for entry in list {
        let text = |name: &str| entry[name].as_str().unwrap();
        let exponents = entry["poly"].as_array().unwrap().iter();
        let built = Parameters {
            exponents: exponents.map(|e| e.as_u64().unwrap() as usize).collect(),
            a: hex(text("a")),
            b: hex(text("b")),
            generator: hex(&format!("04{}{}", text("gx"), text("gy"))),
            order: hex(text("n")),
            cofactor: u64::from_str_radix(text("h"), 16).ok(),
        }
        .build();
        if text("name").starts_with("Oakley") {
            assert_says(built, "composite order");
            assert_says(text("name").parse::<Curve>(), "composite order");
            continue;
        }
        let (named, built) = (curve(text("name")), built.unwrap());
        assert_eq!(named, built);
        assert_eq!(
            built.name(),
            entry["same_as"].as_str().unwrap_or(text("name"))
        );
        assert_eq!(named.oid(), entry["oid"].as_str());
        let aliases = entry["aliases"]
            .as_array()
            .unwrap()
            .iter()
            .chain([&entry["oid"]]);
        for alias in aliases
            .filter_map(|alias| alias.as_str())
            .chain(named.aliases().collect::<Vec<&str>>())
        {
            assert_eq!(curve(alias).name(), text("name"));
        }
    }
}

#[test]
fn near_misses_get_a_suggestion() {
    for (text, suggestion) in [
        ("sect283k", Some("sect283k1")),
        ("secp283k1", Some("sect283k1")),
        ("setc571r1", Some("sect571r1")),
        ("K-284", Some("K-283")),
        ("k238", Some("K-283")),
        ("B490", Some("B-409")),
        ("dstu257", Some("dstu4145-m257-pb")),
        ("dstu4145-431", Some("dstu4145-m431-pb")),
        ("ansit283k", Some("sect283k1")),
        ("banana", None),
        ("", None),
        ("1.2.3", None),
        (&"é".repeat(40), None),
    ] {
        let error = text.parse::<Curve>().unwrap_err();
        assert!(
            matches!(error, Error::UnknownCurve { suggestion: found, .. } if found == suggestion),
            "{text}: {error}"
        );
    }
    assert_says("prime256v1".parse::<Curve>(), "P-256");
    assert_says("brainpoolP256r1".parse::<Curve>(), "Brainpool");
    assert_says("c2onb191v4".parse::<Curve>(), "normal basis");
}

#[test]
fn a_curve_describes_itself() {
    let k233 = Curve::K233;
    assert_eq!(
        (k233.nist_name(), k233.standing()),
        (Some("K-233"), Standing::Deprecated)
    );
    assert_eq!(
        (k233.field_len(), k233.order_len(), k233.security_bits()),
        (30, 29, 116)
    );
    assert_eq!(k233.field().to_string(), "z^233 + z^74 + 1");
    assert!(k233.is_koblitz() && !Curve::B233.is_koblitz());
    assert_eq!(curve("sect163r1").nist_name(), None);
    assert_eq!(
        Curve::all().filter_map(|curve| curve.nist_name()).count(),
        10
    );
    // The NIST curves, three WTLS repeats of them, CURVE2251 and two of DSTU.
    assert!(Curve::all().filter(Curve::is_tuned).count() >= 16);
}

#[test]
fn a_custom_curve_does_the_same_arithmetic() {
    for name in ["sect113r1", "K-163", "B-233", "K-283", "c2tnb239v3"] {
        let mut compressed = doubled(name, PointForm::Compressed);
        compressed.cofactor = None;
        let (custom, named) = (custom(name), curve(name));
        assert_eq!(compressed.build().unwrap(), custom);
        assert_eq!(doubled(name, PointForm::Hybrid).build().unwrap(), custom);
        assert!(custom.is_custom() && custom != named);

        let own = key(&custom, 1);
        let plain = SecretKey::from_bytes(&named, &own.to_bytes()).unwrap();
        assert_eq!(
            Some(own.public_key().x()),
            plain.public_key().to_point().double().x()
        );
        let signature = own.sign(Hash::Sha256, b"m").unwrap();
        own.public_key()
            .verify(Hash::Sha256, b"m", &signature)
            .unwrap();
        assert_says(own.derive(plain.public_key()), "curves differ");
    }
}

#[test]
fn bad_parameters_are_refused() {
    let refused = |change: fn(&mut Parameters), words| {
        let mut parameters = doubled("K-233", PointForm::Uncompressed);
        change(&mut parameters);
        assert_says(parameters.build(), words);
    };
    refused(|p| p.exponents[1] += 1, "irreducible");
    refused(|p| p.exponents[0] = 1000, "limit of 576");
    refused(|p| p.exponents.clear(), "invalid parameters");
    refused(|p| p.b = vec![0], "singular");
    refused(|p| p.a = vec![0xff; 30], "wider");
    refused(|p| p.generator[9] ^= 1, "not on the curve");
    refused(|p| p.generator = vec![0], "base point");
    refused(|p| p.order[28] ^= 2, "stated order");
    refused(|p| p.order = vec![7], "112 bits");
    refused(|p| p.order.truncate(20), "cofactor");
    refused(|p| p.cofactor = Some(8), "number of points");
    assert_says(
        doubled("c2pnb208w1", PointForm::Compressed).build(),
        "Weil descent",
    );

    // c2tnb191v3 has 6n points. Stated as 2 times 3n, it passes everything but the prime test.
    let mut tripled = doubled("c2tnb191v3", PointForm::Compressed);
    let mut carry = 0;
    for byte in tripled.order.iter_mut().rev() {
        let sum = 3 * u16::from(*byte) + carry;
        (*byte, carry) = (sum as u8, sum >> 8);
    }
    tripled.cofactor = Some(2);
    assert_says(tripled.build(), "not prime");
}

/// Nobody knows how to make an ordinary binary curve of this size whose large prime subgroup has a
/// small embedding degree. So n here is 2^232 - 1, which is not prime. It passes each earlier check,
/// because 3 divides it and the generator has order 3: b is x^4 + x^3 for x = z + 1.
#[test]
fn a_small_embedding_degree_is_refused() {
    let (b, n, generator) = ([0x1e], [0xff; 29], [&[2][..], &[0; 29], &[3]].concat());
    let parameters = CurveParameters::new(&[233, 74, 0], &[1], &b, &generator, &n);
    assert_says(Curve::custom(&parameters), "MOV attack");

    let field = hex("301d06072a8648ce3d01023012020200e906092a8648ce3d0102030202014a");
    let explicit: [&[u8]; 5] = [
        &[2, 1, 1],
        &field,
        &tlv(0x30, &[&[4, 1, 1], &tlv(4, &[&b])]),
        &tlv(4, &[&generator]),
        &tlv(2, &[&[0], &n]),
    ];
    let algorithm = tlv(0x30, &[&hex("06072a8648ce3d0201"), &tlv(0x30, &explicit)]);
    let file = tlv(0x30, &[&algorithm, &tlv(3, &[&[0], &generator])]);
    let options = bincurve::LoadOptions::new().allow_custom_curve(true);
    assert_says(
        bincurve::PublicKey::load_with(&file, &options),
        "MOV attack",
    );
}

#[test]
fn the_environment_chooses_the_back_end() {
    on_each_backend(
        ["portable", "pclmul", "vpclmul", "avx512", "pmull", "abacus"],
        || {
            let wanted = std::env::var("BINCURVE_BACKEND").unwrap();
            if bincurve::available_backends().any(|name| name == wanted) {
                assert_eq!(bincurve::backend(), Ok(&*wanted));
            } else {
                assert_says(bincurve::backend(), "portable");
                assert_says(SecretKey::generate(&Curve::K163), "BINCURVE_BACKEND");
            }
        },
    );
}
