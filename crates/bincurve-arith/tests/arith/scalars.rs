//! Arithmetic modulo n, and integers as bytes.

use bincurve_arith::{Order, cpu::Backend, curves, words as w};
use bincurve_testkit::SeededRng;

use crate::reference::{Big, big, power, random_below, words};

/// The named orders, and primes at the edges of words and limbs.
fn moduli() -> Vec<Big> {
    let edges = [
        (2, 1u32),
        (56, 5),
        (64, 59),
        (112, 75),
        (128, 159),
        (168, 257),
        (259, 361),
        (260, 149),
        (280, 47),
        (311, 45),
        (312, 203),
        (336, 3),
        (448, 203),
        (468, 17),
        (576, 789),
    ];
    let named = curves::ALL.iter().map(|(_, group)| big(group.order().n()));
    named
        .chain(edges.map(|(bits, less)| power(bits) - less))
        .collect()
}

#[test]
fn ring_operations_match_big_integers() {
    let mut rng = SeededRng::new(4);
    for n in moduli() {
        let order = Order::new(&words(&n)).unwrap();
        let mut samples = vec![Big::ZERO, power(0), &n >> 1, &n - 1u8];
        samples.extend((0..6).map(|_| random_below(&mut rng, &n)));
        for (a, b) in samples
            .iter()
            .flat_map(|a| samples.iter().map(move |b| (a, b)))
        {
            let (x, y) = (&words(a), &words(b));
            assert_eq!(big(&order.add(x, y)), (a + b) % &n);
            assert_eq!(big(&order.sub(x, y)), (a + &n - b) % &n);
            assert_eq!(big(&order.neg(x)), (&n - a) % &n);
            assert_eq!(big(&order.mul(x, y)), a * b % &n);
        }
    }
}

#[test]
fn inverses_match_big_integers() {
    let mut rng = SeededRng::new(5);
    for n in moduli() {
        let order = Order::new(&words(&n)).unwrap();
        assert_eq!(
            [order.invert(&w::ZERO), order.invert_vartime(&w::ZERO)],
            [w::ZERO; 2]
        );
        let mut samples: Vec<Big> = (0..order.bits())
            .flat_map(|i| [power(i), &n - power(i)])
            .collect();
        samples.extend((0..300).map(|_| random_below(&mut rng, &(&n - 1u8)) + 1u8));
        for a in samples.iter().step_by(40).map(words).chain([w::ZERO]) {
            assert_eq!(order.invert_by_halving(&a), order.invert(&a), "{n}");
        }
        let denominators: Vec<_> = samples.iter().map(words).collect();
        let mut batch = vec![w::ONE; samples.len()];
        order.divide_batch(Backend::best(), &mut [&mut batch], &denominators);
        for (a, inverse) in samples.iter().zip(batch) {
            assert!(
                big(&inverse) < n && big(&inverse) * a % &n == power(0),
                "1/{a} modulo {n}"
            );
            assert_eq!(
                [order.invert(&words(a)), order.invert_vartime(&words(a))],
                [inverse; 2]
            );
            let (a, b, c) = (
                words(a),
                words(&(&n - 1u8)),
                words(&samples[samples.len() - 1]),
            );
            let quotients = [b, c].map(|b| words(&(big(&b) * big(&inverse) % &n)));
            assert_eq!([order.divide(&b, &a), order.divide(&c, &a)], quotients);
            assert_eq!(order.divide_both_vartime([&b, &c], &a), quotients);
        }
    }
}

#[test]
fn reductions_match_big_integers() {
    let mut rng = SeededRng::new(6);
    for n in moduli() {
        let order = Order::new(&words(&n)).unwrap();
        for bits in (order.bits() - 1..order.bits() + 6)
            .chain([576])
            .filter(|&bits| bits <= 576)
        {
            let edges = [Big::ZERO, &n - 1u8, n.clone(), &n + 1u8, power(bits) - 1u8];
            for value in edges
                .into_iter()
                .chain([random_below(&mut rng, &power(bits))])
            {
                assert_eq!(big(&order.reduce(&words(&value))), &value % &n);
                assert_eq!(order.contains(&words(&value)).declassify(), value < n);
                if value < power(bits) {
                    assert_eq!(big(&order.reduce_short(&words(&value), bits)), &value % &n);
                }
            }
        }
        for length in [0, 1, 31, 72, 73, 300] {
            let bytes = rng.bytes(length);
            assert_eq!(
                big(&order.reduce_be_bytes(&bytes)),
                Big::from_bytes_be(&bytes) % &n
            );
        }
    }
}

#[test]
fn bytes_are_big_endian_and_padded() {
    let mut rng = SeededRng::new(7);
    for length in 0..=72 {
        let bytes = rng.bytes(length);
        let value = w::from_be_bytes(&bytes).unwrap();
        assert_eq!(big(&value), Big::from_bytes_be(&bytes));
        let mut wider = vec![0xff; length + 11];
        w::to_be_bytes(&value, &mut wider);
        assert_eq!(wider, [&[0; 11], &bytes[..]].concat());
    }
    assert_eq!(w::from_be_bytes(&[0; 73]), None);
}

#[test]
fn batches_match_big_integers() {
    let mut rng = SeededRng::new(6);
    for n in moduli() {
        let order = Order::new(&words(&n)).unwrap();
        let ends = [power(0), &n - 1u8, &n >> 1];
        for (backend, count) in Backend::available()
            .zip([0, 1, 9, 15, 16].into_iter().cycle())
            .chain([16, 17, 43].map(|count| (Backend::best(), count)))
        {
            let [a, b, c] = [1, 3, 9].map(|period| -> Vec<Big> {
                let value = |i: usize| match i {
                    ..27 => ends[i / period % 3].clone(),
                    _ => random_below(&mut rng, &(&n - 1u8)) + 1u8,
                };
                (0..count).map(value).collect()
            });
            let [x, y, mut sums] =
                [&a, &b, &c].map(|list| list.iter().map(words).collect::<Vec<_>>());
            order.add_products(backend, &mut sums, [&x, &y]);
            let [mut first, mut second] = [sums.clone(), x.clone()];
            order.divide_batch(backend, &mut [&mut first, &mut second], &y);
            let len = order.bits().div_ceil(8) + 16;
            let (bytes, mut reduced) = (rng.bytes(len * count), x.clone());
            order.reduce_batch(backend, &bytes, len, &mut reduced);
            for i in 0..count {
                assert_eq!(big(&sums[i]), (&a[i] * &b[i] + &c[i]) % &n);
                assert_eq!(first[i], order.divide(&sums[i], &y[i]));
                assert_eq!(big(&second[i]) * &b[i] % &n, a[i]);
                assert_eq!(
                    big(&reduced[i]),
                    Big::from_bytes_be(&bytes[len * i..][..len]) % &n
                );
            }
        }
    }
}
