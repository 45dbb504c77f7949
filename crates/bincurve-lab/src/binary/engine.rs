//! The choice of arithmetic for generic code: counting, specialised, or dispatched at each step.
//!
//! Only the fields of the papers' tables are specialised, on one back end and in one lane, which
//! keeps the build short and the times comparable with the papers'.

use bincurve_arith::cpu::Backend;
use bincurve_arith::field::Dynamic;
use bincurve_arith::{Modulus, Words};

use super::chosen::Chosen;
use super::counting::{Counting, LabField};
use super::gf::{Gf, Tables};
use crate::counts::Counter;

/// Code that is generic over the field.
pub(super) trait Task<'a> {
    type Output;

    fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Self::Output;
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod hardware {
    #[cfg(target_arch = "x86_64")]
    use bincurve_arith::cpu::{Backend::Pclmul as Carrier, Pclmul as Token};
    #[cfg(target_arch = "aarch64")]
    use bincurve_arith::cpu::{Backend::Pmull as Carrier, Pmull as Token};
    use bincurve_arith::field::{F163, F233, F251, F409, F571, Field, Ring, Tuned};

    use super::{Backend, Chosen, Gf, LabField, Tables, Task};
    use crate::binary::poly::{add_shifted, roots, vector};
    use crate::cpu::binary::Simd;

    /// Taverne 2011, §2.2: byte shuffles part the even bits from the odd. Modulo z^m + z^k + 1 with
    /// k odd, the product by √z is two shifts and needs no reduction (Fong 2003, Example 4.10).
    #[inline(always)]
    fn root<F: LabField>(f: F, a: F::El, root_of_z: &F::El, exponents: &[usize]) -> F::El {
        let Some(simd) = Simd::detect() else {
            return f.sqrt(a);
        };
        let half = exponents[0].div_ceil(128);
        let [mut even, odd] = vector::split(simd, &f.store(a), half);
        match *exponents {
            [m, k, 0] if k % 2 == 1 => {
                add_shifted(&mut even, &odd[..half], m.div_ceil(2));
                add_shifted(&mut even, &odd[..half], k.div_ceil(2));
                f.load(&even)
            }
            _ => f.add(f.load(&even), f.mul(f.load(&odd), *root_of_z)),
        }
    }

    /// The back end that the specialised fields are compiled for, if this CPU has it.
    pub fn one_lane() -> Option<Backend> {
        Backend::available().find(|backend| matches!(backend, Carrier(_)))
    }

    macro_rules! specialised {
        ($($name:ident [$($e:literal),*]),*) => {
            $(impl LabField for Tuned<Token, $name> {
                #[inline(always)]
                fn m(self) -> usize {
                    [$($e),*][0]
                }

                #[inline(always)]
                fn tr(self, a: Self::El) -> u64 {
                    roots::trace(&const { roots::trace_mask(&[$($e),*]) }, &self.store(a))
                }

                #[inline(always)]
                fn root(self, a: Self::El, root_of_z: &Self::El) -> Self::El {
                    root(self, a, root_of_z, &[$($e),*])
                }
            })*

            pub enum Specialised {
                $($name(Token, Tables<<Tuned<Token, $name> as Ring>::El>)),*
            }

            impl Specialised {
                pub fn new(backend: Backend, exponents: &[usize]) -> Option<Self> {
                    let Carrier(token) = backend else { return None };
                    match exponents {
                        $([$($e),*] => Some(Self::$name(token, Tables::new(exponents[0]))),)*
                        _ => None,
                    }
                }

                pub fn run<'a, T: Task<'a>>(&'a self, chosen: &'a Chosen, task: T) -> T::Output {
                    match self {
                        $(Self::$name(token, tables) => {
                            task.run(Gf { f: Tuned::<Token, $name>::new(*token), tables, chosen })
                        })*
                    }
                }
            }
        };
    }

    specialised!(F163 [163, 7, 6, 3, 0], F233 [233, 74, 0], F251 [251, 7, 4, 2, 0], F409 [409, 87, 0], F571 [571, 10, 5, 2, 0]);
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod hardware {
    pub fn one_lane() -> Option<super::Backend> {
        None
    }

    pub enum Specialised {}

    impl Specialised {
        pub fn new(_: super::Backend, _: &[usize]) -> Option<Self> {
            None
        }

        pub fn run<'a, T: super::Task<'a>>(&'a self, _: &super::Chosen, _: T) -> T::Output {
            match *self {}
        }
    }
}

/// Times mean nothing in a debug build, so only this crate's tests pay to compile the five fields.
const SPECIALISE: bool = cfg!(test) || !cfg!(debug_assertions);

/// One field's arithmetic and tables.
pub(super) struct Engine {
    pub modulus: Modulus,
    pub backend: Backend,
    /// The back end of the library proper, which may have more lanes.
    pub library_backend: Backend,
    pub tables: Tables<Words>,
    specialised: Option<hardware::Specialised>,
}

impl Engine {
    pub fn new(modulus: Modulus, library_backend: Backend) -> Self {
        let backend = match library_backend {
            Backend::Portable(_) => library_backend,
            #[allow(unreachable_patterns, reason = "some targets have no other back end")]
            _ => hardware::one_lane().unwrap_or(library_backend),
        };
        let specialised =
            hardware::Specialised::new(backend, &modulus.exponents().collect::<Vec<_>>())
                .filter(|_| SPECIALISE);
        Self {
            tables: Tables::new(modulus.degree()),
            modulus,
            backend,
            library_backend,
            specialised,
        }
    }

    /// What the times are times of.
    pub fn description(&self) -> String {
        let tier = if self.specialised.is_some() {
            "specialised field"
        } else {
            "field dispatched at each operation"
        };
        format!("{}, {tier}", self.backend.name())
    }

    pub fn general<'a>(
        &'a self,
        counter: Option<&'a Counter>,
        chosen: &'a Chosen,
    ) -> Gf<'a, Counting<'a>> {
        Gf {
            f: Counting {
                field: Dynamic::new(self.backend, &self.modulus),
                multiplier: chosen.multiplier.as_ref(),
                counter,
            },
            chosen,
            tables: &self.tables,
        }
    }

    /// Runs the task on the general field if it must count or call a multiplier, and else as fast
    /// as it can.
    pub fn run<'a, T: Task<'a>>(
        &'a self,
        counter: Option<&'a Counter>,
        chosen: &'a Chosen,
        task: T,
    ) -> T::Output {
        if SPECIALISE
            && let (Some(specialised), None, None) =
                (&self.specialised, counter, &chosen.multiplier)
        {
            return specialised.run(chosen, task);
        }
        task.run(self.general(counter, chosen))
    }
}
