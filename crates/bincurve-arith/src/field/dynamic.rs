//! A field that finds its code anew for each operation, so nothing is compiled for its users.

#[cfg(any(x86_backends, arm_backend))]
use super::packed::{Packed, Shape, Token};
use super::{
    Field, Paired, Ring, Twin,
    flat::{self, Flat},
};
#[cfg(x86_backends)]
use crate::params::Tier;
use crate::{Modulus, Words, cpu::Backend, ct::Mask, words};

/// Evaluates `$body` with `$f` bound to the field of `$modulus` on the back end `$token`. A list of
/// words and registers limits the general tier to those sizes.
#[cfg(any(x86_backends, arm_backend))]
macro_rules! with_shape {
    ($token:expr, $modulus:expr, |$f:ident| $body:expr) => {
        $crate::field::with_shape!($token, $modulus, [2 1, 3 2, 4 2, 5 3, 6 3, 7 4, 8 4, 9 5],
            |$f| $body)
    };
    ($token:expr, $modulus:expr, [$($sizes:tt)*], |$f:ident| $body:expr) => {
        $crate::params::tuned_fields!([$crate::field::with_shape]
            @arms $token, $modulus, $f, $body, [$($sizes)*])
    };
    (@arms $token:expr, $modulus:expr, $f:ident, $body:expr, [$($w:literal $n:literal),*]
        $($built:ident $tuned:ident $degree:literal $lower:tt),*) => {
        match ($modulus.tier, $modulus.degree, $modulus.words()) {
            $(#[cfg($built)]
            ($crate::params::Tier::Tuned, $degree, _) => {
                let $f = $crate::field::Packed { simd: $token, shape: $crate::field::$tuned };
                $body
            })*
            $(#[cfg(feature = "general")]
            ($crate::params::Tier::General, _, $w) => {
                let shape = $crate::field::Barrett::<$w, $n>($modulus);
                let $f = $crate::field::Packed { simd: $token, shape };
                $body
            })*
            _ => unreachable!("a modulus exists only if its field is built"),
        }
    };
}
#[cfg(any(x86_backends, arm_backend))]
pub(crate) use with_shape;

impl Backend {
    /// The back end whose code serves a field. To keep the build short, the general tier has no AVX
    /// encodings, and the two-lane algorithms are tested on pairs of registers in two shapes.
    #[inline(always)]
    #[cfg_attr(not(x86_backends), allow(unused_variables))]
    pub(crate) fn for_field(self, modulus: &Modulus) -> Self {
        #[cfg(x86_backends)]
        match (self, modulus.tier, modulus.degree) {
            (Self::Twins(_), Tier::Tuned, 233) | (Self::Twins(_), Tier::General, ..=128) => {}
            (Self::Twins(token), ..) => return Self::Pclmul(token.plain()),
            (Self::Avx(token), Tier::General, _) => return Self::Pclmul(token.plain()),
            _ => {}
        }
        self
    }
}

/// Any field on any back end.
#[derive(Clone, Copy)]
pub struct Dynamic<'a> {
    backend: Backend,
    modulus: &'a Modulus,
}

#[derive(Clone, Copy)]
enum Operation<'a> {
    Mul(&'a Words),
    Squarings(usize),
    Sqrt,
    #[cfg(feature = "table-code")]
    Invert,
    #[cfg(feature = "table-code")]
    HalfTrace,
    Store,
}

impl flat::Visitor for (&Words, Operation<'_>) {
    type Output = Words;

    #[inline]
    fn visit<const W: usize>(self, f: Flat<'_, W>) -> Words {
        let a = f.load(self.0);
        f.store(match self.1 {
            Operation::Mul(b) => f.mul(a, f.load(b)),
            Operation::Squarings(count) => f.sqr_n(a, count),
            Operation::Sqrt => f.sqrt(a),
            #[cfg(feature = "table-code")]
            Operation::Invert => f.invert(a),
            #[cfg(feature = "table-code")]
            Operation::HalfTrace => f.half_trace(a),
            Operation::Store => a,
        })
    }
}

#[cfg(any(x86_backends, arm_backend))]
#[inline(always)]
fn perform<B: Token, M: Shape>(f: Packed<B, M>, a: &Words, operation: Operation) -> Words {
    f.kernel(
        #[inline(always)]
        move || {
            let a = f.load(a);
            match operation {
                Operation::Mul(b) => f.raw(f.mul_cold(a, f.load(b))),
                Operation::Squarings(count) => f.raw(f.sqr_n(a, count)),
                Operation::Sqrt => f.raw(f.sqrt(a)),
                #[cfg(feature = "table-code")]
                Operation::Invert => f.raw(f.invert(a)),
                #[cfg(feature = "table-code")]
                Operation::HalfTrace => f.raw(f.half_trace(a)),
                Operation::Store => f.store(a),
            }
        },
    )
}

impl<'a> Dynamic<'a> {
    /// The field of `modulus` on `backend`.
    #[inline]
    pub fn new(backend: Backend, modulus: &'a Modulus) -> Self {
        Self { backend, modulus }
    }

    #[inline(never)]
    fn perform(self, a: &Words, operation: Operation) -> Words {
        #[cfg(any(x86_backends, arm_backend))]
        macro_rules! on {
            ($token:expr) => {
                with_shape!($token, self.modulus, |f| perform(f, a, operation))
            };
        }
        match self.backend.for_field(self.modulus) {
            Backend::Portable(_) => flat::visit(self.modulus, (a, operation)),
            #[cfg(x86_backends)]
            Backend::Twins(token) => on!(token.plain()),
            #[cfg(x86_backends)]
            Backend::Pclmul(token) => on!(token),
            #[cfg(x86_backends)]
            Backend::Avx(token) => {
                with_shape!(token, self.modulus, [], |f| perform(f, a, operation))
            }
            #[cfg(x86_backends)]
            Backend::Vpclmul(token) => on!(token),
            #[cfg(x86_backends)]
            Backend::Avx512(token) => {
                Self::new(Backend::Vpclmul(token.vpclmul()), self.modulus).perform(a, operation)
            }
            #[cfg(arm_backend)]
            Backend::Pmull(token) => on!(token),
        }
    }
}

impl Ring for Dynamic<'_> {
    type El = Words;
    type Wide = Words;

    #[inline(never)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
    #[inline]
    fn load(self, a: &Words) -> Words {
        *a
    }
    #[inline]
    fn add(self, a: Words, b: Words) -> Words {
        words::xor(&a, &b)
    }
    #[inline]
    fn mul_wide(self, a: Words, b: Words) -> Words {
        self.perform(&a, Operation::Mul(&b))
    }
    #[inline]
    fn sqr_wide(self, a: Words) -> Words {
        self.sqr_n(a, 1)
    }
    #[inline]
    fn add_wide(self, a: Words, b: Words) -> Words {
        self.add(a, b)
    }
    #[inline]
    fn reduce(self, a: Words) -> Words {
        a
    }
    #[inline]
    fn select(self, mask: Mask, if_set: Words, if_clear: Words) -> Words {
        words::select(mask, &if_set, &if_clear)
    }
}

impl Field for Dynamic<'_> {
    #[inline]
    fn degree(self) -> usize {
        self.modulus.degree
    }
    #[inline]
    fn store(self, a: Words) -> Words {
        self.perform(&a, Operation::Store)
    }
    #[inline]
    fn sqrt(self, a: Words) -> Words {
        self.perform(&a, Operation::Sqrt)
    }
    #[inline]
    fn trace(self, a: Words) -> u64 {
        self.modulus.trace(&self.store(a))
    }
    #[inline]
    fn sqr_n(self, a: Words, count: usize) -> Words {
        self.perform(&a, Operation::Squarings(count))
    }
    #[cfg(feature = "table-code")]
    #[inline]
    fn invert(self, a: Words) -> Words {
        self.perform(&a, Operation::Invert)
    }
    #[cfg(feature = "table-code")]
    #[inline]
    fn half_trace(self, a: Words) -> Words {
        self.perform(&a, Operation::HalfTrace)
    }
}

impl Paired for Dynamic<'_> {
    type Pair = Twin<Self>;
    type Mover = Twin<Self>;

    fn entry_bytes(self) -> usize {
        32 * self.modulus.words().div_ceil(2)
    }
    fn read_lane(self, entry: &[u8], lane: usize) -> Words {
        let mut out = words::ZERO;
        for (i, word) in out[..self.modulus.words()].iter_mut().enumerate() {
            *word = u64::from_le_bytes(entry.as_chunks().0[4 * (i / 2) + 2 * lane + i % 2]);
        }
        out
    }
}
