//! Turns a field method into a closure, with its tables built and its word count fixed.

use bincurve_arith::Words;

use super::chosen::Chosen;
use super::engine::Task;
use super::field::BinaryField;
use super::field_methods::{Code, Composed, Entry, Plain, Vectorised};
use super::gf::Gf;
use super::lab_field::LabField;
use super::poly::almost_inverse::{Almost, Knudsen, almost, correct_by_low_term, invert_scaled};
use super::poly::euclid::Work;
use super::poly::quadratic::Solver;
use super::poly::word::{Cost, Word};
use super::poly::{Polynomial, Wide, euclid, multiply, reduce, resize, roots};
use crate::base::counts::{Counter, Op, STORED};

/// Takes A and B. An inversion takes A = 1 and inverts B; other unary methods ignore B.
pub(super) type Kernel = Box<dyn Fn(Context<'_>, &Wide, &Wide) -> Words + Send + Sync>;

fn boxed(body: impl Fn(Context<'_>, &Wide, &Wide) -> Words + Send + Sync + 'static) -> Kernel {
    Box::new(body)
}

/// The field that a kernel was made for, and where it counts its parts.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub field: &'a BinaryField,
    pub counter: Option<&'a Counter>,
}

impl<'a> Context<'a> {
    fn f(self) -> &'a Polynomial {
        &self.field.f
    }

    fn count(self, name: &'static str, times: u64) {
        if let Some(counter) = self.counter {
            counter.count(Op::Other(name), times);
        }
    }

    fn book(self, cost: Cost) {
        self.count("shifts", cost.shifts);
        self.count("word_additions", cost.additions);
    }

    fn book_steps(self, work: Work) {
        self.count("steps", work.steps);
        self.count("word_operations", work.word_operations);
    }

    /// Reduces the result of Euclid's algorithm.
    fn finish(self, (g, work): (Wide, Work)) -> Words {
        self.book_steps(work);
        self.f().reduce(g)
    }

    /// z^k·a/b and k, on N words, where D = 2N.
    fn almost<const N: usize, const D: usize>(
        self,
        divides: bool,
        a: &Wide,
        b: &Wide,
    ) -> (Words, usize) {
        let Almost { g, k, work } = if divides {
            almost::<N, D>(self.f(), a, b)
        } else {
            almost::<N, N>(self.f(), a, b)
        };
        self.book_steps(work);
        (g, k)
    }
}

/// One of Han's four methods in words of type W, modulo z^m + r(z).
#[inline(always)]
fn in_words<W: Word>(
    cx: Context<'_>,
    code: Plain,
    (m, r, distances): (usize, &[usize], &[usize]),
    a: &Wide,
    b: &Wide,
) -> Words {
    let (result, cost) = match code {
        Plain::ShiftAndAdd => {
            let (c, cost) = multiply::shift_and_add::<W>(m, a, b);
            (cx.f().reduce(c), cost)
        }
        Plain::ShiftSaving => {
            let (c, cost) = multiply::shift_saving::<W>(m, a, b);
            (cx.f().reduce(c), cost)
        }
        _ => {
            let (s, mut words) = (m.div_ceil(W::BITS), W::split(a));
            let c = &mut words.as_mut()[..2 * s];
            let cost = if code == Plain::ReduceByBlocks {
                reduce::by_blocks(m, distances, c)
            } else {
                reduce::by_words(m, r, c)
            };
            (resize(&W::join(&c[..s])), cost)
        }
    };
    cx.book(cost);
    result
}

fn narrow<W: Word + 'static>(f: &Polynomial, code: Plain) -> Kernel {
    let distances = reduce::distances(f, W::BITS);
    boxed(move |cx, a, b| in_words::<W>(cx, code, (cx.f().m, &cx.f().r, &distances), a, b))
}

/// The same code with the constants of Han's own field compiled in, as they were in the paper.
fn hans_field<W: Word + 'static>(code: Plain) -> Kernel {
    const FIELD: (usize, &[usize], &[usize]) = (167, &[6, 0], &[161, 167]);
    match code {
        Plain::ShiftAndAdd => boxed(|cx, a, b| in_words::<W>(cx, Plain::ShiftAndAdd, FIELD, a, b)),
        Plain::ShiftSaving => boxed(|cx, a, b| in_words::<W>(cx, Plain::ShiftSaving, FIELD, a, b)),
        Plain::ReduceByWords => {
            boxed(|cx, a, b| in_words::<W>(cx, Plain::ReduceByWords, FIELD, a, b))
        }
        _ => boxed(|cx, a, b| in_words::<W>(cx, Plain::ReduceByBlocks, FIELD, a, b)),
    }
}

/// A method on N words, where D = 2N.
fn plain<const N: usize, const D: usize>(
    field: &BinaryField,
    code: Plain,
    window: usize,
    divides: bool,
) -> Kernel {
    let f = &field.f;
    let solver = |solver: Solver| {
        boxed(move |cx, c, _| {
            cx.count(STORED, solver.table_size() as u64);
            solver.solve::<N>(c)
        })
    };
    match code {
        Plain::ShiftAndAdd | Plain::ShiftSaving | Plain::ReduceByWords | Plain::ReduceByBlocks => {
            match window {
                32 if f.exponents().eq([167, 6, 0]) => hans_field::<u32>(code),
                64 if f.exponents().eq([167, 6, 0]) => hans_field::<u64>(code),
                8 => narrow::<u8>(f, code),
                16 => narrow::<u16>(f, code),
                32 => narrow::<u32>(f, code),
                _ => narrow::<u64>(f, code),
            }
        }
        Plain::TableLookUp => {
            boxed(|cx, a, b| cx.f().reduce(multiply::table_look_up(cx.f().m, a, b)))
        }
        Plain::CombRightToLeft => {
            boxed(|cx, a, b| cx.f().reduce(multiply::comb_right_to_left::<N>(a, b)))
        }
        // The paper's width is compiled in, as it was there.
        Plain::CombWindow if window == 4 => boxed(|cx, a, b| {
            cx.count(STORED, 16);
            cx.f().reduce(multiply::comb_window::<N>(a, b, 4))
        }),
        Plain::CombWindow => boxed(move |cx, a, b| {
            cx.count(STORED, 1 << window);
            cx.f().reduce(multiply::comb_window::<N>(a, b, window))
        }),
        Plain::SquareByTable => boxed(|cx, a, _| cx.f().reduce(multiply::square_by_table::<N>(a))),
        Plain::Euclid if divides => {
            boxed(|cx, a, b| cx.finish(euclid::extended_in_words::<N, D>(cx.f(), a, b)))
        }
        Plain::Euclid => {
            boxed(|cx, a, b| cx.finish(euclid::extended_in_words::<N, N>(cx.f(), a, b)))
        }
        Plain::BinaryEuclid => boxed(|cx, a, b| cx.finish(euclid::binary::<N>(cx.f(), a, b))),
        Plain::AlmostInverse => boxed(move |cx, a, b| {
            let (g, k) = cx.almost::<N, D>(divides, a, b);
            correct_by_low_term(cx.f(), &g, k)
        }),
        Plain::AlmostInverseKnudsen => {
            let knudsen = Knudsen::new(f);
            boxed(move |cx, a, b| {
                let (g, k) = cx.almost::<N, D>(divides, a, b);
                knudsen.correct(cx.f(), &g, k)
            })
        }
        Plain::AlmostInverseScaled => boxed(|cx, _, b| {
            let (inverse, work) = invert_scaled::<N>(cx.f(), b);
            cx.book_steps(work);
            inverse
        }),
        Plain::Trace => boxed(|cx, c, _| resize(&[cx.field.trace(c)])),
        Plain::SqrtSplit => {
            let multiples = multiply::comb_table::<N>(&field.engine.tables.roots_of_z[0], 4);
            boxed(move |cx, c, _| {
                cx.count(STORED, multiples.len() as u64);
                roots::sqrt_by_comb(cx.f(), &multiples, c)
            })
        }
        Plain::SqrtTrinomial => {
            let root_of_z = roots::root_of_z(f);
            boxed(move |cx, c, _| roots::sqrt_trinomial(cx.f(), &root_of_z, c))
        }
        Plain::SolveBasic => solver(Solver::basic(f, field.engine.tables.half_traces())),
        Plain::SolveReduced => solver(Solver::reduced(f, field.engine.tables.half_traces())),
        Plain::SolveSmall => solver(Solver::small(f, field.engine.tables.half_traces(), window)),
    }
}

/// A method on V vectors, where D = 2V.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn vectorised<const V: usize, const D: usize>(
    field: &BinaryField,
    code: Vectorised,
    divides: bool,
) -> Option<Kernel> {
    use super::poly::{fewer_products, vector};
    let carry_less = |simd, product: fewer_products::Product| {
        boxed(move |cx, a, b| {
            let (c, products) = product(simd, a, b);
            cx.count("carry_less_products", products);
            cx.f().reduce(c)
        })
    };
    let simd = crate::cpu::binary::Simd::detect()?;
    Some(match code {
        Vectorised::Comb => boxed(move |cx, a, b| {
            cx.count(STORED, 16);
            cx.f().reduce(vector::comb::<V>(simd, a, b))
        }),
        Vectorised::Karatsuba => carry_less(simd, vector::karatsuba::<V>),
        Vectorised::ManyTerms => carry_less(simd, fewer_products::by_terms(field.f.words())),
        Vectorised::Toom => carry_less(simd, fewer_products::by_thirds(field.f.m)),
        Vectorised::SquareByShuffle => {
            boxed(move |cx, a, _| cx.f().reduce(vector::square_by_shuffle::<V>(simd, a)))
        }
        Vectorised::SquareByMultiplier => {
            boxed(move |cx, a, _| cx.f().reduce(vector::square_by_multiplier::<V>(simd, a)))
        }
        Vectorised::Euclid if divides => {
            boxed(move |cx, a, b| cx.finish(vector::euclid::<D, D>(simd, cx.f(), a, b)))
        }
        Vectorised::Euclid => {
            boxed(move |cx, a, b| cx.finish(vector::euclid::<D, V>(simd, cx.f(), a, b)))
        }
    })
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn vectorised<const V: usize, const D: usize>(
    _: &BinaryField,
    _: Vectorised,
    _: bool,
) -> Option<Kernel> {
    None
}

/// A composed method, its parameter, and its operand.
struct Compose<'a>(Composed, usize, &'a Wide);

impl<'a> Task<'a> for Compose<'a> {
    type Output = Words;

    fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Words {
        let (Self(code, window, c), f) = (self, gf.f);
        let c = f.load(&resize(c));
        f.store(match code {
            Composed::MultiSquare => gf.multi_square(c, window),
            Composed::ItohTsujii => gf.itoh_tsujii(c),
            Composed::TraceByDefinition => gf.trace_by_definition(c),
            Composed::SqrtFermat => gf.sqrt_by_fermat(c),
            Composed::SolveByDefinition => gf.half_trace_by_definition(c),
            Composed::SolveTaverne | Composed::SolveBytes => gf.solve(c),
        })
    }
}

fn composed(field: &BinaryField, code: Composed, window: usize) -> Kernel {
    let tables = &field.engine.tables;
    let stored = match code {
        Composed::MultiSquare => Some(tables.multi_square_size()),
        Composed::ItohTsujii => Some(tables.inversion_size()),
        Composed::SolveTaverne => Some(tables.by_odd_terms_size()),
        Composed::SolveBytes => Some(tables.by_bytes_size()),
        _ => None,
    };
    boxed(move |cx, a, b| {
        if let Some(stored) = stored {
            cx.count(STORED, stored as u64);
        }
        let operand = if code == Composed::ItohTsujii { b } else { a };
        let chosen = if code == Composed::SolveTaverne {
            Chosen::TAVERNE
        } else {
            Chosen::NONE
        };
        cx.field
            .engine
            .run(cx.counter, chosen, Compose(code, window, operand))
    })
}

/// The kernel of a method that suits the field, or `None` if the CPU lacks its instructions.
pub(super) fn kernel(field: &BinaryField, entry: &Entry, window: u32) -> Option<Kernel> {
    let (window, divides) = (window as usize, entry.divides());
    // The sizes of the papers' fields, and one for all that are larger.
    Some(match (entry.code, (field.f.m + 4).div_ceil(64)) {
        (Code::Plain(code), ..=3) => plain::<3, 6>(field, code, window, divides),
        (Code::Plain(code), 4) => plain::<4, 8>(field, code, window, divides),
        (Code::Plain(code), ..=7) => plain::<7, 14>(field, code, window, divides),
        (Code::Plain(code), _) => plain::<10, 20>(field, code, window, divides),
        (Code::Vectorised(code), ..=4) => vectorised::<2, 4>(field, code, divides)?,
        (Code::Vectorised(code), ..=8) => vectorised::<4, 8>(field, code, divides)?,
        (Code::Vectorised(code), _) => vectorised::<5, 10>(field, code, divides)?,
        (Code::Composed(code), _) => composed(field, code, window),
    })
}
