//! Multiplication by Frobenius expansion, on a curve over GF(p) taken over GF(p^n).
//!
//! The map φ(x, y) = (x^p, y^p) costs 2(n − 1) subfield products and obeys φ² − tφ + p = 0, where
//! t is the trace over GF(p). So k has digits of the size of p in base φ, and kP = Σ kᵢ·φ^i(P)
//! needs only as many doublings as p has bits.

use std::cmp::Reverse;

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use super::group::{Affine, Group};
use super::multiply::{Coordinates, Term, signed_window, window_digits};
use crate::base::counts::Phase;
use crate::prime::field::Parameters;
use crate::prime::field::formulas::DoublingKind;

#[derive(Clone)]
pub struct Expansion {
    p: BigInt,
    n: usize,
    pub trace: BigInt,
}

impl Expansion {
    /// `None` if no curve over GF(p) has this trace.
    pub fn new(field: &Parameters, trace: BigInt) -> Option<Self> {
        let p = BigInt::from(field.p.clone());
        (&trace * &trace < &p * 4u8).then_some(Self {
            p,
            n: field.n,
            trace,
        })
    }

    /// n digits with k = Σ kᵢφ^i on the subgroup, one of them zero.
    fn digits(&self, k: &BigUint) -> Vec<BigInt> {
        let half: BigInt = &self.p >> 1;
        let mut digits = vec![BigInt::ZERO; self.n];
        // What is left is x + yφ. Dividing x − kᵢ = qp by φ gives q(t − φ). Since φ^n = 1, the
        // digits wrap round. The norm falls by about p a step, until x and y are digits themselves.
        let (mut x, mut y, mut i) = (BigInt::from(k.clone()), BigInt::ZERO, 0);
        while x.magnitude() > self.p.magnitude() || y.magnitude() > self.p.magnitude() {
            let (q, digit) = (x + &half).div_mod_floor(&self.p);
            digits[i % self.n] += digit - &half;
            (x, y) = (&q * &self.trace + y, -q);
            i += 1;
        }
        digits[i % self.n] += x;
        digits[(i + 1) % self.n] += y;
        // 1 + φ + … + φ^(n−1) is zero on the subgroup, so all digits may move together.
        let mut sorted: Vec<_> = digits.iter().collect();
        let median = BigInt::clone(sorted.select_nth_unstable(self.n / 2).1);
        digits.into_iter().map(|digit| digit - &median).collect()
    }
}

impl<const W: usize> Group<'_, W> {
    fn conjugates(&self, p: &Affine<W>, count: usize) -> Vec<Affine<W>> {
        let mut conjugates = vec![*p];
        for i in 1..count {
            conjugates.push(self.frobenius(&conjugates[i - 1]));
        }
        conjugates
    }

    /// Σ kᵢ·φ^i(P), with each kᵢ in signed binary and the doublings shared.
    fn in_base_phi(&self, digits: &[BigInt], p: &Affine<W>, coordinates: Coordinates) -> Affine<W> {
        self.enter(Phase::Precompute);
        let mut terms = Vec::new();
        for (entry, digit) in digits.iter().enumerate() {
            let flip = digit.sign() == Sign::Minus;
            let placed = |term: Term| Term {
                entry,
                negative: term.negative != flip,
                ..term
            };
            terms.extend(signed_window(digit.magnitude(), 1).map(placed));
        }
        self.show_digits(|| {
            let signed = |digit: &BigInt| {
                let sign = if digit.sign() == Sign::Minus { -1 } else { 1 };
                window_digits(digit.magnitude(), 1)
                    .iter()
                    .map(|d| sign * d)
                    .collect()
            };
            digits.iter().map(signed).collect()
        });
        terms.sort_by_key(|term| Reverse(term.position));
        self.evaluate(&terms, &self.conjugates(p, digits.len()), coordinates)
    }

    /// Whether the two identities on which the expansion rests hold at P.
    pub fn obeys(&self, expansion: &Expansion, p: &Affine<W>) -> bool {
        let characteristic = vec![expansion.p.clone(), -&expansion.trace, 1.into()];
        let coordinates = Coordinates::Mixed(DoublingKind::General);
        [characteristic, vec![1.into(); expansion.n]]
            .iter()
            .all(|digits| self.in_base_phi(digits, p, coordinates).is_none())
    }

    /// kP, for a P that [`obeys`](Self::obeys) the expansion.
    pub fn by_frobenius(
        &self,
        k: &BigUint,
        p: &Affine<W>,
        expansion: &Expansion,
        coordinates: Coordinates,
    ) -> Affine<W> {
        self.in_base_phi(&expansion.digits(k), p, coordinates)
    }
}
