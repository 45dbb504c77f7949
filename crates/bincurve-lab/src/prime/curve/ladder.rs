//! Montgomery's ladder: Lim and Hwang (2000), §2.4.
//!
//! Points stay in Weierstrass coordinates outside this module. The curve Bv² = u³ + Au² + u is the
//! same one under u = Bx − A/3 and v = By.

use num_bigint::BigUint;

use super::group::{Affine, Event, Group, Point};
use crate::prime::field::formulas::XOnly;
use crate::prime::field::{El, Field, Residue};
use crate::recode;

const STEP: Event = Event("ladder", "ladder_steps");

#[derive(Clone)]
pub struct MontgomeryForm<const W: usize> {
    twice_a: El<W>,
    third_a: El<W>,
    a24: El<W>,
    b: El<W>,
    inverse_b: El<W>,
}

impl<const W: usize> MontgomeryForm<W> {
    /// The form with this A and nonzero B, for p > 3.
    pub fn new(f: &dyn Field<W>, a: &El<W>, b: &El<W>) -> Self {
        let divide = |x: &El<W>, by| f.mul(x, &f.invert(&f.integer(by)));
        Self {
            twice_a: f.add(a, a),
            third_a: divide(a, 3),
            a24: divide(&f.add(a, &f.integer(2)), 4),
            b: *b,
            inverse_b: f.invert(b),
        }
    }

    /// The x that belongs to u.
    pub fn abscissa(&self, f: &dyn Field<W>, u: &El<W>) -> El<W> {
        f.mul(&f.add(u, &self.third_a), &self.inverse_b)
    }

    /// The a and b of the Weierstrass equation: with t = A/3, (1 − 3t²)/B² and (2t² − 1)t/B³.
    pub fn weierstrass(&self, f: &dyn Field<W>) -> [El<W>; 2] {
        let square = f.sqr(&self.third_a);
        let less_one = f.sub(&f.add(&square, &square), &f.one());
        let scale = f.sqr(&self.inverse_b);
        let a = f.neg(&f.add(&less_one, &square));
        let b = f.mul(&less_one, &f.mul(&self.third_a, &self.inverse_b));
        [f.mul(&a, &scale), f.mul(&b, &scale)]
    }
}

impl<const W: usize> Group<'_, W> {
    /// kP for a P of odd order, at 6M + 4S a bit.
    ///
    /// The paper holds that the ladder cannot give y. Okeya and Sakurai's formula does, from the u
    /// of kP and of (k + 1)P.
    pub fn ladder(&self, k: &BigUint, p: &Affine<W>, form: &MontgomeryForm<W>) -> Affine<W> {
        let (f, base) = (self.f, p.as_ref()?);
        let u = f.sub(&f.mul(&form.b, &base.x), &form.third_a);
        let (mut s, mut t) = (
            XOnly {
                x: f.one(),
                z: [0; W],
            },
            XOnly { x: u, z: f.one() },
        );
        self.show_digits(|| vec![recode::binary(&Residue::from_big(k))]);
        for i in (0..k.bits()).rev() {
            let (doubled, summed) = if k.bit(i) {
                (&mut t, &mut s)
            } else {
                (&mut s, &mut t)
            };
            f.ladder_step(doubled, summed, &u, &form.a24);
            self.record(
                STEP,
                &[("X1", &s.x), ("Z1", &s.z), ("X2", &t.x), ("Z2", &t.z)],
            );
        }
        if f.is_zero(&s.z) {
            return None;
        }
        if f.is_zero(&t.z) {
            return self.neg(p);
        }

        // v₁ = ((u₁u + 1)(u₁ + u + 2A) − 2A − (u₁ − u)²u₂)/(2Bv), and y₁ = v₁/B.
        let bv = f.mul(&f.sqr(&form.b), &base.y);
        let mut inverses = [s.z, t.z, f.add(&bv, &bv)];
        self.invert_together(&mut inverses);
        let (u1, u2) = (f.mul(&s.x, &inverses[0]), f.mul(&t.x, &inverses[1]));
        let product = f.mul(
            &f.add(&f.mul(&u1, &u), &f.one()),
            &f.add(&f.add(&u1, &u), &form.twice_a),
        );
        let correction = f.add(&form.twice_a, &f.mul(&f.sqr(&f.sub(&u1, &u)), &u2));
        let v1 = f.mul(&f.sub(&product, &correction), &inverses[2]);
        Some(Point {
            x: form.abscissa(f, &u1),
            y: f.mul(&v1, &form.inverse_b),
        })
    }
}
