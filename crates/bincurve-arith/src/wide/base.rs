//! kP from a table of odd multiples, as in `mul::base`, with eight windows or eight scalars at a time.
//!
//! A *sliced* table has a block for each 16 multiples of a window. A block has two registers for each
//! word of x and of s, with that word of all 16. A look-up is then a permutation, and reads the whole
//! block. Public digits may instead read single entries of a table in the layout of `mul::base`.

use super::{Eight, Points};
use crate::{
    Words,
    cpu::{Simd, Zmm, hints::prefetch},
    field::{Lanes, Limbs, Ring, Shape, octet::El},
    mul::Table,
    params::{Coefficient, WINDOW},
    point::Entry,
};

/// A digit of `Order::odd_digits` in each lane.
#[derive(Clone, Copy)]
struct Digits {
    places: Zmm,
    negative: Zmm,
}

impl<M: Shape> Eight<'_, M> {
    const BLOCK: usize = 2 * M::WORDS * 128;
    /// The bytes of x or of s in an entry of `mul::base`.
    const COORDINATE: usize = 32 * M::VECTORS;

    /// The digits in the low bits of each lane.
    #[inline(always)]
    fn digits(self, bits: Zmm, width: usize) -> Digits {
        let negative = (!bits).has_bit(width - 1);
        Digits {
            places: (bits ^ negative) & self.f.simd.all((1 << (width - 1)) - 1),
            negative,
        }
    }

    #[inline(always)]
    fn signed(self, digits: Digits, [x, s]: Entry<El<M>>) -> Entry<El<M>> {
        [x, self.f.add(s, self.f.keep(digits.negative, x))]
    }

    /// Replaces the places in the public set of `lanes` by those entries of a block.
    #[inline(always)]
    fn search(self, block: &[u8], lanes: u8, found: &mut Entry<El<M>>) {
        let (s, block) = (self.f.simd, &block[..Self::BLOCK]);
        unroll!(c < 2 => unroll!(i < M::WORDS => {
            let words = &block[128 * (c * M::WORDS + i)..];
            found[c][i] = found[c][i].pick_in(lanes, [s.read(words), s.read(&words[64..])]);
        }));
    }

    /// Where the entries that public digits name start, in a table that is not sliced.
    #[inline(always)]
    fn starts(self, table: Table, windows: Zmm, digits: Digits) -> [u64; 8] {
        let s = self.f.simd;
        let entries = windows.right(1).left(table.width - 1) + digits.places;
        (entries * s.all(2 * Self::COORDINATE as u64) + (windows & s.all(1)).left(4)).to_array()
    }

    #[inline(always)]
    fn prefetch(self, table: Table, starts: [u64; 8]) {
        for start in starts {
            unroll!(line < M::VECTORS => prefetch(table.bytes, start as usize + 64 * line));
        }
    }

    /// The entries that start there.
    #[inline(always)]
    fn read(self, table: Table, starts: [u64; 8]) -> Entry<El<M>> {
        let (s, mut found) = (self.f.simd, [self.f.zero(); 2]);
        let mut entries = [table.bytes; 8];
        unroll!(j < 8 => {
            entries[j] = &table.bytes[starts[j] as usize..][..2 * Self::COORDINATE - 16];
        });
        unroll!(c < 2 => unroll!(i < M::VECTORS => {
            let (at, [e0, e1, e2, e3, e4, e5, e6, e7]) = (c * Self::COORDINATE + 32 * i, entries);
            let even = s.quarters([&e0[at..], &e2[at..], &e4[at..], &e6[at..]]);
            let odd = s.quarters([&e1[at..], &e3[at..], &e5[at..], &e7[at..]]);
            found[c][2 * i] = even.evens(odd);
            if const { 2 * i + 1 < M::WORDS } {
                found[c][2 * i + 1] = even.odds(odd);
            }
        }));
        found
    }

    /// The multiples that one scalar's digits choose in these windows.
    #[inline(always)]
    fn look_up(self, table: Table, windows: Zmm, digits: Digits) -> Entry<El<M>> {
        let found = if table.sliced {
            const { assert!(WINDOW == 5, "a window is one block") };
            let mut found = [Limbs::filled(digits.places); 2];
            for (lane, window) in windows.to_array().into_iter().enumerate() {
                self.search(
                    &table.bytes[window as usize * Self::BLOCK..],
                    1 << lane,
                    &mut found,
                );
            }
            found
        } else {
            self.read(table, self.starts(table, windows, digits))
        };
        self.signed(digits, found)
    }

    /// [`add_entry`](crate::point::Curve::add_entry) as a call, during which the `upcoming` eight
    /// blocks, if any, come into the first-level cache. Asking for them all at once would stall it.
    #[inline(always)]
    pub(super) fn add_entry_apart(self, p: &mut Points<M>, q: &Entry<El<M>>, upcoming: &[u8]) {
        let fetch = move |quarter: usize| {
            if !upcoming.is_empty() {
                for line in 0..2 * Self::BLOCK / 64 {
                    prefetch(upcoming, quarter * 2 * Self::BLOCK + 64 * line);
                }
            }
        };
        self.f.apart(
            #[inline(always)]
            move || self.add_entry_on::<false>(p, q, fetch),
        );
    }

    /// Adds kP to the lanes of a scaled sum, of which the first `free` are still neutral.
    #[inline(always)]
    fn add_windows(self, sum: &mut Points<M>, free: usize, k: &Words, table: Table) {
        let (f, s, width) = (self.f, self.f.simd, table.width);
        let count = table.windows(&self.group.order);
        let odd = self.group.order.odd_digits(k, width, count);
        let (rows, offsets) = (count.div_ceil(8), f.numbers() * s.all(width as u64));
        macro_rules! row {
            ($row:expr) => {{
                // Lanes past the last window read the first.
                let windows = f.numbers() + s.all(8 * $row as u64);
                let windows = windows & (windows - s.all(count as u64)).right_signed(63);
                let bits = s.all(odd.bits(8 * $row * width)).right_each(offsets);
                (windows, self.digits(bits, width))
            }};
        }
        if !table.sliced {
            for row in 0..rows {
                let (windows, digits) = row!(row);
                self.prefetch(table, self.starts(table, windows, digits));
            }
        }
        // The last row goes first, since it may be short and leave some lanes as they are.
        let (last, used) = (rows - 1, count - 8 * (rows - 1));
        for row in (0..rows).rev() {
            let (windows, digits) = row!(row);
            let entry = self.look_up(table, windows, digits);
            let upcoming = match row.checked_sub(1) {
                Some(next) if table.sliced => &table.bytes[8 * next * Self::BLOCK..],
                _ => &[],
            };
            if row == last {
                let mut next;
                if used <= free {
                    next = self.scale_entry(entry);
                } else {
                    next = *sum;
                    self.add_entry_apart(&mut next, &entry, upcoming);
                }
                *sum = self.choose((f.numbers() - s.all(used as u64)).has_bit(63), next, *sum);
                continue;
            }
            self.add_entry_apart(sum, &entry, upcoming);
        }
    }

    /// Puts the sum of the products in lane 0, or adds it to that lane if it is to be `kept`.
    #[inline(always)]
    pub(super) fn tables_first(self, sum: &mut Points<M>, kept: bool, terms: &[(&Words, Table)]) {
        let f = self.f;
        f.apart(
            #[inline(always)]
            || {
                // The neutral point, scaled.
                let mut start = self.neutral();
                start.s = f.load(&self.group.c_squared);
                if kept {
                    start = self.with(&start, 1 << 7, &self.scale(self.pick(f.simd.all(0), sum)));
                }
                *sum = start;
            },
        );
        let mut free = 8 - usize::from(kept);
        for &(k, table) in terms {
            f.apart(
                #[inline(always)]
                || self.add_windows(sum, free, k, table),
            );
            free = 0;
        }
        if self.group.b_kind != Coefficient::One {
            f.apart(
                #[inline(always)]
                || *sum = self.unscale(*sum),
            );
        }
        self.sum_eight(sum, 0);
    }

    /// Adds to each lane of the scaled `sums` its own scalar times the point, or puts the product
    /// there if they are `fresh`. All take a window before the next, so the table is read once.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn add_products<'k>(
        self,
        sums: &mut [Points<M>],
        fresh: bool,
        scalar: &dyn Fn(usize) -> &'k Words,
        table: Table,
    ) {
        use crate::{MAX_WORDS, ct::wipe};
        let (f, s, width) = (self.f, self.f.simd, table.width);
        let count = table.windows(&self.group.order);
        let mut all = alloc::vec![[[0; 8]; MAX_WORDS + 2]; sums.len()];
        for item in 0..8 * sums.len() {
            let odd = self.group.order.odd_digits(scalar(item), width, count);
            unroll!(i < M::WORDS => all[item / 8][i][item % 8] = odd.bits(64 * i));
            all[item / 8][M::WORDS][item % 8] = odd.bits(64 * M::WORDS);
        }
        let scalars = &all[..];
        f.apart(
            #[inline(always)]
            move || {
                macro_rules! digits {
                    ($words:expr, $window:expr) => {{
                        let (word, bit) = ($window * width / 64, $window * width % 64);
                        let bits = s
                            .lanes($words[word])
                            .right_from(s.lanes($words[word + 1]), bit);
                        self.digits(bits, width)
                    }};
                }
                for window in 0..count {
                    for (sum, words) in sums.iter_mut().zip(scalars) {
                        let digits = digits!(words, window);
                        let found = if table.sliced {
                            let length = Self::BLOCK << (width - WINDOW);
                            self.search_all(&table.bytes[window * length..][..length], digits)
                        } else {
                            let (here, next) = (s.all(window as u64), s.all(window as u64 + 1));
                            self.prefetch(
                                table,
                                self.starts(table, next, digits!(words, window + 1)),
                            );
                            self.read(table, self.starts(table, here, digits))
                        };
                        let entry = self.signed(digits, found);
                        if fresh && window == 0 {
                            *sum = self.scale_entry(entry);
                        } else {
                            self.add_entry_apart(sum, &entry, &[]);
                        }
                    }
                }
            },
        );
        wipe(all.as_flattened_mut(), [0; 8]);
    }

    /// Each lane's entry among the blocks of one window.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    fn search_all(self, blocks: &[u8], digits: Digits) -> Entry<El<M>> {
        let (f, mut found) = (self.f, [self.f.zero(); 2]);
        for (number, block) in (0..).zip(blocks.chunks_exact(Self::BLOCK)) {
            let mut here = [Limbs::filled(digits.places); 2];
            self.search(block, u8::MAX, &mut here);
            let wanted = f.simd.eq(digits.places.right(4), f.simd.all(number));
            unroll!(c < 2 => found[c] = f.choose(wanted, here[c], found[c]));
        }
        found
    }
}
