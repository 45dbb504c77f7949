//! Many multiplications at once, in affine coordinates with shared inversions (Montgomery 1987).

mod affine;
mod buckets;
mod lockstep;
mod pippenger;
mod straus;

use alloc::{vec, vec::Vec};

use lockstep::Memory;
pub use pippenger::Terms;

use crate::{
    Affine, Words,
    ct::wipe,
    field::Paired,
    mul::{Base, Secrecy},
    point::{Curve, Point},
};

/// The scalars and finite points of a batch. Scalars come by value, so that they can be computed.
pub type Products<'a, 'b> = &'a mut dyn ExactSizeIterator<Item = (Words, &'b Affine)>;

impl<F: Paired> Curve<'_, F> {
    /// The sum of all kP, for public scalars.
    pub fn sum_of_products(self, terms: Terms) -> Point<F::El> {
        if terms.len() >= self.fewest_in_buckets() {
            self.pippenger(terms)
        } else if terms.len() >= self.fewest_sharing_doublings() && self.group.order.bits > 7 {
            self.straus(terms)
        } else {
            let products = terms.map(|(k, p)| self.product(k, Base::Point(p), Secrecy::Public));
            products.fold(self.neutral(), |total, product| self.sum(total, product))
        }
    }

    /// The abscissas of `points`, with 0 for infinity.
    #[inline(always)]
    fn abscissas(self, points: &[Point<F::El>], out: &mut dyn FnMut(&Words)) {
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
                    out(&f.store(fraction[0]));
                }
                wipe(fractions.as_flattened_mut(), f.zero());
            },
        );
    }

    /// Gives `out` the abscissa of each kP, for secret k; or, with public `us`, of each uG + kP.
    pub fn batch_x(self, us: Option<&[Words]>, terms: Products, out: &mut dyn FnMut(&Words)) {
        let secrecy = us.map_or(Secrecy::Secret, |_| Secrecy::Public);
        let mut us = us.unwrap_or_default().iter();

        // Chunks are equal, and as small as the cost of their inversions allows: they reuse one
        // memory, because touching fresh pages would cost a tenth of the time.
        let chunks = terms.len().div_ceil(4 * self.fewest_in_lockstep()).max(1);
        let size = terms.len().div_ceil(chunks).next_multiple_of(2);
        let (mut memory, mut products) = (Memory::default(), Vec::with_capacity(size));
        while terms.len() > 0 {
            let count = size.min(terms.len());
            if count >= self.fewest_in_lockstep() && self.group.order.bits > 7 {
                self.lockstep(&mut terms.take(count), &mut memory, &mut products);
            } else {
                products.extend(
                    terms
                        .take(count)
                        .map(|(k, p)| self.product(&k, Base::Point(p), secrecy)),
                );
            }
            for (product, u) in products[..count].iter_mut().zip(&mut us) {
                *product = self.sum(*product, self.product(u, self.group.base(secrecy), secrecy));
            }
            self.abscissas(&products[..count], out);
            wipe(&mut products, self.neutral());
            products.clear();
        }
    }
}
