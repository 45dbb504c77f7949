//! The slow and obvious arithmetic that everything else is compared with. It shares no code with
//! the crate.

use bincurve_arith::{Affine, Group, Modulus, Words};
use bincurve_testkit::SeededRng;
pub use num_bigint::BigUint as Big;

pub fn big(words: &Words) -> Big {
    Big::from_bytes_le(&words.map(u64::to_le_bytes).concat())
}

pub fn words(value: &Big) -> Words {
    let mut out = Words::default();
    let digits = value.to_u64_digits();
    out[..digits.len()].copy_from_slice(&digits);
    out
}

pub fn power(exponent: usize) -> Big {
    Big::from(1u8) << exponent
}

pub fn random_below(rng: &mut SeededRng, bound: &Big) -> Big {
    Big::from_bytes_le(&rng.bytes(80)) % bound
}

/// GF(2)[z] modulo this polynomial.
pub struct Field(pub Big);

impl Field {
    pub fn of(modulus: &Modulus) -> Self {
        Self(modulus.exponents().map(power).sum())
    }

    pub fn degree(&self) -> u64 {
        self.0.bits() - 1
    }

    pub fn mul(&self, a: &Big, b: &Big) -> Big {
        let mut product = Big::ZERO;
        for i in (0..a.bits()).rev() {
            product <<= 1;
            if product.bit(self.degree()) {
                product ^= &self.0;
            }
            if a.bit(i) {
                product ^= b;
            }
        }
        product
    }

    /// a/b by the binary Euclidean algorithm.
    pub fn div(&self, a: &Big, b: &Big) -> Big {
        let (mut u, mut v) = ((b.clone(), a.clone()), (self.0.clone(), Big::ZERO));
        loop {
            while !u.0.bit(0) {
                if u.1.bit(0) {
                    u.1 ^= &self.0;
                }
                u.0 >>= 1;
                u.1 >>= 1;
            }
            if u.0.bits() == 1 {
                return u.1;
            }
            if u.0 < v.0 {
                std::mem::swap(&mut u, &mut v);
            }
            u.0 ^= &v.0;
            u.1 ^= &v.1;
        }
    }
}

/// The chord-and-tangent law, with (0, 0) for infinity.
pub struct Curve {
    pub field: Field,
    pub a: Big,
}

impl Curve {
    pub fn of(group: &Group) -> Self {
        Self {
            field: Field::of(group.field()),
            a: big(group.a()),
        }
    }

    pub fn add(&self, p: &Affine, q: &Affine) -> Affine {
        let (f, [x1, y1, x2, y2]) = (&self.field, [&p.x, &p.y, &q.x, &q.y].map(big));
        let slope = match () {
            () if *p == Affine::INFINITY => return *q,
            () if *q == Affine::INFINITY => return *p,
            () if x1 != x2 => f.div(&(&y1 ^ &y2), &(&x1 ^ &x2)),
            () if &y1 ^ &y2 == x1 => return Affine::INFINITY,
            () => &x1 ^ f.div(&y1, &x1),
        };
        let x = f.mul(&slope, &slope) ^ &slope ^ &x1 ^ &x2 ^ &self.a;
        Affine {
            x: words(&x),
            y: words(&(f.mul(&slope, &(&x1 ^ &x)) ^ &x ^ &y1)),
        }
    }

    pub fn mul(&self, k: &Big, p: &Affine) -> Affine {
        (0..k.bits()).rev().fold(Affine::INFINITY, |sum, i| {
            let double = self.add(&sum, &sum);
            if k.bit(i) {
                self.add(&double, p)
            } else {
                double
            }
        })
    }
}
