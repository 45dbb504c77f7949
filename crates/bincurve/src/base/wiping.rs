//! Leaving no secret behind a call.
//!
//! The compiler copies values about the stack as it likes, so wiping each variable is not enough.
//! A secret operation runs in frames of its own, which are overwritten once it returns. A key that
//! outlives the call is kept on the heap, so that moving it copies only a pointer.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::ops::Deref;

use bincurve_arith::words;

use super::bytes::SecretWords;

/// The bytes of stack that some work may use. `bincurve-checks --bin residue` holds each to that.
#[derive(Clone, Copy)]
pub(crate) struct Depth(usize);

impl Depth {
    /// Arithmetic modulo n, and conversions to and from bytes.
    pub const SCALAR: Self = Self::by_target(768, 1 << 10);
    /// A caller's own frames, above an operation that wipes for itself.
    pub const CALLER: Self = Self::by_target(1536, 2 << 10);
    /// Key files, stores, password hashes, ciphers and batches, beside which wiping costs nothing.
    pub const LONG: Self = Self::by_target(24 << 10, 96 << 10);
    /// One multiplication in GLS254, with its nonce.
    pub const GLS254: Self = Self::by_target(6 << 10, 8 << 10);

    /// One multiplication on a curve over a field of this degree, with its nonce.
    pub const fn curve(degree: usize) -> Self {
        let words = degree.div_ceil(64);
        Self::by_target(1024 + 384 * words, (2 << 10) * (words + 1))
    }

    /// With room for a caller's frames above.
    pub const fn and_caller(self) -> Self {
        Self(self.0 + Self::CALLER.0)
    }

    /// Firmware has small frames and little room. Unoptimised code has large frames.
    const fn by_target(firmware: usize, other: usize) -> Self {
        Self(match () {
            () if cfg!(debug_assertions) => 4 * other,
            () if IS_FIRMWARE => firmware,
            () => other,
        })
    }

    /// Runs `work`, then wipes the stack that it used. On Arm it runs in the mode in which the
    /// time of an instruction is independent of its data.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "aarch64")]
        let mode = aarch64_dit::Dit::init();
        #[cfg(target_arch = "aarch64")]
        let _mode = mode.enable();
        // The result goes straight to the caller's place for it, and then this is dropped.
        let _wipe = Wipe(self.0);
        apart(work)
    }
}

const IS_FIRMWARE: bool = cfg!(all(
    target_pointer_width = "32",
    not(any(
        feature = "alloc",
        feature = "tables",
        feature = "dstu-tables"
    ))
));

#[inline(never)]
fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

struct Wipe(usize);

impl Drop for Wipe {
    #[inline(always)]
    fn drop(&mut self) {
        wipe_stack(self.0);
    }
}

/// Overwrites at least `bytes` below the caller's frame.
#[inline(always)]
fn wipe_stack(bytes: usize) {
    macro_rules! sizes {
        ($unit:literal: $($size:literal)*) => {{
            const SIZES: &[(usize, fn())] = &[$(($size * $unit, zeros::<{ $size * $unit }>)),*];
            SIZES
        }};
    }
    let sizes = match IS_FIRMWARE && !cfg!(debug_assertions) {
        true => sizes!(256: 3 6 8 9 10 12 14 16 20 24 96),
        false => sizes!(1024: 1 2 4 6 8 10 12 14 16 20 24 32 40 48 64 96 384),
    };
    let size = sizes.iter().find(|size| size.0 >= bytes);
    size.unwrap_or(&sizes[sizes.len() - 1]).1();
}

#[inline(never)]
fn zeros<const N: usize>() {
    let frame = [0_u8; N];
    zeroize::optimization_barrier(&frame);
}

/// Runs `work`, and then overwrites the 2 kB of stack below the caller, which it used.
///
/// Every secret operation wipes after itself. But Rust may copy a value whenever it moves, so code
/// that handles a [`SharedSecret`](crate::SharedSecret), a scalar or a key's bytes can leave copies
/// in its own frame. Put that code in here, and return nothing secret.
///
/// ```
/// use bincurve::{Curve, Hash, SecretKey};
///
/// let (ours, theirs) = (SecretKey::generate(&Curve::K283)?, SecretKey::generate(&Curve::K283)?);
/// let len = bincurve::wiping(|| ours.derive(theirs.public_key()).map(|z| z.as_bytes().len()))?;
/// assert_eq!(len, 36);
/// # Ok::<(), bincurve::Error>(())
/// ```
#[inline]
pub fn wiping<T>(work: impl FnOnce() -> T) -> T {
    Depth::CALLER.run(work)
}

/// A secret that wipes itself on drop.
pub(crate) trait Secret: Clone {
    const BLANK: Self;
}

impl Secret for SecretWords {
    const BLANK: Self = Self(words::ZERO);
}

/// A key's scalar: on the heap if there is one, and otherwise in place.
pub(crate) struct Kept<T> {
    /// Blank while the secret is on the heap. The unused room of an enum would carry along
    /// whatever had been on the stack.
    in_place: T,
    #[cfg(feature = "alloc")]
    on_heap: Option<Box<T>>,
}

impl<T: Secret> Kept<T> {
    /// Call it within [`Depth::run`].
    pub fn new(secret: &T) -> Self {
        #[cfg(feature = "alloc")]
        return Self {
            in_place: T::BLANK,
            on_heap: Some(Box::new(secret.clone())),
        };
        #[cfg(not(feature = "alloc"))]
        Self {
            in_place: secret.clone(),
        }
    }

    /// Makes it own nothing outside itself.
    pub fn move_in_place(&mut self) {
        #[cfg(feature = "alloc")]
        if let Some(secret) = self.on_heap.take() {
            Depth::SCALAR.run(|| self.in_place.clone_from(&secret));
        }
    }
}

impl<T: Secret> Clone for Kept<T> {
    fn clone(&self) -> Self {
        Depth::SCALAR.run(|| Self::new(self))
    }
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        #[cfg(feature = "alloc")]
        if let Some(secret) = &self.on_heap {
            return secret;
        }
        &self.in_place
    }
}
