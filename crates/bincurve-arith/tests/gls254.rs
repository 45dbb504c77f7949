//! Holds GLS254 to published vectors and to double-and-add, on all the code that this CPU can run.
//! It is a program of its own so that it needs no other curve.

use bincurve_arith::{
    Words,
    gls254::{CHUNK, Encoding, GENERATOR, Gls254, ORDER, Point},
    words::{self, ONE, ZERO},
};
use bincurve_testkit::{SeededRng, Value, hex, json};

fn encode(group: Gls254, p: &Point) -> Encoding {
    let mut out = [[0; 32]];
    group.encode(&[*p], &mut out);
    out[0]
}

fn decode(group: Gls254, bytes: &[u8]) -> Option<Point> {
    let mut out = [GENERATOR];
    (group.decode(&[bytes.try_into().ok()?], &mut out) == 0).then_some(out[0])
}

fn double_and_add(group: Gls254, k: &Words, p: &Point) -> Point {
    (0..254).rev().fold(Point::IDENTITY, |sum, i| {
        let twice = group.add(&sum, &sum);
        if words::bit(k, i) == 1 {
            group.add(&twice, p)
        } else {
            twice
        }
    })
}

/// Small scalars, their negatives, Gaussian integers at the ends of 64 bits, and random ones.
fn scalars(random: usize) -> Vec<Words> {
    let mut rng = SeededRng::new(254);
    let ends = [0, 1, 2, 3, u64::MAX];
    let short = ends
        .into_iter()
        .flat_map(|a| ends.map(|b| Gls254::short_scalar([a, b])));
    let mut all: Vec<_> = short.flat_map(|k| [k, ORDER.neg(&k)]).collect();
    all.push(ORDER.invert(&ORDER.add(&ONE, &ONE)));
    all.extend((0..random).map(|_| ORDER.reduce_be_bytes(&rng.bytes(48))));
    all
}

#[test]
fn published_vectors() {
    let Some(file) = json("groups/gls254.json") else {
        return;
    };
    let bytes = |value: &Value| hex(value.as_str().unwrap());
    let scalar = |value: &Value| {
        let big_endian: Vec<u8> = bytes(value).into_iter().rev().collect();
        words::from_be_bytes(&big_endian).unwrap()
    };
    let cases = |name: &str| file[name].as_array().unwrap();
    assert_eq!(
        *ORDER.n(),
        words::from_hex(file["order_hex"].as_str().unwrap())
    );
    let mu = words::from_hex(file["mu_hex"].as_str().unwrap());
    assert_eq!(Gls254::short_scalar([0, 1]), mu);
    for group in Gls254::variants() {
        let point = |value: &Value| decode(group, &bytes(value)).unwrap();
        let check = |p: Point, value: &Value| assert_eq!(encode(group, &p)[..], bytes(value));
        for case in cases("valid") {
            check(point(&case["element"]), &case["element"]);
        }
        for case in cases("invalid") {
            assert!(decode(group, &bytes(&case["element"])).is_none(), "{case}");
        }
        for case in cases("add") {
            check(
                group.add(&point(&case["a"]), &point(&case["b"])),
                &case["sum"],
            );
        }
        for case in cases("mul") {
            let product = group.mul(&scalar(&case["scalar"]), &point(&case["element"]));
            check(product, &case["product"]);
        }
        for case in cases("multiples") {
            check(group.mul_base(&scalar(&case["scalar"])), &case["element"]);
        }
    }
}

#[test]
fn multiples_match_double_and_add() {
    let scalars = scalars(50);
    for group in Gls254::variants() {
        let p = group.mul_base(scalars.last().unwrap());
        for k in &scalars {
            let expected = double_and_add(group, k, &p);
            assert_eq!(encode(group, &group.mul(k, &p)), encode(group, &expected));
            let expected = double_and_add(group, k, &GENERATOR);
            assert_eq!(encode(group, &group.mul_base(k)), encode(group, &expected));
            assert!(group.mul(k, &Point::IDENTITY).is_identity().declassify());
        }
    }
}

#[test]
fn short_multiples_reach_the_ends_of_their_range() {
    let (s, ends) = (
        scalars(1).pop().unwrap(),
        [0, 1, 1 << 63, u64::MAX - 1, u64::MAX],
    );
    for group in Gls254::variants() {
        let q = group.mul_base(&s);
        for c in ends.into_iter().flat_map(|a| ends.map(|b| [a, b])) {
            let k = ORDER.sub(&s, &ORDER.mul(&Gls254::short_scalar(c), &s));
            let found = group.mul_base_sub_short_vartime(&s, c, &q);
            assert_eq!(encode(group, &found), encode(group, &group.mul_base(&k)));
        }
    }
}

#[test]
fn sums_match_the_sum_of_their_logarithms() {
    let scalars = scalars(250);
    for group in Gls254::variants() {
        let logarithms: Vec<_> = scalars.iter().rev().collect();
        let points: Vec<_> = logarithms.iter().map(|k| group.mul_base(k)).collect();
        let term = |i: usize| (&scalars[i], &points[i]);
        for count in [0, 1, 2, CHUNK, CHUNK + 1, 255, 256, scalars.len()] {
            let products = (0..count).map(|i| ORDER.mul(&scalars[i], logarithms[i]));
            let total = products.fold(ZERO, |sum, k| ORDER.add(&sum, &k));
            let expected = encode(group, &group.mul_base(&total));
            assert_eq!(encode(group, &group.msm(count, &term)), expected);
            assert_eq!(encode(group, &group.msm_vartime(count, &term)), expected);
        }
    }
}

#[test]
fn every_variant_maps_strings_alike() {
    let bytes = SeededRng::new(1).bytes(64 * CHUNK);
    let mut pairs = bytes.as_chunks::<32>().0.as_chunks::<2>().0.to_vec();
    pairs[0] = [[0; 32], [0xff; 32]];
    let mapped = |group: Gls254| {
        let (mut points, mut out) = ([GENERATOR; CHUNK], [[0; 32]; CHUNK]);
        group.map(&pairs, &mut points);
        group.encode(&points, &mut out);
        let mut decoded = [GENERATOR; CHUNK];
        assert_eq!(group.decode(&out, &mut decoded), 0);
        for (p, q) in points.iter().zip(&decoded) {
            assert!(group.equal(p, q).declassify() && !group.equal(p, &q.neg()).declassify());
        }
        out
    };
    let results: Vec<_> = Gls254::variants().map(mapped).collect();
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn lanes_match_single_calls() {
    let (scalars, ends) = (scalars(13), [0, 1, 1 << 63, u64::MAX - 1, u64::MAX]);
    let short = |i: usize| [ends[i % 5], ends[i / 5 % 5]];
    let plain = Gls254::variants().next().unwrap();
    let mut points: Vec<_> = scalars.iter().rev().map(|k| plain.mul_base(k)).collect();
    points[2] = Point::IDENTITY;
    for group in Gls254::variants() {
        for count in [0, 3, 4, 6, 8, 13, scalars.len()] {
            let [mut products, mut bases, mut sums] = [(); 3].map(|()| points[..count].to_vec());
            group.mul_each(&|i| &scalars[i], &mut products);
            group.mul_base_each(&|i| &scalars[i], &mut bases);
            group.mul_base_sub_short_each_vartime(&|i| (&scalars[i], short(i)), &mut sums);
            for (i, (k, p)) in scalars.iter().zip(&points).enumerate().take(count) {
                let sum = plain.mul_base_sub_short_vartime(k, short(i), p);
                let expected = [plain.mul(k, p), plain.mul_base(k), sum];
                let found = [products[i], bases[i], sums[i]];
                assert_eq!(
                    found.map(|p| encode(group, &p)),
                    expected.map(|p| encode(plain, &p))
                );
            }
        }
    }
}
