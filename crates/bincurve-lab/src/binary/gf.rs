//! The field methods that are built from multiplications, squarings and indexed tables.
//!
//! The point methods invert, divide and solve through here, by these or by the chosen methods.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use bincurve_arith::Words;
use bincurve_arith::words::{ONE, ZERO};

use super::chosen::{Chosen, Inverter, Solver};
use super::counting::LabField;
use super::poly::quadratic::move_even_terms;
use super::poly::{even_nibbles, monomial};
use crate::counts::{DIVISIONS, Op};

/// A linear map by its values on four bits at a time: all 16 sums of each four images.
type Nibbles<E> = Vec<Sums<E>>;

/// Aligned, so that a look-up touches as few cache lines as it can.
#[repr(align(64))]
struct Sums<E>([E; 16]);

fn nibbles<F: LabField>(f: F, images: impl Iterator<Item = F::El>) -> Nibbles<F::El> {
    let sums = |four: &[F::El]| {
        let mut sums = [f.zero(); 16];
        for u in 1..16usize {
            let image = four.get(u.ilog2() as usize).copied().unwrap_or(f.zero());
            sums[u] = f.add(sums[u ^ 1 << u.ilog2()], image);
        }
        Sums(sums)
    };
    // A chosen multiplier shares the back end's tables, and needs them fully reduced.
    images
        .map(|image| f.load(&f.store(image)))
        .collect::<Vec<_>>()
        .chunks(4)
        .map(sums)
        .collect()
}

/// The image of a word's 32 bits in even places.
#[inline(always)]
fn look_up<F: LabField>(f: F, rows: &[Sums<F::El>; 8], word: u64) -> F::El {
    let indices = even_nibbles(word).to_le_bytes();
    let mut sum = rows[0].0[usize::from(indices[0] & 15)];
    for i in 1..8 {
        sum = f.add(sum, rows[i].0[usize::from(indices[i] & 15)]);
    }
    sum
}

/// A step of Itoh and Tsujii's inversion, on the powers βₖ = a^(2^k − 1): β_(k+j) = βₖ^(2^j)·βⱼ.
struct Link {
    j: usize,
    /// Which of the earlier powers is βⱼ.
    place: usize,
    /// Whether the j squarings are one look-up.
    tabled: bool,
}

/// The binary chain for 511 is the longest.
const MAX_LINKS: usize = 16;

/// An addition chain for m − 1 of the length that Taverne (2011, §2.3) states. Its three longest
/// runs of squarings are look-ups, unless they are short.
fn links(m: usize) -> Vec<Link> {
    let target = m - 1;
    let mut chain = vec![1];
    if target == 250 {
        chain.extend([2, 4, 8, 16, 32, 48, 50, 100, 200, 250]);
    } else {
        for i in (0..target.ilog2()).rev() {
            chain.push(target >> i & !1);
            chain.extend(Some(target >> i).filter(|k| k % 2 == 1));
        }
    }
    let runs: Vec<usize> = chain.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let longer = |j: usize| {
        runs.iter()
            .filter(|&&run| run > j)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let link = |&j: &usize| Link {
        j,
        place: chain.partition_point(|&k| k < j),
        tabled: j >= 16 && longer(j) < 3,
    };
    runs.iter().map(link).collect()
}

/// The tables of one field in one representation, each built when it is first used.
pub(super) struct Tables<E> {
    half_trace: OnceLock<Nibbles<E>>,
    /// Entry k raises to the power 2^k.
    multi_square: Vec<OnceLock<Nibbles<E>>>,
    links: Vec<Link>,
}

impl<E> Tables<E> {
    pub fn new(degree: usize) -> Self {
        Self {
            half_trace: OnceLock::new(),
            multi_square: (0..degree).map(|_| OnceLock::new()).collect(),
            links: links(degree),
        }
    }

    /// How many field elements one table for multi-squaring has.
    pub fn multi_square_size(&self) -> usize {
        16 * self.multi_square.len().div_ceil(4)
    }

    /// The same for all that an inversion uses.
    pub fn inversion_size(&self) -> usize {
        let tabled = self
            .links
            .iter()
            .filter(|link| link.tabled)
            .map(|link| link.j);
        tabled.collect::<BTreeSet<_>>().len() * self.multi_square_size()
    }

    /// The same for the half-trace: 8 rows for each word's odd bits, and 8 for the lowest's even ones.
    pub fn half_trace_size(&self) -> usize {
        16 * 8 * (self.multi_square.len().div_ceil(64) + 1)
    }
}

/// A field with its tables, and the methods chosen for it.
#[derive(Clone, Copy)]
pub(super) struct Gf<'a, F: LabField> {
    pub f: F,
    pub tables: &'a Tables<F::El>,
    pub chosen: &'a Chosen,
}

impl<F: LabField> Gf<'_, F> {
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
    pub fn multi_square(self, a: F::El, k: usize) -> F::El {
        let (f, m) = (self.f, self.f.m());
        let table = self.tables.multi_square[k % m].get_or_init(|| {
            let gf = self.uncounted();
            let z = gf.square_times(f.load(&monomial(1)), k % m);
            nibbles(
                f,
                std::iter::successors(Some(f.one()), |&power| Some(gf.mul(power, z))).take(m),
            )
        });
        f.count(Op::Other("multi_squarings"));
        f.kernel(
            #[inline(always)]
            || {
                let (a, mut sum) = (f.store(a), f.zero());
                for (rows, mut word) in table.chunks(16).zip(a) {
                    for row in rows {
                        sum = f.add(sum, row.0[word as usize & 15]);
                        word >>= 4;
                    }
                }
                sum
            },
        )
    }

    /// 1/a = (a^(2^(m−1) − 1))², along an addition chain for m − 1 (Taverne 2011, §2.3).
    pub fn itoh_tsujii(self, a: F::El) -> F::El {
        let mut powers = [a; MAX_LINKS + 1];
        for (i, link) in self.tables.links.iter().enumerate() {
            let raised = if link.tabled {
                self.multi_square(powers[i], link.j)
            } else {
                self.square_times(powers[i], link.j)
            };
            powers[i + 1] = self.mul(raised, powers[link.place]);
        }
        self.square_times(powers[self.tables.links.len()], 1)
    }

    /// Counts as one I.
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
    fn frobenius_sum(self, c: F::El, step: usize, terms: usize) -> F::El {
        (1..terms).fold(c, |sum, _| self.f.add(self.square_times(sum, step), c))
    }

    pub fn trace_by_definition(self, c: F::El) -> F::El {
        self.frobenius_sum(c, 1, self.f.m())
    }

    /// For odd m.
    pub fn half_trace_by_definition(self, c: F::El) -> F::El {
        self.frobenius_sum(c, 2, self.f.m().div_ceil(2))
    }

    /// H(z^i), for a table.
    pub fn half_trace_of_monomial(self, i: usize) -> F::El {
        self.uncounted()
            .half_trace_by_definition(self.f.load(&monomial(i)))
    }

    /// One of the roots of x² + x = c, for odd m and Tr(c) = 0. Counts as one H.
    #[inline(always)]
    pub fn solve(self, c: F::El) -> F::El {
        self.f.count(Op::HalfTrace);
        match &self.chosen.solver {
            Solver::Taverne => self.solve_by_bytes(c),
            Solver::ByDefinition => self.uncounted().half_trace_by_definition(c),
            Solver::Fong(bound) => self.f.load(&bound.unary(&self.reduced(c))),
        }
    }

    /// Taverne 2011, Algorithm 1. The lowest word's even terms are looked up too: moving them takes
    /// five dependent steps.
    fn solve_by_bytes(self, c: F::El) -> F::El {
        let (f, m) = (self.f, self.f.m());
        let table = self.tables.half_trace.get_or_init(|| {
            let exponents = (0..64)
                .step_by(2)
                .chain((1..m.next_multiple_of(64)).step_by(2));
            nibbles(
                f,
                exponents.map(|i| {
                    if i < m {
                        self.half_trace_of_monomial(i)
                    } else {
                        f.zero()
                    }
                }),
            )
        });
        f.kernel(
            #[inline(always)]
            || {
                let words = f.m().div_ceil(64);
                let (mut c, mut s) = (f.store(c), ZERO);
                for i in (1..words).rev() {
                    move_even_terms(&mut c, &mut s, i);
                }
                let table = &table.as_chunks::<8>().0[..=words];
                let mut sum = f.load(&s);
                for i in (0..words).rev() {
                    sum = f.add(sum, look_up(f, &table[i + 1], c[i] >> 1));
                }
                f.add(sum, look_up(f, &table[0], c[0]))
            },
        )
    }

    /// √c = c^(2^(m−1)).
    pub fn sqrt_by_fermat(self, c: F::El) -> F::El {
        self.square_times(c, self.f.m() - 1)
    }
}
