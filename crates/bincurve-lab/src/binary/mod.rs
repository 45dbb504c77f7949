//! Curves over GF(2^m): the methods of Fong (2003), Taverne (2011), Doche (2013) and Han (1999).
//!
//! `poly` holds the field methods on words, `gf` those built from other field operations, `point`
//! the point formulas and `mul` the multiplications. The last three are generic over the field, so
//! the code that is counted is the code that is timed.

mod calculator;
mod choose;
mod chosen;
mod cofactor;
mod counting;
mod curve;
mod curve_surface;
mod definition;
mod discover;
mod engine;
mod field;
mod field_methods;
mod field_surface;
mod gf;
mod kernels;
mod lab_field;
mod mul;
mod order;
mod point;
mod point_methods;
pub(crate) mod poly;
mod primitives;
mod tables;
#[cfg(test)]
mod tests;
#[cfg(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    any(test, not(debug_assertions))
))]
mod timed;

pub(crate) use curve::BinaryCurve;
pub(crate) use field::BinaryField;
pub(crate) use mul::{Algorithm, Inversions, Plan};
pub(crate) use primitives::Primitive;

use std::sync::Arc;

use bincurve_arith::Words;
use num_bigint::BigUint;

use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::method::Method;
use crate::family::{AnyCurve, AnyField, Family};

/// How many points a workload rotates through.
pub(crate) const SAMPLES: usize = 64;

const NEEDS_ODD_DEGREE: &str = "it needs the half-trace, which exists only for odd m";

/// An element of a field of this degree.
fn hex(element: &Words, degree: usize) -> Element {
    Element::Hex(format!(
        "{:0digits$x}",
        from_words(element),
        digits = 2 * degree.div_ceil(8)
    ))
}

/// The low 576 bits.
pub(crate) fn to_words(value: &BigUint) -> Words {
    poly::resize(&value.to_u64_digits())
}

pub(crate) fn from_words(words: &Words) -> BigUint {
    BigUint::from_bytes_le(words.map(u64::to_le_bytes).as_flattened())
}

pub(crate) struct Binary;

impl Family for Binary {
    fn name(&self) -> &'static str {
        "GF(2^m)"
    }

    fn methods(&self) -> Vec<&'static Method> {
        let point = point_methods::ENTRIES.iter().map(|entry| &entry.method);
        point
            .chain(field_methods::ENTRIES.iter().map(|entry| &entry.method))
            .collect()
    }

    fn similar_curve(&self, name: &str) -> Option<String> {
        match name.parse::<bincurve::Curve>() {
            Err(bincurve::Error::UnknownCurve { suggestion, .. }) => suggestion.map(String::from),
            _ => None,
        }
    }

    fn curve(&self, name: &str) -> Option<Result<Arc<dyn AnyCurve>>> {
        match BinaryCurve::named(name) {
            Err(Error::Unknown { .. }) => None,
            curve => Some(curve.map(|curve| Arc::new(curve) as _)),
        }
    }

    fn curve_from_json(&self, json: &serde_json::Value) -> Option<Result<Arc<dyn AnyCurve>>> {
        json.get("poly")
            .map(|_| Ok(Arc::new(BinaryCurve::from_json(json)?) as _))
    }

    fn field(&self, parameters: &str) -> Option<Result<Arc<dyn AnyField>>> {
        let is_list =
            parameters.starts_with(|c: char| c.is_ascii_digit()) && parameters.contains(',');
        let exponent = |text: &str| {
            let invalid =
                |_| Error::invalid("field", format!("`{}` is not an exponent", text.trim()));
            text.trim().parse().map_err(invalid)
        };
        is_list.then(|| {
            let exponents = parameters
                .split(',')
                .map(exponent)
                .collect::<Result<Vec<_>>>()?;
            Ok(Arc::new(BinaryField::new(&exponents)?) as _)
        })
    }
}
