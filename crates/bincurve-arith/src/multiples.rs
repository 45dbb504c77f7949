//! Makes the table of a public point that `mul::base` or `wide::base` reads.
//!
//! The build script compiles this module too, for the generators. Prepared points run it on a back end.

use alloc::vec::Vec;

use crate::{
    inverses,
    params::{
        Affine, Group,
        int::{ONE, Words, xor},
    },
};

/// A field whose values need not be reduced.
pub trait Arithmetic {
    fn product(&self, a: &Words, b: &Words) -> Words;
    fn inverse(&self, a: &Words) -> Words;
    fn reduced(&self, a: &Words) -> Words;
}

/// The inverses of values that are not zero, with one inversion.
fn invert_all(f: &impl Arithmetic, values: &mut [Words]) {
    let mut scratch = values.to_vec();
    inverses::invert_all(
        values,
        &mut scratch,
        |a, b| f.product(a, b),
        |a| f.inverse(a),
    );
}

/// Doubles (X : L : Z), which stands for x = X/Z and x + y/x = L/Z (Oliveira and others 2014).
fn double(f: &impl Arithmetic, a: &Words, [x, l, z]: &[Words; 3]) -> [Words; 3] {
    let (zz, lz, xz) = (f.product(z, z), f.product(l, z), f.product(x, z));
    let t = xor(&xor(&f.product(l, l), &lz), &f.product(a, &zz));
    let (x, z) = (f.product(&t, &t), f.product(&t, &zz));
    let l = xor(&f.product(&xz, &xz), &f.product(&t, &lz));
    [x, xor(&l, &xor(&x, &z)), z]
}

/// For each window, its power of two times P, and twice that.
fn bases(f: &impl Arithmetic, group: &Group, p: &Affine, width: usize) -> [Vec<Affine>; 2] {
    let square = f.product(&p.x, &p.x);
    let (mut point, mut kept) = ([square, xor(&square, &p.y), p.x], Vec::new());
    for i in 0..width * (group.order.base_windows(width, false) - 1) + 2 {
        if i % width < 2 {
            kept.push(point);
        }
        point = double(f, &group.a, &point);
    }
    let mut inverses: Vec<Words> = kept.iter().map(|point| point[2]).collect();
    invert_all(f, &mut inverses);
    let affine = |([x, l, _], inverse): (&[Words; 3], &Words)| {
        let (x, rest) = (f.product(x, inverse), f.product(&xor(x, l), inverse));
        let y = f.product(&x, &rest);
        Affine { x, y }
    };
    let all = || kept.iter().zip(&inverses);
    [0, 1].map(|first| all().skip(first).step_by(2).map(affine).collect())
}

/// Adds each Q to its P. Their abscissas must differ.
fn add_all(f: &impl Arithmetic, a: &Words, ps: &mut [Affine], qs: &[Affine]) {
    let mut inverses: Vec<Words> = ps.iter().zip(qs).map(|(p, q)| xor(&p.x, &q.x)).collect();
    invert_all(f, &mut inverses);
    for ((p, q), inverse) in ps.iter_mut().zip(qs).zip(&inverses) {
        let slope = f.product(&xor(&p.y, &q.y), inverse);
        let x = xor(
            &f.product(&slope, &xor(&slope, &ONE)),
            &xor(&xor(&p.x, &q.x), a),
        );
        p.y = xor(&f.product(&slope, &xor(&p.x, &x)), &xor(&x, &p.y));
        p.x = x;
    }
}

/// The table of a finite point of the subgroup, in windows of `width` bits. No addition is
/// exceptional if n is above 2^`width` + 1.
pub fn table(
    f: &impl Arithmetic,
    group: &Group,
    p: &Affine,
    width: usize,
    sliced: bool,
) -> Vec<u64> {
    let [mut points, steps] = bases(f, group, p, width);
    let (words, digits) = (group.field.words(), 1 << (width - 1));
    let windows = group.order.base_windows(width, sliced);
    let room = if sliced {
        words
    } else {
        words.next_multiple_of(2)
    };
    let place = |window: usize, digit: usize, coordinate: usize, word: usize| {
        if sliced {
            (((window * digits + digit) / 16 * 2 + coordinate) * words + word) * 16 + digit % 16
        } else {
            let start = ((window / 2 * digits + digit) * 2 + coordinate) * 2 * room;
            start + word / 2 * 4 + window % 2 * 2 + word % 2
        }
    };
    let mut out = alloc::vec![0; windows * digits * 2 * room];
    let a1 = xor(&group.a, &ONE);
    for digit in 0..digits {
        if digit > 0 {
            add_all(f, &group.a, &mut points, &steps);
        }
        for (window, p) in points[..windows].iter().enumerate() {
            let s = xor(&p.y, &f.product(&p.x, &xor(&p.x, &a1)));
            for (coordinate, value) in [f.reduced(&p.x), f.reduced(&s)].iter().enumerate() {
                for (word, &value) in value[..words].iter().enumerate() {
                    out[place(window, digit, coordinate, word)] = value;
                }
            }
        }
    }
    out
}
