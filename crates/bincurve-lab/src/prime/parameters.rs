//! The checked parameters of GF(p^n) = GF(p)[z]/(z^n − ω).

use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::base::primality::is_prime;

/// The greatest degree n.
pub const MAX_DEGREE: usize = 32;
/// The greatest length of p^n, which is that of the largest standard binary field.
pub const MAX_BITS: u64 = 571;

/// An odd prime p and an irreducible z^n − ω. For n = 1, ω is 1 and means nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub p: BigUint,
    pub n: usize,
    pub omega: BigUint,
}

impl Parameters {
    /// Checks the sizes, that p is prime and that z^n − ω is irreducible. ω is below p.
    pub fn new(p: BigUint, n: &BigUint, omega: Option<BigUint>) -> Result<Self> {
        let refuse = |reason: String| Err(Error::invalid("field", reason));
        let Ok(n @ 1..=MAX_DEGREE) = usize::try_from(n) else {
            return refuse(format!("n must be from 1 to {MAX_DEGREE}, not {n}"));
        };
        Self::check_size(&p, n)?;
        if !p.bit(0) || !is_prime(&p) {
            return refuse(format!("p = {p} is not an odd prime"));
        }
        let omega = match omega {
            _ if n == 1 => BigUint::from(1u8),
            Some(omega) => omega,
            None => {
                return refuse(format!(
                    "n = {n} needs an omega, for the modulus z^{n} - omega"
                ));
            }
        };
        let parameters = Parameters { p, n, omega };
        match parameters.obstacle_to_irreducibility() {
            Some(why) => refuse(format!("z^{n} - {} is reducible: {why}", parameters.omega)),
            None => Ok(parameters),
        }
    }

    pub fn check_size(p: &BigUint, n: usize) -> Result<()> {
        if p.bits() > MAX_BITS || p.pow(n as u32).bits() > MAX_BITS {
            return Err(Error::invalid(
                "field",
                format!("p^n must have at most {MAX_BITS} bits"),
            ));
        }
        Ok(())
    }

    /// z^n − ω is irreducible just if ω is no r-th power for any prime r that divides n, and
    /// p ≡ 1 modulo 4 if 4 divides n.
    fn obstacle_to_irreducibility(&self) -> Option<String> {
        let Parameters { p, n, omega } = self;
        let units = p - 1u8;
        for r in (2..=*n).filter(|r| n % r == 0 && (2..*r).all(|d| r % d != 0)) {
            if &units % r != BigUint::ZERO {
                return Some(format!("{r} divides n but not p - 1, so no omega will do"));
            }
            if omega.modpow(&(&units / r), p).bits() <= 1 {
                return Some(format!("omega has a root of degree {r} modulo p"));
            }
        }
        (n % 4 == 0 && p.bit(1)).then(|| "4 divides n but not p - 1, so no omega will do".into())
    }

    /// The number of elements.
    pub fn size(&self) -> BigUint {
        self.p.pow(self.n as u32)
    }

    /// The n lowest digits of a number in base p.
    pub fn digits(&self, number: &BigUint) -> Vec<BigUint> {
        let quotients = std::iter::successors(Some(number.clone()), |rest| Some(rest / &self.p));
        quotients.take(self.n).map(|rest| rest % &self.p).collect()
    }

    /// c, if p = 2^m − c and c is at most a word and half as long as p.
    pub fn pseudo_mersenne_c(&self) -> Option<u64> {
        let c = (BigUint::from(1u8) << self.p.bits()) - &self.p;
        u64::try_from(&c)
            .ok()
            .filter(|_| 2 * c.bits() <= self.p.bits())
    }

    /// For each k < n and each i, the j and γ with (z^i)^(p^k) = γ·z^j.
    pub fn frobenius_maps(&self) -> Vec<Vec<(usize, BigUint)>> {
        let Parameters { p, n, omega } = self;
        let image = |i: usize| {
            let exponent = p * i;
            let j = usize::try_from(&exponent % n).unwrap_or_default();
            (j, omega.modpow(&(exponent / n), p))
        };
        let once: Vec<_> = (0..*n).map(image).collect();
        let identity: Vec<_> = (0..*n).map(|i| (i, BigUint::from(1u8))).collect();
        let further = |(j, factor): &(usize, BigUint)| (once[*j].0, factor * &once[*j].1 % p);
        std::iter::successors(Some(identity), |map| {
            Some(map.iter().map(further).collect())
        })
        .take(*n)
        .collect()
    }
}
