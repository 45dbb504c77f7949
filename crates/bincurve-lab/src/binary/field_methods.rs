//! The registry's field methods for GF(2^m).

use crate::base::counts::{DIVISIONS, Op};
use crate::base::method::{Kind, Method};
use crate::family::Choice;

/// A method on words in general-purpose registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plain {
    ShiftAndAdd,
    ShiftSaving,
    ReduceByWords,
    ReduceByBlocks,
    TableLookUp,
    CombRightToLeft,
    CombWindow,
    SquareByTable,
    Euclid,
    BinaryEuclid,
    AlmostInverse,
    AlmostInverseKnudsen,
    AlmostInverseScaled,
    Trace,
    SqrtSplit,
    SqrtTrinomial,
    SolveBasic,
    SolveReduced,
    SolveSmall,
}

/// A method in vector registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vectorised {
    Comb,
    Karatsuba,
    ManyTerms,
    Toom,
    SquareByShuffle,
    SquareByMultiplier,
    Euclid,
}

/// A method built from the back end's multiplications and squarings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Composed {
    MultiSquare,
    ItohTsujii,
    TraceByDefinition,
    SqrtFermat,
    SolveByDefinition,
    SolveTaverne,
    SolveBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Code {
    Plain(Plain),
    Vectorised(Vectorised),
    Composed(Composed),
}

/// The operands that a method accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Domain {
    Elements,
    /// A polynomial of degree at most 2m − 2.
    Product,
    /// A divisor, after the dividend if there are two operands.
    Quotient,
    /// The c of x² + x = c, in a field of odd degree.
    TraceZero,
}

pub(super) struct Entry {
    pub method: Method,
    pub code: Code,
    pub domain: Domain,
}

const fn entry(
    name: &'static str,
    code: Code,
    domain: Domain,
    source: &'static str,
    summary: &'static str,
) -> Entry {
    let suits = match (code, domain) {
        (Code::Vectorised(_), _) => "GF(2^m), on a CPU with a carry-less multiplier",
        (Code::Plain(Plain::ReduceByBlocks), _) => {
            "GF(2^m) whose second exponent is at least half the words below m"
        }
        (Code::Plain(Plain::SqrtTrinomial), _) => "GF(2^m) with a trinomial",
        (_, Domain::TraceZero) => "GF(2^m) with odd m",
        _ => "GF(2^m)",
    };
    Entry {
        method: Method::new(name, Kind::Field, source, summary, suits),
        code,
        domain,
    }
}

impl Entry {
    pub fn divides(&self) -> bool {
        self.domain == Quotient && self.method.operands == 2
    }

    /// The one operation that it counts as. A composed method counts those that it is made of.
    pub fn counts_as(&self) -> Option<Op> {
        Some(match (self.code, self.domain) {
            (C(_), _) => return None,
            (_, Quotient) if self.divides() => Op::Other(DIVISIONS),
            (_, Quotient) => Op::Invert,
            (_, Product) => Op::Other("reductions"),
            (_, TraceZero) => Op::HalfTrace,
            (P(Plain::Trace), _) => Op::Other("traces"),
            (P(Plain::SqrtSplit | Plain::SqrtTrinomial), _) => Op::Sqrt,
            _ if self.method.operands == 2 => Op::Mul,
            _ => Op::Sqr,
        })
    }

    const fn binary(self) -> Self {
        Self {
            method: self.method.binary(),
            ..self
        }
    }

    const fn tuned(self, meaning: &'static str, min: u32, max: u32, default: u32) -> Self {
        Self {
            method: self.method.tuned(meaning, min, max, default),
            ..self
        }
    }

    const fn in_any_word_size(self) -> Self {
        Self {
            method: self
                .method
                .tuned("word size in bits", 8, 64, 64)
                .in_powers_of_two(),
            ..self
        }
    }
}

use Code::{Composed as C, Plain as P, Vectorised as V};
use Domain::{Elements, Product, Quotient, TraceZero};

#[rustfmt::skip]
pub(super) static ENTRIES: &[Entry] = &[
    entry("mul-shift-and-add", P(Plain::ShiftAndAdd), Elements, "Han 1999, §2",
        "One shift of the product for each bit").binary().in_any_word_size(),
    entry("mul-table", P(Plain::TableLookUp), Elements, "Han 1999, §2",
        "Products of bytes from a 128 KiB table").binary(),
    entry("mul-shift-saving", P(Plain::ShiftSaving), Elements, "Han 1999, Algorithm 1",
        "One shift of the product for each bit of a word").binary().in_any_word_size(),
    entry("mul-comb", P(Plain::CombRightToLeft), Elements, "Fong 2003, §4.4",
        "Right-to-left comb, with no table").binary(),
    entry("mul-comb-window", P(Plain::CombWindow), Elements, "Fong 2003, Algorithm 2.1",
        "Left-to-right comb with a window").binary().tuned("window width", 1, 4, 4),
    entry("mul-comb-vector", V(Vectorised::Comb), Elements, "Fong 2003, §2.1.2",
        "The width-4 comb in vector registers").binary(),
    entry("mul-clmul", V(Vectorised::Karatsuba), Elements, "Taverne 2011, §2.1",
        "Karatsuba on the carry-less multiplier").binary(),
    entry("mul-clmul-terms", V(Vectorised::ManyTerms), Elements, "Taverne 2011, §2.1",
        "One Karatsuba-like formula on all the words: 9, 22 or 33 products").binary(),
    entry("mul-clmul-toom", V(Vectorised::Toom), Elements, "Taverne 2011, §2.1",
        "Toom and Cook's five products of thirds, on the carry-less multiplier").binary(),
    entry("reduce-words", P(Plain::ReduceByWords), Product, "Han 1999, §4, after Schroeppel et al. 1995",
        "Reduction a word at a time").in_any_word_size(),
    entry("reduce-blocks", P(Plain::ReduceByBlocks), Product, "Han 1999, Algorithm 2",
        "Reduction in two blocks of words").in_any_word_size(),
    entry("sqr-table", P(Plain::SquareByTable), Elements, "Fong 2003, §4.4",
        "Squaring with a table of 256 entries"),
    entry("sqr-shuffle", V(Vectorised::SquareByShuffle), Elements, "Taverne 2011, §2.2",
        "Squaring by byte shuffles"),
    entry("sqr-clmul", V(Vectorised::SquareByMultiplier), Elements, "Taverne 2011, §2.1 and §2.2",
        "Squaring on the carry-less multiplier"),
    entry("multi-sqr", C(Composed::MultiSquare), Elements, "Taverne 2011, §2.2",
        "A^(2^k) by table look-up").tuned("number of squarings k", 1, 576, 29),
    entry("inv-euclid", P(Plain::Euclid), Quotient, "Fong 2003, Algorithm 3.1",
        "Extended Euclidean algorithm"),
    entry("inv-euclid-vector", V(Vectorised::Euclid), Quotient, "Fong 2003, §2.1.2",
        "Extended Euclidean algorithm in vector registers"),
    entry("inv-binary", P(Plain::BinaryEuclid), Quotient, "Fong 2003, Algorithm 3.2",
        "Binary Euclidean algorithm"),
    entry("inv-almost", P(Plain::AlmostInverse), Quotient, "Fong 2003, Algorithm 3.3",
        "Almost inverse, corrected in steps as long as f's lowest term allows"),
    entry("inv-almost-knudsen", P(Plain::AlmostInverseKnudsen), Quotient, "Fong 2003, §3.1",
        "Almost inverse, corrected a word at a time for any f"),
    entry("inv-almost-scaled", P(Plain::AlmostInverseScaled), Quotient, "Fong 2003, §3.1",
        "Almost inverse between two multiplications by powers of z"),
    entry("inv-itoh-tsujii", C(Composed::ItohTsujii), Quotient, "Taverne 2011, §2.3",
        "Fermat's theorem along an addition chain, with multi-squaring"),
    entry("div-euclid", P(Plain::Euclid), Quotient, "Fong 2003, §3.2",
        "A/B by the extended Euclidean algorithm").binary(),
    entry("div-euclid-vector", V(Vectorised::Euclid), Quotient, "Fong 2003, §2.1.2 and §3.2",
        "A/B by the same in vector registers").binary(),
    entry("div-binary", P(Plain::BinaryEuclid), Quotient, "Fong 2003, §3.2",
        "A/B by the binary Euclidean algorithm").binary(),
    entry("div-almost", P(Plain::AlmostInverseKnudsen), Quotient, "Fong 2003, §3.2",
        "A/B by the almost inverse algorithm").binary(),
    entry("trace-definition", C(Composed::TraceByDefinition), Elements, "Fong 2003, §4.2.1",
        "The trace as a sum of m powers"),
    entry("trace", P(Plain::Trace), Elements, "Fong 2003, §4.2.1",
        "The trace as the parity of a few bits"),
    entry("sqrt-fermat", C(Composed::SqrtFermat), Elements, "Fong 2003, §4.2.3",
        "The square root by m − 1 squarings"),
    entry("sqrt-split", P(Plain::SqrtSplit), Elements, "Fong 2003, §4.2.3",
        "The square root from the even bits and a comb over the odd ones"),
    entry("sqrt-trinomial", P(Plain::SqrtTrinomial), Elements, "Fong 2003, Examples 4.10 and 4.11",
        "The same with shifts in place of the multiplication"),
    entry("solve-definition", C(Composed::SolveByDefinition), TraceZero, "Fong 2003, Lemma 4.5",
        "x² + x = A by the half-trace's own sum"),
    entry("solve-basic", P(Plain::SolveBasic), TraceZero, "Fong 2003, Algorithm 4.6",
        "x² + x = A with about m/2 stored elements"),
    entry("solve-reduced", P(Plain::SolveReduced), TraceZero, "Fong 2003, Algorithm 4.7",
        "x² + x = A with about m/4 stored elements"),
    entry("solve-small-table", P(Plain::SolveSmall), TraceZero, "Fong 2003, Examples 4.8 and 4.9",
        "x² + x = A with 21, 30 or 37 stored elements for m = 163, and 39 or 43 for m = 233")
        .tuned("least number of stored elements", 1, 64, 1),
    entry("solve-taverne", C(Composed::SolveTaverne), TraceZero, "Taverne 2011, Algorithm 1",
        "x² + x = A with one look-up for the odd bits of each byte"),
    entry("solve-bytes", C(Composed::SolveBytes), TraceZero, "after Taverne 2011, §2.4",
        "x² + x = A with one look-up for the odd bits of each two bytes"),
];

pub(super) fn find(method: &Method) -> &'static Entry {
    let entry = ENTRIES
        .iter()
        .find(|entry| entry.method.name == method.name);
    entry.expect("the facade passes only this family's field methods")
}

/// One of these methods, with its default window.
pub(super) fn choice(name: &str) -> Choice {
    let entry = ENTRIES.iter().find(|entry| entry.method.name == name);
    let method = &entry.expect("the name is one of this family's").method;
    Choice {
        method,
        window: method.default_window(),
    }
}
