//! kG from a table that holds d·32ⁱ·G for every window i and odd d from 1 to 31, so that nothing is
//! doubled. Lane 0 adds up the even windows and lane 1 the odd ones. No digit is zero, so a short
//! scalar brings no zero operands, which some CPUs multiply measurably faster.
//!
//! The table has a row for each pair of windows. A row has an entry for each d: X and then S, with
//! Z = 1, each for both lanes as [`Paired::entry_bytes`] describes.

use super::{DigitPair, Secrecy};
use crate::{
    Words,
    field::{Lanes, Paired, Ring},
    params::WINDOW_POINTS,
    point::{Addend, Curve, Point, Two},
};

impl<F: Paired> Curve<'_, F> {
    #[inline(always)]
    fn base_lookup(self, row: &[u8], digits: DigitPair, secrecy: Secrecy) -> Addend<Two<F>> {
        let f = self.f.pair();
        f.kernel(
            #[inline(always)]
            move || {
                let width = self.f.entry_bytes();
                let (mut x, mut s) = (f.zero(), f.zero());
                match secrecy {
                    Secrecy::Secret => {
                        for (size, entry) in (1..).zip(row.chunks_exact(2 * width)) {
                            let here = f.matches(digits.sizes, size);
                            x = f.add(x, f.keep(here, f.read(entry)));
                            s = f.add(s, f.keep(here, f.read(&entry[width..])));
                        }
                    }
                    Secrecy::Public => {
                        let a = &row[(digits.sizes[0] as usize - 1) * 2 * width..];
                        let b = &row[(digits.sizes[1] as usize - 1) * 2 * width..];
                        x = f.blend(f.read(a), f.read(b));
                        s = f.blend(f.read(&a[width..]), f.read(&b[width..]));
                    }
                }
                s = f.add(s, f.keep(digits.negative(f), x));
                Addend {
                    point: Point { x, s, z: f.one() },
                    st: f.add(s, x),
                }
            },
        )
    }

    #[inline(always)]
    pub(super) fn mul_table(self, k: &Words, secrecy: Secrecy) -> Point<F::El> {
        self.f.kernel(
            #[inline(always)]
            move || {
                let digits = self.group.order.odd_digits(k);
                let rows = self
                    .group
                    .base_table
                    .chunks_exact(2 * WINDOW_POINTS * self.f.entry_bytes());
                let pair = self.pair();
                let mut sum = pair.neutral();
                for (i, row) in rows.enumerate() {
                    let addend = self.base_lookup(
                        row,
                        DigitPair::new(digits.0[2 * i], digits.0[2 * i + 1]),
                        secrecy,
                    );
                    if i == 0 {
                        sum = addend.point;
                    } else {
                        pair.add::<true>(&mut sum, &addend);
                    }
                }
                self.sum_lanes(&sum)
            },
        )
    }
}
