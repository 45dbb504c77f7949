//! Many operations at once, on flat buffers of encoded elements, with shared inversions.

use core::ops::Range;

use bincurve_arith::gls254::{CHUNK, Encoding, Gls254, Point, Terms};
use bincurve_arith::{Words, ct};

use super::{ELEMENT_LEN, Element, Message, Scalar, SecretScalar, arithmetic};
use crate::base::wiping::Depth;
use crate::{Error, Result};

/// Up to this many items stay on the calling thread.
const SHORT: usize = 256;

#[cfg(feature = "rayon")]
use rayon::{current_num_threads, join};

#[cfg(not(feature = "rayon"))]
fn current_num_threads() -> usize {
    1
}

#[cfg(not(feature = "rayon"))]
fn join<T>(first: impl FnOnce() -> T, second: impl FnOnce() -> T) -> (T, T) {
    (first(), second())
}

/// Whether to halve a piece of `len` items. Pieces stop at one thread's share of `whole`, so 0 asks
/// for short pieces, which balance best.
fn worth_halving(len: usize, whole: usize) -> bool {
    len > SHORT && current_num_threads() > 1 && len > whole.div_ceil(current_num_threads())
}

/// Makes the points of up to [`CHUNK`] items, from the one of this number on.
type Source<'a> = &'a (dyn Fn(usize, &mut [Point]) -> Result<()> + Sync);

/// Encodes the points of the items from `start` on. The error is that of the first bad item.
fn encode_part(group: Gls254, source: Source, start: usize, out: &mut [Encoding]) -> Result<()> {
    if worth_halving(out.len(), 0) {
        let middle = out.len() / 2;
        let (left, right) = out.split_at_mut(middle);
        let (left, right) = join(
            || encode_part(group, source, start, left),
            || encode_part(group, source, start + middle, right),
        );
        return left.and(right);
    }
    Depth::LANES.run(|| {
        let mut points = [Point::IDENTITY; CHUNK];
        for (i, out) in out.chunks_mut(CHUNK).enumerate() {
            let points = &mut points[..out.len()];
            source(start + i * CHUNK, points)?;
            group.encode(points, out);
        }
        Ok(())
    })
}

/// Fills `out` with the encodings of `count` items, or with bytes that are no element if one fails.
fn encode_all(group: Gls254, count: usize, source: Source, out: &mut [u8]) -> Result<()> {
    let expected = count.saturating_mul(ELEMENT_LEN);
    Error::check_length("the output of this batch", expected, out.len())?;
    encode_part(group, source, 0, out.as_chunks_mut().0).inspect_err(|_| out.fill(0xff))
}

/// The sum of `part` over pieces of `items`, out of `whole`.
fn total(
    items: Range<usize>,
    whole: usize,
    part: &(dyn Fn(Range<usize>) -> Result<Element> + Sync),
) -> Result<Element> {
    if !worth_halving(items.len(), whole) {
        return part(items);
    }
    let middle = items.start + items.len() / 2;
    let (left, right) = join(
        || total(items.start..middle, whole, part),
        || total(middle..items.end, whole, part),
    );
    Ok(left? + right?)
}

fn split(elements: &[u8]) -> Result<&[Encoding]> {
    let (encodings, []) = elements.as_chunks() else {
        let reason = "its length is not a multiple of 32 bytes";
        return Err(Error::malformed("buffer of GLS254 elements", reason));
    };
    Ok(encodings)
}

/// Decodes as many items as there are `points`, from `start` on.
fn decode(group: Gls254, all: &[Encoding], start: usize, points: &mut [Point]) -> Result<()> {
    let mut refused = group.decode(&all[start..][..points.len()], points);
    // Declassified: the error reports which item is no element.
    ct::declassify(&mut refused);
    if refused != 0 {
        let index = start + refused.trailing_zeros() as usize;
        return Err(Error::InvalidElement { index });
    }
    Ok(())
}

/// Writes [`Element::hash`] of each item to `out`, which must have 32 bytes for each.
pub fn hash_many<'a, T: Sync>(items: &'a [T], out: &mut [u8]) -> Result<()>
where
    &'a T: Into<Message<'a>>,
{
    let group = arithmetic()?;
    let hash = |start: usize, points: &mut [Point]| {
        let seeds = &mut [[[0; 32]; 2]; CHUNK][..points.len()];
        for (seeds, item) in seeds.iter_mut().zip(&items[start..]) {
            *seeds = item.into().seeds();
        }
        group.map(seeds, points);
        Ok(())
    };
    encode_all(group, items.len(), &hash, out)
}

/// Writes k times each of the encoded `elements` to `out`, which must be as long.
///
/// [`Error::InvalidElement`] names the first that does not decode. `out` is then filled with `ff`,
/// which is no element. The identity is an element, and gives itself.
pub fn mul_many(k: &SecretScalar, elements: &[u8], out: &mut [u8]) -> Result<()> {
    let (group, elements) = (arithmetic()?, split(elements)?);
    let multiply = |start: usize, points: &mut [Point]| {
        decode(group, elements, start, points)?;
        group.mul_each(&|_| &k.0, points);
        Ok(())
    };
    encode_all(group, elements.len(), &multiply, out)
}

/// The sum of the encoded `elements`. [`Error::InvalidElement`] names the first that does not decode.
pub fn sum_many(elements: &[u8]) -> Result<Element> {
    let (zero, elements) = (Element::identity()?, split(elements)?);
    total(0..elements.len(), 0, &|items| {
        let (mut sum, mut points) = (zero, [Point::IDENTITY; CHUNK]);
        for start in items.clone().step_by(CHUNK) {
            let points = &mut points[..CHUNK.min(items.end - start)];
            decode(zero.group, elements, start, points)?;
            sum = points.iter().fold(sum, |sum, &p| sum + zero.with(p));
        }
        Ok(sum)
    })
}

/// The cost of each term falls as a piece grows, so there are only enough pieces for the threads.
fn combine<S: Sync>(
    scalars: &[S],
    value: fn(&S) -> &Words,
    elements: &[Element],
    method: fn(&Gls254, usize, Terms) -> Point,
) -> Result<Element> {
    if scalars.len() != elements.len() {
        return Err(Error::CountMismatch);
    }
    let zero = Element::identity()?;
    total(0..elements.len(), elements.len(), &|items| {
        let (scalars, elements) = (&scalars[items.clone()], &elements[items]);
        let term = |i: usize| (value(&scalars[i]), &elements[i].point);
        Ok(zero.with(Depth::LANES.run(|| method(&zero.group, elements.len(), &term))))
    })
}

/// The sum of `scalars[i]` times `elements[i]`, in constant time. Fails if the lists differ in length.
pub fn msm(scalars: &[SecretScalar], elements: &[Element]) -> Result<Element> {
    combine(scalars, |k| &k.0, elements, Gls254::msm)
}

/// As [`msm`], for public scalars. It is faster on long lists.
pub fn msm_vartime(scalars: &[Scalar], elements: &[Element]) -> Result<Element> {
    combine(scalars, |k| &k.0, elements, Gls254::msm_vartime)
}
