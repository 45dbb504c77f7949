//! The operations of a curve's prime-order subgroup.
//!
//! Except where a function checks them, points are in the subgroup and scalars are below n. Outside
//! those bounds results are meaningless.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use crate::{
    Affine, Fraction, Group, MAX_WORDS, Modulus, Order, ParamError, Tables, Words,
    cpu::Backend,
    ct::Mask,
    engine,
    field::{Dynamic, Field, Ring},
    mul::{Base, Secrecy},
    params::int,
    words::{self, ZERO},
};
#[cfg(feature = "alloc")]
use crate::{
    batch::{Bases, Batch, Sink},
    ct::{Public, wipe},
};

impl Affine {
    /// Infinity, as (0, 0), which is on no curve.
    pub const INFINITY: Self = Self { x: ZERO, y: ZERO };

    /// Whether this is infinity.
    #[inline]
    pub fn is_infinity(&self) -> Mask {
        words::is_zero(&self.x) & words::is_zero(&self.y)
    }

    /// −P.
    #[inline]
    #[must_use]
    pub fn neg(&self) -> Self {
        Self {
            x: self.x,
            y: words::xor(&self.x, &self.y),
        }
    }
}

/// Whether |n·h − 2ᵐ − 1| ≤ 2√(2ᵐ).
fn within_hasse_bound(degree: usize, n: &Words, cofactor: u64) -> bool {
    // The trace n·h − 2ᵐ − 1 in two's complement, then its square.
    const WIDE: usize = MAX_WORDS + 2;
    let mut trace = [u64::MAX; WIDE];
    trace[degree / 64] ^= 1 << (degree % 64);
    int::add_product(&mut trace, &[cofactor], n);
    let sign = (trace[WIDE - 1] as i64 >> 63) as u64;
    let extended: [u64; 2 * WIDE] = core::array::from_fn(|i| *trace.get(i).unwrap_or(&sign));
    let mut square = [0; 2 * WIDE];
    int::add_product(&mut square, &extended, &extended);
    // A binary curve's trace is odd, so the bound is never met exactly.
    (degree + 2..64 * square.len())
        .step_by(64)
        .all(|i| int::window(&square, i) == 0)
}

impl Group {
    /// A curve with a base point of order `n`. Variable-time.
    ///
    /// The caller must check that n is prime and, unless the curve is a toy, that n > 4√(2ᵐ): only
    /// then does Hasse's bound fix the cofactor that [`in_subgroup`](Self::in_subgroup) relies on.
    pub fn new(
        field: Modulus,
        a: &Words,
        b: &Words,
        generator: &Affine,
        n: &Words,
        cofactor: u64,
    ) -> Result<Self, ParamError> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let values = [a, b, &generator.x, &generator.y];
        require(
            values.iter().all(|v| field.contains(v).bit() == 1),
            ParamError::OutOfRange,
        )?;
        require(*b != ZERO, ParamError::Singular)?;
        let order = Order::new(n)?;
        // The number of points is 2 modulo 4 if Tr(a) = 1, and 0 otherwise.
        let plausible = cofactor % 4 == 2 * field.trace(a);
        require(
            plausible && within_hasse_bound(field.degree, n, cofactor),
            ParamError::PointCount,
        )?;

        let (group, backend) = (
            Self::derive(field, a, b, generator, order, cofactor),
            Backend::best(),
        );
        require(
            group.is_on_curve(backend, generator).bit() == 1,
            ParamError::BaseOffCurve,
        )?;
        require(
            group.has_order_n(backend, generator).bit() == 1,
            ParamError::BaseOrder,
        )?;
        Ok(group)
    }

    /// The same group with tables. Tests use it to run those methods on tiny curves.
    #[must_use]
    pub fn with_tables(self, tables: &'static Tables) -> Self {
        Self {
            tables: Some(tables),
            ..self
        }
    }

    /// The field.
    #[inline]
    pub fn field(&self) -> &Modulus {
        &self.field
    }

    /// Arithmetic modulo n.
    #[inline]
    pub fn order(&self) -> &Order {
        &self.order
    }

    /// a.
    #[inline]
    pub fn a(&self) -> &Words {
        &self.a
    }

    /// b.
    #[inline]
    pub fn b(&self) -> &Words {
        &self.b
    }

    /// G.
    #[inline]
    pub fn generator(&self) -> &Affine {
        &self.generator
    }

    /// h.
    #[inline]
    pub fn cofactor(&self) -> u64 {
        self.cofactor
    }

    /// Whether reduced coordinates satisfy the equation. Infinity does not.
    pub fn is_on_curve(&self, backend: Backend, p: &Affine) -> Mask {
        engine::run(self, backend, |engine| engine.is_on_curve(p))
    }

    /// Whether a finite point of the curve is in the subgroup.
    pub fn in_subgroup(&self, backend: Backend, p: &Affine) -> Mask {
        let field = &self.field;
        let x_plus_a = words::xor(&p.x, &self.a);
        match self.cofactor {
            // P is a double exactly when λ² + λ = x + a has a solution.
            2 => !Mask::from_bit(field.trace(&x_plus_a)),
            // Its halves have x² = y + xλ and y + xλ + x, and one of them must be a double too. Here
            // Tr(a) = Tr(x) = 0, so both are or neither is.
            4 => {
                let lambda = field.quadratic_root(Dynamic::new(backend, field), &x_plus_a);
                let half_x_squared = words::xor(&p.y, &field.mul(backend, &p.x, &lambda));
                !Mask::from_bit(field.trace(&x_plus_a) | field.trace(&half_x_squared))
            }
            _ => self.has_order_n(backend, p),
        }
    }

    fn has_order_n(&self, backend: Backend, p: &Affine) -> Mask {
        !words::is_zero(&p.x) & engine::run(self, backend, |engine| engine.has_order_n(&p.x))
    }

    /// The lowest bit of y/x, or 0 if x is 0.
    pub fn compression_bit(&self, backend: Backend, p: &Affine) -> u64 {
        self.field
            .mul(backend, &p.y, &self.field.invert(backend, &p.x))[0]
            & 1
    }

    /// The point of the curve with this reduced x and [`compression_bit`](Self::compression_bit). It
    /// may be outside the subgroup. For x = 0 it is (0, √b), whatever the bit.
    pub fn decompress(&self, backend: Backend, x: &Words, bit: u64) -> Option<Affine> {
        let f = Dynamic::new(backend, &self.field);
        // With y = xz the equation is z² + z = x + a + b/x².
        let right = f.add(f.add(*x, self.a), f.mul(self.b, f.sqr(f.invert(*x))));
        let (mut z, solved) = self.field.solve_quadratic(backend, &f.store(right));
        z[0] ^= (z[0] ^ bit) & 1;
        let order_two = words::is_zero(x);
        let y = f.store(f.select(order_two, f.sqr(self.c), f.mul(*x, z)));
        // Whether an encoding is valid shows in the caller's error anyway.
        (solved | order_two)
            .declassify()
            .then_some(Affine { x: *x, y })
    }

    /// P + Q.
    pub fn add(&self, backend: Backend, p: &Affine, q: &Affine) -> Affine {
        engine::run(self, backend, |engine| engine.add(p, q))
    }

    /// kP.
    pub fn mul(&self, backend: Backend, k: &Words, p: &Affine) -> Affine {
        engine::run(self, backend, |engine| engine.mul((k, Base::Point(p))))
    }

    /// kG.
    pub fn mul_base(&self, backend: Backend, k: &Words) -> Affine {
        let g = self.base(backend, Secrecy::Secret);
        engine::run(self, backend, |engine| engine.mul((k, g)))
    }

    /// The abscissa of kG, or 0 if k is 0.
    pub fn mul_base_x(&self, backend: Backend, k: &Words) -> Words {
        let g = self.base(backend, Secrecy::Secret);
        engine::run(self, backend, |engine| engine.mul_x((k, g)))
    }

    /// The abscissa of kP for a finite P, or 0 if k is 0.
    pub fn shared_x(&self, backend: Backend, k: &Words, p: &Affine) -> Words {
        engine::run(self, backend, |engine| engine.mul_x((k, Base::Point(p))))
    }

    /// uG + vQ.
    pub fn mul_base_add_vartime(
        &self,
        backend: Backend,
        u: &Words,
        v: &Words,
        q: &Affine,
    ) -> Affine {
        let terms = [
            (u, self.base(backend, Secrecy::Public)),
            (v, Base::Point(q)),
        ];
        engine::run(self, backend, |engine| engine.mul_add_vartime(terms))
    }

    /// The abscissa of uG + vQ.
    pub fn mul_base_add_x_vartime(
        &self,
        backend: Backend,
        u: &Words,
        v: &Words,
        q: &Affine,
    ) -> Fraction<'_> {
        let terms = [
            (u, self.base(backend, Secrecy::Public)),
            (v, Base::Point(q)),
        ];
        Fraction::of_sum(self, backend, terms)
    }

    /// uP + vQ.
    pub fn mul_add_vartime(
        &self,
        backend: Backend,
        u: &Words,
        p: &Affine,
        v: &Words,
        q: &Affine,
    ) -> Affine {
        let terms = [(u, Base::Point(p)), (v, Base::Point(q))];
        engine::run(self, backend, |engine| engine.mul_add_vartime(terms))
    }
}

#[cfg(feature = "alloc")]
impl Group {
    pub(crate) fn batch(&self, backend: Backend, batch: Batch, mut sink: Sink) {
        engine::run(self, backend, |engine| engine.batch(batch, &mut sink));
    }

    /// Gives `out` the [`shared_x`](Self::shared_x) of each secret k and its P, in order.
    pub fn shared_x_batch<'a>(
        &self,
        backend: Backend,
        terms: impl ExactSizeIterator<Item = (Words, &'a Affine)>,
        mut out: impl FnMut(&Words),
    ) {
        // Growing would leave copies of the scalars behind.
        let mut columns = (
            Vec::with_capacity(terms.len()),
            Vec::with_capacity(terms.len()),
        );
        columns.extend(terms);
        let (mut ks, points) = columns;
        self.batch(
            backend,
            Batch::Secret(&ks, Bases::Each(&points)),
            Sink::Abscissas(&mut out),
        );
        wipe(&mut ks, ZERO);
    }

    /// Gives `out` the [`mul_base_x`](Self::mul_base_x) of each secret k, in order.
    pub fn mul_base_x_batch(&self, backend: Backend, ks: &[Words], mut out: impl FnMut(&Words)) {
        let g = Bases::Same(self.base_for(backend, Secrecy::Secret, ks.len()));
        self.batch(backend, Batch::Secret(ks, g), Sink::Abscissas(&mut out));
    }

    /// Gives `out` the [`mul_base`](Self::mul_base) of each secret k, in order.
    pub fn mul_base_batch(&self, backend: Backend, ks: &[Words], mut out: impl FnMut(&Affine)) {
        let g = Bases::Same(self.base_for(backend, Secrecy::Secret, ks.len()));
        self.batch(backend, Batch::Secret(ks, g), Sink::Points(&mut out));
    }

    /// Gives `out` the abscissa of uG + vQ, or 0 for infinity, for each [u, v] and its finite Q.
    pub fn mul_base_add_x_batch_vartime<'a>(
        &self,
        backend: Backend,
        scalars: &[Public<[Words; 2]>],
        points: impl ExactSizeIterator<Item = &'a Affine>,
        mut out: impl FnMut(&Words),
    ) {
        assert_eq!(scalars.len(), points.len());
        let (g, points): (_, Vec<_>) = (
            self.base_for(backend, Secrecy::Public, scalars.len()),
            points.collect(),
        );
        self.batch(
            backend,
            Batch::Public(scalars, g, Bases::Each(&points)),
            Sink::Abscissas(&mut out),
        );
    }

    /// The sum of all kP.
    pub fn msm_vartime<'a>(
        &self,
        backend: Backend,
        mut terms: impl ExactSizeIterator<Item = (&'a Words, &'a Affine)>,
    ) -> Affine {
        engine::run(self, backend, |engine| engine.msm_vartime(&mut terms))
    }
}
