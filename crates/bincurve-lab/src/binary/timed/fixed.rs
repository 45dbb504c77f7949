//! The library's tuned fields, each with its own copy of the point methods.
//!
//! The products are the library's for one lane. They are compiled here with the lab's [`Best`]
//! instructions, which doubling and halving so share.

use std::marker::PhantomData;

use bincurve_arith::Words;
use bincurve_arith::ct::Mask;
use bincurve_arith::field::{F163, F233, F251, F257, F283, F409, F431, F571, Field, Ring, Tuned};
use bytemuck::Pod;

use super::parting;
use crate::binary::lab_field::LabField;
use crate::binary::poly::{add_shifted, resize, roots};
use crate::binary::tables::Tables;
use crate::cpu::binary::{Simd, Token, Vector};
use crate::cpu::unit::{Best, Unit};
use crate::cpu::unrolled;

/// A reduction polynomial that the library has code for.
pub(crate) trait Constants: Copy + Send + Sync + 'static {
    const EXPONENTS: &'static [usize];
    const WORDS: usize = Self::EXPONENTS[0].div_ceil(64);
    const TRACES: Words = roots::trace_mask(Self::EXPONENTS);
    /// Whether products are compiled into the formulas. A longer one hardly notices its call.
    const IN_LINE: bool = Self::WORDS <= 4;
    type Field: Field<El: Pod + Send + Sync> + 'static;

    fn field(simd: Simd) -> Self::Field;
}

macro_rules! constants {
    ($($name:ident $exponents:tt),*) => {$(
        impl Constants for $name {
            const EXPONENTS: &'static [usize] = &$exponents;
            type Field = Tuned<Token, $name>;

            #[inline(always)]
            fn field(simd: Simd) -> Self::Field {
                Tuned::<Token, $name>::new(simd.token())
            }
        }
    )*};
}

constants!(
    F163 [163, 7, 6, 3, 0], F233 [233, 74, 0], F251 [251, 7, 4, 2, 0], F257 [257, 12, 0],
    F283 [283, 12, 7, 5, 0], F409 [409, 87, 0], F431 [431, 5, 3, 1, 0], F571 [571, 10, 5, 2, 0]
);

#[derive(Clone, Copy)]
pub(crate) struct Fixed<'a, M> {
    simd: Simd,
    unit: Best,
    tables: &'a Tables,
    modulus: PhantomData<M>,
}

impl<'a, M: Constants> Fixed<'a, M> {
    pub fn new(simd: Simd, unit: Best, tables: &'a Tables) -> Self {
        Self {
            simd,
            unit,
            tables,
            modulus: PhantomData,
        }
    }

    #[inline(always)]
    fn inner(self) -> M::Field {
        M::field(self.simd)
    }

    #[inline(always)]
    fn parted(self, a: El<M>) -> [Vector; 5] {
        parting::parted(self.simd, &self.raw(a), M::WORDS.div_ceil(2))
    }

    /// The even bits, plus √z times the odd ones. Modulo z^m + z^k + 1 with
    /// k odd, the product by √z is two shifts and needs no reduction (Fong 2003, Example 4.10).
    /// Otherwise each word of the odd half has its own multiple of √z.
    #[inline(always)]
    fn root(self, parted: [Vector; 5]) -> El<M> {
        let half = M::WORDS.div_ceil(2);
        let [mut even, odd] = parting::halves(&parted[..half]);
        if const { M::EXPONENTS.len() == 3 && M::EXPONENTS[1] % 2 == 1 } {
            add_shifted(&mut even, &odd[..half], M::EXPONENTS[0].div_ceil(2));
            add_shifted(&mut even, &odd[..half], M::EXPONENTS[1].div_ceil(2));
            return self.load(&even);
        }
        let mut root = self.load(&even);
        for (multiple, &word) in self.tables.roots_of_z.iter().zip(&odd[..half]) {
            root = self.add(root, self.mul_word(self.load(multiple), word));
        }
        root
    }
}

type El<M> = <<M as Constants>::Field as Ring>::El;
type Wide<M> = <<M as Constants>::Field as Ring>::Wide;

/// These stay calls. They take references, so that nothing is copied on the way.
#[inline(never)]
fn mul<M: Constants>(simd: Simd, unit: Best, a: &El<M>, b: &El<M>) -> El<M> {
    let f = M::field(simd);
    unit.kernel(
        #[inline(always)]
        move || f.reduce(f.mul_wide(*a, *b)),
    )
}

#[inline(never)]
fn mul_wide<M: Constants>(simd: Simd, unit: Best, a: &El<M>, b: &El<M>) -> Wide<M> {
    unit.kernel(
        #[inline(always)]
        move || M::field(simd).mul_wide(*a, *b),
    )
}

impl<M: Constants> Ring for Fixed<'_, M> {
    type El = El<M>;
    type Wide = Wide<M>;

    #[inline(always)]
    fn kernel<T>(self, body: impl FnOnce() -> T) -> T {
        self.unit.kernel(body)
    }

    #[inline(always)]
    fn load(self, a: &Words) -> El<M> {
        self.inner().load(a)
    }

    #[inline(always)]
    fn add(self, a: El<M>, b: El<M>) -> El<M> {
        self.inner().add(a, b)
    }

    #[inline(always)]
    fn mul_wide(self, a: El<M>, b: El<M>) -> Wide<M> {
        if const { M::IN_LINE } {
            self.inner().mul_wide(a, b)
        } else {
            mul_wide::<M>(self.simd, self.unit, &a, &b)
        }
    }

    #[inline(always)]
    fn sqr_wide(self, a: El<M>) -> Wide<M> {
        self.inner().sqr_wide(a)
    }

    #[inline(always)]
    fn add_wide(self, a: Wide<M>, b: Wide<M>) -> Wide<M> {
        self.inner().add_wide(a, b)
    }

    #[inline(always)]
    fn reduce(self, a: Wide<M>) -> El<M> {
        self.inner().reduce(a)
    }

    #[inline(always)]
    fn select(self, mask: Mask, if_set: El<M>, if_clear: El<M>) -> El<M> {
        self.inner().select(mask, if_set, if_clear)
    }

    #[inline(always)]
    fn mul(self, a: El<M>, b: El<M>) -> El<M> {
        if const { M::IN_LINE } {
            self.reduce(self.mul_wide(a, b))
        } else {
            self.mul_cold(a, b)
        }
    }

    #[inline(always)]
    fn sqr(self, a: El<M>) -> El<M> {
        self.inner().sqr(a)
    }

    #[inline(always)]
    fn mul_word(self, a: El<M>, word: u64) -> El<M> {
        self.inner().mul_word(a, word)
    }

    #[inline(always)]
    fn mul_cold(self, a: El<M>, b: El<M>) -> El<M> {
        mul::<M>(self.simd, self.unit, &a, &b)
    }
}

impl<M: Constants> Field for Fixed<'_, M> {
    #[inline(always)]
    fn degree(self) -> usize {
        M::EXPONENTS[0]
    }

    #[inline(always)]
    fn store(self, a: El<M>) -> Words {
        self.inner().store(a)
    }

    #[inline(always)]
    fn sqrt(self, a: El<M>) -> El<M> {
        self.root(self.parted(a))
    }

    #[inline(always)]
    fn trace(self, a: El<M>) -> u64 {
        roots::trace(&M::TRACES, &self.raw(a))
    }
}

impl<M: Constants> LabField for Fixed<'_, M> {
    type Unit = Best;

    #[inline(always)]
    fn unit(self) -> Best {
        self.unit
    }

    /// The few bits that make the trace never leave the vector registers, and the bits of t are
    /// parted without waiting for it.
    #[inline(always)]
    fn pick_by_trace(self, [t, u]: [El<M>; 2], pairs: [[El<M>; 2]; 2]) -> [El<M>; 3] {
        let (simd, words) = (self.simd, self.raw(t));
        let (zero, mut sum) = (simd.vector([0; 2]), simd.vector([0; 2]));
        unrolled::<9>(
            #[inline(always)]
            |i| {
                let mut bits = M::TRACES[i];
                while bits != 0 {
                    sum = sum.xor(
                        simd.vector([words[i]; 2])
                            .shift_right(bits.trailing_zeros() as usize),
                    );
                    bits &= bits - 1;
                }
            },
        );
        let odd = zero.minus(sum.and(simd.vector([1; 2])));
        let (mut parted, addend) = (self.parted(t), self.parted(u));
        for (part, addend) in parted.iter_mut().zip(addend) {
            *part = part.xor(addend.and(odd.xor(simd.vector([u64::MAX; 2]))));
        }
        let mut picked = [self.root(parted); 3];
        for (picked, [first, second]) in picked[1..].iter_mut().zip(pairs) {
            *picked = self.add(first, second);
            for part in bytemuck::cast_slice_mut::<_, [u64; 2]>(std::slice::from_mut(picked)) {
                *part = simd.vector(*part).and(odd).words();
            }
            *picked = self.add(*picked, second);
        }
        picked
    }

    #[inline(always)]
    fn raw(self, a: El<M>) -> Words {
        resize(&bytemuck::cast_slice(std::slice::from_ref(&a))[..M::WORDS])
    }
}
