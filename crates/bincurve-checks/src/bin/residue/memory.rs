//! Reading what a call leaves on the stack and on the heap.

#![allow(unsafe_code, reason = "it reads memory that is no longer in use")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::ptr;

/// How much of the stack is watched. The thread needs more.
pub const STACK_LEN: usize = 512 << 10;
const HEAP_LEN: usize = 32 << 20;
const PAINT: u8 = 0xa5;

thread_local! {
    /// Where the blocks go that are freed during a call, and how many bytes of them there are.
    static FREED: Cell<(*mut u8, usize)> = const { Cell::new((ptr::null_mut(), 0)) };
}

/// Copies each block as it is freed. Growing a block frees the old one, since that is the default.
struct Recorder;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Recorder {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise. Zeros, so that no block shows what an earlier one held.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (log, len) = FREED.get();
        if !log.is_null() {
            if len + layout.size() > HEAP_LEN {
                std::process::abort();
            }
            // SAFETY: the block is still allocated, and the log has room.
            unsafe { copy(block, log.add(len), layout.size()) };
            FREED.set((log, len + layout.size()));
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Recorder = Recorder;

/// Copies with no call, which would overwrite the top of what is read.
#[inline(always)]
unsafe fn copy(from: *const u8, to: *mut u8, len: usize) {
    for at in 0..len {
        // SAFETY: the caller's promise.
        unsafe { to.add(at).write_volatile(from.add(at).read_volatile()) };
    }
}

/// What one call left.
pub struct Residue {
    /// From the deepest byte up to the caller's frame.
    pub stack: Vec<u8>,
    /// Every block that it freed.
    pub heap: Vec<u8>,
}

/// Paints the stack, and returns the address of the deepest byte.
#[inline(never)]
fn paint() -> usize {
    let frame = [PAINT; STACK_LEN];
    black_box(&frame).as_ptr().expose_provenance()
}

#[inline(never)]
fn below<T>(call: &mut dyn FnMut() -> T, result: &mut Option<T>) {
    // The room keeps the call's frames within what was painted.
    let room = [0_u8; 256];
    black_box(&room);
    *result = Some(call());
    black_box(&room);
}

impl Residue {
    /// Makes the call. Its result should be public, or point to its secret.
    #[inline(never)]
    pub fn of<T>(mut call: impl FnMut() -> T) -> (T, Self) {
        let (mut stack, mut heap) = (vec![0; STACK_LEN], Vec::<u8>::with_capacity(HEAP_LEN));
        let mut result = None;
        FREED.set((heap.as_mut_ptr(), 0));
        let deepest = paint();
        below(&mut call, &mut result);
        // SAFETY: `paint` touched these pages of the thread's stack, so they are mapped.
        unsafe {
            copy(
                ptr::with_exposed_provenance(deepest),
                stack.as_mut_ptr(),
                STACK_LEN,
            )
        };
        let (_, len) = FREED.replace((ptr::null_mut(), 0));
        // SAFETY: the allocator wrote so many bytes.
        unsafe { heap.set_len(len) };
        (result.expect("it was called"), Self { stack, heap })
    }

    /// Where eight bytes of a secret are, in either byte order.
    pub fn find(&self, secret: &[u8]) -> Option<String> {
        let reversed: Vec<_> = secret.iter().rev().copied().collect();
        let pieces = secret.windows(8).chain(reversed.windows(8));
        // Padding is no secret.
        let pieces = pieces.filter(|piece| piece.iter().filter(|&&byte| byte == 0).count() < 5);
        let pieces: std::collections::BTreeSet<_> = pieces.collect();
        let search = |memory: &[u8]| memory.windows(8).position(|bytes| pieces.contains(bytes));
        let unused = self.stack.iter().take_while(|&&byte| byte == PAINT).count();
        let on_stack = search(&self.stack[unused..]).map(|at| STACK_LEN - unused - at);
        (on_stack.map(|depth| format!("on the stack, {depth} bytes deep")))
            .or_else(|| search(&self.heap).map(|_| "in a freed block".into()))
    }

    /// The depth of the deepest byte of the stack that differs from another call's.
    pub fn differs_down_to(&self, other: &Self) -> usize {
        let mut pairs = self.stack.iter().zip(&other.stack);
        pairs
            .position(|(a, b)| a != b)
            .map_or(0, |at| STACK_LEN - at)
    }

    /// How much of the stack was written.
    pub fn used(&self) -> usize {
        STACK_LEN - self.stack.iter().take_while(|&&byte| byte == PAINT).count()
    }
}
