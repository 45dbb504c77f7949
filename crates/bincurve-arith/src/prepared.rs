//! A public point that is multiplied many times, and so repays a table like the generator's.

use crate::{
    Affine, Fraction, Group, Words,
    batch::{Bases, Batch, Sink},
    cpu::Backend,
    ct::Public,
    engine,
    mul::{Base, Secrecy},
};

/// A finite public point of the subgroup, made ready to be multiplied. Its methods must be given the
/// group and the back end that made it.
pub struct Prepared {
    point: Multiples,
    /// Those of G, where the group has no table of its own.
    generator: Option<Multiples>,
}

struct Multiples {
    point: Affine,
    /// Absent if n is too small for the digits.
    #[cfg(feature = "table-code")]
    table: Option<table::Owned>,
}

impl Multiples {
    #[cfg_attr(not(feature = "table-code"), allow(unused_variables))]
    fn new(group: &Group, backend: Backend, point: &Affine) -> Self {
        Self {
            point: *point,
            #[cfg(feature = "table-code")]
            table: table::Owned::new(group, backend, point),
        }
    }

    fn base(&self) -> Base<'_> {
        #[cfg(feature = "table-code")]
        if let Some(table) = &self.table {
            return Base::Table(table.borrow());
        }
        Base::Point(&self.point)
    }
}

impl Prepared {
    /// Prepares a point. Without the feature `tables` this gains nothing.
    pub fn new(group: &Group, backend: Backend, point: &Affine) -> Self {
        // Preparing a point says that many multiplications will follow.
        let bare = matches!(
            group.base_for(backend, Secrecy::Public, 1 << 16),
            Base::Point(_)
        );
        Self {
            point: Multiples::new(group, backend, point),
            generator: bare.then(|| Multiples::new(group, backend, &group.generator)),
        }
    }

    fn generator<'a>(&'a self, group: &'a Group, backend: Backend) -> Base<'a> {
        (self.generator.as_ref())
            .map_or_else(|| group.base(backend, Secrecy::Public), Multiples::base)
    }

    /// The abscissa of kP, or 0 if k is 0.
    pub fn shared_x(&self, group: &Group, backend: Backend, k: &Words) -> Words {
        let term = (k, self.point.base());
        engine::run(group, backend, |engine| engine.mul_x(term))
    }

    /// Gives `out` the [`shared_x`](Self::shared_x) of each secret k, in order.
    pub fn shared_x_batch(
        &self,
        group: &Group,
        backend: Backend,
        ks: &[Words],
        mut out: impl FnMut(&Words),
    ) {
        let batch = Batch::Secret(ks, Bases::Same(self.point.base()));
        group.batch(backend, batch, Sink::Abscissas(&mut out));
    }

    /// Gives `out` the abscissa of uG + vP, or 0 for infinity, for each [u, v].
    pub fn mul_base_add_x_batch_vartime(
        &self,
        group: &Group,
        backend: Backend,
        scalars: &[Public<[Words; 2]>],
        mut out: impl FnMut(&Words),
    ) {
        let g = self.generator(group, backend);
        let batch = Batch::Public(scalars, g, Bases::Same(self.point.base()));
        group.batch(backend, batch, Sink::Abscissas(&mut out));
    }

    /// The abscissa of uG + vP.
    pub fn mul_base_add_x_vartime<'a>(
        &self,
        group: &'a Group,
        backend: Backend,
        u: &Words,
        v: &Words,
    ) -> Fraction<'a> {
        let g = self.generator(group, backend);
        Fraction::of_sum(group, backend, [(u, g), (v, self.point.base())])
    }
}

#[cfg(feature = "table-code")]
pub(crate) mod table {
    use alloc::vec::Vec;

    use crate::{
        Affine, Group, Words,
        cpu::Backend,
        field::{Dynamic, Field, Ring},
        mul::Table,
        multiples::{self, Arithmetic},
        params::WINDOW,
    };

    const CACHE_LINE: usize = 64;

    impl Arithmetic for Dynamic<'_> {
        #[inline]
        fn product(&self, a: &Words, b: &Words) -> Words {
            self.mul(*a, *b)
        }
        fn inverse(&self, a: &Words) -> Words {
            self.invert(*a)
        }
        #[inline]
        fn reduced(&self, a: &Words) -> Words {
            self.store(*a)
        }
    }

    /// A table that begins at `start`, on a cache line.
    pub struct Owned {
        bytes: Vec<u8>,
        start: usize,
        sliced: bool,
    }

    impl Owned {
        pub fn new(group: &Group, backend: Backend, point: &Affine) -> Option<Self> {
            if group.order.bits <= WINDOW + 1 {
                return None;
            }
            let f = Dynamic::new(backend, &group.field);
            let sliced = group.is_sliced(backend);
            let words = multiples::table(&f, group, point, WINDOW, sliced);
            let mut bytes = Vec::<u8>::with_capacity(8 * words.len() + CACHE_LINE);
            let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
            bytes.resize(start, 0);
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
            Some(Self {
                bytes,
                start,
                sliced,
            })
        }

        pub fn borrow(&self) -> Table<'_> {
            Table::new(WINDOW, &self.bytes[self.start..], self.sliced)
        }
    }
}
