//! A curve file from a and b alone, and the search for new curves.

use num_bigint::BigUint;
use num_integer::Integer;

use super::field::BinaryField;
use super::order::PointCounter;
use super::poly::{monomial, resize, terms};
use crate::base::clock::Stopwatch;
use crate::base::error::{Error, Result};
use crate::base::limbs::Residue;
use crate::base::primality::is_prime;
use crate::base::random::Random;
use crate::family::{Calculator, Definition, Law, Operator, Point, Register, ZERO};

/// Factors are looked for below this.
const SMALL: u32 = 1 << 20;
/// The chance that a curve has a given cofactor falls with its size.
const MAX_COFACTOR: u64 = 256;

/// The largest prime factor of a number of points, if it is odd and the rest is smooth and short.
fn large_prime(points: &BigUint) -> std::result::Result<BigUint, &'static str> {
    let mut rest = points >> points.trailing_zeros().unwrap_or(0);
    if rest.bits() == 1 {
        return Err("that is a power of 2");
    }
    let mut divisors = (3..SMALL).step_by(2).peekable();
    while !is_prime(&rest) {
        while divisors.next_if(|&d| &rest % d != BigUint::ZERO).is_some() {}
        rest /= *divisors
            .peek()
            .ok_or("without its factors below 2^20 that is still no prime")?;
    }
    if (points / &rest).bits() > 64 {
        return Err("its largest prime factor leaves a cofactor of more than 64 bits");
    }
    Ok(rest)
}

impl BinaryField {
    /// A point of order n, from the least x that gives one.
    fn generator(&self, law: &Law<'_>, n: &BigUint, cofactor: &BigUint) -> Point {
        let mut other = cofactor.clone();
        while other.is_multiple_of(n) {
            other /= n;
        }
        let of_order_n = |x: u64| {
            // With y = xu, the curve's equation is u² + u = x + a + b/x².
            let x = self.numbered(&x.into());
            let c = self.add(&self.add(&x, &law.a), &self.div(&law.b, &self.mul(&x, &x))?);
            let y = self.mul(&x, &self.apply(Operator::Solve, &c, &c)?);
            let first = law.times(&other, &Some([x, y]))?;
            std::iter::successors(Some(first), |&p| law.times(n, &Some(p))).last()
        };
        (1..=u64::MAX >> 64usize.saturating_sub(self.f.m)).find_map(of_order_n)
    }

    fn definition(&self, a: &Register, b: &Register, points: &BigUint) -> Result<Definition> {
        let refuse = |reason: &str| Error::NoGenerator {
            points: points.to_string(),
            reason: reason.into(),
        };
        let n = large_prime(points).map_err(refuse)?;
        let (law, h) = (
            Law {
                f: self,
                a: *a,
                b: *b,
            },
            points / &n,
        );
        let [gx, gy] = self
            .generator(&law, &n, &h)
            .ok_or_else(|| refuse("no point of that order was found"))?;
        let [a, b, gx, gy] = [a, b, &gx, &gy].map(|value| format!("{:x}", value.to_big()));
        let [n, h] = [n, h].map(|value| format!("{value:x}"));
        Ok(Definition {
            poly: self.f.exponents().collect(),
            a,
            b,
            gx,
            gy,
            n,
            h,
        })
    }

    pub(super) fn counted_curve(&self, a: &Register, b: &Register) -> Result<Definition> {
        if *b == ZERO {
            return Err(Error::invalid(
                "coefficient b",
                "with b = 0 the curve is singular",
            ));
        }
        self.definition(
            a,
            b,
            &PointCounter::new(self).count(self.trace(a), &resize(b)),
        )
    }

    /// Tries one b after another, from a seeded start.
    pub(super) fn found_curve(
        &self,
        cofactor: u64,
        seed: u64,
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<Definition> {
        let refuse = |reason: String| Error::invalid("cofactor", reason);
        if cofactor % 2 == 1 || !(2..=MAX_COFACTOR).contains(&cofactor) {
            return Err(refuse(format!(
                "it must be even, since every such curve has a point of order 2, and from 2 to {MAX_COFACTOR}"
            )));
        }
        // 4 divides the number of points just if Tr(a) = 0, and 8 just if Tr(b) = 0 too.
        let trace_a = cofactor / 2 % 2;
        let a = terms(&self.trace_mask)
            .next()
            .filter(|_| trace_a == 1)
            .map_or(ZERO, monomial);
        let may_do =
            |b: &Register| trace_a == 1 || self.f.m < 3 || self.trace(b) == cofactor / 4 % 2;
        let (counter, choices) = (PointCounter::new(self), self.size() - 1u8);
        let start = Random::seeded(11, seed).below(&choices);
        for tried in (0u64..).take_while(|&tried| choices > tried.into()) {
            stopwatch.check()?;
            let b = self.numbered(&((&start + tried) % &choices + 1u8));
            if may_do(&b) {
                let points = counter.count(trace_a, &resize(&b));
                let (n, rest) = points.div_rem(&cofactor.into());
                if rest == BigUint::ZERO && is_largest_prime(&n, cofactor) {
                    return self.definition(&a, &b, &points);
                }
            }
        }
        Err(refuse(format!(
            "no curve over {} has {cofactor} times an odd prime number of points",
            self.name
        )))
    }
}

/// Whether n is an odd prime, and no factor of the cofactor is larger.
fn is_largest_prime(n: &BigUint, cofactor: u64) -> bool {
    n.bit(0) && is_prime(n) && large_prime(&(n * cofactor)).as_ref() == Ok(n)
}
