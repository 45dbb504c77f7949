//! The field methods that are built from multiplications, squarings and indexed tables.
//!
//! The point methods invert, divide and solve through here, by these or by the chosen methods.

use std::array::from_fn;

use bincurve_arith::words::{ONE, ZERO};
use bincurve_arith::{MAX_WORDS, Words};

use super::chosen::{Chosen, Inverter, Solver};
use super::lab_field::{LabField, span};
use super::poly::quadratic::move_even_terms;
use super::tables::{MAX_LINKS, Matrix, Tables};
use crate::base::counts::{DIVISIONS, Op};
use crate::cpu::unit::Unit;
use crate::cpu::unrolled;

/// A field with its tables, and the methods chosen for it.
#[derive(Clone, Copy)]
pub(crate) struct Gf<'a, F: LabField> {
    pub f: F,
    pub tables: &'a Tables,
    pub chosen: &'a Chosen,
}

impl<'a, F: LabField> Gf<'a, F> {
    pub fn uncounted(self) -> Self {
        Self {
            f: self.f.uncounted(),
            ..self
        }
    }

    /// One multiplication as a call, for code outside the point operations.
    pub fn mul(self, a: F::El, b: F::El) -> F::El {
        self.f.mul_cold(a, b)
    }

    /// k squarings, one after the other.
    #[inline(never)]
    pub fn square_times(self, a: F::El, k: usize) -> F::El {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            || {
                let mut a = a;
                for _ in 0..k {
                    a = f.sqr(a);
                }
                a
            },
        )
    }

    /// a^(2^k) by table look-up (Taverne 2011, §2.2).
    #[inline(never)]
    pub fn multi_square(self, a: F::El, k: usize) -> F::El {
        self.f.kernel(
            #[inline(always)]
            || self.look_up_squares(a, k),
        )
    }

    #[inline(always)]
    fn look_up_squares(self, a: F::El, k: usize) -> F::El {
        let (f, m, table) = (self.f, self.f.degree(), self.tables.multi_square(k));
        f.count(Op::Other("multi_squarings"));
        let words = f.store(a);
        let halves: [u32; 2 * MAX_WORDS] = from_fn(|i| (words[i / 2] >> (32 * (i % 2))) as u32);
        f.load(&table.apply(f.unit(), m, &halves[..m.div_ceil(32)]))
    }

    /// 1/a = (a^(2^(m−1) − 1))², along an addition chain for m − 1 (Taverne 2011, §2.3).
    #[inline(never)]
    pub fn itoh_tsujii(self, a: F::El) -> F::El {
        let f = self.f;
        let power = f.kernel(
            #[inline(always)]
            || {
                let (mut power, mut powers) = (a, [a; MAX_LINKS + 1]);
                for (i, link) in self.tables.links.iter().enumerate() {
                    if link.tabled {
                        power = self.look_up_squares(power, link.j);
                    } else {
                        for _ in 0..link.j {
                            power = f.sqr(power);
                        }
                    }
                    power = f.mul(power, powers[link.place]);
                    powers[i + 1] = power;
                }
                power
            },
        );
        self.square_times(power, 1)
    }

    /// Counts as one I.
    #[inline(never)]
    pub fn invert(self, a: F::El) -> F::El {
        let f = self.f;
        f.count(Op::Invert);
        match &self.chosen.inverter {
            Inverter::ItohTsujii => self.uncounted().itoh_tsujii(a),
            Inverter::Inversion(bound) | Inverter::Division(bound) => {
                f.load(&bound.binary(&ONE, &self.reduced(a)))
            }
        }
    }

    /// a/b: one V if the inverter divides, and else I + M.
    #[inline(never)]
    pub fn divide(self, a: F::El, b: F::El) -> F::El {
        let Inverter::Division(bound) = &self.chosen.inverter else {
            return self.mul(a, self.invert(b));
        };
        self.f.count(Op::Other(DIVISIONS));
        self.f
            .load(&bound.binary(&self.reduced(a), &self.reduced(b)))
    }

    /// The form that a chosen method takes.
    fn reduced(self, a: F::El) -> Words {
        self.f.kernel(
            #[inline(always)]
            || self.f.store(a),
        )
    }

    /// Inverts n nonzero values with I + 3(n − 1)M (Montgomery's trick).
    #[inline(never)]
    pub fn invert_all(self, values: &mut [F::El]) {
        let Some((&first, rest)) = values.split_first() else {
            return;
        };
        let mut products = Vec::with_capacity(values.len());
        let product = rest.iter().fold(first, |product, &value| {
            products.push(product);
            self.mul(product, value)
        });
        let mut inverse = self.invert(product);
        for (value, &product) in values[1..].iter_mut().zip(&products).rev() {
            (*value, inverse) = (self.mul(inverse, product), self.mul(inverse, *value));
        }
        values[0] = inverse;
    }

    /// The sum of c^(2^(step·i)) over `terms` values of i.
    #[inline(never)]
    fn frobenius_sum(self, c: F::El, step: usize, terms: usize) -> F::El {
        (1..terms).fold(c, |sum, _| self.f.add(self.square_times(sum, step), c))
    }

    pub fn trace_by_definition(self, c: F::El) -> F::El {
        self.frobenius_sum(c, 1, self.f.degree())
    }

    /// For odd m.
    pub fn half_trace_by_definition(self, c: F::El) -> F::El {
        self.frobenius_sum(c, 2, self.f.degree().div_ceil(2))
    }

    /// A root of x² + x = c + Tr(c), for odd m. It is linear in c, and counts as one H.
    #[inline(never)]
    pub fn solve(self, c: F::El) -> F::El {
        let f = self.f;
        if let Some(table) = self.table_of_bytes() {
            return f.kernel(
                #[inline(always)]
                || self.solve_by_bytes(table, c),
            );
        }
        f.count(Op::HalfTrace);
        match &self.chosen.solver {
            Solver::Bytes | Solver::Taverne => self.solve_by_odd_terms(c),
            Solver::ByDefinition => self.uncounted().half_trace_by_definition(c),
            Solver::Fong(bound) => f.load(&bound.unary(&self.reduced(c))),
        }
    }

    /// The solver's table, if it looks up whole bytes.
    #[inline(always)]
    pub fn table_of_bytes(self) -> Option<&'a Matrix<8>> {
        matches!(self.chosen.solver, Solver::Bytes).then(|| self.tables.by_bytes())
    }

    /// That solver, for use inside a kernel. In the lowest word it moves no terms, as the steps
    /// would wait for one another.
    #[inline(always)]
    pub fn solve_by_bytes(self, table: &Matrix<8>, c: F::El) -> F::El {
        let (f, m) = (self.f, self.f.degree());
        f.count(Op::HalfTrace);
        let (unit, top) = (f.unit(), span(m) - 1);
        let (mut c, mut s, mut kept) = (f.raw(c), ZERO, [0; MAX_WORDS + 1]);
        unrolled::<MAX_WORDS>(
            #[inline(always)]
            |done| {
                if done < top {
                    move_even_terms(unit, &mut c, &mut s, top - done);
                    kept[done] = unit.odd_bits(c[top - done]) as u32;
                }
            },
        );
        [kept[top], kept[top + 1]] = [c[0] as u32, (c[0] >> 32) as u32];
        f.add(f.load(&s), f.load(&table.apply(unit, m, &kept[..top + 2])))
    }

    /// Taverne 2011, Algorithm 1.
    fn solve_by_odd_terms(self, c: F::El) -> F::El {
        let (f, table) = (self.f, self.tables.by_odd_terms());
        f.kernel(
            #[inline(always)]
            || {
                let (unit, m) = (f.unit(), f.degree());
                let (mut c, mut s, mut odd) = (f.store(c), ZERO, [0; MAX_WORDS]);
                for i in (0..m.div_ceil(64)).rev() {
                    move_even_terms(unit, &mut c, &mut s, i);
                    odd[i] = unit.odd_bits(c[i]) as u32;
                }
                f.add(
                    f.load(&s),
                    f.load(&table.apply(unit, m, &odd[..m.div_ceil(64)])),
                )
            },
        )
    }

    /// √c = c^(2^(m−1)).
    pub fn sqrt_by_fermat(self, c: F::El) -> F::El {
        self.square_times(c, self.f.degree() - 1)
    }
}
