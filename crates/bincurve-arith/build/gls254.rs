//! Derives the constants and tables of GLS254 from its parameters, by plain affine arithmetic.

use std::{
    array,
    iter::successors,
    ops::{Add, Div, Mul},
};

use crate::params::{
    Order,
    int::{self, Words},
};

/// z¹²⁷ + z⁶³ + 1.
const MODULUS: u128 = 1 << 127 | 1 << 63 | 1;
const U: Fq = Fq(0, 1);
/// The square root of the curve's constant term, 1 + z¹⁰⁸.
const B: Fq = Fq(1 << 54 | 1, 0);
/// The generator of Aardal and Aranha (2022), whose curve has the constant term 1 + z²⁷. The fourth
/// powers of its coordinates are on this one.
const PUBLISHED_GENERATOR: [Fq; 2] = [
    Fq(
        0x5e0b72a98520f5a2d203cd2e4a5ae839,
        0x71b98581f8673a759639bbc43b8d797b,
    ),
    Fq(
        0x3adacc9b694b43db1d0cb95bee9d4c31,
        0x3c8194e0263521c800c63ff2d65c6505,
    ),
];
const N: Words = int::from_hex("200000000000000000000000000000003f1a47dedc1a1dad3cbde37cf43a8cf5");
/// The square root of −1 modulo n by which ψ multiplies.
const MU: Words = int::from_hex("17e6d0d00f54bc939f58bdda363fe4991eefadf1fae163fc1b8487fc89a1f614");

const BASE_WIDTH: usize = 3;
const BASE_ROWS: usize = 128usize.div_ceil(BASE_WIDTH);
const WIDE_WIDTH: usize = 6;
const WIDE_PLACES: usize = 64usize.div_ceil(WIDE_WIDTH);

/// A product in the small field. `a` must be reduced.
fn times(mut a: u128, mut b: u128) -> u128 {
    let mut product = 0;
    while b != 0 {
        product ^= a * (b & 1);
        (a, b) = ((a << 1) ^ ((a >> 126) * MODULUS), b >> 1);
    }
    product
}

/// An inverse in the small field, by the extended Euclidean algorithm.
fn inverse(a: u128) -> u128 {
    let (mut u, mut v) = ((a, 1), (MODULUS, 0));
    while u.0 != 1 {
        if u.0.ilog2() < v.0.ilog2() {
            (u, v) = (v, u);
        }
        let gap = u.0.ilog2() - v.0.ilog2();
        u = (u.0 ^ v.0 << gap, u.1 ^ v.1 << gap);
    }
    u.1
}

/// x₀ + x₁u.
#[derive(Clone, Copy, PartialEq)]
struct Fq(u128, u128);

impl Fq {
    fn conjugate(self) -> Self {
        Self(self.0 ^ self.1, self.1)
    }

    /// As Rust source, in the basis (u, u²).
    fn source(self) -> String {
        let lanes = [self.0 ^ self.1, self.0].map(|x| [x as u64, (x >> 64) as u64]);
        format!("Block({lanes:?})")
    }
}

impl Add for Fq {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1 ^ other.1)
    }
}

impl Mul for Fq {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let (low, high) = (times(self.0, other.0), times(self.1, other.1));
        Self(low ^ high, low ^ times(self.0 ^ self.1, other.0 ^ other.1))
    }
}

impl Div for Fq {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        self * other.conjugate() * Self(inverse((other * other.conjugate()).0), 0)
    }
}

/// P + Q, for finite points with a finite sum.
fn add([x1, y1]: [Fq; 2], [x2, y2]: [Fq; 2]) -> [Fq; 2] {
    let slope = match x1 == x2 {
        true => x1 + y1 / x1,
        false => (y1 + y2) / (x1 + x2),
    };
    let x = slope * slope + slope + x1 + x2 + U;
    [x, slope * (x1 + x) + x + y1]
}

/// The source of `scale`/x and its product by ω, which `gls254::point` describes.
fn entry([x, y]: [Fq; 2], scale: Fq) -> String {
    let v = scale / x;
    let r = v * (x + y / x + U * U);
    format!("[{}, {}]", v.source(), r.source())
}

/// For odd a and b, the multiples (a + bψ)/(1 + ψ) of P. Adding 2 to a adds 1 − ψ, and to b, 1 + ψ.
fn base_row(p: [Fq; 2], width: usize) -> String {
    let [x, y] = p.map(Fq::conjugate);
    let (minus, plus) = (add(p, [x, y + U * x + x]), add(p, [x, y + U * x]));
    let line =
        |start, step| successors(Some(start), move |&p| Some(add(p, step))).take(1 << (width - 1));
    let points = line(p, minus).flat_map(|start| line(start, plus));
    let entries: Vec<_> = points.map(|p| entry(p, Fq(1, 0))).collect();
    format!("[{}]", entries.join(","))
}

/// The source of a linear map of the small field, laid out as `gls254::field` describes.
fn matrix(map: impl Fn(u128) -> u128) -> String {
    let images: [u128; 128] = array::from_fn(|i| map(times(1, 1 << i)));
    let row = |j: usize| {
        let [low, high] = [0, 64].map(|shift| {
            [[j, j + 64], [j + 32, j + 96]].map(|lane| lane.map(|i| (images[i] >> shift) as u64))
        });
        format!("[Block({low:?}), Block({high:?})],")
    };
    let block = |from: usize, to: usize| {
        let bit = |i: usize| (images[8 * from + i % 8] >> (8 * to + 7 - i / 8)) as u64 & 1;
        (0..64).fold(0, |block, i| block | bit(i) << i)
    };
    let blocks: [[u64; 16]; 16] = array::from_fn(|from| array::from_fn(|to| block(from, to)));
    let rows: String = (0..32).map(row).collect();
    format!("Matrix {{ rows: [{rows}], #[cfg(x86_backends)] blocks: {blocks:?} }}")
}

fn conjugates(x: u128) -> impl Iterator<Item = u128> {
    successors(Some(x), |&x| Some(times(x, x)))
}

/// The positive e and f with e² + f² = n and e + fμ ≡ 0, by Cornacchia's method: they are the first two
/// remainders below √n. The remainders are multiples of μ with alternating signs, which gives their order.
fn lattice() -> [Words; 2] {
    let norm = |pair: &[Words; 2]| {
        let mut sum = int::ZERO;
        for part in pair {
            int::add_product(&mut sum, part, part);
        }
        sum
    };
    let (mut pair, mut exchange) = ([N, MU], false);
    while int::bit_length(&pair[0]) > 127 || norm(&pair) != N {
        pair = [pair[1], int::divide(&pair[0], 0, &pair[1]).1];
        exchange = !exchange;
    }
    if exchange { [pair[1], pair[0]] } else { pair }
}

/// The source of the module `gls254::constants`.
pub fn source(tables: bool, roomy: bool) -> String {
    let optional = |wanted, name: &str, kind: &str, value: &dyn Fn() -> String| match wanted {
        true => format!(
            "pub const {name}: Option<&{kind}> = {{
                static TABLE: Aligned<{kind}> = Aligned({}); Some(&TABLE.0) }};\n",
            value()
        ),
        false => format!("pub const {name}: Option<&{kind}> = None;\n"),
    };
    let generator = PUBLISHED_GENERATOR.map(|c| (c * c) * (c * c));
    let rows = |count, spacing, width| {
        let doubles = successors(Some(generator), |&p| Some(add(p, p))).step_by(spacing);
        let rows: Vec<_> = doubles.take(count).map(|p| base_row(p, width)).collect();
        format!("[{}]", rows.join(","))
    };
    let base_table = optional(tables, "BASE_TABLE", "BaseTable", &|| {
        rows(BASE_ROWS, BASE_WIDTH, BASE_WIDTH)
    });
    let wide_table = optional(tables && roomy, "WIDE_TABLE", "WideTable", &|| {
        rows(2, WIDE_PLACES * WIDE_WIDTH, WIDE_WIDTH)
    });
    let [frobenius_9, frobenius_21, frobenius_63] = [9, 21, 63].map(|count| {
        let power = |x| (0..count).fold(x, |x, _| times(x, x));
        optional(tables, &format!("FROBENIUS_{count}"), "Matrix", &|| {
            matrix(power)
        })
    });
    let half_trace = matrix(|x| conjugates(x).step_by(2).take(64).fold(0, |sum, x| sum ^ x));
    let lattice = lattice();
    let reciprocals = lattice.map(|part| int::divide(&part, 256, &N).0[..3].to_vec());
    let lattice = lattice.map(|part| u128::from(part[0]) | u128::from(part[1]) << 64);
    let (order, b_inverse) = (Order::derive(&N), (Fq(1, 0) / B).source());
    let generator = entry(generator, B);
    format!(
        "/// Arithmetic modulo the order of the group.
        pub static ORDER: Order = {order:?};
        pub const MU: Words = {MU:?};
        pub const LATTICE: [u128; 2] = {lattice:?};
        /// The parts of `LATTICE`, times 2²⁵⁶/n.
        pub const RECIPROCALS: [[u64; 3]; 2] = {reciprocals:?};
        pub const B_INVERSE: Block = {b_inverse};
        pub const GENERATOR: Entry = {generator};
        pub const BASE_WIDTH: usize = {BASE_WIDTH};
        pub const BASE_ROWS: usize = {BASE_ROWS};
        pub const WIDE_WIDTH: usize = {WIDE_WIDTH};
        pub const WIDE_PLACES: usize = {WIDE_PLACES};
        pub static HALF_TRACE: Aligned<Matrix> = Aligned({half_trace});
        {frobenius_9}{frobenius_21}{frobenius_63}{base_table}{wide_table}"
    )
}
