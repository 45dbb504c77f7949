//! Turns a field method into a closure, with its tables built and its word count fixed.

use bincurve_arith::Words;

use super::counting::LabField;
use super::engine::Task;
use super::field::BinaryField;
use super::field_methods::{Code, Composed, Entry, Plain, Vectorised};
use super::gf::Gf;
use super::poly::almost_inverse::{Almost, Knudsen, almost, correct_by_low_term, invert_scaled};
use super::poly::quadratic::Solver;
use super::poly::word::{Cost, Word};
use super::poly::{Polynomial, Wide, euclid, multiply, reduce, resize, roots};
use crate::counts::{Counter, Op};

/// Takes A and B. An inversion takes A = 1 and inverts B; other unary methods ignore B.
pub(super) type Kernel<'a> = Box<dyn Fn(&Wide, &Wide) -> Words + 'a>;

/// What every kernel captures.
#[derive(Clone, Copy)]
struct Context<'a> {
    field: &'a BinaryField,
    f: &'a Polynomial,
    counter: Option<&'a Counter>,
    window: usize,
    divides: bool,
}

impl<'a> Context<'a> {
    fn count(self, name: &'static str, times: u64) {
        if let Some(counter) = self.counter {
            counter.count(Op::Other(name), times);
        }
    }

    fn book(self, cost: Cost) {
        self.count("shifts", cost.shifts);
        self.count("word_additions", cost.additions);
    }

    /// Reduces a result that comes with a count.
    fn finish(self, name: &'static str, (c, times): (Wide, u64)) -> Words {
        self.count(name, times);
        self.f.reduce(c)
    }

    /// Han's four methods, in words of type W.
    fn narrow<W: Word>(self, code: Plain) -> Kernel<'a> {
        let (f, distances) = (self.f, reduce::distances(self.f, W::BITS));
        let s = f.m.div_ceil(W::BITS);
        let product = |method: fn(usize, &Wide, &Wide) -> (Wide, Cost)| -> Kernel<'a> {
            Box::new(move |a, b| {
                let (c, cost) = method(f.m, a, b);
                self.book(cost);
                f.reduce(c)
            })
        };
        match code {
            Plain::ShiftAndAdd => product(multiply::shift_and_add::<W>),
            Plain::ShiftSaving => product(multiply::shift_saving::<W>),
            _ => Box::new(move |a, _| {
                let mut words = W::split(a);
                let a = &mut words.as_mut()[..2 * s];
                self.book(match code {
                    Plain::ReduceByWords => reduce::by_words(f.m, &f.r, a),
                    _ => reduce::by_blocks(f, a, &distances),
                });
                resize(&W::join(&a[..s]))
            }),
        }
    }

    /// A method on N words, where D = 2N.
    fn plain<const N: usize, const D: usize>(self, code: Plain) -> Kernel<'a> {
        let (f, divides) = (self.f, self.divides);
        let almost = move |a: &Wide, b: &Wide| {
            let Almost { g, k, steps } = if divides {
                almost::<N, D>(f, a, b)
            } else {
                almost::<N, N>(f, a, b)
            };
            self.count("steps", steps);
            (g, k)
        };
        let solver = |new: fn(&Polynomial, &[Words]) -> Solver| -> Kernel<'a> {
            let solver = new(f, self.field.half_traces());
            Box::new(move |c, _| {
                self.count("stored_elements", solver.table_size() as u64);
                solver.solve::<N>(resize(c))
            })
        };
        match code {
            Plain::ShiftAndAdd
            | Plain::ShiftSaving
            | Plain::ReduceByWords
            | Plain::ReduceByBlocks => match self.window {
                8 => self.narrow::<u8>(code),
                16 => self.narrow::<u16>(code),
                32 => self.narrow::<u32>(code),
                _ => self.narrow::<u64>(code),
            },
            Plain::TableLookUp => Box::new(|a, b| f.reduce(multiply::table_look_up(f.m, a, b))),
            Plain::CombRightToLeft => {
                Box::new(|a, b| f.reduce(multiply::comb_right_to_left::<N>(a, b)))
            }
            Plain::CombWindow => {
                Box::new(move |a, b| f.reduce(multiply::comb_window::<N>(a, b, self.window)))
            }
            Plain::SquareByTable => Box::new(|a, _| f.reduce(multiply::square_by_table::<N>(a))),
            Plain::Euclid if divides => Box::new(move |a, b| {
                self.finish("steps", euclid::extended_in_words::<N, D>(f, a, b))
            }),
            Plain::Euclid => Box::new(move |a, b| {
                self.finish("steps", euclid::extended_in_words::<N, N>(f, a, b))
            }),
            Plain::BinaryEuclid => {
                Box::new(move |a, b| self.finish("steps", euclid::binary::<N>(f, a, b)))
            }
            Plain::AlmostInverse => Box::new(move |a, b| {
                let (g, k) = almost(a, b);
                correct_by_low_term(f, &g, k)
            }),
            Plain::AlmostInverseKnudsen => {
                let knudsen = Knudsen::new(f);
                Box::new(move |a, b| {
                    let (g, k) = almost(a, b);
                    knudsen.correct(f, &g, k)
                })
            }
            Plain::AlmostInverseScaled => Box::new(move |_, b| {
                let (inverse, steps) = invert_scaled::<N>(f, b);
                self.count("steps", steps);
                inverse
            }),
            Plain::Trace => {
                Box::new(move |c, _| resize(&[roots::trace(&self.field.trace_mask, c)]))
            }
            Plain::SqrtTrinomial => {
                let root_of_z = roots::root_of_z(f);
                Box::new(move |c, _| roots::sqrt_trinomial(f, &root_of_z, c))
            }
            Plain::SolveBasic => solver(Solver::basic),
            Plain::SolveReduced => solver(Solver::reduced),
            Plain::SolveSmall => solver(Solver::small),
        }
    }

    /// A method on V vectors, where D = 2V.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    fn vectorised<const V: usize, const D: usize>(self, code: Vectorised) -> Option<Kernel<'a>> {
        use super::poly::vector;
        let (f, simd) = (self.f, crate::cpu::binary::Simd::detect()?);
        Some(match code {
            Vectorised::Comb => Box::new(move |a, b| f.reduce(vector::comb::<V>(simd, a, b))),
            Vectorised::Karatsuba => Box::new(move |a, b| {
                self.finish("carry_less_products", vector::karatsuba::<V>(simd, a, b))
            }),
            Vectorised::SquareByShuffle => {
                Box::new(move |a, _| f.reduce(vector::square_by_shuffle::<V>(simd, a)))
            }
            Vectorised::SquareByMultiplier => {
                Box::new(move |a, _| f.reduce(vector::square_by_multiplier::<V>(simd, a)))
            }
            Vectorised::Euclid if self.divides => {
                Box::new(move |a, b| self.finish("steps", vector::euclid::<V, D>(simd, f, a, b)))
            }
            Vectorised::Euclid => {
                Box::new(move |a, b| self.finish("steps", vector::euclid::<V, V>(simd, f, a, b)))
            }
        })
    }

    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    fn vectorised<const V: usize, const D: usize>(self, _: Vectorised) -> Option<Kernel<'a>> {
        None
    }
}

/// A composed method, its parameter, and √z.
struct Compose(Composed, usize, Words);

impl<'a> Task<'a> for Compose {
    type Output = Kernel<'a>;

    fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Kernel<'a> {
        let (Self(code, window, root_of_z), f) = (self, gf.f);
        let root_of_z = f.load(&root_of_z);
        Box::new(move |a, b| {
            let words = resize(if code == Composed::ItohTsujii { b } else { a });
            let c = f.load(&words);
            f.store(match code {
                Composed::MultiSquare => gf.multi_square(c, window),
                Composed::ItohTsujii => gf.itoh_tsujii(c),
                Composed::TraceByDefinition => gf.trace_by_definition(c),
                Composed::SqrtFermat => gf.sqrt_by_fermat(c),
                Composed::SqrtSplit => gf.sqrt_by_split(&words, root_of_z),
                Composed::SolveByDefinition => gf.half_trace_by_definition(c),
                Composed::SolveTaverne => gf.solve(c),
            })
        })
    }
}

/// The kernel of a method that suits the field, or `None` if the CPU lacks its instructions.
pub(super) fn kernel<'a>(
    field: &'a BinaryField,
    entry: &Entry,
    window: u32,
    counter: Option<&'a Counter>,
) -> Option<Kernel<'a>> {
    let (f, window) = (&field.f, window as usize);
    let context = Context {
        field,
        f,
        counter,
        window,
        divides: entry.method.operands == 2,
    };
    // The sizes of the papers' fields, and one for all that are larger.
    Some(match (entry.code, (f.m + 4).div_ceil(64)) {
        (Code::Plain(code), ..=3) => context.plain::<3, 6>(code),
        (Code::Plain(code), 4) => context.plain::<4, 8>(code),
        (Code::Plain(code), ..=7) => context.plain::<7, 14>(code),
        (Code::Plain(code), _) => context.plain::<10, 20>(code),
        (Code::Vectorised(code), ..=4) => context.vectorised::<2, 4>(code)?,
        (Code::Vectorised(code), ..=8) => context.vectorised::<4, 8>(code)?,
        (Code::Vectorised(code), _) => context.vectorised::<5, 10>(code)?,
        (Code::Composed(code), _) => field
            .engine
            .run(counter, Compose(code, window, field.root_of_z)),
    })
}
