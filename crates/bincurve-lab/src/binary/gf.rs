//! The field methods that are built from multiplications, squarings and indexed tables.
//!
//! Three of them are the point methods' own inversion, half-trace and multi-squaring.

use std::sync::OnceLock;

use bincurve_arith::Words;
use bincurve_arith::words::ZERO;

use super::counting::LabField;
use super::poly::quadratic::move_even_terms;
use super::poly::{even_nibbles, monomial, roots};
use crate::counts::Op;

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
    images.collect::<Vec<_>>().chunks(4).map(sums).collect()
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

/// The tables of one field in one representation, each built when it is first used.
pub(super) struct Tables<E> {
    half_trace: OnceLock<Nibbles<E>>,
    /// Entry k raises to the power 2^k.
    multi_square: Vec<OnceLock<Nibbles<E>>>,
}

impl<E> Tables<E> {
    pub fn new(degree: usize) -> Self {
        Self {
            half_trace: OnceLock::new(),
            multi_square: (0..degree).map(|_| OnceLock::new()).collect(),
        }
    }
}

/// A field with its tables.
#[derive(Clone, Copy)]
pub(super) struct Gf<'a, F: LabField> {
    pub f: F,
    pub tables: &'a Tables<F::El>,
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

    /// 1/a = (a^(2^(m−1) − 1))², along the binary addition chain for m − 1 (Taverne 2011, §2.3).
    /// The last three runs of squarings, which are the long ones, are look-ups.
    pub fn itoh_tsujii(self, a: F::El) -> F::El {
        let target = self.f.m() - 1;
        // power = a^(2^k − 1), where k is the bits of the target so far.
        let mut power = a;
        for i in (0..target.ilog2()).rev() {
            let k = target >> (i + 1);
            let raised = if i < 3 && k >= 16 {
                self.multi_square(power, k)
            } else {
                self.square_times(power, k)
            };
            power = self.mul(raised, power);
            if target >> i & 1 == 1 {
                power = self.mul(self.square_times(power, 1), a);
            }
        }
        self.square_times(power, 1)
    }

    /// Counts as one I.
    pub fn invert(self, a: F::El) -> F::El {
        self.f.count(Op::Invert);
        self.uncounted().itoh_tsujii(a)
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

    /// One of the roots of x² + x = c, for odd m and Tr(c) = 0 (Taverne 2011, Algorithm 1).
    /// Counts as one H.
    ///
    /// The lowest word's even terms are looked up too: moving them takes five dependent steps.
    pub fn solve(self, c: F::El) -> F::El {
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
        f.count(Op::HalfTrace);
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

    /// √c = c_even + √z·c_odd (Fong 2003, §4.2.3).
    pub fn sqrt_by_split(self, c: &Words, root_of_z: F::El) -> F::El {
        let [even, odd] =
            roots::split(&c[..self.f.m().div_ceil(64)]).map(|half| self.f.load(&half));
        self.f.add(even, self.mul(odd, root_of_z))
    }
}
