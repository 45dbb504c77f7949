//! The operations of GLS254.

use std::fmt;
use std::hint::black_box;
use std::time::Duration;

use bincurve::Result;
use bincurve::gls254::{self, Element, SecretKey, SecretScalar};
use bincurve_checks::Seeded;

use crate::pairs::{self, Keys};

/// Its share of the time, on the scale of the square of a curve's degree.
pub const COST: f64 = 254.0 * 254.0;

type Operation<'a> = pairs::Operation<'a, SecretKey>;

struct Gls254;

impl fmt::Display for Gls254 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("gls254")
    }
}

impl Keys for Gls254 {
    type Key = SecretKey;

    fn random(&self, rng: &mut Seeded) -> Result<SecretKey> {
        SecretKey::generate_with(rng)
    }

    fn short(&self, value: u32) -> Result<SecretKey> {
        SecretKey::from_scalar(&SecretScalar::from(u64::from(value)))
    }
}

pub fn check(time: Duration) -> Result<bool> {
    let rng = &mut Seeded::new(7);
    let peer = Gls254.random(rng)?.public_key().clone();
    let elements = [peer.to_bytes(); 4];
    let mul: Operation = &|key| _ = black_box((*peer.as_element() * key.as_scalar()).to_bytes());
    let base: Operation = &|key| _ = black_box(Element::mul_base(key.as_scalar()));
    let batch: Operation = &|key| {
        let mut out = elements;
        let done = gls254::mul_many(
            key.as_scalar(),
            elements.as_flattened(),
            out.as_flattened_mut(),
        );
        _ = black_box((done, out));
    };
    let planted: Operation = &|key| {
        mul(key);
        if key.to_bytes().last_chunk() == Some(&[0; 8]) {
            (0..64).for_each(|i| _ = black_box(i));
        }
    };
    let honest: [(&str, Operation); 6] = [
        ("kP", mul),
        ("kG", base),
        ("hash", &|key| _ = black_box(Element::hash(&key.to_bytes()))),
        ("sign", &|key| _ = black_box(key.sign("message"))),
        ("ECDH", &|key| _ = black_box(key.derive(&peer))),
        ("batch", batch),
    ];
    pairs::check(&Gls254, &honest, base, planted, time, rng)
}
