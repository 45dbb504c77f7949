//! The 30-byte encodings of K-233 and B-233 points in Pornin's c-xs233 (2022).
//!
//! On y² + xy = x³ + ax² + b², a finite point is written as w = (y + b)/x + 1, little-endian, and
//! infinity as 0. With d = w² + w + a, the two roots of x² + dx = b belong to P and to P plus the point
//! of order two. At most one of them is in the subgroup.

use bincurve_arith::ct::Mask;
use bincurve_arith::field::{Dynamic, Field, Ring};
use bincurve_arith::{Affine, Group, words};

use crate::math::point::element;
use crate::{Curve, Error, Point, Result};

const LEN: usize = 30;

/// The arithmetic of one of the two curves that have this encoding.
fn group_of(curve: &Curve) -> Result<&Group> {
    if !matches!(curve.nist_name(), Some("K-233" | "B-233")) {
        let what = "the xs233 encoding on curves other than K-233 and B-233";
        return Err(Error::Unsupported { what });
    }
    Ok(curve.group())
}

impl Point {
    /// The encoding of c-xs233's groups xsk233 and xsb233. Fails on curves other than K-233 and B-233.
    pub fn to_xs233(&self) -> Result<[u8; LEN]> {
        let group = group_of(&self.curve)?;
        let f = Dynamic::new(self.backend, group.field());
        let Affine { x, y } = self.affine;
        // Infinity has x = 0, whose "inverse" 0 gives w = 0.
        let w = f.mul(f.add(f.add(y, x), f.sqrt(*group.b())), f.invert(x));
        let mut out = [0; LEN];
        words::to_be_bytes(&f.store(w), &mut out);
        out.reverse();
        Ok(out)
    }

    /// Decodes what [`to_xs233`](Self::to_xs233) writes. Each point has one encoding.
    pub fn from_xs233(curve: &Curve, bytes: &[u8]) -> Result<Self> {
        let (group, infinity) = (group_of(curve)?, curve.infinity()?);
        Error::check_length("an xs233 point", LEN, bytes.len())?;
        let big_endian: [u8; LEN] = core::array::from_fn(|i| bytes[LEN - 1 - i]);
        let w = element(group.field(), &big_endian)?;

        let f = Dynamic::new(infinity.backend, group.field());
        let odd = |value| Mask::from_bit(f.trace(value));
        let b = f.sqrt(*group.b());
        let d = f.add(f.add(f.sqr(w), w), *group.a());
        let e = f.mul(b, f.sqr(f.invert(d)));
        let root = f.mul(d, f.half_trace(e));
        // A point can be halved if x and a have the same trace. With cofactor 4, the roots agree in
        // that, and the one in the subgroup can be halved twice.
        let (outside, other_root) = if group.cofactor() == 2 {
            (Mask::from_bit(0), !odd(root))
        } else {
            let half = f.mul(root, f.add(w, f.half_trace(root)));
            (odd(root), odd(f.add(half, b)))
        };

        let finite = !words::is_zero(&w);
        // Declassified, both: the error reports which check failed.
        if (finite & (f.is_zero(d) | odd(e))).declassify() {
            return Err(Error::NotOnCurve);
        } else if (finite & outside).declassify() {
            return Err(Error::NotInSubgroup);
        }
        let x = f.select(other_root, f.add(root, d), root);
        let y = f.add(f.mul(x, f.add(w, f.one())), b);
        let [x, y] = [x, y].map(|value| words::select(finite, &f.store(value), &words::ZERO));
        Ok(infinity.with(Affine { x, y }))
    }
}
