//! Inputs that must be refused, generated for every curve and offered to every way in.

use bincurve::dstu::{self, ByteOrder};
use bincurve::{
    Curve, CurveParameters, Error, FieldElement, Hash, LoadOptions, Point, PointForm, PublicKey,
    SaveOptions, SecretKey, Signature, Standing, ecqv, verify_many_prehashed, zigbee,
};
use bincurve_testkit::SeededRng;

use crate::key;

/// A finite point, which need not be on the curve.
type Pair = (FieldElement, FieldElement);

/// The textbook group law on the whole curve, which the library's own points cannot leave the
/// subgroup to follow. `None` is infinity.
struct Whole<'a> {
    curve: &'a Curve,
    a: FieldElement,
    b: FieldElement,
    rng: SeededRng,
}

fn sum(terms: &[&FieldElement]) -> FieldElement {
    (terms[1..].iter()).fold(terms[0].clone(), |sum, term| sum.add(term).unwrap())
}

impl<'a> Whole<'a> {
    fn new(curve: &'a Curve) -> Self {
        let [a, b] = [curve.a(), curve.b()].map(|bytes| curve.field().element(&bytes).unwrap());
        let rng = SeededRng::new(curve.degree() as u64);
        Self { curve, a, b, rng }
    }

    fn element(&self, bytes: &[u8]) -> FieldElement {
        self.curve.field().element(bytes).unwrap()
    }

    fn random_element(&mut self) -> FieldElement {
        let mut bytes = self.rng.bytes(self.curve.field_len());
        bytes[0] >>= 8 * bytes.len() - self.curve.degree();
        self.element(&bytes)
    }

    /// A random point of y^2 + xy = x^3 + ax^2 + b, for any a and b.
    fn random_point(&mut self, a: &FieldElement, b: &FieldElement) -> Pair {
        loop {
            let x = self.random_element();
            if let Some(z) = sum(&[&x, a, &b.div(&x.square()).unwrap()]).solve_quadratic() {
                return (x.clone(), x.mul(&z).unwrap());
            }
        }
    }

    fn add(&self, p: Option<Pair>, q: &Pair) -> Option<Pair> {
        let (Some((x1, y1)), (x2, y2)) = (&p, q) else {
            return Some(q.clone());
        };
        let slope = match x1 == x2 {
            true if *y2 == sum(&[x1, y1]) => return None,
            true => sum(&[x1, &y1.div(x1).unwrap()]),
            false => sum(&[y1, y2]).div(&sum(&[x1, x2])).unwrap(),
        };
        let x = sum(&[&slope.square(), &slope, x1, x2, &self.a]);
        let y = sum(&[&slope.mul(&sum(&[x1, &x])).unwrap(), &x, y1]);
        Some((x, y))
    }

    fn times_n(&self, p: &Pair) -> Option<Pair> {
        let n = self.curve.order();
        let bits = n
            .iter()
            .flat_map(|byte| (0..8).rev().map(move |i| byte >> i & 1));
        bits.fold(None, |total, bit| {
            let double = total.and_then(|total| self.add(Some(total.clone()), &total));
            if bit == 1 {
                self.add(double, p)
            } else {
                double
            }
        })
    }

    /// Every finite point whose order divides the cofactor, or 15 of them if there are more.
    fn small_order_points(&mut self) -> Vec<Pair> {
        let mut points = vec![(self.element(&[0]), self.b.sqrt())];
        let count = self.curve.cofactor().min(16) as usize - 1;
        while points.len() < count {
            let random = self.random_point(&self.a.clone(), &self.b.clone());
            let Some(t) = self.times_n(&random) else {
                continue;
            };
            let multiples =
                std::iter::successors(Some(t.clone()), |p| self.add(Some(p.clone()), &t));
            for p in multiples.take(count) {
                if points.len() < count && !points.contains(&p) {
                    points.push(p);
                }
            }
        }
        points
    }
}

/// The uncompressed, the hybrid and the compressed encoding.
fn encodings((x, y): &Pair) -> [Vec<u8>; 3] {
    let bit = y.div(x).map_or(0, |z| z.to_bytes().last().unwrap() & 1);
    let (x, y) = (&*x.to_bytes(), &*y.to_bytes());
    [[&[4], x, y], [&[6 | bit], x, y], [&[2 | bit], x, &[]]].map(|parts| parts.concat())
}

/// Offers an encoded point to everything that reads one.
#[track_caller]
fn refuse_encoding(curve: &Curve, encoded: &[u8], expected: &Error) {
    let good = PublicKey::from_point(&curve.generator().unwrap()).unwrap();
    let form = match encoded[0] {
        2 | 3 => PointForm::Compressed,
        _ => PointForm::Uncompressed,
    };
    let mut spki = good.to_der(&SaveOptions::new().point_form(form)).unwrap();
    spki.splice(spki.len() - encoded.len().., encoded.iter().copied());
    let mut errors = vec![
        Point::from_bytes(curve, encoded).err(),
        PublicKey::from_bytes(curve, encoded).err(),
        PublicKey::load(&spki).err(),
        PublicKey::load_with(encoded, &LoadOptions::new().curve(curve.clone())).err(),
    ];
    if form == PointForm::Compressed {
        errors.push(
            ecqv::Layout::new(Hash::Sha256, 0)
                .extract(&good, encoded)
                .err(),
        );
        if *curve == Curve::K163 {
            errors.push(zigbee::Certificate::from_bytes(&[encoded, &[0; 26]].concat()).err());
        }
    }
    for (way, error) in errors.iter().enumerate() {
        assert_eq!(
            error.as_ref(),
            Some(expected),
            "{curve}, way {way}: {encoded:02x?}"
        );
    }
}

/// Offers both coordinates of a point to everything that reads them.
#[track_caller]
fn refuse_pair(curve: &Curve, point: &Pair, expected: &Error) {
    let [uncompressed, hybrid, _] = encodings(point);
    refuse_encoding(curve, &uncompressed, expected);
    refuse_encoding(curve, &hybrid, expected);
    let (x, y) = (point.0.to_bytes(), point.1.to_bytes());
    assert_eq!(
        PublicKey::from_coordinates(curve, &x, &y).as_ref(),
        Err(expected)
    );
    if curve.standing() == Standing::Dstu {
        assert_eq!(
            dstu::PublicKey::from_coordinates(curve, &x, &y).as_ref(),
            Err(expected)
        );
        assert_eq!(dstu::with_base_point(curve, &x, &y).as_ref(), Err(expected));
    }
    let exponents: Vec<_> = curve.field().exponents().collect();
    let (a, b, n) = (curve.a(), curve.b(), curve.order());
    let parameters = CurveParameters::new(&exponents, &a, &b, &uncompressed, &n);
    let as_generator = Curve::custom(&parameters.cofactor(curve.cofactor()));
    assert!(
        matches!(as_generator, Err(Error::InvalidParameters { .. })),
        "{curve}: {as_generator:?}"
    );
}

/// Offers x alone, as SEC 1 and as DSTU 4145 compress it.
#[track_caller]
fn refuse_abscissa(whole: &Whole, point: &Pair, expected: &Error) {
    refuse_encoding(whole.curve, &encodings(point)[2], expected);
    // DSTU 4145 leaves out a bit of x, and can only write those with the trace of a.
    if whole.curve.standing() == Standing::Dstu && point.0.trace() == whole.a.trace() {
        let key = dstu::PublicKey::from_bytes(whole.curve, &point.0.to_bytes(), ByteOrder::Big);
        assert_eq!(key.as_ref(), Err(expected), "{}", whole.curve);
    }
}

#[test]
fn points_outside_the_subgroup() {
    for curve in &Curve::all().collect::<Vec<_>>() {
        let mut whole = Whole::new(curve);
        let public = key(curve, 1).public_key().clone();
        let p = (whole.element(&public.x()), whole.element(&public.y()));
        for form in encodings(&p) {
            assert_eq!(PublicKey::from_bytes(curve, &form).as_ref(), Ok(&public));
        }
        for t in whole.small_order_points() {
            for point in [whole.add(Some(p.clone()), &t).unwrap(), t] {
                refuse_pair(curve, &point, &Error::NotInSubgroup);
                refuse_abscissa(&whole, &point, &Error::NotInSubgroup);
            }
        }
    }
}

#[test]
fn points_of_other_curves() {
    for curve in &Curve::all().collect::<Vec<_>>() {
        let mut whole = Whole::new(curve);
        let (a, b) = (whole.a.clone(), whole.b.clone());
        let mut elements = std::iter::repeat_with(|| whole.random_element());
        let odd = elements.find(|element| element.trace() == 1).unwrap();
        for _ in 0..4 {
            // A ladder on x alone cannot tell the twist from the curve.
            let twisted = whole.random_point(&sum(&[&a, &odd]), &b);
            refuse_pair(curve, &twisted, &Error::NotOnCurve);
            refuse_abscissa(&whole, &twisted, &Error::NotOnCurve);
            // The affine group law does not use b.
            let other_b = whole.random_element();
            refuse_pair(curve, &whole.random_point(&a, &other_b), &Error::NotOnCurve);
        }
        // Inside the library this pair stands for infinity.
        let zero = whole.element(&[0]);
        refuse_pair(curve, &(zero.clone(), zero), &Error::NotOnCurve);
        assert_eq!(
            PublicKey::from_bytes(curve, &[0]),
            Err(Error::PointAtInfinity)
        );
    }
}

#[test]
fn coordinates_that_are_not_reduced() {
    for curve in &Curve::all().collect::<Vec<_>>() {
        // Adding the field's polynomial gives another spelling of the same element.
        let plus_f = |value: &[u8]| {
            let mut bytes = [&[0], value].concat();
            for exponent in curve.field().exponents() {
                bytes[value.len() - exponent / 8] ^= 1 << (exponent % 8);
            }
            bytes
        };
        let (x, y) = (curve.generator_x(), curve.generator_y());
        let expected = Error::CoordinateOutOfRange;
        for (x, y) in [(&*plus_f(&x), &*y), (&*x, &*plus_f(&y))] {
            assert_eq!(
                Point::from_coordinates(curve, x, y).as_ref(),
                Err(&expected)
            );
        }
        if curve.degree() % 8 != 0 {
            refuse_encoding(curve, &[&[2], &plus_f(&x)[1..]].concat(), &expected);
            refuse_encoding(curve, &[&[4], &*x, &plus_f(&y)[1..]].concat(), &expected);
        }
    }
}

/// The integer plus n, big-endian.
fn plus_n(curve: &Curve, value: &[u8]) -> Vec<u8> {
    let (n, mut carry) = (curve.order(), 0);
    let digit = |bytes: &[u8], i| u16::from(*bytes.iter().rev().nth(i).unwrap_or(&0));
    let mut total = vec![0; n.len() + 1];
    for (i, byte) in total.iter_mut().rev().enumerate() {
        carry += digit(&n, i) + digit(value, i);
        (*byte, carry) = (carry as u8, carry >> 8);
    }
    total
}

/// Pairs in which r or s, or both, is 0, n, the right value plus n, or all ones.
fn out_of_range(
    curve: &Curve,
    r: &[u8],
    s: &[u8],
) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> + use<> {
    let [rs, ss] = [r, s].map(|good| {
        let ones = vec![0xff; curve.order_len()];
        [
            good.to_vec(),
            vec![0],
            curve.order().to_vec(),
            plus_n(curve, good),
            ones,
        ]
    });
    (rs.into_iter()
        .flat_map(move |r| ss.clone().map(|s| (r.clone(), s))))
    .skip(1)
}

#[test]
fn integers_out_of_range() {
    for curve in &Curve::all().collect::<Vec<_>>() {
        for d in [&[0][..], &curve.order(), &plus_n(curve, &[1])] {
            assert_eq!(
                SecretKey::from_bytes(curve, d).err(),
                Some(Error::ScalarOutOfRange)
            );
        }
        let key = key(curve, 2);
        let public = key.public_key();
        // A digest of zero makes u zero, which is where r = s = 0 gets past a careless verifier.
        for digest in [[0; 32], [0x5a; 32]] {
            let good = key.sign_prehashed(Hash::Sha256, &digest).unwrap();
            assert_eq!(
                public.verify_prehashed(Hash::Sha256, &digest, &good),
                Ok(())
            );
            for (r, s) in out_of_range(curve, &good.r(), &good.s()) {
                let bad = Signature::from_integers(&r, &s).unwrap();
                let alone = public.verify_prehashed(Hash::Sha256, &digest, &bad);
                assert_eq!(alone, Err(Error::InvalidSignature), "{curve}: {bad:?}");
                let items = [&good, &bad, &good].map(|signature| (public, &digest[..], signature));
                assert_eq!(
                    verify_many_prehashed(Hash::Sha256, &items),
                    [Ok(()), alone, Ok(())]
                );
            }
        }
        if curve.standing() == Standing::Dstu {
            let key = dstu::SecretKey::from_bytes(curve, &key.to_bytes()).unwrap();
            let good = key.sign_prehashed(None, &[0x5a; 32]).unwrap();
            assert_eq!(
                key.public_key().verify_prehashed(None, &[0x5a; 32], &good),
                Ok(())
            );
            for (r, s) in out_of_range(curve, &good.r(), &good.s()) {
                let bad = dstu::Signature::from_integers(&r, &s).unwrap();
                let result = key.public_key().verify_prehashed(None, &[0x5a; 32], &bad);
                assert_eq!(result, Err(Error::InvalidSignature), "{curve}: {bad:?}");
            }
        }
    }
}

/// The element in DER, and then in each other form that BER or a careless writer gives it.
fn spellings(tag: u8, content: &[u8]) -> Vec<Vec<u8>> {
    let len = content.len() as u8;
    let long = usize::from(len >= 0x80);
    let lengths: [&[u8]; 4] = [&[len], &[0x81, len], &[0x82, 0, len], &[0x84, 0, 0, 0, len]];
    let mut all: Vec<_> = (lengths[long..].iter())
        .map(|length| [&[tag], *length, content].concat())
        .collect();
    let der = all[0].clone();
    all.extend([
        [&[tag, 0x80], content, &[0, 0]].concat(),
        [&[tag | 0x1f, tag & 0x1f], &der[1..]].concat(),
        [&[tag ^ 0x20], &der[1..]].concat(),
        [&der[..], &[0]].concat(),
        [&der[..], &[5, 0]].concat(),
    ]);
    all
}

#[test]
fn signatures_that_are_not_strict_der() {
    for curve in &Curve::all().collect::<Vec<_>>() {
        let signature = key(curve, 3).sign(Hash::Sha256, b"message").unwrap();
        let [rs, ss] = [signature.r(), signature.s()].map(|value| {
            let content = [&[0][..usize::from(value[0] >> 7)], &*value].concat();
            let negative = [&[value[0] | 0x80], &value[1..]].concat();
            let mut all = spellings(2, &content);
            let wrong = [[&[0], &content[..]].concat(), negative, vec![]];
            all.extend(wrong.map(|content| spellings(2, &content).remove(0)));
            all
        });
        let sequence = |r: &[u8], s: &[u8]| spellings(0x30, &[r, s].concat());
        let mut bad = sequence(&rs[0], &ss[0]);
        let good = bad.remove(0);
        assert_eq!(Signature::from_der(&good).as_ref(), Ok(&signature));
        bad.extend(rs[1..].iter().map(|r| sequence(r, &ss[0]).remove(0)));
        bad.extend(ss[1..].iter().map(|s| sequence(&rs[0], s).remove(0)));
        bad.extend((0..good.len()).map(|len| good[..len].to_vec()));
        for der in bad {
            let result = Signature::from_der(&der);
            assert!(
                matches!(result, Err(Error::Malformed { .. })),
                "{der:02x?}: {result:?}"
            );
        }
    }
}
