//! Prints the microseconds of one constant-time multiplication in crrl's GLS254, encoding included.

use std::hint::black_box;

use crrl::gls254::{Point, Scalar};

#[path = "../../src/race.rs"]
mod race;

fn main() {
    let scalar = |i: usize| Scalar::decode_reduce(&[i as u8 + 1; 48]);
    let inputs: Vec<_> = (0..race::INPUTS)
        .map(|i| (scalar(i), Point::mulgen(&scalar(i + 64))))
        .collect();
    let [time] = race::race(
        200,
        [&mut |i| _ = black_box((inputs[i].1 * inputs[i].0).encode())],
    );
    println!("{time}");
}
