//! The named curves.

use bincurve_arith::{Affine, Group, ParamError, cpu::Backend, curves, words as w};
use bincurve_testkit::{SeededRng, json};

use crate::batches::{check_base, shared_xs};
use crate::reference::{Big, Curve, big, power, random_below, words};

#[test]
fn parameters_are_those_of_the_standards() {
    let Some(file) = json("../curves/binary.json") else {
        return;
    };
    for (name, group) in curves::ALL {
        let all = file["curves"].as_array().unwrap();
        let entry = all.iter().find(|entry| entry["name"] == *name).unwrap();
        let value = |key: &str| w::from_hex(entry[key].as_str().unwrap());
        let g = group.generator();
        let ours = [
            *group.a(),
            *group.b(),
            g.x,
            g.y,
            *group.order().n(),
            words(&group.cofactor().into()),
        ];
        assert_eq!(ours, ["a", "b", "gx", "gy", "n", "h"].map(value), "{name}");
        assert!(
            group.field().exponents().eq(entry["poly"]
                .as_array()
                .unwrap()
                .iter()
                .map(|e| e.as_u64().unwrap() as usize))
        );
    }
}

#[test]
fn multiples_and_sums_match_the_reference() {
    let mut rng = SeededRng::new(8);
    for (name, group) in curves::ALL {
        let (plain, g, n) = (Curve::of(group), group.generator(), big(group.order().n()));
        let (j, k) = (random_below(&mut rng, &n), random_below(&mut rng, &n));
        let p = plain.mul(&j, g);
        let kp = plain.mul(&k, &p);
        let (double, infinity) = (plain.add(&p, &p), Affine::INFINITY);
        let multiples = [
            (Big::ZERO, infinity),
            (power(0), p),
            (power(1), double),
            (&n - 2u8, double.neg()),
            (&n - 1u8, p.neg()),
            (n.clone(), infinity),
            (&n + 1u8, p),
            (k.clone(), kp),
        ];
        for backend in Backend::available() {
            let context = format!("{name} on {backend:?}");
            for (k, expected) in &multiples {
                let k = &group.order().reduce(&words(k));
                assert_eq!(group.mul(backend, k, &p), *expected, "{context}");
                assert_eq!(group.shared_x(backend, k, &p), expected.x, "{context}");
                assert_eq!(
                    group.mul_base(backend, &group.order().mul(k, &words(&j))),
                    *expected,
                    "{context}"
                );
                assert_eq!(
                    group.add(backend, &p, expected),
                    plain.add(&p, expected),
                    "{context}"
                );
            }
            let (j, k) = (&words(&j), &words(&k));
            assert_eq!(group.mul(backend, k, &infinity), infinity, "{context}");
            assert_eq!(
                group.add(backend, &infinity, &infinity),
                infinity,
                "{context}"
            );
            assert_eq!(
                group.mul_base_add_vartime(backend, j, k, &p),
                plain.add(&p, &kp),
                "{context}"
            );
            assert_eq!(
                group.mul_base_add_vartime(backend, j, &w::ONE, &p.neg()),
                infinity,
                "{context}"
            );
            assert_eq!(
                group.mul_add_vartime(backend, k, &p, j, g),
                plain.add(&p, &kp),
                "{context}"
            );
        }
    }
}

/// Scalars that stress the recodings: near 0, n and powers of two, and every digit in every window.
fn hard_scalars(group: &Group) -> Vec<Big> {
    let (n, bits) = (big(group.order().n()), group.order().bits());
    let mut all: Vec<Big> = (0..70u8).map(Big::from).collect();
    all.extend((0..bits).flat_map(|i| [power(i) - 1u8, power(i), power(i) + 1u8]));
    all.extend(
        (1..32u8)
            .map(|digit| (power(bits.next_multiple_of(5)) - 1u8) / 31u8 * digit % power(bits - 1)),
    );
    all.extend((0..5u8).map(|i| (&n >> 1) + i - 2u8));
    all.iter()
        .flat_map(|k| [k % &n, (&n - k % &n) % &n])
        .collect()
}

#[test]
fn the_methods_agree_on_hard_scalars() {
    let backend = Backend::best();
    for (name, group) in curves::ALL {
        let (order, g) = (group.order(), group.generator());
        // Multiplying by k/r and then by r takes only ordinary scalars.
        let r = words(&random_below(&mut SeededRng::new(9), &big(order.n())));
        let (r_inverse, rg) = (order.invert(&r), group.mul_base(backend, &r));
        let ks: Vec<_> = hard_scalars(group).iter().map(words).collect();
        let batch = shared_xs(group, backend, &ks, &vec![*g; ks.len()]);
        let singles: Vec<_> = ks.iter().map(|k| group.mul_base(backend, k)).collect();
        check_base(group, backend, &ks, &singles);
        for (k, x) in ks.iter().zip(batch) {
            let expected = group.mul(backend, &order.mul(k, &r_inverse), &rg);
            assert_eq!(group.mul(backend, k, g), expected, "{name} {k:x?}");
            assert_eq!(group.mul_base(backend, k), expected, "{name} {k:x?}");
            assert_eq!(
                group.mul_base_add_vartime(backend, k, &w::ZERO, g),
                expected,
                "{name} {k:x?}"
            );
            assert_eq!(x, expected.x, "{name} {k:x?}");
        }
    }
}

/// The λ for which τP = λP, from τᵐ = 1: write τᵐ = u + vτ, so λ = (1 − u)/v.
fn frobenius_eigenvalue(group: &Group) -> Big {
    let n = big(group.order().n());
    let mu = if *group.a() == w::ONE {
        power(0)
    } else {
        &n - 1u8
    };
    let (u, v) = (0..group.field().degree()).fold((power(0), Big::ZERO), |(u, v), _| {
        ((&n - 2u8) * &v % &n, (u + &mu * v) % &n)
    });
    (&n + 1u8 - u) * v.modinv(&n).unwrap() % &n
}

#[test]
fn small_combinations_of_the_frobenius_eigenvalue() {
    for (name, group) in curves::ALL.iter().filter(|(_, group)| *group.b() == w::ONE) {
        let (plain, g, n) = (Curve::of(group), group.generator(), big(group.order().n()));
        let (m, lambda) = (group.field().degree(), frobenius_eigenvalue(group));
        let square = |a: &_| words(&plain.field.mul(&big(a), &big(a)));
        let images: Vec<Affine> = std::iter::successors(Some(*g), |p| {
            Some(Affine {
                x: square(&p.x),
                y: square(&p.y),
            })
        })
        .take(m)
        .collect();
        let small = |c: i8, p: &Affine| {
            plain.mul(&c.unsigned_abs().into(), &if c < 0 { p.neg() } else { *p })
        };
        let residue = |c: i8| (&n + 4u8 - (4 - c) as u8) % &n;

        let (mut ks, mut xs) = (Vec::new(), Vec::new());
        // The lanes meet near m/2.
        for i in [1, 2, 3, 4, 5, m - 4, m - 1]
            .into_iter()
            .chain(m / 2 - 2..m / 2 + 9)
        {
            for (c, d) in (-3..=3).flat_map(|c| [(c, -1), (c, 1), (c, 2)]) {
                let k = words(&((residue(c) + residue(d) * lambda.modpow(&i.into(), &n)) % &n));
                let expected = plain.add(&small(c, g), &small(d, &images[i]));
                for backend in Backend::available()
                    .skip(usize::from(c != 1 && Backend::available().count() > 1))
                {
                    assert_eq!(
                        group.mul(backend, &k, g),
                        expected,
                        "{name}: {c} + {d}·λ^{i}"
                    );
                }
                ks.push(k);
                xs.push(expected.x);
            }
        }
        assert_eq!(
            shared_xs(group, Backend::best(), &ks, &vec![*g; ks.len()]),
            xs,
            "{name}"
        );
    }
}

#[test]
fn decompression_and_the_subgroup_check_match_multiplying_by_n() {
    let mut rng = SeededRng::new(10);
    for (name, group) in curves::ALL {
        let (plain, best) = (Curve::of(group), Backend::best());
        let size = power(group.field().degree());
        let p = std::iter::repeat_with(|| words(&random_below(&mut rng, &size)))
            .find_map(|x| group.decompress(best, &x, 1))
            .unwrap();
        let small_order = plain.mul(&big(group.order().n()), &p);
        let order_two = group.decompress(best, &w::ZERO, 0).unwrap();
        let inside = plain.mul(&group.cofactor().into(), &p);
        let cases = [
            (p, small_order == Affine::INFINITY),
            (inside, true),
            (order_two, false),
            (plain.add(&inside, &order_two), false),
            (
                plain.add(&inside, &small_order),
                small_order == Affine::INFINITY,
            ),
        ];
        for backend in Backend::available() {
            for (p, expected) in cases {
                assert!(group.is_on_curve(backend, &p).declassify(), "{name}");
                assert_eq!(
                    group.in_subgroup(backend, &p).declassify(),
                    expected,
                    "{name}"
                );
                assert_eq!(
                    group.decompress(backend, &p.x, group.compression_bit(backend, &p)),
                    Some(p)
                );
            }
            let ratio = plain.field.div(&big(&p.y), &big(&p.x));
            assert!(ratio.bit(0), "{name}");
            let off = Affine {
                y: w::xor(&p.y, &w::ONE),
                ..p
            };
            assert!(!group.is_on_curve(backend, &off).declassify(), "{name}");
        }
    }
}

#[test]
fn bad_parameters_are_refused_with_their_cause() {
    for (name, group) in curves::ALL {
        let (a, b, g, h) = (group.a(), group.b(), group.generator(), group.cofactor());
        let n = big(group.order().n());
        let fault = |b: &_, g: &_, n: &Big, h| {
            Group::new(group.field().clone(), a, b, g, &words(n), h).err()
        };
        let wide = words(&power(group.field().degree()));
        assert_eq!(fault(b, g, &n, h), None, "{name}");
        assert_eq!(fault(&wide, g, &n, h), Some(ParamError::OutOfRange));
        assert_eq!(fault(&w::ZERO, g, &n, h), Some(ParamError::Singular));
        assert_eq!(fault(b, g, &(&n + 1u8), h), Some(ParamError::Order));
        assert_eq!(fault(b, g, &n, h + 4), Some(ParamError::PointCount));
        assert_eq!(fault(b, g, &n, 0), Some(ParamError::PointCount));
        assert_eq!(
            fault(b, &Affine { y: g.x, ..*g }, &n, h),
            Some(ParamError::BaseOffCurve)
        );
        assert_eq!(fault(b, g, &(&n + 2u8), h), Some(ParamError::BaseOrder));
    }
}
