//! The field methods against bit-by-bit arithmetic on big integers.

use num_bigint::BigUint;

use super::windows;
use crate::base::random::Random;
use crate::binary::field::BinaryField;
use crate::binary::field_methods::{self, Domain, ENTRIES};
use crate::binary::from_words;
use crate::binary::kernels::Context;
use crate::binary::poly::{monomial, resize};

struct Slow(BigUint);

impl Slow {
    fn reduce(&self, mut c: BigUint) -> BigUint {
        while c.bits() >= self.0.bits() {
            c ^= &self.0 << (c.bits() - self.0.bits());
        }
        c
    }

    fn mul(&self, a: &BigUint, b: &BigUint) -> BigUint {
        self.reduce(
            (0..b.bits())
                .filter(|&i| b.bit(i))
                .fold(BigUint::ZERO, |c, i| c ^ (a << i)),
        )
    }
}

/// Checks every method and window on each of the pairs, and returns the names that did not suit.
fn check(exponents: &[usize], pairs: &[(BigUint, BigUint)]) -> Vec<&'static str> {
    let (field, one) = (BinaryField::new(exponents).unwrap(), BigUint::from(1u8));
    let slow = Slow(exponents.iter().map(|&e| &one << e).sum());
    let (modulus, backend, m) = (&field.engine.modulus, field.engine.backend, exponents[0]);
    let wide = |value: &BigUint| resize(&value.to_u64_digits());
    let mut unsuited = vec![];
    for (entry, window) in ENTRIES
        .iter()
        .flat_map(|entry| windows(&entry.method).into_iter().map(move |w| (entry, w)))
    {
        let name = entry.method.name;
        let Ok(kernel) = field.kernel(entry, window) else {
            unsuited.push(name);
            continue;
        };
        let context = Context {
            field: &field,
            counter: None,
        };
        let run = |a: &BigUint, b: &BigUint| from_words(&kernel(context, &wide(a), &wide(b)));
        for (a, b) in pairs {
            let context = format!("{name}, window {window}, {exponents:?}, {a:x}, {b:x}");
            let (got, expected) = match name.split('-').next().unwrap() {
                "mul" => (run(a, b), slow.mul(a, b)),
                "sqr" => (run(a, b), slow.mul(a, a)),
                "reduce" => {
                    let c = (a << (m - 1)) ^ b;
                    (run(&c, b), slow.reduce(c))
                }
                "multi" => {
                    let power = (0..window).fold(resize(&wide(a)), |a, _| modulus.sqr(backend, &a));
                    (run(a, b), from_words(&power))
                }
                _ if entry.domain == Domain::Quotient && *b == BigUint::ZERO => continue,
                "inv" => (slow.mul(&run(&one, b), b), one.clone()),
                "div" => (slow.mul(&run(a, b), b), a.clone()),
                "trace" => (run(a, b), modulus.trace(&resize(&wide(a))).into()),
                "sqrt" => (slow.mul(&run(a, b), &run(a, b)), a.clone()),
                "solve" => (run(&(slow.mul(a, a) ^ a), b) | &one, a | &one),
                other => panic!("no check for {other}"),
            };
            assert_eq!(got, expected, "{context}");
            if entry.domain == Domain::Quotient || name.starts_with("sqrt") {
                let a = if name.starts_with("inv") { &one } else { a };
                assert!(run(a, b).bits() <= m as u64, "not reduced: {context}");
            }
        }
    }
    unsuited
}

#[test]
fn every_element_of_tiny_fields() {
    for exponents in [
        &[2, 1, 0][..],
        &[3, 1, 0],
        &[3, 2, 0],
        &[4, 3, 0],
        &[5, 2, 0],
        &[5, 4, 3, 2, 0],
    ] {
        let size = 1u32 << exponents[0];
        let pairs: Vec<_> = (0..size * size)
            .map(|i| ((i / size).into(), (i % size).into()))
            .collect();
        check(exponents, &pairs);
    }
}

#[test]
fn random_and_edge_elements_of_fields_of_every_shape() {
    #[rustfmt::skip]
    let fields: [&[usize]; 24] = [
        // The papers' fields.
        &[163, 7, 6, 3, 0], &[167, 6, 0], &[233, 74, 0], &[251, 7, 4, 2, 0], &[409, 87, 0], &[571, 10, 5, 2, 0],
        // Whole words, and degrees on each side of a change in the number of words.
        &[8, 4, 3, 1, 0], &[63, 1, 0], &[64, 4, 3, 1, 0], &[65, 18, 0], &[128, 7, 2, 1, 0], &[188, 6, 5, 2, 0],
        &[191, 9, 0], &[192, 7, 2, 1, 0], &[252, 15, 0], &[255, 52, 0], &[444, 81, 0], &[508, 9, 0], &[511, 10, 0], &[576, 13, 4, 3, 0],
        // A second term close to the first.
        &[127, 126, 0], &[167, 161, 0], &[239, 158, 0], &[163, 160, 157, 156, 0],
    ];
    let mut random = Random::new(6);
    for exponents in fields {
        let size = BigUint::from(1u8) << exponents[0];
        let edges = [
            BigUint::ZERO,
            1u8.into(),
            2u8.into(),
            &size >> 1,
            &size - 1u8,
        ];
        let mut pairs: Vec<_> = (0..5)
            .map(|_| (random.below(&size), random.below(&size)))
            .collect();
        pairs.extend(
            edges
                .iter()
                .flat_map(|edge| [(edge.clone(), edge.clone()), (&size - 1u8, edge.clone())]),
        );
        let unsuited = check(exponents, &pairs);
        let refused = |prefix| unsuited.iter().any(|name| name.starts_with(prefix));
        assert_eq!(refused("solve"), exponents[0] % 2 == 0);
        assert_eq!(refused("sqrt"), exponents.len() != 3);
        assert!(exponents != [167, 6, 0] || !refused("reduce"));
    }
}

/// A solver is linear, so this covers every input.
#[test]
fn each_of_fongs_tables_solves_for_every_monomial() {
    let entry = field_methods::find(field_methods::choice("solve-small-table").method);
    for (exponents, sizes) in [
        (&[163, 7, 6, 3, 0][..], &[21, 30, 37, 38][..]),
        (&[233, 74, 0], &[39, 43, 44]),
    ] {
        let field = BinaryField::new(exponents).unwrap();
        let (modulus, backend) = (&field.engine.modulus, field.engine.backend);
        for &size in sizes {
            let kernel = field.kernel(entry, size).unwrap();
            for i in 0..exponents[0] {
                let c = monomial(i);
                let root = kernel(
                    Context {
                        field: &field,
                        counter: None,
                    },
                    &c,
                    &c,
                );
                let error = from_words(&modulus.sqr(backend, &root))
                    ^ from_words(&root)
                    ^ from_words(&resize(&c));
                assert_eq!(error, field.trace(&c).into(), "z^{i} with {size} elements");
            }
        }
    }
}
