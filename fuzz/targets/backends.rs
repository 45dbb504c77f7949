//! Every back end that the CPU has must give the same results, and the methods must agree.
//!
//! The input is a byte that picks an operation, a byte that picks a curve, and two operands.

#![no_main]

use bincurve_arith::cpu::Backend;
use bincurve_arith::{Group, Modulus, Words, curves, words};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [operation, index, rest @ ..] = input else {
        return;
    };
    let group = curves::ALL[usize::from(*index) % curves::ALL.len()].1;
    let (a, b) = rest.split_at(rest.len() / 2);
    let [j, k] = [a, b].map(|bytes| group.order().reduce_be_bytes(bytes));
    // The dearer an operation is, the fewer bytes pick it.
    match operation {
        0..128 => check_field(group.field(), a, b),
        128..224 => check_other_field(*index, a, b),
        224..255 => check_group(group, &j, &k),
        255 => check_batch(group, &j, &k),
    }
});

/// The result that all the back ends give.
fn agreed<T: PartialEq + std::fmt::Debug>(compute: impl Fn(Backend) -> T) -> T {
    let mut results = Backend::available().map(compute);
    let first = results.next().unwrap();
    results.for_each(|other| assert_eq!(other, first));
    first
}

fn element(field: &Modulus, bytes: &[u8]) -> Words {
    let mut value = words::ZERO;
    for i in 0..field.degree().min(8 * bytes.len()) {
        value[i / 64] |= u64::from(bytes[i / 8] >> (i % 8) & 1) << (i % 64);
    }
    value
}

fn check_field(field: &Modulus, a: &[u8], b: &[u8]) {
    let (a, b) = (element(field, a), element(field, b));
    let product = agreed(|backend| field.mul(backend, &a, &b));
    let inverse = agreed(|backend| field.invert(backend, &b));
    assert!(b == words::ZERO || field.mul(Backend::best(), &product, &inverse) == a);
    let square = agreed(|backend| field.sqr(backend, &a));
    assert_eq!(agreed(|backend| field.sqrt(backend, &square)), a);
    let root = agreed(|backend| field.solve_quadratic(backend, &words::xor(&square, &a)).0);
    assert!(root == a || root == words::xor(&a, &words::ONE));
}

/// A field of any degree, if there is an irreducible trinomial or pentanomial near the one that
/// `seed` and the start of `a` describe.
fn check_other_field(seed: u8, a: &[u8], b: &[u8]) {
    let [low, first, second, third, a @ ..] = a else {
        return;
    };
    let degree = (usize::from(seed) << 8 | usize::from(*low)) % 572 + 5;
    let middle = [first, second, third].map(|&byte| usize::from(byte) * degree / 256);
    let field = (0..8).find_map(|step| {
        let [x, y, z] = middle;
        Modulus::new(&[degree, x + step, y, z, 0])
            .or_else(|_| Modulus::new(&[degree, x + step, 0]))
            .ok()
    });
    if let Some(field) = field {
        check_field(&field, a, b);
    }
}

fn check_group(group: &Group, j: &Words, k: &Words) {
    let order = group.order();
    let p = agreed(|backend| group.mul_base(backend, j));
    let q = agreed(|backend| group.mul(backend, k, &p));
    assert_eq!(q, group.mul_base(Backend::best(), &order.mul(j, k)));
    let sum = agreed(|backend| group.add(backend, &p, &q));
    assert_eq!(
        agreed(|backend| group.mul_base_add_vartime(backend, j, k, &p)),
        sum
    );
    if *j != words::ZERO {
        assert_eq!(agreed(|backend| group.shared_x(backend, k, &p)), q.x);
        let bit = group.compression_bit(Backend::best(), &p);
        assert_eq!(
            agreed(|backend| group.decompress(backend, &p.x, bit)),
            Some(p)
        );
    }
}

/// Enough items to run in lockstep. The portable code would take seconds, so it is left out.
fn check_batch(group: &Group, j: &Words, k: &Words) {
    let (order, g) = (group.order(), group.generator());
    let ks: Vec<Words> = std::iter::successors(Some(*k), |k| Some(order.add(k, j)))
        .take(129)
        .collect();
    let ps = vec![*g; ks.len()];
    let xs: Vec<Words> = (ks.iter().map(|k| group.mul_base(Backend::best(), k).x)).collect();
    let total = ks.iter().fold(words::ZERO, |sum, k| order.add(&sum, k));
    for backend in Backend::available().skip(1) {
        let mut found = Vec::new();
        group.shared_x_batch(backend, ks.iter().copied().zip(&ps), |x| found.push(*x));
        assert_eq!(found, xs);
        assert_eq!(
            group.msm_vartime(backend, ks.iter().zip(&ps)),
            group.mul_base(backend, &total)
        );
    }
}
