//! The projective formulas of Lim and Hwang (2000), §2.2, and Montgomery's x-only step.
//!
//! x = X/Z² and y = Y/(2Z³). The factor 2 removes a halving from the addition. Z = 0 is infinity.

use crate::prime::field::{El, Field};

#[derive(Clone, Copy)]
pub struct Projective<const W: usize> {
    pub x: El<W>,
    pub y: El<W>,
    pub z: El<W>,
}

impl<const W: usize> Projective<W> {
    pub const INFINITY: Self = Self {
        x: [0; W],
        y: [0; W],
        z: [0; W],
    };
}

/// How a doubling comes by A = 3X² + aZ⁴.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoublingKind {
    /// As written: 4M + 6S.
    General,
    /// As 3(X + Z²)(X − Z²): 4M + 4S.
    MinusThree,
    /// With aZ⁴ from the doubling before, which saves 2S in each but the first of a run.
    Repeated,
}

/// What a run of doublings needs.
pub struct Doubling<const W: usize> {
    kind: DoublingKind,
    a: El<W>,
    /// aZ⁴, if the last doubling was told that more follow.
    carried: Option<El<W>>,
}

impl<const W: usize> Doubling<W> {
    pub fn new(kind: DoublingKind, a: &El<W>) -> Self {
        Self {
            kind,
            a: *a,
            carried: None,
        }
    }
}

/// Doubles any point.
#[inline(always)]
pub fn double<F: Field<W> + ?Sized, const W: usize>(
    f: &F,
    p: &mut Projective<W>,
    doubling: &mut Doubling<W>,
    more_follow: bool,
) {
    let triple = |x: &El<W>| f.add(&f.add(x, x), x);
    let y_squared = f.sqr(&p.y);
    let c = f.sqr(&y_squared);
    let a = if doubling.kind == DoublingKind::MinusThree {
        let z_squared = f.sqr(&p.z);
        triple(&f.mul(&f.add(&p.x, &z_squared), &f.sub(&p.x, &z_squared)))
    } else {
        let w = doubling.carried.take();
        let w = w.unwrap_or_else(|| f.mul(&doubling.a, &f.sqr(&f.sqr(&p.z))));
        if doubling.kind == DoublingKind::Repeated && more_follow {
            doubling.carried = Some(f.mul(&c, &w));
        }
        f.add(&triple(&f.sqr(&p.x)), &w)
    };
    let b = f.mul(&f.add(&p.x, &p.x), &y_squared);
    let a_squared = f.sqr(&a);
    p.z = f.mul(&p.y, &p.z);
    p.x = f.sub(&a_squared, &b);
    p.y = f.sub(&f.mul(&a, &f.sub(&b, &f.add(&p.x, &p.x))), &c);
}

/// Adds two finite points in 12M + 4S, or 8M + 3S if `mixed`. Returns false if they are equal.
#[inline(always)]
pub fn add<F: Field<W> + ?Sized, const W: usize>(
    f: &F,
    p: &mut Projective<W>,
    q: &Projective<W>,
    mixed: bool,
) -> bool {
    let scaled = |point: &Projective<W>, z: &El<W>| {
        let z_squared = f.sqr(z);
        let z_cubed = f.mul(&z_squared, z);
        (f.mul(&point.x, &z_squared), f.mul(&point.y, &z_cubed))
    };
    let (x0, y0) = if mixed { (p.x, p.y) } else { scaled(p, &q.z) };
    let (x1, y1) = scaled(q, &p.z);
    let (a, b) = (f.add(&x0, &x1), f.sub(&x0, &x1));
    let (c, d) = (f.add(&y0, &y1), f.sub(&y0, &y1));
    // For opposite points B alone is zero, and with it Z.
    if f.is_zero(&b) && f.is_zero(&d) {
        return false;
    }
    let e = f.add(&b, &b);
    let (e_squared, d_squared, bc) = (f.sqr(&e), f.sqr(&d), f.mul(&b, &c));
    let ae = f.mul(&a, &e_squared);
    p.z = f.mul(&e, &p.z);
    if !mixed {
        p.z = f.mul(&p.z, &q.z);
    }
    p.x = f.sub(&d_squared, &ae);
    p.y = f.sub(
        &f.mul(&d, &f.sub(&ae, &f.add(&p.x, &p.x))),
        &f.mul(&e_squared, &bc),
    );
    true
}

/// u = X/Z on Bv² = u³ + Au² + u.
#[derive(Clone, Copy)]
pub struct XOnly<const W: usize> {
    pub x: El<W>,
    pub z: El<W>,
}

/// (S, T) becomes (2S, S + T) in 6M + 4S. `u` belongs to T − S, and `a24` is (A + 2)/4.
#[inline(always)]
pub fn ladder_step<F: Field<W> + ?Sized, const W: usize>(
    f: &F,
    s: &mut XOnly<W>,
    t: &mut XOnly<W>,
    u: &El<W>,
    a24: &El<W>,
) {
    let (sum, difference) = (f.add(&s.x, &s.z), f.sub(&s.x, &s.z));
    let first = f.mul(&f.sub(&t.x, &t.z), &sum);
    let second = f.mul(&f.add(&t.x, &t.z), &difference);
    let (sum, difference) = (f.sqr(&sum), f.sqr(&difference));
    let four_xz = f.sub(&sum, &difference);
    t.x = f.sqr(&f.add(&first, &second));
    t.z = f.mul(u, &f.sqr(&f.sub(&first, &second)));
    s.x = f.mul(&sum, &difference);
    s.z = f.mul(&four_xz, &f.add(&difference, &f.mul(a24, &four_xz)));
}
