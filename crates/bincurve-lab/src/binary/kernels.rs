//! Turns a field method into a closure, with its tables built and its word count fixed.

use bincurve_arith::Words;

use super::chosen::Chosen;
use super::counting::LabField;
use super::engine::Task;
use super::field::BinaryField;
use super::field_methods::{Code, Composed, Entry, Plain, Vectorised};
use super::gf::Gf;
use super::poly::almost_inverse::{Almost, Knudsen, almost, correct_by_low_term, invert_scaled};
use super::poly::euclid::Work;
use super::poly::quadratic::Solver;
use super::poly::word::{Cost, Word};
use super::poly::{Polynomial, Wide, euclid, multiply, reduce, resize, roots};
use crate::counts::{Counter, Op, STORED};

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

/// Han's four methods, in words of type W.
fn narrow<W: Word + 'static>(f: &Polynomial, code: Plain) -> Kernel {
    let (s, distances) = (f.m.div_ceil(W::BITS), reduce::distances(f, W::BITS));
    let product = |method: fn(usize, &Wide, &Wide) -> (Wide, Cost)| {
        boxed(move |cx, a, b| {
            let (c, cost) = method(cx.f().m, a, b);
            cx.book(cost);
            cx.f().reduce(c)
        })
    };
    match code {
        Plain::ShiftAndAdd => product(multiply::shift_and_add::<W>),
        Plain::ShiftSaving => product(multiply::shift_saving::<W>),
        _ => boxed(move |cx, a, _| {
            let (f, mut words) = (cx.f(), W::split(a));
            let a = &mut words.as_mut()[..2 * s];
            cx.book(match code {
                Plain::ReduceByWords => reduce::by_words(f.m, &f.r, a),
                _ => reduce::by_blocks(f, a, &distances),
            });
            resize(&W::join(&a[..s]))
        }),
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
            solver.solve::<N>(resize(c))
        })
    };
    match code {
        Plain::ShiftAndAdd | Plain::ShiftSaving | Plain::ReduceByWords | Plain::ReduceByBlocks => {
            match window {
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
            let multiples = multiply::comb_table::<N>(&field.root_of_z, 4);
            boxed(move |cx, c, _| {
                cx.count(STORED, multiples.len() as u64);
                roots::sqrt_by_comb(cx.f(), &multiples, c)
            })
        }
        Plain::SqrtTrinomial => {
            let root_of_z = roots::root_of_z(f);
            boxed(move |cx, c, _| roots::sqrt_trinomial(cx.f(), &root_of_z, c))
        }
        Plain::SolveBasic => solver(Solver::basic(f, field.half_traces())),
        Plain::SolveReduced => solver(Solver::reduced(f, field.half_traces())),
        Plain::SolveSmall => solver(Solver::small(f, field.half_traces(), window)),
    }
}

/// A method on V vectors, where D = 2V.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn vectorised<const V: usize, const D: usize>(code: Vectorised, divides: bool) -> Option<Kernel> {
    use super::poly::vector;
    let simd = crate::cpu::binary::Simd::detect()?;
    Some(match code {
        Vectorised::Comb => boxed(move |cx, a, b| {
            cx.count(STORED, 16);
            cx.f().reduce(vector::comb::<V>(simd, a, b))
        }),
        Vectorised::Karatsuba => boxed(move |cx, a, b| {
            let (c, products) = vector::karatsuba::<V>(simd, a, b);
            cx.count("carry_less_products", products);
            cx.f().reduce(c)
        }),
        Vectorised::SquareByShuffle => {
            boxed(move |cx, a, _| cx.f().reduce(vector::square_by_shuffle::<V>(simd, a)))
        }
        Vectorised::SquareByMultiplier => {
            boxed(move |cx, a, _| cx.f().reduce(vector::square_by_multiplier::<V>(simd, a)))
        }
        Vectorised::Euclid if divides => {
            boxed(move |cx, a, b| cx.finish(vector::euclid::<V, D>(simd, cx.f(), a, b)))
        }
        Vectorised::Euclid => {
            boxed(move |cx, a, b| cx.finish(vector::euclid::<V, V>(simd, cx.f(), a, b)))
        }
    })
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn vectorised<const V: usize, const D: usize>(_: Vectorised, _: bool) -> Option<Kernel> {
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
            Composed::SolveTaverne => gf.solve(c),
        })
    }
}

fn composed(field: &BinaryField, code: Composed, window: usize) -> Kernel {
    let tables = &field.engine.tables;
    let stored = match code {
        Composed::MultiSquare => Some(tables.multi_square_size()),
        Composed::ItohTsujii => Some(tables.inversion_size()),
        Composed::SolveTaverne => Some(tables.half_trace_size()),
        _ => None,
    };
    boxed(move |cx, a, b| {
        if let Some(stored) = stored {
            cx.count(STORED, stored as u64);
        }
        let operand = if code == Composed::ItohTsujii { b } else { a };
        cx.field
            .engine
            .run(cx.counter, Chosen::NONE, Compose(code, window, operand))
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
        (Code::Vectorised(code), ..=4) => vectorised::<2, 4>(code, divides)?,
        (Code::Vectorised(code), ..=8) => vectorised::<4, 8>(code, divides)?,
        (Code::Vectorised(code), _) => vectorised::<5, 10>(code, divides)?,
        (Code::Composed(code), _) => composed(field, code, window),
    })
}
