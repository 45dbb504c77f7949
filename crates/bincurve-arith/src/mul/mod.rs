//! Scalar multiplication: one algorithm for each job and family of curves.

#[cfg(feature = "table-code")]
mod base;
mod conjugate;
mod koblitz;
mod koblitz_affine;
mod ladder;

#[cfg(all(eight_lanes, feature = "alloc"))]
pub use ladder::ladder_step;

use crate::{
    Affine, Group, Words,
    cpu::Backend,
    ct::Mask,
    field::{Paired, Ring, TwoLanes},
    params::tau::Tau,
    point::{Curve, Entry, Point},
    scalar::recode::Digit,
};

/// Whether a scalar may choose which memory is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    Secret,
    Public,
}

/// The multiples of a point, laid out as `base` describes.
#[cfg(feature = "table-code")]
#[derive(Clone, Copy)]
pub struct Table<'a> {
    /// The bits of a window.
    pub width: usize,
    pub bytes: &'a [u8],
    /// Whether the layout is instead that of `wide::base`, which only eight lanes can read.
    pub sliced: bool,
    /// A sliced table in windows of `BATCH_WINDOW` bits, or nothing.
    #[cfg_attr(not(all(eight_lanes, feature = "alloc")), allow(dead_code))]
    pub longer: &'a [u8],
}

#[cfg(feature = "table-code")]
impl<'a> Table<'a> {
    pub fn new(width: usize, bytes: &'a [u8], sliced: bool) -> Self {
        Self {
            width,
            bytes,
            sliced,
            longer: &[],
        }
    }

    /// How many windows it has.
    #[inline]
    pub fn windows(self, order: &crate::Order) -> usize {
        order.base_windows(self.width, self.sliced)
    }

    /// The table that suits a scalar in each lane.
    #[cfg(all(eight_lanes, feature = "alloc"))]
    pub fn for_many(self) -> Self {
        match self.longer {
            [] => self,
            longer => Self::new(crate::params::BATCH_WINDOW, longer, true),
        }
    }
}

/// What a scalar multiplies.
#[derive(Clone, Copy)]
pub enum Base<'a> {
    Point(&'a Affine),
    #[cfg(feature = "table-code")]
    Table(Table<'a>),
}

impl Group {
    /// Whether single multiplications run in eight lanes, and so want sliced tables.
    #[cfg(all(feature = "table-code", not(eight_lanes)))]
    #[inline]
    pub(crate) fn is_sliced(&self, _: Backend) -> bool {
        false
    }

    /// G, as the table that suits the scalars and the back end if there is one.
    #[inline]
    pub(crate) fn base(&self, backend: Backend, secrecy: Secrecy) -> Base<'_> {
        self.base_for(backend, secrecy, 1)
    }

    /// The same for so many multiplications.
    #[inline]
    #[cfg_attr(not(kept_tables), allow(unused_variables))]
    pub(crate) fn base_for(&self, backend: Backend, secrecy: Secrecy, uses: usize) -> Base<'_> {
        #[cfg(feature = "table-code")]
        if let Some(tables) = self.tables {
            use crate::params::{WIDE_WINDOW, WINDOW};
            let table = match secrecy {
                Secrecy::Public if !tables.wide.is_empty() => {
                    Table::new(WIDE_WINDOW, tables.wide, false)
                }
                Secrecy::Secret if self.is_sliced(backend) => Table {
                    longer: tables.batch,
                    ..Table::new(WINDOW, tables.sliced, true)
                },
                _ => Table::new(WINDOW, tables.base, false),
            };
            if !table.bytes.is_empty() {
                return Base::Table(table);
            }
        }
        #[cfg(kept_tables)]
        if self.tables.is_none()
            && let Some(table) = self.kept_table(backend, uses)
        {
            return Base::Table(table);
        }
        Base::Point(&self.generator)
    }
}

/// A digit for each lane.
#[derive(Clone, Copy)]
pub struct DigitPair {
    pub sizes: [u64; 2],
    pub negatives: [u64; 2],
}

impl DigitPair {
    #[inline(always)]
    pub fn new(first: i8, second: i8) -> Self {
        let (first, second) = (Digit::new(first.into()), Digit::new(second.into()));
        Self {
            sizes: [first.size, second.size],
            negatives: [first.negative, second.negative],
        }
    }

    /// The digits with 1 in place of 0.
    #[inline(always)]
    pub fn or_one(self) -> Self {
        let [first, second] = self.sizes;
        Self {
            sizes: [
                first | Mask::is_zero(first).bit(),
                second | Mask::is_zero(second).bit(),
            ],
            ..self
        }
    }

    /// The entry of each lane, negated where its digit is negative.
    #[inline(always)]
    pub fn signed<L: TwoLanes>(
        self,
        pair: L,
        [x, s]: Entry<L::El>,
    ) -> [Entry<<L::Single as Ring>::El>; 2] {
        let s = pair.split(pair.add(s, pair.keep(self.negative(pair), x)));
        let x = pair.split(x);
        [[x[0], s[0]], [x[1], s[1]]]
    }

    /// The lanes whose digit is zero.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub fn zero<L: TwoLanes>(self, pair: L) -> L::Choice {
        pair.matches(self.sizes, 0)
    }

    /// The lanes whose digit is negative.
    #[inline(always)]
    pub fn negative<L: TwoLanes>(self, pair: L) -> L::Choice {
        pair.matches(self.negatives, 1)
    }

    /// Reads all of `table` and keeps, in each lane, entry `size − 1`; or zeros for size 0.
    #[inline(always)]
    pub fn scan<L: TwoLanes, const K: usize>(self, pair: L, table: &[[L::El; K]]) -> [L::El; K] {
        let mut found = [pair.zero(); K];
        for (size, entry) in (1..).zip(table) {
            let here = pair.matches(self.sizes, size);
            for i in 0..K {
                found[i] = pair.add(found[i], pair.keep(here, entry[i]));
            }
        }
        found
    }
}

impl<F: Paired> Curve<'_, F> {
    /// kP by τ-adic windows, if that method is to be used. Its table takes some kilobytes of stack,
    /// so a build without tables runs the ladder on every curve.
    #[inline(always)]
    fn mul_tau(self, k: &Words, p: &Affine, secrecy: Secrecy) -> Option<Point<F::El>> {
        let tau: &Tau = self.group.tau.as_ref()?;
        if const { !cfg!(feature = "table-code") } {
            None
        } else if const { F::FREE_LANES } {
            Some(self.mul_koblitz(tau, k, p, secrecy))
        } else {
            Some(self.mul_koblitz_affine(tau, k, p, secrecy))
        }
    }

    /// kP.
    #[inline(always)]
    pub fn product(self, k: &Words, base: Base, secrecy: Secrecy) -> Point<F::El> {
        match base {
            #[cfg(feature = "table-code")]
            Base::Table(table) => self.mul_tables(&[(k, table)], secrecy),
            Base::Point(p) => match self.mul_tau(k, p, secrecy) {
                Some(product) => product,
                None => self.mul_ladder(k, p, secrecy),
            },
        }
    }

    /// uP + vQ, for public scalars.
    #[inline(always)]
    pub fn sum_of_two(self, [(u, p), (v, q)]: [(&Words, Base); 2]) -> Point<F::El> {
        #[cfg(feature = "table-code")]
        if let (Base::Table(p), Base::Table(q)) = (p, q) {
            return self.mul_tables(&[(u, p), (v, q)], Secrecy::Public);
        }
        let first = self.product(u, p, Secrecy::Public);
        self.sum(first, self.product(v, q, Secrecy::Public))
    }

    /// The abscissa of kP, for a finite P, as a numerator and a denominator.
    #[inline(always)]
    pub fn product_x(self, k: &Words, base: Base) -> [F::El; 2] {
        match base {
            #[cfg(feature = "table-code")]
            Base::Table(table) => {
                let product = self.mul_tables(&[(k, table)], Secrecy::Secret);
                [self.times_c(product.z), product.x]
            }
            Base::Point(p) => match self.mul_tau(k, p, Secrecy::Secret) {
                Some(product) => [product.z, product.x],
                None => self.ladder(k, &p.x, Secrecy::Secret)[0],
            },
        }
    }
}
