//! Points to and from their encoding w = √ω, and the map from any bytes to a point.
//!
//! With d = w² + w + u, the abscissas of P and P + N are the roots of x² + dx = b. The one in the
//! subgroup has trace 1. d is never zero, since u has trace 1.

use super::{CHUNK, Encoding, Gls254, Point, kernels::Kernels};
use crate::{cpu::tower::Block, ct::Mask};

const Z_SQUARED: Block = Block::new(4, 0);
/// z⁻² = z¹²⁵ + z⁶¹.
const Z_SQUARED_INVERSE: Block = Block::new(1 << 125 | 1 << 61, 0);

/// The two halves without their top bits, and whether either of those was set.
fn read(bytes: &Encoding) -> ([u128; 2], Mask) {
    let halves = bytes.as_chunks().0;
    let [x0, x1] = [0, 1].map(|i| u128::from_le_bytes(halves[i]));
    let spare = Mask::from_bit(((x0 | x1) >> 127) as u64);
    ([x0, x1].map(|x| x & u128::MAX >> 1), spare)
}

/// V and R of the finite point with this w and d, where e = b/d² has trace 0.
fn recover(f: &dyn Kernels, w: Block, d: Block, e: Block) -> [Block; 2] {
    let root = f.mul(&d, &f.solve(e));
    let v = root + d.only_if(root.trace());
    [v, f.mul(&v, &(w + d + Block::U))]
}

impl Gls254 {
    /// Encodes each point. Infinity has w = 0.
    pub fn encode(&self, points: &[Point], out: &mut [Encoding]) {
        let f = self.kernels();
        // The inverse of 0 is 0, so infinity needs care only where it would spoil other points.
        if let ([p], [out]) = (points, &mut *out) {
            *out = f.mul(&p.r, &f.invert(&p.t)).sqrt().to_bytes();
            return;
        }
        for (points, out) in points.chunks(CHUNK).zip(out.chunks_mut(CHUNK)) {
            let inverses = &mut [Block::ZERO; CHUNK][..points.len()];
            for (p, inverse) in points.iter().zip(inverses.iter_mut()) {
                *inverse = p.t + Block::ONE.only_if(p.is_identity());
            }
            f.invert_all(inverses);
            for ((p, inverse), out) in points.iter().zip(inverses).zip(out) {
                let omega = f.mul(&p.r, inverse).only_if(!p.is_identity());
                *out = omega.sqrt().to_bytes();
            }
        }
    }

    /// Decodes up to [`CHUNK`] points. Bit i of the result is set if item i is not an encoding; its
    /// point is then infinity.
    pub fn decode(&self, encodings: &[Encoding], out: &mut [Point]) -> u64 {
        let f = self.kernels();
        let divisors = &mut [Block::ZERO; CHUNK][..encodings.len()];
        let inverses = &mut [Block::ZERO; CHUNK][..encodings.len()];
        for (i, bytes) in encodings.iter().enumerate() {
            let [w0, w1] = read(bytes).0;
            let w = Block::new(w0, w1);
            divisors[i] = f.sqr(&w) + w + Block::U;
            inverses[i] = f.sqr(&divisors[i]);
        }
        f.invert_all(inverses);
        let mut refused = 0;
        for (i, bytes) in encodings.iter().enumerate() {
            let ([w0, w1], spare) = read(bytes);
            let (w, e) = (Block::new(w0, w1), f.mul(&inverses[i], &Block::B));
            let invalid = spare | e.trace() & !w.is_zero();
            let finite = !(invalid | w.is_zero());
            let [v, r] = recover(f, w, divisors[i], e);
            out[i] = Point::affine([v.only_if(finite), Block::select(finite, r, Block::B)]);
            refused |= invalid.bit() << i;
        }
        refused
    }

    /// For each of up to [`CHUNK`] pairs of uniform strings, the sum of the two points that they map to.
    ///
    /// A string gives a sign and an element c of trace 1. The inverses of c, c + z² and c(c + z²)/z² sum
    /// to zero, so b/m has trace 0 for one of those three, and the first such m is taken as d².
    pub fn map(&self, pairs: &[[Encoding; 2]], out: &mut [Point]) {
        let f = self.kernels();
        let seed = |bytes| {
            let [c0, c1] = read(bytes).0;
            (Block::new(c0, c1 & !2 | 1), c1 as u64)
        };
        let strings = pairs.as_flattened();
        let products = &mut [Block::ZERO; 2 * CHUNK][..strings.len()];
        for (bytes, product) in strings.iter().zip(products.iter_mut()) {
            let c = seed(bytes).0;
            *product = f.mul(&c, &(c + Z_SQUARED));
        }
        let inverses = &mut [Block::ZERO; 2 * CHUNK][..strings.len()];
        inverses.copy_from_slice(products);
        f.invert_all(inverses);
        let point = |i: usize| {
            let (c, sign) = seed(&strings[i]);
            let scaled = f.mul(&inverses[i], &Block::B);
            let (second, third) = (f.mul(&scaled, &c), f.mul(&scaled, &Z_SQUARED));
            let first = second + third;
            let choose = |[a, b, c]: [Block; 3]| {
                Block::select(first.trace(), Block::select(second.trace(), c, b), a)
            };
            let d = choose([c, c + Z_SQUARED, f.mul(&products[i], &Z_SQUARED_INVERSE)]).sqrt();
            let w = f.solve(d + Block::U);
            let w = w + Block::ONE.only_if(Mask::from_bit(w.parts()[0] as u64 ^ sign));
            Point::affine(recover(f, w, d, choose([first, second, third])))
        };
        for (i, out) in out[..pairs.len()].iter_mut().enumerate() {
            *out = f.add(&point(2 * i), &point(2 * i + 1));
        }
    }
}
