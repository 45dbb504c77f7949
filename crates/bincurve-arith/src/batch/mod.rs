//! Many multiplications at once, in affine coordinates with shared inversions (Montgomery 1987).

mod affine;
mod buckets;
mod lockstep;
mod pippenger;

use alloc::{vec, vec::Vec};

pub use pippenger::Terms;

use crate::{
    Affine, Words,
    ct::wipe,
    field::{Lanes, Paired, Ring},
    mul::Secrecy,
    point::{Curve, Point, Two},
};

/// The most items that share inversions. More would gain little, and leave the cache.
const CHUNK: usize = 512;

impl<F: Paired> Curve<'_, F> {
    /// The inverses of both lanes, neither of them zero, with one inversion.
    #[inline(always)]
    fn invert_lanes(self, a: Two<F>) -> Two<F> {
        let (f, pair) = (self.f, self.f.pair());
        f.kernel(
            #[inline(always)]
            move || {
                let [first, second] = pair.split(a);
                pair.mul_cold(
                    pair.swap(a),
                    pair.join([f.invert(f.mul_cold(first, second)); 2]),
                )
            },
        )
    }

    /// The abscissas of `points`, with 0 for infinity.
    #[inline(always)]
    fn abscissas(self, points: &[Point<F::El>], out: &mut Vec<Words>) {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                // x = cZ/X. Infinity takes part as 0/1, so that it does not spoil the product.
                let mut fractions = vec![[f.zero(); 2]; points.len()];
                let mut running = f.one();
                for (p, fraction) in points.iter().zip(&mut fractions) {
                    let infinite = f.is_zero(p.x);
                    let denominator = f.select(infinite, f.one(), p.x);
                    *fraction = [
                        f.mul_cold(f.select(infinite, f.zero(), p.z), running),
                        denominator,
                    ];
                    running = f.mul_cold(running, denominator);
                }
                running = self.times_c(f.invert(running));
                for fraction in fractions.iter_mut().rev() {
                    fraction[0] = f.mul_cold(fraction[0], running);
                    running = f.mul_cold(running, fraction[1]);
                }
                for fraction in &fractions {
                    out.push(f.store(fraction[0]));
                }
                wipe(fractions.as_flattened_mut(), f.zero());
            },
        );
    }

    /// The abscissa of each kP, for secret k and finite P; or, given public `us`, of each uG + kP.
    pub fn batch_x(self, us: Option<&[Words]>, ks: &[Words], ps: &[Affine]) -> Vec<Words> {
        let secrecy = if us.is_some() {
            Secrecy::Public
        } else {
            Secrecy::Secret
        };
        let mut out = Vec::with_capacity(ks.len());
        let chunk = ks
            .len()
            .div_ceil(ks.len().div_ceil(CHUNK).max(1))
            .next_multiple_of(2)
            .max(2);
        for (ks, ps) in ks.chunks(chunk).zip(ps.chunks(chunk)) {
            let mut products = if self.suits_lockstep(ks.len()) {
                self.lockstep(ks, ps)
            } else {
                ks.iter()
                    .zip(ps)
                    .map(|(k, p)| self.product(k, Some(p), secrecy))
                    .collect()
            };
            for (product, u) in products
                .iter_mut()
                .zip(us.map_or(&[][..], |us| &us[out.len()..]))
            {
                *product = self.sum(*product, self.product(u, None, secrecy));
            }
            self.abscissas(&products, &mut out);
            wipe(&mut products, self.neutral());
        }
        out
    }
}
