//! A binary field as the facade sees it.

use bincurve_arith::Words;
use num_bigint::BigUint;

use super::field::BinaryField;
use super::field_methods::{self, Code, Domain, Entry, Plain};
use super::hex;
use super::kernels::{Context, Kernel, kernel};
use super::poly::{Polynomial, Wide, flip, reduce, resize, terms};
use crate::base::clock::{FEW_INPUTS, MANY_INPUTS, Stopwatch, Workload, rotating};
use crate::base::counts::{Counter, Runs};
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::limbs::Residue;
use crate::base::method::Method;
use crate::base::random::Random;
use crate::family::{AnyField, Calculator, Definition, Operands, Suitability, Wanted, edge_rows};

impl BinaryField {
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

    fn exponents(&self) -> Vec<usize> {
        self.f.exponents().collect()
    }

    fn calculator(&self) -> Option<&dyn Calculator> {
        Some(self)
    }

    fn define(&self, wanted: Wanted<'_>, stopwatch: &mut Stopwatch<'_>) -> Result<Definition> {
        match wanted {
            Wanted::Given([a, b]) => self.counted_curve(
                &self.read("coefficient a", a)?,
                &self.read("coefficient b", b)?,
            ),
            Wanted::Search { cofactor, seed } => self.found_curve(cofactor, seed, stopwatch),
        }
    }

    fn hex(&self, element: &Element) -> String {
        element.to_string()
    }

    fn operands(&self, method: &'static Method, seed: u64) -> Result<Operands<'_>> {
        let entry = field_methods::find(method);
        let (bits, count) = (self.operand_bits(entry), usize::from(method.operands));
        let top = BigUint::from(1u8) << (bits - 1);
        let mut edges = vec![];
        for edge in [
            0u8.into(),
            1u8.into(),
            2u8.into(),
            top.clone(),
            top * 2u8 - 1u8,
        ] {
            let edge: Wide = resize(&BigUint::to_u64_digits(&edge));
            if !edges.contains(&edge)
                && (entry.domain != Domain::TraceZero || self.trace(&edge) == 0)
            {
                edges.push(edge);
            }
        }
        let rows = edge_rows(&edges, count)
            .into_iter()
            .map(|row| Self::arrange(entry, &row));
        let allowed =
            |[_, b]: &[Wide; 2]| entry.domain != Domain::Quotient || *b != Wide::default();
        // An inversion's operand is in the divisor's place.
        let first = usize::from(entry.domain == Domain::Quotient && count == 1);
        let written = move |pair: [Wide; 2]| {
            let hex = |a: &Wide| format!("{:0digits$x}", a.to_big(), digits = 2 * bits.div_ceil(8));
            pair[first..][..count]
                .iter()
                .map(|a| (hex(a), hex(a)))
                .collect()
        };
        Ok(Box::new(
            rows.filter(allowed)
                .chain(self.samples(entry, seed))
                .map(written),
        ))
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
        let branches = entry.domain == Domain::Quotient;
        let inputs = self
            .samples(entry, seed)
            .take(if branches { MANY_INPUTS } else { FEW_INPUTS })
            .collect();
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
