//! Tests of the public API.

mod arithmetic;
mod batches;
mod curves;
mod explain;
mod key_files;
mod openssl;
mod traits;
mod vectors;

use bincurve::{Curve, Error, Result, SecretKey};
use bincurve_testkit::SeededRng;

fn curve(name: &str) -> Curve {
    name.parse().unwrap()
}

fn key(curve: &Curve, seed: u64) -> SecretKey {
    let mut rng = SeededRng::new(seed);
    let mut fill = |out: &mut [u8]| {
        rng.fill(out);
        Ok(())
    };
    SecretKey::generate_with(curve, &mut fill).unwrap()
}

/// Checks that a call fails with a message that has these words in it.
#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert_ne!(error, Error::InvalidSignature);
    assert!(
        error.to_string().contains(words),
        "{words:?} is not in: {error}"
    );
}
