//! Primality of the parameters that users give.

use num_bigint::BigUint;

use crate::base::random::Random;

/// Miller and Rabin's test, to 32 bases that depend on the whole candidate.
pub(crate) fn is_prime(candidate: &BigUint) -> bool {
    if candidate.bits() <= 2 || !candidate.bit(0) {
        return candidate.bits() == 2;
    }
    let below = candidate - 1u8;
    let twos = below.trailing_zeros().unwrap_or(0);
    let seed = candidate
        .iter_u64_digits()
        .fold(0, |seed, word| Random::new(seed ^ word).word());
    let mut random = Random::new(seed);
    (0..32).all(|_| {
        let base = random.below(&(candidate - 3u8)) + 2u8;
        let first = base.modpow(&(&below >> twos), candidate);
        let squares = |x| std::iter::successors(Some(x), |x| Some(x * x % candidate));
        first.bits() == 1
            || squares(first)
                .take(twos as usize)
                .any(|x: BigUint| x == below)
    })
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn agrees_with_trial_division() {
        for n in 0..2100u32 {
            let prime = n > 1 && (2..n).all(|d| n % d != 0);
            assert_eq!(is_prime(&n.into()), prime, "{n}");
        }
    }

    #[test]
    fn refuses_a_strong_pseudoprime_to_the_first_twelve_prime_bases() {
        assert!(!is_prime(&(399_165_290_221u128 * 798_330_580_441).into()));
        assert!(is_prime(&(u128::MAX >> 1).into()));
    }
}
