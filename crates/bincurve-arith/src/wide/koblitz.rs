//! kP on a Koblitz curve in eight lanes, by the τ-adic windows of `mul::koblitz`, with zero digits
//! handled as there.
//!
//! For one multiplication each lane takes an eighth of the digits. They share a table whose eight
//! entries are the lanes of one point, so a look-up is a permutation.

use super::{Eight, Points};
use crate::{
    Affine, Words,
    cpu::Zmm,
    ct::wipe,
    field::{Ring, Shape, octet::El},
    params::tau::Tau,
    point::{Addend, Entry, Point},
    scalar::recode::{MOST_DIGITS, TAU_WINDOW},
};

/// A τ-adic digit in each lane.
#[derive(Clone, Copy)]
struct Digits {
    /// The size less 1. A zero digit names the last entry.
    places: Zmm,
    negative: Zmm,
    present: Zmm,
}

impl Digits {
    #[inline(always)]
    fn new(values: Zmm) -> Self {
        let negative = values.has_bit(63);
        Self {
            places: (values ^ negative) + !negative,
            negative,
            present: !values.is_zero(),
        }
    }

    /// Notes the digits. Returns the lanes where the addend is to replace the sum, and those where the
    /// addition does not count.
    #[inline(always)]
    fn step(self, started: &mut Zmm) -> (Zmm, Zmm) {
        let before = core::mem::replace(started, *started | self.present);
        (self.present & !before, self.present ^ before)
    }
}

impl<M: Shape> Eight<'_, M> {
    /// The multiples of `scalar::recode::ALPHA`, one in each lane, by one addition.
    #[inline(always)]
    fn table_in_lanes(self, tau: &Tau, p: &Affine) -> Addend<El<M>> {
        let f = self.f;
        let x = f.load(&p.x);
        let offset = f.add(f.sqr(x), if tau.negative { x } else { f.zero() });
        let one = [x, f.add(f.load(&p.y), offset)];
        // P, P, σ²P, σ²P, σP, σP, σP and σ³P.
        let (mut image, mut first) = (one, one);
        for lanes in [0b0111_0000, 0b0000_1100, 0b1000_0000] {
            image = self.affine_image(tau, &image);
            first = [
                f.with(first[0], lanes, image[0]),
                f.with(first[1], lanes, image[1]),
            ];
        }
        let second: Entry<_> = [x, f.with(one[1], 0b0001_0100, f.add(one[1], x))];
        let first = self.unit_entry(first);
        let mut sums = first;
        self.add_entry_apart(&mut sums, &second, &[]);
        self.addend(self.with(&first, 0b0101_0110, &sums))
    }

    #[inline(always)]
    fn multiple(self, table: &Addend<El<M>>, digits: Digits) -> Addend<El<M>> {
        let (f, eight) = (self.f, self.f.simd.all(8));
        let places = eight.select(digits.negative, digits.places);
        Addend {
            point: Point {
                x: f.pick(places, table.point.x),
                s: f.pick_of_two(places, table.point.s, table.st),
                z: f.pick(places, table.point.z),
            },
            st: f.pick_of_two(places, table.st, table.point.s),
        }
    }

    /// Puts in each lane the sum of its column of digits. The last row is the most significant.
    #[inline(always)]
    fn sum_columns(self, out: &mut Points<M>, table: &Addend<El<M>>, rows: &[[i8; 8]], p: &Affine) {
        let s = self.f.simd;
        let top = Digits::new(s.widen(&rows[rows.len() - 1]));
        let (mut sum, mut started) = (self.multiple(table, top).point, top.present);
        for row in rows.iter().rev().skip(1) {
            let digits = Digits::new(s.widen(row));
            let addend = self.multiple(table, digits);
            self.frobenius(&mut sum, TAU_WINDOW);
            let (first, idle) = digits.step(&mut started);
            let other = self.choose(first, addend.point, sum);
            self.add_on::<true>(&mut sum, &addend);
            sum = self.choose(idle, other, sum);
        }
        let finite = s.all((!p.is_infinity()).word());
        *out = self.choose(started & finite, sum, self.neutral());
    }

    /// Puts kP in lane 0.
    #[inline(always)]
    pub(super) fn koblitz_first(self, out: &mut Points<M>, tau: &Tau, k: &Words, p: &Affine) {
        let (f, stride) = (self.f, self.f.shape.modulus().stride());
        let digits = tau.digits(&self.group.order, k, true);
        let rows = &mut [[0; 8]; MOST_DIGITS / 8][..stride / TAU_WINDOW];
        for lane in 0..8 {
            for (digit, row) in digits.0[lane * rows.len()..].iter().zip(&mut *rows) {
                row[lane] = *digit;
            }
        }
        let table = f.apart(
            #[inline(always)]
            || self.table_in_lanes(tau, p),
        );
        f.apart(
            #[inline(always)]
            || self.sum_columns(out, &table, rows, p),
        );
        wipe(rows, [0; 8]);
        self.sum_eight(out, stride);
    }
}

#[cfg(feature = "alloc")]
mod many {
    use super::{Digits, Eight, Points};
    use crate::{
        Words,
        ct::wipe,
        field::{Lanes, Ring, Shape, octet::El},
        params::tau::Tau,
        point::Entry,
        scalar::recode::{MOST_DIGITS, TAU_POINTS, TAU_WINDOW},
    };

    impl<M: Shape> Eight<'_, M> {
        #[inline(always)]
        fn tau_entries_apart(
            self,
            tau: &Tau,
            p: &[El<M>; 2],
            inverse: &El<M>,
        ) -> [Entry<El<M>>; TAU_POINTS] {
            self.f.apart(
                #[inline(always)]
                move || self.tau_entries(tau, p, inverse),
            )
        }

        /// Reads all of `table`, and keeps each lane's multiple.
        #[inline(always)]
        fn entry(self, table: &[Entry<El<M>>; TAU_POINTS], digits: Digits) -> Entry<El<M>> {
            let (f, places, mut found) = (self.f, digits.places, table[0]);
            let [one, two, four] = [places.has_bit(0), places.has_bit(1), places.has_bit(2)];
            unroll!(c < 2 => {
                let mut pairs = [found[c]; 4];
                unroll!(i < 4 => pairs[i] = f.choose(one, table[2 * i + 1][c], table[2 * i][c]));
                let (low, high) = (f.choose(two, pairs[1], pairs[0]), f.choose(two, pairs[3], pairs[2]));
                found[c] = f.choose(four, high, low);
            });
            [found[0], f.add(found[1], f.keep(digits.negative, found[0]))]
        }

        /// kP in each lane, from (x, y) and 1/(x⁴ + x), as `mul::koblitz_affine` does in one.
        #[inline(always)]
        pub(in crate::wide) fn koblitz_each(
            self,
            tau: &Tau,
            ks: [&Words; 8],
            p: &[El<M>; 2],
            inverse: &El<M>,
        ) -> Points<M> {
            let (f, s, order) = (self.f, self.f.simd, &self.group.order);
            f.apart(
                #[inline(always)]
                move || {
                    let digits = &mut [[0; 8]; MOST_DIGITS][..order.tau_digits(false)];
                    crate::wide::digits::recode(s, tau, order, ks, digits);
                    let half = f.shape.modulus().stride();
                    let shift = TAU_WINDOW * half;
                    let image = [f.sqr_n(&p[0], shift), f.sqr_n(&p[1], shift)];
                    let tables = [
                        self.tau_entries_apart(tau, p, inverse),
                        self.tau_entries_apart(tau, &image, &f.sqr_n(inverse, shift)),
                    ];

                    // A small curve may have no digit at the top of the low half.
                    let top = Digits::new(s.widen(digits.get(half - 1).unwrap_or(&[0; 8])));
                    let (mut sum, mut started) =
                        (self.unit_entry(self.entry(&tables[0], top)), top.present);
                    for i in (0..half).rev() {
                        for (row, table) in digits
                            .iter()
                            .skip(i)
                            .step_by(half)
                            .zip(&tables)
                            .skip(usize::from(i == half - 1))
                        {
                            let digits = Digits::new(s.widen(row));
                            let entry = self.entry(table, digits);
                            let (first, idle) = digits.step(&mut started);
                            let other = self.choose(first, self.unit_entry(entry), sum);
                            self.add_entry_on::<true>(&mut sum, &entry, |_| {});
                            sum = self.choose(idle, other, sum);
                        }
                        if i > 0 {
                            self.frobenius(&mut sum, TAU_WINDOW);
                        }
                    }
                    wipe(digits, [0; 8]);
                    self.choose(started, sum, self.neutral())
                },
            )
        }
    }
}
