//! The choice of arithmetic for generic code: counting, specialised, or dispatched at each step.
//!
//! Only the fields of the papers' tables are specialised, on one back end and in one lane, which
//! keeps the build short and the times comparable with the papers'.

use bincurve_arith::cpu::Backend;
use bincurve_arith::field::Dynamic;
use bincurve_arith::{Modulus, Words};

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
    use bincurve_arith::field::{F163, F233, F251, F409, F571, Ring, Tuned};

    use super::{Backend, Gf, LabField, Tables, Task};

    macro_rules! specialised {
        ($($name:ident $exponents:pat),*) => {
            $(impl LabField for Tuned<Token, $name> {})*

            pub enum Specialised {
                $($name(Token, Tables<<Tuned<Token, $name> as Ring>::El>)),*
            }

            impl Specialised {
                pub fn new(backend: Backend, exponents: &[usize]) -> Option<Self> {
                    let Carrier(token) = backend else { return None };
                    match exponents {
                        $($exponents => Some(Self::$name(token, Tables::new(exponents[0]))),)*
                        _ => None,
                    }
                }

                pub fn run<'a, T: Task<'a>>(&'a self, task: T) -> T::Output {
                    match self {
                        $(Self::$name(token, tables) => {
                            task.run(Gf { f: Tuned::<Token, $name>::new(*token), tables })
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
    pub enum Specialised {}

    impl Specialised {
        pub fn new(_: super::Backend, _: &[usize]) -> Option<Self> {
            None
        }

        pub fn run<'a, T: super::Task<'a>>(&'a self, _: T) -> T::Output {
            match *self {}
        }
    }
}

/// One field's arithmetic and tables.
pub(super) struct Engine {
    pub modulus: Modulus,
    pub backend: Backend,
    tables: Tables<Words>,
    specialised: Option<hardware::Specialised>,
}

impl Engine {
    pub fn new(modulus: Modulus, backend: Backend) -> Self {
        let one_lane = if backend.name() == "vpclmul" {
            Backend::named("pclmul").ok()
        } else {
            None
        };
        let backend = one_lane.unwrap_or(backend);
        let specialised =
            hardware::Specialised::new(backend, &modulus.exponents().collect::<Vec<_>>());
        Self {
            tables: Tables::new(modulus.degree()),
            modulus,
            backend,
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

    pub fn general<'a>(&'a self, counter: Option<&'a Counter>) -> Gf<'a, Counting<'a>> {
        Gf {
            f: Counting {
                field: Dynamic::new(self.backend, &self.modulus),
                counter,
            },
            tables: &self.tables,
        }
    }

    /// Runs the task on the counting field if there is a counter, and else as fast as it can.
    pub fn run<'a, T: Task<'a>>(&'a self, counter: Option<&'a Counter>, task: T) -> T::Output {
        match (&self.specialised, counter) {
            (Some(specialised), None) => specialised.run(task),
            _ => task.run(self.general(counter)),
        }
    }
}
