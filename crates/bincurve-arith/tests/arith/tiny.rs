//! The production code on curves small enough to try every point and every scalar.

use bincurve_arith::{Affine, Group, Modulus, Prepared, Tables, Words, cpu::Backend, ct::Public};

use crate::{
    batches::{check_base, check_prepared, shared_xs, sum_xs},
    params,
    reference::{Big, Curve, Field, words},
    tables,
};

fn small(value: usize) -> Words {
    words(&value.into())
}

/// Whether a back end gets every case: the fastest, and the one that stands in for two lanes.
fn is_thorough(backend: Backend) -> bool {
    let two_lanes = Backend::named("vpclmul").or(Backend::named("pclmul-two-lanes"));
    backend == Backend::best() || Ok(backend) == two_lanes
}

/// A curve, found by counting: all its finite points, and the multiples 0 to n − 1 of a generator.
struct Tiny {
    group: Group,
    /// The same without tables, which takes the plain ladder.
    bare: Group,
    /// The same as a custom curve, which soon makes a table.
    general: Group,
    points: Vec<Affine>,
    multiples: Vec<Affine>,
}

impl Tiny {
    fn new(exponents: &[usize], a: usize, b: usize, cofactor: usize) -> Option<Self> {
        let field = Modulus::new(exponents).unwrap();
        let plain = Curve {
            field: Field::of(&field),
            a: a.into(),
        };
        let (f, size) = (&plain.field, 1 << exponents[0]);

        // With y = xz, the equation is z² + z = x + a + b/x².
        let mut roots = vec![Vec::new(); size];
        let mut points = Vec::new();
        for z in (0..size).map(Big::from) {
            if f.mul(&z, &z) == b.into() {
                points.push(Affine {
                    x: small(0),
                    y: words(&z),
                });
            }
            roots[words(&(f.mul(&z, &z) ^ &z))[0] as usize].push(z);
        }
        for x in (1..size).map(Big::from) {
            let right = f.div(&b.into(), &f.mul(&x, &x)) ^ &x ^ &plain.a;
            let on_curve = |z| Affine {
                x: words(&x),
                y: words(&f.mul(&x, z)),
            };
            points.extend(roots[words(&right)[0] as usize].iter().map(on_curve));
        }

        let n = (points.len() + 1) / cofactor;
        if n * cofactor != points.len() + 1 || (2..n).any(|d| n.is_multiple_of(d)) {
            return None;
        }
        let mut cleared = points.iter().map(|p| plain.mul(&cofactor.into(), p));
        let g = cleared.find(|p| *p != Affine::INFINITY)?;
        let multiples = std::iter::successors(Some(Affine::INFINITY), |p| Some(plain.add(p, &g)))
            .take(n)
            .collect();

        let twin = params::Group::derive(
            params::Modulus::derive(exponents, params::Tier::General),
            &small(a),
            &small(b),
            &params::Affine { x: g.x, y: g.y },
            params::Order::derive(&small(n)),
            cofactor as u64,
        );
        let bytes = |words: Vec<u64>| -> &'static [u8] {
            Vec::leak(words.iter().flat_map(|word| word.to_le_bytes()).collect())
        };
        let base = |width: usize, sliced| match n > (1 << width) + 1 {
            true => bytes(tables::base_table(&twin, width, sliced)),
            false => &[],
        };
        let tables = Box::leak(Box::new(Tables {
            base: base(params::WINDOW, false),
            wide: base(params::WIDE_WINDOW, false),
            sliced: base(params::WINDOW, true),
            batch: base(params::BATCH_WINDOW, true),
            conjugates: bytes(tables::conjugates(&twin)),
        }));
        let group =
            Group::new(field, &small(a), &small(b), &g, &small(n), cofactor as u64).unwrap();
        Some(Self {
            bare: group.clone().with_tables(&Tables {
                base: &[],
                wide: &[],
                sliced: &[],
                batch: &[],
                conjugates: &[],
            }),
            general: group.clone(),
            group: group.with_tables(tables),
            points,
            multiples,
        })
    }

    /// The first curve with b ≠ 1 that has this cofactor.
    fn search(exponents: &[usize], a: usize, cofactor: usize) -> Self {
        (2..1 << exponents[0])
            .find_map(|b| Self::new(exponents, a, b, cofactor))
            .unwrap()
    }

    /// Every scalar times every `stride`th point, by each method.
    fn check(&self, backend: Backend, stride: usize) {
        let (group, multiples, n) = (&self.group, &self.multiples, self.multiples.len());
        let ks: Vec<Words> = (0..n).map(small).collect();
        for (k, expected) in ks.iter().zip(multiples) {
            assert_eq!(group.mul_base(backend, k), *expected);
            assert_eq!(group.mul_base_x(backend, k), expected.x);
            assert_eq!(self.bare.mul_base(backend, k), *expected);
            assert_eq!(self.general.mul_base(backend, k), *expected);
            let public = group.mul_base_add_vartime(backend, k, &ks[0], &multiples[1]);
            assert_eq!(public, *expected);
        }
        check_base(group, backend, &ks, multiples);
        check_base(&self.bare, backend, &ks, multiples);
        for (j, p) in multiples.iter().enumerate().step_by(stride) {
            for (i, k) in ks.iter().enumerate() {
                let context = (n, i, j, backend);
                assert_eq!(
                    group.mul(backend, k, p),
                    multiples[i * j % n],
                    "{context:?}"
                );
                assert_eq!(
                    group.add(backend, &multiples[i], p),
                    multiples[(i + j) % n],
                    "{context:?}"
                );
                let both = group.mul_base_add_vartime(backend, &ks[j], k, p);
                assert_eq!(both, multiples[(j + i * j) % n], "{context:?}");
                assert!(
                    j == 0 || group.shared_x(backend, k, p) == multiples[i * j % n].x,
                    "{context:?}"
                );
            }
            if j > 0 {
                let xs: Vec<Words> = (0..n).map(|i| multiples[i * j % n].x).collect();
                assert_eq!(
                    shared_xs(group, backend, &ks, &vec![*p; n]),
                    xs,
                    "n = {n}, j = {j}"
                );
                self.check_prepared(backend, j);
                let pairs: Vec<_> = ks.iter().map(|&k| Public([ks[j], k])).collect();
                let xs: Vec<Words> = (0..n).map(|i| multiples[(j + i * j) % n].x).collect();
                for group in [group, &self.bare, &self.general] {
                    assert_eq!(
                        sum_xs(group, backend, &pairs, &vec![*p; n]),
                        xs,
                        "n = {n}, j = {j}"
                    );
                }
            }
        }
    }

    /// Every scalar times the prepared point jG, and the comparisons that end a verification.
    fn check_prepared(&self, backend: Backend, j: usize) {
        let (multiples, n) = (&self.multiples, self.multiples.len());
        let group = if j.is_multiple_of(2) {
            &self.group
        } else {
            &self.bare
        };
        let prepared = Prepared::new(group, backend, &multiples[j]);
        let ks: Vec<Words> = (0..n).map(small).collect();
        check_prepared(group, backend, &prepared, &small(j), &ks, |k| {
            multiples[k[0] as usize].x
        });
        let low = group.order().bits() - 1;
        for i in 0..n {
            let (k, context) = (small(i), (n, i, j, backend));
            let x = prepared.shared_x(group, backend, &k);
            assert_eq!(x, multiples[i * j % n].x, "{context:?}");
            let sum = prepared.mul_base_add_x_vartime(group, backend, &small(j), &k);
            let x = multiples[(j + i * j) % n].x[0] as usize;
            for r in [x % n, x % (1 << low), (x + 1) % n, i] {
                let verdicts = [
                    sum.is_modulo_n_vartime(&small(r)),
                    sum.has_low_bits_vartime(&small(r), low),
                ];
                assert_eq!(verdicts, [x % n == r, x % (1 << low) == r], "{context:?}");
            }
        }
    }

    fn check_decoding(&self, backend: Backend) {
        let group = &self.group;
        for p in &self.points {
            assert_eq!(
                group.in_subgroup(backend, p).declassify(),
                self.multiples.contains(p)
            );
            assert_eq!(
                group.decompress(backend, &p.x, group.compression_bit(backend, p)),
                Some(*p)
            );
        }
        for x in (0..1 << group.field().degree()).map(small) {
            assert_eq!(
                group.decompress(backend, &x, 0).is_some(),
                self.points.iter().any(|p| p.x == x)
            );
        }
    }
}

#[test]
fn every_point_and_scalar() {
    let curves = [
        Tiny::new(&[7, 1, 0], 1, 1, 2).unwrap(),
        Tiny::new(&[7, 1, 0], 0, 1, 4).unwrap(),
        Tiny::new(&[9, 1, 0], 0, 1, 4).unwrap(),
        Tiny::search(&[7, 1, 0], 1, 2),
        Tiny::search(&[7, 1, 0], 0, 4),
        Tiny::search(&[7, 1, 0], 3, 6),
        Tiny::search(&[8, 4, 3, 1, 0], 32, 2),
        Tiny::search(&[8, 4, 3, 1, 0], 2, 4),
    ];
    for curve in &curves {
        for backend in Backend::available() {
            curve.check(backend, if is_thorough(backend) { 1 } else { 5 });
            curve.check_decoding(backend);
        }
    }
}

/// These are large enough for batches to run in lockstep, and for several windows.
#[test]
fn every_scalar() {
    let curves = [
        Tiny::new(&[11, 2, 0], 1, 1, 2).unwrap(),
        Tiny::new(&[13, 4, 3, 1, 0], 0, 1, 4).unwrap(),
        Tiny::new(&[17, 3, 0], 1, 1, 2).unwrap(),
        Tiny::search(&[9, 1, 0], 1, 2),
        Tiny::search(&[11, 2, 0], 1, 2),
        Tiny::search(&[13, 4, 3, 1, 0], 0, 4),
    ];
    for curve in &curves {
        let n = curve.multiples.len();
        for backend in Backend::available().filter(|&backend| n < 3000 || is_thorough(backend)) {
            curve.check(backend, 2 * n / 3);
        }
    }
}

/// So few points make buckets meet equal and opposite points all the time.
#[test]
fn multi_scalar_sums_with_collisions() {
    let mut rng = bincurve_testkit::SeededRng::new(11);
    for curve in [
        Tiny::new(&[7, 1, 0], 0, 1, 4).unwrap(),
        Tiny::new(&[11, 2, 0], 1, 1, 2).unwrap(),
        Tiny::new(&[13, 4, 3, 1, 0], 0, 1, 4).unwrap(),
        Tiny::search(&[11, 2, 0], 1, 2),
    ] {
        let n = curve.multiples.len();
        for count in (0..40).chain((250..300).step_by(3)).chain([1000, 5001]) {
            let terms: Vec<_> = (0..count).map(|_| (rng.below(n), rng.below(n))).collect();
            let (ks, ps): (Vec<_>, Vec<_>) = terms
                .iter()
                .map(|&(k, j)| (small(k), curve.multiples[j]))
                .unzip();
            let expected = curve.multiples[terms.iter().map(|(k, j)| k * j % n).sum::<usize>() % n];
            for backend in Backend::available() {
                assert_eq!(
                    curve.group.msm_vartime(backend, ks.iter().zip(&ps)),
                    expected,
                    "{count} points"
                );
            }
        }
    }
}
