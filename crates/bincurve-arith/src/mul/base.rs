//! kP from a table that holds d·2^(wi)·P for every window i and odd d below 2ʷ, so that nothing is
//! doubled. No digit is zero, so a short scalar brings no zero operands, which some CPUs multiply
//! measurably faster. With two lanes, lane 0 adds up the even windows and lane 1 the odd ones.
//!
//! The table has a row for each pair of windows. A row has an [`Entry`] for each d: x and then s,
//! each for both windows as [`Paired::entry_bytes`] describes.

use super::{DigitPair, Secrecy, Table};
use crate::{
    Words,
    field::{Lanes, Paired, Ring},
    point::{Curve, Entry, Point},
};

impl<F: Paired> Curve<'_, F> {
    /// The multiples that two of `Order::odd_digits` choose from their row.
    #[inline(always)]
    fn base_lookup(self, row: &[u8], digits: [i8; 2], secrecy: Secrecy) -> [Entry<F::El>; 2] {
        let (f, width) = (F::Mover::new(self.f), self.f.entry_bytes());
        let [first, second] = [i64::from(digits[0]), i64::from(digits[1])];
        let places = [(first ^ first >> 63) as u64, (second ^ second >> 63) as u64];
        let (mut x, mut s) = (f.zero(), f.zero());
        match secrecy {
            Secrecy::Secret => {
                for (place, entry) in (0..).zip(row.chunks_exact(2 * width)) {
                    let here = f.matches(places, place);
                    x = f.add(x, f.keep(here, f.read(entry)));
                    s = f.add(s, f.keep(here, f.read(&entry[width..])));
                }
            }
            Secrecy::Public => {
                let a = &row[places[0] as usize * 2 * width..];
                let b = &row[places[1] as usize * 2 * width..];
                x = f.blend(f.read(a), f.read(b));
                s = f.blend(f.read(&a[width..]), f.read(&b[width..]));
            }
        }
        let signs = DigitPair {
            sizes: places,
            negatives: [first as u64 >> 63, second as u64 >> 63],
        };
        signs.signed(f, [x, s])
    }

    #[inline(always)]
    pub(super) fn mul_table(self, k: &Words, table: Table, secrecy: Secrecy) -> Point<F::El> {
        self.f.kernel(
            #[inline(always)]
            move || {
                let digits = self.group.order.odd_digits(k, table.width);
                let rows = table
                    .bytes
                    .chunks_exact(self.f.entry_bytes() << table.width);
                let rows = rows.zip(digits.0.as_chunks().0).enumerate();
                if const { F::TWO_LANES } {
                    let pair = self.pair();
                    let mut sum = pair.neutral();
                    for (i, (row, &digits)) in rows {
                        let entry = self.join_entries(self.base_lookup(row, digits, secrecy));
                        if i == 0 {
                            sum = pair.scale_entry(entry);
                        } else {
                            pair.add_entry(&mut sum, &entry);
                        }
                    }
                    self.sum_lanes(&pair.unscale(sum))
                } else {
                    let mut sum = self.neutral();
                    for (i, (row, &digits)) in rows {
                        let entries = self.base_lookup(row, digits, secrecy);
                        if i == 0 {
                            sum = self.scale_entry(entries[0]);
                        } else {
                            self.add_entry(&mut sum, &entries[0]);
                        }
                        self.add_entry(&mut sum, &entries[1]);
                    }
                    self.unscale(sum)
                }
            },
        )
    }
}
