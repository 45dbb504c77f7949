//! The one choice of code for each operation: by back end, then by field.

#[cfg(feature = "alloc")]
use crate::batch::{Batch, Sink, Terms};
use crate::{
    Affine, Group, Words,
    cpu::Backend,
    ct::Mask,
    field::{
        Paired,
        flat::{self, Flat},
    },
    mul::{Base, Secrecy},
    point::Curve,
};

/// A scalar, and what it multiplies.
pub type Term<'a> = (&'a Words, Base<'a>);

/// The operations that are compiled for each field and back end. [`Group`] documents them.
pub trait Engine {
    fn add(&self, p: &Affine, q: &Affine) -> Affine;
    fn mul(&self, term: Term) -> Affine;
    /// The abscissa alone. A point must be finite.
    fn mul_x(&self, term: Term) -> Words;
    fn mul_add_vartime(&self, terms: [Term; 2]) -> Affine;
    /// The abscissa alone, as a numerator and a denominator.
    #[cfg(feature = "table-code")]
    fn mul_add_x_vartime(&self, terms: [Term; 2]) -> [Words; 2];
    fn is_on_curve(&self, p: &Affine) -> Mask;
    /// Whether nP is infinity, for any point of the curve with x ≠ 0.
    fn has_order_n(&self, x: &Words) -> Mask;
    #[cfg(feature = "alloc")]
    fn batch(&self, batch: Batch, sink: &mut Sink);
    #[cfg(feature = "alloc")]
    fn msm_vartime(&self, terms: Terms) -> Affine;
}

impl<F: Paired> Engine for Curve<'_, F> {
    fn add(&self, p: &Affine, q: &Affine) -> Affine {
        self.store(&self.sum(self.load(p), self.load(q)))
    }

    fn mul(&self, (k, base): Term) -> Affine {
        self.store(&self.product(k, base, Secrecy::Secret))
    }

    fn mul_x(&self, (k, base): Term) -> Words {
        let f = self.f;
        f.kernel(
            #[inline(always)]
            move || {
                let [numerator, denominator] = self.product_x(k, base);
                f.store(f.mul_cold(numerator, f.invert(denominator)))
            },
        )
    }

    fn mul_add_vartime(&self, terms: [Term; 2]) -> Affine {
        self.store(&self.sum_of_two(terms))
    }

    #[cfg(feature = "table-code")]
    fn mul_add_x_vartime(&self, terms: [Term; 2]) -> [Words; 2] {
        let sum = self.sum_of_two(terms);
        [self.f.store(self.times_c(sum.z)), self.f.store(sum.x)]
    }

    fn is_on_curve(&self, p: &Affine) -> Mask {
        let Self { f, group } = *self;
        f.kernel(
            #[inline(always)]
            move || {
                let (x, y) = (f.load(&p.x), f.load(&p.y));
                let cubic = f.mul_cold(f.mul_cold(x, x), f.add(x, f.load(&group.a)));
                let left = f.mul_cold(y, f.add(y, x));
                f.is_zero(f.add(f.add(left, cubic), f.load(&group.b)))
            },
        )
    }

    fn has_order_n(&self, x: &Words) -> Mask {
        let order = &self.group.order;
        self.f
            .is_zero(self.climb(&order.n, order.bits - 1, x)[0][1])
    }

    #[cfg(feature = "alloc")]
    fn batch(&self, batch: Batch, sink: &mut Sink) {
        if batch.len() == 1 {
            batch.one_by_one(self, sink);
        } else {
            self.run_batch(batch, sink);
        }
    }

    #[cfg(feature = "alloc")]
    fn msm_vartime(&self, terms: Terms) -> Affine {
        self.store(&self.sum_of_products(terms))
    }
}

/// Calls `body` with the code for this group on the portable back end.
struct OnFlat<'a> {
    group: &'a Group,
    body: &'a mut dyn FnMut(&dyn Engine),
}

impl flat::Visitor for OnFlat<'_> {
    type Output = ();

    #[inline(always)]
    fn visit<const W: usize>(self, f: Flat<'_, W>) {
        let group = self.group;
        (self.body)(&Curve { f, group });
    }
}

/// Calls `body` with the code for this group on this back end.
#[inline(never)]
fn visit(group: &Group, backend: Backend, body: &mut dyn FnMut(&dyn Engine)) {
    #[cfg(any(x86_backends, arm_backend))]
    macro_rules! on {
        ($token:expr $(, $sizes:tt)?) => {
            crate::field::with_shape!($token, &group.field, $($sizes,)? |f| body(&Curve { f, group }))
        };
    }
    match backend.for_field(&group.field) {
        Backend::Portable(_) => flat::visit(&group.field, OnFlat { group, body }),
        #[cfg(x86_backends)]
        #[allow(unused_variables, reason = "a build may have neither shape")]
        Backend::Twins(token) => crate::field::with_shape!(@arms token, &group.field, f,
            body(&Curve { f, group }), [2 1] f233 F233 233 []),
        #[cfg(x86_backends)]
        Backend::Pclmul(token) => on!(token),
        #[cfg(x86_backends)]
        Backend::Avx(token) => on!(token, []),
        #[cfg(x86_backends)]
        Backend::Vpclmul(token) => on!(token),
        #[cfg(eight_lanes)]
        Backend::Avx512(token) => visit(group, Backend::Vpclmul(token.vpclmul()), &mut |narrow| {
            crate::wide::visit(token, group, narrow, body)
        }),
        #[cfg(all(x86_backends, not(eight_lanes)))]
        Backend::Avx512(token) => visit(group, Backend::Vpclmul(token.vpclmul()), body),
        #[cfg(arm_backend)]
        Backend::Pmull(token) => on!(token),
    }
}

/// The result of one operation of the engine.
#[inline]
pub fn run<T>(group: &Group, backend: Backend, mut operation: impl FnMut(&dyn Engine) -> T) -> T {
    let mut result = None;
    visit(group, backend, &mut |engine| {
        result = Some(operation(engine))
    });
    result.expect("the visitor is called once")
}
