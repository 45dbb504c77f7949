//! A curve by its abscissas, so that its number of points can be checked.

use num_bigint::BigUint;

use super::{Coordinates, Curve, Group, Point};
use crate::base::point_count::Abscissas;
use crate::prime::field::El;

impl<const W: usize> Curve<W> {
    /// The x whose coefficients are the digits of `number` in base p, and x³ + ax + b.
    fn abscissa(&self, number: &BigUint) -> [El<W>; 2] {
        let f = self.group().f;
        let x = f.load(&self.field.parameters.digits(number));
        [x, f.add(&f.mul(&f.add(&f.sqr(&x), &self.a), &x), &self.b)]
    }
}

impl<const W: usize> Abscissas for Curve<W> {
    fn field_size(&self) -> BigUint {
        self.field.parameters.size()
    }

    /// By Euler's criterion.
    fn points_with(&self, x: &BigUint) -> u32 {
        let ([_, d], f, exponent) = (self.abscissa(x), self.group().f, self.field_size() >> 1u8);
        let power = (0..exponent.bits()).rev().fold(f.one(), |power, i| {
            if exponent.bit(i) {
                f.mul(&f.sqr(&power), &d)
            } else {
                f.sqr(&power)
            }
        });
        if f.is_zero(&d) {
            1
        } else {
            2 * u32::from(f.equal(&power, &f.one()))
        }
    }

    /// With d = x³ + ax + b, (dx, d²) lies on v² = u³ + ad²u + bd³, which is the curve or its twist.
    fn annihilates(&self, k: &BigUint, x: &BigUint) -> bool {
        let ([x, d], f) = (self.abscissa(x), self.group().f);
        let point = Point {
            x: f.mul(&d, &x),
            y: f.sqr(&d),
        };
        let twisted = Group {
            a: &f.mul(&self.a, &point.y),
            ..self.group()
        };
        twisted
            .binary(k, &Some(point), Coordinates::Affine)
            .is_none()
    }
}
