//! A cipher under its key, over content of any length.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::modes::{self, Direction};
use crate::base::bytes::Buffer;

/// What a cipher takes at once: whole blocks of each, and few enough to stay in the cache.
const PIECE_LEN: usize = 64 << 10;

/// Encrypts or decrypts the next bytes in place. Only the last call may end inside a block.
pub(super) type Mode = Box<dyn FnMut(&mut [u8])>;

/// Takes content in pieces of any size, and gives the cipher large ones.
pub(crate) struct Stream {
    mode: Mode,
    direction: Direction,
    /// The block's length, in a mode that pads.
    padding: Option<usize>,
    /// A piece waits here until more follows, as the last one is treated differently.
    waiting: Buffer,
}

impl Stream {
    pub(super) fn new(mode: Mode, direction: Direction, padding: Option<usize>) -> Self {
        let waiting = Buffer::default();
        Self {
            mode,
            direction,
            padding,
            waiting,
        }
    }

    /// The length of the ciphertext for `len` bytes.
    pub fn encrypted_len(&self, len: u64) -> u64 {
        let padding = self.padding.map(|block| block as u64);
        len.saturating_add(padding.map_or(0, |block| block - len % block))
    }

    pub fn update<E>(
        &mut self,
        mut data: &[u8],
        out: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        while !data.is_empty() {
            if self.waiting.len() == PIECE_LEN {
                (self.mode)(&mut self.waiting);
                out(&self.waiting)?;
                self.waiting.clear();
            }
            let (taken, rest) = data.split_at(data.len().min(PIECE_LEN - self.waiting.len()));
            self.make_room(taken.len());
            self.waiting.extend_from_slice(taken);
            data = rest;
        }
        Ok(())
    }

    /// A vector that grew by itself would leave its old bytes unwiped.
    fn make_room(&mut self, more: usize) {
        let len = self.waiting.len() + more;
        if len > self.waiting.capacity() {
            let room = (len.max(2 * self.waiting.len())).min(PIECE_LEN);
            let mut larger = Buffer::new(Vec::with_capacity(room));
            larger.extend_from_slice(&self.waiting);
            self.waiting = larger;
        }
    }

    /// The last piece. `None` if a ciphertext's length or padding is wrong.
    pub fn finish(mut self) -> Option<Buffer> {
        let mut last = match (self.padding, self.direction) {
            (Some(block), Direction::Encrypt) => modes::padded(&self.waiting, block),
            _ => self.waiting,
        };
        let unpad = self
            .padding
            .filter(|_| self.direction == Direction::Decrypt);
        if unpad.is_some_and(|block| last.is_empty() || !last.len().is_multiple_of(block)) {
            return None;
        }
        (self.mode)(&mut last);
        match unpad {
            Some(block) => modes::unpadded(last, block),
            None => Some(last),
        }
    }
}
