use num_bigint::BigUint;

use crate::base::counts::Op;
use crate::base::random::Random;
use crate::family::AnyField;
use crate::prime::field::methods;
use crate::prime::field::operation::{Domain, Extension, Operation};
use crate::prime::field::{AnyWidth, Parameters, PrimeField};
use crate::prime::{curve, text};

type Polynomial = Vec<BigUint>;

/// The definition of the product.
fn product(field: &Parameters, a: &[BigUint], b: &[BigUint]) -> Polynomial {
    let mut c = vec![BigUint::ZERO; field.n];
    for (i, a) in a.iter().enumerate() {
        for (j, b) in b.iter().enumerate() {
            c[(i + j) % field.n] += a * b * field.omega.pow(((i + j) / field.n) as u32);
        }
    }
    c.into_iter().map(|c| c % &field.p).collect()
}

fn is_zero(a: &[BigUint]) -> bool {
    a.iter().all(|c| *c == BigUint::ZERO)
}

/// Holds every method that suits the field, and the curves' arithmetic, to the definitions.
fn check<const W: usize>(field: &PrimeField<W>, pairs: &[[Polynomial; 2]]) {
    let parameters @ Parameters { p, .. } = &field.parameters;
    let one = product(parameters, &[1u8.into()], &[1u8.into()]);
    let suited = methods::all().filter(|method| field.suits(method).is_ok());
    let operations: Vec<_> = suited
        .map(|method| methods::operation(method).unwrap())
        .collect();
    assert!(operations.len() >= 3);
    for pair @ [a, b] in pairs {
        let (ab, aa) = (product(parameters, a, b), product(parameters, a, a));
        let each = |op: &dyn Fn(&BigUint, &BigUint) -> BigUint| -> Polynomial {
            a.iter().zip(b).map(|(a, b)| op(a, b) % p).collect()
        };
        let f = &*field.arithmetic;
        let (x, y, context) = (&f.load(a), &f.load(b), (field.name(), pair));
        assert_eq!(f.store(&f.add(x, y)), each(&|a, b| a + b), "{context:?}");
        assert_eq!(
            f.store(&f.sub(x, y)),
            each(&|a, b| p + a - b),
            "{context:?}"
        );
        assert_eq!(f.store(&f.mul(x, y)), ab, "{context:?}");
        assert_eq!(f.store(&f.sqr(x)), aa, "{context:?}");
        assert_eq!(
            f.is_zero(&f.add(x, y)),
            is_zero(&each(&|a, b| a + b)),
            "{context:?}"
        );
        let inverse = (!is_zero(a)).then(|| f.store(&f.invert(x)));
        if let Some(inverse) = &inverse {
            assert_eq!(product(parameters, a, inverse), one, "{context:?}");
        }
        for &operation in &operations {
            let expected = match (operation.signature(), &inverse) {
                ((Domain::Unreduced, _), _) => &each(&|high, low| (high << p.bits()) + low),
                ((Domain::Any, Op::Sqr), _) => &aa,
                ((Domain::Any, _), _) => &ab,
                ((Domain::Nonzero, _), Some(inverse)) => inverse,
                ((Domain::NonzeroConstant, _), Some(inverse)) if is_zero(&a[1..]) => inverse,
                _ => continue,
            };
            assert_eq!(
                &field.apply(operation, pair),
                expected,
                "{operation:?} {context:?}"
            );
        }
    }
}

/// Operands of every degree, dense and sparse, with the coefficients that carry furthest.
fn samples(field: &Parameters, count: usize) -> Vec<[Polynomial; 2]> {
    let (p, n, mut random) = (&field.p, field.n, Random::new(7));
    let mut element = |index: usize| -> Polynomial {
        let (len, style) = (n - index % n, random.word() % 3);
        let mut coefficient = |i| {
            let power = (BigUint::from(1u8) << (random.word() % p.bits())) % p;
            match (style, random.word() % 8) {
                _ if i >= len => BigUint::ZERO,
                (0, _) | (1, 0..4) => random.below(p),
                (_, 0 | 4) => BigUint::ZERO,
                (_, 1) => power,
                (_, 2) => power - 1u8,
                (_, 3 | 5) => p - power,
                (_, 6) => 1u8.into(),
                _ => p - 1u8,
            }
        };
        (0..n).map(&mut coefficient).collect()
    };
    let mut pairs: Vec<_> = (0..count).map(|i| [element(i), element(i / n)]).collect();
    let full = vec![p - 1u8; n];
    pairs.extend([[full.clone(), full.clone()], [full, vec![1u8.into(); n]]]);
    pairs
}

fn check_field(parameters: Parameters, pairs: &[[Polynomial; 2]]) {
    match AnyWidth::new(parameters) {
        AnyWidth::Tuned(field) => check(&field, pairs),
        AnyWidth::General(field) => check(&field, pairs),
    }
}

#[test]
fn specialised_fields_obey_the_definitions() {
    let names = curve::names();
    for name in names
        .iter()
        .filter(|name| name.starts_with("oef") && name.split('-').count() == 3)
    {
        let field = &curve::built_in(name).unwrap().field;
        check(field, &samples(&field.parameters, 600 / field.parameters.n));
    }
    let field = &curve::built_in("P-224").unwrap().field;
    check(field, &samples(&field.parameters, 4000));
}

#[test]
fn fields_given_at_run_time_obey_the_definitions() {
    for description in [
        "p=2^31-1,n=6,omega=5",
        "p=2^61-1,n=3,omega=37",
        "p=2^84-35,n=2,omega=2",
        "p=2^166-5",
        "p=2^64-59,n=8,omega=-2",
        "p=2^64-2^32+1,n=5,omega=7",
        "p=2^128-159,n=2,omega=5",
        "p=2^255-19,n=2,omega=2",
        "p=2^256-2^224+2^192+2^96-1,n=2,omega=-1",
        "p=2^384-2^128-2^96+2^32-1",
        "p=2^521-1",
        "p=65537,n=32,omega=3",
        "p=2^16-165,n=5,omega=2",
        "p=2^32-5,n=5,omega=-3",
        "p=2^32-99,n=4,omega=2",
        "p=2^14-3,n=9,omega=-2",
        "p=2^64-59,n=2,omega=-2",
        "p=2^64+13",
        "p=2^128+51",
        "p=2^192-2^64-1",
        "p=2^256-189",
    ] {
        let field = text::field(description).unwrap();
        let pairs = samples(&field, if field.n > 16 { 6 } else { 40 });
        check_field(field, &pairs);
    }
}

#[test]
fn every_element_of_tiny_fields() {
    // In the last two, n does not divide p − 1, so the Frobenius map moves coefficients.
    for (p, n, omega) in [
        (11u32, 1, 1),
        (3, 2, 2),
        (7, 3, 2),
        (5, 4, 2),
        (5, 8, 2),
        (7, 9, 3),
    ] {
        let field = text::field(&format!("p={p},n={n},omega={omega}")).unwrap();
        let size = p.pow(n);
        let element = |index: u32| (0..n).map(|i| (index / p.pow(i) % p).into()).collect();
        let stride = if size < 1000 { 1 } else { size as usize / 149 };
        let indices = (0..size).step_by(stride);
        let pairs: Vec<_> = indices
            .map(|i| [element(i), element((i * 13 + 5) % size)])
            .collect();
        check_field(field, &pairs);
    }
}

#[test]
fn irreducibility_agrees_with_a_search_for_zero_divisors() {
    for (p, n) in [(3u32, 2u32), (5, 2), (5, 3), (7, 3), (3, 4), (5, 4), (3, 6)] {
        for omega in 0..p {
            let ring = Parameters {
                p: p.into(),
                n: n as usize,
                omega: omega.into(),
            };
            let element = |index: u32| -> Polynomial {
                (0..n).map(|i| (index / p.pow(i) % p).into()).collect()
            };
            // A reducible modulus has a factor of at most half its degree.
            let monic = (1..=n / 2).flat_map(|degree| p.pow(degree)..2 * p.pow(degree));
            let cofactors = |a: u32| {
                let lead = p.pow(n - a.ilog(p));
                lead..2 * lead
            };
            let mut pairs = monic.flat_map(|a| cofactors(a).map(move |b| (a, b)));
            let reducible = pairs.any(|(a, b)| is_zero(&product(&ring, &element(a), &element(b))));
            let accepted = text::field(&format!("p={p},n={n},omega={omega}")).is_ok();
            assert_eq!(accepted, !reducible, "z^{n} - {omega} modulo {p}");
        }
    }
}

#[test]
fn reduction_takes_the_largest_operand() {
    for name in [
        "oef-14-13",
        "oef-16-11",
        "oef-28-6",
        "oef-32-5",
        "oef-57-3",
        "oef-89-2",
        "oef-160-1",
    ] {
        let field = &curve::built_in(name).unwrap().field;
        let Parameters { p, n, .. } = &field.parameters;
        let ones = |bits| (BigUint::from(1u8) << bits) - 1u8;
        let half = vec![ones(p.bits()); *n];
        let reduced = field.apply(
            Operation::Extension(Extension::Reduce),
            &[half.clone(), half],
        );
        assert_eq!(reduced, vec![ones(2 * p.bits()) % p; *n], "{name}");
    }
}
