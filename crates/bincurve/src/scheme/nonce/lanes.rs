//! HMAC-DRBG on SHA-256 for sixteen nonces at once.
//!
//! On some curves half of all candidates are rejected. Their generators wait in a pool until they
//! fill the lanes again, and the last few finish one by one.

use alloc::vec::Vec;

use bincurve_arith::cpu::sha256::{INITIAL, LANES, Lanes, Rows};
use bincurve_arith::{Order, Words, ct, ct::Mask, words};

use super::sha256::{Generator, keyed_by_zeros, pad};
use super::{Drbg, Search, Seeds};
use crate::base::backend;
use crate::base::chunks::Scratch;

static START: Rows = Rows::repeat(INITIAL);
/// What follows 32 bytes that follow a pad.
static PADDING: Rows = Rows::repeat([1 << 31, 0, 0, 0, 0, 0, 0, 8 * (64 + 32)]);
/// The same with a zero byte first, which asks for another candidate.
static ONCE_MORE: Rows = Rows::repeat([1 << 23, 0, 0, 0, 0, 0, 0, 8 * (64 + 33)]);
static PADS: [Rows; 2] = [
    Rows::repeat([0x3636_3636; 8]),
    Rows::repeat([0x5c5c_5c5c; 8]),
];

/// A [`Generator`] in each lane, and the number of its item.
#[derive(Clone, Copy, Default)]
struct Generators {
    keyed: [Rows; 2],
    value: Rows,
    items: [usize; LANES],
}

impl Generators {
    /// V = HMAC_K(V).
    fn advance(&mut self, lanes: Lanes) {
        let inner = lanes.compress(&self.keyed[0], [&self.value, &PADDING]);
        self.value = lanes.compress(&self.keyed[1], [&inner, &PADDING]);
    }

    /// K = HMAC_K(V || tail), then V = HMAC_K(V). The tail is padded, and in half blocks.
    fn reseed(&mut self, lanes: Lanes, tail: &[Rows]) {
        let mut inner = lanes.compress(&self.keyed[0], [&self.value, &tail[0]]);
        for [first, second] in tail[1..].as_chunks().0 {
            inner = lanes.compress(&inner, [first, second]);
        }
        let key = lanes.compress(&self.keyed[1], [&inner, &PADDING]);
        for (state, pad) in self.keyed.iter_mut().zip(&PADS) {
            let mut padded = key;
            for word in padded.0.as_flattened_mut() {
                *word ^= pad.0[0][0];
            }
            *state = lanes.compress(&START, [&padded, pad]);
        }
        self.advance(lanes);
    }
}

struct Work<'a> {
    lanes: Lanes,
    order: &'a Order,
    /// The generators at work, and then the pool.
    generators: Scratch<Generators>,
    waiting: usize,
    candidates: Scratch<Rows>,
    out: &'a mut [Words],
}

impl Work<'_> {
    /// Takes a candidate from each of the first `count` generators, and pools the rejected ones.
    fn draw(&mut self, count: usize) {
        let [active, pool @ ..] = &mut self.generators[..] else {
            unreachable!("there are three");
        };
        for rows in self.candidates.iter_mut() {
            active.advance(self.lanes);
            *rows = active.value;
        }
        let len = self.order.bits().div_ceil(64);
        let excess = 64 * len - self.order.bits();
        let (n, mut rejected) = (self.order.n(), 0);
        for (lane, &item) in active.items[..count].iter().enumerate() {
            // Word i of the candidate, from the top, and zero above that.
            let word = |i: usize| match self.candidates.get(i / 4) {
                Some(rows) => {
                    u64::from(rows.0[2 * (i % 4)][lane]) << 32
                        | u64::from(rows.0[2 * (i % 4) + 1][lane])
                }
                None => 0,
            };
            let (mut low, mut any, mut is_below) = (word(len - 1), 0, false);
            for (i, (out, &n)) in self.out[item][..len].iter_mut().zip(n).enumerate() {
                let high = word((len - 1 - i).wrapping_sub(1));
                (*out, low) = (low >> excess | high << 1 << (63 - excess), high);
                (any, is_below) = (any | *out, out.borrowing_sub(n, is_below).1);
            }
            rejected |= (u64::from(!is_below) | Mask::is_zero(any).bit()) << lane;
        }
        // Declassified: a rejected candidate says nothing about the one that is used.
        ct::declassify(&mut rejected);
        while rejected != 0 {
            let from = rejected.trailing_zeros() as usize % LANES;
            let (group, to) = (&mut pool[self.waiting / LANES], self.waiting % LANES);
            group.keyed[0].set(to, active.keyed[0].get(from));
            group.keyed[1].set(to, active.keyed[1].get(from));
            group.value.set(to, active.value.get(from));
            group.items[to] = active.items[from];
            self.waiting += 1;
            rejected &= rejected - 1;
        }
    }

    /// Draws again from the pool, while it holds at least `fewest`.
    fn retry(&mut self, fewest: usize) {
        while self.waiting >= fewest {
            let count = self.waiting.min(LANES);
            self.waiting -= count;
            self.generators.copy_within(1.., 0);
            self.generators[0].reseed(self.lanes, core::slice::from_ref(&ONCE_MORE));
            self.draw(count);
        }
    }

    /// Finishes what is left in the pool, one by one.
    fn finish(self) {
        let pool = &self.generators[1];
        for (lane, &item) in pool.items[..self.waiting].iter().enumerate() {
            let mut generator = Generator {
                keyed: [pool.keyed[0].get(lane), pool.keyed[1].get(lane)],
                value: pool.value.get(lane),
            };
            generator.reseed(0, &[], &[]);
            let search = Search {
                order: self.order,
                seed: &[],
                extra: &[],
                accept: &mut |nonce| {
                    self.out[item] = *nonce;
                    true
                },
            };
            search.draw(&mut generator);
        }
    }
}

/// Finds the first nonces of as many items as are worth the lanes, and returns their number. `out`
/// must be zero.
pub(super) fn first_of_most(order: &Order, seeds: Seeds, out: &mut [Words]) -> usize {
    let lanes = backend::current().ok().and_then(Lanes::new);
    let Some(lanes) = lanes.filter(|lanes| out.len() >= lanes.fewest()) else {
        return 0;
    };
    let count = match out.len() % LANES {
        odd if odd < lanes.fewest() => out.len() - odd,
        _ => out.len(),
    };
    // The message is V, the round, the key, the digest and the extra data.
    let (width, mut len) = (order.bits().div_ceil(8), 0);
    seeds(0, &mut |_, _, extra| {
        len = 33 + 2 * width + extra.iter().map(|part| part.len()).sum::<usize>();
    });
    // Each lane has its own bytes, so that their stores have landed before they are read as words.
    let padded = (len + 9).next_multiple_of(64);
    let mut messages = Scratch::zeros(LANES * padded);
    let mut messages: Vec<&mut [u8]> = messages.chunks_mut(padded).collect();
    for message in &mut messages {
        pad(message, 64, len);
    }
    let mut tail = Scratch::<Rows>::zeros(padded / 32 - 1);
    let mut work = Work {
        lanes,
        order,
        generators: Scratch::zeros(3),
        waiting: 0,
        candidates: Scratch::zeros(width.div_ceil(32)),
        out,
    };
    let keyed = keyed_by_zeros().map(Rows::repeat);
    for start in (0..count).step_by(LANES) {
        let filled = LANES.min(count - start);
        for (lane, message) in messages[..filled].iter_mut().enumerate() {
            seeds(start + lane, &mut |secret, digest, extra| {
                words::to_be_bytes(secret, &mut message[33..][..width]);
                words::to_be_bytes(digest, &mut message[33 + width..][..width]);
                let mut end = 33 + 2 * width;
                for part in extra.iter().filter(|part| !part.is_empty()) {
                    message[end..][..part.len()].copy_from_slice(part);
                    end += part.len();
                }
                assert_eq!(end, len, "the seeds are equally long");
            });
        }
        for (lane, message) in messages.iter().enumerate() {
            for (rows, bytes) in tail.iter_mut().zip(message[32..].as_chunks().0) {
                rows.read(lane, bytes);
            }
        }
        let active = &mut work.generators[0];
        *active = Generators {
            keyed,
            value: Rows::repeat([0x0101_0101; 8]),
            items: core::array::from_fn(|lane| start + lane),
        };
        active.reseed(lanes, &tail);
        tail[0].0[0].iter_mut().for_each(|word| *word |= 1 << 24);
        active.reseed(lanes, &tail);
        work.draw(filled);
        work.retry(LANES);
    }
    work.retry(lanes.fewest());
    work.finish();
    count
}
