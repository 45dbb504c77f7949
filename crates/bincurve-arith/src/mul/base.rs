//! kP from a table that holds d·2^(wi)·P for every window i and odd d below 2ʷ, so that nothing is
//! doubled. No digit is zero, so a short scalar brings no zero operands, which some CPUs multiply
//! measurably faster. With two lanes, lane 0 adds up the even windows and lane 1 the odd ones.
//!
//! The table has a row for each pair of windows. A row has an [`Entry`] for each d: x and then s,
//! each for both windows as [`Paired::entry_bytes`] describes.

use super::{DigitPair, Secrecy, Table};
use crate::{
    Words,
    cpu::hints::prefetch,
    field::{Lanes, Paired, Ring, TwoLanes},
    point::{Curve, Entry, Point},
};

impl<F: Paired> Curve<'_, F> {
    /// The multiples that two of `Order::odd_digits` choose from their row.
    #[inline(always)]
    fn base_lookup(
        self,
        row: &[u8],
        [first, second]: [i64; 2],
        secrecy: Secrecy,
    ) -> [Entry<F::El>; 2] {
        let (f, width) = (F::Mover::new(self.f), self.f.entry_bytes());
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

    /// The sum of the products, all of which go into one running sum.
    #[inline(always)]
    pub(crate) fn mul_tables(self, terms: &[(&Words, Table)], secrecy: Secrecy) -> Point<F::El> {
        self.f.kernel(
            #[inline(always)]
            move || {
                let (pair, order, entry_bytes) =
                    (self.pair(), &self.group.order, self.f.entry_bytes());
                let (mut one, mut two, mut started) = (self.neutral(), pair.neutral(), false);
                for &(k, table) in terms {
                    let digits = order.odd_digits(k, table.width, table.windows(order));
                    let row_bytes = entry_bytes << table.width;
                    let mut next = digits.pair(0);
                    for (i, row) in table.bytes.chunks_exact(row_bytes).enumerate() {
                        let entries = self.base_lookup(row, next, secrecy);
                        next = digits.pair(i + 1);
                        if secrecy == Secrecy::Public {
                            fetch(row, next, 2 * entry_bytes);
                        }
                        if const { F::FREE_LANES } {
                            let entry = self.join_entries(entries);
                            if started {
                                pair.add_entry(&mut two, &entry);
                            } else {
                                two = pair.scale_entry(entry);
                            }
                        } else {
                            if started {
                                self.add_entry(&mut one, &entries[0]);
                            } else {
                                one = self.scale_entry(entries[0]);
                            }
                            self.add_entry(&mut one, &entries[1]);
                        }
                        started = true;
                    }
                }
                if const { F::FREE_LANES } {
                    self.sum_lanes(&pair.unscale(two))
                } else {
                    self.unscale(one)
                }
            },
        )
    }
}

/// Asks for the entries that public digits name in the row after this one. A table outgrows the
/// first-level cache, and an addition is too long for the processor to reach them by itself.
#[inline(always)]
fn fetch(row: &[u8], digits: [i64; 2], length: usize) {
    for digit in digits {
        let start = row.len() + (digit ^ digit >> 63) as usize * length;
        for line in 0..length.div_ceil(64) {
            prefetch(row, start + 64 * line);
        }
    }
}
