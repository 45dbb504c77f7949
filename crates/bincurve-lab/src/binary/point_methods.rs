//! The registry's point methods for curves over GF(2^m).

use super::mul::Algorithm::{self, *};
use super::mul::{Coordinates, Inversions, Stride};
use crate::base::method::{Kind, Method};
use crate::recode::tau::MAX_WIDTH;

/// What a method asks of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Needs {
    Nothing,
    ShortB,
    OddDegree,
    Halving,
    Koblitz,
}

pub(super) struct Entry {
    pub method: Method,
    pub algorithm: Algorithm,
    pub needs: Needs,
}

const fn entry(
    name: &'static str,
    algorithm: Algorithm,
    source: &'static str,
    summary: &'static str,
) -> Entry {
    let (needs, suits) = match algorithm {
        LadderShortB => (Needs::ShortB, "binary curves whose b fits in 64 bits"),
        _ if algorithm.uses_hints() => (Needs::OddDegree, "binary curves with odd m"),
        _ if algorithm.halves() => (
            Needs::Halving,
            "binary curves with odd m and a cofactor that 8 does not divide",
        ),
        TauLeftToRight | TauRightToLeft | TauLambda | InterleaveTau | TauAndInverse | TauAndTau
        | TauAndTauRightToLeft | TauOnCores => (Needs::Koblitz, "Koblitz curves"),
        _ => (Needs::Nothing, "binary curves"),
    };
    let kind = if algorithm.is_double() {
        Kind::DoubleMul
    } else {
        Kind::Mul
    };
    Entry {
        method: Method::new(name, kind, source, summary, suits),
        algorithm,
        needs,
    }
}

impl Entry {
    const fn tuned(self, meaning: &'static str, min: u32, max: u32, default: u32) -> Self {
        Self {
            method: self.method.tuned(meaning, min, max, default),
            ..self
        }
    }

    const fn width(self, default: u32) -> Self {
        self.tuned("window width", 2, MAX_WIDTH, default)
    }
}

#[rustfmt::skip]
pub(super) static ENTRIES: &[Entry] = &[
    entry("binary-affine", Binary(Coordinates::Affine), "Fong 2003, §4.3",
        "Double-and-add in affine coordinates"),
    entry("binary", Binary(Coordinates::Mixed), "Fong 2003, §4.3",
        "Double-and-add in López–Dahab and affine coordinates"),
    entry("naf-affine", Wnaf(Coordinates::Affine), "Fong 2003, §4.3",
        "The non-adjacent form, in affine coordinates"),
    entry("naf", Wnaf(Coordinates::Mixed), "Fong 2003, §4.3",
        "The non-adjacent form, in mixed coordinates"),
    entry("wnaf-affine", Wnaf(Coordinates::Affine), "Fong 2003, Algorithm 4.12",
        "The width-w NAF, in affine coordinates").width(5),
    entry("wnaf", Wnaf(Coordinates::Mixed), "Fong 2003, Algorithm 4.12",
        "The width-w NAF, in mixed coordinates").width(5),
    entry("wnaf-one-inversion", WnafOneInversion, "Taverne 2011, Algorithm 2; Doche 2013, §4",
        "The same with one inversion for the table, and the addition that saves two reductions").width(5),
    entry("wnaf-lambda", WnafLambda, "Oliveira et al. 2013",
        "The width-w NAF in λ-coordinates, with each addition joined to its doubling").width(5),
    entry("wnaf-xs", WnafXs, "Pornin 2022",
        "The width-w NAF in (x, s) coordinates, whose formulas are complete").width(5),
    entry("ladder", Ladder, "Doche 2013, §2.5",
        "Montgomery's ladder on x alone"),
    entry("ladder-short-b", LadderShortB, "Taverne 2011, §3.3",
        "The ladder with a one-word multiplication by b, as on CURVE2251"),
    entry("halve-and-add", HalveAndAdd, "Taverne 2011, Algorithm 3",
        "Right to left, with projective accumulators").width(4),
    entry("halve-and-add-mixed", HalveAndAddFong(Coordinates::Mixed), "Fong 2003, Algorithm 4.14",
        "Right to left, with the accumulators made affine for the last step").width(4),
    entry("halve-and-add-affine", HalveAndAddFong(Coordinates::Affine), "Fong 2003, Algorithm 4.14",
        "Right to left, with affine accumulators").width(2),
    entry("halve-and-add-left", HalveAndAddLeftToRight, "Fong 2003, Algorithm 4.15",
        "Left to right, in affine coordinates").width(5),
    entry("halve-and-add-lambda", HalveAndAddLambda, "Oliveira et al. 2013",
        "Right to left, with accumulators in λ-coordinates").width(4),
    entry("comb", Comb(Stride::Double), "Fong 2003, §4.4",
        "The fixed-base comb for a known P").tuned("number of rows", 1, 10, 4),
    entry("comb-halving", Comb(Stride::Halve), "Fong 2003, §4.4",
        "The fixed-base comb for a known P, by halving").tuned("number of rows", 1, 10, 4),
    entry("tnaf", TauLeftToRight, "Taverne 2011, Algorithm 5",
        "τ-and-add from the left, on the width-w τNAF of k partmod δ").width(5),
    entry("tnaf-right", TauRightToLeft, "Taverne 2011, Algorithm 6",
        "τ-and-add from the right, with an accumulator for each digit").width(4),
    entry("tnaf-lambda", TauLambda, "Oliveira et al. 2013",
        "τ-and-add from the left, in λ-coordinates").width(4),
    entry("parallel-double-halve", DoubleAndHalve, "Taverne 2011, Algorithm 4",
        "Two cores: one doubles and one halves").width(4),
    entry("parallel-tau-inverse", TauAndInverse, "Taverne 2011, Algorithm 7",
        "Two cores: one applies τ and one τ⁻¹").width(5),
    entry("parallel-tau-tau", TauAndTau, "Taverne 2011, §4.2",
        "Two cores: each applies τ to half of the digits").width(5),
    entry("parallel-tau-tau-right", TauAndTauRightToLeft, "Taverne 2011, §4.2 and Algorithm 6",
        "The same from the right, so that the cores share no table").width(4),
    entry("parallel-tau-many", TauOnCores, "Taverne 2011, §4.2",
        "Any number of cores: each applies τ to its part of the digits").tuned("number of cores", 2, 8, 4),
    entry("parallel-pipeline", Pipeline, "Taverne 2011, §6",
        "Two cores: one doubles and one adds").width(2),
    entry("x-jsf", XJsf(Some(1)), "Doche 2013, §3.1",
        "Two shares from x-doublings and hints, in joint sparse form"),
    entry("x-jsf2", XJsf(Some(2)), "Doche 2013, §3.2",
        "Four shares from x-doublings and hints, in two joint sparse forms"),
    entry("x-jsf-t", XJsf(None), "Doche 2013, §3.3",
        "2^t shares from x-doublings and hints").tuned("t of its 2^t shares", 1, 6, 3),
    entry("w-w-w", Www(Inversions::EachPoint), "Doche 2013, §3.2",
        "Three shares from x-doublings and hints, as interleaved width-w NAFs").width(4),
    entry("w-w-w-one-inversion", Www(Inversions::One), "Doche 2013, §3.2 and §4",
        "The same with one inversion for each table").width(4),
    entry("bos-coster", BosCoster, "Doche 2013, §3.3",
        "Many shares from x-doublings and hints, reduced against each other").tuned("bits in a share", 1, 64, 16),
    entry("yao", Yao, "Doche 2013, §3.3",
        "Many shares from x-doublings and hints, summed by value").tuned("bits in a share", 1, 10, 5),
    entry("shamir", Shamir, "Doche 2013, §2.3",
        "Shamir's trick: both scalars in binary, with P + Q stored"),
    entry("jsf", Jsf, "Doche 2013, §2.3",
        "Solinas's joint sparse form, with Q + P and Q − P stored"),
    entry("interleave", Interleave(Stride::Double), "Fong 2003, §4.4",
        "Interleaved NAFs of width w + 1 for a known P, and w for Q").width(5),
    entry("interleave-halving", Interleave(Stride::Halve), "Fong 2003, §4.4",
        "The same by halving, in affine coordinates").width(5),
    entry("interleave-tnaf", InterleaveTau, "Taverne 2011, Algorithm 5; Fong 2003, §4.4",
        "Interleaved τNAFs of width w + 1 for a known P, and w for Q").tuned("window width", 2, MAX_WIDTH - 1, 5),
];

pub(super) fn find(method: &Method) -> &'static Entry {
    let entry = ENTRIES
        .iter()
        .find(|entry| entry.method.name == method.name);
    entry.expect("the facade passes only this family's point methods")
}
