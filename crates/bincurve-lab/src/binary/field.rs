//! A binary field as the facade sees it.

use std::sync::OnceLock;

use bincurve_arith::cpu::Backend;
use bincurve_arith::field::Field;
use bincurve_arith::words::ZERO;
use bincurve_arith::{Modulus, Words};
use num_bigint::BigUint;

use super::chosen::Chosen;
use super::engine::Engine;
use super::field_methods::{self, Code, Domain, Entry, Plain};
use super::kernels::{Context, Kernel, kernel};
use super::poly::{Polynomial, Wide, flip, monomial, reduce, resize, roots, terms};
use super::{SAMPLES, hex};
use crate::clock::{Workload, rotating};
use crate::counts::Counter;
use crate::error::{Error, Result};
use crate::family::{AnyField, Runs, Suitability};
use crate::parse;
use crate::random::Random;
use crate::registry::Method;
use crate::report::Element;

pub(crate) struct BinaryField {
    name: String,
    pub(super) f: Polynomial,
    pub(super) engine: Engine,
    pub(super) trace_mask: Words,
    pub(super) root_of_z: Words,
    half_traces: OnceLock<Vec<Words>>,
}

impl BinaryField {
    /// `exponents` descend from m to 0.
    pub fn new(exponents: &[usize]) -> Result<Self> {
        let modulus = Modulus::new(exponents)
            .map_err(|error| Error::invalid("reduction polynomial", error))?;
        let backend = bincurve::backend().map_err(|error| Error::invalid("back end", error))?;
        let backend = Backend::named(backend).unwrap_or_else(|_| Backend::best());
        let f = Polynomial {
            m: exponents[0],
            r: exponents[1..].to_vec(),
        };
        let term = |&e: &usize| match e {
            0 => "1".to_owned(),
            1 => "z".to_owned(),
            _ => format!("z^{e}"),
        };
        Ok(Self {
            name: format!(
                "GF(2)[z]/({})",
                exponents.iter().map(term).collect::<Vec<_>>().join(" + ")
            ),
            trace_mask: roots::trace_mask(exponents),
            root_of_z: modulus.sqrt(backend, &monomial(1)),
            f,
            engine: Engine::new(modulus, backend),
            half_traces: OnceLock::new(),
        })
    }

    /// H(z^i) at each odd i, the only ones that a solver stores. For odd m.
    pub(super) fn half_traces(&self) -> &[Words] {
        let gf = self.engine.general(None, Chosen::NONE);
        let entry = |i| {
            if i % 2 == 1 {
                gf.f.store(gf.half_trace_of_monomial(i))
            } else {
                ZERO
            }
        };
        self.half_traces
            .get_or_init(|| (0..self.f.m).map(entry).collect())
    }

    pub(super) fn trace(&self, c: &[u64]) -> u64 {
        roots::trace(&self.trace_mask, c)
    }

    /// A polynomial in hex, with at most `bits` coefficients.
    pub(super) fn parse(&self, what: &str, text: &str, bits: usize) -> Result<Wide> {
        let value = parse::hex(what, text)?;
        if value.bits() > bits as u64 {
            let reason = format!(
                "it has degree {}, and the most here is {}",
                value.bits() - 1,
                bits - 1
            );
            return Err(Error::invalid(what, reason));
        }
        Ok(resize(&value.to_u64_digits()))
    }

    fn operand_bits(&self, entry: &Entry) -> usize {
        if entry.domain == Domain::Product {
            2 * self.f.m - 1
        } else {
            self.f.m
        }
    }

    /// Puts one or two operands in the places where a kernel expects them.
    fn arrange(entry: &Entry, operands: &[Wide]) -> [Wide; 2] {
        match (operands, entry.domain) {
            (&[a, b], _) => [a, b],
            (_, Domain::Quotient) => [resize(&[1]), operands[0]],
            _ => [operands[0], Wide::default()],
        }
    }

    /// Seeded random inputs in the method's domain.
    fn samples(&self, entry: &'static Entry, seed: u64) -> impl Iterator<Item = [Wide; 2]> {
        let (mut random, bound) = (
            Random::seeded(4, seed),
            (BigUint::from(1u8) << self.operand_bits(entry)) - 1u8,
        );
        let odd_trace = terms(&self.trace_mask).next().unwrap_or(0);
        let mut element = move |_| {
            let mut c: Wide = resize(&(random.below(&bound) + 1u8).to_u64_digits());
            let excess = if entry.domain == Domain::TraceZero {
                self.trace(&c)
            } else {
                0
            };
            flip(&mut c, odd_trace, excess);
            c
        };
        let operands = move || {
            Self::arrange(
                entry,
                &(0..entry.method.operands)
                    .map(&mut element)
                    .collect::<Vec<_>>(),
            )
        };
        std::iter::repeat_with(operands)
    }

    fn suits_with(&self, entry: &Entry, window: u32) -> Suitability {
        let Polynomial { m, r } = &self.f;
        match entry.code {
            _ if entry.domain == Domain::TraceZero && m % 2 == 0 => {
                Err(super::NEEDS_ODD_DEGREE.into())
            }
            Code::Plain(Plain::SqrtTrinomial) if !self.f.is_trinomial() => {
                Err("it needs a trinomial".into())
            }
            Code::Plain(Plain::ReduceByBlocks) if !reduce::blocks_fit(&self.f, window as usize) => {
                Err(format!(
                    "with {window}-bit words, z^{} must lie at least {} whole words below z^{m}",
                    r[0],
                    m.div_ceil(window as usize).div_ceil(2)
                ))
            }
            Code::Vectorised(_) if kernel(self, entry, window).is_none() => {
                Err("this CPU has no vector unit with a carry-less multiplier".into())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn kernel(&self, entry: &Entry, window: u32) -> Result<Kernel> {
        self.suits_with(entry, window)
            .map_err(|why| Error::unsuited(entry.method.name, &self.name, why))?;
        Ok(kernel(self, entry, window).expect("a suited method has a kernel"))
    }

    fn count(
        &self,
        entry: &Entry,
        kernel: &Kernel,
        [a, b]: &[Wide; 2],
        counter: &Counter,
    ) -> Words {
        if let Some(op) = entry.counts_as() {
            counter.count(op, 1);
        }
        kernel(
            Context {
                field: self,
                counter: Some(counter),
            },
            a,
            b,
        )
    }
}

impl AnyField for BinaryField {
    fn name(&self) -> &str {
        &self.name
    }

    fn suits(&self, method: &Method) -> Suitability {
        self.suits_window(method, method.default_window())
    }

    fn suits_window(&self, method: &Method, window: u32) -> Suitability {
        self.suits_with(field_methods::find(method), window)
    }

    fn arithmetic(&self) -> Option<String> {
        Some(self.engine.description())
    }

    fn run(
        &self,
        method: &'static Method,
        window: u32,
        operands: &[&str],
        counter: &Counter,
    ) -> Result<Element> {
        let entry = field_methods::find(method);
        let parse = |(text, what): (&&str, &str)| self.parse(what, text, self.operand_bits(entry));
        let operands = operands
            .iter()
            .zip(["operand A", "operand B"])
            .map(parse)
            .collect::<Result<Vec<_>>>()?;
        let [a, b] = Self::arrange(entry, &operands);
        match entry.domain {
            Domain::Quotient if b == Wide::default() => {
                return Err(Error::invalid("divisor", "zero has no inverse"));
            }
            Domain::TraceZero if self.trace(&a) == 1 => {
                return Err(Error::invalid(
                    "operand A",
                    "its trace is 1, so x² + x = A has no root",
                ));
            }
            _ => {}
        }
        let mut result = self.count(entry, &self.kernel(entry, window)?, &[a, b], counter);
        // Of the roots x and x + 1, all solvers report the same.
        if entry.domain == Domain::TraceZero {
            result[0] &= !1;
        }
        Ok(hex(&result, self.f.m))
    }

    fn workload(&self, method: &'static Method, window: u32, seed: u64) -> Result<Workload<'_>> {
        let entry = field_methods::find(method);
        let (kernel, context) = (
            self.kernel(entry, window)?,
            Context {
                field: self,
                counter: None,
            },
        );
        // More than a branch predictor can learn of a method that branches on each bit.
        let inputs = self.samples(entry, seed).take(4 * SAMPLES).collect();
        Ok(rotating(inputs, move |[a, b]| kernel(context, a, b)))
    }

    fn runs(&self, method: &'static Method, window: u32, seed: u64) -> Result<Runs<'_>> {
        let (entry, counter) = (field_methods::find(method), Counter::default());
        let kernel = self.kernel(entry, window)?;
        Ok(Box::new(self.samples(entry, seed).map(move |operands| {
            self.count(entry, &kernel, &operands, &counter);
            counter.take().online()
        })))
    }
}
