//! The choice of arithmetic for generic code: counting, specialised, or called through pointers.
//!
//! All run on one 128-bit lane, which keeps the times comparable with the papers'.

use bincurve_arith::Modulus;
use bincurve_arith::cpu::Backend;
use bincurve_arith::field::Dynamic;

use super::chosen::Chosen;
use super::counting::Counting;
use super::gf::Gf;
use super::lab_field::LabField;
use super::tables::Tables;
use crate::base::counts::Counter;

/// Code that is generic over the field.
pub(crate) trait Task<'a> {
    type Output;

    fn run<F: LabField + 'a>(self, gf: Gf<'a, F>) -> Self::Output;
}

/// Times mean nothing in a debug build, so only this crate's tests pay to compile the timed fields.
#[cfg(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    any(test, not(debug_assertions))
))]
mod tiers {
    use bincurve_arith::field::{F163, F233, F251, F257, F283, F409, F431, F571};

    use super::{Chosen, Gf, Tables, Task};
    use crate::binary::timed::called::Reducer;
    use crate::binary::timed::fixed::{Constants, Fixed};
    use crate::cpu::binary::Simd;
    use crate::cpu::unit::{Best, best};

    macro_rules! tiers {
        ($($name:ident)*) => {
            pub enum Tier {
                $($name(Simd, Best),)*
                Short(Box<Reducer<2>>),
                Long(Box<Reducer<5>>),
            }

            impl Tier {
                pub fn new(exponents: &[usize], tables: &Tables) -> Option<Self> {
                    let (simd, root) = (Simd::detect()?, &tables.roots_of_z[0]);
                    Some(match best() {
                        $(Some(unit) if exponents == $name::EXPONENTS => Self::$name(simd, unit),)*
                        _ if exponents[0] <= 256 => Self::Short(Reducer::new(simd, exponents, root).into()),
                        _ => Self::Long(Reducer::new(simd, exponents, root).into()),
                    })
                }

                pub fn description(&self) -> &'static str {
                    match self {
                        Self::Short(_) | Self::Long(_) => "field with a call for each product",
                        _ => "specialised field",
                    }
                }

                pub fn run<'a, T: Task<'a>>(&'a self, tables: &'a Tables, chosen: &'a Chosen, task: T) -> T::Output {
                    match self {
                        $(Self::$name(simd, unit) => {
                            task.run(Gf { f: Fixed::<$name>::new(*simd, *unit, tables), tables, chosen })
                        })*
                        Self::Short(field) => task.run(Gf { f: &**field, tables, chosen }),
                        Self::Long(field) => task.run(Gf { f: &**field, tables, chosen }),
                    }
                }
            }
        };
    }

    tiers!(F163 F233 F251 F257 F283 F409 F431 F571);
}

#[cfg(not(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    any(test, not(debug_assertions))
)))]
mod tiers {
    use super::{Chosen, Tables, Task};

    pub enum Tier {}

    impl Tier {
        pub fn new(_: &[usize], _: &Tables) -> Option<Self> {
            None
        }

        pub fn description(&self) -> &'static str {
            match *self {}
        }

        pub fn run<'a, T: Task<'a>>(&'a self, _: &Tables, _: &Chosen, _: T) -> T::Output {
            match *self {}
        }
    }
}

/// One field's arithmetic and tables.
pub(crate) struct Engine {
    pub modulus: Modulus,
    pub backend: Backend,
    /// The back end of the library proper, which may have more lanes.
    pub library_backend: Backend,
    pub tables: Tables,
    tier: Option<tiers::Tier>,
}

impl Engine {
    pub fn new(modulus: Modulus, library_backend: Backend) -> Self {
        let portable = matches!(library_backend, Backend::Portable(_));
        let one_lane = ["pclmul", "pmull"]
            .into_iter()
            .find_map(|name| Backend::named(name).ok());
        let backend = one_lane.filter(|_| !portable).unwrap_or(library_backend);
        let tables = Tables::new(&modulus, backend);
        let tier = tiers::Tier::new(&modulus.exponents().collect::<Vec<_>>(), &tables);
        Self {
            modulus,
            backend,
            library_backend,
            tables,
            tier: tier.filter(|_| !portable),
        }
    }

    /// What the times are times of.
    pub fn description(&self) -> String {
        let tier = self.tier.as_ref().map(tiers::Tier::description);
        let tier = tier.unwrap_or("field dispatched at each operation");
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
        match (&self.tier, counter, &chosen.multiplier) {
            (Some(tier), None, None) => tier.run(&self.tables, chosen, task),
            _ => task.run(self.general(counter, chosen)),
        }
    }
}
