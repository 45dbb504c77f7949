//! The digests of many messages. SHA-256 takes them in vector lanes.

use crate::{Hash, Result};

/// Takes the digest of the message of this number.
type Sink<'a> = &'a mut dyn FnMut(usize, Result<&[u8]>);

impl Hash {
    /// Gives `out` the digest of each message.
    pub(crate) fn digest_each(self, messages: &[&[u8]], out: Sink) {
        #[cfg(feature = "sha256")]
        let done = match self {
            Self::Sha256 => sha256::digest_most(messages, out),
            _ => 0,
        };
        #[cfg(not(feature = "sha256"))]
        let done = 0;
        for (i, message) in messages.iter().enumerate().skip(done) {
            match self.digest(message) {
                Ok(digest) => out(i, Ok(&digest)),
                Err(error) => out(i, Err(error)),
            }
        }
    }
}

#[cfg(feature = "sha256")]
mod sha256 {
    use bincurve_arith::cpu::sha256::{INITIAL, LANES, Lanes, Rows};
    use sha2::block_api::compress256;

    use super::Sink;

    /// A message as the blocks that it fills, and one or two more with its end and its padding.
    #[derive(Clone, Copy)]
    struct Padded<'a> {
        whole: &'a [[u8; 64]],
        last: [[u8; 64]; 2],
        blocks: usize,
    }

    impl<'a> Padded<'a> {
        const NONE: Self = Self {
            whole: &[],
            last: [[0; 64]; 2],
            blocks: 0,
        };

        fn set(&mut self, message: &'a [u8]) {
            let (whole, rest) = message.as_chunks();
            let (last, end) = (self.last.as_flattened_mut(), (rest.len() + 9).div_ceil(64));
            last[..rest.len()].copy_from_slice(rest);
            last[rest.len()] = 0x80;
            last[64 * end - 8..][..8].copy_from_slice(&(8 * message.len() as u64).to_be_bytes());
            (self.whole, self.blocks) = (whole, whole.len() + end);
        }

        fn block(&self, i: usize) -> &[u8; 64] {
            (self.whole.get(i)).unwrap_or_else(|| &self.last[i - self.whole.len()])
        }
    }

    /// Hashes up to [`LANES`] messages together while enough of them last, and then one by one.
    fn digest_group(lanes: Lanes, messages: &[&[u8]]) -> [[u32; 8]; LANES] {
        let padded = &mut [Padded::NONE; LANES][..messages.len()];
        for (padded, message) in padded.iter_mut().zip(messages) {
            padded.set(message);
        }
        let (mut states, mut rows) = ([INITIAL; LANES], Rows::repeat(INITIAL));
        let (mut halves, mut done) = ([Rows::default(); 2], 0);
        while padded.iter().filter(|p| p.blocks > done).count() >= lanes.fewest() {
            let live = || padded.iter().enumerate().filter(|(_, p)| p.blocks > done);
            for (lane, message) in live() {
                for (half, bytes) in halves.iter_mut().zip(message.block(done).as_chunks().0) {
                    half.read(lane, bytes);
                }
            }
            rows = lanes.compress(&rows, [&halves[0], &halves[1]]);
            for (lane, _) in live().filter(|(_, p)| p.blocks == done + 1) {
                states[lane] = rows.get(lane);
            }
            done += 1;
        }
        for (lane, message) in padded.iter().enumerate().filter(|(_, p)| p.blocks > done) {
            let whole = message.whole.len();
            states[lane] = rows.get(lane);
            compress256(&mut states[lane], &message.whole[done.min(whole)..]);
            let last = done.saturating_sub(whole)..message.blocks - whole;
            compress256(&mut states[lane], &message.last[last]);
        }
        states
    }

    /// Hashes as many of the first messages as are worth the lanes, and returns their number.
    pub(super) fn digest_most(messages: &[&[u8]], out: Sink) -> usize {
        let Some(lanes) = crate::base::backend::current().ok().and_then(Lanes::new) else {
            return 0;
        };
        let mut done = 0;
        for group in (messages.chunks(LANES)).filter(|group| group.len() >= lanes.fewest()) {
            let digests = digest_group(lanes, group).map(|state| state.map(u32::to_be_bytes));
            for digest in &digests[..group.len()] {
                out(done, Ok(digest.as_flattened()));
                done += 1;
            }
        }
        done
    }
}
