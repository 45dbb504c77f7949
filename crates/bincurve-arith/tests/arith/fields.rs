//! Field operations.

use bincurve_arith::{
    Modulus, ParamError,
    cpu::Backend,
    curves,
    field::{Dynamic, Field as _, Ring},
    words::{ONE, ZERO},
};
use bincurve_testkit::SeededRng;

use crate::reference::{Big, Field, big, power, random_below, words};

/// The field of each named curve, then fields that fill their words, are tiny, or are dense.
fn fields() -> Vec<Modulus> {
    let mut all: Vec<Modulus> = Vec::new();
    let more: [&[usize]; 9] = [
        &[2, 1, 0],
        &[8, 4, 3, 1, 0],
        &[64, 4, 3, 1, 0],
        &[128, 127, 126, 121, 0],
        // The least gap below the degree that shifts can reduce, and a gap that they cannot.
        &[127, 63, 0],
        &[127, 64, 0],
        &[512, 8, 5, 2, 0],
        &[576, 13, 4, 3, 0],
        &(0..=178).rev().collect::<Vec<_>>(),
    ];
    let named = curves::ALL.iter().map(|(_, group)| group.field().clone());
    for field in named.chain(more.map(|exponents| Modulus::new(exponents).unwrap())) {
        if !all.contains(&field) {
            all.push(field);
        }
    }
    all
}

fn samples(field: &Modulus, rng: &mut SeededRng) -> Vec<Big> {
    let size = power(field.degree());
    let mut all = vec![Big::ZERO, power(0), power(1), &size >> 1, &size - 1u8];
    all.extend((0..5).map(|_| random_below(rng, &size)));
    all
}

#[test]
fn products_match_the_reference() {
    let mut rng = SeededRng::new(1);
    for field in fields() {
        let (plain, samples) = (Field::of(&field), samples(&field, &mut rng));
        for (a, b) in samples
            .iter()
            .flat_map(|a| samples.iter().map(move |b| (a, b)))
        {
            let product = plain.mul(a, b);
            let chained = words(&plain.mul(&product, &plain.mul(a, a)));
            for backend in Backend::available() {
                let (a, b, f) = (words(a), words(b), Dynamic::new(backend, &field));
                assert_eq!(
                    big(&field.mul(backend, &a, &b)),
                    product,
                    "{field:?} {backend:?}"
                );
                // Here the operands are only partly reduced.
                assert_eq!(
                    f.store(f.mul(f.mul(a, b), f.sqr(a))),
                    chained,
                    "{field:?} {backend:?}"
                );
            }
        }
    }
}

#[test]
fn powers_roots_and_traces_match_the_reference() {
    let mut rng = SeededRng::new(2);
    for field in fields() {
        let (plain, m) = (Field::of(&field), field.degree());
        for a in samples(&field, &mut rng) {
            let conjugates: Vec<Big> =
                std::iter::successors(Some(a.clone()), |x| Some(plain.mul(x, x)))
                    .take(m)
                    .collect();
            let trace = conjugates.iter().fold(Big::ZERO, |sum, x| sum ^ x);
            let half_trace = conjugates
                .iter()
                .step_by(2)
                .fold(Big::ZERO, |sum, x| sum ^ x);
            let inverse = if a == Big::ZERO {
                Big::ZERO
            } else {
                plain.div(&power(0), &a)
            };
            let element = words(&a);
            assert_eq!(Big::from(field.trace(&element)), trace, "{field:?}");

            for backend in Backend::available() {
                let f = Dynamic::new(backend, &field);
                for count in [0, 1, m / 8, m / 2, m / 2 + 3, m - 1].map(|count| count % m) {
                    assert_eq!(
                        big(&f.store(f.sqr_n(element, count))),
                        conjugates[count],
                        "{field:?}"
                    );
                }
                assert_eq!(
                    big(&field.sqrt(backend, &element)),
                    conjugates[m - 1],
                    "{field:?}"
                );
                assert_eq!(f.store(f.sqrt(f.sqr(element))), element, "{field:?}");
                assert_eq!(big(&field.invert(backend, &element)), inverse, "{field:?}");

                let (root, solved) = field.solve_quadratic(backend, &element);
                let root = big(&root);
                assert_eq!(solved.declassify(), trace == Big::ZERO);
                assert_eq!(
                    plain.mul(&root, &root) ^ &root == a,
                    trace == Big::ZERO,
                    "{field:?}"
                );
                assert!(m % 2 == 0 || root == half_trace, "{field:?}");
            }
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn paired_and_short_products_match_the_reference() {
    use bincurve_arith::field::{F251, Tuned};
    let Some(token) = Backend::best().pclmul() else {
        return;
    };
    let (f, field) = (
        Tuned::<_, F251>::new(token),
        curves::CURVE2251.unwrap().field(),
    );
    let (plain, samples) = (Field::of(field), samples(field, &mut SeededRng::new(3)));
    for pair in samples.windows(2) {
        let [a, b] = [0, 1].map(|i| f.load(&words(&pair[i])));
        let products = f.mul2([a, b], [b, b]).map(|product| big(&f.store(product)));
        assert_eq!(products, [0, 1].map(|i| plain.mul(&pair[i], &pair[1])));
        assert_eq!(
            big(&f.store(f.mul_word(a, u64::MAX))),
            plain.mul(&pair[0], &u64::MAX.into())
        );
    }
}

#[test]
fn irreducible_polynomials_are_as_many_as_gauss_counted() {
    for (degree, expected) in [(2, 1), (3, 2), (4, 3), (6, 9), (8, 30), (9, 56), (12, 335)] {
        let accepted = (0..1 << (degree - 1)).filter(|middle| {
            let bits = 1 << degree | middle << 1 | 1;
            Modulus::new(
                &(0..=degree)
                    .rev()
                    .filter(|i| bits >> i & 1 == 1)
                    .collect::<Vec<_>>(),
            )
            .is_ok()
        });
        assert_eq!(accepted.count(), expected, "degree {degree}");
    }
}

#[test]
fn bad_polynomials_are_refused_with_their_cause() {
    let cases: [(&[usize], _); 7] = [
        (&[], ParamError::Degree),
        (&[1, 0], ParamError::Degree),
        (&[577, 25, 0], ParamError::Degree),
        (&[163, 7, 6, 3], ParamError::Exponents),
        (&[163, 6, 7, 3, 0], ParamError::Exponents),
        (&[163, 163, 0], ParamError::Exponents),
        (&[233, 73, 0], ParamError::Reducible),
    ];
    for (exponents, cause) in cases {
        assert_eq!(Modulus::new(exponents), Err(cause));
    }
}

#[test]
fn range_ends_at_the_degree() {
    for field in fields().iter().filter(|field| field.degree() < 576) {
        let size = power(field.degree());
        let inside = [
            ZERO,
            ONE,
            words(&(&size - 1u8)),
            words(&size),
            [u64::MAX; 9],
        ]
        .map(|value| field.contains(&value).declassify());
        assert_eq!(inside, [true, true, true, false, false]);
    }
}
