//! Batches give what single calls give.

use bincurve_arith::{
    Affine, Group, Prepared, Words, cpu::Backend, ct::Public, curves, words as w,
};
use bincurve_testkit::SeededRng;

use crate::reference::{big, random_below, words};

fn scalars(group: &Group, count: usize, rng: &mut SeededRng) -> Vec<Words> {
    (0..count)
        .map(|_| words(&random_below(rng, &big(group.order().n()))))
        .collect()
}

pub fn shared_xs(group: &Group, backend: Backend, ks: &[Words], ps: &[Affine]) -> Vec<Words> {
    let mut xs = Vec::new();
    group.shared_x_batch(backend, ks.iter().copied().zip(ps), |x| xs.push(*x));
    xs
}

pub fn sum_xs(
    group: &Group,
    backend: Backend,
    pairs: &[Public<[Words; 2]>],
    ps: &[Affine],
) -> Vec<Words> {
    let mut xs = Vec::new();
    group.mul_base_add_x_batch_vartime(backend, pairs, ps.iter(), |x| xs.push(*x));
    xs
}

/// Checks both batches of kG.
pub fn check_base(group: &Group, backend: Backend, ks: &[Words], expected: &[Affine]) {
    let (mut xs, mut points) = (Vec::new(), Vec::new());
    group.mul_base_x_batch(backend, ks, |x| xs.push(*x));
    group.mul_base_batch(backend, ks, |p| points.push(*p));
    assert_eq!(points, expected, "{backend:?}");
    assert!(xs.iter().eq(expected.iter().map(|p| &p.x)), "{backend:?}");
}

/// Checks both batches of the prepared point `log`·G. `x_of` gives the abscissa of kG.
pub fn check_prepared(
    group: &Group,
    backend: Backend,
    prepared: &Prepared,
    log: &Words,
    ks: &[Words],
    x_of: impl Fn(&Words) -> Words,
) {
    let (order, mut found) = (group.order(), Vec::new());
    let pairs: Vec<_> = ks
        .iter()
        .rev()
        .zip(ks)
        .map(|(&u, &v)| Public([u, v]))
        .collect();
    prepared.shared_x_batch(group, backend, ks, |x| found.push(*x));
    prepared.mul_base_add_x_batch_vartime(group, backend, &pairs, |x| found.push(*x));
    let products = ks.iter().map(|k| order.mul(k, log));
    let sums = pairs
        .iter()
        .map(|Public([u, v])| order.add(u, &order.mul(v, log)));
    let expected: Vec<_> = products.chain(sums).map(|k| x_of(&k)).collect();
    assert_eq!(found, expected, "{backend:?}");
}

fn check(group: &Group, backend: Backend, count: usize) {
    let (order, mut rng) = (group.order(), SeededRng::new(count as u64));
    let [mut us, ks, logs] = [(); 3].map(|()| scalars(group, count, &mut rng));
    let base = |k: &Words| group.mul_base(Backend::best(), k);
    let ps: Vec<Affine> = logs.iter().map(base).collect();
    check_base(group, backend, &logs, &ps);
    if let (Some(log), Some(p)) = (logs.first(), ps.first()) {
        let prepared = Prepared::new(group, backend, p);
        check_prepared(group, backend, &prepared, log, &ks[..count.min(23)], |k| {
            base(k).x
        });
    }
    let products: Vec<Words> = ks
        .iter()
        .zip(&logs)
        .map(|(k, log)| order.mul(k, log))
        .collect();
    if count > 2 {
        // One sum is infinite, and one is a doubling.
        (us[1], us[2]) = (order.neg(&products[1]), products[2]);
    }

    let xs: Vec<Words> = products.iter().map(|k| base(k).x).collect();
    assert_eq!(shared_xs(group, backend, &ks, &ps), xs);
    let xs: Vec<Words> = products
        .iter()
        .zip(&us)
        .map(|(k, u)| base(&order.add(k, u)).x)
        .collect();
    let pairs: Vec<_> = us.iter().zip(&ks).map(|(&u, &v)| Public([u, v])).collect();
    assert_eq!(sum_xs(group, backend, &pairs, &ps), xs);
    let total = products
        .iter()
        .fold(w::ZERO, |total, k| order.add(&total, k));
    assert_eq!(group.msm_vartime(backend, ks.iter().zip(&ps)), base(&total));
    // Three times as many go into buckets.
    let thrice: Vec<_> = ks.iter().zip(&ps).cycle().take(3 * ks.len()).collect();
    let total = order.mul(&total, &words(&3u32.into()));
    assert_eq!(group.msm_vartime(backend, thrice.into_iter()), base(&total));
}

#[test]
fn on_every_curve() {
    for (_, group) in curves::ALL {
        let portable_is_quick = group.field().degree() < 131;
        for backend in Backend::available().skip(usize::from(!portable_is_quick)) {
            // The variants of a back end have code of their own on tuned fields, or for m = 113.
            if backend.variant() == backend.name() || matches!(group.field().degree(), 113 | 233) {
                // Enough for the lockstep, which two lanes take on every curve.
                let is_long = backend.name() == "vpclmul" && *group.b() != w::ONE;
                check(group, backend, if is_long { 387 } else { 131 });
            }
        }
    }
}

#[test]
fn of_every_kind_of_length() {
    for group in [curves::SECT163K1.unwrap(), curves::SECT163R2.unwrap()] {
        for count in [
            0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 64, 65, 47, 48, 49, 141, 142, 203, 192, 193, 512,
            513, 1025, 3001,
        ] {
            check(group, Backend::best(), count);
            let narrow = ["vpclmul", "pclmul"].map(Backend::named);
            for backend in narrow
                .into_iter()
                .flatten()
                .filter(|&backend| backend != Backend::best())
            {
                check(group, backend, count);
            }
        }
    }
}

#[test]
fn one_scalar_and_one_point_many_times() {
    let (group, backend) = (curves::SECT233K1.unwrap(), Backend::best());
    let k = scalars(group, 1, &mut SeededRng::new(12))[0];
    let total = group.order().mul(&k, &words(&2500u32.into()));
    let sum = group.msm_vartime(backend, std::iter::repeat_n((&k, group.generator()), 2500));
    assert_eq!(sum, group.mul_base(backend, &total));
}
