//! Tests of the public API.

mod arithmetic;
mod bad_inputs;
mod batches;
mod certificates;
mod checked;
mod containers;
mod curves;
mod documents;
mod dstu;
mod dstu_documents;
mod explain;
mod front_ends;
mod key_files;
mod messages;
mod openssl;
mod prepared;
mod reader_cost;
mod schemes;
mod signing_batches;
mod stored;
mod stores;
mod traits;
mod trust;
mod vectors;
mod xs233;
mod zigbee;

use bincurve::{Curve, Error, Result, SecretKey};
use bincurve_testkit::{SeededRng, StuckRng, Value};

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

/// A generator that gives only this byte.
fn stuck(byte: u8) -> impl FnMut(&mut [u8]) -> Result<()> {
    move |out| {
        StuckRng(byte).fill(out);
        Ok(())
    }
}

/// The cases of a JSON array, of which there must be `count`.
fn rows(cases: &Value, count: usize) -> &[Value] {
    assert_eq!(cases.as_array().unwrap().len(), count);
    cases.as_array().unwrap()
}

/// A case's value, from hex.
fn field(case: &Value, name: &str) -> Vec<u8> {
    bincurve_testkit::hex(case[name].as_str().unwrap())
}

/// A DER element.
fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let header = match u16::try_from(content.len()).unwrap().to_be_bytes() {
        [0, len @ ..0x80] => vec![tag, len],
        [0, len] => vec![tag, 0x81, len],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [header, content].concat()
}

/// Each copy of `bytes` that differs in one bit.
fn one_bit_changed(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..8 * bytes.len()).map(|i| {
        let mut changed = bytes.to_vec();
        changed[i / 8] ^= 1 << (i % 8);
        changed
    })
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
