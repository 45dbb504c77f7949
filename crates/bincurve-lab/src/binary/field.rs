//! A binary field, with its arithmetic and its constants.

use bincurve_arith::cpu::Backend;
use bincurve_arith::{Modulus, Words};

use super::engine::Engine;
use super::poly::{Polynomial, Wide, resize, roots};
use crate::base::error::{Error, Result};
use crate::base::parse;

pub(crate) struct BinaryField {
    pub(crate) name: String,
    pub(crate) f: Polynomial,
    pub(crate) engine: Engine,
    pub(crate) trace_mask: Words,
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
            f,
            engine: Engine::new(modulus, backend),
        })
    }

    pub(crate) fn trace(&self, c: &[u64]) -> u64 {
        roots::trace(&self.trace_mask, c)
    }

    /// A polynomial in hex, with at most `bits` coefficients.
    pub(crate) fn parse(&self, what: &str, text: &str, bits: usize) -> Result<Wide> {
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
}
