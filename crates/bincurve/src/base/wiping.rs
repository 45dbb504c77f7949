//! Leaving no secret behind a call.
//!
//! The compiler copies values about the stack as it likes, so wiping each variable is not enough.
//! A secret operation runs in frames of its own, which are overwritten once it returns. A key that
//! outlives the call is kept on the heap, so that moving it copies only a pointer.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::mem::MaybeUninit;
use core::ops::Deref;

use bincurve_arith::{MAX_WORDS, words};

use super::bytes::SecretWords;

/// Overwrites as much stack as some work may use. The check `residue` and the firmware's hold
/// each size to that.
#[derive(Clone, Copy)]
pub(crate) struct Depth(fn());

/// Work on a curve, by the stack that it takes.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// The x of one multiple.
    Agree,
    /// The same from a prepared key's table.
    #[cfg(feature = "alloc")]
    Prepared,
    /// The same from the generator's, with a nonce.
    Sign,
    /// A whole multiple.
    Multiply,
    /// A protocol's own frames above any of those.
    Protocol,
}

/// Firmware has little room, so it wipes just what its widest curve needs. Elsewhere the sizes come
/// in steps, and unoptimised code has far larger frames.
macro_rules! depth {
    ($firmware:expr, $kilobytes:expr) => {
        match IS_FIRMWARE && !cfg!(debug_assertions) {
            true => Depth(zeros::<{ $firmware }>),
            false => Depth::kilobytes($kilobytes * if cfg!(debug_assertions) { 4 } else { 1 }),
        }
    };
}

impl Depth {
    /// Arithmetic modulo n, and conversions to and from bytes.
    pub const SCALAR: Self = depth!(768, 1);
    /// A caller's own frames, above an operation that wipes for itself.
    pub const CALLER: Self = depth!(768 + 256 * MAX_WORDS, 2);
    /// Key files, stores, password hashes, ciphers and batches, beside which wiping costs nothing.
    pub const LONG: Self = depth!(24 << 10, 128);
    /// Scalars in lanes, and the batches of GLS254.
    pub const LANES: Self = depth!(12 << 10, 40);
    /// One multiplication in GLS254.
    pub const GLS254: Self = depth!(6 << 10, 11);
    /// One of its generator, with a nonce.
    pub const GLS254_BASE: Self = depth!(6 << 10, 6);

    /// For work on a curve over a field of this degree. The eight-lane code has the largest frames,
    /// and is the fastest, so its sizes serve every back end.
    #[inline]
    pub fn of(work: Work, degree: usize, is_tau_adic: impl FnOnce() -> bool) -> Self {
        let words = degree.div_ceil(64);
        let windows = (3 * words - 1).max(9);
        let any = || match is_tau_adic() {
            true => windows,
            false => (words * words / 2 + 2 * words + 2).max(windows),
        };
        match work {
            Work::Agree => depth!(416 + 320 * MAX_WORDS, any()),
            #[cfg(feature = "alloc")]
            Work::Prepared => depth!(416 + 320 * MAX_WORDS, windows),
            Work::Sign => depth!(1344 + 320 * MAX_WORDS, windows + 4),
            Work::Multiply => depth!(512 + 600 * MAX_WORDS, any() + 1),
            Work::Protocol => depth!(1200 + 660 * MAX_WORDS, 2 * any()),
        }
    }

    const fn kilobytes(kilobytes: usize) -> Self {
        macro_rules! steps {
            ($($step:literal)*) => {
                match kilobytes {
                    $(..=$step => Self(zero_kilobytes::<$step>),)*
                    _ => Self(zero_kilobytes::<256>),
                }
            };
        }
        #[allow(
            clippy::match_overlapping_arm,
            reason = "the first step that is enough"
        )]
        {
            steps!(1 2 4 6 9 11 12 14 15 18 20 24 27 32 40 48 64 96 128)
        }
    }

    /// Runs `work`, then wipes the registers and the stack that it used. On Arm it runs in the mode
    /// in which the time of an instruction is independent of its data.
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

struct Wipe(fn());

impl Drop for Wipe {
    #[inline(always)]
    fn drop(&mut self) {
        // A signal or a later call would otherwise put them back on the stack.
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        bincurve_arith::cpu::Backend::Portable(bincurve_arith::cpu::Portable).clear_registers();
        self.0();
    }
}

#[inline(never)]
fn zeros<const N: usize>() {
    let frame = [0_u8; N];
    zeroize::optimization_barrier(&frame);
}

/// In whole cache lines, and a kilobyte at a time: for more, the C library takes a string
/// instruction that is slow to start.
fn zero_kilobytes<const N: usize>() {
    #[repr(align(64))]
    struct Lines(#[expect(dead_code, reason = "it is only written")] [u8; 1024]);

    // Aligning the frame leaves a gap above it.
    zeros::<192>();
    apart(|| {
        for part in &mut [const { MaybeUninit::uninit() }; N] {
            zeroize::optimization_barrier(part.write(Lines([0; 1024])));
        }
    });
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

#[cfg(all(test, target_arch = "aarch64"))]
#[test]
fn the_timing_mode_is_that_of_secrets_for_the_call_alone() {
    let mode = aarch64_dit::Dit::init();
    let before = mode.is_enabled();
    assert_eq!(wiping(|| mode.is_enabled()), mode.is_supported());
    assert_eq!(mode.is_enabled(), before);
}
