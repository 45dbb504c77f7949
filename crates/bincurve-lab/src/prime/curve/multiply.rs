//! Double-and-add multiplications: Lim and Hwang (2000), §2.4.

use num_bigint::BigUint;

use super::group::{Affine, Group};
use crate::base::counts::Phase;
use crate::prime::field::Residue;
use crate::prime::field::formulas::{DoublingKind, Projective};
use crate::recode::{self, Digit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Binary,
    Window(Coordinates),
    ProjectiveWindow,
    Ladder,
    Frobenius { affine: bool },
}

/// The coordinates of the running sum. What is added to it is affine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    Affine,
    Mixed(DoublingKind),
}

/// ±2^`position` times one entry of a table.
#[derive(Clone, Copy)]
pub struct Term {
    pub position: usize,
    pub entry: usize,
    pub negative: bool,
}

/// k in odd digits below 2^w, lowest first.
pub fn window_digits(k: &BigUint, w: u32) -> Vec<Digit> {
    recode::wnaf(&Residue::from_big(k), w + 1)
}

/// The terms of k in odd digits below 2^w, highest first. Digit d is entry (|d| − 1)/2.
pub fn signed_window(k: &BigUint, w: u32) -> impl Iterator<Item = Term> + use<> {
    let nonzero = window_digits(k, w)
        .into_iter()
        .enumerate()
        .rev()
        .filter(|(_, digit)| *digit != 0);
    nonzero.map(|(position, digit)| Term {
        position,
        entry: usize::from(digit.unsigned_abs() / 2),
        negative: digit < 0,
    })
}

/// Horner's rule over terms of falling position.
fn horner<T>(
    terms: &[Term],
    mut sum: T,
    double: impl Fn(&mut T, usize),
    add: impl Fn(&mut T, &Term),
) -> T {
    for (i, term) in terms.iter().enumerate() {
        add(&mut sum, term);
        double(
            &mut sum,
            term.position - terms.get(i + 1).map_or(0, |next| next.position),
        );
    }
    sum
}

impl<const W: usize> Group<'_, W> {
    /// The sum of the terms, which come in order of falling position.
    pub fn evaluate(
        &self,
        terms: &[Term],
        table: &[Affine<W>],
        coordinates: Coordinates,
    ) -> Affine<W> {
        match coordinates {
            Coordinates::Affine => {
                self.enter(Phase::Main);
                let double =
                    |sum: &mut Affine<W>, times| (0..times).for_each(|_| *sum = self.add(sum, sum));
                horner(terms, None, double, |sum, term| {
                    let entry = &table[term.entry];
                    *sum = self.add(
                        sum,
                        &if term.negative {
                            self.neg(entry)
                        } else {
                            *entry
                        },
                    );
                })
            }
            Coordinates::Mixed(kind) => {
                let table: Vec<_> = table.iter().map(|p| self.lift(p)).collect();
                self.evaluate_projective(terms, &table, kind, true)
            }
        }
    }

    fn evaluate_projective(
        &self,
        terms: &[Term],
        table: &[Projective<W>],
        kind: DoublingKind,
        mixed: bool,
    ) -> Affine<W> {
        let with_negative = |p: &Projective<W>| {
            [
                *p,
                Projective {
                    y: self.f.neg(&p.y),
                    ..*p
                },
            ]
        };
        let table: Vec<_> = table.iter().map(with_negative).collect();
        self.enter(Phase::Main);
        self.normalise(&horner(
            terms,
            Projective::INFINITY,
            |sum, times| self.double(sum, kind, times),
            |sum, term| {
                self.add_projective(sum, &table[term.entry][usize::from(term.negative)], mixed)
            },
        ))
    }

    /// One doubling for each bit of k, and one addition for each bit that is set.
    pub fn binary(&self, k: &BigUint, p: &Affine<W>, coordinates: Coordinates) -> Affine<W> {
        self.show_digits(|| vec![recode::binary(&Residue::from_big(k))]);
        let set = (0..k.bits()).rev().filter(|&i| k.bit(i));
        let terms: Vec<_> = set
            .map(|i| Term {
                position: i as usize,
                entry: 0,
                negative: false,
            })
            .collect();
        self.evaluate(&terms, &[*p], coordinates)
    }

    /// The signed window method, on an affine table.
    pub fn window(
        &self,
        k: &BigUint,
        p: &Affine<W>,
        w: u32,
        coordinates: Coordinates,
    ) -> Affine<W> {
        self.enter(Phase::Precompute);
        self.show_digits(|| vec![window_digits(k, w)]);
        let terms: Vec<_> = signed_window(k, w).collect();
        self.evaluate(&terms, &self.odd_multiples(p, w), coordinates)
    }

    /// P, 3P, …, (2^w − 1)P with w inversions, one for each batch: 2P; 3P, 4P; 5P, 7P, 8P; …
    fn odd_multiples(&self, p: &Affine<W>, w: u32) -> Vec<Affine<W>> {
        let mut table = vec![*p];
        let mut power = if w > 1 { self.add(p, p) } else { None };
        for batch in 2..=w {
            let next_power = (batch < w).then_some(&power);
            let mut sums = self.add_to_each(table.iter().chain(next_power), &power);
            if batch < w {
                power = sums.pop().flatten();
            }
            table.append(&mut sums);
        }
        table
    }

    /// The signed window method with no inversion but the last.
    pub fn projective_window(
        &self,
        k: &BigUint,
        p: &Affine<W>,
        w: u32,
        kind: DoublingKind,
    ) -> Affine<W> {
        self.enter(Phase::Precompute);
        let mut table = vec![self.lift(p)];
        let mut twice = table[0];
        self.double(&mut twice, kind, usize::from(w > 1));
        for i in 1..1 << (w - 1) {
            table.push(table[i - 1]);
            self.add_projective(&mut table[i], &twice, false);
        }
        self.show_digits(|| vec![window_digits(k, w)]);
        let terms: Vec<_> = signed_window(k, w).collect();
        self.evaluate_projective(&terms, &table, kind, false)
    }
}
