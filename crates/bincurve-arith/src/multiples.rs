//! Makes the table of a public point that `mul::base` reads.
//!
//! The build script compiles this module too, for the generators. Prepared points run it on a back end.

use alloc::vec::Vec;

use crate::params::{
    Affine, Group,
    int::{self, ONE, Words, xor},
};

/// A field whose values need not be reduced.
pub trait Arithmetic {
    fn product(&self, a: &Words, b: &Words) -> Words;
    fn inverse(&self, a: &Words) -> Words;
    fn reduced(&self, a: &Words) -> Words;
}

/// The inverses of values that are not zero, with one inversion.
fn invert_all(f: &impl Arithmetic, values: &mut [Words]) {
    let mut running = ONE;
    let mut before = Vec::with_capacity(values.len());
    for value in values.iter() {
        before.push(running);
        running = f.product(value, &running);
    }
    running = f.inverse(&running);
    for (value, before) in values.iter_mut().zip(&before).rev() {
        (*value, running) = (f.product(before, &running), f.product(value, &running));
    }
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
    for i in 0..width * (group.order.base_windows(width) - 1) + 2 {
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

/// Two elements of `words` words, taking turns to give 16 bytes.
pub fn interleave(words: usize, pair: [Words; 2]) -> impl Iterator<Item = u64> {
    let word = move |i: usize| int::window(&pair[i / 2 % 2], 64 * (2 * (i / 4) + i % 2));
    (0..4 * words.div_ceil(2)).map(word)
}

/// The table of a finite point of the subgroup, in windows of `width` bits. No addition is
/// exceptional if n is above 2^`width` + 1.
pub fn table(f: &impl Arithmetic, group: &Group, p: &Affine, width: usize) -> Vec<u64> {
    let [mut points, steps] = bases(f, group, p, width);
    let (words, digits) = (group.field.words(), 1 << (width - 1));
    let entry = 8 * words.div_ceil(2);
    let mut out = alloc::vec![0; points.len() / 2 * digits * entry];
    let a1 = xor(&group.a, &ONE);
    for digit in 0..digits {
        if digit > 0 {
            add_all(f, &group.a, &mut points, &steps);
        }
        for (row, pair) in out
            .chunks_mut(digits * entry)
            .zip(points.as_chunks::<2>().0)
        {
            let x = pair.map(|p| f.reduced(&p.x));
            let s = pair.map(|p| f.reduced(&xor(&p.y, &f.product(&p.x, &xor(&p.x, &a1)))));
            let values = interleave(words, x).chain(interleave(words, s));
            for (place, value) in row[digit * entry..].iter_mut().zip(values) {
                *place = value;
            }
        }
    }
    out
}
