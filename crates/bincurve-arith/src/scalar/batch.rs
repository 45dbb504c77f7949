//! Arithmetic modulo n on many residues, in constant time: eight at once on `avx512`, and with one
//! division for all (Montgomery 1987).

use alloc::{vec, vec::Vec};

use crate::{
    Order, Words,
    cpu::Backend,
    ct::wipe,
    inverses::invert_all,
    params::int,
    words::{self, ONE, ZERO},
};

/// Montgomery's arithmetic on a few residues side by side, with some power of two as R.
trait Residues {
    type V: Copy;
    const LANES: usize;

    /// Up to `LANES` residues. The other lanes get 1.
    fn load(&self, values: &[Words]) -> Self::V;
    fn store(&self, a: &Self::V, out: &mut [Words]);
    /// ab/R.
    fn mul(&self, a: &Self::V, b: &Self::V) -> Self::V;
    fn add(&self, a: &Self::V, b: &Self::V) -> Self::V;
    fn radix_squared(&self) -> Self::V;
    /// R/a.
    fn radix_over(&self, a: &Self::V) -> Self::V;

    fn add_products(&self, sums: &mut [Words], [a, b]: [&[Words]; 2]) {
        let scale = self.radix_squared();
        let factors = a.chunks(Self::LANES).zip(b.chunks(Self::LANES));
        for (sums, (a, b)) in sums.chunks_mut(Self::LANES).zip(factors) {
            let product = self.mul(&self.mul(&self.load(a), &self.load(b)), &scale);
            self.store(&self.add(&self.load(sums), &product), sums);
        }
    }

    /// The factors 1/R of the products cancel between the two passes.
    fn divide_all(&self, numerators: &mut [&mut [Words]], denominators: &[Words]) {
        let chunks = denominators.chunks(Self::LANES);
        let mut inverses: Vec<_> = chunks.map(|chunk| self.load(chunk)).collect();
        let mut scratch = inverses.clone();
        invert_all(
            &mut inverses,
            &mut scratch,
            |a, b| self.mul(a, b),
            |a| self.radix_over(a),
        );
        for values in numerators {
            let chunks = values[..denominators.len()].chunks_mut(Self::LANES);
            for (values, inverse) in chunks.zip(&inverses) {
                self.store(&self.mul(&self.load(values), inverse), values);
            }
        }
        wipe(&mut inverses, self.load(&[]));
        wipe(&mut scratch, self.load(&[]));
    }
}

/// One residue, in words.
struct One<'a>(&'a Order);

impl Residues for One<'_> {
    type V = Words;
    const LANES: usize = 1;

    fn load(&self, values: &[Words]) -> Words {
        *values.first().unwrap_or(&ONE)
    }
    fn store(&self, a: &Words, out: &mut [Words]) {
        out[0] = *a;
    }
    fn mul(&self, a: &Words, b: &Words) -> Words {
        self.0.montgomery(a, b)
    }
    fn add(&self, a: &Words, b: &Words) -> Words {
        self.0.add(a, b)
    }
    fn radix_squared(&self) -> Words {
        self.0.r_squared
    }
    fn radix_over(&self, a: &Words) -> Words {
        self.0.divide(&self.mul(&self.0.r_squared, &ONE), a)
    }
}

#[cfg(x86_backends)]
mod eight {
    use super::{One, Order, Residues, Words, ZERO, int, wipe};
    use crate::cpu::{
        Avx512,
        ifma::{Ifma, LANES, LIMB_BITS, Limbs},
    };

    /// Fewer residues than this do not repay the constants, and the division of eight lanes.
    pub const FEWEST: usize = 16;

    /// Eight residues, in `L` limbs.
    pub struct Eight<'a, const L: usize> {
        order: &'a Order,
        ifma: Ifma<L>,
        radix: Words,
    }

    impl<'a, const L: usize> Eight<'a, L> {
        pub fn new(token: Avx512, order: &'a Order) -> Self {
            let root = order.reduce(&int::power(LIMB_BITS * L / 2));
            let (ifma, radix) = (Ifma::new(token, order), order.mul(&root, &root));
            Self { order, ifma, radix }
        }
    }

    impl<const L: usize> Residues for Eight<'_, L> {
        type V = Limbs<L>;
        const LANES: usize = LANES;

        fn load(&self, values: &[Words]) -> Limbs<L> {
            self.ifma.load(values)
        }
        fn store(&self, a: &Limbs<L>, out: &mut [Words]) {
            self.ifma.store(a, out);
        }
        fn mul(&self, a: &Limbs<L>, b: &Limbs<L>) -> Limbs<L> {
            self.ifma.mul(a, b)
        }
        fn add(&self, a: &Limbs<L>, b: &Limbs<L>) -> Limbs<L> {
            self.ifma.add(a, b)
        }
        fn radix_squared(&self) -> Limbs<L> {
            self.load(&[self.order.mul(&self.radix, &self.radix); LANES])
        }
        fn radix_over(&self, a: &Limbs<L>) -> Limbs<L> {
            let [mut quotients, mut divisors] = [[self.radix; LANES]; 2];
            self.store(a, &mut divisors);
            One(self.order).divide_all(&mut [&mut quotients], &divisors);
            let result = self.load(&quotients);
            wipe(&mut quotients, ZERO);
            wipe(&mut divisors, ZERO);
            result
        }
    }
}

/// Calls a method of the fastest `Residues` for `count` values.
macro_rules! on_residues {
    ($order:expr, $backend:expr, $count:expr, $($call:tt)*) => {{
        #[cfg(x86_backends)]
        if let Some(token) = $backend.avx512().filter(|_| $count >= eight::FEWEST) {
            use eight::Eight;
            return match $order.bits / crate::cpu::ifma::LIMB_BITS {
                ..5 => Eight::<5>::new(token, $order).$($call)*,
                5 => Eight::<6>::new(token, $order).$($call)*,
                6..9 => Eight::<9>::new(token, $order).$($call)*,
                _ => Eight::<12>::new(token, $order).$($call)*,
            };
        }
        One($order).$($call)*
    }};
}

#[cfg_attr(not(x86_backends), allow(unused_variables))]
impl Order {
    /// Adds to each sum the product of the factors in its place.
    pub fn add_products(&self, backend: Backend, sums: &mut [Words], factors: [&[Words]; 2]) {
        assert!(factors.iter().all(|list| list.len() == sums.len()));
        on_residues!(self, backend, sums.len(), add_products(sums, factors))
    }

    /// Divides each value in each list of numerators by the denominator in its place. The order must
    /// be prime, and no denominator zero.
    pub fn divide_batch(
        &self,
        backend: Backend,
        numerators: &mut [&mut [Words]],
        denominators: &[Words],
    ) {
        let count = denominators.len();
        assert!(numerators.iter().all(|list| list.len() == count));
        on_residues!(self, backend, count, divide_all(numerators, denominators))
    }

    /// [`reduce_be_bytes`](Self::reduce_be_bytes) of each of the integers of `len` bytes that lie side
    /// by side in `bytes`.
    pub fn reduce_batch(&self, backend: Backend, bytes: &[u8], len: usize, out: &mut [Words]) {
        // Any integer of this many bytes is below n.
        let digit = (self.bits - 1) / 8;
        let integers = bytes.chunks_exact(len);
        if !(digit..=2 * digit).contains(&len) {
            for (integer, out) in integers.zip(out) {
                *out = self.reduce_be_bytes(integer);
            }
            return;
        }
        let read = |bytes| words::from_be_bytes(bytes).expect("it is below n");
        let mut high = vec![ZERO; out.len()];
        for ((integer, high), low) in integers.zip(&mut high).zip(out.iter_mut()) {
            let halves = integer.split_at(len - digit);
            (*high, *low) = (read(halves.0), read(halves.1));
        }
        let base = vec![int::power(8 * digit); out.len()];
        self.add_products(backend, out, [&high, &base]);
        wipe(&mut high, ZERO);
    }
}
